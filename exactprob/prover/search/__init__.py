"""Instances of a claim, and the search among them for a counterexample or a witness."""
