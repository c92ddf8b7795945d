"""Strict loopback fakes of Slack and Telegram, with one driver for both (see `driver`)."""
