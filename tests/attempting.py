"""For the substitution law, in which an error counts as a result."""

from exactprob import ExactProbError


def attempt(compute, *arguments, **named):
    """What a call returns, or None if exactprob refuses it."""
    try:
        return compute(*arguments, **named)
    except ExactProbError:
        return None
