"""Plain values in, plain values out: no chat and no database."""
