"""A drawing of boxes and arrows, measured in ems, in each medium."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

from exactprob.display.diagrams.graphs_layout import Point
from exactprob.display.plots import charts as plots

_PIXELS, _POINTS = 13, 9  # in an em of an SVG, and of a plot


class Drawing(NamedTuple):
    """Boxes by two corners, rules and arrows by their points, and texts by their centres."""

    boxes: list[tuple[Point, Point]]
    rules: list[list[Point]]
    arrows: list[list[Point]]
    texts: list[tuple[Point, str]]
    size: Point
    has_tables: bool


def tikz(drawing: Drawing) -> str:
    """A ``tikzpicture``. The texts are LaTeX for math mode."""

    def path(points: Sequence[Point], joint: str = " -- ") -> str:
        return joint.join(f"({x:.2f},{y:.2f})" for x, y in points)

    lines = [
        r"\begin{tikzpicture}[x=1em, y=-1em, >=latex, inner sep=0pt]",
        *(rf"\draw[->, rounded corners=2pt] {path(points)};" for points in drawing.arrows),
        *(rf"\draw[rounded corners=2pt] {path(box, ' rectangle ')};" for box in drawing.boxes),
        *(rf"\draw[gray, very thin] {path(points)};" for points in drawing.rules),
        *(
            rf"\node[anchor=base] at {path([(x, y + 0.28)])} {{${tex}$}};"
            for (x, y), tex in drawing.texts
            if tex
        ),
        r"\end{tikzpicture}",
    ]
    return "\n".join(lines)


def _head(points: Sequence[Point]) -> Iterator[Point]:
    """The triangle at the end of an arrow."""
    start, tip = (complex(*point) for point in points[-2:])
    back = (start - tip) / abs(start - tip)
    return ((z.real, z.imag) for z in (tip, tip + back * (0.55 + 0.2j), tip + back * (0.55 - 0.2j)))


def svg(drawing: Drawing) -> str:
    """An SVG image. The texts are plain, and are escaped here."""

    def listed(points: Any) -> str:
        return " ".join(f"{x * _PIXELS:.1f},{y * _PIXELS:.1f}" for x, y in points)

    w, h = (round(side * _PIXELS) + 4 for side in drawing.size)
    boxes = ([(a, b), (c, b), (c, d), (a, d)] for (a, b), (c, d) in drawing.boxes)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{w}" height="{h}" '
        f'viewBox="-2 -2 {w} {h}" style="max-width:100%;height:auto">',
        f'<rect x="-2" y="-2" width="{w}" height="{h}" fill="white"/>',
        '<g fill="none" stroke="#333">',
        *(f'<polyline points="{listed(points)}"/>' for points in drawing.arrows),
        *(f'<polygon points="{listed(_head(points))}" fill="#333"/>' for points in drawing.arrows),
        *(f'<polygon points="{listed(box)}" fill="#f3f6fb"/>' for box in boxes),
        *(f'<polyline points="{listed(points)}" stroke="#aaa"/>' for points in drawing.rules),
        f'</g><g font-family="monospace" font-size="{_PIXELS}" text-anchor="middle" fill="black">',
        *(
            f'<text x="{x * _PIXELS:.1f}" y="{(y + 0.35) * _PIXELS:.1f}">{escape(text)}</text>'
            for (x, y), text in drawing.texts
        ),
        "</g></svg>",
    ]
    return "\n".join(lines)


def plotted(drawing: Drawing, given: Any) -> Any:
    """The Axes given, or new ones of the drawing's size, with its plain texts as typed."""
    ax, (w, h) = plots.axes(given), drawing.size
    if given is None:
        ax.figure.set_layout_engine("none")
        ax.figure.set_size_inches((w + 1) * _POINTS / 72, (h + 1) * _POINTS / 72)
        ax.set_position((0, 0, 1, 1))
    ax.set(xlim=(-0.5, w + 0.5), ylim=(h + 0.5, -0.5), aspect="equal")
    ax.set_axis_off()
    ax.apply_aspect()
    em = ax.get_position().width * ax.figure.get_figwidth() * 72 / (w + 1)
    for (a, b), (c, d) in drawing.boxes:
        ax.fill([a, c, c, a], [b, b, d, d], facecolor="#f3f6fb", edgecolor="#333", linewidth=0.7)
    for points in drawing.rules:
        ax.plot(*zip(*points, strict=True), color="#aaa", linewidth=0.5)
    for points in drawing.arrows:
        ax.plot(*zip(*points, strict=True), color="#333", linewidth=0.7)
        ax.fill(*zip(*_head(points), strict=True), color="#333", linewidth=0)
    font = {"family": "monospace", "fontsize": em, "ha": "center", "parse_math": False}
    for (x, y), text in drawing.texts:
        ax.text(x, y + 0.35, text, **font)
    return ax
