"""Polynomials in one variable whose coefficients count things, with their size checked first."""

from __future__ import annotations

from collections.abc import Iterable

from flint import fmpz, fmpz_poly

from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import RATIONAL, Scalar
from exactprob.weights.scalars.formulas.formula import normal
from exactprob.weights.scalars.monomials import write_out
from exactprob.weights.scalars.operations import total
from exactprob.weights.scalars.power_forms import PowerForm
from exactprob.weights.scalars.rational_functions import RationalFunction

Counts = dict[int, int]  # each exponent with its positive coefficient

_WHAT = "the expanded polynomial"
_WORKING_ROOM = 4  # flint multiplies in several times the room of the result


def counts_of(w: Scalar) -> Counts | None:
    """A scalar that is a polynomial in a symbol named y with natural coefficients; else None."""
    w = _multiplied_out(normal(w))
    if isinstance(w, RATIONAL):
        terms = {0: w} if w else {}
    elif type(w) is RationalFunction and w.den is None and list(map(str, w.generators())) == ["y"]:
        terms = {int(sum(exponents)): c for exponents, c in w.num.terms()}
    else:
        return None
    if any(c < 0 or c.denominator != 1 for c in terms.values()):
        return None
    return {exponent: int(c.numerator) for exponent, c in terms.items()}


def _multiplied_out(w: Scalar) -> Scalar:
    """A scalar with the long whole powers, which it keeps as powers, expanded."""
    if type(w) is not PowerForm or w.den is not None:
        return w
    if any(m.powers != m.wholes for m in w.num):
        return w
    return total([c * write_out(m.wholes) for m, c in w.num.items()])


def added(terms: Iterable[Counts]) -> Counts:
    """The sum."""
    found: Counts = {}
    for term in terms:
        for exponent, count in term.items():
            found[exponent] = found.get(exponent, 0) + count
    return found


def multiplied(p: Counts, q: Counts) -> Counts:
    """The product."""
    if not p or not q:
        return {}
    _check(max(p) + max(q), sum(p.values()).bit_length() + sum(q.values()).bit_length())
    return _sparse(_dense(p) * _dense(q))


def composed(p: Counts, q: Counts) -> Counts:
    """``p`` with ``q`` put in for its variable."""
    if not p or not max(q, default=0):
        value = evaluated(p, q.get(0, 0))
        return {0: value} if value else {}
    _check(max(p) * max(q), _bits(p, sum(q.values())))
    if len(p) == 1:
        [(exponent, count)] = p.items()
        return _sparse(_dense(q) ** exponent * count) if exponent else p
    return _sparse(_dense(p)(_dense(q)))


def evaluated(p: Counts, n: int) -> int:
    """The value at a natural number."""
    if n < 2:
        return sum(p.values()) if n else p.get(0, 0)
    limits.check_bits(_bits(p, n), "the number of positions", len(p))
    if len(p) > 50:
        return int(_dense(p)(fmpz(n)))
    return int(sum(count * fmpz(n) ** exponent for exponent, count in p.items()))


def _bits(p: Counts, n: int) -> int:
    """A bound on the length of the value at n ≥ 1."""
    return sum(p.values()).bit_length() + max(p, default=0) * (n - 1).bit_length()


def _check(degree: int, bits: int) -> None:
    limits.check("degree", degree, _WHAT)
    limits.check_bits(bits, _WHAT, _WORKING_ROOM * (degree + 1))


def _dense(p: Counts) -> fmpz_poly:
    return fmpz_poly([p.get(exponent, 0) for exponent in range(max(p) + 1)])


def _sparse(p: fmpz_poly) -> Counts:
    return {exponent: int(count) for exponent, count in enumerate(p.coeffs()) if count}
