"""The primitives of Matrix, as formulas in the indices of abstract sets."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from exactprob.prover.abstract.scalars import Scalar
from exactprob.prover.abstract.vectors import Unlisted, Vector, variables
from exactprob.prover.algebra.formulas import Definition, Fact, over, sum_over, times
from exactprob.prover.algebra.indices import Indices

Row = Callable[[Indices], Vector]
Needs = Callable[[Indices], list[Fact]]


class Matrix(Unlisted):
    """A row for each index. ``domain`` and ``codomain`` are 1 on those two spaces.

    ``needs`` gives the facts without which a row is undefined. Using the row assumes them.
    """

    def __init__(
        self, domain: Vector, codomain: Vector, rows: Row, needs: Needs = lambda _: []
    ) -> None:
        super().__init__(domain.run)
        self.domain, self.codomain, self.row_at, self.needs = domain, codomain, rows, needs

    def _use(self, facts: list[Fact]) -> None:
        for fact in facts:
            self.run.assume(fact)

    def _needs_of(self, weights: Vector) -> list[Fact]:
        x = variables(self.domain.sorts)
        return [fact.wherever(x, weights(x)) for fact in self.needs(x)]

    def _combined(self, weights: Vector) -> Vector:
        x, y = variables(self.domain.sorts), variables(self.codomain.sorts)
        return Vector(self.run, y, sum_over(x, times(weights(x), self.row_at(x)(y))))

    def _of_each_row(self, f: Callable[[Vector], Scalar]) -> Vector:
        self._use(self._needs_of(self.domain))
        x = variables(self.domain.sorts)
        return Vector(self.run, x, times(self.domain(x), f(self.row_at(x)).formula))

    def row(self, position: Indices) -> Vector:
        self._use(self.needs(position))
        return self.row_at(position)

    def sum_of_rows(self, v: Vector) -> Vector:
        self._use(self._needs_of(v))
        return self._combined(v)

    def sum_of_columns(self, v: Vector) -> Vector:
        return self._of_each_row(lambda row: row.times(v).total())

    def product_of_columns(self, v: Vector, ledger: Any) -> Vector:
        return self._of_each_row(lambda row: row.product_of_powers(v, ledger))

    def then(self, other: Matrix) -> Matrix:
        return Matrix(
            self.domain,
            other.codomain,
            lambda x: other._combined(self.row_at(x)),
            lambda x: self.needs(x) + other._needs_of(self.row_at(x)),
        )

    def weighted_transpose(self, v: Vector) -> Matrix:
        def column(y: Indices) -> Vector:
            return Vector.of(self.run, v.sorts, lambda x: times(v(x), self.row_at(x)(y)))

        self._use(self._needs_of(v))
        return Matrix(self.codomain, self.domain, column)

    def normalised(self) -> tuple[Matrix, list[Any]]:
        def row(x: Indices) -> Vector:
            return self.row_at(x).each(lambda w: over(w, totals(x)))

        def needs(x: Indices) -> list[Fact]:
            return [*self.needs(x), Fact(totals(x))]

        x = variables(self.domain.sorts)
        totals = Vector(self.run, x, Definition(self.row_at(x).total().formula).formula)
        y = variables(self.codomain.sorts)  # no weight is negative, so none passes its total
        dominates = Fact(totals(x), evident=True)
        self.run.assume(dominates.wherever(x + y, self.domain(x), self.row_at(x)(y)))
        return Matrix(self.domain, self.codomain, row, needs), []

    def outer(self, other: Matrix) -> Matrix:
        n = len(self.domain.sorts)
        return self._beside(other, self.domain.outer(other.domain), slice(n), slice(n, None))

    def paired(self, other: Matrix) -> Matrix:
        return self._beside(other, self.domain, slice(None), slice(None))

    def _beside(self, other: Matrix, domain: Vector, mine: slice, theirs: slice) -> Matrix:
        return Matrix(
            domain,
            self.codomain.outer(other.codomain),
            lambda x: self.row_at(x[mine]).outer(other.row_at(x[theirs])),
            lambda x: self.needs(x[mine]) + other.needs(x[theirs]),
        )


def rows_of(x: Indices, row: Vector) -> Row:
    """The rows that a vector gives as its free variables ``x`` vary."""
    return lambda position: row.each(lambda w: w.at(dict(zip(x, position, strict=True))))
