"""Cancel the common factors of two sums of powers."""

from __future__ import annotations

from functools import reduce

from flint import fmpq

from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar, product
from exactprob.weights.scalars.monomials import (
    EULER,
    Base,
    Monomial,
    Powers,
    Terms,
    Vanishing,
    collect,
    linear_parts,
    shifted,
    term,
)
from exactprob.weights.scalars.rational_functions import (
    RationalFunction,
    content,
    factor,
    polynomial,
    polynomial_gcd,
)
from exactprob.weights.scalars.rings import Polynomial, context_of, gcd, join, ring_of

# flint's gcd is dense in the degrees. Past these sizes only monomial factors cancel, which
# costs brevity and never correctness: equality is decided by cross-multiplying.
_GCD_DEGREE = 300
_GCD_VARIABLES = 60
_FACTORED_TERMS = 200
_FACTORED_STEP = 12


def reciprocal(c: Scalar) -> Scalar:
    """``1 / c`` for any scalar but zero."""
    return 1 / fmpq(c) if isinstance(c, RATIONAL) else c.inverse()


def common_content(values: list[Scalar]) -> Scalar:
    """The factor that rationals and rational functions share, signed like the first."""
    functions = [v for v in values if type(v) is RationalFunction]
    shared: Scalar = ONE
    if len(functions) == len(values):
        shared = reduce(polynomial_gcd, (v.top for v in values))
        shared *= reciprocal(reduce(polynomial_gcd, (v.bottom for v in values)))
        if not isinstance(shared, RATIONAL):
            inverse = shared.inverse()
            values = [v * inverse for v in values]
    numbers = [_numbers(v) for v in values]
    scale = content([c for some in numbers for c in some])
    return shared * (scale if numbers[0][-1] > 0 else -scale)


def _numbers(v: Scalar) -> list[Scalar]:
    if isinstance(v, RATIONAL):
        return [v]
    return (v.num if v.den is None or v.den.coeffs()[-1] > 0 else -v.num).coeffs()  # type: ignore[no-any-return]


def cancel(num: Terms, den: Terms) -> tuple[Terms, Terms]:
    """The same quotient, without the factors that both sums have."""
    if len(num) > 1 and len(den) > 1:
        num, den = _without_common_sum(num, den)
    shift, scale = common_term([*den.items(), *num.items()])
    return rescaled(num, shift, scale), rescaled(den, shift, scale)


def common_term(terms: list[tuple[Monomial, Scalar]]) -> tuple[Powers, Scalar]:
    """The powers and the coefficient by which to multiply terms to clear what they share."""
    shift = _common_powers([m.powers for m, _ in terms])
    return shift, reciprocal(common_content([shifted(m, c, shift)[1] for m, c in terms]))


def rescaled(terms: Terms, shift: Powers, scale: Scalar) -> Terms:
    """A sum times one term."""
    if not shift and scale == 1:
        return terms
    return collect(shifted(m, c * scale, shift) for m, c in terms.items())


def _common_powers(products: list[Powers]) -> Powers:
    """The inverse of the power of each base that all the products have."""
    shift: Powers = {}
    for base in dict.fromkeys(base for powers in products for base in powers):
        exponents = [powers.get(base, 0) for powers in products]
        if all(isinstance(e, RATIONAL) for e in exponents):
            least = min(exponents)
        elif all(e == exponents[0] for e in exponents):
            least = exponents[0]
        else:
            parts = [linear_parts(e) for e in exponents]
            # p^(n-k) stays whole: at p = 0 it has a value, and p^n / p^k has none.
            if type(base) is not int and any(c < 0 for some in parts for c in some.values()):
                continue
            least = sum(part * min(some.get(part, 0) for some in parts) for part in _keys(parts))
        if least:
            shift[base] = -least
    return shift


def _keys(parts: list[dict[Scalar, fmpq]]) -> list[Scalar]:
    return list(dict.fromkeys(key for some in parts for key in some))


