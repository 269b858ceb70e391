import pickle
from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import pairwise
from math import prod

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from random_networks import ASIA, network, rows, tables, worlds
from sympy import Rational
from typesetting import compiled

from exactprob import (
    Channel,
    Distribution,
    ExactProbError,
    Multiset,
    Network,
    SpaceError,
    TooLargeError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    bl,
    em,
    load,
    save,
    tupled,
)
from exactprob.weights.numbers.exact_floats import ExactFloat

pytestmark = pytest.mark.filterwarnings("ignore:.*identical rows", "ignore:no datum bears")

COINS = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
SYMBOLIC = Channel({0: "p|H> + (1-p)|T>", 1: "1/2|H> + 1/2|T>"})
HEADS = 5, 9, 8, 4, 7
RUNS = [Multiset({"H": h, "T": 10 - h}) for h in HEADS]
FEATURES = tuple(Channel({0: {a: 0.6, b: 0.4}, 1: {a: 0.4, b: 0.6}}) for a, b in ("CL", "RG", "HN"))
BAGS = Distribution("6/10|0> + 4/10|1>")
CANDY = Multiset(
    "273|C,R,H> + 93|C,R,N> + 104|C,G,H> + 90|C,G,N> + 79|L,R,H> + 100|L,R,N> + 94|L,G,H> "
    "+ 167|L,G,N>",
    axes=["f", "w", "h"],
)
CANDY_NET = Network({"bag": BAGS} | {v: ("bag", c) for v, c in zip("fwh", FEATURES, strict=True)})


def test_coins():
    fit = em(RUNS, COINS, "1/2|0> + 1/2|1>", fixed_prior=True)
    assert fit.channel(0)["H"] == Rational(
        1742534509297776100550419174968479, 2443905479853305136668218369980650
    )
    assert "0.581339308313662605639|H>" in fit.channel(1).decimal(21)
    assert fit.prior == Distribution("1/2|0> + 1/2|1>") and fit.steps[0].channel == COINS
    ten = em(RUNS, COINS, steps=10, fixed_prior=True, digits=21).channel
    assert [str(ten(x)["H"]) for x in ten] == [
        "≈0.796744149475211586051",
        "≈0.519658662204112323124",
    ]


def test_candy_keeps_its_factorisation():
    fit = em(CANDY, FEATURES, BAGS)
    assert fit.prior == bl(CANDY, tupled(*FEATURES), BAGS) and fit.prior[0] == Rational(
        30891, 50440
    )
    found = [[str(c(bag)[y]) for c, y in zip(fit.channel, "CRH", strict=True)] for bag in (0, 1)]
    assert found == [
        ["34413/51485", "2861/4413", "101299/154455"],
        ["37993/97745", "37314/97745", "37411/97745"],
    ]
    assert fit.log_likelihoods[0].decimal(5) == "-2044.26036"
    assert sympy.N(fit.log_likelihoods[0], 12) == pytest.approx(-2044.26036)


def test_a_network_is_fitted_the_same_way():
    mixture, net = em(CANDY, FEATURES, BAGS, steps=2), em(CANDY, CANDY_NET, steps=2)
    assert [net.network[v] for v in net.network] == [mixture.prior, *mixture.channel]
    assert net.log_likelihoods == mixture.log_likelihoods
    assert em(CANDY, CANDY_NET, fixed_prior=True).network["bag"] == BAGS
    assert em(CANDY, CANDY_NET, fixed_prior=["w"]).network["w"] == FEATURES[1]


def test_labels_count_and_not_positions():
    f, w, h = (c.named(None, v) for c, v in zip(FEATURES, "fwh", strict=True))
    turned = Channel({1: w(1), 0: w(0)})
    assert (
        em(CANDY.marginal("h", "f", "w"), (f, turned, h), BAGS).channel
        == em(CANDY, FEATURES, BAGS).channel
    )


def test_data_in_any_form():
    expected = em([*RUNS, RUNS[0]], COINS).channel
    assert em(Multiset.count([*RUNS, RUNS[0]]), COINS).channel == expected
    assert em(map(str, [*RUNS, RUNS[0]]), COINS).channel == expected
    assert em(list("HHT"), COINS).channel == em([["H"], "1|H>", {"T": 1}], COINS).channel


