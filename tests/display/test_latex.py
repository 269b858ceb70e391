"""What ``.latex()`` says. That it compiles and fits is in test_fitting.py."""

import pickle
import re
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactprob import Channel, Distribution, Multiset, Predicate, UsageError, flrn, ml, uniform
from exactprob.display.latex.expressions import expression_latex, symbol_latex
from exactprob.display.style import PLAIN

E = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
TAU = Multiset("10|H,0> + 35|H,1> + 25|H,2> + 5|L,0> + 10|L,1> + 15|L,2>")
THIRDS = Distribution("1/3|a> + 2/3|b>")


def bare(tex):
    """Without layout."""
    layout = r"\\(begin|end)\{aligned\}|\\\\(\[.*?\])?|\\quad|\\left|\\right(?!a)|\\big[lr]?|[&\s]"
    return re.sub(layout, "", tex)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, r"\frac{1}{3}|a\rangle + \frac{2}{3}|b\rangle"),
        ({"places": 3}, r"\approx 0.333|a\rangle + 0.667|b\rangle"),
        ({"form": "decimal"}, r"\approx 0.3333|a\rangle + 0.6667|b\rangle"),
        (
            {"form": "both", "places": 1},
            r"\frac{1}{3}|a\rangle + \frac{2}{3}|b\rangle \approx 0.3|a\rangle + 0.7|b\rangle",
        ),
        ({"denominator": 12}, r"\frac{4}{12}|a\rangle + \frac{8}{12}|b\rangle"),
        ({"labels": {"b": r"a^\perp"}}, r"\frac{1}{3}|a\rangle + \frac{2}{3}|a^\perp\rangle"),
        ({"name": "w"}, r"w = \frac{1}{3}|a\rangle + \frac{2}{3}|b\rangle"),
    ],
)
def test_options(options, expected):
    assert THIRDS.latex(**options) == expected


def test_an_exact_decimal_is_not_marked():
    assert E(0).latex(2) == r"0.60|H\rangle + 0.40|T\rangle"
    assert r"\rangle = 0.6|H" in E(0).latex(form="both", places=1)


