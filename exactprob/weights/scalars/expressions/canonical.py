"""Build sympy trees that are already canonical, without sympy's slow search for simplifications."""

from __future__ import annotations

from functools import cmp_to_key
from typing import Any

from sympy import Add, Basic, Expr, Mul, Pow, S

from exactprob.weights.caches import cached
from exactprob.weights.numbers.lowest_terms import coprime
from exactprob.weights.scalars.rings import Polynomial, Ring

_CANONICAL = cmp_to_key(Basic.compare)


def raised(base: Expr, k: Any) -> Expr:
    """``base ** k`` for an integer k."""
    if k == 1:
        return base
    return Pow(base, k, evaluate=not (base.is_Add or base.is_Symbol) or k == 0)


def inverse(factor: Expr) -> Expr:
    """``1 / factor``."""
    base, k = factor.args if factor.is_Pow and factor.exp.is_Integer else (factor, 1)
    return raised(base, -k)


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


_generator_power = cached(65536)(raised)


@cached(65536)
def _monomial(ring: Ring, exponents: tuple[int, ...]) -> tuple[list[Expr], list[tuple[int, ...]]]:
    """A monomial's factors in sympy's order, and a cheap key that mostly sorts as they do."""
    used = sorted((n > 1, i, n) for i, n in enumerate(exponents) if n)
    factors = [_generator_power(ring.generators[i], n) for _, i, n in used]
    return sorted(factors, key=_CANONICAL), list(used)


def expanded(p: Polynomial, ring: Ring) -> Expr:
    """A polynomial, term by term.

    sympy's comparison of terms is slow, so they are first put in nearly its order; the sort
    with the real comparison then has only to confirm each neighbour.
    """
    keyed: list[tuple[Any, Expr]] = []
    constant = []
    for exponents, c in zip(p.monoms(), p.coeffs(), strict=True):
        factors, key = _monomial(ring, tuple(map(int, exponents)))
        above = int(c.p)
        number = coprime(above, int(c.q))
        if not factors:
            constant.append(number)
        elif number is S.One:
            keyed.append(((len(key), 2, 0, key), Mul._from_args(factors, True)))
        else:
            term = Mul._from_args([number, *factors], True)
            keyed.append(((len(key) + 1, above != -1, above, key), term))
    terms = [term for _, term in sorted(keyed, key=lambda pair: pair[0])]
    if not ring.only_symbols:
        return Add(*constant, *(Mul(*Mul.make_args(term)) for term in terms))
    return Add._from_args(constant + sorted(terms, key=_CANONICAL), True)
