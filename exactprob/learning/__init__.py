"""Learning from data: by counting, and along a channel."""

from exactprob.learning.learners import al, bl, flrn, ml

__all__ = ["al", "bl", "flrn", "ml"]
