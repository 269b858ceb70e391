import pickle
import runpy
from collections import Counter
from fractions import Fraction
from itertools import cycle, islice, product
from pathlib import Path
from random import Random

import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from reference import X, Y, Z, channels, nonzero, plain, states

from exactprob import (
    Channel,
    Distribution,
    ExactProbError,
    Kernel,
    Multiset,
    SpaceError,
    TooLargeError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    flrn,
    identity,
    limits,
    ml,
)
from exactprob.poly import (
    HELL,
    Machine,
    active_inference_machine,
    as_lottery,
    bayes_machine,
    drawn,
    hierarchical_machine,
    lott,
    update,
    y,
)
from exactprob.poly.functors.stacks import Stack

EXAMPLES = Path(__file__).parents[3] / "examples"
COINS = Channel({"fair": "1/2|heads> + 1/2|tails>", "biased": "1|heads>"})
PRIOR = Distribution("9/10|fair> + 1/10|biased>")
MACHINE = bayes_machine(COINS)


def bayes(omega, e, data):
    """Bayes' rule in plain fractions, with None for hell."""
    for d in data:
        likelihood = {h: e[h][d] for h in e}
        if not reference.validity(omega, likelihood):
            return None
        omega = reference.condition(omega, likelihood)
    return omega


def agrees(result, expected):
    return result is HELL if expected is None else plain(result) == nonzero(expected)


def test_the_results_of_the_post():
    assert MACHINE.step(PRIOR, "heads")["biased"] == Fraction(2, 11)
    assert MACHINE.step(PRIOR, "tails") == Distribution("1|fair>")
    assert MACHINE.step(PRIOR, "tails")["biased"] == 0
    assert MACHINE.step("1|biased>", "tails") is HELL is MACHINE.step(HELL, "heads")
    assert MACHINE.interface == (y + 1) ** 2 and MACHINE.states.factors[0] == lott


@given(states(X), channels(X, Y), st.lists(st.sampled_from(Y), max_size=6))
def test_a_run_is_bayes_rule(omega, e, data):
    machine = bayes_machine(Channel(e))
    assert agrees(machine.run(omega, data), bayes(omega, e, data))
    trace = machine.trace(omega, iter(data))
    assert all(agrees(belief, bayes(omega, e, data[:k])) for k, belief in enumerate(trace))
    if trace.result is HELL:
        assert trace.failed == data[trace.failed_at]
        assert bayes(omega, e, data[: trace.failed_at + 1]) is None
    else:
        assert trace.failed_at is None and len(trace) == len(data) + 1


@given(
    states(Z),
    channels(X, Y),
    channels(Z, X),
    channels(Z, Z),
    st.lists(st.sampled_from(Y), max_size=3),
)
def test_a_hierarchy_is_bayes_rule_for_the_composite(omega, e0, e1, e2, data):
    composite = {h: reference.push(e0, reference.push(e1, e2[h])) for h in Z}
    machine = hierarchical_machine([Channel(e0), Channel(e1), Channel(e2)])
    assert agrees(machine.run(omega, data), bayes(omega, composite, data))


def test_the_update_uses_neither_the_dagger_nor_conditioning_nor_enumeration(monkeypatch):
    for owner, name in (Kernel, "dagger"), (Kernel, "push"), (Multiset, "condition"):
        monkeypatch.delattr(owner, name)
    machines = bayes_machine(COINS), hierarchical_machine([COINS, identity(COINS.domain)])
    monkeypatch.setattr(Stack, "members", None)
    monkeypatch.setattr(Stack, "counts", None)
    for machine in machines:
        assert machine.step(PRIOR, "heads")["biased"] == Fraction(2, 11)


def test_tickets_do_not_pile_up():
    blur = Channel({h: "1/3|fair> + 2/3|biased>" if h else "1|fair>" for h in range(3)})
    machine = hierarchical_machine([COINS, blur])
    element = as_lottery("1/3|0> + 1/3|1> + 1/3|2>")
    for _ in range(5):
        element = machine.coalgebra.on_positions(element).branches[0].branches[0]
        assert len(element.position) == 3
    assert drawn(element) == ml({"heads": 5}, COINS.after(blur))


