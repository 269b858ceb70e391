"""Long draws from two colours answer without their entries, as if they had them."""

import pickle
from fractions import Fraction
from math import comb

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exactprob import (
    Distribution,
    Multiset,
    TooLargeError,
    binomial,
    flatten,
    hypergeometric,
    multinomial,
    polya,
)


def reds(draws):
    return draws.map(lambda draw: draw["R"])


def by_formula(kind, a, b, n):
    if kind == "replace":
        ways = {k: comb(n, k) * a**k * b ** (n - k) for k in range(n + 1)}
        return binomial(n, Fraction(a, a + b)), ways
    if kind == "remove":
        ways = {k: comb(a, k) * comb(b, n - k) for k in range(n + 1)}
        return reds(hypergeometric({"R": a, "B": b}, n)), ways
    ways = {k: comb(a + k - 1, k) * comb(b + n - k - 1, n - k) for k in range(n + 1)}
    return reds(polya({"R": a, "B": b}, n)), ways


@settings(max_examples=12)
@given(
    st.sampled_from(["replace", "remove", "double"]),
    st.integers(260, 700),
    st.integers(260, 700),
    st.integers(500, 520),
    st.fractions(Fraction(1, 50), 1, max_denominator=50),
)
def test_each_answer_is_that_of_the_listed_weights(kind, a, b, n, level):
    lazy, ways = by_formula(kind, a, b, n)
    whole = sum(ways.values())
    listed = Distribution({k: Fraction(w, whole) for k, w in ways.items() if w})
    k = listed.quantile(level)
    for ask in (
        lambda d: (d[k], len(d), k in d, d.modes(), d.quantile(level), d.quantile(d.cdf(k))),
        lambda d: (d.cdf(k), d.cdf(-1), d.cdf(n), d.validity(lambda x: x % 3 == 1)),
        lambda d: (d.variance(), d.moment(3, central=True), d.expectation(lambda x: abs(x - k))),
        lambda d: d.expectation(lambda x: sympy.Rational(1, x + 1)),
        lambda d: d.map(lambda x: x > k),
        lambda d: (d.sample(50, seed=n), (d | (lambda x: x >= k)).sample(20, seed=a)),
        lambda d: ((tail := d | (lambda x: x >= k)).expectation(), tail.median(), tail),
        lambda d: pickle.loads(pickle.dumps(d)),
    ):
        assert ask(lazy) == ask(listed)


def test_a_large_binomial():
    assert float(binomial(25000, "3/10").cdf(7500)) == pytest.approx(0.50311997219)
    large = binomial(100_000, "3/10")
    assert (large.expectation(), large.variance(), large.mode()) == (30000, 21000, 30000)
    assert large.cdf(1) == sympy.Rational(7, 10) ** 99_999 * sympy.Rational(300_007, 10)
    draws = large.sample(400, seed=1)  # their mean has a standard deviation of 7.2
    assert abs(sum(draws) / 400 - 30000) < 30 and len(set(draws)) > 100
    assert repr(large).endswith("|100000>")
    for listing in str, Distribution.items, Distribution.decimal, Distribution.entropy:
        with pytest.raises(TooLargeError, match="listing this draw"):
            listing(large)


def test_a_large_sample():
    sample = hypergeometric({"R": 5, "B": 1_999_995}, 20_000)
    none = Fraction(comb(1_980_000, 5), comb(2_000_000, 5))
    assert sample[Multiset({"B": 20_000})] == none
    assert flatten(sample) == Multiset({"R": "1/20", "B": "399999/20"})
    assert flatten(multinomial("1/4|R> + 3/4|B>", 50_000)) == Multiset("12500|R> + 37500|B>")


def test_a_symbolic_chance():
    p = sympy.Symbol("p")
    large = binomial(100_000, p)
    assert large.variance() == 100_000 * p * (1 - p)
    assert large[1] == 100_000 * p * (1 - p) ** 99_999
    assert large.validity({0, 1}) == large[0] + large[1]
    assert binomial(500, p).subs(p="1/3") == binomial(500, "1/3")


def test_a_sample_where_the_weights_are_short_decimals():
    assert set((binomial(999, "1/2") | {499, 500}).sample(30, seed=1)) == {499, 500}
