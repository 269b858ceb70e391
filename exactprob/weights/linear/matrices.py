"""Matrices of scalars: the weights of a channel, and the sums and products along their axes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from flint import fmpq, fmpz

from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.limits import digits_in, limits
from exactprob.weights.linear.grids import Grid
from exactprob.weights.linear.row_powers import whole_powers
from exactprob.weights.linear.vectors import SMOOTH, Entries, Places, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, common_multiple
from exactprob.weights.scalars.cancelling import reciprocal

_CACHED_BITS = 2**28
_UNREDUCED_BITS = 2048
_SHORT = fmpz(2) ** 64
_INTEGERS = frozenset([fmpz])


class Matrix:
    """``grid[i][j] * columns[j] / divisors[i]`` in row i and column j.

    Keeping the scales outside the grid lets a dagger share its channel's small integers.
    """

    def __init__(self, grid: Grid, divisors: list[Scalar], columns: Vector | None = None) -> None:
        self.grid, self.divisors, self.columns = grid, divisors, columns
        self.integral = (
            grid.integral
            and (columns is None or columns.integral)
            and _INTEGERS.issuperset(map(type, divisors))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Matrix, (self.grid, self.divisors, self.columns)

    @staticmethod
    def of(rows: Sequence[Vector], width: int) -> Matrix:
        """The matrix with these rows."""
        grid = Grid([row.entries for row in rows], width, all(row.integral for row in rows))
        return Matrix(grid, [row.divisor for row in rows])

    @staticmethod
    def of_function(places: Iterable[int], width: int) -> Matrix:
        """The matrix whose row i has a single 1, in column ``places[i]``."""
        rows: list[Entries] = [{j: ONE} for j in places]
        return Matrix(Grid(rows, width, True), [ONE] * len(rows))

    @staticmethod
    def split(joint: Vector, rows: Places, columns: Places, shape: tuple[int, int]) -> Matrix:
        """The matrix that has entry k of ``joint`` added at ``rows[k]``, ``columns[k]``."""
        height, width = shape
        cells = joint.reindexed({k: rows[k] * width + columns[k] for k in joint.entries})
        entries: list[Entries] = [{} for _ in range(height)]
        for cell, w in cells.entries.items():
            entries[cell // width][cell % width] = w
        return Matrix(Grid(entries, width, cells.integral), [cells.divisor] * height)

    def listed(self) -> Matrix:
        """This matrix, whose rows are listed already."""
        return self

    def row(self, i: int) -> Vector:
        """One row."""
        entries, smooth = self.grid.rows[i], 0
        if self.columns is not None:
            scales, smooth = self.columns.entries, self.columns.smooth
            entries = {j: w * scales[j] for j, w in entries.items() if j in scales}
        if self.integral:
            return Vector(entries, self.divisors[i], True, smooth)
        return Vector.of(entries, self.divisors[i])

    def rows(self) -> list[Vector]:
        """Every row."""
        return [self.row(i) for i in range(len(self.divisors))]

    def reordered(self, order: Sequence[int]) -> Matrix:
        """The matrix of these rows."""
        rows, divisors = ([some[i] for i in order] for some in (self.grid.rows, self.divisors))
        grid = Grid(rows, self.grid.width, self.grid.integral)
        limits.check("entries", grid.count, "this channel")
        return Matrix(grid, divisors, self.columns)

    def _function(self) -> list[int] | None:
        """The column of the single 1 in each row, if the matrix is of that kind."""
        if self.grid.count != len(self.divisors) or self.columns is not None:
            return None
        pairs = zip(self.grid.rows, self.divisors, strict=True)
        places = [j for row, d in pairs if len(row) == 1 for j, w in row.items() if w == d]
        return places if len(places) == len(self.divisors) else None

    @cached_property
    def _plain(self) -> Matrix:
        """The same matrix with no column scales."""
        if self.columns is None:
            return self
        limits.check_bits(self.columns.bits(), "this channel, written out,", self.grid.count)
        return Matrix.of([row.reduced() for row in self.rows()], self.grid.width)

    @cached_property
    def _reciprocals(self) -> Vector | None:
        """1 / divisor for every row over one denominator, unless that takes too much room."""
        if self.integral:
            bits = sum(d.bit_length() for d in set(self.divisors))
            if bits * len(self.divisors) <= _CACHED_BITS:
                common = common_multiple(set(self.divisors))
                return Vector({i: common // d for i, d in enumerate(self.divisors)}, common, True)
        return None

    @cached_property
    def _largest(self) -> Scalar:
        """The largest integer in an integral matrix with no column scales."""
        return max(self.grid.largest, max(self.divisors, default=ONE))

    @cached_property
    def _over_common(self) -> tuple[Any, Scalar, int]:
        """A dense integral matrix as a flint matrix over one denominator, and its entries' bits."""
        scales = self._over_divisors(Vector.ones(range(len(self.divisors))))
        pairs = zip(self.grid.rows, scales.entries.values(), strict=True)
        bits = max(
            scales.divisor, *(max(row.values(), default=0) * s for row, s in pairs)
        ).bit_length()
        limits.check_bits(bits, "the composite", self.grid.count)
        return self.grid.scaled(scales.entries), scales.divisor, bits

    @cached_property
    def _only_divisor(self) -> Scalar:
        """The divisor that all rows of an integral matrix have, or else 0."""
        first = self.divisors[0] if self.integral and self.divisors else ZERO
        return first if self.divisors.count(first) == len(self.divisors) else ZERO

    @cached_property
    def _by_column(self) -> tuple[Grid, list[Scalar]] | None:
        """Integers over a denominator for each column, if those are far shorter than a common one.

        They are in a sparse matrix whose rows have different totals.
        """
        scales, grid = self._reciprocals, self.grid
        if scales is None or self.columns is not None or scales.divisor < _SHORT:
            return None
        if 3 * max(map(len, grid.transposed.rows)) > len(grid.rows):
            return None
        below = [common_multiple(map(self.divisors.__getitem__, c)) for c in grid.transposed.rows]
        pairs = zip(grid.rows, self.divisors, strict=True)
        rows = [{j: w * (below[j] // d) for j, w in row.items()} for row, d in pairs]
        return Grid(rows, grid.width, True), below

    def _over_divisors(self, v: Vector) -> Vector:
        """Entry i of ``v`` over the divisor of row i."""
        if v.integral and self._only_divisor:
            return Vector(v.entries, v.divisor * self._only_divisor, True)
        if 2 * len(v.entries) >= len(self.divisors) and (scales := self._reciprocals) is not None:
            if v.integral:
                by = scales.entries
                entries = {i: w * by[i] for i, w in v.entries.items()}
                return Vector(entries, v.divisor * scales.divisor, True)
            return v.times(scales)
        if self.integral and v.integral and (self.grid.is_dense or len(v.entries) <= 64):
            divisors = list(map(self.divisors.__getitem__, v.entries))
            common = common_multiple(divisors)
            limits.check_bits(common.bit_length(), "the common denominator", len(divisors))
            pairs = zip(v.entries.items(), divisors)  # noqa: B905
            return Vector({i: w * (common // d) for (i, w), d in pairs}, v.divisor * common, True)
        entries = {i: reciprocal(self.divisors[i]) for i in v.entries}
        return v.times(Vector.of(entries, common=self.grid.is_dense))

    def sum_of_rows(self, v: Vector) -> Vector:
        """``Σ_i v[i] · row i``."""
        short = v.integral and v.divisor < _SHORT and 2 * len(v.entries) >= len(self.divisors)
        if short and self._by_column is not None:
            grid, below = self._by_column
            sums, over = grid.combine(v.entries, True, 0), v.divisor
            return Vector({j: fmpq(n, over * below[j]) for j, n in sums.items()}, ONE, False)
        result = _combine(self.grid, self._over_divisors(v))
        if self.columns is None:
            return result
        return result.times(self.columns)

    def sum_of_columns(self, v: Vector) -> Vector:
        """``Σ_j v[j] · column j``."""
        scaled = v if self.columns is None else v.times(self.columns)
        return self._over_divisors(_combine(self.grid.transposed, scaled))

    def product_of_columns(self, v: Vector, ledger: Ledger) -> Vector:
        """``Π_j (column j) ^ v[j]``, pointwise."""
        plain = self._plain
        if plain.integral and v.integral:
            whole = v.entries
            if v.divisor != 1:
                whole = {j: n // v.divisor for j, n in whole.items() if not n % v.divisor}
            if len(whole) == len(v.entries):
                counts = {j: int(n) for j, n in whole.items()}
                return whole_powers(plain.grid, plain.divisors, counts, plain._largest)
        return Vector.of(
            {i: row.product_of_powers(v, ledger) for i, row in enumerate(plain.rows())}
        )

    def then(self, other: Matrix) -> Matrix:
        """The matrix product: each row of this one, as weights on the rows of the other."""
        first, width = self._plain, other.grid.width
        if (places := first._function()) is not None:
            return other.reordered(places)
        dense = first.integral and first.grid.is_dense and other.integral and other.grid.is_dense
        if dense and other.columns is None:
            right, common, right_bits = other._over_common
            bits = first._largest.bit_length() + right_bits
            limits.check_bits(bits, "the composite", len(first.divisors) * width)
            composite = Matrix(
                first.grid.times(right, right_bits), [d * common for d in first.divisors]
            )
            if bits <= _UNREDUCED_BITS:
                return composite
            return Matrix.of([row.reduced() for row in composite.rows()], width)
        return collected((other.sum_of_rows(row).reduced() for row in first.rows()), width)

    def weighted_transpose(self, v: Vector) -> Matrix:
        """The transpose of this matrix with row i times ``v[i]``."""
        plain = self._plain
        scales = plain._over_divisors(v)
        columns = Vector(scales.entries, ONE, scales.integral)
        if plain.integral and v.integral:
            largest = max(plain._largest, max(v.entries.values(), default=ONE))
            columns.smooth = int(largest) if largest < SMOOTH else 0
        return Matrix(plain.grid.transposed, [scales.divisor] * plain.grid.width, columns)

    def normalised(self) -> tuple[Matrix, list[Scalar]]:
        """Each row over its total, and for each a scalar that is zero just where the total is."""
        if not self.integral:
            pairs = [row.normalised() for row in self.rows()]
            return Matrix.of([row for row, _ in pairs], self.grid.width), [w for _, w in pairs]
        if self.columns is None:
            totals = [sum(row.values(), ZERO) for row in self.grid.rows]
        else:
            sums = self.grid.transposed.combine(self.columns.entries, True, self.columns.bits())
            totals = [sums.get(i, ZERO) for i in range(len(self.divisors))]
        return Matrix(self.grid, [w or ONE for w in totals], self.columns), totals

    def outer(self, other: Matrix) -> Matrix:
        """The tensor product: a row for each pair of rows."""
        limits.check("entries", self.grid.count * other.grid.count, "the tensor of two channels")
        width, right = other.grid.width, other.rows()
        rows = (a.outer(b, range(width)) for a in self.rows() for b in right)
        return collected(rows, self.grid.width * width)

    def paired(self, other: Matrix) -> Matrix:
        """The tensor product of each row with the other's row of the same number."""
        pairs = list(zip(self.rows(), other.rows(), strict=True))
        size = sum(len(a.entries) * len(b.entries) for a, b in pairs)
        limits.check("entries", size, "the tuple of channels")
        width = other.grid.width
        return collected((a.outer(b, range(width)) for a, b in pairs), self.grid.width * width)


def collected(rows: Iterable[Vector], width: int) -> Matrix:
    """The matrix of rows that are computed one by one, stopping once they pass the limits."""
    kept, entries, bits = [], 0, 0
    for row in rows:
        kept.append(row)
        entries += len(row.entries)
        bits += len(row.entries) * (row.divisor.bit_length() if row.integral else 0)
        if entries > limits.entries or bits > limits.total_digits:
            limits.check("entries", entries, "this channel")
            limits.check("total_digits", digits_in(bits), "this channel")
    return Matrix.of(kept, width)


def _combine(grid: Grid, v: Vector) -> Vector:
    entries = grid.combine(v.entries, v.integral, v.divisor.bit_length() if v.integral else 0)
    if v.integral and grid.integral:
        return Vector(entries, v.divisor, True)
    return Vector.of(entries, v.divisor)
