"""A product of factors as a binary tree, and regrouping it where that makes it cheaper."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import permutations
from math import prod
from typing import NamedTuple

GIVEN = -1

_WORTH_A_LOOK = 200_000  # nanoseconds


class Step(NamedTuple):
    """The numbers of two factors and of their product, which keeps some variables.

    A tree is a list of steps by their ``result``, with the root last. It starts with the factors
    that are given, whose ``left`` and ``right`` are ``GIVEN``.
    """

    left: int
    right: int
    result: int
    keep: set[int]
    size: int  # the entries of the product
    terms: int  # in all of them
    bits: float  # in an entry


Price = Callable[[Step, Step, Step], float]  # nanoseconds, from two factors and their product


def regrouped(tree: list[Step], sizes: Sequence[int], price: Price) -> list[Step]:
    """A tree in which (a b) c has become (a c) b until that gains no more. No factor is larger."""
    tree, largest = list(tree), max([step.size for step in tree if step.left != GIVEN])

    def times(a: Step, b: Step, needed: set[int], result: int) -> Step:
        keep = (touched := a.keep | b.keep) & needed
        size, terms = prod([sizes[v] for v in keep]), prod([sizes[v] for v in touched])
        return Step(a.result, b.result, result, keep, size, terms, a.bits + b.bits)

    waiting = {step.result for step in tree if step.left != GIVEN}
    above = {k: step.result for step in tree for k in step[:2]}
    while waiting:
        top, ways = tree[waiting.pop()], []
        for ab, c in permutations([tree[top.left], tree[top.right]]):
            if ab.left == GIVEN:
                continue
            pair = tree[ab.left], tree[ab.right]
            if (now := price(*pair, ab) + price(ab, c, top)) > _WORTH_A_LOOK:
                for a, b in permutations(pair):
                    ac = times(a, c, b.keep | top.keep, ab.result)
                    new = times(ac, b, top.keep, top.result)
                    then = price(a, c, ac) + price(ac, b, new)
                    if then < 0.99 * now and ac.size <= largest:
                        ways.append((then - now, ac, new))
        for step in min(ways)[1:] if ways else ():
            tree[step.result] = step
            above[step.left] = above[step.right] = step.result
            waiting |= {step.result, above.get(step.result, step.result)}
    return tree


def in_turn(tree: list[Step]) -> list[Step]:
    """The products, each after its factors. The heavier branch goes first, so that few wait."""
    steps, waiting = [], tree[-1:]
    while waiting:
        if (step := waiting.pop()).left != GIVEN:
            steps.append(step)
            a, b = tree[step.left], tree[step.right]
            waiting += (a, b) if a.bits > b.bits else (b, a)
    return steps[::-1]
