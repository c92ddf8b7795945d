"""Decides what a message is, and hands it to its job."""
