"""Scalars that keep the sums, products and quotients by which they were made."""
