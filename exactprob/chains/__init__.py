"""Markov chains, as functions of a square matrix."""
