"""The base of the sympy functions that exactprob adds."""

from __future__ import annotations

from flint import arb
from sympy import Expr, Function


class Special(Function):  # type: ignore[misc]
    """A real function that checks its own arguments and their size, and gives its own digits."""

    is_real = is_extended_real = is_finite = True

    def exported(self) -> Expr:
        """What a scalar that users get has in its place."""
        return self

    @staticmethod
    def ball(*args: arb) -> arb:
        """A ball around the value at flint's working precision, or NaN if that is too low."""
        return arb.nan()
