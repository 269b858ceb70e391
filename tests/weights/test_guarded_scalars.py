"""A scalar keeps a condition that has cancelled, and only then."""

import pickle
from itertools import product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Ne, Piecewise, Rational, nan

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    al,
    binomial,
    bl,
    disintegrate,
    flip,
    flrn,
    identity,
    kl,
    load,
    ml,
    mutual_information,
    save,
    total_variation,
    tupled,
    uniform,
)
from exactprob.errors import ExactProbError, ZeroProbabilityError
from exactprob.shell.showing import result_text

p, q, r, h = sympy.symbols("p q r h")
HALF = Rational(1, 2)
COINS = Channel({0: "p|H> + (1-p)|T>", 1: "q|H> + (1-q)|T>"})
PRIOR = Distribution("r|0> + (1-r)|1>")
RETRY = Channel({"try": "p|done> + (1-p)|try>", "done": "1|done>"})
THIRDS = flrn({1: p, 2: 2 * p, 3: 0})
THIRD = Piecewise((Rational(1, 3), Ne(p, 0)))


def test_a_hitting_probability_is_no_number_where_the_chain_is_stuck():
    chance = RETRY.hitting({"done"})
    assert chance["try"].subs(p, 0) is nan
    assert chance["try"].subs(p, HALF) == 1
    assert RETRY.absorption()("try")["done"].subs(p, 0) is nan


def test_states_that_never_meet_the_doubtful_step_stay_bare():
    chain = Channel({0: "p|2> + (1-p)|0>", 1: "q|2> + (1-q)|3>", 2: "1|2>", 3: "1|3>"})
    assert chain.hitting({2}).to_dict() == {0: Piecewise((1, Ne(p, 0))), 1: q, 2: 1, 3: 0}
    assert chain.absorption().to_dict()[1] == {2: q, 3: 1 - q}
    assert chain.absorption_time().to_dict() == {0: 1 / p, 1: 1, 2: 0, 3: 0}


READINGS = {
    "entry": lambda w: w[1],
    "zero entry": lambda w: w[3],
    "get": lambda w: w.get(1),
    "items": lambda w: w.items()[0][1],
    "values": lambda w: w.values()[0],
    "to_dict": lambda w: w.to_dict()[3],
    "to_matrix": lambda w: w.to_matrix()[0],
    "row": lambda w: Channel({"x": w}).to_matrix()[0],
    "total": lambda w: (2 * w).total,
    "expectation": lambda w: w.expectation(),
    "moment": lambda w: w.moment(3),
    "variance": lambda w: w.variance(),
    "deviation": lambda w: w.standard_deviation(),
    "covariance": lambda w: (w @ w).covariance(),
    "correlation": lambda w: w.map(lambda x: (x, -x)).correlation(),
    "cdf": lambda w: w.cdf(1),
    "entropy": lambda w: w.entropy(2),
    "kl": lambda w: kl(w, uniform([1, 2])),
    "variation": lambda w: total_variation(w, uniform([1, 2])),
    "information": lambda w: mutual_information(w.map(lambda x: (x, x))),
}


@pytest.mark.parametrize("read", READINGS.values(), ids=READINGS)
def test_every_reading_keeps_the_condition(read):
    scalar = read(THIRDS)
    assert scalar.subs(p, 0) is nan
    assert scalar.subs(p, 5) == read(Distribution("1/3|1> + 2/3|2> + 0|3>"))


def test_a_random_variable_brings_its_own_condition():
    assert uniform("ab").expectation({"a": "p/p", "b": 0}).subs(p, 0) is nan


def test_what_is_shown_stays_bare():
    assert (THIRDS.total, THIRDS.closed_form(1)) == (1, Rational(1, 3))
    assert str(THIRDS) == repr(THIRDS) == "1/3|1> + 2/3|2>"


