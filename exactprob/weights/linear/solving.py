"""Solve ``x = A x + b`` exactly, where A holds the chances of steps that do not go on for ever."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from operator import add

from exactprob.progress import progress
from exactprob.weights.limits import digits_in, limits
from exactprob.weights.linear.vectors import Entries, Places, Vector
from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar, product
from exactprob.weights.scalars.formulas.formula import normal, shaped, simplices_in
from exactprob.weights.scalars.formulas.nodes import Simplices
from exactprob.weights.scalars.operations import divide
from exactprob.weights.solver import dense
from exactprob.weights.solver.components import components
from exactprob.weights.solver.eliminating import Eliminated
from exactprob.weights.solver.lumping import lumps
from exactprob.weights.solver.rows import (
    WHAT,
    Equations,
    add_multiple,
    bits_in,
    is_numeric,
)
from exactprob.weights.solver.sharing import Shared
from exactprob.weights.solver.stages import Stages


def fixed_point(equations: Equations) -> tuple[Equations, Entries]:
    """Every unknown of a ``Solution`` multiplied out, and its determinants."""
    solution = Solution(equations)
    return {i: solution.expanded(i) for i in progress(equations, "states")}, solution.determinants


def cancelled_product(values: list[Scalar]) -> Scalar:
    """The product of pivots and solutions, without the divisors that only elimination brought."""
    return shaped(product(list(map(normal, values))), simplices_in(values))


class Solution:
    """Each unknown as a combination of the knowns.

    ``equations[i][j]`` is the coefficient of x[j] in x[i]. An index with no equation is a known.
    Unknowns that lead to each other are solved together, after those that they lead to, and
    those that are sure to be equal are solved once.

    ``determinants`` has the symbolic factors of det(1 - A), each at one unknown of its component.
    Merging within a component leaves a divisor of its factor, with the same zeros where A has no
    negative entry. ``whole`` keeps the factors whole.
    """

    def __init__(self, equations: Equations, whole: bool = False) -> None:
        self._equations = equations
        self.numeric = is_numeric(equations)
        self._whole = whole
        self._numbers: Equations = {}
        self._unread: dict[int, Eliminated] = {}
        self._bits = 0
        self._same: dict[int, int] = {}  # a known or an unknown that stands for a solved unknown
        self._met: dict[Hashable, list[int]] = {}
        self._determinants: Entries = {}
        for members in progress(components(equations), "components solved"):
            if len(members) > 1 or (i := members[0]) in (row := equations[i]):
                self._cycle(members)
            elif not self._passes_on(i, row):
                self._step(i, row)

    def __getitem__(self, i: int) -> Entries:
        """One unknown, in the form that is predicted to be shortest."""
        i = self._same.get(i, i)
        if self.numeric or i not in self._equations:
            return self.expanded(i)
        self._read(i)
        return self._stages.written(i, self._simplices)

    def vector(self, i: int, places: Places) -> Vector:
        """One unknown with its knowns at other places. Long numbers are not reduced."""
        source = self._unread.get(i := self._same.get(i, i))
        if source is None or not self.numeric:
            return Vector.of({places[j]: w for j, w in self[i].items()})
        row = Vector.of({places[j]: w for j, w in source[i].items()}, common=True)
        return Vector(row.entries, row.divisor * source.below, True)

    def expanded(self, i: int) -> Entries:
        """One unknown, multiplied out."""
        i = self._same.get(i, i)
        if i not in self._equations:
            return {i: ONE}
        self._read(i)
        return self._numbers[i] if self.numeric else self._shaped(self._stages.expanded(i))

    @cached_property
    def determinants(self) -> Entries:
        """The factors of det(1 - A). Equal components have the same object."""
        distinct = self._shaped({id(w): w for w in self._determinants.values()})
        return {i: distinct[id(w)] for i, w in self._determinants.items()}

    @cached_property
    def _shared(self) -> Shared:
        return Shared()

    @cached_property
    def _stages(self) -> Stages:
        return Stages(self._shared)

    @cached_property
    def _simplices(self) -> Simplices:
        return simplices_in(self._shared.formulas)

    def _shaped(self, row: Entries) -> Entries:
        return {j: shaped(w, self._simplices) for j, w in row.items()}

    def _read(self, i: int) -> None:
        """Keep the value of an unknown, if it has only been eliminated so far."""
        if source := self._unread.get(i):
            self._keep({i: {j: divide(w, source.below) for j, w in source[i].items()}})
            self._unread.pop(i, None)

    def _renamed(self, row: Entries) -> Entries:
        """As ``_merged``, where the weights are shared already or need not be."""
        return row if self._same.keys().isdisjoint(row) else self._merged(row)

    def _merged(self, row: Entries) -> Entries:
        """A row of shared weights, on the indices that stand for its own."""
        same, one = self._same, self._shared.one
        merged: Entries = {}
        for j, w in row.items():
            j = same.get(j, j)
            merged[j] = self._shared.sum(merged[j], one(w)) if j in merged else one(w)
        return merged

    def _passes_on(self, i: int, row: Entries) -> bool:
        """Let an unknown stand for another index, if its row is a single 1."""
        if len(row) == 1:
            for j, w in row.items():
                if isinstance(w, RATIONAL) and w == 1:
                    self._same[i] = self._same.get(j, j)
                    return True
        return False

    def _step(self, i: int, row: Entries) -> None:
        """Solve an unknown that does not lead back to itself."""
        if self._passes_on(i, row := self._merged(row)):
            return
        [first] = self._met.setdefault(frozenset(zip(row, map(id, row.values()), strict=True)), [i])
        if first == i:
            self._keep(self._substituted({i: row}))
        else:
            self._same[i] = first

    def _cycle(self, members: list[int]) -> None:
        """Solve unknowns that all lead to each other."""
        may_repeat = 2 * len(members) <= len(self._equations)
        merged = self._merged if may_repeat or not self.numeric else self._renamed
        rows = {i: merged(self._equations[i]) for i in members}
        if may_repeat and self._copied(rows, members):
            return
        exits = [j for row in rows.values() for j in row if j not in rows]
        totals = (sum(row.values()) for row in rows.values())
        if self.numeric and len(set(exits)) == 1 and all(total == 1 for total in totals):
            self._same |= dict.fromkeys(members, exits[0])
            return
        # A line, a ring or a tree is eliminated faster than it is searched for equal unknowns.
        webbed = sum(map(len, rows.values())) - len(exits) > 2 * len(rows)
        if webbed and (len(rows) > dense.SMALL if self.numeric else not self._whole):
            plus = add if self.numeric else self._shared.sum
            for head, *others in map(sorted, lumps(rows, plus, self._shared.one)):
                self._same |= dict.fromkeys(others, head)
            rows = {i: self._renamed(row) for i, row in rows.items() if i not in self._same}
        rows = self._substituted(rows)
        if self.numeric and dense.is_small(rows):
            self._keep(dense.solved_small(rows))
            return
        source = Eliminated(rows, self.numeric)
        self._unread |= dict.fromkeys(rows, source)
        if not isinstance(source.determinant, RATIONAL):
            self._determinants[members[0]] = source.determinant

    def _copied(self, rows: Equations, members: list[int]) -> bool:
        """Take the values of an earlier component with the same equations, if there is one."""
        names = {i: (place,) for place, i in enumerate(members)}
        key = tuple((*map(names.get, row, row), *map(id, row.values())) for row in rows.values())
        if (first := self._met.setdefault(key, members)) is not members:
            self._same |= {i: self._same.get(j, j) for i, j in zip(members, first, strict=True)}
            if first[0] in self._determinants:
                self._determinants[members[0]] = self._determinants[first[0]]
        return first is not members

    def _substituted(self, rows: Equations) -> Equations:
        """Rows with the values of the solved unknowns put in."""
        if self._unread:
            for j in self._unread.keys() & set[int]().union(*rows.values()):
                self._read(j)
        if not self.numeric:
            return self._stages.substituted(rows)
        if not self._numbers:
            return rows
        found = {}
        for i, row in rows.items():
            own = found[i] = {j: w for j, w in row.items() if j not in self._numbers}
            for j in row.keys() - own.keys():
                add_multiple(own, row[j], self._numbers[j])
        return found

    def _keep(self, solved: Equations) -> None:
        if self.numeric:
            self._numbers |= solved
            self._bits += sum(map(bits_in, solved.values()))
            limits.check("total_digits", digits_in(self._bits), WHAT, so_far=True)
        else:
            for i, row in solved.items():
                self._stages.add(i, row)
