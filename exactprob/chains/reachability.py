"""Which states of a chain lead to which."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

Edges = Sequence[Iterable[int]]


def reversed_edges(edges: Edges) -> list[list[int]]:
    """For each state, the states with an edge to it."""
    sources: list[list[int]] = [[] for _ in edges]
    for i, targets in enumerate(edges):
        for j in targets:
            sources[j].append(i)
    return sources


def reach(
    edges: Edges | Mapping[int, Iterable[int]], starts: Iterable[int], seen: set[int]
) -> set[int]:
    """Add to ``seen`` what the starts lead to without passing through it, and return it."""
    pending = list(starts)
    while pending:
        if (i := pending.pop()) not in seen:
            seen.add(i)
            pending += edges[i]
    return seen


def closed_classes(edges: Edges) -> list[list[int]]:
    """The sets of states that lead to each other and to nothing else, in order."""
    back, seen, roots = reversed_edges(edges), set[int](), []
    for i in range(len(edges)):
        if i not in seen:
            roots.append(i)
            reach(back, [i], seen)
    # A root that leads out of its own class leads to a closed class with a later root.
    classes, seen = [], set()
    for root in reversed(roots):
        if root not in seen:
            classes.append(sorted(reach(edges, [root], set())))
            reach(back, [root], seen)
    return sorted(classes)
