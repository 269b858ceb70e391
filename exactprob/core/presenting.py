"""How multisets, predicates and channels show themselves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from exactprob.core.rows import Rows
from exactprob.core.spaces import Space
from exactprob.core.stored import Stored, Value
from exactprob.display.conditions import Provided
from exactprob.display.derivations import Equations
from exactprob.display.displayable import Displayable
from exactprob.display.kets import Kets, kept
from exactprob.display.style import BOUNDED, Style
from exactprob.display.tables import Table
from exactprob.display.text import coefficient_text, decimal_text, ket_text, label_text
from exactprob.display.views import Formula, Label, Tex, View, Weight
from exactprob.weights.limits import limits
from exactprob.weights.vectors import Vector

_SHOWN_IN_ALL = 400  # the weights of a channel in a bounded display


def weights_of(vector: Vector, totals_one: bool = False) -> Callable[[int], Weight]:
    """A function from a position to its weight, which is converted only when it is shown."""
    if vector.integral:
        parts = list(vector.entries.values()) if totals_one else []
        return lambda i: Weight(vector.at(i), parts=parts)
    read = cache(lambda: vector.reader(True, totals_one))
    return lambda i: Weight(vector.at(i), (lambda: read()(i)) if i in vector.entries else None)


def _assuming(view: View, value: Value, style: Style) -> View:
    return Provided(view, value.conditions) if style.conditions else view


def _axis(space: Space) -> str:
    return ", ".join(space.axes or ())


def _corner(rows: Space, columns: Space) -> str:
    return " \\ ".join(filter(None, [_axis(rows), _axis(columns)]))


class ShownKets(Stored, Displayable):
    """A value that is written as a sum of kets."""

    __slots__ = ()
    _shows_zeros = False

    def _shown(self) -> Sequence[int]:
        return range(len(self._space)) if self._shows_zeros else sorted(self._weights.entries)

    def _written(self, write: Callable[[int], str]) -> str:
        return ket_text((self._space[i], write(i)) for i in self._shown())

    def _kets(self) -> Kets:
        shown, weight = self._shown(), weights_of(self._weights, self._totals_one)
        whole = len(shown) == len(self._space)
        labels = self._space._outcomes if whole else [self._space[i] for i in shown]
        return Kets(labels, lambda k: weight(shown[k]))

    def _is_joint(self) -> bool:
        widths = {len(x) if isinstance(x, tuple) else 1 for x in self._space}
        return len(widths) == 1 and widths.pop() > 1

    def _table(self) -> Table:
        """The last axis across and the others down, with totals unless this is a predicate."""
        space, vector, totals = self._space, self._weights, not self._shows_zeros
        weight = weights_of(vector, self._totals_one)
        if not self._is_joint():
            body: list[list[Any]] = [[Label(x), weight(i)] for i, x in enumerate(space)]
            body += [["total", vector.total()]] * totals
            return Table([_axis(space), "weight"], body, totals=totals)
        *others, last = range(space.width())
        (down, rows), (across, columns) = space.project(others), space.project([last])
        limits.check("entries", len(down) * len(across), "this table")
        body = [[Label(x), *[Weight(0)] * len(across)] for x in down]
        for i in vector.entries:
            body[rows[i]][columns[i] + 1] = weight(i)
        header = [_corner(down, across), *map(Label, across)]
        if totals:
            right, below = (weights_of(vector.reindexed(places)) for places in (rows, columns))
            body = [[*row, right(i)] for i, row in enumerate(body)]
            body.append(["totals", *map(below, range(len(across))), vector.total()])
        return Table(header + ["totals"] * totals, body, totals=totals)

    def _view(self, style: Style) -> View:
        if style.table:
            return _assuming(self._table(), self, style)
        named = style.name and Formula(Tex(f"{style.name} = "), self._kets())
        return _assuming(named or self._kets(), self, style)

    def __str__(self) -> str:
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

    def _equations(self, style: Style, left: Callable[[Label], Any], relation: Tex) -> Equations:
        """Each row as a sum of kets. A bounded display shares its room among the rows."""
        shown, skipped = kept(range(len(self._domain)), style.most)
        most = style.most and min(max(_SHOWN_IN_ALL // max(len(shown), 1), 8), style.most)
        pairs = [
            (
                left(Label(self._domain[i])),
                "undefined" if i in self._gaps.undefined else self._row(i)._kets().at_most(most),
            )
            for i in shown
        ]
        if skipped:
            pairs.insert(-1, (Tex(r"\cdots", "..."), f"({skipped:,} more rows)"))
        return Equations(pairs, relation)

    def _table(self) -> Table:
        across, rows = range(len(self._codomain)), []
        limits.check("entries", len(self._domain) * len(across), "this table")
        for i, x in enumerate(self._domain):
            weight = weights_of(self._matrix.row(i), self._row_type._totals_one)
            blank = i in self._gaps.undefined
            rows.append([Label(x), *("–" if blank else weight(j) for j in across)])
        return Table([_corner(self._domain, self._codomain), *map(Label, self._codomain)], rows)

    def _view(self, style: Style) -> View:
        if style.table:
            view: View = self._table()
        elif style.name:
            opening = Tex(f"{style.name}(")
            view = self._equations(style, lambda x: Formula(opening, x, Tex(")")), Tex("="))
        else:
            view = self._equations(style, lambda x: x, Tex(r"\mapsto", "->"))
        return _assuming(view, self, style)

    def __repr__(self) -> str:
        return self._view(BOUNDED).text(BOUNDED)

    def decimal(self, places: int = 4) -> str:
        """The rows with each weight correctly rounded."""
        return self._written(lambda row: row.decimal(places))
