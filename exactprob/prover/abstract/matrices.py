"""The primitives of MatrixLike, as formulas in the indices of abstract sets."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

from exactprob.prover.abstract.runs import LISTED
from exactprob.prover.abstract.scalars import UnknownNumber
from exactprob.prover.abstract.vectors import AbstractVector, variables
from exactprob.prover.algebra.formulas import Definition, Fact, over, sum_over, times
from exactprob.prover.algebra.indices import Indices
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.interface import MatrixLike
from exactprob.weights.numbers.integers import Scalar

Row = Callable[[Indices], AbstractVector]
Needs = Callable[[Indices], list[Fact]]


class AbstractMatrix(MatrixLike):
    """A row for each index. ``domain`` and ``codomain`` are 1 on those two spaces.

    ``needs`` gives the facts without which a row is undefined. Using the row assumes them.
    """

    def __init__(
        self,
        domain: AbstractVector,
        codomain: AbstractVector,
        rows: Row,
        needs: Needs = lambda _: [],
    ) -> None:
        self.run = domain.run
        self.domain, self.codomain, self.row_at, self.needs = domain, codomain, rows, needs

    def _use(self, facts: list[Fact]) -> None:
        for fact in facts:
            self.run.assume(fact)

    def _needs_of(self, weights: AbstractVector) -> list[Fact]:
        x = variables(self.domain.sorts)
        return [fact.wherever(x, weights(x)) for fact in self.needs(x)]

    def _combined(self, weights: AbstractVector) -> AbstractVector:
        x, y = variables(self.domain.sorts), variables(self.codomain.sorts)
        return AbstractVector(self.run, y, sum_over(x, times(weights(x), self.row_at(x)(y))))

    def _of_each_row(self, f: Callable[[AbstractVector], UnknownNumber]) -> AbstractVector:
        self._use(self._needs_of(self.domain))
        x = variables(self.domain.sorts)
        return AbstractVector(self.run, x, times(self.domain(x), f(self.row_at(x)).formula))

    def listed(self) -> NoReturn:
        self.run.stop(LISTED)

    def row(self, position: Indices) -> AbstractVector:
        self._use(self.needs(position))
        return self.row_at(position)

    def sum_of_rows(self, v: AbstractVector) -> AbstractVector:
        self._use(self._needs_of(v))
        return self._combined(v)

    def sum_of_columns(self, v: AbstractVector) -> AbstractVector:
        return self._of_each_row(lambda row: row.times(v).total())

    def product_of_columns(self, v: AbstractVector, ledger: Ledger) -> AbstractVector:
        return self._of_each_row(lambda row: row.product_of_powers(v, ledger))

    def then(self, other: AbstractMatrix) -> AbstractMatrix:
        return AbstractMatrix(
            self.domain,
            other.codomain,
            lambda x: other._combined(self.row_at(x)),
            lambda x: self.needs(x) + other._needs_of(self.row_at(x)),
        )

    def weighted_transpose(self, v: AbstractVector) -> AbstractMatrix:
        def column(y: Indices) -> AbstractVector:
            return AbstractVector.of(self.run, v.sorts, lambda x: times(v(x), self.row_at(x)(y)))

        self._use(self._needs_of(v))
        return AbstractMatrix(self.codomain, self.domain, column)

    def normalised(self) -> tuple[AbstractMatrix, list[Scalar]]:
        def row(x: Indices) -> AbstractVector:
            return self.row_at(x).each(lambda w: over(w, totals(x)))

        def needs(x: Indices) -> list[Fact]:
            return [*self.needs(x), Fact(totals(x))]

        x = variables(self.domain.sorts)
        totals = AbstractVector(self.run, x, Definition(self.row_at(x).total().formula).formula)
        # No weight is negative, so a row with some weight has a total that is not zero.
        y = variables(self.codomain.sorts)
        dominates = Fact(totals(x), evident=True)
        self.run.assume(dominates.wherever(x + y, self.domain(x), self.row_at(x)(y)))
        return AbstractMatrix(self.domain, self.codomain, row, needs), []

    def outer(self, other: AbstractMatrix) -> AbstractMatrix:
        n = len(self.domain.sorts)
        return self._beside(other, self.domain.outer(other.domain), slice(n), slice(n, None))

    def paired(self, other: AbstractMatrix) -> AbstractMatrix:
        return self._beside(other, self.domain, slice(None), slice(None))

    def _beside(
        self, other: AbstractMatrix, domain: AbstractVector, mine: slice, theirs: slice
    ) -> AbstractMatrix:
        return AbstractMatrix(
            domain,
            self.codomain.outer(other.codomain),
            lambda x: self.row_at(x[mine]).outer(other.row_at(x[theirs])),
            lambda x: self.needs(x[mine]) + other.needs(x[theirs]),
        )


def rows_of(x: Indices, row: AbstractVector) -> Row:
    """The rows that a vector gives as its free variables ``x`` vary."""
    return lambda position: row.each(lambda w: w.at(dict(zip(x, position, strict=True))))
