"""A ◁ product as a flat sequence of levels, so that it needs no associators and no unitors.

An element of ``(p ◁ q)(X)`` is an element of ``p(q(X))``: a tree with members of X for leaves.
A position is such a tree with its leaves left off, and a direction is the path to a leaf.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, product
from typing import Any

from exactprob.errors import SpaceError
from exactprob.poly.functors.notation import TEXT, Notation
from exactprob.poly.functors.shapes import Numbered, Product, Shape
from exactprob.poly.functors.trees import Action, Tree, leaves
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.space import Space
from exactprob.weights.limits import limits
from exactprob.weights.scalars.generating_polynomials import Counts, composed, evaluated

Y = Numbered({1: 1})


class Stack(Shape):
    """Levels from the root upwards. y is the stack of none, and nothing stands on a constant."""

    def __init__(self, levels: Iterable[Shape]) -> None:
        kept = []
        for level in levels:
            if level.form != Y.form:
                kept.append(level)
                if level.is_constant:
                    break
        limits.check("nesting", len(kept), "this ◁ product")
        self.measure(kept)
        self.levels, self.depth = tuple(kept), len(kept)
        self.is_finite = all(level.is_finite for level in kept)
        self.is_constant = bool(kept) and kept[-1].is_constant
        self.is_algebra = all(type(level) is Numbered for level in kept)
        self.form = tuple(level.form for level in kept)

    @property
    def flat(self) -> Shape:
        """This as one level, for a sum or a product to hold."""
        return self if self.depth > 1 else self.levels[0] if self.levels else Y

    @cached_property
    def counts(self) -> Counts:
        if self.depth < 2:
            return self.flat.counts
        counts = self.levels[-1].counts
        for level in reversed(self.levels[:-1]):
            counts = composed(level.counts, counts)
        return counts

    def size(self, n: int) -> int:
        """The number of elements of p(X), where X has n. Nothing is expanded."""
        for level in reversed(self.levels):
            n = evaluated(level.counts, n)
        return n

    def members(self, most: int) -> Iterator[Any]:
        last = self.levels[-1] if self.levels else Y
        return grown(self.levels[:-1], lambda: last.members(most), most)

    def read(self, position: Any) -> Any:
        last = self.levels[-1] if self.levels else Y
        return read_tree(self.levels[:-1], position, last.read, lambda x: len(last.directions(x)))

    def directions(self, position: Any) -> Space:
        if self.depth < 2:
            return self.flat.directions(position)
        return Space(tuple(leaves(self.depth, self.filled(position, lambda path: path))))

    def filled(self, position: Any, leaf: Action) -> Any:
        """The element at a position that has ``leaf(d)`` at the end of each direction d."""

        def fill(level: int, node: Any, path: tuple[Any, ...]) -> Tree:
            if level == self.depth - 1:
                ends = self.levels[level].directions(node)
                return Tree(node, tuple([leaf((*path, d) if path else d) for d in ends]))
            pairs = zip(self.levels[level].directions(node.position), node.branches, strict=True)
            return Tree(node.position, tuple([fill(level + 1, b, (*path, d)) for d, b in pairs]))

        return fill(0, position, ()) if self.depth else leaf(0)

    def position_of(self, element: Any) -> Any:
        """An element with its leaves left off."""

        def strip(depth: int, node: Tree) -> Any:
            if depth == 1:
                return node.position
            return Tree(node.position, tuple([strip(depth - 1, b) for b in node.branches]))

        return strip(self.depth, element) if self.depth else 0

    def terms(self, notation: Notation) -> list[str]:
        if self.depth < 2:
            return self.flat.terms(notation)
        written = ((level, level.written(notation, inner=True)) for level in self.levels)
        return [notation.after.join(f"({w})" if type(p) is Product else w for p, w in written)]

    def written(self, notation: Notation = TEXT, inner: bool = False) -> str:
        text = super().written(notation, inner)
        return f"({text})" if inner and self.depth > 1 else text


def grown(levels: Sequence[Shape], tips: Callable[[], Iterable[Any]], most: int) -> Iterator[Any]:
    """The trees of these finite levels that have a tip at the end of each direction.

    Only the first ``most`` will be taken, and those need no more than that many subtrees.
    """
    if not levels:
        yield from tips()
        return
    above = None
    for position in levels[0].members(most):
        arity = len(levels[0].directions(position))
        if arity and above is None:
            above = list(islice(grown(levels[1:], tips, most), most))
        for branches in product(above or (), repeat=arity):
            yield Tree(position, branches)


def read_tree(
    levels: Sequence[Shape], tree: Any, tip: Action, width: Callable[[Any], int] = lambda tip: 1
) -> Any:
    """A checked tree, from a pair of a position and its branches in order or by direction.

    A subtree that stands in many places is read once, and counted in each against the limit.
    """
    known: dict[tuple[int, int], tuple[Any, int]] = {}

    def read(depth: int, node: Any) -> tuple[Any, int]:
        if depth == len(levels):
            return (found := tip(node)), width(found)
        if (depth, id(node)) not in known:
            position, branches = _corolla(levels[depth], node)
            above = [read(depth + 1, branch) for branch in branches]
            size = 1 + sum(size for _, size in above)
            limits.check("outcomes", size, "this tree")
            known[depth, id(node)] = Tree(position, tuple([found for found, _ in above])), size
        return known[depth, id(node)]

    return read(0, tree)[0]


def _corolla(level: Shape, tree: Any) -> tuple[Any, Sequence[Any]]:
    is_pair = isinstance(tree, tuple) and len(tree) == 2
    if not is_pair or not isinstance(tree[1], (tuple, list, Mapping)):
        raise SpaceError(
            f"expected Tree(a position of {level.name}, [a branch for each direction]), "
            f"not {tree!r:.80}"
        )
    position, branches = level.read(tree[0]), tree[1]
    directions = level.directions(position)
    if len(branches) != len(directions):
        raise SpaceError(
            f"the position {position!r:.80} of {level.name} has the directions {directions}, "
            f"but {len(branches)} branches are given: give one for each"
        )
    if isinstance(branches, Mapping):
        return position, list(map(on_outcomes(branches), directions))
    return position, branches
