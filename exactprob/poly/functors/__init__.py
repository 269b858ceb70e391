"""Polynomial functors, the trees that are their elements, and the maps between them."""
