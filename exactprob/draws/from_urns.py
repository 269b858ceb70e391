"""Unordered draws from an urn, as distributions over multisets and as channels.

Each function of an urn also takes a channel, and then draws from each row, or a collection of
urns such as ``multisets("RB", 4)``, and then gives the channel from those urns.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence, Set
from functools import cache
from typing import Any, overload

import sympy

from exactprob.core import internal
from exactprob.core.channels import Channel, Kernel
from exactprob.core.gaps import Gaps
from exactprob.core.multisets import (
    Distribution,
    Multiset,
    as_data,
    as_distribution,
    not_whole,
    whole_counts,
)
from exactprob.core.reading import short_text
from exactprob.core.weighted import Weighted
from exactprob.core.wiring import SMALL_SPACE
from exactprob.draws.enumeration import (
    DOUBLE,
    REMOVE,
    REPLACE,
    Draw,
    count_draws,
    draw_weights,
    enumerate_draws,
    long_draw,
)
from exactprob.draws.pairs import Pairs
from exactprob.draws.unlisted import unlisted
from exactprob.errors import UsageError, WeightError, ZeroProbabilityError
from exactprob.progress import progress, waiting
from exactprob.spaces.inputs import Kind, kind_of, observations_in
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space, SpaceBuilder
from exactprob.weights.conditions.ledger import ALWAYS, NONNEGATIVE, Conditions, Ledger, join_all
from exactprob.weights.limits import limits
from exactprob.weights.linear.matrices import collected
from exactprob.weights.linear.terms import Terms
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, is_integer
from exactprob.weights.numbers.literals import whole_number
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.factorials import multichoose
from exactprob.weights.scalars.operations import is_constant, rational

Urns = Sequence[Multiset] | Set[Multiset]


def multisets(outcomes: Iterable[Outcome], size: int) -> Space:
    """All the multisets of ``size`` of these outcomes.

    >>> multisets("HT", 2)
    {{2|H>}, {1|H> + 1|T>}, {2|T>}}
    """
    if other := unlisted(outcomes):
        return other.multisets(outcomes, size)
    space, size = Space.of(outcomes), whole_number(size, "the size of the multisets")
    limits.check("outcomes", multichoose(len(space), size), "the space of multisets")
    most = dict.fromkeys(range(len(space)), size)
    if most:
        count_draws(most, size)
    with waiting("listing multisets"):
        return _labels(space, [draw for draw, _ in enumerate_draws(most, size)])


@overload
def multinomial(omega: Kernel | Urns, k: int) -> Channel: ...  # type: ignore[overload-overlap]
@overload
def multinomial(omega: object, k: int) -> Distribution: ...
def multinomial(omega: object, k: int) -> Distribution | Channel:
    """k draws with replacement from a distribution.

    >>> multinomial("1/3|H> + 2/3|T>", 2)
    1/9|{2|H>}> + 4/9|{1|H> + 1|T>}> + 4/9|{2|T>}>
    """
    if other := unlisted(omega):
        return other.multinomial(omega, k)
    k = draw_size(omega, k)

    def draw(urn: object) -> Distribution:
        state = as_distribution(urn)
        return _drawn(state, k, REPLACE, internal.conditions(state))

    return for_each_urn(omega, draw, _like_draws)


@overload
def hypergeometric(urn: Kernel | Urns, k: int) -> Channel: ...  # type: ignore[overload-overlap]
@overload
def hypergeometric(urn: object, k: int) -> Distribution: ...
def hypergeometric(urn: object, k: int) -> Distribution | Channel:
    """k draws without replacement from an urn with whole numbers of balls.

    >>> hypergeometric("2|R> + 1|B>", 2)
    1/3|{2|R>}> + 2/3|{1|R> + 1|B>}>
    """
    if other := unlisted(urn):
        return other.hypergeometric(urn, k)
    k = draw_size(urn, k)
    return for_each_urn(urn, lambda one: _without_replacement(as_data(one), k), _like_draws)


@overload
def polya(urn: Kernel | Urns, k: int) -> Channel: ...  # type: ignore[overload-overlap]
@overload
def polya(urn: object, k: int) -> Distribution: ...
def polya(urn: object, k: int) -> Distribution | Channel:
    """k draws, each ball going back with one more of its colour. The weights need not be whole.

    >>> polya("1|R> + 1|B>", 2)
    1/3|{2|R>}> + 1/3|{1|R> + 1|B>}> + 1/3|{2|B>}>
    """
    k = draw_size(urn, k)

    def draw(one: object) -> Distribution:
        balls = as_data(one)
        return _drawn(balls, k, DOUBLE, _not_empty(balls) if k else internal.conditions(balls))

    return for_each_urn(urn, draw, _like_draws)


@overload
def draw_delete(urn: Kernel | Urns) -> Channel: ...  # type: ignore[overload-overlap]
@overload
def draw_delete(urn: object) -> Distribution: ...
def draw_delete(urn: object) -> Distribution | Channel:
    """The urn that is left when one ball is drawn and thrown away.

    >>> draw_delete("2|R> + 1|B>")
    1/3|{2|R>}> + 2/3|{1|R> + 1|B>}>
    """
    if other := unlisted(urn):
        return other.draw_delete(urn)

    def delete(one: object) -> Distribution:
        balls = as_data(one)
        _not_empty(balls)
        return _without_replacement(balls, sum(whole_counts(balls).values()) - 1)

    return for_each_urn(urn, delete, _like_draws)


def draw_size(urn: object, k: object) -> int:
    """The number of draws. EfProb's habit of giving it first gets a hint."""
    if isinstance(urn, int):
        raise UsageError(
            "the urn or distribution comes first, and then the number of draws, "
            f"as in multinomial(omega, {urn})"
        )
    return whole_number(k, "the number of draws")


