"""What a ``for`` loop goes through, in a form that can be frozen and read by position."""

from __future__ import annotations

import gc
from collections.abc import Container, Iterator
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from exactprob.models.objects import COLLECTIONS, RAW, contents, is_library_class
from exactprob.models.paths import Unmergeable
from exactprob.weights.limits import limits
from exactprob.weights.numbers.exact_floats import ExactFloat

SEQUENCES = (tuple, range, str)
_ORDERED = frozenset([int, bool, str, float, Fraction, ExactFloat])

# Iterators that run no code of the user's.
_PLAIN = ["enumerate", "zip", "islice", "pairwise", "repeat", "product", "permutations"]
_PLAIN += ["combinations", "combinations_with_replacement", "reversed"]
_ROWS = ("ndarray.item", "Pandas._make")  # what pandas maps over a column and over rows


class Listed(NamedTuple):
    """The items of an iterator, and the collections that it read, as they were then."""

    items: tuple[Any, ...]
    sources: tuple[tuple[Any, tuple[Any, ...]], ...]
    forwards: bool


def is_plain(iterable: object) -> bool:
    """Whether the items of an iterable can be listed in advance."""
    return type(iterable) is Listed or _sources(iterable) is not None


def listed(iterable: Any) -> Any:
    """A sequence as it is, and the items of anything else."""
    if type(iterable) in (*SEQUENCES, list, Listed):
        return iterable
    found = _sources(iterable)
    if found is None:
        iter(iterable)  # Python's own error, if this is no iterable at all
        raise Unmergeable(f"a loop goes through a {type(iterable).__name__}, not a list")
    items = tuple(islice(iterable, limits.outcomes + 1))
    if len(items) > limits.outcomes:
        raise Unmergeable("a loop goes through too many items to list")
    sources = tuple((x, contents(x)) for x in found if type(x) in COLLECTIONS)
    forwards = not any("reverse" in type(x).__name__ for x in found)
    return Listed(items, sources, forwards) if sources else items


def item(items: Any, position: int, shared: Container[int]) -> Any:
    """A sequence of the one item at a position, or of none after the last."""
    if type(items) is not Listed:
        return items[position : position + 1]
    for source, before in items.sources:
        if id(source) not in shared and not _unchanged(source, before, position * items.forwards):
            raise Unmergeable("a loop changes the items that it has yet to go through")
    return items.items[position : position + 1]


def add_in_order(items: list[Any], x: object) -> None:
    """Add to a list that will be sorted. Lists merge if they are kept in order all along."""
    ordered = all(map(_is_ordered, items))
    items.append(x)
    if ordered and _is_ordered(x):
        try:
            items.sort()
        except TypeError:
            raise Unmergeable("the items to sort cannot all be compared") from None
    elif ordered and len(items) > 2:  # the order in which they came is lost
        raise Unmergeable(f"the items to sort are of several kinds, as {x!r:.40} shows")


def _is_ordered(x: Any) -> bool:
    return all(map(_is_ordered, x)) if type(x) is tuple else type(x) in _ORDERED and x == x


def _unchanged(source: Any, before: tuple[Any, ...], passed: int) -> bool:
    now = contents(source)
    if len(now) != len(before) or type(source) is set:
        return len(now) == len(before) and source == set(before)
    if isinstance(source, dict):  # its keys must all stay, or Python might raise
        keys = slice(len(now) % 2, None, 2)
        now, before, passed = now[keys] + now[2 * passed :], before[keys] + before[2 * passed :], 0
    pairs = zip(now[passed:], before[passed:], strict=True)
    return all(a is b or (type(a) is type(b) and type(a) in RAW and a == b) for a, b in pairs)


def _sources(iterable: Any) -> list[Any] | None:
    """The iterators and collections behind an iterable, or None if it may run any code."""
    kind = type(iterable)
    if kind in COLLECTIONS or isinstance(iterable, tuple):
        return [iterable]
    if not is_library_class(kind):
        return None
    if not isinstance(iterable, Iterator):  # a view of a dict, an array, a distribution
        return [x for x in gc.get_referents(iterable) if kind.__name__[:5] in ("dict_", "odict")]
    found = [iterable]
    for x in found:
        name = type(x).__name__
        if isinstance(x, Iterator):
            frame = getattr(x, "gi_frame", None)
            if frame and frame.f_globals.get("__name__", "").startswith("pandas."):
                continue
            parts = gc.get_referents(x)
            of_table = name == "map" and any(getattr(p, "__qualname__", "") in _ROWS for p in parts)
            built_in = type(x).__module__ in ("builtins", "collections", "_collections")
            stepping = built_in and name.endswith("iterator") and "callable" not in name
            if not (of_table or stepping or (name in _PLAIN and is_library_class(type(x)))):
                return None
            if name in ("zip", "map"):
                parts = [part for some in parts if type(some) is tuple for part in some]
            found += [p for p in parts if type(p) in COLLECTIONS or isinstance(p, Iterator)]
    return found
