"""Rational generating functions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import cast

import sympy

from exactprob.core.reading import Reader, short_text
from exactprob.counts.formulas import VARIABLE
from exactprob.counts.laws import Finite, Law, Z
from exactprob.errors import UsageError, WeightError
from exactprob.weights import series
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar
from exactprob.weights.scalars.coefficients import fraction_in
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import divide, is_rational, total
from exactprob.weights.series import Series


class Rational(Law):
    """N(z) / D(z), with infinitely many entries."""

    @property
    def fraction(self) -> tuple[Series, Series]:
        """N and D, in lowest terms."""
        raise NotImplementedError

    def series(self, n: int) -> list[Scalar]:
        return series.divided(*self.fraction, n)

    def entry(self, k: int) -> Scalar:
        return series.coefficient(*self.fraction, k)

    def cdf(self, k: int) -> Scalar:
        above, below = self.fraction
        return series.coefficient(above, series.multiplied(below, [ONE, -ONE], len(below) + 1), k)

    def moments(self, n: int) -> list[Scalar]:
        above, below = (series.composed(a, ONE, ONE) for a in self.fraction)
        return series.divided(above, below, n)

    def pgf(self, z: Scalar, reader: Reader) -> Scalar:
        above, below = (series.value_at(a, z) for a in self.fraction)
        return divide(above, below)

    def converges(self, size: Scalar, ledger: Ledger) -> bool:
        """Entries are ≥ 0, so the pole nearest to 0 is a positive number."""
        below = self.fraction[1]
        if not all(map(is_rational, [*below, size])):
            raise UsageError(
                "beyond -1 and 1, z and the weights must be rationals: or give a symbol"
            )
        poles = sympy.Poly(list(map(to_sympy, reversed(below))), VARIABLE)
        return not poles.count_roots(0, to_sympy(size))

    def thin(self, p: Scalar) -> Law:
        return Ratio.of(*(series.composed(a, ONE - p, p) for a in self.fraction))


@dataclass(frozen=True)
class Ratio(Rational):
    """N(z) / D(z), given by the coefficients."""

    above: tuple[Scalar, ...]
    below: tuple[Scalar, ...]

    @staticmethod
    def of(above: Series, below: Series) -> Law:
        above, below = map(tuple, reduced(above, below))
        return Ratio(above, below) if len(below) > 1 else Finite.of(dict(enumerate(above)))

    def check(self, reader: Reader) -> None:
        reader.divisor(self.below[0] if self.below else ZERO)
        whole = divide(total(self.above), reader.divisor(total(self.below)))
        if whole != 1:
            raise WeightError(f"the entries must total 1, but these total {short_text(whole)}")
        for w in self.first(len(self.above) + len(self.below)):
            reader.checked(w, "an entry")

    @property
    def fraction(self) -> tuple[Series, Series]:
        return self.above, self.below


def fraction_of(g: Scalar) -> tuple[Series, Series]:
    """N and D in lowest terms, for a rational function of Z."""
    return cast(tuple[Series, Series], fraction_in(g, VARIABLE))


def reduced(above: Series, below: Series) -> tuple[Series, Series]:
    """N and D without their common factor."""
    return fraction_of(divide(series.value_at(above, Z), series.value_at(below, Z)))
