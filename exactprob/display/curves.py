"""Closed forms drawn against their one symbol, from exact values at sample points."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from sympy import Symbol

from exactprob.display import plots
from exactprob.display.views import Weight
from exactprob.errors import UsageError, WeightError, ZeroProbabilityError
from exactprob.notation.expressions import WeightReader

_STEPS = 100
_COUNTS = 20  # the default range of a symbol that may pass 1

Values = Callable[[Fraction], Mapping[str, Weight]]


def closed_forms(ax: Any, symbols: Iterable[Symbol], values: Values, over: Any) -> Any:
    """A curve for each name in ``values(point)``, with gaps where the side conditions fail.

    The range ``over`` is by default the part of 0 to 1, or of 0 to 20, where they hold.
    """
    symbol, *others = sorted(symbols, key=str)
    if others:
        free = ", ".join(map(str, [symbol, *others]))
        raise UsageError(f"a plot has one free symbol, not {free}: .subs(...) all but one first")

    def at(point: Fraction) -> dict[str, float]:
        try:
            return {name: float(weight) for name, weight in values(point).items()}
        except (WeightError, ZeroProbabilityError):
            return {}

    def sampled(low: Fraction, high: Fraction) -> dict[Fraction, dict[str, float]]:
        points = [low + (high - low) * k / _STEPS for k in range(_STEPS + 1)]
        whole = symbol.is_integer
        return {
            p: at(p)
            for p in (dict.fromkeys(Fraction(round(p)) for p in points) if whole else points)
        }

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
    names = dict.fromkeys(name for heights in samples.values() for name in heights)
    series = {name: [heights.get(name, math.nan) for heights in samples.values()] for name in names}
    marker = "o" if symbol.is_integer or len(defined) == 1 else ""
    return plots.curves(
        ax, list(map(float, samples)), series, plots.literal(symbol.name), marker=marker
    )


def _ends(over: Any) -> tuple[Fraction, Fraction]:
    try:
        low, high = (WeightReader().weight(end) for end in over)
        if low < high:
            return tuple(Fraction(int(w.numerator), int(w.denominator)) for w in (low, high))  # type: ignore[return-value]
    except (TypeError, ValueError, AttributeError):
        pass
    raise UsageError(f"over is a range of rationals such as (0, '1/2'), not {over!r:.80}")
