"""Every grouping of a product, and any choice of arithmetic for its steps, gives the same sums."""

import random
from itertools import product
from math import prod
from unittest.mock import patch

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactprob import Network, ZeroProbabilityError, flip, limits
from exactprob.networks import elimination, stages, trees, witnesses
from exactprob.networks.elimination import Plan
from exactprob.networks.integer_sums import integer_sums
from exactprob.weights.numbers.residues import Limbs, Moduli, Remainders, prime_width, primes_for

SIZES = [2, 3, 1, 4, 2, 3]
seeds = st.integers(0, 10**9).map(random.Random)


def drawn(rng, bits, zeros):
    """Factors that together have every variable."""
    scopes = [(v,) for v in range(len(SIZES))]
    scopes += [tuple(rng.sample(range(len(SIZES)), rng.randint(0, 4))) for _ in range(5)]
    factors = []
    for scope in scopes:
        shape, n, share = [SIZES[v] for v in scope], rng.choice(bits), zeros * (len(scope) > 1)
        entries = [(rng.getrandbits(n) + 1) * (rng.random() >= share) for _ in range(prod(shape))]
        factors.append((scope, numpy.array(entries, dtype=object).reshape(shape)))
    return factors


def by_definition(factors, kept):
    sums = dict.fromkeys(product(*(range(SIZES[v]) for v in kept)), 0)
    for world in product(*map(range, SIZES)):
        weight = prod(x[tuple(world[v] for v in scope)] for scope, x in factors)
        sums[tuple(world[v] for v in kept)] += weight
    return list(sums.values())


@given(seeds, st.sampled_from([[1, 3], [3, 30, 300]]), st.sampled_from([0, 0.6]))
def test_any_stages_give_the_sums(rng, bits, zeros):
    def any_forms(plan, longest):
        forms = {plan.tree[-1].result: rng.choice(["integers", "last"])}
        for step in reversed(plan.steps):
            inner = ["inner"] * (forms[step.result] != "integers")
            forms |= {k: rng.choice(["integers", "last", *inner]) for k in step[:2]}
        return forms

    factors, kept = drawn(rng, bits, zeros), tuple(rng.sample(range(6), rng.randint(0, 2)))
    bounds = [max(sum(x.flat), 1) for _, x in factors]
    with patch.multiple(stages, _forms=any_forms, _STAGE=0, _FEWEST_SHORT=0):
        assert integer_sums(factors, bounds, kept, SIZES) == by_definition(factors, kept)


@given(seeds)
def test_any_grouping_gives_the_sums_and_the_marginals(rng):
    def any_price(a, b, step):
        return hash((min(a.size, b.size), step.size, step.terms, salt)) % 1000

    factors, salt = drawn(rng, [8], 0.1), rng.random()
    scopes, arrays = zip(*factors, strict=True)
    with patch.object(elimination, "_REGROUPING", -1), patch.object(trees, "_WORTH_A_LOOK", -1):
        some, none = Plan(scopes, (3, 0), SIZES, any_price), Plan(scopes, (), SIZES, any_price)
    assert some.contract(arrays) == by_definition(factors, (3, 0))
    assert list(none.marginals(arrays)[-1].flat) == by_definition(factors, scopes[-1])


def test_a_long_factor_waits_until_the_large_products_are_done():
    scopes, bits = [(0,), (0, 1), (0, 1, 2)], [5000, 10, 10]
    last = Plan(scopes, (2,), [9, 400, 9], stages.price, bits).steps[-1]
    assert 0 in last[:2]


@pytest.mark.parametrize("bits", [0, 22, 600, 1300, 20_000])
def test_remainders_extend_to_more_primes(bits):
    numbers = [0, 1, 2**bits, 2**bits - 1, random.Random(bits).getrandbits(bits + 1) // 2]
    width = prime_width(2 * bits + 50, 1)
    few, many = primes_for(bits, width), primes_for(2 * bits + 50, width)
    remainders = Remainders([Limbs(numpy.array(numbers, object)).residues(Moduli(few))], few)
    assert remainders.integers().tolist() == numbers
    for p, row in zip(many, remainders.residues(Moduli(many)), strict=True):
        assert [int(r) % p for r in row] == [n % p for n in numbers]


def test_a_wide_start_is_in_residues_when_the_whole_is_too_long_for_them():
    wide = [((0, 1), numpy.full((40, 40), 3**50)), ((1, 2), numpy.full((40, 40), 5**50))]
    wide += [((2, 3), numpy.full((40, 40), 1, object)), ((3, 0), numpy.full((40, 40), 1, object))]
    wide += [((0, 2), numpy.full((40, 40), 1, object)), ((1, 3), numpy.full((40, 40), 1, object))]
    factors = [*wide, ((), numpy.array(2**70_000))]
    bounds = [40**4 * 3**50, 5**50, 40, 40, 40, 40, 2**70_000]
    with limits.set(entries=20_000):  # too few for 40^3 integers
        assert integer_sums(factors, bounds, (), [40] * 4) == [40**4 * 15**50 * 2**70_000]


@given(seeds, st.sampled_from([0.3, 0.6, 0.8]))
def test_a_world_is_found_only_if_there_is_one(rng, zeros):
    factors = drawn(rng, [1], zeros)
    assert witnesses.finds_world(factors, SIZES) <= any(by_definition(factors, ()))


def test_the_search_finds_the_one_world_of_a_chain():
    factors = [((v, v + 1), numpy.roll(numpy.eye(3, dtype=bool), 1, 1)) for v in range(4)]
    assert witnesses.finds_world([((4,), numpy.array([False, False, True])), *factors], [3] * 5)


def test_a_world_that_the_search_misses_is_still_possible(monkeypatch):
    monkeypatch.setattr(witnesses, "_REPAIRS", 0)
    described = {"a": flip(), "b": ("a", lambda a: a), "c": ("a", lambda a: not a), "d": flip()}
    for b in True, False:
        assert Network(described).query("d", {"b": b, "c": not b}) == flip()
        with pytest.raises(ZeroProbabilityError):
            Network(described).query("d", {"b": b, "c": b})
