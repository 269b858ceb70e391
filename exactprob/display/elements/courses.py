"""The course of a belief over a stream of data: a table of its steps, or a curve for each part."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from exactprob.display.elements.tables import Table
from exactprob.display.ordering import in_number_order
from exactprob.display.plots import charts as plots
from exactprob.display.style import Style
from exactprob.display.views import Inline, Label, Weight

_MOST_MARKED = 30  # steps that can each carry a dot and their datum


class _Step(Sequence[Any]):
    """A row whose weights are reduced only if they are shown."""

    def __init__(
        self, stubs: Sequence[Inline], weight: Callable[[int], Any], order: list[int]
    ) -> None:
        self._stubs, self._weight, self._order = stubs, weight, order

    def __len__(self) -> int:
        return len(self._stubs) + len(self._order)

    def __getitem__(self, j: Any) -> Any:
        k = j - len(self._stubs)
        return self._stubs[j] if k < 0 else self._weight(self._order[k])


class Course(Table):
    """For each step its ``stubs`` (number, datum, perhaps action) and the weight of each label.

    A last step that has stubs and no weights is the one that failed.
    """

    def __init__(
        self,
        labels: Sequence[Any],
        stubs: Sequence[Sequence[Inline]],
        weights: Sequence[Callable[[int], Weight]],
    ) -> None:
        self.labels, self.steps, self.weights = labels, stubs, weights
        names = ["step", "datum", "action"][: len(stubs[0])]
        order = in_number_order(labels)
        cells = [*weights, lambda i: "HELL" if i == order[0] else ""]
        rows = (_Step(step, weight, order) for step, weight in zip(stubs, cells, strict=False))
        super().__init__([*names, *(Label(labels[i]) for i in order)], rows, stubs=len(names))

    def plot(self, ax: Any, style: Style) -> Any:
        series: dict[str, list[float]] = {
            _Name(plots.name_of(label, style)): [float(weight(i)) for weight in self.weights]
            for i, label in enumerate(self.labels)
        }
        is_short = len(self.steps) <= _MOST_MARKED
        places = range(len(self.weights))
        ax = plots.curves(ax, places, series, "data seen", marker="o" if is_short else "")
        ax.set(ylabel="probability", ylim=(-0.03, 1.03))
        if len(self.steps) > len(self.weights):
            ax.axvline(len(self.weights), color="black", linestyle=":")
            ax.text(len(self.weights), 0.5, "HELL", rotation=90, ha="right", va="center")
        if is_short:
            names = ["\n".join(_name(stub, style) for stub in step[1:]) for step in self.steps]
            crowded = sum(len(line) + 1 for name in names for line in name.split("\n")[:1]) > 45
            ax.set_xticks(range(len(names)), names, rotation=90 * crowded)
        return ax


class _Name(str):
    """A name that is a key of its own, since labels such as 1 and "1" are written alike."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


def _name(stub: Inline, style: Style) -> str:
    return plots.name_of(stub.label, style) if isinstance(stub, Label) else stub.text(style)
