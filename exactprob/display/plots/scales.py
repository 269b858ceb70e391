"""Where outcomes stand along one axis of a plot: on a number line, or side by side by name."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from exactprob.display.ordering import is_number

_CHARACTERS_PER_INCH = 11
_MOST_NAMES = 30
_MOST_TICKS = 16
_MOST_DIGITS = 13  # of a tick that is written in full
_THINNEST = 120  # sparse outcomes each get at least one in so many parts of the axis
_PRECISION = 1e-12  # matplotlib cannot tell apart numbers that are closer, for their size
_RANGE = 1e200


class Scale(NamedTuple):
    """Rising ``places``, the ``room`` that each takes, and their ``names`` if ticks need them."""

    places: Sequence[float]
    room: float
    names: Sequence[str] | None

    @staticmethod
    def of(names: Sequence[str], labels: Sequence[Any] = (), named: bool = False) -> Scale:
        """A number line if the outcomes are rising numbers that floats can tell apart."""
        numeric = all(is_number(x) and abs(x) < _RANGE for x in labels)
        places = [float(x) for x in labels] if numeric else []
        size = max(map(abs, places), default=0)
        gap = min((b - a for a, b in pairwise(places)), default=max(1, size / 100))
        span = places[-1] - places[0] if places else 0
        if not places or gap <= 0 or 0 < span < max(size * _PRECISION, 1 / _RANGE):
            return Scale(range(len(names)), 1, names)
        room = max(gap, span / max(_THINNEST, len(places)))
        return Scale(places, room, names if named else None)

    @property
    def ends(self) -> tuple[float, float]:
        """Where the room of the first place starts, and that of the last one ends."""
        return self.places[0] - self.room / 2, self.places[-1] + self.room / 2

    @property
    def slots(self) -> int:
        """How many times the room of one place fits between the ends."""
        return round((self.places[-1] - self.places[0]) / self.room) + 1 if self.places else 0

    @property
    def is_even(self) -> bool:
        """Whether the places fill the axis without gaps."""
        return all(math.isclose(b - a, self.room, rel_tol=1e-6) for a, b in pairwise(self.places))

    def slimmed(self) -> Scale:
        """With less room if a few numbers lie far apart, so that no bar covers many others."""
        if self.names is not None or len(self.places) < 2:
            return self
        unit = all(x.is_integer() for x in self.places)
        return self._replace(room=min(self.room, max((self.places[-1] - self.places[0]) / 8, unit)))

    def edges(self) -> list[float]:
        """The two sides of each place's room, which stops halfway to its neighbours."""
        middles = [-math.inf, *((a + b) / 2 for a, b in pairwise(self.places)), math.inf]
        return [
            edge
            for x, (low, high) in zip(self.places, pairwise(middles), strict=True)
            for edge in (max(x - self.room / 2, low), min(x + self.room / 2, high))
        ]

    def tick(self, axis: Any) -> None:
        """Give a matplotlib axis the names, or ordinary ticks that are whole if the places are."""
        from matplotlib.ticker import MaxNLocator, ScalarFormatter

        across = axis is axis.axes.xaxis
        characters = _CHARACTERS_PER_INCH * axis.axes.bbox.width / axis.figure.dpi
        if self.names is not None:
            step = -(-len(self.names) // _MOST_NAMES) or 1
            shown = self.names[::step]
            crowded = across and max(map(len, shown), default=0) * len(shown) > characters
            slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
            axis.set_ticks(self.places[::step], shown, **slant)
        elif axis.get_scale() == "linear" and all(x.is_integer() for x in self.places):
            in_full = ScalarFormatter(useOffset=False)
            in_full.set_powerlimits((0, _MOST_DIGITS))
            axis.set_major_formatter(in_full)
            longest = max(len(f"{end:.0f}"[:_MOST_DIGITS]) for end in self.ends)
            fitting = characters // (longest + 1) if across else axis.get_tick_space() * 1.5
            most = max(min(fitting, _MOST_TICKS if self.room == 1 else 10), 2)
            axis.set_major_locator(
                MaxNLocator(most, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
            )
