"""Textbook notation, and the derivations that go beyond the paper.

Each shown step is evaluated in plain Fractions, with P(...) found by enumerating a joint.
"""

import re
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from random_networks import ASIA, network, rows, sizes_of, tables, worlds
from typesetting import compiled

import exactprob as ep
from exactprob import Channel, Distribution, Multiset, Network, Report, UsageError, explain
from exactprob.shell.cli import main

BOOK = {"notation": "textbook"}
PAPER_SIGNS = re.compile(r"[≫≪⋘†⊨ℓ⟩]|\|[^ |]+>|by \(|\\(gg|ll|lll|dagger|models|ell|rangle)\b")
TEST = Channel({"ill": "9/10|pos> + 1/10|neg>", "well": "1/20|pos> + 19/20|neg>"})
PRIOR = Distribution("1/100|ill> + 99/100|well>")
DIE = ep.uniform(range(1, 7))
PRODUCT = (DIE @ DIE).map(lambda a, b: a * b)
COUNTS = Multiset("10|H,1> + 35|H,0> + 5|L,0>", axes=["pressure", "dose"])
RUIN = Channel({0: "1|0>", 1: "2/3|0> + 1/3|2>", 2: "2/3|1> + 1/3|3>", 3: "1|3>"})
FLIPS = Channel({"a": "(1-p)|a> + p|b>", "b": "q|a> + (1-q)|b>"})
NET = Network(ASIA)
DATA = "2|pos> + 1|neg>"

VALUES = [
    *(PRIOR, TEST, PRODUCT, COUNTS, ep.flrn(COUNTS), TEST << {"pos"}, FLIPS, NET),
    *(ep.multinomial(PRIOR, 2), ep.multinomial(PRIOR, 1) @ DIE, Distribution({PRIOR: 1})),
    *(ep.Beta(9, 6, "HT"), ep.Dirichlet({"a": 1, "b": 2, "c": "n"})),
    ep.DirichletMixture({ep.Beta(10, 10): "9/10", ep.Beta(1, 1): "1/10"}),
    *(ep.poisson(3), FLIPS.subs(p="1/2", q="1/3").hitting_time("a", {"b"})),
    Channel({"a": ep.poisson(1), "b": ep.geometric("1/2")}),
    ep.compare([DATA, "1|pos>"], TEST, PRIOR),
    Distribution({"R&D 5% $x_1$": 1}, axes="a_b #"),
]
OPERATIONS = [
    *((learner, DATA, TEST, PRIOR) for learner in (ep.al, ep.ml, ep.bl)),
    *((ep.flrn, DATA), (TEST.dagger, PRIOR), (TEST.push, PRIOR), (TEST.pull, {"pos"})),
    *((TEST.likelihood, DATA), (PRIOR.condition, TEST << {"pos"}), (DIE.condition, {2, 4})),
    *((DIE.validity, {2}), (DIE.validity, lambda x: x), (COUNTS.condition, lambda dose: dose)),
    *((PRODUCT.variance,), (ep.flip("p").standard_deviation,), (ep.poisson(3).variance,)),
    *((NET.query, "lung", {"xray": "yes", "smoke": "no"}), (NET.probability, {"lung": "yes"})),
    (NET.query, ["lung", "tub"], lambda smoke, bronc: smoke == bronc),
    *((FLIPS.stationary,), (RUIN.hitting, {3}), (RUIN.absorption_time,)),
]


def cells(value, **options):
    lines = value.text(**BOOK, **options).splitlines()
    return [re.split(r"\s{2,}", line.strip()) for line in lines if line.strip("- ")]


def test_tables():
    assert cells(PRIOR) == [["x", "ill", "well"], ["P(X = x)", "1/100", "99/100"]]
    assert cells(PRIOR, name="D", places=2) == [["d", "ill", "well"], ["P(D = d)", "0.01", "0.99"]]
    assert cells(Multiset("9|H> + 1|T>"))[1] == ["count", "9", "1", "10"]
    assert cells(TEST)[::2] == [
        ["P(Y = y | X = x)", "Y = pos", "Y = neg"],
        ["X = well", "1/20", "19/20"],
    ]
    assert cells(ep.flrn(COUNTS)) == [
        ["P(pressure, dose)", "dose = 0", "dose = 1", "total"],
        ["pressure = H", "7/10", "1/5", "9/10"],
        ["pressure = L", "1/10", "0", "1/10"],
        ["total", "4/5", "1/5", "1"],
    ]


