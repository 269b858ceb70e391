"""Weights with the structure that hypotheses ask for, and that random numbers never have."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import prod
from random import Random

from sympy import Rational

from exactprob.spaces.outcomes import Outcome, components

Row = list[Rational]


def _row(random: Random, count: int, among: Sequence[int] = ()) -> Row:
    """A random distribution, with weight at the positions ``among``, or else at all."""
    counts = [random.randint(1, 3) * (not among or i in among) for i in range(count)]
    return [Rational(n, sum(counts)) for n in counts]


def network(random: Random, outcomes: Sequence[Outcome]) -> Row:
    """The joint distribution of a random Bayesian network on the axes of some tuples."""
    cells = [components(x) for x in outcomes]
    states = [list(dict.fromkeys(axis)) for axis in zip(*cells, strict=False)]
    numbered = [[s.index(x) for s, x in zip(states, cell, strict=False)] for cell in cells]
    order = random.sample(range(len(states)), len(states))
    style = random.choice(("random", "random", "random", "parity", "copies"))
    parents = {axis: _parents(random, style, order, i) for i, axis in enumerate(order)}

    @cache
    def row(axis: int, given: tuple[int, ...]) -> Row:
        count = len(states[axis])
        if style == "random":
            return _row(random, count)
        return _row(random, count, [sum(given) % count]) if given else [Rational(1, count)] * count

    weights = [
        prod(row(a, tuple(cell[p] for p in parents[a]))[cell[a]] for a in order)
        for cell in numbered
    ]
    return [w / sum(weights) for w in weights]


def _parents(random: Random, style: str, order: list[int], i: int) -> list[int]:
    """Those of the i-th axis. In a parity, the last is the sum of the others."""
    if style == "parity":
        return order[:i] if i == len(order) - 1 else []
    return (
        order[: min(i, 1)] if style == "copies" else random.sample(order[:i], random.randint(0, i))
    )


def blocks(random: Random, height: int, width: int) -> list[Row]:
    """Rows that are equal or share no outcome. A square table of them is idempotent."""
    labels = [random.randrange(-1, width) for _ in range(width)]  # no row reaches those of -1
    labels[random.randrange(width)] = 0
    rows = {
        label: _row(random, width, [j for j in range(width) if labels[j] == label])
        for label in sorted(set(labels) - {-1})
    }
    own = labels if height == width else [-1] * height
    return [rows.get(label) or random.choice(list(rows.values())) for label in own]


def permutation(random: Random, height: int, width: int) -> list[Row]:
    """Rows with one outcome each, which differ as far as they can."""
    order = random.sample(range(width), width)
    return [_row(random, width, [order[i % width]]) for i in range(height)]
