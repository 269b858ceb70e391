"""Choose which products of integers to take modulo primes, by their predicted nanoseconds.

A stage is a connected part of the tree, and takes only the primes that its own result needs. So
the large products in the middle of a tree do not pay for the digits of the final answer.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Literal, NamedTuple

from exactprob.networks.elimination import REMEDY, WHAT, Plan
from exactprob.networks.trees import Step
from exactprob.weights.limits import BITS_PER_DIGIT, limits
from exactprob.weights.numbers.residues import most_bits, prime_width, primes_for

# A product is taken in integers, or in residues as the last step of a stage or as an inner one.
Form = Literal["integers", "last", "inner"]

_STEP, _STAGE = 30_000, 200_000  # nanoseconds, whatever the size
_FEWEST_SHORT = 200  # terms
_FLOATS = 6  # times the room of the integers


class Stage(NamedTuple):
    """Some steps with one result, modulo some primes. Without any it is one step in integers."""

    steps: list[Step]
    primes: list[int]


class _Way(NamedTuple):
    """The cost of bringing a factor into a stage, with all that goes into that factor."""

    fixed: float
    per_prime: float
    form: Form


def price(a: Step, b: Step, step: Step) -> float:
    """The cost of a step in the arithmetic that suits it."""
    if (plain := _in_integers(a, b, step)) < _STEP:
        return plain
    return min(plain, _STEP + 1.5 * _primes(step) * _per_prime(a, b, step))


def is_short(step: Step) -> bool:
    """Whether a product fits in machine integers, and is large enough to gain by them."""
    return step.terms > _FEWEST_SHORT and step.bits < 62


def _in_integers(a: Step, b: Step, step: Step) -> float:
    if is_short(step):
        return step.terms + 5 * (a.size + b.size + step.size)
    return step.terms * (50 + (a.bits + 40) * (b.bits + 40) / 800)


def _per_prime(a: Step, b: Step, step: Step) -> float:
    return step.terms / 15 + 1.5 * (a.size + b.size) + 2.7 * step.size


def _primes(step: Step) -> float:
    return step.bits / 23 + 1


def stages(plan: Plan) -> list[Stage]:
    """The stages in turn. If what they pass on would not fit, all the steps are one stage."""
    if plan.cost < 2 * _STAGE:
        return [Stage([step], []) for step in plan.steps]
    terms, bits = max([step.terms // step.size for step in plan.steps]), plan.tree[-1].bits
    longest = most_bits(terms)
    forms, width = _forms(plan, longest), prime_width(min(bits, longest), terms)
    found, waiting = [], dict[int, list[Step]]()
    for step in plan.steps:
        steps = waiting.pop(step.left, []) + waiting.pop(step.right, []) + [step]
        if (form := forms[step.result]) == "inner":
            waiting[step.result] = steps
        else:
            found.append(Stage(steps, primes_for(step.bits, width) if form == "last" else []))
    widest = max([steps[0].size for steps, primes in found if not primes], default=0)
    digits = _digits_held(found)
    if (widest > limits.entries or digits > limits.total_digits) and bits <= longest:
        return [Stage(plan.steps, primes_for(bits, width))]
    limits.check("entries", widest, WHAT, REMEDY)
    limits.check("total_digits", digits, WHAT, REMEDY)
    return found


def _forms(plan: Plan, longest: int) -> dict[int, Form]:
    """The form of each step. Costs are found from the leaves up, and choices from the root down.

    ``whole`` has the cheapest way to a factor's integers, for a next step in integers, and
    ``entering`` its best form for a next step in residues. What would not fit costs ``inf``.
    """
    tree, root = plan.tree, plan.tree[-1]
    whole: dict[int, tuple[float, Form]] = dict.fromkeys(range(len(plan.scopes)), (0, "integers"))
    ways = {k: [_cut(tree[k], *whole[k])] for k in whole}
    entering: dict[int, Form] = {}
    for step in plan.steps:
        a, b, primes = tree[step.left], tree[step.right], _primes(step)
        plain = whole[a.result][0] + whole[b.result][0] + _in_integers(a, b, step)
        plain = plain if step.size <= limits.entries else inf
        fixed, per_prime = _STEP if step.bits <= longest else inf, _per_prime(a, b, step)
        for k in step.left, step.right:
            way = min(ways.pop(k), key=lambda way: way.fixed + primes * way.per_prime)
            fixed, per_prime, entering[k] = fixed + way.fixed, per_prime + way.per_prime, way.form
        last = fixed + _STAGE + primes * (3000 + per_prime + 4 * step.size)
        last = last if step is root or primes * step.size <= limits.entries else inf
        rebuilt = last + primes * step.size * (100 + step.bits / 12)
        whole[step.result] = (plain, "integers") if plain <= rebuilt else (rebuilt, "last")
        each = (step.size + 1.5 * primes) * (3 + primes / 12)  # for each prime that it lacks
        extended = _Way(last - primes * each, each, "last")
        cut = _cut(step, *whole[step.result])
        ways[step.result] = [cut, extended, _Way(fixed, per_prime, "inner")]
    forms = {root.result: whole[root.result][1]}
    for step in reversed(plan.steps):
        for k in step.left, step.right:
            forms[k] = whole[k][1] if forms[step.result] == "integers" else entering[k]
    return forms


def _cut(factor: Step, cost: float, form: Form) -> _Way:
    """The way through integers, which are cut into limbs."""
    each = 10 if is_short(factor) else 150 + factor.bits / 3
    return _Way(cost + 10_000 + factor.size * each, factor.size * (2.5 + factor.bits / 170), form)


def _digits_held(found: Sequence[Stage]) -> float:
    """The most digits that the results of some stages take at once."""
    held: dict[int, float] = {}
    now = most = 0.0
    for steps, primes in found:
        used = sum([held.pop(k, 0) for step in steps for k in step[:2]])
        new = held[steps[-1].result] = steps[-1].size * steps[-1].bits / BITS_PER_DIGIT
        most = max(most, now - used + (used + new) * (_FLOATS if primes else 1))
        now += new - used
    return most
