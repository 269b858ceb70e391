"""Textbook notation: random variables, P(...), and tables that are headed by them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from exactprob.display.elements.kets import Kets, Mapped
from exactprob.display.elements.tables import Table
from exactprob.display.ordering import alike, in_number_order
from exactprob.display.style import EXACT, Style
from exactprob.display.views import Formula, Inline, Label, Tex, listed

P, IS, GIVEN = Tex("P"), Tex(" = "), Tex(r" \mid ", " | ")
FOLLOWS, BESIDE = Tex(r" \sim ", " ~ "), Tex(r"\, ", " ")

_SIGMA = Tex(r"\sum", "Σ")
_CHARACTERS = 2.4  # of text, for each em of the line
_MOST_NAMED = 4  # columns; of more, only the first names its variable
_MOST_TRIED = 400  # the cells of a table that is laid out in two ways
_MOST_GIVEN = 60  # the ``most`` of a table that a derivation starts from


def is_capital(name: object) -> bool:
    """Whether a name is one capital letter, as a textbook writes a random variable."""
    return isinstance(name, str) and bool(re.fullmatch("[A-Z]", name))


class Renamed(Inline):
    """A part that gives way to the style's name, or its ``small`` letter, if that is a capital."""

    def __init__(self, usual: Inline, small: bool = False) -> None:
        self.usual, self.small = usual, small

    def _part(self, style: Style) -> Inline:
        name = str(style.name)
        return Tex(name.lower() if self.small else name) if style.names_variable else self.usual

    def tex(self, style: Style) -> str:
        return self._part(style).tex(style)

    def text(self, style: Style) -> str:
        return self._part(style).text(style)


class Random(NamedTuple):
    """A random variable, or one for each component of the outcomes.

    The outcomes of a ``bare`` one are words that need no variable, as in P(ill). One that
    ``is_subject`` takes the name that the style gives.

    >>> from exactprob.display.style import PLAIN
    >>> print(applied(P, Random(["Y"]).some, given=Random(["sex", "age"]).at(("f", 9))).text(PLAIN))
    P(Y = y | sex = f, age = 9)
    """

    names: Sequence[str | Inline]
    bare: bool = False
    is_subject: bool = False

    def as_subject(self) -> Random:
        """This variable as the one that ``name=`` is about, unless it is several."""
        return self._replace(is_subject=len(self.names) == 1)

    @property
    def each(self) -> list[Inline]:
        """The name of each component."""
        names = (Label(name) if isinstance(name, str) else name for name in self.names)
        return [Renamed(name) if self.is_subject else name for name in names]

    @property
    def name(self) -> Inline:
        """``X``."""
        return listed(self.each)

    @property
    def letters(self) -> list[Inline]:
        """What stands for any outcome: a capital's small letter, or else x."""
        spare = (c for c in "xyzuvwabcdefghijk" if c not in [str(n).lower() for n in self.names])
        letters = (
            Tex(str(name).lower() if is_capital(name) else next(spare, f"x_{{{k}}}"))
            for k, name in enumerate(self.names)
        )
        return [Renamed(x, small=True) if self.is_subject else x for x in letters]

    def _equal(self, values: Iterable[Inline]) -> Inline:
        pairs = zip(self.each, values, strict=True)
        return listed(value if self.bare else Formula(name, IS, value) for name, value in pairs)

    def at(self, outcome: Any) -> Inline:
        """``X = 3``."""
        return self._equal(map(Label, outcome if len(self.names) > 1 else [outcome]))

    @property
    def some(self) -> Inline:
        """``X = x``."""
        return self._equal(self.letters)

    @property
    def heading(self) -> Inline:
        """``X = x`` for capitals, and the names alone for words."""
        return self.some if all(map(is_capital, self.names)) else self.name


def applied(function: Inline, *events: Any, given: Any = None) -> Inline:
    """``P(a, b | c)``, for P or any other function."""
    condition = () if given is None else (GIVEN, given)
    return Formula(function, Tex("("), listed(events), *condition, Tex(")"))


def summed(indices: Sequence[Inline], term: Inline, sign: Tex = _SIGMA) -> Inline:
    """``Σ_x term``, or the same with another sign."""
    long = indices[1:] or isinstance(indices[0], Formula)
    before, after = Tex("_{", "_(" if long else "_"), Tex("} ", ") " if long else " ")
    return Formula(sign, before, listed(indices), after, term)


