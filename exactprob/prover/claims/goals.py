"""Calling a claim, and reading what it returns as goals."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from exactprob.prover.claims.givens import ClaimError, Given

Claim = Callable[..., Any]

EQUAL, AT_MOST = "=", "≤"


@dataclass(frozen=True, eq=False)
class AtMost:
    """What a claim returns to say that one number is at most another."""

    left: Any
    right: Any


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
        return lambda _: _goals(claim())
    try:
        signature.bind(None)
    except TypeError as error:
        raise ClaimError(f"a claim takes one argument, `given`: {error}") from None
    return lambda given: _goals(claim(given))


def _goals(returned: Any) -> list[Goal]:
    if isinstance(returned, AtMost):
        return [Goal(returned.left, AT_MOST, returned.right)]
    if not isinstance(returned, (tuple, list)) or len(returned) < 2:
        raise ClaimError(
            f"the claim returned a {type(returned).__name__}: return its two sides, "
            "as in `return left, right`, and do not compare them with =="
        )
    return [Goal(left, EQUAL, right) for left, right in pairwise(returned)]