def test_a_wide_table_wraps_with_its_numbers_in_order():
    bands = cells(PRODUCT)
    outcomes, weights = ([c for band in bands[k::2] for c in band[1:]] for k in (0, 1))
    pairs = list(zip(outcomes, weights, strict=True))
    products = [a * b for a in range(1, 7) for b in range(1, 7)]
    assert pairs == [(str(x), str(Fraction(products.count(x), 36))) for x in sorted(set(products))]
    assert len(bands) > 2 and max(map(len, PRODUCT.text(**BOOK).splitlines())) <= 80


def test_families():
    assert ep.Beta(9, 6).latex(**BOOK) == r"\mathrm{Beta}(9, 6)"
    assert ep.Dirichlet({"a": 1, "b": 2, "c": 3}).text(**BOOK).endswith("~ Dirichlet(1, 2, 3)")
    assert ep.poisson(3).text(**BOOK) == "X ~ Poisson(3)"


def test_no_sign_of_the_paper_appears_and_everything_fits_the_page():
    report = Report(**BOOK).add(VALUES, [explain(*case) for case in OPERATIONS])
    report.paragraph("Inside a line: ", PRIOR, COUNTS, ep.Beta(1, 2, "HT"))
    for written in str(report), report.markdown(), report.latex():
        assert not PAPER_SIGNS.search(written)
    assert "R&D 5% $x_1$" in compiled(report)
    compiled(*(explain(*case) for case in OPERATIONS[-9:]))


def test_every_place_takes_the_option(capsys):
    assert PRIOR.decimal(2, **BOOK) == PRIOR.text(places=2, **BOOK)
    assert str(explain(DIE.variance, **BOOK)) == explain(DIE.variance).text(**BOOK)
    assert "P(X = ill | data)" in str(ep.compare([DATA], TEST, **BOOK))
    assert main(["-c", "flip('1/3')", "--notation", "textbook"]) == 0
    assert "P(X = x)" in capsys.readouterr().out
    for call in PRIOR.latex, PRIOR.decimal, Report, lambda **o: explain(DIE.variance, **o):
        with pytest.raises(UsageError, match="'paper' or 'textbook'"):
            call(notation="book")


def test_the_paper_is_cited_once_and_only_for_its_numbers():
    bayes, mean = explain(TEST.dagger, PRIOR), explain(DIE.expectation)
    assert str(bayes).count("Jacobs") == 1
    assert "Jacobs" not in str(mean) + bayes.text(**BOOK)
    report = Report().add(bayes, **BOOK).add(mean, bayes, bayes).add(explain(ep.flrn, DATA))
    assert str(report).count("Jacobs") == report.latex().count("Jacobs") == 1


@pytest.mark.parametrize("case", [(TEST.dagger, PRIOR, "pos"), (ep.ml, "1|pos>", TEST, PRIOR)])
def test_bayes_rule(case):
    steps = explain(*case, **BOOK).steps
    assert [line.right for line in steps if line.left == "P(ill | pos)"] == [
        "P(pos | ill) P(ill) / P(pos)",
        "P(pos | ill) P(ill) / (P(pos | ill) P(ill) + P(pos | well) P(well))",
        "(9/10 * 1/100)/(9/10 * 1/100 + 1/20 * 99/100)",
        "(9/1000)/(117/2000)",
        "2/13",
    ]


def test_a_prior_names_the_variable():
    named = Distribution("1/100|ill> + 99/100|well>", axes="health")
    for case in (TEST.dagger, named), (ep.ml, "1|pos>", TEST, named):
        assert "P(health = ill | pos)" in str(explain(*case, **BOOK))


def evaluated(text, symbol):
    """A shown formula in Fractions. ``symbol`` gives the value of each P(...) or the like."""
    text = re.sub(r"(?<=\)) (?=\w\()", " * ", text)
    found = []
    text = re.sub(r"(\w+)\(([^()]*)\)", lambda m: found.append(symbol(*m.groups())) or "@", text)
    text = re.sub(r"\d+(/\d+)?", lambda m: f"F('{m[0]}')", text).replace("@", "next(found)")
    return eval(text, {"F": Fraction, "found": iter(found)})


