"""What the parts of the solver share: equations, and sums of their rows."""

from __future__ import annotations

from flint import fmpq, fmpz

from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import RATIONAL, Scalar

Equations = dict[int, Entries]  # for each unknown, the coefficient of each index in it

WHAT = "solving this chain"


def is_numeric(equations: Equations) -> bool:
    """Whether all coefficients are rationals."""
    return {type(w) for row in equations.values() for w in row.values()}.issubset(RATIONAL)


def knowns_in(equations: Equations) -> list[int]:
    """The indices that have no equation, in order."""
    return sorted(set[int]().union(*equations.values()).difference(equations))


def add_multiple(target: Entries, scale: Scalar, row: Entries) -> None:
    """Add a multiple of a row to another, in place."""
    for j, w in row.items():
        target[j] = target[j] + scale * w if j in target else scale * w


def bits_in(row: Entries) -> int:
    """The total length of a row's rationals."""
    bits = 0
    for w in row.values():
        if isinstance(w, (fmpq, fmpz)):
            bits += w.height_bits()
    return bits
