"""Numbers mean what was typed, equality is exact, and sizes are checked first."""

import decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational as R
from sympy import exp, log, pi, sqrt, symbols

from exactprob import Multiset, Predicate, TooLargeError, WeightError, limits, uniform

p, q, r, s, n, k, x = symbols("p q r s n k x")


def one(weight):
    return Multiset({"a": weight})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (0.1, R(1, 10)),
        (0.051, R(51, 1000)),
        (1 / 3, R(1, 3)),
        (22 / 7, R(22, 7)),
        (1e-30, R(1, 10**30)),
        (1e22, 10**22),
        (decimal.Decimal("0.30"), R(3, 10)),
        (np.float64(0.2), R(1, 5)),
        (np.float32(0.1), R(1, 10)),
        (np.float32(1 / 3), R(1, 3)),
        (np.uint8(200), 200),
        (sympy.Float(0.1) * p, p / 10),
        (sympy.sin(0.5 * x) ** 2, sympy.sin(x / 2) ** 2),
        (".5", R(1, 2)),
        ("1e-3", R(1, 1000)),
        ("12.5%", R(1, 8)),
        ("1 - 0.7", R(3, 10)),
        ("1-p", 1 - p),
    ],
)
def test_typed_numbers(typed, meant):
    assert one(typed)["a"] == meant
    assert isinstance(one(typed)["a"], sympy.Expr)


def test_gmpy2_numbers():
    gmpy2 = pytest.importorskip("gmpy2")
    assert (p * one(gmpy2.mpq(1, 3)) + one(gmpy2.mpz(2)))["a"] == p / 3 + 2


@pytest.mark.parametrize(
    "weight",
    [
        *(1 - 2**-53, 0.1 + 0.2 - 0.3, 2**0.5, float("nan"), float("inf"), decimal.Decimal("NaN")),
        *(sympy.oo, sympy.nan, sympy.zoo, sympy.I, sqrt(-2), 1j, None, True, "1/0", "log(0)"),
        sympy.sin(1) ** 2 + sympy.cos(1) ** 2 - 1,
    ],
)
def test_refused_weights(weight):
    with pytest.raises(WeightError):
        one(weight)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (one(r / (r + s)), one(1 - s / (r + s))),
        (one(12) ** "1/3", one(2 ** R(2, 3) * 3 ** R(1, 3))),
        (one(4**n), one(2**n) ** 2),
        (one(sqrt(p)) ** 2, one(p)),
        (one(p) ** (n + k), one(p) ** n & one(p) ** k),
        (one(p) ** (n - k) & one(p) ** k, one(p) ** n),
        (one(p * q) ** n, one(p) ** n & one(q) ** n),
        (one(p) ** (n / (n + k)) & one(p) ** (k / (n + k)), one(p)),
        ((one(0) ** n) ** 2, one(0) ** n),
        (one(1 / (1 + sqrt(2))), one(sqrt(2) - 1)),
        (one(exp(-x)) & one(exp(x)), one(1)),
        (one(log(6)), one(log(2) + log(3))),
        (one(1 - p) ** 300, one(sympy.expand((1 - p) ** 300))),
        (one(2) ** 10**9 + one(2) ** 10**9, one(2) ** (10**9 + 1)),
        (one(2) ** 2**21, one(2 ** (2**21))),
    ],
)
def test_equal_values(a, b):
    assert (a == b) is True
    assert hash(a) == hash(b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (one(R(1, 3)), one(R(1, 3) + R(1, 10**12))),
        (one(x**2) ** "1/2", one(x)),
        (one(0) ** (1 - k), one(0)),
        (one(2) ** 10**9, one(2) ** 10**9 + one(1)),
        (one(2) ** 10**9, one(2) ** 10**9 + one(2**61 - 1)),
        (one(pi), one(R(355, 113))),
        (one(p), one(sympy.Symbol("p", positive=True))),
    ],
)
def test_different_values(a, b):
    assert (a == b) is False


def test_powers_at_the_edges():
    assert (one(0) ** (1 - k)).subs(k=1) == one(1)
    assert (one(x**2) ** "1/2").subs(x=-3) == one(3)
    assert (one("5/18") ** "1234567/10000019").decimal(
        6
    ) == f"{(5 / 18) ** (1234567 / 10000019):.6f}|a>"


@given(st.fractions(R(1, 100), 50, max_denominator=4000), st.integers(0, 8))
def test_decimals_are_correctly_rounded(w, places):
    assert Fraction(one(w).decimal(places).strip("≈|a>")) == round(w, places)
    with decimal.localcontext(decimal.Context(prec=60)):
        root = (decimal.Decimal(w.numerator) / w.denominator).sqrt()
        assert decimal.Decimal((one(w) ** 0.5).decimal(places).strip("≈|a>")) == round(root, places)


def test_decimals_next_to_a_tie():
    tiny = "(1/2)^1000000000"
    assert one(f"1/8 + {tiny}").decimal(2) == "0.13|a>"
    assert one(f"3/8 - {tiny}").decimal(2) == "0.37|a>"
    with pytest.raises(WeightError, match="depends on p"):
        one(p).decimal(2)


def test_long_integers_print_and_read_back():
    for value in one(R(1, 10) ** 5000), one(R(1, 10) ** 5000 + p), Multiset({10**5000: 1}):
        assert Multiset(str(value)) == value


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: (Predicate({"a": "3/5"}) ** 10**12)["a"],
        lambda: one("1e999999999"),
        lambda: one("9**9**9**9"),
        lambda: one("exp(9**9**9)"),
        lambda: one("factorial(10**9)"),
        lambda: one("(" * 500 + "1" + ")" * 500),
        lambda: one("-" * 5000 + "1"),
        lambda: Multiset("1|" + "(" * 5000),
        lambda: one(p**n).subs(p=3, n=10**15)["a"],
        lambda: one("1/3").decimal(10**9),
        lambda: uniform(range(10**12)),
        lambda: uniform(range(2000)) @ uniform(range(2000)),
    ],
)
def test_oversized_requests_are_refused(attempt):
    with pytest.raises(TooLargeError, match="past the limit"):
        attempt()


def test_a_limit_can_be_changed():
    with limits.set(digits=10), pytest.raises(TooLargeError):
        one("1e20")
    assert one("1e20")["a"] == 10**20


@given(st.dictionaries(st.tuples(*[st.integers(0, 3)] * 3), st.integers(-3, 3), max_size=8))
def test_written_polynomials_are_ordinary_sympy_values(terms):
    polynomial = 100 + sum(c * p**i * q**j * r**m for (i, j, m), c in terms.items())
    written = one(polynomial * p / (1 + q))["a"]
    assert sympy.cancel(written - polynomial * p / (1 + q)) == 0
    for node in sympy.preorder_traversal(written):
        assert not node.args or node.func(*node.args) == node
