"""The numerators of a matrix: sparse rows, with a flint matrix beside them where that is faster."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import repeat
from math import inf, isqrt, prod
from operator import index, itemgetter, mul
from typing import Any

from flint import fmpz_mat

from exactprob.progress import progress
from exactprob.weights.limits import limits
from exactprob.weights.linear.products import FlintRow, sparse
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, Scalar, product
from exactprob.weights.scalars.operations import total

Pairs = Iterable[tuple[int, Scalar]]

_DENSE_SHARE = 12  # with an entry in one of so many cells, a product of two grids fills most
_ZEROS = 128  # flint multiplies so many zeros in the time that Python takes for an entry
_SMALL_CELLS = 2**17  # a flint matrix of so many cells takes little room, however sparse it is
_FEW = 12  # entries, which Python multiplies in the time it takes to make a flint matrix
_UNINTERRUPTED = 10**9  # the work in one call to flint, which Ctrl-C has to wait for
_SHORT_BITS = 1024


class Grid:
    """Rows of non-zero scalars by column. In an ``integral`` grid they are all integers."""

    def __init__(self, rows: list[Entries], width: int, integral: bool) -> None:
        self.rows, self.width, self.integral = rows, width, integral
        self.count = count = sum(map(len, rows))
        self.is_dense = integral and count > _FEW and len(rows) * width <= _DENSE_SHARE * count

    def __reduce__(self) -> tuple[Any, ...]:
        return Grid, (self.rows, self.width, self.integral)

    @cached_property
    def dense(self) -> Any:
        """The flint matrix."""
        return _flint_matrix(self.rows, self.width)

    @cached_property
    def native(self) -> list[Pairs]:
        """The columns and entries of each integral row, in Python's own integers."""
        return [list(zip(row, map(index, row.values()), strict=True)) for row in self.rows]

    @cached_property
    def _pairs(self) -> list[Pairs]:
        return list(map(dict.items, self.rows))

    @cached_property
    def _flint_from(self) -> float:
        """The number of weighted rows from which flint sums them faster than Python."""
        height, cells = len(self.rows), len(self.rows) * self.width
        if not (self.is_dense or cells <= _SMALL_CELLS):
            return inf
        return height * (cells / _ZEROS + 0.75 * (height + self.width)) / self.count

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

    def combine(self, v: Vector, divisor: Scalar) -> Vector:
        """The sum of the rows, each times its numerator in ``v``, over a divisor."""
        bits = divisor.bit_length() if v.integral else 0
        if bits > _SHORT_BITS:
            limits.check_bits(bits, "this result", min(self.width, self.count))
        if not (v.integral and self.integral):
            columns: dict[int, list[Scalar]] = {}
            for i, weight in v.entries.items():
                for j, w in self.rows[i].items():
                    columns.setdefault(j, []).append(weight * w)
            return Vector.of({j: total(terms) for j, terms in columns.items()}, divisor)
        if bits > _SHORT_BITS and self.count * self._cost(bits) > _UNINTERRUPTED:
            weights = progress(v.entries.items(), "rows added")
            return Vector(added_rows(self._pairs, weights), divisor, True)
        if self.count > _FEW and (self.is_dense or bits <= _SHORT_BITS):
            height = len(self.rows)
            if type(v) is FlintRow and self._flint_from <= height == v.row.ncols():
                return FlintRow(v.row * self.dense, divisor)
            if self._flint_from <= len(v.entries):
                row = fmpz_mat(1, height, list(map(v.entries.get, range(height), repeat(0))))
                return FlintRow(row * self.dense, divisor)
        return Vector(added_rows(self._pairs, v.entries.items()), divisor, True)

    def times(self, right: Grid, bits: int) -> Grid:
        """This dense grid times another, whose entries have so many bits."""
        height, width = len(self.rows), right.width
        limits.check("entries", height * width, "the composite")
        cells = _UNINTERRUPTED // (2 * self.width * self._cost(bits))  # in a tile
        if height * width <= 3 * cells:  # a few tiles would cost far more than the whole
            return Grid(list(map(sparse, (self.dense * right.dense).tolist())), width, True)
        side = isqrt(cells) + 1
        lefts, rights = self._blocks(side), [b.transpose() for b in right.transposed._blocks(side)]
        rows: list[list[Scalar]] = [[] for _ in range(height)]
        tiles = [(k * side, a, b) for k, a in enumerate(lefts) for b in rights]
        for first, a, b in progress(tiles, "tiles composed"):
            for i, part in enumerate((a * b).tolist(), first):
                rows[i] += part
        return Grid(list(map(sparse, rows)), width, True)

    def _blocks(self, most: int) -> list[fmpz_mat]:
        """Flint matrices of so many rows at a time."""
        starts = range(0, len(self.rows), most)
        return [_flint_matrix(self.rows[i : i + most], self.width) for i in starts]

    def _cost(self, bits: int) -> int:
        """Roughly the nanoseconds to multiply an entry by a number of so many bits."""
        short, long = sorted((self.largest.bit_length(), bits))
        return int((long >> 6) + 1) * isqrt((short >> 6) + 1)

    def scaled(self, scales: Entries) -> Grid:
        """This integral grid with each row times its scale."""
        if max(scales.values(), default=1) == 1:
            return self
        pairs = zip(self.rows, scales.values(), strict=True)
        rows = [row if s == 1 else {j: w * s for j, w in row.items()} for row, s in pairs]
        return Grid(rows, self.width, True)

    def rows_with(self, columns: Collection[int]) -> Sequence[int]:
        """The rows that have an entry in each of the columns."""
        if self.count == len(self.rows) * self.width or not columns:
            return range(len(self.rows))
        found = self.transposed.rows
        shortest, needed = min(map(found.__getitem__, columns), key=len), set(columns)
        return [i for i in shortest if needed <= self.rows[i].keys()]

    def powers(self, rows: Sequence[int], counts: dict[int, int]) -> list[Scalar]:
        """For some rows of an integral grid, the product of the entries, each to its count.

        Columns of one count are multiplied first. Then, from the highest count down, the product
        of all columns so far is raised to the gap to the next count.
        """
        if len(rows) * len(counts) <= 2 * _FEW:
            products = []
            for row in map(self.rows.__getitem__, rows):
                whole = ONE
                for j, n in counts.items():
                    whole *= row[j] ** n
                products.append(whole)
            return products
        groups: dict[int, list[int]] = {}
        for j, n in counts.items():
            groups.setdefault(n, []).append(j)
        chosen = list(map(self.rows.__getitem__, rows))
        multiply = prod if len(counts) < 400 else product
        levels = sorted(groups, reverse=True)
        running: Any = None
        results: Any = None
        steps = list(zip(levels, [*levels[1:], 0], strict=False))
        for n, below in progress(steps, "counts") if self.count > 10_000 else steps:
            picked: Any = map(itemgetter(*groups[n]), chosen)
            factors = map(multiply, picked) if len(groups[n]) > 1 else picked
            running = list(factors if running is None else map(mul, running, factors))
            raised = running if n - below == 1 else map(pow, running, repeat(n - below))
            results = list(raised if results is None else map(mul, results, raised))
        return results or [ONE] * len(chosen)


def added_rows(rows: Sequence[Pairs], weights: Pairs) -> Entries:
    """The sum of some rows of integers, each times its weight."""
    sums: Entries = {}
    for i, weight in weights:
        for j, w in rows[i]:
            sums[j] = sums[j] + weight * w if j in sums else weight * w
    return sums


def _flint_matrix(rows: Sequence[Entries], width: int) -> fmpz_mat:
    matrix = fmpz_mat(len(rows), width)
    for i, row in enumerate(rows):
        for j, w in row.items():
            matrix[i, j] = w
    return matrix
