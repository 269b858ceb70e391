"""Additive learning along a channel (section 6.1)."""

from exactprob import al, flrn, identity, point
from exactprob.prover import Given, sum_over
from proofs.catalogue import Sides, proved, refuted

ORDER = 6.1


@proved("(6)")
def pull_explicit(given: Given) -> Sides:
    """≪ sums the columns of the channel, each times its count."""
    X, Y = given.space("X"), given.space("Y")
    e, psi, x = given.channel("e", X, Y), given.multiset("ψ", Y), given.element("x", X)
    return (e << psi)[x], sum_over(Y, lambda y: psi[y] * e(x)[y])


@proved("(6)")
def pull_is_a_free_extension(given: Given) -> Sides:
    """≪ extends the point transformation to a map into the additive cone."""
    X, Y = given.space("X"), given.space("Y")
    e, x, y = given.channel("e", X, Y), given.element("x", X), given.element("y", Y)
    phi, psi, r = given.multiset("φ", Y), given.multiset("ψ", Y), given.scalar("r")
    return [(e << point(y))[x], e << (r * phi + psi)], [e(x)[y], r * (e << phi) + (e << psi)]


@proved()
def push_and_pull_are_dual(given: Given) -> Sides:
    """≫ and ≪ are dual."""
    X, Y = given.space("X"), given.space("Y")
    e, omega, q = given.channel("e", X, Y), given.distribution("ω", X), given.predicate("q", Y)
    return (e >> omega).validity(q), omega.validity(e << q)


@proved("(7)")
def al_is_counting(given: Given) -> Sides:
    """al is frequentist learning from the additively transformed data."""
    X, Y = given.space("X"), given.space("Y")
    e, psi = given.channel("e", X, Y), given.multiset("ψ", Y)
    return al(psi, e), flrn(e << psi)


@proved("(8)")
def al_explicit(given: Given) -> Sides:
    """The explicit form of al."""
    X, Y = given.space("X"), given.space("Y")
    e, psi, x = given.channel("e", X, Y), given.multiset("ψ", Y), given.element("x", X)
    above = sum_over(Y, lambda y: psi[y] * e(x)[y])
    below = sum_over(Y, lambda y: psi[y] * sum_over(X, lambda z: e(z)[y]))
    return al(psi, e)[x], above / below


@proved("§6.1")
def al_along_the_identity(given: Given) -> Sides:
    """al along the identity is ℓ."""
    X = given.space("X")
    phi = given.multiset("φ", X)
    return al(phi, identity(X)), flrn(phi)


@proved("§6.1")
def al_along_a_composite(given: Given) -> Sides:
    """al respects composition."""
    X, Y, Z = given.space("X"), given.space("Y"), given.space("Z")
    c, d, chi = given.channel("c", X, Y), given.channel("d", Y, Z), given.multiset("χ", Z)
    return al(chi, d.after(c)), al(d << chi, c)


@refuted()
def al_is_additive(given: Given) -> Sides:
    """al is additively compositional."""
    X, Y = given.space("X"), given.space("Y")
    e, phi, psi = given.channel("e", X, Y), given.multiset("φ", Y), given.multiset("ψ", Y)
    return al(phi + psi, e), al(psi, e, prior=al(phi, e))
