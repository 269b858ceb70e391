"""A vector whose entries are worked out when they are read."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.factorials import Tally


class Deferred(Vector):
    """``entry(i)`` at some positions. ``at`` works one out, and every other method all of them."""

    def __init__(
        self, entry: Callable[[int], Scalar], positions: Callable[[], Iterable[int]]
    ) -> None:
        self._entry, self._positions, self.smooth = entry, positions, 0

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

    def __reduce__(self) -> tuple[Any, ...]:
        return Vector, (self.entries, self.divisor, self.integral)

    def at(self, position: int) -> Scalar:
        return self._entry(position)
