"""Channels, the conversation, the worker and the command line."""
