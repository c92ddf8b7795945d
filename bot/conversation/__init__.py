"""The one conversation that every channel shares. docs/architecture.md has the map."""
