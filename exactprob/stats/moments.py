"""Means, variances and correlations of random variables."""

from __future__ import annotations

import sympy
from sympy import Expr

from exactprob.errors import SpaceError, TooLargeError, ZeroProbabilityError
from exactprob.notation.expressions import WeightReader
from exactprob.progress import waiting
from exactprob.stats.variables import Values, Weighing, random_variable
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import NONZERO
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.kinds import AbstractScalar
from exactprob.weights.scalars.operations import is_constant, rational


def _reader(omega: Weighing) -> WeightReader:
    return WeightReader(omega.conditions, omega.conditions.symbols.values())


def _mean(omega: Weighing, values: Values) -> Scalar:
    return omega.space.weighted_sum(omega.weights, values)


def _covariance(omega: Weighing, a: Values, b: Values) -> Scalar:
    return _mean(omega, lambda i: a(i) * b(i)) - _mean(omega, a) * _mean(omega, b)


@waiting("summing")
def expectation(omega: Weighing, f: object) -> Expr:
    """``Σ ω(x) f(x)``."""
    reader = _reader(omega)
    return guarded(_mean(omega, random_variable(omega, f, reader)), reader.ledger.close())


@waiting("summing")
def moment(omega: Weighing, k: object, f: object, central: bool) -> Expr:
    """The mean of the k-th power, about 0 or about the mean."""
    reader = _reader(omega)
    values, exponent = random_variable(omega, f, reader), reader.weight(k)
    centre = _mean(omega, values) if central else 0
    mean = _mean(omega, lambda i: _raised(values(i) - centre, exponent, reader))
    return guarded(mean, reader.ledger.close())


@waiting("summing")
def variance(omega: Weighing, f: object) -> Expr:
    """The covariance of a variable with itself."""
    reader = _reader(omega)
    values = random_variable(omega, f, reader)
    return guarded(_covariance(omega, values, values), reader.ledger.close())


@waiting("summing")
def standard_deviation(omega: Weighing, f: object) -> Expr:
    """The square root of the variance."""
    reader = _reader(omega)
    values = random_variable(omega, f, reader)
    return guarded(root(_covariance(omega, values, values), reader), reader.ledger.close())


def _two(omega: Weighing, f: object, g: object, reader: WeightReader) -> tuple[Values, Values]:
    """Two variables: by default, the components of pairs."""
    if f is None and g is None:
        if omega.space.width() != 2:
            raise SpaceError("the outcomes are not pairs: give two axes or two functions")
        f, g = 0, 1
    return random_variable(omega, f, reader), random_variable(omega, g, reader)


@waiting("summing")
def covariance(omega: Weighing, f: object, g: object) -> Expr:
    """The mean of the product, less the product of the means."""
    reader = _reader(omega)
    return guarded(_covariance(omega, *_two(omega, f, g, reader)), reader.ledger.close())


@waiting("summing")
def correlation(omega: Weighing, f: object, g: object) -> Expr:
    """The covariance over both standard deviations."""
    reader = _reader(omega)
    a, b = _two(omega, f, g, reader)
    spread = _covariance(omega, a, a) * _covariance(omega, b, b)
    if not reader.ledger.assume(NONZERO, spread):
        raise ZeroProbabilityError(
            "a variable is constant, so the correlation divides by zero: use the covariance"
        )
    ratio = to_sympy(_covariance(omega, a, b)) / root(spread, reader)
    return guarded(ratio, reader.ledger.close())


def _raised(w: Scalar, exponent: Scalar, reader: WeightReader) -> Scalar:
    return w ** to_sympy(exponent) if isinstance(w, AbstractScalar) else reader.raised(w, exponent)


def root(w: Scalar, reader: WeightReader) -> Expr:
    """A symbolic root stays whole: splitting it would assume signs that no sympy value keeps."""
    if not (isinstance(w, AbstractScalar) or is_constant(w)):
        return sympy.sqrt(to_sympy(w))
    try:
        return to_sympy(_raised(w, rational(1, 2), reader))
    except TooLargeError:  # to multiply out, which the root of the formula does not need
        return sympy.Pow(to_sympy(w), sympy.S.Half, evaluate=False)