def check_steps(explanation, symbol):
    """Both sides of every step are equal. A Σ is checked by the line that spells it out."""
    steps = [line for line in explanation.steps if not re.search("[ΣΠ]", line.right)]
    assert steps
    for left, right, _ in steps:
        assert evaluated(left, symbol) == evaluated(right, symbol), (left, right)


def chance_in(joint):
    """P(event | event) from pairs of a dict of states and a probability."""

    def mass(events):
        wanted = [event.split(" = ") for event in events.split(", ") if event]
        return sum(p for world, p in joint if all(str(world[v]) == x for v, x in wanted))

    def symbol(name, inside):
        event, _, condition = inside.partition(" | ")
        return mass(f"{event}, {condition}") / mass(condition)

    return symbol


@settings(max_examples=25)
@given(rows(3, 1), st.lists(rows(2, 1), min_size=3, max_size=3))
def test_the_steps_of_bayes_and_the_learners(prior, table):
    e, counts = Channel({x: dict(enumerate(row)) for x, row in enumerate(table)}), [3, 2]
    omega, data = Distribution(dict(enumerate(prior))), dict(enumerate(counts))
    joint = [({"X": x, "Y": y}, prior[x] * table[x][y]) for x in range(3) for y in range(2)]
    chance = chance_in(joint)
    check_steps(explain(e.dagger, omega, **BOOK), chance)
    check_steps(explain(e.push, omega, **BOOK), chance)
    powers = [prod(p**n for p, n in zip(row, counts, strict=True)) for row in table]
    sums = [sum(p * n for p, n in zip(row, counts, strict=True)) for row in table]

    def with_data(likely):
        parts = [w * p for w, p in zip(prior, likely, strict=True)]

        def symbol(name, inside):
            if name == "L" or inside.startswith("data |"):
                return likely[int(inside[-1])]
            if inside.endswith("data"):
                return sum(parts) if inside == "data" else parts[int(inside[4])] / sum(parts)
            return chance(name, inside)

        return symbol

    def jeffrey(name, inside):
        if name != "Q":
            return chance(name, inside)
        seen = {f"Y = {y}": Fraction(n, 5) for y, n in data.items()}
        return seen.get(inside) or sum(q * chance("P", f"{inside} | {y}") for y, q in seen.items())

    for learner, symbol in (ep.ml, with_data(powers)), (ep.al, with_data(sums)), (ep.bl, jeffrey):
        check_steps(explain(learner, data, e, omega, **BOOK), symbol)


@settings(max_examples=25)
@given(rows(4), st.lists(st.integers(-5, 5), min_size=4, max_size=4))
def test_the_steps_of_a_variance(weights, values):
    mean = sum(w * x for w, x in zip(weights, values, strict=True))
    spread = sum(w * (x - mean) ** 2 for w, x in zip(weights, values, strict=True))
    omega = Distribution(dict(zip("abcd", weights, strict=True)))
    for notation in "paper", "textbook":
        work = explain(omega.variance, dict(zip("abcd", values, strict=True)), notation=notation)
        shown = {}
        for line in (line for line in work.steps if not line.reason):
            shown.setdefault(line.left, set()).add(evaluated(line.right, None))
        assert list(shown.values()) == [{mean}, {spread + mean**2}, {spread}]
        assert work.result == spread


@settings(max_examples=40)
@given(tables(most=5, least=1), st.data())
def test_the_steps_of_a_query(made, data):
    sizes = sizes_of(made)
    target, *others = data.draw(st.permutations(list(made)))
    seen = dict.fromkeys(others[: data.draw(st.integers(0, 2))], 0)
    chance = chance_in(list(worlds(made)))
    work = explain(network(made).query, target, seen, **BOOK)
    factorised, *steps = work.steps
    at_zero = (re.sub(r"\b([a-h])\b", r"\1 = 0", side) for side in factorised[:2])
    assert len({evaluated(side, chance) for side in at_zero}) == 1
    scale = [
        evaluated(line.right, None) for line in steps if line.left == "Z" and "Σ" not in line.right
    ]

    def symbol(name, inside):
        if name == "w":
            return scale[0] * chance("P", f"{inside} | {', '.join(f'{v} = 0' for v in seen)}")
        return chance(name, inside)

    for left, right, _ in steps:
        left, right = (side.replace("Z", f"({scale and scale[0]})") for side in (left, right))
        if hidden := re.match(r"Σ_\(?([a-z](?:, [a-z])*)\)? (.*)", right):
            names = hidden[1].split(", ")
            total = 0
            for states in product(*(range(sizes.get(v, sizes[target])) for v in names)):
                term = hidden[2]
                for v, x in zip(names, states, strict=True):
                    term = re.sub(rf"\b{v}\b", str(x) if v == "x" else f"{v} = {x}", term)
                total += evaluated(term, symbol)
        else:
            total = evaluated(right, symbol)
        assert evaluated(left, symbol) == total, (left, right)


