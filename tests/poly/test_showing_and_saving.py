import json

import pytest
import sympy
from typesetting import compiled

from exactprob import ExactProbError, UsageError, ZeroProbabilityError, load, save
from exactprob.poly import (
    CONTINUE,
    ERROR,
    HELL,
    NATURALS,
    Decision,
    InfiniteSet,
    Lottery,
    PolyMap,
    Polynomial,
    Tree,
    bayes_machine,
    kappa,
    linear,
    lott,
    maybe,
    monomial,
    representable,
    y,
)

ODD = Polynomial({"50%": ["R&D", "a_b_c", r"\input{x}"], "θ": ["$x$"], "W" * 90: range(99)})
MACHINE = bayes_machine({"_fair": "1/2|H> + 1/2|T>", "$b$": "1|H>"})
PRIOR = {"_fair": "9/10", "$b$": "1/10"}
TICKETS = Tree(Lottery(["1/2", "1/3", "1/6"]), [CONTINUE, ERROR, CONTINUE])


def test_a_forest_has_a_dot_for_each_position_and_an_arrow_for_each_direction():
    text = str((y**2 + y + 1).substitute(y**2 + 2 * y).forest())
    assert text.count("●") == 13 + 21 and text.count("↑") == 21 + 28
    assert str((y + maybe.substitute(maybe)).forest()).count("●") == 1 + 2 + 2 + 1
    assert max(map(len, text.splitlines())) < 80


def test_large_things_show_in_little_room():
    big = y**1000 + 1
    for value in (y + 1) ** 3000, big.substitute(big, big).forest(most=3), (10**50 * y).forest():
        assert "..." in repr(value) and len(repr(value)) < 5000
    assert len(repr(MACHINE.trace(PRIOR, "H" * 2000))) < 2000
    with pytest.raises(UsageError, match="list of the positions"):
        lott.forest()


def test_formulas():
    assert sympy.latex(y**4 + 3 * y**2 + y + 1) == "y^{4} + 3y^{2} + y + 1"
    assert linear("ab").substitute(lott).latex() == r"\{a, b\}y \triangleleft \mathrm{lott}"
    assert "tikz" not in ODD.forest()._repr_latex_()


def test_everything_compiles_within_the_margins_with_labels_as_text():
    wide = representable(["W" * 30, "M" * 30, "x"])
    text = compiled(
        *(ODD, ODD.forest(), wide, wide.forest(), (y + 1) ** 50, y**2 * (10**900 + 1)),
        *((y**2 + y).substitute(*[y**2 + 1] * 2).forest(), (y**5).substitute(wide, wide).forest()),
        *(kappa, kappa.forest(TICKETS), lott.forest([Lottery(["p", "1-p"])]), TICKETS.position),
        *(MACHINE.trace(PRIOR, "H" * 40), MACHINE.trace({"$b$": 1}, "HT"), HELL, MACHINE),
    )
    for typed in "50%", "R&D", r"\input{x}", "$x$", "continue", "HELL":
        assert typed in text


@pytest.fixture
def ax():
    return pytest.importorskip("matplotlib.figure").Figure().subplots()


def test_the_plot_of_a_forest(ax):
    assert ODD.plot(ax) is ax and len(ax.lines) == 3
    assert {"R&D", r"\$x\$", r"\input{x}"} <= {text.get_text() for text in ax.texts}
    ax.figure.draw_without_rendering()


def test_the_plot_of_a_trace(ax):
    MACHINE.trace(PRIOR, "HT").plot(ax)
    assert list(ax.lines[1].get_ydata()) == pytest.approx([1 / 10, 2 / 11, 0])
    assert [text.get_text() for text in ax.get_legend().texts] == ["_fair", r"\$b\$"]
    ax.clear()
    MACHINE.trace({"$b$": 1}, "HT").plot(ax)
    assert [text.get_text() for text in ax.texts] == ["HELL"]


@pytest.mark.parametrize(
    "p",
    [
        y,
        Polynomial(0),
        (y + 10**5000) ** 2,
        ODD,
        maybe,
        (ODD + y.substitute(maybe, ODD)) * linear("ab"),
    ],
    ids=range(6),
)
def test_a_saved_polynomial_keeps_its_labels(p, tmp_path):
    save(p, tmp_path / "p.json")
    again = load(tmp_path / "p.json")
    assert again == p and str(again) == str(p)
    assert PolyMap.identity(again) == PolyMap.identity(p)


def test_saved_results_keep_their_conditions(tmp_path):
    trace = MACHINE.trace({"_fair": "r", "$b$": "1-r"}, "HT")
    left = kappa.on_positions(Tree(Lottery(["p", 0, "1-p"]), [CONTINUE, CONTINUE, ERROR]))
    infinite = lott.substitute(monomial(NATURALS, "ab"))
    values = [trace, left, MACHINE.trace({"$b$": 1}, "HT"), HELL, infinite, Decision("a", trace[0])]
    save(values, tmp_path / "all.json")
    again = load(tmp_path / "all.json")
    assert again == values and again[2].failed == "T" and again[1].position is CONTINUE
    for value in again[0], again[1].branches[0]:
        with pytest.raises(ZeroProbabilityError):
            value.subs(r=0, p=0)
    with pytest.raises(UsageError, match="code defines"):
        save(linear(InfiniteSet("Word", str.isalpha)), tmp_path / "all.json")


@pytest.mark.parametrize(
    "value, damage",
    [
        (y**2, {"factors": [["algebra", [2, -1]]]}),
        (y**2, {"factors": [["monomial", ["a", "a"], []]]}),
        (y**2, {"factors": [["sum"], ["cubic"]]}),
        (Lottery([1, 0]), {"weights": [2]}),
        (Lottery([1, 0]), {"tickets": 0}),
        (MACHINE.trace(PRIOR, "HH"), {"data": []}),
    ],
    ids=range(6),
)
def test_a_damaged_file_is_refused(value, damage, tmp_path):
    save(value, path := tmp_path / "v.json")
    document = json.loads(path.read_text())
    document["value"] |= damage
    path.write_text(json.dumps(document))
    with pytest.raises(ExactProbError):
        load(path)
