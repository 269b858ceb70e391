"""Compare scalars where the answer is the same for every value of their symbols."""

from __future__ import annotations

from collections.abc import Iterable

from exactprob.errors import WeightError
from exactprob.weights.balls.digits import sign
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.numbers.integers import RATIONAL, Scalar
from exactprob.weights.scalars.operations import free_symbols, is_constant
from exactprob.weights.scalars.signs import evident_sign


def certain_sign(w: Scalar, ledger: Ledger) -> int | None:
    """-1, 0 or 1, or None if that does not show from the terms and the ledger's facts."""
    if isinstance(w, RATIONAL):
        return sign(w)
    found, strict = evident_sign(w, ledger.nonnegative())
    return (found or None) if strict else 0 if is_constant(w) else None


def depends(question: str, scalars: Iterable[Scalar], other_remedy: str = "") -> WeightError:
    """The error for a question that the symbols of some scalars leave open."""
    names = ", ".join(sorted({s.name for w in scalars for s in free_symbols(w)}))
    return WeightError(
        f"{question} depends on {names}: give values with .subs(...) first{other_remedy}"
    )