def test_irrelevant_variables_drop_out():
    work = explain(NET.query, "lung", given={"asia": "no", "smoke": "yes"}, **BOOK)
    assert work.steps[1][:2] == (
        "P(lung = yes | asia = no, smoke = yes)",
        "P(lung = yes | smoke = yes)",
    )
    assert "Summing over tub, bronc, either, xray and dysp gives 1" in str(work)


def test_large_inputs_stay_short():
    copy = {0: "2/3|0> + 1/3|1>", 1: "1/4|0> + 3/4|1>"}
    net = Network({"v0": copy[0]} | {f"v{k + 1}": (f"v{k}", copy) for k in range(200)})
    ring = Channel({k: {k: "1/2", (k + 1) % 200: "1/2"} for k in range(200)})
    many = ep.uniform(range(5000))
    for case in (net.query, "v0", {"v150": 1}), (ring.stationary,), (many.variance,):
        assert len(str(explain(*case, **BOOK))) < 12_000 and len(str(explain(*case))) < 12_000
    assert "P(X = 7 | A) = 1/20, " in str(explain(many.condition, set(range(20)), **BOOK))


def solution(equations):
    """Gauss-Jordan on rows that end in their right side."""
    m = [list(map(Fraction, row)) for row in equations]
    for k in range(len(m[0]) - 1):
        pivot = next(i for i in range(k, len(m)) if m[i][k])
        m[k], m[pivot] = m[pivot], m[k]
        top = [a / m[k][k] for a in m[k]]
        m = [[a - row[k] * b for a, b in zip(row, top, strict=True)] for row in m]
        m[k] = top
    return [row[-1] for row in m]


@settings(max_examples=40)
@given(st.lists(rows(4), min_size=4, max_size=4))
def test_the_steps_of_a_chain(table):
    e = Channel({x: dict(enumerate(row)) for x, row in enumerate(table)})
    hopeful = {3}
    for _ in table:
        hopeful |= {i for i in range(4) if any(table[i][j] for j in hopeful)}
    h = solution(
        [*((i == j) - table[i][j] * (i in hopeful - {3}) for j in range(4)), i == 3]
        for i in range(4)
    )
    for start in (), (1,):
        check_steps(explain(e.hitting, {3}, *start, **BOOK), lambda _, x: h[int(x)])
    assert explain(e.hitting, {3}, start=1).result == h[1]
    assume(len(e.closed_classes()) == 1)
    balance = [[*((i == j) - table[i][j] for i in range(4)), 0] for j in range(4)]
    pi = solution([*balance, [1] * 5])
    check_steps(explain(e.stationary, **BOOK), lambda _, x: pi[int(x)])
    assert explain(e.stationary).steps[-1].right == str(e.stationary())


def test_symbols_and_conditions():
    assert str(explain(FLIPS.stationary, **BOOK)).splitlines()[-2:] == [
        "π(b) = p/(p + q)",
        "provided 0 <= p <= 1, 0 <= q <= 1, p + q != 0",
    ]
    cancelled = explain(ep.flrn({0: "p", 3: "2*p"}).expectation, **BOOK)
    assert str(cancelled).splitlines()[-2:] == ["  = 2", "provided p >= 0, p != 0"]


def test_spellings():
    expected = str(explain(DIE.expectation))
    for name in "expectation", "mean", "E", Distribution.expectation:
        assert str(explain(name, DIE)) == expected
    assert explain(ep.flrn(COUNTS).expectation, "dose").result == Fraction(1, 5)
    assert explain("query", NET, target="tub").result == NET.query("tub")
    with pytest.raises(UsageError, match=r"explain\(omega.variance\)"):
        explain(DIE.variance())
    with pytest.raises(UsageError, match="Did you mean notation"):
        explain(DIE.variance, notaton="textbook")
