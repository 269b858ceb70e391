"""Balls around the cdf and the quantiles of a mixture of Beta distributions."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, ctx

Component = tuple[arb, arb, arb]  # two pseudo-counts and a weight

_MOST_STEPS = 400
_MOST_TERMS = 5000
_NARROW = 2**-12  # Newton's method takes over from bisection in a bracket of this width
_SPARE_BITS = 40


def cdf(x: arb, mixture: Sequence[Component]) -> arb:
    """The probability of a chance of at most x, for 0 < x < 1."""
    return _cdf_and_slope(x, 1 - x, _prepared(mixture))[0]


def _prepared(mixture: Sequence[Component]) -> list[tuple[arb, ...]]:
    """The components with neighbours together, each with the logarithm of its Beta function."""
    ordered = sorted(mixture, key=lambda c: ((c[0] + c[1]).mid(), c[1].mid()))
    return [(a, b, w, a.lgamma() + b.lgamma() - (a + b).lgamma()) for a, b, w in ordered]


def _cdf_and_slope(x: arb, rest: arb, prepared: list[tuple[arb, ...]]) -> tuple[arb, arb]:
    """The cdf, and its derivative by the log-odds of x. ``rest`` is 1 - x."""
    value, slope, below, follows = arb(), arb(), arb(), None
    log_x, log_rest = x.log(), rest.log()
    for a, b, weight, log_beta in prepared:
        height = (a * log_x + b * log_rest - log_beta).exp()
        if (a, b) == follows:  # as in a posterior along a channel
            below += height / (a * rest)
        elif x * b < rest * a:
            below = _lower_tail(x, a, b, height)
        else:
            below = 1 - _lower_tail(rest, b, a, height)
        value, slope, follows = value + weight * below, slope + weight * height, (a - 1, b + 1)
    return value, slope


def _lower_tail(x: arb, a: arb, b: arb, height: arb) -> arb:
    """One Beta's cdf up to its mean. flint's own is slower wherever this series is short."""
    term, series, small, both = height / a, arb(), height / a * arb(2) ** -ctx.prec, a + b
    for k in range(_MOST_TERMS):
        ratio = x * (both + k) / (a + k + 1)
        if term < small:  # the later ratios lie between this one and x
            return series.union(series + term / (1 - ratio.max(x)))
        series, term = series + term, term * ratio
    return x.beta_lower(a, b, True)


def quantile(level: arb, mixture: Sequence[Component]) -> arb:
    """The chance at which the cdf is at a level between 0 and 1, or NaN for want of precision.

    The search runs on the log-odds and proves nothing. The cdf on both sides of its result does.
    """
    if level > 0.5:
        return 1 - quantile(1 - level, [(b, a, weight) for a, b, weight in mixture])
    # Components too light to move the result only widen the level.
    light = (level * arb(2) ** -ctx.prec).lower()
    prepared = _prepared([c for c in mixture if not abs(c[2]) < light])
    level += arb(0, (light * (len(mixture) - len(prepared))).abs_upper())

    def excess(odds: arb) -> tuple[arb, arb]:
        value, slope = _cdf_and_slope(_chance(odds), _chance(-odds), prepared)
        return value - level, slope

    low, high = arb(-1), arb(1)
    while excess(low)[0] > 0:
        low, high = 2 * low, low
    while excess(high)[0] < 0:
        low, high = high, 2 * high
    odds, margin = (low + high) / 2, arb(2) ** -max(ctx.prec * 3 // 4 - _SPARE_BITS, 16)
    for _ in range(_MOST_STEPS):
        gap, slope = excess(odds)
        step = (gap / slope).mid()
        if gap.contains(0) or abs(step) < margin / 4:
            break
        low, high = (low, odds) if gap > 0 else (odds, high)
        is_safe = high - low < _NARROW and low < odds - step < high
        odds = (odds - step if is_safe else (low + high) / 2).mid()
    if excess(odds - margin)[0] < 0 < excess(odds + margin)[0]:
        return _chance(odds - margin).union(_chance(odds + margin))
    return arb.nan()


def _chance(log_odds: arb) -> arb:
    return 1 / (1 + (-log_odds).exp())
