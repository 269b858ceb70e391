"""The solver against sympy's, on chains with the structure that it exploits."""

import pickle
import random
from fractions import Fraction
from itertools import product

import pytest
import sympy
from flint import fmpq, fmpq_mat
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational
from sympy.abc import p, q

from exactprob import Channel, ExactProbError, TooLargeError, flrn, limits
from exactprob.weights.linear.solving import fixed_point
from exactprob.weights.solver import dense

HALF, THIRD = Rational(1, 2), Rational(1, 3)
SPLITS = [
    [1],
    [HALF] * 2,
    [THIRD] * 3,
    [THIRD, 2 * THIRD],
    [p, 1 - p],
    [p / 2, p / 2, 1 - p],
    [q, 1 - q],
]


@st.composite
def chains(draw):
    """A small chain with each state in two copies, which a step chooses between in any way."""
    size, rows = draw(st.integers(2, 5)), {}
    for i in range(size):
        split = draw(st.sampled_from(SPLITS))
        targets = [draw(st.integers(0, size - 1)) for _ in split]
        for copy in range(2):
            row = rows[2 * i + copy] = {}
            for j, w in zip(targets, split, strict=True):
                j = 2 * j + draw(st.integers(0, 1))
                row[j] = row.get(j, 0) + w
    return rows


def hitting_by_inverse(rows, goals, point):
    """From a linear solve on the states that can reach a goal."""
    steps = {i: {j: sympy.S(w).subs(point) for j, w in row.items()} for i, row in rows.items()}
    hopeful = set(goals)
    for _ in rows:
        hopeful |= {i for i in rows if any(w and j in hopeful for j, w in steps[i].items())}
    left = sympy.eye(len(rows))
    for i in hopeful - goals:
        for j, w in steps[i].items():
            left[i, j] -= w
    return list(left.LUsolve(sympy.Matrix([int(i in goals) for i in rows])))


@given(chains(), st.sampled_from([0, 1, THIRD]), st.sampled_from([0, 1, HALF]))
def test_merged_states_have_the_right_chances_or_none(rows, a, b):
    point, chances = {p: a, q: b}, Channel(rows).hitting({0, 1})
    expected = hitting_by_inverse(rows, {0, 1}, point)
    plain = Channel(rows).subs({s: point[s] for s in Channel(rows).free_symbols}).hitting({0, 1})
    assert [plain[i] for i in rows] == expected
    for i in rows:
        found = chances[i].subs(point, simultaneous=True)
        assert found == expected[i] or (not found.is_finite and {a, b} & {0, 1})


def test_twin_states_that_can_both_close_have_no_one_stationary_distribution():
    rows = {i: {0: p, i: (1 - p) / 2, i ^ 1: (1 - p) / 2} for i in range(2, 6)}
    settled = Channel({0: dict.fromkeys(rows, "1/4")} | rows).stationary()
    assert settled.subs(p=1)[0] == HALF
    with pytest.raises(ExactProbError):
        settled.subs(p=0)


def test_hermans_ring():
    def step(*bits):
        tokens = [i for i in range(7) if bits[i] == bits[i - 1]]
        if len(tokens) == 1:
            return bits
        row = {}
        for drawn in product((0, 1), repeat=len(tokens)):
            new = dict(zip(tokens, drawn, strict=True))
            after = tuple(new.get(i, bits[i - 1]) for i in range(7))
            row[after] = p ** drawn.count(0) * (1 - p) ** drawn.count(1)
        return row

    steps = Channel.from_function(step, start=(0,) * 7).absorption_time()
    assert steps[(0,) * 7].subs(p, HALF) == Rational(130472, 23751)


def test_rounds_stay_factored():
    def step(sent, tries, heard):
        if sent == 150 or tries == 3:
            return sent, tries, heard
        again = sent, tries + 1, False
        if heard:
            return {(sent + 1, 0, False): q, again: 1 - q}
        return {(sent, tries, True): p, again: 1 - p}

    e = Channel.from_function(step, start=(0, 0, False))
    with limits.set(terms=20_000):
        fails = e.hitting({x for x in e.domain if x[1] == 3})[0, 0, False]
    assert fails.subs({p: HALF, q: THIRD}) == 1 - (1 - Rational(5, 6) ** 3) ** 150
    assert fails.subs({p: 0.999, q: 0.999}) == pytest.approx(150 * 0.001999**3, rel=1e-5)


def test_a_long_series_of_stages_is_a_power():
    e = Channel.from_function(lambda n: {n + 1: p, -1: 1 - p} if 0 <= n < 700 else n, start=0)
    passes = e.hitting({700})
    assert [passes[n] for n in (300, 0, 699)] == [p**400, p**700, p]
    assert pickle.loads(pickle.dumps(passes)).subs(p=HALF)[100] == HALF**600


def test_a_grid_solves_its_equations():
    e = walk_in_a_square(19)
    ends, left = e.absorption(), {x for x in e.domain if x[0] == 0}
    assert ends >> e == ends
    assert ends << left == e.hitting(left)


