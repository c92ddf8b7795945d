"""The device, base models and the adapters that ship with Tieback."""
