"""No digit without a guarantee: enclosures, assumptions, domains and long numbers."""

import copy
import math
import pickle
import sys
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, Symbol

from exactprob import (
    Multiset,
    Predicate,
    TooLargeError,
    WeightError,
    ZeroProbabilityError,
    binomial,
    flrn,
    kl,
    limits,
    load,
    save,
)
from exactprob.notation.expressions import WeightReader
from exactprob.weights.balls.digits import scientific
from exactprob.weights.balls.enclosures import enclosure
from exactprob.weights.balls.precision import precision
from exactprob.weights.scalars.formulas.formula import normal

ONE = "log(1+exp(-200))*exp(200)"  # 1 - e^-200/2 + ..., which evalf takes for 0
k = Symbol("k")


def one(weight):
    return Multiset({"a": weight})


@pytest.mark.parametrize(
    ("weight", "digits"),
    [
        (f"1 + {ONE}", "2.00000"),
        (sympy.erfcinv(Rational(1, 20)), "1.38590"),  # 1.959964 / sqrt(2)
        ("1 + log(1+exp(-100000))*exp(100000)", "2.00000"),
        ("1 + acos(1-exp(-400))*exp(200)", "2.41421"),
        ("1 + loggamma(2+exp(-300))*exp(300)", "1.42278"),
        (f"Max(3*{ONE}, 2)", "3.00000"),
        (f"Min(3*{ONE}, 2)", "2.00000"),
        (f"Abs(3*{ONE} - 1)", "2.00000"),
        (f"3 + sign({ONE} - 1/2)", "4.00000"),
        (f"floor(5*{ONE})", "4.00000"),
        (f"ceiling(5*{ONE})", "5.00000"),
        (f"log(3*{ONE} - 1)", "0.69315"),
        (f"sqrt(3*{ONE} - 1)", "1.41421"),
        (sympy.Sum(1 / k**2, (k, 1, 3)), "1.36111"),
        (sympy.Integral(k**2, (k, 0, 2)), "2.66667"),
    ],
)
def test_every_digit_of_a_constant_is_right(weight, digits):
    assert one(weight).decimal(5) == f"{digits}|a>"


def test_a_delicate_constant_beside_a_symbol_keeps_its_sign():
    assert one(f"Abs(p*(3*{ONE} - 1))").subs(p=1).decimal(3) == "2.000|a>"
    assert one(f"Max(p, 3*{ONE}, 2)").subs(p=1).decimal(3) == "3.000|a>"


@pytest.mark.parametrize(
    "weight", ["-log(1+exp(-200))", f"1/2 - {ONE}", f"log(1/2 - {ONE})", f"asin(2*{ONE})"]
)
def test_a_weight_that_only_seems_valid_is_refused(weight):
    with pytest.raises(WeightError):
        one(weight)


@pytest.mark.parametrize(
    "weight",
    [
        sympy.Integral(sympy.exp(-1000 * (k - 500) ** 2), (k, 0, 2000)),
        sympy.Sum(sympy.exp(-((k - 5000) ** 2)), (k, 0, sympy.oo)),
    ],
)
def test_what_cannot_be_enclosed_is_refused(weight):
    with pytest.raises(WeightError, match="doit"):
        one(weight).decimal(4)


UNARY = (
    "exp log sin cos tan cot sec csc sinc asin acos atan acot sinh cosh tanh coth sech csch asinh "
    "atanh erf erfc erfi erfinv gamma loggamma factorial Ei Si Ci Shi Chi li LambertW "
    "airyai airybi fresnels fresnelc harmonic zeta frac"
)
BINARY = (
    "atan2 binomial RisingFactorial FallingFactorial beta lowergamma uppergamma expint polylog "
    "besselj bessely besseli besselk zeta harmonic Mod log"
)
X, Y = Rational(2, 7), Rational(7, 3)


@pytest.mark.parametrize(
    ("name", "args"),
    [(name, (X,)) for name in UNARY.split()]
    + [(name, (Y, X)) for name in BINARY.split()]
    + [(name, (Y,)) for name in ("acosh", "asec", "acsc", "acoth")]
    + [("polygamma", (2, X)), ("LambertW", (-X, -1))]
    + [(name, (Y, 2, 0, X)) for name in ("betainc", "betainc_regularized")],
)
def test_each_function_agrees_with_mpmath_where_that_is_reliable(name, args):
    function = getattr(sympy, name)
    symbols = sympy.symbols(f"x:{len(args)}")
    with sympy.evaluate(False):
        e = function(*symbols).xreplace(dict(zip(symbols, map(sympy.S, args), strict=True)))
    with precision(100):
        assert float(enclosure(e)) == pytest.approx(float(function(*args).evalf(30)), rel=1e-12)


