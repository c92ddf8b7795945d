"""SQLite: migrations and one small repository per subject."""
