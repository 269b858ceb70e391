"""Equal weights as one object, so that ``id`` compares them and arithmetic is done once."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from operator import add, mul

from exactprob.weights.numbers.integers import RATIONAL, Scalar, bit_size
from exactprob.weights.scalars.formulas.formula import Formula, normal

_HASHED_BITS = 1024  # a longer number is slow to hash, and seldom comes twice

Operation = Callable[[Scalar, Scalar], Scalar]


def remembered(operation: Operation) -> Operation:
    """The operation, giving the same object whenever its operands are the same objects."""
    known: dict[tuple[int, int], tuple[Scalar, Scalar, Scalar]] = {}

    def call(a: Scalar, b: Scalar) -> Scalar:
        if (found := known.get((id(a), id(b)))) is None:
            found = known[id(a), id(b)] = operation(a, b), a, b  # these must outlive their ids
        return found[0]

    return call


class Shared:
    """The weights of one system, as normal forms. Only ``sum`` looks for an equal result."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Scalar] = {}
        self._ones: dict[int, Scalar] = {}  # by the id of a formula that was given, or their own
        self.formulas: list[Formula] = []  # each that was given
        self.sum = remembered(lambda a, b: self.one(a + b))
        self.plus, self.times = remembered(add), remembered(mul)

    def one(self, w: Scalar) -> Scalar:
        """The one object for a weight."""
        if not isinstance(w, RATIONAL):
            return self._ones.get(id(w)) or self._symbolic(w)
        if bit_size(w) > _HASHED_BITS:
            return w
        return self._known.setdefault((int(w.numerator), int(w.denominator)), w)

    def _symbolic(self, w: Scalar) -> Scalar:
        if type(w) is not Formula:
            found = self._known.setdefault(w, w)
            return self._ones.setdefault(id(found), found)
        key = w.node, w.coefficient.p, w.coefficient.q
        if (found := self._known.get(key)) is None:
            found = self._known[key] = self.one(normal(w))
        self.formulas.append(w)
        return self._ones.setdefault(id(w), found)
