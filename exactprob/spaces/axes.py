"""The components of tuple outcomes: their names, their numbers, and joining them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

from exactprob.display.text import label_text, listing
from exactprob.errors import SpaceError, did_you_mean
from exactprob.spaces.outcomes import Outcome, bare, components
from exactprob.weights.limits import limits

Axes = tuple[str, ...] | None
Axis = int | str
Group = Axis | Iterable[Axis]  # one axis or several


def checked_names(axes: str | Iterable[str] | None, outcomes: Sequence[Outcome]) -> Axes:
    """Axis names that fit the outcomes."""
    if axes is None:
        return None
    names = (axes,) if isinstance(axes, str) else tuple(axes)
    if len(set(names)) < len(names) or not all(isinstance(name, str) for name in names):
        raise SpaceError(f"axis names must be distinct strings, not {names}")
    for x in outcomes if len(names) != 1 else ():
        if len(components(x)) != len(names):
            raise SpaceError(
                f"the outcome {label_text(x)} does not have one component for each of "
                f"the axes {names}: give a tuple of {len(names)}"
            )
    return names


def common_width(outcomes: Sequence[Outcome]) -> int:
    """The number of components that every outcome has."""
    widths = {len(x) if isinstance(x, tuple) else 1 for x in outcomes}
    if len(widths) != 1:
        raise SpaceError(
            f"the outcomes {listing(outcomes)} do not all have the same axes: "
            "give tuples of one length"
        )
    return widths.pop()


def numbered(axes: Axis | Iterable[Axis], names: Axes, width: int) -> list[int]:
    """The numbers of some axes, given by number or by name."""
    several = isinstance(axes, Iterable) and not isinstance(axes, str)
    given: Any = axes if several else [axes]
    numbers = [_number(axis, names or (), width) for axis in given]
    if len(set(numbers)) < len(numbers):
        raise SpaceError(
            f"an axis is given twice in {axes!r}: axes are numbers, not a mask, as in marginal(0)"
        )
    return numbers


def compared(
    a: Group | None, b: Group | None, given: Group, names: Axes, width: int
) -> tuple[list[int], list[int], list[int]]:
    """The numbers of two groups of axes and of the given ones. ``b`` defaults to all others."""
    known = numbered(given, names, width)
    free = [axis for axis in range(width) if axis not in known]
    if a is None and b is None and len(free) > 2:
        raise SpaceError(f"of the {len(free)} axes, say which two are meant, as in (0, 1)")
    if a is None:
        a, b = (free[:1], None) if b is None else (b, None)
    first = numbered(a, names, width)
    second = [k for k in free if k not in first] if b is None else numbered(b, names, width)
    if not first or not second:
        raise SpaceError("two axes are needed to compare: give a joint distribution")
    numbered(first + second + known, names, width)  # no axis may serve twice
    return first, second, known


def _number(axis: Axis, names: tuple[str, ...], width: int) -> int:
    if isinstance(axis, str) and axis in names:
        return names.index(axis)
    if isinstance(axis, Integral) and not isinstance(axis, bool) and -width <= int(axis) < width:
        return int(axis) % width
    others = f" or one of {names}" if names else ""
    hint = did_you_mean(str(axis), names)
    raise SpaceError(f"there is no axis {axis!r}: use 0 to {width - 1}{others}.{hint}")


def flat_pairs(first: Sequence[Outcome], second: Sequence[Outcome]) -> list[Outcome]:
    """Each outcome of the first joined with each of the second, as one flat tuple."""
    what, count = "the product of the two spaces", len(first) * len(second)
    limits.check("outcomes", count, what)
    left, right = ([components(x) for x in side] for side in (first, second))
    widths = [set(map(len, side)) for side in (left, right)]
    limits.check("entries", count * sum(max(w, default=0) for w in widths) // 5, what)
    pairs = [x + y for x in left for y in right]
    if any(0 in w for w in widths):
        pairs = list(map(bare, pairs))
    ragged = any(len(w) > 1 for w in widths)
    if (ragged and len(set(pairs)) < len(pairs)) or any(
        len(set(s)) < len(s) for s in (left, right)
    ):
        raise SpaceError(
            "tuples of different lengths would run together in the product: "
            "give all outcomes of a factor the same number of components"
        )
    return pairs
