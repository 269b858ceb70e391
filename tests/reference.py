"""The paper's definitions in plain Fractions and dicts, and strategies that draw their inputs."""

from fractions import Fraction
from math import prod

from hypothesis import strategies as st

X, Y, Z = ("a", "b", "c"), (0, 1, 2, 3), ("u", "v")

WEIGHTS = st.one_of(
    st.just(Fraction(0)),
    st.fractions(0, 5, max_denominator=12),
    st.builds(Fraction, st.integers(0, 10**90), st.integers(1, 10**90)),
)


@st.composite
def tables(draw, outcomes, weights=WEIGHTS):
    return {x: draw(weights) for x in draw(st.permutations(outcomes))}


def counts(outcomes):
    return tables(outcomes, st.integers(0, 6))


def states(outcomes):
    return tables(outcomes).filter(lambda t: any(t.values())).map(flrn)


def channels(domain, codomain):
    return tables(domain, states(codomain))


def plain(value):
    """An exactprob value as a dict of its non-zero Fractions, checked to be in lowest terms."""
    found = {x: Fraction(w.p, w.q) for x, w in value.items()}
    assert all((w.p, w.q) == found[x].as_integer_ratio() for x, w in value.items())
    return found


def nonzero(table):
    return {x: w for x, w in table.items() if w}


def flrn(phi):
    total = Fraction(sum(phi.values()))
    return {x: w / total for x, w in phi.items()}


def validity(omega, p):
    return sum(omega[x] * p[x] for x in omega)


def condition(omega, p):
    return flrn({x: omega[x] * p[x] for x in omega})


def push(e, omega):
    codomain = next(iter(e.values()))
    return {y: sum(omega[x] * e[x][y] for x in e) for y in codomain}


def pull(e, q):
    return {x: validity(e[x], q) for x in e}


def likelihood(omega, psi):
    return prod(Fraction(omega[y]) ** psi[y] for y in psi)


def dagger_row(e, omega, y):
    return condition(omega, {x: e[x][y] for x in e})


def al(psi, e, prior):
    return condition(prior, pull(e, psi))


def ml(psi, e, prior):
    return condition(prior, {x: likelihood(e[x], psi) for x in e})


def bl(psi, e, prior):
    data = nonzero(flrn(psi))
    return push({y: dagger_row(e, prior, y) for y in data}, data)


def tensor(a, b):
    return {(x, y): a[x] * b[y] for x in a for y in b}