def test_every_digit_of_200_steps_is_right():
    fit = em(RUNS, COINS, steps=200, digits=30)
    with localcontext() as context:
        context.prec = 120
        r, a, b = Decimal("0.5"), Decimal("0.6"), Decimal("0.5")
        for step in fit.steps:
            joint = [
                (r * a**h * (1 - a) ** (10 - h), (1 - r) * b**h * (1 - b) ** (10 - h))
                for h in HEADS
            ]
            shown = step.prior[0], step.channel(0)["H"], step.channel(1)["H"], step.log_likelihood
            true = r, a, b, sum((u + v).ln() for u, v in joint)
            assert [x.decimal() for x in shown] == [f"{x:.30f}" for x in true]
            shares = [u / (u + v) for u, v in joint]
            heads = sum(s * h for s, h in zip(shares, HEADS, strict=True))
            r, a, b = (
                sum(shares) / 5,
                heads / 10 / sum(shares),
                (33 - heads) / 10 / (5 - sum(shares)),
            )


def test_convergence_and_its_absence():
    fit, far = em(RUNS, COINS, steps=None, digits=12), em(RUNS, COINS, steps=400, digits=12)
    assert fit.converged and far.converged is None and len(fit.steps) < 400
    assert fit.channel.decimal() == far.channel.decimal()
    with pytest.warns(UserWarning, match="not converged after 5 steps"):
        assert em(RUNS, COINS, steps=None, digits=12, max_steps=5).converged is False


def test_a_tie_gets_another_place():
    fit = em("11|H> + 9|T>", Channel({0: COINS(0)}), digits=1)
    assert fit.channel(0).decimal() == "0.55|H> + 0.45|T>"


def test_huge_counts_need_digits():
    runs = [{"H": 7 * 10**8, "T": 3 * 10**8}, {"H": 4 * 10**8, "T": 6 * 10**8}]
    with pytest.raises(TooLargeError, match="digits="):
        em(runs, COINS)
    assert em(runs, COINS, steps=5, digits=3).channel.to_exact() == Channel(
        {0: "0.7|H> + 0.3|T>", 1: "0.4|H> + 0.6|T>"}
    )


def test_the_step_that_would_pass_the_limit_is_refused():
    with pytest.raises(TooLargeError, match=r"step 4 .* at most 3 steps.*digits="):
        em(RUNS, COINS, steps=10, fixed_prior=True)


def test_approximate_values_never_mix_with_exact_ones():
    fit = em(RUNS, COINS, digits=5)
    x = fit.prior[0]
    mixes = [
        lambda: x + 1,
        lambda: Rational(1, 2) * x,
        lambda: Fraction(1, 2) - x,
        lambda: COINS >> fit.prior,
        lambda: fit.channel >> BAGS,
        lambda: BAGS | fit.prior,
        lambda: BAGS @ fit.prior,
        lambda: x * BAGS,
        lambda: Multiset({"a": x}),
        lambda: Channel(fit.channel),
        lambda: SYMBOLIC.subs(p=x),
        lambda: bl("1|H>", fit.channel),
        lambda: em(RUNS, fit.channel),
        lambda: x.decimal(6),
        lambda: em(CANDY, CANDY_NET, digits=3).network.query("bag"),
    ]
    for mix in mixes:
        with pytest.raises(ExactProbError):
            mix()
    exact = em(RUNS, COINS).prior[0]
    assert x.bounds[0] <= exact <= x.bounds[1] and x != x.to_exact()
    assert abs(fit.prior.to_exact()[0] - exact) < Rational(1, 10**5)
    assert fit.approximate and "approximate" in repr(fit) and "approx" in fit.prior.latex()


@pytest.mark.parametrize(
    "data", [RUNS[:2], "h|H> + t|T>", ["h|H> + t|T>", "1|T>"], ["1/2|H> + 1|T>", "1|H>"]]
)
def test_symbolic_steps_substitute(data):
    values = {"p": "3/5", "h": 3, "t": 2}
    numbers = (
        Multiset(data).subs(values)
        if isinstance(data, str)
        else [Multiset(d).subs(values) for d in data]
    )
    fit, expected = em(data, SYMBOLIC), em(numbers, COINS)
    assert (fit.prior.subs(values), fit.channel.subs(values)) == (expected.prior, expected.channel)
    with pytest.raises(WeightError):
        fit.channel.subs(p=2)


