"""Reads a brief into sentences, with their pages and sections."""
