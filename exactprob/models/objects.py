"""What a model may assume of Python's objects: whose they are, and what each one holds."""

from __future__ import annotations

import os
import site
import sys
import sysconfig
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time, timedelta
from enum import Enum
from functools import cache, lru_cache
from itertools import chain
from numbers import Number
from types import CellType, MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any

from sympy import Basic

from exactprob.core.channels import Kernel
from exactprob.core.weighted import Weighted
from exactprob.spaces.space import Space

RAW = frozenset([int, str, type(None)])  # the types whose == tells all
CONSTANT = (Number, Basic, str, bytes, range, Enum, date, time, timedelta)
DICTS = (dict, Counter, OrderedDict, defaultdict)
COLLECTIONS = (list, set, deque, *DICTS)

_HEAP_TYPE = 1 << 9


@cache
def _library_folders() -> tuple[str, ...]:
    ours = os.path.dirname(os.path.dirname(__file__))
    folders = ours, sysconfig.get_path("stdlib"), site.getusersitepackages()
    return tuple(os.path.join(folder, "") for folder in (*folders, *site.getsitepackages()))


@lru_cache(4096)
def is_library(name: str | None) -> bool:
    """Whether a module is Python's, exactprob's, or an installed one that has no models."""
    module = sys.modules.get(name or "")
    if module is None or name == "__main__":
        return name in sys.stdlib_module_names
    file = vars(module).get("__file__") or ""
    if name in sys.builtin_module_names or module.__name__.split(".")[0] == "exactprob":
        return True
    ours = (sys.modules["exactprob"], *map(vars(sys.modules["exactprob"]).get, ("draw", "model")))
    has_models = any(x is y for x in list(vars(module).values()) for y in ours)
    return file.startswith(_library_folders()) and not has_models


def is_library_class(kind: type) -> bool:
    """Whether a class is a library's. One that ``exec`` makes may claim to be a built-in."""
    made = kind.__module__ == "builtins" and kind.__flags__ & _HEAP_TYPE
    return is_library(kind.__module__) and not made


@lru_cache(4096)
def is_record(kind: type) -> bool:
    """Whether the instances of a class are nothing but their attributes, as a user's are."""
    neutral = ("object", "ABC", "Generic", "SimpleNamespace")
    own = [base for base in kind.__mro__ if base.__name__ not in neutral]
    return kind is SimpleNamespace or (bool(own) and not any(map(is_library_class, own)))


def is_changeable(kind: type) -> bool:
    """Whether ``contents`` and ``refill`` serve the instances of a class."""
    return kind in COLLECTIONS or kind is CellType or is_record(kind)


def contents(x: Any) -> tuple[Any, ...]:
    """What a collection, a cell, a record, a class or a module holds now."""
    kind = type(x)
    if kind is list or kind is set:
        return tuple(x)
    if kind is CellType:
        try:
            return (x.cell_contents,)
        except ValueError:
            return ()
    if kind is deque:
        return (x.maxlen, *x)
    pairs = x.items() if kind in DICTS else _attributes(x).items()
    flat = tuple(chain.from_iterable(pairs))
    return (x.default_factory, *flat) if kind is defaultdict else flat


def refill(x: Any, parts: Sequence[Any]) -> None:
    """Give an object the ``contents`` that another had."""
    kind = type(x)
    if kind is list:
        x[:] = parts
    elif kind is set:
        x.clear()
        x.update(parts)
    elif kind is CellType:
        if parts:
            x.cell_contents = parts[0]
        else:
            del x.cell_contents
    elif kind is deque:
        deque.__init__(x, parts[1:], parts[0])
    elif kind in DICTS:
        if kind is defaultdict:
            x.default_factory, *parts = parts
        x.clear()
        x.update(dict(zip(parts[::2], parts[1::2], strict=True)))
    else:
        base: Any = type if isinstance(x, type) else object
        base = kind if isinstance(x, (ModuleType, SimpleNamespace)) else base
        for name in _attributes(x):
            base.__delattr__(x, name)
        for name, value in zip(parts[::2], parts[1::2], strict=True):
            base.__setattr__(x, name, value)


def _attributes(x: Any) -> dict[str, Any]:
    if isinstance(x, (type, ModuleType)):
        return {name: value for name, value in vars(x).items() if not name.startswith("__")}
    found = dict(getattr(x, "__dict__", ()))
    kind: type = type(x)
    for name in _slots(kind):
        with suppress(AttributeError):
            found[name] = object.__getattribute__(x, name)
    return found


@lru_cache(4096)
def _slots(kind: type) -> list[str]:
    members = (item for base in kind.__mro__ for item in vars(base).items())
    return [name for name, x in members if type(x) is MemberDescriptorType and name[:2] != "__"]


def is_ours(x: object) -> bool:
    """Whether an object is one of exactprob's values, none of which can change."""
    return type(x).__module__.startswith("exactprob.")


def outcomes_within(x: object) -> Sequence[object]:
    """The outcomes that one of exactprob's values stores."""
    if isinstance(x, Kernel):
        return x.domain, x.codomain
    return (x.outcomes,) if isinstance(x, Weighted) else x.stored() if isinstance(x, Space) else ()
