"""Wiring: the identity, copy, swap, discard and projection, and channels that share an input."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import matmul
from typing import Any, overload

from exactprob.core.channels import NO_ROW, Channel, Kernel, check_channel
from exactprob.errors import SpaceError
from exactprob.spaces.outcomes import Outcome, bare, components
from exactprob.spaces.space import Axis, Space
from exactprob.weights.interface import Moves
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import fold
from exactprob.weights.numbers.literals import whole_number

# Up to this size a space lists the impossible outcomes too, so that asking for one gives 0.
SMALL_SPACE = 5000


def function_channel(domain: Space, codomain: Space, places: Moves) -> Channel:
    """The channel that takes each outcome of the domain to a position of the codomain."""
    return Channel._make(domain, codomain, domain.graph(places, codomain))


def identity(outcomes: Iterable[Outcome]) -> Channel:
    """The channel that passes each outcome on unchanged.

    >>> identity("ab")
    a -> 1|a>
    b -> 1|b>
    """
    space = Space.of(outcomes)
    return Channel._make(space, space, space.diagonal())


@overload
def tupled(*channels: Channel) -> Channel: ...
@overload
def tupled(*channels: Kernel) -> Kernel: ...
def tupled(*channels: Kernel) -> Kernel:
    """``⟨f, w, h⟩``: channels with one domain, run independently on the same outcome.

    >>> coin = Channel({0: "1/3|H> + 2/3|T>"})
    >>> tupled(coin, coin)
    0 -> 1/9|H,H> + 2/9|H,T> + 2/9|T,H> + 4/9|T,T>
    """
    if not channels:
        raise SpaceError("tupled needs at least one channel: give some")
    check_channel(channels[0], "tupled")
    return reduce(lambda f, g: f._pair(g), channels)


def copy_channel(outcomes: Iterable[Outcome], n: int = 2) -> Channel:
    """The channel that makes n equal copies. (``iid`` makes independent ones.)

    >>> copy_channel("HT")
    H -> 1|H,H>
    T -> 1|T,T>
    """
    space, n = Space.of(outcomes), whole_number(n, "the number of copies")
    limits.check("entries", n * sum(len(components(x)) for x in space.stored()), "these copies")
    copies, places = space.relabelled(lambda x: bare(components(x) * n))
    if len(space.stored()) ** min(n, 64) <= min(SMALL_SPACE, limits.outcomes) and n > 1:
        everything = power_space(space, n)
        matrix = everything.adopt_columns(space.graph(places, copies), copies, NO_ROW)
        return Channel._make(space, everything, matrix)
    return function_channel(space, copies, places)


def swap(first: Iterable[Outcome], second: Iterable[Outcome]) -> Channel:
    """The channel that exchanges the two halves of a pair.

    >>> swap("ab", [0])
    a,0 -> 1|0,a>
    b,0 -> 1|0,b>
    """
    a, b = Space.of(first), Space.of(second)
    return function_channel(a.product(b), b.product(a), a.exchange(b))


def discard(outcomes: Iterable[Outcome]) -> Channel:
    """The channel to the empty tuple, which vanishes in a tensor.

    >>> identity("ab") @ discard([0])
    a,0 -> 1|a>
    b,0 -> 1|b>
    """
    space = Space.of(outcomes)
    return function_channel(space, *space.project([]))


def projection(outcomes: Iterable[Outcome], *axes: Axis | Iterable[Axis]) -> Channel:
    """The channel that keeps some axes of tuples, given as for ``marginal``.

    >>> projection([("a", 0), ("b", 0)], 1)
    a,0 -> 1|0>
    b,0 -> 1|0>
    """
    space = Space.of(outcomes)
    chosen: Any = axes[0] if len(axes) == 1 else axes
    return function_channel(space, *space.project(space.axis_numbers(chosen)))


def power_space(space: Space, k: int) -> Space:
    """All sequences of k outcomes, as flat tuples, the first varying slowest."""
    check_sequences(space, k)
    return fold(matmul, [space] * k) if k else Space(((),))


def check_sequences(space: Space, k: int) -> None:
    """Refuse the sequences of k outcomes if they are too many or too long."""
    count = len(space.stored()) ** min(k, 1000)
    limits.check("outcomes", count, "the space of sequences")
    limits.check("entries", count * k // 2, "the space of sequences")
