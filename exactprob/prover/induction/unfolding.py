"""Writing a term of a recurrence through earlier terms."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

from sympy import Expr, Integer

from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.vectors import sorts_of, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Table
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.induction.recurrences import Loop, Place, Recurrence, Recurrences
from exactprob.prover.induction.sizes import at_least
from exactprob.prover.induction.substitution import changed, moved, replaced


class Way(Enum):
    """How a power of a channel is unfolded. A loop is always unfolded by its step."""

    BY_STEPS = "the first value and the step"
    SPLIT = "c^(a+b) = c^b ∘ c^a"
    SPLIT_BACKWARDS = "c^(a+b) = c^a ∘ c^b"


class Unfolding:
    """A function that unfolds the terms in a formula. ``facts`` are those of the steps it used."""

    def __init__(self, run: Run, loops: Sequence[Loop], way: Way) -> None:
        self._run, self._loops, self._way = run, loops, way
        self._recurrences = run.part(Recurrences)
        self._rounds: set[tuple[Recurrence, Expr]] = set()
        self.facts: list[Fact] = []

    def __call__(self, formula: Formula) -> Formula:
        return replaced(formula, self._entry)

    def _entry(self, table: Table, x: Indices) -> Formula | None:
        self._run.tick()
        if table not in self._recurrences.places:
            return None
        recurrence, number, steps = place = self._recurrences.places[table]
        part = recurrence.parts[number]
        if steps == recurrence.start:
            return self(moved(part.first, part.indices, x))
        if recurrence.factor and self._way is not Way.BY_STEPS and (split := self._split(place, x)):
            return self(split)
        if not (at_least(steps, recurrence.start + 1) and self._has_earlier(place)):
            return None
        self._note_round(recurrence, steps)
        step = self._recurrences.in_round(part.step, recurrence, steps)
        return self(moved(step, part.indices, x))

    def _has_earlier(self, place: Place) -> bool:
        """Whether to go back a step: from n + 1 to n, and on to n - 1 if the claim has that."""
        literal, rest = place.steps.as_coeff_Add()
        others = self._recurrences.places.values()
        lowest = (p.steps.as_coeff_Add()[0] for p in others if p.recurrence is place.recurrence)
        return bool(rest == 0 or literal > min(0, *lowest))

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
        one = Integer(1) * min(terms, key=lambda term: (term == 1, str(term)))
        first, second = (one, place.steps - one)[:: 1 if self._way is Way.SPLIT else -1]
        x, z = indices[: len(indices) // 2], indices[len(indices) // 2 :]
        y = variables(sorts_of(x))
        halves = place._replace(steps=first), place._replace(steps=second)
        return formulas.sum_over(
            y, formulas.times(*map(self._recurrences.entry, halves, (x + y, y + z)))
        )
