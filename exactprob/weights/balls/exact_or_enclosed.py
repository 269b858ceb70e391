"""Two arithmetics for one algorithm: exact scalars, and balls that enclose them.

Their numbers add and multiply by the operators; the rest is here.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from math import comb
from typing import Any, NamedTuple

from flint import arb, fmpz

from exactprob.weights.balls.digits import Ball, ball
from exactprob.weights.balls.precision import precision
from exactprob.weights.conditions.ledger import NONZERO, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import RATIONAL, Scalar, is_integer
from exactprob.weights.scalars.exponentiation import power
from exactprob.weights.scalars.operations import divide, row_denominator, total
from exactprob.weights.scalars.power_forms import written_out

Number = Any  # a scalar or a ball
Bounds = tuple[int, int]

GUARD_PLACES = 20  # bounds have this many places more than are shown
_MARGIN = 64  # bits, which keep rounding far below the error that a ball already has


def is_zero(w: Number) -> bool:
    """Whether a number is exactly zero. A wide ball around zero is not."""
    return bool(w == 0)


class Exact:
    """Scalars, with what is assumed of them noted in a ledger."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger

    def number(self, w: Scalar) -> Number:
        """A scalar as a number of this arithmetic."""
        return w

    def total(self, values: Sequence[Number]) -> Number:
        """The sum."""
        return total(values)

    def power(self, w: Number, exponent: Scalar) -> Number:
        """``w ** exponent`` for an exact exponent."""
        result = power(w, exponent, self.ledger)
        return written_out(result) if isinstance(w, RATIONAL) and is_integer(exponent) else result

    def divide(self, a: Number, b: Number) -> Number:
        """``a / b``, assuming that b is not zero."""
        self.ledger.assume(NONZERO, b)
        return divide(a, b)


class Enclosing:
    """Balls, for results to ``places`` places. Use them inside ``working()``.

    A zero is exact and stays so, as long as nothing is subtracted.
    """

    def __init__(self, places: int, spare_bits: int) -> None:
        limits.check("digits", places, "this precision", "Ask for fewer digits")
        self._unit = fmpz(10) ** (places + GUARD_PLACES)
        self.bits = self._unit.bit_length() + spare_bits
        limits.check_bits(self.bits, "the working precision", remedy="Take fewer steps")
        self.tolerance = arb(2) ** -self._unit.bit_length()  # a narrower ball has ``bounds``

    def working(self, inputs: Iterable[Ball] = ()) -> AbstractContextManager[Any]:
        """A block in which flint works at this precision, or to all that some inputs have left."""
        left = max((w.rel_accuracy_bits() for w in inputs if not is_zero(w)), default=self.bits)
        return precision(min(self.bits, max(left, self._unit.bit_length()) + _MARGIN))

    def number(self, w: Scalar) -> Ball:
        """A ball around a scalar without symbols."""
        return ball(w)

    def total(self, values: Sequence[Ball]) -> Ball:
        """The sum."""
        return sum(values[1:], values[0]) if values else arb()

    def power(self, w: Ball, exponent: Scalar) -> Ball:
        """``w ** exponent`` for an exact exponent above 0."""
        return w if exponent == 1 or is_zero(w) else w ** ball(exponent)

    def divide(self, a: Ball, b: Ball) -> Ball:
        """``a / b``."""
        return a / b

    def weighted_log(self, count: Scalar, w: Ball) -> Ball:
        """``count * log(w)``, with the logarithm to no more bits than its bounds can use."""
        # The share of all bits makes a retry sharper, as a huge count or logarithm needs.
        with precision(min(self.bits, self._unit.bit_length() + 4 * _MARGIN + self.bits // 16)):
            return ball(count) * (+w).log()

    def is_sharp(self, w: Ball) -> bool:
        """Whether a ball is narrow beside its own size, however small that is."""
        return bool(w.rel_accuracy_bits() > self._unit.bit_length())

    def bounds(self, w: Ball) -> Bounds | None:
        """Integers around ``w`` in units of the last guard place, or None if it is too wide."""
        scaled = w * self._unit
        if not scaled.is_finite() or not scaled.rad() < 1:
            return None
        low, high = scaled.lower().floor().unique_fmpz(), scaled.upper().ceil().unique_fmpz()
        return None if low is None or high is None else (int(low), int(high))


class Size(NamedTuple):
    """How long an exact number is: the bits of its denominator, and its degree in symbols."""

    bits: int
    degree: int

    def check(self, symbols: int, count: int, what: str, remedy: str) -> None:
        """Refuse ``count`` numbers of this size in some symbols, if they pass the limits."""
        terms = comb(self.degree + symbols, symbols)
        limits.check("terms", terms, what, remedy)
        limits.check("degree", self.degree, what, remedy)
        limits.check_bits(self.bits * terms, what, count, remedy)


def denominator_of(row: Sequence[Scalar]) -> tuple[object, Size]:
    """Something that rows with the same denominator share, and the size of that denominator."""
    shared, bits, degree = row_denominator(row)
    return shared, Size(bits, degree)