def test_significant_digits_round_correctly_beside_a_tie():
    read = WeightReader().weight
    assert scientific(read("1/4 + exp(-300)"), 1) == (3, -1)
    assert scientific(read("7/20 - exp(-300)"), 1) == (3, -1)
    assert scientific(read("25 * 10^(-10^9)"), 1) == (2, 1 - 10**9)
    assert scientific(fmpq(-35, 100), 1) == (-4, -1)


def test_an_integer_symbol_passes_its_assumption_on():
    n = Symbol("n", integer=True)
    renamed = one(2 + sympy.cos(2 * sympy.pi * n) + n).subs(n="q")
    assert renamed.subs(q=2) == one(5)
    with pytest.raises(WeightError):
        renamed.subs(q="1/2")


@pytest.mark.parametrize(
    ("declared", "good", "bad"),
    [
        ({"even": True}, 4, 3),
        ({"odd": True}, 3, 4),
        ({"integer": False}, "1/2", 1),
        ({"positive": False}, 0, 1),
        ({"nonnegative": False}, -1, 0),
        ({"extended_positive": True}, 1, 0),
        ({"integer": True, "positive": True}, 1, "pi() + exp(1)"),
        (Symbol("m", integer=True).assumptions0, 2, "1/2"),
    ],
)
def test_every_assumption_is_passed_on(declared, good, bad):
    value = one(Symbol("n", **declared) ** 2 + 1)
    assert value.subs(n="q").subs(q=good) == value.subs(n=good)
    for attempt in (lambda: value.subs(n=bad), lambda: value.subs(n="q").subs(q=bad)):
        with pytest.raises((WeightError, ZeroProbabilityError)):
            attempt()


def test_an_assumption_that_no_condition_can_state_is_refused():
    value = one(Symbol("n", prime=True))
    assert value.subs(n=7) == one(7)
    with pytest.raises(WeightError, match="not known to keep"):
        value.subs(n="q")


@pytest.mark.parametrize(
    ("weight", "good", "bad"),
    [
        ("exp(log(p))^2", 1, -1),
        ("1 + log(p) - log(p)", 2, -1),
        ("1 + 0*log(p)", 2, 0),
        ("sqrt(p)^4", 1, -1),
        ("sin(asin(p))", 1, 2),
        ("1 + 0*gamma(p)", "-1/2", -2),
        ("1 + 0*factorial(p)", 3, -1),
        ("1 + 0*tan(p)", 1, "pi()/2"),
        ("1 + 0*zeta(p)", 2, 1),
        ("1 + 0*log(2, p)", 2, 1),
        ("1 + 0*(-2)^p", 2, "1/2"),
        ("1 + 0*(p + 1)^p", 2, -1),
        ("1 + 0*p^(-sqrt(2))", 2, 0),
    ],
)
def test_a_function_that_has_cancelled_keeps_its_domain(weight, good, bad, tmp_path):
    save(one(weight), tmp_path / "w.json")
    for value in one(weight), one(weight).subs(p="q").subs(q="p"), load(tmp_path / "w.json"):
        assert value.subs(p=good) == one(1)
        with pytest.raises((WeightError, ZeroProbabilityError)):
            value.subs(p=bad)


SUMS = st.sampled_from(
    "1+2^h 1+3^h 1+(1/2)^h 2^h+4^h 2^h+3^g 1+8^h 1+exp(-h) p+2^h 1+p^h 3+2*6^h 1-(1/3)^h".split()  # noqa: SIM905
)


@given(SUMS, SUMS, st.sampled_from(["t", "1/2", 20]))
def test_a_power_distributes_over_a_product_of_sums_of_powers(first, second, t):
    u, v = Predicate({"a": f"{first} + 0*(p+g)"}), Predicate({"a": second})
    assert (u & v) ** t == u**t & v**t
    at = {"h": 2, "g": 1, "p": 3}
    powered = ((u & v) ** t).subs(at | ({"t": 3} if t == "t" else {}))
    expected = float((u & v).subs(at)["a"]) ** float(Fraction(3 if t == "t" else t))
    assert float(powered["a"]) == pytest.approx(expected)


@pytest.fixture(scope="module")
def tail():
    return binomial(5000, "3/10").cdf(1500)


def unlimited(printer, e):
    before = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        return printer(e)
    finally:
        sys.set_int_max_str_digits(before)


@pytest.mark.parametrize("printer", [str, repr, format, sympy.latex, lambda e: e._repr_latex_()])
def test_a_long_fraction_prints(tail, printer):
    above = sum(math.comb(5000, i) * 3**i * 7 ** (5000 - i) for i in range(1501))
    expected = Rational(above, 10**5000)
    assert printer(tail) == unlimited(printer, expected)
    assert printer(1 - tail) == unlimited(printer, 1 - expected)


