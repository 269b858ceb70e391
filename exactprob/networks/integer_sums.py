"""Elimination on integers: the small products as they are, and the large ones modulo primes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import chain, islice
from math import gcd, log2, prod
from typing import Any

from exactprob.networks.elimination import (
    FLOAT,
    REMEDY,
    SUMS,
    WHAT,
    Array,
    Factor,
    Plan,
    Semiring,
    arranged,
    carry_out,
    multiply,
)
from exactprob.networks.narrowing import narrowed, narrowed_sizes, possible_states, without_idle
from exactprob.networks.orders import Scope
from exactprob.networks.stages import is_short, price, stages
from exactprob.networks.trees import Step
from exactprob.progress import progress
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.numbers.residues import Limbs, Moduli, Remainders

_PRIME = -1  # the variable whose states are the primes
_AT_ONCE = 2**17  # residues in the largest factor, if it has fewer entries
_CONVERTED = 2**19  # residues of the given factors
_NARROWING = 100_000  # nanoseconds that a factor must cost before its zeros are worth a look


def integer_sums(
    factors: Sequence[Factor], bounds: Sequence[Scalar], kept: Scope, sizes: Sequence[int]
) -> list[Scalar]:
    """``Plan.contract`` for natural numbers. A product is at most that of its factors' bounds."""
    bits, count = [log2(int(bound)) for bound in bounds], prod([sizes[v] for v in kept])
    limits.check_bits(int(sum(bits)), WHAT, count, REMEDY)

    plan, common = Plan([scope for scope, _ in factors], kept, sizes, price, bits), 1
    if plan.cost > _NARROWING * len(factors):
        states = possible_states(factors, kept)
        if 0 in (sizes := narrowed_sizes(sizes, states)):
            return [0] * count
        factors = list(without_idle([narrowed(factor, states) for factor in factors]))
        for k, (scope, array) in enumerate(factors):
            if (shared := gcd(*array.flat)) > 1:
                factors[k] = scope, (array[None] // shared)[0, ...]
                bits[k], common = bits[k] - log2(shared), common * shared
        if (scopes := [scope for scope, _ in factors]) != plan.scopes or states or common > 1:
            plan = Plan(scopes, kept, sizes, price, bits)
    plan.improved().check_room(FLOAT)
    return [common * n for n in _contracted(plan, factors)]


def _contracted(plan: Plan, factors: Sequence[Factor]) -> list[Scalar]:
    live = dict(enumerate(factors))  # the result of a stage in residues has Remainders as its array
    for steps, primes in progress(stages(plan), "products"):
        step = steps[-1]
        if primes:
            with _threads().limit(limits=1, user_api="blas"):  # more only wait on small matrices
                live[step.result] = _by_residues(steps, primes, live)
        else:
            dtype = "int64" if is_short(step) else object
            a, b = _typed(live.pop(step.left), dtype), _typed(live.pop(step.right), dtype)
            live[step.result] = multiply(a, b, step.keep, _INTEGERS)
    return [n for x in live.values() for n in arranged(_typed(x, object), plan.kept).flat] or [1]


def _typed(factor: Factor, dtype: Any) -> Factor:
    scope, x = factor
    return scope, (x.integers() if isinstance(x, Remainders) else x).astype(dtype, copy=False)


def _dots(x: Array, y: Array) -> Array:
    """``dot`` is the quickest on long integers. It goes on after an error, which they can bear."""
    import numpy

    if not x.dtype.hasobject or x.shape[-1] == 1 or x.size * y.shape[-1] < 50 * (len(x) - 1):
        return SUMS.product(x, y)
    return x[0].dot(y[0]) if len(x) == 1 else numpy.array(list(map(numpy.dot, x, y)))


_INTEGERS = Semiring(SUMS.total, _dots)


def _by_residues(steps: Sequence[Step], primes: list[int], live: dict[int, Factor]) -> Factor:
    """The result of some steps, which run again for each few primes. It uses up their factors."""
    scopes = {k: (_PRIME, *live[k][0]) for step in steps for k in step[:2] if k in live}
    given = {k: x if isinstance(x := live.pop(k)[1], Remainders) else Limbs(x) for k in scopes}
    room = max(_CONVERTED, sum([x.digits.size for x in given.values()]))
    entries = sum([prod(x.shape) for x in given.values()])
    few = min(_AT_ONCE // max([step.size for step in steps]), limits.entries // entries) + 1
    more = few * (room // (few * entries) + 1)  # primes whose given residues are found at once
    steps = [step._replace(keep={_PRIME, *step.keep}) for step in steps]
    runs = range(0, len(primes), few)
    coming = progress(chain.from_iterable(steps for _ in runs), "products", len(steps) * len(runs))
    results = []
    for i in runs:
        if i % more == 0:
            moduli = Moduli(primes[i : i + more])
            converted = {k: x.residues(moduli) for k, x in given.items()}
        factors = {k: (scopes[k], x[i % more :][:few]) for k, x in converted.items()}
        carry_out(islice(coming, len(steps)), factors, _modulo(Moduli(primes[i : i + few])))
        scope, result = factors[steps[-1].result]
        results.append(result)
    return scope[1:], Remainders(results, primes)


@cache
def _threads() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _modulo(moduli: Moduli) -> Semiring:
    return Semiring(SUMS.total, lambda x, y: moduli.reduced(SUMS.product(x, y)))
