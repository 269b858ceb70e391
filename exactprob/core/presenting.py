"""How multisets, predicates and channels show themselves."""

from __future__ import annotations

from collections.abc import Callable

from exactprob.core.rows import Rows
from exactprob.core.stored import Stored
from exactprob.display.text import coefficient_text, decimal_text, ket_text, label_text


class ShownKets(Stored):
    """A value that is written as a sum of kets."""

    __slots__ = ()
    _shows_zeros = False

    def _written(self, write: Callable[[int], str]) -> str:
        entries = self._weights.entries
        shown = range(len(self._space)) if self._shows_zeros else sorted(entries)
        return ket_text((self._space[i], write(i)) for i in shown)

    def __str__(self) -> str:
        read, entries = self._weights.reader(True, self._totals_one), self._weights.entries
        return self._written(lambda i: coefficient_text(read(i)) if i in entries else "0")

    def __repr__(self) -> str:
        return str(self)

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


class ShownRows(Rows):
    """A value that is written as one sum of kets for each outcome of its domain."""

    __slots__ = ()

    def _written(self, write: Callable[[ShownKets], str]) -> str:
        def row(i: int) -> str:
            return "undefined" if i in self._gaps.undefined else write(self._row(i))

        return "\n".join(f"{label_text(x)} -> {row(i)}" for i, x in enumerate(self._domain))

    def __str__(self) -> str:
        return self._written(str)

    def __repr__(self) -> str:
        return str(self)

    def decimal(self, places: int = 4) -> str:
        """The rows with each weight correctly rounded."""
        return self._written(lambda row: row.decimal(places))
