"""A network whose tables EM has fitted to some decimal places."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from exactprob.display.displayable import plot_view
from exactprob.display.elements.prose import Stack
from exactprob.display.style import Style
from exactprob.display.views import View
from exactprob.learning.em.approximations import (
    ApproximateChannel,
    ApproximateDistribution,
    InexactTable,
    channel_table,
    refuse,
)
from exactprob.networks.showing import html_view, network_text, network_view, no_latex, svg_view

_NOTES = Stack("The tables are approximate.")


class ApproximateNetwork(InexactTable):
    """Approximate tables on the arrows of a network. ``to_exact()`` gives one to query."""

    def __init__(self, like: Any, tables: dict[str, ApproximateChannel]) -> None:
        self._like, self._graph, self._tables = like, like._graph, tables

    def __getitem__(self, name: str) -> ApproximateChannel | ApproximateDistribution:
        """The table of a variable: an approximate channel, or distribution for a root."""
        return self._tables[name] if self._like.parents(name) else self._tables[name][()]

    def __iter__(self) -> Iterator[str]:
        """The names of the variables."""
        return iter(self._tables)

    def items(self) -> list[tuple[str, ApproximateChannel | ApproximateDistribution]]:
        """Each variable with its table."""
        return [(name, self[name]) for name in self]

    def to_exact(self) -> Any:
        """The Network whose entries are these, rounded so that each row totals 1."""
        return self._like._fitted({name: t.to_exact() for name, t in self._tables.items()})

    def __getattr__(self, name: str) -> Callable[..., NoReturn]:
        """The questions that only an exact network answers lead to ``to_exact()``."""
        if name in ("query", "probability", "joint", "most_probable", "do"):
            return refuse
        raise AttributeError(f"an ApproximateNetwork has no {name}", name=name, obj=self)

    def _view(self, style: Style) -> View:
        return network_view(
            self._graph, _NOTES, style, lambda v: channel_table(self._tables[v.name])
        )

    def __repr__(self) -> str:
        return network_text(self._graph, _NOTES)

    plot, svg, _repr_svg_, _repr_html_ = plot_view, svg_view, svg_view, html_view
    _repr_latex_ = no_latex  # type: ignore[assignment]
