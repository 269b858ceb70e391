"""Draws against the urn itself, simulated one ball at a time in plain Fractions."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import permutations, product
from math import comb

import pytest
import reference as ref
from attempting import attempt
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, factorial, sqrt, symbols

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    SpaceError,
    TooLargeError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    accumulation,
    arrangement,
    binomial,
    convolve,
    copy_channel,
    dice,
    die,
    discard,
    draw_delete,
    flatten,
    flip,
    flrn,
    hypergeometric,
    identity,
    iid,
    limits,
    multinomial,
    multiset_coefficient,
    multisets,
    point,
    polya,
    projection,
    swap,
    tupled,
    uniform,
)

a, b, p = symbols("a b p")
URNS = ref.tables("RGBY", st.integers(0, 4)).filter(lambda urn: any(urn.values()))
SIZES = st.integers(0, 4)


def one_by_one(urn, k, step):
    found = defaultdict(Fraction)
    for order in product(urn, repeat=k):
        left, chance = dict(urn), Fraction(1)
        for ball in order:
            chance *= Fraction(left[ball]) / sum(left.values())
            left[ball] += step
            if not chance:
                break
        found[Multiset(Counter(order))] += chance
    return ref.nonzero(found)


@given(ref.states(ref.X), SIZES)
def test_multinomial(omega, k):
    assert ref.plain(multinomial(omega, k)) == one_by_one(omega, k, 0)


@given(URNS, SIZES)
def test_hypergeometric(urn, k):
    if k > sum(urn.values()):
        with pytest.raises(WeightError, match="draw fewer"):
            hypergeometric(urn, k)
        return
    expected = one_by_one(urn, k, -1)
    assert ref.plain(hypergeometric(urn, k)) == expected
    with limits.set(outcomes=max(len(expected), 4)):  # the count made beforehand is exact
        assert len(hypergeometric(urn, k)) == len(expected)
    if len(expected) > 4:
        with limits.set(outcomes=len(expected) - 1), pytest.raises(TooLargeError):
            hypergeometric(urn, k)


@given(st.one_of(URNS, ref.tables(ref.X).filter(lambda urn: any(urn.values()))), SIZES)
def test_polya(urn, k):
    assert ref.plain(polya(urn, k)) == one_by_one(urn, k, 1)


@pytest.mark.parametrize("draw", [hypergeometric, polya, lambda urn, k: multinomial(flrn(urn), k)])
@pytest.mark.parametrize("third", [0, 2, a / (b + 1)])
def test_symbolic_urns_obey_the_substitution_law(draw, third):
    urn = Multiset({"R": a, "B": b, "G": third})
    general, agreed = draw(urn, 3), 0
    for x, y in product([0, 1, 2, 4, Rational(1, 2), -1], repeat=2):
        first = attempt(lambda: draw(urn.subs(a=x, b=y), 3))  # noqa: B023
        assert attempt(general.subs, a=x, b=y) == first
        agreed += first is not None
    assert agreed >= 4


def test_irrational_weights():
    r = sqrt(2) / 2
    assert multinomial(flip(r), 2)[Multiset({True: 1, False: 1})] == sqrt(2) - 1
    assert polya({"R": r, "B": 1 - r}, 2).map(len)[2] == sqrt(2) / 2 - Rational(1, 2)


def test_a_draw_that_cannot_happen_has_probability_zero():
    assert hypergeometric("2|R> + 3|B>", 3)[Multiset("3|R>")] == 0
    assert multinomial("1|H> + 0|T>", 2)[Multiset("2|T>")] == 0
    assert binomial(3, 1)[0] == 0
    with pytest.raises(SpaceError):
        multinomial("1|H> + 0|T>", 2)[Multiset("3|H>")]


def test_large_urns_cost_only_their_draws():
    hands = hypergeometric(dict.fromkeys(range(13), 4), 5)
    assert hands.validity(lambda hand: sorted(hand.values()) == [2, 3]) == Rational(6, 4165)
    assert len(hypergeometric({"a": 10**9, "b": 2}, 10**9)) == 3
    assert hypergeometric({"a": 10**30, "b": 10**30}, 2).map(len)[2] == Rational(
        10**30, 2 * 10**30 - 1
    )


@pytest.mark.parametrize(
    "request_",
    [
        lambda: multinomial(uniform(range(100)), 100),
        lambda: multinomial(flip(), 10**12),
        lambda: multinomial(flip("1/3"), 500_000).items(),
        lambda: hypergeometric(dict.fromkeys(range(52), 1), 5),
        lambda: hypergeometric({"a": 10**9, "b": 10**9, "c": 3}, 10**9),
        lambda: polya({"a": a, "b": b}, 1000),
        lambda: polya({"a": 0.5}, 10**9),
        lambda: multisets(range(10**5), 10**100),
        lambda: binomial(10**9, "1/2"),
        lambda: iid(flip(), 30),
        lambda: iid(point(1), 10**9),
        lambda: iid(identity("ab"), 10**9),
        lambda: accumulation("ab", 40),
        lambda: arrangement("20|a> + 20|b>"),
        lambda: arrangement({"a": 10**12}),
        lambda: copy_channel("ab", 10**12),
        lambda: multiset_coefficient({"a": 10**12, "b": 10**12}),
        lambda: dice(10**9),
        lambda: dice(100_000),
        lambda: convolve(flip(p), times=10**5),
        lambda: die().sample(10**12),
    ],
)
def test_too_much_is_refused_before_it_is_built(request_):
    with pytest.raises(TooLargeError):
        request_()


def test_draws_as_channels():
    e = Channel({0: flip("1/3"), 1: flip(p)})
    assert multinomial(e, 3) == Channel({x: multinomial(e(x), 3) for x in e})
    assert iid(e, 3) == tupled(e, e, e)
    assert multinomial([flip("1/3"), flip()], 2)(flip()) == multinomial(flip(), 2)
    urns = multisets("RGB", 4)
    twice = draw_delete(multisets("RGB", 3)) >> draw_delete(urns)
    assert twice == hypergeometric(urns, 2)
    assert polya(urns, 2)(Multiset("3|R> + 1|G>")) == polya("3|R> + 1|G>", 2)


def test_a_channel_knows_the_draws_that_no_row_makes():
    draws = multinomial(identity("ab"), 2)
    assert draws.codomain == multisets("ab", 2)
    assert draws.dagger(uniform("ab")).undefined == [Multiset("1|a> + 1|b>")]


def test_a_channel_of_draws_keeps_gaps_and_conditions():
    back = Channel({0: "1|a> + 0|b> + 0|c>", 1: "1|b>"}).dagger(flip(p, [0, 1]))
    draws = multinomial(back, 2)
    assert draws.undefined == {"c"}
    assert draws.subs(p=0).undefined == {"a", "c"}
    with pytest.raises(WeightError):
        draws.subs(p=2)


@given(ref.states(ref.X), st.integers(0, 3))
def test_accumulation_and_arrangement(omega, k):
    copies, draws = iid(omega, k), multinomial(omega, k)
    assert accumulation(ref.X, k) >> copies == draws
    assert arrangement(multisets(ref.X, k)) >> draws == copies
    assert flatten(draws) == k * Multiset(omega)


def test_sequences_of_tuples_stay_flat():
    pair = flip("1/3") @ die(2)
    assert iid(pair, 2) == pair @ pair
    assert accumulation(pair.outcomes, 2) >> iid(pair, 2) == multinomial(pair, 2)
    assert arrangement(multisets(pair.outcomes, 2)) >> multinomial(pair, 2) == pair @ pair


@given(ref.tables("abc", st.integers(0, 2)))
def test_the_coefficient_counts_the_arrangements(phi):
    orders = set(permutations(Counter(phi).elements()))
    assert multiset_coefficient(phi) == len(orders) == len(arrangement(phi))


def test_symbolic_coefficient():
    assert multiset_coefficient({"H": a, "T": 2}) == factorial(a + 2) / (2 * factorial(a))


def test_flrn_is_not_a_map_of_monads():
    nested = Multiset({Multiset("1|a>"): 1, Multiset("1|a> + 2|b>"): 1})
    assert flrn(flatten(nested)) == Distribution("1/2|a> + 1/2|b>")
    learned = flatten(flrn(nested).map(flrn))
    assert isinstance(learned, Distribution)
    assert learned == Distribution("2/3|a> + 1/3|b>")


@given(st.integers(0, 9), st.fractions(0, 1, max_denominator=9))
def test_binomial(n, r):
    expected = {k: comb(n, k) * r**k * (1 - r) ** (n - k) for k in range(n + 1)}
    assert ref.plain(binomial(n, r)) == ref.nonzero(expected)
    assert binomial(n, p).subs(p=r) == binomial(n, r) == convolve(flip(p), times=n).subs(p=r)


NUMBERS = st.one_of(st.integers(-4, 4), st.fractions(-2, 2, max_denominator=4), st.just(10**9))
NUMERIC = st.lists(NUMBERS, min_size=1, max_size=4, unique=True).flatmap(ref.states)


@given(NUMERIC, NUMERIC, st.integers(0, 2))
def test_convolve(first, second, times):
    expected = defaultdict(Fraction)
    for terms in product(*[first.items(), second.items()] * times):
        expected[sum(x for x, _ in terms)] += ref.prod(w for _, w in terms)
    assert convolve(first, second, times=times) == Distribution(expected)


def test_two_hundred_dice():
    ways = sum((-1) ** j * comb(200, j) * comb(699 - 6 * j, 199) for j in range(84))
    total = dice(200)
    assert total[700] == Rational(ways, 6**200)
    assert (total.expectation(), total.variance()) == (700, 200 * Rational(35, 12))


def test_wiring():
    first, second = flip(p), die(3) @ die(2)
    joint, X, Y = first @ second, first.outcomes, second.outcomes
    assert swap(X, Y) >> joint == second @ first
    assert (identity(X) @ discard(Y)) >> joint == first
    assert projection(joint.outcomes, 2, 0) >> joint == die(2) @ first
    assert copy_channel(X, 3) >> first == Distribution({(True,) * 3: p, (False,) * 3: 1 - p})
    assert (copy_channel(X) >> first)[True, False] == 0
    assert (identity(X) @ discard(X)) >> copy_channel(X) == identity(X)
    assert copy_channel(range(500)) >> die() == die().map(lambda x: (x, x))


@pytest.mark.parametrize(
    ("request_", "error", "message"),
    [
        (lambda: flip(1.5), WeightError, "more than 1"),
        (lambda: flip(p).subs(p=2), WeightError, "negative"),
        (lambda: flip(0.5, {"H", "T"}), SpaceError, "in order"),
        (lambda: binomial(2.5, p), UsageError, "whole number"),
        (lambda: binomial(-1, p), UsageError, "whole number"),
        (lambda: multinomial("2|a> + 1|b>", 2), WeightError, "flrn"),
        (lambda: hypergeometric("1/2|a> + 5|b>", 1), WeightError, "count of a is 1/2"),
        (lambda: polya("0", 1), ZeroProbabilityError, "empty"),
        (lambda: draw_delete("0"), ZeroProbabilityError, "empty"),
        (lambda: convolve(uniform("ab")), UsageError, "a is not a number"),
        (lambda: convolve(uniform([sqrt(2), 1])), UsageError, r"\.map"),
        (lambda: flatten(die()), UsageError, "multisets"),
    ],
)
def test_mistakes(request_, error, message):
    with pytest.raises(error, match=message):
        request_()


_SHORT = st.dictionaries(st.integers(-2, 3), st.integers(0, 999), min_size=1, max_size=3)


@given(st.lists(_SHORT, min_size=2, max_size=3), st.integers(1, 4))
def test_a_sum_of_short_distributions_with_long_weights(parts, times):
    """These are multiplied by a recurrence."""
    parts = [{x: (w + 2) ** 400 + x for x, w in part.items()} for part in parts]
    expected = Counter({0: 1})
    for part in parts * times:
        before, expected = expected, Counter()
        for (x, v), (y, w) in product(before.items(), part.items()):
            expected[x + y] += v * w
    assert convolve(*map(flrn, parts), times=times) == flrn(dict(expected))
