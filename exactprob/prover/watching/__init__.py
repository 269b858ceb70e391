"""Watching a claim run, to tell whether it looked at something unknown."""
