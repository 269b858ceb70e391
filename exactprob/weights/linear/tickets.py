"""The weights of a lottery: tickets by position, which are flattened, dropped and renormalised."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from exactprob.weights.conditions.ledger import Conditions, join_all
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Places, Vector
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.operations import divide


class Tickets:
    """``size`` weights that total 1 under some ``conditions``.

    Under the weaker conditions ``signed``, the stored entries all have one sign, and only their
    total may still be zero. A total of some of them that is not zero then shows that the whole
    total is not, so each conditioning replaces the condition of the one before it.
    """

    __slots__ = ("_reduced_at", "_weights", "conditions", "signed", "size")

    def __init__(self, size: int, weights: Vector, conditions: Conditions) -> None:
        self.size, self._weights = size, weights
        self.conditions = self.signed = conditions
        self._reduced_at = 0  # the length of the divisor when it was last reduced

    def __reduce__(self) -> tuple[type[Tickets], tuple[int, Vector, Conditions]]:
        return Tickets, (self.size, self.weights, self.conditions)

    @property
    def weights(self) -> Vector:
        """The weight of every ticket."""
        return self._weights

    def some(self, kept: Sequence[int]) -> Vector:
        """The weights of some tickets, numbered anew."""
        whole = self._weights
        entries = {i: whole.entries[k] for i, k in enumerate(kept) if k in whole.entries}
        return Vector(entries, whole.divisor, whole.integral, whole.smooth)

    def flattened(self, inner: Sequence[Tickets]) -> Tickets:
        """A ticket for each ticket of each inner lottery, with the product of the two weights."""
        return _Flattened(self, inner)

    def renormalised(self, kept: Sequence[int]) -> Tickets | None:
        """Some tickets over their total, or None if that is zero."""
        weights, signed, reduced_at = self.some(kept), self.signed, self._reduced_at
        if not weights.entries:
            return None
        if weights.integral:
            weights = Vector(weights.entries, sum(weights.entries.values()), True)
            if weights.divisor.bit_length() > 2 * reduced_at:  # a long gcd only now and then
                weights = weights.reduced()
                reduced_at = weights.divisor.bit_length()
            weights, conditions = weights.checked(), signed
        else:
            weights, whole = weights.normalised()
            cancelled = signed.nonzero(whole and divide(whole, weights.divisor))
            assumed = cancelled and cancelled.nonzero(weights.divisor)
            if cancelled is None or assumed is None:
                return None
            signed, conditions = cancelled, assumed
        result = Tickets(len(kept), weights, conditions)
        result.signed, result._reduced_at = signed, reduced_at
        return result

    def merged(self, places: Places, size: int) -> Tickets:
        """Ticket i added to ticket ``places[i]`` of a new lottery."""
        result = Tickets(size, self.weights.reindexed(places), self.conditions)
        result.signed, result._reduced_at = self.signed, self._reduced_at
        return result


class _Flattened(Tickets):
    """Only the products that are asked for are formed: most tickets are dropped unread."""

    __slots__ = ("_divisor", "_inner", "_scales", "_starts")

    def __init__(self, outer: Tickets, inner: Sequence[Tickets]) -> None:
        self._starts = [0, *accumulate(lottery.size for lottery in inner)]
        self._inner, weights = [lottery.weights for lottery in inner], outer.weights
        scales = {i: divide(w, self._inner[i].divisor) for i, w in weights.entries.items()}
        self._scales = Vector.of(scales, ONE, common=True)
        self._divisor: Scalar = weights.divisor * self._scales.divisor
        assumed = join_all(lottery.conditions for lottery in inner)
        self.size, self._reduced_at = self._starts[-1], outer._reduced_at
        self.conditions, self.signed = outer.conditions & assumed, outer.signed & assumed

    @property
    def weights(self) -> Vector:
        if not hasattr(self, "_weights"):
            self._weights = self.some(range(self.size))
        return self._weights

    def some(self, kept: Sequence[int]) -> Vector:
        starts, scales, entries = self._starts, self._scales.entries, {}
        limits.check_bits(self._scales.bits(), "this lottery", len(kept))
        for place, ticket in enumerate(kept):
            i = bisect_right(starts, ticket) - 1
            w = self._inner[i].entries.get(ticket - starts[i])
            if w is not None and i in scales:
                entries[place] = scales[i] * w
        return Vector.of(entries, self._divisor)
