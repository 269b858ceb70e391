"""Statistics that compare weights or outcomes. Where that depends on a symbol, they say so."""

from __future__ import annotations

from bisect import bisect_left
from functools import cmp_to_key
from itertools import accumulate
from typing import Any

from sympy import Expr

from exactprob.errors import WeightError
from exactprob.notation.expressions import WeightReader
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.spaces.states import State
from exactprob.stats.variables import number, variable
from exactprob.weights.balls.digits import sign
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.linear.terms import Terms
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.operations import divide, is_constant, is_rational, total


def modes(state: State) -> Space:
    """All the most probable outcomes."""
    weights = state.weights
    if weights.integral:
        weights = weights.contenders() if isinstance(weights, Terms) else weights
        most = max(weights.entries.values())
        return state.space.subset(sorted(i for i, w in weights.entries.items() if w == most))
    ledger = Ledger(state.conditions)
    shared = certain_sign(weights.divisor, ledger) == 1
    scalars = weights.entries if shared else weights.scalars()
    best = next(iter(scalars.values()))
    for w in scalars.values():
        best = w if certain_sign(w - best, ledger) == 1 else best
    signs = {i: certain_sign(best - w, ledger) for i, w in scalars.items()}
    if {0, 1}.issuperset(signs.values()):
        return state.space.subset(sorted(i for i, found in signs.items() if not found))
    for i in scalars:
        if certain_sign(2 * weights.at(i) - 1, ledger) == 1:
            return state.space.subset([i])
    raise depends("the mode", weights.scalars().values())


def mode(state: State) -> Outcome:
    """The one most probable outcome."""
    best = modes(state)
    if len(best) > 1:
        raise WeightError(f"the outcomes {best} tie for the mode: .modes() gives them all")
    return best[0]


def cumulative(state: State) -> State:
    """The outcomes in order, each with the probability of at most itself."""
    positions, sums = _running(state, WeightReader(state.conditions))
    weights = Vector.of(dict(enumerate(sums)), state.weights.divisor)
    return State(state.space.subset(positions), weights, state.conditions)


def cdf(state: State, x: Any) -> Expr:
    """The probability of an outcome of at most x."""
    reader, weights = WeightReader(state.conditions), state.weights
    bound = reader.weight(x) if isinstance(x, str) else number(x, reader)
    labels = state.space.labels
    if is_rational(bound) and set(map(type, labels)) == {int}:
        most = int(bound.numerator // bound.denominator)
        below = [i for i in weights.positions() if labels[i] <= most]
    else:
        values = variable(state, None, reader).items()
        below = [i for i, value in values if _compare(value, bound, reader, "the cdf") <= 0]
    return guarded(weights.sum_over(below), reader.ledger.close())


def quantile(state: State, q: object) -> Outcome:
    """The least outcome at which the cdf reaches q."""
    reader = WeightReader(state.conditions)
    level, what = reader.weight(q), "the quantile"
    if _compare(level, 0, reader, what) <= 0 or _compare(level, 1, reader, what) > 0:
        raise WeightError(f"a quantile is taken at a level above 0 and at most 1, not {q}")
    if isinstance(state.weights, Terms) and state.weights.integral and is_rational(level):
        return state.space[state.weights.first_reaching(_by_size(state.space, reader), level)]
    weights = state.weights
    if all(map(is_constant, [level, weights.divisor, *weights.entries.values()])):
        used = [i for i in _by_size(state.space, reader) if i in weights.entries]
        entries, goal = [weights.entries[i] for i in used], level * weights.divisor
        short = -sign(weights.divisor)  # the sign of a sum that falls short of the goal

        def reaches(k: int) -> bool:
            return sign(total(entries[: k + 1]) - goal) != short

        return state.space[used[bisect_left(range(len(used)), True, key=reaches)]]
    return next(  # with symbols, the sums after the answer may not compare with the level
        state.space[i]
        for i, below in zip(*_running(state, reader), strict=True)
        if _compare(divide(below, weights.divisor), level, reader, what) >= 0
    )


def _running(state: State, reader: WeightReader) -> tuple[list[int], list[Scalar]]:
    """Every position by its outcome's size, with the running sums of the entries."""
    positions, entries = _by_size(state.space, reader), state.weights.entries
    zero = state.weights.divisor * 0
    return positions, list(accumulate(entries.get(i, zero) for i in positions))


def _by_size(space: Space, reader: WeightReader) -> list[int]:
    values = [number(x, reader) for x in space]
    key: Any = values.__getitem__
    if not all(map(is_rational, values)):
        key = cmp_to_key(lambda i, j: _compare(values[i], values[j], reader, "the order"))
    return sorted(range(len(values)), key=key)


def _compare(a: Scalar, b: Scalar, reader: WeightReader, question: str) -> int:
    found = certain_sign(a - b, reader.ledger)
    if found is None:
        raise depends(question, [a - b])
    return found
