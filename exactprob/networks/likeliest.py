"""The likeliest joint states: elimination in which a sum keeps only its largest term."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from exactprob.errors import ZeroProbabilityError
from exactprob.networks.evidence import read_evidence
from exactprob.networks.graphs import Graph
from exactprob.networks.inference import Factors
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import in_order
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.operations import divide

# A weight, and a number with a digit for the state of each variable. The higher code wins a tie.
Choice = tuple[Scalar, int]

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
    factors = Factors(graph, tables, evidence, ())
    factors.plan.check_room(factors.bits, integers=False)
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
    arrays = [  # a variable's own table comes at its number, and has it as its last axis
        numpy.asarray(entry(array, numpy.array(codes.get(k, 0), dtype=object)))
        for k, array in enumerate(factors.arrays)
    ]
    [best] = factors.plan.contract(arrays)
    factors.rows_needed(tuple(hidden) if best.choices else ())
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
