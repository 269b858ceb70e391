"""Between sequences and multisets: independent copies, accumulation, arrangement, flattening."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, combinations_with_replacement
from itertools import product as sequences_of
from typing import overload

from sympy import Expr, Mul, factorial

from exactprob.core import internal
from exactprob.core.channels import Channel, Kernel
from exactprob.core.multisets import (
    Distribution,
    Multiset,
    as_data,
    as_distribution,
    uniform,
    whole_counts,
)
from exactprob.core.wiring import check_sequences, function_channel, power_space, tupled
from exactprob.display.text import label_text
from exactprob.draws.from_urns import Urns, draw_size, for_each_urn, multisets
from exactprob.draws.pairs import Pairs
from exactprob.draws.unlisted import unlisted
from exactprob.errors import SpaceError, UsageError
from exactprob.progress import waiting
from exactprob.spaces.outcomes import Outcome, bare, components
from exactprob.spaces.space import Space
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import Scalar, fold, product
from exactprob.weights.numbers.literals import whole_number
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.factorials import choose, choose_bits
from exactprob.weights.scalars.kinds import AbstractScalar
from exactprob.weights.scalars.operations import is_constant, total


@overload
def iid(omega: Channel | Urns, k: int) -> Channel: ...  # type: ignore[overload-overlap]
@overload
def iid(omega: Kernel, k: int) -> Kernel: ...  # type: ignore[overload-overlap]
@overload
def iid(omega: object, k: int) -> Distribution: ...
def iid(omega: object, k: int) -> Distribution | Kernel:
    """k independent copies of a distribution, or of each row of a channel, as tuples.

    >>> iid("1/3|H> + 2/3|T>", 2)
    1/9|H,H> + 2/9|H,T> + 2/9|T,H> + 4/9|T,T>
    """
    if isinstance(k, AbstractScalar) and (other := unlisted(omega)):
        return other.iid(omega, k)
    k = draw_size(omega, k)

    def copies(one: object) -> Distribution:
        state = as_distribution(one)
        check_sequences(state.outcomes, k)
        nothing = internal.make_kets(
            Distribution, Space(((),)), Vector.ones([0]), internal.conditions(state)
        )
        return fold(Distribution.tensor, [state] * k) if k else nothing

    if isinstance(omega, Kernel) and k:
        check_sequences(internal.columns(omega), k)
        return fold(tupled, [omega] * k)
    return copies(omega) if isinstance(omega, Distribution) else for_each_urn(omega, copies)


def accumulation(outcomes: Iterable[Outcome], k: int) -> Channel:
    """The channel that forgets the order of k outcomes. ``Multiset.count`` does so for one list.

    >>> accumulation("HT", 2)("T", "H")
    1|{1|H> + 1|T>}>
    """
    if other := unlisted(outcomes):
        return other.accumulation(outcomes, k)
    space, k = Space.of(outcomes), whole_number(k, "the length of the sequences")
    domain, codomain = power_space(space, k), multisets(space, k)
    # The multisets stand in the order of their sorted sequences.
    ordered = combinations_with_replacement(range(len(space)), k)
    places = {sequence: place for place, sequence in enumerate(ordered)}
    every = sequences_of(range(len(space)), repeat=k)
    return function_channel(domain, codomain, [places[tuple(sorted(s))] for s in every])


@overload
def arrangement(phi: Kernel | Urns) -> Channel: ...  # type: ignore[overload-overlap]
@overload
def arrangement(phi: object) -> Distribution: ...
def arrangement(phi: object) -> Distribution | Channel:
    """The uniform distribution on the orders of a multiset; for several, the channel from them.

    >>> arrangement("2|H> + 1|T>")
    1/3|H,H,T> + 1/3|H,T,H> + 1/3|T,H,H>
    """
    if other := unlisted(phi):
        return other.arrangement(phi)

    def arrange(one: object) -> Distribution:
        data = as_data(one)
        counts = whole_counts(data)
        size = sum(counts.values())
        limits.check("entries", size, "listing the arrangements")
        orders = int(orders_of(counts.values()))
        limits.check("outcomes", orders, "listing the arrangements")
        limits.check("entries", orders * size // 2, "listing the arrangements")
        parts = [components(x) for x in data.outcomes]
        space = Space.of(
            [bare(tuple(x for i in order for x in parts[i])) for order in _orders(counts)]
        )
        if len(space) < orders:
            raise SpaceError(
                "tuples of different lengths run together in the arrangements: "
                "give all outcomes the same number of components"
            )
        return internal.make_kets(
            Distribution, space, internal.weights(uniform(space)), internal.conditions(data)
        )

    return for_each_urn(phi, arrange)


def _orders(counts: dict[int, int]) -> Iterator[list[int]]:
    """The distinct orders, ascending. (sympy's own recurses once for each element.)"""
    order = list(Counter(counts).elements())
    while True:
        yield order
        i = next((i for i in reversed(range(len(order) - 1)) if order[i] < order[i + 1]), None)
        if i is None:
            return
        j = next(j for j in reversed(range(len(order))) if order[j] > order[i])
        order[i], order[j] = order[j], order[i]
        order[i + 1 :] = order[:i:-1]


def multiset_coefficient(phi: object) -> Expr:
    """The number of orders of a multiset: its size's factorial over those of its counts.

    >>> multiset_coefficient(Multiset.count("MISSISSIPPI"))
    34650
    >>> multiset_coefficient("h|H> + t|T>")
    factorial(h + t)/(factorial(h)*factorial(t))
    """
    if other := unlisted(phi):
        return other.multiset_coefficient(phi)
    data = as_data(phi)
    counts = list(internal.weights(data).scalars().values())
    if all(map(is_constant, counts)):
        return guarded(orders_of(whole_counts(data).values()), internal.conditions(data))
    call = Evaluator(Ledger()).call
    above, *below = (to_sympy(call(factorial, [n])) for n in (total(counts), *counts))
    return guarded(above / Mul(*below), internal.conditions(data))


def orders_of(counts: Iterable[int]) -> Scalar:
    """The multiset coefficient of whole counts."""
    counts = sorted(counts, reverse=True)
    pairs = list(zip(accumulate(counts), counts, strict=True))
    limits.check_bits(sum(choose_bits(n, k) for n, k in pairs), "this multiset coefficient")
    return product([choose(n, k) for n, k in pairs])


def flatten(nested: object) -> Multiset:
    """The weighted sum of the multisets that are the outcomes: the monad's multiplication.

    A distribution of distributions gives a distribution, and one of draws gives the mean draw.

    >>> flatten("1/2|{2|H>}> + 1/2|{1|H> + 1|T>}>")
    3/2|H> + 1/2|T>
    """
    if other := unlisted(nested):
        return other.flatten(nested)
    outer = as_data(nested)
    if isinstance(outer.outcomes, Pairs):
        return outer.outcomes.mean(outer)
    for x in outer.support:
        if not isinstance(x, Multiset):
            raise UsageError(
                f"flatten needs outcomes that are multisets, and {label_text(x, inner=True)} is "
                "none: to mix by label, push along a channel with e >> omega"
            )
    weights = internal.weights(outer)
    inner = [outer.outcomes[i] for i in weights.entries]
    with waiting("mixing"):
        rows = Kernel(dict(enumerate(inner)))
    shares = weights.reindexed({i: k for k, i in enumerate(weights.entries)})
    mixed = rows >> internal.make_kets(Multiset, rows.domain, shares, internal.conditions(outer))
    if weights.totals_one() and all(internal.weights(x).totals_one() for x in inner):
        return internal.make_kets(Distribution, *internal.state(mixed))
    return mixed
