"""Posteriors from so many observations that their weights have thousands of digits."""

import math
from fractions import Fraction
from itertools import accumulate
from operator import mul

import pytest
from flint import fmpz

from exactprob import Channel, Distribution, Multiset, flip, flrn, load, ml, poisson, save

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


def test_the_standard_deviation_is_the_root_of_a_long_fraction(tmp_path):
    omega, weights = posterior(600, 1400)
    moments = [sum(int(w) * k**n for k, w in weights.items()) for n in range(3)]
    variance = Fraction(moments[2], moments[0]) - Fraction(moments[1], moments[0]) ** 2
    root = omega.standard_deviation()
    assert root**2 == root * root == variance
    assert float(root) == pytest.approx(float(variance) ** 0.5, rel=1e-14)
    assert float(1 / root) == pytest.approx(float(variance) ** -0.5, rel=1e-14)
    assert Multiset({0: root}).decimal(6) == f"{float(variance) ** 0.5:.6f}|0>"
    assert "sqrt(" in str(root)
    save(root, tmp_path / "root.json")
    assert load(tmp_path / "root.json") == root


def test_a_posterior_of_poisson_rates():
    rates, data = [Fraction(k, 50) for k in range(1, 251)], {3: 40, 4: 30}
    omega = ml(data, Channel.from_function(poisson, rates))
    weights = [float(rate) ** 240 * math.exp(-70 * rate) for rate in rates]
    chances = [w / sum(weights) for w in weights]
    mean = sum(map(mul, chances, rates))
    spread = math.sqrt(sum(w * (rate - mean) ** 2 for w, rate in zip(chances, rates, strict=True)))
    assert float(omega.standard_deviation()) == pytest.approx(spread)
    assert f" {chances[170]:.6f}|171/50>" in omega.decimal(6)
    assert f"≈{chances[-1]:.9e}[" in repr(omega)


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
