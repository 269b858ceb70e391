"""The weights of merged runs, and where they end up in a chain of states."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from math import log2
from typing import Any

from exactprob.models.choices import Choices
from exactprob.weights.conditions.ledger import NONZERO, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.linear.solving import cancelled_product, fixed_point
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, common_multiple
from exactprob.weights.scalars.operations import divide, is_rational, total
from exactprob.weights.solver.components import components

_START = -1  # the index of the constant 1 in an equation


class Flow:
    """Weights of states over one whole divisor, so that rationals add as integers."""

    __slots__ = ("divisor", "weights")

    def __init__(self, weights: dict[Any, Scalar] | None = None, divisor: Scalar = ONE) -> None:
        self.weights, self.divisor = weights or {}, divisor

    @staticmethod
    def of(chances: dict[Any, Scalar]) -> Flow:
        """The flow with these weights, which may be fractions."""
        vector = Vector.of(chances, common=all(map(is_rational, chances.values())))
        return Flow(vector.entries, vector.divisor)

    def chances(self) -> dict[Any, Scalar]:
        """Each weight over the divisor."""
        return {state: divide(w, self.divisor) for state, w in self.weights.items()}

    def rational(self) -> bool:
        """Whether every weight is a rational."""
        return all(map(is_rational, self.weights.values()))

    def add(self, weights: Iterable[tuple[Hashable, Scalar]], divisor: Scalar) -> None:
        """Add weights that are over a divisor of their own."""
        if not self.weights:
            self.divisor = ONE * divisor
        elif divisor != self.divisor:
            shared = self.divisor.gcd(divisor)
            mine, theirs = divisor // shared, self.divisor // shared
            if mine != 1:
                self.weights = {state: w * mine for state, w in self.weights.items()}
                self.divisor *= mine
            if theirs != 1:
                weights = [(state, w * theirs) for state, w in weights]
        own = self.weights
        for state, w in weights:
            own[state] = own[state] + w if state in own else w

    def mapped(self, f: Callable[[Any], Hashable]) -> Flow:
        """The flow of a function of the state."""
        image = Flow()
        image.add([(f(state), w) for state, w in self.weights.items()], self.divisor)
        return image

    def join(self, other: Flow) -> Flow:
        """This flow, with another added to it. The other is not to be used again."""
        if not self.weights:
            self.weights, self.divisor = other.weights, other.divisor
        elif other.weights:
            self.add(other.weights.items(), other.divisor)
        return self


Expand = Callable[[Any], tuple[Flow, Flow]]


def repeated(flow: Flow, rows: dict[Any, Flow], times: int, what: str) -> Flow:
    """A flow after many steps, by repeated squaring. A state without a row stays as it is."""

    def pushed(flow: Flow) -> Flow:
        after = Flow()
        for state, w in flow.weights.items():
            row = rows.get(state) or Flow({state: ONE})
            after.add([(target, w * x) for target, x in row.weights.items()], row.divisor)
        return Flow(after.weights, after.divisor * flow.divisor)

    divisor = common_multiple({row.divisor for row in rows.values()})
    limits.check_bits(int(log2(int(divisor)) * times), what, len(rows))
    while times:
        flow = pushed(flow) if times % 2 else flow
        if times := times // 2:
            rows = {state: pushed(row) for state, row in rows.items()}
    return flow


def settled(
    start: Entries, steps: list[Entries | None], choices: Choices
) -> tuple[Entries, Scalar]:
    """The weight that arrives at each end of a chain, and the weight that never arrives.

    An end has None for its steps. Steps that total less than 1 lose weight to observations.
    """
    edges = [row or {} for row in steps]
    arrived = {i: [w] for i, w in start.items()}
    ends: Entries = {}
    endless: list[Scalar] = []
    for members in reversed(components(dict(enumerate(edges)))):
        inflow = {i: total(arrived.pop(i)) for i in members if i in arrived}
        first, inside = members[0], set(members)
        if steps[first] is None:
            ends[first] = inflow[first]
        elif all(inside.issuperset(edges[i]) for i in members):
            if all(edges[i] and total(list(edges[i].values())) == 1 for i in members):
                endless += inflow.values()
            elif first in edges[first] or len(members) > 1:
                _visits(inflow, {i: edges[i] for i in members}, choices)  # for its conditions
        else:
            cyclic = len(members) > 1 or first in edges[first]
            visits = _visits(inflow, {i: edges[i] for i in members}, choices) if cyclic else inflow
            for i, times in visits.items():
                for j, w in edges[i].items():
                    if j not in inside:
                        arrived.setdefault(j, []).append(times * w)
    return ends, total(endless) if endless else ZERO


def _visits(inflow: Entries, steps: dict[int, Entries], choices: Choices) -> Entries:
    """The expected visits to states that all lead to each other, and are left in the end."""
    if len(steps) == 1:
        ((i, row),) = steps.items()
        leaving = cancelled_product([ONE - row[i]])
        visits, pivots = {i: divide(inflow[i], leaving)}, {i: leaving}
    else:
        equations: dict[int, Entries] = {i: {} for i in steps}
        for i, row in steps.items():
            for j in row.keys() & steps.keys():
                equations[j][i] = row[j]
        for i, w in inflow.items():
            equations[i][_START] = w
        solved, pivots = fixed_point(equations)
        visits = {i: row[_START] for i, row in solved.items()}
    if not all(map(is_rational, pivots.values())):
        ledger = Ledger()
        ledger.assume(NONZERO, cancelled_product(list(pivots.values())))
        choices.assume(ledger.close())
    return visits


def explored(
    start: Flow,
    expand: Expand,
    choices: Choices,
    watch: Callable[[list[Any]], Iterable[Any]],
) -> tuple[Flow, Scalar]:
    """What leaves a chain that finds its own states, and the weight that stays for ever.

    ``expand`` gives, for one state, the flow to the next states and the flow that leaves.
    ``watch`` goes through the list of states while it grows.
    """
    states, numbers = list(start.weights), {(False, s): i for i, s in enumerate(start.weights)}
    rows: dict[int, Entries] = {}
    for state in watch(states):
        row = rows[numbers[False, state]] = {}
        for leaves, flow in zip((False, True), expand(state), strict=True):
            for target, w in flow.chances().items():
                size = len(numbers)
                number = numbers.setdefault((leaves, target), size)
                row[number] = w
                if number == size and not leaves:
                    states.append(target)
    steps = [rows.get(i) for i in range(len(numbers))]
    ends, endless = settled(dict(enumerate(start.weights.values())), steps, choices)
    targets = [target for _, target in numbers]
    left = Flow.of({targets[i]: w for i, w in ends.items()})
    left.divisor *= start.divisor
    return left, divide(endless, start.divisor)
