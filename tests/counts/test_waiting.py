"""Hitting times against chains that are run step by step, and chains that add up."""

import pickle
from fractions import Fraction
from math import comb

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational
from sympy.abc import k, p, z

from exactprob import (
    Channel,
    TooLargeError,
    WeightError,
    ZeroProbabilityError,
    convolve,
    flrn,
    geometric,
    point,
    uniform,
)
from exactprob.counts.internal import from_chain, from_fraction, law_of
from exactprob.counts.searching import heights
from exactprob.weights.balls.absorption import Squares, Steps
from exactprob.weights.scalars.operations import rational

RUN = Channel({0: "(1-p)|0> + p|1>", 1: "(1-p)|0> + p|2>", 2: "1|2>"})
ROWS = st.lists(st.integers(0, 2), min_size=4, max_size=4).filter(any)


def ruin(size, chance):
    return Channel.from_function(
        lambda i: {i: 1} if i in (0, size) else {i + 1: chance, i - 1: 1 - chance}, range(size + 1)
    )


@settings(max_examples=40)
@given(st.lists(ROWS, min_size=4, max_size=4), ROWS, st.sets(st.integers(0, 3), min_size=1))
def test_against_the_chain_that_stops(rows, first, goals):
    e = Channel({i: flrn(dict(enumerate(row))) for i, row in enumerate(rows)})
    start = flrn(dict(enumerate(first)))
    if (endless := 1 - start.validity(e.hitting(goals))) != 0:
        with pytest.raises(WeightError, match=f"endless with probability {endless},"):
            e.hitting_time(start, goals)
        return
    wait = e.hitting_time(start, goals)
    stopped = Channel({i: point(i, range(4)) if i in goals else e(i) for i in e})
    for steps in 0, 1, 2, 5, 300:
        by, before = ((stopped.iterate(m) >> start).validity(goals) for m in (steps, steps + 1))
        assert (wait.cdf(steps), wait[steps + 1]) == (by, before - by)
    g = wait.pgf(z)
    assert wait.expectation() == g.diff(z).subs(z, 1)
    assert wait.moment(2) == g.diff(z, 2).subs(z, 1) + wait.expectation()
    assert wait.thin("1/3")[1] == g.diff(z).subs(z, Rational(2, 3)) / 3
    assert wait.thin("1/3").variance() == wait.variance() / 9 + wait.expectation() * 2 / 9


def test_two_heads_in_a_row():
    wait = RUN.hitting_time(0, {2})
    assert sympy.simplify(wait.pgf(z) - p**2 * z**2 / (1 - (1 - p) * z - p * (1 - p) * z**2)) == 0
    assert sympy.simplify(wait.expectation() - (1 + p) / p**2) == 0
    fair = wait.subs(p="1/2")
    for i in range(1, 8):
        assert fair[i] == sympy.expand(fair[k].subs(k, i)) == sympy.fibonacci(i - 1) / 2**i
    assert (wait.subs(p=1), fair.mode()) == (point(2), 2)
    with pytest.raises(ZeroProbabilityError):
        wait.subs(p=0)
    with pytest.raises(WeightError, match="diverges"):
        fair.pgf("5/4")


def test_waits_that_are_families():
    assert RUN.hitting_time(0, 1) == geometric(p)
    assert RUN.hitting_time(2, [2]) == point(0)
    faces = Channel.from_function(lambda i: flrn({i: i, i + 1: 6 - i}), start=0)
    wait, stages = faces.hitting_time(0, {6}), [geometric(Fraction(i, 6)) for i in range(1, 7)]
    assert wait == convolve(*stages) and hash(wait) == hash(convolve(*stages))
    assert wait.expectation() == Rational(147, 10)


def test_a_mean_keeps_a_divisor_that_cancels():
    e = Channel({"a": "p|b> + (1-p)|end>", "b": "p|end> + (1-p)|b>", "end": "1|end>"})
    mean = e.hitting_time("a", "end").expectation()
    assert (mean.subs(p, Rational(1, 2)), mean.subs(p, 0)) == (2, sympy.nan)


