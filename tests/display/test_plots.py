import io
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
    compare,
    flrn,
    ml,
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
    compare(["5|H> + 5|T>", "9|H> + 1|T>"], E).plot(ax)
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
