"""Independent draws, with exactly the stated probabilities."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from numbers import Integral
from random import Random
from typing import Any

from exactprob.errors import UsageError
from exactprob.progress import progress, waiting
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import in_order
from exactprob.spaces.states import State
from exactprob.weights.balls.sampling import sampler
from exactprob.weights.limits import limits
from exactprob.weights.numbers.literals import whole_number
from exactprob.weights.scalars.comparing import depends
from exactprob.weights.scalars.operations import is_constant

IN_MODEL = ContextVar("in a model", default=False)

Sampler = Callable[[object, object], list[Outcome]]


@waiting("sampling")
def sampler_for(state: State) -> Sampler:
    """The function from n and a seed to n draws, which are the same for equal distributions."""
    outcomes = in_order(state.space.support(state.weights))
    weights, positions = state.weights, list(map(state.space.position, outcomes))
    if not weights.integral and not all(map(is_constant, weights.scalars().values())):
        raise depends("a sample", weights.scalars().values())
    draw = sampler(lambda places: (weights.near(i, places) for i in positions), len(positions))

    def sample(n: object, seed: object) -> list[Outcome]:
        count, source = whole_number(n, "the size of a sample"), source_of(seed)
        limits.check("entries", count, "this sample")
        return [outcomes[draw(source)] for _ in progress(range(count), "draws")]

    return sample


def source_of(seed: Any) -> Random:
    """The generator that a seed stands for."""
    if isinstance(seed, Random):
        return seed
    if seed is None and IN_MODEL.get():
        raise UsageError("a model needs every outcome, not a random one: write draw(omega)")
    if seed is None or isinstance(seed, (str, bytes)):
        return Random(seed)
    if isinstance(seed, Integral):
        return Random(int(seed))
    raise UsageError(f"a seed is an integer, text or a random.Random, not {seed!r:.80}")
