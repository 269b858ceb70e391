"""Interventions, likeliest states, evidence across variables and pseudo-counts."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_networks import ASIA, network, sizes_of, tables, worlds
from sympy import Rational, sqrt

from exactprob import (
    Kernel,
    Multiset,
    Network,
    SpaceError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    flip,
    flrn,
    uniform,
)

asia = Network(ASIA)


def some_states(made, data):
    sizes = sizes_of(made)
    names = data.draw(st.sets(st.sampled_from(list(made))))
    return {name: data.draw(st.integers(0, sizes[name] - 1)) for name in sorted(names)}


@given(tables(), st.data())
def test_do_replaces_tables_by_certainties(made, data):
    settings, cut = some_states(made, data), dict(made)
    for name, state in settings.items():
        cut[name] = [], {(): [int(i == state) for i in range(sizes_of(made)[name])]}
    assert network(made).do(settings) == network(cut)


def test_kidney_stones():
    cured = {("s", "A"): "81/87", ("l", "A"): "192/263", ("s", "B"): "234/270", ("l", "B"): "55/80"}
    net = Network(
        {
            "size": flip("357/700", "sl"),
            "T": ("size", {"s": flip("87/357", "AB"), "l": flip("263/343", "AB")}),
            "cured": (["size", "T"], {x: flip(w) for x, w in cured.items()}),
        }
    )
    adjusted = Rational(357 * 81, 700 * 87) + Rational(343 * 192, 700 * 263)
    assert net.do({"T": "A"}).query("cured")[True] == adjusted
    assert net.do({"T": "r|A> + (1-r)|B>"}).subs(r=1) == net.do({"T": "A"})
    with pytest.raises(SpaceError, match="states of T"):
        net.do({"T": "C"})
    with pytest.raises(WeightError):
        net.with_entry("T", "s", "A", "p").do({"T": "A"}).subs(p=2)


@given(tables(), st.data())
def test_the_likeliest_states_are_the_first_best_world(made, data):
    seen, net = some_states(made, data), network(made)
    weighed = [
        (world, w * (1 + world["a"] * world["b"]))
        for world, w in worlds(made)
        if w and seen.items() <= world.items()
    ]
    evidence = {**seen, ("b", "a"): lambda a, b: 1 + a * b}
    assert net.probability(evidence) == sum(w for _, w in weighed)
    if not weighed:
        with pytest.raises(ZeroProbabilityError):
            net.most_probable(evidence)
        return
    best, _ = max(weighed, key=lambda pair: pair[1])
    assert net.most_probable(evidence) == {v: x for v, x in best.items() if v not in seen}


@pytest.mark.parametrize("half", [12, 300])
def test_a_hidden_chain(half):
    move, emit = {0: flip("4/5", (0, 1)), 1: flip("7/10", (1, 0))}, {0: "9/10", 1: "1/4"}
    steps, described = range(2 * half), {}
    for t in steps:
        described[f"x{t}"] = (f"x{t - 1}", move) if t else uniform([0, 1])
        described[f"y{t}"] = f"x{t}", {x: flip(w, "ab") for x, w in emit.items()}
    found = Network(described).most_probable({f"y{t}": "ab"[t // half] for t in steps})
    assert list(found.items()) == [(f"x{t}", t // half) for t in steps]


def test_symbols_are_an_error_only_where_they_matter():
    net = Network({"a": flip("1/10"), "b": ("a", {True: flip("p"), False: flip(1)})})
    assert net.most_probable() == {"a": False, "b": True}
    assert net.most_probable({"b": False}) == {"a": True}
    with pytest.raises(WeightError, match="depends on p"):
        net.most_probable({"a": True})
    rare = asia.with_entry("asia", {}, "yes", "p")
    seen = {"asia": "yes", "xray": "yes"}
    assert rare.most_probable(seen) == asia.most_probable(seen)
    assert Network({"a": flip(1 / sqrt(2))}).most_probable() == {"a": True}
    with pytest.raises(WeightError, match="depends on p"):
        Network({f"c{i}": flip("p") for i in range(60)}).most_probable()


def test_a_function_is_evidence_across_variables():
    coins = Network({"First coin": flip(), "B": flip(), "c": flip()})
    assert coins.query("B", lambda b, first_coin: b or first_coin)[True] == Rational(2, 3)
    assert coins.probability(lambda b, n=1: b == n) == Rational(1, 2)
    assert coins.probability({("B", "c"): (True, False)}) == Rational(1, 4)
    assert coins.probability({"c": True, ("c",): False}) == 0
    assert coins.most_probable(lambda B, c: B and c) == {"First coin": False, "B": True, "c": True}

    def differ(dysp, xray):
        return xray != dysp

    assert asia.query("lung", differ) == (asia.joint() | differ).marginal("lung")
    with pytest.raises(SpaceError, match="Did you mean xray"):
        asia.probability(lambda xrey: True)
    with pytest.raises(UsageError, match="neither true nor false"):
        asia.probability(lambda xray, dysp: xray or dysp)
    with pytest.raises(UsageError, match="parameters"):
        asia.probability(lambda *states: True)
    with pytest.raises(ZeroProbabilityError):
        asia.query("lung", lambda xray: False)


def test_evidence_across_variables_joins_a_target_to_an_undefined_row():
    data = Multiset({(0, 0, 0): 1, (0, 1, 1): 1, (1, 0, 0): 0}, axes=["a", "b", "c"])
    net = Network.learn({"a": [], "b": ["a"], "c": []}, data, {"a": 1})
    for ask in lambda: net.query("c", lambda b, c: b == c), net.most_probable:
        with pytest.raises(ZeroProbabilityError, match="b given a = 1"):
            ask()


DATA = Multiset({("x", "u"): 3, ("y", "v"): 1}, axes=["a", "b"])
ARROW = {"a": [], "b": ["a"]}


@pytest.mark.parametrize(
    ("counts", "at_x", "at_y"),
    [
        ("1/4", (13, 1), (1, 5)),
        ({"x": 1}, (4, 1), (0, 1)),
        ({"u": 1, "v": 2}, (4, 2), (1, 3)),
        ("1|u> + 2|v>", (4, 2), (1, 3)),
        ({"x": {"v": 2}, "y": 0.5}, (3, 2), (1, 3)),
        (Kernel({"x": "2|v>", "y": "1|u>"}), (3, 2), (1, 1)),
        (lambda a: Fraction(1 if a == "x" else 2), (4, 1), (2, 3)),
    ],
)
def test_pseudo_counts_by_variable_and_row(counts, at_x, at_y):
    net = Network.learn(ARROW, DATA, {"a": "1/2", "b": counts})
    assert net["a"]["x"] == Rational(7, 10)
    for x, row in ("x", at_x), ("y", at_y):
        assert net["b"](x) == flrn(dict(zip("uv", row, strict=True)))


def test_pseudo_counts_are_checked():
    with pytest.raises(WeightError):
        Network.learn(ARROW, DATA, {"b": {"x": "k|u>"}}).subs(k=-1)
    for typo in {"c": 1}, {"b": {"z": 1}}, {"b": {"x": 1, "u": 1}}, {"a": {"u": 1}}:
        with pytest.raises(SpaceError):
            Network.learn(ARROW, DATA, typo)
    with pytest.raises(UsageError, match="its states or those of its parents"):
        Network.learn(ARROW, [{"a": 0, "b": 1}, {"a": 1, "b": 0}], {"b": {0: 1, 1: 2}})
