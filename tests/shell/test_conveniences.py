"""Decimals, algebra, help and hints, as the dialect's names give them."""

import re
import textwrap

import pytest
import sympy

from exactprob import TooLargeError, UsageError, WeightError
from exactprob.shell.dialect import run
from exactprob.shell.names import HELP, namespace
from exactprob.shell.prompt import Console
from exactprob.shell.showing import prompt_text

SETUP = 'var("p n"); omega = flrn({"H": p, "T": 1}); third = flrn({"a": p, "b": 2*p})["a"]\n'


def value(source):
    return run(SETUP + source, "<test>", namespace())


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("125/216", "125/216"),
        ("1/649740", "1/649740 ≈ 0.000001539"),
        ("-12345/16", "-12345/16 = -771.5625"),
        ("1/3**40", "1/12157665459056928801 ≈ 8.225e-20"),
        ("poisson(2)[3]", "4*exp(-2)/3 ≈ 0.1804"),
        ("0.123456789", "0.123456789"),
        ("sympy.Integer(10)**9", "1000000000"),
        ("p/123456789", "p/123456789"),
        ("flip(1/3)", "1/3|True> + 2/3|False>"),
        ("flip(1001/3001)", "1001/3001|True> + 2000/3001|False>\n≈ 0.3336|True> + 0.6664|False>"),
    ],
)
def test_only_long_numbers_show_their_decimals(source, shown):
    assert prompt_text(value(source)) == shown


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("decimal(2/3)", "0.6667"),
        (
            "decimal(1/8, 2), decimal(3/8, 2), decimal(1/8 + 1/10**50, 2)",
            "('0.12', '0.38', '0.13')",
        ),
        ("decimal(pi, 25)", "3.1415926535897932384626434"),
        ("decimal(flip(1/3), 2)", "0.33|True> + 0.67|False>"),
        ("solve(Eq(omega['H'], 0.75), p), solve('p - 0.5')", "([3], [1/2])"),
        ("solve([p + n - 1, p - 3*n], [p, n])[p]", "3/4"),
        ("factor(diff(omega, p))", "{'H': (p + 1)**(-2), 'T': -1/(p + 1)**2}"),
        ("simplify(omega['H'] + omega['T'])", "1"),
        ("diff(third * p**2, 'p', 2)", "Piecewise((2/3, Ne(p, 0)))"),
        ("simplify(third)", "Piecewise((1/3, Ne(p, 0)))"),
        ("factor(0.5*p**2 - 0.5)", "(p - 1)*(p + 1)/2"),
    ],
)
def test_decimals_and_algebra(source, text):
    assert str(value(source)) == text


@pytest.mark.parametrize(
    ("source", "error", "hint"),
    [
        ("solve(omega['H'] == 1/2, p)", UsageError, "Eq(a, b)"),
        ("solve(omega, p)", UsageError, "one weight"),
        ("decimal(p)", WeightError, ".subs"),
        ("diff(y**2, y)", WeightError, "not a weight"),
        ("die() | 3", UsageError, "{3}"),
        ("iid(die(), 8)", TooLargeError, "raise exactprob.limits.outcomes"),
    ],
)
def test_hints(source, error, hint):
    with pytest.raises(error, match=re.escape(hint)):
        value(source)


def test_an_astronomic_refusal_suggests_a_model():
    with pytest.raises(TooLargeError, match=r"10\^58 outcomes.*@model") as refusal:
        value("iid(die(), 75)")
    assert "raise" not in str(refusal.value)


def test_a_star_import_leaves_the_decimal_module_alone():
    names = {}
    exec("import decimal; from exactprob import *", names)
    assert names["decimal"].Decimal(1) == 1


def test_the_examples_of_help_run(capsys):
    console = Console()
    examples = [line for line in HELP.splitlines() if not line[:1].strip()]
    for line in textwrap.dedent("\n".join(examples)).splitlines():
        console.push(line)
    assert not console.failed
    assert "1/6|4> + 1/3|5> + 1/2|6>" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("source", "whole"),
    [
        ("binomial(n, 1/3)", "n"),
        ("binomial(n/3, 1/3)", "n/3"),
        ("Channel([[0.5, 0.5], [0, 1]]).iterate(n + 1)", "n"),
    ],
)
def test_a_whole_symbol_is_called_so(source, whole):
    result = value(source)
    assert f"{whole} is a whole number" in result.conditions.text()
    assert r"\text{ is a whole number}" in result.latex(conditions=True)
    with pytest.raises(
        WeightError, match=f"that {whole} is a whole number, which fails at n = 1/2"
    ):
        result.subs(n=sympy.Rational(1, 2))


def test_other_conditions_on_a_floor_stay_formulas():
    assert "whole" not in value("Multiset({'a': sympy.floor(n) - n/2})").conditions.text()


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("2^10", "write ** as in 2**10, or int(2) ^ 10 for exclusive or"),
        *((line, "write **") for line in ["1 - 2^-3", "(1/2)^3", "0.5 ^ 2", "n = 1; n + 2^3"]),
        ('var("p"); p^2', "write ** in place of ^"),
        ("P(die() > 3)", ".validity("),
        ("P + 1", 'var("P")'),
        ("die() + die() + die()", "convolve(a, b)"),
    ],
)
def test_a_calculators_habits_get_a_hint(line, hint, capsys):
    Console().push(line)
    assert capsys.readouterr().err.count(hint) == 1


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("int(2) ^ 3, 0b10 ^ 0b11, [k ^ 1 for k in range(2)]", "(1, 1, [1, 0])"),
        ("flip(1) + flip(1)", "2|True>"),
        ("die(1).text(notation='textbook')", "x         1\n--------  -\nP(X = x)  1"),
        (r"'a\nb'", r"'a\nb'"),
    ],
)
def test_other_lines_get_no_hint(line, shown, capsys):
    Console().push(line)
    assert capsys.readouterr() == (shown + "\n", "")


def test_a_script_keeps_exclusive_or():
    assert value("2^3") == 1
