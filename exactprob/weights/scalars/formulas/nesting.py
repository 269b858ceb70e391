"""``a0 + b0 (a1 + b1 (a2 + ...))`` as a flat sum of products, where that is the short way."""

from __future__ import annotations

from math import comb

from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar
from exactprob.weights.scalars.formulas.formula import add_all, shaped
from exactprob.weights.scalars.formulas.nodes import Simplices
from exactprob.weights.scalars.rational_functions import RationalFunction

_SHORT = 40  # a normal form of so few terms is always taken

Pairs = list[tuple[Scalar, Scalar]]  # each a with its b, as normal forms; equal ones are one object


def unnested(pairs: Pairs, simplices: Simplices) -> Scalar | None:
    """The formula, or None if its normal form is predicted to be shorter."""
    parts = {id(w): w for pair in pairs for w in pair if not isinstance(w, RATIONAL)}
    if any(type(w) is not RationalFunction for w in parts.values()) or _is_dense(pairs, parts):
        return None
    formulas = {key: shaped(w, simplices) for key, w in parts.items()}
    groups: dict[int, tuple[Scalar, list[Scalar]]] = {}
    before: Scalar = ONE
    for a, b in pairs:
        if a:
            groups.setdefault(id(a), (formulas.get(id(a), a), []))[1].append(before)
        before *= formulas.get(id(b), b)
    return add_all([a * add_all(products) for a, products in groups.values()])


def _is_dense(pairs: Pairs, parts: dict[int, RationalFunction]) -> bool:
    """Whether the normal form should be shorter than the formula, and quick to multiply out."""
    degrees = {key: w.degree for key, w in parts.items()}
    sizes = {key: w.length + (0 if w.den is None else len(w.den)) for key, w in parts.items()}
    degree, terms, written, factors = 0, 0, sum(sizes.values()), set[int]()
    for a, b in reversed(pairs):
        degree = max(degrees.get(id(a), 0), degrees.get(id(b), 0) + degree)
        terms = min(sizes.get(id(a), bool(a)) + sizes.get(id(b), 1) * terms, 10**9)
    for a, b in pairs:
        written += len(factors) + 1 if a else 0
        factors.update([id(b)] if id(b) in parts else [])
    count = len({g for w in parts.values() for g in w.generators()})
    terms = min(terms, comb(degree + count, count))
    return terms <= _SHORT or (terms <= written and terms * len(pairs) <= limits.terms // 2)
