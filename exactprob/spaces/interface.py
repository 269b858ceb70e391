"""The primitives of a space that the definitions use, beside those of ``weights.interface``.

``Space`` implements them on listed outcomes, and the prover's ``AbstractSpace`` on sets of which
nothing is known. The other methods of ``Space`` list the outcomes, so a definition that calls one
does not run on abstract sets. Below, X is this space, Y the other, and ``[P]`` is 1 or 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import M, Space, W
from exactprob.weights.interface import MatrixLike, Moves, Position, VectorLike
from exactprob.weights.numbers.integers import Scalar

if TYPE_CHECKING:
    from typing_extensions import Self


class SpaceLike(Protocol):
    """A finite set of outcomes. Its vectors and matrices are of its own back end."""

    is_open: bool  # False only if no value on it can ever meet an outcome outside it

    def position(self, outcome: Outcome, role: str = ...) -> Position:
        """Where an outcome of X stands: ``v.at(X.position(x))`` is ``v(x)``."""

    def width(self) -> int:
        """How many components each outcome has."""

    def stored(self) -> Sequence[Outcome]:
        """The outcomes that take up memory, for the limits on size. An abstract set has none."""

    def named(self, axes: str | Iterable[str] | None) -> Self:
        """The same set, with a name for each component."""

    def ones(self) -> VectorLike:
        """1 at every x."""

    def only(self, outcome: Outcome) -> VectorLike:
        """``[x = outcome]``."""

    def tabulate(
        self, f: Callable[[Outcome], Scalar], where: VectorLike | None = ...
    ) -> VectorLike:
        """``f(x) [where(x) ≠ 0]``."""

    def evaluated(
        self, f: Callable[[Outcome], Scalar], where: VectorLike
    ) -> Callable[[Position], Scalar]:
        """``f(x)``, of either sign, at the positions with ``where(x) ≠ 0``."""

    def weighted_sum(self, weights: VectorLike, term: Callable[[Position], Scalar]) -> Scalar:
        """``Σ_x weights(x) term(x)``, for a term of either sign, asked only where it has weight."""

    def graph(self, places: Moves, codomain: Self) -> MatrixLike:
        """``[x goes to y]``."""

    def diagonal(self) -> MatrixLike:
        """``[x = x′]``."""

    def function_matrix(
        self, f: Any, codomain: Iterable[Outcome] | None, stochastic: bool
    ) -> tuple[Self, MatrixLike] | None:
        """The codomain and the rows ``f(x)``, or None if f is to be called at each outcome."""

    def split(
        self, weights: VectorLike, rows: Moves, columns: Moves, domain: Self, codomain: Self
    ) -> MatrixLike:
        """``m(x, y) = weights(x, y)``, given the two projections of this space."""

    def support(self, weights: VectorLike) -> Self:
        """``{x : weights(x) ≠ 0}``."""

    def union(self, other: Self) -> Self:
        """``X ∪ Y``."""

    def product(self, other: Self) -> Self:
        """``X × Y``, as flat tuples."""

    def image(self, f: Any, where: VectorLike | None = ...) -> tuple[Self, Moves]:
        """``{f(x) : x in X}``, and where each x goes."""

    def relabelled(self, label: Callable[[Outcome], Outcome]) -> tuple[Self, Moves]:
        """``image``, for a function of the library's own, which takes outcomes as they are."""

    def exchange(self, other: Self) -> Moves:
        """Where each (x, y) of ``X × Y`` goes as (y, x) in ``Y × X``."""

    def project(self, numbers: Sequence[int]) -> tuple[Self, Moves]:
        """The image under keeping the numbered components."""

    def ordered_like(self, other: Self) -> Self:
        """The same set, in the order of Y if Y contains it."""

    def same(self, other: Self) -> bool:
        """True only if weights on Y are weights on X as they stand."""

    def order_in(self, other: Self) -> list[int] | None:
        """For X = Y as sets, the position in Y of each x; None if they are the ``same``."""

    def lacking_in(self, other: Self) -> list[int]:
        """The positions of the x that are not in Y."""

    def check_nested(self, other: Self) -> None:
        """Pass if X ⊆ Y or Y ⊆ X. Otherwise it may raise, to catch a mistyped label."""

    def adopt(self, weights: W, source: Self, complaint: str | None = ...) -> W:
        """``weights(x)`` for x in X. With a complaint, there must be no weight outside X."""

    def adopt_columns(self, matrix: M, source: Self, complaint: str | None) -> M:
        """``adopt`` for each row."""


if TYPE_CHECKING:
    _IMPLEMENTS: type[SpaceLike] = Space
