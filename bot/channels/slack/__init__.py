"""Slack. Only `platform` can be imported without loading its SDK."""

PLATFORM = "slack"
