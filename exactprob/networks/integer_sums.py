"""Elimination on integers: the small products as they are, and the large ones modulo primes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import chain, islice
from math import gcd, inf, log2, prod
from typing import Any, NamedTuple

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
from exactprob.networks.narrowing import narrowed, narrowed_sizes, possible_states
from exactprob.networks.orders import Scope, Step
from exactprob.progress import progress
from exactprob.weights.limits import BITS_PER_DIGIT, limits
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.numbers.residues import MOST_BITS, Limbs, Moduli, primes_for, reconstructed

_PRIME = -1  # the variable whose states are the primes
_AT_ONCE = 2**17  # residues in the largest factor, if it has fewer entries
_CONVERTED = 2**21  # residues of the given factors
_NARROWING = 200_000  # nanoseconds that a factor must cost before its zeros are worth a look
_LIMBS = 4  # times the room of the integers


class _Split(NamedTuple):
    """The steps to take in integers, and those to take after them in residues."""

    cost: float
    small: list[Step]
    large: list[Step]
    shapes: list[tuple[int, float]]  # the entries of each factor, and their bits


def integer_sums(
    factors: Sequence[Factor], bounds: Sequence[Scalar], kept: Scope, sizes: Sequence[int]
) -> list[Scalar]:
    """``Plan.contract`` for natural numbers. A product is at most that of its factors' bounds."""
    bits, count = [log2(int(bound)) for bound in bounds], prod([sizes[v] for v in kept])
    limits.check_bits(int(sum(bits)), WHAT, count, REMEDY)

    def split(steps: list[Step]) -> _Split:
        return _split(steps, [(x.size, n) for (_, x), n in zip(factors, bits, strict=True)], count)

    plan, common = Plan([scope for scope, _ in factors], kept, sizes, lambda s: split(s).cost), 1
    if plan.cost > _NARROWING * len(factors):
        states = possible_states(factors, kept)
        if 0 in (sizes := narrowed_sizes(sizes, states)):
            return [0] * count
        factors = [narrowed(factor, states) for factor in factors]
        for k, (scope, array) in enumerate(factors):
            if (shared := gcd(*array.flat)) > 1:
                factors[k] = scope, (array[None] // shared)[0, ...]
                bits[k], common = bits[k] - log2(shared), common * shared
        if states:
            plan = Plan([scope for scope, _ in factors], kept, sizes, lambda s: split(s).cost)
    plan.improved().check_room(FLOAT)
    return [common * n for n in _contracted(plan, split(plan.steps), factors, sum(bits))]


def _contracted(plan: Plan, split: _Split, factors: Sequence[Factor], bits: float) -> list[Scalar]:
    """The sums by a split. Where its integers would not fit, all the steps are in residues."""
    _, small, large, shapes = split
    widest = max([step.size for step in small], default=0)
    if widest > limits.entries or _digits_held(small, shapes) > limits.total_digits:
        small, large = [], plan.steps
    terms = max([step.terms // step.size for step in large], default=0)
    if not (primes := primes_for(bits, terms) if large else []):
        small = plan.steps
        plan.check_room(1)
        limits.check("total_digits", _digits_held(small, shapes), WHAT, REMEDY)
    live = dict(enumerate(factors))
    for step in progress(small, "products"):
        dtype = "int64" if _is_short(step.terms, shapes[step.result][1]) else object
        a, b = [(s, x.astype(dtype, copy=False)) for s, x in map(live.pop, step[:2])]
        live[step.result] = multiply(a, b, step.keep, _INTEGERS)
    if primes:
        with _threads().limit(limits=1, user_api="blas"):  # more only wait on such small matrices
            return _by_residues(large, live, plan.kept, primes)
    return [n for last in live.values() for n in arranged(last, plan.kept).ravel().tolist()] or [1]


def _dots(x: Array, y: Array) -> Array:
    """``dot`` is the quickest on long integers. It goes on after an error, which they can bear."""
    import numpy

    if not x.dtype.hasobject or x.shape[-1] == 1 or x.size * y.shape[-1] < 50 * (len(x) - 1):
        return SUMS.product(x, y)
    return x[0].dot(y[0]) if len(x) == 1 else numpy.array(list(map(numpy.dot, x, y)))


_INTEGERS = Semiring(SUMS.total, _dots)


def _is_short(terms: int, bits: float) -> bool:
    """Whether a product fits in machine integers, and is large enough to gain by them."""
    return terms > 200 and bits < 62


def _split(steps: list[Step], shapes: list[tuple[int, float]], count: int) -> _Split:
    """The cheapest split, from the nanoseconds to have each factor in integers and in residues."""
    bits = sum([n for _, n in shapes])
    primes = bits / 23 + 1 if bits <= MOST_BITS else inf

    def converting(size: int, bits: float) -> float:
        return 10_000 + size * (100 + bits / 3 + primes * (2 + bits / 300))

    plain, modular = [0.0] * len(shapes), [converting(*shape) for shape in shapes]
    large = set()
    for i, j, new, _, size, terms in steps:
        a, b = shapes[i][1], shapes[j][1]
        shapes.append((size, a + b))
        each = 3 + 25 * size / terms if _is_short(terms, a + b) else 50 + (a + 40) * (b + 40) / 800
        plain.append(plain[i] + plain[j] + terms * each)
        late = plain[new] + converting(size, a + b)
        early = modular[i] + modular[j] + 20_000 + primes * (terms / 10 + 5 * size)
        modular.append(min(early, late))
        if early < late:
            large.add(new)
    if not steps or plain[-1] <= (cost := modular[-1] + 200_000 + 100 * primes * count):
        return _Split(plain[-1] if steps else 0, steps, [], shapes)
    for step in reversed(steps):
        if step.result not in large:
            large -= {step.left, step.right}
    small = [step for step in steps if step.result not in large]
    return _Split(cost, small, [step for step in steps if step.result in large], shapes)


def _digits_held(steps: Sequence[Step], shapes: Sequence[tuple[int, float]]) -> float:
    """The most digits that some steps hold at once. What they leave is then cut into limbs."""
    held: dict[int, float] = {}
    now = most = 0.0
    for i, j, new, *_ in steps:
        held[new] = prod(shapes[new]) / BITS_PER_DIGIT
        most = max(most, now + held[new])
        now += held[new] - held.pop(i, 0) - held.pop(j, 0)
    return max(most, now * _LIMBS * (len(held) > 1))


def _by_residues(
    steps: Sequence[Step], live: dict[int, Factor], kept: Scope, primes: list[int]
) -> list[Scalar]:
    """The result of the last steps, which run again for each few primes."""
    import numpy

    given = sum(array.size for _, array in live.values())
    few = _AT_ONCE // max(step.size for step in steps) + 1
    more = few * (_CONVERTED // (few * given) + 1)
    scopes = {k: (_PRIME, *scope) for k, (scope, _) in live.items()}
    cut = {k: Limbs(live.pop(k)[1]) for k in scopes}
    steps = [step._replace(keep={_PRIME, *step.keep}) for step in steps]
    runs = range(0, len(primes), few)
    coming = progress(chain.from_iterable(steps for _ in runs), "products", len(steps) * len(runs))
    results = []
    for i in runs:
        if i % more == 0:
            converted = dict(
                zip(cut, Moduli(primes[i : i + more]).residues(cut.values()), strict=True)
            )
        factors = {k: (scopes[k], x[i % more :][:few]) for k, x in converted.items()}
        carry_out(islice(coming, len(steps)), factors, _modulo(Moduli(primes[i : i + few])))
        results += [x.ravel() for x in arranged(factors[steps[-1].result], (_PRIME, *kept))]
    return reconstructed(numpy.array(results), primes)


@cache
def _threads() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _modulo(moduli: Moduli) -> Semiring:
    return Semiring(SUMS.total, lambda x, y: moduli.reduced(SUMS.product(x, y)))
