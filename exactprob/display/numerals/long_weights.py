"""A weight so long that reducing it takes a visible time, shown without doing that."""

from __future__ import annotations

from functools import cached_property

from exactprob.display.numerals.numbers import Written, long_fraction
from exactprob.display.style import Style
from exactprob.display.views import Weight
from exactprob.weights.limits import digits_in
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import Scalar

LONG_BITS = 20_000

_FIGURES = 40  # more than any rounded form shows


class LongWeight(Weight):
    """An entry between 0 and 1 of an integral vector, whose numerator has only small primes."""

    is_formula = False

    def __init__(self, vector: Vector, position: int) -> None:
        self._vector, self._position, self._tree, self._parts = vector, position, None, ()

    @cached_property
    def _value(self) -> Scalar:
        return self._vector.at(self._position)

    def _near(self, places: int = 0) -> Weight:
        """A short fraction that rounds alike, and so does its distance from 1."""
        above, below = self._vector.entries[self._position], self._vector.divisor
        zeros = digits_in(below.bit_length() - min(above, below - above).bit_length())
        return Weight(self._vector.near(self._position, max(places, zeros + _FIGURES)))

    def exact(self, style: Style, latex: bool) -> Written:
        [(_, reduced)] = self._vector.restricted({self._position: 0}).rationals([0]) or []
        if style.denominator > 1 or reduced.q.bit_length() < LONG_BITS:
            return super().exact(style, latex)
        return long_fraction(reduced, self._near().constant, (), style, latex)

    def decimal(self, style: Style, latex: bool) -> Written:
        return self._near(style.places).decimal(style, latex)

    def __float__(self) -> float:
        return float(self._near())
