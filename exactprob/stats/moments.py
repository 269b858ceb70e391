"""Statistics of a distribution: its moments, and by inheritance its order and its information."""

from __future__ import annotations

from typing import Any

import sympy
from sympy import Expr

from exactprob.core.peer_names import PeerNames
from exactprob.core.variables import variable
from exactprob.errors import SpaceError, ZeroProbabilityError
from exactprob.notation.expressions import WeightReader
from exactprob.stats.information import Dependence
from exactprob.stats.order import Ranking
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import NONZERO
from exactprob.weights.expressions.to_sympy import to_sympy
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.operations import divide, is_constant, rational, total


class Statistics(Ranking, Dependence, PeerNames):
    """The numbers that summarise a distribution.

    A random variable ``f`` is a function, a dict, a set, a predicate, or an axis by number or
    name. Without one, the outcomes are the numbers, with True and False as 1 and 0.
    """

    __slots__ = ()

    def _reading(self) -> WeightReader:
        return WeightReader(self._conditions, self._conditions.symbols.values())

    def _mean(self, values: Entries) -> Scalar:
        terms = [w * values[i] for i, w in self._weights.entries.items()]
        return divide(total(terms), self._weights.divisor)

    def _covariance(self, a: Entries, b: Entries) -> Scalar:
        return self._mean({i: a[i] * b[i] for i in a}) - self._mean(a) * self._mean(b)

    def expectation(self, f: Any = None) -> Expr:
        """The mean of the outcomes, or of a function of them.

        >>> from exactprob import uniform
        >>> uniform(range(1, 7)).expectation()
        7/2
        >>> uniform("HT").expectation({"H": "w", "T": -1})
        w/2 - 1/2
        """
        reader = self._reading()
        return guarded(self._mean(variable(self, f, reader)), reader.ledger.close())

    def moment(self, k: Any, f: Any = None, central: bool = False) -> Expr:
        """The mean of the k-th power: with ``central``, of the distance from the mean.

        >>> from exactprob import uniform
        >>> uniform(range(1, 7)).moment(4, central=True)
        707/48
        """
        reader = self._reading()
        values, exponent = variable(self, f, reader), reader.weight(k)
        centre = self._mean(values) if central else 0
        powers = {i: reader.raised(x - centre, exponent) for i, x in values.items()}
        return guarded(self._mean(powers), reader.ledger.close())

    def variance(self, f: Any = None) -> Expr:
        """The mean square distance from the mean.

        >>> from exactprob import flip
        >>> flip("p").variance()
        p*(1 - p)
        """
        reader = self._reading()
        values = variable(self, f, reader)
        return guarded(self._covariance(values, values), reader.ledger.close())

    def standard_deviation(self, f: Any = None) -> Expr:
        """The square root of the variance."""
        reader = self._reading()
        values = variable(self, f, reader)
        return guarded(_root(self._covariance(values, values), reader), reader.ledger.close())

    def _two(self, f: Any, g: Any, reader: WeightReader) -> tuple[Entries, Entries]:
        if f is None and g is None:
            if self._space.width() != 2:
                raise SpaceError("the outcomes are not pairs: give two axes or two functions")
            f, g = 0, 1
        return variable(self, f, reader), variable(self, g, reader)

    def covariance(self, f: Any = None, g: Any = None) -> Expr:
        """The covariance of two random variables: by default, the two components of pairs.

        >>> from exactprob import Distribution
        >>> Distribution("1/2|0,0> + 1/4|1,0> + 1/4|1,1>").covariance()
        1/8
        """
        reader = self._reading()
        return guarded(self._covariance(*self._two(f, g, reader)), reader.ledger.close())

    def correlation(self, f: Any = None, g: Any = None) -> Expr:
        """The covariance over both standard deviations.

        >>> from exactprob import Distribution
        >>> Distribution("1/2|0,0> + 1/4|1,0> + 1/4|1,1>").correlation()
        sqrt(3)/3
        """
        reader = self._reading()
        a, b = self._two(f, g, reader)
        spread = self._covariance(a, a) * self._covariance(b, b)
        if not reader.ledger.assume(NONZERO, spread):
            raise ZeroProbabilityError(
                "a variable is constant, so the correlation divides by zero: use the covariance"
            )
        ratio = to_sympy(self._covariance(a, b)) / _root(spread, reader)
        return guarded(ratio, reader.ledger.close())


def _root(w: Scalar, reader: WeightReader) -> Expr:
    """A symbolic root stays whole: splitting it would assume signs that no sympy value keeps."""
    if is_constant(w):
        return to_sympy(reader.raised(w, rational(1, 2)))
    return sympy.sqrt(to_sympy(w))
