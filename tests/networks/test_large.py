"""Networks wide enough for residues, for narrowing and for the limits."""

import gc
import random
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import count, product
from math import prod
from unittest.mock import patch

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_networks import network, tables, worlds

from exactprob import Network, TooLargeError, ZeroProbabilityError, flip, limits
from exactprob.networks import integer_sums, likeliest
from exactprob.networks.elimination import SUMS
from exactprob.weights.numbers.residues import Limbs, Moduli, Remainders, prime_width, primes_for


def grid(side, states, top, zeros=0.0, seed=0):
    """Each cell depends on those above and to the left, by counts below ``top``."""
    rng, made = random.Random(seed), {}
    for i, j in product(range(side), repeat=2):
        parents, rows = [f"{a},{b}" for a, b in [(i - 1, j), (i, j - 1)] if min(a, b) >= 0], {}
        for x in product(range(states), repeat=len(parents)):
            cuts = [0, *sorted(rng.sample(range(1, top), states - 1)), top]
            cuts[1] *= rng.random() >= zeros
            rows[x] = [Fraction(cuts[k + 1] - cuts[k], top) for k in range(states)]
        made[f"{i},{j}"] = parents, rows
    return made


def swept(made, seen, target, side, top, combine=sum):
    """The weight of each state of the target, by a sweep that remembers the last row of cells."""
    weights, names = {(None, ()): 1}, list(made)
    for k, (name, (parents, rows)) in enumerate(made.items()):
        terms, at = {}, [names.index(parent) - k for parent in parents]
        counts = {x: [int(p * top) for p in row] for x, row in rows.items()}
        for (state, last), w in weights.items():
            row = counts[tuple([last[i] for i in at])]
            for x in (x for x, p in enumerate(row) if p and seen.get(name, x) == x):
                key = x if name == target else state, (*last, x)[-side:]
                terms.setdefault(key, []).append(w * row[x])
        weights = {key: combine(ws) for key, ws in terms.items()}
    states, unit = {state for state, _ in weights}, Fraction(1, top ** len(made))
    return {x: unit * combine(w for (y, _), w in weights.items() if x == y) for x in states}


@pytest.mark.parametrize(("top", "zeros"), [(10**4, 0.3), (10**9, 0)])
def test_residues_give_the_exact_sums(top, zeros, monkeypatch):
    calls, by_residues = [], integer_sums._by_residues
    monkeypatch.setattr(integer_sums, "_by_residues", lambda *a: calls.append(a) or by_residues(*a))
    made, seen = grid(5, 5, top, zeros), {"4,4": 2, "4,0": 1}
    expected, net = swept(made, seen, "0,1", 5, top), network(made)
    total = sum(expected.values())
    assert dict(net.query("0,1", seen)) == {x: w / total for x, w in expected.items()}
    assert net.probability(seen | {"0,1": {2: top, 3: 1}}) == top * expected[2] + expected[3]
    assert calls


@given(st.integers(0, 3000), st.sampled_from([1, 31, 32, 5000]), st.booleans(), st.randoms())
def test_a_sum_of_products_survives_its_residues(bits, terms, alike, rng):
    length = 2 * bits + terms.bit_length()
    primes = primes_for(length, prime_width(length, terms))
    worst = primes[0] // 2 if bits > 25 else 0
    xs = [worst if alike else rng.getrandbits(bits) for _ in range(min(terms, 8))]
    limbs = Limbs(numpy.resize(numpy.array(xs, dtype=object), terms))
    moduli = Moduli(primes)
    x = limbs.residues(moduli)
    found = Remainders([moduli.reduced(x[:, None, :] @ x[:, :, None])], primes).integers()
    assert found.tolist() == [[sum(xs[k % len(xs)] ** 2 for k in range(terms))]]


@pytest.mark.parametrize("seed", range(8))
def test_narrowing_keeps_the_sums(seed, monkeypatch):
    monkeypatch.setattr(integer_sums, "_NARROWING", -1)
    made, seen = grid(3, 2, 10, zeros=0.7, seed=seed), {"2,2": 0, "0,2": seed % 2}
    weights = Counter()
    for world, w in worlds(made):
        weights[world["1,1"]] += w * (seen.items() <= world.items())
    net = network(made)
    assert [net.probability(seen | {"1,1": {x}}) for x in range(2)] == [weights[0], weights[1]]
    if weights.total():
        assert net.query("1,1", seen)[0] == weights[0] / weights.total()


@pytest.mark.parametrize("target", ["0,1", "1,0", "3,2"])
def test_parents_that_make_no_difference_are_left_out(target, monkeypatch):
    monkeypatch.setattr(integer_sums, "_NARROWING", -1)
    made, seen, top = grid(4, 4, 10**9), {"3,3": 2}, 10**9
    for name in "1,1", "0,2", "2,0", "2,2", "3,3":  # the first parent is idle
        rows = made[name][1]
        rows |= {x: rows[(0, *x[1:])] for x in rows}
    made["1,2"][1].update(dict.fromkeys(made["1,2"][1], [Fraction(1, 4)] * 4))
    expected = swept(made, seen, target, 4, top)
    found = network(made).probability(seen | {target: {0: 6, 1: 9}})
    assert found == 6 * expected[0] + 9 * expected[1]
    assert network(made).query(target, seen)[0] == expected[0] / sum(expected.values())


