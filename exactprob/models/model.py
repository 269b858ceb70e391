"""The decorator ``@model``."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR
from types import FunctionType, TracebackType
from typing import ParamSpec
from weakref import WeakSet

from exactprob.core.multisets import Distribution
from exactprob.errors import UsageError

MODELS: WeakSet[Callable[..., Distribution]] = WeakSet()
SUSPENDS = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR

P = ParamSpec("P")


def model(f: Callable[P, object]) -> Callable[P, Distribution]:
    """A function that gives the distribution of what f returns, given what it observes.

    f is ordinary Python that calls ``draw`` and ``observe``. Runs that reach the same state merge,
    and a ``while`` loop over finitely many states is solved exactly.

    >>> from exactprob import die, draw, observe
    >>> @model
    ... def larger(total):
    ...     a, b = draw(die()), draw(die())
    ...     observe(a + b == total)
    ...     return max(a, b)
    >>> larger(10)
    1/3|5> + 2/3|6>
    """
    if not isinstance(f, FunctionType) or f.__code__.co_flags & SUSPENDS:
        raise UsageError(
            f"@model goes above a def that returns its result, not {f!r:.80}: "
            "write model(lambda: ...) for anything else"
        )

    @wraps(f)
    def call(*args: P.args, **named: P.kwargs) -> Distribution:
        from exactprob.models.solving import solved  # it is slow to import

        try:
            return solved(f, args, named)
        except Exception as error:
            error.__traceback__ = _theirs(error.__traceback__)
            raise

    MODELS.add(call)
    return call


def _theirs(trace: TracebackType | None) -> TracebackType | None:
    """A traceback without the frames of this package, which would hide the user's."""
    kept: list[TracebackType] = []
    while trace is not None:
        if trace.tb_frame.f_globals.get("__package__") != __package__ or trace.tb_next is None:
            kept.append(trace)
        trace = trace.tb_next
    for part in reversed(kept):
        part.tb_next, trace = trace, part
    return trace
