"""Bayesian learning against sums over every hidden sequence, and against integrals."""

import pickle
from collections import defaultdict
from fractions import Fraction
from itertools import pairwise, product

import pytest
import reference as ref
import sympy
from attempting import attempt
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, integrate, symbols

from exactprob import (
    Beta,
    Channel,
    Dirichlet,
    DirichletMixture,
    ExactProbError,
    Multiset,
    ParseError,
    SpaceError,
    TooLargeError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    flatten,
    flip,
    flrn,
    hypergeometric,
    load,
    multinomial,
    point,
    save,
)

a, b, h, p, x, y = symbols("a b h p x y")
COINS = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
PRIORS = ref.tables(ref.X, st.fractions(0, 4, max_denominator=3).filter(bool))
ROWS = ref.tables("HT", st.integers(0, 3)).filter(lambda t: any(t.values())).map(ref.flrn)
SEEN = st.lists(st.sampled_from("HT"), max_size=4)


def by_hidden_sequences(alpha, e, seen):
    """The probability of the observations together with each vector of final pseudo-counts."""
    found = defaultdict(Fraction)
    for hidden in product(alpha, repeat=len(seen)):
        counts, chance = dict(alpha), Fraction(1)
        for cause, observation in zip(hidden, seen, strict=True):
            chance *= counts[cause] / sum(counts.values()) * e[cause][observation]
            counts[cause] += 1
        found[Multiset(counts)] += chance
    return ref.nonzero(found)


@given(PRIORS, ref.tables(ref.X, ROWS), SEEN)
def test_learning_along_a_channel(alpha, rows, seen):
    prior, e, joint = Dirichlet(alpha), Channel(rows), by_hidden_sequences(alpha, rows, seen)
    assert prior.marginal_likelihood(seen, along=e) == sum(joint.values())
    if not joint:
        with pytest.raises(ZeroProbabilityError, match="every row"):
            prior.update(seen, along=e)
        return
    posterior = prior.update(seen, along=e)
    assert posterior.components.map(lambda d: d.counts) == flrn(joint)
    assert posterior.mean == flatten(flrn(joint).map(flrn))
    assert posterior == prior.update(seen[:2], along=e).update(seen[2:], along=e)
    assert isinstance(posterior, Dirichlet) == (len(joint) == 1)


@given(PRIORS, PRIORS, ref.tables(ref.X, ROWS), SEEN, ref.counts(ref.X))
def test_a_mixture_as_the_prior(alpha, beta, rows, seen, direct):
    parts = Multiset({Dirichlet(alpha): "1/3"}) + Multiset({Dirichlet(beta): "2/3"})
    prior, e, joint = DirichletMixture(parts), Channel(rows), Multiset()
    for d, w in parts.items():
        counts = ref.plain(d.update(direct).counts)
        joint += (
            w * d.marginal_likelihood(direct) * Multiset(by_hidden_sequences(counts, rows, seen))
        )
    if joint.total:
        posterior = prior.update(seen, along=e).update(direct)
        assert posterior.components.map(lambda d: d.counts) == flrn(joint)
        assert posterior == prior.update(direct).update(seen, along=e)


def test_a_beta_bias_after_one_head():
    assert Beta(2, 3, "HT").update("1|H>").mean["H"] == Rational(1, 2)
    assert Beta(2, 3).update([True]) == Beta(3, 3) == Dirichlet({False: 3, True: 3})
    assert type(Beta("2|H> + 3|T>").update(["H"])) is Beta


@pytest.mark.parametrize("seen", ["0", "2|H> + 1|T>"])
def test_against_integrals_over_the_simplex(seen):
    def average(f):
        return integrate((f * density).expand(), (y, 0, 1 - x), (x, 0, 1))

    e = Channel({"a": "1/3|H> + 2/3|T>", "b": "1|H>", "c": "1/2|H> + 1/2|T>"})
    belief = Dirichlet("2|a> + 1|b> + 3|c>").update(seen, along=e)
    density, heads = belief.density(x, y), x / 3 + y + (1 - x - y) / 2
    assert average(1) == 1
    assert belief.predictive()["a"] == belief.mean["a"] == average(x)
    assert belief.variance("b") == average(y**2) - average(y) ** 2
    assert belief.covariance("a", "b") == average(x * y) - average(x) * average(y)
    assert belief.marginal_likelihood("2|a> + 1|b>") == average(x**2 * y)
    assert belief.predictive(3)[Multiset("2|a> + 1|b>")] == average(3 * x**2 * y)
    assert belief.predictive(along=e)["H"] == average(heads)
    assert belief.predictive(2, along=e)[Multiset("2|H>")] == average(heads**2)


