"""A channel from a space to itself, as a Markov chain."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from exactprob.chains.reachability import closed_classes, reach, reversed_edges
from exactprob.core.multisets import Distribution, normalised
from exactprob.core.predicates import Predicate
from exactprob.core.rows import Rows
from exactprob.core.variables import whole_number
from exactprob.errors import SpaceError, WeightError
from exactprob.spaces.inputs import Kind, kind_of, observations_in
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import NONZERO, Conditions, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.linear.matrices import Matrix, collected
from exactprob.weights.linear.solving import fixed_point
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, product
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.operations import is_constant

_NO_STATE = "a chain needs a row for every state, but {} is not in the channel's domain"
_CLASSES_SHOWN = 20
_SETTLED_BITS = 1024  # shorter numbers may be growing only because they are not reduced
_UNIT = -1  # the index of the constant 1 in an equation


class Markov(Rows):
    """The operations of a chain. With symbols, each result assumes what makes it the only one."""

    __slots__ = ()

    def _square(self) -> Matrix:
        return self._domain.adopt_columns(self._matrix, self._codomain, _NO_STATE)

    def _steps(self) -> tuple[list[Entries], Ledger]:
        """The chance of each step from each state, and what they assume."""
        return [row.scalars() for row in self._square().rows()], Ledger(self._using())

    def iterate(self: Any, n: int) -> Any:
        """The channel for n steps, by repeated squaring.

        >>> from exactprob import Channel
        >>> Channel({0: "1/2|0> + 1/2|1>", 1: "1|1>"}).iterate(10)(0)
        1/1024|0> + 1023/1024|1>
        """
        n, states = whole_number(n, "the number of steps"), self._domain
        step = self._make(states, states, self._square(), self._conditions, self._gaps)
        result = self._make(states, states, states.diagonal(), self._conditions)
        done, bits = 0, 0
        for bit in bin(n)[2:]:
            result, done = result.after(result), 2 * done
            if bit == "1":
                result, done = step.after(result), done + 1
            if states.is_open and done >= 2 * len(states):
                bits = _check_growth(result._matrix, bits, n // done)
        return result

    def closed_classes(self) -> list[Space]:
        """The sets of states that the chain, once in them, visits for ever and never leaves.

        >>> from exactprob import Channel
        >>> Channel({0: "1|0>", 1: "1/2|0> + 1/2|2>", 2: "1|3>", 3: "1|2>"}).closed_classes()
        [{0}, {2, 3}]
        """
        steps, ledger = self._steps()
        classes = closed_classes(steps)
        sure = [[j for j, w in row.items() if certain_sign(w, ledger)] for row in steps]
        if closed_classes(sure) != classes:
            raise depends("which classes are closed", (w for row in steps for w in row.values()))
        return [self._domain.subset(members) for members in classes]

    def stationary(self) -> Distribution:
        """The distribution that a step leaves as it is. More than one is an error.

        >>> from exactprob import Channel
        >>> Channel({"a": "(1-p)|a> + p|b>", "b": "q|a> + (1-q)|b>"}).stationary()
        q/(p + q)|a> + p/(p + q)|b>
        """
        steps, ledger = self._steps()
        classes = closed_classes(steps)
        if not classes:
            raise SpaceError("the chain has no states: give the channel some rows")
        if len(classes) > 1:
            shown = [str(self._domain.subset(members)) for members in classes[:_CLASSES_SHOWN]]
            more = ", ..." if len(classes) > _CLASSES_SHOWN else ""
            raise WeightError(
                f"the stationary distribution is not unique: the chain has {len(classes):,} closed "
                f"classes, {', '.join(shown)}{more}. Keep the rows of one class, or use "
                ".absorption() for the chance of reaching each"
            )
        weights = Vector.of(_tree_weights(steps, range(len(steps)), classes[0][0]))
        return normalised(self._domain, weights, ledger.close(), "no state of {} has weight")

    def absorption(self: Any) -> Any:
        """The channel from each state to the state at which it enters a closed class.

        Where each closed class is one absorbing state, that is where the chain ends.

        >>> from exactprob import Channel
        >>> ruin = Channel({0: "1|0>", 1: "2/3|0> + 1/3|2>", 2: "2/3|1> + 1/3|3>", 3: "1|3>"})
        >>> ruin.absorption()(1)
        6/7|0> + 1/7|3>
        """
        steps, ledger = self._steps()
        ends = {i: place for place, i in enumerate(_recurrent(steps, ledger))}
        solved, needs = _solved({i: row for i, row in enumerate(steps) if i not in ends}, ledger)
        rows = (
            Vector.of({ends[j]: w for j, w in solved.get(i, {i: ONE}).items()})
            for i in range(len(steps))
        )
        matrix = collected(rows, len(ends))
        result = self._make(self._domain, self._domain.subset(ends), matrix, ledger.close())
        result._row_needs = needs
        return result

    def absorption_time(self) -> Predicate:
        """The expected number of steps from each state until it is in a closed class.

        >>> from exactprob import Channel
        >>> Channel({"try": "p|done> + (1-p)|try>", "done": "1|done>"}).absorption_time()
        1/p|try> + 0|done>
        """
        steps, ledger = self._steps()
        ends = set(_recurrent(steps, ledger))
        equations = {
            i: {j: w for j, w in row.items() if j not in ends} | {_UNIT: ONE}
            for i, row in enumerate(steps)
            if i not in ends
        }
        return _solution(self._domain, equations, {}, ledger)

    def hitting(self, targets: Iterable[Outcome]) -> Predicate:
        """The probability from each state of ever being in one of a set of states.

        >>> from exactprob import Channel
        >>> Channel({0: "1/2|1> + 1/2|2>", 1: "1|0>", 2: "1|2>"}).hitting({1})
        1/2|0> + 1|1> + 0|2>
        """
        steps, ledger = self._steps()
        single = kind_of(targets) in (Kind.SINGLE, Kind.TEXT) or (
            isinstance(targets, (str, tuple)) and targets in self._domain
        )
        chosen = [targets] if single else observations_in(targets)
        goals = {self._domain.position(x, "chain's states") for x in chosen}
        hopeful = reach(reversed_edges(steps), goals, set())
        equations = {}
        for i in sorted(hopeful - goals):
            kept = {j: w for j, w in steps[i].items() if j in hopeful}
            places = {j: _UNIT if j in goals else j for j in kept}
            equations[i] = Vector(kept, ONE, False).reindexed(places).scalars()
        return _solution(self._domain, equations, dict.fromkeys(goals, ONE), ledger)


def _check_growth(matrix: Matrix, before: int, times: int) -> int:
    """The length of a chain's numbers, now that its steps have doubled and will grow ``times``.

    Past the transient steps, numbers that are growing go on growing in proportion.
    """
    bits = max((row.reduced().bits() for row in matrix.rows()), default=0)
    if before > _SETTLED_BITS and 2 * bits > 3 * before:
        limits.check_bits(bits * times, "this many steps", matrix.grid.count)
    return bits


def _solved(
    equations: dict[int, Entries], ledger: Ledger
) -> tuple[dict[int, Entries], Callable[[int], Conditions] | None]:
    """The solution, assuming that the chain is sure to leave the states that have equations.

    With symbols comes what each state assumes, which concerns only the states that it leads to.
    """
    solved, pivots = fixed_point(equations)
    if not pivots:
        return solved, None
    before = ledger.close()
    ledger.assume(NONZERO, product(list(pivots.values())))
    edges = [[j for j in equations.get(i, ()) if j in pivots] for i in range(max(pivots) + 1)]

    @cache
    def leaving(states: frozenset[int]) -> Conditions:
        return before.nonzero(product([pivots[i] for i in states])) or before

    return solved, lambda i: leaving(frozenset(reach(edges, {i}, set()))) if i in pivots else before


def _solution(
    states: Space, equations: dict[int, Entries], known: Entries, ledger: Ledger
) -> Predicate:
    """A number for each state, from equations whose only known is the constant 1."""
    solved, needs = _solved(equations, ledger)
    weights = Vector.of({i: row[_UNIT] for i, row in solved.items()} | known)
    result = Predicate._make(states, weights, ledger.close())
    if needs is not None:
        result._reader = lambda i: guarded(weights.at(i), needs(i))
    return result


def _tree_weights(steps: list[Entries], states: Iterable[int], root: int) -> Entries:
    """Stationary weights on states that all lead to the root and to no other states.

    With symbols, they are scaled as in the Markov chain tree theorem: a weight vanishes just
    where some state does not lead to its own, and all vanish where there are two closed classes.
    """
    arrivals: dict[int, Entries] = {i: {} for i in states}
    for i in arrivals:
        for j, w in steps[i].items():
            arrivals[j][i] = w
    del arrivals[root]
    solved, pivots = fixed_point(arrivals)
    scale = product(list(pivots.values()))
    return {root: scale} | {i: row.get(root, ZERO) * scale for i, row in solved.items()}


def _recurrent(steps: list[Entries], ledger: Ledger) -> list[int]:
    """The states in closed classes, assuming that no value of a symbol splits a class."""
    classes = closed_classes(steps)
    for members in classes:
        if not all(is_constant(w) for i in members for w in steps[i].values()):
            for weight in _tree_weights(steps, members, members[0]).values():
                ledger.assume(NONZERO, weight)
    return sorted(i for members in classes for i in members)
