"""Dividing by the divisors of a matrix's rows, and the fast paths that keep that in integers.

Each fast path gives the same weights as the definition in ``matrices``, or None if it does not pay.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from math import lcm
from operator import index

from flint import fmpq, fmpz, fmpz_mat

from exactprob.progress import progress
from exactprob.weights.limits import limits
from exactprob.weights.linear.grids import Grid, Pairs, added_rows
from exactprob.weights.linear.products import FlintRow, Sharing, ShortRow
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import (
    ONE,
    ZERO,
    Scalar,
    common_multiple,
    made_of,
    primorial,
    product,
)
from exactprob.weights.scalars.operations import reciprocal

_CACHED_BITS = 2**28
FEW = 24
_DIAGONAL = 128  # rows; with more, the zeros of a diagonal matrix cost more than they save
SHORT, _VERY_LONG = fmpz(2) ** 64, fmpz(2) ** 4096


class Divisors:
    """The divisor of each row of a grid. If ``integral``, they and the grid are integers."""

    def __init__(self, grid: Grid, divisors: list[Scalar], integral: bool, scaled: bool) -> None:
        self._grid, self._divisors, self._integral = grid, divisors, integral
        # A vector with so many entries goes over the denominator of all rows, which is kept. A
        # grid with scaled columns is a dagger's, whose divisors are long and often used just once.
        self._most = max(len(divisors), FEW) if scaled else len(divisors) / 2
        alike = integral and divisors and divisors.count(divisors[0]) == len(divisors)
        self._shared = divisors[0] if alike else ZERO

    def under(self, v: Vector) -> Vector:
        """Entry i of ``v`` over the divisor of row i."""
        if self._integral and v.integral and (quick := self._under_integers(v)) is not None:
            return quick
        entries = {i: reciprocal(self._divisors[i]) for i in v.entries}
        return v.times(Vector.of(entries, common=self._grid.is_dense))

    def _under_integers(self, v: Vector) -> Vector | None:
        """The same over one denominator: that of all rows if most are used, or of those used."""
        if self._shared:
            return Vector(v.entries, v.divisor * self._shared, True)
        if len(v.entries) >= self._most and (scales := self._reciprocals) is not None:
            by = scales.entries
            entries = {i: w * by[i] for i, w in v.entries.items()}
            return Vector(entries, v.divisor * scales.divisor, True)
        if not self._grid.is_dense and len(v.entries) > 64:
            return None
        divisors = list(map(self._divisors.__getitem__, v.entries))
        common = common_multiple(divisors)
        limits.check_bits(common.bit_length(), "the common denominator", len(divisors))
        pairs = zip(v.entries.items(), divisors)  # noqa: B905
        return Vector({i: w * (common // d) for (i, w), d in pairs}, v.divisor * common, True)

    def sharing(self, sums: Vector, v: Vector, smooth: int) -> Vector:
        """``sums`` is ``Σ_i v[i] · row i``. Tell it which primes can cancel when it is read.

        ``smooth`` bounds the primes in the grid and in the column scales. If the rows are full, a
        larger prime in just one divisor divides all terms of a sum but one, so it cannot cancel.
        """
        if not (smooth and sums.integral and v.integral and sums.divisor > _VERY_LONG):
            return sums
        used, divisor = list(map(self._divisors.__getitem__, v.entries)), sums.divisor
        if min(used) < SHORT or any(len(self._grid.rows[i]) < self._grid.width for i in v.entries):
            return sums

        def shared() -> fmpz:
            repeated = product(used) // common_multiple(used)
            weights = product([v.divisor, *v.entries.values()])
            return made_of(divisor, primorial(smooth) * repeated * weights)

        return Sharing(sums, shared)

    def quick_sum(self, v: Vector) -> Vector | None:
        """``Σ_i v[i] · row i``, for integers that weigh most rows."""
        if not (v.integral and (type(v) is FlintRow or len(v.entries) >= self._most)):
            return None
        if self._are_short:
            grid, common, _ = self.over_common
            return grid.combine(v, v.divisor * common)
        if type(v) is FlintRow and self._diagonal and v.row.ncols() == len(self._divisors):
            scales, common = self._diagonal
            return self._grid.combine(FlintRow(v.row * scales, ONE), v.divisor * common)
        if not (v.divisor < SHORT and self._by_column):
            return None
        grid, below = self._by_column
        sums, over = grid.combine(v, ONE).entries, v.divisor
        return Vector({j: fmpq(n, over * below[j]) for j, n in sums.items()}, ONE, False)

    def short_sums(self, weights: Divisors) -> list[Vector]:
        """``Σ_i v[i] · row i`` for each row v of another grid. Both have ``short_rows``."""
        several: Iterable[Pairs] = weights._grid.native
        if weights._grid.count > 10_000:
            several = progress(several, "rows composed")
        sums: list[Vector] = []
        if self._are_short:
            grid, common, _ = self.over_common
            for k, v in enumerate(several):
                sums.append(ShortRow(added_rows(grid.native, v), weights._divisors[k] * common))
            return sums
        below = list(map(index, self._divisors))
        for k, v in enumerate(several):
            common = lcm(*[below[i] for i, _ in v])
            numbers = added_rows(self._grid.native, [(i, w * (common // below[i])) for i, w in v])
            sums.append(ShortRow(numbers, weights._divisors[k] * common))
        return sums

    @cached_property
    def short_rows(self) -> bool:
        """Whether each row is a few integers over a divisor, which all fit a machine word."""
        few = self._integral and max(map(len, self._grid.rows), default=0) <= FEW
        return few and self.largest < SHORT

    @cached_property
    def largest(self) -> Scalar:
        """The largest of the integers, in the grid or among the divisors."""
        return max(self._grid.largest, max(self._divisors, default=ONE))

    @cached_property
    def over_common(self) -> tuple[Grid, Scalar, int]:
        """An integral grid over one denominator, and the bits of its entries."""
        scales = self.under(Vector.ones(range(len(self._divisors))))
        pairs = zip(self._grid.rows, scales.entries.values(), strict=True)
        largest = max(scales.divisor, *(max(row.values(), default=0) * s for row, s in pairs))
        limits.check_bits(largest.bit_length(), "the composite", self._grid.count)
        return self._grid.scaled(scales.entries), scales.divisor, largest.bit_length()

    @cached_property
    def _are_short(self) -> bool:
        """Whether the integers, and a common multiple of the divisors, each fit a machine word."""
        common = ONE
        fits = self._integral and all((common := common.lcm(d)) < SHORT for d in self._divisors)
        return fits and self.largest < SHORT and self._reciprocals is not None

    @cached_property
    def _diagonal(self) -> tuple[fmpz_mat, fmpz] | None:
        """``_reciprocals`` as a flint matrix over a divisor, unless that is large."""
        height = len(self._divisors)
        if self._shared or height > _DIAGONAL or (scales := self._reciprocals) is None:
            return None
        return Grid([{i: s} for i, s in scales.entries.items()], height, True).dense, scales.divisor

    @cached_property
    def _reciprocals(self) -> Vector | None:
        """1 / divisor for every row over one denominator, unless that takes too much room."""
        distinct = set(self._divisors) if self._integral else ()
        if (
            not distinct
            or sum(d.bit_length() for d in distinct) * len(self._divisors) > _CACHED_BITS
        ):
            return None
        common = common_multiple(distinct)
        return Vector({i: common // d for i, d in enumerate(self._divisors)}, common, True)

    @cached_property
    def _by_column(self) -> tuple[Grid, list[Scalar]] | None:
        """Integers over each column's own denominator, for sparse rows with different totals."""
        scales, grid, divisors = self._reciprocals, self._grid, self._divisors
        if scales is None or scales.divisor < SHORT:
            return None
        longest = max(map(len, grid.transposed.rows))
        if 3 * longest > len(grid.rows) and longest > 8:
            return None
        below = [common_multiple(map(divisors.__getitem__, c)) for c in grid.transposed.rows]
        pairs = zip(grid.rows, divisors, strict=True)
        rows = [{j: w * (below[j] // d) for j, w in row.items()} for row, d in pairs]
        return Grid(rows, grid.width, True), below
