"""Distributions on 0, 1, 2, ..., given by their generating functions."""
