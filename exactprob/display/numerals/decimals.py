"""The correctly rounded decimals of a scalar."""

from __future__ import annotations

from typing import Any

from exactprob.display.text import decimal_text
from exactprob.notation.expressions import WeightReader


def decimal(x: Any, places: int = 4) -> str:
    """A number correctly rounded, ties to even. For a value of the library it is ``x.decimal``.

    >>> from exactprob import poisson
    >>> decimal("2/3"), decimal(poisson(2)[3], 20)
    ('0.6667', '0.18044704431548358919')
    """
    if hasattr(x, "decimal"):
        return str(x.decimal(places))
    return decimal_text(WeightReader().weight(x), places)
