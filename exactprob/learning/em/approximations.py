"""Numbers and tables that are known to some decimal places, and never pass for exact ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from sympy import Rational
from sympy.core.sympify import CantSympify

from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.core.gaps import Gaps
from exactprob.core.multisets import Distribution
from exactprob.core.presenting import rows_text, rows_view
from exactprob.core.tabulating import grid_table
from exactprob.core.textbook import conditional_table, one_way_table
from exactprob.display.displayable import Displayable, plot_view, text_of, textbook_decimal
from exactprob.display.elements.kets import Kets
from exactprob.display.elements.tables import Table
from exactprob.display.numerals.numbers import Written
from exactprob.display.style import BOUNDED, EXACT, PAPER, PLAIN, Style
from exactprob.display.text import decimal_text, ket_text, label_text
from exactprob.display.views import View, Weight, with_name
from exactprob.errors import UsageError, ZeroProbabilityError
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.weights.balls.digits import rounded
from exactprob.weights.balls.exact_or_enclosed import GUARD_PLACES
from exactprob.weights.conditions.ledger import ALWAYS, Conditions
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import rational


def refuse(*_: object, **__: object) -> NoReturn:
    """The error for using an approximate value as if it were exact."""
    raise UsageError(
        "this value is approximate, since em was given digits=, and does not mix with exact "
        "ones: say that you accept the rounding with .to_exact(), or float() for one number"
    )


class Inexact(CantSympify, Displayable):  # type: ignore[misc]
    """A value that refuses arithmetic, whose result would look exact."""

    _op_priority = 200.0
    __array_ufunc__ = None

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = __rpow__ = refuse
    __truediv__ = __rtruediv__ = __and__ = __rand__ = __or__ = __ror__ = refuse
    __matmul__ = __rmatmul__ = __rshift__ = __rrshift__ = __lshift__ = __rlshift__ = refuse
    __lt__ = __le__ = __gt__ = __ge__ = refuse

    def __repr__(self) -> str:
        return text_of(self, BOUNDED)


@dataclass(frozen=True, repr=False)
class Approximate(Inexact):
    """A number that is certain to lie within ``bounds``, which fix its first ``digits`` places."""

    _low: int  # in units of the last guard place
    _high: int
    digits: int

    @property
    def _unit(self) -> int:
        return int(10 ** (self.digits + GUARD_PLACES))

    @property
    def bounds(self) -> tuple[Rational, Rational]:
        """Two rationals between which the true value lies."""
        return to_sympy(rational(self._low, self._unit)), to_sympy(rational(self._high, self._unit))

    def decimal(self, places: int | None = None) -> str:
        """The true value correctly rounded. One too near a tie to round gets one place more."""
        places = self.digits if places is None else places
        low, high = rational(self._low, self._unit), rational(self._high, self._unit)
        text = decimal_text(high, places)
        if places > self.digits:
            raise UsageError(f"only {self.digits} places are known: run em with digits={places}")
        if rounded(low, places)[0] != rounded(high, places)[0]:
            return decimal_text(high, places + 1)
        return text

    def to_exact(self) -> Rational:
        """The rational with ``digits`` places that is nearest."""
        units = rounded(rational(self._high, self._unit), self.digits)[0]
        return to_sympy(rational(units, 10**self.digits))

    def __float__(self) -> float:
        """The value as a float."""
        return self._high / self._unit

    def _view(self, style: Style) -> Weight:
        return _Marked(self)


class _Marked(Weight):
    """An approximate number, always after ≈ and never with more places than are known."""

    def __init__(self, number: Approximate) -> None:
        super().__init__(rational(number._high, number._unit))
        self._number = number

    def exact(self, style: Style, latex: bool) -> Written:
        places = None if style.form == EXACT else min(style.places, self._number.digits)
        digits = self._number.decimal(places).lstrip("≈")
        return Written(r"{\approx}" + digits.replace("-", "{-}") if latex else f"≈{digits}")

    decimal = exact


class InexactTable(Inexact):
    """Labels with approximate values. Two are equal if their bounds are, label by label."""

    def items(self) -> list[tuple[Outcome, Any]]:
        """Each label with its value."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        """Whether two results of one kind hold the same approximations."""
        if type(other) is not type(self):
            return NotImplemented
        return dict(self.items()) == dict(other.items())

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))


@dataclass(frozen=True, repr=False, eq=False)
class ApproximateDistribution(InexactTable):
    """An approximate probability for each outcome."""

    outcomes: Space
    _entries: tuple[Approximate, ...]

    def __getitem__(self, outcome: Outcome) -> Approximate:
        """The probability of an outcome."""
        return self._entries[self.outcomes.position(outcome)]

    def __call__(self, *outcome: Outcome) -> Approximate:
        """``omega(x)`` is ``omega[x]``."""
        return self[outcome[0] if len(outcome) == 1 else outcome]

    def __iter__(self) -> Iterator[Outcome]:
        """The outcomes that have weight."""
        return (x for x, _ in self.items())

    def items(self) -> list[tuple[Outcome, Approximate]]:
        """The outcomes whose probability is not exactly zero, each with its probability."""
        return [(x, w) for x, w in zip(self.outcomes, self._entries, strict=True) if w._high]

    def decimal(self, places: int | None = None, notation: str = PAPER) -> str:
        """Ket text with each probability correctly rounded."""
        kets = ket_text((x, w.decimal(places)) for x, w in self.items())
        return textbook_decimal(self, places, notation) or kets

    def to_exact(self) -> Distribution:
        """Decimals of ``digits`` places that total 1, each within one unit of the last place."""
        whole = 10 ** self._entries[0].digits
        parts = [divmod(w._high, 10**GUARD_PLACES) for w in self._entries]
        short = whole - sum(units for units, _ in parts)
        raised = set(sorted(range(len(parts)), key=lambda i: -parts[i][1])[:short])
        entries = {i: rational(units + (i in raised)) for i, (units, _) in enumerate(parts)}
        return internal.make_kets(Distribution, self.outcomes, Vector.of(entries, rational(whole)))

    def _cell(self, position: int) -> Weight:
        return _Marked(self._entries[position])

    def _kets(self) -> Kets:
        items = self.items()
        return Kets([x for x, _ in items], lambda k: _Marked(items[k][1]), probabilities=True)

    def _view(self, style: Style) -> View:
        if style.is_textbook:
            return one_way_table(self.outcomes, self._kets(), "P", style)
        return with_name(self._kets(), style)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw a bar for each outcome on matplotlib Axes, new ones by default, and return them."""
        return Kets(self.outcomes.labels, self._cell).plot(ax, PLAIN.but(**options))


