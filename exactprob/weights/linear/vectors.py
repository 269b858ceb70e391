"""Sparse vectors of scalars over one shared divisor: the weights of a multiset or predicate.

Nothing is reduced until it is read. Where every entry and the divisor are integers the vector
is ``integral``, and the same loops then run at flint's integer speed.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Sized
from operator import index
from typing import Any, TypeVar

from flint import fmpq, fmpz
from sympy import Abs, Add, Expr

from exactprob.progress import waiting, waiting_if
from exactprob.weights.balls.digits import sign
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.limits import digits_in, limits
from exactprob.weights.numbers.integers import (
    MODULUS,
    ONE,
    RATIONAL,
    ZERO,
    Scalar,
    bit_size,
    common_factor,
    common_multiple,
    product,
    shared_with,
)
from exactprob.weights.numbers.lowest_terms import coprime, lowest_terms
from exactprob.weights.scalars.exponentiation import power, power_of_all, powers_of
from exactprob.weights.scalars.expressions.logarithms import log_sum
from exactprob.weights.scalars.expressions.to_sympy import Writer, to_sympy
from exactprob.weights.scalars.hashing import weight_hash
from exactprob.weights.scalars.operations import (
    divide,
    is_constant,
    reciprocal,
    shared_factor,
    total,
)

T = TypeVar("T")
Entries = dict[int, Scalar]
Places = Sequence[int] | Mapping[int, int]

_WORD, _CHEAP, _LONG = (fmpz(2) ** bits for bits in (64, 256, 2048))  # nothing cheap is reduced
_COMMON_BITS = 2**26  # what a common denominator may add to a vector before any is asked for
SMOOTH = 2**20


class Vector:
    """``entries[i] / divisor`` at each position i. Absent entries are zero; present ones are not.

    ``smooth``, unless it is 0, bounds the primes in the entries of an integral vector.
    """

    __slots__ = ("divisor", "entries", "integral", "smooth")

    def __init__(self, entries: Entries, divisor: Scalar, integral: bool, smooth: int = 0) -> None:
        self.entries, self.divisor, self.integral, self.smooth = entries, divisor, integral, smooth

    def __reduce__(self) -> tuple[Any, ...]:
        return Vector, (self.entries, self.divisor, self.integral, self.smooth)

    @staticmethod
    def of(entries: Entries, divisor: Scalar = ONE, common: bool = False) -> Vector:
        """A vector of any scalars, zeros included.

        Rationals go over a common denominator if ``common`` asks, or if that takes little room.
        """
        kinds = {type(divisor), *map(type, entries.values())}
        if not all(entries.values()):
            entries = {i: w for i, w in entries.items() if w}
        if kinds == {fmpz} and divisor > 0:
            return Vector(entries, divisor, True)
        if isinstance(divisor, RATIONAL) and divisor != 1:
            scale = reciprocal(divisor)
            entries, divisor = _scaled(entries, scale), ONE
        if kinds.issubset(RATIONAL):
            denominators = [w.denominator for w in entries.values()]
            distinct = set(denominators) if len(entries) > 64 else denominators
            if common or len(entries) * sum(d.bit_length() for d in distinct) <= _COMMON_BITS:
                divisor = common_multiple(distinct)
                limits.check_bits(divisor.bit_length(), "the common denominator", len(entries))
                pairs = zip(entries.items(), denominators, strict=True)
                return Vector(
                    {i: w.numerator * (divisor // d) for (i, w), d in pairs}, divisor, True
                )
        return Vector(entries, divisor, False)

    @staticmethod
    def ones(positions: Iterable[int]) -> Vector:
        """1 at each of the positions."""
        return Vector(dict.fromkeys(positions, ONE), ONE, True, 1)

    def listed(self) -> Vector:
        """This vector, whose entries are listed already."""
        return self

    def positions(self) -> Collection[int]:
        """Where the entries are not zero."""
        return self.entries

    def at(self, position: int) -> Scalar:
        """One entry, in lowest terms."""
        return divide(self.entries[position], self.divisor) if position in self.entries else ZERO

    def alone(self, position: int) -> Scalar:
        """``at``, for a caller that wants few entries: a long draw then lists no others."""
        return self.at(position)

    def near(self, position: int, places: int) -> Scalar:
        """An entry, or a short fraction that rounds like it to so many places, for less work."""
        if not (self.integral and self.divisor > _LONG and position in self.entries):
            return self.at(position)
        limits.check("digits", places, "this decimal")
        halves = 2 * fmpz(10) ** places
        below, rest = divmod(self.entries[position] * halves, self.divisor)
        return fmpq(2 * below + bool(rest), 2 * halves)

    def scalars(self) -> Entries:
        """Every non-zero entry, in lowest terms."""
        if self.integral and self.divisor > _LONG:
            limits.check_bits(self.divisor.bit_length(), "this result", len(self.entries))
        return {i: divide(w, self.divisor) for i, w in self.entries.items()}

    def total(self) -> Scalar:
        """The sum of the entries."""
        return divide(self._sum(), self.divisor)

    def sum_over(self, positions: Iterable[int]) -> Scalar:
        """The sum of some non-zero entries."""
        return divide(total([self.entries[i] for i in positions]), self.divisor)

    def dot(self, term: Callable[[int], Scalar]) -> Scalar:
        """The sum of each entry times a term at its position."""
        return divide(total([w * term(i) for i, w in self.entries.items()]), self.divisor)

    def totals_one(self) -> bool:
        """Whether the entries total exactly 1."""
        return bool(self._sum() == self.divisor)

    def _sum(self) -> Scalar:
        values = self.entries.values()
        return sum(values, ZERO) if self.integral else total(list(values))

    def plus(self, other: Vector) -> Vector:
        """The pointwise sum."""
        if self.integral and other.integral:
            divisor = common_multiple([self.divisor, other.divisor])
            a, b = (_scaled(v.entries, divisor // v.divisor) for v in (self, other))
        elif self.divisor is other.divisor:
            divisor, a, b = self.divisor, self.entries, other.entries
        else:
            divisor, a, b = ONE, self.scalars(), other.scalars()
        return Vector.of(a | {i: a[i] + w if i in a else w for i, w in b.items()}, divisor)

    def times(self, other: Vector) -> Vector:
        """The pointwise product."""
        a, b = self.entries, other.entries
        if len(a) > len(b):
            a, b = b, a
        if not (self.integral and other.integral):
            self._check_product(other, len(a))
            entries = {i: w * b[i] for i, w in a.items() if i in b}
            return Vector.of(entries, self.divisor * other.divisor)
        entries = {i: w * b[i] for i, w in a.items() if i in b}
        product = Vector(entries, self.divisor * other.divisor, True).checked()
        if (self.smooth > 1 or other.smooth > 1) and product.divisor > _WORD and entries:
            bound = max(v.smooth or max(map(v.entries.__getitem__, entries)) for v in (self, other))
            product.smooth = index(bound) if bound < SMOOTH else 0
        return product

    def scaled(self, r: Scalar) -> Vector:
        """Every entry times ``r``."""
        if self.integral and isinstance(r, RATIONAL) and r:
            entries = _scaled(self.entries, r.numerator)
            return Vector(entries, self.divisor * r.denominator, True).checked()
        return Vector.of(_scaled(self.entries, r), self.divisor)

    def map(self, f: Callable[[Scalar], Scalar], space: Sized) -> Vector:
        """``f`` of the entry, zero or not, at each position of a space."""
        return Vector.of({i: f(self.at(i)) for i in range(len(space))})

    @waiting("powers")
    def power(self, r: Scalar, space: Sized, ledger: Ledger) -> Vector:
        """Every entry to the power ``r`` ≥ 0, at each position of a space."""
        if isinstance(r, RATIONAL) and r:
            bits = min(self.bits() * (int(r.numerator) // int(r.denominator)), 2**20)
            limits.check_bits(bits, "this power", len(self.entries))
            return Vector.of(powers_of(self.scalars(), r, ledger))
        return Vector.of(powers_of({i: self.at(i) for i in range(len(space))}, r, ledger))

    def product_of_powers(self, counts: Vector, ledger: Ledger) -> Scalar:
        """``Π_i self[i] ^ counts[i]``."""
        exponents = counts.scalars().items()
        # Zeros go first: one with a positive count spares the other powers.
        factors = [power(ZERO, n, ledger) for i, n in exponents if i not in self.entries]
        if not all(factors):
            return ZERO
        pairs = [(self.at(i), n) for i, n in exponents if i in self.entries]
        return product([*factors, power_of_all(pairs, ledger)])

    def normalised(self) -> tuple[Vector, Scalar]:
        """This over its total, and a scalar that is zero just where the total is."""
        if self.integral:
            whole = sum(self.entries.values(), ZERO)
            return Vector(self.entries, whole or ONE, True, self.smooth).reduced(), whole
        values = list(self.entries.values())
        if all(isinstance(w, RATIONAL) for w in values):
            signed = _scaled(self.entries, -1 if values and values[0] < 0 else 1)
            return Vector.of(signed, common=True).normalised()
        shared = shared_factor(values)
        entries = _scaled(self.entries, reciprocal(shared))
        whole = total(list(entries.values()))
        return (Vector.of(entries, whole), whole * shared) if whole else (self, whole)

    def reindexed(self, places: Places) -> Vector:
        """Move entry i to ``places[i]``, adding up the entries that meet."""
        moved = {places[i]: w for i, w in self.entries.items()}
        if len(moved) == len(self.entries):
            return Vector(moved, self.divisor, self.integral, self.smooth)
        if self.integral:
            sums = dict.fromkeys(moved, ZERO)
            for i, w in self.entries.items():
                sums[places[i]] += w
            return Vector.of(sums, self.divisor)
        groups: dict[int, list[Scalar]] = {}
        for i, w in self.entries.items():
            groups.setdefault(places[i], []).append(w)
        return Vector.of({j: total(ws) for j, ws in groups.items()}, self.divisor)

    def pooled(self, places: Places) -> Callable[[int], Scalar]:
        """At a position with an entry, the total of the entries that go where that one goes."""
        totals = self.reindexed(places).scalars()
        return lambda i: totals.get(places[i], ZERO)

    def log_sum(
        self,
        ratio: Callable[[int], tuple[Scalar, Scalar]],
        base: Scalar | None,
        finite: bool = True,
    ) -> Expr:
        """The sum of each entry times the logarithm of its ratio."""
        return log_sum(((w, *ratio(i)) for i, w in self.scalars().items()), base, finite)

    def distance(self, other: Vector) -> Expr:
        """The sum of the absolute differences of the entries."""
        places = self.entries.keys() | other.entries.keys()
        if self.integral and other.integral:
            a, b, c, d = self.entries, self.divisor, other.entries, other.divisor
            apart = sum((abs(a.get(i, ZERO) * d - c.get(i, ZERO) * b) for i in places), ZERO)
            return to_sympy(divide(apart, b * d))
        gaps = [self.at(i) - other.at(i) for i in places]
        known = total([gap * sign(gap) for gap in gaps if is_constant(gap)])
        return Add(to_sympy(known), *(Abs(to_sympy(gap)) for gap in gaps if not is_constant(gap)))

    def restricted(self, places: Mapping[int, int]) -> Vector:
        """Move entry i to ``places[i]``, dropping those with no place."""
        kept = {places[i]: w for i, w in self.entries.items() if i in places}
        return Vector(kept, self.divisor, self.integral, self.smooth)

    def outer(self, other: Vector, space: Sized) -> Vector:
        """The tensor product with weights on another space."""
        width = len(space)
        self._check_product(other, len(self.entries) * len(other.entries))
        right = other.entries.items()
        entries = {i * width + j: a * b for i, a in self.entries.items() for j, b in right}
        if self.integral and other.integral:
            return Vector(entries, self.divisor * other.divisor, True)
        return Vector.of(entries, self.divisor * other.divisor)

    def bits(self) -> int:
        """The length of the longest written-out number here."""
        if self.integral:
            return int(max(self.divisor, max(self.entries.values(), default=ZERO)).bit_length())
        numbers = (w for w in (self.divisor, *self.entries.values()) if isinstance(w, RATIONAL))
        return max(map(bit_size, numbers), default=0)

    def _check_product(self, other: Vector, count: int) -> None:
        limits.check("entries", count, "this product")
        limits.check_bits(self.bits() + other.bits(), "this product", count)
        if not (self.integral and other.integral):  # a symbolic entry takes the room of ten
            limits.check("entries", 10 * count, "this symbolic product")

    def checked(self) -> Vector:
        """This, once it is known to be within the limits."""
        if self.divisor < _LONG and not (self.entries and max(self.entries.values()) > _LONG):
            return self
        digits = digits_in(self.bits())
        fits = digits <= limits.digits and digits * len(self.entries) <= limits.total_digits
        vector = self if fits else self.reduced()
        limits.check_bits(vector.bits(), "this result", len(vector.entries))
        return vector

    def reduced(self) -> Vector:
        """An integral vector without a long factor that all its entries share with the divisor."""
        if not self.integral or self.divisor < _CHEAP:
            return self
        with waiting_if(self.divisor > _LONG, "cancelling"):
            start = shared_with(self.divisor, (), self.smooth) if self.smooth else self.divisor
            if 8 * start.bit_length() < self.divisor.bit_length():  # too little to gain
                return self
            if (shared := common_factor(self.entries.values(), start)) == 1:
                return self
            entries = {i: w // shared for i, w in self.entries.items()}
        return Vector(entries, self.divisor // shared, True, self.smooth)

    def equals(self, other: Vector) -> bool:
        """Whether all entries are equal."""
        a, b, c, d = self.entries, self.divisor, other.entries, other.divisor
        if a.keys() != c.keys():
            return False
        if b == d:
            return all(w == c[i] for i, w in a.items())
        if self.integral and other.integral:
            return all(w * d == c[i] * b for i, w in a.items())
        return all(self.at(i) == other.at(i) for i in a)

    def hashes(self) -> Iterable[tuple[int, int]]:
        """Each position with the hash of its entry."""
        if self.integral and self.divisor % MODULUS:
            scale = pow(int(self.divisor % MODULUS), -1, MODULUS)
            residues = ((i, int(w * scale % MODULUS)) for i, w in self.entries.items())
            return ((i, r or weight_hash(self.at(i))) for i, r in residues)
        return ((i, weight_hash(w)) for i, w in self.scalars().items())

    def rationals(self, labels: Sequence[T]) -> list[tuple[T, Expr]] | None:
        """The label of each entry, in order, with its sympy rational; None if one is not."""
        entries = self.entries
        if self.integral:
            return lowest_terms(labels, entries, self.divisor, self.smooth)
        if self.divisor is not ONE or not {fmpq}.issuperset(map(type, entries.values())):
            return None
        return [
            (labels[i], coprime(index((w := entries[i]).p), index(w.q))) for i in sorted(entries)
        ]

    def reader(self, display: bool = False) -> Callable[[int], Any]:
        """A function from a position with an entry to that entry as a sympy value."""
        if (written := self.rationals(range(max(self.entries, default=0) + 1))) is not None:
            return dict(written).__getitem__
        writer = Writer(display)
        return lambda i: writer.scalar(self.at(i))


def _scaled(entries: Entries, r: Scalar) -> Entries:
    if isinstance(r, RATIONAL):
        if r == 1:
            return entries
        limits.check_bits(bit_size(r), "this result", len(entries))
    return {i: w * r for i, w in entries.items()}
