"""Measures of information on long weights, and with many primes."""

import math
from fractions import Fraction

import sympy

from exactprob import decimal, flrn, kl, limits, mutual_information


def harmonic(n, shift=0):
    return flrn({k: Fraction(1, k + shift) for k in range(1, n + 1)})


def floats(omega):
    return [float(w) for _, w in omega.items()]


def bits(omega):
    return -math.fsum(p * math.log2(p) for p in floats(omega))


def test_an_entropy_with_more_primes_than_symbols_has_a_decimal():
    omega = harmonic(400)
    with limits.set(symbols=50):
        assert decimal(omega.entropy(), 9) == f"{bits(omega) * math.log(2):.9f}"
        assert decimal(omega.entropy(base=2), 9) == f"{bits(omega):.9f}"
        assert decimal(omega.entropy() / sympy.log(4), 9) == f"{bits(omega) / 2:.9f}"


def test_the_limit_is_on_the_answer_and_not_on_its_terms():
    omega = harmonic(1000)  # 1,000 weights and 168 primes, with about 430 digits each
    with limits.set(total_digits=100_000):
        assert math.isclose(omega.entropy(base=2), bits(omega))


def test_divergence_and_mutual_information_of_long_weights():
    a, b = harmonic(300), harmonic(300, 7)
    pairs = zip(floats(a), floats(b), strict=True)
    assert math.isclose(kl(a, b), math.fsum(p * math.log(p / q) for p, q in pairs))
    assert kl(a, a) == 0 and kl(a, harmonic(299)) == sympy.oo
    joint = a.map(lambda k: divmod(k, 17))
    expected = bits(joint.marginal(0)) + bits(joint.marginal(1)) - bits(joint)
    assert math.isclose(mutual_information(joint, base=2), expected)
