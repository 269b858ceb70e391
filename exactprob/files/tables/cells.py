"""What the cells of a table mean, as outcomes and as weights."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import lru_cache
from math import gcd
from typing import Any

from sympy import Symbol

from exactprob.core.reading import Reader
from exactprob.errors import ExactProbError, ParseError, UsageError, did_you_mean
from exactprob.notation.expressions import NAME
from exactprob.notation.kets import word_label
from exactprob.spaces.outcomes import Outcome, key_of, plain
from exactprob.weights.numbers.exact_floats import ExactFloat
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.numbers.literals import DECIMAL
from exactprob.weights.scalars.operations import rational

TOTALS = frozenset(["total", "totals", "grand total"])
MARGINS = frozenset(["all", "sum"])  # what pandas and R call the totals that they add
_REMEMBERED = 4096
_MARKS = {".": "point", ",": "comma"}
_TRUTHS = {"true": True, "false": False}
_NUMBER = re.compile(rf"[-+−]?{DECIMAL}(?:\s*/\s*{DECIMAL}|\s*%)?")
_SHORT_DECIMAL = re.compile(r" ?([0-9]{1,99})(?:([.,])([0-9]{1,99}))? ?")
_SLASHED = re.compile(r"-?([0-9]{1,999})/([0-9]{1,999})")
_COMMA_NUMBER = re.compile(r"-?[0-9]+,[0-9]+")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")  # folded from Aa or AaBB, whose case is their meaning
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")  # 1,234 may be over 1000, or under 2
_SPELLINGS = {
    point: re.compile(
        rf"([-+−]?)([1-9][0-9]{{0,2}}(?:[{group} \xa0\u202f'’][0-9]{{3}})+|[0-9]*)"
        rf"(?:[{point}]([0-9]+))?((?:[eE][-+]?[0-9]+)?\s*%?)"
    )
    for point, group in (".,", ",.")
}


def composed(text: str) -> str:
    """Text in Unicode's composed form, in which a letter with an accent has one spelling."""
    return unicodedata.normalize("NFC", text)


def cell_label(text: str) -> Outcome:
    """The outcome for a cell: a number as in ket text, a truth value, or else the text itself.

    >>> [cell_label(text) for text in ("3", "0.5", "007", "TRUE", "None", "NA")]
    [3, 0.5, '007', True, 'None', 'NA']
    >>> cell_label("3/2"), cell_label("120/80")
    (3/2, '120/80')
    """
    text = composed(text)
    slashed = "/" in text and _SLASHED.fullmatch(text)
    if slashed and (slashed[2] == "1" or gcd(int(slashed[1]), int(slashed[2])) != 1):
        return text  # no fraction is printed so
    if text.isidentifier():
        return _TRUTHS.get(text.lower(), text)
    return word_label(text)


def is_blank(cell: Any) -> bool:
    """Whether a cell holds nothing. A dataframe's missing value arrives as None."""
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_total(cell: Any, words: frozenset[str] = TOTALS) -> bool:
    """Whether a cell is the heading of a row or column of totals."""
    return isinstance(cell, str) and cell.strip(" :").casefold() in words


def is_numeral(text: str) -> bool:
    """Whether text is a plain number, fraction or percentage."""
    return _NUMBER.fullmatch(text.strip()) is not None


def find_column(name: Any, header: list[str]) -> int:
    """The position of a column. Case counts only where it tells two columns apart."""
    wanted, header = composed(str(name)).strip(), list(map(composed, header))
    found = [i for i, title in enumerate(header) if title == wanted] or [
        i for i, title in enumerate(header) if title.casefold() == wanted.casefold()
    ]
    if len(found) > 1:
        raise ParseError(f"{len(found)} columns are named {wanted!r}: rename one")
    if not found:
        hint = did_you_mean(wanted, header) or " The table needs a header that names it."
        raise ParseError(f"there is no column {wanted!r} among {header!r:.300}.{hint}")
    return found[0]


