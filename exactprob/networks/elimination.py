"""Sum the product of some factors over their variables, two factors at a time.

A factor is a numpy array of any scalars (integers, symbols, balls or truth values), with a
variable for each axis. opt_einsum chooses the pairs, and a variable is summed out as soon as no
other factor has it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from math import prod
from typing import Any

from exactprob.weights.limits import limits

Array = Any  # numpy.ndarray
Scope = tuple[int, ...]
Factor = tuple[Scope, Array]

_WHAT = "eliminating the variables of this network"
_REMEDY = "Ask about fewer variables, observe more of them"


class Plan:
    """The order in which to multiply factors on ``scopes``, leaving the variables ``kept``.

    ``sizes`` gives the number of states of each variable.
    """

    def __init__(self, scopes: Sequence[Scope], kept: Scope, sizes: Sequence[int]) -> None:
        self.scopes, self.kept = scopes, kept
        self.work = float("inf")
        for tries, order in enumerate(_orders(scopes, kept, sizes), start=1):
            steps, largest, work = _steps(order, scopes, kept, sizes)
            if tries == 1 or work < self.work:
                self._steps, self.largest, self.work = steps, largest, work
            if self.work < 1000 * tries * len(scopes) or tries * len(scopes) > 4000:
                break  # another search would cost more than it could save
        limits.check("entries", self.largest, _WHAT, _REMEDY)

    def check_room(self, bits: int, integers: bool) -> None:
        """Refuse if the largest factor would not fit. A symbol or ball takes the room of ten."""
        limits.check("entries", self.largest * (1 if integers else 10), _WHAT, _REMEDY)
        limits.check_bits(bits, _WHAT, self.largest, _REMEDY)

    def contract(self, arrays: Sequence[Array]) -> list[Any]:
        """The sum for each configuration of the kept variables, the last varying fastest."""
        live = dict(enumerate(zip(self.scopes, arrays, strict=True)))
        for new, (i, j, keep) in enumerate(self._steps, start=len(arrays)):
            live[new] = _multiply(live.pop(i), live.pop(j), keep)
        if not live:
            return [1]
        [last] = live.values()
        return _arranged(last, self.kept).ravel().tolist()  # type: ignore[no-any-return]

    def marginals(self, arrays: Sequence[Array]) -> list[Array]:
        """The whole product summed onto the scope of each factor, by a pass there and back."""
        inside = list(zip(self.scopes, arrays, strict=True))
        for i, j, keep in self._steps:
            inside.append(_multiply(inside[i], inside[j], keep))
        outside: dict[int, Factor | None] = {len(inside) - 1: None}
        for i, j, _ in reversed(self._steps):
            above = outside.pop(len(inside) - 1)
            inside.pop()
            for mine, other in (i, j), (j, i):
                outside[mine] = _times(above, inside[other], inside[mine][0])
        return [
            _arranged(_times(outside[i], factor, factor[0]), factor[0])
            for i, factor in enumerate(inside)
        ]


def _orders(scopes: Sequence[Scope], kept: Scope, sizes: Sequence[int]) -> Iterator[Any]:
    """Greedy orders under several measures of a step. None is the best for every network."""
    if len(scopes) < 3:
        yield [(0, 1)] * (len(scopes) - 1)
        return
    from random import Random

    from opt_einsum.paths import greedy

    def order(cost: Any) -> list[tuple[int, int]]:
        problem: Any = scopes, kept, sizes
        live, pairs = list(range(len(scopes))), []  # greedy numbers the factors anew at each step
        for new, (i, j) in enumerate(greedy(*problem, cost_fn=cost), start=len(scopes)):
            pairs.append((live[i], live[j]))
            del live[max(i, j)], live[min(i, j)]
            live.append(new)
        return pairs

    yield order(lambda new, a, b, *_: new - a - b)
    yield order(lambda new, a, b, *_: new / (a + b))
    noise = Random(0).uniform
    for _ in range(30):
        yield order(lambda new, a, b, *_: new / (a + b) * noise(1, 2))


def _steps(
    order: Sequence[tuple[int, int]], scopes: Sequence[Scope], kept: Scope, sizes: Sequence[int]
) -> tuple[list[tuple[int, int, set[int]]], int, int]:
    """Each pair with the variables that it keeps; the largest result; the multiplications."""
    users = Counter([*kept, *(v for scope in scopes for v in scope)])
    held = [set(scope) for scope in scopes]
    steps, largest, work = [], 1, 0
    for i, j in order:
        for v in held[i] & held[j]:
            users[v] -= 1
        touched = held[i] | held[j]
        keep = {v for v in touched if users[v] > 1}
        held.append(keep)
        steps.append((i, j, keep))
        largest = max(largest, prod([sizes[v] for v in keep]))
        work += prod([sizes[v] for v in touched])
    return steps, largest, work


def _summed(factor: Factor, keep: Collection[int]) -> Factor:
    """A factor summed over the variables that are not kept."""
    scope, array = factor
    axes = tuple([i for i, v in enumerate(scope) if v not in keep])
    if not axes:
        return factor
    summed = array.sum(axes, dtype=array.dtype, keepdims=True).squeeze(axes)
    return tuple([v for v in scope if v in keep]), summed


def _arranged(factor: Factor, order: Scope) -> Array:
    """A factor summed onto some of its variables, in their order."""
    scope, array = _summed(factor, order)
    return array.transpose([scope.index(v) for v in order])


def _times(a: Factor | None, b: Factor, keep: Scope) -> Factor:
    return _summed(b, keep) if a is None else _multiply(a, b, set(keep))


def _multiply(a: Factor, b: Factor, keep: set[int]) -> Factor:
    """The product summed onto ``keep``, as a stack of matrix products."""
    (left, x), (right, y) = _summed(a, keep.union(b[0])), _summed(b, keep.union(a[0]))
    stack = [v for v in left if v in right and v in keep]
    inner = [v for v in left if v not in keep]
    rows, columns = [v for v in left if v not in right], [v for v in right if v not in left]
    x = x.transpose([left.index(v) for v in stack + rows + inner])
    y = y.transpose([right.index(v) for v in stack + inner + columns])
    front, back = x.shape[: len(stack) + len(rows)], y.shape[len(stack) + len(inner) :]
    depth, length = prod(front[: len(stack)]), prod(x.shape[len(front) :])
    result = x.reshape(depth, -1, length) @ y.reshape(depth, length, -1)
    return (*stack, *rows, *columns), result.reshape(front + back)
