"""How a user's function is called on an outcome: whole, by components, or by axis name."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple

from exactprob.display.text import label_text
from exactprob.errors import SpaceError, UsageError
from exactprob.spaces.axes import Axes
from exactprob.spaces.inputs import is_mapping, misplaced
from exactprob.spaces.outcomes import Outcome, as_argument, components, key_of

OnOutcomes = Callable[[Outcome], Any]


class _Parameters(NamedTuple):
    """Names that take a value by position, and how many must; names that take one by keyword."""

    positional: tuple[str, ...]
    required: int
    starred: bool
    keywords: tuple[str, ...] = ()


def on_outcomes(f: Any, axes: Axes = None) -> OnOutcomes:
    """A function of one outcome, from a mapping or from any callable.

    Parameters that are named after the ``axes`` get those components. Otherwise a function with
    several parameters, or with ``*args``, gets the components in order, and any other the outcome.

    >>> on_outcomes(lambda *dice: 6 in dice)((1, 6))
    True
    >>> on_outcomes(lambda blue: blue, ("red", "blue"))((1, 6))
    6
    """
    if type(f) is not FunctionType and is_mapping(f):
        return _looking_up(f)
    if not callable(f):
        raise misplaced(f, "a function of the outcome, or a dict")
    parameters = _parameters(f)
    if parameters is None:
        return _either_way(f)
    if axes and (places := _places(parameters, axes)):
        return _by_name(f, parameters, places, len(axes))
    if parameters.required > 1 or parameters.starred:
        return _by_position(f, parameters)
    return lambda x: f(as_argument(x))


def names_taken(f: Any, axes: tuple[str, ...]) -> tuple[str, ...]:
    """The axes after which parameters are named. A required one that names none stays as it is."""
    parameters, names = _parameters(f) or _Parameters((), 0, False), []
    for i, name in enumerate(parameters.positional + parameters.keywords):
        place = _place(name, axes)
        if place is not None or i < parameters.required:
            names.append(name if place is None else axes[place])
    return tuple(names)


def _looking_up(mapping: Any) -> OnOutcomes:
    table = {key_of(x): y for x, y in mapping.items()}

    def look_up(x: Outcome) -> Any:
        if key_of(x) not in table:
            raise SpaceError(f"the mapping says nothing about the outcome {x!r}: add it")
        return table[key_of(x)]

    return look_up


def _parameters(f: Any) -> _Parameters | None:
    """None for a builtin that does not tell, and for a wrapper that passes anything on."""
    if type(f) is FunctionType and not f.__dict__:  # inspect takes longer than a small job
        code = f.__code__
        if not (code.co_kwonlyargcount or code.co_flags & inspect.CO_VARKEYWORDS):
            required = code.co_argcount - len(f.__defaults__ or ())
            starred = bool(code.co_flags & inspect.CO_VARARGS)
            return _Parameters(code.co_varnames[: code.co_argcount], required, starred)
    if inspect.isfunction(type(f).__call__) and not hasattr(f, "__wrapped__"):
        f = f.__call__  # inspect would compare the object, which the prover's may not be
    try:
        found = list(inspect.signature(f).parameters.values())
    except (ValueError, TypeError):
        return None
    if [p.kind for p in found] == [inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD]:
        return None
    positional = [p for p in found if p.kind <= p.POSITIONAL_OR_KEYWORD]
    fixed = f.keywords if isinstance(f, partial) else ()
    return _Parameters(
        tuple(p.name for p in positional),
        sum(p.default is p.empty for p in positional),
        any(p.kind is p.VAR_POSITIONAL for p in found),
        tuple(p.name for p in found if p.kind is p.KEYWORD_ONLY and p.name not in fixed),
    )


def _spelling(name: str) -> str:
    return re.sub(r"\W+", "_", name).casefold()


def _place(name: str, axes: tuple[str, ...]) -> int | None:
    if name in axes:
        return axes.index(name)
    alike = [i for i, axis in enumerate(axes) if _spelling(axis) == _spelling(name)]
    return alike[0] if len(alike) == 1 else None


def _places(parameters: _Parameters, axes: tuple[str, ...]) -> dict[str, int]:
    """The axis of each parameter that is named after one; empty if positions serve as well."""
    names = parameters.positional + parameters.keywords
    places = {name: place for name in names if (place := _place(name, axes)) is not None}
    required = parameters.positional[: parameters.required]
    lone = required[0] if len(required) == 1 < len(axes) else ""
    if len(lone) == 1 and lone in places and lone not in axes:
        axis = axes[places[lone]]
        raise UsageError(
            f"the parameter {lone} could be the axis {axis} or the whole outcome: "
            f"call it {axis} for the axis, or outcome for the tuple"
        )
    if not places or (set(required) <= set(places) and not parameters.starred):
        return places
    in_place = all(parameters.positional[i : i + 1] == (name,) for name, i in places.items())
    if in_place and (parameters.starred or len(required) == len(axes)):
        return {}
    raise UsageError(
        f"of the parameters ({', '.join(parameters.positional)}) only some are named after the "
        f"axes {axes}, and not in that order: name each after its axis"
    )


def _by_name(f: Any, parameters: _Parameters, places: dict[str, int], width: int) -> OnOutcomes:
    leading = parameters.positional[: parameters.required]
    order = [places[name] for name in leading]
    named = [(name, i) for name, i in places.items() if name not in leading]

    def call(x: Outcome) -> Any:
        parts = as_argument(x if width > 1 else (x,))
        return f(*[parts[i] for i in order], **{name: parts[i] for name, i in named})

    return call


def _by_position(f: Any, parameters: _Parameters) -> OnOutcomes:
    least, most = parameters.required, len(parameters.positional)

    def call(x: Outcome) -> Any:
        parts = components(as_argument(x))
        if len(parts) < least or (len(parts) > most and not parameters.starred):
            raise UsageError(
                f"the function takes ({', '.join(parameters.positional)}), but the outcome is "
                f"{label_text(x, inner=True)}: give it one parameter for each component, "
                "or one for the whole outcome"
            )
        return f(*parts)

    return call


def _either_way(f: Any) -> OnOutcomes:
    """Call in the way that is accepted. A wrapper tries the components first, as ``*args`` do."""
    inner = f.func if isinstance(f, partial) else f
    call = inner if inspect.isroutine(inner) else type(inner).__call__
    is_wrapper = hasattr(call, "__code__")

    def either(x: Outcome) -> Any:
        whole = (as_argument(x),)
        if not isinstance(x, tuple):
            return f(*whole)
        first, second = (whole[0], whole) if is_wrapper else (whole, whole[0])
        try:
            return f(*first)
        except (TypeError, IndexError):
            return f(*second)

    return either
