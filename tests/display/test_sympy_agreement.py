"""Sums are built, ordered and printed without sympy's slow steps, but just as sympy would."""

from functools import cmp_to_key

import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Add, Basic, Mul, Rational
from sympy.abc import n, p, q

from exactprob.display.text import expression_text, ordered_terms
from exactprob.weights.scalars.expressions.canonical import added, multiplied, sort_key

POWERS = [Rational(b) ** k for b in ("2/3", "-2/3", "1/5", "-1/5", "-1", "3") for k in (n, -n)]
FACTORS = [*POWERS, p, q, n, p**2, 1 / q, p + q, (p + 1) ** 3, sympy.sqrt(2), sympy.sin(p)]

numbers = st.builds(Rational, st.integers(-9, 9).filter(bool), st.integers(1, 4))
terms = st.builds(
    lambda c, factors: Mul(c, *factors), numbers, st.lists(st.sampled_from(FACTORS), max_size=2)
)


@given(st.lists(terms, max_size=12))
def test_the_key_sorts_as_sympy_compares(some):
    assert sorted(some, key=sort_key) == sorted(some, key=cmp_to_key(Basic.compare))


@given(st.dictionaries(st.sampled_from(POWERS[::2]), numbers, min_size=2))
def test_a_sum_of_powers_is_sympys_own(coefficients):
    found = added([multiplied(c, [power], True) for power, c in coefficients.items()])
    assert found == Add(*(c * power for power, c in coefficients.items()))


@given(st.lists(terms, min_size=3, max_size=8))
def test_terms_are_in_sympys_order_with_the_subtracted_last(some):
    whole = Add(*some)
    expected = sorted(whole.as_ordered_terms(), key=lambda t: bool(t.as_coeff_Mul()[0] < 0))
    assert not whole.is_Add or ordered_terms(whole) == expected


def test_a_number_times_a_factor_prints_as_in_sympy():
    for factor in FACTORS:
        for number in map(Rational, ("-1", "2", "-7", "1/3", "-1/3", "5/3", "-5/3")):
            product = Mul(number, factor, evaluate=not factor.is_Add)
            assert expression_text(product) == str(product)
