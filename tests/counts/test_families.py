"""The families and what is made of them, against scipy, sympy.stats and truncated sums."""

import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, exp
from sympy import stats as symbolic
from sympy.abc import a, b, k, n, p, q, r, w, z

from exactprob import (
    Distribution,
    Predicate,
    SpaceError,
    TooLargeError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    binomial,
    convolve,
    die,
    flrn,
    geometric,
    negative_binomial,
    point,
    poisson,
    uniform,
)

CHANCES = st.fractions(Fraction(1, 8), Fraction(7, 8), max_denominator=16)
SIZES = st.fractions(Fraction(1, 4), 12, max_denominator=4)
FAMILIES = st.one_of(
    st.tuples(st.just("poisson"), SIZES),
    st.tuples(st.just("geom"), CHANCES),
    st.tuples(st.just("nbinom"), SIZES, CHANCES),
    st.tuples(st.just("binom"), st.integers(1, 12), CHANCES),
)
OURS = {
    "poisson": poisson,
    "geom": geometric,
    "nbinom": negative_binomial,
    "binom": lambda size, chance: binomial(n, chance).subs(n=size),
}
COUNTS = FAMILIES.map(lambda family: OURS[family[0]](*family[1:])) | st.just(uniform([0, 3]))


def same(x, y):
    return sympy.simplify(x - y) == 0


@given(FAMILIES, st.integers(0, 15))
def test_against_scipy(family, count):
    name, *parameters = family
    theirs = getattr(pytest.importorskip("scipy.stats"), name)(*map(float, parameters))
    ours = OURS[name](*parameters)
    found = [ours[count], ours.cdf(count), ours.expectation(), ours.variance(), ours.moment(3)]
    wanted = [theirs.pmf(count), theirs.cdf(count), theirs.mean(), theirs.var(), theirs.moment(3)]
    assert list(map(float, found)) == pytest.approx(wanted, rel=1e-9)
    assert [ours.quantile(x) for x in (0.0131, 0.617)] == list(theirs.ppf([0.0131, 0.617]))
    assert theirs.pmf(ours.modes()[0]) == pytest.approx(max(theirs.pmf(range(200))))


@settings(max_examples=10)
@given(SIZES.map(Rational), CHANCES.map(Rational), st.integers(1, 9))
def test_against_sympy_stats(size, chance, count):
    for ours, theirs in [
        (poisson(size), symbolic.Poisson("X", size)),
        (geometric(chance), symbolic.Geometric("X", chance)),
        (negative_binomial(count, chance), symbolic.NegativeBinomial("X", count, chance)),
    ]:
        assert ours[count] == symbolic.density(theirs)(count)


def test_closed_forms():
    assert poisson(a)[k] == a**k * exp(-a) / sympy.factorial(k)
    assert same(geometric(p).variance(), (1 - p) / p**2)
    assert (binomial(n, p).expectation(), binomial(n, p).variance()) == (n * p, n * p * (1 - p))
    assert same(negative_binomial(r, p).variance(), r * (1 - p) / p**2)
    assert same(poisson(a).moment(4, central=True), a + 3 * a**2)
    assert same(binomial(n, p).pgf(z), (1 - p + p * z) ** n)
    assert same(binomial(3, p).pgf(z), (1 - p + p * z) ** 3)
    assert binomial(n, "2/3").pgf(-1) == Rational(-1, 3) ** n


@pytest.mark.parametrize(
    "omega",
    [
        poisson(a),
        geometric(p),
        negative_binomial(3, p),
        binomial(n, p),
        convolve(geometric(p), geometric("1/2"), geometric("1/2")),
        convolve(poisson(a), die(2)),
        p * geometric(p).thin("1/2") + (1 - p) * die(3),
    ],
    ids=str,
)
def test_a_formula_is_right_at_every_integer(omega):
    values = {a: 2, p: Rational(1, 3), n: 4}
    numeric, entry, cdf = omega.subs(values), omega[k].subs(values), omega.cdf(k).subs(values)
    for i in range(-2, 7):
        assert same(entry.subs(k, i), numeric[i]) and same(cdf.subs(k, i).doit(), numeric.cdf(i))


@settings(max_examples=25)
@given(COUNTS, COUNTS, CHANCES)
def test_operations_are_their_sums(x, y, chance):
    def entries(omega, count):
        return [float(omega[i]) if i in omega else 0.0 for i in range(count)]

    xs, ys, c = entries(x, 6), entries(y, 6), float(chance)
    both, mixed = convolve(x, y), flrn(chance * x + (1 - chance) * y)
    sums = [sum(xs[j] * ys[i - j] for j in range(i + 1)) for i in range(6)]
    assert entries(both, 6) == pytest.approx(sums)
    assert entries(mixed, 6) == pytest.approx(
        [c * u + (1 - c) * v for u, v in zip(xs, ys, strict=True)]
    )
    assert float(both.cdf(5)) == pytest.approx(sum(sums))
    assert both.variance() == x.variance() + y.variance()
    for omega in both, mixed:
        thin = omega.thin(chance)
        assert float(thin[0]) == pytest.approx(float(omega.pgf(1 - chance)))
        assert thin.expectation() == omega.expectation() * Rational(chance)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (poisson(a).thin(p), poisson(a * p)),
        (convolve(poisson(a), poisson(b)), poisson(a + b)),
        (binomial(n, p).thin(q), binomial(n, p * q)),
        (binomial(10, p).thin(q), binomial(10, p * q)),
        (convolve(binomial(n, p), binomial(3, p)), binomial(n + 3, p)),
        (binomial(n, p).subs(n=3), binomial(3, p)),
        (poisson(0), point(0)),
        (convolve(geometric(p), times=3), convolve(point(3), negative_binomial(3, p))),
        (geometric(p), p * point(1) + (1 - p) * convolve(point(1), geometric(p))),
        (w * poisson(a) + (1 - w) * poisson(b), (1 - w) * poisson(b) + w * poisson(a)),
        (flrn(poisson(1) + 2 * poisson(2)), (2 * poisson(2) + poisson(1)) / 3),
    ],
    ids=str,
)
def test_equal(left, right):
    assert left == right and right == left and hash(left) == hash(right)
    assert pickle.loads(pickle.dumps(left)) == right


