"""Sums that are put off, so that adding a small multiset to a large one copies nothing.

The small ones wait until the sum is read, or until together they are as large as the first.
So ``sum`` of n point masses copies its running total about log n times, not n times.
"""

from __future__ import annotations

from typing import NamedTuple

from exactprob.core.weighted import Weighted, added
from exactprob.spaces.space import Space
from exactprob.weights.interface import VectorLike
from exactprob.weights.numbers.integers import fold

_FEW = 32  # so many outcomes are copied in no time


class Addends(NamedTuple):
    """``first``, then those ``between``, and ``last``. There is ``room`` for more outcomes."""

    first: Weighted
    between: Addends | None
    last: Weighted
    room: int


def with_addend(earlier: Addends | Weighted, last: Weighted) -> Addends | None:
    """The addends with one more, or None if it is time to add them up."""
    between = earlier if isinstance(earlier, Addends) else None
    first = earlier.first if isinstance(earlier, Addends) else earlier
    mine, theirs = first._space, last._space
    if type(mine) is not Space or type(theirs) is not Space or mine.axes != theirs.axes:
        return None
    size = len(last) if mine is theirs else len(theirs)
    room = (len(mine) - _FEW if between is None else between.room) - max(size, 1)
    return Addends(first, between, last, room) if room >= 0 else None


def added_up(addends: Addends) -> tuple[Space, VectorLike]:
    """The space and the weights of the sum."""
    later, rest = [addends.last], addends.between
    while rest is not None:
        later.append(rest.last)
        rest = rest.between
    return addends.first._pointwise(added, fold(_sum, later[::-1]))[:2]


def _sum(a: Weighted, b: Weighted) -> Weighted:
    return Weighted._make(*a._pointwise(added, b))
