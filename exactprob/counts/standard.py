"""The named distributions of counts, their sums, and hitting times."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from exactprob.chains import markov
from exactprob.core import internal
from exactprob.core.channels import NO_ROW
from exactprob.core.endless import waiting_time
from exactprob.core.multisets import as_distribution, point
from exactprob.core.reading import Reader
from exactprob.counts import combinations
from exactprob.counts.combinations import Convolution
from exactprob.counts.distributions import CountDistribution, as_counts
from exactprob.counts.families import Binomial, NegativeBinomial, Poisson
from exactprob.counts.internal import law_of, make_counts
from exactprob.counts.waiting import END, Wait, check_ending
from exactprob.spaces.inputs import Kind, kind_of
from exactprob.weights.conditions.ledger import join_all
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE


def poisson(rate: object) -> CountDistribution:
    """The number of events that come independently, ``rate`` of them on average.

    >>> poisson(3)[2], poisson("a").variance()
    (9*exp(-3)/2, a)
    """
    reader = Reader()
    return make_counts(Poisson(reader.weight(rate)), reader)


def negative_binomial(r: object, p: object) -> CountDistribution:
    """The number of failures before success number r, from 0. r need not be whole.

    >>> negative_binomial(3, "1/2")[2], negative_binomial("r", "p").expectation()
    (3/16, r*(1 - p)/p)
    """
    reader = Reader(symbols=_symbols(r, p))
    return make_counts(NegativeBinomial(reader.weight(r), reader.weight(p)), reader)


def geometric(p: object) -> CountDistribution:
    """The number of trials up to and including the first success, from 1.

    >>> geometric("1/6")[2], geometric("1/6").median()
    (5/36, 4)
    """
    reader = Reader()
    failures = NegativeBinomial(ONE, reader.weight(p))
    failures.check(reader)
    return CountDistribution(combinations.geometric(failures.p), reader.ledger.close())


def symbolic_binomial(n: object, p: object) -> CountDistribution:
    """``binomial``, for a number of trials that need not be known."""
    reader = Reader(symbols=_symbols(n, p))
    return make_counts(Binomial(reader.weight(n), reader.weight(p)), reader)


def _symbols(*given: object) -> set[Any]:
    return {symbol for value in given for symbol in getattr(value, "free_symbols", ())}


def sum_of_counts(omegas: tuple[object, ...], times: int) -> CountDistribution:
    """``convolve``, for distributions on whole numbers from 0."""
    summands = list(map(as_counts, omegas))
    law = Convolution.of((times, law_of(omega)) for omega in summands)
    return CountDistribution(law, join_all(map(internal.conditions, summands)))


@waiting_time.register
def _hitting_time(chain: markov.Chain, start: object, targets: object) -> CountDistribution:
    states, steps, ledger = chain.states, chain.steps, chain.ledger
    goals = markov.positions(states, targets)
    is_state = kind_of(start) is not Kind.WEIGHTS or (
        isinstance(start, Hashable) and start in states
    )
    if is_state:
        states.position(start, "chain's states")
    omega = point(start) if is_state else as_distribution(start)
    ledger.inherit(internal.conditions(omega))
    places = [END if i in goals else i + 1 for i in range(len(states))]
    first = internal.weights_on(omega, states, NO_ROW).reindexed(places).scalars()
    rows = [{}, *(Vector(row, ONE, False).reindexed(places).scalars() for row in steps)]
    check_ending(first, rows, ledger)
    return CountDistribution(Wait.of(first, rows), ledger.close())
