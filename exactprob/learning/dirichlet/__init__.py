"""Bayesian learning of unknown chances: Dirichlets, Betas and their mixtures."""
