"""How multisets, predicates and channels show themselves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from sympy import Symbol

from exactprob.core.rows import Rows
from exactprob.core.tabulating import is_joint, rows_table, weights_of, weights_table
from exactprob.core.weighted import Stored, Value
from exactprob.display.displayable import Displayable
from exactprob.display.elements.conditions import Provided
from exactprob.display.elements.derivations import EQUALS, Equations
from exactprob.display.elements.kets import Kets, kept
from exactprob.display.elements.tables import Table
from exactprob.display.plots.charts import name_of
from exactprob.display.plots.curves import closed_forms
from exactprob.display.style import BOUNDED, PLAIN, Style
from exactprob.display.text import coefficient_text, decimal_text, ket_text, label_text
from exactprob.display.views import Formula, Label, Tex, View, Weight
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.scalars.operations import free_symbols

_ROWS_WORTH = 4  # a bounded display of a channel has the terms of this many full rows


def shown_symbols(*vectors: Vector) -> set[Symbol]:
    """The symbols that some weights depend on, without those only in their conditions."""
    scalars = (w for v in vectors if not v.integral for w in v.scalars().values())
    return {symbol for w in scalars for symbol in free_symbols(w)}


def _assuming(view: View, value: Value, style: Style) -> View:
    return Provided(view, value.conditions) if style.conditions else view


class ShownKets(Stored, Displayable):
    """A value that is written as a sum of kets."""

    __slots__ = ()
    _shows_zeros = False

    def _shown(self) -> Sequence[int]:
        return range(len(self._space)) if self._shows_zeros else sorted(self._weights.entries)

    def _listed(self) -> ShownKets:
        """This value as it is written: a predicate may add a term for all other outcomes."""
        return self

    def _written(self, write: Callable[[int], str]) -> str:
        return ket_text((self._space[i], write(i)) for i in self._shown())

    def _kets(self) -> Kets:
        if (listed := self._listed()) is not self:
            return listed._kets()
        shown, weight = self._shown(), weights_of(self._weights, self._totals_one)
        whole = len(shown) == len(self._space)
        labels = self._space._outcomes if whole else [self._space[i] for i in shown]
        return Kets(labels, lambda k: weight(shown[k]))

    def _table(self) -> Table:
        return weights_table(self, totals=not self._shows_zeros)

    def _view(self, style: Style) -> View:
        if style.table:
            return _assuming(self._table(), self, style)
        kets = self._kets()
        return _assuming(
            Formula(Tex(f"{style.name} = "), kets) if style.name else kets, self, style
        )

    def plot(self, ax: Any = None, *, over: Any = None, **options: Any) -> Any:
        """Bars with their exact values, a heat map of a joint, or curves against the one symbol.

        It draws on matplotlib Axes, new ones by default, and returns them. ``over`` is the range
        of the symbol, and ``table=False`` gives a joint as bars.
        """
        style = PLAIN.but(table=is_joint(self._space)).but(**options)
        if symbols := shown_symbols(self._weights):

            def at(values: Any) -> list[Weight]:
                return list(map(weights_of(self.subs(values)._weights), range(len(self._space))))

            return closed_forms(ax, symbols, [name_of(x, style) for x in self._space], at, over)
        if style.table:
            return self._table().plot(ax, style)
        return Kets(self._space[:], weights_of(self._weights, self._totals_one)).plot(ax, style)

    def __str__(self) -> str:
        if (listed := self._listed()) is not self:
            return str(listed)
        read, entries = self._weights.reader(True, self._totals_one), self._weights.entries
        return self._written(lambda i: coefficient_text(read(i)) if i in entries else "0")

    def __repr__(self) -> str:
        return self._kets().text(BOUNDED)

    def _ket_label(self) -> str:
        return str(self)

    def decimal(self, places: int = 4) -> str:
        """Ket text with each weight correctly rounded, ties to even.

        A weight that rounds to 0 or 1 without being so is marked with ≈.

        >>> from exactprob import Distribution
        >>> print(Distribution("1/3|a> + 2/3|b>").decimal(3))
        0.333|a> + 0.667|b>
        """
        if (listed := self._listed()) is not self:
            return listed.decimal(places)
        if isinstance(places, int):
            limits.check("total_digits", places * len(self._shown()), "these decimals")
        return self._written(lambda i: decimal_text(self._weights.at(i), places))


class ShownRows(Rows, Displayable):
    """A value that is written as one sum of kets for each outcome of its domain."""

    __slots__ = ()

    def _written(self, write: Callable[[ShownKets], str]) -> str:
        def row(i: int) -> str:
            return "undefined" if i in self._gaps.undefined else write(self._row(i))

        return "\n".join(f"{label_text(x)} -> {row(i)}" for i, x in enumerate(self._domain))

    def __str__(self) -> str:
        return self._written(str)

    def _row_pairs(self, style: Style, name: Tex | None) -> list[tuple[Any, Any]]:
        """Each outcome, or ``name`` applied to it, and its row. Bounded rows share the room."""
        shown, skipped = kept(range(len(self._domain)), style.most)
        most = style.most and min(max(_ROWS_WORTH * style.most // (len(shown) or 1), 8), style.most)
        pairs: list[tuple[Any, Any]] = []
        for i in shown:
            x, undefined = Label(self._domain[i]), i in self._gaps.undefined
            row = "undefined" if undefined else self._row(i)._kets().at_most(most)
            pairs.append((Formula(name, Tex("("), x, Tex(")")) if name else x, row))
        if skipped:
            pairs.insert(-1, (Tex(r"\cdots", "..."), f"({skipped:,} more rows)"))
        return pairs

    def _table(self) -> Table:
        return rows_table(self._as_shown())

    def _view(self, style: Style) -> View:
        if style.table:
            return _assuming(self._table(), self, style)
        name = Tex(style.name) if style.name else None
        relation = EQUALS if name else Tex(r"\mapsto", "->")
        view = Equations(self._row_pairs(style, name), relation, self._table)
        return _assuming(view, self, style)

    def plot(self, ax: Any = None, *, over: Any = None, **options: Any) -> Any:
        """A heat map, or a curve for each entry against the one symbol, on matplotlib Axes."""
        style = PLAIN.but(**options)
        if symbols := shown_symbols(*self._matrix.rows()):

            def at(values: Any) -> list[Weight | None]:
                cells = (cell for row in self.subs(values)._table().body for cell in row[1:])
                return [cell if isinstance(cell, Weight) else None for cell in cells]

            pairs = product(self._domain, self.codomain)
            names = [f"{name_of(y, style)} given {name_of(x, style)}" for x, y in pairs]
            return closed_forms(ax, symbols, names, at, over)
        return self._table().plot(ax, style)

    def __repr__(self) -> str:
        return self._view(BOUNDED).text(BOUNDED)

    def decimal(self, places: int = 4) -> str:
        """The rows with each weight correctly rounded."""
        return self._written(lambda row: row.decimal(places))
