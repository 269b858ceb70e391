"""Verdicts, and how their statements and proofs are written out."""
