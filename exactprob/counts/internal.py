"""Making distributions of counts and taking them apart, for the rest of the package."""

from __future__ import annotations

from collections.abc import Sequence

from exactprob.core.reading import Reader
from exactprob.counts.distributions import CountDistribution
from exactprob.counts.laws import Law
from exactprob.counts.ratios import Ratio
from exactprob.counts.waiting import Moves, total_increment
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, Ledger
from exactprob.weights.series import Series


def law_of(omega: CountDistribution) -> Law:
    """The generating function."""
    return omega._law


def make_counts(law: Law, reader: Reader) -> CountDistribution:
    """The distribution with a law, which is checked and simplified."""
    law.check(reader)
    return CountDistribution(law.of(*law.parts()), reader.ledger.close())


def from_fraction(above: Series, below: Series, assumed: Conditions = ALWAYS) -> CountDistribution:
    """The distribution whose generating function is a quotient of these two polynomials.

    >>> from exactprob.weights.scalars.operations import rational
    >>> from_fraction([rational(1)], [rational(2), rational(-1)])
    1/2|0> + 1/4|1> + 1/8|2> + 1/16|3> + 1/32|4> + ...
    """
    return make_counts(Ratio(tuple(above), tuple(below)), Reader(assumed))


def from_chain(
    start: Moves, moves: Sequence[Moves], assumed: Conditions = ALWAYS
) -> CountDistribution:
    """The distribution of what a chain adds up until it is in state 0.

    ``moves[i][j, m]`` is the chance of going from state i to state j and adding m ≥ 0, and
    ``start`` is the first move. Each totals 1, but ``moves[0]`` is ignored. If the chain may never
    end, the error says with what probability. A die that is rolled again and added on a 6:

    >>> from exactprob.weights.scalars.operations import rational
    >>> roll = {(int(m == 6), m): rational(1, 6) for m in range(1, 7)}
    >>> from_chain(roll, [{}, roll]).expectation()
    21/5
    """
    ledger = Ledger(assumed)
    return CountDistribution(total_increment(start, moves, ledger), ledger.close())
