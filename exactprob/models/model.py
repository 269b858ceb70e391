"""``@model``: merge the runs of a function where that is safe, and follow its paths where not."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from types import CodeType, FunctionType, TracebackType
from typing import Any, ParamSpec

from exactprob.core.multisets import Distribution
from exactprob.errors import TooLargeError, UsageError, located
from exactprob.models.choices import Choices
from exactprob.models.flows import Flow
from exactprob.models.lowering import SUSPENDS, program_of
from exactprob.models.merging import MODELS, Changed, Merger
from exactprob.models.paths import Paths, Unmergeable
from exactprob.models.results import distribution
from exactprob.models.surroundings import Origin, Surroundings, place_of
from exactprob.spaces.outcomes import key_of
from exactprob.weights.numbers.integers import Scalar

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
        try:
            result = _merged(f, args, named)
            return _by_paths(f, args, named, result) if isinstance(result, str) else result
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


def _merged(f: FunctionType, args: Any, named: Any) -> Distribution | str:
    """The distribution, or why the runs cannot be merged."""
    if isinstance(program := program_of(f.__code__), str):
        return program
    copied: set[str] = set()
    while True:
        merger = Merger(f, copied)
        try:
            return merger.model(f, args, named)
        except Changed as change:
            name, place, local, _ = change.args[0]
            if not local or name in copied:
                return f"it changes {name} ({place}), which is not its own"
            copied.add(name)
        except Unmergeable as why:
            return " at ".join(why.args[:2])
        finally:
            merger.surroundings.restore()


def _by_paths(f: FunctionType, args: Any, named: Any, why: str) -> Distribution:
    """The definition: the function runs as it is, once for each path."""
    place, surroundings, choices = place_of(f.__code__), Surroundings(), Choices()
    surroundings.add_function(f)
    for name, value in (
        inspect.signature(f, follow_wrapped=False).bind(*args, **named).arguments.items()
    ):
        surroundings.add(value, Origin(name, place))
    results, outcomes = Flow(), dict[object, object]()

    def drawing(code: CodeType) -> None:
        if code in surroundings.cached:
            raise UsageError(
                f"{place_of(code)}: {code.co_name} draws, so it cannot be cached: one run would "
                "get the draws of another. Take the cache away, since calls are remembered anyway"
            )

    def keep(x: Any, weight: Scalar, divisor: int) -> None:
        if weight:
            with located(f"{place}: the result of the model"):
                outcomes.setdefault(key := key_of(x), x)
            results.add([(key, weight)], divisor)
        surroundings.restore()

    remedy = f"The runs of {f.__name__} cannot be merged, since {why}. Change that"
    paths = Paths(choices, drawing, remedy, shown=True)
    try:
        paths.follow(lambda: f(*args, **named), keep)
    except RecursionError:
        if len(paths.taken) < 100:
            raise
        raise TooLargeError(f"{place}: the paths are too long to follow. {remedy}") from None
    finally:
        surroundings.restore()
    pairs = ((outcomes[key], w) for key, w in results.weights.items())
    return distribution(pairs, results.divisor, choices, place)
