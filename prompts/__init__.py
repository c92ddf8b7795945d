"""Wording as data: every message in every language, and the models' input templates."""
