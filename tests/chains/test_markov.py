"""Chains against sympy's matrices, and symbolic chains against numeric ones."""

import random
from itertools import product

import pytest
import reference as ref
from attempting import attempt
from hypothesis import given
from hypothesis import strategies as st
from sympy import Matrix, Rational, eye, sqrt, symbols

from exactprob import (
    Channel,
    Multiset,
    SpaceError,
    TooLargeError,
    WeightError,
    flip,
    flrn,
    point,
)

p, q = symbols("p q")
STATES = tuple("abcde")
ROWS = st.dictionaries(st.sampled_from(STATES), st.integers(1, 4), min_size=1, max_size=3)
CHAINS = ref.tables(STATES, ROWS.map(ref.flrn)).map(Channel)


def matrix(e):
    return Matrix([[e(x).get(y) for y in STATES] for x in STATES])


def ruin(n, r):
    return Channel({i: {i + 1: r, i - 1: 1 - r} if 0 < i < n else {i: 1} for i in range(n + 1)})


@given(CHAINS, st.integers(0, 40))
def test_iterate(e, n):
    assert matrix(e.iterate(n)) == matrix(e) ** n


@given(CHAINS)
def test_stationary(e):
    solutions = (matrix(e).T - eye(5)).nullspace()
    assert len(e.closed_classes()) == len(solutions)
    if len(solutions) == 1:
        assert Matrix([e.stationary()[x] for x in STATES]) == solutions[0] / sum(solutions[0])
    else:
        with pytest.raises(WeightError, match="not unique") as caught:
            e.stationary()
        assert all(str(members) in str(caught.value) for members in e.closed_classes())


@given(CHAINS)
def test_absorption(e):
    P, leads = matrix(e), (matrix(e) + eye(5)) ** 5
    ends = [i for i in range(5) if all(leads[j, i] for j in range(5) if leads[i, j])]
    others = [i for i in range(5) if i not in ends]
    visits = (eye(len(others)) - P.extract(others, others)).inv()
    absorbed, time = matrix(e.absorption()), e.absorption_time()
    assert absorbed.extract(others, ends) == visits * P.extract(others, ends)
    assert absorbed.extract(ends, ends) == eye(len(ends))
    assert [time[STATES[i]] for i in others] == [sum(row) for row in visits.tolist()]


@given(CHAINS, st.sets(st.sampled_from(STATES)))
def test_hitting_is_absorption_once_the_targets_absorb(e, targets):
    stopped = Channel({x: point(x) if x in targets else e(x) for x in e}).absorption()
    assert e.hitting(targets) == stopped << (lambda x: x in targets)


@pytest.mark.parametrize("edges", [3, 40])
def test_chains_too_dense_to_eliminate_by_hand(edges):
    source = random.Random(edges)

    def row(i):
        targets = [(i + 1) % 60, *source.sample(range(60), edges)]
        return flrn({j: source.randint(1, 50) for j in targets})

    e = Channel({i: row(i) for i in range(60)})
    assert e >> e.stationary() == e.stationary()
    stopped = Channel({i: point(i) if i < 3 else e(i) for i in e})
    ends, time = stopped.absorption(), stopped.absorption_time()
    assert ends >> stopped == ends
    assert all(ends(i).total == Multiset(ends(i)).total == 1 for i in e)
    assert all(time[i] == 1 + stopped(i).validity(time) for i in range(3, 60))


def test_a_long_gamblers_ruin():
    assert ruin(3000, Rational(1, 2)).absorption_time()[1000] == 1000 * 2000
    assert ruin(300, Rational(1, 3)).absorption()(100)[300] == Rational(2**100 - 1, 2**300 - 1)


SYMBOLIC = [
    lambda r, s: {0: {0: 1 - r, 1: r}, 1: {0: s, 1: 1 - s}},
    lambda r, s: {0: {0: 1 - r, 1: r}, 1: {0: r, 1: 1 - r}},  # r cancels
    lambda r, s: {0: {0: 1 - r, 1: r}, 1: {1: 1}},  # r is not in the answer at all
    lambda r, s: {0: {1: r, 2: 1 - r}, 1: {0: s, 1: 1 - s}, 2: {2: 1}},
    lambda r, s: {0: {1: 1}, 1: {2: r, 0: 1 - r}, 2: {2: s, 0: 1 - s}, 3: {2: "1/2", 0: "1/2"}},
    lambda r, s: {0: {0: 1}, 1: {0: r, 2: 1 - r}, 2: {1: s, 3: 1 - s}, 3: {3: 1}},
]


@pytest.mark.parametrize("rows", SYMBOLIC)
@pytest.mark.parametrize(
    "question",
    [Channel.stationary, Channel.absorption, Channel.absorption_time, lambda e: e.hitting({0})],
)
def test_the_substitution_law(rows, question):
    general = attempt(question, Channel(rows(p, q)))
    for r, s in product([0, Rational(1, 3), 1, 2], repeat=2):
        first = attempt(lambda: question(Channel(rows(r, s))))  # noqa: B023
        last = None if general is None else attempt(general.subs, p=r, q=s)
        # Only a stationary distribution is sure to survive every value at which it is unique.
        assert last == first or (last is None and question is not Channel.stationary)
        assert last == first or {r, s} != {Rational(1, 3)}


def test_irrational_steps():
    e = Channel({0: flip(sqrt(2) / 2, [1, 0]), 1: "1|0>"})
    assert e.stationary() == flrn({0: 1, 1: sqrt(2) / 2})


def test_many_steps():
    turn = Channel({0: "1|1>", 1: "1|2>", 2: "1|0>"})
    assert turn.iterate(10**100) == turn
    forgetful = Channel({0: flip("1/3", [0, 1]), 1: flip("1/3", [0, 1])})
    assert forgetful.iterate(10**9) == forgetful
    with pytest.raises(TooLargeError):
        Channel({0: flip("1/3", [0, 1]), 1: flip("1/5", [0, 1])}).iterate(10**9)


@pytest.mark.parametrize("question", [Channel.stationary, lambda e: e.iterate(1)])
def test_a_state_without_a_row(question):
    with pytest.raises(SpaceError, match="row for every state, but b"):
        question(Channel({"a": "1/2|a> + 1/2|b>"}))
