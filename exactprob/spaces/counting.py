"""Equality of values that are closed forms in a count n, such as a chain after n steps.

Sums and products of powers, cosines and polynomials in n obey a linear recurrence. Two such
sequences are equal if they agree on as many first terms as their recurrences have together.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

import sympy
from sympy import Expr, Symbol

from exactprob.errors import ExactProbError
from exactprob.spaces.values import Value, symbols_in
from exactprob.weights.conditions.ledger import ALWAYS, NONNEGATIVE, Conditions, Fact
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.scalars.expressions.root_powers import RootPowers
from exactprob.weights.scalars.expressions.to_sympy import to_display
from exactprob.weights.scalars.formulas.formula import atom

_Product = tuple[tuple[int, str], ...]

_MOST_TERMS = 1000
_LATEST_START = 20  # as for iterate(n - 20)


def same_at_each_count(a: Value, b: Value, *rows: Callable[[], Iterable[Vector]]) -> bool:
    """Whether two values with these weights are shown equal at each count that both allow."""
    if a._conditions is ALWAYS is b._conditions:
        return False
    n = _count_in(a._conditions) or _count_in(b._conditions)
    if n is None or n in symbols_in((*a._labels(), *b._labels())):
        return False
    weights = [to_display(w) for side in rows for row in side() for w in row.scalars().values()]
    kinds = _kinds(sympy.Add(*weights, evaluate=False), n) or ()
    left = terms = sum(math.prod(length for length, _ in kind) for kind in kinds)
    for k in range(terms + _LATEST_START if 0 < terms <= _MOST_TERMS else 0):
        try:
            if a.subs({n: k}) != b.subs({n: k}):
                return False
        except ExactProbError:
            if left < terms:
                return False
        else:
            if not (left := left - 1):
                return True
    return False


def _count_in(conditions: Conditions) -> Symbol | None:
    """A symbol that is declared or assumed to be a whole number from 0."""
    facts = set(conditions.facts())
    for n in conditions.symbols.values():
        if (n.is_nonnegative or Fact(NONNEGATIVE, atom(n)) in facts) and (
            n.is_integer or Fact(NONNEGATIVE, atom(sympy.floor(n)) - atom(n)) in facts
        ):
            return n
    return None


def _kinds(e: Expr, n: Symbol) -> set[_Product] | None:
    """Products of sequences whose shifts span an expression, or None if none are known."""
    if not e.has(n):
        return {()}
    is_product = e.is_Pow and e.exp.is_Integer and 0 < e.exp < _MOST_TERMS
    if not (e.is_Add or e.is_Mul or is_product):
        return None if (kind := _kind(e, n)) is None else {(kind,)}
    found: set[_Product] = set() if e.is_Add else {()}
    for part in [e.base] * int(e.exp) if is_product else e.args:
        if (more := _kinds(part, n)) is None or len(found) > _MOST_TERMS:
            return None
        found = found | more if e.is_Add else {tuple(sorted(a + b)) for a in found for b in more}
    return found


def _kind(e: Expr, n: Symbol) -> tuple[int, str] | None:
    """The length of the recurrence of one sequence, and a name that its shifts share."""
    if e == n:
        return 2, "n"
    if not all(isinstance(arg, Expr) for arg in e.args):
        return None
    varying, *others = (arg for arg in e.args if arg.has(n))
    if others or not varying.is_polynomial(n) or (slope := varying.diff(n)).has(n):
        return None
    if isinstance(e, sympy.KroneckerDelta):
        place = (e.args[0] - e.args[1]).subs(n, 0) / slope
        return (abs(int(place)) + 1, "delta") if place.is_Rational else None
    if isinstance(e, RootPowers) and varying is e.args[0]:
        return len(e.args) - 1, f"roots {slope} {e.args[1:]}"
    if isinstance(e, sympy.exp) or (e.is_Pow and varying is e.exp):
        return 1, f"power {slope} {e.base}"
    return (2, f"wave {slope}") if isinstance(e, (sympy.cos, sympy.sin)) else None
