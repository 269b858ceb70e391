"""Chains that find their own states."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from exactprob import (
    Channel,
    Distribution,
    Kernel,
    Multiset,
    TooLargeError,
    UsageError,
    WeightError,
    draw_delete,
    flip,
    flrn,
    limits,
    point,
)


@given(st.lists(st.lists(st.integers(0, 1), min_size=6, max_size=6).filter(any), min_size=6))
def test_the_states_are_those_that_some_step_reaches(counts):
    whole = Channel({x: flrn(dict(enumerate(counts[x]))) for x in range(6)})
    reached = {y for n in range(6) for y in whole.iterate(n)(0)}
    chain = Channel.from_function(whole, start=0)
    assert chain.domain == chain.codomain == reached
    assert chain == Channel.from_function(whole, reached)


def test_weight_zero_leads_nowhere():
    urn = Channel.from_function(
        lambda k: {k - 1: Fraction(k, 3), k + 1: 1 - Fraction(k, 3)}, start=0
    )
    assert list(urn.codomain) == [0, 1, 2, 3]
    assert urn.stationary() == flrn({0: 1, 1: 3, 2: 3, 3: 1})


def test_states_of_any_kind():
    by_parts = Channel.from_function(lambda a, b: (b, (a + b) % 2), start=(0, 1))
    assert by_parts == Channel.from_function(lambda s: (s[1], sum(s) % 2), start=(0, 1))
    assert list(by_parts.domain) == [(0, 1), (1, 1), (1, 0)]
    assert Channel.from_function({None: "a", "a": None}, start=None).domain == {None, "a"}
    assert len(Channel.from_function(lambda x: min(x + 0.1, 1), start=0).domain) == 11
    urns = Channel.from_function(
        lambda urn: draw_delete(urn) if urn.total > 1 else point(urn), start=Multiset("2|R> + 1|B>")
    )
    assert urns.absorption()(urns.domain[0])[Multiset("1|R>")] == Rational(2, 3)
    assert Kernel.from_function(lambda n: {n // 2: 3}, start=2)(1) == Multiset("3|0>")


def test_conditions_travel():
    chain = Channel.from_function(lambda n: flip("p", (1, 2)) if n == 0 else n, start=0)
    assert chain.subs(p="1/3")(0) == flip("1/3", (1, 2))
    with pytest.raises(WeightError):
        chain.subs(p=2)


@pytest.mark.parametrize(
    ("step", "start"), [(lambda n: n + 1, 0), (lambda n: n * n, 2), (lambda s: s + s, "a")]
)
def test_a_chain_without_end_is_refused(step, start):
    with limits.set(states=100, digits=1000), pytest.raises(TooLargeError, match="no end"):
        Channel.from_function(step, start=start)


def test_mistakes_are_named():
    for arguments in {}, {"domain": [0], "start": 0}, {"codomain": [0], "start": 0}:
        with pytest.raises(UsageError, match="start=0"):
            Channel.from_function(abs, **arguments)
    with pytest.raises(WeightError, match="in the row for 1, the weights"):
        Channel.from_function(lambda n: {n + 1: Fraction(1, n + 1)}, start=0)


def test_rows_with_the_weights_of_earlier_ones():
    def step(n):
        return {min(n + 1, 4): 0.25, "out": 0, -1: "3/4"} if n % 2 else {n + 1: "1/4", -1: "3/4"}

    found = Channel.from_function(lambda n: step(n) if 0 <= n < 4 else n, start=0)
    assert found.hitting({4})[0] == found.iterate(4)(0)[4] == Fraction(1, 256)
    with pytest.raises(WeightError):
        Channel.from_function(lambda n: {n + 1: True if n else 1}, start=0)


@pytest.mark.parametrize(
    "row",
    [
        lambda a, b: f"1/3|{a}> + 2/3|{b}>",
        lambda a, b: f"p|{a}> + (1-p)|{b}⟩",
        lambda a, b: f"0|{a}> + |{b}>",
        lambda a, b: f"1/4|{a}> + 1/4|{b}> + 1/2|{a}>",
        lambda a, b: f"1/2|{a}> + 1/2| {b} >",
    ],
)
def test_rows_of_text_that_repeat_their_weights(row):
    def step(n):
        return row(min(n + 1, 4), max(-abs(n) - 1, -4) if n < 4 else 4)

    e = Channel.from_function(step, start=0)
    assert all(e(n) == Distribution(step(n)) for n in e)


def test_kets_inside_a_label_are_not_states():
    e = Channel.from_function(lambda x: f"|'|{min(len(x), 4) * 'a'}>'>", start="")
    assert list(e.domain) == ["", "|>", "|aa>", "|aaaa>"]
