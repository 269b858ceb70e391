"""Dice pools: the sum of the highest or the lowest few of n independent draws.

The faces are taken best first, and each roll is counted at the face of the last draw that is kept.
Fewer than ``keep`` draws beat that face, and it fills the places that they leave.
"""

from __future__ import annotations

from itertools import accumulate
from math import gcd
from operator import sub

from exactprob.core import internal
from exactprob.core.multisets import Distribution, as_distribution
from exactprob.draws.standard import convolve, from_multiples, in_multiples
from exactprob.errors import UsageError
from exactprob.progress import progress
from exactprob.weights.limits import limits
from exactprob.weights.linear.convolution import composition
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ZERO, Scalar
from exactprob.weights.numbers.literals import whole_number
from exactprob.weights.scalars.factorials import choose, multichoose, whole_power
from exactprob.weights.scalars.operations import total


def highest(omega: object, n: int, keep: int = 1) -> Distribution:
    """The sum of the ``keep`` highest of n independent draws.

    >>> from exactprob import die
    >>> highest(die(3), 2), highest(die(), 4, keep=3).expectation()
    (1/9|1> + 1/3|2> + 5/9|3>, 15869/1296)
    """
    return _pool(omega, n, keep, 1)


def lowest(omega: object, n: int, keep: int = 1) -> Distribution:
    """The sum of the ``keep`` lowest of n independent draws.

    >>> lowest("(1-p)|0> + p|1>", 3)
    (1 - p**3)|0> + p**3|1>
    """
    return _pool(omega, n, keep, -1)


def _pool(omega: object, n: int, keep: int, side: int) -> Distribution:
    n, keep = whole_number(n, "the number of draws"), whole_number(keep, "keep")
    if keep > n:
        raise UsageError(f"{keep} of {n} draws cannot be kept: give a keep of at most {n}")
    state = internal.state(as_distribution(omega))
    [weights], unit = in_multiples([state], "a pool")
    if keep in (0, n) or len(weights.entries) == 1:
        return convolve(omega, times=keep)
    weights = Vector.of(weights.entries, weights.divisor, common=True)
    return from_multiples(_kept_sums(weights, n, keep, side), unit, state.conditions)


def _kept_sums(weights: Vector, n: int, keep: int, side: int) -> Vector:
    """The weight of each sum. Positions are numbers, and ``side`` is 1 if higher is better."""
    faces = sorted(weights.entries, reverse=side > 0)
    ws = [weights.entries[face] for face in faces]
    no_better = list(accumulate(ws[::-1], initial=ZERO))[::-1]
    step = side * gcd(*(face - faces[0] for face in faces))
    dense = _check_size(weights, n, keep, (faces[0] - faces[-1]) // step)
    divisor = whole_power(weights.divisor, n)
    if keep == 1:
        powers = [whole_power(w, n) for w in no_better]
        return Vector.of(dict(zip(faces, map(sub, powers, powers[1:]), strict=True)), divisor)
    terms: dict[int, list[Scalar]] = {}
    for f, face in enumerate(progress(faces, "faces")):
        better = {(faces[g] - face) // step: ws[g] for g in range(f)}
        ways = _ways(ws[f], no_better[f + 1], n, keep)
        for above, w in composition(ways, better, dense).items():
            terms.setdefault(keep * face + above * step, []).append(w)
    return Vector.of({x: total(some) for x, some in terms.items()}, divisor)


def _ways(w: Scalar, worse: Scalar, n: int, keep: int) -> list[Scalar]:
    """For each j < keep: choose j draws to beat a face of weight w, and weigh the others.

    None of the others beats it, and only those that are dropped may be ``worse``.
    """
    dropped, ways = n - keep, []
    rest, too_many = whole_power(w + worse, dropped), whole_power(worse, dropped + 1)
    for others in range(dropped, n):  # one more draw, which must not be one too many
        rest = (w + worse) * rest - choose(others, dropped) * too_many
        too_many *= w
        ways.append(choose(n, others + 1) * rest)
    return ways[::-1]


def _check_size(weights: Vector, n: int, keep: int, span: int) -> bool:
    """Refuse a pool past the limits. Say whether its sums lie close enough to be listed densely."""
    faces, what = len(weights.entries), "this pool"
    size = min(keep * span + 1, multichoose(faces, keep))
    limits.check("outcomes", size, what)
    limits.check_bits(n * (weights.bits() + 1), what, size)
    dense = weights.integral and keep * span <= 8 * size
    each = 1 if keep == 1 else keep * span if dense else keep * size * faces // 10
    limits.check("entries", faces * each * (1 if weights.integral else 40), what)
    return dense
