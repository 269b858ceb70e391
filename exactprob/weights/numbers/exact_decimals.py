"""A Decimal outcome as a user's function receives it."""

from __future__ import annotations

from decimal import Decimal

from exactprob.weights.numbers.exact_floats import ExactFloat


class ComparableDecimal(Decimal):
    """A Decimal that meets a float as an ExactFloat does.

    An ExactFloat cannot stand for it, since a Decimal compares itself with the bits of any float.

    >>> x = ComparableDecimal("0.3")
    >>> 2 * x == 0.6, 2 * x in {Decimal("0.6")}
    (True, True)
    """

    __slots__ = ()


def _extend(name: str) -> None:
    def method(self: Decimal, *other: object) -> object:
        if other and isinstance(other[0], float) and self.is_finite():
            return getattr(ExactFloat(self), name)(*other)
        result = getattr(Decimal, name)(self, *other)
        return ComparableDecimal(result) if type(result) is Decimal else result

    setattr(ComparableDecimal, name, method)


for _name in "eq", "ne", "lt", "le", "gt", "ge", "neg", "pos", "abs", "round":
    _extend(f"__{_name}__")
for _name in "add", "sub", "mul", "truediv", "floordiv", "mod", "pow":
    _extend(f"__{_name}__")
    _extend(f"__r{_name}__")
