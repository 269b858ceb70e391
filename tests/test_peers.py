"""The operations that we share with EfProb and Lea give their answers, on random inputs."""

import operator
from collections import Counter
from fractions import Fraction

import pytest
import reference as ref
from hypothesis import given, settings
from hypothesis import strategies as st

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    al,
    binomial,
    bl,
    convolve,
    disintegrate,
    flip,
    hypergeometric,
    identity,
    iid,
    kl,
    ml,
    multinomial,
    multiset_coefficient,
    mutual_information,
    polya,
    swap,
    total_variation,
    tupled,
)

ep, lea = pytest.importorskip("efprob"), pytest.importorskip("lea")
mpq = pytest.importorskip("gmpy2").mpq

X, Y = (1, 2, 5), (0, 3, 4, 7)
few = settings(max_examples=settings().max_examples // 3)


def counts(outcomes, least=0):
    return ref.tables(outcomes, st.integers(least, 5)).filter(lambda t: any(t.values()))


def states(outcomes, least=0):
    return counts(outcomes, least).map(ref.flrn)


def to_efprob(table, kind=ep.State):
    """EfProb matches by position, so its spaces are always sorted here."""
    numbers = [w if isinstance(w, int) else mpq(w) for _, w in sorted(table.items())]
    return kind(numbers, ep.Space(sorted(table)))


def efprob_channel(rows):
    states = [to_efprob(row) for _, row in sorted(rows.items())]
    return ep.Channel(states, ep.Space(sorted(rows)), states[0].sp)


def from_efprob(value):
    def label(point):
        if len(point) > 1:
            return point
        return from_efprob(point[0]) if hasattr(point[0], "matrix") else point[0]

    return Multiset(dict(zip(map(label, value.sp.iter_discrete()), value.matrix.flat, strict=True)))


def from_lea(value):
    return Multiset(dict(value.pmf_dict()))


@few
@given(states(X, 1), ref.tables(X, states(Y, 1)), ref.tables(Y, states(X)), counts(Y))
def test_efprob_channels(prior, first, second, data):
    omega, c, d, q = Distribution(prior), Channel(first), Channel(second), ref.flrn(data)
    s, f, g = to_efprob(prior), efprob_channel(first), efprob_channel(second)
    evidence = to_efprob(q, ep.Predicate)
    assert from_efprob(g * f >> s) == d >> c >> omega
    assert from_efprob((g * f).iterate(3) >> s) == (d >> c).iterate(3) >> omega
    assert from_efprob(f << evidence) == c << q
    assert str(f >> s >= evidence) == str((c >> omega).validity(q))
    assert from_efprob(s / (f << evidence)) == al(data, c, omega)
    assert from_efprob(s.pearl_channel_update(f, to_efprob(data))) == ml(data, c, omega)
    assert from_efprob(s.jeffrey_channel_update(f, to_efprob(data))) == bl(data, c, omega)
    joint = tupled(identity(X), c) >> omega
    theirs = (ep.identity(s.sp) @ f) >> (ep.copy(s.sp) >> s)
    assert from_efprob(theirs) == joint
    assert from_efprob(theirs.marginal(0, 1)) == joint.marginal(1)
    assert from_efprob(theirs[[1, 0] : [0, 1]](3)) == disintegrate(joint, given=1)(3)
    assert from_efprob(ep.swap(s.sp, f.cod_sp) >> theirs) == swap(X, Y) >> joint
    assert float(theirs.mutual_information()) == pytest.approx(float(mutual_information(joint)))


@few
@given(states(X), states(X, 1))
def test_efprob_statistics(first, second):
    a, b, s, t = Distribution(first), Distribution(second), to_efprob(first), to_efprob(second)
    assert from_efprob(s | t) == convolve(a, b)
    assert from_efprob(s**3) == iid(a, 3)
    theirs = (
        s.expectation(),
        s.variance(),
        s.moment(3),
        s.entropy(),
        ep.kldiv(s, t),
        ep.tvdist(s, t),
    )
    ours = (
        a.expectation(),
        a.variance(),
        a.moment(3),
        a.entropy(),
        kl(a, b, 2),
        total_variation(a, b),
    )
    assert list(map(float, theirs)) == pytest.approx(list(map(float, ours)))


@few
@given(counts(X), st.integers(1, 3))
def test_efprob_draws(urn, k):
    theirs, omega = to_efprob(urn), ref.flrn(urn)
    assert from_efprob(ep.multinomial(k, theirs.sp)(to_efprob(omega))) == multinomial(omega, k)
    assert from_efprob(ep.polya(k, theirs.sp)(theirs)) == polya(urn, k)
    assert theirs.coefficient() == multiset_coefficient(urn)
    if k <= sum(urn.values()):
        assert from_efprob(ep.hypergeometric(k, theirs.sp)(theirs)) == hypergeometric(urn, k)


@few
@given(states(X), states(X, 1), st.integers(1, 4), st.fractions(0, 1, max_denominator=9))
def test_lea_variables(first, second, n, r):
    a, b, u, v = Distribution(first), Distribution(second), lea.pmf(first), lea.pmf(second)
    assert from_lea(u + v) == convolve(a, b)
    assert from_lea(u - v) == (a @ b).map(lambda x, y: x - y)
    assert from_lea(u.times(n, operator.add)) == convolve(a, times=n)
    assert from_lea(v.given(v > 1)) == b | (lambda x: x > 1)
    assert from_lea(v.given_prob(v > 1, p=r)) == bl(
        flip(r), Channel.from_function(lambda x: x > 1, X), b
    )
    assert from_lea(lea.binom(n, r)) == binomial(n, r)
    draws = u.draw(n, sorted=True, replacement=True)
    assert from_lea(draws).map(lambda t: Multiset(Counter(t))) == multinomial(a, n)
    assert (u.mean(), u.var()) == pytest.approx((float(a.expectation()), float(a.variance())))
    assert lea.P(u <= 2) == a.cdf(2)
    assert a.modes() == u.mode()
    assert u.entropy() == pytest.approx(float(a.entropy(base=2)))
    assert u.kl_divergence(v) == pytest.approx(float(kl(a, b, base=2)), abs=1e-12)
    joint = (a @ b).map(lambda x, y: (x, x + y))
    assert u.cov(u + v) == pytest.approx(float(joint.covariance()))
    shared = float(mutual_information(joint, base=2))
    assert lea.mutual_information(u, u + v) == pytest.approx(shared, abs=1e-12)


@few
@given(ref.tables(X, states(X)), states(X), st.integers(1, 6))
def test_lea_chains(rows, start, n):
    from lea.markov import Chain

    chain = Chain.from_matrix(X, *((x, tuple(Fraction(rows[x][y]) for y in X)) for x in X))
    assert from_lea(chain.next_state(lea.pmf(start), n)) == Channel(rows).iterate(n) >> start
