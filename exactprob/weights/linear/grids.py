"""The numerators of a matrix: sparse rows, with a flint matrix beside them where that is faster."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import repeat
from math import isqrt, prod
from operator import itemgetter, mul
from typing import Any

from flint import fmpz_mat

from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, product
from exactprob.weights.scalars.operations import total

_DENSE_SHARE = 12  # flint multiplies about this many zeros in the time Python takes for an entry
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

    def combine(self, weights: Entries, integral: bool, bits: int) -> Entries:
        """The sum of the rows, each times its weight. Integer weights have about so many bits."""
        if bits > _SHORT_BITS:
            limits.check_bits(bits, "this result", min(self.width, self.count))
        if (
            self.is_dense
            and integral
            and (height := len(self.rows)) <= _DENSE_SHARE * len(weights)
            and (bits <= _SHORT_BITS or self.count * self._cost(bits) <= _UNINTERRUPTED)
        ):
            row = fmpz_mat(1, height, list(map(weights.get, range(height), repeat(ZERO))))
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

    def times(self, right: Grid, bits: int) -> Grid:
        """This integral grid times another, whose entries have so many bits."""
        width = right.width
        if not (self.is_dense and right.is_dense):
            return Grid([right.combine(row, True, 0) for row in self.rows], width, True)
        limits.check("entries", len(self.rows) * width, "the composite")
        other = right.dense
        step = max(_UNINTERRUPTED // (self.width * width * self._cost(bits)), 1)
        if step >= len(self.rows):
            rows = (self.dense * other).tolist()
        else:
            blocks = (fmpz_mat(self.table[i : i + step]) for i in range(0, len(self.rows), step))
            rows = [row for block in blocks for row in (block * other).tolist()]
        return Grid(list(map(sparse, rows)), width, True)

    def _cost(self, bits: int) -> int:
        """Roughly the nanoseconds to multiply an entry by a number of so many bits."""
        short, long = sorted((self.largest.bit_length(), bits))
        return int((long >> 6) + 1) * isqrt((short >> 6) + 1)

    def scaled(self, scales: Entries) -> Grid:
        """This integral grid with each row times its scale."""
        if set(map(int, scales.values())) == {1}:
            return self
        rows = [{j: w * scales[i] for j, w in row.items()} for i, row in enumerate(self.rows)]
        return Grid(rows, self.width, True)

    def rows_with(self, columns: Collection[int]) -> Sequence[int]:
        """The rows that have an entry in each of the columns."""
        if self.count == len(self.rows) * self.width or not columns:
            return range(len(self.rows))
        found = self.transposed.rows
        shortest = min((found[j] for j in columns), key=len)
        needed = set(columns)
        return [i for i in shortest if needed <= self.rows[i].keys()]

    def powers(self, rows: Sequence[int], counts: dict[int, int]) -> list[Scalar]:
        """For some rows of an integral grid, the product of the entries, each to its count.

        Columns of one count are multiplied first. Then, from the highest count down, the product
        of all columns so far is raised to the gap to the next count.
        """
        if len(rows) * len(counts) <= 2 * _FEW:
            return [
                prod([self.rows[i][j] ** n for j, n in counts.items()], start=ONE) for i in rows
            ]
        groups: dict[int, list[int]] = {}
        for j, n in counts.items():
            groups.setdefault(n, []).append(j)
        chosen = list(map(self.rows.__getitem__, rows))
        multiply = prod if len(counts) < 400 else product
        levels = sorted(groups, reverse=True)
        running: Any = None
        results: Any = None
        for n, below in zip(levels, [*levels[1:], 0], strict=False):
            picked: Any = map(itemgetter(*groups[n]), chosen)
            factors = map(multiply, picked) if len(groups[n]) > 1 else picked
            running = list(factors if running is None else map(mul, running, factors))
            raised = running if n - below == 1 else map(pow, running, repeat(n - below))
            results = list(raised if results is None else map(mul, results, raised))
        return results or [ONE] * len(chosen)


def sparse(row: list[Scalar]) -> Entries:
    """The non-zero entries of a list."""
    return dict(enumerate(row)) if all(row) else {j: w for j, w in enumerate(row) if w}
