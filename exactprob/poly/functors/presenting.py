"""How polynomials show themselves: as formulas, and as forests of corollas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from exactprob.display.diagrams.forests import Forest
from exactprob.display.diagrams.forests_layout import Node
from exactprob.display.displayable import Displayable, plot_view
from exactprob.display.style import BOUNDED, Style
from exactprob.display.views import DOTS, Inline, Tex, View, Words
from exactprob.errors import TooLargeError, UsageError
from exactprob.poly.functors.notation import Notation
from exactprob.poly.functors.shapes import Numbered, Shape, Sum
from exactprob.poly.functors.stacks import Stack
from exactprob.poly.functors.trees import Tree

Leaf = Callable[[tuple[Any, ...]], Inline | None]  # a caption for the end of a path

_MOST_LEAVES = 32  # in one drawn tree
_MOST_TREES = 2000
_DOTS = Node(DOTS, is_position=False)


class Corollas(Displayable):
    """A corolla forest. It prints as text, and has ``.latex()`` in TikZ and ``.plot()``."""

    def __init__(self, trees: Sequence[Node]) -> None:
        self._forest = Forest(trees or [Node(Words("no positions"), is_position=False)])

    def _view(self, style: Style) -> View:
        return self._forest

    plot = plot_view

    def __repr__(self) -> str:
        return self._forest.text(BOUNDED)


def drawn_tree(stack: Stack, position: Any, leaf: Leaf = lambda path: None) -> Node:
    """The picture of a position. Past some width, the middle branches give way to dots."""
    if isinstance(stack.flat, Sum) and isinstance(part := stack.flat.parts[position[0]], Stack):
        return drawn_tree(part, position[1], lambda path: leaf((path,)))
    levels: Sequence[Shape] = stack.levels or [stack.flat]

    def grow(depth: int, tree: Any, path: tuple[Any, ...], room: int) -> Node:
        if depth == len(levels):
            return Node(leaf(path), is_position=False)
        if not room:
            return _DOTS
        is_top = depth == len(levels) - 1
        here, branches = Tree(tree) if is_top else tree
        directions = levels[depth].directions(here)
        caption, on_edge = levels[depth].captions(here)
        size = len(directions)
        shown = range(size) if size <= room else [0, 1, size - 1][: min(room, 3)]
        share = room // max(len(shown) * (1 + (len(shown) < size)), 1)
        edges: list[tuple[Inline | None, Node | None]] = [
            (on_edge(i), grow(depth + 1, is_top or branches[i], (*path, directions[i]), share))
            for i in shown
        ]
        if len(shown) < size:
            edges.insert(2, (None, _DOTS))
        return Node(caption, edges)

    return grow(0, position, (), _MOST_LEAVES)


def formula(terms: Callable[[Notation], list[str]], style: Style) -> Tex:
    """A sum that writes its terms in any notation."""
    return Tex(*(" + ".join(terms(Notation(style, latex))) for latex in (True, False)))


def written_terms(stack: Stack, notation: Notation) -> list[str]:
    """The terms of a polynomial. One without labels is expanded, unless that is too large."""
    try:
        shape = Numbered(stack.counts) if stack.is_algebra else stack
    except TooLargeError:
        shape = stack
    return shape.terms(notation)


def drawn_forest(stack: Stack, positions: Iterable[Any] | None, most: int) -> Corollas:
    """A tree for each of the first ``most`` positions, or of those that are given."""
    if type(most) is not int or not 0 < most <= _MOST_TREES:
        raise UsageError(f"most is a number of trees from 1 to {_MOST_TREES}, not {most!r:.80}")
    if isinstance(positions, Tree) or not isinstance(positions, Iterable):
        if positions is not None or not stack.is_finite:
            raise UsageError(
                f"give a list of the positions of {stack.name} to draw, as in p.forest([...]): "
                "only a finite polynomial is drawn whole"
            )
        found = list(islice(stack.members(most + 1), most + 1))
    else:
        found = list(map(stack.read, islice(positions, most + 1)))
    return Corollas([drawn_tree(stack, x) for x in found[:most]] + [_DOTS] * (len(found) > most))
