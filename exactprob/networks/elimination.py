"""Sum the product of some factors over their variables, two factors at a time.

A factor is a numpy array of any scalars (integers, residues, symbols, balls or truth values), with
a variable for each axis. A variable is summed out as soon as no other factor has it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce
from math import inf, prod
from typing import Any, NamedTuple

from exactprob.networks.orders import Scope, order
from exactprob.networks.trees import GIVEN, Price, Step, in_turn, regrouped
from exactprob.progress import progress
from exactprob.weights.limits import limits

Array = Any  # numpy.ndarray
Factor = tuple[Scope, Array]

WHAT = "eliminating the variables of this network"
REMEDY = "Ask about fewer variables, observe more of them"
OBJECT = 10  # a symbol or a ball takes the room of so many integers
FLOAT = 1 / 4  # with the copies that a product makes

_SEARCH = 300_000  # nanoseconds that a factor must cost before another order is worth trying
_REGROUPING = 15_000  # and before another grouping is
_AT_ONCE = 2**15  # terms
_MOST_TRIES = 30
_MOST_SEARCHED = 1500  # factors in all the orders, before a refusal
_HOPELESS = 100  # times the limit on entries


class Semiring(NamedTuple):
    """How to sum an array over some axes, which stay, and to multiply two stacks of matrices."""

    total: Callable[[Array, Scope], Array]
    product: Callable[[Array, Array], Array]


def term_by_term(x: Array, y: Array, times: Any, plus: Any) -> Array:
    """The products of two stacks of matrices under any two ufuncs, a part of each sum at a time."""
    few = _AT_ONCE // (x.size // x.shape[-1] * y.shape[-1]) + 1
    if few >= x.shape[-1]:
        return plus.reduce(times(x[..., None], y[:, None]), 2)
    parts = [slice(k, k + few) for k in range(0, x.shape[-1], few)]
    return reduce(plus, (plus.reduce(times(x[..., k, None], y[:, None, k]), 2) for k in parts))


def _matrix_products(x: Array, y: Array) -> Array:
    """``x @ y``, which on objects corrupts memory if it meets an error or Ctrl-C."""
    import numpy

    if x.shape[-1] == 1:
        return x * y
    return term_by_term(x, y, numpy.multiply, numpy.add) if x.dtype.hasobject else x @ y


SUMS = Semiring(lambda x, axes: x.sum(axes, dtype=x.dtype, keepdims=True), _matrix_products)


def _on_objects(a: Step, b: Step, step: Step) -> float:
    return 500 * step.terms


def on_machine_numbers(a: Step, b: Step, step: Step) -> float:
    """The price of a step on truth values or floats."""
    return 2 * step.terms + 8 * step.size


class Plan:
    """The order in which to multiply factors on ``scopes``, leaving the variables ``kept``.

    ``sizes`` gives the number of states of each variable, and ``bits`` the length of each factor's
    entries. A hopeless order stops short, so call ``check_room`` before using the steps.
    """

    def __init__(
        self,
        scopes: Sequence[Scope],
        kept: Scope,
        sizes: Sequence[int],
        price: Price = _on_objects,
        bits: Sequence[float] = (),
    ) -> None:
        self.scopes, self.kept, self._sizes, self._price = scopes, kept, sizes, price
        self._given = [
            Step(GIVEN, GIVEN, k, set(scope), prod(map(sizes.__getitem__, scope)), 0, n)
            for k, (scope, n) in enumerate(zip(scopes, bits or [1] * len(scopes), strict=True))
        ]
        self.cost, self.largest, self.tree, self.steps = self._tried(0)

    def _tried(self, attempt: int) -> tuple[float, int, list[Step], list[Step]]:
        tree, hopeless = list(self._given), _HOPELESS * limits.entries
        for step in order(self._given, self.kept, self._sizes, attempt):
            if step.size > hopeless:
                return inf, step.size, [], []
            tree.append(step)
        steps = tree[len(self._given) :]
        if (cost := self._cost(tree, steps)) > _REGROUPING * len(tree):
            steps = in_turn(tree := regrouped(tree, self._sizes, self._price))
            cost = self._cost(tree, steps)
        return cost, max([step.size for step in steps], default=1), tree, steps

    def _cost(self, tree: list[Step], steps: list[Step]) -> float:
        return sum([self._price(tree[step.left], tree[step.right], step) for step in steps])

    def improved(self) -> Plan:
        """This plan, once other orders have been tried for a small part of the time it takes."""
        for tries in range(1, _MOST_TRIES):
            searched, fits = tries * len(self.scopes), self.largest <= limits.entries
            if self.cost <= _SEARCH * searched or searched > _MOST_SEARCHED * (4 if fits else 1):
                break
            if (tried := self._tried(tries))[:2] < (self.cost, self.largest):
                self.cost, self.largest, self.tree, self.steps = tried
        return self

    def check_room(self, room: float) -> None:
        """Refuse if the largest factor would not fit, where an entry has the room of so many."""
        limits.check("entries", self.largest * room, WHAT, REMEDY)

    def contract(self, arrays: Sequence[Array]) -> list[Any]:
        """The sum for each configuration of the kept variables, the last varying fastest."""
        live = dict(enumerate(zip(self.scopes, arrays, strict=True)))
        carry_out(progress(self.steps, "products"), live)
        return [w for last in live.values() for w in arranged(last, self.kept).flat] or [1]

    def marginals(self, arrays: Sequence[Array], ring: Semiring = SUMS) -> list[Array]:
        """The whole product summed onto the scope of each factor, by a pass there and back."""

        def times(a: Factor | None, b: Factor, keep: Scope) -> Factor:
            return _summed(b, keep, ring) if a is None else multiply(a, b, set(keep), ring)

        inside = dict(enumerate(zip(self.scopes, arrays, strict=True)))
        for step in progress(self.steps, "products"):
            inside[step.result] = multiply(inside[step.left], inside[step.right], step.keep, ring)
        outside: dict[int, Factor | None] = {len(inside) - 1: None}
        for step in progress(self.steps[::-1], "products"):
            above = outside.pop(step.result)
            del inside[step.result]
            for mine, other in (step.left, step.right), (step.right, step.left):
                outside[mine] = times(above, inside[other], inside[mine][0])
        return [
            arranged(times(outside[i], factor, factor[0]), factor[0])
            for i, factor in inside.items()
        ]


def carry_out(steps: Iterable[Step], live: dict[int, Factor], ring: Semiring = SUMS) -> None:
    """Replace the two factors of each step by their product."""
    for step in steps:
        live[step.result] = multiply(live.pop(step.left), live.pop(step.right), step.keep, ring)


def _summed(factor: Factor, keep: Collection[int], ring: Semiring) -> Factor:
    """A factor summed over the variables that are not kept."""
    scope, array = factor
    axes = tuple([i for i, v in enumerate(scope) if v not in keep])
    if not axes:
        return factor
    return tuple([v for v in scope if v in keep]), ring.total(array, axes).squeeze(axes)


def arranged(factor: Factor, order: Scope, ring: Semiring = SUMS) -> Array:
    """A factor summed onto some of its variables, in their order."""
    scope, array = _summed(factor, order, ring)
    return array.transpose([scope.index(v) for v in order])


def multiply(a: Factor, b: Factor, keep: set[int], ring: Semiring) -> Factor:
    """The product summed onto ``keep``, as a stack of matrix products."""
    (left, x), (right, y) = (a, b) if a[1].size <= b[1].size else (b, a)  # long rows are quickest
    stack, inner, rows, columns = [], [], [v for v in left if v not in right], []
    depth = length = 1
    for v, size in zip(right, y.shape, strict=True):
        if v not in left:
            columns.append(v)
        elif v in keep:
            stack.append(v)
            depth *= size
        else:
            inner.append(v)
            length *= size
    if not keep.issuperset(rows + columns):
        needed = keep.union(inner)
        return multiply(_summed(a, needed, ring), _summed(b, needed, ring), keep, ring)
    x = x.transpose([*map(left.index, stack + rows + inner)])
    y = y.transpose([*map(right.index, stack + inner + columns)])
    shape = x.shape[: x.ndim - len(inner)] + y.shape[y.ndim - len(columns) :]
    result = ring.product(x.reshape(depth, -1, length), y.reshape(depth, length, -1))
    return (*stack, *rows, *columns), result.reshape(shape)
