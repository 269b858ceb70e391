"""How multisets, predicates and channels show themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

from sympy import Symbol

from exactprob.core.rows import Rows
from exactprob.core.tabulating import is_joint, rows_table, weights_of, weights_table
from exactprob.core.textbook import conditional_table, is_two_way, joint_table, one_way_table
from exactprob.display.elements.conditions import Provided
from exactprob.display.elements.derivations import EQUALS, Equations
from exactprob.display.elements.events import EventTable
from exactprob.display.elements.kets import Kets, kept, more
from exactprob.display.elements.tables import Table
from exactprob.display.plots.charts import name_axes, name_of, titled
from exactprob.display.plots.curves import closed_forms
from exactprob.display.style import PLAIN, Style
from exactprob.display.text import coefficient_text, decimal_text, ket_text, label_text
from exactprob.display.views import DOTS, Formula, Inline, Label, Tex, View, Weight, with_name
from exactprob.progress import progress, waiting
from exactprob.spaces.space import Space
from exactprob.spaces.states import State
from exactprob.spaces.values import Value
from exactprob.weights.limits import limits
from exactprob.weights.linear.terms import Terms
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.literals import whole_number
from exactprob.weights.scalars.operations import free_symbols

Values = dict[Symbol, Any]
RowKets = Callable[[int], Kets | None]  # the row at a position, or None if it is undefined
Pair = tuple[Inline, Inline | str]

_ROWS_WORTH = 4  # a bounded display of a channel has the terms of this many full rows


def shown_symbols(*vectors: Vector) -> set[Symbol]:
    """The symbols that some weights depend on, without those only in their conditions."""
    scalars = (w for v in vectors if not v.integral for w in v.scalars().values())
    return {symbol for w in scalars for symbol in free_symbols(w)}


def assuming(view: View, value: Value, style: Style) -> View:
    """A view, with the value's conditions under it if the style asks."""
    return Provided(view, value.conditions) if style.conditions else view


class ShownKets(NamedTuple):
    """Weights that are written as a sum of kets. A predicate shows its ``zeros``."""

    state: State
    totals_one: bool
    zeros: bool = False

    def _positions(self) -> Sequence[int]:
        space, weights, _ = self.state
        return range(len(space)) if self.zeros else sorted(weights.entries)

    def _written(self, write: Callable[[int], str]) -> str:
        space = self.state.space
        return ket_text((space[i], write(i)) for i in progress(self._positions(), "terms"))

    def text(self) -> str:
        """Ket text that reads back."""
        weights = self.state.weights
        read = weights.reader(True)
        return self._written(lambda i: coefficient_text(read(i)) if i in weights.entries else "0")

    def decimal(self, places: int) -> str:
        """Ket text with each weight rounded."""
        places = whole_number(places, "the number of places")
        limits.check("total_digits", places * len(self._positions()), "these decimals")
        return self._written(lambda i: decimal_text(self.state.weights.near(i, places), places))

    def kets(self, bounded: bool = False) -> Kets:
        """The formal sum. If it is to be ``bounded``, a long draw need not be listed."""
        space, weights, _ = self.state
        if bounded and isinstance(weights, Terms) and not self.zeros:
            some = sorted(weights.positions())
            return Kets(
                space.subset(some).labels, lambda k: weights.alone(some[k]), self.totals_one
            )
        shown, weight = self._positions(), weights_of(weights, self.totals_one)
        labels = space.labels if len(shown) == len(space) else [space[i] for i in shown]
        return Kets(labels, lambda k: weight(shown[k]), self.totals_one)

    def table(self) -> Table:
        """The weights down a column, or across and down for a joint."""
        return weights_table(self.state, self.totals_one, totals=not self.zeros)

    def textbook(self, style: Style, unnamed: str = "X") -> EventTable:
        """One horizontal table, or a two-way table for a joint."""
        space, weights, _ = self.state
        kind = "P" if self.totals_one else "f" if self.zeros else "count"
        if is_two_way(space):
            return joint_table(space, self.table(), kind, style)
        total = Weight(weights.total()) if kind == "count" else None
        return one_way_table(space, self.kets(style.most is not None), kind, style, unnamed, total)

    def view(self, style: Style) -> View:
        """The table or the sum, as the style asks."""
        if style.is_textbook:
            return self.textbook(style)
        if style.table:
            return self.table()
        return with_name(self.kets(style.most is not None), style)

    @waiting("plotting")
    def plot(
        self, ax: Any, over: Any, at: Callable[[Values], Vector], options: dict[str, Any]
    ) -> Any:
        """Bars, a heat map, or curves through the weights ``at`` values of the one symbol."""
        space, weights, _ = self.state
        style = PLAIN.but(table=is_joint(space)).but(**options)
        if symbols := shown_symbols(weights):

            def points(values: Values) -> list[Weight]:
                return list(map(weights_of(at(values)), range(len(space))))

            outcomes = [name_of(x, style) for x in space]
            return titled(closed_forms(ax, symbols, outcomes, points, over), style)
        if style.table:
            names = space.axes or ()
            down, across = (names[:-1], names[-1:]) if is_joint(space) else (names, ())
            return titled(name_axes(self.table().plot(ax, style), across, down), style)
        ax = Kets(space.labels, weights_of(weights, self.totals_one)).plot(ax, style)
        if style.names_variable and not self.zeros:
            return name_axes(ax, [str(style.name)], ["probability"] * self.totals_one)
        return titled(name_axes(ax, space.axes, ["probability"] * self.totals_one), style)