def test_the_least_common_denominator():
    tex = Distribution("1/2|a> + 1/3|b> + 1/6|c>").latex(denominator=True)
    assert re.findall(r"\{(\d)\}\{6\}", tex) == ["3", "2", "1"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"denominator": 10}, "not a multiple"),
        ({"plases": 2}, "Did you mean places"),
        ({"places": -1}, "whole number"),
        ({"form": "float"}, "'exact'"),
        ({"labels": {"a": 1}}, "dict from labels"),
        ({"width": 1}, "ems"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(UsageError, match=message):
        THIRDS.latex(**options)


def test_near_certainty_is_not_certainty():
    omega = Distribution({"a": "1 - 10**-55", "b": "10**-55"})
    tiny = r"1.000{\times}10^{-55}"
    assert omega.latex(places=4) == rf"(1 - {tiny})|a\rangle + {tiny}|b\rangle"
    assert flrn({"a": 3 * 10**9, "b": 1}).latex(places=2).startswith(r"\approx (1 - 3.3{\times}")


@given(st.fractions(0, 50, max_denominator=10**7).filter(bool), st.integers(0, 8))
def test_decimals_are_correctly_rounded_and_marked(weight, places):
    tex = Multiset({"a": weight}).latex(places=places)
    number = tex.removeprefix(r"\approx ").removesuffix(r"|a\rangle").strip("()")
    if scientific := re.fullmatch(r"(1 [-+] )?([\d.]+)\{\\times\}10\^\{(-\d+)\}", number):
        near, mantissa, power = scientific.groups()
        unit = Fraction(10) ** (int(power) - len(mantissa) + 2)
        gap = Fraction(f"{mantissa}e{power}")
        shown = {None: gap, "1 - ": 1 - gap, "1 + ": 1 + gap}[near]
        assert abs(shown - weight) <= unit / 2
    else:
        shown = Fraction(number)
        assert shown == round(weight, places)
    assert tex.startswith(r"\approx") == (shown != weight)
    assert shown not in (0, 1) or shown == weight


def test_channels_predicates_and_tables():
    assert bare(E.latex(name="e")) == bare(
        r"e(0) = \frac{3}{5}|H\rangle + \frac{2}{5}|T\rangle"
        r"e(1) = \frac{1}{2}|H\rangle + \frac{1}{2}|T\rangle"
    )
    assert Predicate({"a": 1, "b": 0}).latex() == r"1|a\rangle + 0|b\rangle"
    assert r"\text{undefined}" in Channel({0: "1|H> + 0|T>"}).dagger("1|0>").latex()
    assert r"$\text{totals}$ & $15$ & $45$ & $40$ & $100$" in TAU.latex(table=True)
    assert "$H$ & $10$ & $35$ & $25$ & $70$" in TAU.latex(table=True)
    assert r"$0$ & $0.6$ & $0.4$" in E.latex(table=True, places=1)


def test_a_function_is_the_last_factor():
    assert expression_latex((1 - X) * sympy.log(1 - X)) == r"(1 - x) \log(1 - x)"


def test_conditions():
    omega = flrn("h|H> + t|T>")
    assert omega.conditions.latex() == r"h \geq 0,\quad t \geq 0,\quad h + t \neq 0"
    assert omega.conditions.text() == "h >= 0, t >= 0, h + t != 0"
    assert r"\neq" not in omega.latex()
    assert r"h + t \neq 0" in omega.latex(conditions=True)
    assert r"h + t \neq 0" in omega._repr_latex_()
    assert pickle.loads(pickle.dumps(omega.conditions)) == omega.conditions


def test_sympy_latex_and_notebooks():
    assert sympy.latex(THIRDS) == THIRDS.latex()
    assert THIRDS.latex() in sympy.latex([THIRDS, 1])
    assert sympy.latex(E) == E.latex()
    assert THIRDS._repr_latex_() == rf"$\displaystyle {THIRDS.latex()}$"


def test_notebooks_get_no_commands_inside_text():
    tex = uniform(["a_b", "50%", r"\x{é}", "θ<1", "中", "~^|$"])._repr_latex_()
    texts = re.findall(r"\\text\{(.*?)\}", tex)
    assert {"é", "中", "50"} <= set(texts)
    assert not any(set(text) & set("\\$%_{") for text in texts)
    assert "ensuremath" not in tex and "$" not in tex[1:-1].replace(r"\$", "")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("p", "p"),
        ("θ", r"\theta"),
        ("lambda", r"\lambda"),
        (r"\alpha", r"\alpha"),
        ("p_H", "p_{H}"),
        ("x12", "x_{12}"),
        ("local", r"\textit{local}"),
        ("a_b_c", r"\textit{a\_b\_c}"),
        (r"\input", r"\textit{\textbackslash{}input}"),
    ],
)
def test_symbols(name, expected):
    assert symbol_latex(name) == expected


def read_back(tex):
    """The value of LaTeX in x and y, by our own parser."""
    text = re.sub(r"\\cdot", "*", bare(tex.replace(r"\mathbin{\uparrow}", "**")))
    text = text.replace(r"\frac", "F").replace(r"\sqrt", "S")
    patterns = {
        r"F\{([^{}]*)\}\{([^{}]*)\}": r"((\1)/(\2))",
        r"\^\{([^{}]*)\}": r"**(\1)",
        r"S\{([^{}]*)\}": r"((\1)**(1/2))",
    }
    while "{" in text:
        for pattern, replacement in patterns.items():
            text = re.sub(pattern, replacement, text)
    return sympy.sympify(re.sub(r"(?<=[\dxy)])(?=[xy(])", "*", text))


