"""Where the dots, arrows and captions of a forest go, in any unit. y grows upwards."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from exactprob.display.views import Inline

Write = Callable[[Inline], tuple[str, float]]  # a caption in some medium, and its width


class Node(NamedTuple):
    """A corolla: each edge has a caption and a node on top of it, either of which may be None.

    One that is no position, such as "..." or "↦", is only its caption.
    """

    caption: Inline | None = None
    edges: Sequence[tuple[Inline | None, Node | None]] = ()
    is_position: bool = True


class Sizes(NamedTuple):
    """The least width of an edge, the gaps between edges and trees, and three heights."""

    slot: float
    gap: float
    between: float
    line: float
    arrow: float
    dot: float
    whole: bool = False  # whether everything stands on a grid of characters


class Dot(NamedTuple):
    """A position."""

    x: float
    y: float


class Fan(NamedTuple):
    """Arrows from a position at x and y to each of the ``ends``, at the height ``top``."""

    x: float
    y: float
    ends: list[float]
    top: float


class Caption(NamedTuple):
    """Written text, centred on x, in the line that starts at y."""

    x: float
    y: float
    source: str
    width: float


Mark = Dot | Fan | Caption


class Row(NamedTuple):
    """The marks of some trees side by side."""

    marks: list[Mark]
    width: float
    height: float


class _Box(NamedTuple):
    """A node with its captions written: the one ``under`` it, on its edge, and its own."""

    under: tuple[str, float] | None
    caption: tuple[str, float] | None
    node: Node | None
    boxes: list[_Box]
    width: float


def rows_of(trees: Sequence[Node], write: Write, sizes: Sizes, room: float) -> list[Row]:
    """The trees in rows no wider than ``room``. A tree that is wider has a row to itself."""
    rows: list[list[_Box]] = []
    left = 0.0
    for box in (_measured(None, tree, write, sizes) for tree in trees):
        if not rows or box.width > left:
            rows.append([])
            left = room
        rows[-1].append(box)
        left -= box.width + sizes.between
    return [_placed(row, sizes) for row in rows]


def _measured(end: Inline | None, node: Node | None, write: Write, sizes: Sizes) -> _Box:
    under = write(end) if end else None
    caption = write(node.caption) if node and node.caption else None
    boxes = [_measured(*edge, write, sizes) for edge in node.edges] if node else []
    widths = [written[1] for written in (under, caption) if written]
    return _Box(under, caption, node, boxes, max(sizes.slot, _span(boxes, sizes.gap), *widths))


def _span(boxes: Sequence[_Box], gap: float) -> float:
    return sum(box.width + gap for box in boxes) - gap


def _spread(boxes: Sequence[_Box], left: float, gap: float) -> Iterator[tuple[float, _Box]]:
    for box in boxes:
        yield left, box
        left += box.width + gap


def _placed(trees: Sequence[_Box], sizes: Sizes) -> Row:
    marks: list[Mark] = []

    def half(length: float) -> float:
        return length // 2 if sizes.whole else length / 2

    def middle(left: float, box: _Box) -> float:
        return left + half(box.width - sizes.whole)

    def place(left: float, box: _Box, y: float) -> float:
        """Mark a box that stands at the height y, and return the height of its top."""
        x = middle(left, box)
        for written in filter(None, (box.under, box.caption)):
            marks.append(Caption(x, y, *written))
            y += sizes.line
        if not (box.node and box.node.is_position):
            return y
        start = left + half(box.width - _span(box.boxes, sizes.gap))
        above = list(_spread(box.boxes, start, sizes.gap))
        if above:
            marks.append(
                Fan(x, y + half(sizes.dot), [middle(*at) for at in above], y + sizes.arrow)
            )
        marks.append(Dot(x, y + half(sizes.dot)))
        tops = [place(*at, y + sizes.arrow + sizes.whole) for at in above]
        return max(tops, default=y + sizes.dot)

    named = [bool(box.caption and box.node and box.node.is_position) for box in trees]
    ground = sizes.line * any(named)  # the roots stand in one line, above their captions
    spread = zip(_spread(trees, 0, sizes.between), named, strict=True)
    height = max(place(*at, ground - sizes.line * has_name) for at, has_name in spread)
    return Row(marks, _span(trees, sizes.between), height)
