"""Formulas in the very shape in which Coq reads them. Their ``data`` marks a few more forms."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from types import MappingProxyType

from exactprob.prover.algebra.formulas import MINUS_ONE, ONE, Formula, Op, number
from exactprob.prover.algebra.indices import Indices, fresh
from exactprob.prover.algebra.multiplication import merged
from exactprob.prover.algebra.record import Moved, Piece
from exactprob.prover.algebra.terms import Atom, Number, Term, closed, new_atom, single
from exactprob.prover.induction.substitution import moved


class Missing(Exception):
    """A step has no counterpart in Coq. The message names the rule."""


class Mark(Enum):
    """What else a formula is."""

    BRACKET = auto()  # a PLUS that is one atom
    NEGATED = auto()  # a TIMES of -1 and t, which is written - t
    ROOT = auto()  # a real power of an atom ≥ 0, whose exponent is a fraction
    PLAIN = auto()  # a PRODUCT of first powers, which is written without them


class Spelled(Formula):
    """The formula of a term. Its atoms are in normal form, and so is the whole if it is final."""

    __slots__ = ("is_final", "term")

    def __init__(self, formula: Formula, term: Term, is_final: bool) -> None:
        super().__init__(formula.op, *formula.operands, indices=formula.indices, data=formula.data)
        self.term, self.is_final = term, is_final


def add(*terms: Formula) -> Formula:
    """``a + b + ...``, from the left."""
    return terms[0] if len(terms) == 1 else Formula(Op.PLUS, *terms) if terms else number(0)


def multiply(*factors: Formula) -> Formula:
    """``a * b * ...``, from the left, with each 1 kept."""
    return factors[0] if len(factors) == 1 else Formula(Op.TIMES, *factors) if factors else ONE


def negated(a: Formula) -> Formula:
    """``- a``."""
    return Formula(Op.TIMES, MINUS_ONE, a, data=Mark.NEGATED)


def subtract(a: Formula, b: Formula) -> Formula:
    """``a - b``."""
    return add(a, negated(b))


def inverse(a: Formula) -> Formula:
    """``/ a``."""
    return Formula(Op.INVERSE, a)


def indicator(a: Formula) -> Formula:
    """``nonzero a``."""
    return Formula(Op.NONZERO, a)


def whole_power(a: Formula, n: int) -> Formula:
    """``a ^ n``."""
    return Formula(Op.POWER, a, number(n), data=True)


def powers(bound: Indices, base: Formula, exponent: Formula, mark: Mark | None = None) -> Formula:
    """``Π pw base exponent``, perhaps over no variable."""
    body = Formula(Op.POWER, base, exponent, data=True)
    return Formula(Op.PRODUCT, body, indices=bound, data=mark)


def halves(formula: Formula) -> tuple[Formula, Formula]:
    """The two operands that Coq sees in a PLUS or a TIMES."""
    *first, last = formula.operands
    return (add if formula.op is Op.PLUS else multiply)(*first), last


def inside(binder: Formula) -> tuple[Formula, ...]:
    """The summand of a SUM, or the base and the exponent of a PRODUCT."""
    return binder.operands[0].operands if binder.op is Op.PRODUCT else binder.operands


def bound_over(op: Op, bound: Indices, *parts: Formula) -> Formula:
    """The SUM or the PRODUCT that has some parts inside."""
    if op is Op.PRODUCT:
        return powers(bound, parts[0], parts[1])
    return Formula(op, *parts, indices=bound) if bound else parts[0]


def opened(binder: Formula) -> tuple[Indices, list[Formula]]:
    """New variables for those of a binder, and its parts in terms of them."""
    names = fresh(binder.indices)
    return tuple(names.values()), [part.at(names) for part in inside(binder)]


@lru_cache(maxsize=4096)
def written(term: Term) -> Formula:
    """A term, with its factors in an order that renaming seldom changes."""
    factors = [] if term.coefficient == 1 else [number(term.coefficient)]
    ordered = sorted(term.factors, key=lambda factor: factor[0].shape)
    return Spelled(multiply(*factors, *(factor_of(*factor) for factor in ordered)), term, True)


def factor_of(atom: Atom, exponent: Number) -> Formula:
    """One power of one atom."""
    parts, size = [written(part) for part in atom.parts], abs(Fraction(exponent))
    if atom.op is Op.NUMBER:
        factor = number(atom.data)
    elif atom.op in (Op.SUM, Op.PRODUCT):
        factor = bound_over(atom.op, atom.indices, *parts)
    else:
        data = Mark.BRACKET if atom.op is Op.PLUS else atom.data
        factor = Formula(atom.op, *parts, indices=atom.indices, data=data)
    if size.denominator != 1:
        factor = powers((), factor, number(size), Mark.ROOT)
    elif size > 1:
        factor = whole_power(factor, int(size))
    elif not size and atom.op not in (Op.SAME, Op.NONNEGATIVE):
        factor = indicator(factor)
    return inverse(factor) if exponent < 0 else factor


def spelled(piece: Piece) -> Formula:
    """A piece of the prover's record, or one of its formulas."""
    if isinstance(piece, Term):
        return written(piece)
    if isinstance(piece, Moved):
        return written(piece.term).at(piece.renaming)
    if isinstance(piece, Formula):
        return imported(moved(piece))
    parts = [spelled(part) for part in piece.parts]
    if piece.op in (Op.SUM, Op.PRODUCT):
        return bound_over(piece.op, piece.indices, *parts)
    if piece.op is Op.TIMES and isinstance(only := multiply(*parts), Spelled):
        return Spelled(only, only.term, False)
    return (add if piece.op is Op.PLUS else multiply)(*parts)


