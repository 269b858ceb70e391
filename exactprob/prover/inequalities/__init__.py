"""Showing that the gap between two sides is not negative, by a search over a table of lemmas."""
