"""Long fractions are rounded and counted without being reduced or written out."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactprob import Multiset, Predicate
from exactprob.display.numerals.shortening import digit_count
from exactprob.weights.scalars.operations import rational

TINY = Fraction(1, 7**900)


@given(st.integers(0, 4000), st.integers(0, 2), st.integers(0, 4))
def test_a_long_divisor_does_not_change_the_decimals(count, nudge, places):
    w = Fraction(count + 1, 2000) + (nudge - 1) * TINY
    digits = str(round(w * 10**places)).rjust(places + 1, "0")
    expected = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    mark = "≈" * (Fraction(expected) in (0, 1) and w != Fraction(expected))
    phi = Multiset({"a": w / TINY * 2000, "b": 1}) / (2000 / TINY)
    assert phi.decimal(places).startswith(f"{mark}{expected}|a>")


def test_a_zero_beside_long_fractions():
    assert Predicate({"a": 0, "b": 1 - TINY}).decimal(1) == "0.0|a> + ≈1.0|b>"


@pytest.mark.parametrize("digits", [1, 2, 19, 28, 93, 1000, 4004])
def test_the_count_of_digits(digits):
    for n in 10 ** (digits - 1), 5 * 10 ** (digits - 1), 10**digits - 1:
        assert digit_count(rational(n)) == digit_count(rational(1, n)) == digits
