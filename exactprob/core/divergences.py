"""How far apart two distributions are, and how much two axes of one tell of each other."""

from __future__ import annotations

from typing import Any

from sympy import Abs, Add, Expr

from exactprob.core.multisets import as_distribution
from exactprob.spaces.axes import Group
from exactprob.stats import information
from exactprob.stats.information import log_base
from exactprob.weights.balls.digits import sign
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.expressions.logarithms import log_sum
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import is_constant, total


def _side_by_side(a: Any, b: Any) -> tuple[list[tuple[Scalar, Scalar]], Conditions]:
    """The two probabilities of each outcome of either distribution."""
    first, second = as_distribution(a), as_distribution(b)
    conditions = first._conditions & second._conditions
    space = first._space.union(second._space)
    left, right = first._on(space).listed(), second._on(space).listed()
    return [(left.at(i), right.at(i)) for i in range(len(space))], conditions


def kl(a: Any, b: Any, base: Any = None) -> Expr:
    """The Kullback-Leibler divergence ``Σ a log(a/b)``: in nats, or with ``base=2`` in bits.

    >>> kl("1/2|H> + 1/2|T>", "1/4|H> + 3/4|T>")
    -log(3)/2 + log(2)
    >>> kl("1/2|H> + 1/2|T>", "1|H>")
    oo
    """
    pairs, conditions = _side_by_side(a, b)
    unit, conditions = log_base(base, conditions)
    return guarded(log_sum(((v, v, w) for v, w in pairs if v), unit, finite=False), conditions)


def total_variation(a: Any, b: Any) -> Expr:
    """The largest difference between the probabilities of an event: ``Σ |a - b| / 2``.

    >>> total_variation("p|H> + (1-p)|T>", "1/2|H> + 1/2|T>")
    Abs(p - 1/2)
    """
    pairs, conditions = _side_by_side(a, b)
    gaps = [v - w for v, w in pairs]
    known = total([gap * sign(gap) for gap in gaps if is_constant(gap)])
    others = (Abs(to_sympy(gap)) for gap in gaps if not is_constant(gap))
    return guarded(Add(to_sympy(known), *others) / 2, conditions)


def mutual_information(
    joint: Any, a: Group | None = None, b: Group | None = None, given: Group = (), base: Any = None
) -> Expr:
    """The information that two axes share, or that they share once the ``given`` ones are known.

    The axes are chosen as for ``is_independent``.

    >>> mutual_information("1/2|H,H> + 1/2|T,T>", base=2)
    1
    """
    return information.mutual_information(as_distribution(joint)._state(), a, b, given, base)