def test_long_and_wide_runs():
    random = Random(4)
    e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    data = random.choices("HT", k=3000)
    odds = Fraction(6, 5) ** data.count("H") * Fraction(4, 5) ** data.count("T")
    assert plain(bayes_machine(e).run(None, data))[0] == odds / (1 + odds)
    wide = flrn(Kernel({h: {d: random.randint(1, 9) for d in range(50)} for h in range(200)}))
    data = random.choices(range(50), k=50)
    assert bayes_machine(wide).run(None, data) == ml(data, wide)


def test_numbers_do_not_grow_on_data_that_say_nothing():
    flat = bayes_machine({"a": "1/3|x> + 2/3|z>", "b": "1/3|x> + 2/3|z>"})
    assert flat.run("1/7|a> + 6/7|b>", "xz" * 1000)._weights.bits() < 600  # 2,000 or more unreduced


SYMBOLIC = Channel({"a": "p|H> + (1-p)|T>", "b": "q|H> + (1-q)|T>", "c": "1|H>"})
ABOVE = Channel({"u": "s|a> + (1-s)|b>", "v": "s|a> + (1-s)|c>"})
MODELS = [
    (lambda at: bayes_machine(at(SYMBOLIC)), "r*s|a> + r*(1-s)|b> + (1-r)|c>"),
    (lambda at: bayes_machine(at(SYMBOLIC)), "r/(r+s)|a> + s/(r+s)|c>"),
    (lambda at: hierarchical_machine([at(SYMBOLIC), at(ABOVE)]), "r|u> + (1-r)|v>"),
]


@pytest.mark.parametrize("data", ["", "T", "HT", "TH", "TTH", "HHT"])
@pytest.mark.parametrize("model, prior", MODELS)
def test_substitution_commutes_with_running(model, prior, data):
    """Both give the same belief, or neither gives one: no condition is lost, and none is spare."""
    general = model(lambda e: e).run(prior, data)
    for values in [*product([0, Fraction(1, 3), 1], repeat=4), (2, 0, 1, 1), (0, 0, -1, 1)]:
        at = lambda value: value.subs(dict(zip("pqrs", values, strict=True)))  # noqa: B023, E731
        try:
            direct = model(at).run(at(Distribution(prior)), data)
        except (WeightError, ZeroProbabilityError):
            direct = HELL
        if direct is HELL:
            with pytest.raises((WeightError, ZeroProbabilityError)):
                at(general)
        else:
            assert at(general) == direct


def test_conditions_do_not_pile_up():
    machine = bayes_machine({"a": "p|H> + (1-p)|T>", "b": "1/2|H> + 1/2|T>"})
    short, long = (machine.run("r|a> + (1-r)|b>", "HT" * n) for n in (1, 20))
    assert len(short.conditions) == len(long.conditions) == 5


def test_radicals():
    e = Channel({0: "sqrt(2)/2|H> + (1 - sqrt(2)/2)|T>", 1: "2^(-n)|H> + (1 - 2^(-n))|T>"})
    assert bayes_machine(e).run(None, "HTH").subs(n=2) == ml("2|H> + 1|T>", e.subs(n=2))


def test_counted_data_are_repeated():
    expected = Distribution("9/17|fair> + 8/17|biased>")
    for data in Multiset("3|heads>"), "3|heads>", Counter(["heads"] * 3), {"heads": "6/2"}:
        assert MACHINE.run(PRIOR, data) == expected
    assert list(islice(MACHINE.follow(PRIOR, cycle(["heads"])), 3))[-1] == expected


@pytest.mark.parametrize(
    "error, words, attempt",
    [
        (SpaceError, "Did you mean heads", lambda: MACHINE.step(PRIOR, "haeds")),
        (SpaceError, "edge", lambda: MACHINE.run("1|biased>", ["tails", "edge"])),
        (SpaceError, "bent", lambda: MACHINE.step("1|bent>", "heads")),
        (WeightError, "total", lambda: MACHINE.step("1/2|fair>", "heads")),
        (WeightError, "ml", lambda: MACHINE.run(PRIOR, "1/2|heads>")),
        (UsageError, r"\[datum\]", lambda: MACHINE.run(PRIOR, "heads")),
        (TooLargeError, "closed form", lambda: MACHINE.run(PRIOR, {"heads": 10**9})),
        (ZeroProbabilityError, "HELL", lambda: MACHINE.step("1|biased>", "tails")["fair"]),
        (UsageError, "Channel", lambda: bayes_machine(PRIOR)),
        (UsageError, "list", lambda: hierarchical_machine(COINS)),
        (UsageError, "at least one", lambda: hierarchical_machine([])),
        (SpaceError, "e1 gives heads", lambda: hierarchical_machine([COINS, COINS])),
        (SpaceError, "do not compose", lambda: Machine(update(COINS), "ab", COINS.codomain)),
    ],
)
def test_misuse(error, words, attempt):
    with pytest.raises(error, match=words):
        attempt()


