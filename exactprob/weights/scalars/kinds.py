"""What every kind of scalar but the rationals must supply.

A scalar is a flint rational or a ``Symbolic``. All kinds mix under ``+``, ``-`` and ``*``, and only
a rational can be zero, so ``not w`` is an exact test. Nothing outside this folder asks which kind
a scalar is: a new kind implements this class, and is taught to ``operations``, ``exponentiation``,
``signs`` and ``expressions``.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from flint import arb
from sympy import Expr

from exactprob.weights.numbers.integers import RATIONAL, Scalar, residue

Point = Callable[[Expr], arb]  # a ball for each generator


class Symbolic:
    """A scalar that is not a written-out rational, and is not zero."""

    __slots__ = ()

    def __add__(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def __mul__(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def __neg__(self) -> Scalar:
        raise NotImplementedError

    def inverse(self) -> Scalar:
        """``1 / self``."""
        raise NotImplementedError

    def generators(self) -> Iterable[Expr]:
        """The symbols and opaque expressions that it is built from, perhaps with repeats."""
        raise NotImplementedError

    def ball(self, at: Point) -> arb:
        """A ball around its value at a point, at flint's working precision."""
        raise NotImplementedError

    def fingerprint(self) -> int:
        """A residue that equal scalars share. Without one, ValueError or ZeroDivisionError."""
        raise NotImplementedError

    @property
    def top(self) -> Scalar:
        """The numerator, which is zero just where the scalar is."""
        raise NotImplementedError

    @property
    def length(self) -> int:
        """The terms that it holds, for the limits."""
        raise NotImplementedError

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def __hash__(self) -> int:
        return scalar_hash(self)


class AbstractScalar:
    """The base of scalars that another back end, such as the prover, computes with.

    They pass through ``weight`` and ``to_sympy`` untouched and keep their own side conditions.
    """

    __slots__ = ()


def fingerprint(w: Scalar) -> int:
    """``Symbolic.fingerprint``, for any scalar."""
    return residue(w) if isinstance(w, RATIONAL) else w.fingerprint()


def scalar_hash(w: Scalar) -> int:
    """A hash that equal scalars of different kinds share."""
    try:
        return fingerprint(w)
    except (ValueError, ZeroDivisionError):
        return 0


def ball_at(w: Scalar, at: Point) -> arb:
    """``Symbolic.ball``, for any scalar."""
    return arb(w) if isinstance(w, RATIONAL) else w.ball(at)
