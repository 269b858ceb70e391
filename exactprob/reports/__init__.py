"""Comparisons, worked derivations and documents."""