@pytest.mark.parametrize(
    "weight", ["7^6000", "7^6000 p/3", "p/7^6000 + q", "1 - sqrt(2)/7^6000", "sin(p/7^6000)"]
)
def test_any_long_scalar_prints(weight):
    entry = one(weight)["a"]
    digits = unlimited(str, 7**6000)
    for printer in str, sympy.latex, lambda e: sympy.pretty(e, wrap_line=False):
        assert digits in printer(entry)
    assert eval(sympy.srepr(entry), vars(sympy)) == entry
    assert one(str(entry)) == one(weight) == one(entry)


def test_a_long_fraction_is_the_plain_one(tail, tmp_path):
    plain = Rational(tail.p, tail.q)
    assert tail == plain and plain == tail and hash(tail) == hash(plain)
    assert sympy.log(tail) == sympy.log(plain) and 2 * k + tail == 2 * k + plain
    assert tail - plain is sympy.S.Zero and f"{tail:.4f}" == f"{plain:.4f}"
    for twin in pickle.loads(pickle.dumps(tail)), copy.deepcopy(tail):
        assert str(twin) == str(tail)
    save(one(tail * k), tmp_path / "w.json")
    assert load(tmp_path / "w.json")["a"] == plain * k


def test_the_entropy_of_long_probabilities():
    n = 1500
    omega = flrn({i: Fraction(1, i) for i in range(1, n + 1)})
    whole = mpmath.harmonic(n)
    expected = mpmath.fsum(mpmath.log(i * whole) / (i * whole) for i in range(1, n + 1))
    with limits.set(total_digits=20_000_000):
        assert float(omega.entropy()) == pytest.approx(float(expected))
    with limits.set(total_digits=100_000), pytest.raises(TooLargeError, match="logarithms"):
        omega.entropy()


def test_a_sum_of_logarithms_does_not_depend_on_the_order():
    a, b = binomial(200, "3/10"), binomial(200, "1/3")
    shuffled = flrn({i: a[i] for i in sorted(range(201), key=lambda i: i * 89 % 201)})
    assert shuffled.entropy() == a.entropy()
    assert kl(a, b) == sympy.expand(200 * kl("3/10|H> + 7/10|T>", "1/3|H> + 2/3|T>"))


@pytest.mark.parametrize(
    "weight",
    [
        "+".join(["1e9000-1e9000"] * 100),
        "+".join(f"1/(9^2000+{i})-1/(9^2000+{i})" for i in range(30)),
        "binomial(1/10^2000, 39)",
    ],
    ids=range(3),
)
def test_short_text_for_a_huge_weight_is_refused_before_it_is_built(weight):
    with limits.set(digits=10_000, total_digits=10**6), pytest.raises(TooLargeError):
        WeightReader().weight(weight)


@pytest.mark.parametrize(
    "weight",
    [
        "(p^100-1)(q^100-1)(r^100-1)/((p-1)(q-1)(r-1))",
        "(2^(100p)-1)(2^(100q)-1)(2^(100r)-1)/((2^p-1)(2^q-1)(2^r-1))",
        "*".join(["(p+9^2000)"] * 30),
        "*".join(f"(a{i} + b{i} + 1)" for i in range(40)),
    ],
    ids=range(4),
)
def test_a_formula_with_a_huge_expansion_is_read_but_never_expanded(weight):
    with limits.set(digits=10_000, total_digits=10**6):
        w = WeightReader().weight(weight)
        assert w != w + 1
        with pytest.raises(TooLargeError):
            normal(w)


def test_sparse_polynomials_of_high_degree_still_cancel():
    a, b = "(p^100 + q^90 + r^80 + s^70)", "(p^60 + q^50 + r^40 + s^30 + 1)"
    assert one(f"{a} * {b} / {a}") == one(b)


def test_a_branch_is_chosen_by_guaranteed_digits():
    branches = sympy.Piecewise((1, sympy.log(1 + sympy.exp(-k)) > 0), (2, True))
    assert one(branches).subs(k=200) == one(1)
    assert one(sympy.Heaviside(k) + 1).subs(k=f"{ONE} - 1/2") == one(2)


def test_having_a_value_is_not_listed_as_a_condition(tmp_path):
    save(one("(1-p)^t"), tmp_path / "w.json")
    for value in one("(1-p)^t"), load(tmp_path / "w.json"):
        assert list(map(str, value.subs(t=1).conditions)) == ["1 - p >= 0"]
        assert value.subs(p="1/3", t=10**9) == one("(2/3)^(10^9)")
