"""Showing by its derivative that an expression in one symbol is not negative."""

from __future__ import annotations

import sympy
from sympy import Expr

from exactprob.notation.expressions import WeightReader
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.signs import evident_sign

_DISTANCE = sympy.Dummy("s", positive=True)


def least_point(gap: Expr) -> Expr | None:
    """The point that shows an expression in t > 0 and log t never to be negative, if one does.

    There the expression is at least 0. Its derivative is a rational function that is ≤ 0 before
    that point and ≥ 0 after it.
    """
    if len(gap.free_symbols) != 1:
        return None
    [t] = gap.free_symbols
    without_log = gap.xreplace({sympy.log(t): _DISTANCE})
    if not (t.is_positive and without_log.is_rational_function()):
        return None
    slope = to_sympy(WeightReader().weight(gap.diff(t)))
    if not slope.is_rational_function(t):
        return None
    divisors = [power.base for power in gap.atoms(sympy.Pow) if power.exp.is_negative]
    if any(_sign(divisor) != (1, True) for divisor in divisors):
        return None
    for root in sympy.Poly(slope.as_numer_denom()[0], t).ground_roots():
        before, after = (slope.subs(t, root * (1 + _DISTANCE) ** side) for side in (-1, 1))
        if root > 0 and all(_sign(e)[0] == 1 for e in (gap.subs(t, root), -before, after)):
            return root
    return None


def _sign(expression: Expr) -> tuple[int, bool]:
    return evident_sign(WeightReader().weight(expression))
