"""Values put in for the symbols in outcomes."""

import pytest
from sympy import Rational, Symbol, symbols

from exactprob import Channel, Distribution, Multiset, uniform
from exactprob.errors import SpaceError, SymbolClashError, WeightError

a, b, p = symbols("a b p")
PRIZE = Distribution({a: p, b: 1 - p})


def test_subs_reaches_outcomes():
    assert PRIZE.free_symbols == {a, b, p}
    assert PRIZE.subs(a=1, b=4, p="1/3").expectation() == 3
    assert PRIZE.subs(a=1).free_symbols == {b, p}
    assert PRIZE.subs(a=b, b=a) == Distribution({b: p, a: 1 - p})


def test_outcomes_that_become_equal_add_up():
    merged = PRIZE.subs(a="1/2", b=0.5)
    assert type(merged) is Distribution
    assert merged.to_dict() == {Rational(1, 2): 1}


def test_tuples_sets_and_nested_multisets():
    table = Multiset({(a + 1, "x"): 1, (3, "x"): a}, axes=["n", "label"]).subs(a=2)
    assert table.marginal("n") == Multiset({3: 3})
    assert Multiset({frozenset([a, 1]): 1}).subs(a=1) == Multiset({frozenset([1]): 1})
    nested = uniform([Multiset({a: p}), Multiset({1: 2})])
    assert nested.subs(a=1, p=2) == uniform([Multiset({1: 2})])


def test_text_is_no_symbol():
    assert str(Multiset("a|a>").subs(a=2)) == "2|a>"


def test_a_channel_adds_columns_and_needs_rows_to_agree():
    e = Channel({a: {a: p, 0: 1 - p}, 1: {1: "1/2", 0: "1/2"}})
    assert e.free_symbols == {a, p}
    assert e.subs(a=0) == Channel({0: {0: 1}, 1: {1: "1/2", 0: "1/2"}})
    assert e.subs(a=1, p="1/2") == Channel({1: {1: "1/2", 0: "1/2"}})
    with pytest.raises(SpaceError, match="different rows"):
        e.subs(a=1)


def test_bad_values_are_refused():
    with pytest.raises(SpaceError, match="no value"):
        Multiset({1 / a: 1}).subs(a=0)
    with pytest.raises(WeightError, match="declared"):
        Multiset({Symbol("n", positive=True): 1}).subs(n=-1)
    with pytest.raises(SymbolClashError):
        Multiset({Symbol("p", positive=True): p}).subs(p=1)
