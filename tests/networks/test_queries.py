import pickle
from collections import Counter
from fractions import Fraction
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_networks import ASIA, network, sizes_of, tables, worlds
from sympy import Rational, Symbol, cancel

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    Network,
    SpaceError,
    TooLargeError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    al,
    limits,
)

asia = Network(ASIA)
p = Symbol("p")
COIN = "1/2|0> + 1/2|1>"


@st.composite
def questions(draw, made):
    sizes = sizes_of(made)
    targets = draw(st.permutations(list(made)))[: draw(st.integers(1, 3))]
    evidence = {}
    for name in draw(st.permutations(list(made)))[: draw(st.integers(0, 3))]:
        weights = st.fixed_dictionaries(
            dict.fromkeys(range(sizes[name]), st.fractions(0, 3, max_denominator=4))
        )
        evidence[name] = draw(st.integers(0, sizes[name] - 1) | weights)
    return targets, evidence


def likelihood(world, evidence):
    pairs = ((world[name], seen) for name, seen in evidence.items())
    return prod(seen[x] if isinstance(seen, dict) else seen == x for x, seen in pairs)


@given(tables(), st.data())
def test_elimination_equals_brute_force(made, data):
    targets, evidence = data.draw(questions(made))
    net, weights = network(made), Counter()
    for world, w in worlds(made):
        key = tuple(world[name] for name in targets)
        weights[key if len(key) > 1 else key[0]] += w * likelihood(world, evidence)
    total = sum(weights.values())
    assert net.probability(evidence) == total
    if total:
        assert dict(net.query(targets, evidence)) == {x: w / total for x, w in weights.items() if w}
    else:
        with pytest.raises(ZeroProbabilityError):
            net.query(targets, evidence)


def outcome(compute):
    try:
        return compute()
    except (WeightError, ZeroProbabilityError):
        return None


@given(tables(most=4), st.data(), st.sampled_from([0, 1, Fraction(1, 3), 2]))
def test_substituting_before_or_after_a_query_agrees(made, data, value):
    targets, evidence = data.draw(questions(made))
    name = data.draw(st.sampled_from(list(made)))
    if sizes_of(made)[name] > 1:
        parents, table = made[name]
        row = dict(zip(parents, data.draw(st.sampled_from(list(table))), strict=True))
        net = network(made).with_row(name, row, {0: p, 1: 1 - p})
        after = outcome(lambda: net.query(targets, evidence).subs(p=value))
        assert after == outcome(lambda: net.subs(p=value).query(targets, evidence))


def test_asia():
    posterior = asia.query("lung", given={"dysp": "yes", "xray": "yes"})
    assert posterior["yes"] == Rational(15680000, 25239323)
    assert asia.joint().marginal("xray", "tub") == asia.query(["xray", "tub"])
    assert asia.probability({}) == 1


def test_sensitivity_in_closed_form():
    net = asia.with_row("tub", {"asia": "yes"}, {"yes": p, "no": 1 - p})
    posterior = net.query("tub", {"dysp": "yes"})
    assert cancel(posterior["yes"] - 3160 * (100 * p + 99) / (143100 * p + 17431669)) == 0
    assert net == asia.with_entry("tub", "yes", "yes", p) != asia
    assert net.subs(p=0.05) == asia
    with pytest.raises(WeightError):
        net.query("smoke").subs(p=2)  # although the row was pruned


def test_zero_entries_share_the_rest_equally():
    net = Network({"a": "1|x> + 0|y> + 0|z>"}).with_entry("a", {}, "x", 0.5)
    assert net["a"] == Distribution("1/2|x> + 1/4|y> + 1/4|z>")


def test_a_name_in_a_new_row_is_the_networks_symbol():
    q = Symbol("q", positive=True)
    net = asia.with_entry("smoke", {}, "yes", q).with_row("asia", {}, "q|yes> + (1-q)|no>")
    assert net.probability({"smoke": "yes", "asia": "yes"}) == q**2


def test_radicals_and_symbolic_powers():
    net = Network(
        {
            "a": "x^n|0> + (1 - x^n)|1>",
            "b": ("a", {0: COIN, 1: "1/sqrt(2)|0> + (1 - 1/sqrt(2))|1>"}),
        }
    )
    assert net.query("a", {"b": 0}) == net["a"] | net["b"] << {0}


@pytest.mark.parametrize("target", ASIA)
def test_impossible_evidence_raises_for_every_target(target):
    with pytest.raises(ZeroProbabilityError):
        asia.query(target, {"either": "no", "lung": "yes"})


