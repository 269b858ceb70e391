"""Solve equations by eliminating first the unknowns that change the fewest entries."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from heapq import heapify, heappop, heappush

from exactprob.progress import progress
from exactprob.weights.limits import digits_in, limits
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import ONE, Scalar, common_multiple, product
from exactprob.weights.scalars.factorials import Tally
from exactprob.weights.scalars.operations import divide
from exactprob.weights.solver import dense
from exactprob.weights.solver.rows import (
    WHAT,
    Equations,
    add_multiple,
    bits_in,
    is_numeric,
)

_FEW = 8  # so few unknowns, or so few entries to change, are never worth a dense solve


def eliminated(equations: Equations) -> tuple[Equations, Scalar, Scalar]:
    """Each unknown in the knowns, all over one divisor; that; and with symbols det(1 - A)."""
    system, numeric = _System(equations), is_numeric(equations)
    steps = [
        (i, *system.eliminate(i)) for i in progress(system.order(numeric), "states eliminated")
    ]
    last = dense.solved(system.rows) if system.rows else dict([steps[-1][:2]])
    # Over the denominator of those, the rest are nearly integers, which need no long gcd.
    below = common_multiple(
        {w.denominator for row in last.values() for w in row.values() if numeric}
    )
    solved = {i: {j: w * below for j, w in row.items()} for i, row in last.items()}
    tally, bits = Tally(WHAT), 0
    for i, row, _ in progress(steps[::-1], "states solved"):
        own = solved[i] = {}
        for j, w in row.items():
            add_multiple(own, w, solved.get(j, {j: below}))
        if numeric:
            limits.check("total_digits", digits_in(bits := bits + bits_in(own)), WHAT)
        else:
            tally.add(own.values())
    return solved, below, ONE if numeric else product([pivot for *_, pivot in steps])


class _System:
    """The equations that are left, with the equations that use each unknown."""

    def __init__(self, equations: Equations) -> None:
        self.rows = {i: dict(row) for i, row in equations.items()}
        self._users: dict[int, set[int]] = {i: set() for i in equations}
        for i, row in equations.items():
            for j in row:
                if j != i and j in equations:
                    self._users[j].add(i)
        self._knowns = len(set().union(*equations.values()) - equations.keys())
        self._equations, self._bits = equations, 0

    def order(self, numeric: bool) -> Iterator[int]:
        """The unknown to eliminate next, until a dense solve of the rest is less work."""
        pending = [(self._fill(i), i) for i in self.rows]
        heapify(pending)
        while pending:
            fill, i = heappop(pending)
            if i not in self.rows or fill != self._fill(i):
                continue
            if numeric and fill > _FEW < len(self.rows) and not self._pays(i, fill):
                return
            neighbours = self._users[i].union(self.rows[i])
            yield i
            for j in neighbours:
                if j in self.rows:
                    heappush(pending, (self._fill(j), j))

    @cached_property
    def _length(self) -> int:
        """About the bits of a number in the answer, which elimination does not change."""
        return sum(bits_in(row) // len(row) for row in self._equations.values())

    def _fill(self, i: int) -> int:
        """How many entries the elimination of an unknown would change."""
        return len(self._users[i]) * (len(self.rows[i]) - (i in self.rows[i]))

    def _pays(self, i: int, fill: int) -> bool:
        """Whether eliminating an unknown takes fewer nanoseconds than its share of a dense solve.

        Where most entries would change it does not, unless the knowns are many: the entries
        would double in length.
        """
        size, bits = len(self.rows), bits_in(self.rows[i]) // len(self.rows[i])
        work = fill * (800 + bits**1.5 / 4)
        sparse = 2 * fill < size * (size + 2 * self._knowns - 2)
        return sparse and work < dense.work(size, self._knowns, bits, self._length) / size

    def eliminate(self, i: int) -> tuple[Entries, Scalar]:
        """Put an unknown's equation into the others. Returns it, and what it was divided by."""
        row, pivot = self.rows.pop(i), ONE
        if i in row:
            scale = divide(ONE, pivot := ONE - row.pop(i))
            row = {j: w * scale for j, w in row.items()}
        self._bits += bits_in(row)
        limits.check("total_digits", digits_in(self._bits), WHAT)
        users = self._users.pop(i)
        for user in users:
            add_multiple(self.rows[user], self.rows[user].pop(i), row)
        for j in row:
            if j in self._users:
                self._users[j] |= users
                self._users[j] -= {i, j}
        return row, pivot
