"""Build sympy trees that are already canonical, without sympy's slow search for simplifications."""

from __future__ import annotations

from functools import cmp_to_key
from typing import Any

from sympy import Add, Basic, Expr, KroneckerDelta, Mul, Pow, S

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


def _stay_apart(factors: list[Expr], terms: list[Expr]) -> bool:
    """Whether some factors are like (2/3)**n, and no two terms differ only by a number."""
    powers = (f for f in factors if not isinstance(f, KroneckerDelta))
    exponential = all(f.is_Pow and f.base.is_Rational and f.exp.free_symbols for f in powers)
    return exponential and len({term.as_coeff_Mul()[1] for term in terms}) == len(terms)


def added(terms: list[Expr]) -> Expr:
    """The sum of terms that are not alike.

    sympy's comparison of terms is slow, so many are first put in nearly its order; the sort with
    the real comparison then has only to confirm each neighbour.
    """
    parts = {factor for term in terms for factor in Mul.make_args(term)}
    if len(terms) > _FEW_TERMS:
        ranks = {part: i for i, part in enumerate(sorted(parts, key=_CANONICAL))}
        terms = sorted(terms, key=lambda t: (len(t.args), [ranks[f] for f in Mul.make_args(t)]))
    special = [p for p in parts if not p.is_Rational and not _is_plain(p)]
    if any(t.is_Add for t in terms) or (special and not _stay_apart(special, terms)):
        return Add(*terms)
    units = {p for p in special if p.is_Pow and p.base.p == 1}  # 5*(1/3)**n is 5/3**n to sympy
    terms = [Mul(*t.args) if t.is_Mul and units.intersection(t.args) else t for t in terms]
    constant = [term for term in terms if term.is_Rational]
    others = sorted((term for term in terms if not term.is_Rational), key=_CANONICAL)
    return Add._from_args(constant + others, True)
