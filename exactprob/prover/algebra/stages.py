"""The way to a normal form, as a chain of whole terms with one law between each two.

The rules are those of the Normaliser, in its order. A stage applies the first law that it meets,
wherever that applies, and leaves every other for a later stage.
"""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from exactprob.prover.algebra.formulas import Definition, Fact, Formula, Op, Unsupported
from exactprob.prover.algebra.indices import Indices, Renaming
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Nonzero, Pending, Piece, Rewrite
from exactprob.prover.algebra.terms import Term, closed, formula_of, new_atom, single

_MOST_LINES = 14
_MOST_PRODUCTS = 1500  # in one stage, after which the rest of the chain is one step


class Line(NamedTuple):
    """A term that is equal to the one before it, by some rewrites."""

    term: Term
    rewrites: tuple[Rewrite, ...]


def quiet(normaliser: Normaliser) -> Normaliser:
    """A Normaliser that knows what another does, and keeps a record of its own."""
    other = copy(normaliser)
    other.record, other._defined = [], dict(normaliser._defined)
    return other


def stages(normaliser: Normaliser, formula: Formula) -> Iterator[Line]:
    """A formula with only its factors collected, and then after each law in turn.

    The last line is the normal form, unless the way to that is too long or has no such stages.
    """
    whole, allowed = quiet(normaliser), list[Law | str]()
    try:
        line = _Stage(whole, allowed, room=0).line(formula)
        yield line
        seen = {line.term}
        while len(seen) < _MOST_LINES:
            stage = _Stage(whole, allowed, room=len(allowed) + 1)
            following = stage.line(formula_of(line.term))
            if following.term not in seen:
                line, allowed = following, []
                seen.add(line.term)
                yield line
            elif not stage.put_off:
                return
    except (Unsupported, RecursionError):  # a rule may need a law that was put off
        return


class _Stage(Normaliser):
    """Adds the laws that it meets to those ``allowed``, while there is room."""

    def __init__(self, whole: Normaliser, allowed: list[Law | str], room: int) -> None:
        vars(self).update(vars(whole))
        self._whole, self._allowed, self._room = whole, allowed, room
        self._products = iter(range(_MOST_PRODUCTS, 0, -1))
        self.record, self.put_off = [], False

    def line(self, formula: Formula) -> Line:
        """What the laws allowed make of a formula."""
        return Line(self._normal(formula, {}), tuple(self.record))

    def product(self, *terms: Term) -> Term:
        if not next(self._products, 0):
            raise Unsupported("the chain is too long")
        return super().product(*terms)

    def apply(self, rule: Law | str, before: Piece, after: Piece, *facts: Fact | Nonzero) -> Term:
        if not self._allows(rule) and (standing := _standing(before)) is not None:
            return standing
        return super().apply(rule, before, after, *facts)

    def logarithm(self, term: Term) -> Term:
        plain = term.coefficient == 1 and [e for _, e in term.factors] == [1]
        numbers = not term.factors or any(atom.op is Op.NUMBER for atom in term.atoms)
        if plain or numbers or self._allows(Law.LOGARITHMS):
            return super().logarithm(term)
        return single(new_atom(Op.LOG, term))

    def _allows(self, rule: Law | str) -> bool:
        if rule not in self._allowed and len(self._allowed) < self._room:
            self._allowed.append(rule)
        self.put_off |= rule not in self._allowed
        return rule in self._allowed

    def _bound(self, formula: Formula, bound: Indices, names: Renaming) -> Term:
        if formula.op is Op.PRODUCT:
            return super()._bound(formula, bound, names)
        return self.summed(bound, self._normal(formula.operands[0], names))

    def _named(self, definition: Definition, indices: Indices) -> Term:
        return self._whole._named(definition, indices)


def _standing(piece: Piece) -> Term | None:
    """A piece as a term, with no law applied to it."""
    if not isinstance(piece, Pending):
        return piece if isinstance(piece, Term) else None
    parts = [part for part in piece.parts if isinstance(part, Term)]
    if len(parts) < len(piece.parts) or piece.op is Op.TIMES:
        return None
    if piece.op is Op.PLUS:
        return single(new_atom(Op.PLUS, *parts))
    return single(closed(piece.op, piece.indices, *parts))
