"""Sums of ``w log(a/b)``, with 0 log 0 = 0: the form of every measure of information."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import sympy
from flint import fmpq, fmpz
from sympy import Add, Expr, S

from exactprob.errors import WeightError
from exactprob.progress import progress, waiting
from exactprob.weights.balls.digits import sign
from exactprob.weights.limits import digits_in, limits
from exactprob.weights.numbers.integers import (
    ONE,
    RATIONAL,
    ZERO,
    Scalar,
    bit_size,
    common_multiple,
    made_of,
    prime_powers,
    primorial,
)
from exactprob.weights.numbers.long_numbers import printable
from exactprob.weights.numbers.lowest_terms import lowest_terms
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.formulas.formula import Formula, shaped
from exactprob.weights.scalars.formulas.nodes import Node
from exactprob.weights.scalars.formulas.shortening import shortest
from exactprob.weights.scalars.operations import divide, is_constant, total

Term = tuple[Scalar, Scalar, Scalar]

_SHORT_BITS = 256
_SMALL_PRIME = 2**16


class _Logarithm(sympy.Function):  # type: ignore[misc]
    """A logarithm that stands after a weight, and gives way to it where the weight is zero.

    It prints and computes as the plain logarithm, which ``.doit()`` gives.
    """

    def _plain(self) -> Expr:
        raise NotImplementedError

    def doit(self, *_: Any, **__: Any) -> Expr:
        """The plain logarithm."""
        return self._plain()

    _eval_expand_log = _eval_rewrite_as_log = _eval_simplify = doit

    def _eval_derivative(self, symbol: Expr) -> Expr:
        return self._plain().diff(symbol)

    def _printed(self, printer: Any, **options: Any) -> Any:
        return printer._print(self._plain(), **options)

    _sympystr = _latex = _pretty = _printed
    _pythoncode = _numpycode = _mpmathcode = _lambdacode = _printed

    def _eval_evalf(self, prec: int) -> Expr | None:
        return self._plain()._eval_evalf(prec) if self.is_number else None


class WeightedLog(_Logarithm):
    """``log(x)``, for an x that is 0, infinite or 0/0 only where the weight is 0. There it is 0.

    >>> p = sympy.Symbol("p")
    >>> term = p * WeightedLog(p)
    >>> term, term.subs(p, 0)
    (p*log(p), 0)
    """

    nargs = 1

    @classmethod
    def eval(cls, x: Expr) -> Expr | None:
        """The value, as soon as x is known to be positive or not."""
        if x.is_zero or x.has(S.NaN, S.ComplexInfinity):
            return S.Zero
        if x.is_negative:
            return S.NaN
        if x.is_Rational:
            return log_sum([(ONE, fmpq(x.p, x.q), ONE)], None)
        return sympy.log(x) if x.is_positive else None

    def _plain(self) -> Expr:
        return sympy.log(self.args[0])

    def inverse(self, argindex: int = 1) -> Any:
        """The inverse function, for sympy's solvers."""
        return sympy.exp


class LogRatio(_Logarithm):
    """``log(a/b)`` after the weight a: 0 where a is 0, and otherwise infinite where b is 0."""

    nargs = 2

    @classmethod
    def eval(cls, a: Expr, b: Expr) -> Expr | None:
        """The value, as soon as it is known which of the two are zero."""
        if a.is_negative or b.is_negative:
            return S.NaN
        if a.is_zero or a == b:
            return S.Zero
        if b.is_zero:
            return sympy.Piecewise((0, sympy.Eq(a, 0)), (S.Infinity, True))
        return WeightedLog(a / b) if b.is_positive else None

    def _plain(self) -> Expr:
        return sympy.log(self.args[0] / self.args[1])


@waiting("adding logarithms")
def log_sum(
    terms: Iterable[Term], base: Scalar | None, finite: bool = True, over: Term = (ONE, ONE, ONE)
) -> Expr:
    """The sum of ``w log(a/b)`` for each (w, a, b), where a is zero only where w is.

    With ``finite``, b is zero only where a is too. Logarithms of rationals are gathered by prime.
    A ``base`` of None is e. Where all are integers, w, a and b may each stand ``over`` another.
    """
    if base is not None and is_constant(base) and (sign(base) <= 0 or not sign(base - 1)):
        raise WeightError(f"a logarithm cannot have the base {to_sympy(base)}: use 2, 10 or None")
    rationals, others = [], []
    gathered: dict[Node, list[Scalar]] = defaultdict(list)
    for w, a, b in terms:
        if not b and is_constant(a):
            return S.Infinity
        if b and isinstance(a, RATIONAL) and isinstance(b, RATIONAL):
            rationals.append((w, a, b))
        elif finite:
            ratio = shortest(shaped(divide(a, b)))
            if isinstance(ratio, RATIONAL):
                rationals.append((w, ratio, ONE))
            elif ratio.coefficient > 0:
                rationals.append((w, ratio.coefficient, ONE))
                gathered[ratio.node].append(w)
            else:
                others.append(to_sympy(w) * WeightedLog(to_sympy(ratio)))
        elif a != b:
            others.append(to_sympy(w) * LogRatio(to_sympy(a), to_sympy(b)))
    for node, weights in gathered.items():
        others.append(to_sympy(total(weights)) * WeightedLog(to_sympy(Formula(fmpq(1), node))))
    primes, below = _by_prime(rationals, over)
    whole = _taken_out(primes, _exponents(base)) if isinstance(base, RATIONAL) else ZERO
    logarithms = [c * sympy.log(prime, evaluate=False) for prime, c in _written(primes, below)]
    unit = S.One if base is None else 1 / sympy.log(to_sympy(base))
    scaled = (term * unit for term in logarithms + others)
    return printable(Add(to_sympy(divide(whole, below)), *scaled))


