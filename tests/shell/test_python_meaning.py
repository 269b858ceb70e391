"""Ordinary Python keeps its meaning in the dialect, apart from being exact."""

import math
import re
from fractions import Fraction

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from exactprob import TooLargeError, limits
from exactprob.shell.dialect import run
from exactprob.shell.names import namespace
from exactprob.shell.showing import result_text

IMPORTS = """
import json, math, random, statistics, time
from decimal import Decimal
from fractions import Fraction
def kind(x):
    match x:
        case 0.5: return 1
        case -1.5 | 2.0: return 2
        case (0.25, _): return 3
        case {0.5: _}: return 4
    return 0
ω = Distribution("3/10|H> + 7/10|T>")
"""
NAMES = namespace()
run(IMPORTS, "<test>", NAMES)


def value(source):
    return run(source, "<test>", dict(NAMES))


def expressions(leaves, forms):
    return st.recursive(
        st.sampled_from(leaves),
        lambda inner: st.builds(str.format, st.sampled_from(forms), inner, inner),
        max_leaves=6,
    )


def outcome(compute, source):
    try:
        return compute(source)
    except ZeroDivisionError:
        return "undefined"


COMMON = [
    *(f"({{}} {op} {{}})" for op in ("+", "-", "*", "//", "%")),
    *(f"int({{}} {op} {{}})" for op in ("<", "<=", "==", "!=", ">", ">=")),
    *("(-{})", "abs({})", "round({})", "int({})", "math.floor({})", "math.ceil({})", "({})**2"),
    *("max({}, {})", "divmod({}, {})[1]", "sum(x > {} for x in [0, 1, {}])", "sorted([{}, {}])[0]"),
    *("int({} in {{{}, 3}})", "len({{{}, {}}})", "int(0 < {} <= {})", "({} or {})"),
]


@seed(1)
@settings(max_examples=400, deadline=None)
@given(
    expressions(
        ["0.1", "0.3", "7.3", "2.675", "1.0", "0.0", "1e-3", "3", "-2", "1e30"],
        [*COMMON, "({} / {})", "round({}, 2)", "pow({}, -2)", "statistics.mean([{}, {}])"],
    )
)
def test_arithmetic_is_that_of_fractions(source):
    source = source.replace("mean([", "mean([1.0, ")
    exact = re.sub(r"[0-9]+(\.[0-9]+|e-?[0-9]+)", r'Fraction("\g<0>")', source)
    exact = exact.replace(" / ", " * Fraction(1) / ").replace("pow(", "pow(Fraction(0) + ")
    expected = outcome(lambda text: eval(text, dict(NAMES)), exact)
    found = outcome(value, source)
    assert (found if found == "undefined" else Fraction(found)) == expected


@seed(2)
@settings(max_examples=400, deadline=None)
@given(
    expressions(["0.5", "0.25", "-1.5", "2.0", "3", "-2", "math.sqrt(4)"], [*COMMON, "({} / 4.0)"]),
    st.sampled_from(
        [
            *("{}", "kind({})", "kind(({}, 1))", "kind({{{}: 1}})", "{{0.5: 1, 2: 2}}.get({})"),
            *("f'{{{} + 0.0:+09.2f}}'", "'{{:.1%}}'.format({})", "'%.3e' % ({} + 0.0)"),
            *("math.exp(-abs({})) * 0.5 < 0.25", "math.hypot({}, 0.5)", "json.dumps({} + 0.0)"),
            *("float(np.array([0.5, {}]).sum())", "int((np.arange(4) / 2 == {}).sum())"),
            *("statistics.median([{}, 0.5])", "hash({})", "complex({}, 0.5) * 0.5"),
        ]
    ),
)
def test_where_floats_are_exact_nothing_changes(expression, use):
    source, names = use.format(expression), NAMES | {"np": pytest.importorskip("numpy")}
    expected = outcome(lambda text: eval(text, names), source)
    assert outcome(lambda text: run(text, "<test>", names), source) == expected


