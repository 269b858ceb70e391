"""Small inputs that are easy to get silently wrong."""

import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from sympy import Rational as R
from sympy import Symbol, symbols

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    Predicate,
    SpaceError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    al,
    bl,
    disintegrate,
    flrn,
    identity,
    ml,
    point,
    tupled,
    uniform,
)

p, q, r, s = symbols("p q r s")
COINS = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
TRICK = Channel({"fair": "1/2|H> + 1/2|T> + 0|edge>", "biased": "1|H>"})
AB = uniform("ab")


@pytest.mark.parametrize(
    ("attempt", "error", "words"),
    [
        (lambda: Distribution("1/2|a> + 1/4|b>"), WeightError, "3/4.*flrn"),
        (lambda: Distribution({"a": p, "b": q}), WeightError, r"p \+ q"),
        (lambda: Distribution({"a": "7/5", "b": "-2/5"}), WeightError, "b is -2/5"),
        (lambda: Distribution("7/5|a> - 2/5|b>"), WeightError, "b is -2/5"),
        (lambda: Multiset({"a": -(p**2) - 1}), WeightError, "negative"),
        (lambda: Multiset({"a": "1 - sqrt(2)"}), WeightError, "negative"),
        (lambda: Channel({0: "1|a>", 1: "1/2|a>"}), WeightError, "row for 1.*1/2"),
        (lambda: -1 * AB, WeightError, "negative"),
        (lambda: AB**-1, WeightError, "negative"),
        (lambda: ~Predicate({"a": 2}), WeightError, "at most 1"),
        (lambda: ml("1|H>", COINS, "1|0> + 1|1>"), WeightError, "flrn"),
        (lambda: COINS >> uniform([0, 1, 2]), SpaceError, "on 2.*no row"),
        (lambda: ml("1|H>", COINS, uniform([0, 1, 2])), SpaceError, "on 2.*no row"),
        (lambda: uniform([0, 1, 2]) | COINS << {"H"}, SpaceError, "on 2.*a row"),
        (lambda: uniform([0, 1, 2]).validity(COINS ** "2|H>"), SpaceError, "on 2.*a row"),
        (lambda: identity([0, 1, 2]) << (COINS << {"H"}), SpaceError, "on 2.*a row"),
        (lambda: al(COINS << {"H"}, identity([0, 1, 2])), SpaceError, "on 2.*a row"),
        (lambda: identity([0, 1, 2]) ** (COINS << {"H"}), SpaceError, "on 2.*a row"),
        (lambda: uniform([0, 1, 2]).likelihood(COINS << {"H"}), SpaceError, "on 2.*a row"),
        (lambda: COINS.after(identity([0, 2])), SpaceError, "on 2.*no row"),
        (lambda: al("1|H> + 1|t>", COINS), SpaceError, "Did you mean T"),
        (lambda: ml("1|H> + 1|t>", COINS), SpaceError, "codomain"),
        (lambda: bl("1|H> + 1|t>", COINS), SpaceError, "codomain"),
        (lambda: AB.likelihood("1|c>"), SpaceError, "c"),
        (lambda: AB | {"a", "c"}, SpaceError, "speaks of c"),
        (lambda: AB.validity(Predicate({"A": 1})), SpaceError, "Did you mean a"),
        (lambda: AB["c"], SpaceError, "c is not"),
        (lambda: COINS("0"), SpaceError, "Did you mean 0"),
        (lambda: tupled(COINS, identity([0])), SpaceError, "1 is not"),
        (lambda: (AB @ AB).marginal(2), SpaceError, "no axis 2"),
        (lambda: Multiset({float("nan"): 1}), SpaceError, "NaN"),
        (lambda: Predicate({"a": 1}) and Predicate({"b": 1}), UsageError, "p & q"),
        (lambda: AB | False, UsageError, "bare bool"),
        (lambda: AB | (lambda x: None), WeightError, "not a weight"),
        (lambda: Predicate({"a": 1}) <= AB, UsageError, "validity"),
        (lambda: AB.__ior__({"a"}), UsageError, "validity"),
        (lambda: Multiset(["a", "b"]), UsageError, "count"),
        (lambda: flrn(Multiset({"a": 0})), ZeroProbabilityError, "total 0"),
        (lambda: AB | {"a": (p + 1) ** 2 - p**2 - 2 * p - 1}, ZeroProbabilityError, "ity 0"),
        (lambda: Distribution({"a": p, "b": 1 - p}).subs(p=2), WeightError, "1 - p >= 0"),
        (lambda: flrn({"a": p, "b": q}).subs(p=0, q=0), ZeroProbabilityError, r"p \+ q"),
        (lambda: Multiset("p/p|a>").subs(p=0), ZeroProbabilityError, "p != 0"),
    ],
)
def test_refusals_name_the_cause(attempt, error, words):
    with pytest.raises(error, match=words):
        attempt()


def test_labels_not_positions():
    assert bl("1|T> + 9|H>", COINS)[0] == R(53, 99)
    assert Multiset("1|H> + 2|H> + 3|T>") == Multiset("3|H> + 3|T>")
    thirds = Multiset({Fraction(1, 3): 1, (R(1, 2), 0): 2}) + Multiset({R(1, 3): 1, (0.5, 0): 2})
    assert thirds.values() == [2, 4]
    assert Multiset.count(np.array([1, 1, 2])) == Multiset("2|1> + 1|2>")


