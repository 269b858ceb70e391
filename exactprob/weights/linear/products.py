"""Integral vectors that stay in the form in which a product left them, until they are listed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from flint import fmpz, fmpz_mat
from sympy import Expr

from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.numbers.lowest_terms import lowest_terms

T = TypeVar("T")


class FlintRow(Vector):
    """A flint matrix of one row, which the next product takes as it is."""

    def __init__(self, row: fmpz_mat, divisor: fmpz) -> None:
        self.row, self.divisor, self.integral, self.smooth = row, divisor, True, 0

    @cached_property
    def entries(self) -> Entries:  # type: ignore[override]
        """The non-zero entries."""
        return sparse(self.row.entries())


class ShortRow(Vector):
    """Python's own integers, which are twice as fast as flint's while they are short."""

    def __init__(self, numbers: dict[int, int], divisor: fmpz) -> None:
        self._numbers, self.divisor, self.integral, self.smooth = numbers, divisor, True, 0

    @cached_property
    def entries(self) -> Entries:  # type: ignore[override]
        """The entries, as flint's integers."""
        return {i: fmpz(n) for i, n in self._numbers.items()}

    def rationals(self, labels: Sequence[T]) -> list[tuple[T, Expr]]:
        return lowest_terms(labels, self._numbers, self.divisor)


class Sharing(Vector):
    """Long integers, and a way to find a factor of the divisor with the same gcd with each."""

    def __init__(self, v: Vector, shared: Callable[[], fmpz | None]) -> None:
        super().__init__(v.entries, v.divisor, True)
        self._shared = shared

    def rationals(self, labels: Sequence[T]) -> list[tuple[T, Expr]]:
        return lowest_terms(labels, self.entries, self.divisor, shared=self._shared())


def sparse(row: list[Scalar]) -> Entries:
    """The non-zero entries of a list."""
    return dict(enumerate(row)) if all(row) else {j: w for j, w in enumerate(row) if w}
