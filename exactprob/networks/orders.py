"""Greedy orders in which to eliminate variables, as pairs of factors to multiply."""

from __future__ import annotations

from bisect import insort
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import chain
from math import inf, prod
from random import Random

from exactprob.networks.trees import Step

Scope = tuple[int, ...]
Rank = tuple[float, ...]  # that ends in its variable

_MOST_NEIGHBOURS = 40  # a variable with more is not worth measuring
_ANSWER = -1  # as a user of the variables that are kept
_PARTNERS = 6  # that are considered for the smallest factor


def order(given: Sequence[Step], kept: Scope, sizes: Sequence[int], attempt: int) -> Iterator[Step]:
    """Weighted min-fill at attempt 0, and others after it. None is the best for every network."""
    graph = _Graph([*[factor.keep for factor in given], set(kept)], sizes)
    if attempt == 0:
        variables = graph.eliminated(kept, graph.fill, by_fill=True)
    elif attempt == 2:
        variables = (v for v in graph.swept() if v not in kept)
    else:
        noise = Random(attempt).uniform
        measure: Callable[[int], float] = [
            lambda v: graph.fill(v) * graph.size(v) ** 0.5 * noise(1, 1.5),
            lambda v: graph.size(v) * noise(1, 1.5),
            lambda v: graph.fill(v) * noise(1, 2),
        ][attempt % 3]
        variables = graph.eliminated(kept, measure, by_fill=attempt % 3 != 1)
    return _steps(variables, given, kept, sizes)


class _Graph:
    """For each variable, itself and those that share a factor with it."""

    def __init__(self, scopes: Sequence[set[int]], sizes: Sequence[int]) -> None:
        self.sizes, self.near = sizes, dict[int, set[int]]()
        for scope in scopes:
            for v in scope:
                self.near.setdefault(v, set()).update(scope)

    def size(self, v: int) -> int:
        """The terms that eliminating a variable takes."""
        return prod(map(self.sizes.__getitem__, self.near[v]))

    def fill(self, v: int) -> int:
        """The size of the pairs of a variable's neighbours that share no factor yet."""
        sizes, near, around = self.sizes, self.near, self.near[v]
        return sum([sizes[u] * sizes[w] for u in around for w in around - near[u]])

    def swept(self) -> Iterator[int]:
        """The variables breadth first from a far end, which suits a grid or a chain of slices."""

        def spread(start: int) -> list[int]:
            found, seen = [start], {start}
            for v in found:
                found += sorted(self.near[v] - seen)
                seen |= self.near[v]
            return found

        left = set(self.near)
        while left:
            yield from (component := spread(spread(left.pop())[-1]))
            left.difference_update(component)

    def eliminated(
        self, kept: Scope, measure: Callable[[int], float], by_fill: bool
    ) -> Iterator[int]:
        """The variables that are not kept, each the least by a measure when its turn comes.

        By fill, a variable that has none goes at once, before any is measured.
        """
        near, left = self.near, self.near.keys() - kept
        ranks: dict[int, Rank] = {}
        queue: list[Rank] = []
        unseen, unranked = deque(sorted(left) if by_fill else ()), set(left)
        while left:
            if unseen:
                v = unseen.popleft()
                if v not in left or not all(map(near[v].issubset, map(near.__getitem__, near[v]))):
                    continue
            else:
                for u in unranked & left:
                    is_hub = len(near[u]) > _MOST_NEIGHBOURS
                    ranks[u] = (inf, len(near[u]), u) if is_hub else (measure(u), self.size(u), u)
                    heappush(queue, ranks[u])
                unranked.clear()
                v = int((first := heappop(queue))[-1])
                if v not in left or ranks[v] is not first:
                    continue
            yield v
            left.remove(v)
            around = near.pop(v) - {v}
            unranked |= around
            for u in around:
                near[u].remove(v)
                for w in around - near[u] if by_fill else ():
                    unranked |= near[u] & near[w]
                near[u] |= around
            unseen.extend(around if by_fill else ())


def _steps(
    order: Iterator[int], given: Sequence[Step], kept: Scope, sizes: Sequence[int]
) -> Iterator[Step]:
    """For each variable, the products that join its factors, smallest first; then the rest."""
    tree, size_of, live = list(given), sizes.__getitem__, set(range(len(given)))
    users: dict[int, set[int]] = {v: {_ANSWER} for v in kept}
    for factor in given:
        for v in factor.keep:
            users.setdefault(v, set()).add(factor.result)

    for factors in chain(map(users.__getitem__, order), [live]):
        if len(factors) < 2:
            continue
        waiting = sorted([(tree[k].size, k) for k in factors])
        while len(waiting) > 1:
            a, at = tree[waiting.pop(0)[1]], 0
            if len(waiting) > 1:
                joint = [prod(map(size_of, a.keep | tree[k].keep)) for _, k in waiting[:_PARTNERS]]
                at = joint.index(min(joint))
            b, new = tree[waiting.pop(at)[1]], len(tree)
            pair, keep, size, terms = {a.result, b.result}, set(), 1, 1
            for v in a.keep | b.keep:
                terms *= sizes[v]
                users[v] -= pair
                if users[v]:
                    users[v].add(new)
                    keep.add(v)
                    size *= sizes[v]
            live ^= {*pair, new}
            insort(waiting, (size, new))
            tree.append(Step(a.result, b.result, new, keep, size, terms, a.bits + b.bits))
            yield tree[new]
