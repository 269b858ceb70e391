"""Entropy, and how the axes of a joint distribution depend on each other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import chain
from typing import Any, TypeGuard

from sympy import Expr

from exactprob.notation.expressions import WeightReader
from exactprob.progress import waiting
from exactprob.spaces.axes import Group, compared
from exactprob.spaces.space import Space
from exactprob.spaces.states import State
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.interface import Position, VectorLike
from exactprob.weights.linear.vectors import Entries, Places, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.expressions.logarithms import log_sum

Axes = list[int]


@waiting("entropy")
def entropy(space: Space, weights: VectorLike, given: Group, base: Scalar | None) -> Expr:
    """``-Σ P(x,z) log(P(x,z) / P(z))``, where z is on the ``given`` axes."""
    axes = [] if given == () else space.axis_numbers(given)
    if not _is_integral(weights):
        z = _marginal(space, weights, axes)
        return -weights.log_sum(lambda x: (weights.at(x), z(x)), base)
    whole, counts = weights.divisor, weights.entries.values()
    if not axes:
        terms = ((k * n, ONE, n) for n, k in Counter(counts).items())
        return log_sum(terms, base, over=(whole, ONE, whole))
    sums, places = _sums(space, weights, axes)
    pairs = Counter((n, sums[places[i]]) for i, n in weights.entries.items())
    return log_sum(((k * n, m, n) for (n, m), k in pairs.items()), base, over=(whole, ONE, ONE))


def divergence(v: VectorLike, w: VectorLike, base: Scalar | None) -> Expr:
    """``Σ v log(v / w)``."""
    if _is_integral(v) and _is_integral(w):
        pairs = Counter((n, w.entries.get(i, ZERO)) for i, n in v.entries.items())
        terms = ((k * n, n, m) for (n, m), k in pairs.items())
        return log_sum(terms, base, over=(v.divisor, v.divisor, w.divisor))
    return v.log_sum(lambda x: (v.at(x), w.at(x)), base, finite=False)


def _is_integral(weights: VectorLike) -> TypeGuard[Vector]:
    """Whether the weights are integers over one divisor, so that they need not be reduced."""
    return isinstance(weights, Vector) and weights.integral


@waiting("comparing")
def is_independent(
    state: State, a: Group | None, b: Group | None, given: Group, identically: bool = False
) -> bool:
    """Whether P(x,y,z) P(z) = P(x,z) P(y,z) everywhere."""
    # Where the cells with weight agree, they leave no weight for the other cells to lack.
    ledger, undecided = Ledger(state.conditions), []
    space, weights, *axes = _on_axes(state.space, state.weights, a, b, given)
    for together, apart in map(_dependence(space, weights, *axes), weights.listed().entries):
        found = certain_sign(gap := together - apart, ledger)
        if found or (found is None and identically):
            return False
        if found is None:
            undecided.append(gap)
    if undecided:
        remedy = ", or pass identically=True to ask about all values at once"
        raise depends("independence", undecided, remedy)
    return True


@waiting("mutual information")
def mutual_information(
    space: Space,
    weights: VectorLike,
    a: Group | None,
    b: Group | None,
    given: Group,
    base: Scalar | None,
) -> Expr:
    """``Σ P(x,y,z) log(P(x,y,z) P(z) / (P(x,z) P(y,z)))``."""
    space, weights, x, y, z = _on_axes(space, weights, a, b, given)
    if not _is_integral(weights):
        return weights.log_sum(_dependence(space, weights, x, y, z), base)
    whole, cells = weights.divisor, weights.entries
    (known, k), (first, f), (second, s) = (_sums(space, weights, v) for v in (z, x + z, y + z))
    if all(n * known[k[i]] == first[f[i]] * second[s[i]] for i, n in cells.items()):
        return log_sum([], base)
    # The same as four entropies, which have far fewer long numbers to factor.
    times = Counter(chain(cells.values(), known.values()))
    times.subtract(Counter(chain(first.values(), second.values())))
    return log_sum(((t * n, n, ONE) for n, t in times.items() if t), base, over=(whole, whole, ONE))


def _sums(space: Space, weights: Vector, axes: Axes) -> tuple[Entries, Places]:
    """The integers of a marginal, over the same divisor, and the place of each outcome in it."""
    places = space.project(axes)[1]
    return weights.reindexed(places).entries, places


def _marginal(space: Space, weights: VectorLike, axes: Axes) -> Callable[[Position], Scalar]:
    """At each outcome, the probability of its components on some axes."""
    return weights.pooled(space.project(axes)[1]) if axes else lambda _: ONE


def _dependence(
    space: Space, weights: VectorLike, x: Axes, y: Axes, z: Axes
) -> Callable[[Position], tuple[Scalar, Scalar]]:
    """At each (x, y, z), the products P(x,y,z) P(z) and P(x,z) P(y,z)."""
    known, first, second = (_marginal(space, weights, axes) for axes in (z, x + z, y + z))
    return lambda i: (weights.at(i) * known(i), first(i) * second(i))


def _on_axes(
    space: Space, weights: VectorLike, a: Group | None, b: Group | None, given: Group
) -> tuple[Space, VectorLike, Axes, Axes, Axes]:
    """The marginal on three groups of axes, and the numbers that they have in it."""
    groups = compared(a, b, given, space.axes, space.width())
    kept = sorted(axis for group in groups for axis in group)
    if len(kept) < space.width():
        space, places = space.project(kept)
        weights = weights.reindexed(places)
    x, y, z = ([kept.index(axis) for axis in group] for group in groups)
    return space, weights, x, y, z


def log_base(base: Any, conditions: Conditions) -> tuple[Scalar | None, Conditions]:
    """The base of a logarithm as a scalar, or None for e, and the conditions with its own."""
    reader = WeightReader(conditions)
    return None if base is None or base == "e" else reader.weight(base), reader.ledger.close()