X, Y = sympy.symbols("x y")
EXPRESSIONS = st.recursive(
    st.sampled_from([X, Y, 1 - X]) | st.fractions(-9, 9, max_denominator=9).map(sympy.Rational),
    lambda inner: (
        st.builds(sympy.Add, inner, inner)
        | st.builds(sympy.Mul, inner, inner)
        | st.builds(sympy.Pow, inner, st.sampled_from([2, -1, -3, Y, -Y, X + 1, sympy.S.Half]))
    ),
    max_leaves=10,
).filter(lambda e: not e.has(sympy.zoo, sympy.nan, sympy.I))


@given(EXPRESSIONS, st.sampled_from([5, 40]))
def test_an_expression_means_what_it_did(expression, width):
    tex = expression_latex(expression, PLAIN.within(width))
    at = {X: sympy.Rational(3, 11), Y: 2}
    assert complex(read_back(tex).subs(at)) == pytest.approx(complex(expression.subs(at)))


@pytest.mark.parametrize(
    "weight",
    [
        Fraction(1, 10**5000),
        1 - Fraction(1, 10**300),
        Fraction(6**200, 6**200 + 5**200),
        Fraction(3**400, 7 * 2**900),
    ],
    ids=range(4),
)
def test_a_long_fraction_takes_a_shorter_exact_form(weight):
    tex = Multiset({"a": weight}).latex()
    assert len(tex) < 90
    assert read_back(tex.removesuffix(r"|a\rangle")) == weight


def test_a_posterior_over_three_hypotheses_has_a_shorter_form():
    omega = flrn({0: 2**300, 1: 3**190, 2: 5**130})
    terms = re.split(r"\|\d\\rangle\+?", bare(omega.latex()))[:-1]
    assert list(map(read_back, terms)) == omega.values()
    assert len(omega.latex()) < 250


def test_a_long_fraction_with_no_shorter_form_is_a_marked_decimal():
    omega = flrn({"a": 10**4999 + 7, "b": 2 * 10**4999 + 3**300})
    assert r"\underbrace{{\approx}0.3333333333}_{\text{5,000 digits}}|a" in bare_words(omega)
    assert repr(omega) == "≈0.3333333333[5,000 digits]|a> + ≈0.6666666667[5,000 digits]|b>"
    assert Distribution(str(omega)) == omega


def bare_words(value):
    return value.latex().replace("}\\text{", "")


def test_a_billion_observations():
    omega = ml("550339713|H> + 449660287|T>", E)
    assert "5^{1000000000}" in omega.latex()
    assert omega.latex(places=12).startswith(r"\approx 0.478401300355|0\rangle")


def test_a_long_shared_divisor_is_written_once():
    omega = flrn({i: (X + i) ** 2 * Y**i for i in range(9)})
    above, below = bare(omega.latex()).split(")/(")
    terms = re.split(r"\|\d\\rangle\+?", above[1:])[:-1]
    for term, weight in zip(terms, omega.values(), strict=True):
        assert (read_back(term) / read_back(below[:-1]) - weight).subs({X: 3, Y: 5}) == 0


@given(st.lists(st.fractions(0, 9, max_denominator=10**9), max_size=30))
def test_the_prompt_shows_ordinary_values_in_full(weights):
    value = Multiset(dict(enumerate(weights)))
    assert repr(value) == str(value)


@pytest.mark.parametrize(
    "value", [E, flrn("h|H> + t|T>"), ml("h|H> + t|T>", E), Predicate({"a b": 0}), Multiset()]
)
def test_the_prompt_agrees_with_str(value):
    assert repr(value) == str(value)


def test_the_prompt_is_bounded():
    many = uniform(range(20_000))
    assert repr(many).endswith("1/20000|24> + ... (19,974 more) + 1/20000|19999>")
    channel = Channel.from_function(lambda x: uniform(range(150)), range(150))
    symbolic = Multiset({"a": sympy.expand((X + Y + 1) ** 30), "b" * 10_000: 1})
    for value in many, channel, symbolic:
        assert len(repr(value)) < 6000 < len(str(value))
        assert len(value._repr_latex_()) < 16_000