def test_impossible_evidence_in_another_component_raises():
    with pytest.raises(ZeroProbabilityError):
        Network({"a": COIN, "b": "1|0> + 0|1>"}).query("a", {"b": 1})


def test_soft_evidence_is_pearls_rule_in_any_form():
    net = Network(
        {
            "ill": "1/100|y> + 99/100|n>",
            "test": ("ill", {"y": "9/10|pos> + 1/10|neg>", "n": "1/20|pos> + 19/20|neg>"}),
        }
    )
    soft = "4/5|pos> + 1/5|neg>"
    assert net.query("ill", {"test": soft})["y"] == Rational(74, 2351)
    for form in Distribution(soft), {"pos": 4, "neg": 1}, lambda y: 4 if y == "pos" else 1:
        assert net.query("ill", {"test": form}) == al(soft, net["test"], net["ill"])
    for form in {"pos"}, ["pos"]:
        assert net.query("ill", {"test": form})["y"] == Rational(2, 13)


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"xary": "yes"}, "Did you mean xray"),
        ({"xray": "Yes"}, "states of xray"),
        ({"xray": 1}, "yes, no"),
        ({"xray": {"yse"}}, "yse"),
        ({"xray": {"yes": 1, "No": 2}}, "No"),
    ],
)
def test_a_typo_in_the_evidence_is_an_error(evidence, message):
    with pytest.raises(SpaceError, match=message):
        asia.query("lung", evidence)


@pytest.mark.parametrize(
    ("described", "error", "message"),
    [
        ({"a": ("b", {}), "b": ("c", {}), "c": ("a", {})}, SpaceError, "a -> c -> b -> a"),
        ({"a": ("a", {})}, SpaceError, "a -> a"),
        ({"a": COIN, "b": ("a", {0: COIN})}, SpaceError, "no row for b given a = 1"),
        ({"a": COIN, "b": ("A", {})}, SpaceError, "Did you mean a"),
        ({"a": COIN, "b": (["a", "a"], {})}, SpaceError, "twice"),
        ({"a": COIN, "b": ("a", {0: COIN, 1: "1/2|0>"})}, WeightError, "table of b.*row for 1"),
        ({"a": COIN, "b": ("a", Distribution(COIN))}, UsageError, "a row for each"),
        ({"a": COIN, "b": {0: COIN, 1: COIN}}, UsageError, "no parents"),
        ({"a": COIN, "b": Channel({0: COIN, 1: COIN})}, UsageError, "needs its parents"),
        ({}, SpaceError, "at least one"),
        ("asia.bif", UsageError, "read_network"),
    ],
)
def test_a_bad_description_is_named(described, error, message):
    with pytest.raises(error, match=message):
        Network(described)


def test_named_axes_give_the_parents_and_their_order():
    rows = Channel.from_function(lambda b, a: int(a > b), [(0, 0), (0, 1), (1, 0), (1, 1)])
    named = rows.named(["b", "a"], None)
    one, other = (Network({"a": COIN, "b": COIN, "c": c}) for c in (named, (["a", "b"], named)))
    assert one == other and hash(one) == hash(other)
    assert other.query(["a", "b"], {"c": 1}) == Distribution("1|1,0>")


def test_states_may_be_tuples():
    net = Network({"a": "1/4|0,0> + 3/4|0,1>", "b": COIN, "c": (["a", "b"], lambda a, b: a[1] + b)})
    assert net.query("a", {"c": 1}) == Distribution("1/4|0,0> + 3/4|0,1>")
    assert net.query("c", {"a": (0, 1)}) == Distribution("1/2|1> + 1/2|2>")


def test_a_long_chain_has_no_joint_but_has_answers():
    flip = Channel({0: "2/3|0> + 1/3|1>", 1: "1/3|0> + 2/3|1>"})
    net = Network({"v0": "1|0> + 0|1>"} | {f"v{i + 1}": (f"v{i}", flip) for i in range(1500)})
    assert net.query("v1500")[0] == (1 + Rational(1, 3**1500)) / 2
    with pytest.raises(TooLargeError):
        net.joint()


def test_a_wide_network_is_refused():
    described = {f"a{i}": COIN for i in range(12)}
    described |= {
        f"{i},{j}": ([f"a{i}", f"a{j}"], lambda x, y: COIN) for i in range(12) for j in range(i)
    }
    net, evidence = Network(described), {name: 0 for name in described if "," in name}
    assert net.query("a0", evidence) == Distribution(COIN)
    with limits.set(entries=50), pytest.raises(TooLargeError, match="eliminating"):
        net.query("a0", evidence)


