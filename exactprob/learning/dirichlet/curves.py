"""The view of a belief: its formula, and a plot of the density of each outcome's chance."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import exp, lgamma, log, log1p, sqrt
from typing import Any

from exactprob.display.plots import charts as plots
from exactprob.display.style import Style
from exactprob.display.views import Formula, Weight
from exactprob.learning.dirichlet.tilted import Counts
from exactprob.spaces.space import Space
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.scalars.operations import total

Betas = dict[tuple[float, float], float]  # the weight of each pair of pseudo-counts

_POINTS = 200
_SPREAD = 6  # standard deviations on each side of a mean that get points of their own
_NARROW = 0.05  # the share of [0, 1] below which the plot closes in on the curves
_UNSEEN = 1e-12  # a component with less weight than this does not show


class Densities(Formula):
    """A formula whose plot shows marginal densities. ``mixture`` gives components and weights."""

    def __init__(
        self, space: Space, mixture: Callable[[], tuple[Sequence[Counts], Vector]], *parts: Any
    ) -> None:
        super().__init__(*parts)
        self._space, self._mixture = space, mixture

    def plot(self, ax: Any, style: Style) -> Any:
        """One curve for each outcome, or for the first of two."""
        if len(self._space) == 1:
            return super().plot(ax, style)
        shown = self._space[:1] if len(self._space) == 2 else self._space
        marginals = self._marginals(len(shown))
        windows = [_window(betas) for betas in marginals]
        low, high = min(w[0] for w in windows), max(w[1] for w in windows)
        if high - low > _NARROW:
            low, high = 0, 1
        places = sorted({t for window in {(low, high), *windows} for t in _between(*window)})
        names = [plots.name_of(x, style) for x in shown]
        series = {
            name: _heights(betas, places) for name, betas in zip(names, marginals, strict=True)
        }
        if len(shown) == 1:
            ax = plots.curves(ax, places, {"": series[names[0]]}, f"chance of {names[0]}")
        else:
            ax = plots.curves(ax, places, series, "chance")
        ax.set(xlim=(low, high), ylim=(0, None), ylabel="density")
        return ax

    def _marginals(self, count: int) -> list[Betas]:
        components, weights = self._mixture()
        marginals: list[Betas] = [defaultdict(float) for _ in range(count)]
        for k, counts in enumerate(components):
            if (w := float(Weight(weights.at(k)))) > _UNSEEN:
                size = total(counts)
                for betas, a in zip(marginals, counts, strict=False):
                    betas[float(Weight(a)), float(Weight(size - a))] += w
        return marginals


def _window(betas: Betas) -> tuple[float, float]:
    """The part of [0, 1] in which the components have their weight."""
    peaks = [(a / (a + b), _SPREAD * sqrt(a * b / (a + b + 1)) / (a + b)) for a, b in betas]
    return max(min(m - d for m, d in peaks), 0), min(max(m + d for m, d in peaks), 1)


def _between(low: float, high: float) -> list[float]:
    points = (low + (high - low) * (i + 0.5) / _POINTS for i in range(_POINTS))
    return [t for t in points if 0 < t < 1]


def _heights(betas: Betas, places: list[float]) -> list[float]:
    scaled = [
        (a - 1, b - 1, log(w) + lgamma(a + b) - lgamma(a) - lgamma(b))
        for (a, b), w in betas.items()
    ]
    logs = [(log(t), log1p(-t)) for t in places]
    return [sum(exp(a * u + b * v + c) for a, b, c in scaled) for u, v in logs]
