"""Sums that are put off, so that adding a small value to a large one copies nothing.

The small ones wait until the sum is read, or until together they are as large as the first.
So ``sum`` of n point masses copies its running total about log n times, not n times.
"""

from __future__ import annotations

from typing import NamedTuple, TypeVar

from exactprob.core.weighted import Weighted, added
from exactprob.spaces.space import Space
from exactprob.weights.numbers.integers import fold

W = TypeVar("W", bound=Weighted)

_FEW = 32  # so many outcomes are copied in no time
_LONG_BITS = 1024  # longer weights may pass the limits, which is to be said at once


class Addends(NamedTuple):
    """``first``, then those ``between``, and ``last``. There is ``room`` for more outcomes."""

    first: Weighted
    between: Addends | None
    last: Weighted
    room: int


def postponed(kind: type[W], a: Weighted, b: Weighted) -> W | None:
    """``a + b`` with no space and no weights yet, or None if it is time to add them up."""
    between = a._addends
    first = a if between is None else between.first
    mine, theirs = first._space, b._space
    if type(mine) is not Space or type(theirs) is not Space or mine.axes != theirs.axes:
        return None
    size = len(b) if mine is theirs else len(theirs)
    room = (len(mine) - _FEW if between is None else between.room) - max(size, 1)
    if room < 0 or b._weights.listed().bits() > _LONG_BITS:
        return None
    result = object.__new__(kind)
    result._addends, result._reader = Addends(first, between, b, room), None
    result._conditions = a._conditions & b._conditions
    return result


def missing_part(value: Weighted, name: str) -> object:
    """What ``__getattr__`` gives: a sum that was put off is added up when it is first read."""
    if name == "_addends":
        return None
    if name in ("_space", "_weights") and (addends := value._addends) is not None:
        later, rest = [addends.last], addends.between
        while rest is not None:
            later.append(rest.last)
            rest = rest.between
        value._space, value._weights, _ = addends.first._pointwise(added, fold(_sum, later[::-1]))
        value._addends = None
    return object.__getattribute__(value, name)


def _sum(a: Weighted, b: Weighted) -> Weighted:
    return Weighted._make(*a._pointwise(added, b))
