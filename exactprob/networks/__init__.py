"""Bayesian networks."""

from exactprob.networks.network import Network

__all__ = ["Network"]
