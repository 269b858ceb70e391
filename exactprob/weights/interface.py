"""The primitives over which every definition of the paper is written, once.

Two back ends implement them: numbers (``linear.vectors`` and ``linear.matrices``), and the prover's
formulas on abstract sets. ``spaces.interface`` adds the primitives of a space. Code that needs the
entries one by one asks for ``listed()``, and so does not run on abstract sets.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from sympy import Expr

if TYPE_CHECKING:
    from typing_extensions import Self

    from exactprob.weights.conditions.ledger import Ledger
    from exactprob.weights.linear.matrices import Matrix
    from exactprob.weights.linear.vectors import Vector
    from exactprob.weights.numbers.integers import Scalar

# Each back end has its own, which its spaces hand out and its vectors take back.
Position = Any  # where one outcome stands
Moves = Any  # where each position goes under a function
Over = Any  # the space that a vector is on


class VectorLike(Protocol):
    """A weight ≥ 0 at each position of a space."""

    def listed(self) -> Vector:
        """The same weights, with their entries listed."""

    def at(self, position: Position) -> Scalar:
        """One weight."""

    def reader(self, display: bool = ...) -> Callable[[Position], Expr]:
        """A function from a position with a weight to that weight as users get it."""

    def total(self) -> Scalar:
        """``Σ_x v(x)``."""

    def totals_one(self) -> bool:
        """Whether the total is exactly 1."""

    def plus(self, other: Self) -> Self:
        """``v(x) + w(x)``."""

    def times(self, other: Self) -> Self:
        """``v(x) w(x)``."""

    def scaled(self, r: Scalar) -> Self:
        """``r v(x)``."""

    def power(self, r: Scalar, space: Over, ledger: Ledger) -> Self:
        """``v(x)^r``, with 0⁰ = 1."""

    def map(self, f: Callable[[Scalar], Scalar], space: Over) -> Self:
        """``f(v(x))``."""

    def product_of_powers(self, counts: Self, ledger: Ledger) -> Scalar:
        """``Π_x v(x)^counts(x)``."""

    def pooled(self, places: Moves) -> Callable[[Position], Scalar]:
        """At x, the sum of ``v(x′)`` over the x′ that go where x goes."""

    def log_sum(
        self,
        ratio: Callable[[Position], tuple[Scalar, Scalar]],
        base: Scalar | None,
        finite: bool = ...,
    ) -> Expr:
        """``Σ_x v(x) log(a/b)`` for the ratio (a, b) at x, with 0 log 0 = 0.

        Where v is not zero, nor is a. Nor is b if the sum is said to be ``finite``.
        """

    def distance(self, other: Self) -> Expr:
        """``Σ_x |v(x) - w(x)|``."""

    def normalised(self) -> tuple[Self, Scalar]:
        """``v(x) / Σ v``, and a scalar that is zero just where that total is."""

    def reindexed(self, places: Moves) -> Self:
        """At y, the sum of ``v(x)`` over the x that go to y."""

    def outer(self, other: Self, space: Over) -> Self:
        """``v(x) w(y)``, where w is on the given space."""


class MatrixLike(Protocol):
    """A vector on a codomain for each position of a domain. Vectors are of the same back end."""

    def listed(self) -> Matrix:
        """The same weights, with their rows listed."""

    def row(self, position: Position, /) -> VectorLike:
        """``m(x, ·)``."""

    def sum_of_rows(self, v: Any) -> VectorLike:
        """``Σ_x v(x) m(x, y)``."""

    def sum_of_columns(self, v: Any) -> VectorLike:
        """``Σ_y m(x, y) v(y)``."""

    def product_of_columns(self, v: Any, ledger: Ledger) -> VectorLike:
        """``Π_y m(x, y)^v(y)``."""

    def then(self, other: Self) -> Self:
        """``Σ_y m(x, y) n(y, z)``."""

    def weighted_transpose(self, v: Any) -> Self:
        """At (y, x), ``v(x) m(x, y)``."""

    def normalised(self) -> tuple[Self, list[Scalar]]:
        """Each row over its total, and scalars that are zero just where the listed totals are."""

    def outer(self, other: Self) -> Self:
        """``m(x, y) n(x′, y′)``."""

    def paired(self, other: Self) -> Self:
        """``m(x, y) n(x, z)``."""
