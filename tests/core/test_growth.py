"""Shortcuts that keep work in proportion give what the plain definitions give."""

import copy
import math
import pickle
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from io import StringIO
from random import Random

import pytest
from sympy import Rational, Symbol, log, sqrt

from exactprob import (
    Channel,
    Multiset,
    ParseError,
    Predicate,
    em,
    flrn,
    point,
    read_counts,
    uniform,
)
from exactprob.poly import hierarchical_machine
from exactprob.spaces.space import Space


def test_a_long_sum_keeps_its_order_and_copies_little(monkeypatch):
    outcomes, copied, union = Random(1).choices(range(3000), k=2000), [], Space.union
    monkeypatch.setattr(Space, "union", lambda a, b: copied.append(len(a)) or union(a, b))
    assert sum(map(point, outcomes)).items() == list(Counter(outcomes).items())
    assert sum(copied) < 20 * len(outcomes)


def test_a_long_sum_of_predicates_keeps_what_holds_elsewhere():
    total = sum(Predicate({i % 150: i}) for i in range(200))
    assert total == Predicate({i: i + (i + 150) * (i < 50) for i in range(150)})
    more = total + Predicate({"a": 1}) + ~Predicate({0: 1})
    assert [point(x).validity(more) for x in (0, 1, "a")] == [150, 153, 2]
    assert (Multiset({"b": 1}) & more)["b"] == 1


def test_sums_that_share_a_start_stay_apart():
    start = Multiset.count(range(100)) + point("a")
    left, right = start + Multiset("p|b> + 1/2|0>"), start + point("a")
    assert pickle.loads(pickle.dumps(right))["a"] == 2 and "b" not in right
    assert left.free_symbols == {Symbol("p")}
    assert copy.copy(left).subs(p=3) == Multiset({**dict(start), "b": 3, 0: "3/2"})
    assert start.total == 101


def test_a_long_sum_aligns_named_axes():
    table = Multiset.count([(i, "x") for i in range(100)], axes=["n", "s"])
    total = table + point((0, "x")) + point(("x", 0)).named("s", "n") + point((0, "x"))
    assert (total.axes, len(total), total[0, "x"]) == (("n", "s"), 100, 4)


@pytest.mark.parametrize("form", ["sqrt({})", "1 + {}**(1/3)", "sqrt({}*p)", "{}**p", "exp({})"])
def test_hashes_tell_radicals_apart(form):
    assert len({hash(Multiset({"a": form.format(k)})) for k in range(2, 40)}) == 38


@pytest.mark.parametrize(
    "a, b",
    [
        ("1/(1 + sqrt(2))", "sqrt(2) - 1"),
        ("(1 + sqrt(2))**2", "3 + 2*sqrt(2)"),
        ("(1 + sqrt(2))*(sqrt(2) - 1)", "1"),
        ("(p + 1)*sqrt(3) - p*sqrt(3)", "sqrt(3)"),
        ("(10**200 + sqrt(2))**2 - 10**400 - 2", "2*10**200*sqrt(2)"),
        ("2**p * 3**p", "6**p"),
        ("sqrt(p - 1)*(1 + q)", "sqrt(p - 1) + q*sqrt(p - 1)"),
        ("(2**61 - 1)*sqrt(2)*sqrt(2)", "2**62 - 2"),
    ],
)
def test_equal_radicals_hash_alike(a, b):
    first, second = Multiset({"x": a}), Multiset({"x": b})
    assert first == second and hash(first) == hash(second)


def test_draws_one_by_one_are_those_of_a_list():
    omega, source = flrn({"a": 1, "b": sqrt(2), "c": 3}), Random(4)
    assert [omega.sample(seed=source) for _ in range(50)] == omega.sample(50, seed=4)
    assert pickle.loads(pickle.dumps(omega)) == omega


def test_entropy_of_long_weights_in_any_order():
    ks = Random(2).sample(range(1, 400), 399)
    whole = sum(1 / k for k in ks)
    expected = sum(math.log2(k * whole) / k / whole for k in ks)
    found = flrn({k: Fraction(1, k) for k in ks}).entropy(base=2)
    assert float(found) == pytest.approx(expected, rel=1e-12)


def test_em_encloses_the_likelihood_of_huge_counts():
    coin = Channel({0: "1/3|H> + 2/3|T>"})
    fit = em({"H": 10**200, "T": 10**200}, coin, digits=5)
    low, high = fit.log_likelihood.bounds
    assert low < -2 * 10**200 * log(2).evalf(300) < high


def test_a_sparse_hierarchy_is_the_dagger_of_the_composite():
    low = Channel({i: {"H": f"1/{i + 2}", "T": f"{i + 1}/{i + 2}"} for i in range(30)})
    high = Channel({i: {i: "p", (3 * i + 1) % 30: "1 - p"} for i in range(30)})
    prior = uniform(range(0, 30, 3))
    assert hierarchical_machine([low, high]).step(prior, "H") == low.after(high).dagger(prior)("H")


@pytest.mark.parametrize("cells", ["1\n1.0", "1.0\n1", "7\n1\n1\n2/2\n1.00"])
def test_two_spellings_of_a_whole_number_are_refused_in_either_order(cells):
    with pytest.raises(ParseError, match=r"1(\.0+)? and 1(\.0+)? in the column n are one number"):
        read_counts(StringIO("n\n" + cells))


def test_weights_are_read_as_sympy_makes_them():
    found = (
        flrn({"a": 1, "b": 2, "c": 3, "d": 0}).values() + Multiset({"a": 4, "b": "7/3"}).values()
    )
    expected = [Rational(*pair) for pair in [(1, 6), (1, 3), (1, 2), (4, 1), (7, 3)]]
    for ours, theirs in zip(
        found + flrn({0: 2, 1: 3}).values()[:1], [*expected, Rational(2, 5)], strict=True
    ):
        slots = {name for kind in type(theirs).__mro__ for name in getattr(kind, "__slots__", ())}
        assert type(ours) is type(theirs) and hash(ours) == hash(theirs) and ours.is_positive
        assert all(hasattr(ours, name) for name in slots if hasattr(theirs, name))


@pytest.mark.parametrize("setting", ["gc.enable()", "gc.disable()", "gc.freeze()"])
def test_importing_keeps_the_collector_as_it_was_and_leaves_slow_modules_out(setting):
    code = f"""import gc, sys
{setting}
before = gc.isenabled(), gc.get_freeze_count() > 0
from exactprob import *
assert before == (gc.isenabled(), gc.get_freeze_count() > 0)
assert not {{"numpy", "hashlib", "json", "html", "exactprob.prover"}} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", code], check=True)