def test_a_thousand_states():
    wait = ruin(1000, Fraction(1, 2)).hitting_time(uniform([500]), {0, 1000})
    assert (wait.expectation(), wait.variance()) == (500**2, 2 * 500**2 * (500**2 - 1) // 3)
    assert (wait[499], wait[500]) == (0, Rational(2, 2**500))
    with pytest.raises(TooLargeError):
        ruin(2000, Fraction(1, 2)).hitting_time(1000, {0, 2000}).median()


def coupons(n):
    chain = Channel.from_function(lambda i: flrn({i: i, i + 1: n - i}), start=0)
    return chain.hitting_time(0, {n})


def all_seen(n, draws):
    """By inclusion and exclusion."""
    ways = sum((-1) ** j * comb(n, j) * (n - j) ** draws for j in range(n + 1))
    return Fraction(ways, n**draws)


@pytest.mark.parametrize("level", ["1e-30", "1/2", "0.999999999999999"])
def test_quantiles_of_a_long_wait(level):
    found = coupons(365).quantile(level)
    assert all_seen(365, found - 1) < Fraction(level) <= all_seen(365, found)


def test_the_mode_of_a_long_wait():
    found = coupons(365).mode()
    a, b, c, d = (all_seen(365, found + j) for j in range(-2, 2))
    assert b - a < c - b > d - c
    tied = Channel({0: "1/3|1> + 1/3|2> + 1/3|3>", 1: "1|3>", 2: "1|0>", 3: "1|3>"})
    assert list(tied.hitting_time(0, {3}).modes()) == [1, 2]


def test_an_early_mode_of_a_wait_with_a_huge_mean():
    rare = Fraction(1, 10**12)
    e = Channel({0: "1/3|1> + 2/3|2>", 1: {1: 1 - rare, 2: rare}, 2: "1|2>"})
    assert e.hitting_time(0, {2}).mode() == 1


def test_a_tie_is_decided_exactly():
    wait, level = coupons(7), all_seen(7, 20)
    assert (wait.quantile(level), wait.quantile(level + Fraction(1, 10**300))) == (20, 21)


def test_a_wait_of_a_trillion_steps():
    rare = Fraction(1, 10**12)
    wait = Channel({0: {1: 1}, 1: {0: 1 - rare, 2: rare}, 2: {2: 1}}).hitting_time(0, {2})
    rounds = sympy.ceiling((sympy.log(2) / -sympy.log(1 - Rational(rare))).n(40))
    assert wait.median() == 2 * rounds == pickle.loads(pickle.dumps(wait)).median()


@settings(max_examples=30)
@given(st.lists(ROWS, min_size=3, max_size=3), ROWS, st.integers(0, 200))
def test_bounds_hold_the_cdf(rows, first, steps):
    def chances(row):
        return {j: rational(w, sum(row)) for j, w in enumerate(row) if w}

    start, rows = chances(first), [{}, *map(chances, rows)]
    state = start
    for _ in range(steps):
        state = {
            j: sum(w * (rows[i] or {0: 1}).get(j, 0) for i, w in state.items()) for j in range(4)
        }
    for kind in Steps, Squares:
        low, high = kind(start, rows).bounds(steps)
        assert low <= state.get(0, 0) <= high < low + rational(1, 10**12)


def test_samples_and_bars_agree_with_exact_values():
    wait, stages = coupons(12), convolve(*(geometric(Fraction(i, 12)) for i in range(1, 13)))
    for change in lambda w: w, lambda w: convolve(w, uniform([0, 3])), lambda w: (w + point(9)) / 2:
        rough, exact = change(wait), change(stages)
        assert rough.sample(30, seed=1) == exact.sample(30, seed=1)
        drawn = map(float, heights(law_of(rough), range(90)))
        assert list(drawn) == pytest.approx([float(exact[j]) for j in range(90)], abs=1e-11)


def test_an_exploding_die():
    roll = {(int(m == 6), m): rational(1, 6) for m in range(1, 7)}
    total, m = from_chain(roll, [{}, roll]), sympy.Symbol("m", integer=True, nonnegative=True)
    assert (total.expectation(), total[13], total[12]) == (Rational(21, 5), Rational(1, 216), 0)
    assert sympy.simplify(total[6 * m + 2] - 6 ** -(m + 1)) == 0


def test_moves_that_add_nothing():
    third = rational(1, 3)
    move = {(0, 0): third, (1, 0): third, (1, 1): third}
    halves = from_fraction([rational(1)], [rational(2), rational(-1)])
    assert from_chain(move, [{}, move]) == halves
    assert convolve(halves, point(1)) == geometric("1/2")
    with pytest.raises(WeightError, match="endless with probability 2/3"):
        from_chain(move, [{}, {(1, 0): rational(1)}])


def test_the_cdf_of_many_coupons_is_that_of_inclusion_and_exclusion():
    n, k = 670, 5000
    rows = {i: {i: Fraction(i, n), i + 1: Fraction(n - i, n)} for i in range(n)}
    ways = sum((-1) ** j * comb(n, j) * (n - j) ** k for j in range(n))
    assert Channel(rows | {n: {n: 1}}).hitting_time(0, {n}).cdf(k) == Fraction(ways, n**k)
