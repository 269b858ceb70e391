"""Finitely many counts, and one more outcome for all the others."""

from __future__ import annotations

from collections.abc import Sequence

from exactprob.core import internal
from exactprob.core.endless import EndlessError
from exactprob.core.multisets import Distribution
from exactprob.core.predicates import as_predicate
from exactprob.core.weighted import Weighted
from exactprob.counts.laws import Law
from exactprob.display.text import label_text
from exactprob.errors import SpaceError
from exactprob.spaces.inputs import Kind, kind_of
from exactprob.spaces.outcomes import Outcome, key_of
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import Conditions
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE
from exactprob.weights.scalars.operations import total

OTHER = "other"


def integer(x: Outcome) -> int | None:
    """The integer that an outcome equals, if there is one."""
    key = key_of(x)
    return int(key) if getattr(key, "denominator", None) == 1 else None  # type: ignore[call-overload]


def count(x: Outcome) -> int:
    """The count that an outcome is."""
    k = integer(x)
    if k is None or k < 0:
        raise SpaceError(f"{label_text(x, inner=True):.80} is not one of the counts 0, 1, 2, ...")
    return k


def as_event(p: object) -> Weighted:
    """Whatever serves as a predicate that names finitely many counts. A range is a set here."""
    if kind_of(p) is Kind.FUNCTION:
        raise EndlessError(
            "a function would have to be asked at every count: give a finite set such as {0, 2} "
            "or range(10). For k > 3 write 1 - omega.cdf(3), or ~Predicate(set(range(4))); and "
            "for an even count (1 + omega.pgf(-1)) / 2"
        )
    return as_predicate(Space.of(p) if isinstance(p, range) else p, Space(()))


def counts_in(phi: Weighted) -> list[int]:
    """The counts that data or a predicate mention. Other outcomes must have no weight."""
    return [count(x) for x in phi.outcomes if x in phi or integer(x) is not None]


def restricted(law: Law, counts: Sequence[int], conditions: Conditions) -> Distribution:
    """The distribution on some distinct counts and OTHER."""
    entries = law.entries(counts)
    weights = Vector.of(dict(enumerate([*entries, ONE - total(entries)])))
    return internal.make_kets(Distribution, Space((*counts, OTHER)), weights, conditions)
