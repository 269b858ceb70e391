"""Three ways to show that a number is at most another."""

from __future__ import annotations

from functools import cache

import sympy
from sympy import Expr, Symbol

from exactprob.notation.expressions import WeightReader
from exactprob.prover.algebra.formulas import Op
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import Term, opened
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.signs import evident_sign

_DISTANCE = sympy.Dummy("s", positive=True)


def lower_bound(normaliser: Normaliser, term: Term) -> Term:
    """A term that is at most this one, since an indicator is at most 1."""
    parts = normaliser.expanded(term)
    return normaliser.add(
        _upper_bound(normaliser, part.scaled(-1)).scaled(-1) if not part.scaled(-1).signed else part
        for part in parts
    )


def _upper_bound(normaliser: Normaliser, term: Term) -> Term:
    """A term with no negative part, without its indicators."""
    for atom, rest in term.peeled(Op.SUM):
        if not atom.signed:
            bound, [body] = opened(atom)
            larger = normaliser.summed(bound, _upper_bound(normaliser, body))
            return normaliser.product(_upper_bound(normaliser, rest), larger)
    return term.without(*(atom for atom, exponent in term.factors if exponent == 0))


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


@cache
def tangent_lemma() -> bool:
    """Whether log t ≤ t − 1 is shown for all t > 0."""
    t = Symbol("t", positive=True)
    return least_point(t - 1 - sympy.log(t)) is not None