@dataclass(frozen=True, repr=False, eq=False)
class ApproximateChannel(InexactTable):
    """An approximate distribution for each outcome of a domain, where it is defined."""

    domain: Space
    codomain: Space
    _rows: tuple[ApproximateDistribution | None, ...]

    def __getitem__(self, x: Outcome) -> ApproximateDistribution:
        """The row at an outcome of the domain."""
        row = self._rows[self.domain.position(x, "channel's domain")]
        if row is None:
            raise ZeroProbabilityError(
                f"the channel is undefined at {label_text(x, inner=True)}, as it was at the "
                "start: start from a channel with a row there"
            )
        return row

    def __call__(self, *x: Outcome) -> ApproximateDistribution:
        """``e(x)`` is ``e[x]``."""
        return self[x[0] if len(x) == 1 else x]

    def __iter__(self) -> Iterator[Outcome]:
        """The outcomes of the domain."""
        return iter(self.domain)

    def items(self) -> list[tuple[Outcome, ApproximateDistribution]]:
        """Each outcome of the domain that has a row, with that row."""
        return [(x, row) for x, row in zip(self.domain, self._rows, strict=True) if row is not None]

    def decimal(self, places: int | None = None, notation: str = PAPER) -> str:
        """The rows with each probability correctly rounded."""
        rows = rows_text(self.domain, (row.decimal(places) if row else None for row in self._rows))
        return textbook_decimal(self, places, notation) or rows

    def to_exact(self) -> Channel:
        """The channel whose rows are the ``to_exact()`` of these."""
        rows = [
            Vector.ones(()) if row is None else internal.weights(row.to_exact())
            for row in self._rows
        ]
        return channel_of(self.domain, self.codomain, rows)

    def _kets(self, i: int) -> Kets | None:
        return row._kets() if (row := self._rows[i]) else None

    def _view(self, style: Style) -> View:
        if style.is_textbook:
            return conditional_table(self.domain, self.codomain, channel_table(self), style)
        return rows_view(self.domain, self._kets, lambda: channel_table(self), style)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw a heat map on matplotlib Axes, new ones by default, and return them."""
        return plot_view(self, ax, **options | {"table": True})


def approximate_channel(like: Channel, rows: Sequence[Sequence[Approximate]]) -> ApproximateChannel:
    """Rows on the spaces of a channel. One that is all zero is undefined."""
    columns = internal.columns(like)
    made = (ApproximateDistribution(columns, tuple(row)) for row in rows)
    return ApproximateChannel(like.domain, columns, tuple(r if r.items() else None for r in made))


def channel_table(e: ApproximateChannel) -> Table:
    """The domain down and the codomain across."""
    return grid_table(e.domain, e.codomain, [r._cell if r else None for r in e._rows].__getitem__)


def channel_of(
    domain: Space, codomain: Space, rows: Sequence[Vector], conditions: Conditions = ALWAYS
) -> Channel:
    """The channel with these rows, undefined at those that are empty."""
    gaps = Gaps.of(ALWAYS if row.entries else None for row in rows)
    return internal.make_rows(
        Channel, domain, codomain, Matrix.of(rows, len(codomain)), conditions, gaps
    )
