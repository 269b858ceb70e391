"""Where a partial channel has no row, or has one only under a condition."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from exactprob.weights.conditions import ALWAYS, Conditions, join_all
from exactprob.weights.integers import Scalar


class Gaps(NamedTuple):
    """The rows that are ``undefined``, and the ``guards`` that using some other rows assumes."""

    undefined: frozenset[int]
    guards: dict[int, Conditions]

    @staticmethod
    def of(needs: Iterable[Conditions | None]) -> Gaps:
        """From what each row needs, with None for a row that is undefined."""
        special = {i: need for i, need in enumerate(needs) if need is not ALWAYS}
        if not special:
            return NO_GAPS
        guards = {i: need for i, need in special.items() if need is not None}
        return Gaps(frozenset(special.keys() - guards.keys()), guards)

    @staticmethod
    def after_dividing(totals: Sequence[Scalar]) -> Gaps:
        """The gaps that come of dividing each row by its total."""
        return Gaps.of(map(ALWAYS.nonzero, totals))

    def need(self, rows: Iterable[int]) -> Conditions | None:
        """What using these rows assumes, or None if one of them is undefined."""
        if not self.undefined.isdisjoint(rows):
            return None
        return join_all(self.guards[i] for i in rows if i in self.guards) if self.guards else ALWAYS

    def __reduce__(self) -> str | tuple[type[Gaps], tuple[object, ...]]:
        return "NO_GAPS" if self is NO_GAPS else (Gaps, tuple(self))


NO_GAPS = Gaps(frozenset(), {})


def both(a: Conditions | None, b: Conditions | None) -> Conditions | None:
    """Two needs together."""
    return None if a is None or b is None else a & b