def test_densities():
    stats = pytest.importorskip("sympy.stats")
    theirs = stats.density(stats.Beta("B", Rational(5, 2), Rational(1, 3)))(Rational(1, 4))
    assert Beta(a, b).density().subs({a: "5/2", b: "1/3", x: "1/4"}).n() == pytest.approx(
        theirs.n()
    )
    assert Beta("5/2", "1/3").density("1/4").n() == pytest.approx(theirs.n())
    assert Beta(2, 3).density(flip("1/4")) == Beta(2, 3).density(0.25, 0.75) == Rational(27, 16)
    assert (Beta(1, 3).density(0), Beta(2, 3).density(0), Beta(0.5, 1).density(0)) == (
        3,
        0,
        sympy.oo,
    )


def test_the_mode_is_where_the_density_peaks():
    [peak] = sympy.solve(sympy.log(Beta(4, 7).density()).diff(x), x)
    assert Beta(4, 7).mode() == Beta(a, b).mode().subs(a=4, b=7) == flip(peak)
    assert Beta(1, 3).mode() == point(False)
    for flat_or_unbounded in {a: 1, b: 1}, {a: "1/2", b: 3}:
        with pytest.raises(ExactProbError):
            Beta(a, b).mode().subs(flat_or_unbounded)
        with pytest.raises(WeightError, match=r"use \.mean"):
            Beta(a, b).subs(flat_or_unbounded).mode()


def test_symbolic_counts():
    assert Beta(a, b).update({True: h}).mean[True] == (a + h) / (a + b + h)
    evidence = Beta(2, 3).marginal_likelihood({True: h, False: 1})
    assert evidence.subs(h, 4) == Beta(2, 3).marginal_likelihood({True: 4, False: 1})
    mixture = Dirichlet({0: 1, 1: 2}).update("2|H>", along=COINS)
    assert mixture.update({0: h}).subs(h=3) == mixture.update("3|0>")
    assert Beta(1, 1).update({True: 10**9}).mean[False] == Rational(1, 10**9 + 2)


def test_the_substitution_law():
    def learn(alpha, r):
        e = Channel({0: flip(r, "HT"), 1: flip(r / 2, "HT"), 2: "1|T>"})
        return Dirichlet({0: alpha, 1: 1, 2: 2}).update("2|H> + 1|T>", along=e)

    general = learn(a, p)
    for alpha, r in product([0, Rational(1, 2), 3], sympy.S([0, "1/3", 1, 2])):
        first = attempt(learn, alpha, r)
        assert attempt(general.subs, a=alpha, p=r) == first
        assert attempt(general.mean.subs, a=alpha, p=r) == getattr(first, "mean", None)
        assert (first is None) == (alpha == 0 or r in (0, 2))


def test_a_thousand_observations():
    posterior = Dirichlet({0: 1, 1: 1}).update({"H": 570, "T": 430}, along=COINS)
    assert len(posterior) == len(posterior.components) == 1001
    likelihood = sympy.Poly(5 + x, x) ** 570 * sympy.Poly(5 - x, x) ** 430
    mass, moment = ((likelihood * f).integrate().eval(1) for f in (1, sympy.Poly(x)))
    assert posterior.mean[0] == moment / mass
    assert len(repr(posterior)) < 5000


def test_named_axes_meet_by_name():
    prior = Dirichlet({(0, "u"): 1, (1, "u"): 2}, axes=["i", "j"])
    e = Channel({("u", 0): "1|H>", ("u", 1): "1|T>"}).named(["j", "i"], None)
    assert prior.update("2|H>", along=e).counts[0, "u"] == 3


VALUES = [
    Beta(2, 3),
    Dirichlet({"R&D": a, "50%": "1/2", (1, 2): 3}),
    Dirichlet({0: a, 1: 1}).update("2|H> + 1|T>", along=COINS),
    DirichletMixture({Beta(1, 1): p, Beta("1/2", 4): 1 - p}).update([True]),
    Dirichlet({0: 1, 1: 1}).update({"H": 60, "T": 40}, along=COINS),
    hypergeometric({"R": a, "B": 2}, 2),
    multinomial(COINS, 2),
]


