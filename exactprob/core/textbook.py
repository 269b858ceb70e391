"""The random variables that a space stands for, and the tables of textbook notation."""

from __future__ import annotations

from exactprob.core.tabulating import is_joint
from exactprob.display.elements.events import (
    EventTable,
    P,
    Random,
    across,
    applied,
    two_way,
)
from exactprob.display.elements.kets import Kets
from exactprob.display.elements.tables import Table
from exactprob.display.style import Style
from exactprob.display.views import Inline, Tex, Weight, Words, listed
from exactprob.spaces.space import Space


def is_two_way(space: Space) -> bool:
    """Whether the outcomes are pairs, or have several named axes."""
    return is_joint(space) and (space.width() == 2 or space.axes is not None)


def variable(space: Space, unnamed: str = "X") -> Random:
    """The variable of a space: its axes if they have names. Pairs are X and Y."""
    return Random(space.axes or ("XY" if unnamed == "X" and is_two_way(space) else unnamed))


def variables(domain: Space, codomain: Space) -> tuple[Random, Random]:
    """The variables of a channel. A name on both sides gets a prime on the second."""
    before = domain.axes or [next(c for c in "XUV" if c not in (codomain.axes or ()))]
    after = codomain.axes or [next((c for c in "YZW" if c not in before), "Y")]
    return Random(before), Random([name + "′" * (name in before) for name in after])


def headings(space: Space, kind: str, style: Style, unnamed: str = "X") -> tuple[Inline, Inline]:
    """``x`` and ``P(X = x)``, or for the ``kind`` count or f what stands in its place.

    A ``style.name`` that is a capital letter names the variable, and any other the function.
    The name of a predicate is always the function's.
    """
    is_variable = style.names_variable and kind != "f"
    x = Random([str(style.name)] if is_variable else space.axes or unnamed)
    letters = listed(x.letters)
    if style.name and not is_variable:
        return letters, applied(Tex(style.name), letters)
    if kind == "count":
        return x.name if space.axes else letters, Words(kind)
    function = Tex("g" if "F" in x.names else kind)
    return letters, applied(P, x.some) if kind == "P" else applied(function, letters)


def one_way_table(
    space: Space,
    weights: Kets,
    kind: str,
    style: Style,
    unnamed: str = "X",
    total: Weight | None = None,
) -> EventTable:
    """The outcomes over their weights."""
    x, heading = headings(space, kind, style, unnamed)
    return across(x, [(heading, weights)], () if total is None else ("total", total))


def joint_table(space: Space, table: Table, kind: str, style: Style) -> EventTable:
    """The last variable across and the others down."""
    both = variable(space)
    function = style.name or kind
    arguments = both.heading if function == "P" else both.name
    corner = Words(kind) if function == "count" else applied(Tex(function), arguments)
    return two_way(table, corner, Random(both.names[:-1]), Random(both.names[-1:]))


def conditional_table(
    domain: Space, codomain: Space, table: Table, style: Style, stochastic: bool = True
) -> EventTable:
    """A row for each condition. The weights of a kernel are called w."""
    x, y = variables(domain, codomain)
    function = Tex(style.name or ("P" if stochastic else "w"))
    return two_way(table, applied(function, y.heading, given=x.heading), x, y)
