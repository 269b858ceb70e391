"""Instances that random numbers would miss: symmetric ones, and those that a claim names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import prod
from random import Random
from typing import Any

from sympy import Expr, Poly, PolynomialError, Pow, Rational, Symbol, roots

from exactprob.prover.claims.givens import ROWS
from exactprob.prover.search.instances import Drawn, Function, Replayed, Sizes
from exactprob.spaces.outcomes import Outcome, components
from exactprob.spaces.space import Member, Space

# Each shape is a distribution and a table that often meet a hypothesis together.
SHAPES = (
    *(("even", rows) for rows in ("cycle", "circulant", "identity", "alike", "deterministic")),
    *((kets, "random") for kets in ("even", "sharp", "product", "steep", "tiny", "named")),
    ("random", "alike"),
)
POSITIVE = tuple(shape for shape in SHAPES if shape[0] != "sharp" and shape[1] == "random")
_NUMERAL = re.compile(r"-?[0-9]{1,9}(\.[0-9]{1,6}|/[1-9][0-9]{0,5})?")
_LETTERS = 5  # a text up to this length may be meant as a set of letters
_LARGEST = 10**4  # a larger number could not serve as an exponent


class Shaped(Drawn):
    """Givens of one of the ``SHAPES``, or of several at random, and then often equal."""

    def __init__(
        self,
        sizes: Sizes,
        random: Random,
        numbers: Sequence[Expr],
        shape: tuple[str, str] | None = None,
    ) -> None:
        super().__init__(sizes, random)
        self._numbers, self._shape = numbers, shape

    def _new(self, kind: str, name: str, *spaces: Space) -> Any:
        random, mine = self._random, self.declared[name]
        alike = [d.name for d in self.declared.values() if d._replace(name=name) == mine][:-1]
        if kind != "space" and alike and self._shape is None and random.random() < 0.4:
            self.is_plain &= kind != "element"
            return self.values[random.choice(alike)]
        self._kets_shape = (self._shape or random.choice(SHAPES))[0]
        rows = (self._shape or random.choice(SHAPES))[1]
        if kind in ROWS and rows != "random" and spaces[1]:
            return self._table(kind, rows, *spaces)
        if kind == "function" and rows in ("cycle", "identity") and spaces[1]:
            turn, (domain, codomain) = rows == "cycle", spaces
            return Function((x, codomain[(i + turn) % len(codomain)]) for i, x in enumerate(domain))
        self._on = spaces[-1] if spaces else Space.of([0])
        return super()._new(kind, name, *spaces)

    def _one_of(self, space: Space) -> Outcome:
        is_element = next(reversed(self.declared.values())).kind == "element"
        fresh = [x for x in space if x not in self._elements] if is_element and self._shape else []
        return self._random.choice(fresh) if fresh else super()._one_of(space)

    def _table(self, kind: str, shape: str, domain: Space, codomain: Space) -> Any:
        count, positive = len(codomain), shape in ("circulant", "alike")
        self.is_plain &= positive
        row = super()._weights("distribution", "", count) if positive else [1] + [0] * (count - 1)
        rows = {}
        for i, x in enumerate(domain):
            turns = {"cycle": i + 1, "alike": 0, "deterministic": self._choose(count)}
            rows[x] = {y: row[(j - turns.get(shape, i)) % count] for j, y in enumerate(codomain)}
        return ROWS[kind](rows, codomain)

    def _weights(self, kind: str, name: str, count: int) -> list[Any]:
        random, shape = self._random, self._kets_shape
        weights: list[Any]
        if shape == "even":
            weights = [Rational(1, random.choice((1, 1, 2, count)))] * count
        elif shape == "sharp":
            weights = [Rational(random.randrange(2)) for _ in range(count)]
        elif shape == "product":
            parts = [list(enumerate(components(x))) for x in self._on]
            factors = {part: random.randint(1, 3) for each in parts for part in each}
            weights = [Rational(prod(map(factors.__getitem__, each))) for each in parts]
        elif shape == "steep":
            weights = [Rational(random.choice((1, 200))) for _ in range(count)]
        elif shape == "tiny":
            weights = [Rational(1, random.randint(20, 40)) for _ in range(count)]
        elif shape == "named" and self._numbers:
            few = self._numbers[: random.randint(1, len(self._numbers))]  # the likeliest are first
            weights = random.choices(few, k=count)
        else:
            return super()._weights(kind, name, count)
        if kind != "distribution":
            return weights
        return [w / sum(weights) for w in weights] if any(weights) else [Rational(1, count)] * count


class Labelled(Drawn):
    """Random givens on sets that begin with some labels, each set ``shift`` further along them."""

    def __init__(self, sizes: Sizes, random: Random, labels: Sequence[Outcome], shift: int) -> None:
        super().__init__(sizes, random)
        self._first, self._shift = labels, shift

    def _labels(self, name: str, size: int) -> list[Outcome]:
        first, self._first = self._first, self._first[self._shift :]
        return list(dict.fromkeys([*first, *super()._labels(name, size)]))[:size]

    def _one_of(self, space: Space) -> Outcome:
        """Without a shift, the first element is the first label, so that each label has a turn."""
        is_element = next(reversed(self.declared.values())).kind == "element"
        is_first = is_element and space and not (self._elements or self._shift)
        return space[0] if is_first else super()._one_of(space)


class Widened(Replayed):
    """Earlier values, but ``point(x)`` knows the rest of its set, and gives that weight 0."""

    def _new(self, kind: str, name: str, *spaces: Space) -> Any:
        value = super()._new(kind, name, *spaces)
        if kind == "function":
            return Function((x, _member(y, spaces[1])) for x, y in value.items())
        return _member(value, spaces[0]) if kind == "element" else value


class _Member(str, Member):
    """A label that knows its set."""

    space: Space

    def single_space(self, outcome: Outcome) -> Space:
        return self.space if outcome is self else Space.of([outcome])


def _member(outcome: Outcome, space: Space) -> Outcome:
    if not isinstance(outcome, str):
        return outcome
    member = _Member(outcome)
    member.space = space
    return member


def labels_among(constants: Sequence[object]) -> list[Outcome]:
    """The constants that can stand for themselves as outcomes, and some of other types."""
    texts = [c for c in constants if type(c) is str and c]
    words = [c for c in constants if type(c) is int or (c in texts and "|" not in str(c))]
    words += [label for text in texts for label in re.findall(r"\|(\w+)>", text)]
    letters = (c for text in texts if len(text) <= _LETTERS and text.isalnum() for c in text)
    return list(dict.fromkeys([*words, *letters, 0, 1, None]))


def numbers_among(constants: Iterable[object]) -> list[Expr]:
    """The sizes of the numbers among some constants, and the whole steps on either side."""
    sizes = (abs(Rational(str(c))) for c in constants if _NUMERAL.fullmatch(str(c)))
    numbers = [n for n in sizes if 0 < n <= _LARGEST][::-1]
    return list(dict.fromkeys(n + step for step in (0, 1, -1) for n in numbers if n + step > 0))


def zeros_of(expression: Expr, near: dict[Symbol, Expr]) -> Iterator[dict[Symbol, Expr]]:
    """Points at which an expression or its divisor is zero, each one symbol away from ``near``."""
    for symbol in sorted(expression.free_symbols & near.keys(), key=str):
        others = {other: n for other, n in near.items() if other != symbol}
        for part in expression.xreplace(others).as_numer_denom():
            if any(power.exp.is_Integer and power.exp > 20 for power in part.atoms(Pow)):
                continue
            with suppress(PolynomialError):
                found = roots(Poly(part, symbol), cubics=False, quartics=False)
                yield from (others | {symbol: root} for root in found if root.is_real)
