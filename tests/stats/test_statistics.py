"""Moments, order, samples, independence and information."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
import reference as ref
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, log, oo, sqrt, symbols

from exactprob import (
    Channel,
    Distribution,
    Predicate,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    binomial,
    copy_channel,
    die,
    flip,
    flrn,
    identity,
    kl,
    load,
    ml,
    multinomial,
    mutual_information,
    point,
    save,
    total_variation,
    tupled,
    uniform,
)

p, q, h = symbols("p q h")
HALF = Rational(1, 2)
NUMBERS = (-2, 0, Fraction(1, 3), 5)
SMALL = st.sampled_from([0, 0, 1, 1, 2, 3])


def small_states(outcomes):
    return ref.tables(list(outcomes), SMALL).filter(lambda t: any(t.values())).map(ref.flrn)


def mean(omega, f):
    return sum(w * f(x) for x, w in omega.items())


@given(ref.states(NUMBERS), st.integers(0, 4))
def test_moments(omega, k):
    state, centre = Distribution(omega), mean(omega, lambda x: x)
    assert state.expectation() == centre
    assert state.moment(k) == mean(omega, lambda x: x**k)
    assert state.moment(k, central=True) == mean(omega, lambda x: (x - centre) ** k)
    assert state.variance(lambda x: -3 * x) == 9 * mean(omega, lambda x: (x - centre) ** 2)


@given(small_states(product(NUMBERS, (0, 1))))
def test_covariance_and_correlation(omega):
    def covariance(i, j):
        a, b = mean(omega, lambda x: x[i]), mean(omega, lambda x: x[j])
        return mean(omega, lambda x: (x[i] - a) * (x[j] - b))

    joint = Distribution(omega, axes=["u", "v"])
    assert joint.covariance() == joint.covariance("v", lambda u, v: u) == covariance(0, 1)
    if spread := covariance(0, 0) * covariance(1, 1):
        assert float(joint.correlation()) == pytest.approx(covariance(0, 1) / math.sqrt(spread))
        assert joint.standard_deviation(0) ** 2 == covariance(0, 0)
    else:
        with pytest.raises(ZeroProbabilityError, match="constant"):
            joint.correlation()


def test_random_variables_of_every_kind():
    coin = flip(p, "HT")
    for f in {"H"}, {"H": 1, "T": 0}, "1|H>", Predicate("1|H>"), lambda x: x == "H":
        assert coin.expectation(f) == p
    assert coin.expectation({"H": "1/p", "T": 0}) == sympy.Piecewise((1, sympy.Ne(p, 0)))
    assert uniform([h, 3 * h]).variance() == h**2
    assert Distribution({0: 0, 2: 1}).expectation(lambda x: 1 / x) == HALF
    assert (die() @ coin).expectation(0) == Rational(7, 2)
    assert binomial(30, p).variance() == 30 * p * (1 - p)


@pytest.mark.parametrize("f", [None, lambda x: x, str.lower])
def test_a_label_is_never_read_as_a_symbol(f):
    with pytest.raises(UsageError, match="not a number"):
        uniform("HT").expectation(f)


@given(small_states(NUMBERS), st.fractions(0, 1, max_denominator=6).filter(bool))
def test_order(omega, level):
    state = Distribution(omega)
    cdf = {x: sum(w for y, w in omega.items() if y <= x) for x in NUMBERS}
    assert state.cdf().items(zeros=True) == list(cdf.items())
    assert all(state.cdf(x + Fraction(1, 9)) == state.cdf(x) == cdf[x] for x in NUMBERS)
    assert state.quantile(level) == min(x for x in NUMBERS if cdf[x] >= level)
    assert state.modes() == {x for x, w in omega.items() if w == max(omega.values())}


def test_a_tie_is_not_broken():
    assert binomial(3, HALF).modes() == {1, 2}
    with pytest.raises(WeightError, match=r"\{1, 2\} tie"):
        binomial(3, HALF).mode()
    near = Rational(1, 10**60)
    assert flip(HALF - near).mode() is False


def test_comparisons_that_hold_for_every_value():
    assert flrn({"a": h + 1, "b": h, "c": h + 1}).modes() == {"a", "c"}
    assert Distribution({"a": p / 3, "b": (1 - p) / 3, "c": "2/3"}).mode() == "c"
    assert flrn({"a": sqrt(8), "b": 2 * sqrt(2), "c": "2.8"}).modes() == {"a", "b"}
    assert uniform([sqrt(2), 1, 3]).median() == sqrt(2)
    assert binomial(2, p).cdf(1).expand() == 1 - p**2


@pytest.mark.parametrize(
    "question",
    [
        lambda: flip(p).mode(),
        lambda: flrn({"a": p, "b": 2 * p, "c": 1}).modes(),
        lambda: flip(p).median(),
        lambda: flip(p).sample(3),
        lambda: die().cdf(p),
        lambda: uniform([p, 1]).cdf(),
        lambda: (copy_channel([0, 1]) >> flip(p, [0, 1])).is_independent(),
        lambda: Channel({0: flip(p, [0, 1]), 1: "1|1>"}).closed_classes(),
    ],
)
def test_a_question_that_depends_on_a_symbol_says_so(question):
    with pytest.raises(WeightError, match="depends on p"):
        question()


def test_a_billion_observations():
    e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    posterior = ml({"H": 550_339_713, "T": 449_660_287}, e)  # 0.4784 for coin 0
    assert posterior.mode() == 1
    assert posterior.sample(4000, seed=0).count(0) / 4000 == pytest.approx(0.4784, abs=0.025)
    assert ml({"H": 10**9}, e).sample(5, seed=0) == [0] * 5


class Digits(random.Random):
    """The uniform number whose decimal digits are given."""

    def __init__(self, digits):
        self.digits = digits

    def randrange(self, stop):
        size = len(str(stop)) - 1
        chunk, self.digits = self.digits[:size], self.digits[size:]
        return int(chunk.ljust(size, "5"))


@pytest.mark.parametrize("edge", [Rational(1, 3), sqrt(2) / 2, Rational(1, 10**50)])
def test_samples_split_the_unit_interval_exactly(edge):
    below = int(sympy.floor(edge * 10**90))
    coin = flip(edge, "ab")
    assert coin.sample(seed=Digits(f"{below - 1:090}")) == "a"
    assert coin.sample(seed=Digits(f"{below + 1:090}")) == "b"


def test_samples():
    omega = Distribution("1/2|a> + 0|z> + 1/3|b> + 1/6|c>")
    draws = omega.sample(6000, seed=7)
    assert draws == Distribution("1/6|c> + 1/3|b> + 1/2|a>").sample(6000, seed=7)
    assert draws != omega.sample(6000, seed=8)
    assert Counter(draws) == pytest.approx({"a": 3000, "b": 2000, "c": 1000}, abs=130)
    assert omega.sample(0) == []
    assert multinomial(omega, 3).sample(seed="text").total == 3


def marginal(omega, *axes):
    found = Counter()
    for x, w in omega.items():
        found[tuple(x[i] for i in axes)] += w
    return found


def bits(omega):
    return -sum(w * math.log2(w) for w in omega.values() if w)


CUBE = list(product((0, 1), repeat=3))
FORKS = st.tuples(*[small_states((0, 1))] * 5).map(
    lambda s: {(x, y, z): s[0][z] * s[1 + z][x] * s[3 + z][y] for x, y, z in CUBE}
)


@given(st.one_of(small_states(CUBE), FORKS))
def test_independence_and_mutual_information(omega):
    joint = Distribution(omega, axes=["x", "y", "z"])
    xz, yz, z, xy = (marginal(omega, *axes) for axes in [(0, 2), (1, 2), (2,), (0, 1)])
    independent = all(omega[i, j, k] * z[k,] == xz[i, k] * yz[j, k] for i, j, k in CUBE)
    shared = mutual_information(joint, "x", "y", given="z", base=2)
    assert joint.is_independent(given="z") == independent == (shared == 0)
    assert float(shared) == pytest.approx(bits(xz) + bits(yz) - bits(z) - bits(omega), abs=1e-9)
    assert joint.is_independent(["x", "y"]) == all(omega[x] == xy[x[:2]] * z[x[2:]] for x in CUBE)
    assert float(joint.entropy(2, given="z")) == pytest.approx(bits(omega) - bits(z), abs=1e-9)


def test_symbolic_independence():
    e = Channel({True: flip(q), False: flip(h)})
    fork = tupled(e, e, identity([True, False])) >> flip(p)
    assert fork.is_independent(0, 1, given=2)
    assert mutual_information(fork, 0, 1, given=2) == 0
    assert not fork.is_independent(0, 1, identically=True)
    assert not ((copy_channel("ab") >> uniform("ab")) @ flip(p)).is_independent(0, 1)


@given(small_states("abcd"), small_states("abcd"))
def test_distances(a, b):
    assert total_variation(a, b) == sum(abs(a[x] - b[x]) for x in a) / 2
    if any(a[x] and not b[x] for x in a):
        assert kl(a, b) == kl(a, ref.nonzero(b), base=2) == oo
    else:
        expected = sum(w * math.log(w / b[x]) for x, w in a.items() if w)
        assert float(kl(a, b)) == pytest.approx(expected, abs=1e-12)
        assert (kl(a, b) == 0) == (a == b)


def test_logarithms_have_one_form():
    assert uniform(range(8)).entropy(base=2) == 3
    assert uniform(range(1000)).entropy(base=10) == 3
    assert uniform(range(8)).entropy(base=4) == Rational(3, 2)
    assert die().entropy() == die().entropy(sympy.E) == log(2) + log(3)
    assert (die() @ flip("1/5")).entropy() == die().entropy() + flip("1/5").entropy()
    assert point("a").entropy() == 0
    with pytest.raises(WeightError, match="base 1"):
        die().entropy(base=1)


def coins(r, s):
    return tupled(identity([True, False]), Channel({True: flip(s), False: flip(0)})) >> flip(r)


@pytest.mark.parametrize(
    "measure",
    [
        lambda r, s: coins(r, s).entropy(base=2),
        lambda r, s: coins(r, s).entropy(given=1),
        lambda r, s: mutual_information(coins(r, s)),
        lambda r, s: kl(flip(r), flip(s)),
        lambda r, s: kl(flip(r * s), flip(r**2)),
        lambda r, s: kl(flip(r), flip(0)) + kl(flip(HALF), flip(s)),
        lambda r, s: total_variation(coins(r, s), coins(s, r)),
    ],
)
def test_information_obeys_the_substitution_law_on_the_boundary_too(measure):
    general = measure(p, q)
    for r, s in product([0, Rational(1, 3), 1], repeat=2):
        expected = float(measure(r, s))
        for late in general.subs(p, r).subs(q, s), general.subs(q, s).subs(p, r):
            assert float(late) == pytest.approx(expected, abs=1e-12)


def test_a_symbolic_entropy_works_as_the_plain_formula():
    entropy, plain = flip(p).entropy(), -p * log(p) - (1 - p) * log(1 - p)
    assert entropy.doit() == plain
    assert (str(entropy), sympy.latex(entropy)) == (str(plain), sympy.latex(plain))
    assert sympy.simplify(entropy - plain) == 0
    assert sympy.solve(entropy.diff(p), p) == [HALF]
    assert sympy.lambdify(p, entropy, "math")(0.5) == pytest.approx(math.log(2))
    assert entropy.subs(p, Rational(1, 6)) == flip("1/6").entropy()
    assert sympy.solve(kl(flip(p), flip(q)).diff(q), q) == [p]


def test_saved_information_keeps_its_value_on_the_boundary(tmp_path):
    values = [flip(p).entropy(), kl(flip(p), flip(q)), kl(flip(p), flip(0)), kl(flip(), flip(0))]
    save(values, tmp_path / "information.json")
    loaded = load(tmp_path / "information.json")
    assert loaded == values
    assert [value.subs({p: 0, q: 0}) for value in loaded] == [0, 0, 0, oo]
