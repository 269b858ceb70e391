"""From a formula to its normal form, under the conditions that it was built with.

The rules are functions in ``multiplication``, ``addition``, ``summation`` and ``powers``. Each
takes the Normaliser, to ask what is ``known``, and to ``apply`` a law, which goes on record.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from exactprob.prover.algebra import addition, logarithms, multiplication, powers, summation
from exactprob.prover.algebra.formulas import Definition, Fact, Formula, Op, Unsupported
from exactprob.prover.algebra.indices import Indices, Renaming, fresh, put
from exactprob.prover.algebra.knowledge import Knowledge, Rule
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.record import Moved, Nonzero, Pending, Piece, Position, Rewrite
from exactprob.prover.algebra.terms import ONE, ZERO, Term, formula_of, new_atom, single

# Tried in turn on every product. Each gives a simpler term in normal form, or None.
_PRODUCT_RULES = multiplication.identified, multiplication.without_indicators, powers.joined_powers


class Reduction(NamedTuple):
    """The normal form of a formula, and the rewrites that led to it."""

    term: Term
    rewrites: tuple[Rewrite, ...]


class Normaliser:
    """Every step keeps the value of a term, for all finite sets and weights that meet the facts.

    ``conditions`` are the facts, simplified, without those that follow from earlier ones.
    ``tick`` is called as the work goes on, and raises when the time is up. Each rule that is
    applied joins ``record``, at the current ``position``.
    """

    def __init__(
        self, facts: Sequence[Fact], tick: Callable[[], None], record: list[Rewrite] | None = None
    ) -> None:
        self.facts, self.record = tuple(facts), [] if record is None else record
        self.position = Position("conditions")
        self.tick, self.known = tick, Knowledge(tick)
        self._defined: dict[Definition, Term] = {}
        self.conditions = [
            new for f in facts for new in self._assume(f) if not (f.evident or f.granted)
        ]
        self._defined.clear()
        for fact in facts:  # a later fact may simplify an earlier one
            self._assume(fact)
        self._defined.clear()

    def assuming(self, *facts: Fact) -> Normaliser:
        """A normaliser that knows more, and writes in the same record."""
        return Normaliser((*self.facts, *facts), self.tick, self.record)

    def reduce(self, formula: Formula, side: str = "") -> Reduction:
        """The normal form of a formula. The record has the work from here on under ``side``."""
        start, self.position = len(self.record), Position(side)
        found = Reduction(self._normal(formula, {}), tuple(self.record[start:]))
        self.note(Law.NORMAL_FORM, formula, found.term)
        return found

    def equal(self, left: Term, right: Term) -> bool:
        """Whether two normal forms are shown to have the same value."""
        equations = [single(atom) for atom in self.known.equations()]
        terms = [self.product(side, *equations) for side in (left, right.scaled(-1))]
        return self.add(terms) == ZERO or (
            self.add(part for term in terms for part in self.expanded(term)) == ZERO
        )

    def note(
        self,
        rule: Law | str,
        before: Piece,
        after: Piece,
        *facts: Fact | Nonzero,
        relation: str = "=",
    ) -> None:
        """Record that a law, a lemma or a hypothesis gives ``before = after``, or ``≤``."""
        self.record.append(Rewrite(rule, before, relation, after, self.position, facts, self.facts))

    def apply(self, rule: Law | str, before: Piece, after: Piece, *facts: Fact | Nonzero) -> Term:
        """Record that ``before = after``, and go on from ``after`` to its normal form."""
        self.note(rule, before, after, *facts)
        return self.carried_out(after)

    def carried_out(self, piece: Piece) -> Term:
        """The normal form of a piece."""
        if isinstance(piece, Moved):
            return self.substituted(*piece)
        if not isinstance(piece, Pending):
            return piece if isinstance(piece, Term) else self._normal(piece, {})
        parts = self._under(piece.op, piece.indices, map(self.carried_out, piece.parts))
        if piece.op is Op.SUM:
            return self.summed(piece.indices, *parts)
        if piece.op is Op.PRODUCT:
            return self.power(piece.indices, *parts)
        return self.add(parts) if piece.op is Op.PLUS else self.product(*parts)

    def _under(self, op: Op, bound: Indices, parts: Iterator[Term]) -> list[Term]:
        """Work out some parts, with a binder added to the position."""
        outer = self.position
        if bound:
            self.position = Position(outer.side, (*outer.binders, (op, bound)))
        try:
            return list(parts)
        finally:
            self.position = outer

    # Operations on normal forms, which give normal forms

    add = addition.add
    expanded = addition.expanded
    whole_power = multiplication.whole_power
    indicator = multiplication.indicator
    summed = summation.summed
    power = powers.power
    logarithm = logarithms.logarithm

    def product(self, *terms: Term) -> Term:
        """The product of terms."""
        self.tick()
        term = multiplication.merged(terms)
        for rule in _PRODUCT_RULES:
            if (simpler := rule(self, term)) is not None:
                return simpler
        return term

    def substituted(self, term: Term, renaming: Renaming) -> Term:
        """A term with indices replaced."""
        moved = {old for old, new in renaming.items() if old != new}
        changed = Term(1, tuple(f for f in term.factors if not f[0].free.isdisjoint(moved)))
        if not changed.factors:
            return term
        return self.product(
            term.without(*changed.atoms), self._normal(formula_of(changed), renaming)
        )

    def _assume(self, fact: Fact) -> list[Fact]:
        names = fresh(fact.variables)
        variables = tuple(names.values())
        premise = self.product(*(self._normal(premise, names) for premise in fact.premises))
        term = self._normal(fact.formula, names)
        while pin := multiplication.pinned(premise, variables):  # a premise [v = t] gives v
            premise, term = (self.substituted(each, dict([pin])) for each in (premise, term))
            variables = tuple(v for v in variables if v != pin[0])
        if not premise.coefficient:
            return []
        guards = tuple(atom for atom in premise.atoms if not self.known.nonzero(atom))
        premises = tuple(formula_of(single(atom)) for atom in guards)
        if not fact.nonzero:
            if self.known.nonnegative(term):
                return []
            if not (premises or term.factors):
                raise Unsupported("it needs a negative number not to be negative")
            if not premises:
                self.known.add_sign(variables, term)
            return [Fact(formula_of(term), variables, premises, False)]
        if not term.coefficient:
            if not premises:
                raise Unsupported("it divides by something that is always zero")
            return [Fact(formula_of(term), variables, premises)]
        new = [a for a in term.atoms if not (fact.evident or self.known.nonzero(a, guards))]
        for atom in (atom for atom in term.atoms if atom.signed or not fact.evident):
            self.known.add(Rule(variables, guards, atom))
        return [Fact(formula_of(single(atom)), variables, premises) for atom in new]

    def _normal(self, formula: Formula, names: Renaming) -> Term:
        op = formula.op
        if formula.binds:
            inner = fresh(formula.indices)
            return self._bound(formula, tuple(inner.values()), {**names, **inner})
        indices = put(formula.indices, names)
        if op is Op.NUMBER:
            return Term(formula.data)
        if op is Op.NAMED:
            return self._named(formula.data, indices)
        laws = indices[0].sort.laws if op is Op.ENTRY and indices else None
        if laws and (meaning := laws.entry(formula.data, indices)):
            entry = Formula(op, indices=indices, data=formula.data)
            return self.apply(Law.UNFOLDING, entry, meaning)
        if op in (Op.ENTRY, Op.SAME):
            return self.product(single(new_atom(op, indices=indices, data=formula.data)))
        operands = [self._normal(operand, names) for operand in formula.operands]
        if op is Op.PLUS:
            return self.add(operands)
        if op is Op.TIMES:
            return self.product(*operands)
        if op is Op.INVERSE:
            return self.whole_power(operands[0], -1)
        if op is Op.ABSOLUTE:
            return self.power((), operands[0], ONE)
        if op is Op.NONNEGATIVE:
            return multiplication.not_negative(self, operands[0])
        if op is Op.LOG:
            return self.logarithm(operands[0])
        if op is Op.NONZERO:
            return self.indicator(operands[0])
        return self._power(operands[0], operands[1], formula.data)

    def _bound(self, formula: Formula, bound: Indices, names: Renaming) -> Term:
        [body] = formula.operands
        inner = body.operands if formula.op is Op.PRODUCT else [body]
        parts = self._under(formula.op, bound, (self._normal(part, names) for part in inner))
        if formula.op is Op.PRODUCT:
            return self.power(bound, *parts)
        [term] = parts
        for v in reversed(bound):
            term = self.summed((v,), term)
        return term

    def _named(self, definition: Definition, indices: Indices) -> Term:
        if definition not in self._defined:
            self._defined[definition] = self.apply(
                Law.UNFOLDING, definition.formula, definition.body
            )
        renaming = dict(zip(definition.parameters, indices, strict=True))
        return self.substituted(self._defined[definition], renaming)

    def _power(self, base: Term, exponent: Term, nonnegative: bool) -> Term:
        if not exponent.factors and exponent.coefficient.denominator == 1:
            return self.whole_power(base, int(exponent.coefficient))
        positive = base.coefficient and all(
            atom.op is not Op.PRODUCT and self.known.nonzero(atom) for atom in base.atoms
        )
        if not (nonnegative or positive or self.known.nonnegative(exponent)):
            raise Unsupported("it raises what may be zero to a power that may be negative")
        return self.power((), base, exponent)
