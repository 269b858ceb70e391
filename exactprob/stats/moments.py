"""Means, variances and correlations of random variables."""

from __future__ import annotations

import sympy
from sympy import Expr

from exactprob.errors import SpaceError, ZeroProbabilityError
from exactprob.notation.expressions import WeightReader
from exactprob.spaces.states import State
from exactprob.stats.variables import variable
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import NONZERO
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import divide, is_constant, rational, total


def _reader(state: State) -> WeightReader:
    return WeightReader(state.conditions, state.conditions.symbols.values())


def _mean(state: State, values: Entries) -> Scalar:
    terms = [w * values[i] for i, w in state.weights.entries.items()]
    return divide(total(terms), state.weights.divisor)


def _covariance(state: State, a: Entries, b: Entries) -> Scalar:
    return _mean(state, {i: a[i] * b[i] for i in a}) - _mean(state, a) * _mean(state, b)


def expectation(state: State, f: object) -> Expr:
    """``Σ ω(x) f(x)``."""
    reader = _reader(state)
    return guarded(_mean(state, variable(state, f, reader)), reader.ledger.close())


def moment(state: State, k: object, f: object, central: bool) -> Expr:
    """The mean of the k-th power, about 0 or about the mean."""
    reader = _reader(state)
    values, exponent = variable(state, f, reader), reader.weight(k)
    centre = _mean(state, values) if central else 0
    powers = {i: reader.raised(x - centre, exponent) for i, x in values.items()}
    return guarded(_mean(state, powers), reader.ledger.close())


def variance(state: State, f: object) -> Expr:
    """The covariance of a variable with itself."""
    reader = _reader(state)
    values = variable(state, f, reader)
    return guarded(_covariance(state, values, values), reader.ledger.close())


def standard_deviation(state: State, f: object) -> Expr:
    """The square root of the variance."""
    reader = _reader(state)
    values = variable(state, f, reader)
    return guarded(_root(_covariance(state, values, values), reader), reader.ledger.close())


def _two(state: State, f: object, g: object, reader: WeightReader) -> tuple[Entries, Entries]:
    """Two variables: by default, the components of pairs."""
    if f is None and g is None:
        if state.space.width() != 2:
            raise SpaceError("the outcomes are not pairs: give two axes or two functions")
        f, g = 0, 1
    return variable(state, f, reader), variable(state, g, reader)


def covariance(state: State, f: object, g: object) -> Expr:
    """The mean of the product, less the product of the means."""
    reader = _reader(state)
    return guarded(_covariance(state, *_two(state, f, g, reader)), reader.ledger.close())


def correlation(state: State, f: object, g: object) -> Expr:
    """The covariance over both standard deviations."""
    reader = _reader(state)
    a, b = _two(state, f, g, reader)
    spread = _covariance(state, a, a) * _covariance(state, b, b)
    if not reader.ledger.assume(NONZERO, spread):
        raise ZeroProbabilityError(
            "a variable is constant, so the correlation divides by zero: use the covariance"
        )
    ratio = to_sympy(_covariance(state, a, b)) / _root(spread, reader)
    return guarded(ratio, reader.ledger.close())


def _root(w: Scalar, reader: WeightReader) -> Expr:
    """A symbolic root stays whole: splitting it would assume signs that no sympy value keeps."""
    if is_constant(w):
        return to_sympy(reader.raised(w, rational(1, 2)))
    return sympy.sqrt(to_sympy(w))
