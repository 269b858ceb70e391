"""Products of powers, such as p^h (1-p)^t, 2^(1/3) or 5^1000000000, and sums of them.

A sum is a dict from monomials to coefficients, which are rationals or rational functions.
Bases are primes and irreducible polynomials, and the whole part of each exponent moves into
the coefficient. Distinct monomials are then linearly independent, so a sum is zero just when
it is empty. A whole part too large to write out stays in its exponent; ``prune`` settles the
sums where that hides a zero.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from operator import mul
from typing import Any

from flint import fmpq, fmpz

from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import (
    MODULUS,
    ONE,
    RATIONAL,
    Scalar,
    bit_size,
    fold,
    is_integer,
    product,
    small_primes,
)
from exactprob.weights.scalars.kinds import fingerprint
from exactprob.weights.scalars.rational_functions import RationalFunction
from exactprob.weights.scalars.rings import power_terms

# A positive int, a polynomial, EULER, a Vanishing, or a sum of powers under a further power.
Base = Any
Powers = dict[Base, Scalar]


class _Number(Enum):
    EULER = "e"


EULER = _Number.EULER

_WRITTEN_BITS = 4096
_WRITTEN_DEGREE = 128
_WRITTEN_TERMS = 5000


@dataclass(frozen=True)
class Vanishing:
    """0^exponent, which is 1 where the exponent is 0 and 0 elsewhere, so its own square."""

    exponent: Scalar


class Monomial:
    """A product of powers. ``wholes`` holds the whole parts that were too large to move out."""

    __slots__ = ("_fingerprint", "_key", "powers", "symbolic", "wholes")

    def __init__(self, powers: Powers, wholes: dict[Base, int]) -> None:
        self.powers, self.wholes = powers, wholes
        self.symbolic = [p for p in (*powers, *powers.values()) if not isinstance(p, RATIONAL)]
        self._key = frozenset(powers.items())
        self._fingerprint: int | None = None

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Monomial) and self._key == other._key

    def __reduce__(self) -> tuple[Any, ...]:
        return Monomial, (self.powers, self.wholes)

    def fractional(self) -> Monomial:
        """This without its whole parts."""
        rest = ((base, e - self.wholes.get(base, 0)) for base, e in self.powers.items())
        return Monomial({base: e for base, e in rest if e}, {}) if self.wholes else self

    def fingerprint(self) -> int:
        """The fingerprint of the whole parts."""
        if self._fingerprint is None:
            value = 1
            for base, n in self.wholes.items():
                value = value * pow(fingerprint(base), n, MODULUS) % MODULUS
            self._fingerprint = value
        return self._fingerprint


Terms = dict[Monomial, Scalar]
UNIT = Monomial({}, {})


def constant_part(exponent: Scalar) -> fmpq:
    """The rational part of an exponent, chosen so that adding r to the exponent adds r to it."""
    if isinstance(exponent, RATIONAL):
        return fmpq(exponent)
    if type(exponent) is not RationalFunction:
        return constant_part(exponent.num.get(UNIT, 0)) if exponent.den is None else fmpq()
    den = exponent.den
    lead = (0,) * len(exponent.ring.generators) if den is None else den.monomial(0)
    return exponent.num[lead]  # type: ignore[no-any-return]


def linear_parts(exponent: Scalar) -> dict[Scalar, fmpq]:
    """An exponent as a rational combination of simpler ones, with ONE for its constant."""
    if type(exponent) is RationalFunction and exponent.den is None:
        return {ONE if isinstance(m, RATIONAL) else m: c for m, c in exponent.terms()}
    constant = constant_part(exponent)
    parts = {ONE: constant} if constant else {}
    return parts if isinstance(exponent, RATIONAL) else {**parts, exponent - constant: fmpq(1)}


def is_short(wholes: dict[Base, int], more_bits: int = 0) -> bool:
    """Whether a product of integer powers is short enough to keep written out."""
    bits, degree, terms = 0, 0, 1
    for base, n in wholes.items():
        if type(base) is int:
            bits += abs(n) * base.bit_length()
        else:
            degree += abs(n) * base.degree
            if degree > _WRITTEN_DEGREE:
                return False
            terms *= power_terms(base.num, abs(n))
    return bits <= _WRITTEN_BITS + more_bits and terms <= _WRITTEN_TERMS


def check_length(wholes: dict[Base, int], remedy: str = "") -> None:
    """Refuse a product of integer powers whose numerator or denominator would be too long."""
    numbers = [(base, n) for base, n in wholes.items() if type(base) is int]
    for side in [(b, n) for b, n in numbers if n > 0], [(b, -n) for b, n in numbers if n < 0]:
        bits = sum(n * (base**16).bit_length() // 16 for base, n in side if base < 2**64)
        bits += sum(n * base.bit_length() for base, n in side if base >= 2**64)
        limits.check_bits(bits, "the expanded fraction", remedy=remedy)


def write_out(wholes: dict[Base, int]) -> Scalar:
    """Multiply out a product of integer powers, refused first if it is too large."""
    check_length(wholes)
    numbers = [(fmpz(base), n) for base, n in wholes.items() if type(base) is int]
    top = fold(mul, [ONE, *(base**n for base, n in numbers if n > 0)])
    bottom = fold(mul, [ONE, *(base**-n for base, n in numbers if n < 0)])
    rest = [base**n for base, n in wholes.items() if type(base) is not int]
    return product([*rest, fmpq(top, bottom)])


Multiple = tuple[Scalar, dict[Base, int]]  # a coefficient, and integer powers to multiply it by


def write_out_sum(multiples: list[Multiple]) -> Scalar:
    """Multiply out a sum by halves. The powers that two halves share wait for the level above."""

    def added(a: Multiple, b: Multiple) -> Multiple:
        (x, p), (y, q) = a, b
        least = {base: n for base in p | q if (n := min(p.get(base, 0), q.get(base, 0)))}
        return x * write_out(_ratio(p, least)) + y * write_out(_ratio(q, least)), least

    coefficient, wholes = fold(added, multiples)
    return coefficient * write_out(wholes)


def term(coefficient: Scalar, powers: Powers) -> tuple[Monomial, Scalar]:
    """The normal form of ``coefficient`` times a product of powers."""
    kept: Powers = {}
    numbers: dict[Base, int] = {}
    polynomials: dict[Base, int] = {}
    for base, exponent in powers.items():
        if type(base) is Vanishing:
            if exponent > 0:  # as a divisor it is not zero, so it is 1
                kept[base] = ONE
        elif exponent:
            kept[base] = exponent
            if type(base) in (int, RationalFunction):
                whole = int(constant_part(exponent).floor())
                if whole:
                    (numbers if type(base) is int else polynomials)[base] = whole
    unwritten: dict[Base, int] = {}
    if isinstance(coefficient, RATIONAL) and bit_size(coefficient) > _WRITTEN_BITS:
        coefficient = _absorbed(coefficient, kept, numbers)
    for wholes in numbers, polynomials:
        if not is_short(wholes):
            unwritten |= wholes
        elif wholes:
            coefficient = coefficient * write_out(wholes)
            for base, whole in wholes.items():
                kept[base] = kept[base] - whole
    return Monomial({base: e for base, e in kept.items() if e}, unwritten), coefficient


def _absorbed(coefficient: Scalar, powers: Powers, wholes: dict[Base, int]) -> Scalar:
    """Beside powers that stay powers, a long coefficient gives its small primes to them."""
    if is_short(wholes):
        return coefficient
    sides = []
    for side, sign in (coefficient.numerator, 1), (coefficient.denominator, -1):
        found, rest = small_primes(abs(int(side)))
        for prime, k in found:
            powers[prime] = powers.get(prime, 0) + fmpz(sign * k)
            wholes[prime] = wholes.get(prime, 0) + sign * k
        sides.append(rest)
    for prime in [prime for prime, n in wholes.items() if not n]:
        del wholes[prime]
    return fmpq(*sides) if coefficient > 0 else -fmpq(*sides)


def shifted(monomial: Monomial, coefficient: Scalar, by: Powers) -> tuple[Monomial, Scalar]:
    """A term times a further product of powers."""
    if not by:
        return monomial, coefficient
    powers = dict(monomial.powers)
    for base, exponent in by.items():
        powers[base] = powers[base] + exponent if base in powers else exponent
    return term(coefficient, powers)


def collect(terms: Iterable[tuple[Monomial, Scalar]]) -> Terms:
    """Add up terms."""
    total: Terms = {}
    for monomial, coefficient in terms:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    total = {monomial: c for monomial, c in total.items() if c}
    if roots := _rooted_squares(total):
        return collect(shifted(m, c, _over_roots(m, roots)) for m, c in total.items())
    return prune(total) if any(monomial.wholes for monomial in total) else total


def _rooted_squares(terms: Terms) -> dict[Base, Base]:
    """The bases f² for which f is a base too, and so is known not to be negative."""
    symbolic = (pair for m in terms if m.symbolic for pair in m.powers.items())
    powers = [(b, e) for b, e in symbolic if type(b) is RationalFunction]
    roots = {b: root for b in {b for b, _ in powers} if (root := b.square_root()) is not None}
    signed = {b for b, e in powers if not is_integer(e)} if roots else set()
    return {square: f for square, root in roots.items() for f in (root, -root) if f in signed}


def _over_roots(monomial: Monomial, roots: dict[Base, Base]) -> Powers:
    """The factor that turns each (f²)^e into f^2e."""
    squares = [(base, e) for base, e in monomial.powers.items() if base in roots]
    return {base: -e for base, e in squares} | {roots[base]: 2 * e for base, e in squares}


def multiply_sums(a: Terms, b: Terms) -> Terms:
    """The product of two sums."""
    width = max((len(m.powers) for m in (*a, *b)), default=0)
    limits.check("terms", len(a) * len(b) * max(width, 4), "this product of sums of powers")
    return collect(shifted(m, c * d, n.powers) for m, c in a.items() for n, d in b.items())


def by_fractional_part(terms: Terms) -> dict[Monomial, Terms]:
    """Group the terms that differ only by whole powers."""
    groups: dict[Monomial, Terms] = {}
    for monomial, coefficient in terms.items():
        groups.setdefault(monomial.fractional(), {})[monomial] = coefficient
    return groups


def sum_fingerprint(terms: Terms) -> int:
    """The fingerprint of a sum whose terms differ only by whole powers."""
    return sum(m.fingerprint() * fingerprint(c) for m, c in terms.items()) % MODULUS


def prune(terms: Terms) -> Terms:
    """Drop each group of terms that cancels once its whole powers are multiplied out."""
    groups = by_fractional_part(terms).values()
    return {m: c for group in groups if not _cancels(group) for m, c in group.items()}


def _cancels(group: Terms) -> bool:
    try:
        if len(group) == 1 or sum_fingerprint(group):
            return False
    except (ValueError, ZeroDivisionError):
        pass  # no fingerprint here; the exact test below needs none
    clusters: Terms = {}
    room = 2 * max(bit_size(c) if isinstance(c, RATIONAL) else 0 for c in group.values())
    for m, coefficient in group.items():
        near = next((n for n in clusters if is_short(_ratio(m.wholes, n.wholes), room)), m)
        ratio = write_out(_ratio(m.wholes, near.wholes))
        clusters[near] = clusters.get(near, 0) + coefficient * ratio
    left = {m: c for m, c in clusters.items() if c}
    bases = {base for m in left for base in m.wholes}
    least = {base: min(m.wholes.get(base, 0) for m in left) for base in bases}
    return not sum(c * write_out(_ratio(m.wholes, least)) for m, c in left.items())


def _ratio(a: dict[Base, int], b: dict[Base, int]) -> dict[Base, int]:
    return {base: n for base in a | b if (n := a.get(base, 0) - b.get(base, 0))}
