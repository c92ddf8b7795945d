"""Progress as the field states it."""
