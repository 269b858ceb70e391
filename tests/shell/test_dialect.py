from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, Symbol, sqrt

from exactprob import Predicate, TooLargeError, UsageError, flrn
from exactprob.shell.dialect import run
from exactprob.shell.names import namespace
from exactprob.shell.spelling import respelled
from exactprob.weights.numbers.exact_floats import ExactFloat

SETUP = """
e = Channel({0: "3/5|H> + 2/5|T>", 1: {"H": 0.5, "T": 1/2}})
c = Channel({"a": "1/3|0> + 2/3|1>", "b": "1|0>"})
φ, ψ, ω = Multiset("9|H> + 1|T>"), Multiset("2|H> + 3|T>"), uniform([0, 1])
"""


def value(source):
    return run(SETUP + source, "<test>", namespace())


@pytest.mark.parametrize(
    "source, expected",
    [
        ("1/3 + 0.1 + 0.2", Rational(19, 30)),
        ("1 - .7", Rational(3, 10)),
        ("1_0.2_5e-1", Rational(41, 40)),
        ("0.12345678901234567890123", Rational(12345678901234567890123, 10**23)),
        ("1e-0400", Rational(1, 10**400)),
        ("1E+400 / 1e400", Rational(1)),
        ("a, b = 1, 3; a / b", Rational(1, 3)),
        ("len('ab') / len('abc')", Rational(2, 3)),
        ("(lambda n=0.25: n / 2)()", Rational(1, 8)),
        ("2**-1", Rational(1, 2)),
        ("(-2)**-3", Rational(-1, 8)),
        ("8**0.5", 2 * sqrt(2)),
        ("(2/3)**2", Rational(4, 9)),
        ("1**10**30", 1),
        ("2**10", 1024),
        ("2**20000 // 2**19999", 2),
        ("7 // 2", 3),
        ("0xe1 + 1", 226),
        ("1e2j", 100j),
        ("list(range(3))", [0, 1, 2]),
        ("'abc'[4/2]", "c"),
        ("e.domain[1]", 1),
        ("x = 1; x /= 3; x **= -2; x", Rational(9)),
        ("x, k = [1, 2], iter([1]); x[next(k)] /= 3; x[1]", Rational(2, 3)),
        ("class A: held = 2\nA.held **= -1; A.held", Rational(1, 2)),
        ("from fractions import Fraction; Fraction(1, 2)**2 / 3", Fraction(1, 12)),
        ("import pathlib; str(pathlib.PurePosixPath('a') / 'b')", "a/b"),
        ("var('p'); 1/2 * p**2", Symbol("p") ** 2 / 2),
        ("var('y'); Multiset({'a': y})['a']", Symbol("y")),
        ("'<<< ℓ 0.5' # it's <<<", "<<< ℓ 0.5"),
        ("'''a\n'ℓ' <<<'''", "a\n'ℓ' <<<"),
        (r"r'\'ℓ' + '\\' + str(1/2)", r"\'ℓ" + "\\1/2"),
        ("""f"ℓ {{ℓ}} {ℓ(φ)['T']} {1/4 + 0.5!s:<<4}{1:<<{1 + 1}}" """, "ℓ {ℓ} 1/10 3/4<1<"),
        ("""f'{(e <<< "2|T>")[1]} {0.10000000000000001 * 10**17}'""", "1/4 10000000000000001"),
        ('f"{0.25:.0%} {2/3:.3f} {1/8:g} {1/3:>4} {7:02}"', "25% 0.667 0.125  1/3 07"),
        ("match 2:\n case 0.5: x = 0\n case _: x = 1\nx", 1),
    ],
)
def test_numbers_are_exact_and_the_rest_is_python(source, expected):
    found = value(source)
    kind = ExactFloat if isinstance(expected, Rational) else type(expected)
    assert found == expected and type(found) is kind


@pytest.mark.parametrize(
    "source, meant",
    [
        ("ml(φ+ψ,e) == ml(φ,e)|e<<<ψ", "True"),
        ("ml(φ,e) == ml(φ,e)|e<<<ψ", "False"),
        ("e<<<φ+ψ", "e.likelihood(φ + ψ)"),
        ("e<<<2*φ", "e.likelihood(φ + φ)"),
        ("e<<<φ & e<<<ψ", "e.likelihood(φ + ψ)"),
        ("c << e <<< ψ", "c.pull(e.likelihood(ψ))"),
        ("(c << e) <<< ψ", "e.after(c).likelihood(ψ)"),
        ("e >> c <<< ψ", "e.after(c).likelihood(ψ)"),
        ("e <<< 20 * (e >> ω)", "e.likelihood('11|H> + 9|T>')"),
        ("e <<< e >> ω", "e.likelihood(e.push(ω))"),
        ("c <<< e <<< '1|T>'", "c.likelihood(e.likelihood('1|T>'))"),
        ("(e\n <<< ψ)", "e.likelihood(ψ)"),
        ("ω | e ⋘ ψ", "ml(ψ, e)"),
        ("e ≫ ω ⊗ point(())", "e.push(ω)"),
        ("1 << 4 >> 1", "8"),
    ],
)
def test_the_papers_notation(source, meant):
    assert value(source) == value(meant)


def test_script_l_and_l_are_two_names():
    assert value("l = 3; ℓ(l * φ), l") == (flrn("9|H> + 1|T>"), 3)
    assert value("l = 3; ℓ = 4; l, ℓ, flrn") == (3, 4, flrn)
    with pytest.raises(NameError):
        value("l")


@pytest.mark.parametrize(
    "source", ["10**10**10", "0.5**10**12", "2**-10**12", "sqrt(2)**10**12", "1e999999999"]
)
def test_huge_numbers_are_refused(source):
    with pytest.raises(TooLargeError):
        value(source)


def test_a_long_root_is_quick_and_a_long_likelihood_is_allowed():
    assert abs(value("(5/18)**(1234567/10000019)") - (5 / 18) ** (1234567 / 10000019)) < 1e-12
    assert isinstance(value("e <<< 10**9 * φ"), Predicate)


@pytest.mark.parametrize("source", ["1/0", "0.5/0", "0**-1", "1/(1/2 - 0.5)"])
def test_zero_is_no_divisor(source):
    with pytest.raises(ZeroDivisionError):
        value(source)


def test_only_a_channel_has_a_likelihood():
    with pytest.raises(UsageError, match="channel"):
        value("2 <<< 3")


@given(st.decimals(0, allow_nan=False, allow_infinity=False))
def test_a_decimal_is_what_was_typed(number):
    assert run(f"{number} / 1", "<test>", namespace()) == Rational(Fraction(number))


@given(st.text("ℓ<'\"\\{}#f1.e\n"))
def test_strings_are_left_alone(text):
    assert respelled(f"{text!r}, ℓ") == f"{text!r}, _script_l_"
    assert respelled(text).count("\n") == text.count("\n")
