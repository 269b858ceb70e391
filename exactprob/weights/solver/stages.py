"""Symbolic values as stages, ``x[i] = a + b x[next]``, so that a long chain is not multiplied out.

The next unknown is one that all paths from i pass, unless they end first. The stages of a
protocol that repeats a round are then short, and equal from round to round.
"""

from __future__ import annotations

from collections.abc import Container

from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import ONE, ZERO
from exactprob.weights.scalars.factorials import Tally
from exactprob.weights.scalars.formulas.formula import shaped
from exactprob.weights.scalars.formulas.nesting import unnested
from exactprob.weights.scalars.formulas.nodes import Simplices
from exactprob.weights.solver.rows import WHAT, Equations
from exactprob.weights.solver.sharing import Shared

_LOOK_AHEAD = 16  # the stages within which paths have to meet


class Stages:
    """Each solved unknown in the knowns and at most one other unknown, as normal forms."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._rows: Equations = {}
        self._next: dict[int, int] = {}
        self._depth: dict[int, int] = {}
        self._expanded: Equations = {}
        self._written: Equations = {}
        self._counted: set[int] = set()
        self._kept, self._multiplied, self._terms = Tally(WHAT), Tally(WHAT), 0

    def add(self, i: int, row: Entries) -> None:
        """Keep the stage of an unknown."""
        self._rows[i], self._depth[i] = row, 0
        for j, w in row.items():
            if j in self._rows:
                self._next[i], self._depth[i] = j, self._depth[j] + 1
            if id(w) not in self._counted:
                self._counted.add(id(w))
                self._kept.add([w])

    def substituted(self, equations: Equations) -> Equations:
        """Equations in which only one solved unknown is left."""
        exits = {j for row in equations.values() for j in row if j in self._rows}
        if len(exits) < 2:
            return equations
        last = self._meeting(exits)
        values = {j: self.expanded(j) if last is None else self._until(j, last) for j in exits}
        return {i: self._put(row, values) for i, row in equations.items()}

    def _meeting(self, exits: set[int]) -> int | None:
        """The first unknown that the stages of some all reach. A final stage need not."""
        front = {j for j in exits if j in self._next} or {max(exits)}
        for _ in range(_LOOK_AHEAD):
            if len(front) == 1:
                return front.pop()
            if not (deepest := max(map(self._depth.__getitem__, front))):
                break
            front = {self._next[j] if self._depth[j] == deepest else j for j in front}
        return None

    def _until(self, i: int, last: int) -> Entries:
        if i == last:
            return {i: ONE}
        row, i = self._rows[i], self._next.get(i, last)
        while i != last:
            row, i = self._put(row, {i: self._rows[i]}), self._next.get(i, last)
        return row

    def _put(self, row: Entries, values: Equations) -> Entries:
        plus, times = self._shared.plus, self._shared.times
        found: Entries = {}
        for j, w in row.items():
            for k, v in values[j].items() if j in values else ((j, ONE),):
                term = w if v is ONE else v if w is ONE else times(w, v)
                found[k] = plus(found[k], term) if k in found else term
        return found

    def _path(self, i: int, known: Container[int] = ()) -> list[int]:
        path = [i]
        while path[-1] in self._next and path[-1] not in known:
            path.append(self._next[path[-1]])
        return path

    def expanded(self, i: int) -> Entries:
        """An unknown in the knowns alone, as normal forms."""
        for j in reversed(self._path(i, self._expanded)):
            if j not in self._expanded:
                self._expanded[j] = self._put(self._rows[j], self._expanded)
                self._multiplied.add(self._expanded[j].values())
        return self._expanded[i]

    def written(self, i: int, simplices: Simplices) -> Entries:
        """An unknown in the knowns alone, factored if that is predicted to be shorter."""
        above = []  # far from the end, a stage with no knowns only multiplies the next
        while i not in self._written and len(self._rows[i]) == 1 and self._depth[i] > _LOOK_AHEAD:
            above.append(i)
            i = self._next[i]
        if i not in self._written:
            self._written[i] = self._summed(i, simplices)
        for j in reversed(above):
            link = shaped(self._rows[j][i], simplices)
            self._written[j], i = {k: link * w for k, w in self._written[i].items()}, j
        return self._written[i]

    def _summed(self, i: int, simplices: Simplices) -> Entries:
        path = self._path(i)
        rows = [self._rows[j] for j in path]
        links = [row[j] for row, j in zip(rows, path[1:], strict=False)] + [ONE]
        found = {}
        for k in {k: None for row in rows for k in row if k not in self._rows}:
            w = unnested(
                [(row.get(k, ZERO), b) for row, b in zip(rows, links, strict=True)], simplices
            )
            self._terms += 0 if w is None else len(path)
            limits.check("terms", self._terms, WHAT, "Put in numbers for some symbols", so_far=True)
            found[k] = shaped(self.expanded(i)[k], simplices) if w is None else w
        return found
