"""Givens of which nothing is known but their kind."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from exactprob.core import internal
from exactprob.prover.abstract.assuming import hypothesis_of
from exactprob.prover.abstract.matrices import AbstractMatrix
from exactprob.prover.abstract.runs import MIXED, Run
from exactprob.prover.abstract.scalars import Unknown, UnknownNumber
from exactprob.prover.abstract.spaces import AbstractSpace, indices_of, outcome_at, whole
from exactprob.prover.abstract.vectors import AbstractVector, Sorts, sorts_of, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Index, Indices, Map, Sort, applied, serial, variable
from exactprob.prover.claims.givens import KETS, ROWS, Given
from exactprob.prover.claims.goals import AT_MOST, goals_in, parts_of_goal
from exactprob.prover.induction.counts import Count
from exactprob.prover.induction.sizes import new_size
from exactprob.spaces.outcomes import Outcome, bare
from exactprob.spaces.space import Space


class UnknownFunction(Unknown):
    """A function between abstract spaces, which can only be applied."""

    def __init__(self, maps: tuple[Map, ...], domain: AbstractSpace) -> None:
        self.run, self._domain, self._maps = domain.run, domain, maps

    def __eq__(self, other: object) -> bool:
        return False if isinstance(other, type) else self._looked_at()  # inspect asks about types

    __hash__ = Unknown.__hash__

    def __getitem__(self, x: Outcome) -> Outcome:
        indices = indices_of(self.run, x)
        if sorts_of(indices) != self._domain.sorts:
            self.run.stop(MIXED)
        return outcome_at(self.run, tuple(applied(f, indices) for f in self._maps))

    def __call__(self, *x: Outcome) -> Outcome:
        return self[bare(x)]


def _maps(name: str, sorts: Sorts) -> tuple[Map, ...]:
    names = _component_names(name, len(sorts))
    return tuple(Map(serial(), *pair) for pair in zip(names, sorts, strict=True))


def _component_names(name: str, count: int) -> list[str]:
    return [name] if count == 1 else [f"{name}_{i}" for i in range(count)]


class AbstractGiven(Given):
    """Real multisets, predicates and channels, whose weights are unknown tables."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self._run = run
        self.unknowns: dict[str, tuple[Sort | Table | Map | Index, ...]] = {}  # of each given

    def _factors(self, space: Space) -> tuple[str, ...]:
        if not isinstance(space, AbstractSpace) or space.is_open:
            self._run.stop("it has a given on particular outcomes, or on part of a set")
        return tuple(sort.name for sort in space.sorts)

    def _assume(self, statement: tuple[Any, ...]) -> None:
        for goal in goals_in(statement):
            for part in parts_of_goal(goal):
                self._run.suppose(hypothesis_of(self._run, part))

    def _value(self, kind: str, name: str, *spaces: Any) -> Any:
        run = self._run
        if kind == "size":
            size = new_size(run, name)
            self.unknowns[name] = (run.symbols[size],)
            return Count(run, size)
        if kind == "space":
            self.unknowns[name] = sorts = (Sort(serial(), name),)
            return whole(run, sorts)
        if kind == "function":
            self.unknowns[name] = maps = _maps(name, spaces[1].sorts)
            return UnknownFunction(maps, spaces[0])
        if kind == "element":
            names = _component_names(name, len(spaces[0].sorts))
            self.unknowns[name] = x = tuple(map(variable, spaces[0].sorts, names))
            return outcome_at(run, x)
        inputs = spaces[0].sorts if kind in ROWS else ()
        outputs = spaces[-1].sorts if spaces else ()
        weight = self._weight(kind, name, inputs, outputs)

        def row(x: Indices) -> AbstractVector:
            return AbstractVector.of(run, outputs, lambda y: weight(x, y))

        if kind in KETS:
            return internal.make_kets(KETS[kind], spaces[0], row(()))
        if kind in ROWS:
            return internal.make_rows(
                ROWS[kind],
                spaces[0],
                spaces[1],
                AbstractMatrix(spaces[0].members, spaces[1].members, row),
            )
        return UnknownNumber(run, weight((), ()))

    def _weight(
        self, kind: str, name: str, inputs: Sorts, outputs: Sorts
    ) -> Callable[[Indices, Indices], Formula]:
        """The weight of a given in a row and at an outcome. The run notes what its traits say."""
        run, traits = self._run, self.declared[name].traits
        table = Table(serial(), name, len(inputs), kind in ("distribution", "channel"))
        maps = _maps(name, outputs)
        self.unknowns[name] = maps if "deterministic" in traits else (table,)

        def weight(x: Indices, y: Indices) -> Formula:
            if "deterministic" in traits:  # the channel of an unknown function
                return formulas.same(tuple(applied(f, x) for f in maps), y)
            entry = Formula(Op.ENTRY, indices=x + y, data=table)
            return formulas.nonzero(entry) if "sharp" in traits else entry

        x, y = variables(inputs), variables(outputs)
        if "fuzzy" in traits:
            room = formulas.minus(formulas.ONE, weight(x, y))
            run.assume(Fact(room, x + y, nonzero=False, granted=True))
            run.suppose(Hypothesis(x + y, weight(x, y), AT_MOST, formulas.ONE))
        if "positive" in traits:
            run.assume(Fact(weight(x, y), x + y, granted=True))
            if kind == "distribution":
                run.assume(Fact(formulas.sum_over(y, formulas.ONE), granted=True))
        return weight