class Cells(Reader):
    """Reads the cells of one table under the user's options."""

    def __init__(
        self,
        labels: Callable[[Any], Outcome] | None = None,
        missing: Outcome = ...,
        decimal: str | None = None,
        symbols: Iterable[Symbol] = (),
    ) -> None:
        if decimal not in (None, ".", ","):
            raise UsageError(f'the decimal mark is "." or ",", not {decimal!r:.80}')
        self._symbols = list(symbols)
        super().__init__(symbols=self._symbols)
        self.labels, self.missing, self._decimal = labels, missing, decimal
        self._spellings: dict[str, dict[Hashable, str]] = {}  # of each column's numbers
        self._cased: set[str] = set()  # the columns of a file that have shown a capital
        self.typed = False  # a dataframe's text is not read as numbers
        self.channel = False  # any symbol is safe there, as a stray word breaks a row's total
        self.delimiter = ","  # with semicolons, a point may part thousands too

    def column(self, name: str) -> Callable[[Any], Outcome]:
        """The function from a cell of the named column to its outcome."""
        spellings = self._spellings[name] = {}

        def label(cell: Any) -> Outcome:
            if not (self.typed or self.labels):  # the two usual cases
                if cell != cell.lower():
                    self._cased.add(name)
                if cell[:1].isalpha() and (text := cell.rstrip()).lower() not in _TRUTHS:
                    return text
                digits = cell.removeprefix("-")
                whole = digits.isdecimal() and cell.isascii() and digits[0] != "0"
                if whole and len(cell) < 100 and not spellings.setdefault(number := int(cell), ""):
                    return number
            if is_blank(cell):
                return self._blank(name)
            if self.typed:
                cell = composed(cell) if type(cell) is str else cell
                return plain(cell) if self.labels is None else self.labels(cell)
            text = cell.strip()
            return self.labels(text) if self.labels else self._meant(text, name, spellings)

        return label if self.typed else lru_cache(_REMEMBERED)(label)

    def are_labels(self, name: str, cells: tuple[str, ...]) -> bool:
        """Whether some cells of a file's column are plain words, which are their own outcomes."""
        if self.labels or not all(map(str.isidentifier, cells)):
            return False
        lowered = tuple(map(str.lower, cells))
        if lowered != cells:
            self._cased.add(name)
        return _TRUTHS.keys().isdisjoint(lowered)

    def as_text(self, name: str, labels: Iterable[Outcome]) -> dict[Hashable, str]:
        """The fractions of a column that are text after all, as ``121/80`` is beside ``120/80``.

        This ends the reading of the column.
        """
        fractions = {key_of(x): text for x, text in self._spellings[name].items() if "/" in text}
        self._spellings[name].clear()
        mixed = fractions and any(isinstance(x, str) and _SLASHED.fullmatch(x) for x in labels)
        return fractions if mixed else {}

    def check_case(self, name: str, labels: Iterable[Outcome]) -> None:
        """Refuse a column of a file with words that may be one outcome, as Yes and yes may."""
        if name not in self._cased:
            return
        words = [label for label in labels if isinstance(label, str)]
        text = "\n".join(words)
        if text == text.upper() or text == text.title():
            return  # all are in one style
        spellings: dict[str, str] = {}
        for word in words:
            first = spellings.setdefault(folded := word.lower(), word)
            if first != word and not _GENOTYPE.fullmatch(folded):
                raise ParseError(
                    f"{first!r:.60} and {word!r:.60} in {name} differ only in letter case: spell "
                    "them alike, or keep them apart with labels=str"
                )

    def _blank(self, column: str) -> Outcome:
        if self.missing is ...:
            hint = ' (pandas reads "NA" and "None" so, unless keep_default_na=False)'
            raise ParseError(
                f"{column} is {'missing' + hint if self.typed else 'blank'}: fill it in, or "
                'count such cells as a category with missing="unknown"'
            )
        return self.missing

    def _meant(self, text: str, column: str, spellings: dict[Hashable, str]) -> Outcome:
        """A number or text. ``spellings`` holds how the column has written each number so far.

        A whole number in plain digits may have the empty spelling there, which takes no room.
        """
        comma = "," in text and _COMMA_NUMBER.fullmatch(text)
        if comma and self._decimal is None:
            raise ParseError(
                f"{text!r} in {column} may be text or have a decimal comma: "
                'say labels=str or decimal=","'
            )
        label = cell_label(text.replace(",", ".") if comma and self._decimal == "," else text)
        if isinstance(label, str):
            return text
        key = label if type(label) is ExactFloat and label.denominator > 1 else key_of(label)
        first = spellings.setdefault(key, text) or str(key)
        if first.lower() != text.lower():
            raise ParseError(
                f"{first} and {text} in {column} are one number: spell them alike, "
                "or keep them apart with labels=str"
            )
        return label

    def amount(self, cell: Any, column: str) -> Scalar:
        """The exact weight in a cell of the named column."""
        if type(cell) is str and (short := _SHORT_DECIMAL.fullmatch(cell)):  # the usual case
            whole, mark, fraction = short.groups("")
            if len(fraction) != 3 or not self._may_group(mark):
                return rational(int(whole + fraction), 10 ** len(fraction))
        if is_blank(cell):
            raise ParseError(f"{column} is blank: write 0 where there is no weight")
        if isinstance(cell, str):
            cell = self._pointed(cell.strip())
            names = set(NAME.findall(cell))
            if not (is_numeral(cell) or (names and self._allows(names))):
                raise ParseError(
                    f"{column} holds {cell!r:.60}, which is not a number: correct it, or if it "
                    "is a formula give its symbols as symbols=[...]"
                )
        return self.nonnegative(cell, column)

    def trial(self, cells: list[str]) -> list[Scalar] | None:
        """The weights that some cells would be, under either decimal mark. Nothing is recorded."""
        for mark in ".,":
            reader = Cells(decimal=mark, symbols=self._symbols)
            reader.channel = self.channel
            with suppress(ExactProbError):
                return [reader.amount(cell, "") for cell in cells]
        return None

    def _may_group(self, mark: str) -> bool:
        """Whether a mark before three digits may part thousands."""
        return mark != self._decimal if self._decimal else mark == "," or self.delimiter == ";"

    def _allows(self, names: set[str]) -> bool:
        return self.channel or names <= self._named.keys()

    def _pointed(self, text: str) -> str:
        """A numeral with a decimal point and no marks between thousands."""
        either = _EITHER_WAY.fullmatch(text)
        if either and self._decimal is None and self._may_group(either[1]):
            raise ParseError(
                f"the mark in {text} may part thousands or be a decimal {_MARKS[either[1]]}: "
                'say decimal="." or decimal=","'
            )
        for point in self._decimal or ".,":
            if found := _SPELLINGS[point].fullmatch(text):
                sign, whole, fraction, rest = found.groups("")
                return f"{sign}{re.sub('[^0-9]', '', whole)}{fraction and '.'}{fraction}{rest}"
        return text