def test_a_row_without_counts_keeps_its_start_and_says_so():
    with pytest.raises(ZeroProbabilityError):
        em("1|H>", SYMBOLIC).channel.subs(p=0)(0)
    for digits in None, 3:
        with pytest.warns(UserWarning, match="1 of the rows.* given the class = 0"):
            fit = em("1|H>", SYMBOLIC.subs(p=0), steps=2, digits=digits)
        assert fit.channel.decimal(1).replace("≈", "") == "0 -> 1.0|T>\n1 -> 1.0|H>"
    assert em("1|H>", SYMBOLIC.subs(p=0), pseudo_counts=1).channel(1)["H"] == Rational(2, 3)


def test_identical_rows_give_the_right_result_and_say_so():
    same = Channel({0: COINS(0), 1: COINS(0)})
    with pytest.warns(UserWarning, match="cannot separate"):
        fit = em(RUNS, same, BAGS, steps=50)
    assert fit.prior == BAGS and fit.channel(0) == fit.channel(1) == Distribution(
        "33/50|H> + 17/50|T>"
    )
    assert "cannot separate" in repr(fit) and not em(RUNS, COINS).notes
    assert "states of bag" in em([{"y": "H"}], Network({"bag": BAGS, "y": ("bag", same)})).notes[0]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: em("1|X>", COINS), SpaceError, "X is not"),
        (lambda: em("1|C,R>", FEATURES), SpaceError, "tuples of 3"),
        (lambda: em("1|T>", SYMBOLIC.subs(p=1), "1|0>"), ZeroProbabilityError, "have T"),
        (lambda: repr(em("1|T>", SYMBOLIC.subs(p=1), "1|0>", 0)), ZeroProbabilityError, "have T"),
        (lambda: em([], COINS), UsageError, "no data"),
        (lambda: em(COINS, RUNS), UsageError, "second argument"),
        (lambda: em(RUNS, COINS, steps=-1), UsageError, "steps"),
        (lambda: em(RUNS, COINS, steps=None), UsageError, "digits="),
        (lambda: em(RUNS, COINS, steps=10**9, digits=3), TooLargeError, "fewer steps"),
        (lambda: em(RUNS, COINS, digits=10**9), TooLargeError, "fewer digits"),
        (lambda: em(RUNS, SYMBOLIC, digits=3), UsageError, "values for p"),
        (lambda: em([{"F": "C"}], CANDY_NET), SpaceError, "column F"),
        (lambda: em([{"f": "?"}], CANDY_NET), SpaceError, "missing="),
        (
            lambda: em([{"either": "no", "lung": "yes"}], Network(ASIA)),
            ZeroProbabilityError,
            "lung",
        ),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


@given(st.data(), st.integers(1, 3), st.integers(1, 3))
def test_the_likelihood_of_a_mixture_never_falls(data, classes, width):
    e = Channel({x: dict(enumerate(data.draw(rows(width, 1)))) for x in range(classes)})
    counts = st.lists(st.integers(0, 2), min_size=width, max_size=width).filter(any)
    batches = [dict(enumerate(ns)) for ns in data.draw(st.lists(counts, min_size=1, max_size=3))]
    fit = em(batches, e, steps=2, fixed_prior=data.draw(st.booleans()))
    found = [
        prod(sum(w * s.channel(x).likelihood(b) for x, w in s.prior.items()) for b in batches)
        for s in fit.steps
    ]
    assert found == sorted(found)
    ours = fit.log_likelihoods
    assert [a < b for a, b in pairwise(ours)] == [bool(a < b) for a, b in pairwise(found)]


@given(tables(most=5), st.data())
def test_a_step_on_a_network_equals_brute_force_and_the_likelihood_never_falls(made, data):
    possible = [(world, w) for world, w in worlds(made) if w]
    records = [
        {name: world[name] if data.draw(st.booleans()) else None for name in made}
        for world, _ in data.draw(st.lists(st.sampled_from(possible), min_size=1, max_size=4))
    ]
    counts = {name: Counter() for name in made}
    for record in records:
        agree = [(x, w) for x, w in possible if all(record[v] in (None, x[v]) for v in made)]
        for world, w in agree:
            for name, (parents, _) in made.items():
                cell = tuple(world[p] for p in parents), world[name]
                counts[name][cell] += w / sum(w for _, w in agree)
    fit = em(records, network(made), steps=2)
    after = fit.steps[1].network
    for name, cells in counts.items():
        for (x, y), n in cells.items():
            row = after[name](*x) if x else after[name]
            assert row[y] == n / sum(m for (u, _), m in cells.items() if u == x)
    seen = [{v: x for v, x in record.items() if x is not None} for record in records]
    found = [prod(map(step.network.probability, seen)) for step in fit.steps]
    assert found == sorted(found)
    assert float(fit.log_likelihood) == pytest.approx(float(sympy.log(found[-1])))
    near = em(records, network(made), steps=2, digits=9).network
    for name in (name for name, (parents, _) in made.items() if not parents):
        assert all(
            w.bounds[0] <= fit.network[name][y] <= w.bounds[1] for y, w in near[name].items()
        )


