"""Reading what people write: text, places, numbers, days and messages."""
