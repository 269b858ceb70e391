"""Everyday discrete probability: standard distributions, draws, information, Dirichlet."""

__all__: list[str] = []