@pytest.mark.parametrize(
    "source, shown",
    [
        ("-7.3 // 1.0", "-8"),
        ("0.1 + 0.2", "3/10"),
        ("0.3, 1/2, 0.1 + 0.2, round(2/3, 2)", "(0.3, 1/2, 0.3, 0.67)"),
        ("math.sqrt(2) * 0.5", repr(math.sqrt(2) / 2)),
        ("f'{(1/2)**2000:.3e} {exp(-1000):.2e}'", "'8.710e-603 5.08e-435'"),
        ("f'{sqrt(2):.20f}'", "'1.41421356237309504880'"),
        ("sum(x > 0.5 for x in [0, 1, 2])", "2"),
        ("sum(w > 0.5 for w in (ω['H'], ω['T'], sqrt(2)))", "2"),
        ("'{:.1%} {:.1%} {p:.1%}'.format(1/3, ω['H'], p=sqrt(2))", "'33.3% 30.0% 141.4%'"),
        ("f'{ω[\"H\"]:.1%}', format(ω['H'], '.1e')", "('30.0%', '3.0e-01')"),
        ("Distribution({0.3: 1/2, 1/2: 0.5})", "1/2|0.3> + 1/2|1/2>"),
        ("Distribution('1/2|0.3> + 1/2|0.7>').validity(lambda x: x >= 0.3)", "1"),
        ("pow(2, -1), pow(8, 0.5), pow(2, 5, 7)", "(1/2, 2*sqrt(2), 4)"),
        ("round = 3; round", "3"),
        ("x = Fraction(1, 3**40); x += 0.1; x - Fraction(1, 3**40)", "1/10"),
        ("a = b = [1]; a += a; a *= 4/2; b", "[1, 1, 1, 1]"),
    ],
)
def test_what_the_prompt_shows(source, shown):
    assert result_text(value(source)) == shown


@pytest.mark.parametrize(
    "source",
    [
        *("math.sqrt(4) == 2.0", "round(1/4, 2) == 0.25", "round(sqrt(2), 2) == 1.41"),
        *("Fraction(1, 2) in {1/2}", "Fraction(1, 3) in {1/3}", "0.3 in {Decimal('0.3')}"),
        *("ω['H'] in {0.3}", "(ω['H'], 1) in {(0.3, 1): 0}", "ω['H'] not in {0.7}"),
        *("{ω['H'], ω['T']} == {0.3, 0.7}", "ω['H'] == float('0.3')", "0.3 <= ω['H'] < 0.31"),
        *("ω['H'] + 0.1 == 0.4", "round(ω['H'] / 9, 2) == 0.03", "kind(ω['H'] + 0.2) == 1"),
        *("-10 * ω['T'] // 0.5 == -14", "divmod(-ω['H'], 0.1) == (-3, 0)", "kind(0.5) == 1"),
        *(
            "Decimal('0.3') == 0.3",
            "Rational(0.1) * 10 == 1",
            "1e-400 > 0",
            *("time.sleep(1e-3) is None", "{0.3: 1}.get(ω['H']) == {ω['H']: 1}[0.3] == 1"),
            r"sympy.latex(1/3) == r'\frac{1}{3}'",
        ),
        *("0 <= random.uniform(0.1, 0.2) < 1", "json.dumps([0.1 + 0.2]) == '[0.3]'"),
    ],
)
def test_true_at_the_prompt(source):
    assert value(source) is True


def test_other_libraries_take_decimals(tmp_path):
    for library in "scipy", "matplotlib":
        pytest.importorskip(library)
    assert value("import numpy as np; (np.array([1, 2]) / 2 == 0.5).sum()") == 1
    assert Fraction(value("import numpy as np; np.int64(3) * 0.1")) == Fraction(3, 10)
    pmf = value("import scipy.stats; scipy.stats.binom.pmf(3, 10, 0.5)")
    assert pmf == pytest.approx(120 / 1024)
    figure = value(
        "from matplotlib.figure import Figure; figure = Figure(figsize=(4.5, 7/2))\n"
        "figure.add_subplot().plot([0.1, 1/3], [1/2, 2.0], alpha=1/3, linewidth=3/2); figure"
    )
    for kind in "png", "pdf", "svg":
        figure.savefig(tmp_path / f"figure.{kind}")
    assert not re.search(r"\b(1/3|3/2)\b", (tmp_path / "figure.svg").read_text())


def test_a_long_loop_finishes_or_is_refused():
    found = value("x = 0.0\nfor _ in range(2000): x = x*0.999 + 0.1\nx")
    assert Fraction(found) == 100 * (1 - Fraction(999, 1000) ** 2000)
    newton = "x = 1.0\nfor _ in range(100): x = {}\nx"
    with limits.set(digits=10_000), pytest.raises(TooLargeError, match=r"round\(x, 30\)"):
        value(newton.format("(x + 2/x) / 2"))
    assert float(value(newton.format("round((x + 2/x) / 2, 30)"))) == math.sqrt(2)
