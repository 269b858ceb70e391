"""Multiplying terms: cancelling, and the laws of indicators."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import floor
from typing import TYPE_CHECKING

from exactprob.prover.algebra.formulas import Op, Unsupported
from exactprob.prover.algebra.indices import Index
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.record import Moved, Nonzero, sigma, times
from exactprob.prover.algebra.terms import ONE, ZERO, Atom, Number, Term, new_atom, opened, single

if TYPE_CHECKING:
    from exactprob.prover.algebra.normaliser import Normaliser

_LARGEST_POWER = 10_000  # of a rational


def merged(terms: Sequence[Term]) -> Term:
    """The factors of some terms in one term, with the powers of rationals worked out."""
    coefficient: Number = 1
    for term in terms:
        coefficient *= term.coefficient
    factors: list[tuple[Atom, Number]] = []
    for atom, exponent in Term.of(coefficient, (f for t in terms for f in t.factors)).factors:
        if atom.op is Op.NUMBER:
            coefficient *= _rational_power(atom.data, floor(exponent))
            factors += [(atom, exponent % 1)] if exponent % 1 else []
        else:
            factors.append((atom, 0 if atom.op is Op.SAME else exponent))
    return Term.of(coefficient, factors)


def whole_power(algebra: Normaliser, term: Term, n: int) -> Term:
    """A term to a whole power."""
    if n == 0 or not term.coefficient:
        return ZERO if n else ONE
    coefficient = _rational_power(term.coefficient, n)
    return algebra.product(Term.of(coefficient, ((atom, e * n) for atom, e in term.factors)))


def indicator(algebra: Normaliser, term: Term) -> Term:
    """1 where a term is not zero, and 0 elsewhere."""
    return algebra.product(Term.of(1 if term.coefficient else 0, ((a, 0) for a in term.atoms)))


def not_negative(algebra: Normaliser, term: Term) -> Term:
    """[t ≥ 0]. Where t is never positive, that is 1 - [t ≠ 0]."""
    if algebra.known.nonnegative(term):
        return ONE
    if algebra.known.nonnegative(term.scaled(-1)):
        return algebra.add([ONE, indicator(algebra, term).scaled(-1)])
    unit = Term(1 if term.coefficient > 0 else -1, term.factors)
    return single(new_atom(Op.NONNEGATIVE, unit), 0)


def identified(algebra: Normaliser, term: Term) -> Term | None:
    """[a = b] p(b) is [a = b] p(a)."""
    for atom in (atom for atom in term.atoms if atom.op is Op.SAME):
        (least, other), rest = atom.indices, term.without(atom)
        if least == other:
            return algebra.apply(Law.POINT_MASSES, term, times(rest))
        if any(other in a.free for a in rest.atoms):
            after = times(Term(1, ((atom, 0),)), Moved(rest, {other: least}))
            return algebra.apply(Law.POINT_MASSES, term, after)
    return None


def without_indicators(algebra: Normaliser, term: Term) -> Term | None:
    """[x ≠ 0] is 1 if x is not zero wherever the factors around it are not."""
    if fact := _implied(algebra, term, []):
        return algebra.apply(Law.CANCELLING, term, times(term.without(fact.atom)), fact)
    for atom, rest in term.peeled(Op.SUM):
        if rest.factors and _indicators(atom.parts[0]):
            bound, [body] = opened(atom)
            if fact := _implied(algebra, body, term.without(atom).atoms):
                after = times(rest, sigma(bound, times(body.without(fact.atom))))
                return algebra.apply(Law.CANCELLING, term, after, fact)
    return None


def _implied(algebra: Normaliser, term: Term, around: list[Atom]) -> Nonzero | None:
    for atom in _indicators(term):
        fact = Nonzero(atom, (*around, *term.without(atom).atoms))
        if algebra.known.nonzero(*fact):
            return fact
    return None


def _indicators(term: Term) -> list[Atom]:
    return [atom for atom, exponent in term.factors if exponent == 0 and atom.op is not Op.SAME]


def _rational_power(value: Number, n: int) -> Number:
    if abs(n) > _LARGEST_POWER and abs(value) != 1:
        raise Unsupported("it has a very high power of a number")
    return Fraction(value) ** n


def pinned(term: Term, bound: Sequence[Index]) -> tuple[Index, Index] | None:
    """A bound variable, and the one value at which a factor [v = value] is not zero."""
    for atom in (atom for atom in term.atoms if atom.op is Op.SAME):
        for value, v in atom.indices, atom.indices[::-1]:
            if v in bound and v not in value.parts:
                return v, value
    return None
