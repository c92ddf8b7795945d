"""Wording as data: every message in both languages, and the models' input templates."""
