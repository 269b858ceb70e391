"""Dividing by the divisors of a matrix's rows, and the fast paths that keep that in integers.

Each fast path gives the same weights as the definition in ``matrices``, or None if it does not pay.
"""

from __future__ import annotations

from functools import cached_property

from flint import fmpq, fmpz

from exactprob.weights.limits import limits
from exactprob.weights.linear.grids import Grid
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, common_multiple
from exactprob.weights.scalars.operations import reciprocal

_CACHED_BITS = 2**28
SHORT = fmpz(2) ** 64


class Divisors:
    """The divisor of each row of a grid. If ``integral``, they and the grid are integers."""

    def __init__(self, grid: Grid, divisors: list[Scalar], integral: bool) -> None:
        self._grid, self._divisors, self._integral = grid, divisors, integral
        self._most = len(divisors) / 2  # a vector with so many entries uses most rows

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

    def sum_by_column(self, v: Vector) -> Vector | None:
        """``Σ_i v[i] · row i`` over a denominator for each column, where those are far shorter."""
        pays = v.integral and v.divisor < SHORT and len(v.entries) >= self._most
        if not (pays and self._by_column):
            return None
        grid, below = self._by_column
        sums, over = grid.combine(v.entries, True, 0), v.divisor
        return Vector({j: fmpq(n, over * below[j]) for j, n in sums.items()}, ONE, False)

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
    def are_short(self) -> bool:
        """Whether the integers, and a common multiple of the divisors, each fit a machine word."""
        common = ONE
        fits = all((common := common.lcm(d)) < SHORT for d in self._divisors)
        return fits and self.largest < SHORT and self._reciprocals is not None

    @cached_property
    def _shared(self) -> Scalar:
        """The divisor that all rows have, or else 0."""
        first = self._divisors[0] if self._divisors else ZERO
        return first if self._divisors.count(first) == len(self._divisors) else ZERO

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
        if 3 * max(map(len, grid.transposed.rows)) > len(grid.rows):
            return None
        below = [common_multiple(map(divisors.__getitem__, c)) for c in grid.transposed.rows]
        pairs = zip(grid.rows, divisors, strict=True)
        rows = [{j: w * (below[j] // d) for j, w in row.items()} for row, d in pairs]
        return Grid(rows, grid.width, True), below
