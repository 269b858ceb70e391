"""Quotients of sums of powers: radicals, symbolic exponents, and powers too long to write out."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, ctx, fmpq
from sympy import Expr

from exactprob.errors import SymbolClashError, TooLargeError
from exactprob.progress import waiting
from exactprob.weights.caches import cached
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import MODULUS, ONE, RATIONAL, Scalar, bit_size, product
from exactprob.weights.scalars.cancelling import cancel, common_term, reciprocal, rescaled
from exactprob.weights.scalars.kinds import Point, Symbolic, ball_at
from exactprob.weights.scalars.monomials import (
    EULER,
    UNIT,
    Base,
    Monomial,
    Multiple,
    Powers,
    Terms,
    Vanishing,
    by_fractional_part,
    check_length,
    collect,
    constant_part,
    multiply_sums,
    shifted,
    sum_fingerprint,
    term,
    write_out,
    write_out_sum,
)
from exactprob.weights.scalars.rational_functions import RationalFunction

_COEFFICIENT = (*RATIONAL, RationalFunction)
EXPANDED_POWER = 12
_COLLAPSED_DEGREE = 2000


class PowerForm(Symbolic):
    """``num / den``, with None for a denominator of 1. It is never zero."""

    __slots__ = ("_cleared", "den", "num")

    def __init__(self, num: Terms, den: Terms | None = None) -> None:
        self.num, self.den = num, den
        self._cleared: tuple[Powers, Scalar, Terms] | None = None

    def __reduce__(self) -> tuple[type[PowerForm], tuple[Terms, Terms | None]]:
        return PowerForm, (self.num, self.den)

    def under(self, num: Terms) -> Scalar:
        """``num / self``, for a sum. Its own terms, as a distribution has, share the cancelling."""
        own = len(num) == 1 < len(self.num) and num.items() <= self.num.items()
        if not own or any(type(b) is PowerForm for m in num for b in m.powers):
            return quotient(num, self.num)
        if self._cleared is None:
            shift, scale = common_term(list(self.num.items()))
            self._cleared = shift, scale, rescaled(self.num, shift, scale)
        shift, scale, den = self._cleared
        if len(den) < len(self.num) or any(type(b) is PowerForm for b in shift):
            return quotient(num, self.num)
        return PowerForm(rescaled(num, shift, scale), den)

    def __add__(self, other: Scalar) -> Scalar:
        if not isinstance(other, (PowerForm, *_COEFFICIENT)):
            return NotImplemented
        return quotient(*self._plus(other)) if other else self

    def _plus(self, other: Scalar) -> tuple[Terms, Terms | None]:
        (a, b), (c, d) = parts(self), parts(other)
        if b != d:
            a, c, b = _times(a, d), _times(c, b), d if b is None else _times(b, d)
        return collect([*a.items(), *c.items()]), b

    def __mul__(self, other: Scalar) -> Scalar:
        if not isinstance(other, (PowerForm, *_COEFFICIENT)):
            return NotImplemented
        if isinstance(other, RATIONAL) and other == 1:
            return self
        (a, b), (c, d) = parts(self), parts(other)
        if a == d:
            return quotient(c, b)
        if c == b:
            return quotient(a, d)
        return quotient(_times(a, c), d if b is None else _times(b, d))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> PowerForm:
        return PowerForm({m: -c for m, c in self.num.items()}, self.den)

    def inverse(self) -> Scalar:
        """``1 / self``."""
        return quotient(self.den or {UNIT: ONE}, self.num)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (PowerForm, *_COEFFICIENT)):
            return NotImplemented
        try:
            return parts(self) == parts(other) or not quotient(self._plus(-other)[0])
        except SymbolClashError:
            return False

    __hash__ = Symbolic.__hash__

    def fingerprint(self) -> int:
        """That of the written-out value. Other powers have none, and raise ValueError."""
        if any(m.fractional() != UNIT for m in self.monomials()):
            raise ValueError("only whole powers have a fingerprint")
        below = 1 if self.den is None else pow(sum_fingerprint(self.den), -1, MODULUS)
        return sum_fingerprint(self.num) * below % MODULUS

    def generators(self) -> Iterator[Expr]:
        yield from _generators(self.num)
        if self.den is not None:
            yield from _denominator_generators(_Shared(self.den))

    def ball(self, at: Point) -> arb:
        below = 1 if self.den is None else _denominator_ball(_Shared(self.den), at, ctx.prec)
        return _ball(self.num, at) / below

    @property
    def top(self) -> Scalar:
        return quotient(self.num)

    @property
    def length(self) -> int:
        return len(self.num)

    def monomials(self) -> Iterator[Monomial]:
        """The monomials of numerator and denominator."""
        yield from self.num
        yield from self.den or ()


def parts(w: Scalar) -> tuple[Terms, Terms | None]:
    """Any scalar as a quotient of sums of powers."""
    if type(w) is PowerForm:
        return w.num, w.den
    return ({UNIT: w} if w else {}), None


def quotient(num: Terms, den: Terms | None = None) -> Scalar:
    """``num / den`` as the simplest kind of scalar that holds it."""
    if not num:
        return fmpq()
    if den is not None and len(den) > 1:
        if num.keys() == den.keys():
            ratio = next(c * reciprocal(den[m]) for m, c in num.items())
            if all(c == ratio * den[m] for m, c in num.items()):
                return ratio
        num, den = cancel(num, den)
    if den is not None and len(den) == 1:
        [(monomial, coefficient)] = den.items()
        inverse, scale = {b: -e for b, e in monomial.powers.items()}, reciprocal(coefficient)
        num, den = collect(shifted(m, c * scale, inverse) for m, c in num.items()), None
    if den is None and len(num) <= 1 and (not num or UNIT in num):
        return num.get(UNIT, fmpq())
    if any(_nested_wholes(m) for m in (*num, *(den or ()))):
        return _unnested(num) * reciprocal(_unnested(den)) if den else _unnested(num)
    return PowerForm(num, den)


def power_product(coefficient: Scalar, powers: Powers) -> Scalar:
    """``coefficient`` times a product of powers."""
    return quotient(collect([term(coefficient, powers)]))


def add_forms(values: list[Scalar]) -> Scalar:
    """The sum of many scalars that have no sum of powers as a denominator."""
    terms = collect(item for w in values for item in parts(w)[0].items())
    return quotient(_collapsed(terms) if len(terms) > 2 else terms)


def written_out(w: Scalar, remedy: str = "") -> Scalar:
    """The same scalar with every whole power of a number multiplied out."""
    if type(w) is not PowerForm or not any(_numbers(m) for m in w.monomials()):
        return w
    for terms in w.num, w.den or {}:
        for m in terms:
            bits = sum(abs(n) * (base.bit_length() - 1) for base, n in _numbers(m).items())
            limits.check_bits(bits // 2, "the expanded fraction", len(terms), remedy)
            check_length(_numbers(m), remedy)
    with waiting("multiplying out"):
        return quotient(_expanded(w.num), w.den and _denominator_expanded(_Shared(w.den)))


def _expanded(terms: Terms) -> Terms:
    groups: dict[Monomial, list[Multiple]] = {}
    for m, c in terms.items():
        rest, coefficient = shifted(m, c, {base: -n for base, n in _numbers(m).items()})
        groups.setdefault(rest, []).append((coefficient, _numbers(m)))
    return collect((rest, write_out_sum(multiples)) for rest, multiples in groups.items())


def long_powers(w: Scalar) -> int:
    """How many powers in a scalar are too long to be written out."""
    return sum(len(m.wholes) for m in w.monomials()) if type(w) is PowerForm else 0


class _Shared:
    """A sum as a cache key, by identity: the entries of a distribution share their denominator."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms

    def __hash__(self) -> int:
        return id(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Shared) and other.terms is self.terms


