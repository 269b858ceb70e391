"""Trees: the elements of p(X), and the positions of a ◁ product."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from exactprob.weights.limits import limits

Action = Callable[[Any], Any]


class Tree(NamedTuple):
    """A position, and what stands at the end of each of its directions, in their order.

    >>> Tree("toss", ("win", "lose")).branches
    ('win', 'lose')
    """

    position: Any
    branches: Sequence[Any] = ()

    def __repr__(self) -> str:
        return f"Tree({self.position!r}, {tuple(self.branches)!r})"


class Unfolding(Sequence[Any]):
    """Branches that are computed when they are followed, as a machine follows one datum."""

    __slots__ = ("_branch", "_size")

    def __init__(self, size: int, branch: Callable[[int], Any]) -> None:
        self._size, self._branch = size, branch

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, i: Any) -> Any:
        return self._branch(i)

    def __iter__(self) -> Iterator[Any]:
        return map(self._branch, range(self._size))


def beneath(depth: int, f: Action, tree: Any) -> Any:
    """Apply ``f`` to whatever stands ``depth`` levels from the root: a functor's action on it."""
    if not depth:
        return f(tree)
    position, branches = tree
    if type(branches) is Unfolding:
        return Tree(
            position, Unfolding(len(branches), lambda i: beneath(depth - 1, f, branches[i]))
        )
    if depth == 1:
        return Tree(position, tuple(map(f, branches)))
    return Tree(position, tuple([beneath(depth - 1, f, branch) for branch in branches]))


def lazily_beneath(depth: int, f: Action, tree: Any) -> Any:
    """As ``beneath``, but computed only as ``unfolded`` follows it and checks its size."""
    if depth:
        tree = Tree(tree.position, Unfolding(len(tree.branches), tree.branches.__getitem__))
        return beneath(1, lambda branch: lazily_beneath(depth - 1, f, branch), tree)
    return f(tree)


def leaves(depth: int, tree: Any) -> list[Any]:
    """Whatever stands ``depth`` levels from the root, from left to right."""
    level = [tree]
    for _ in range(depth):
        level = [branch for node in level for branch in node.branches]
    return level


def unfolded(depth: int, tree: Any) -> Any:
    """The same tree with every branch computed."""
    size = 0

    def unfold(depth: int, node: Any) -> Any:
        nonlocal size
        size += len(node.branches)
        limits.check("outcomes", size, "this tree")
        above = node.branches if depth == 1 else [unfold(depth - 1, b) for b in node.branches]
        return Tree(node.position, tuple(above))

    return unfold(depth, tree) if depth else tree
