"""Where a Markov chain settles, and how long that takes.

With symbols, each result assumes what makes it the only one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from exactprob.chains import reachability
from exactprob.chains.reachability import reach, reversed_edges
from exactprob.errors import SpaceError, WeightError
from exactprob.spaces.inputs import Kind, kind_of, observations_in
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import NONZERO, Conditions, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.linear.matrices import Matrix, collected
from exactprob.weights.linear.solving import cancelled_product, fixed_point
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.operations import is_constant

Needs = Callable[[int], Conditions]  # what the result for each state assumes

_CLASSES_SHOWN = 20
_SETTLED_BITS = 1024  # shorter numbers may be growing only because they are not reduced
_UNIT = -1  # the index of the constant 1 in an equation


class Chain(NamedTuple):
    """The states, the chance of each step from each, and a ledger for what is assumed."""

    states: Space
    steps: list[Entries]
    ledger: Ledger


def closed_classes(chain: Chain) -> list[Space]:
    """The sets of states that are never left."""
    states, steps, ledger = chain
    classes = reachability.closed_classes(steps)
    sure = [[j for j, w in row.items() if certain_sign(w, ledger)] for row in steps]
    if reachability.closed_classes(sure) != classes:
        raise depends("which classes are closed", (w for row in steps for w in row.values()))
    return [states.subset(members) for members in classes]


def stationary(chain: Chain) -> Vector:
    """Weights in proportion to the one stationary distribution."""
    states, steps, _ = chain
    classes = reachability.closed_classes(steps)
    if not classes:
        raise SpaceError("the chain has no states: give the channel some rows")
    if len(classes) > 1:
        shown = [str(states.subset(members)) for members in classes[:_CLASSES_SHOWN]]
        more = ", ..." if len(classes) > _CLASSES_SHOWN else ""
        raise WeightError(
            f"the stationary distribution is not unique: the chain has {len(classes):,} closed "
            f"classes, {', '.join(shown)}{more}. Keep the rows of one class, or use "
            ".absorption() for the chance of reaching each"
        )
    return Vector.of(_tree_weights(steps, range(len(steps)), classes[0][0]))


def absorption(chain: Chain) -> tuple[Space, Matrix, Needs | None]:
    """The states of the closed classes, and from each state the chance of entering at each."""
    states, steps, ledger = chain
    ends = {i: place for place, i in enumerate(_recurrent(steps, ledger))}
    solved, needs = _solved({i: row for i, row in enumerate(steps) if i not in ends}, ledger)
    rows = (
        Vector.of({ends[j]: w for j, w in solved.get(i, {i: ONE}).items()})
        for i in range(len(steps))
    )
    return states.subset(ends), collected(rows, len(ends)), needs


def absorption_time(chain: Chain) -> tuple[Vector, Needs | None]:
    """The expected steps from each state to a closed class."""
    _, steps, ledger = chain
    ends = set(_recurrent(steps, ledger))
    equations = {
        i: {j: w for j, w in row.items() if j not in ends} | {_UNIT: ONE}
        for i, row in enumerate(steps)
        if i not in ends
    }
    return _solution(equations, {}, ledger)


def positions(states: Space, targets: Any) -> set[int]:
    """Where one state stands, or each of several."""
    single = kind_of(targets) in (Kind.SINGLE, Kind.TEXT) or (
        isinstance(targets, (str, tuple)) and targets in states
    )
    chosen = [targets] if single else observations_in(targets)
    return {states.position(x, "chain's states") for x in chosen}


def hitting(chain: Chain, targets: Any) -> tuple[Vector, Needs | None]:
    """The probability from each state of ever being in a target."""
    states, steps, ledger = chain
    goals = positions(states, targets)
    hopeful = reach(reversed_edges(steps), goals, set())
    equations = {}
    for i in sorted(hopeful - goals):
        kept = {j: w for j, w in steps[i].items() if j in hopeful}
        places = {j: _UNIT if j in goals else j for j in kept}
        equations[i] = Vector(kept, ONE, False).reindexed(places).scalars()
    return _solution(equations, dict.fromkeys(goals, ONE), ledger)


def check_growth(matrix: Matrix, before: int, times: int) -> int:
    """The length of a chain's numbers, now that its steps have doubled and will grow ``times``.

    Past the transient steps, numbers that are growing go on growing in proportion.
    """
    bits = max((row.reduced().bits() for row in matrix.rows()), default=0)
    if before > _SETTLED_BITS and 2 * bits > 3 * before:
        limits.check_bits(bits * times, "this many steps", matrix.grid.count)
    return bits


def _solved(
    equations: dict[int, Entries], ledger: Ledger
) -> tuple[dict[int, Entries], Needs | None]:
    """The solution, assuming that the chain is sure to leave the states that have equations.

    With symbols comes what each state assumes, which concerns only the states that it leads to.
    """
    solved, pivots = fixed_point(equations)
    if not pivots:
        return solved, None
    before = ledger.close()
    ledger.assume(NONZERO, cancelled_product(list(pivots.values())))
    edges = [[j for j in equations.get(i, ()) if j in pivots] for i in range(max(pivots) + 1)]

    @cache
    def leaving(states: frozenset[int]) -> Conditions:
        return before.nonzero(cancelled_product([pivots[i] for i in states])) or before

    return solved, lambda i: leaving(frozenset(reach(edges, {i}, set()))) if i in pivots else before


def _solution(
    equations: dict[int, Entries], known: Entries, ledger: Ledger
) -> tuple[Vector, Needs | None]:
    """A number for each state, from equations whose only known is the constant 1."""
    solved, needs = _solved(equations, ledger)
    return Vector.of({i: row[_UNIT] for i, row in solved.items()} | known), needs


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
    scale = cancelled_product(list(pivots.values()))
    weights = {i: cancelled_product([row.get(root, ZERO), scale]) for i, row in solved.items()}
    return {root: scale} | weights


def _recurrent(steps: list[Entries], ledger: Ledger) -> list[int]:
    """The states in closed classes, assuming that no value of a symbol splits a class."""
    classes = reachability.closed_classes(steps)
    for members in classes:
        if not all(is_constant(w) for i in members for w in steps[i].values()):
            for weight in _tree_weights(steps, members, members[0]).values():
                ledger.assume(NONZERO, weight)
    return sorted(i for members in classes for i in members)
