"""The cdf and the quantiles of a belief, against mpmath and scipy."""

from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, sqrt
from sympy.abc import a, b, q, x

from exactprob import (
    Beta,
    Channel,
    Dirichlet,
    DirichletMixture,
    SpaceError,
    WeightError,
    flip,
    load,
    save,
)
from exactprob.learning.dirichlet.beta_functions import BetaQuantile

COUNTS = st.integers(1, 70) | st.fractions(Fraction(1, 4), 40, max_denominator=4)
LEVELS = st.fractions(Fraction(1, 100), Fraction(99, 100), max_denominator=100)


def reference(belief, at):
    """The cdf to 50 digits, from mpmath's incomplete beta function."""
    with mpmath.workdps(90):
        end, value = mpmath.mpf(sympy.N(at, 80)), 0
        for part, weight in belief.components.items():
            counts = (mpmath.mpf(c.p) / c.q for c in part.counts.values())
            value += mpmath.betainc(*counts, 0, end, regularized=True) * weight.p / weight.q
        return sympy.Float(value, 50)


@settings(max_examples=40)
@given(COUNTS, COUNTS, COUNTS, st.sampled_from([0, Fraction(1, 3)]), LEVELS)
def test_digits(first, second, third, share, level):
    belief = DirichletMixture({Beta(first, second): 1 - share, Beta(third, 71): share})
    assert abs(belief.cdf(level).n(40) / reference(belief, level) - 1) < 1e-38
    assert abs(reference(belief, belief.quantile(level)) - Rational(level)) < 1e-40


@pytest.mark.parametrize(
    "counts", [(3000.5, 7000.5), (3000, 7000), (0.5, 20000.5), (0.01, 0.02), (4e6, 6e6), (5000, 1)]
)
def test_large_and_small_counts(counts):
    theirs, belief = pytest.importorskip("scipy.stats").beta(*counts), Beta(*counts)
    assert list(map(float, belief.interval(0.95))) == pytest.approx(theirs.interval(0.95), 1e-9, 0)
    assert float(belief.cdf(0.3)) == pytest.approx(theirs.cdf(0.3), 1e-9, 1e-300)


def test_closed_forms():
    assert Beta(2, 1).interval("95%") == (sqrt(Rational(1, 40)), sqrt(Rational(39, 40)))
    assert sympy.expand(Beta(2, 3).cdf(x)) == sympy.integrate(Beta(2, 3).density(), x)
    assert (Beta(a, 1).cdf(x), Beta(2, 1).quantile(q)) == (x**a, sqrt(q))
    assert Beta(a, b).cdf(x).subs({a: 2, b: 2, x: Rational(1, 3)}) == Rational(7, 27)
    assert Beta(0.5, 0.5).cdf("1/4") == Rational(1, 3)
    assert Beta(70.5, 70.5).quantile(0.5) == Rational(1, 2)
    assert Beta(300, 200).quantile(Beta(300, 200).cdf("4/7")) == Rational(4, 7)
    assert Beta(2.5, 3.5).cdf(Beta(2.5, 3.5).quantile(0.1)) == Rational(1, 10)
    assert DirichletMixture({Beta(1, 1): 0.5, Beta(2, 1): 0.5}).quantile(0.5) == (sqrt(5) - 1) / 2
    assert (Beta(2, 3).cdf(-1), Beta(2, 3).cdf(2), Beta(2, 3).interval(1)) == (0, 1, (0, 1))


def test_a_formula_in_x():
    belief = Beta(2.5, 3.5)
    assert sympy.simplify(belief.cdf(x).diff(x) - belief.density()) == 0
    at = float(reference(belief, 0.25))
    assert float(belief.cdf(x).subs(x, 0.25)) == pytest.approx(at)
    assert abs(Beta(1500, 2.5).cdf(0.999).n(30) - reference(Beta(1500, 2.5), "0.999")) < 1e-29
    pytest.importorskip("scipy")
    assert sympy.lambdify(x, belief.cdf(x), "scipy")(0.25) == pytest.approx(at)


def test_a_far_tail_keeps_its_digits():
    far = Rational(1, 10**200)
    assert float(Beta(1, 2).quantile(far) / far) == pytest.approx(0.5)
    assert float(Beta(2, 0.5).cdf(far) / far**2) == pytest.approx(0.375)


def test_a_posterior_along_a_channel():
    coins = Channel({0: "3/5|H> + 2/5|T>", 1: "1/5|H> + 4/5|T>"})
    for prior in 1, "1/2":
        posterior = Dirichlet({0: prior, 1: prior}).update("30|H> + 30|T>", along=coins)
        assert abs(posterior.cdf(0.7).n(40) - reference(posterior, Rational(7, 10))) < 1e-38
        assert abs(reference(posterior, posterior.interval(0.5)[1]) - 0.75) < 1e-38


def test_one_outcome_of_several():
    belief = Dirichlet("2|a> + 1|b> + 3|c>")
    assert belief.quantile(0.3, outcome="c") == Beta(3, 3).quantile(0.3)
    with pytest.raises(SpaceError, match="outcome="):
        belief.cdf(0.5)
    with pytest.raises(WeightError, match="from 0 to 1"):
        belief.interval(95, "a")


def test_a_quantile_is_a_weight(tmp_path):
    coin = flip(Beta(2000, 3000).quantile(0.5))
    save(coin, tmp_path / "coin.json")
    assert load(tmp_path / "coin.json") == coin
    assert coin.decimal(3) == "0.400|True> + 0.600|False>"


def test_a_light_component_decides_a_far_tail():
    light = sympy.Rational(1, 10**200)
    mixture = 1, 1, light, 2000, 2000, 1 - light
    # Near 0 the cdf is light * x, and the heavy component is symmetric about 1/2.
    assert float(BetaQuantile(light / 10, *mixture)) == pytest.approx(0.1, rel=1e-14)
    assert float(BetaQuantile(sympy.S.Half, *mixture)) == 0.5
