"""Ranks a schedule's activities for a field task."""
