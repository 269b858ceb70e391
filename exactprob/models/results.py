"""The distribution of what the runs of a model return."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, cast

from sympy import false, true

from exactprob.core import internal
from exactprob.core.multisets import Distribution
from exactprob.core.reading import short_text
from exactprob.counts.internal import from_chain, law_of
from exactprob.errors import WeightError, ZeroProbabilityError, located
from exactprob.models.choices import Choices
from exactprob.models.paths import Forever
from exactprob.models.tallies import Tally, as_moves
from exactprob.spaces.outcomes import Outcome, key_of
from exactprob.spaces.space import Space, SpaceBuilder, in_order
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.operations import divide, total


def distribution(
    results: Iterable[tuple[Outcome, Scalar]], divisor: Scalar, choices: Choices, place: str
) -> Distribution:
    """Results with their weights over a divisor, given the observations."""
    results = list(results)
    if endless := [(x, w) for x, w in results if type(x) is Forever]:
        chance = short_text(divide(ONE * total([w for _, w in endless]), divisor))
        before = ", before the observations rescale it" * choices.observed
        raise WeightError(
            f"{endless[0][0].place}: the model never ends, with probability {chance}{before}: "
            "give every run a way out, or drop those that have none with observe"
        )
    if tallies := [x for x, _ in results if type(x) is Tally]:
        return cast(Distribution, _count(results, tallies[0], divisor, choices, place))
    builder, sums = SpaceBuilder(), dict[int, list[Scalar]]()
    with located(f"{place}: the result of the model"):
        for x, w in results:
            position = builder.add(bool(x) if x is true or x is false else x)
            sums.setdefault(position, []).append(ONE * w)
    found = builder.space()
    truths = all(type(x) is bool for x in found)
    space = Space((True, False) if truths else tuple(in_order(found)))
    entries = {space.index[key_of(found[i])]: total(ws) for i, ws in sums.items()}
    vector, conditions = Vector.of(entries, divisor), choices.conditions()
    if not choices.observed:
        return internal.make_kets(Distribution, space, vector.reduced(), conditions)
    vector, whole = vector.normalised()
    assumed = conditions.nonzero(whole)
    if assumed is None:
        raise ZeroProbabilityError(
            f"{place}: the observations of the model have probability 0, so they cannot be "
            f"conditioned on: {choices.unknown or 'check them'}"
        )
    return internal.make_kets(Distribution, space, vector, assumed)


def _count(
    results: list[tuple[Outcome, Scalar]],
    some: Tally,
    divisor: Scalar,
    choices: Choices,
    place: str,
) -> Any:
    """The distribution of a count. If that has a bound after all, it is an ordinary one."""
    which = distribution(enumerate(w for _, w in results), divisor, choices, place)
    chances = internal.weights(which).scalars()
    moves = as_moves([(results[i][0], w) for i, w in chances.items()], some)
    omega = from_chain(moves[0], moves, internal.conditions(which))
    top = law_of(omega).top
    return omega if top is None else omega | set(law_of(omega).head())
