"""The likeliest joint states: elimination in which a sum keeps only its largest term."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf, log
from typing import Any

from exactprob.errors import ZeroProbabilityError
from exactprob.networks.elimination import (
    FLOAT,
    REMEDY,
    WHAT,
    Array,
    Factor,
    Plan,
    Semiring,
    arranged,
    on_machine_numbers,
    term_by_term,
)
from exactprob.networks.evidence import read_evidence
from exactprob.networks.graphs import Graph
from exactprob.networks.inference import Factors, rows_needed
from exactprob.networks.narrowing import States, narrowed, narrowed_sizes, possible_states
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import in_order
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.operations import divide

# A weight, and a number with a digit for the state of each variable. The higher code wins a tie.
Choice = tuple[Scalar, int]

_BY_FLOATS = 20_000  # nanoseconds that a table must cost before floats are worth a pass
_ROUNDING = 1e-14  # far above the relative error that a logarithm or an addition brings
_MOST_RIVALS = 16
_QUESTION = "which states are the most probable"


class _Best:
    """The choices that may be the best: one, unless symbols leave their order open."""

    __slots__ = ("choices", "select")

    def __init__(self, choices: list[Choice], select: Callable[[list[Choice]], list[Choice]]):
        self.choices, self.select = choices, select

    def __add__(self, other: _Best) -> _Best:
        return _Best(self.select(self.choices + other.choices), self.select)

    def __mul__(self, other: _Best) -> _Best:
        both = [(v * w, i + j) for v, i in self.choices for w, j in other.choices]
        return _Best(both if len(both) < 2 else self.select(both), self.select)


def likeliest(graph: Graph, given: Any, assumed: Conditions) -> dict[str, Outcome]:
    """The states of the variables that are not observed. A tie goes to the least, by name."""
    import numpy

    evidence, tables = read_evidence(graph, (), given), range(len(graph.variables))
    factors = Factors(graph, tables, evidence)
    plan, rivals = Plan(factors.scopes, (), graph.sizes), {}
    if factors.integers and plan.cost > _BY_FLOATS * len(tables):
        rivals = _rivals(factors.listed(), graph.sizes)
        scopes = [narrowed(factor, rivals)[0] for factor in factors.listed()]
        plan = Plan(scopes, (), narrowed_sizes(graph.sizes, rivals))
    factors.checked(plan)
    ledger = Ledger(assumed & evidence.conditions)
    select = _largest if factors.integers else partial(_unbeaten, ledger)
    entry = numpy.frompyfunc(lambda w, code: _Best([(w, code)] if w else [], select), 2, 1)
    hidden = [v for v in tables if v not in evidence.observed]
    codes: dict[int, list[int]] = {}
    unit = 1
    for v in sorted(hidden, key=lambda v: graph.variables[v].name, reverse=True):
        states = graph.variables[v].states
        digits = {states.position(x): k for k, x in enumerate(reversed(in_order(states)))}
        codes[v], unit = [unit * digits[i] for i in range(len(states))], unit * len(states)
    arrays = []
    for k, (scope, array) in enumerate(factors.listed()):
        # A variable's own table comes at its number, and has it as its last axis.
        own = numpy.array(codes.get(k, 0), dtype=object)
        if rivals:
            own = narrowed((scope, numpy.broadcast_to(own, array.shape)), rivals)[1]
        arrays.append(numpy.asarray(entry(narrowed((scope, array), rivals)[1], own)))
    [best] = plan.contract(arrays)
    rows_needed(graph, tables, evidence, tuple(hidden) if best.choices else ())
    if not best.choices:
        raise ZeroProbabilityError(
            f"the evidence has probability 0, so no states explain it: check {given!r:.300}"
        )
    if len(best.choices) > 1:
        raise depends(_QUESTION, (w for w, _ in best.choices))
    [(_, code)], found = best.choices, {}
    for v in reversed(codes):
        digit = max(c for c in codes[v] if c <= code)
        found[v], code = graph.variables[v].states[codes[v].index(digit)], code - digit
    return {graph.variables[v].name: found[v] for v in hidden}


def _rivals(factors: list[Factor], sizes: list[int]) -> States:
    """The states of the worlds that are best to within rounding, by logarithms in floats.

    If every world is impossible, any one of them will show that.
    """
    import numpy

    anywhere = {v: numpy.arange(size) == 0 for v, size in enumerate(sizes)}
    states = possible_states(factors, ())
    if 0 in (sizes := narrowed_sizes(sizes, states)):
        return anywhere
    scopes, arrays = zip(*(narrowed(factor, states) for factor in factors), strict=True)
    plan = Plan(scopes, (), sizes, on_machine_numbers).improved()
    plan.check_room(FLOAT)
    limits.check("entries", sum(step.size for step in plan.steps) * FLOAT / 4, WHAT, REMEDY)
    logs = [numpy.reshape([log(int(w)) if w else -inf for w in x.flat], x.shape) for x in arrays]
    bests = plan.marginals(logs, _MAXIMA)
    if (best := bests[0].max()) == -inf:
        return anywhere
    least = best - (best + 1) * len(logs) * _ROUNDING
    for v, k in {v: k for k, scope in enumerate(scopes) for v in scope}.items():
        stay = states.setdefault(v, numpy.ones(sizes[v], dtype=bool))
        stay[stay.nonzero()] = arranged((scopes[k], bests[k]), (v,), _MAXIMA) >= least
    return states


def _largest_sums(x: Array, y: Array) -> Array:
    import numpy

    return term_by_term(x, y, numpy.add, numpy.maximum)


_MAXIMA = Semiring(lambda x, axes: x.max(axes, keepdims=True), _largest_sums)


def _largest(choices: list[Choice]) -> list[Choice]:
    return choices and [max(choices)]


def _unbeaten(ledger: Ledger, choices: list[Choice]) -> list[Choice]:
    """The choices that no other one evidently beats wherever their own weight is not zero."""

    def beats(a: Choice, b: Choice) -> bool:
        order = certain_sign(divide(ONE * a[0], ONE * b[0]) - 1, ledger)
        order = certain_sign(a[0] - b[0], ledger) if order is None else order
        return order == 1 or (order == 0 and a[1] > b[1])

    kept: list[Choice] = []
    for new in choices:
        if not any(beats(old, new) for old in kept):
            kept = [*(old for old in kept if not beats(new, old)), new]
        if len(kept) > _MOST_RIVALS:
            raise depends(_QUESTION, (w for w, _ in kept))
    return kept