def test_equal_means_are_not_enough():
    alike = [poisson(2), geometric("1/2"), (poisson(1) + poisson(3)) / 2, point(2)]
    assert [x == y for x in alike for y in alike].count(True) == len(alike)
    assert poisson(z) != poisson(z).thin(z)


def test_events():
    assert poisson(2) | range(3) == Distribution("1/5|0> + 2/5|1> + 2/5|2>")
    assert poisson(2).validity({0, 1}) == 3 * exp(-2)
    assert poisson(2).validity(~Predicate({0})) == 1 - exp(-2)
    assert binomial(n, "1/2").subs(n=3).validity(lambda i: i > 1) == Rational(1, 2)
    assert (poisson(a) | {1, 2}).subs(a=2) == uniform([1, 2])


def test_far_counts():
    assert geometric(1e-6).median() == 693147  # ceil(log(1/2) / log(1 - p))
    assert convolve(poisson(1), point(10**12))[10**12] == exp(-1)
    assert poisson(3).modes() == {2, 3} and geometric(p).mode() == 1


def test_samples():
    draws = geometric("1/4").sample(20_000, seed=1)
    assert [draws.count(i) / 20_000 for i in range(4)] == pytest.approx(
        [0, 1 / 4, 3 / 16, 9 / 64], abs=0.01
    )
    assert poisson(6).thin("1/2").sample(9, seed=2) == poisson(3).sample(9, seed=2)


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: poisson(-1), WeightError, "negative"),
        (lambda: geometric(0), WeightError, "above 0"),
        (lambda: negative_binomial(2, 2), WeightError, "from 0 to 1"),
        (lambda: poisson(a).subs(a=-1), WeightError, "a >= 0"),
        (lambda: geometric(p).subs(p=0), ZeroProbabilityError, "p != 0"),
        (lambda: binomial(n, p).subs(n="5/2"), WeightError, "whole number"),
        (lambda: poisson(a).thin(p).subs(p=2), WeightError, "1 - p"),
        (lambda: (poisson(a) | {1, 2}).subs(a=0), ZeroProbabilityError, "!= 0"),
        (lambda: poisson(1)["one"], SpaceError, "not one of the counts"),
        (lambda: poisson(1)[2.5], SpaceError, "not one of the counts"),
        (lambda: convolve(poisson(1), point(-1)), SpaceError, "not one of the counts"),
        (lambda: geometric("1/2").pgf(2), WeightError, "diverges"),
        (lambda: geometric(p).pgf(2), WeightError, "depends on p"),
        (lambda: binomial(20_000, 0.3).thin(0.5), TooLargeError, "thinning"),
        (lambda: (poisson(1) + poisson(2)).variance(), WeightError, "convolve"),
        (lambda: poisson(1) | (lambda i: i > 0), UsageError, "cdf"),
        (lambda: poisson(1) | ~Predicate({0}), UsageError, "infinite sum"),
        (lambda: poisson(1).entropy(), UsageError, "infinite sum"),
        (lambda: sum(poisson(1)), UsageError, "infinite sum"),
        (lambda: len(poisson(1)), UsageError, "infinite sum"),
        (lambda: convolve(poisson(1), geometric(p))[k], UsageError, "no closed form"),
        (lambda: poisson(1).quantile(1), WeightError, "never reaches 1"),
        (lambda: poisson(a).median(), WeightError, "depends on a"),
        (lambda: poisson(a).sample(), WeightError, "depends on a"),
        (lambda: poisson(1)[10**9], TooLargeError, "limits"),
        (lambda: poisson(10**7).median(), TooLargeError, "limits"),
    ],
)
def test_refusals(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


@pytest.mark.parametrize(
    "omega",
    [
        poisson("1/3"),
        poisson(400),
        poisson(sympy.sqrt(50)),
        negative_binomial(1, "1/2"),
        negative_binomial(60, "2/7"),
        negative_binomial("5/2", "1/9"),
    ],
)
def test_quantiles_and_runs_of_entries_agree_with_single_values(omega):
    for level in map(Rational, ["1e-30", "1e-9", "1/7", "1/2", "3/4", "0.999", "0.999999999999"]):
        found = omega.quantile(level)
        assert omega.cdf(found - 1) < level <= omega.cdf(found)
    counts = [*range(300, 306), 310]
    assert [omega.restricted(counts)[j] for j in counts] == [omega[j] for j in counts]