def test_named_axes_match_by_name():
    xy = Multiset("1|0,1> + 2|1,1>", axes=("x", "y"))
    yx = xy.marginal("y", "x")
    assert yx[1, 0] == 1
    assert (yx, hash(yx)) == (xy, hash(xy))
    assert xy + yx == 2 * xy
    assert (AB.named("l") @ AB.named("r") @ AB.named("s")).axes == ("l", "r", "s")


def test_order_does_not_depend_on_the_hash_seed():
    code = "from exactprob import *; print(uniform({'x', 'b', 'm', 1}) | {'m', 'x', 'b'})"
    for seed in "12":
        environment = {"PYTHONHASHSEED": seed, "PYTHONPATH": ":".join(sys.path)}
        printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
        assert printed == "1/3|b> + 1/3|m> + 1/3|x>\n"


def test_a_complement_covers_outcomes_that_it_does_not_name():
    abc, a = uniform("abc"), Predicate({"a"})
    assert abc | ~a == uniform("bc")
    assert abc.validity(~a & ~Predicate({"b"})) == R(1, 3)
    assert abc.validity(a**0) == 1
    assert abc.validity(p * ~a).subs(p, 3) == 2 == abc.validity((p * ~a).subs(p=3))
    with pytest.raises(SpaceError, match="known only on"):
        (abc @ abc).validity(~a @ a)


def test_a_pulled_predicate_need_not_cover_impossible_outcomes():
    omega = Distribution("1/2|0> + 1/2|1> + 0|2>")
    assert omega | COINS << {"H"} == Distribution("6/11|0> + 5/11|1>")
    assert Channel({"x": omega}) << (COINS << {"H"}) == Predicate("11/20|x>")
    assert Predicate("3/5|0> + 1/2|1> + 0|2>") == COINS << {"H"}


def test_functions_are_not_asked_about_impossible_outcomes():
    omega = Distribution({0: 0, 1: "1/2", 2: "1/2"})
    assert omega.validity(lambda n: Fraction(1, n)) == R(3, 4)
    assert omega.map(lambda n: 2 // n) == uniform([1, 2])


def test_the_dagger_is_partial():
    dagger = TRICK.dagger(uniform(TRICK.domain))
    assert dagger.undefined == {"edge"}
    assert bl("1|H> + 1|T>", TRICK) == Distribution("2/3|fair> + 1/3|biased>")
    for use in (
        lambda: dagger("edge"),
        lambda: bl("1|edge>", TRICK),
        lambda: dagger << {"fair"},
        lambda: TRICK.after(dagger)("edge"),
        lambda: dagger.after(identity(TRICK.codomain))("edge"),
        lambda: (dagger @ COINS)("edge", 0),
        lambda: tupled(dagger, dagger)("edge"),
    ):
        with pytest.raises(ZeroProbabilityError, match=r"undefined at .*edge"):
            use()


def test_an_empty_row_of_a_table_is_undefined():
    c = disintegrate(flrn("1|a,0> + 3|a,1> + 0|b,0>"))
    assert c("a") == Distribution("1/4|0> + 3/4|1>")
    assert "b -> undefined" in str(c)


def test_a_cancelled_factor_is_remembered():
    prior = Distribution({"fair": r, "biased": 1 - r})
    for posterior in ml("1|T>", TRICK, prior), bl("1|T>", TRICK, prior), TRICK.dagger(prior)("T"):
        assert posterior == point("fair")
        with pytest.raises(ZeroProbabilityError):
            posterior.subs(r=0)
    assert TRICK.dagger(prior).subs(r=0)("H") == point("biased")
    assert TRICK.dagger(prior).subs(r=0).undefined == {"T", "edge"}


def test_substitution_is_simultaneous_and_finds_symbols_by_name():
    x = Symbol("x", positive=True)
    assert Multiset({0: p, 1: q}).subs({p: q, q: p}) == Multiset({0: q, 1: p})
    assert Multiset({0: x})[0] is x
    assert Multiset({0: x}).subs(x=2) == Multiset({0: x}).subs(x, 2) == Multiset("2|0>")
    assert Multiset("x|0>", symbols=[x]) == Multiset({0: x})
    with pytest.raises(WeightError, match="declared"):
        Multiset({0: x}).subs(x=0)
    for clash in (
        lambda: Multiset({0: x, 1: "x"}),
        lambda: Multiset({0: x}) + Multiset("x|1>"),
        lambda: Multiset({0: x}).subs({Symbol("x"): 1}),
    ):
        with pytest.raises(WeightError, match="both named x"):
            clash()


def test_large_counts_are_exact():
    assert ml({"H": 1200, "T": 1200}, COINS)[0] == R(24**1200, 24**1200 + 25**1200)
    big = Multiset({"a": np.int64(10**10)})
    assert (big & big)["a"] == 10**20
    assert (np.int64(2) * big)["a"] == 2 * 10**10


def test_values_are_immutable():
    with pytest.raises(AttributeError):
        AB.total = 2
    with pytest.raises(TypeError):
        AB["a"] = 1


def test_a_function_on_many_outcomes_is_stored_sparsely():
    n = 10_000
    tracemalloc.start()
    shift = Channel.from_function(lambda x: (x + 1) % n, range(n))
    twice = shift.after(identity(range(n))).after(shift)
    assert twice.dagger(uniform(range(n)))(5) == point(3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * n
