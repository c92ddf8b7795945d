"""Timings beside plain baselines."""