RUIN = Channel.from_function(lambda n: {n + 1: p, n - 1: 1 - p} if 0 < n < 6 else n, range(7))
TEXTBOOK = {
    "ml": lambda: ml("h|H> + t|T>", COINS, PRIOR).values(),
    "al": lambda: al("h|H> + t|T>", COINS, PRIOR).values(),
    "bl": lambda: bl("h|H> + t|T>", COINS, PRIOR).values(),
    "twice": lambda: ml("2|H> + 1|T>", COINS, ml("1|H>", COINS, PRIOR)).values(),
    "twice, symbolic": lambda: ml("u|H> + v|T>", COINS, ml("h|H> + t|T>", COINS)).values(),
    "bayes": lambda: COINS.dagger(PRIOR).to_matrix(),
    "weather": lambda: Channel({0: {0: 1 - p, 1: p}, 1: {0: q, 1: 1 - q}}).stationary().values(),
    "binomial": lambda: [binomial(5, p).moment(k) for k in range(4)],
    "ruin": lambda: [*RUIN.hitting({6}).to_matrix(), *RUIN.absorption_time().to_matrix()],
    "ends": lambda: RUIN.absorption().to_matrix(),
    "nested totals": lambda: (flrn("p|a> + q|b> + r|c>") | {"a", "b"}).values(),
    "1 + p": lambda: (flrn({"a": 1 + p, "b": 2 + 2 * p, "c": p}) | {"a", "b"}).values(),
    "simplex": lambda: ((Distribution({0: p, 1: q, 2: 1 - p - q}) @ flip(HALF)) | _some).values(),
    "entropy": lambda: [flrn("h|H> + t|T>").entropy(), kl(flrn("h|H> + t|T>"), uniform("HT"))],
    "exponential": lambda: flrn({"a": "exp(x)", "b": "2*exp(x)"}).values(),
}


def _some(n, coin):
    return n > 0 or coin


@pytest.mark.parametrize("scalars", TEXTBOOK.values(), ids=TEXTBOOK)
def test_ordinary_results_have_no_piecewise(scalars):
    assert [w for w in scalars() if w.has(Piecewise)] == []


def test_declared_signs_count():
    x, n = sympy.Symbol("x", positive=True), sympy.Symbol("n", nonnegative=True)
    assert flrn({"a": x, "b": 2 * x})["a"] == Rational(1, 3)
    assert flrn({"a": 1 + n, "b": 2 + 2 * n})["a"] == Rational(1, 3)
    assert flrn({"a": 1 + p, "b": 2 + 2 * p})["a"].subs(p, -1) is nan


def test_each_cancelled_factor_is_kept():
    scalar = (flip(p) @ flip(q)).correlation()
    for x, y in product([0, HALF, 1], repeat=2):
        assert scalar.subs({p: x, q: y}) == (0 if x == y == HALF else nan)


def test_a_cancelled_power_is_zero_only_with_a_positive_count():
    scalar = ml({"H": h}, Channel({0: {"H": p, "T": 1 - p}, 1: {"H": p, "T": 1 - p}}))[0]
    assert scalar.subs({p: 0, h: 2}) is nan
    assert scalar.subs({p: 0, h: 0}, simultaneous=True) == HALF


def test_a_long_filter_stays_bare():
    step, belief = Channel({0: {0: p, 1: 1 - p}, 1: {0: 1 - p, 1: p}}), uniform([0, 1])
    for k in range(150):
        belief = (step >> belief) | {0: Rational(1 + k % 3, 4), 1: Rational(1, 3)}
    assert not belief[0].has(Piecewise)


def test_a_row_is_not_needed_where_its_weight_vanishes():
    back = COINS.dagger(PRIOR) >> (COINS >> PRIOR)
    assert back.to_dict() == {0: r, 1: 1 - r}
    assert back.subs(p=0, q=0) == PRIOR
    joint = flrn("p|a,0> + q|a,1> + r|b,0> + 1|b,1>")
    again = tupled(identity("ab"), disintegrate(joint)) >> joint.marginal(0)
    assert again.subs(p=0, q=0) == joint.subs(p=0, q=0)
    with pytest.raises(ZeroProbabilityError):
        (COINS.dagger(PRIOR) >> uniform("HT")).subs(p=0, q=0)


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        (lambda w: Multiset({"a": w}), "1/3|a>"),
        (lambda w: w * Multiset("3|a>"), "1|a>"),
        (lambda w: Multiset("8|a>") ** w, "2|a>"),
        (lambda w: Multiset("q|a>").subs(q=1 - w), "2/3|a>"),
    ],
)
def test_the_scalar_goes_back_in_with_its_condition(use, expected):
    value = use(THIRDS[1])
    assert str(value) == expected
    with pytest.raises(ZeroProbabilityError):
        value.subs(p=0)


