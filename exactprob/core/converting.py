"""Multisets, predicates and channels as other libraries' values."""

from __future__ import annotations

from sympy import Expr

from exactprob.core.outcomes import Outcome
from exactprob.core.rows import Rows
from exactprob.core.stored import Stored


class ConvertedKets(Stored):
    """Conversions of a multiset or predicate."""

    __slots__ = ()

    def to_dict(self) -> dict[Outcome, Expr]:
        """Every outcome with its weight, zeros included."""
        return dict(self.items(zeros=True))


class ConvertedRows(Rows):
    """Conversions of a channel."""

    __slots__ = ()

    def to_dict(self) -> dict[Outcome, dict[Outcome, Expr]]:
        """Every defined row, as a dict of its non-zero weights."""
        return {x: dict(row.items()) for x, row in self.items()}
