"""Learning along a channel whose rows are counts, and showing and saving counts."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, exp, factorial
from sympy.abc import a, b, n, p

from exactprob import (
    Channel,
    Distribution,
    Predicate,
    SpaceError,
    UsageError,
    WeightError,
    al,
    binomial,
    bl,
    convolve,
    die,
    geometric,
    load,
    ml,
    negative_binomial,
    point,
    poisson,
    save,
)

CALLS = Channel({"weekday": poisson(6), "weekend": poisson(2)})
PRIOR = Distribution("5/7|weekday> + 2/7|weekend>")
WAIT = Channel({0: "(1-p)|0> + p|1>", 1: "(1-p)|0> + p|2>", 2: "1|2>"}).hitting_time(0, {2})


def test_five_calls():
    posterior = CALLS.dagger(PRIOR)(5)
    assert posterior["weekday"] == 1215 / (1215 + 2 * exp(4))
    assert posterior == PRIOR | CALLS << {5} == ml([5], CALLS, PRIOR) == bl([5], CALLS, PRIOR)
    assert "5/7" * poisson(6) + "2/7" * poisson(2) == CALLS >> PRIOR
    assert CALLS.dagger(PRIOR) >> (CALLS >> PRIOR) == PRIOR
    assert (CALLS << ~Predicate({0}))["weekend"] == 1 - exp(-2)


@settings(max_examples=15)
@given(st.lists(st.integers(0, 9), min_size=1, max_size=4))
def test_the_learners_are_those_of_any_truncation(data):
    def row(rate):
        entries = {i: Rational(rate) ** i * exp(-rate) / factorial(i) for i in range(10)}
        return entries | {"more": 1 - sum(entries.values())}

    e, cut = (Channel.from_function(f, [0, 1, 3]) for f in (poisson, row))
    for learner in al, ml, bl:
        assert learner(data, e) == learner(data, cut)


def test_rows_of_any_kind():
    e = Channel({"x": geometric(p), "y": die(3), "z": "1/2|0> + 1/2|1>"})
    assert ml([1, 2], e).subs(p="1/2") == Distribution("9/17|x> + 8/17|y>")
    assert Channel.from_function(lambda i: poisson(i) if i else 0, range(2))(0) == point(0)
    assert e.after(Channel({0: "1|x>"})) == Channel({0: geometric(p)})
    assert Channel({a: poisson(a), b: poisson(b)}).subs(a=1, b=1) == Channel({1: poisson(1)})


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: ml(["five"], CALLS), SpaceError, "not one of the counts"),
        (lambda: al([-1, 2], CALLS), SpaceError, "not one of the counts"),
        (lambda: CALLS << (lambda i: i > 2), UsageError, "finite set"),
        (lambda: CALLS.stationary(), UsageError, "restricted"),
        (lambda: Channel({0: poisson(1), 1: "1|H>"}), UsageError, "row for 1"),
        (lambda: Channel({0: 2 * poisson(1)}), WeightError, "total 2"),
    ],
)
def test_refusals(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


def test_showing():
    assert str(CALLS) == "weekday -> poisson(6)\nweekend -> poisson(2)"
    assert str(p * geometric(a) + (1 - p) * point(0)) == "p*geometric(a) + (1 - p)*point(0)"
    assert poisson("1/2").latex() == r"\mathrm{Poisson}(\frac{1}{2})"
    assert geometric("1/2").decimal(2).endswith("0.06|4> + 0.03|5> + ...")


def test_plots():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    bars = geometric("1/2").plot(figure.add_subplot()).patches
    assert [bar.get_height() for bar in bars] == [2.0**-i for i in range(1, 11)]
    assert len(poisson(a).plot(figure.add_subplot(), over=(0, 2)).lines) == 5
    assert binomial(n, "1/2").plot(figure.add_subplot()).lines[0].get_marker() == "o"


@pytest.mark.parametrize(
    "value",
    [
        CALLS,
        WAIT,
        WAIT.thin(a),
        negative_binomial(a, p),
        convolve(binomial(n, p), poisson(a), WAIT),
    ],
    ids=range(5),
)
def test_saving(value, tmp_path):
    save(value, tmp_path / "counts.json")
    loaded = load(tmp_path / "counts.json")
    assert loaded == value and set(loaded.conditions) == set(value.conditions)
    assert str(loaded) == str(value)


def test_an_edited_file_is_checked(tmp_path):
    save(poisson(3), path := tmp_path / "counts.json")
    record = json.loads(path.read_text())
    record["value"]["parts"] = [{"weight": -3}]
    path.write_text(json.dumps(record))
    with pytest.raises(WeightError, match="negative"):
        load(path)