def test_the_scalar_saves_and_prints(tmp_path):
    both = (flip(p) @ flip(q)).correlation()
    for scalar in THIRDS[1], both:
        save(scalar, tmp_path / "scalar.json")
        assert load(tmp_path / "scalar.json") == scalar
    assert pickle.loads(pickle.dumps(THIRDS))[1] == THIRDS[1] == THIRD
    assert result_text(THIRDS[1]) == "Piecewise((1/3, Ne(p, 0)))"


CHANCES = [0, 1, HALF, p, 1 - p, q, p * q, p**2, (p + q) / 2, (p - q) ** 2]
ROWS = st.lists(st.tuples(*[st.integers(0, len(CHANCES) - 1)] * 2), min_size=3, max_size=3)
STEPS = {
    "push": lambda e, w, _: e >> w,
    "see": lambda e, w, _: w | (e << {0}),
    "event": lambda e, w, _: w | {0, 1},
    "back": lambda e, w, _: e.dagger(w) >> (e >> w),
    "back from one": lambda e, w, _: e.dagger(w) >> ((e >> w) | {0, 1}),
    "bl": lambda e, w, n: bl({0: n, 1: 1}, e, w),
    "ml": lambda e, w, n: ml({0: n, 2: 1}, e, w),
    "stationary": lambda e, w, _: w | e.stationary(),
    "hitting": lambda e, w, _: w | e.hitting({0}),
}
LAST = {
    "entries": lambda e, w: [w.get(x) for x in range(3)],
    "stationary": lambda e, w: list(e.stationary().to_matrix()),
    "moments": lambda e, w: [w.expectation(), w.variance(), w.cdf(1)],
    "hitting": lambda e, w: [e.hitting({0})[x] for x in range(3)],
}


@settings(max_examples=60, deadline=None, derandomize=True)
@given(ROWS, st.lists(st.sampled_from(list(STEPS)), max_size=2), st.sampled_from(list(LAST)))
def test_substituting_last_gives_the_same_number_or_none(rows, steps, last):
    def compute(at):
        def row(x, y):
            return {0: x, 1: (1 - x) * y, 2: (1 - x) * (1 - y)}

        chances = [sympy.S(w).subs(at) for w in CHANCES]
        e = Channel({i: row(chances[a], chances[b]) for i, (a, b) in enumerate(rows)})
        w = Distribution(row(chances[3], chances[5]))
        for step in () if last in ("hitting", "stationary") else steps:
            w = STEPS[step](e, w, h.subs(at))
        return LAST[last](e, w)

    try:
        scalars = compute({})
    except ExactProbError:
        return
    for x, y, n in product([0, HALF, 1], [0, HALF, 1], [0, 2] if {"ml", "bl"} & {*steps} else [1]):
        at = {p: sympy.S(x), q: sympy.S(y), h: sympy.S(n)}
        try:
            first = compute(at)
        except ExactProbError:
            first = [None] * len(scalars)
        for scalar, expected in zip(scalars, first, strict=True):
            value = scalar.xreplace(at)
            assert value == expected or not value.is_finite, (scalar, at)


@pytest.mark.parametrize("stride", [1, 37, 199])
def test_only_the_tightest_of_many_bounds_are_listed(stride):
    x, cuts = sympy.Symbol("x"), [Rational(i * stride % 200, 1000) for i in range(200)]
    phi = Multiset(dict(enumerate([*(x - c for c in cuts), *(1 - c - x for c in cuts)])))
    assert sympy.reduce_inequalities(list(phi.conditions)).as_set() == sympy.Interval(
        Rational(199, 1000), Rational(801, 1000)
    )
    assert len(phi.conditions) == 2
