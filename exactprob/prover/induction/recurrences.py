"""Sequences that are known by a first value and a step. Each of their terms is an unknown table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sympy import Expr

from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import formula_for
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.indices import Index, Indices, placeholder, serial
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.induction.sizes import new_size, sizes_of, text_of
from exactprob.prover.induction.substitution import Entries, moved, paired, replaced, tables_in

Unknowns = set[Table | Index]

_OUTSIDE = 10**6  # a height that no binder has


class Part(NamedTuple):
    """One variable of a recurrence. ``step`` reads the previous value in the table ``before``."""

    name: str  # with {} for the number of steps
    before: Table
    indices: Indices
    first: Formula
    step: Formula


@dataclass(frozen=True, eq=False)
class Recurrence:
    """Its term number ``start`` is ``first``, and term number i after that is ``step``."""

    parts: tuple[Part, ...]
    start: int
    is_power: bool = False  # whether it is the powers of a channel


class Place(NamedTuple):
    """One part of a recurrence, after some number of steps."""

    recurrence: Recurrence
    part: int
    steps: Expr


class Loop(NamedTuple):
    """A loop takes the steps of a recurrence up to ``steps``, and each has to meet the facts."""

    recurrence: Recurrence
    steps: Expr
    facts: tuple[Fact, ...]


class Recurrences:
    """The recurrences of one run. Those with the same first value and step are one."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.places: dict[Table, Place] = {}
        self.finals: list[Place] = []
        self.loops: list[Loop] = []
        self.changing: Unknowns = set()  # what differs between the rounds of the running loop
        self.turn = new_size(run, "i")  # serves every recurrence, since none is within another
        self._tables: dict[Place, Table] = {}
        self._known: dict[object, Recurrence] = {}

    def add(self, new: Recurrence) -> Recurrence:
        """A recurrence, or an earlier one that is the same."""
        algebra, key = Normaliser([], self._run.tick), list[object]([new.start, new.is_power])
        standard = {p.before: p.before._replace(key=f"p{i}") for i, p in enumerate(new.parts)}
        for part in new.parts:
            x = tuple(placeholder(v.sort, _OUTSIDE, i) for i, v in enumerate(part.indices))
            key += x, part.before._replace(key="", name="")
            for formula in part.first, part.step:
                free = moved(formula).free.difference(part.indices)
                if not all(v.name for v in free):
                    self._run.stop("it repeats a step that depends on the outcome")
                same = replaced(formula, _reading(standard), paired(part.indices, x))
                key.append(algebra.reduce(same).term)
        return self._known.setdefault(tuple(key), new)

    def table(self, place: Place) -> Table:
        """The table of one term."""
        if place not in self._tables:
            part = place.recurrence.parts[place.part]
            name = part.name.replace("{}", text_of(place.steps))
            self._tables[place] = part.before._replace(key=serial(), name=name)
            self.places[self._tables[place]] = place
        return self._tables[place]

    def final(self, place: Place) -> Table:
        """The table of a term that the claim itself has."""
        self.finals.append(place)
        return self.table(place)

    def entry(self, place: Place, indices: Indices) -> Formula:
        """One term, at some indices."""
        return Formula(Op.ENTRY, indices=indices, data=self.table(place))

    def at_sizes(self, formula: Formula, values: Mapping[Expr, Expr]) -> Formula:
        """A formula with other values for some sizes, on which no step in it depends."""
        sizes = sizes_of(self._run)

        def entries(table: Table, indices: Indices) -> Formula | None:
            if place := self.places.get(table):
                steps = place.steps.xreplace(values).expand()
                return self.entry(place._replace(steps=steps), indices)
            return (
                formula_for(self._run, values[sizes[table]]) if sizes.get(table) in values else None
            )

        return replaced(formula, entries)

    def in_round(self, formula: Formula, recurrence: Recurrence, number: Expr) -> Formula:
        """What a formula of a step says in the step that gives the term with some number."""
        earlier = {
            part.before: self.table(Place(recurrence, i, number - 1))
            for i, part in enumerate(recurrence.parts)
        }
        return replaced(self.at_sizes(formula, {self.turn: number}), _reading(earlier))

    def unknowns(self, formulas: Iterable[Formula], only_in_steps: bool = False) -> Unknowns:
        """The tables and the variables on which some formulas depend, or the steps in them do."""
        found: Unknowns = set()
        for formula in formulas:
            tables = set(tables_in(formula))
            places = [self.places[table] for table in tables if table in self.places]
            for part in (part for r in {place.recurrence for place in places} for part in r.parts):
                own = self._run.symbols[self.turn], *part.indices
                found |= self.unknowns([part.first, part.step]).difference(own)
            if not only_in_steps:
                found |= tables | moved(formula).free
                found.update(self._run.symbols[n] for p in places for n in p.steps.free_symbols)
        return found


def _reading(tables: Mapping[Table, Table]) -> Entries:
    return lambda t, x: Formula(Op.ENTRY, indices=x, data=tables[t]) if t in tables else None
