"""When two presentations have the same labels, whatever their order: what composition checks."""

from __future__ import annotations

from functools import partial

from exactprob.poly.functors.sets import passes
from exactprob.poly.functors.shapes import Monomial, Shape
from exactprob.poly.functors.stacks import Stack
from exactprob.poly.functors.trees import Action, Tree, beneath
from exactprob.weights.limits import limits


def relabelling(source: Stack, target: Stack) -> list[Action] | None:
    """The steps that put a tree of one stack in the other's order, or None if labels differ."""
    if source.depth != target.depth:
        return None
    steps: list[Action] = []
    for depth, (p, q) in enumerate(zip(source.levels, target.levels, strict=True)):
        if p.form != q.form:
            if not _same_labels(p, q):
                return None
            steps.append(partial(beneath, depth, partial(_reordered, p, q)))
    return steps


def _same_labels(p: Shape, q: Shape) -> bool:
    if isinstance(p, Monomial) and isinstance(q, Monomial):
        return p.positions == q.positions and p.row == q.row
    if not (p.is_finite and q.is_finite) or p.counts != q.counts:
        return False
    size = sum(p.counts.values())
    limits.check("outcomes", size, "comparing the labels of two polynomials")
    return all(
        passes(q.read, x) and p.directions(x) == q.directions(q.read(x)) for x in p.members(size)
    )


def _reordered(p: Shape, q: Shape, tree: Tree) -> Tree:
    position, here = q.read(tree.position), p.directions(tree.position)
    return Tree(position, tuple([tree.branches[here.position(d)] for d in q.directions(position)]))
