"""What a model can reach from outside: its arguments, enclosing variables and globals.

Every run starts from these as they were at the call. They are shared, never copied, and watched
so that a change is noticed, and undone.
"""

from __future__ import annotations

import dis
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from io import IOBase
from operator import is_
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any, NamedTuple

from exactprob.errors import UsageError
from exactprob.models.objects import (
    CONSTANT,
    RAW,
    contents,
    is_changeable,
    is_library,
    is_library_class,
    is_ours,
    outcomes_within,
    refill,
)
from exactprob.models.paths import place_of

_RANDOM = ("random.", "secrets.", "uuid.", "numpy.random.")
_DECORATORS = (classmethod, staticmethod)
_ARRAYS = ("numpy", "pandas")
_UNSEEN = frozenset(["__qualname__", "defaultdict", "property", "type"])  # the first, in a class
_ABSENT = object()


class Origin(NamedTuple):
    """The name by which an object is reached, and where."""

    name: str
    place: str
    local: bool = False  # whether it is a variable of the model, which could be copied instead
    made: bool = False  # whether a run made it, so that it need not be put back


class _Watch(NamedTuple):
    origin: Origin
    read: Callable[[], tuple[Any, ...]]
    before: tuple[Any, ...]
    restore: Callable[[tuple[Any, ...]], None] | None  # without it, ``before`` is a fingerprint

    def changed(self) -> bool:
        now = self.read()
        if self.restore is None:
            return now != self.before
        return len(now) != len(self.before) or not all(map(is_, now, self.before))


class Surroundings:
    """Shared objects, with what each held when it was first reached."""

    def __init__(self) -> None:
        self.shared: dict[int, object] = {}
        self.cached: set[CodeType] = set()  # of the functions that remember their results
        self.names: set[str] = set()  # of the globals and built-ins that the code reads
        self.calls_unseen = False  # whether user code can run without a call, as an operator does
        self._watches: list[_Watch] = []
        self._empty: list[object] = []  # the watched collections that are empty: quick to check

    def add(self, value: object, origin: Origin) -> None:
        """Share an object, and all that it leads to."""
        pending = [(value, origin)]
        while pending:
            x, origin = pending.pop()
            if type(x) in RAW or isinstance(x, CONSTANT) or id(x) in self.shared:
                continue
            self.shared[id(x)] = x
            self.calls_unseen |= _calls_unseen(x)
            _refuse_random(x, origin)
            if _module_of(x).startswith(("scipy.", "pandas.")):  # their samples come from numpy
                self._watch_numpy(origin)
            if type(x) is FunctionType and not is_library(x.__globals__.get("__name__")):
                pending += self._reached_by(x, origin)
            elif not RAW.issuperset(map(type, parts := self._parts(x, origin))):
                pending += [(part, origin) for part in parts]

    def add_function(self, f: FunctionType) -> None:
        """Share a function, whoever wrote it."""
        self.shared[id(f)] = f
        for value, origin in self._reached_by(f, Origin(f.__name__, place_of(f.__code__))):
            self.add(value, origin)

    def changed(self) -> Origin | None:
        """Something that is not as it was, if anything."""
        if len(self._empty) == len(self._watches) and not any(self._empty):
            return None
        return next((watch.origin for watch in self._watches if watch.changed()), None)

    def restore(self) -> None:
        """Put everything back as it was."""
        changed = [watch for watch in self._watches if not watch.origin.made and watch.changed()]
        for watch in changed:
            if watch.restore is not None:
                watch.restore(watch.before)
        for name, place, *_ in (watch.origin for watch in changed if watch.restore is None):
            raise UsageError(
                f"{place}: the model changes {name}, which cannot be put back for the next run: "
                "make it, or a copy of it, inside the model"
            )

    def _watch(self, x: object, origin: Origin) -> tuple[Any, ...]:
        before = contents(x)
        if not before and type(x) in (list, set, dict):
            self._empty.append(x)
        self._watches.append(_Watch(origin, partial(contents, x), before, partial(refill, x)))
        return before

    def _watch_numpy(self, origin: Origin) -> None:
        from numpy.random import get_state

        def read() -> tuple[object]:
            return _fingerprint(get_state())

        if id(get_state) not in self.shared:
            self.shared[id(get_state)] = get_state
            self._watches.append(_Watch(Origin("numpy.random", origin.place), read, read(), None))

    def _parts(self, x: Any, origin: Origin) -> Iterable[object]:
        """The objects within one, which is watched if it can change."""
        if isinstance(x, (tuple, frozenset)):
            return (*x, type(x))
        if isinstance(x, (type, ModuleType)):
            if is_library_class(x) if isinstance(x, type) else is_library(x.__name__):
                return ()
            self._watch(x, origin)
            if isinstance(x, ModuleType):
                return ()  # the function that names it says which of its names are used
            named = (v for k, v in vars(x).items() if k[:2] != "__" or type(v) is FunctionType)
            return (*x.__bases__, *named)
        if is_changeable(type(x)):
            return (*self._watch(x, origin), type(x))
        if is_ours(x):
            return outcomes_within(x)
        if isinstance(x, (MethodType, BuiltinFunctionType, MethodWrapperType)):
            return x.__self__, getattr(x, "__func__", None)
        if isinstance(x, partial):
            return x.func, x.args, x.keywords
        if isinstance(x, property):
            return x.fget, x.fset
        if type(x) is FunctionType or hasattr(x, "cache_info") or isinstance(x, _DECORATORS):
            inner = getattr(x, "__wrapped__", None)
            if hasattr(x, "cache_info") and type(inner) is FunctionType:
                self.cached.add(inner.__code__)
            return (inner,)
        if isinstance(x, Iterator) and not isinstance(x, IOBase):
            raise UsageError(
                f"{origin.place}: {origin.name} holds an iterator, which the first run of the "
                "model would use up: make it a list"
            )
        if origin.made and not type(x).__module__.startswith(_ARRAYS):
            raise UsageError(f"{origin.name} may hide objects that runs change")
        self._watches.append(_Watch(origin, partial(_fingerprint, x), _fingerprint(x), None))
        return type(x), getattr(x, "__wrapped__", None)

    def _reached_by(self, f: FunctionType, origin: Origin) -> Iterator[tuple[object, Origin]]:
        code, scope = f.__code__, f.__globals__
        lines, stored, imports, attributes = _names_in(code)
        self.names.update(lines)
        self.calls_unseen |= not _UNSEEN.isdisjoint(attributes)
        for name, line in imports.items():
            _refuse_random(ModuleType(name), Origin(name, place_of(code, line)))
        for part in f.__defaults__, f.__kwdefaults__, f.__dict__:
            yield part, origin
        for name, cell in zip(code.co_freevars, f.__closure__ or (), strict=True):
            yield cell, origin if origin.local else Origin(name, place_of(code))
        for name, line in lines.items():
            origin, value = Origin(name, place_of(code, line)), scope.get(name, _ABSENT)
            if isinstance(value, ModuleType):
                yield from ((x, origin) for x in _through_modules(value, attributes, origin))
            elif value is not _ABSENT:
                yield value, origin
            if name in stored or "globals" in lines or "exec" in lines:
                read, rebind = partial(_binding, scope, name), partial(_rebind, scope, name)
                self._watches.append(_Watch(origin, read, read(), rebind))


