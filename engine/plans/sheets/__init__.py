"""Schedules and look-aheads kept in workbooks and CSV files."""