def test_a_row_without_counts_may_be_needed_by_the_next_step():
    coin = "1/2|0> + 1/2|1>"
    net = Network({"a": coin, "b": coin, "c": (["a", "b"], lambda a, b: a * b)})
    fit = em([{"c": 0}], net, steps=2)
    assert [step.network.probability({"c": 1}) for step in fit.steps] == [
        Rational(1, n * n) for n in (2, 3, 4)
    ]
    assert "c given a = 1, b = 1" in fit.notes[0]
    unseen = Network.learn(net, [{"a": 0, "b": 0, "c": 0}])
    with pytest.raises(ZeroProbabilityError, match="start for every row"):
        em([{"c": 0}], unseen)


def test_complete_data_are_counted_in_one_step():
    start = Network({"f": "1/2|C> + 1/2|L>", "w": ("f", lambda f: "1/3|R> + 2/3|G>")})
    data = CANDY.marginal("f", "w")
    assert em(data, start, steps=30).network == Network.learn(start, data)


def test_a_mark_for_missing_values():
    marked = em([{"f": "?", "w": "R"}, {"f": "C", "w": "?"}], CANDY_NET, missing="?")
    assert marked.network == em([{"w": "R", "f": float("nan")}, {"f": "C"}], CANDY_NET).network


@pytest.mark.parametrize("digits", [None, 8])
@pytest.mark.parametrize("model", [(RUNS, COINS), (CANDY, FEATURES), (CANDY, CANDY_NET)])
def test_fits_and_their_parts_save_and_pickle(tmp_path, model, digits):
    fit = em(*model, steps=2, digits=digits, pseudo_counts=0.5)
    parts = [fit.network] if model[1] is CANDY_NET else [fit.prior, fit.channel]
    for value in fit, *parts:
        save(value, tmp_path / "fit.json")
        for again in load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(value)):
            assert again == value and repr(again) == repr(value)
    assert fit != em(*model, steps=2, digits=digits)


def test_a_saved_symbolic_fit_keeps_its_conditions(tmp_path):
    save(em("1|H>", SYMBOLIC), tmp_path / "fit.json")
    with pytest.raises(ZeroProbabilityError):
        load(tmp_path / "fit.json").channel.subs(p=0)(0)


def test_long_formulas_are_listed_and_not_tabulated():
    fit = em([RUNS[0], ["H"]], SYMBOLIC, fixed_prior=True)
    assert "step 1" in repr(fit) and "step 1" in compiled(fit)
    assert "step 1" not in repr(em("1|H>", SYMBOLIC))


def test_the_table_and_the_plot():
    fit = em(RUNS, COINS, steps=300, fixed_prior=True, digits=6)
    assert len(repr(fit).splitlines()) < 30 < 300 < len(fit.table().splitlines())
    assert fit.table(places=2).splitlines()[13].split() == ["10", "≈-31.57", "≈0.80", "≈0.52"]
    pytest.importorskip("matplotlib")
    from matplotlib.figure import Figure

    ax = fit.plot(Figure().subplots())
    assert [line.get_ydata()[10] for line in ax.lines] == pytest.approx([0.796744, 0.519659])
    assert len(fit.prior.plot(Figure().subplots()).patches) == 2
    assert len(fit.channel.plot(Figure().subplots()).images) == 1


@pytest.mark.parametrize("option", ["steps", "digits"])
def test_a_decimal_typed_at_the_prompt_is_not_cut_to_a_whole_number(option):
    with pytest.raises(UsageError, match=f"{option} must be a whole number"):
        em("1|H>", Channel({0: "1/3|H> + 2/3|T>"}), **{option: ExactFloat("2.5")})
