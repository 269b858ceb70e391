"""The primitives of Vector, as formulas in the indices of abstract sets."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from exactprob.prover.abstract.runs import LISTED, MIXED, Run
from exactprob.prover.abstract.scalars import Divisor, Scalar, formula_for
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Definition, Fact, Formula, sum_over, times
from exactprob.prover.algebra.indices import Indices, Sort, variable
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import ONE

Sorts = tuple[Sort, ...]


def variables(sorts: Iterable[Sort]) -> Indices:
    """A new variable for each set."""
    return tuple(map(variable, sorts))


def sorts_of(indices: Indices) -> Sorts:
    """The sets that some indices are in."""
    return tuple(index.sort for index in indices)


class Unlisted:
    """Weights whose entries cannot be listed: any method that is not supplied ends the run."""

    def __init__(self, run: Run) -> None:
        self.run = run

    def _listed(self) -> NoReturn:
        self.run.stop(LISTED)

    __len__ = __iter__ = listed = _listed

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self._listed()


class _Entries(Unlisted):
    """Every abstract position has an entry, which may be zero."""

    def __contains__(self, position: object) -> bool:
        return isinstance(position, tuple) or self._listed()


class Vector(Unlisted):
    """A weight ≥ 0 at all values of some variables. It is zero outside the space that it is on."""

    def __init__(self, run: Run, indices: Indices, body: Formula) -> None:
        super().__init__(run)
        self.indices, self.body = indices, body
        self.sorts, self.entries = sorts_of(indices), _Entries(run)

    @staticmethod
    def of(run: Run, sorts: Sorts, weight: Callable[[Indices], Formula]) -> Vector:
        """The vector with a weight at each index."""
        x = variables(sorts)
        return Vector(run, x, weight(x))

    @staticmethod
    def point(run: Run, x: Indices) -> Vector:
        """1 at one index."""
        return Vector.of(run, sorts_of(x), lambda y: formulas.same(x, y))

    def __call__(self, x: Indices) -> Formula:
        if sorts_of(x) != self.sorts:
            self.run.stop(MIXED)
        return self.body.at(dict(zip(self.indices, x, strict=True)))

    def each(self, f: Callable[[Formula], Formula]) -> Vector:
        """A function of every weight."""
        return Vector.of(self.run, self.sorts, lambda x: f(self(x)))

    def tabulated(self, f: Callable[[Indices], Any]) -> Vector:
        """The values of a function, which are ≥ 0, wherever this vector is not zero."""
        x = variables(self.sorts)
        with self.run.wherever(x, self(x)):
            value = self.run.nonnegative(formula_for(self.run, f(x)))
        return Vector(self.run, x, times(formulas.nonzero(self(x)), value))

    def at(self, position: Indices) -> Scalar:
        return Scalar(self.run, self(position))

    def reader(self, display: bool = False, totals_one: bool = False) -> Any:
        return self.at

    def total(self) -> Scalar:
        x = variables(self.sorts)
        return Scalar(self.run, sum_over(x, self(x)))

    def totals_one(self) -> bool:
        normaliser = Normaliser(self.run.facts, self.run.tick)
        if not normaliser.equal(normaliser.reduce(self.total().formula).term, ONE):
            self.run.stop("it needs weights to total 1 that were not shown to")
        return True

    def plus(self, other: Vector) -> Vector:
        return Vector.of(self.run, self.sorts, lambda x: formulas.plus(self(x), other(x)))

    def times(self, other: Vector) -> Vector:
        return Vector.of(self.run, self.sorts, lambda x: times(self(x), other(x)))

    def scaled(self, r: Any) -> Vector:
        factor = self.run.nonnegative(formula_for(self.run, r))
        return self.each(lambda w: times(factor, w))

    def power(self, r: Any, space: Any, ledger: Any) -> Any:
        exponent = self.run.nonnegative(formula_for(self.run, r))
        return space.ones().times(self.each(lambda w: formulas.power(w, exponent)))

    def map(self, f: Callable[[Any], Any], space: Any) -> Any:
        return space.ones().tabulated(lambda x: f(self.at(x)))

    def product_of_powers(self, counts: Vector, ledger: Any) -> Scalar:
        x = variables(self.sorts)
        return Scalar(self.run, formulas.product_over(x, self(x), counts(x)))

    def normalised(self) -> tuple[Vector, Divisor]:
        total = self.total().formula
        if self.body is not formulas.ONE:  # the size of a set needs no name
            total = Definition(total).formula
        self.run.assume(Fact(total))
        return self.each(lambda w: formulas.over(w, total)), Divisor()

    def reindexed(self, places: Callable[[Indices], Indices]) -> Vector:
        x = variables(self.sorts)
        moved = places(x)
        if len(set(moved).intersection(x)) == len(moved):
            dropped = tuple(v for v in x if v not in moved)
            return Vector(self.run, moved, sum_over(dropped, self(x)))
        y = variables(sorts_of(moved))
        return Vector(self.run, y, sum_over(x, times(self(x), formulas.same(moved, y))))

    def outer(self, other: Vector, space: Any = None) -> Vector:
        x, y = variables(self.sorts), variables(other.sorts)
        return Vector(self.run, x + y, times(self(x), other(y)))
