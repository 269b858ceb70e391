"""Counts without a bound: values that a model can add up and return, but never look at.

Nothing in the model depends on such a count. So, given the state in which its loop ended, it is
independent of all else, and a variable can hold its law in place of its value.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from numbers import Integral
from types import CellType
from typing import Any, NamedTuple, NoReturn

from exactprob.chains.reachability import reach, reversed_edges
from exactprob.errors import TooLargeError
from exactprob.models.paths import CURRENT
from exactprob.weights.limits import limits
from exactprob.weights.linear.solving import cancelled_product, fixed_point
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar
from exactprob.weights.scalars.operations import reciprocal

# A cell, which of a loop's counters is meant, and a factor. The cell stands for one pass through
# the loop. It holds the ``Chain``, and the state in which that ended or None while it runs.
Term = tuple[CellType, int, int]


class Chain:
    """The moves of a loop from state 0, each with its target, what it adds, and its weight."""

    def __init__(self, place: str, names: str) -> None:
        self.moves: dict[int, list[tuple[int, Sequence[Any], Scalar]]] = {}
        self.refused, self.place, self.names = False, place, names

    def refuse(self) -> NoReturn:
        """Raise, in a way that the model cannot catch."""
        self.refused = True
        error = TooLargeError(
            f"{self.place}: the model has infinitely many states, since {self.names} grows "
            "without end. Only add whole numbers >= 0 to it and return it alone, for a "
            "distribution with .cdf(k), or bound it, as in n = min(n + 1, 100)"
        )
        if paths := CURRENT.get(None):
            paths.halted = paths.halted or error
        raise error

    def edges(self) -> list[Entries]:
        """The weight from each state to each next one."""
        size = 1 + max(j for row in self.moves.values() for j, _, _ in row)
        edges: list[Entries] = [{} for _ in range(size)]
        for i, row in self.moves.items():
            for j, _, w in row:
                edges[i][j] = edges[i].get(j, ZERO) + w
        return edges

    @cached_property
    def arriving(self) -> dict[int, Entries]:
        """For each state that leads to some ends, the weight that arrives at each of them."""
        edges = self.edges()
        ends = {i: {i: ONE} for i in range(len(edges)) if i not in self.moves}
        hopeful = reach(reversed_edges(edges), ends, set())
        rows = {i: {j: w for j, w in edges[i].items() if j in hopeful} for i in hopeful - {*ends}}
        return fixed_point(rows)[0] | ends


class Tally:
    """A known integer plus what some loops have added. Any other use than a sum is refused."""

    __slots__ = ("known", "terms")

    def __init__(self, known: int, *terms: Term) -> None:
        self.known, self.terms = known, terms

    def __add__(self, other: Any) -> Tally:
        if type(other) is not Tally:
            return Tally(self.known + self._whole(other), *self.terms)
        terms = {(id(cell), k): (cell, k, times) for cell, k, times in self.terms}
        for cell, k, times in other.terms:
            terms[id(cell), k] = cell, k, times + terms.get((id(cell), k), (0,))[-1]
        return Tally(self.known + other.known, *terms.values())

    def __sub__(self, other: Any) -> Tally:
        return self + -self._whole(other)

    def __mul__(self, other: Any) -> Tally | int:
        if (n := self._whole(other)) < 0:
            self.refuse()
        return n and Tally(n * self.known, *((cell, k, n * times) for cell, k, times in self.terms))

    def _whole(self, x: Any) -> int:
        return int(x) if isinstance(x, Integral) else self.refuse()

    def refuse(self, *_: object) -> NoReturn:
        """The error for any other use. It names a loop that is still running, if there is one."""
        chain: Chain = max(self.terms, key=is_running)[0].cell_contents[0]
        chain.refuse()

    __radd__, __rmul__, __getattr__ = __add__, __mul__, refuse
    __class__ = property(refuse)  # which isinstance asks for


for _name in vars(int).keys() - vars(Tally).keys() - {"__new__", "__getattribute__"}:
    if _name.startswith("__"):
        setattr(Tally, _name, Tally.refuse)


def is_running(term: Term) -> bool:
    """Whether the loop of a term has yet to end."""
    return term[0].cell_contents[1] is None


def parts(x: Tally | int) -> tuple[int, tuple[Term, ...]]:
    """The known part of a count, and its terms."""
    return (x, ()) if type(x) is int else (x.known, x.terms)  # type: ignore[union-attr]


class _Pass(NamedTuple):
    """The rest of one pass through a loop, with a factor for each counter that matters."""

    chain: Chain
    end: int
    state: int
    factors: tuple[tuple[int, int], ...]


def _passes(x: Tally | int) -> tuple[_Pass, ...]:
    factors: dict[Any, list[tuple[int, int]]] = defaultdict(list)
    for cell, k, times in parts(x)[1]:
        factors[(id(cell), *cell.cell_contents)].append((k, times))
    return tuple(_Pass(chain, end, 0, tuple(some)) for (_, chain, end), some in factors.items())


def as_moves(results: Iterable[tuple[Any, Scalar]], some: Tally) -> list[dict[Any, Scalar]]:
    """A chain that adds up to a random count, as ``from_chain`` takes it, with its start first.

    A state is the passes still to make, and how much to take off since the sum began below 0.
    """
    states: list[tuple[int, tuple[_Pass, ...]]] = [(0, ())]
    numbers, rows = {states[0]: 0}, [defaultdict[Any, Scalar](lambda: ZERO)]

    def move(amount: int, passes: tuple[_Pass, ...], w: Scalar) -> None:
        if amount < 0 and not passes:
            some.refuse()
        state = max(-amount, 0), passes
        if numbers.setdefault(state, len(states)) == len(states):
            states.append(state)
        rows[-1][numbers[state], max(amount, 0)] += w

    for x, w in results:
        if type(x) not in (int, Tally):
            some.refuse()
        move(parts(x)[0], _passes(x), w)
    while len(rows) < len(states):
        owed, (first, *rest) = states[len(rows)]
        chain, end, i, factors = first
        limits.check("states", len(states), f"{chain.place}: the count of this loop", so_far=True)
        rows.append(defaultdict(lambda: ZERO))
        for j, amounts, w in chain.moves[i]:
            if ahead := chain.arriving.get(j, {}).get(end):  # the move is given that end
                x = sum(times * amounts[k] for k, times in factors)
                on = () if j == end else (first._replace(state=j),)
                # What came before the loop goes last, so that loops in a row share their states.
                passes = (*_passes(x), *on) if i else (*on, *_passes(x))
                w = cancelled_product([w, ahead, reciprocal(chain.arriving[i][end])])
                move(parts(x)[0] - owed, (*passes, *rest), w)
    return [*rows]
