"""The primitives of VectorLike, as formulas in the indices of abstract sets."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NoReturn

from sympy import log

from exactprob.prover.abstract.runs import LISTED, MIXED, PARTICULAR, Run
from exactprob.prover.abstract.scalars import Divisor, UnknownNumber, formula_for
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import (
    Definition,
    Fact,
    Formula,
    Unsupported,
    sum_over,
    times,
)
from exactprob.prover.algebra.indices import Indices, Sort, variable
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import ONE
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.interface import Over, VectorLike
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.expressions.to_sympy import to_sympy

Sorts = tuple[Sort, ...]


def variables(sorts: Iterable[Sort]) -> Indices:
    """A new variable for each set."""
    return tuple(map(variable, sorts))


def sorts_of(indices: Indices) -> Sorts:
    """The sets that some indices are in."""
    return tuple(index.sort for index in indices)


class AbstractVector(VectorLike):
    """A weight ≥ 0 at all values of some variables. It is zero outside the space that it is on."""

    def __init__(self, run: Run, indices: Indices, body: Formula) -> None:
        self.run, self.indices, self.body, self.sorts = run, indices, body, sorts_of(indices)

    @staticmethod
    def of(run: Run, sorts: Sorts, weight: Callable[[Indices], Formula]) -> AbstractVector:
        """The vector with a weight at each index."""
        x = variables(sorts)
        return AbstractVector(run, x, weight(x))

    @staticmethod
    def point(run: Run, x: Indices) -> AbstractVector:
        """1 at one index."""
        return AbstractVector.of(run, sorts_of(x), lambda y: formulas.same(x, y))

    def __call__(self, x: Indices) -> Formula:
        if sorts_of(x) != self.sorts:
            self.run.stop(MIXED)
        return self.body.at(dict(zip(self.indices, x, strict=True)))

    def each(self, f: Callable[[Formula], Formula]) -> AbstractVector:
        """A function of every weight."""
        return AbstractVector.of(self.run, self.sorts, lambda x: f(self(x)))

    def tabulated(self, f: Callable[[Indices], Scalar]) -> AbstractVector:
        """The values of a function, which are ≥ 0, wherever this vector is not zero."""
        x = variables(self.sorts)
        with self.run.wherever(x, self(x)):
            value = self.run.nonnegative(formula_for(self.run, f(x)))
        return AbstractVector(self.run, x, times(formulas.nonzero(self(x)), value))

    def listed(self) -> NoReturn:
        self.run.stop(LISTED)

    def at(self, position: Indices) -> UnknownNumber:
        return UnknownNumber(self.run, self(position))

    def reader(self, display: bool = False) -> Callable[[Indices], UnknownNumber]:
        return self.at

    def total(self) -> UnknownNumber:
        x = variables(self.sorts)
        return UnknownNumber(self.run, sum_over(x, self(x)))

    def totals_one(self) -> bool:
        normaliser = Normaliser(self.run.facts, self.run.tick)
        if not normaliser.equal(normaliser.reduce(self.total().formula).term, ONE):
            self.run.stop("it needs weights to total 1 that were not shown to")
        return True

    def plus(self, other: AbstractVector) -> AbstractVector:
        return AbstractVector.of(self.run, self.sorts, lambda x: formulas.plus(self(x), other(x)))

    def times(self, other: AbstractVector) -> AbstractVector:
        return AbstractVector.of(self.run, self.sorts, lambda x: times(self(x), other(x)))

    def scaled(self, r: Scalar) -> AbstractVector:
        factor = self.run.nonnegative(formula_for(self.run, r))
        return self.each(lambda w: times(factor, w))

    def power(self, r: Scalar, space: Over, ledger: Ledger) -> AbstractVector:
        exponent = self.run.nonnegative(formula_for(self.run, r))
        return abstract(space.ones()).times(self.each(lambda w: formulas.power(w, exponent)))

    def map(self, f: Callable[[Scalar], Scalar], space: Over) -> AbstractVector:
        return abstract(space.ones()).tabulated(lambda x: f(self.at(x)))

    def product_of_powers(
        self, counts: AbstractVector, ledger: Ledger | None = None
    ) -> UnknownNumber:
        x = variables(self.sorts)
        return UnknownNumber(self.run, formulas.product_over(x, self(x), counts(x)))

    def pooled(self, places: Callable[[Indices], Indices]) -> Callable[[Indices], UnknownNumber]:
        image = self.reindexed(places)
        return lambda x: image.at(places(x))

    def log_sum(
        self,
        ratio: Callable[[Indices], tuple[Scalar, Scalar]],
        base: Scalar | None,
        finite: bool = True,
    ) -> UnknownNumber:
        x, run = variables(self.sorts), self.run
        a, b = (formula_for(run, side) for side in ratio(x))
        if not finite:
            run.assume(Fact(b).wherever(x, self(x)))
        quotient = a if b is formulas.ONE else formulas.over(a, b)
        nats = UnknownNumber(run, sum_over(x, times(self(x), formulas.log(quotient))))
        return nats if base is None else nats / log(to_sympy(base))

    def distance(self, other: AbstractVector) -> UnknownNumber:
        x = variables(self.sorts)
        return UnknownNumber(self.run, sum_over(x, abs(self.at(x) - other.at(x)).formula))

    def normalised(self) -> tuple[AbstractVector, Divisor]:
        total = self.total().formula
        if self.body is not formulas.ONE:  # the size of a set needs no name
            total = Definition(total).formula
        self.run.assume(Fact(total))
        return self.each(lambda w: formulas.over(w, total)), Divisor()

    def reindexed(self, places: Callable[[Indices], Indices]) -> AbstractVector:
        x = variables(self.sorts)
        moved = places(x)
        if len(set(moved).intersection(x)) == len(moved):
            dropped = tuple(v for v in x if v not in moved)
            return AbstractVector(self.run, moved, sum_over(dropped, self(x)))
        y = variables(sorts_of(moved))
        return AbstractVector(self.run, y, sum_over(x, times(self(x), formulas.same(moved, y))))

    def outer(self, other: AbstractVector, space: Over = None) -> AbstractVector:
        x, y = variables(self.sorts), variables(other.sorts)
        return AbstractVector(self.run, x + y, times(self(x), other(y)))


def abstract(weights: VectorLike) -> AbstractVector:
    """Weights that are on an abstract space."""
    if not isinstance(weights, AbstractVector):
        raise Unsupported(PARTICULAR)
    return weights
