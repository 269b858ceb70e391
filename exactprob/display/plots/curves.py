"""Closed forms drawn against their one symbol, from exact values at sample points."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from sympy import Symbol

from exactprob.display.plots import charts as plots
from exactprob.display.views import Weight
from exactprob.errors import UsageError, WeightError, ZeroProbabilityError

_STEPS = 100
_COUNTS = 20  # the default range of a symbol that may pass 1

Values = Callable[[dict[Symbol, Fraction]], Sequence[Weight | None]]


def closed_forms(
    ax: Any, symbols: Iterable[Symbol], names: Sequence[str], values: Values, over: Any
) -> Any:
    """A curve for each name, through its entry in ``values({symbol: point})``.

    Curves have gaps where side conditions fail. The range ``over`` is by default the part of
    0 to 1 where they hold, or of 0 to 20 for a symbol that may be so large.
    """
    symbol, *others = sorted(symbols, key=str)
    if others:
        free = ", ".join(map(str, [symbol, *others]))
        raise UsageError(f"a plot has one free symbol, not {free}: .subs(...) all but one first")

    def at(point: Fraction) -> list[float]:
        try:
            weights = values({symbol: point})
            return [math.nan if w is None else float(w) for w in weights]
        except (WeightError, ZeroProbabilityError):
            return []

    def sampled(low: Fraction, high: Fraction) -> dict[Fraction, list[float]]:
        points = (low + (high - low) * k / _STEPS for k in range(_STEPS + 1))
        chosen = dict.fromkeys(Fraction(round(p)) if symbol.is_integer else p for p in points)
        return {point: at(point) for point in chosen}

    counts = over is None and any(at(Fraction(n)) for n in (2, _COUNTS))
    low, high = _ends((0, _COUNTS if counts else 1) if over is None else over)
    samples = sampled(low, high)
    defined = [point for point, heights in samples.items() if heights]
    if not defined:
        raise WeightError(
            f"the side conditions fail for {symbol} from {low} to {high}: give over=(low, high)"
        )
    if over is None and 0 < defined[-1] - defined[0] < (high - low) / 2:
        samples = sampled(defined[0], defined[-1])
    columns = zip(*(row or [math.nan] * len(names) for row in samples.values()), strict=True)
    series = list(zip(names, columns, strict=True))
    joined = any(a and b for a, b in pairwise(samples.values()))
    marker = "o" if symbol.is_integer or not joined else ""
    places, across = list(map(float, samples)), plots.literal(symbol.name)
    return plots.curves(ax, places, series, across, marker=marker)


def _ends(over: Any) -> list[Fraction]:
    ends = [Weight(end).rational for end in over] if isinstance(over, (tuple, list)) else []
    points = [Fraction(int(w.numerator), int(w.denominator)) for w in ends if w is not None]
    if not (len(ends) == len(points) == 2 and points[0] < points[1]):
        raise UsageError(f"over is a range of rationals such as (0, '1/2'), not {over!r:.80}")
    return points
