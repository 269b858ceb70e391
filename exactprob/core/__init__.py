"""Spaces, predicates, multisets, distributions and channels, as the paper defines them."""
