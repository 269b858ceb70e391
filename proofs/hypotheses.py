"""Statements with hypotheses."""

from exactprob import copy_channel, identity, tupled
from exactprob.prover import AlmostSurely, Given, Independent
from proofs.catalogue import Sides, proved, refuted

ORDER = 106


@proved()
def sharp_evidence_counts_once(given: Given) -> Sides:
    """Conditioning on a sharp predicate a second time changes nothing."""
    X = given.space("X")
    omega, p = given.distribution("ω", X), given.predicate("p", X, sharp=True)
    return omega | p | p, omega | p


@proved()
def deterministic_commutes_with_copy(given: Given) -> Sides:
    """A deterministic channel commutes with copying."""
    X, Y = given.space("X"), given.space("Y")
    c = given.channel("c", X, Y, deterministic=True)
    return copy_channel(Y).after(c), (c @ c).after(copy_channel(X))


@proved()
def balanced_is_stationary(given: Given) -> Sides:
    """A distribution in detailed balance with a channel is stationary for it."""
    X = given.space("X")
    c, omega = given.channel("c", X, X), given.distribution("ω", X)
    given.assume(tupled(identity(X), c) >> omega, tupled(c, identity(X)) >> omega)
    return c >> omega, omega


@refuted()
def stationary_is_balanced(given: Given) -> Sides:
    """A stationary distribution is in detailed balance with its channel."""
    X = given.space("X")
    c, omega = given.channel("c", X, X), given.distribution("ω", X)
    given.assume(c >> omega, omega)
    return tupled(identity(X), c) >> omega, tupled(c, identity(X)) >> omega


@proved()
def contraction(given: Given) -> Sides:
    """If X is independent of Y, and of Z given Y, then it is independent of both together."""
    X, Y, Z = given.space("X"), given.space("Y"), given.space("Z")
    tau = given.distribution("τ", X @ Y @ Z)
    given.assume(Independent(tau, 0, 1))
    given.assume(Independent(tau, 0, 2, given=1))
    return Independent(tau, 0, (1, 2))


@proved()
def positivity(given: Given) -> Sides:
    """The result of a deterministic composite is independent of its intermediate value."""
    X, Y, Z = given.space("X"), given.space("Y"), given.space("Z")
    f, h = given.channel("f", X, Y), given.channel("h", Y, Z)
    given.assume(h.after(f), given.channel("k", X, Z, deterministic=True))
    return tupled(h, identity(Y)).after(f), tupled(h.after(f), f)


@refuted()
def factor_is_deterministic(given: Given) -> Sides:
    """The first channel of a deterministic composite is deterministic."""
    X, Y, Z = given.space("X"), given.space("Y"), given.space("Z")
    f, h = given.channel("f", X, Y), given.channel("h", Y, Z)
    given.assume(h.after(f), given.channel("k", X, Z, deterministic=True))
    return copy_channel(Y).after(f), tupled(f, f)


@proved()
def dagger_is_unique(given: Given) -> Sides:
    """A channel that gives the same joint backwards is almost surely the dagger."""
    X, Y = given.space("X"), given.space("Y")
    c, d, omega = given.channel("c", X, Y), given.channel("d", Y, X), given.distribution("ω", X)
    given.assume(tupled(identity(X), c) >> omega, tupled(d, identity(Y)) >> (c >> omega))
    return AlmostSurely(d, c.dagger(omega), under=c >> omega)
