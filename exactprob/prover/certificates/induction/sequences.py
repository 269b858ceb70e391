"""The prover's recurrences as the sequences of a statement: ``iterate`` and ``repeated``."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from sympy import Expr

from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.vectors import sorts_of
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.certificates.induction.naturals import Naturals, natural
from exactprob.prover.certificates.script import Script, call
from exactprob.prover.certificates.spelling import Missing, opened, spelled
from exactprob.prover.certificates.statement import unfolded
from exactprob.prover.certificates.statement.declaring import Givens
from exactprob.prover.certificates.statement.reading import of_kind, real, rows, value
from exactprob.prover.certificates.statement.scopes import identifier
from exactprob.prover.certificates.statement.stating import condition
from exactprob.prover.certificates.statement.values import Real, Rows, Shape, Weights, bare
from exactprob.prover.induction.recurrences import Loop, Place, Recurrence, Recurrences
from exactprob.prover.induction.sizes import polynomial_of, sizes_of
from exactprob.prover.induction.substitution import changed, moved
from exactprob.prover.induction.tactics import conditions_of
from exactprob.prover.verdicts.expressions import Assertion, Expression, given

State = Real | Weights | Rows


class Spelling(NamedTuple):
    """A sequence from its ``origin``. The ``step`` reads the table ``before`` of its part.

    ``first`` is the term that the recurrence starts from. ``function`` is the text of the channel
    whose powers these are, or else of the step.
    """

    function: str
    origin: State
    first: State
    step: State

    def text(self, is_power: bool, steps: str) -> str:
        """The term after some steps."""
        if is_power:
            return call("iterate", self.function, steps)
        return call("repeated", self.function, steps, self.origin.text)


class Sequences:
    """The sequences of one theorem. ``rounds`` has its conditions on each loop, by their names.

    Where a claim writes one recurrence in several ways, ``twins`` has a copy for each further way.
    """

    def __init__(self, run: Run, script: Script, givens: Givens, tick: Callable[[], None]) -> None:
        self.tick = tick
        self.run, self.script, self._givens, self._scope = run, script, givens, givens.scope
        self.rounds: dict[Loop, list[tuple[Fact, str]]] = {}
        self.twins: dict[Recurrence, Recurrence] = {}
        self._spellings: dict[tuple[Recurrence, int], Spelling] = {}

    @cached_property
    def recurrences(self) -> Recurrences:
        """Those of the run, if it has sizes."""
        return self.run.part(Recurrences)

    @property
    def sizes(self) -> dict[Expr, str]:
        """The name of each size in the statement."""
        sizes = sizes_of(self.run)
        return {sizes[table]: line.text for table, line in self._givens.sizes.items()}

    @property
    def naturals(self) -> Naturals:
        """The sizes in the proof."""
        names = {size: self._givens.in_proof(text) for size, text in self.sizes.items()}
        least = zip(names.values(), self._givens.sizes.values(), strict=True)
        bounds = tuple((f"1 <= {name}", line.name) for name, line in least)
        return Naturals(self.script, names, tuple(names.values()), bounds)

    def named(self, claim: Assertion) -> Assertion:
        """A claim in which each term of a sequence is a given, whose text is that term."""
        return Assertion(*(tuple(map(self._named, relations)) for relations in claim))

    def conditions(self) -> dict[str, str]:
        """The name of each condition on the rounds that has a term, by its text."""
        names = dict[str, str]()
        for loop in self.recurrences.loops if self._spellings else ():
            for fact in conditions_of(self.run, loop, self.tick):
                with suppress(Missing):
                    text, own = self._condition(loop, fact)
                    name = names.setdefault(text, self.script.new("H"))
                    self.rounds.setdefault(loop, []).append((own, name))
        return names

    def original(self, table: Table, x: Indices) -> Formula | None:
        """The prover's entry for one of a twin."""
        place = self.recurrences.places.get(table) if self.twins else None
        if place is None or place.recurrence not in self.twins:
            return None
        return self.recurrences.entry(place._replace(recurrence=self.twins[place.recurrence]), x)

    def spelling(self, recurrence: Recurrence, part: int) -> Spelling:
        """A sequence, with the texts that the proof has for it."""
        if found := self._spellings.get((recurrence, part)):
            function, origin = map(self._givens.in_proof, (found.function, found.origin.text))
            origin = origin if recurrence.is_power else self.script.posed(origin)
            found = found._replace(function=function, origin=replace(found.origin, text=origin))
        elif recurrence.is_power:
            found = self._unnamed_powers(recurrence)
        else:
            raise Missing("a term for a variable of one of its loops")
        return found._replace(function=self.script.posed(found.function))

    def _named(self, term: Expression) -> Expression:
        term = term._replace(operands=tuple(map(self._named, term.operands)))
        if term.operation not in ("iterate", "repeat") or term.operands[1].operation == "constant":
            return term
        algebra, is_power = Normaliser([], self.tick), term.operation == "iterate"
        count = algebra.reduce(real(self._scope, term.operands[1]).formula).term
        steps = polynomial_of(count, sizes_of(self.run))
        for place in self.recurrences.finals:
            if place.steps == steps and place.recurrence.is_power == is_power:
                found = (self._powers if is_power else self._loop)(place, *term.operands)
                if found and _is_the_same(algebra, place, found):
                    return given(self._given(self._place_for(found, place), self.sizes))
        raise Missing(f"a recurrence that is the {term.operation} of the definitions")

    def _place_for(self, found: Spelling, place: Place) -> Place:
        """A place of the sequence that is written in some way: the prover's own, or a twin."""
        own, part, _ = place
        twins = (twin for twin, original in self.twins.items() if original is own)
        for recurrence in (own, *twins, replace(own)):
            known = self._spellings.setdefault((recurrence, part), found)
            if known.text(own.is_power, "") == found.text(own.is_power, ""):
                break
        self.twins |= {} if recurrence is own else {recurrence: own}
        return place._replace(recurrence=recurrence)

    def _powers(self, place: Place, channel: Expression, _: Expression) -> Spelling:
        c = rows(self._scope, channel)
        return _powers_of(self._scope.fitted_rows(c, c.domain, c.domain), place.recurrence)

    def _loop(
        self, place: Place, step: Expression, _: Expression, start: Expression
    ) -> Spelling | None:
        (state, body), part = step.operands, place.recurrence.parts[place.part]
        name, origin = identifier("s", self._scope.taken), value(self._scope, start)
        scope = replace(self._scope, taken={*self._scope.taken, name})
        if not isinstance(origin, State):
            raise Missing("a rule for a loop on sets or outcomes")
        if sum((shape.sorts for shape in shapes_of(origin)), ()) != sorts_of(part.indices):
            return None

        def after(before: State) -> State:
            found = value(scope.with_values({state.data: before}), body)
            if isinstance(before, Rows):
                return scope.fitted_rows(of_kind(Rows, found), before.domain, before.codomain)
            if isinstance(before, Weights):
                return scope.fitted(of_kind(Weights, found), before.shape)
            return of_kind(Real, found)

        later = after(_reading(origin, name, part.before))
        kind = " -> ".join([*(bare(shape.text) for shape in shapes_of(origin)), "R"])
        function = f"(fun {name} : {kind} => {bare(later.text)})"
        return Spelling(
            function, origin, after(origin) if place.recurrence.start else origin, later
        )

    def _unnamed_powers(self, recurrence: Recurrence) -> Spelling:
        """The powers that only a closed form has."""
        [part], script = recurrence.parts, self.script
        y, [summand] = opened(spelled(part.step))
        z, weight = part.indices[len(y) :], summand.operands[1]
        shape, text = self._scope.shape(sorts_of(y)), script.tupled(y, script.tupled(z, weight))
        c = Rows(text, shape, shape, lambda a, b: moved(weight, y + z, a + b))
        return _powers_of(c, recurrence)

    def _given(self, place: Place, names: dict[Expr, str]) -> str:
        """Put a term among the givens, and say what it is found by."""
        found, table = self._spellings[place[:2]], self.recurrences.table(place)
        text = found.text(place.recurrence.is_power, natural(place.steps, names))
        self._scope.tables[table] = key = f"the term {table.key}"
        self._scope.givens[key] = _reading(found.origin, text, table)
        return key

    def _condition(self, loop: Loop, fact: Fact) -> tuple[str, Fact]:
        scope, recurrence, turn = self._scope, loop.recurrence, self.recurrences.turn
        i, counter = identifier("i", scope.taken), self.run.symbols[turn]
        scope.tables[counter] = "the round"
        scope.givens["the round"] = Real(call("INR", i), Formula(Op.ENTRY, data=counter))
        for part in (part for own, part in self._spellings if own is recurrence):
            self._given(Place(recurrence, part, turn - 1), self.sizes | {turn: i})
        fact = changed(fact, lambda f: self.recurrences.in_round(f, recurrence, turn))
        text, fact = condition(replace(scope, taken={*scope.taken, i}), fact)
        rounds = f"{recurrence.start + 1} <= {i} <= {bare(natural(loop.steps, self.sizes))}"
        return f"(forall {i} : nat, ({rounds})%nat -> {bare(text)})", fact


