"""How a network shows itself: a list of its variables in text, and elsewhere a picture."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from exactprob.core import internal
from exactprob.core.tabulating import rows_table
from exactprob.display.displayable import Displayable, view_of
from exactprob.display.elements.derivations import Equations
from exactprob.display.elements.events import BESIDE, P, applied
from exactprob.display.elements.prose import Stack
from exactprob.display.elements.tables import Table
from exactprob.display.style import BOUNDED, Style
from exactprob.display.text import listing
from exactprob.display.views import Inline, Label, listed
from exactprob.networks.graphs import Graph
from exactprob.networks.variables import Variable

if TYPE_CHECKING:
    from exactprob.display.diagrams.graphs import GraphView

_IN_NOTEBOOKS = BOUNDED.but(conditions=True)
_MOST_FACTORS = 20  # that are written out under a picture


def _exact_rows(variable: Variable) -> Table:
    return rows_table(internal.shown_rows(variable.channel).rows)


def _table(variable: Variable, rows: Table) -> Table:
    """A channel's table with a column for each parent, in place of the one that names its rows."""
    given = (x if len(variable.parents) != 1 else [x] for x in variable.channel.domain.as_shown())
    return Table(
        [*map(Label, variable.parents), *rows.header[1:]],
        ([*map(Label, x), *row[1:]] for x, row in zip(given, rows.body, strict=True)),
        stubs=len(variable.parents),
    )


def _summary(graph: Graph) -> Table:
    return Table(
        ["variable", "parents", "states"],
        (
            [v.name, ", ".join(v.parents), listing(v.states.labels, 6)[1:-1]]
            for v in graph.variables
        ),
    )


def network_text(graph: Graph, notes: Stack | None) -> str:
    """The list of the variables, with notes under it."""
    return Stack(_summary(graph), notes).text(BOUNDED)


def factor(variable: Variable, term: Callable[[str], Inline] = Label) -> Inline:
    """``P(child | parents)``, with a ``term`` for each variable."""
    parents = listed(map(term, variable.parents)) if variable.parents else None
    return applied(P, term(variable.name), given=parents)


def network_view(
    graph: Graph, notes: Stack | None, style: Style, rows: Callable[[Variable], Table] = _exact_rows
) -> GraphView:
    """The picture, in which each variable has the table that ``rows`` gives it."""
    from exactprob.display.diagrams.graphs import GraphView, Node  # it is slow to import

    nodes = [
        Node(v.name, family[:-1], _table(v, rows(v)), factor(v) if style.is_textbook else v.name)
        for v, family in zip(graph.variables, graph.families, strict=True)
    ]
    if style.is_textbook and len(nodes) <= _MOST_FACTORS:
        joint = applied(P, *map(Label, graph.numbers))
        notes = Stack(Equations([(joint, listed(map(factor, graph.variables), BESIDE))]), notes)
    return GraphView(nodes, _summary(graph), notes)


def svg_view(self: Displayable, **options: Any) -> str | None:
    """The picture as SVG, or None if there are too many variables to draw."""
    style = _IN_NOTEBOOKS.but(**options)
    return cast("GraphView", view_of(self, style)).svg(style)


def html_view(self: Displayable) -> str | None:
    """The picture for a notebook, with the tables that it leaves out."""
    return cast("GraphView", view_of(self, _IN_NOTEBOOKS)).html(_IN_NOTEBOOKS)


def no_latex(self: Displayable) -> None:
    """Nothing, or a notebook would show it in place of the picture."""
