"""Build sympy trees that are already canonical, without sympy's slow search for simplifications."""

from __future__ import annotations

from functools import cmp_to_key
from typing import Any

from sympy import Add, Basic, Expr, Mul, Pow, S

_CANONICAL = cmp_to_key(Basic.compare)
_FEW_TERMS = 8


def raised(base: Expr, k: Any) -> Expr:
    """``base ** k`` for an integer k."""
    if k == 1:
        return base
    return Pow(base, k, evaluate=not (base.is_Add or base.is_Symbol) or k == 0)


def multiplied(number: Expr, factors: list[Expr], distribute: bool) -> Expr:
    """A rational times distinct factors. sympy would ``distribute`` it over a lone sum."""
    if not all(map(_is_plain, factors)):
        factors = list(Mul.make_args(Mul(*factors)))
        if factors[0].is_Rational:
            number *= factors.pop(0)
    if distribute and len(factors) == 1 and factors[0].is_Add:
        return number * factors[0]
    ordered = sorted(factors, key=_CANONICAL)
    return Mul._from_args(ordered if number is S.One else [number, *ordered], True)


def _is_plain(factor: Expr) -> bool:
    """Whether sympy would leave this factor as it is beside others of its kind."""
    base, exponent = factor.args if factor.is_Pow else (factor, S.One)
    return bool(exponent.is_Integer and (base.is_Symbol or base.is_Add))


def added(terms: list[Expr]) -> Expr:
    """The sum of terms that are not alike.

    sympy's comparison of terms is slow, so many are first put in nearly its order; the sort with
    the real comparison then has only to confirm each neighbour.
    """
    parts = {factor for term in terms for factor in Mul.make_args(term)}
    if any(t.is_Add for t in terms) or not all(p.is_Rational or _is_plain(p) for p in parts):
        return Add(*terms)
    if len(terms) > _FEW_TERMS:
        ranks = {part: i for i, part in enumerate(sorted(parts, key=_CANONICAL))}
        terms = sorted(terms, key=lambda t: (len(t.args), [ranks[f] for f in Mul.make_args(t)]))
    constant = [term for term in terms if term.is_Rational]
    others = sorted((term for term in terms if not term.is_Rational), key=_CANONICAL)
    return Add._from_args(constant + others, True)
