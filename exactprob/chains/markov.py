"""Where a Markov chain settles, and how long that takes.

With symbols, each result assumes what makes it the only one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any

from exactprob.chains import reachability
from exactprob.chains.reachability import reach, reversed_edges
from exactprob.errors import SpaceError, WeightError
from exactprob.progress import progress, waiting
from exactprob.spaces.inputs import Kind, kind_of, observations_in
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import NONZERO, Conditions, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.linear.deferred import Deferred, DeferredMatrix
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.solving import Solution, cancelled_product
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.operations import divide, is_constant, is_rational
from exactprob.weights.solver.rows import Equations, is_numeric

Needs = Callable[[int], Conditions]  # what the result for each state assumes

_CLASSES_SHOWN = 20
_MANY_ENDS = 4
_SINGLE_ROWS = 8
_SETTLED_BITS = 1024  # shorter numbers may be growing only because they are not reduced
_REDUCED = ONE << 1024  # the entries of a row with a larger divisor are too slow to reduce
_UNIT = -1  # the index of the constant 1 in an equation


class Chain:
    """The states, the chance of each step from each, and a ledger for what is assumed.

    ``rows`` are the equations x = P x, each times its entry in ``scales``. That is 1, but for a
    row with a long divisor d, which stays in integers as x = d P x + (1 - d) x.
    """

    def __init__(self, states: Space, matrix: Matrix, ledger: Ledger) -> None:
        self.states, self.ledger, self._matrix = states, ledger, matrix
        if matrix.columns is not None:
            matrix = Matrix.of(matrix.rows(), len(states))
        self.rows, self.scales = list(matrix.grid.rows), [ONE] * len(states)
        for i, (row, d) in enumerate(
            zip(progress(self.rows, "rows"), matrix.divisors, strict=True)
        ):
            if d is ONE or d == 1:
                continue
            if is_rational(d) and d > _REDUCED and matrix.row(i).integral:
                self.rows[i], self.scales[i] = row | {i: row.get(i, ZERO) + 1 - d}, d
            else:
                self.rows[i] = {j: divide(w, d) for j, w in row.items()}

    @cached_property
    def steps(self) -> list[Entries]:
        """The chances, in lowest terms."""
        pairs = enumerate(zip(self.rows, self.scales, strict=True))
        return [row if d is ONE else self._matrix.row(i).scalars() for i, (row, d) in pairs]


@waiting("solving the chain")
def closed_classes(chain: Chain) -> list[Space]:
    """The sets of states that are never left."""
    states, steps = chain.states, chain.rows
    classes = reachability.closed_classes(steps)
    sure = [[j for j, w in row.items() if certain_sign(w, chain.ledger)] for row in steps]
    if reachability.closed_classes(sure) != classes:
        raise depends("which classes are closed", (w for row in steps for w in row.values()))
    return [states.subset(members) for members in classes]


@waiting("solving the chain")
def stationary(chain: Chain) -> Vector:
    """Weights in proportion to the one stationary distribution."""
    states, steps = chain.states, chain.rows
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
    weights = _tree_weights(steps, range(len(steps)), root := classes[0][0])
    if set(map(id, chain.scales)) != {id(ONE)}:
        scales = chain.scales
        weights = {i: w * divide(scales[i], scales[root]) for i, w in weights.items()}
    return Vector.of(weights)


@waiting("solving the chain")
def absorption(chain: Chain) -> tuple[Space, Matrix, Needs | None]:
    """The states of the closed classes, and from each state the chance of entering at each."""
    ends = {i: place for place, i in enumerate(_recurrent(chain))}
    equations = {i: row for i, row in enumerate(chain.rows) if i not in ends}
    solved: Callable[[], Solution]
    alone = min(len(ends) // _MANY_ENDS, _SINGLE_ROWS)  # rows that are found sooner one by one
    if alone and is_numeric(equations):
        solved, needs, spare = cache(lambda: Solution(equations)), None, iter(range(alone))
    else:
        solution, needs = _solved(equations, chain.ledger)
        solved, spare = lambda: solution, iter(range(0))

    def mixture(start: Vector) -> Vector | None:
        if start.integral and next(spare, None) is not None:
            return _entered(equations, start, ends)
        return None

    shape = len(chain.rows), len(ends)
    matrix = DeferredMatrix(lambda i: solved().vector(i, ends), mixture, shape)
    return chain.states.subset(ends), matrix, needs


def _entered(equations: Equations, start: Vector, ends: dict[int, int]) -> Vector:
    """The weight that arrives at each end, from the equations for the visits to each state."""
    steps = defaultdict(dict, equations)
    visits = _arrivals(steps, sorted(reach(steps, start.entries, set())))
    for i, w in start.scalars().items():
        visits[i][_UNIT] = w
    solution = Solution(visits)
    return Vector.of({place: solution[i][_UNIT] for i, place in ends.items() if i in visits})


@waiting("solving the chain")
def absorption_time(chain: Chain) -> tuple[Vector, Needs | None]:
    """The expected steps from each state to a closed class."""
    ends = set(_recurrent(chain))
    equations = {
        i: {j: w for j, w in row.items() if j not in ends} | {_UNIT: chain.scales[i]}
        for i, row in enumerate(chain.rows)
        if i not in ends
    }
    return _for_each_state(equations, chain.ledger)


def positions(states: Space, targets: Any) -> set[int]:
    """Where one state stands, or each of several."""
    single = kind_of(targets) in (Kind.SINGLE, Kind.TEXT) or (
        isinstance(targets, (str, tuple)) and targets in states
    )
    chosen = [targets] if single else observations_in(targets)
    return {states.position(x, "chain's states") for x in chosen}


@waiting("solving the chain")
def hitting(chain: Chain, targets: Any) -> tuple[Vector, Needs | None]:
    """The probability from each state of ever being in a target."""
    goals = positions(chain.states, targets)
    hopeful = reach(reversed_edges(chain.rows), goals, set())
    equations = {
        i: row if hopeful.issuperset(row) else {j: w for j, w in row.items() if j in hopeful}
        for i, row in enumerate(chain.rows)
        if i in hopeful
    }
    return _for_each_state(equations | {i: {_UNIT: ONE} for i in goals}, chain.ledger)


def check_growth(matrix: Matrix, before: int, times: int) -> int:
    """The length of a chain's numbers, now that its steps have doubled and will grow ``times``.

    Past the transient steps, numbers that are growing go on growing in proportion.
    """
    bits = max((row.reduced().bits() for row in matrix.rows()), default=0)
    if before > _SETTLED_BITS and 2 * bits > 3 * before:
        limits.check_bits(bits * times, "this many steps", matrix.grid.count)
    return bits


def _solved(equations: Equations, ledger: Ledger) -> tuple[Solution, Needs | None]:
    """The solution, assuming that the chain is sure to leave the states that have equations.

    With symbols comes what each state assumes, which concerns only the states that it leads to.
    """
    solution, before = Solution(equations), ledger.close()
    if solution.numeric:
        return solution, None
    determinants = solution.determinants
    distinct = {id(w): w for w in determinants.values()}
    ledger.assume(NONZERO, cancelled_product(list(distinct.values())))

    @cache
    def leaving(keys: frozenset[int]) -> Conditions:
        return before.nonzero(cancelled_product([distinct[key] for key in keys])) or before

    def needs(i: int) -> Conditions:
        reached = reach(defaultdict(dict, equations), [i], set()) if determinants else set()
        return leaving(frozenset(id(determinants[j]) for j in reached & determinants.keys()))

    return solution, needs


def _for_each_state(equations: Equations, ledger: Ledger) -> tuple[Vector, Needs | None]:
    """A number for each state, from equations whose only known is the constant 1."""
    solution, needs = _solved(equations, ledger)
    weights = Deferred(
        lambda i: solution[i].get(_UNIT, ZERO), lambda: progress(equations, "states")
    )
    return weights, needs


def _arrivals(steps: list[Entries] | Equations, states: Iterable[int]) -> Equations:
    """The chance of the step into each of some states from each, which lead to no others."""
    arrivals: Equations = {i: {} for i in states}
    for i in arrivals:
        for j, w in steps[i].items():
            arrivals[j][i] = w
    return arrivals


def _tree_weights(steps: list[Entries], states: Iterable[int], root: int) -> Entries:
    """Stationary weights on states that all lead to the root and to no other states.

    With symbols, they are scaled as in the Markov chain tree theorem: a weight vanishes just
    where some state does not lead to its own, and all vanish where there are two closed classes.
    """
    arrivals = _arrivals(steps, states)
    del arrivals[root]
    solution = Solution(arrivals, whole=True)
    weights = {root: ONE} | {i: solution.expanded(i).get(root, ZERO) for i in arrivals}
    if solution.numeric:
        return weights
    scale = cancelled_product(list(solution.determinants.values()))
    return {i: cancelled_product([w, scale]) for i, w in weights.items()}


def _recurrent(chain: Chain) -> list[int]:
    """The states in closed classes, assuming that no value of a symbol splits a class."""
    steps, ledger = chain.rows, chain.ledger
    classes = reachability.closed_classes(steps)
    for members in classes:
        if not all(is_constant(w) for i in members for w in steps[i].values()):
            for weight in _tree_weights(steps, members, members[0]).values():
                ledger.assume(NONZERO, weight)
    return sorted(i for members in classes for i in members)
