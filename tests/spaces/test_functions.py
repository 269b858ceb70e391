"""How functions of outcomes are called."""

import functools
import math
import operator

import pytest
import sympy
from sympy import Rational

from exactprob import (
    Channel,
    Distribution,
    Network,
    Predicate,
    UsageError,
    convolve,
    dice,
    die,
    flip,
    uniform,
)

TWO = die() @ die()
SKEWED = (flip("1/3", (1, 0)) @ flip("1/5", (1, 0))).named("x", "y")


def test_star_args_get_the_components():
    assert TWO.validity(lambda *d: 6 in d) == Rational(11, 36)
    assert die().validity(lambda *d: 6 in d) == Rational(1, 6)
    assert (TWO @ die()).expectation(lambda first, *rest: first * len(rest)) == 7
    causes = {"a": flip("1/10"), "b": flip("1/10")}
    net = Network({**causes, "c": (["a", "b"], lambda *on: any(on))})
    assert net.query("c")[True] == Rational(19, 100)


ENTRIES = {
    "validity": lambda f: SKEWED.validity(f),
    "condition": lambda f: SKEWED[1, 0] / (SKEWED | f)[1, 0],
    "map": lambda f: SKEWED.map(f)[True],
    "expectation": lambda f: SKEWED.expectation(f),
    "times": lambda f: (SKEWED & f).total,
    "Predicate": lambda f: SKEWED.validity(Predicate(f, SKEWED.outcomes)),
    "Predicate with axes": lambda f: SKEWED.validity(
        Predicate(f, list(SKEWED.outcomes), axes=["x", "y"])
    ),
    "from_function": lambda f: (Channel.from_function(f, SKEWED.outcomes) >> SKEWED)[True],
    "pull": lambda f: (Channel({0: SKEWED}) << f)[0],
    "parents": lambda f: Network(
        {"x": SKEWED.marginal(0), "y": SKEWED.marginal(1), "z": (["x", "y"], f)}
    ).query("z")[True],
}


def passing_on(f):
    return lambda *args, **keywords: f(*args, **keywords)


class Test:
    __test__ = False

    def __call__(self, y, x):
        return x == 1

    def method(self, x):
        return x == 1


X_IS_ONE = {
    "one name": lambda x: x == 1,
    "in order": lambda x, y: x == 1,
    "reversed": lambda y, x: x == 1,
    "other case": lambda Y, X: X == 1,
    "other names": lambda a, b: a == 1,
    "partly named": lambda x, other: x == 1,
    "whole": lambda pair: pair[0] == 1,
    "keyword": lambda *, x: x == 1,
    "default": lambda y, x=0: x == 1,
    "captured": lambda x, k=1: x == k,
    "starred": lambda x, *rest: x == 1,
    "partial": functools.partial(lambda k, y, x: x == k, 1),
    "partial by keyword": functools.partial(lambda x, y: x == y, y=1),
    "cached": functools.cache(lambda y, x: x == 1),
    "cached whole": functools.cache(lambda pair: pair[0] == 1),
    "wrapped": passing_on(lambda a, b: a == 1),
    "wrapped whole": passing_on(lambda pair: pair[0] == 1),
    "object": Test(),
    "method": Test().method,
    "builtin": operator.itemgetter(0),
}


@pytest.mark.parametrize("name", X_IS_ONE)
@pytest.mark.parametrize("entry", ENTRIES)
def test_every_callable_at_every_entry(entry, name):
    assert ENTRIES[entry](X_IS_ONE[name]) == Rational(1, 3)


def test_a_later_axis_by_name():
    assert TWO.named("red", "blue").validity(lambda blue: blue == 6) == Rational(1, 6)
    assert TWO.named("Red die", "Blue").validity(lambda red_die: red_die > 4) == Rational(1, 3)


def test_builtins():
    assert TWO.map(sum) == TWO.map(operator.add) == dice(2)
    assert TWO.map(max)[6] == Rational(11, 36)
    assert TWO.map(math.gcd)[5] == Rational(1, 36)
    assert TWO.map(math.hypot)[5] == Rational(2, 36)
    assert TWO.map("{}-{}".format)["1-2"] == TWO.map(str)["(1, 2)"] == Rational(1, 36)
    a, b = sympy.symbols("a b")
    assert TWO.expectation(sympy.Lambda((a, b), a * b)) == Rational(49, 4)


def test_names_that_contradict_positions_are_refused():
    with pytest.raises(UsageError, match="name each after its axis"):
        SKEWED.validity(lambda y, other: y == 1)
    with pytest.raises(UsageError, match="axis X or the whole outcome"):
        SKEWED.named("X", "Y").validity(lambda x: x == 1)
    with pytest.raises(UsageError, match=r"takes \(a, b, c\)"):
        TWO.validity(lambda a, b, c: a)


def test_an_axis_name_with_a_bar():
    assert Distribution("1/4|0,8> + 3/4|1,4>", axes=["x", "y|x"]).expectation("y|x") == 5
    assert uniform([1, 3]).named("a|b>").expectation("a|b>") == 2


def test_a_sum_of_decimals_is_found_in_a_set():
    tenths = uniform([0.1, 0.2])
    assert convolve(tenths, tenths).validity(lambda x: x in {0.3}) == Rational(1, 2)
