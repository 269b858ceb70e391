"""Learning from data: by counting, along a channel, and by expectation-maximisation."""

from exactprob.learning.iteration import em
from exactprob.learning.learners import al, bl, flrn, ml

__all__ = ["al", "bl", "em", "flrn", "ml"]
