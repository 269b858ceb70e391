"""Random variables: the number that each outcome stands for, or that a function gives it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from sympy import Expr

from exactprob.display.text import label_text
from exactprob.errors import UsageError
from exactprob.notation.expressions import WeightReader
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.inputs import Kind, is_mapping, kind_of
from exactprob.spaces.outcomes import Outcome, components
from exactprob.spaces.space import Space
from exactprob.spaces.states import State
from exactprob.spaces.values import Value
from exactprob.weights.conditions.ledger import Conditions
from exactprob.weights.interface import Position, VectorLike
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar
from exactprob.weights.numbers.literals import exact_number, plain_number
from exactprob.weights.scalars.kinds import AbstractScalar
from exactprob.weights.scalars.operations import rational


class Weighing(NamedTuple):
    """The parts of a distribution or a predicate, with weights of either back end."""

    space: Space
    weights: VectorLike
    conditions: Conditions


Values = Callable[[Position], Scalar]


def variable(state: State, f: object, reader: WeightReader) -> Entries:
    """The value of a random variable at each position of a state's support."""
    value = random_variable(Weighing(*state), f, reader)
    return {i: value(i) for i in state.weights.positions()}


def random_variable(omega: Weighing, f: Any, reader: WeightReader) -> Values:
    """The value of a random variable at a position of the support.

    ``f`` is None for the outcome itself, an axis, a function, a dict, or the Weighing of a
    predicate on the same space.
    """
    if isinstance(f, Weighing):
        reader.ledger.inherit(f.conditions)
        return f.weights.at
    return omega.space.evaluated(_on_outcomes(f, omega.space, reader), omega.weights)


def _on_outcomes(f: Any, space: Space, reader: WeightReader) -> Callable[[Outcome], Scalar]:
    if f is None:
        return lambda x: number(x, reader)
    kind = kind_of(f)
    if isinstance(f, str) or (kind is Kind.SINGLE and hasattr(f, "__index__")):
        [axis] = space.axis_numbers(f)
        whole = space.width() == 1
        return lambda x: number(x if whole else components(x)[axis], reader)
    if kind is Kind.SINGLE:
        raise UsageError(f"give a function of the outcome, such as lambda x: x**2, not {f}")
    table, function = is_mapping(f), on_outcomes(f, space.axes)

    def value_at(x: Outcome) -> Scalar:
        value = function(x)
        # Text in a dict is a formula. From a function it may be a label, and is no symbol.
        readable = isinstance(value, str) and (table or plain_number(value) is not None)
        return reader.weight(value) if readable else number(value, reader)

    return value_at


def number(value: Outcome, reader: WeightReader) -> Scalar:
    """The scalar for a numeric outcome. True and False are 1 and 0."""
    if type(value) is int:
        return rational(value)
    if isinstance(value, (Expr, AbstractScalar)):
        return reader.value(value)
    if (found := exact_number(value)) is not None:
        return found
    if type(value).__name__ in ("bool", "bool_", "BooleanTrue", "BooleanFalse"):
        return ONE if value else ZERO
    remedy = (
        "for the average of multisets, write flatten(omega)"
        if isinstance(value, Value) and kind_of(value) is Kind.WEIGHTS
        else "choose an axis, or give each outcome a number with a function or a dict"
    )
    shown = label_text(value, inner=True) if isinstance(value, (str, tuple)) else repr(value)
    raise UsageError(f"{shown:.80} is not a number: {remedy}")
