import io
import itertools
import math
import sys

import pytest
import sympy

from exactprob import (
    Channel,
    Distribution,
    MissingExtraError,
    Multiset,
    TooLargeError,
    UsageError,
    WeightError,
    binomial,
    compare,
    dice,
    die,
    flrn,
    ml,
    poisson,
    uniform,
)

figure = pytest.importorskip("matplotlib.figure")

E = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
COINS = Channel({0: "p|H> + (1-p)|T>", 1: "1/2|H> + 1/2|T>"})


@pytest.fixture
def ax():
    return figure.Figure().subplots()


def marks(ax):
    return [text.get_text() for text in ax.texts]


def heights(ax):
    return [bar.get_height() for bar in ax.patches]


def test_bars(ax):
    assert Distribution("1/3|a> + 0|b> + 2/3|c>").plot(ax) is ax
    assert heights(ax) == [1 / 3, 0, 2 / 3]
    assert marks(ax) == ["1/3", "0", "2/3"]
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["a", "b", "c"]


def centres(ax):
    return pytest.approx([bar.get_center()[0] for bar in ax.patches])


def ticks(ax):
    low, high = ax.get_xlim()
    return [
        (t.get_position()[0], t.get_text())
        for t in ax.get_xticklabels()
        if low <= t.get_position()[0] <= high
    ]


PRODUCT = (die() @ die()).map(lambda a, b: a * b)
PRODUCTS = [a * b for a in range(1, 7) for b in range(1, 7)]


@pytest.mark.parametrize(
    ("value", "places", "expected"),
    [
        (PRODUCT, sorted(set(PRODUCTS)), lambda x: PRODUCTS.count(x) / 36),
        (PRODUCT.cdf(), sorted(set(PRODUCTS)), lambda x: sum(y <= x for y in PRODUCTS) / 36),
        (uniform([sympy.sqrt(2), -1, 0.5]), [-1, 0.5, 2**0.5], lambda x: 1 / 3),
        (poisson(9), range(1, 21), lambda k: 9**k * math.exp(-9) / math.factorial(k)),
    ],
)
def test_numbers_stand_at_their_coordinates(ax, value, places, expected):
    value.plot(ax)
    assert centres(ax) == list(places)
    assert heights(ax) == pytest.approx(list(map(expected, places)))
    assert ax.patches[0].get_width() < min(b - a for a, b in itertools.pairwise(places))


@pytest.mark.parametrize("outcomes", [[0, 1], [7], range(2, 13), [100001, 100002], [0, 1, 10**6]])
def test_whole_outcomes_have_whole_ticks_and_visible_bars(ax, outcomes):
    uniform(outcomes).plot(ax)
    assert ticks(ax) and all(text == f"{x:.0f}" and x % 1 == 0 for x, text in ticks(ax))
    assert all(bar.get_window_extent().width > 2 for bar in ax.patches)


@pytest.mark.parametrize(
    ("outcomes", "names"),
    [
        ([True, False], ["True", "False"]),
        ([3, "a", 1], ["3", "a", "1"]),
        ([math.inf, 5], ["5", "inf"]),
        ([10**17 + 1, 10**17], [str(10**17), str(10**17 + 1)]),
    ],
)
def test_other_outcomes_stand_side_by_side(ax, outcomes, names):
    assert ticks(uniform(outcomes).plot(ax)) == list(enumerate(names))


def test_chosen_names_stand_on_the_number_line(ax):
    assert ticks(uniform([5, 2]).plot(ax, labels={5: "V"})) == [(2, "2"), (5, "$V$")]


def test_grouped_bars_surround_their_number(ax):
    compare([1], Channel({n: binomial(n, "1/2") for n in (4, 1, 2)})).plot(ax)
    assert [bar.get_center()[0] for bar in ax.containers[1]] == pytest.approx([1, 2, 4])
    assert [bar.get_height() for bar in ax.containers[1]] == [0.4, 0.4, 0.2]


def test_a_heat_map_of_numbers(ax):
    Multiset("1|5,30> + 2|4,10> + 3|5,20>").named("a", "b").plot(ax)
    assert ax.images[0].get_array().tolist() == [[2, 0, 0], [0, 3, 1]]
    assert ax.images[0].get_extent() == [5, 35, 5.5, 3.5]
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("a", "b")


