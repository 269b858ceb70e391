"""Choose how a person would write a polynomial: expanded, factored, or around 1 - p."""

from __future__ import annotations

from typing import NamedTuple

from flint import fmpq

from exactprob.weights.scalars.rational_functions import factor, primitive
from exactprob.weights.scalars.rings import Polynomial

_REARRANGED_TERMS = 12
_COUNTED_TERMS = 40
_FACTORED_TERMS = 2000


class Sum(NamedTuple):
    """A polynomial written term by term, or as a sum of shorter ``parts``."""

    cost: int
    polynomial: Polynomial
    parts: tuple[Product, ...] = ()


class Product(NamedTuple):
    """A constant times powers of sums. The cost counts the symbols and numbers written."""

    cost: int
    constant: fmpq
    factors: tuple[tuple[Sum, int], ...]


def layout(p: Polynomial, depth: int = 2) -> Product:
    """The shortest layout found for a non-zero polynomial. A tie goes to the factored one."""
    if p.is_constant():
        return Product(1, p.leading_coefficient(), ())
    scale, whole = primitive(p)
    if whole.total_degree() == 1 or len(p) > _FACTORED_TERMS:
        return _product(scale, [(_expanded(whole), 1)])
    constant, factors = factor(p)
    factored = _product(constant, [(_irreducible(f, depth), k) for f, k in factors])
    if len(factors) == 1 or len(p) == 1:
        return factored
    expanded = _product(scale, [(_expanded(whole), 1)])
    return factored if factored.cost <= expanded.cost + 1 - (len(p) == 2) else expanded


def _sum_of(parts: list[Polynomial], whole: Polynomial, depth: int) -> Sum:
    """``whole`` written as the sum of these parts."""
    laid = tuple(layout(part, depth) for part in parts)
    return Sum(sum(part.cost for part in laid), whole, laid)


def _product(constant: fmpq, factors: list[tuple[Sum, int]]) -> Product:
    cost = (abs(constant) != 1) + sum(f.cost + (k > 1) for f, k in factors)
    return Product(cost, constant, tuple(factors))


def _expanded(p: Polynomial) -> Sum:
    if len(p) > _COUNTED_TERMS:
        return Sum(len(p) * (1 + min(int(p.total_degree()), p.context().nvars())), p)
    cost = 0
    for exponents, coefficient in p.terms():
        written = sum(1 if n == 1 else 2 for n in exponents if n)
        cost += written + (not written or abs(coefficient) != 1)
    return Sum(cost, p)


def _irreducible(p: Polynomial, depth: int) -> Sum:
    best = _expanded(p)
    if not depth or not 2 < len(p) <= _REARRANGED_TERMS or min(p.coeffs()) > 0:
        return best
    for parts in _unrelated_parts(p), _mixture(p):
        if len(parts) > 1:
            best = min(_sum_of(parts, p, depth - 1), best, key=lambda s: s.cost)
    return best


def _unrelated_parts(p: Polynomial) -> list[Polynomial]:
    """Split a sum into parts that have no symbol in common."""
    groups: list[tuple[set[int], Polynomial]] = []
    for exponents, coefficient in p.terms():
        used = {i for i, n in enumerate(exponents) if n}
        part = p.context().term(coefficient, exponents)
        for others, more in [g for g in groups if g[0] & used]:
            used, part = used | others, part + more
        groups = [*(g for g in groups if not g[0] & used), (used, part)]
    return [part for _, part in groups] if len(groups) < len(p) else []


def _mixture(p: Polynomial) -> list[Polynomial]:
    """Write p as r a + (1 - r) b, for the symbol r that makes a and b shortest."""
    options = [
        (len(a) + len(b), i, a, b)
        for i, degree in enumerate(p.degrees())
        if degree == 1 and (a := p.subs({i: 1})) and (b := p.subs({i: 0}))
    ]
    if not options:
        return []
    _, i, a, b = min(options, key=lambda option: option[:2])
    r = p.context().gen(i)
    return [r * a, (1 - r) * b]
