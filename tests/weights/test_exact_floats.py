import copy
import json
import math
import operator
import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from sympy import Rational

from exactprob import Distribution, Multiset, TooLargeError, WeightError, read_counts, uniform
from exactprob.files.saving import from_json, to_json
from exactprob.spaces.outcomes import as_argument, plain
from exactprob.weights.numbers.exact_floats import ExactFloat

OPERATIONS = [
    getattr(operator, name)
    for name in ["add", "sub", "mul", "truediv", "floordiv", "mod", "eq", "lt", "ge"]
]


@seed(1)
@given(st.fractions(), st.fractions().filter(bool), st.sampled_from(OPERATIONS))
def test_arithmetic_is_that_of_fractions(a, b, operation):
    for kind in ExactFloat, Fraction, Rational:
        assert Fraction(operation(ExactFloat(a), kind(b))) == operation(a, b)
    assert Fraction(operation(3, ExactFloat(b))) == operation(3, b)
    for f in round, math.floor, math.ceil, int, bool, abs, float, lambda x: round(x, 2):
        assert Fraction(f(ExactFloat(a))) == f(a)


SPECS = st.tuples(
    *map(
        st.sampled_from,
        [
            *(["", "<", "*^", "=", "0=", "0>"], ["", "+", " "], ["", "#"], ["", "0"]),
            *(["", "7", "12", "13", "14", "15"], ["", ",", "_"], ["", ".0", ".1", ".3", ".20"]),
            ["", *"eEfFgG"],
        ],
    )
).map("".join)


@seed(2)
@settings(max_examples=1500, deadline=None)
@given(st.floats(allow_nan=False, allow_infinity=False), SPECS)
def test_formats_are_those_of_floats(x, spec):
    spec += "g" * ("." not in spec and not spec[-1:].isalpha())
    assert format(ExactFloat(Fraction(x)), spec) == format(x + 0.0, spec)


def test_formats_round_the_exact_value():
    assert f"{ExactFloat('2.675'):.2f} {ExactFloat('1234.5'):,}" == "2.68 1,234.5"
    assert f"{ExactFloat('1/3'):.20%}" == "33.33333333333333333333%"


def test_plain_floats():
    x, tiny = ExactFloat("0.3"), ExactFloat("1e-400")
    assert x == 0.3 and x >= 0.1 + 0.2 and x in {0.3} and ExactFloat("1/3") == 1 / 3
    assert x + tiny > 0.3 and tiny > 0.0 and 1 / tiny < math.inf and x != math.nan
    assert ExactFloat("123456789/987654323") == 123456789 / 987654323
    assert ExactFloat(10**30) in {10**30}
    assert type(x * math.pi) is float and x * math.pi == 0.3 * math.pi
    assert tiny * math.exp(700) == pytest.approx(1.0142320547e-96, rel=1e-9, abs=0)


def test_powers():
    assert Fraction(ExactFloat("0.008") ** Fraction(-2, 3)) == 25
    assert type(ExactFloat(2) ** 0.5) is float and ExactFloat(-1) ** (10**30 + 1) == -1
    with pytest.raises(TooLargeError):
        ExactFloat("0.6") ** 10**12
    with pytest.raises(ZeroDivisionError):
        ExactFloat(0) ** -1


def test_sympy_gets_a_rational():
    x, p = ExactFloat("0.1"), sympy.Symbol("p")
    found = [Rational(x), sympy.nsimplify(x), p.subs(p, x), sympy.Matrix([x])[0], sympy.S.One * x]
    for number in [*found, sympy.sqrt(x) ** 2, x * p / p, Rational(x, 1), x.rational]:
        assert isinstance(number, Rational) and (number.p, number.q) == (x.p, x.q) == (1, 10)
    assert Rational(0.1) == Rational(3602879701896397, 2**55)


@pytest.mark.parametrize("text", ["0.3", "1/5", "1/3", "2.0", "1e-400", "0.1234567890123"])
def test_copies_behave_alike(text):
    x = ExactFloat(text)
    for y in pickle.loads(pickle.dumps(x)), copy.deepcopy(x), from_json(to_json(x)):
        assert type(y) is ExactFloat and y == x and hash(y) == hash(x)
    omega = uniform([x, (x, "a")])
    assert str(from_json(to_json(omega))) == str(omega) and Distribution(str(omega)) == omega


def test_a_saved_file_keeps_floats_that_it_lists_apart():
    saved = to_json(Multiset({0.3: 1, 0.5: 2})).replace('"0.5"', json.dumps(repr(0.1 + 0.2)))
    assert from_json(saved).to_dict()[0.3] == 1 and from_json(saved).total == 3


@pytest.mark.parametrize(
    "x, meant",
    [(1 - 0.7, "3/10"), (1 - 7 / 50, "43/50"), (1 - 2 / 3, "1/3"), (1 - 0.999999, "1e-6")],
)
def test_a_float_a_few_roundings_from_a_plain_number(x, meant):
    assert Multiset({"a": x})["a"] == Rational(meant)
    assert Multiset({x: 1}) == Multiset({Fraction(meant): 1})


@pytest.mark.parametrize("x", [1 - 2**-53, 0.1 + 0.2 - 0.3, 0.3 + 2e-15, 1e22 / 3])
def test_no_float_snaps_to_0_or_1_or_from_afar(x):
    with pytest.raises(WeightError):
        Multiset({"a": x})


def test_outcomes_add_exactly(tmp_path):
    (tmp_path / "x.csv").write_text("x,y\n0.1,0.2\n")
    for pair in Multiset("1|0.1,0.2>"), Multiset({(0.1, 0.2): 1}), read_counts(tmp_path / "x.csv"):
        [total] = pair.map(lambda x, y: x + y).outcomes
        assert Fraction(total) == Fraction(3, 10)


def test_outcomes_print_as_typed_and_compare_with_floats():
    omega = Distribution("1/2|1/2> + 1/4|0.3> + 1/4|1>")
    assert str(omega) == "1/2|1/2> + 1/4|0.3> + 1/4|1>"
    assert omega.validity(lambda x: x == 0.5) == Rational(1, 2)


@pytest.mark.parametrize("given", [Fraction(3, 10), Rational(3, 10), Decimal("0.3")])
def test_a_function_receives_a_number_that_meets_floats_and_its_own_type(given):
    _, x = as_argument(("a", given))
    assert x == 0.3 and x >= 0.3 and 2 * x == 0.6 and x + 0.1 == 0.4
    assert x in {given} and 2 * x in {2 * given} and given == x
    assert type(plain(2 * x)) is type(given)
