"""The correctly rounded decimals of a scalar."""

from __future__ import annotations

from typing import Any

from sympy import Expr, Float

from exactprob.display.text import decimal_text
from exactprob.notation.expressions import WeightReader
from exactprob.progress import waiting
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.formulas.formula import atom


class _Rounding(WeightReader):
    """Leaves whole a constant sum that is too long to take apart, such as a large entropy."""

    def expression(self, e: Expr, depth: int = 0) -> Scalar:
        whole = e.is_Add and len(e.args) > limits.symbols and e.is_number and not e.has(Float)
        return atom(e) if whole else super().expression(e, depth)


def decimal(x: Any, places: int = 4) -> str:
    """A number correctly rounded, ties to even. For a value of the library it is ``x.decimal``.

    >>> from exactprob import poisson
    >>> decimal("2/3"), decimal(poisson(2)[3], 20)
    ('0.6667', '0.18044704431548358919')
    """
    if hasattr(x, "decimal"):
        return str(x.decimal(places))
    with waiting("finding digits"):
        return decimal_text(_Rounding().weight(x), places)
