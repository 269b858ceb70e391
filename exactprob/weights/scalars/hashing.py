"""The hash of a weight, which tells radicals apart although they have no fingerprint."""

from __future__ import annotations

from contextlib import suppress

from flint import arb

from exactprob.errors import TooLargeError
from exactprob.weights.balls.precision import precision
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.formulas.formula import small_normal
from exactprob.weights.scalars.formulas.values import probe
from exactprob.weights.scalars.kinds import ball_at, scalar_hash
from exactprob.weights.scalars.operations import generators

_NORMAL_SIZE = 200
_PRECISIONS = (192, 2048, 32768)


def weight_hash(w: Scalar) -> int:
    """A hash that equal scalars share: the fingerprint, or else the leading bits of a value."""
    return scalar_hash(w) or _leading_bits(small_normal(w, _NORMAL_SIZE) or w)


def _leading_bits(w: Scalar) -> int:
    """The logarithm at a fixed point, rounded with certainty and so alike for every form of w."""
    if any(g.free_symbols and not g.is_Symbol for g in generators(w)):
        return 0  # == knows identities of terms such as cos(n), which that point breaks
    with suppress(TooLargeError):
        for bits in _PRECISIONS:
            with precision(bits):
                level = abs(ball_at(w, probe)).log() * 2**64 + arb.const_euler()  # never whole
                if level.is_finite() and level.rad() < 1 and (whole := level.floor()).is_exact():
                    return hash(whole.man_exp())
    return 0
