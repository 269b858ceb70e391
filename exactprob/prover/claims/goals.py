"""Calling a claim, and reading what it returns as goals."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from exactprob.prover.claims.givens import ClaimError, Given
from exactprob.prover.claims.relations import AlmostSurely, AtMost, Independent, Relation

Claim = Callable[..., Any]

EQUAL, AT_MOST = "=", "≤"


class Goal(NamedTuple):
    """Two values, and what is claimed of them."""

    left: Any
    relation: str
    right: Any


def runner(claim: Claim) -> Callable[[Given], list[Goal]]:
    """A function from givens to the goals of a claim, which may take no argument."""
    if not callable(claim):
        raise ClaimError(
            "a claim is a function that takes `given` and returns its two sides: "
            "for values at hand, write prove(lambda: (left, right))"
        )
    signature = inspect.signature(claim)
    if not signature.parameters:
        return lambda _: goals_in(claim())
    try:
        signature.bind(None)
    except TypeError as error:
        raise ClaimError(f"a claim takes one argument, `given`: {error}") from None
    return lambda given: goals_in(claim(given))


def goals_in(returned: Any) -> list[Goal]:
    """The goals in a relation, in several relations, or in a chain of equal sides."""
    if isinstance(returned, AtMost):
        return [Goal(returned.left, AT_MOST, returned.right)]
    if isinstance(returned, (Independent, AlmostSurely)):
        left, right = returned.sides()
        return [Goal(left, EQUAL, right)]
    if isinstance(returned, (tuple, list)) and any(isinstance(r, Relation) for r in returned):
        return [goal for part in returned for goal in goals_in(part)]
    if not isinstance(returned, (tuple, list)) or len(returned) < 2:
        raise ClaimError(
            f"the claim returned a {type(returned).__name__}: return its two sides, "
            "as in `return left, right`, and do not compare them with =="
        )
    return [Goal(left, EQUAL, right) for left, right in pairwise(returned)]


def parts_of_goal(goal: Goal) -> list[Goal]:
    """A goal about two lists, as one for each pair of their parts."""
    left, relation, right = goal
    listed = all(type(side) in (list, tuple) for side in (left, right))
    if not listed or relation == AT_MOST or len(left) != len(right):
        return [goal]
    pairs = zip(left, right, strict=True)
    return [part for a, b in pairs for part in parts_of_goal(Goal(a, relation, b))]
