"""Take out of some factors the states and the variables that play no part."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import eq

from exactprob.networks.elimination import Array, Factor
from exactprob.networks.orders import Scope

States = dict[int, Array]  # for some variables, whether each state stays


def possible_states(factors: Sequence[Factor], kept: Scope) -> States:
    """The states of the variables that are not kept, less those that some factor's zeros rule out.

    A state that goes may rule out others in turn.
    """
    from numpy import count_nonzero

    supports = {k: array.astype(bool) for k, (scope, array) in enumerate(factors) if scope}
    supports = {k: support for k, support in supports.items() if not support.all()}
    users: dict[int, list[int]] = {}
    for k in supports:
        for v in factors[k][0]:
            users.setdefault(v, []).append(k)
    states: States = {}
    waiting, sizes = set(supports), dict[int, int]()
    while waiting:
        k = waiting.pop()
        scope, support = factors[k][0], supports[k]
        for axis, v in enumerate(reversed(scope)):
            if v in states:
                support = support & states[v].reshape(-1, *[1] * axis)
        for axis, v in enumerate(scope):
            left = support.any((*range(axis), *range(axis + 1, len(scope))))
            if v not in kept and count_nonzero(left) < sizes.get(v, len(left)):
                states[v], sizes[v] = left, int(left.sum())
                waiting.update(other for other in users[v] if other != k)
    return states


def narrowed(factor: Factor, states: States) -> Factor:
    """A factor on the states that stay. A variable with only one leaves its scope."""
    scope, array = factor
    for axis, v in enumerate(scope):
        if v in states:
            array = array.compress(states[v], axis)
    single = tuple([axis for axis, v in enumerate(scope) if v in states and array.shape[axis] == 1])
    return tuple([v for axis, v in enumerate(scope) if axis not in single]), array.squeeze(single)


def without_idle(factors: Sequence[Factor]) -> Iterator[Factor]:
    """Each table without the parents that it does not depend on.

    A last axis stays, so no variable is lost, and each is still summed with its own table.
    """
    last = {v for scope, _ in factors for v in scope[-1:]}
    for scope, array in factors:
        for axis in reversed(range(len(scope) - 1)):
            first, *others = array.swapaxes(0, axis)
            if scope[axis] in last and all(all(map(eq, first.flat, x.flat)) for x in others):
                scope, array = scope[:axis] + scope[axis + 1 :], array.take(0, axis)
        yield scope, array


def narrowed_sizes(sizes: Sequence[int], states: States) -> list[int]:
    """The number of states that stay, for each variable."""
    return [int(states[v].sum()) if v in states else size for v, size in enumerate(sizes)]