def test_pickle():
    assert pickle.loads(pickle.dumps(asia)) == asia


COUNTS = Multiset("3|x,0,u> + 1|x,1,v> + 2|y,1,u>", axes=["a", "b", "c"])
STRUCTURE = {"a": [], "b": [], "c": ["a", "b"]}


def test_tables_are_learned_locally():
    table = Multiset("10|H,0> + 35|H,1> + 25|H,2> + 5|L,0> + 10|L,1> + 15|L,2>", axes=["p", "m"])
    net = Network.learn({"p": [], "m": "p"}, table)
    assert net["p"] == Distribution("7/10|H> + 3/10|L>")
    assert net["m"]("H") == Distribution("1/7|0> + 1/2|1> + 5/14|2>")
    assert Network.learn(net, table, pseudo_counts="k")["p"] == Distribution(
        "(70+k)/(100+2k)|H> + (30+k)/(100+2k)|L>"
    )


def test_an_unseen_row_matters_only_where_it_is_possible():
    net = Network.learn(STRUCTURE, COUNTS)
    assert net.undefined == [("c", ("y", 0))] and "undefined" in repr(net)
    assert net.query("c", {"a": "x"}) == Distribution("1/2|u> + 1/2|v>")
    assert net.query("c", {"b": {1: 3}}) == Distribution("1/3|u> + 2/3|v>")
    assert net.query("a")["y"] == Rational(1, 3)
    for target, evidence in ("c", {}), ("a", {"c": "u"}), ("c", {"a": "y", "b": 0}):
        with pytest.raises(ZeroProbabilityError, match="c given a = y, b = 0"):
            net.query(target, evidence)
    assert Network.learn({"a": [], "b": "a", "c": ["a", "b"]}, COUNTS).query("c")["v"] == Rational(
        1, 6
    )
    assert net.with_row("c", ("y", 0), "1|v>").query("c")["v"] == Rational(1, 2)
    assert Network.learn(STRUCTURE, COUNTS, 1)["c"]("y", 0) == Distribution("1/2|u> + 1/2|v>")


@pytest.mark.parametrize("evidence", [{}, {"a": "x"}, {"b": 1}, {"c": "v"}, {"b": 0, "c": "u"}])
@pytest.mark.parametrize("values", [(0, 1), (1, 0), (0, 0), (2, 3)])
def test_symbolic_counts_guard_only_the_rows_in_use(evidence, values):
    counts = Multiset("3|x,0,u> + 1|x,1,v> + m|y,1,u> + n|y,0,v>", axes=["a", "b", "c"])
    net, values = Network.learn(STRUCTURE, counts), dict(zip("mn", values, strict=True))
    after = outcome(lambda: net.query("c", evidence).subs(values))
    before = outcome(lambda: Network.learn(STRUCTURE, counts.subs(values)).query("c", evidence))
    # At m = n = 0 the state y is itself impossible, which the closed form cannot know.
    assert after == before or (after is None and not any(values.values()))


def test_an_unseen_row_behind_the_evidence_cancels():
    counts = Multiset("3|x,0,u,s> + 1|x,1,v,s> + 2|y,1,u,t>", axes=list("abcd"))
    net = Network.learn(STRUCTURE | {"d": "c"}, counts)
    assert net.query("d", {"c": "u"}) == Distribution("3/5|s> + 2/5|t>")
    with pytest.raises(ZeroProbabilityError, match="undefined"):
        net.probability({"c": "u"})
    with pytest.raises(ZeroProbabilityError, match="undefined"):
        net.query("d", {"a": "y", "b": 0, "c": "u"})


def test_learning_refuses_what_counting_cannot_do():
    with pytest.raises(SpaceError, match="hidden variable"):
        Network.learn({"a": [], "z": "a"}, COUNTS)
    with pytest.raises(SpaceError, match="missing"):
        Network.learn({"a": [], "b": "a"}, [{"a": 0, "b": 1}, {"a": 1}])
    with pytest.raises(UsageError, match="counts with named axes"):
        Network.learn(STRUCTURE, Multiset("1|x,0,u>"))


def test_a_whole_table_is_replaced():
    net = Network({"a": "1/4|0> + 3/4|1>", "b": ("a", {0: "1|0>", 1: "1/3|0> + 2/3|1>"})})
    changed = net.with_table("b", {0: "1/2|0> + 1/2|1>", 1: "1|1>"})
    assert changed.query("a", {"b": 1}) == Distribution("1/7|0> + 6/7|1>")
    assert net.query("a", {"b": 1}) == Distribution("1|1>")
