"""The base of the sympy functions that exactprob adds."""

from __future__ import annotations

from collections.abc import Iterable

from flint import arb
from sympy import Expr, Float, Function

from exactprob.weights.limits import digits_in


def float_digits(floats: Iterable[Float]) -> int:
    """The digits to answer with, where a user has put floats into a formula with sympy."""
    return max(digits_in(f._prec) for f in floats)


class Special(Function):  # type: ignore[misc]
    """A real function that checks its own arguments and their size, and gives its own digits."""

    is_real = is_extended_real = is_finite = True

    def exported(self) -> Expr:
        """What a scalar that users get has in its place."""
        return self

    def ball(self, *args: arb) -> arb:
        """A ball around the value, from balls around the arguments. It may be NaN if too wide."""
        return arb.nan()
