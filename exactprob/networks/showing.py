"""How a network shows itself: a list of its variables in text, and elsewhere a picture."""

from __future__ import annotations

from typing import Any

from exactprob.core import internal
from exactprob.core.tabulating import rows_table
from exactprob.display.diagrams.graphs import GraphView, Node
from exactprob.display.displayable import Displayable
from exactprob.display.elements.prose import Stack
from exactprob.display.elements.tables import Table
from exactprob.display.style import BOUNDED, Style
from exactprob.display.text import listing
from exactprob.display.views import Label
from exactprob.networks.graphs import Graph
from exactprob.networks.variables import Variable

_IN_NOTEBOOKS = BOUNDED.but(conditions=True)


class ShownNetwork(Displayable):
    """A network of variables with tables, which may be exact or approximate."""

    __slots__ = ()
    _graph: Graph

    def _rows(self, variable: Variable) -> Table:
        """The table of a variable, with one column that names its rows."""
        return rows_table(internal.shown_rows(variable.channel).rows)

    def _notes(self, style: Style) -> Stack | None:
        """What a reader of the tables should know."""
        return None

    def _table(self, variable: Variable) -> Table:
        """A column for each parent and for each state."""
        rows = self._rows(variable).body
        given = (x if len(variable.parents) != 1 else [x] for x in variable.channel.domain)
        return Table(
            [*map(Label, variable.parents), *map(Label, variable.states)],
            ([*map(Label, x), *row[1:]] for x, row in zip(given, rows, strict=True)),
            stubs=len(variable.parents),
        )

    def _summary(self) -> Table:
        return Table(
            ["variable", "parents", "states"],
            (
                [v.name, ", ".join(v.parents), listing(v.states.labels, 6)[1:-1]]
                for v in self._graph.variables
            ),
        )

    def _view(self, style: Style) -> GraphView:
        graph = self._graph
        nodes = [
            Node(v.name, family[:-1], self._table(v))
            for v, family in zip(graph.variables, graph.families, strict=True)
        ]
        return GraphView(nodes, self._summary(), self._notes(style))

    def __repr__(self) -> str:
        return Stack(self._summary(), self._notes(BOUNDED)).text(BOUNDED)

    def svg(self, **options: Any) -> str | None:
        """The picture as SVG, or None if there are too many variables to draw."""
        style = _IN_NOTEBOOKS.but(**dict(self._options)).but(**options)
        return self._view(style).svg(style)

    def _repr_svg_(self) -> str | None:
        return self.svg()

    def _repr_html_(self) -> str | None:
        style = _IN_NOTEBOOKS.but(**dict(self._options))
        return self._view(style).html(style)

    def _repr_latex_(self) -> Any:
        return None  # a notebook would show it in place of the picture
