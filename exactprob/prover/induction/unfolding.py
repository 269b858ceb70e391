"""Writing a term of a recurrence through earlier terms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum

from sympy import Expr, Integer, total_degree

from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.vectors import sorts_of, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Table
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.induction.closed_forms import Form
from exactprob.prover.induction.recurrences import Loop, Place, Recurrence, Recurrences
from exactprob.prover.induction.sizes import at_least
from exactprob.prover.induction.substitution import changed, moved, replaced, tables_in

Forms = dict[tuple[Loop, int], Form]  # for a part of a loop, in each of its rounds
# A term is unfolded by the closed form of a loop, as two powers, or else by its definition.
Rule = Loop | list[Place] | None


class Way(Enum):
    """How a power of a channel is unfolded. A loop is always unfolded by its step."""

    BY_STEPS = "the first value and the step"
    SPLIT = "c^(a+b) = c^b ∘ c^a"
    SPLIT_BACKWARDS = "c^(a+b) = c^a ∘ c^b"


class Unfolding:
    """A function that unfolds the terms in a formula. ``facts`` are those of the steps it used.

    ``rules`` has the rule for each term that it unfolded.
    """

    def __init__(self, run: Run, loops: Sequence[Loop], way: Way, forms: Forms) -> None:
        self._run, self._loops, self._way, self._forms = run, loops, way, forms
        self._recurrences = run.part(Recurrences)
        self._rounds: set[tuple[Recurrence, Expr]] = set()
        self.facts: list[Fact] = []
        self.rules: dict[Place, Rule] = {}
        self.commuted: list[Place] = []

    def __call__(self, formula: Formula) -> Formula:
        return replaced(formula, self._entry)

    def commuting(self, sides: Iterable[Formula]) -> Iterator[Hypothesis]:
        """That each power of a channel in some formulas commutes with the channel."""
        places = self._recurrences.places
        for table in dict.fromkeys(table for side in sides for table in tables_in(side)):
            if table in places and places[table].recurrence.is_power:
                power, once = places[table], places[table]._replace(steps=Integer(1))
                x = variables(sorts_of(power.recurrence.parts[0].indices))
                left, right = (
                    self(self._after(a, b, x)) for a, b in ((power, once), (once, power))
                )
                self.commuted.append(power)
                yield Hypothesis(x, left, "=", right)

    def _entry(self, table: Table, x: Indices) -> Formula | None:
        self._run.tick()
        found = self._term(table, x) if table in self._recurrences.places else None
        if found:
            self.rules.setdefault(self._recurrences.places[table], None)
        return found

    def _term(self, table: Table, x: Indices) -> Formula | None:
        recurrence, number, steps = place = self._recurrences.places[table]
        part = recurrence.parts[number]
        if closed := self._closed(place, x):
            return closed
        if steps == recurrence.start:
            return self(moved(part.first, part.indices, x))
        if (
            recurrence.is_power
            and self._way is not Way.BY_STEPS
            and (split := self._split(place, x))
        ):
            return self(split)
        if not (at_least(steps, recurrence.start + 1) and self._has_earlier(place)):
            return None
        self._note_round(recurrence, steps)
        step = self._recurrences.in_round(part.step, recurrence, steps)
        return self(moved(step, part.indices, x))

    def _has_earlier(self, place: Place) -> bool:
        """Whether to go back a step: as far as the lowest such term in the claim, or else to n."""
        literal, rest = place.steps.as_coeff_Add()
        own = (p.steps for p in self._recurrences.finals if p.recurrence is place.recurrence)
        lowest = min((steps - rest for steps in own if (steps - rest).is_number), default=0)
        return bool(rest == 0 or literal > lowest)

    def _closed(self, place: Place, x: Indices) -> Formula | None:
        """The closed form of a term, if one was shown for a loop that gets as far."""
        recurrence, number, steps = place
        for (loop, which), form in self._forms.items():
            reached = at_least(loop.steps - steps, 0) and at_least(steps, recurrence.start)
            if loop.recurrence is recurrence and which == number and reached:
                part = recurrence.parts[number]
                value = self(form(steps - recurrence.start))
                if part.before.totals_one:
                    rows, columns = (
                        part.indices[: part.before.inputs],
                        part.indices[part.before.inputs :],
                    )
                    self.facts.append(Fact(moved(formulas.sum_over(columns, value)), rows))
                self.rules[place] = loop
                return moved(value, part.indices, x)
        return None

    def _note_round(self, recurrence: Recurrence, number: Expr) -> None:
        if (recurrence, number) in self._rounds:
            return
        self._rounds.add((recurrence, number))
        for loop in self._loops:
            if loop.recurrence is recurrence and at_least(loop.steps - number, 0):
                self.facts += [
                    changed(fact, lambda f: self(self._recurrences.in_round(f, recurrence, number)))
                    for fact in loop.facts
                ]

    def _split(self, place: Place, indices: Indices) -> Formula | None:
        """A power as the composite of two, if its exponent is a sum with no negative term."""
        terms = place.steps.as_coefficients_dict()
        if min(terms.values()) < 0 or sum(terms.values()) < 2:
            return None
        one = max(terms, key=lambda term: (total_degree(term), str(term)))
        first, second = (one, place.steps - one)[:: 1 if self._way is Way.SPLIT else -1]
        self.rules[place] = halves = [place._replace(steps=first), place._replace(steps=second)]
        return self._after(halves[0], halves[1], indices)

    def _after(self, first: Place, second: Place, indices: Indices) -> Formula:
        """One power and then another."""
        x, z = indices[: len(indices) // 2], indices[len(indices) // 2 :]
        y, entry = variables(sorts_of(x)), self._recurrences.entry
        return formulas.sum_over(y, formulas.times(entry(first, x + y), entry(second, y + z)))
