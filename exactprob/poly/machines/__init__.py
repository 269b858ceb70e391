"""Machines that update a belief: Bayesian, hierarchical, and with actions."""