def shapes_of(state: State) -> list[Shape]:
    """The sets of the arguments of a value."""
    if isinstance(state, Rows):
        return [state.domain, state.codomain]
    return [state.shape] if isinstance(state, Weights) else []


def weight_of(state: State, x: Indices) -> Formula:
    """A value at the indices of all its arguments."""
    if isinstance(state, Rows):
        return state.at(x[: len(state.domain.sorts)], x[len(state.domain.sorts) :])
    return state.at(x) if isinstance(state, Weights) else state.formula


def _reading(like: State, text: str, table: Table) -> State:
    """The value whose weights are a table, on the sets of another."""

    def entry(*x: Indices) -> Formula:
        return Formula(Op.ENTRY, indices=sum(x, ()), data=table)

    if isinstance(like, Rows):
        return replace(like, text=text, at=entry, is_channel=table.totals_one)
    if isinstance(like, Weights):
        return replace(like, text=text, at=entry, is_distribution=table.totals_one)
    return Real(text, entry())


def _powers_of(c: Rows, recurrence: Recurrence) -> Spelling:
    first, before = unfolded.identity(c.domain), _reading(c, "", recurrence.parts[0].before)
    return Spelling(c.text, first, first, unfolded.after(c, of_kind(Rows, before)))


def _is_the_same(algebra: Normaliser, place: Place, found: Spelling) -> bool:
    """Whether a sequence has the first value and the step that the prover has."""
    part = place.recurrence.parts[place.part]
    pairs = (found.first, part.first), (found.step, part.step)
    sorts = sum((shape.sorts for shape in shapes_of(found.origin)), ())
    return sorts == sorts_of(part.indices) and all(
        algebra.equal(algebra.reduce(weight_of(own, part.indices)).term, algebra.reduce(f).term)
        for own, f in pairs
    )
