"""The record of a proof: each rule as it was applied, where, and what allowed it."""

from __future__ import annotations

from typing import NamedTuple

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Op
from exactprob.prover.algebra.indices import Indices, Renaming
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.terms import Atom, Term, formula_of


class Pending(NamedTuple):
    """A PLUS, a TIMES, a SUM or a PRODUCT of powers, of parts, with nothing worked out yet."""

    op: Op
    parts: tuple[Piece, ...]
    indices: Indices = ()


class Moved(NamedTuple):
    """A term with indices replaced, and nothing worked out yet."""

    term: Term
    renaming: Renaming


Piece = Formula | Term | Pending | Moved


def plus(*parts: Piece) -> Pending:
    """``a + b + ...``."""
    return Pending(Op.PLUS, parts)


def times(*parts: Piece) -> Pending:
    """``a b ...``."""
    return Pending(Op.TIMES, parts)


def sigma(bound: Indices, *factors: Piece) -> Pending:
    """``Σ_bound a b ...``."""
    return Pending(Op.SUM, (factors[0] if len(factors) == 1 else times(*factors),), bound)


def pi(bound: Indices, base: Piece, exponent: Piece) -> Pending:
    """``Π_bound |base| ** exponent``."""
    return Pending(Op.PRODUCT, (base, exponent), bound)


def as_formula(piece: Piece) -> Formula:
    """The formula that a piece stands for."""
    if isinstance(piece, Formula):
        return piece
    if isinstance(piece, Term):
        return formula_of(piece)
    if isinstance(piece, Moved):
        return formula_of(piece.term).at(piece.renaming)
    parts = [as_formula(part) for part in piece.parts]
    if piece.op is Op.SUM:
        return formulas.sum_over(piece.indices, *parts)
    if piece.op is Op.PRODUCT:
        return formulas.product_over(piece.indices, Formula(Op.ABSOLUTE, parts[0]), parts[1])
    return Formula(piece.op, *parts)


class Position(NamedTuple):
    """The part of a proof, such as "left" or "conditions", and the binders around a place in it.

    Each binder is a SUM or a PRODUCT with its variables, and the outermost comes first.
    """

    side: str = ""
    binders: tuple[tuple[Op, Indices], ...] = ()


class Nonzero(NamedTuple):
    """An atom is not zero, wherever none of the atoms ``around`` it is."""

    atom: Atom
    around: tuple[Atom, ...] = ()


class Rewrite(NamedTuple):
    """One use of a rule: ``before`` is equal to ``after``, or at most ``after``.

    That holds for all values of their free variables, wherever the ``assumed`` facts do. The
    ``rule`` is a Law, or the name of a lemma or a hypothesis. ``facts`` allowed this use: each
    follows from the assumed ones, or is left to later rewrites. Those that follow work on the
    parts of ``after``.
    """

    rule: Law | str
    before: Piece
    relation: str  # "=" or "≤"
    after: Piece
    position: Position = Position()
    facts: tuple[Fact | Nonzero, ...] = ()
    assumed: tuple[Fact, ...] = ()
