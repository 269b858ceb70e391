"""The numerators of a matrix: sparse rows, with a flint matrix beside them where that is faster."""

from __future__ import annotations

from functools import cached_property
from operator import itemgetter
from typing import Any

from flint import fmpz_mat

from exactprob.weights.integers import ONE, ZERO, Scalar, product
from exactprob.weights.limits import limits
from exactprob.weights.scalars import total
from exactprob.weights.vectors import Entries

_DENSE_SHARE = 12  # flint multiplies about this many zeros in the time Python takes for an entry


class Grid:
    """Rows of non-zero scalars by column. In an ``integral`` grid they are all integers."""

    def __init__(self, rows: list[Entries], width: int, integral: bool) -> None:
        self.rows, self.width, self.integral = rows, width, integral
        self.count = sum(map(len, rows))
        self.is_dense = integral and 0 < len(rows) * width <= _DENSE_SHARE * self.count

    def __reduce__(self) -> tuple[Any, ...]:
        return Grid, (self.rows, self.width, self.integral)

    @cached_property
    def table(self) -> list[list[Scalar]]:
        """The rows with their zeros."""
        columns = range(self.width)
        return [[row.get(j, ZERO) for j in columns] for row in self.rows]

    @cached_property
    def dense(self) -> Any:
        """The flint matrix."""
        return fmpz_mat(self.table)

    @cached_property
    def largest(self) -> Scalar:
        """The largest entry of an integral grid."""
        return max((max(row.values()) for row in self.rows if row), default=ONE)

    @cached_property
    def transposed(self) -> Grid:
        """The grid with rows and columns exchanged."""
        columns: list[Entries] = [{} for _ in range(self.width)]
        for i, row in enumerate(self.rows):
            for j, w in row.items():
                columns[j][i] = w
        flipped = Grid(columns, len(self.rows), self.integral)
        flipped.transposed = self
        return flipped

    def combine(self, weights: Entries, integral: bool) -> Entries:
        """The sum of the rows, each times its weight."""
        height = len(self.rows)
        if integral and self.is_dense and height <= _DENSE_SHARE * len(weights):
            row = fmpz_mat(1, height, [weights.get(i, ZERO) for i in range(height)])
            return sparse((row * self.dense).entries())
        if integral and self.integral:
            sums: Entries = {}
            for i, weight in weights.items():
                for j, w in self.rows[i].items():
                    sums[j] = sums[j] + weight * w if j in sums else weight * w
            return sums
        columns: dict[int, list[Scalar]] = {}
        for i, weight in weights.items():
            for j, w in self.rows[i].items():
                columns.setdefault(j, []).append(weight * w)
        return {j: whole for j, terms in columns.items() if (whole := total(terms))}

    def times(self, scales: Entries, other: Grid) -> Grid:
        """``self · diag(scales) · other``, for dense grids and integer scales."""
        limits.check("entries", len(self.rows) * other.width, "the composite")
        right = other.dense
        if any(scale != 1 for scale in scales.values()):
            right = fmpz_mat(
                [[w * scales.get(i, ZERO) for w in row] for i, row in enumerate(other.table)]
            )
        return Grid([sparse(row) for row in (self.dense * right).tolist()], other.width, True)

    def powers(self, counts: dict[int, int]) -> Entries:
        """For each row of an integral grid, the product of its entries, each to its count.

        Columns are grouped by the bits of their counts, so each row takes one run of squarings.
        """
        rows = [(i, row) for i, row in enumerate(self.rows) if counts.keys() <= row.keys()]
        results = [ONE] * len(rows)
        for bit in reversed(range(max(counts.values(), default=0).bit_length())):
            columns = [j for j, n in counts.items() if n >> bit & 1]
            if len(columns) > 1:
                pick = itemgetter(*columns)
                factors = [product(pick(row)) for _, row in rows]
            else:
                factors = [row[columns[0]] if columns else ONE for _, row in rows]
            results = [r * r * factor for r, factor in zip(results, factors, strict=True)]
        return {i: r for (i, _), r in zip(rows, results, strict=True)}


def sparse(row: list[Scalar]) -> Entries:
    """The non-zero entries of a list."""
    return dict(enumerate(row)) if all(row) else {j: w for j, w in enumerate(row) if w}
