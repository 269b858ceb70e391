"""How far apart two distributions are, and how much two axes of one tell of each other."""

from __future__ import annotations

from typing import Any

from sympy import Expr

from exactprob.core.multisets import as_distribution
from exactprob.progress import waiting
from exactprob.spaces.axes import Group
from exactprob.stats import information
from exactprob.stats.information import log_base
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions
from exactprob.weights.interface import VectorLike


def _side_by_side(a: Any, b: Any) -> tuple[VectorLike, VectorLike, Conditions]:
    """The weights of two distributions, on the outcomes of either."""
    first, second = as_distribution(a), as_distribution(b)
    space = first._space.union(second._space)
    return first._on(space), second._on(space), first._conditions & second._conditions


def kl(a: Any, b: Any, base: Any = None) -> Expr:
    """The Kullback-Leibler divergence ``Σ a log(a/b)``: in nats, or with ``base=2`` in bits.

    >>> kl("1/2|H> + 1/2|T>", "1/4|H> + 3/4|T>")
    -log(3)/2 + log(2)
    >>> kl("1/2|H> + 1/2|T>", "1|H>")
    oo
    """
    with waiting("comparing"):
        v, w, conditions = _side_by_side(a, b)
        unit, conditions = log_base(base, conditions)
        return guarded(information.divergence(v, w, unit), conditions)


def total_variation(a: Any, b: Any) -> Expr:
    """The largest difference between the probabilities of an event: ``Σ |a - b| / 2``.

    >>> total_variation("p|H> + (1-p)|T>", "1/2|H> + 1/2|T>")
    Abs(p - 1/2)
    """
    with waiting("comparing"):
        v, w, conditions = _side_by_side(a, b)
        return guarded(v.distance(w) / 2, conditions)


def mutual_information(
    joint: Any, a: Group | None = None, b: Group | None = None, given: Group = (), base: Any = None
) -> Expr:
    """The information that two axes share, or that they share once the ``given`` ones are known.

    The axes are chosen as for ``is_independent``.

    >>> mutual_information("1/2|H,H> + 1/2|T,T>", base=2)
    1
    """
    tau = as_distribution(joint)
    unit, conditions = log_base(base, tau._conditions)
    found = information.mutual_information(tau._space, tau._weights, a, b, given, unit)
    return guarded(found, conditions)
