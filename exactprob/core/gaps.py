"""Where a partial channel has no row, or has one only under a condition."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from exactprob.weights.conditions.ledger import ALWAYS, NONZERO, Conditions, join_all
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import RATIONAL, Scalar
from exactprob.weights.scalars.divisors import vanishes_with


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
        if set(map(type, totals)).issubset(RATIONAL) and all(totals):
            return NO_GAPS
        return Gaps.of(map(ALWAYS.nonzero, totals))

    def need(self, rows: Iterable[int] | Vector) -> Conditions | None:
        """What using some rows assumes, or None if one of them is undefined.

        A vector uses each row times its weight, so not at all where that weight vanishes.
        """
        used = rows.entries if isinstance(rows, Vector) else rows
        if not self.undefined.isdisjoint(used):
            return None
        if not self.guards:
            return ALWAYS
        guards = {i: self.guards[i] for i in used if i in self.guards}
        if isinstance(rows, Vector) and not rows.integral:
            return join_all(_weighed(guard, rows.entries[i]) for i, guard in guards.items())
        return join_all(guards.values())

    def __reduce__(self) -> str | tuple[type[Gaps], tuple[object, ...]]:
        return "NO_GAPS" if self is NO_GAPS else (Gaps, tuple(self))


NO_GAPS = Gaps(frozenset(), {})


def _weighed(guard: Conditions, weight: Scalar) -> Conditions:
    """A row's guard, without the divisors that its weight is a multiple of."""
    facts = guard.facts()
    kept = [f for f in facts if f.relation != NONZERO or not vanishes_with(weight, f.scalar)]
    return guard if len(kept) == len(facts) else Conditions(kept, guard.symbols)


def both(a: Conditions | None, b: Conditions | None) -> Conditions | None:
    """Two needs together."""
    return None if a is None or b is None else a & b
