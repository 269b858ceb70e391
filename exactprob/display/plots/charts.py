"""Bars, heat maps and curves on matplotlib Axes."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from exactprob.display.numerals.numbers import EASY
from exactprob.display.plots.scales import Scale
from exactprob.display.style import EXACT, Style
from exactprob.display.views import Inline, Label, Weight
from exactprob.errors import TooLargeError, UsageError, missing_extra

_LONGEST_VALUE = 19  # characters; a longer exact value is marked as a rounded one
_LONGEST_IN_CELL = 9
_LONGEST_NAME = 30
MOST_MARKS = 60  # more bars than this cannot each carry a text
_VISIBLE = 1 / 100  # of the tallest bar; a lower one has no mark
_FEW_BARS = 6  # so few all keep their marks, since a rare outcome may be the point
_MOST_MARKED_SIDE = 16
_MOST_BARS = 5000
_MOST_SPACED = 130  # more bars than this are outlined, or some would fall between two pixels
_CHARACTER = 0.62  # its width, as a part of the font's size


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


def scale_of(labels: Sequence[Any], style: Style) -> Scale:
    """A number line for rising numbers, and names side by side for any other outcomes."""
    named = any(label in style.labels for label in labels)
    return Scale.of([name_of(label, style) for label in labels], labels, named)


def name_axes(ax: Any, across: Sequence[str] | None, up: Sequence[str] | None) -> Any:
    """Title each of the two axes with some names, unless it has a title."""
    for axis, names in (ax.xaxis, across), (ax.yaxis, up):
        if names and not axis.get_label_text():
            axis.set_label_text(", ".join(map(literal, names)))
    return ax


def titled(ax: Any, style: Style) -> Any:
    """Put the style's name over a plot, unless it has a title."""
    if style.name and not ax.get_title():
        ax.set_title(f"${style.name}$")
    return ax


def _marks(weights: Sequence[Weight], style: Style, longest: int) -> list[str]:
    """Exact values if all are easy to read, or were asked for and fit; otherwise decimals."""
    texts = [w.text(style) for w in weights]
    limit = longest if style.form_given or style.denominator else EASY
    if style.form == EXACT and any(len(text) > limit and not text.isdigit() for text in texts):
        rounding = style.but(places=min(style.places, longest - 6))
        texts = [w.text(rounding) for w in weights]
    return [re.sub("^≈ ", "≈", text) for text in texts]


def check_bars(count: int) -> None:
    """Refuse a plot that would be slow and show nothing."""
    if count > _MOST_BARS:
        raise TooLargeError(f"{count:,} bars cannot be told apart: plot a marginal, or .map(f) it")


def bars(ax: Any, scale: Scale, series: Mapping[str, Sequence[Weight | None]], style: Style) -> Any:
    """At each place, one bar from each series, marked with its value. None is undefined."""
    check_bars(len(scale.places) * len(series))
    heights = [[0 if w is None else float(w) for w in column] for column in series.values()]
    ax, breadth = axes(ax), 0.8 * scale.slimmed().room / len(series)
    tops: list[tuple[float, float]] = []
    for k, name in enumerate(series):
        places = [x + (k - (len(series) - 1) / 2) * breadth for x in scale.places]
        drawn = ax.bar(places, heights[k], breadth, label=name)
        for bar in drawn if scale.slots * len(series) > _MOST_SPACED else ():
            bar.set(edgecolor=bar.get_facecolor(), linewidth=0.8)
        tops += zip(places, heights[k], strict=True)
    ax.margins(x=0.05 if scale.places[1:] else 1, y=0.1)
    if 0 < len(tops) <= MOST_MARKS:
        weights = [w for column in series.values() for w in column]
        marks = iter(_marks([w for w in weights if w is not None], style, _LONGEST_VALUE))
        texts = ["undefined" if w is None else next(marks) for w in weights]
        least = _VISIBLE * max(height for _, height in tops) * (len(tops) > _FEW_BARS)
        seen = [i for i, (_, height) in enumerate(tops) if not 0 < height < least]
        _mark_bars(ax, [tops[i] for i in seen], [texts[i] for i in seen])
    scale.tick(ax.xaxis)
    if len(series) > 1:
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(series), frameon=False)
    return ax


