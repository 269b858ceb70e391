"""Validities, likelihoods, networks, beliefs and lotteries keep a condition that has cancelled."""

import pytest
from sympy import Piecewise, Rational, nan, symbols

from exactprob import (
    Beta,
    Channel,
    Dirichlet,
    Distribution,
    Network,
    Predicate,
    flrn,
    multiset_coefficient,
    uniform,
)
from exactprob.errors import SpaceError
from exactprob.poly import Lottery

a, b, p = symbols("a b p")
THIRDS = flrn({"H": p, "T": 2 * p})
READINGS = {
    "validity": lambda w: w.validity({"H"}),
    "evidence": lambda w: uniform("HT").validity(w),
    "likelihood": lambda w: w.likelihood("2|H>"),
    "network": lambda w: Network({"x": w}).probability({"x": "H"}),
    "marginal likelihood": lambda w: Dirichlet(3 * w).marginal_likelihood("1|H>"),
    "variance": lambda w: Dirichlet(3 * w).variance(),
    "density": lambda w: Dirichlet(3 * w).density("1/2"),
    "coefficient": lambda w: multiset_coefficient(3 * w),
    "lottery": lambda w: Lottery(w.values())[0],
}


@pytest.mark.parametrize("read", READINGS.values(), ids=READINGS)
def test_every_reading_keeps_the_condition(read):
    scalar = read(THIRDS)
    assert scalar.subs(p, 0) is nan
    assert scalar.subs(p, 5) == read(Distribution("1/3|H> + 2/3|T>"))


def test_pseudo_counts_are_never_zero():
    assert Beta(a, b).mean.values() == [a / (a + b), b / (a + b)]
    assert not Beta(a, b).subs(a=2).variance().has(Piecewise)


def test_a_network_query_stays_bare():
    net = Network({"x": "p|0> + (1-p)|1>", "y": (["x"], {0: "a|0> + (1-a)|1>", 1: "1|0>"})})
    assert not net.query("x", given={"y": 0})[0].has(Piecewise)


def test_a_composite_needs_no_row_whose_weight_vanishes():
    e, prior = Channel({0: "a|H> + (1-a)|T>", 1: "b|H> + (1-b)|T>"}), uniform([0, 1])
    composite = e.dagger(prior).after(Channel({"start": e >> prior}))
    assert composite.subs(a=0, b=0)("start") == prior


def test_a_frame_has_bare_text():
    pytest.importorskip("pandas")
    assert list(THIRDS.to_frame()["weight"]) == ["1/3", "2/3"]


def test_outcomes_of_a_predicate_must_agree_to_merge():
    assert Predicate({a: p, b: "1/2"}).subs(a=1, b=1, p="1/2").to_dict() == {1: Rational(1, 2)}
    assert uniform([1, 2]).validity((~Predicate({a: 1})).subs(a=1)) == Rational(1, 2)
    for other in 0, 2:
        with pytest.raises(SpaceError, match="different weights"):
            Predicate({a: 1, b: other}).subs(a=1, b=1)