def rows_text(domain: Space, rows: Iterable[str | None]) -> str:
    """A line for each outcome and its written row, which is None if it is undefined."""
    pairs = zip(domain, rows, strict=True)
    return "\n".join(f"{label_text(x)} -> {row or 'undefined'}" for x, row in pairs)


def row_pairs(domain: Space, row: RowKets, style: Style, name: Inline | None) -> list[Pair]:
    """Each outcome, or ``name`` applied to it, and its row. Bounded rows share the room."""
    shown, skipped = kept(range(len(domain)), style.most)
    most = style.most and min(max(_ROWS_WORTH * style.most // (len(shown) or 1), 8), style.most)
    pairs: list[Pair] = []
    for i in progress(shown, "rows"):
        x, kets = Label(domain[i]), row(i)
        left = Formula(name, Tex("("), x, Tex(")")) if name else x
        pairs.append((left, kets.at_most(most) if kets else "undefined"))
    if skipped:
        pairs.insert(-1, (DOTS, more(skipped, "rows")))
    return pairs


def rows_view(domain: Space, row: RowKets, table: Callable[[], Table], style: Style) -> View:
    """A channel as its table or as an equation for each row, as the style asks."""
    if style.table:
        return table()
    name = Tex(style.name) if style.name else None
    relation = EQUALS if name else Tex(r"\mapsto", "->")
    return Equations(row_pairs(domain, row, style, name), relation, table)


class ShownRows(NamedTuple):
    """Rows that are written as one sum of kets each."""

    rows: Rows
    stochastic: bool

    def _row(self, i: int) -> ShownKets | None:
        undefined = i in self.rows.gaps.undefined
        return None if undefined else ShownKets(self.rows.state(i), self.stochastic)

    def text(self, write: Callable[[ShownKets], str] = ShownKets.text) -> str:
        """A line for each row."""
        rows = map(self._row, progress(range(len(self.rows.domain)), "rows"))
        return rows_text(self.rows.domain, (write(row) if row else None for row in rows))

    def kets(self, i: int) -> Kets | None:
        """A row as a formal sum, unless it is undefined."""
        return row.kets() if (row := self._row(i)) else None

    def _columns(self) -> Space:
        return self.rows.codomain.ordered_like(self.rows.domain)

    def table(self) -> Table:
        """The domain down and the codomain across."""
        return rows_table(self.rows.arranged(self.rows.domain, self._columns()), self.stochastic)

    def view(self, style: Style) -> View:
        """The table or the equations, as the style asks."""
        if style.is_textbook:
            spaces = self.rows.domain, self.rows.codomain
            return conditional_table(*spaces, self.table(), style, self.stochastic)
        return rows_view(self.rows.domain, self.kets, self.table, style)

    @waiting("plotting")
    def plot(self, ax: Any, over: Any, at: Callable[[Values], ShownRows], style: Style) -> Any:
        """A heat map, or curves through the rows ``at`` values of the one symbol."""
        if symbols := shown_symbols(*self.rows.matrix.rows()):

            def points(values: Values) -> list[Weight | None]:
                cells = (cell for row in at(values).table().body for cell in row[1:])
                return [cell if isinstance(cell, Weight) else None for cell in cells]

            pairs = product(self.rows.domain.as_shown(), self._columns().as_shown())
            names = [f"{name_of(y, style)} given {name_of(x, style)}" for x, y in pairs]
            return titled(closed_forms(ax, symbols, names, points, over), style)
        ax = titled(self.table().plot(ax, style), style)
        return name_axes(ax, self.rows.codomain.axes, self.rows.domain.axes)
