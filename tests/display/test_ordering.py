import math
import re
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    Network,
    Predicate,
    binomial,
    poisson,
    uniform,
)
from exactprob.poly import bayes_machine

E = Channel({10: "1/3|7> + 2/3|-1>", 9: "1|7>"})


def cells(markdown):
    rows = [line.strip("|").split("|") for line in markdown.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row] for row in (rows[0], *rows[2:])]


def test_the_order_of_mixed_outcomes():
    close = sympy.sqrt(2) + sympy.Rational(1, 10**40)
    numbers = [-math.inf, False, Fraction(1, 3), 0.5, True, sympy.sqrt(2), close, 9, 10, 10**400]
    outcomes = [*numbers, math.inf, "10", "9", "a", (9,), (9, 2), (9, "a"), (10, 1), None]
    assert list(uniform(outcomes[::-1]).sorted()) == outcomes
    assert list(uniform(outcomes).sorted(reverse=True)) == outcomes[::-1]


@given(st.dictionaries(st.fractions() | st.integers(), st.integers(0, 3)))
def test_sorting_changes_only_the_order(weights):
    phi = Multiset(weights)
    assert phi.sorted().items(zeros=True) == sorted(weights.items())
    assert phi.sorted() == phi


def test_sorting_keeps_the_kind_the_axes_and_the_conditions():
    omega = Distribution("p|2,a> + (1-p)|1,b>").named("n", "x")
    ordered = omega.sorted()
    assert (type(ordered), ordered.axes, list(ordered)) == (
        Distribution,
        omega.axes,
        [(1, "b"), (2, "a")],
    )
    assert ordered.conditions == omega.conditions
    assert list(ordered.sorted(key=lambda x: x)) == [(2, "a"), (1, "b")]
    assert str((~Predicate({3: "1/4", 2: 1})).sorted()) == "0|2> + 3/4|3> + 1|...>"


def test_sorted_channels():
    assert str(E.sorted()) == "9 -> 1|7>\n10 -> 2/3|-1> + 1/3|7>"
    assert str(E.dagger("1|9>").sorted()) == "-1 -> undefined\n7 -> 1|9>"
    counts = Channel({2: poisson(2), 1: poisson(1)})
    assert counts.sorted().items() == [(1, poisson(1)), (2, poisson(2))]
    assert binomial(600, "1/3").sorted(reverse=True).items()[0] == (600, sympy.Rational(1, 3**600))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Predicate({10: 1, 9: 2}), [["", "weight"], ["9", "2"], ["10", "1"]]),
        (Predicate({"b": 1, 9: 2}), [["", "weight"], ["b", "1"], ["9", "2"]]),
        (Predicate({True: 1, False: 2}), [["", "weight"], ["True", "1"], ["False", "2"]]),
        (E, [["", "-1", "7"], ["9", "0", "1"], ["10", "2/3", "1/3"]]),
        (
            Multiset("1|2,5> + 2|1,4> + 4|2,4>"),
            [
                ["", "4", "5", "totals"],
                ["1", "2", "0", "2"],
                ["2", "4", "1", "5"],
                ["totals", "6", "1", "7"],
            ],
        ),
    ],
)
def test_numbers_stand_in_order_in_tables(value, expected):
    assert cells(value.markdown(table=True)) == expected


def test_a_network_and_a_trace_keep_each_weight_with_its_numbers():
    net = Network({"a": uniform([10, 9]), "b": ("a", E)})
    assert re.search(r"9\D+0\D+1\D+10\D+2/3\D+1/3", " ".join(re.findall(r">([^<]+)<", net.svg())))
    trace = bayes_machine(E).trace(uniform([10, 9]), [7])
    assert [row[-2:] for row in cells(trace.markdown())[::2]] == [["9", "10"], ["3/4", "1/4"]]


def test_frames_are_in_order():
    pytest.importorskip("pandas")
    assert Multiset("1|10> + 2|9>").to_frame().values.tolist() == [[9, 2], [10, 1]]
    assert E.to_frame().values.tolist() == [[9, 7, "1"], [10, -1, "2/3"], [10, 7, "1/3"]]