def upright(name: str) -> Tex:
    """The name of a function or a family, such as Var or Beta."""
    return Tex(rf"\mathrm{{{name}}}", name)


class EventTable(Table):
    """A table whose text wraps into bands. One that ``is_given`` is exact, and never very long.

    Its ``narrow`` form is typeset if that is split or broken less.
    """

    is_given = False
    narrow: EventTable | None = None

    def given(self) -> EventTable:
        """This table, as what a derivation starts from."""
        self.is_given = True
        self.narrow = self.narrow and self.narrow.given()
        return self

    def _fitting(self, style: Style) -> EventTable:
        forms = [self, self.narrow] if self.narrow else []
        return min(forms, key=lambda form: form.lines(style), default=self)

    def math(self, style: Style) -> str:
        return Table.math(self._fitting(style), style)

    def block(self, style: Style) -> str:
        return Table.block(self._fitting(style), style)

    def _cells(self, style: Style) -> tuple[list[list[Inline]], str, Style]:
        if self.is_given:
            most = max(2 * style.most, _MOST_GIVEN // 2) if style.most else _MOST_GIVEN
            style = replace(style, form=EXACT, denominator=False, most=most)
        return super()._cells(style)

    def text(self, style: Style) -> str:
        grid, _, style = self._cells(style)
        sizes = [
            max(len(cell.text(style)) for cell in cells) + 2 for cells in zip(*grid, strict=True)
        ]
        bands: list[list[int]] = []
        room, stubs = 0.0, self.stubs
        for j in range(stubs, len(sizes)):
            if sizes[j] > room:
                bands.append(list(range(stubs)))
                room = _CHARACTERS * style.width - sum(sizes[:stubs])
            bands[-1].append(j)
            room -= sizes[j]
        parts = ([[row[j] for j in band] for row in grid] for band in bands or [[0]])
        whole = replace(style, most=None)
        texts = (
            Table(head, body, stubs, self.totals, self.title).text(whole) for head, *body in parts
        )
        return "\n\n".join(texts) + "\n" * self.is_given


def across(
    outcome: Inline, rows: Sequence[tuple[Any, Kets]], last: Sequence[Any] = ()
) -> EventTable:
    """Outcomes side by side, over named rows of weights on them, and perhaps a ``last`` column."""
    labels = rows[0][1].labels
    order = in_number_order(labels)

    def line(k: int, first: Any, cell: Any) -> Sequence[Any]:
        def at(j: int) -> Any:
            return first if j == 0 else cell(order[j - 1]) if j <= len(order) else last[k]

        return Mapped(range(1 + len(order) + bool(last)), at)

    body = (line(k, name, kets.weight) for k, (name, kets) in enumerate(rows, start=1))
    return EventTable(line(0, outcome, lambda i: Label(labels[i])), body)


def two_way(table: Table, corner: Inline, down: Random, along: Random) -> EventTable:
    """A table that is headed by outcomes, with events in their place, and numbers in order.

    Where there are several variables down, or room is short, each heads a column of its outcomes,
    and the ``corner`` stands above.
    """

    def ordered(cells: Sequence[Any]) -> list[tuple[int, Any]]:
        labels = alike([cell.label for cell in cells if isinstance(cell, Label)])
        return [(i, labels[i]) for i in in_number_order(labels)]

    rows, columns = ordered([row[0] for row in table.body]), ordered(table.header[1:])
    places = [j + 1 for j, _ in columns] + [-1] * table.totals
    several = len(down.names) > 1

    def laid_out(titled: bool, once: bool) -> EventTable:
        def stubs(x: Any) -> list[Any]:
            return list(map(Label, x if several else [x])) if titled else [down.at(x)]

        first = down.each if titled else [corner]
        events = (along._replace(bare=once and k > 0).at(y) for k, (_, y) in enumerate(columns))
        named = [(i, stubs(x)) for i, x in rows]
        named += [(-1, ["total", *[None] * (len(first) - 1)])] * table.totals
        body = ([*names, *(table.body[i][j] for j in places)] for i, names in named)
        header = [*first, *events, *["total"] * table.totals]
        return EventTable(header, body, len(first), table.totals, corner if titled else None)

    usual = laid_out(several, len(columns) > _MOST_NAMED)
    usual.narrow = laid_out(True, True) if len(rows) * len(columns) <= _MOST_TRIED else None
    return usual