def test_a_heat_map_leaves_gaps_between_numbers(ax):
    mesh = Channel({"a": "1/4|9> + 3/4|1>", "b": "1|2>"}).plot(ax).collections[0]
    assert mesh.get_coordinates()[0, :, 0].tolist() == [0.5, 1.5, 1.5, 2.5, 8.5, 9.5]
    assert mesh.get_array()[0].tolist() == [0.75, None, 0, None, 0.25]
    assert {text.get_position(): text.get_text() for text in ax.texts}[9, 0] == "1/4"


def test_curves_of_a_numeric_channel_keep_their_names(ax):
    lines = Channel({2: "p|8> + (1-p)|7>", 1: "1|7>"}).plot(ax).lines
    assert {line.get_label(): line.get_ydata()[25] for line in lines}["8 given 2"] == 0.25


def test_marks_are_fractions_only_while_all_are_short(ax):
    assert marks(dice(3).plot(ax))[:3] == ["1/216", "1/72", "1/36"]
    ax.clear()
    assert marks(ml("9|H> + 1|T>", E).plot(ax)) == ["≈0.8050", "≈0.1950"]


def test_new_axes():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    pyplot.switch_backend("agg")
    assert marks(E(0).plot(denominator=10)) == ["6/10", "4/10"]
    pyplot.close("all")


def test_a_long_value_is_marked_as_rounded(ax):
    ml("900000000|H> + 1|T>", E).plot(ax)
    assert heights(ax) == [1, 0]
    assert marks(ax)[0].startswith("≈1 - ")


def test_labels_stay_text(ax):
    uniform([r"$\nonsense$", "N"]).plot(ax, labels={"N": r"H^\perp"})
    ax.figure.savefig(io.BytesIO(), format="svg")
    assert [t.get_text() for t in ax.get_xticklabels()] == [r"\$\nonsense\$", r"$H^\perp$"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [(E, [[0.6, 0.4], [0.5, 0.5]]), (Multiset("1|a,0> + 2|a,1> + 3|b,1>"), [[1, 2], [0, 3]])],
)
def test_heat_maps(ax, value, expected):
    assert value.plot(ax).images[0].get_array().tolist() == expected
    assert len(marks(ax)) == 4


def test_the_learners_side_by_side(ax):
    compare(["5|H> + 5|T>", "9|H> + 1|T>"], E).plot(ax, form="exact")
    assert marks(ax) == ["1/2", "29/54", "7962624/17728249", "40310784/50076409", "49/99", "53/99"]
    assert [text.get_text() for text in ax.get_legend().texts] == ["al", "ml", "bl"]


def test_a_closed_form(ax):
    line = ml("2|H> + 1|T>", COINS).plot(ax).lines[0]
    assert (ax.get_xlabel(), line.get_xdata()[0], line.get_xdata()[-1]) == ("p", 0, 1)
    for p, y in line.get_xydata():
        assert y == pytest.approx(p * p * (1 - p) / (p * p * (1 - p) + 1 / 8))


def test_a_closed_form_keeps_to_its_conditions(ax):
    omega = Distribution("4*p|a> + (1 - 4*p)|b>")
    assert max(omega.plot(ax).lines[0].get_xdata()) == 0.25
    drawn = omega.plot(ax, over=(0, "1/2")).lines[-1].get_xydata()
    assert all(math.isnan(y) == (p > 0.25) for p, y in drawn)
    with pytest.raises(WeightError, match="over="):
        omega.plot(ax, over=(1, 2))


def test_a_count_takes_whole_values(ax):
    n = sympy.Symbol("n", integer=True)
    assert list(ml({"H": n}, E).plot(ax).lines[0].get_xdata()) == list(range(21))


def test_symbolic_channels_and_comparisons(ax):
    assert COINS.plot(ax).lines[1].get_ydata()[25] == 0.75
    ax.clear()
    lines = compare("9|H> + 1|T>", COINS).plot(ax, outcome=0).lines
    assert [line.get_ydata()[60] for line in lines] == [29 / 54, 40310784 / 50076409, 53 / 99]


def test_refusals(ax, monkeypatch):
    with pytest.raises(UsageError, match="not h, t"):
        flrn("h|H> + t|T>").plot(ax)
    with pytest.raises(UsageError, match="range"):
        COINS.plot(ax, over=(1, 0))
    with pytest.raises(UsageError, match="Axes"):
        E.plot("bars")
    with pytest.raises(TooLargeError, match="marginal"):
        uniform(range(10**4)).plot(ax)
    monkeypatch.setitem(sys.modules, "matplotlib.axes", None)
    with pytest.raises(MissingExtraError, match=r"exactprob\[plot\]"):
        E.plot()
