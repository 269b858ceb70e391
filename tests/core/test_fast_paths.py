"""Channels of many shapes, each of which takes its own way through the integers."""

import pickle
import random
from fractions import Fraction
from itertools import pairwise

import pytest
import reference as ref
from hypothesis import given
from hypothesis import strategies as st
from reference import nonzero, plain

from exactprob import Channel, Distribution, Multiset, al, bl, ml
from exactprob.weights.linear import grids

SIZES = st.sampled_from([1, 2, 5, 14, 27])
SEEDS = st.integers(0, 2**32).map(random.Random)


def random_row(rng, width, entries, top):
    """So many entries up to ``top`` over their own total, or with no top in ten-thousandths."""
    places = rng.sample(range(width), min(entries, width))
    parts = [rng.randint(1, top or 300) for _ in places]
    if not top:
        parts[0] += 10_000 - sum(parts)
    return ref.flrn(dict.fromkeys(range(width), 0) | dict(zip(places, parts, strict=True)))


def random_channel(rng, height, width):
    entries, top = rng.choice([1, 3, 30]), rng.choice([0, 3, 100, 10**25])
    rows = {x: random_row(rng, width, entries, top) for x in range(height)}
    return rows, Channel(rows)


@given(SEEDS, st.lists(SIZES, min_size=2, max_size=4))
def test_a_run_of_pushes_and_the_composite(rng, sizes):
    sizes = [size for size in sizes for _ in range(2)]
    first = omega = random_row(rng, sizes[0], rng.choice([1, 30]), 100)
    state, composite = Distribution(omega), None
    for height, width in pairwise(sizes[:5]):
        c, e = random_channel(rng, height, width)
        state, omega = e >> state, ref.push(c, omega)
        composite = e if composite is None else e.after(composite)
    assert plain(state) == plain(composite >> Distribution(first)) == nonzero(omega)
    assert pickle.loads(pickle.dumps(state)) == state


@given(SEEDS, SIZES, SIZES, SIZES)
def test_the_rows_of_a_composite(rng, height, middle, width):
    (c, first), (d, second) = (
        random_channel(rng, height, middle),
        random_channel(rng, middle, width),
    )
    composite, expected = second.after(first), {x: ref.push(d, c[x]) for x in c}
    assert [plain(row) for _, row in composite.items()] == list(map(nonzero, expected.values()))
    assert pickle.loads(pickle.dumps(composite)) == composite == Channel(expected)
    q = {y: rng.randint(0, 3) for y in range(width)}
    assert plain(composite << Multiset(q)) == nonzero(ref.pull(expected, q))


@pytest.mark.parametrize("top", [0, 100])
def test_rows_of_many_steps_before_and_after_the_whole_is_worked_out(top):
    rng = random.Random(top)
    c = {x: random_row(rng, 21, 2, top) for x in range(21)}
    after, start = Channel(c).iterate(70), Distribution(c[0])
    for x in range(6):
        omega = c[x]
        for _ in range(69):
            omega = ref.push(c, omega)
        assert plain(after(x)) == nonzero(omega)
    assert Channel(c).iterate(70) >> start == after >> start == Channel(c).iterate(71)(0)
    assert Channel(c).iterate(35).after(Channel(c).iterate(35)) == after


def test_long_products_are_cut_into_pieces(monkeypatch):
    monkeypatch.setattr(grids, "_UNINTERRUPTED", 2000)
    rng = random.Random(0)
    c, d = ({x: random_row(rng, n, n, 10**25) for x in range(m)} for m, n in [(11, 13), (13, 9)])
    expected = {x: ref.push(d, c[x]) for x in c}
    assert {x: plain(row) for x, row in Channel(d).after(Channel(c)).items()} == expected
    assert plain(Channel(d) >> Channel(c)(0)) == expected[0]
    monkeypatch.setattr(grids, "_UNINTERRUPTED", 10_000)
    assert plain(Channel(d).after(Channel(c))(10)) == expected[10]


@given(SEEDS, SIZES, SIZES, st.sampled_from([al, ml, bl]))
def test_learning_from_a_state_that_was_pushed(rng, height, width, learner):
    (c, first), (d, e) = random_channel(rng, 14, height), random_channel(rng, height, width)
    omega = random_row(rng, 14, 14, 100)
    prior = ref.push(c, omega)
    psi = {y: rng.randint(1, 3) * bool(w) for y, w in d[next(iter(nonzero(prior)))].items()}
    expected = getattr(ref, learner.__name__)(psi, d, prior)
    assert plain(learner(psi, e, first >> Distribution(omega))) == nonzero(expected)


@pytest.mark.parametrize("cancelling", ["nothing", "a count", "equal columns"])
def test_a_large_prime_that_cancels_in_backtrack_learning(cancelling):
    rng = random.Random(1)
    rows = {x: {y: rng.randint(1, 1000) for y in range(24)} for x in range(30)}
    if cancelling == "equal columns":
        rows = {x: row | {1: row[0]} for x, row in rows.items()}
    c, omega = {x: ref.flrn(row) for x, row in rows.items()}, dict.fromkeys(rows, Fraction(1, 30))
    psi, long = dict.fromkeys(range(24), 1), ref.push(c, omega)[0].numerator
    psi[0] = {"nothing": 1, "a count": long, "equal columns": long - 1}[cancelling]
    assert plain(bl(psi, Channel(c), Distribution(omega))) == ref.bl(psi, c, omega)
