"""The weights of unordered draws from an urn, by position. A draw lists (colour, count) pairs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate

from exactprob.progress import progress
from exactprob.weights.limits import limits
from exactprob.weights.linear.two_colours import TwoColours
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, Scalar, is_integer, product
from exactprob.weights.scalars.factorials import (
    Tally,
    choose,
    choose_bits,
    multichoose,
    running_products,
    whole_power,
)

# What happens to a ball once it is drawn: how many more of its colour the urn then holds.
REMOVE, REPLACE, DOUBLE = -1, 0, 1

Draw = tuple[tuple[int, int], ...]
# The factor for taking n balls of a colour, when ``left`` balls are still to be drawn.
Factor = Callable[[int, int, int], Scalar]

_WHAT = "this draw"
_LONG_DRAW = 500
_HOPELESS = 1000  # counting stops this many times past the limit


def long_draw(urn: Vector, colours: Sequence[int], k: int, step: int) -> TwoColours | None:
    """The law of a draw that is not worth listing: a long one, from just these two colours."""
    if k < _LONG_DRAW or len(colours) != 2 or len(urn.entries) != 2:
        return None
    a, b = map(urn.at, colours)
    if step == REPLACE:
        a, b = (urn.entries[i] for i in colours) if urn.integral else (a, b)
        return TwoColours(a, b, k, step)
    whole = is_integer(a) and is_integer(b)
    return TwoColours(a.numerator, b.numerator, k, step) if whole else None


def draw_weights(urn: Vector, k: int, step: int) -> tuple[list[Draw], Vector]:
    """The possible draws of k balls and their probabilities. The urn can supply that many."""
    balls = urn.scalars()
    counted = step != REPLACE and all(map(is_integer, balls.values()))
    whole = {i: int(w.numerator) for i, w in balls.items() if step == REMOVE and is_integer(w)}
    most = {i: min(k, whole.get(i, k)) for i in sorted(balls)}
    count = count_draws(most, k)
    if counted:
        factor, divisor = _by_counting(
            {i: int(w.numerator) for i, w in balls.items()}, k, step, count
        )
    else:
        factor, divisor = _by_products(urn, k, step, count)
    draws, weights = [], {}
    tally = None if urn.integral else Tally(_WHAT)
    found = enumerate_draws(most, k, factor)
    for place, (draw, weight) in enumerate(progress(found, "draws", count)):
        draws.append(draw)
        weights[place] = weight
        if tally:
            tally.add([weight])
    return draws, Vector.of(weights, divisor)


def _by_counting(balls: dict[int, int], k: int, step: int, count: int) -> tuple[Factor, Scalar]:
    """Whole numbers of balls: the ways to choose them, with or without repetition."""

    def pool(size: int, n: int) -> int:
        return size if step == REMOVE else size + n - 1

    size = pool(sum(balls.values()), k)
    limits.check_bits(choose_bits(size, k), _WHAT, count)
    ways = cache(lambda i, n: choose(pool(balls[i], n), n))
    return (lambda i, n, _: ways(i, n)), choose(size, k) if k else ONE


def _by_products(urn: Vector, k: int, step: int, count: int) -> tuple[Factor, Scalar]:
    """Any weights: the orders of the draw, times the chance of one order."""
    if step != REPLACE and not urn.integral:
        urn = Vector(urn.scalars(), ONE, False)
    balls, more = urn.entries, urn.divisor * step
    size = urn.total() * urn.divisor
    if urn.integral:
        size = size.numerator
        limits.check_bits(k * (size + k * more - 1).bit_length(), _WHAT, count)
    else:
        limits.check("entries", 10 * count, "this symbolic draw")
        limits.check_bits(k * (urn.bits() + (len(balls) - 1).bit_length()), _WHAT, count)
    chance: Callable[[int, int], Scalar]
    if step == REPLACE:
        chance = cache(lambda i, n: whole_power(balls[i], n))
        divisor = whole_power(size, k)
    else:
        tables = {i: running_products(w, more, k) for i, w in balls.items()}
        chance = lambda i, n: tables[i][n]  # noqa: E731
        divisor = product([size + j * more for j in range(k)])
    return (lambda i, n, left: choose(left, n) * chance(i, n)), divisor


def count_draws(most: Mapping[int, int], k: int) -> int:
    """How many draws of k balls take at most so many of each colour. Too many are refused."""
    room = sum(most.values())
    size = min(k, room - k)  # what a draw leaves behind determines it
    caps = sorted((min(n, size) for n in most.values() if n), reverse=True)
    if all(cap == size for cap in caps):
        count = multichoose(len(caps), size)
    else:
        limits.check("outcomes", max(min(sum(caps[1:]), size) + 1, len(caps)), _WHAT)
        count = _count_bounded(caps, size)
    limits.check("outcomes", count, _WHAT)
    limits.check("entries", count * min(k, len(most)) // 4, _WHAT)
    return count


def _count_bounded(caps: list[int], size: int) -> int:
    """Count by what the other colours take, since the most plentiful one supplies the rest."""
    ways, later = [1], sum(caps)
    for cap in caps[1:]:
        sums = [0, *accumulate(ways)]
        reach = min(len(ways) - 1 + cap, size)
        ways = [sums[min(n + 1, len(ways))] - sums[max(n - cap, 0)] for n in range(reach + 1)]
        later -= cap
        # The draws that the remaining colours can complete are a lower bound.
        if (least := sum(ways[max(size - later, 0) :])) > _HOPELESS * limits.outcomes:
            return least
    return sum(ways[size - caps[0] :])


def enumerate_draws(
    most: Mapping[int, int], k: int, factor: Factor | None = None
) -> Iterator[tuple[Draw, Scalar]]:
    """Each draw with the product of its factors, those with most of the first colour first."""
    colours = list(most.items())
    room = [*accumulate((n for _, n in reversed(colours)), initial=0)][::-1]
    pending: list[tuple[Draw, int, int, Scalar]] = [((), 0, k, ONE)]
    while pending:
        draw, start, left, weight = pending.pop()
        if not left:
            yield draw, weight
            continue
        longer = []
        for place in range(start, len(colours)):
            if room[place] < left:
                break
            i, cap = colours[place]
            for n in range(min(cap, left), max(left - room[place + 1], 1) - 1, -1):
                times = weight * factor(i, n, left) if factor else weight
                longer.append(((*draw, (i, n)), place + 1, left - n, times))
        pending += reversed(longer)
