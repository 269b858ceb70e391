"""Look for one world in which no factor is zero, which is far quicker than summing over all."""

from __future__ import annotations

from collections.abc import Sequence

from exactprob.networks.elimination import Factor

_REPAIRS = 3  # for each factor, before the search gives up


def finds_world(factors: Sequence[Factor], sizes: Sequence[int]) -> bool:
    """Whether a short search finds such a world. There may be one that it misses.

    A factor that is zero moves its variables to its cheapest entry that is not. Each move makes
    its variable dearer, and most of all the state that it left, so the search does not circle.
    """
    import numpy

    users: dict[int, dict[int, None]] = {}
    for k, (scope, _) in enumerate(factors):
        for v in scope:
            users.setdefault(v, {})[k] = None
    world, prices = dict.fromkeys(users, 0), {v: numpy.ones(sizes[v]) for v in users}
    waiting, repairs = dict.fromkeys(range(len(factors))), _REPAIRS * (len(factors) + 10)
    while waiting:
        del waiting[k := next(iter(waiting))]
        scope, array = factors[k]
        if array[tuple([world[v] for v in scope])]:
            continue
        if (repairs := repairs - 1) < 0 or not array.any():
            return False
        entries = list(zip(scope, array.nonzero(), strict=True))
        costs = [prices[v][states] * (states != world[v]) for v, states in entries]
        cheapest = numpy.add.reduce(costs).argmin()
        for v, states in entries:
            if states[cheapest] != world[v]:
                prices[v] += 1
                prices[v][world[v]] += 2
                world[v] = int(states[cheapest])
                waiting |= users[v]
    return True