def imported(
    formula: Formula, instead: Mapping[Formula, Formula] = MappingProxyType({})
) -> Formula:
    """One of the prover's formulas, in which some parts may give way to others."""
    if formula in instead:
        return instead[formula]
    op = formula.op
    parts = [
        imported(part, instead) for part in (inside(formula) if formula.binds else formula.operands)
    ]
    if formula.binds:
        found = bound_over(op, formula.indices, *parts)
        return powers(formula.indices, parts[0], parts[1], formula.data) if formula.data else found
    if op is Op.POWER and not (parts[1].op is Op.NUMBER and _is_natural(parts[1].data)):
        return powers((), parts[0], parts[1])
    if op in (Op.PLUS, Op.TIMES) and formula.data is None:
        return (add if op is Op.PLUS else multiply)(*parts)
    return Formula(op, *parts, indices=formula.indices, data=formula.data)


def _is_natural(value: Fraction) -> bool:
    return value >= 0 and value.denominator == 1


@lru_cache(maxsize=4096)
def plain(formula: Formula) -> Term:
    """What a formula is up to the order of factors, terms and sums, and xᵃ xᵇ = xᵃ⁺ᵇ."""
    op = formula.op
    if op is Op.NUMBER:
        return Term(formula.data)
    if formula.binds and formula.data is not Mark.ROOT:
        bound, parts = opened(formula)
        return single(closed(op, bound, *map(plain, parts)))
    terms = [plain(part) for part in (inside(formula) if formula.binds else formula.operands)]
    if op is Op.TIMES:
        return merged(terms)
    if op in (Op.INVERSE, Op.NONZERO, Op.POWER, Op.PRODUCT):
        return raised(terms[0], terms[1].coefficient if terms[1:] else -(op is Op.INVERSE), op)
    if op in (Op.LOG, Op.ABSOLUTE):
        return single(new_atom(Op.NAMED, *terms, data=op))
    data = formula.data if op is Op.ENTRY else None
    atom = new_atom(op, *terms, indices=formula.indices, data=data)
    return single(atom, int(op not in (Op.SAME, Op.NONNEGATIVE)))


def raised(term: Term, exponent: Number, op: Op) -> Term:
    """The POWER, the INVERSE, the indicator or a root of a term, with no law applied."""
    if op is Op.POWER and not exponent:
        return Term(1)
    if op is Op.PRODUCT and not term.factors:  # a root of a prime
        return single(new_atom(Op.NUMBER, data=int(term.coefficient)), exponent)
    coefficient = Fraction(term.coefficient)
    coefficient = coefficient ** int(exponent) if coefficient else coefficient
    return merged([Term.of(coefficient, ((atom, e * exponent) for atom, e in term.factors))])