def _by_prime(terms: list[Term], over: Term) -> tuple[dict[int, Scalar], Scalar]:
    """The sum of ``w log(a/b)``, as the coefficient of each prime's logarithm, over an integer."""
    what, below = "this sum of logarithms", ONE
    rational = all(isinstance(w, RATIONAL) for w, _, _ in terms)
    if rational and not all(type(w) is fmpz for w, _, _ in terms):  # integers add without a gcd
        below = common_multiple(map(fmpz, {int(w.denominator) for w, _, _ in terms}))
        limits.check_bits(below.bit_length(), what, len(terms))
        terms = [(w.numerator * (below // w.denominator), a, b) for w, a, b in terms]
    parts: dict[int, list[Scalar]] = defaultdict(list)
    bits = 0
    for w, exponents in _telescoped(terms, divide(over[2], over[1])):
        kept = sum(prime not in parts for prime in exponents) if rational else len(exponents)
        bits += kept * (bit_size(w) if isinstance(w, RATIONAL) else _SHORT_BITS)
        limits.check("total_digits", digits_in(bits), what)
        for prime, k in exponents.items():
            some = parts[prime]
            some.append(some.pop() + w * k if rational and some else w * k)
    return {prime: c for prime, some in parts.items() if (c := total(some))}, below * over[0]


def _written(coefficients: dict[int, Scalar], below: Scalar) -> list[tuple[int, Expr]]:
    """Each prime with its coefficient over an integer. Fractions are reduced all at once."""
    uneven = {prime: c for prime, c in coefficients.items() if type(c) is fmpz and c % below}
    rest = [(p, to_sympy(divide(c, below))) for p, c in coefficients.items() if p not in uneven]
    return lowest_terms(list(uneven), dict(enumerate(uneven.values())), below) + rest


def _telescoped(terms: list[Term], scale: Scalar) -> Iterator[tuple[Scalar, dict[int, int]]]:
    """The same sum with fewer primes: ``v log(r) + w log(s) = v log(r/s) + (v + w) log(s)``.

    Long probabilities have thousands of primes, but mostly differ from the next by a few.
    Each ratio is a/b times ``scale``. Ratios that share the first one's small primes, as those
    over one denominator do, have them taken out and factored once.
    """
    carried, sharing, shared = ZERO, ZERO, fmpq(1)
    for i, (w, a, b) in enumerate(progress(terms, "logarithms")):
        carried = carried + w
        if max(bit_size(a), bit_size(b)) > _SHORT_BITS and i + 1 < len(terms):
            _, c, d = terms[i + 1]
            step = divide(a, c) * divide(d, b)  # a gcd is quick where the quotient is short
            exponents = _exponents(step) if bit_size(step) <= _SHORT_BITS else None
            if exponents is not None and all(prime < _SMALL_PRIME for prime in exponents):
                yield carried, exponents
                continue
        ratio = divide(a, b) * scale
        shared = _smooth_part(ratio) if shared == 1 else shared
        if shared != 1 and _length(rest := ratio / shared) < _length(ratio):
            ratio, sharing = rest, sharing + carried
        yield carried, _exponents(ratio)
        carried = ZERO
    if sharing:
        yield sharing, _exponents(shared)


def _smooth_part(r: Scalar) -> fmpq:
    """The powers of small primes in a long rational, or 1 for a short one."""
    if bit_size(r) <= _SHORT_BITS:
        return fmpq(1)
    return fmpq(*(made_of(n, primorial(_SMALL_PRIME)) for n in (r.numerator, r.denominator)))


def _length(r: Scalar) -> int:
    return bit_size(r.numerator) + bit_size(r.denominator)


def _exponents(r: Scalar) -> dict[int, int]:
    above, below = prime_powers(int(r.numerator)), prime_powers(int(r.denominator))
    return dict(above) | {prime: -k for prime, k in below}


def _taken_out(primes: dict[int, Scalar], base: dict[int, int]) -> Scalar:
    """Remove the base's primes if together they are a multiple of its logarithm; return that."""
    first, *rest = (divide(primes.get(prime, ZERO), k) for prime, k in base.items())
    if not first or any(multiple != first for multiple in rest):
        return ZERO
    for prime in base:
        del primes[prime]
    return first
