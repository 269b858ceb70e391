"""Draw positions with exactly the stated probabilities, from random integers alone."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cache
from itertools import accumulate, islice
from random import Random

from exactprob.weights.balls.digits import rounded
from exactprob.weights.numbers.integers import RATIONAL, Scalar

_DIGITS = 18


def sampler(weights: Callable[[int], Iterable[Scalar]], count: int) -> Callable[[Random], int]:
    """A function that draws an index, given so many constant weights that total 1.

    ``weights(places)`` gives them, or numbers that have their digits to so many places.

    It reveals the digits of a uniform number in [0, 1) until they show which weight's interval
    the number lies in. The weights may be irrational, or too long to write out.
    """
    slack = count  # each weight's digits are off by less than 1 in the last place

    @cache
    def ends(places: int) -> list[int]:
        scale = 10**places
        return list(
            accumulate(
                int(w.numerator * scale // w.denominator)
                if isinstance(w, RATIONAL)
                else rounded(w, places)[0]
                for w in islice(weights(places), count - 1)
            )
        )

    def draw(source: Random) -> int:
        number, places = 0, 0
        while True:
            number, places = number * 10**_DIGITS + source.randrange(10**_DIGITS), places + _DIGITS
            index = bisect_right(ends(places), number - slack)
            if index == bisect_right(ends(places), number + slack):
                return index

    return draw