def _not_empty(urn: Weighted) -> Conditions:
    conditions = internal.conditions(urn).nonzero(internal.weights(urn).total())
    if conditions is None:
        raise ZeroProbabilityError("the urn is empty: put a ball in it to draw from")
    return conditions


def _without_replacement(urn: Weighted, k: int) -> Distribution:
    ledger = Ledger(internal.conditions(urn))
    for i, n in internal.weights(urn).scalars().items():
        if is_constant(n) and not is_integer(n):
            raise not_whole(urn, i)
        if not is_constant(n):  # this holds just where n is whole
            ledger.assume(NONNEGATIVE, Evaluator(ledger).call(sympy.floor, [n]) - n)
    size = internal.weights(urn).total()
    if not ledger.assume(NONNEGATIVE, size - k):
        raise WeightError(
            f"{k} balls cannot be drawn from an urn of {short_text(size)} without replacement: "
            "draw fewer, or use multinomial or polya"
        )
    return _drawn(urn, k, REMOVE, ledger.close())


def _drawn(urn: Weighted, k: int, step: int, conditions: Conditions) -> Distribution:
    balls = internal.weights(urn)
    colours = sorted(balls.entries)
    if law := long_draw(balls, colours, k, step):
        pairs = Pairs(urn.outcomes, colours, law)
        return internal.make_kets(Distribution, pairs, Terms.of_law(law), conditions)
    draws, weights = draw_weights(balls, k, step)
    return internal.make_kets(Distribution, _labels(urn.outcomes, draws), weights, conditions)


def _like_draws(draws: Space) -> Space:
    """These draws, and the impossible ones of the same size if they are few."""
    colours, size = draws[0].outcomes, int(internal.weights(draws[0]).total())
    few = len(draws) < multichoose(len(colours), size) <= min(SMALL_SPACE, limits.outcomes)
    return multisets(colours, size) if few else draws


def _labels(space: Space, draws: list[Draw]) -> Space:
    count = cache(rational)
    return Space(
        tuple(
            internal.make_kets(Multiset, space, Vector({i: count(n) for i, n in draw}, ONE, True))
            for draw in progress(draws, "outcomes")
        )
    )


def for_each_urn(
    source: Any, draw: Callable[[Any], Distribution], widen: Callable[[Space], Space] = Space.of
) -> Distribution | Channel:
    """``draw`` of one urn, or the channel of its results for rows or for a collection of urns.

    ``widen`` adds outcomes that the result should know although they have probability 0.
    """
    if isinstance(source, Kernel):
        urns = [
            None if need is None else internal.row(source, i)
            for i, need in enumerate(internal.needs(source))
        ]
        rows = (None if urn is None else draw(urn) for urn in urns)
        return _channel(source.domain, rows, widen, internal.conditions(source))
    if (kind := kind_of(source)) in (Kind.OBSERVATIONS, Kind.SET):
        source = source if kind is Kind.SET else list(observations_in(source))
        if source and all(isinstance(urn, Multiset) for urn in source):
            domain = Space.of(source)
            shared = join_all(internal.conditions(urn) for urn in domain)
            return _channel(domain, map(draw, domain), widen, shared)
    result = draw(source)
    space = widen(result.outcomes)
    return internal.make_kets(
        Distribution, space, internal.weights_on(result, space), internal.conditions(result)
    )


def _channel(
    domain: Space,
    rows: Iterable[Distribution | None],
    widen: Callable[[Space], Space],
    shared: Conditions,
) -> Channel:
    """The channel with these rows, each under its own conditions. None is an undefined row."""
    codomain, size = SpaceBuilder(), 0
    vectors: list[Vector] = []
    needs: list[Conditions | None] = []
    for row in progress(rows, "rows", len(domain)):
        if row is None:
            vectors.append(Vector.ones(()))
            needs.append(None)
            continue
        if not size:  # the first row says how large the others are likely to be
            limits.check("entries", len(row) * len(domain), "this channel of draws")
            for y in widen(row.outcomes):
                codomain.add(y)
        size += len(row.outcomes)
        limits.check("entries", size, "this channel of draws")
        vectors.append(internal.weights(row).reindexed([codomain.add(y) for y in row.outcomes]))
        needs.append(ALWAYS if (need := internal.conditions(row)) is shared else need)
    space = codomain.space()
    return internal.make_rows(
        Channel, domain, space, collected(vectors, len(space)), shared, Gaps.of(needs)
    )
