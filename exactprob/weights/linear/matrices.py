"""Matrices of scalars: the weights of a channel, and the sums and products along their axes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from operator import index
from typing import Any

from flint import fmpz

from exactprob.progress import progress
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.limits import digits_in, limits
from exactprob.weights.linear.divisors import FEW, Divisors
from exactprob.weights.linear.grids import Grid
from exactprob.weights.linear.row_powers import whole_powers
from exactprob.weights.linear.vectors import SMOOTH, Entries, Places, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar

_UNREDUCED_BITS = 2048
_INTEGERS = frozenset([fmpz])


class Matrix:
    """``grid[i][j] * columns[j] / divisors[i]`` in row i and column j.

    Keeping the scales outside the grid lets a dagger share its channel's small integers.
    """

    def __init__(
        self,
        grid: Grid,
        divisors: list[Scalar],
        columns: Vector | None = None,
        integral: bool = False,  # if that is known already
    ) -> None:
        self.grid, self.divisors, self.columns = grid, divisors, columns
        self.integral = integral or (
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

    def with_columns_at(self, places: Sequence[int], width: int) -> Matrix:
        """The matrix with column j moved to ``places[j]``, which all differ."""
        rows = [{places[j]: w for j, w in row.items()} for row in self.grid.rows]
        columns = self.columns and self.columns.reindexed(places)
        return Matrix(Grid(rows, width, self.grid.integral), self.divisors, columns)

    def sum_of_rows(self, v: Vector) -> Vector:
        """``Σ_i v[i] · row i``."""
        if self.columns is None and (quick := self._below.quick_sum(v)):
            return quick
        weights = self._below.under(v)
        sums = self.grid.combine(weights, weights.divisor)
        if self.columns is None:
            return sums
        return self._below.sharing(sums.times(self.columns), v, self.columns.smooth)

    def sum_of_columns(self, v: Vector) -> Vector:
        """``Σ_j v[j] · column j``."""
        scaled = v if self.columns is None else v.times(self.columns)
        return self._below.under(self.grid.transposed.combine(scaled, scaled.divisor))

    def product_of_columns(self, v: Vector, ledger: Ledger) -> Vector:
        """``Π_j (column j) ^ v[j]``, pointwise."""
        plain = self._plain()
        return plain._whole_powers(v) or Vector.of(
            {
                i: row.product_of_powers(v, ledger)
                for i, row in enumerate(progress(plain.rows(), "likelihoods"))
            }
        )

    def then(self, other: Matrix) -> Matrix:
        """The matrix product: each row of this one, as weights on the rows of the other."""
        first = self._plain()
        if quick := first._quickly_then(other):
            return quick
        rows = progress(first.rows(), "rows composed")
        return collected((other.sum_of_rows(row).reduced() for row in rows), other.grid.width)

    def weighted_transpose(self, v: Vector) -> Matrix:
        """The transpose of this matrix with row i times ``v[i]``."""
        plain = self._plain()
        scales, integral = plain._below.under(v), plain.integral and v.integral
        columns = Vector(scales.entries, ONE, scales.integral)
        if integral and v.entries:
            largest = max(plain._below.largest, max(v.entries.values()))
            columns.smooth = index(largest) if largest < SMOOTH else 0
        divisors = [scales.divisor] * plain.grid.width
        return Matrix(plain.grid.transposed, divisors, columns, integral and scales.integral)

    def normalised(self) -> tuple[Matrix, list[Scalar]]:
        """Each row over its total, and for each a scalar that is zero just where the total is."""
        if not self.integral:
            pairs = [row.normalised() for row in self.rows()]
            return Matrix.of([row for row, _ in pairs], self.grid.width), [w for _, w in pairs]
        if self.columns is None:
            totals = [sum(row.values(), ZERO) for row in self.grid.rows]
        else:
            longest = max(self.columns.entries.values(), default=ONE)
            sums = self.grid.transposed.combine(self.columns, longest).entries
            totals = list(map(sums.get, range(len(self.divisors)), repeat(ZERO)))
        divisors = totals if all(totals) else [w or ONE for w in totals]
        return Matrix(self.grid, divisors, self.columns, True), totals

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

    def _plain(self) -> Matrix:
        """The same matrix with no column scales."""
        return self if self.columns is None else self._unscaled

    @cached_property
    def _unscaled(self) -> Matrix:
        """The same matrix, with its column scales multiplied in."""
        assert self.columns is not None
        limits.check_bits(self.columns.bits(), "this channel, written out,", self.grid.count)
        return self._reduced()

    def _reduced(self) -> Matrix:
        places = progress(range(len(self.divisors)), "rows reduced")
        return Matrix.of([self.row(i).reduced() for i in places], self.grid.width)

    @cached_property
    def _below(self) -> Divisors:
        return Divisors(self.grid, self.divisors, self.integral, self.columns is not None)

    # Fast paths, for a matrix with no column scales. Each gives None where it does not apply.

    def _whole_powers(self, v: Vector) -> Vector | None:
        """Integers to whole counts."""
        if not (self.integral and v.integral):
            return None
        if v.divisor != ONE and any(n % v.divisor for n in v.entries.values()):
            return None
        counts = {j: index(n // v.divisor) for j, n in v.entries.items()}
        return whole_powers(self.grid, self.divisors, counts, self._below.largest)

    def _quickly_then(self, other: Matrix) -> Matrix | None:
        """A function picks rows of the other; integers multiply by rows, or in flint."""
        left, height = self.grid, len(self.divisors)
        if left.count == height:
            pairs = zip(left.rows, self.divisors, strict=True)
            places = [j for row, d in pairs if len(row) == 1 for j, w in row.items() if w == d]
            if len(places) == height:
                return other.reordered(places)
        if not (self.integral and other.integral):
            return None
        right, mine, theirs = other.grid, self._below, other._below
        dense, size = left.is_dense and right.is_dense, height * right.width
        if other.columns is not None:
            if dense:
                self._check_then(other)
            return None
        sparse = not dense or left.count * right.count <= 2 * size * left.width
        fits = min(size, FEW * left.count) <= limits.entries
        if sparse and fits and mine.short_rows and theirs.short_rows:
            return Stacked(theirs.short_sums(mine), right.width)
        if not dense:
            return None
        scaled, common, scaled_bits = theirs.over_common
        bits = mine.largest.bit_length() + scaled_bits
        limits.check_bits(bits, "the composite", size)
        divisors = [d * common for d in self.divisors]
        composite = Matrix(left.times(scaled, scaled_bits), divisors, None, True)
        return composite if bits <= _UNREDUCED_BITS else composite._reduced()

    def _check_then(self, other: Matrix) -> None:
        """Refuse a product that is too long, judging by the shortest of three of its rows."""
        height, sizes = len(self.divisors), []
        for row in map(self.row, {0, height // 2, height - 1}):
            width = max((len(other.grid.rows[j]) for j in row.entries), default=0)
            sizes.append(width * other._below.under(row).bits())
        remedy = "Push along one channel and then the other, as in d >> (e >> omega)"
        limits.check("total_digits", digits_in(min(sizes) * height), "the composite", remedy)


class Stacked(Matrix):
    """A matrix of integral rows, which are put in a grid only when something needs one."""

    def __init__(self, rows: list[Vector], width: int) -> None:
        self._rows, self._width, self.columns, self.integral = rows, width, None, True

    @cached_property
    def grid(self) -> Grid:  # type: ignore[override]
        """The numerators."""
        return Grid([row.entries for row in self._rows], self._width, True)

    @cached_property
    def divisors(self) -> list[Scalar]:  # type: ignore[override]
        """The divisor of each row."""
        return [row.divisor for row in self._rows]

    def row(self, i: int) -> Vector:
        return self._rows[i]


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
