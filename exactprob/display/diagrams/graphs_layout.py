"""Place the boxes of an acyclic graph in rows, so that every arrow points down and avoids them.

Lengths are in ems, and y grows downwards.
"""

from __future__ import annotations

from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

Point = tuple[float, float]

_BESIDE = 0.5  # left free on each side of a box
_LANE = 0.6  # the width taken by an arrow that passes a row
_BETWEEN_ROWS = 2.2
_SWEEPS = 12


class Layout(NamedTuple):
    """The top left corner of each box, the points of each arrow, and the size of the whole."""

    corners: list[Point]
    arrows: list[list[Point]]
    size: Point


def layout(sizes: Sequence[Point], parents: Sequence[Sequence[int]], room: float) -> Layout:
    """Boxes of these sizes, with an arrow from each parent, and at most ``room`` of them a row."""
    widths = [width + 2 * _BESIDE for width, _ in sizes]
    level = _levels(widths, parents, room)
    chains = []
    for child, its in enumerate(parents):
        for parent in its:
            passed = range(level[parent] + 1, level[child])
            chains.append([parent, *range(len(level), len(level) + len(passed)), child])
            level += passed
    widths += [_LANE] * (len(level) - len(sizes))
    above: list[list[int]] = [[] for _ in level]
    below: list[list[int]] = [[] for _ in level]
    for a, b in (pair for chain in chains for pair in pairwise(chain)):
        above[b].append(a)
        below[a].append(b)
    rows = [[v for v, k in enumerate(level) if k == row] for row in sorted(set(level))]
    x = _centres(rows, widths, above, below)

    heights = [max((sizes[v][1] for v in row if v < len(sizes)), default=0) for row in rows]
    starts = list(accumulate((height + _BETWEEN_ROWS for height in heights), initial=0.0))
    top = {v: starts[k] for k, row in enumerate(rows) for v in row}
    bottom = {v: starts[k] + heights[k] for k, row in enumerate(rows) for v in row}

    def port(v: int, other: int, others: list[int]) -> float:
        place = sorted(others, key=x.__getitem__).index(other)
        return x[v] + sizes[v][0] * ((place + 1) / (len(others) + 1) - 0.5)

    arrows = []
    for chain in chains:
        first, *lanes, last = chain
        out = port(first, chain[1], below[first])
        points = [(out, top[first] + sizes[first][1]), (out, bottom[first])]
        points += [(x[v], y) for v in lanes for y in (top[v], bottom[v])]
        points.append((port(last, chain[-2], above[last]), top[last]))
        arrows.append(list(dict.fromkeys(points)))
    corners = [(x[v] - width / 2, top[v]) for v, (width, _) in enumerate(sizes)]
    right = max(centre + width / 2 for centre, width in zip(x, widths, strict=True))
    return Layout(corners, arrows, (right, starts[-1] - _BETWEEN_ROWS))


def _levels(widths: list[float], parents: Sequence[Sequence[int]], room: float) -> list[int]:
    """For each box the first row under its parents that has room; a root sinks to its children."""
    level, used = [0] * len(widths), [0.0] * (len(widths) + 1)

    def place(v: int, rows: range) -> None:
        level[v] = next(k for k in rows if not used[k] or used[k] + widths[v] <= room)
        used[level[v]] += widths[v]

    for v in TopologicalSorter(dict(enumerate(parents))).static_order():
        place(v, range(max((level[p] + 1 for p in parents[v]), default=0), len(used)))
    for v in range(len(widths)):
        under = [level[child] for child, its in enumerate(parents) if v in its]
        if under and not parents[v]:
            used[level[v]] = round(used[level[v]] - widths[v], 6)
            free = [k for k in range(level[v] + 1, min(under)) if used[k] + widths[v] <= room]
            level[v] = max(free, default=level[v])
            used[level[v]] += widths[v]
    return level


def _centres(
    rows: list[list[int]], widths: list[float], above: list[list[int]], below: list[list[int]]
) -> list[float]:
    """Sweep down and up, moving each box towards its neighbours. The shortest arrows are kept."""
    whole = max(sum(widths[v] for v in row) for row in rows)
    x = [whole / 2] * len(widths)
    found = []
    both = [a + b for a, b in zip(above, below, strict=True)]
    for neighbours in [above, below] * _SWEEPS + [both] * _SWEEPS:
        for row in rows[:: -1 if neighbours is below else 1]:
            wanted = {v: fmean(x[u] for u in neighbours[v] or both[v] or [v]) for v in row}
            row.sort(key=wanted.__getitem__)
            spread = _spread([wanted[v] for v in row], [widths[v] for v in row], whole)
            for v, centre in zip(row, spread, strict=True):
                x[v] = centre
        found.append((sum((x[v] - x[u]) ** 2 for v, us in enumerate(above) for u in us), x[:]))
    return min(found)[1]


def _spread(wanted: list[float], widths: list[float], whole: float) -> list[float]:
    """The centres nearest those wanted that keep a row in order: runs that overlap are pooled."""
    offsets = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    runs: list[list[float]] = []
    for centre, offset in zip(wanted, offsets, strict=True):
        runs.append([centre - offset])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    slack = whole - sum(widths)
    shifts = [s for run in runs for s in [min(max(fmean(run), 0), slack)] * len(run)]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]
