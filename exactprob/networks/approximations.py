"""A network whose tables EM has fitted to some decimal places."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from exactprob.display.elements.prose import Stack
from exactprob.display.elements.tables import Table
from exactprob.display.style import Style
from exactprob.learning.em.approximations import ApproximateChannel, InexactTable
from exactprob.networks.showing import ShownNetwork
from exactprob.networks.variables import Variable


class ApproximateNetwork(ShownNetwork, InexactTable):
    """Approximate tables on the arrows of a network. ``to_exact()`` gives one to query."""

    def __init__(self, like: Any, tables: dict[str, ApproximateChannel]) -> None:
        self._like, self._graph, self._tables = like, like._graph, tables

    def __getitem__(self, name: str) -> Any:
        """The table of a variable: an approximate channel, or distribution for a root."""
        return self._tables[name] if self._like.parents(name) else self._tables[name][()]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def items(self) -> list[tuple[str, Any]]:
        """Each variable with its table."""
        return [(name, self[name]) for name in self]

    def to_exact(self) -> Any:
        """The Network whose entries are these, rounded so that each row totals 1."""
        return self._like._fitted({name: t.to_exact() for name, t in self._tables.items()})

    query = probability = joint = InexactTable._refuse

    def _rows(self, variable: Variable) -> Table:
        return self._tables[variable.name]._table()

    def _notes(self, style: Style) -> Stack:
        return Stack("The tables are approximate.")