@pytest.mark.parametrize("denominator", [1000, sympy.prevprime(2**62)])
def test_digit_by_digit_in_tiles(monkeypatch, denominator):
    monkeypatch.setattr(dense, "_UNINTERRUPTED", 0)
    monkeypatch.setattr(dense, "_TILE", 5)
    monkeypatch.setattr(dense, "SMALL", 0)
    rng, size = random.Random(0), 13
    table = [[fmpq(rng.randint(1, 60), 1000) for _ in range(size + 2)] for _ in range(size)]
    table[0] = [fmpq(1, denominator)] * (size + 2)
    solved, _ = fixed_point({i: dict(enumerate(row)) for i, row in enumerate(table)})
    left = fmpq_mat([[(i == j) - table[i][j] for j in range(size)] for i in range(size)])
    expected = left.solve(fmpq_mat([row[size:] for row in table])).tolist()
    assert [[solved[i][size], solved[i][size + 1]] for i in range(size)] == expected


def there_and_back(size):
    rng = random.Random(size)
    prior, *rows = (flrn({j: rng.randint(1, 100) for j in range(size)}) for _ in range(size + 1))
    e = Channel(dict(enumerate(rows)))
    return e.dagger(prior), e, prior


def test_a_short_answer_is_found_where_a_long_one_is_refused():
    back, e, prior = there_and_back(30)
    both = back >> e
    with limits.set(digits=20_000):
        assert both.stationary() == prior
        rows = {x: both(x) if x > 1 else {x: 1} for x in both}
        with pytest.raises(TooLargeError, match="solving this chain"):
            Channel(rows).absorption_time()


def test_rows_with_long_divisors():
    tiny = Fraction(1, 3**1000)
    e = Channel({0: {0: 1 - 3 * tiny, 1: tiny, 2: 2 * tiny}, 1: {1: 1}, 2: {2: 1}})
    assert e.absorption_time()[0] == 3**999
    assert e.hitting({1})[0] == e.absorption()(0)[1] == THIRD
    assert Channel({0: {0: 1 - tiny, 1: tiny}, 1: {0: 1}}).stationary()[1] == tiny / (1 + tiny)


def test_a_composite_is_refused_before_it_is_made():
    back, e, _ = there_and_back(30)
    with limits.set(total_digits=10**6), pytest.raises(TooLargeError, match="the composite"):
        back >> e


@pytest.mark.parametrize("seed", range(5))
def test_dense_symbolic_chains_agree_with_numbers(seed):
    """Two dense components in a row, so that quotients of the later stand in the earlier."""
    rng, rows = random.Random(seed), {0: {0: 1}, 1: {1: 1}}
    split = [p * q, p * (1 - q), (1 - p) / 2, (1 - p) / 3, (1 - p) / 6]
    for i in range(2, 11):
        inside = range(2, 6) if i < 6 else rng.sample(range(6, 11), 4)
        targets = [*inside, rng.randrange(2 if i < 6 else 6)]
        rows[i] = dict(zip(targets, rng.sample(split, 5), strict=True))
    point = {p: THIRD, q: Rational(2, 7)}
    chances = Channel(rows).hitting({0}).subs(point)
    assert [chances[i] for i in rows] == hitting_by_inverse(rows, {0}, point)


def test_a_dense_symbolic_chain_assumes_that_it_is_left():
    rows = {i: {j: p * (i + j) / (4 * i + 6) for j in range(4)} | {4: 1 - p} for i in range(4)}
    chance = Channel(rows | {4: {4: 1}}).hitting({4})[0]
    assert chance.subs(p, HALF) == 1
    assert not chance.subs(p, 1).is_finite


def test_a_line_is_read_in_any_order():
    e = Channel.from_function(lambda n: {n + 1: "2/5", n - 1: "3/5"} if n % 200 else n, range(201))
    wins, odds = e.hitting({200}), Rational(3, 2)
    for n in random.Random(0).sample(range(201), 201):
        assert wins[n] == (odds**n - 1) / (odds**200 - 1)


def walk_in_a_square(size):
    def step(x, y):
        moves = {(x + 1, y): "1/10", (x - 1, y): "2/10", (x, y + 1): "3/10", (x, y - 1): "4/10"}
        return moves if 0 < x < size and 0 < y < size else (x, y)

    return Channel.from_function(step, start=(1, 1))


def test_single_rows_of_absorption_are_those_of_the_whole():
    e = walk_in_a_square(7)
    whole = pickle.loads(pickle.dumps(e.absorption()))
    assert whole >> e == whole
    for x in (1, 1), (3, 5), (0, 2):
        assert e.absorption()(x) == whole(x)
    start = flrn({(2, 2): 1, (7, 3): 2, (6, 1): 4})
    assert e.absorption() >> start == whole >> start
    assert e.absorption() >> flrn({(2, 2): p, (6, 1): 1}) == whole >> flrn({(2, 2): p, (6, 1): 1})
    assert e.absorption().items() == whole.items()


def test_one_row_of_absorption_is_read_where_all_are_refused():
    e = walk_in_a_square(12)
    with limits.set(total_digits=60_000):
        ends = e.absorption()
    assert ends((5, 5))[0, 5] == e.hitting({(0, 5)})[5, 5]
    with pytest.raises(TooLargeError):
        ends.to_dict()
    with limits.set(total_digits=10**8):
        assert len(ends.to_dict()) == len(e.domain)


def test_the_rows_shown_of_many_steps_need_no_others():
    rows = {i: {(i - 1) % 200: THIRD, (i + 1) % 200: 2 * THIRD} for i in range(200)}
    with limits.set(total_digits=100_000):
        late = Channel(rows).iterate(100)
    assert "more rows" in repr(late)
    assert late(0)[0] == sympy.binomial(100, 50) * (2 * THIRD**2) ** 50
    with pytest.raises(TooLargeError):
        late.to_dict()
