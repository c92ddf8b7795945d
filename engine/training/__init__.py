"""Rebuilds the shipped weights, and fits a project's own."""
