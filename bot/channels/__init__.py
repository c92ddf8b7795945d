"""Slack, Telegram and the terminal: the only code that knows a platform."""
