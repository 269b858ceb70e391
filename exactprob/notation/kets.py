"""Ket text: ``3/5|H> + 2/5|T>``, and the labels inside the kets."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Callable, Hashable
from itertools import count
from typing import Any

from exactprob.notation.expressions import WeightReader
from exactprob.notation.scanner import Scanner
from exactprob.progress import progress
from exactprob.weights.numbers.exact_floats import ExactFloat, exact_if_readable
from exactprob.weights.numbers.integers import ONE, Scalar, parse_integer
from exactprob.weights.numbers.literals import DECIMAL, SHORT_DIGITS, plain_number
from exactprob.weights.scalars.expressions.to_sympy import to_sympy

Pairs = list[tuple[Hashable, Scalar]]

KEYWORDS = {"True": True, "False": False, "None": None}
_CLOSE = (">", "⟩", "〉")
_BARE = r"""[^|>⟩〉,(){}'"]+"""
_WORD = re.compile(_BARE)
_PLAIN_KET = re.compile(r"\|(-?\w+(?:,-?\w+)*)[>⟩]")
_PLAIN_TERM = re.compile(
    rf"({DECIMAL}(?:/[1-9][0-9]*)?)\s*{_PLAIN_KET.pattern}\s*(?:\+(?!\s*\Z)|\Z)"
)
_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_QUOTED = re.compile(rf"b?(?:{_STRING})")
_ARROW = re.compile(rf"""((?:{_STRING}|[^'"])*?)(?:->|↦|→)""")
_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_FRACTION = re.compile(r"-?(?:0|[1-9][0-9]*)/[1-9][0-9]*")
_POINTED = re.compile(r"-?(?:(?:0|[1-9][0-9]*)\.[0-9]+(?:e[-+]?[0-9]+)?|[1-9]e[-+][0-9]+)")


def word_label(word: str) -> Hashable:
    """What an unquoted label means: a number, True, False, None, or else the text itself."""
    if word.isidentifier():
        return KEYWORDS.get(word, word)
    if _INTEGER.fullmatch(word):
        return parse_integer(word)
    pointed = _POINTED.fullmatch(word)
    if pointed and SHORT_DIGITS < len(word) < 30 and repr(float(word)) == word:
        return exact_if_readable(float(word))
    if pointed or _FRACTION.fullmatch(word):
        return ExactFloat(word)
    return word


def plain_kets(text: str) -> tuple[list[str], list[Hashable]]:
    """The texts around some kets, and their labels. There are none unless all labels are words.

    >>> plain_kets("p|-1,a> + (1-p)|2>")
    (['p', ' + (1-p)', ''], [(-1, 'a'), 2])
    """
    parts = _PLAIN_KET.split(text)
    plain = text.count("|") == len(parts) // 2
    return (parts[::2], list(map(_words_label, parts[1::2]))) if plain else ([], [])


def _words_label(text: str) -> Hashable:
    return tuple(map(word_label, text.split(","))) if "," in text else word_label(text)


class KetReader:
    """Reads a formal sum. ``nest`` makes the label for a sum inside braces."""

    def __init__(self, weights: WeightReader, nest: Callable[[Pairs], Hashable]) -> None:
        self._weights, self._nest = weights, nest

    def read(self, text: str) -> Pairs:
        """Each ket's label and weight, in order. The text ``0`` has none."""
        scanner = Scanner(text)
        pairs = [] if text.strip() == "0" else self._sum(scanner)
        if pairs and not scanner.done:
            raise scanner.error("expected '+' between kets")
        return pairs

    def read_rows(self, text: str) -> list[tuple[Hashable, Pairs | None]]:
        """Lines of the form ``label -> kets``. A row that reads ``undefined`` gives None."""
        rows: list[tuple[Hashable, Pairs | None]] = []
        for line in filter(str.strip, text.split("\n")):
            arrow = _ARROW.match(line)
            if arrow is None:
                raise Scanner(line).error("expected a row such as 0 -> 1/2|H> + 1/2|T>")
            scanner = Scanner(f"{arrow[1]}>")
            label, row = self._labels(scanner, _CLOSE), line[arrow.end() :]
            if not scanner.done:
                raise scanner.error("expected '->' after the label")
            rows.append((label, None if row.strip() == "undefined" else self.read(row)))
        return rows

    def _sum(self, scanner: Scanner) -> Pairs:
        pairs: Pairs = []
        for _ in progress(count(), "kets"):
            if plain := scanner.match(_PLAIN_TERM):  # the usual term, read in one step
                pairs.append((_words_label(plain[2]), plain_number(plain[1])))
                if scanner.done:
                    break
                continue
            pairs.append(self._term(scanner))
            if not (scanner.take("+") or scanner.sees("-", "−")):
                break
        return pairs

    def _term(self, scanner: Scanner) -> tuple[Hashable, Scalar]:
        weight = ONE if scanner.sees("|") else self._weights.product(scanner)
        if not scanner.take("|"):
            hint = " (put a sum in brackets: (1-p)|T>)" if scanner.sees("+", "-") else ""
            raise scanner.error(f"expected a ket such as |H> after the weight{hint}")
        return self._labels(scanner, _CLOSE), weight

    def _labels(self, scanner: Scanner, close: tuple[str, ...]) -> Any:
        """One label, or a tuple where there is a comma."""
        parts = [self._label(scanner)]
        comma = scanner.sees(",")
        while scanner.take(",") and not scanner.sees(*close):
            parts.append(self._label(scanner))
        if not scanner.take(*close):
            raise scanner.error(f"expected {close[0]!r} (quote a label that has punctuation)")
        return tuple(parts) if comma else parts[0]

    def _label(self, scanner: Scanner) -> Hashable:
        if quoted := scanner.match(_QUOTED):
            return _unquoted(quoted[0], scanner)
        with scanner.nested():
            if scanner.take("("):
                return () if scanner.take(")") else self._labels(scanner, (")",))
            if scanner.take("set("):
                return frozenset(() if scanner.take(")") else self._members(scanner))
            if scanner.take("expr("):
                value: Hashable = to_sympy(self._weights.sum(scanner))
                scanner.expect(")")
                return value
            if scanner.take("{"):
                pairs = [] if scanner.sees("0}") and scanner.take("0") else self._sum(scanner)
                scanner.expect("}")
                return self._nest(pairs)
        word = scanner.match(_WORD)
        if word is None:
            raise scanner.error("expected a label")
        text = word[0].strip()
        return ... if text == "..." else word_label(text)

    def _members(self, scanner: Scanner) -> list[Hashable]:
        members = [self._label(scanner)]
        while scanner.take(","):
            members.append(self._label(scanner))
        scanner.expect(")")
        return members


def _unquoted(literal: str, scanner: Scanner) -> Hashable:
    """The string that a quoted literal spells, with Python's escapes."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            text: Hashable = ast.literal_eval(literal)
    except (SyntaxError, ValueError):
        raise scanner.error("a quoted label has a bad escape") from None
    return text