def _calls_unseen(x: object) -> bool:
    """Whether an operator, an index or an attribute of something may run the user's code."""
    if isinstance(x, type) and not is_library_class(x):
        special = (v for name, v in vars(x).items() if name[:2] == "__" and name != "__init__")
        described = (v for v in vars(x).values() if isinstance(v, (property, cached_property)))
        return any(map(callable, special)) or any(described)
    return x is defaultdict or isinstance(x, defaultdict)


def _through_modules(value: object, attributes: set[str], origin: Origin) -> list[object]:
    """A module, and what the code may take from it."""
    found = [value]
    for x in found:
        if isinstance(x, ModuleType):
            if x.__name__ == "numpy" and "random" in attributes:  # it is imported on first use
                _refuse_random(ModuleType("numpy.random"), origin)
            if not is_library(x.__name__):
                members = (vars(x).get(name) for name in attributes)
                found += [m for m in members if not any(m is known for known in found)]
    return found


def _binding(scope: dict[str, object], name: str) -> tuple[object]:
    return (scope.get(name, _ABSENT),)


def _rebind(scope: dict[str, object], name: str, before: tuple[object, ...]) -> None:
    scope[name] = before[0]
    if before[0] is _ABSENT:
        del scope[name]


def _fingerprint(x: object) -> tuple[object]:
    """Something that changes with an object of an unknown kind, such as an array."""
    try:
        return (pickle.dumps(x),)
    except Exception:  # a class may refuse in any way
        return (repr([x, getattr(x, "__dict__", None)]),)


def _module_of(x: object) -> str:
    return f"{x.__name__ if isinstance(x, ModuleType) else getattr(x, '__module__', None)}."


def _refuse_random(x: object, origin: Origin) -> None:
    if _module_of(x).startswith(_RANDOM):
        raise UsageError(
            f"{origin.place}: {origin.name} gives random numbers, and a model needs every outcome "
            "with its exact chance: write draw(flip(p)), draw(die()) or draw(uniform(items))"
        )


class _Names(NamedTuple):
    lines: dict[str, int]  # the globals of some code, each with a line
    stored: set[str]  # those that it sets
    imports: dict[str, int]
    every: set[str]  # attributes too


@lru_cache(1024)
def _names_in(code: CodeType) -> _Names:
    found = _Names({}, set(), {}, set(code.co_names))
    starts, line = dict(dis.findlinestarts(code)), code.co_firstlineno
    for instruction in dis.get_instructions(code):
        line, name = starts.get(instruction.offset) or line, instruction.argval
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            found.lines.setdefault(name, line)
        elif instruction.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            found.lines[name] = line
            found.stored.add(name)
        elif instruction.opname == "IMPORT_NAME":
            found.imports[name] = line
    for inner in (_names_in(c) for c in code.co_consts if isinstance(c, CodeType)):
        found.stored.update(inner.stored)
        found.imports.update(inner.imports)
        found.every.update(inner.every)
        found.lines.update(inner.lines | found.lines)
    return found
