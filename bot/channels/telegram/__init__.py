"""Telegram. Only `platform` can be imported without loading its SDK."""

PLATFORM = "telegram"
