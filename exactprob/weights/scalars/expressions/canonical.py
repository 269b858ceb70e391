"""Build sympy trees that are already canonical, without sympy's slow search for simplifications."""

from __future__ import annotations

from typing import Any

from sympy import Add, Basic, Expr, Integer, KroneckerDelta, Mul, Pow, S
from sympy.core.basic import ordering_of_classes

from exactprob.weights.caches import cached

_RANKS = {name: rank for rank, name in enumerate(ordering_of_classes)}


def sort_key(e: Basic) -> tuple[Any, ...]:
    """A key for the order of ``Basic.compare``, which walks both trees at each comparison."""
    return _known_key(e) if e.is_Add or e.is_Pow else _key(e)


def _key(e: Basic) -> tuple[Any, ...]:
    name, parts = type(e).__name__, e._hashable_content()
    keys = [sort_key(part) if isinstance(part, Basic) else part for part in parts]
    return _RANKS.get(name, len(_RANKS)), name, len(keys), *keys


_known_key = cached(4096)(_key)


def raised(base: Expr, k: Any) -> Expr:
    """``base ** k`` for an integer k."""
    if k == 1:
        return base
    if k == 0 or not (base.is_Add or base.is_Symbol):
        return Pow(base, k)
    power = Expr.__new__(Pow, base, Integer(k))
    power.is_commutative = True
    return power


def multiplied(number: Expr, factors: list[Expr], distribute: bool) -> Expr:
    """A rational times distinct factors. sympy would ``distribute`` it over a lone sum."""
    if not all(map(_is_plain, factors)):
        factors = list(Mul.make_args(Mul(*factors)))
        if factors[0].is_Rational:
            number *= factors.pop(0)
    if distribute and len(factors) == 1 and factors[0].is_Add:
        return number * factors[0]
    ordered = sorted(factors, key=sort_key)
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


def _turned(term: Expr) -> Expr:
    """A product with a power such as (1/3)**n, as sympy has it. The number takes no part."""
    number, *factors = term.args
    if len(factors) > 1 or not number.is_Rational:
        return Mul(*term.args)
    return Mul._from_args([number, *Mul(2, *factors).args[1:]], True)


def added(terms: list[Expr]) -> Expr:
    """The sum of terms that are not alike."""
    parts = {factor for term in terms for factor in Mul.make_args(term) if not factor.is_Rational}
    special = [p for p in parts if not _is_plain(p)]
    if any(t.is_Add for t in terms) or (special and not _stay_apart(special, terms)):
        return Add(*terms)
    units = {p for p in special if p.is_Pow and p.base.p == 1}  # 5*(1/3)**n is 5/3**n to sympy
    if units:
        terms = [_turned(t) if t.is_Mul and units.intersection(t.args) else t for t in terms]
    constant = [term for term in terms if term.is_Rational]
    others = sorted((term for term in terms if not term.is_Rational), key=sort_key)
    return Add._from_args(constant + others, True)
