"""The prover's recurrences as the sequences of a statement."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from sympy import Expr

from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.vectors import sorts_of
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.certificates.induction.naturals import Naturals, natural
from exactprob.prover.certificates.induction.spellings import Spelling, of_loop, of_powers, reading
from exactprob.prover.certificates.script import Script, call
from exactprob.prover.certificates.spelling import Missing, opened, spelled
from exactprob.prover.certificates.statement.declaring import Givens
from exactprob.prover.certificates.statement.reading import real, rows
from exactprob.prover.certificates.statement.scopes import identifier
from exactprob.prover.certificates.statement.stating import condition
from exactprob.prover.certificates.statement.values import Real, Rows, bare
from exactprob.prover.induction.recurrences import Loop, Place, Recurrence, Recurrences
from exactprob.prover.induction.sizes import polynomial_of, sizes_of
from exactprob.prover.induction.substitution import changed, moved
from exactprob.prover.induction.tactics import conditions_of
from exactprob.prover.verdicts.expressions import Assertion, Expression, given

_SEQUENCES = "iterate", "repeat", "loop"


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
        for term in (part for relations in claim for each in relations for part in each.parts()):
            if term.operation == "loop":  # first, since its variables cannot have twins one by one
                self._named(term)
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
            found = found._replace(arguments=tuple(map(self._givens.in_proof, found.arguments)))
        elif recurrence.is_power:
            found = self._unnamed_powers(recurrence)
        else:
            raise Missing("a term for a variable of one of its loops")
        return found._replace(arguments=tuple(map(self.script.posed, found.arguments)))

    def _named(self, term: Expression) -> Expression:
        term = term._replace(operands=tuple(map(self._named, term.operands)))
        if term.operation not in _SEQUENCES or term.operands[1].operation == "constant":
            return term
        algebra = Normaliser([], self.tick)
        count = algebra.reduce(real(self._scope, term.operands[1]).formula).term
        steps = polynomial_of(count, sizes_of(self.run))
        for place in (place for place in self.recurrences.finals if place.steps == steps):
            found, parts = self._spelled(term, place), place.recurrence.parts
            if found and all(each.is_that_of(parts[n], algebra) for n, each in found.items()):
                place = place._replace(recurrence=self._recurrence_for(found, place.recurrence))
                return given(self._given(place, self.sizes))
        raise Missing(f"a recurrence that is the {term.operation} of the definitions")

    def _spelled(self, term: Expression, place: Place) -> dict[int, Spelling]:
        """The parts that a term spells, if it may be of the recurrence of a place."""
        if place.recurrence.is_power != (term.operation == "iterate"):
            return {}
        if not place.recurrence.is_power:
            return of_loop(self._scope, term, place, self.run.symbols[self.recurrences.turn])
        c = rows(self._scope, term.operands[0])
        return {0: of_powers(self._scope.fitted_rows(c, c.domain, c.domain), place.recurrence)}

    def _recurrence_for(self, found: dict[int, Spelling], own: Recurrence) -> Recurrence:
        """The prover's recurrence if it is not yet written in another way, and else a twin."""

        def is_free(recurrence: Recurrence) -> bool:
            known = {n: self._spellings.get((recurrence, n), found[n]) for n in found}
            return all(known[n].text("") == found[n].text("") for n in found)

        twins = (twin for twin, original in self.twins.items() if original is own)
        recurrence = next(filter(is_free, (own, *twins)), None) or replace(own)
        self._spellings |= {(recurrence, n): each for n, each in found.items()}
        self.twins |= {} if recurrence is own else {recurrence: own}
        return recurrence

    def _unnamed_powers(self, recurrence: Recurrence) -> Spelling:
        """The powers that only a closed form has."""
        [part], script = recurrence.parts, self.script
        y, [summand] = opened(spelled(part.step))
        z, weight = part.indices[len(y) :], summand.operands[1]
        shape, text = self._scope.shape(sorts_of(y)), script.tupled(y, script.tupled(z, weight))
        c = Rows(text, shape, shape, lambda a, b: moved(weight, y + z, a + b))
        return of_powers(c, recurrence)

    def _given(self, place: Place, names: dict[Expr, str]) -> str:
        """Put a term among the givens, and say what it is found by."""
        found, table = self._spellings[place[:2]], self.recurrences.table(place)
        text = found.text(natural(place.steps, names))
        self._scope.tables[table] = key = f"the term {table.key}"
        self._scope.givens[key] = reading(found.first, text, table)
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