@pytest.mark.parametrize("value", VALUES, ids=range(len(VALUES)))
def test_saving(value, tmp_path):
    save(value, tmp_path / "value.json")
    for copy in load(tmp_path / "value.json"), pickle.loads(pickle.dumps(value)):
        assert (type(copy), copy, hash(copy)) == (type(value), value, hash(value))
        assert set(copy.conditions) == set(value.conditions)


def test_a_damaged_mixture(tmp_path):
    path = tmp_path / "value.json"
    save(Dirichlet({0: 1, 1: 1}).update("2|H>", along=COINS), path)
    text = path.read_text().replace(" ", "").replace("\n", "")
    assert "[2,0]" in text
    path.write_text(text.replace("[2,0]", "[3,-1]"))
    with pytest.raises(ParseError, match="polynomial"):
        load(path)


def test_typesetting():
    from typesetting import compiled

    many = dict.fromkeys(range(20), 1)
    noisy = Channel({i: flip(Rational(1, i + 2)) for i in many})
    text = compiled(*VALUES, Dirichlet(many).update([True], along=noisy), flip(p).entropy())
    assert all(part in text for part in ["Beta(2|True", "R&D", "50%", "Dirichlet(", "log"])
    assert "total" in compiled(*VALUES[:3], table=True)


@pytest.mark.parametrize(
    "belief",
    [Beta(2, 3), Beta(10**6, 10**7), Dirichlet({0: 1, 1: 1}).update("3|H>", along=COINS)],
)
def test_the_plot_is_the_density(belief):
    figure = pytest.importorskip("matplotlib.figure").Figure()
    [line] = belief.plot(figure.subplots()).lines
    points = list(zip(*line.get_data(), strict=True))
    steps = [(t, (u - t) * (v + w) / 2) for (t, v), (u, w) in pairwise(points)]
    assert sum(area for _, area in steps) == pytest.approx(1, abs=0.01)
    mean = float(belief.mean[belief.outcomes[0]])
    assert sum(t * area for t, area in steps) == pytest.approx(mean, rel=0.02)


def test_a_plot_of_three_outcomes():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    ax = Dirichlet("2|a> + 3|b> + 9|c>").plot(figure.subplots())
    assert [text.get_text() for text in ax.get_legend().texts] == ["a", "b", "c"]
    with pytest.raises(UsageError, match="subs"):
        Beta(a, 2).plot(ax)


@pytest.mark.parametrize(
    ("request_", "error", "message"),
    [
        (lambda: Beta(0, 1), WeightError, "True is 0"),
        (lambda: Beta(a, 1).subs(a=0), ExactProbError, "a != 0"),
        (lambda: Beta(-1, 1), WeightError, "negative"),
        (lambda: Beta(2), UsageError, "two pseudo-counts"),
        (lambda: Beta("1|a> + 1|b> + 1|c>"), SpaceError, "two"),
        (lambda: Dirichlet({}), WeightError, "needs outcomes"),
        (lambda: Beta(2, 3).update("1|H>"), SpaceError, "'HT'"),
        (lambda: Beta(2, 3, "ab").update("1|H>", along=COINS), SpaceError, "no row"),
        (lambda: Beta(2, 3, [0, 1]).update("1|E>", along=COINS), SpaceError, "codomain"),
        (lambda: Beta(2, 3, [0, 1]).update("h|H>", along=COINS), WeightError, "whole"),
        (lambda: Beta(2, 3, [0, 1]).update({"H": 10**9}, along=COINS), TooLargeError, "mixture"),
        (lambda: Beta(2, 3).density(2), WeightError, "negative"),
        (lambda: Beta(2, 3).density(0.5, 0.6), WeightError, "total"),
        (lambda: Beta(x, 3).density(), UsageError, "in use"),
        (lambda: DirichletMixture({Beta(1, 1): "1/2"}), WeightError, "total 1"),
        (lambda: DirichletMixture({Beta(1, 1): 0.5, Beta(1, 1, "HT"): 0.5}), SpaceError, "same"),
    ],
)
def test_mistakes(request_, error, message):
    with pytest.raises(error, match=message):
        request_()
