"""Greedy orders in which to eliminate variables, as pairs of factors to multiply."""

from __future__ import annotations

from bisect import insort
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from math import inf, prod
from random import Random
from typing import NamedTuple

Scope = tuple[int, ...]
Rank = tuple[float, ...]  # that ends in its variable

_MOST_NEIGHBOURS = 40  # a variable with more is not worth measuring
_LOAD_BITS = 4096
_PARTNERS = 6  # that are considered for the smallest factor


class Step(NamedTuple):
    """The numbers of two factors and of their product, which keeps some variables."""

    left: int
    right: int
    result: int
    keep: set[int]
    size: int  # the entries of the product
    terms: int  # in all of them

    @property
    def work(self) -> int:
        """The terms, and what storing the entries costs in terms."""
        return self.terms + 8 * self.size


def order(
    scopes: Sequence[Scope], kept: Scope, sizes: Sequence[int], attempt: int
) -> Iterator[Step]:
    """Weighted min-fill at attempt 0, and others after it. None is the best for every network."""
    graph = _Graph([*scopes, kept], sizes)
    if attempt == 0:
        variables = graph.eliminated(kept, graph.fill, by_fill=True)
    elif attempt == 2:
        variables = (v for v in graph.swept() if v not in kept)
    else:
        noise = Random(attempt).uniform
        measure: Callable[[int], float] = [
            lambda v: graph.fill(v) * graph.size(v) ** 0.5 * noise(1, 1.5),
            lambda v: graph.size(v) * (graph.load[v].bit_count() + 10) * noise(1, 1.5),
            lambda v: graph.fill(v) * noise(1, 2),
        ][attempt % 3]
        variables = graph.eliminated(kept, measure, by_fill=attempt % 3 != 1)
    return _steps(variables, scopes, kept, sizes)


class _Graph:
    """For each variable, itself and those that share a factor with it, and its ``load``.

    That has a bit for each of the first factors that eliminating the variable would bring
    together. The more there are, the longer the numbers.
    """

    def __init__(self, scopes: Sequence[Scope], sizes: Sequence[int]) -> None:
        self.sizes, self.near, self.load = sizes, dict[int, set[int]](), dict[int, int]()
        for k, scope in enumerate(scopes):
            for v in scope:
                self.near.setdefault(v, set()).update(scope)
                self.load[v] = self.load.get(v, 0) | 1 << k % _LOAD_BITS

    def size(self, v: int) -> int:
        """The terms that eliminating a variable takes."""
        return prod([self.sizes[u] for u in self.near[v]])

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
                if v not in left or not all(near[v] <= near[u] for u in near[v]):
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
                self.load[u] |= self.load[v]
                for w in around - near[u] if by_fill else ():
                    unranked |= near[u] & near[w]
                near[u] |= around
            unseen.extend(around if by_fill else ())


def _steps(
    order: Iterator[int], scopes: Sequence[Scope], kept: Scope, sizes: Sequence[int]
) -> Iterator[Step]:
    """For each variable, the products that join its factors, smallest first; then the rest."""
    held = [set(scope) for scope in scopes]
    live = {k: prod([sizes[v] for v in scope]) for k, scope in enumerate(scopes)}
    users: dict[int, set[int]] = {v: set() for scope in scopes for v in scope}
    for k, scope in enumerate(scopes):
        for v in scope:
            users[v].add(k)

    def joined(factors: Iterable[int]) -> Iterator[Step]:
        waiting = sorted([(live[k], k) for k in factors])
        while len(waiting) > 1:
            (_, i), at = waiting.pop(0), 0
            if len(waiting) > 1:
                joint = [
                    prod([sizes[v] for v in held[i] | held[k]]) for _, k in waiting[:_PARTNERS]
                ]
                at = joint.index(min(joint))
            (_, j), new = waiting.pop(at), len(held)
            touched, keep = held[i] | held[j], set()
            for v in touched:
                users[v] -= {i, j}
                if users[v] or v in kept:
                    users[v].add(new)
                    keep.add(v)
            held.append(keep)
            del live[i], live[j]
            live[new] = prod([sizes[v] for v in keep])
            insort(waiting, (live[new], new))
            yield Step(i, j, new, keep, live[new], prod([sizes[v] for v in touched]))

    for v in order:
        if len(users[v]) > 1:
            yield from joined(users[v])
    yield from joined(live)
