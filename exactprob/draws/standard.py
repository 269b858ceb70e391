"""Coins and dice, and sums of independent numbers."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, overload

from sympy import Expr

from exactprob.core import internal
from exactprob.core.endless import Endless
from exactprob.core.multisets import Distribution, as_distribution, uniform
from exactprob.core.reading import Reader, short_text
from exactprob.counts.distributions import CountDistribution
from exactprob.counts.standard import sum_of_counts, symbolic_binomial
from exactprob.draws.enumeration import REPLACE, draw_weights, long_draw
from exactprob.errors import SpaceError, UsageError, WeightError
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.spaces.states import State
from exactprob.stats.variables import variable
from exactprob.weights.conditions.ledger import Conditions, join_all
from exactprob.weights.conditions.substitution import assume_nonnegative
from exactprob.weights.linear.convolution import convolution
from exactprob.weights.linear.terms import Terms
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.exact_floats import ExactFloat
from exactprob.weights.numbers.integers import ONE, common_multiple
from exactprob.weights.numbers.literals import whole_number
from exactprob.weights.scalars.operations import is_rational

TRUTHS = (True, False)
_TRUTHS = Space.of(TRUTHS)


def flip(p: Any = "1/2", outcomes: Any = TRUTHS) -> Distribution:
    """A coin: the first of two outcomes with probability p.

    >>> flip("p"), flip(0.6, "HT")
    (p|True> + (1 - p)|False>, 3/5|H> + 2/5|T>)
    """
    if type(p) is Fraction and outcomes is TRUTHS and 0 < p.numerator < p.denominator < 2**64:
        top, whole = ONE * p.numerator, ONE * p.denominator  # a model may ask for many such coins
        weights = Vector({0: top, 1: whole - top}, whole, True)
        return internal.make_kets(Distribution, _TRUTHS, weights)
    reader = Reader()
    chance = reader.nonnegative(p, "the probability")
    if not assume_nonnegative(rest := ONE - chance, reader.ledger):
        raise WeightError(f"the probability is {short_text(chance)}: it cannot be more than 1")
    whole = chance.denominator if is_rational(chance) else ONE
    shares = (chance.numerator, rest.numerator) if is_rational(chance) else (chance, rest)
    weights = Vector.of(dict(enumerate(shares)), whole)
    space = _TRUTHS if outcomes is TRUTHS else two_outcomes(outcomes)
    return internal.make_kets(Distribution, space, weights, reader.ledger.close())


def two_outcomes(outcomes: Any) -> Space:
    """The space of exactly two outcomes, in the order given."""
    space = Space.of(outcomes)
    if len(space) != 2 or isinstance(outcomes, (set, frozenset)):
        raise SpaceError(
            f"give two different outcomes in order, as ('H', 'T'), not {outcomes!r:.80}"
        )
    return space


@overload
def binomial(n: int, p: Any) -> Distribution: ...
@overload
def binomial(n: str | Expr, p: Any) -> CountDistribution: ...
def binomial(n: int | str | Expr, p: Any) -> Distribution | CountDistribution:
    """The number of successes in n independent trials, each with probability p.

    With a symbol in n, it is a ``CountDistribution``.

    >>> binomial(2, "p")
    (1 - p)**2|0> + 2*p*(1 - p)|1> + p**2|2>
    >>> binomial("n", "p").expectation()
    n*p
    """
    if isinstance(n, str) or (isinstance(n, Expr) and n.free_symbols):
        return symbolic_binomial(n, p)
    n, coin = whole_number(n, "the number of trials"), flip(p)
    space = Space.of(range(n + 1))
    if law := long_draw(internal.weights(coin), (1, 0), n, REPLACE):
        return internal.make_kets(Distribution, space, Terms.of_law(law), internal.conditions(coin))
    draws, weights = draw_weights(internal.weights(coin), n, REPLACE)
    places = [dict(draw).get(0, 0) for draw in draws]
    return internal.make_kets(
        Distribution, space, weights.reindexed(places), internal.conditions(coin)
    )


def die(sides: int = 6) -> Distribution:
    """One fair die, numbered from 1.

    >>> die(4)
    1/4|1> + 1/4|2> + 1/4|3> + 1/4|4>
    """
    return uniform(range(1, whole_number(sides, "the number of sides") + 1))


def dice(n: int = 1, sides: int = 6) -> Distribution:
    """The total of n fair dice.

    >>> dice(2)[7], dice(200).modes()
    (1/6, {700})
    """
    return convolve(die(sides), times=whole_number(n, "the number of dice"))


@overload
def convolve(first: CountDistribution, /, *omegas: object, times: int = 1) -> CountDistribution: ...  # type: ignore[overload-overlap]
@overload
def convolve(*omegas: object, times: int = 1) -> Distribution: ...
def convolve(*omegas: object, times: int = 1) -> Distribution | CountDistribution:
    """The sum of independent numbers: one from each distribution, or ``times`` from each.

    >>> convolve(flip("1/3"), uniform([0, 10]))
    1/3|0> + 1/6|1> + 1/3|10> + 1/6|11>
    """
    times = whole_number(times, "times")
    if any(isinstance(omega, Endless) for omega in omegas):
        return sum_of_counts(omegas, times)
    states = [internal.state(as_distribution(omega)) for omega in omegas]
    factors, unit = in_multiples(states, "convolve")
    sums = convolution([(factor, times) for factor in factors], "this sum")
    return from_multiples(sums, unit, join_all(state.conditions for state in states))


def in_multiples(states: list[State], what: str) -> tuple[list[Vector], int]:
    """Weights whose positions are the outcomes times one whole number, and that number."""
    values = [variable(state, None, Reader()) for state in states]
    numbers = [x for some in values for x in some.values()]
    if not all(map(is_rational, numbers)):
        raise UsageError(
            f"{what} adds rational outcomes: for others write (a @ b).map(lambda x, y: x + y)"
        )
    unit = common_multiple({x.denominator for x in numbers})
    return [
        state.weights.reindexed({i: int((x * unit).numerator) for i, x in some.items()})
        for state, some in zip(states, values, strict=True)
    ], int(unit)


def from_multiples(weights: Vector, unit: int, assumed: Conditions) -> Distribution:
    """The distribution whose outcomes, in order, are the positions over ``unit``."""
    order = sorted(weights.entries)
    space = Space(tuple(_label(k, unit) for k in order))
    weights = weights.reindexed({k: place for place, k in enumerate(order)})
    return internal.make_kets(Distribution, space, weights, assumed)


def _label(numerator: int, denominator: int) -> Outcome:
    if numerator % denominator:
        return ExactFloat(Fraction(numerator, denominator))
    return numerator // denominator
