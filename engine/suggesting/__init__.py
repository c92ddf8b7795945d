"""Drafts look-ahead tasks for an activity."""
