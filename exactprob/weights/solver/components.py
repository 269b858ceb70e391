"""The strongly connected components of a system of equations, by Tarjan's method."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from sys import maxsize


def components(edges: Mapping[int, Iterable[int]]) -> list[list[int]]:
    """The sets of keys that lead to each other, each after those that it leads to.

    >>> components({0: [1], 1: [2, 3], 2: [1]})
    [[1, 2], [0]]
    """
    found: list[list[int]] = []
    waiting: list[int] = []
    low: dict[int, int] = {}  # the first place in ``waiting`` that a key is known to lead to
    path: list[tuple[int, int, Iterator[int]]] = []
    for root in edges:
        if root not in low:
            low[root] = 0
            waiting.append(root)
            path.append((root, 0, iter(edges[root])))
        while path:
            i, place, onward = path[-1]
            for j in onward:
                if j in low:
                    if low[j] < low[i]:
                        low[i] = low[j]
                elif j in edges:
                    low[j] = len(waiting)
                    waiting.append(j)
                    path.append((j, low[j], iter(edges[j])))
                    break
            else:
                path.pop()
                if low[i] < place:
                    low[path[-1][0]] = min(low[path[-1][0]], low[i])
                elif waiting[-1] == i:
                    found.append([waiting.pop()])
                    low[i] = maxsize
                else:
                    found.append(sorted(waiting[place:]))
                    del waiting[place:]
                    low.update(dict.fromkeys(found[-1], maxsize))
    return found
