"""Stored weights as the cells of views."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from exactprob.core.rows import Rows
from exactprob.display.elements.tables import Table
from exactprob.display.numerals.long_weights import LONG_BITS, LongWeight
from exactprob.display.numerals.shortening import MOST_PARTS
from exactprob.display.ordering import in_number_order
from exactprob.display.views import Label, Weight
from exactprob.spaces.space import Space
from exactprob.spaces.states import State
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector

Cells = Callable[[int], Weight]  # the weight at each position


def weights_of(vector: Vector, totals_one: bool = False) -> Cells:
    """A function from a position to its weight, which is converted only when it is shown."""
    entries = vector.entries
    if vector.integral:
        is_long = vector.smooth and vector.divisor.bit_length() > LONG_BITS
        if is_long and totals_one and len(entries) > MOST_PARTS:
            return lambda i: LongWeight(vector, i) if i in entries else Weight(vector.at(i))
        parts = list(entries.values()) if totals_one and len(entries) <= MOST_PARTS else []
        return lambda i: Weight(vector.at(i), parts=parts)
    read = cache(lambda: vector.reader(True))
    return cache(lambda i: Weight(vector.at(i), (lambda: read()(i)) if i in entries else None))


def is_joint(space: Space) -> bool:
    """Whether the outcomes are tuples of one length above 1."""
    widths = {len(x) if isinstance(x, tuple) else 1 for x in space}
    return len(widths) == 1 and widths.pop() > 1


def _corner(*spaces: Space) -> str:
    return " \\ ".join(", ".join(space.axes) for space in spaces if space.axes)


def _projected(space: Space, axes: list[int]) -> tuple[Space, list[int]]:
    """The outcomes on some axes as they are shown, and each outcome's position among them."""
    image, places = space.project(axes)
    shown = image.as_shown()
    moved = [shown.position(x) for x in image]
    return shown, [moved[places[i]] for i in range(len(space))]


def weights_table(state: State, totals_one: bool, totals: bool) -> Table:
    """One row for each outcome; or, as in table (1), the last axis across and the others down."""
    space, vector, _ = state
    weight = weights_of(vector, totals_one)
    if not is_joint(space):
        body: list[list[Any]] = [
            [Label(space[i]), weight(i)] for i in in_number_order(space.labels)
        ]
        body += [["total", vector.total()]] * totals
        return Table([_corner(space), "weight"], body, totals=totals)
    *others, last = range(space.width())
    (down, rows), (across, columns) = _projected(space, others), _projected(space, [last])
    limits.check("entries", len(down) * len(across), "this table")
    body = [[Label(x), *[Weight(0)] * len(across)] for x in down]
    for i in vector.entries:
        body[rows[i]][columns[i] + 1] = weight(i)
    if totals:
        right, below = (weights_of(vector.reindexed(places)) for places in (rows, columns))
        body = [[*row, right(i)] for i, row in enumerate(body)]
        body.append(["totals", *map(below, range(len(across))), vector.total()])
    header = [_corner(down, across), *map(Label, across), *["totals"] * totals]
    return Table(header, body, totals=totals)


def grid_table(domain: Space, codomain: Space, row: Callable[[int], Cells | None]) -> Table:
    """The domain down and the codomain across. A row that is None is undefined, and has dashes."""
    across, body = in_number_order(codomain.labels), []
    limits.check("entries", len(domain) * len(across), "this table")
    for i in in_number_order(domain.labels):
        weight = row(i)
        body.append([Label(domain[i]), *(weight(j) if weight else "–" for j in across)])
    return Table([_corner(domain, codomain), *(Label(codomain[j]) for j in across)], body)


def rows_table(value: Rows, stochastic: bool = True) -> Table:
    """The table of a channel."""

    def row(i: int) -> Cells | None:
        return None if i in value.gaps.undefined else weights_of(value.matrix.row(i), stochastic)

    return grid_table(value.domain, value.codomain, row)
