"""The abstract values that a claim handled, as candidates for the givens of a lemma."""

from __future__ import annotations

from collections.abc import Iterable

from exactprob.core import internal
from exactprob.core.channels import Channel, Kernel
from exactprob.core.multisets import Distribution
from exactprob.core.weighted import Weighted
from exactprob.prover.abstract.matrices import AbstractMatrix
from exactprob.prover.abstract.scalars import UnknownNumber
from exactprob.prover.abstract.vectors import AbstractVector
from exactprob.prover.inequalities.theorems import Value


def values_among(objects: Iterable[object]) -> list[Value]:
    """The numbers, weights and channels on abstract sets."""
    return [value for value in map(_value, objects) if value is not None]


def _value(each: object) -> Value | None:
    if isinstance(each, UnknownNumber):
        return Value((), (), lambda _: each.formula, False)
    if isinstance(each, Weighted) and isinstance(v := internal.any_weights(each), AbstractVector):
        return Value((), v.sorts, v, isinstance(each, Distribution))
    if isinstance(each, Kernel) and isinstance(m := internal.any_matrix(each), AbstractMatrix):
        inputs, outputs, n = m.domain.sorts, m.codomain.sorts, len(m.domain.sorts)
        return Value(inputs, outputs, lambda x: m.row_at(x[:n])(x[n:]), isinstance(each, Channel))
    return None