def _mark_bars(ax: Any, tops: Sequence[tuple[float, float]], marks: Sequence[str]) -> None:
    """Marks lie flat if there is room. Of bars too close even for upright ones, the taller wins."""
    from matplotlib import rcParams

    (left, right), (width, height) = ax.get_xlim(), ax.bbox.size * 72 / ax.figure.dpi
    points = [x * width / abs(right - left) for x, _ in tops]
    small, tiny = 0.83 * rcParams["font.size"], 0.58 * rcParams["font.size"]
    gap = min((b - a for a, b in pairwise(sorted(points))), default=small)
    size = small if gap < 0.8 * tiny and len(tops) < 20 else min(max(gap, tiny), small)
    kept: list[int] = []
    for i in sorted(range(len(tops)), key=lambda i: -tops[i][1]):
        if all(abs(points[i] - points[j]) >= 0.8 * size for j in kept):
            kept.append(i)
    length = max(len(marks[i]) for i in kept) * _CHARACTER * size + 2
    upright = any(abs(points[i] - points[j]) < length for i in kept for j in kept if i < j)
    text = {"ha": "center", "va": "bottom", "rotation": 90 * upright, "fontsize": size}
    for i in sorted(kept):
        ax.annotate(marks[i], tops[i], (0, 2), textcoords="offset points", **text)
    needed = (length if upright else size) + 8
    ax.margins(y=max(needed / max(height - needed, needed), 0.1))


def heat_map(ax: Any, rows: Sequence[Sequence[Inline]], stubs: int, style: Style) -> Any:
    """A table, header first, with darker cells for greater weights. Other cells stay blank."""

    def name(cell: Inline) -> str:
        return name_of(cell.label, style) if isinstance(cell, Label) else literal(cell.text(style))

    def scale(headings: Sequence[Sequence[Inline]]) -> Scale:
        labels = [cell.label for cell, *more in headings if isinstance(cell, Label) and not more]
        if len(labels) == len(headings):
            return scale_of(labels, style)
        return Scale.of([", ".join(map(name, heading)) for heading in headings])

    header, *body = rows
    cells = [[c if isinstance(c, Weight) else None for c in row[stubs:]] for row in body]
    if not any(map(any, cells)):
        raise UsageError("this table has no weights to draw: plot one of its values")
    shades = [[math.nan if c is None else float(c) for c in row] for row in cells]
    across, down = scale([[c] for c in header[stubs:]]), scale([row[:stubs] for row in body])
    ax = axes(ax)
    image = _shaded(ax, across, down, shades)
    ax.figure.colorbar(image, ax=ax)
    across.tick(ax.xaxis)
    down.tick(ax.yaxis)
    if max(down.slots, across.slots) > _MOST_MARKED_SIDE:
        return ax
    marked = {(i, j): c for i, row in enumerate(cells) for j, c in enumerate(row) if c}
    texts = _marks(
        [*marked.values()], style, _LONGEST_VALUE if across.slots <= 3 else _LONGEST_IN_CELL
    )
    if across.slots > 12 and any(len(text) > 5 and "/" not in text for text in texts):
        return ax
    font = {"ha": "center", "va": "center", "fontsize": min(10, 75 / across.slots)}
    for (i, j), text in zip(marked, texts, strict=True):
        colour = "white" if image.norm(shades[i][j]) > 0.6 else "black"
        text = text.replace("/", "/\n") if across.slots > 7 and len(text) > 5 else text
        ax.text(across.places[j], down.places[i], text, color=colour, **font)
    return ax


def _shaded(ax: Any, across: Scale, down: Scale, shades: list[list[float]]) -> Any:
    """Cells at their places, the first row on top, with blanks where the numbers leave gaps."""
    import numpy

    colours = {"cmap": "Blues", "vmin": 0}
    if across.is_even and down.is_even:
        extent = (*across.ends, *down.ends[::-1])
        return ax.imshow(shades, extent=extent, aspect="auto", interpolation="nearest", **colours)
    spaced = numpy.full((2 * len(down.places) - 1, 2 * len(across.places) - 1), math.nan)
    spaced[::2, ::2] = shades
    ax.yaxis.set_inverted(True)
    return ax.pcolormesh(across.edges(), down.edges(), spaced, **colours)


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