@cached(8)
def _denominator_ball(shared: _Shared, at: Point, bits: int) -> arb:
    return _ball(shared.terms, at)


@cached(8)
def _denominator_generators(shared: _Shared) -> tuple[Expr, ...]:
    return tuple(dict.fromkeys(_generators(shared.terms)))


@cached(2)
def _denominator_expanded(shared: _Shared) -> Terms:
    return _expanded(shared.terms)


def _generators(terms: Terms) -> Iterator[Expr]:
    for monomial, coefficient in terms.items():
        for part in (coefficient, *monomial.symbolic):
            inner = part.exponent if type(part) is Vanishing else part
            if isinstance(inner, Symbolic):
                yield from inner.generators()


def _ball(terms: Terms, at: Point) -> arb:
    products = (
        product([ball_at(c, at), *(_power_ball(base, e, at) for base, e in m.powers.items())])
        for m, c in terms.items()
    )
    return sum(products, arb())


def _power_ball(base: Base, exponent: Scalar, at: Point) -> arb:
    if type(base) is Vanishing:
        times = ball_at(base.exponent, at)
        return arb(1) if times.is_zero() else arb(0) if times != 0 else arb.nan()
    if isinstance(exponent, RATIONAL):
        limits.check("degree", bit_size(exponent), "the logarithm of this exponent")
    times = ball_at(exponent, at)
    return times.exp() if base is EULER else ball_at(base, at) ** times


def _numbers(monomial: Monomial) -> dict[Base, int]:
    return {base: n for base, n in monomial.wholes.items() if type(base) is int}


def _collapsed(terms: Terms) -> Terms:
    """Multiply out whole powers of polynomials if that is shorter, as in a binomial sum."""
    wholes = [m.wholes for m in terms if m.wholes]
    if not wholes or any(
        sum(_COLLAPSED_DEGREE + 1 if type(b) is int else abs(n) * b.degree for b, n in w.items())
        > _COLLAPSED_DEGREE
        for w in wholes
    ):
        return terms
    with suppress(TooLargeError), limits.set(terms=min(limits.terms, 2 * _COLLAPSED_DEGREE)):
        sums = {
            rest: sum(c * write_out(m.wholes) for m, c in group.items())
            for rest, group in by_fractional_part(terms).items()
        }
        if sum(len(c.num) if type(c) is RationalFunction else 1 for c in sums.values()) < len(
            terms
        ):
            return collect(sums.items())
    return terms


def _times(a: Terms, b: Terms | None) -> Terms:
    return a if b is None else multiply_sums(a, b)


def _nested_wholes(monomial: Monomial) -> dict[PowerForm, int]:
    """The small whole parts of exponents whose bases are themselves sums of powers."""
    nested = ((b, e) for b, e in monomial.powers.items() if type(b) is PowerForm)
    wholes = ((base, int(constant_part(e).floor())) for base, e in nested)
    return {base: n for base, n in wholes if 0 < abs(n) <= EXPANDED_POWER}


def _unnested(terms: Terms) -> Scalar:
    total: Scalar = fmpq()
    for monomial, coefficient in terms.items():
        wholes = _nested_wholes(monomial)
        value = quotient(dict([shifted(monomial, coefficient, {b: -n for b, n in wholes.items()})]))
        for base, n in wholes.items():
            for _ in range(abs(n)):
                value = value * (base if n > 0 else base.inverse())
        total = total + value
    return total
