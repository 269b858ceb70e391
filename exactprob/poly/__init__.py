"""Polynomial functors, and Bayesian update as a composite of their maps."""
