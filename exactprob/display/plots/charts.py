"""Bars, heat maps and curves on matplotlib Axes."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from exactprob.display.style import EXACT, Style
from exactprob.display.views import Inline, Label, Weight
from exactprob.errors import TooLargeError, UsageError, missing_extra

_LONGEST_VALUE = 19  # characters; a longer exact value is marked as a rounded one
_LONGEST_IN_CELL = 9
_LONGEST_NAME = 30
_CHARACTERS_PER_INCH = 11
_MOST_MARKS = 60  # more bars or ticks than this cannot each carry a text
_MOST_MARKED_SIDE = 16
_MOST_BARS = 5000


def axes(ax: Any) -> Any:
    """The Axes given, or new ones."""
    try:
        from matplotlib.axes import Axes
    except ImportError as error:
        raise missing_extra("plots need matplotlib", "plot") from error
    if ax is None:
        from matplotlib import pyplot

        return pyplot.subplots(layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise UsageError(f"plot takes matplotlib Axes or None, not {ax!r:.80}")
    return ax


def literal(text: str) -> str:
    """Text that matplotlib does not read as mathematics."""
    cut = text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"
    return cut.replace("$", r"\$")


def name_of(label: Any, style: Style) -> str:
    """An outcome as typed, or as the LaTeX that the user chose."""
    if label in style.labels:
        return f"${style.labels[label]}$"
    if isinstance(label, tuple) and label:
        return ", ".join(name_of(part, style) for part in label)
    return literal(label if isinstance(label, str) else Label(label).text(style))


def _mark(weight: Weight, style: Style, longest: int) -> str:
    text = weight.text(style)
    if style.form == EXACT and len(text) > longest:
        text = weight.text(style.but(places=min(style.places, longest - 6)))
    return re.sub("^≈ ", "≈", text)


def _ticks(axis: Any, names: Sequence[str], upright: bool = False) -> None:
    step = -(-len(names) // (_MOST_MARKS // 2)) or 1
    shown = names[::step]
    room = _CHARACTERS_PER_INCH * axis.axes.bbox.width / axis.figure.dpi
    crowded = not upright and max(map(len, shown), default=0) * len(shown) > room
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axis.set_ticks(range(0, len(names), step), shown, **slant)


def check_bars(count: int) -> None:
    """Refuse a plot that would be slow and show nothing."""
    if count > _MOST_BARS:
        raise TooLargeError(f"{count:,} bars cannot be told apart: plot a marginal, or .map(f) it")


def bars(
    ax: Any, names: Sequence[str], series: Mapping[str, Sequence[Weight | None]], style: Style
) -> Any:
    """Over each name, one bar from each series, marked with its value. None is undefined."""
    count = len(names) * len(series)
    check_bars(count)
    heights = [[0 if w is None else float(w) for w in column] for column in series.values()]
    marks = [
        ["undefined" if w is None else _mark(w, style, _LONGEST_VALUE) for w in column]
        for column in (series.values() if count <= _MOST_MARKS else ())
    ]
    crowded = max((len(mark) for column in marks for mark in column), default=0) * count > 60
    ax, breadth = axes(ax), 0.8 / len(series)
    for k, name in enumerate(series):
        places = [i - 0.4 + (k + 0.5) * breadth for i in range(len(names))]
        drawn = ax.bar(places, heights[k], breadth, label=name)
        if marks:
            size = "small" if count <= _MOST_MARKS // 2 else "xx-small"
            ax.bar_label(drawn, marks[k], padding=2, rotation=90 * crowded, fontsize=size)
    ax.margins(y=0.55 if crowded else 0.1)
    _ticks(ax.xaxis, names)
    if len(series) > 1:
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(series), frameon=False)
    return ax


def heat_map(ax: Any, rows: Sequence[Sequence[Inline]], stubs: int, style: Style) -> Any:
    """A table, header first, with darker cells for greater weights. Other cells stay blank."""

    def name(cell: Inline) -> str:
        return name_of(cell.label, style) if isinstance(cell, Label) else literal(cell.text(style))

    header, *body = rows
    cells = [[c if isinstance(c, Weight) else None for c in row[stubs:]] for row in body]
    if not any(map(any, cells)):
        raise UsageError("this table has no weights to draw: plot one of its values")
    shades = [[float("nan") if c is None else float(c) for c in row] for row in cells]
    ax = axes(ax)
    image = ax.imshow(shades, cmap="Blues", vmin=0, aspect="auto", interpolation="nearest")
    ax.figure.colorbar(image, ax=ax)
    _ticks(ax.xaxis, [name(cell) for cell in header[stubs:]])
    _ticks(ax.yaxis, [", ".join(map(name, row[:stubs])) for row in body], upright=True)
    across = len(header) - stubs
    if max(len(body), across) <= _MOST_MARKED_SIDE:
        longest = _LONGEST_VALUE if across <= 3 else _LONGEST_IN_CELL
        for i, row in enumerate(cells):
            for j, cell in ((j, cell) for j, cell in enumerate(row) if cell is not None):
                text = _mark(cell, style, longest)
                colour = "white" if image.norm(shades[i][j]) > 0.6 else "black"
                text = text.replace("/", "/\n") if across > 7 and len(text) > 5 else text
                size = min(10, 75 / across)
                ax.text(j, i, text, ha="center", va="center", color=colour, fontsize=size)
    return ax


def curves(
    ax: Any,
    places: Sequence[float],
    series: Mapping[str, Sequence[float]] | Sequence[tuple[str, Sequence[float]]],
    across: str,
    **line: Any,
) -> Any:
    """One named line for each series, over the same places. The names are ready for matplotlib."""
    ax, pairs = axes(ax), list(series.items() if isinstance(series, Mapping) else series)
    drawn = [ax.plot(places, heights, label=name, **line)[0] for name, heights in pairs]
    ax.set_xlabel(across)
    names = [str(name) for name, _ in pairs]
    if len(names) <= _MOST_MARKED_SIDE and any(names):
        ax.legend(drawn, names)
    return ax
