"""Arithmetic on normal forms of either kind: rational functions, and quotients of sums of powers.

A normal form is always of the simplest kind that holds it, and equal ones are recognised.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from operator import add

from flint import fmpq, fmpz

from exactprob.weights.numbers.integers import (
    ONE,
    RATIONAL,
    ZERO,
    Scalar,
    bit_size,
    fold,
    prime_powers,
)
from exactprob.weights.scalars.cancelling import common_content, split_sum
from exactprob.weights.scalars.monomials import Base, Powers, Terms, Vanishing, is_short
from exactprob.weights.scalars.power_forms import (
    EXPANDED_POWER,
    PowerForm,
    add_forms,
    parts,
    power_product,
)
from exactprob.weights.scalars.rational_functions import RationalFunction
from exactprob.weights.scalars.rings import Polynomial

Factors = list[tuple[Base, Scalar]]

EXPANDED_BITS = 2**20  # a power of a rational that is longer than this stays a power
_COUNTED_TERMS = 40


def normal_total(values: Sequence[Scalar]) -> Scalar:
    """The sum."""
    if len(values) < 3:
        return values[0] + values[1] if len(values) == 2 else values[0] if values else ZERO
    kinds = set(map(type, values))
    if kinds == {fmpz}:
        return sum(values)
    if PowerForm in kinds and all(parts(w)[1] is None for w in values):
        return add_forms(list(values))
    return fold(add, values)


def normal_quotient(a: Scalar, b: Scalar) -> Scalar:
    """``a / b``."""
    if isinstance(b, RATIONAL):
        return a * (1 / fmpq(b))
    if type(b) is PowerForm and b.den is None and parts(a)[1] is None:
        return b.under(parts(a)[0])
    return a * b.inverse()


def normal_power(w: Scalar, n: int) -> Scalar:
    """``w ** n``. A power that is too long to write out stays a power."""
    if n == 1:
        return w
    if isinstance(w, RATIONAL) and (abs(n) * bit_size(w) <= EXPANDED_BITS or abs(w) in (0, 1)):
        return fmpq(w) ** (n if abs(w) not in (0, 1) else 2 - n % 2)
    if type(w) is RationalFunction and is_short({w: n}):
        return w**n
    constant, factors = factorise(w, split=abs(n) > EXPANDED_POWER)
    value = distributed(fmpq(-1 if constant < 0 and n % 2 else 1), constant, factors, fmpq(n))
    return value * power_product(
        ONE, {b: ONE for b, _ in factors if type(b) is Vanishing and n > 0}
    )


def distributed(scale: Scalar, constant: fmpq, factors: Factors, exponent: Scalar) -> Scalar:
    """``scale`` times a power of the size of a constant and of each factor but those of 0."""
    powers: Powers = {}
    for base, times in [*primes_of(abs(constant)), *factors]:
        if type(base) is not Vanishing:
            powers[base] = powers.get(base, 0) + times * exponent
    return power_product(scale, powers)


def factorise(w: Scalar, split: bool = True) -> tuple[fmpq, Factors]:
    """A non-zero scalar as a rational times powers of bases. Sums of powers ``split`` too."""
    if isinstance(w, RATIONAL):
        return fmpq(w), []
    if type(w) is RationalFunction:
        constant, found = w.factors()
        return constant, [(base, fmpq(k)) for base, k in found]
    num, den = parts(w)
    of_sum = _split_sum if split else _factorise_sum
    constant, factors = of_sum(num)
    if den is not None:
        scale, below = of_sum(den)
        constant, factors = constant / scale, factors + [(base, -k) for base, k in below]
    return constant, factors


def _split_sum(terms: Terms) -> tuple[fmpq, Factors]:
    found = split_sum(terms) if len(terms) > 1 else None
    if found is None:
        return _factorise_sum(terms)
    constant, factors = _factorise_sum(dict([found[0]]))
    for part, k in found[1]:
        scale, inner = _factorise_sum(part)
        constant, factors = constant * scale**k, factors + [(b, e * k) for b, e in inner]
    return constant, factors


def _factorise_sum(terms: Terms) -> tuple[fmpq, Factors]:
    if len(terms) == 1:
        [(monomial, coefficient)] = terms.items()
        constant, factors = factorise(coefficient)
        return constant, [*factors, *monomial.powers.items()]
    shared = common_content(list(terms.values()))
    constant, factors = factorise(shared)
    return constant, [
        *factors,
        (PowerForm({m: normal_quotient(c, shared) for m, c in terms.items()}), ONE),
    ]


def primes_of(r: fmpq) -> Factors:
    return [*prime_powers(int(r.p)), *((base, -k) for base, k in prime_powers(int(r.q)))]


def leaf_parts(w: Scalar) -> tuple[fmpq, Scalar, Hashable, bool]:
    """A rational factor, the rest, a key that tells the rest apart, and if that is a generator."""
    if type(w) is RationalFunction:
        scale = w.num.leading_coefficient()
        rest = w * (1 / scale)
        is_atom = w.den is None and len(w.num) == 1 == w.num.total_degree()
        return scale, rest, (w.generators()[0] if is_atom else rest), is_atom
    first = next(iter(w.num.values()))
    scale = fmpq(first) if isinstance(first, RATIONAL) and len(w.num) == 1 else fmpq(1)
    rest = PowerForm({m: c * (1 / scale) for m, c in w.num.items()}, w.den)
    return scale, rest, (frozenset(rest.num.items()), w.den and frozenset(w.den.items())), False


def written_size(w: Scalar) -> int:
    """About the operations that it takes to write a normal form out, term by term."""
    if type(w) is Vanishing:
        return written_size(w.exponent)
    if type(w) is RationalFunction:
        return _size(w.num) + (0 if w.den is None else 1 + _size(w.den))
    if type(w) is not PowerForm:
        return 0
    terms = [*w.num.items(), *(w.den or {}).items()]
    return (
        sum(
            (c != ONE)
            + written_size(c)
            + sum(2 + written_size(b) + written_size(e) for b, e in m.powers.items())
            for m, c in terms
        )
        - 1
    )


def _size(p: Polynomial) -> int:
    if len(p) > _COUNTED_TERMS:
        return len(p) * (1 + min(int(p.total_degree()), p.context().nvars()))
    size = -1
    for exponents, coefficient in p.terms():
        written = sum(1 if n == 1 else 2 for n in exponents if n)
        size += written + (not written or abs(coefficient) != 1)
    return size
