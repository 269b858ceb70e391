"""The parts of fits and approximate values, for saving them. Nothing here is for users."""

from __future__ import annotations

from typing import Any

from exactprob.learning.em.approximations import (
    Approximate,
    ApproximateChannel,
    ApproximateDistribution,
)
from exactprob.learning.em.fits import Fit, Step


def whole_bounds(w: Approximate) -> tuple[int, int]:
    """The bounds in units of the last guard place, as the constructor takes them."""
    return w._low, w._high


def entries_of(value: ApproximateDistribution | Step) -> tuple[Any, ...]:
    """Every probability by position: for a step, row after row of each table."""
    return tuple(value._entries)


def rows_of(e: ApproximateChannel) -> tuple[ApproximateDistribution | None, ...]:
    """The rows by position, with None for one that is undefined."""
    return e._rows


def tables_of(step: Step) -> tuple[Any, ...]:
    """The tables, exact or approximate, in the order of the model's start."""
    return tuple(step._tables.values())


def arguments_of(fit: Fit) -> dict[str, Any]:
    """The data, the start and the options that ``em`` was given."""
    return {**fit._model.arguments, **fit._given}
