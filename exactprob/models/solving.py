"""Merge the runs of a model where that is safe, and follow its paths where it is not."""

from __future__ import annotations

import gc
import inspect
from types import CodeType, FunctionType
from typing import Any

from exactprob.core.multisets import Distribution
from exactprob.errors import TooLargeError, UsageError, located
from exactprob.models.choices import Choices
from exactprob.models.flows import Flow
from exactprob.models.lowering import program_of
from exactprob.models.merging import Changed, Circular, Merger
from exactprob.models.paths import Paths, Unmergeable, place_of
from exactprob.models.results import distribution
from exactprob.models.surroundings import Origin, Surroundings
from exactprob.spaces.outcomes import key_of
from exactprob.weights.numbers.integers import Scalar

_YOUNG = 100_000  # new objects between two passes of the cycle collector


def solved(f: FunctionType, args: Any, named: Any) -> Distribution:
    """The distribution of one call of a model."""
    young, *older = gc.get_threshold()
    if rare := 0 < young < _YOUNG:  # the collector's passes over the states would take a third
        gc.set_threshold(_YOUNG, *older)
    try:
        result = _merged(f, args, named)
    finally:
        if rare:
            gc.set_threshold(young, *older)
    return _by_paths(f, args, named, result) if isinstance(result, str) else result


def _merged(f: FunctionType, args: Any, named: Any) -> Distribution | str:
    """The distribution, or why the runs cannot be merged."""
    if isinstance(program := program_of(f.__code__), str):
        return program
    copied, summed = set[str](), set[CodeType]()
    while True:
        merger = Merger(f, copied, summed)
        try:
            return merger.model(f, args, named)
        except Circular as circle:
            summed |= circle.args[0]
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
        with paths:
            paths.follow(lambda: f(*args, **named), keep)
    except RecursionError:
        if len(paths.taken) < 100:
            raise
        raise TooLargeError(f"{place}: the paths are too long to follow. {remedy}") from None
    finally:
        surroundings.restore()
    pairs = ((outcomes[key], w) for key, w in results.weights.items())
    return distribution(pairs, results.divisor, choices, place)
