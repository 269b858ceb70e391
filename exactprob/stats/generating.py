"""Finite distributions on 0, 1, 2, ... as polynomials: their values, and thinning."""

from __future__ import annotations

from sympy import Expr

from exactprob.errors import SpaceError, WeightError
from exactprob.notation.expressions import WeightReader
from exactprob.progress import waiting
from exactprob.spaces.space import Space
from exactprob.spaces.states import State
from exactprob.stats.variables import variable
from exactprob.weights import series
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.conditions.substitution import assume_nonnegative
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, is_integer
from exactprob.weights.scalars.expressions.to_sympy import to_display
from exactprob.weights.scalars.factorials import whole_power
from exactprob.weights.scalars.operations import total


def by_count(state: State) -> Entries:
    """The weights under their outcomes, which must be whole numbers from 0."""
    values = variable(state, None, WeightReader())
    for i, k in values.items():
        if not is_integer(k) or k < 0:
            raise SpaceError(
                f"the outcome {state.space[i]!r:.80} is not one of the counts 0, 1, 2, ...: "
                "change the outcomes with .map(f)"
            )
    return state.weights.reindexed({i: int(k.numerator) for i, k in values.items()}).scalars()


def chance(p: Scalar, ledger: Ledger) -> Scalar:
    """A scalar that is from 0 to 1, or is assumed so from here on."""
    if assume_nonnegative(p, ledger) and assume_nonnegative(ONE - p, ledger):
        return p
    raise WeightError(f"the probability is {to_display(p)!s:.200}: it must be from 0 to 1")


def polynomial_at(weights: Entries, z: Scalar) -> Scalar:
    """``Σ weights[k] z^k``."""
    return total([w * whole_power(z, k) for k, w in weights.items()])


def thinned(weights: Entries, p: Scalar) -> Entries:
    """The weights once each of the things counted is kept with probability p."""
    _check_thinning(max(weights))
    dense = [weights.get(k, ZERO) for k in range(max(weights) + 1)]
    return dict(enumerate(series.composed(dense, ONE - p, p)))


def _check_thinning(top: int) -> None:
    limits.check("degree", 4 * top, "thinning this distribution", "Thin the chance of each trial")


@waiting("summing")
def pgf(state: State, z: object) -> Expr:
    """The mean of z to the power of the outcome."""
    reader = WeightReader(state.conditions, state.conditions.symbols.values())
    return guarded(polynomial_at(by_count(state), reader.weight(z)), reader.ledger.close())


@waiting("thinning")
def thin(state: State, p: object) -> State:
    """The distribution of how many are kept, on the counts from 0 to the largest."""
    reader = WeightReader(state.conditions, state.conditions.symbols.values())
    _check_thinning(len(state.space) - 1)
    weights = thinned(by_count(state), chance(reader.weight(p), reader.ledger))
    return State(Space.of(range(len(weights))), Vector.of(weights), reader.ledger.close())
