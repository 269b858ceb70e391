"""Statistics of a distribution."""

from __future__ import annotations

from typing import Any

from sympy import Expr

from exactprob.core.outcomes import on_outcomes
from exactprob.core.stored import Stored
from exactprob.notation.expressions import WeightReader
from exactprob.weights.scalars import divide, total
from exactprob.weights.writing import to_sympy


class Statistics(Stored):
    """The numbers that summarise a distribution."""

    __slots__ = ()

    def expectation(self, f: Any = None) -> Expr:
        """The mean of the outcomes, or of a function of them.

        >>> from exactprob import uniform
        >>> uniform(range(1, 7)).expectation()
        7/2
        """
        value = on_outcomes((lambda x: x) if f is None else f)
        reader, weights = WeightReader(self._conditions), self._weights
        terms = [w * reader.value(value(self._space[i])) for i, w in weights.entries.items()]
        return to_sympy(divide(total(terms), weights.divisor))
