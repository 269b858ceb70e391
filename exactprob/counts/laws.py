"""What every generating function G(z) = Σ P(k) z^k supplies, and the finite ones.

A law is a frozen dataclass. Its fields are scalars, Python integers, other laws, and tuples of
those, so that one walk serves ``subs`` and saving. Make one with ``of``, which simplifies.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import sympy
from sympy import Expr

from exactprob.core.multisets import check_total
from exactprob.core.reading import Reader
from exactprob.counts.formulas import VARIABLE, rational_formula
from exactprob.display.elements.events import applied, upright
from exactprob.display.elements.kets import Kets
from exactprob.display.views import DOTS, ByNotation, Formula, Inline, Tex
from exactprob.errors import TooLargeError
from exactprob.progress import progress
from exactprob.stats.generating import polynomial_at, thinned
from exactprob.weights.balls.absorption import Bounds
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar
from exactprob.weights.numbers.literals import whole_number
from exactprob.weights.scalars.coefficients import fraction_in
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.factorials import choose
from exactprob.weights.scalars.formulas.formula import atom
from exactprob.weights.scalars.operations import divide, is_rational, total
from exactprob.weights.series import padded

Pairs = tuple[tuple[int, Scalar], ...]  # weights by count or by state, in order and without zeros

Z = atom(VARIABLE)
PLUS = Tex(" + ")

_SHOWN = 5  # the terms that stand for an infinite sum
_SEARCHED = 2048  # how far they are looked for


class Law:
    """A generating function whose coefficients are ≥ 0 and total 1."""

    of: Callable[..., Law]
    early = 0  # up to this count, ``bounds`` come sooner than the moments that guide a search

    def check(self, reader: Reader) -> None:
        """Raise if the fields give no distribution, and note what they assume of symbols."""
        raise NotImplementedError

    def series(self, n: int) -> list[Scalar]:
        """The first n entries."""
        raise NotImplementedError

    def moments(self, n: int) -> list[Scalar]:
        """The first n coefficients of G(1 + t). Coefficient j is the mean of (X choose j)."""
        raise NotImplementedError

    def pgf(self, z: Scalar, reader: Reader) -> Scalar:
        """G(z), where the series converges."""
        raise NotImplementedError

    def thin(self, p: Scalar) -> Law:
        """G(1 - p + p z)."""
        raise NotImplementedError

    @property
    def top(self) -> int | None:
        """The largest outcome, if there is one."""
        return None

    def converges(self, size: Scalar, ledger: Ledger) -> bool:
        """Whether the series converges at a number above 1."""
        return True

    def first(self, n: int) -> list[Scalar]:
        """``series``, of which the longest so far is kept. It grows by a third at least."""
        known: list[Scalar] = vars(self).get("_first", [])
        if len(known) < n:
            known = vars(self)["_first"] = self.series(max(n, 4 * len(known) // 3))
        return known[:n]

    def entry(self, k: int) -> Scalar:
        """P(k), for k ≥ 0."""
        return self.first(k + 1)[k]

    def ratio(self, k: int) -> Scalar | None:
        """P(k + 1) / P(k), in a family that has a short formula for it."""
        return None

    def entries(self, counts: Sequence[int]) -> list[Scalar]:
        """P(k) for several k."""
        reach = max(counts, default=0) + 1
        if 1 < reach <= 2 * len(counts):
            return list(map(self.first(reach).__getitem__, counts))
        found: Entries = {}
        for k in progress(sorted(counts, reverse=True), "entries"):
            follows = k + 1 in found and is_rational(ratio := self.ratio(k))
            found[k] = found[k + 1] * divide(ONE, ratio) if follows else self.entry(k)
        return [found[k] for k in counts]

    def cdf(self, k: int) -> Scalar:
        """P(0) + ... + P(k), for k ≥ 0."""
        return total(self.first(k + 1))

    def bounds(self, k: int) -> Bounds | None:
        """Two close numbers with the cdf between them, where those come far sooner than it."""
        return None

    def formula(self, k: Expr, cumulative: bool) -> Expr | None:
        """The entry or the cdf at every integer k, if there is a closed form."""
        fraction = fraction_in(self.pgf(Z, Reader()), VARIABLE)
        return fraction and rational_formula(*fraction, k, cumulative)

    def near_mode(self, ledger: Ledger) -> Iterable[int]:
        """Some counts that include all the likeliest: those until the rest together are less so."""
        n = 8
        while True:
            entries = self.first(n)
            rest = ONE - total(entries)
            signs = [certain_sign(w - rest, ledger) for w in entries]
            if 1 in signs:
                return range(n)
            if None in signs:
                raise depends("the mode", entries)
            n *= 2

    def name(self) -> Inline:
        """What it prints as."""
        return self.terms()

    def head(self) -> Entries:
        """The first few entries that are not zero."""
        found: Entries = {}
        n = 8
        while len(found) < _SHOWN and n <= _SEARCHED:
            try:
                found, n = {k: w for k, w in enumerate(self.first(n)) if w}, 2 * n
            except TooLargeError:
                break
        return dict(list(found.items())[:_SHOWN])

    def terms(self) -> Inline:
        """The first terms, and dots if there are more."""
        head = self.head()
        kets = Kets(list(head), list(head.values()), probabilities=True)
        more = ByNotation(Formula(PLUS, DOTS), lambda _: Tex(r",\ \ldots", ", ..."))
        return kets if self.top in head else Formula(kets, more) if head else DOTS

    def parts(self) -> tuple[Any, ...]:
        """The fields, as ``of`` takes them."""
        return tuple(getattr(self, field.name) for field in fields(self))  # type: ignore[arg-type]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy leaves behind what was worked out."""
        return type(self), self.parts()

    def mapped(self, f: Callable[[Scalar], Scalar]) -> Law:
        """The law with f of each scalar in it."""

        def walk(part: Any) -> Any:
            if type(part) is tuple:
                return tuple(map(walk, part))
            return (
                part.mapped(f) if isinstance(part, Law) else part if type(part) is int else f(part)
            )

        return self.of(*walk(self.parts()))


