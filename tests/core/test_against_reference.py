"""Every operation on rationals, against plain Fractions, with zeros and in any order."""

import pickle
from fractions import Fraction

import pytest
import reference as ref
from hypothesis import given
from hypothesis import strategies as st
from reference import X, Y, Z, channels, counts, nonzero, plain, states, tables

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    Predicate,
    ZeroProbabilityError,
    al,
    bl,
    disintegrate,
    flrn,
    identity,
    ml,
    tupled,
)


def agree(ours, theirs):
    """Both give the same weights, or both divide by zero."""
    try:
        expected = nonzero(theirs())
    except ZeroDivisionError:
        with pytest.raises(ZeroProbabilityError):
            ours()
    else:
        assert plain(ours()) == expected


@pytest.mark.parametrize("kind", [Multiset, Predicate])
@given(a=tables(X), b=tables(X), r=ref.WEIGHTS, n=st.integers(0, 4))
def test_cones(kind, a, b, r, n):
    assert plain(kind(a) + kind(b)) == nonzero({x: a[x] + b[x] for x in X})
    assert plain(kind(a) & kind(b)) == nonzero({x: a[x] * b[x] for x in X})
    assert plain(r * kind(a)) == nonzero({x: r * a[x] for x in X})
    assert plain(kind(a) ** n) == nonzero({x: a[x] ** n for x in X})
    assert plain(kind(a) @ kind(b)) == nonzero(ref.tensor(a, b))
    assert kind(a).total == sum(a.values())


@given(states(X), tables(X), counts(X))
def test_validity_conditioning_and_likelihood(omega, p, phi):
    state = Distribution(omega)
    assert state.validity(Predicate(p)) == ref.validity(omega, p)
    assert state.likelihood(Multiset(phi)) == ref.likelihood(omega, phi)
    assert plain(~Predicate(omega)) == nonzero({x: 1 - omega[x] for x in X})
    agree(lambda: state | Predicate(p), lambda: ref.condition(omega, p))
    agree(lambda: flrn(Multiset(p), prior=state), lambda: ref.condition(omega, p))
    agree(lambda: flrn(Multiset(p)), lambda: ref.flrn(p))


@given(channels(X, Y), channels(Y, Z), states(X), tables(Y), counts(Y))
def test_along_channels(c, d, omega, q, psi):
    first, second, state = Channel(c), Channel(d), Distribution(omega)
    assert plain(first >> state) == nonzero(ref.push(c, omega))
    assert plain(first << Predicate(q)) == nonzero(ref.pull(c, q))
    assert plain(first ** Multiset(psi)) == nonzero({x: ref.likelihood(c[x], psi) for x in X})
    assert second.after(first) == (second >> first) == (first << second)
    for x in X:
        assert plain(second.after(first)(x)) == nonzero(ref.push(d, c[x]))
    assert identity(Y).after(first) == first == first.after(identity(X))


@given(channels(X, Y), states(X), tables(X))
def test_dagger(c, omega, p):
    e, state = Channel(c), Distribution(omega)
    dagger = e.dagger(state)
    for y in Y:
        agree(lambda y=y: dagger(y), lambda y=y: ref.dagger_row(c, omega, y))
    assert dagger >> (e >> state) == state
    back = dagger.dagger(e >> state)
    assert all(back(x) == e(x) for x in state.support)
    assert dagger.after(e)(state.support[0]) == dagger >> e(state.support[0])
    if not dagger.undefined:
        rows = {y: ref.dagger_row(c, omega, y) for y in Y}
        assert plain(dagger << Predicate(p)) == nonzero(ref.pull(rows, p))


@pytest.mark.parametrize("learner", [al, ml, bl])
@given(c=channels(X, Y), omega=states(X), psi=counts(Y))
def test_learners(learner, c, omega, psi):
    theirs, even = getattr(ref, learner.__name__), dict.fromkeys(X, Fraction(1, 3))
    e, data = Channel(c), Multiset(psi)
    agree(lambda: learner(data, e, Distribution(omega)), lambda: theirs(psi, c, omega))
    agree(lambda: learner(data, e), lambda: theirs(psi, c, even))


@given(channels(X, Y), channels(X, Z))
def test_tensors_and_tuples(c, d):
    both, pair = Channel(c) @ Channel(d), tupled(Channel(c), Channel(d))
    for x in X:
        assert plain(pair(x)) == nonzero(ref.tensor(c[x], d[x]))
        assert plain(both(x, "a")) == nonzero(ref.tensor(c[x], d["a"]))


@given(states([(x, z) for x in X for z in Z]))
def test_marginals_and_disintegration(omega):
    joint = Distribution(omega, axes=("x", "z"))
    assert plain(joint.marginal("z")) == nonzero({z: sum(omega[x, z] for x in X) for z in Z})
    assert joint.marginal(0) == joint.map(lambda x, z: x)
    c, raw = disintegrate(joint, given="x"), disintegrate(7 * joint, given=0)
    for x in X:
        agree(lambda x=x: c(x), lambda x=x: ref.flrn({z: omega[x, z] for z in Z}))
        assert plain(raw(x)) == nonzero({z: 7 * omega[x, z] for z in Z})
    assert c >> joint.marginal(0) == joint.marginal(1)
    assert flrn(raw) == c


@given(tables(X), channels(X, Y))
def test_order_and_zeros_never_matter(a, c):
    other = Multiset({"extra": 0, **dict(reversed(nonzero(a).items()))})
    assert Multiset(a) == other
    assert hash(Multiset(a)) == hash(other)
    e, shuffled = Channel(c), Channel({x: nonzero(c[x]) for x in reversed(c)})
    assert e == shuffled
    assert hash(e) == hash(shuffled)
    assert e >> Multiset(a) == shuffled >> other


@given(channels(X, Y), states(X))
def test_text_and_pickles_read_back(c, omega):
    for value in Distribution(omega), Predicate(omega), Channel(c), Channel(c).dagger(omega):
        assert type(value)(str(value)) == value == pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("size", [12, 60])
def test_dense_channels_with_long_answers(size):
    """Large enough for flint's matrices and for the shortcuts in reducing long fractions."""
    rows = {x: {y: (x * x + 7 * y * x + y**3) % 97 + 1 for y in range(size)} for x in range(size)}
    c = {x: ref.flrn(row) for x, row in rows.items()}
    omega, psi = ref.flrn(rows[3]), {y: n % 5 for y, n in rows[5].items()}
    e, state = Channel(c), Distribution(omega)
    for learner in al, ml, bl:
        assert plain(learner(psi, e, state)) == getattr(ref, learner.__name__)(psi, c, omega)
    assert plain(e.after(e)(2)) == ref.push(c, c[2])
    for _ in range(12):
        state, omega = e >> state, ref.push(c, omega)
    assert plain(state) == omega


def test_a_sparse_channel_whose_rows_have_different_totals():
    size = 40
    rows = {x: {(x + k * k) % size: 31 * x + k + 1 for k in range(3)} for x in range(size)}
    c = {x: ref.flrn(dict.fromkeys(range(size), 0) | row) for x, row in rows.items()}
    omega = ref.flrn({x: x % 7 for x in range(size)})
    e, state = Channel(c), Distribution(omega)
    for _ in range(3):
        state, omega = e >> state, ref.push(c, omega)
        assert plain(state) == nonzero(omega)
        assert (state, hash(state)) == (Distribution(omega), hash(Distribution(omega)))