@pytest.mark.parametrize("top", [2, 5, 1000])
def test_machine_integers_and_common_factors_lose_nothing(top, monkeypatch):
    monkeypatch.setattr(integer_sums, "_NARROWING", -1)
    made, seen = grid(4, 4, 4 * top), {"3,3": 2, "1,0": 1}
    expected = swept(made, seen, "3,0", 4, 4 * top)
    assert (
        network(made).probability(seen | {"3,0": {0: 6, 1: 9}}) == 6 * expected[0] + 9 * expected[1]
    )


def test_symbols_in_a_wide_network():
    net, seen = network(grid(4, 5, 100)), {"3,3": 2, "3,0": {0: 1, 1: "1/3"}}
    for name, parents in ("0,0", {}), ("3,3", {"2,3": 0, "3,2": 1}):
        vague = net.with_entry(name, parents, 2, "p").query("1,0", seen)
        for p in 0, Fraction(2, 7):
            assert vague.subs(p=p) == net.with_entry(name, parents, 2, p).query("1,0", seen)


def test_the_likeliest_world_of_a_grid():
    made, seen = grid(4, 4, 10**6, zeros=0.3), {"3,3": 1}
    world = network(made).most_probable(seen) | seen
    weight = prod(t[tuple(world[p] for p in ps)][world[name]] for name, (ps, t) in made.items())
    assert weight == swept(made, seen, None, 4, 10**6, max)[None]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_lead_that_floats_cannot_see_decides(sign, monkeypatch):
    monkeypatch.setattr(likeliest, "_BY_FLOATS", -1)
    net = Network({"a": flip(Fraction(1, 2) + Fraction(sign, 10**40)), "b": flip("1/3")})
    assert net.most_probable() == {"a": sign > 0, "b": False}


@given(tables(), st.data())
def test_floats_keep_the_likeliest_states_and_their_ties(made, data):
    name, net = data.draw(st.sampled_from(list(made))), network(made)

    def found():
        with suppress(ZeroProbabilityError):
            return net.most_probable({name: 0})

    with patch.object(likeliest, "_BY_FLOATS", -1):
        by_floats = found()
    with patch.object(likeliest, "_BY_FLOATS", 10**30):
        assert found() == by_floats


def test_evidence_that_is_cut_off_must_still_be_possible():
    described = {"a": flip(), "b": flip(), "same": (["a", "b"], lambda a, b: a == b)}
    described |= {"other": (["a", "b"], lambda a, b: a != b), "c": ("same", lambda _: flip("1/3"))}
    net = Network(described)
    assert net.query("c", {"same": True, "other": False}) == flip("1/3")
    with pytest.raises(ZeroProbabilityError):
        net.query("c", {"same": True, "other": True})


def test_a_stage_may_run_one_prime_at_a_time(monkeypatch):
    monkeypatch.setattr(integer_sums, "_AT_ONCE", 0)
    monkeypatch.setattr(integer_sums, "_CONVERTED", 0)
    made, seen = grid(4, 6, 10**12), {"3,3": 2}
    assert network(made).probability(seen) == swept(made, seen, None, 4, 10**12)[None]


def test_room_is_counted_for_what_is_held():
    net, seen = network(grid(9, 2, 10**9)), {"8,8": 0}
    answer = net.query("0,0", seen)
    with limits.set(total_digits=100_000):  # the largest factor in full would take 400,000
        assert net.query("0,0", seen) == answer
    with limits.set(entries=50), pytest.raises(TooLargeError, match="entries"):
        net.query("0,0", seen)


@pytest.mark.parametrize("shape", [(1, 2, 2), (2, 2, 2), (2, 4, 4)])
def test_an_interrupted_product_leaves_its_objects_whole(shape):
    class Weight:
        def __mul__(self, other):
            if next(calls) == 2 * shape[-1]:
                raise KeyboardInterrupt
            return self

        def __add__(self, other):
            return sums[0]

    calls, sums = count(), [Weight()] * 9
    x, before = numpy.full(shape, Weight()), sys.getrefcount(sums[0])
    with pytest.raises(KeyboardInterrupt):
        SUMS.product(x, x)
    gc.collect()
    after = sys.getrefcount(sums[0])
    assert after == before


def test_a_hopeless_grid_is_refused():
    net = network(grid(26, 2, 10))
    for ask in lambda: net.probability({"25,25": 0}), net.most_probable:
        with pytest.raises(TooLargeError, match="eliminating"):
            ask()