def test_a_column_is_not_mistaken_for_counts():
    column = pytest.importorskip("pandas").Series([1, 0, 0])
    machine = bayes_machine({"a": "1/4|0> + 3/4|1>", "b": "1/2|0> + 1/2|1>"})
    with pytest.raises(UsageError, match="list"):
        machine.run(None, column)
    for data in list(column), column.to_numpy(), dict(column.value_counts()):
        assert machine.run(None, data)["a"] == Fraction(3, 11)


def test_a_stream_without_end_is_refused():
    with limits.set(total_digits=1000), pytest.raises(TooLargeError, match="trace"):
        MACHINE.trace(PRIOR, cycle(["heads"]))
    with limits.set(outcomes=100), pytest.raises(TooLargeError, match="follow"):
        MACHINE.run(PRIOR, cycle(["heads"]))


def test_a_partial_likelihood_fails_only_where_it_is_used():
    machine = bayes_machine(COINS.dagger("1|biased>"))
    assert machine.step("1|heads>", "biased") == Distribution("1|heads>")
    with pytest.raises(ZeroProbabilityError, match="undefined at tails"):
        machine.step(None, "biased")


A = ("left", "right")


@given(
    states(X),
    channels(X, A),
    channels(X, Z),
    channels(list(product(X, A)), X),
    st.lists(st.sampled_from(Z), max_size=4),
)
def test_an_agent_senses_then_acts_then_predicts(omega, action, sensing, dynamics, data):
    agent = active_inference_machine(Channel(action, codomain=A), sensing, dynamics)
    result, actions = agent.run(omega, data), []
    for d in data:
        if (omega := bayes(omega, sensing, [d])) is None:
            assert result is HELL
            return
        actions.append(max(A, key=reference.push(action, omega).get))
        omega = reference.push({h: dynamics[h, actions[-1]] for h in X}, omega)
    assert list(result.actions) == actions and agrees(result.belief, omega)


def test_an_agent_with_symbols_needs_a_rule_to_choose():
    models = {"h": "p|l> + (1-p)|r>"}, {"h": "1|d>"}, {("h", "l"): "1|h>", ("h", "r"): "1|h>"}
    with pytest.raises(ExactProbError, match="depends"):
        active_inference_machine(*models).step(None, "d")
    agent = active_inference_machine(*models, choose=lambda actions: "r")
    assert agent.step(None, "d").action == "r"
    with pytest.raises(UsageError, match="order"):
        agent.run(None, Multiset("2|d>"))
    with pytest.raises(SpaceError, match=r"\(h,r\)"):
        active_inference_machine(*models[:2], {("h", "l"): "1|h>"})


def test_machines_and_their_results_pickle():
    trace = MACHINE.trace("1|biased>", ["heads", "tails"])
    for machine in MACHINE, hierarchical_machine([COINS]):
        assert pickle.loads(pickle.dumps(machine)).trace("1|biased>", trace.data) == trace
    assert pickle.loads(pickle.dumps([trace, HELL])) == [trace, HELL]


def test_the_examples(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["example"])
    runpy.run_path(EXAMPLES / "polynomial_update.py")
    said = capsys.readouterr().out
    for words in "7 positions", "q + 1: True", "2/11|biased>", "tails gives 1|fair>", "gives HELL":
        assert words in said
    runpy.run_path(EXAMPLES / "active_inference.py")
    # After low the room is cold with probability 4/5, and heating leaves a quarter of that.
    assert "low    heat  1/5|cold> + 4/5|warm>" in capsys.readouterr().out
