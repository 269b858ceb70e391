"""Pools against a list of all the rolls."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, sqrt

from exactprob import (
    Distribution,
    Multiset,
    TooLargeError,
    UsageError,
    WeightError,
    die,
    flip,
    flrn,
    highest,
    lowest,
    point,
    uniform,
)

FACES = st.sampled_from([-3, -1, 0, 1, 2, 3, 4, 1000, Fraction(1, 2), Fraction(-7, 3)])
DICE = st.dictionaries(FACES, st.integers(0, 4), min_size=1, max_size=4)


@given(DICE.filter(lambda d: any(d.values())), st.integers(0, 5), st.integers(0, 5), st.booleans())
def test_a_pool_sums_the_sorted_rolls(counts, a, b, high):
    keep, n, sums = min(a, b), max(a, b), Counter()
    for roll in product(counts, repeat=n):
        sums[sum(sorted(roll, reverse=high)[:keep])] += prod(counts[x] for x in roll)
    pool = highest if high else lowest
    assert pool(flrn(counts), n, keep) == flrn(sums)
    names = {x: f"w{i}" for i, x in enumerate(counts)}
    assert pool(flrn(names), n, keep).subs({names[x]: counts[x] for x in counts}) == flrn(sums)


def test_known_means():
    assert highest(die(10), 10, 3).expectation() == Rational(2596209171, 10**8)
    assert highest(die(20), 10, 3).expectation() == Rational(2588121164321, 51200000000)
    assert highest(die(5000), 3)[5000] == 1 - Rational(4999, 5000) ** 3
    assert lowest(point(2), 10**12, 10**11) == point(2 * 10**11)


def test_weights_of_any_kind_keep_their_conditions():
    assert highest(flip("p"), 1000) == Distribution("(1-p)**1000|0> + (1 - (1-p)**1000)|1>")
    assert lowest(flip(1 / sqrt(2)), 2)[1] == Rational(1, 2)
    with pytest.raises(WeightError):
        lowest(flip("p"), 2).subs(p=-1)


def test_refusals():
    with pytest.raises(UsageError, match="keep of at most 2"):
        highest(die(), 2, 3)
    with pytest.raises(UsageError, match="not a number"):
        highest(uniform("ab"), 2)
    for sizes in (die(), 10**9), (die(10**4), 9, 5), (uniform([4**i for i in range(40)]), 12, 9):
        with pytest.raises(TooLargeError):
            highest(*sizes)


def test_elements():
    assert Multiset({"b": 2, "c": 0, (1, 2): 1}).elements() == ["b", "b", (1, 2)]
    assert Multiset().elements() == []
    for weight in "1/2", "n":
        with pytest.raises(WeightError, match="whole numbers"):
            Multiset({"a": weight}).elements()
    with pytest.raises(TooLargeError):
        Multiset({"a": 10**12}).elements()
