"""What a teacher asks of textbook notation: names, narrow tables, decimals and theorems."""

import re
from fractions import Fraction

import pytest
from typesetting import compiled, compiled_source

import exactprob as ep
from exactprob import Channel, Distribution, Network, Report, UsageError, die, explain, flip
from exactprob.display.latex.measuring import broken
from exactprob.prover import prove, sum_over

BOOK = {"notation": "textbook"}
BOTH = [(True, True), (True, False), (False, True), (False, False)]
RINGS = dict(zip(BOTH, map(flip, [0.95, 0.94, 0.29, 0.001]), strict=True))
ALARM = Network(
    {
        "Burglary": flip(0.001),
        "Earthquake": flip(0.002),
        "Alarm": (["Burglary", "Earthquake"], RINGS),
        "John": ("Alarm", {True: flip(0.9), False: flip(0.05)}),
    }
)
OZ = Channel(
    {
        "rain": "1/2|rain> + 1/4|nice> + 1/4|snow>",
        "nice": "1/2|rain> + 1/2|snow>",
        "snow": "1/4|rain> + 1/4|nice> + 1/2|snow>",
    }
)
SHARES = Distribution({"A": 0.5, "B": 0.3, "C": 0.2})
FAULTS = Channel(
    {x: flip(p, ["defective", "good"]) for x, p in [("A", 0.01), ("B", 0.02), ("C", 0.03)]}
)


def cells(value, **options):
    lines = value.text(**BOOK, **options).splitlines()
    return [re.split(r"\s{2,}", line.strip()) for line in lines if line.strip("- ")]


@pytest.mark.parametrize(
    ("case", "part"),
    [
        ((die(2).expectation,), "E[W]\n  = Σ_w w P(W = w)"),
        ((die().variance, lambda x: 2 * x), "E[W]\n  = Σ_x f(x) P(X = x)"),
        ((ep.poisson(2).expectation,), "W ~ Poisson(2)"),
        ((die().condition, {2, 4}), "P(W = 2 | A)"),
        ((FAULTS.dagger, SHARES), "P(Y = y | W = w)"),
        ((OZ.stationary,), "W_n = rain"),
        ((ALARM.query, "John"), "P(W = w)"),
    ],
)
def test_a_name_is_the_variable_of_a_working(case, part):
    work = explain(*case, name="W", **BOOK)
    assert part in str(work)
    assert str(Report(**BOOK).add(explain(*case), name="W")) == str(work)


def test_other_names_are_those_of_results_and_functions():
    assert str(explain(die().expectation, name=r"\mu", **BOOK)).endswith(r"\mu = 7/2")
    assert str(explain(ep.flrn, "1|H> + 3|T>", name="p")).endswith("p = 1/4|H> + 3/4|T>")
    assert [row[0] for row in cells(die(3).cdf(), name="F")] == ["x", "F(x)"]
    with pytest.raises(UsageError, match="Y stands for something else"):
        str(explain(FAULTS.dagger, SHARES, name="Y", **BOOK))


def test_plots_show_names_and_mark_only_bars_that_can_be_seen():
    figures = pytest.importorskip("matplotlib.figure")

    def drawn(value, **options):
        return value.plot(figures.Figure().subplots(), **options)

    assert drawn(die(), name="W", **BOOK).get_xlabel() == "W"
    for value in die(), die().cdf(), OZ, die() @ die(), flip("p"), ep.poisson(2):
        assert drawn(value, name=r"\omega").get_title() == r"$\omega$"
    assert [round(t.xy[0]) for t in drawn(ep.binomial(20, 0.3)).texts] == list(range(1, 13))
    assert len(drawn(flip(0.001)).texts) == 2
    falling = die(3).map(lambda x: 10 * x).sorted(reverse=True)
    assert [bar.get_center()[0] for bar in drawn(falling).patches] == pytest.approx([10, 20, 30])
    assert drawn((falling @ falling).sorted(reverse=True)).get_xlim() == (5, 35)


def test_each_parent_has_a_column_and_the_table_has_one_frame():
    work = explain(ALARM.query, "Alarm", given={"John": True}, **BOOK)
    rows = cells(work)
    start = rows.index(["P(Alarm | Burglary, Earthquake)"])
    assert rows[start + 1] == ["Burglary", "Earthquake", "Alarm = True", "Alarm = False"]
    assert rows[start + 3] == ["True", "False", "47/50", "3/50"]
    frames = compiled_source(Report(slides=True).add(work).latex()).split("\f")
    rows = [len(re.findall(r"^ *(True|False) +(True|False)", f, re.MULTILINE)) for f in frames]
    assert [count for count in rows if count] == [4]


def test_a_narrow_table_names_its_variable_once():
    tex = explain(OZ.stationary, **BOOK).latex(fit="column")
    assert tex.count(r"\toprule") == 1 and tex.count("X_{n+1} =") == 1
    assert explain(OZ.stationary, **BOOK).latex().count("X_{n+1} =") == 3


