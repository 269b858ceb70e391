"""Bayesian networks."""

__all__: list[str] = []
