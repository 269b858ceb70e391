"""Random variables: the number that each outcome stands for, or that a function gives it."""

from __future__ import annotations

from typing import Any

from sympy import Expr

from exactprob.display.text import label_text
from exactprob.errors import UsageError
from exactprob.notation.expressions import WeightReader
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.inputs import Kind, is_mapping, kind_of
from exactprob.spaces.outcomes import Outcome, components
from exactprob.spaces.states import State
from exactprob.spaces.values import Value
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar
from exactprob.weights.numbers.literals import exact_number, plain_number


def variable(state: State, f: Any, reader: WeightReader) -> Entries:
    """The value of a random variable at each position of a state's support.

    ``f`` is None for the outcome itself, an axis, a function, a dict, or the State of a predicate
    on the same space.
    """
    space, support = state.space, state.weights.entries
    if f is None:
        return {i: number(space[i], reader) for i in support}
    if isinstance(f, State):
        reader.ledger.inherit(f.conditions)
        return {i: f.weights.at(i) for i in support}
    kind = kind_of(f)
    if isinstance(f, str) or (kind is Kind.SINGLE and hasattr(f, "__index__")):
        [axis] = space.axis_numbers(f)
        whole = space.width() == 1
        return {
            i: number(space[i] if whole else components(space[i])[axis], reader) for i in support
        }
    if kind is Kind.SINGLE:
        raise UsageError(f"give a function of the outcome, such as lambda x: x**2, not {f}")
    table = is_mapping(f)
    function = on_outcomes(f, space.axes)
    values = {i: function(space[i]) for i in support}
    for i, value in values.items():
        # Text in a dict is a formula. From a function it may be a label, and is no symbol.
        readable = isinstance(value, str) and (table or plain_number(value) is not None)
        values[i] = reader.weight(value) if readable else number(value, reader)
    return values


def number(value: Outcome, reader: WeightReader) -> Scalar:
    """The scalar for a numeric outcome. True and False are 1 and 0."""
    if isinstance(value, Expr):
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
