"""Weights that are listed on a space: what statistics, displays and conversions work on."""

from __future__ import annotations

from typing import NamedTuple

from exactprob.errors import SymbolClashError
from exactprob.progress import MANY, waiting_if
from exactprob.spaces.outcomes import key_of
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import Conditions
from exactprob.weights.linear.vectors import Vector


class State(NamedTuple):
    """The parts of a multiset, a distribution or a predicate."""

    space: Space
    weights: Vector
    conditions: Conditions


def same_weights(space: Space, weights: Vector, other_space: Space, other: Vector) -> bool:
    """Whether two vectors give each label the same weight."""
    if len(weights.entries) != len(other.entries):
        return False
    try:
        with waiting_if(len(other.entries) > MANY, "comparing"):
            return weights.equals(space.adopt(other, other_space))
    except SymbolClashError:
        return False


def weights_hash(space: Space, weights: Vector) -> int:
    """A hash that ignores order, zeros, and the order of a tuple's components."""
    keys = ((key_of(space[i]), weight) for i, weight in weights.hashes())
    with waiting_if(len(weights.entries) > MANY, "hashing"):
        return hash(frozenset((frozenset(k) if isinstance(k, tuple) else k, w) for k, w in keys))
