"""The dagger, and backtrack learning (section 6.3)."""

from exactprob import bl, identity, point, tupled
from exactprob.prover import Given, sum_over
from proofs.catalogue import Sides, proved, refuted

ORDER = 6.3


@proved("(14)")
def dagger_explicit(given: Given) -> Sides:
    """The dagger conditions the prior on one observation."""
    X, Y = given.space("X"), given.space("Y")
    e, omega = given.channel("e", X, Y), given.distribution("ω", X)
    x, y = given.element("x", X), given.element("y", Y)
    return e.dagger(omega)(y)[x], (omega | e ** point(y))[x], omega[x] * e(x)[y] / (e >> omega)[y]


@proved()
def dagger_recovers_the_prior(given: Given) -> Sides:
    """The dagger takes the prediction back to the prior."""
    X, Y = given.space("X"), given.space("Y")
    e, omega = given.channel("e", X, Y), given.distribution("ω", X)
    return e.dagger(omega) >> (e >> omega), omega


@proved()
def dagger_swaps_the_joint(given: Given) -> Sides:
    """The channel from the prior, and its dagger from the prediction, give one joint."""
    X, Y = given.space("X"), given.space("Y")
    e, omega = given.channel("e", X, Y), given.distribution("ω", X)
    return tupled(identity(X), e) >> omega, tupled(e.dagger(omega), identity(Y)) >> (e >> omega)


@proved()
def dagger_is_an_involution(given: Given) -> Sides:
    """The dagger of the dagger is the channel, on the support of the prior."""
    X, Y = given.space("X"), given.space("Y")
    e, omega = given.channel("e", X, Y), given.distribution("ω", X)
    return e.dagger(omega).dagger(e >> omega), e


@proved()
def dagger_reverses_composition(given: Given) -> Sides:
    """The dagger of a composite is the composite of the daggers, reversed."""
    X, Y, Z = given.space("X"), given.space("Y"), given.space("Z")
    c, d, omega = given.channel("c", X, Y), given.channel("d", Y, Z), given.distribution("ω", X)
    return d.after(c).dagger(omega), c.dagger(omega).after(d.dagger(c >> omega))


@proved("(16)")
def bl_explicit(given: Given) -> Sides:
    """The explicit form of bl. Its sum runs over the outcomes that were observed."""
    X, Y = given.space("X"), given.space("Y")
    e, psi, x = given.channel("e", X, Y), given.multiset("ψ", Y), given.element("x", X)
    s = sum_over(Y, lambda y: psi[y])
    return bl(psi, e)[x], sum_over(
        psi.support, lambda y: psi[y] * e(x)[y] / (s * sum_over(X, lambda z: e(z)[y]))
    )


@refuted()
def bl_is_additive(given: Given) -> Sides:
    """bl is additively compositional."""
    X, Y = given.space("X"), given.space("Y")
    e, phi, psi = given.channel("e", X, Y), given.multiset("φ", Y), given.multiset("ψ", Y)
    return bl(phi + psi, e), bl(psi, e, prior=bl(phi, e))
