"""A vector and a matrix whose entries are worked out when they are read."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from exactprob.progress import progress
from exactprob.weights.limits import under_present_limits
from exactprob.weights.linear.matrices import Matrix, collected
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.factorials import Tally


class Deferred(Vector):
    """``entry(i)`` at some positions. ``at`` works one out, and every other method all of them."""

    def __init__(
        self, entry: Callable[[int], Scalar], positions: Callable[[], Iterable[int]]
    ) -> None:
        self._entry, self._positions, self.smooth = under_present_limits(entry), positions, 0

    def __getattr__(self, name: str) -> Any:
        """Fill the slots of a vector when one is first used."""
        if name not in Vector.__slots__:
            raise AttributeError(name)
        entries, tally = {}, Tally("listing this result")
        for i in self._positions():
            entries[i] = self._entry(i)
            tally.add([entries[i]])
        whole = Vector.of(entries)
        self.entries, self.divisor, self.integral = whole.entries, whole.divisor, whole.integral
        return getattr(self, name)

    def at(self, position: int) -> Scalar:
        return self._entry(position)


class DeferredMatrix(Matrix):
    """``row`` works out one row, and every other method all of them.

    ``mixture`` may give a weighted sum of rows without them, or None where that does not pay.
    """

    def __init__(
        self,
        row: Callable[[int], Vector],
        mixture: Callable[[Vector], Vector | None],
        shape: tuple[int, int],
        whole: Callable[[], Matrix] | None = None,  # if there is a quicker way than by rows
    ) -> None:
        def by_rows() -> Matrix:
            return collected(map(row, progress(range(shape[0]), "rows")), shape[1])

        self._row, self._mixture = under_present_limits(row), under_present_limits(mixture)
        self._list = under_present_limits(whole or by_rows)
        self._whole: Matrix | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.listed(), name)

    def listed(self) -> Matrix:
        self._whole = self._whole or self._list()
        return self._whole

    def row(self, i: int) -> Vector:
        if self._whole:
            return self._whole.row(i)
        return self._mixture(Vector.ones([i])) or self._row(i)

    def sum_of_rows(self, v: Vector) -> Vector:
        return (not self._whole and self._mixture(v)) or self.listed().sum_of_rows(v)
