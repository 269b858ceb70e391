"""Posteriors from so many observations that their weights have thousands of digits."""

from fractions import Fraction
from itertools import accumulate

import pytest
from flint import fmpz

from exactprob import Channel, Distribution, Multiset, flip, flrn, ml

BIASES = range(5990, 6010)  # in twenty-thousandths


def posterior(heads, tails):
    """Ours, and integers in proportion to its weights."""
    coins = Channel({k: flip(Fraction(k, 20_000)) for k in BIASES})
    weights = {k: fmpz(k) ** heads * fmpz(20_000 - k) ** tails for k in BIASES}
    return ml({True: heads, False: tails}, coins), weights


@pytest.mark.parametrize("flips", [1000, 80_000], ids=["written out", "kept as powers"])
def test_entries_quantiles_and_decimals(flips):
    omega, weights = posterior(3 * flips // 10, 7 * flips // 10)
    total = sum(weights.values())
    for k in 5990, 6001:
        assert omega[k].p * total == weights[k] * omega[k].q
    for tenths in 1, 5, 10:
        sums = zip(BIASES, accumulate(weights.values()), strict=True)
        expected = next(k for k, below in sums if 10 * below >= tenths * total)
        assert omega.quantile(Fraction(tenths, 10)) == expected
    digits = {k: int((2 * 10**6 * w + total) // (2 * total)) for k, w in weights.items()}
    assert omega.decimal(6) == " + ".join(f"0.{n:06}|{k}>" for k, n in digits.items())


@pytest.mark.parametrize("biases", [BIASES, range(1000, 20_000, 2000)], ids=["close", "one leads"])
def test_long_weights_are_shown_as_their_reduced_fractions_are(biases):
    coins = Channel({k: flip(Fraction(k, 20_000)) for k in biases})
    omega = ml({True: 2000, False: 6000}, coins)
    reduced = Distribution(dict(omega.items()))
    assert repr(omega) == repr(reduced)
    for options in {}, {"places": 3}, {"places": 70}, {"notation": "textbook"}:
        assert omega.text(**options) == reduced.text(**options)
        assert omega.latex(**options) == reduced.latex(**options)


def test_ties_and_marks_over_a_long_divisor():
    tiny = Fraction(1, 3**2000)
    weights = [
        Fraction(1, 8),
        Fraction(3, 8),
        Fraction(1, 8) + tiny,
        Fraction(3, 8) - tiny,
        tiny,
        1,
    ]
    expected = "0.12|0> + 0.38|1> + 0.13|2> + 0.37|3> + ≈0.00|4> + 1.00|5>"
    assert Multiset(dict(enumerate(weights))).decimal(2) == expected


def test_samples_do_not_depend_on_how_the_weights_are_held():
    short = flrn({"a": 1, "b": 2, "c": 4})
    tiny = Fraction(1, 3**2000)
    long = Distribution({"a": Fraction(1, 7) + tiny, "b": Fraction(2, 7) - tiny, "c": "4/7"})
    assert long.sample(200, seed=1) == short.sample(200, seed=1)