def pairs(weights: Entries | Pairs) -> Pairs:
    """Weights as a field of a law."""
    return tuple((k, w) for k, w in sorted(dict(weights).items()) if w)


def check_weights(weights: Iterable[Scalar], reader: Reader) -> None:
    """Raise unless some weights are those of a distribution."""
    checked = [reader.checked(w, "a weight") for w in weights]
    check_total(Vector.of(dict(enumerate(checked))), "a distribution")


def called(plain: str, tex: str, *arguments: object) -> Inline:
    """A name with its arguments in brackets."""
    return applied(ByNotation(Tex(upright(tex).source, plain), lambda _: upright(tex)), *arguments)


@dataclass(frozen=True)
class Finite(Law):
    """A polynomial."""

    weights: Pairs

    @staticmethod
    def of(weights: Entries | Pairs) -> Finite:
        return Finite(pairs(weights))

    @cached_property
    def table(self) -> Entries:
        """The weights by count."""
        return dict(self.weights)

    def check(self, reader: Reader) -> None:
        check_weights({whole_number(k, "a count"): w for k, w in self.weights}.values(), reader)

    def entry(self, k: int) -> Scalar:
        return self.table.get(k, ZERO)

    def series(self, n: int) -> list[Scalar]:
        return padded(list(map(self.entry, range(min(n, self.top + 1)))), n)

    def cdf(self, k: int) -> Scalar:
        return total([w for j, w in self.weights if j <= k])

    def formula(self, k: Expr, cumulative: bool) -> Expr:
        if cumulative:
            cases = [(to_sympy(self.cdf(j)), k >= j) for j in reversed(self.table)]
        else:
            cases = [(to_sympy(w), sympy.Eq(k, j)) for j, w in self.weights]
        return sympy.Piecewise(*cases, (0, True))

    def moments(self, n: int) -> list[Scalar]:
        return [total([w * choose(k, j) for k, w in self.weights]) for j in range(n)]

    def pgf(self, z: Scalar, reader: Reader) -> Scalar:
        return polynomial_at(self.table, z)

    def thin(self, p: Scalar) -> Finite:
        return Finite.of(thinned(self.table, p))

    @property
    def top(self) -> int:
        return self.weights[-1][0]

    def near_mode(self, ledger: Ledger) -> Iterable[int]:
        return self.table

    def head(self) -> Entries:
        return self.table

    def name(self) -> Inline:
        return called("point", "point", self.top) if len(self.weights) == 1 else self.terms()


def certain(k: int) -> Finite:
    """z^k."""
    return Finite(((k, ONE),))