def test_lines_and_pages_break_between_equations():
    assert broken(r"P(A = 1, B = 2 \mid C = 3)", 9) == ["P(A = 1, B = 2", r"\mid C = 3)"]
    tex = explain(ep.dice(2).variance, **BOOK).latex()
    for last in "7", r"\frac{329}{6}":
        assert f"\\\\*[1ex]\n&= {last} " in tex
    assert r"\\*" not in explain(die().variance)._repr_latex_()


def test_terminating_decimals_stand_as_they_are():
    work = explain(ALARM.query, "Burglary", given={"John": True}, places=3, **BOOK)
    rings = {pair: Fraction(str(RINGS[pair][True])) for pair in BOTH}
    calls = {pair: (18 * p + (1 - p)) / 20 for pair, p in rings.items()}
    yes, no = (
        prior * (calls[b, True] + 499 * calls[b, False]) / 500
        for b, prior in [(True, Fraction(1, 1000)), (False, Fraction(999, 1000))]
    )
    above, below = re.search(r"= ([\d.]+)/([\d.]+)\n  ≈ 0.016\n", str(work)).groups()
    assert (Fraction(above), Fraction(below)) == (yes, yes + no)
    assert ["True", "False", "0.94", "0.06"] in cells(work)
    assert str(explain(die(4).expectation, places=3, **BOOK)).endswith("4 * 0.25\n  = 2.5")
    assert str(explain(die(3).variance, places=2, **BOOK)).endswith("= 2/3\n  ≈ 0.67")
    compiled(work)


def test_total_probability_is_a_stacked_fraction():
    tex = explain(FAULTS.dagger, SHARES.named("Machine"), at="defective", **BOOK).latex()
    assert r"\big/" not in tex and r"}{\sum_{x}" in tex


def test_outcomes_in_tables():
    assert cells(die(4).map(lambda s: s / 6 + 0.5))[0] == ["x", "2/3", "5/6", "1", "7/6"]
    assert cells(die(2).map(lambda s: s / 2))[0] == ["x", "0.5", "1.0"]
    thirds = die(3).map(lambda s: s / 3)
    assert "1.0" not in (thirds @ thirds).text(**BOOK) + thirds.text(table=True)
    falling = Distribution({1: "1/2", 3: "1/6", 2: "1/3"}).sorted(reverse=True)
    assert cells(falling) == [["x", "3", "2", "1"], ["P(X = x)", "1/6", "1/3", "1/2"]]


def claim(sides):
    def theorem(given):
        X, Y = given.space("X"), given.space("Y")
        e, omega = given.channel("e", X, Y), given.distribution("ω", X)
        return sides(X, e, omega, given.predicate("p", X), given.predicate("q", Y))

    return prove(theorem)


@pytest.mark.parametrize(
    ("sides", "statement"),
    [
        (
            lambda X, e, w, p, q: ((e >> w).validity(q), w.validity(e << q)),
            "Σ_y (Σ_x ω(x) · e(y | x)) · q(y) = Σ_x ω(x) · (Σ_y e(y | x) · q(y))",
        ),
        (
            lambda X, e, w, p, q: ((w | p).validity(p) * w.validity(p), w.validity(p & p)),
            "(Σ_x ω(x | p) · p(x)) · E_ω[p] = Σ_x ω(x) · (p(x) · p(x))",
        ),
        (
            lambda X, e, w, p, q: (e.dagger(w) >> (e >> w), w),
            "Σ_y (Σ_x′ ω(x′) · e(y | x′)) · (ω(x) · e(y | x) / (Σ_x′ ω(x′) · e(y | x′))) = ω(x)"
            "  for all x",
        ),
    ],
)
def test_a_theorem_is_stated_with_sums_and_defines_the_signs_of_its_proof(sides, statement):
    verdict = claim(sides)
    text = verdict.text(**BOOK)
    _, givens, stated, *rest = text.splitlines()
    assert "distributions ω on X; functions p ≥ 0 on X" in givens and stated.strip() == statement
    [legend] = [line for line in rest if line.startswith("Notation: ")]
    assert set(re.findall("[≫≪†⊨ℓ&]", text)) == set(re.findall("[≫≪†⊨ℓ&]", legend))
    assert "Notation" not in str(verdict)
    compiled(verdict, **BOOK)


def test_a_step_that_only_drops_dots_is_left_out():
    def sides(X, e, w, p, q):
        return sum_over(X, lambda x: w[x] * (p[x] + 1)), sum_over(X, lambda x: w[x] * p[x]) + 1

    verdict = claim(sides)
    assert "[by definition]" in str(verdict)
    assert verdict.text(**BOOK).count("by definition") < str(verdict).count("by definition")
    assert "ω totals 1" in verdict.text(**BOOK)
