"""Rationals: integers of any length, typed numbers, and floats that carry their exact value."""
