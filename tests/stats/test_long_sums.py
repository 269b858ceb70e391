"""Measures of information on long weights, and with many primes."""

import math
from fractions import Fraction

import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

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


def gathered_by_prime(terms):
    """The sum of ``w log(r)``, by factoring each r on its own."""
    factors = ((w, sympy.factorrat(sympy.Rational(r))) for w, r in terms)
    return sympy.Add(*(w * k * sympy.log(p) for w, some in factors for p, k in some.items()))


def test_ratios_that_share_their_small_primes():
    whole = math.prod(sympy.primerange(300))
    for tops in ([65537, 65539 * 6, 70001 * 35], [2**300, 65537, 3**200]):
        heads = [Fraction(top, whole * 4) for top in tops]
        a = flrn(dict(enumerate([*heads, Fraction(1, 4) - sum(heads), Fraction(3, 4)])))
        b = flrn(dict(enumerate([1, 2, 3, 4, 5])))
        pairs = zip(a.items(), b.items(), strict=True)
        expected = sum(p * sympy.log(p / q).n(200) for (_, p), (_, q) in pairs)
        assert abs(kl(a, b).n(200) - expected) < 1e-190


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.dictionaries(st.tuples(*[st.integers(0, 2)] * 3), st.integers(1, 3), min_size=1))
def test_equal_counts_are_gathered(counts):
    joint, whole = flrn(counts), sum(counts.values())

    def p(x, *axes):
        alike = (n for y, n in counts.items() if all(x[i] == y[i] for i in axes))
        return sympy.Rational(sum(alike), whole)

    def is_mean_log(found, ratio):
        return (
            sympy.expand(found - gathered_by_prime((p(x, 0, 1, 2), ratio(x)) for x in counts)) == 0
        )

    assert is_mean_log(joint.entropy(), lambda x: 1 / p(x, 0, 1, 2))
    assert is_mean_log(joint.entropy(given=1), lambda x: p(x, 1) / p(x, 0, 1, 2))
    assert is_mean_log(
        kl(joint, flrn(dict.fromkeys(counts, 1))), lambda x: p(x, 0, 1, 2) * len(counts)
    )
    assert is_mean_log(mutual_information(joint, 0, 2), lambda x: p(x, 0, 2) / p(x, 0) / p(x, 2))
    assert is_mean_log(
        mutual_information(joint, 0, 2, given=1),
        lambda x: p(x, 0, 1, 2) * p(x, 1) / p(x, 0, 1) / p(x, 1, 2),
    )