def _without_common_sum(num: Terms, den: Terms) -> tuple[Terms, Terms]:
    encoding = _Encoding([*num.items(), *den.items()])
    if not encoding.is_practical:
        return num, den
    a, b = encoding.encode(0, len(num)), encoding.encode(len(num), len(num) + len(den))
    shared = gcd(a, b)
    if len({exponents[: len(encoding.variables)] for exponents in shared.monoms()}) == 1:
        return num, den
    return encoding.decode(a / shared), encoding.decode(b / shared)


def split_sum(terms: Terms) -> tuple[tuple[Monomial, Scalar], list[tuple[Terms, int]]] | None:
    """A sum as one term times powers of sums that split no further, if that is quick to find."""
    if len(terms) > _FACTORED_TERMS or not all(map(_splits_safely, terms)):
        return None
    encoding = _Encoding(list(terms.items()), finely=True)
    if not encoding.is_practical:
        return None
    constant, factors = factor(encoding.encode(0, len(terms)))
    sums = [(encoding.decode(f), k) for f, k in factors]
    return term(constant * reciprocal(encoding.below), encoding.least), sums


def _splits_safely(monomial: Monomial) -> bool:
    """Whether no base that can be zero would become a divisor, as p would from p^(n-k)."""
    return not monomial.wholes and all(
        type(base) is int
        or base is EULER
        or (type(base) is not Vanishing and min(linear_parts(e).values()) > 0)
        for base, e in monomial.powers.items()
    )


class _Encoding:
    """Terms as one polynomial, with a variable for each base and each part of its exponents.

    The polynomial is the terms times ``below``, over the powers ``least``. With ``finely``, 8^h is
    the cube of a variable even where 2^h does not occur.
    """

    def __init__(self, terms: list[tuple[Scalar, Scalar]], finely: bool = False) -> None:
        parts = [
            {(base, part): c for base, e in m.powers.items() for part, c in linear_parts(e).items()}
            for m, _ in terms
        ]
        self.variables: list[tuple[Base, Scalar]] = []
        self.least: Powers = {}
        columns = []
        for base, part in _keys(parts):
            column = [some.get((base, part), fmpq()) for some in parts]
            least = fmpq() if type(base) is Vanishing else min(column)
            step = content([c - least for c in column])
            self.least[base] = self.least.get(base, 0) + part * least
            if finely and part is not ONE and 1 < step.p <= _FACTORED_STEP:
                step = fmpq(1, step.q)
            if step:
                self.variables.append((base, part * step))
                columns.append([int(((c - least) / step).p) for c in column])
        self.exponents = list(zip(*columns, strict=True))
        self.is_practical = (
            0 < len(columns) <= _GCD_VARIABLES and max(map(max, columns)) <= _GCD_DEGREE
        )
        functions = [c for _, c in terms if type(c) is RationalFunction]
        self.ring = reduce(join, (c.ring for c in functions), ring_of(frozenset()))
        self.below = product(list(dict.fromkeys(c.bottom for c in functions)))
        self.coefficients = [c * self.below for _, c in terms]
        self.context = context_of(len(columns) + len(self.ring.generators))

    def encode(self, start: int, stop: int) -> Polynomial:
        found = {}
        for exponents, c in zip(
            self.exponents[start:stop], self.coefficients[start:stop], strict=True
        ):
            if isinstance(c, RATIONAL):
                found[exponents + (0,) * len(self.ring.generators)] = c
            else:
                found |= {exponents + rest: d for rest, d in c.parts(self.ring)[0].terms()}
        return self.context.from_dict(found)

    def decode(self, p: Polynomial) -> Terms:
        size = len(self.variables)
        groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
        for exponents, c in p.terms():
            groups.setdefault(exponents[:size], {})[exponents[size:]] = c
        terms = []
        for exponents, rest in groups.items():
            powers: Powers = {}
            for (base, unit), n in zip(self.variables, exponents, strict=True):
                powers[base] = powers.get(base, 0) + unit * n
            c = rest[()] if () in rest else polynomial(self.ring, self.ring.context.from_dict(rest))
            terms.append(term(c, powers))
        return collect(terms)
