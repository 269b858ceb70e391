"""Proposition 2.1: the additive and the multiplicative cone of multisets and predicates."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from exactprob.core.converting import ConvertedKets
from exactprob.core.habits import KetHabits
from exactprob.core.presenting import ShownKets
from exactprob.core.reading import Reader
from exactprob.core.weighted import Stored, Value
from exactprob.errors import UsageError
from exactprob.spaces.inputs import (
    Kind,
    kind_of,
    misplaced,
)
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, Scalar

# One operation on weights, which serves a value's own outcomes and those beyond them alike.
Unary = Callable[[Vector, Space, Ledger], Vector]
Binary = Callable[[Vector, Vector], Vector]


class Cone(ShownKets, ConvertedKets, KetHabits):
    """The pointwise operations, each the alias of a named method."""

    __slots__ = ()

    def _unscaled(self, space: Space, weights: Vector, conditions: Conditions) -> Any:
        """A value of this kind, except that its total need not be 1."""
        return self._make(space, weights, conditions)

    def _on(self, space: Space, complaint: str | None = None) -> Vector:
        """The weights, moved to another space by label."""
        return space.adopt(self._weights, self._space, complaint)

    def _check_covers(self, space: Space, where: Callable[[], Vector]) -> None:
        """Raise if this is unknown where some weights on a space are not zero. A multiset is 0."""

    def _operand(self, other: Any, space: Space) -> Cone:
        """The second operand of a pointwise operation."""
        raise NotImplementedError

    def _unary(self, operation: Unary, conditions: Conditions) -> Any:
        ledger = Ledger(conditions)
        weights = operation(self._weights, self._space, ledger)
        return self._unscaled(self._space, weights, ledger.close())

    def _binary(self, operation: Binary, other: Any) -> Any:
        other = self._operand(other, self._space)
        space, conditions = self._space.union(other._space), self._conditions & other._conditions
        a, b = self._on(space), other._on(space)
        self._check_covers(space, lambda: b)
        other._check_covers(space, lambda: a)
        return self._unscaled(space, operation(a, b), conditions)

    def _scalar(self, r: Any, role: str) -> tuple[Scalar, Conditions]:
        reader = Reader(self._conditions)
        return reader.nonnegative(r, role), reader.ledger.close()

    def plus(self, other: Any) -> Any:
        """``φ + ψ``: the pointwise sum, over the union of the outcomes.

        >>> from exactprob import Multiset
        >>> Multiset("1|H> + 2|T>") + Multiset("3|H>")
        4|H> + 2|T>
        """
        return self._binary(lambda a, b: a.plus(b), other)

    def scale(self, r: Any) -> Any:
        """``r * φ``: every weight times a scalar r ≥ 0."""
        if isinstance(r, Value):
            raise UsageError(
                "* scales by a number: for the pointwise product write p & q, "
                "for the tensor a @ b, and to multiply outcomes (a @ b).map(lambda x, y: x * y)"
            )
        scalar, conditions = self._scalar(r, "the factor")
        return self._unary(lambda weights, *_: weights.scaled(scalar), conditions)

    def times(self, other: Any) -> Any:
        """``φ & ψ``: the pointwise product.

        >>> from exactprob import Multiset
        >>> Multiset("2|H> + 3|T>") & Multiset("5|H>")
        10|H>
        """
        return self._binary(lambda a, b: a.times(b), other)

    def power(self, r: Any) -> Any:
        """``φ ** r``: every weight to the power r ≥ 0, with 0⁰ = 1.

        >>> from exactprob import Multiset
        >>> Multiset("8|H> + p|T>") ** "1/2"
        2*sqrt(2)|H> + sqrt(p)|T>
        """
        scalar, conditions = self._scalar(r, "the exponent")
        return self._unary(lambda w, space, ledger: w.power(scalar, space, ledger), conditions)

    def tensor(self, other: Any) -> Any:
        """``a @ b``: the product of the weights, on flat tuples of outcomes.

        >>> from exactprob import Multiset
        >>> Multiset("2|a>") @ Multiset("1|0> + 3|1>")
        2|a,0> + 6|a,1>
        """
        if not isinstance(other, Stored):
            raise misplaced(other, "a Multiset or a Predicate on each side of @")
        space, conditions = self._space.product(other._space), self._conditions & other._conditions
        make = self._make if other._totals_one else self._unscaled
        return make(space, self._weights.outer(other._weights, other._space), conditions)

    def __add__(self, other: Any) -> Any:
        return self.plus(other)

    def __radd__(self, other: Any) -> Any:
        return self if type(other) is int and other == 0 else self.plus(other)  # sum() starts at 0

    def __mul__(self, r: Any) -> Any:
        return self.scale(r)

    def __and__(self, other: Any) -> Any:
        return self.times(other)

    def __pow__(self, r: Any) -> Any:
        return self.power(r)

    def __matmul__(self, other: Any) -> Any:
        return self.tensor(other)

    def __truediv__(self, r: Any) -> Any:
        if kind_of(r) in (Kind.FUNCTION, Kind.SET, Kind.WEIGHTS):
            raise UsageError("/ divides by a number: to condition, write omega | p")
        reader = Reader(self._conditions)
        scalar = reader.quotient(ONE, reader.nonnegative(r, "the divisor"))
        return self._unary(lambda weights, *_: weights.scaled(scalar), reader.ledger.close())

    __rmul__ = __mul__
    __rand__ = __and__
