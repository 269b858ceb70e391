"""Givens of which nothing is known but their kind."""

from __future__ import annotations

from typing import Any

from exactprob.core import internal
from exactprob.prover.abstract.matrices import AbstractMatrix
from exactprob.prover.abstract.runs import MIXED, Run
from exactprob.prover.abstract.scalars import Unknown, UnknownNumber
from exactprob.prover.abstract.spaces import AbstractSpace, indices_of, outcome_at, whole
from exactprob.prover.abstract.vectors import AbstractVector, sorts_of, variables
from exactprob.prover.algebra.formulas import Formula, Op, Table
from exactprob.prover.algebra.indices import Indices, Map, Sort, applied, serial, variable
from exactprob.prover.claims.givens import KETS, ROWS, Given
from exactprob.spaces.outcomes import Outcome, bare
from exactprob.spaces.space import Space


class UnknownFunction(Unknown):
    """A function between abstract spaces, which can only be applied."""

    def __init__(self, name: str, domain: AbstractSpace, codomain: AbstractSpace) -> None:
        self.run, self._domain = domain.run, domain
        names = _component_names(name, len(codomain.sorts))
        self._maps = [Map(serial(), *pair) for pair in zip(names, codomain.sorts, strict=True)]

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


def _component_names(name: str, count: int) -> list[str]:
    return [name] if count == 1 else [f"{name}_{i}" for i in range(count)]


class AbstractGiven(Given):
    """Real multisets, predicates and channels, whose weights are unknown tables."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self._run = run

    def _factors(self, space: Space) -> tuple[str, ...]:
        if not isinstance(space, AbstractSpace) or space.is_open:
            self._run.stop("it has a given on particular outcomes, or on part of a set")
        return tuple(sort.name for sort in space.sorts)

    def _value(self, kind: str, name: str, *spaces: Any) -> Any:
        run = self._run
        if kind == "size":
            run.stop("it has a whole number as a given")
        if kind == "space":
            return whole(run, (Sort(serial(), name),))
        if kind == "function":
            return UnknownFunction(name, *spaces)
        if kind == "element":
            sorts = spaces[0].sorts
            return outcome_at(run, tuple(map(variable, sorts, _component_names(name, len(sorts)))))
        inputs = len(spaces[0].sorts) if kind in ROWS else 0
        table = Table(serial(), name, inputs, kind in ("distribution", "channel"))

        def row(x: Indices) -> AbstractVector:
            y = variables(spaces[-1].sorts)
            return AbstractVector(run, y, Formula(Op.ENTRY, indices=x + y, data=table))

        if kind in KETS:
            return internal.make_kets(KETS[kind], spaces[0], row(()))
        if kind in ROWS:
            return internal.make_rows(
                ROWS[kind],
                spaces[0],
                spaces[1],
                AbstractMatrix(spaces[0].members, spaces[1].members, row),
            )
        return UnknownNumber(run, Formula(Op.ENTRY, data=table))
