"""Binomial coefficients and rising factorials, refused first if they are too long."""

from __future__ import annotations

import math
from collections.abc import Iterable

import sympy
from flint import fmpq, fmpz

from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import (
    ONE,
    RATIONAL,
    ZERO,
    Scalar,
    bit_size,
    is_integer,
    product,
)
from exactprob.weights.scalars.exponentiation import power
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.kinds import Symbolic
from exactprob.weights.scalars.operations import divide

_WORD = 2**63


def choose(n: int, k: int) -> Scalar:
    """The binomial coefficient."""
    k = min(k, n - k)
    if k <= 0:
        return ZERO if k else ONE
    if k > 1000 or n >= _WORD:
        limits.check_bits(choose_bits(n, k), "this binomial coefficient")
    return fmpz.bin_uiui(n, k) if n < _WORD else fmpz(n - k + 1).rising(k) // fmpz.fac_ui(fmpz(k))


def choose_bits(n: int, k: int) -> int:
    """A bound on the length of a binomial coefficient."""
    k = min(k, n - k)
    return min(n, k * ((n // k).bit_length() + 2)) if k > 0 else 1


def multichoose(kinds: int, size: int) -> int:
    """How many multisets of a size there are. A count past 10^300 comes back as 10^300."""
    if not kinds:
        return int(not size)
    k = min(size, kinds - 1)
    long = k > 1000 or k * ((kinds + size) // max(k, 1)).bit_length() > 4000
    return 10**300 if long else min(math.comb(kinds + size - 1, k), 10**300)


def rising(a: Scalar, n: Scalar, ledger: Ledger) -> Scalar:
    """``a (a + 1) ... (a + n - 1)``, which for an n that is not whole is Γ(a + n) / Γ(a)."""
    if not is_integer(n):
        call = Evaluator(ledger).call
        return divide(call(sympy.gamma, [a + n]), call(sympy.gamma, [a]))
    count = int(n.numerator)
    if not isinstance(a, RATIONAL):
        limits.check("degree", count, "this rising factorial")
        return product([a + j for j in range(count)])
    top, below = a.numerator, a.denominator
    limits.check_bits(count * bit_size(top + count * below), "this rising factorial")
    if below == 1:
        return fmpz(top).rising(count)
    return fmpq(product([top + j * below for j in range(count)]), below**count)


def whole_power(w: Scalar, n: int) -> Scalar:
    """``w ** n``, which for an integer is again one, written out."""
    if type(w) is not fmpz or w == 1:
        return power(w, fmpz(n), Ledger())
    limits.check_bits(n * (w - 1).bit_length(), "this power")
    return w**n


def running_products(a: Scalar, step: Scalar, most: int) -> list[Scalar]:
    """``a (a + step) ... (a + (n - 1) step)`` for each n from 0 to ``most``."""
    if isinstance(a, RATIONAL):
        limits.check_bits(most * bit_size(a + most * step), "this table of products", most // 2 + 1)
    table, tally = [ONE], Tally("this table of products")
    for j in range(most):
        table.append(table[-1] * (a + j * step))
        tally.add(table[-1:])
    return table


class Tally:
    """Stops symbolic work once its results, each within the limits, pass them together."""

    def __init__(self, what: str) -> None:
        self._what, self._terms = what, 0

    def add(self, scalars: Iterable[Scalar]) -> None:
        """Count the terms of some more results."""
        self._terms += terms_in(scalars)
        limits.check(
            "terms", self._terms, self._what, "Put in numbers for some symbols", so_far=True
        )


def terms_in(scalars: Iterable[Scalar]) -> int:
    """The number of terms in the numerators of those scalars that are not rational."""
    return sum(w.length for w in scalars if isinstance(w, Symbolic))
