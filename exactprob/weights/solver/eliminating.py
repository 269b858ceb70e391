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
from exactprob.weights.scalars.operations import reciprocal
from exactprob.weights.solver import dense
from exactprob.weights.solver.rows import WHAT, Equations, add_multiple, bits_in, knowns_in

_FEW = 8  # so few unknowns, or so few entries to change, are never worth a dense solve


class Eliminated:
    """Each unknown in the knowns, worked out when it is read, and times ``below``.

    With symbols, ``determinant`` is det(1 - A).
    """

    def __init__(self, equations: Equations, numeric: bool) -> None:
        self._steps: dict[int, tuple[int, Entries]] = {}  # each in the unknowns that were left
        self._tally, self._bits = Tally(WHAT), 0
        if not numeric and (found := dense.solved_in_polynomials(equations)):
            self._solved, self.below = found
            self.determinant = self.below
            return
        system, pivots = _System(equations), []
        for turn, i in enumerate(progress(system.order(numeric), "states eliminated")):
            row, pivot = system.eliminate(i)
            self._steps[i] = turn, row
            pivots.append(pivot)
        self.determinant = ONE if numeric else product(pivots)
        last = dense.solved(system.rows) if system.rows else {i: self._steps.pop(i)[1]}
        # Over the denominator of those, the rest are nearly integers, which need no long gcd.
        self.below = common_multiple(
            {w.denominator for row in last.values() for w in row.values() if numeric}
        )
        self._solved = {i: {j: w * self.below for j, w in row.items()} for i, row in last.items()}

    def __getitem__(self, i: int) -> Entries:
        needed, pending = dict[int, tuple[int, Entries]](), [i]
        while pending:
            if (j := pending.pop()) in self._steps and j not in needed:
                needed[j] = self._steps[j]
                pending += needed[j][1]
        for j in progress(sorted(needed, key=needed.__getitem__, reverse=True), "states solved"):
            own: Entries = {}
            for k, w in needed[j][1].items():
                add_multiple(own, w, self._solved.get(k, {k: self.below}))
            self._tally.add(own.values())
            self._bits += bits_in(own)
            limits.check("total_digits", digits_in(self._bits), WHAT, so_far=True)
            self._solved[j] = own
            self._steps.pop(j, None)
        return self._solved[i]


class _System:
    """The equations that are left, with the equations that use each unknown."""

    def __init__(self, equations: Equations) -> None:
        self.rows = {i: dict(row) for i, row in equations.items()}
        self._users: dict[int, set[int]] = {i: set() for i in equations}
        for i, row in equations.items():
            for j in row:
                if j != i and j in equations:
                    self._users[j].add(i)
        self._equations, self._bits = equations, 0

    def order(self, numeric: bool) -> Iterator[int]:
        """The unknown to eliminate next, until a dense solve of the rest is less work."""
        yield from self._cheap()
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

    def _cheap(self) -> Iterator[int]:
        """The unknowns that change few entries, in rounds that take no two neighbours.

        A line of states is halved in each round, so that only a few of its numbers get long.
        """
        touched = set(self.rows)
        while touched:
            candidates, touched = sorted(self.rows.keys() & touched), set()
            for i in candidates:
                if i not in touched and self._fill(i) <= _FEW:
                    touched.update(self._users[i], self.rows[i])
                    yield i

    @cached_property
    def _knowns(self) -> int:
        return len(knowns_in(self._equations))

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
            scale = reciprocal(pivot := ONE - row.pop(i))
            row = {j: w * scale for j, w in row.items()}
        self._bits += bits_in(row)
        limits.check("total_digits", digits_in(self._bits), WHAT, so_far=True)
        users = self._users.pop(i)
        for user in map(self.rows.__getitem__, users):
            add_multiple(user, user.pop(i), row)
        for j in row:
            if others := self._users.get(j):
                others |= users
                others -= {i, j}
        return row, pivot
