"""Multiplicative learning along a channel (section 6.2)."""

from exactprob import flrn, identity, ml, point
from exactprob.prover import Given, product_over, sum_over
from proofs.catalogue import Sides, proved, refuted

ORDER = 6.2


@proved("(9)")
def likelihoods_are_a_free_extension(given: Given) -> Sides:
    """⋘ extends the point transformation to a map into the multiplicative cone."""
    X, Y = given.space("X"), given.space("Y")
    e, x, y = given.channel("e", X, Y), given.element("x", X), given.element("y", Y)
    phi, psi, r = given.multiset("φ", Y), given.multiset("ψ", Y), given.scalar("r")
    return [(e ** point(y))[x], e ** (r * phi + psi)], [e(x)[y], (e**phi) ** r & e**psi]


@proved("(10)")
def likelihoods_explicit(given: Given) -> Sides:
    """The explicit form of ⋘."""
    X, Y = given.space("X"), given.space("Y")
    e, psi, x = given.channel("e", X, Y), given.multiset("ψ", Y), given.element("x", X)
    return (e**psi)[x], product_over(Y, lambda y: e(x)[y] ** psi[y])


@proved("(11)")
def ml_is_counting(given: Given) -> Sides:
    """ml is frequentist learning from the multiplicatively transformed data."""
    X, Y = given.space("X"), given.space("Y")
    e, psi = given.channel("e", X, Y), given.multiset("ψ", Y)
    return ml(psi, e), flrn(e**psi)


@proved("(12)")
def ml_explicit(given: Given) -> Sides:
    """The explicit form of ml."""
    X, Y = given.space("X"), given.space("Y")
    e, psi, x = given.channel("e", X, Y), given.multiset("ψ", Y), given.element("x", X)
    above = product_over(Y, lambda y: e(x)[y] ** psi[y])
    below = sum_over(X, lambda z: product_over(Y, lambda y: e(z)[y] ** psi[y]))
    return ml(psi, e)[x], above / below


@proved("Proposition 6.3")
def sums_go_to_products(given: Given) -> Sides:
    """⋘ sends sums to products."""
    X, Y = given.space("X"), given.space("Y")
    e, phi, psi = given.channel("e", X, Y), given.multiset("φ", Y), given.multiset("ψ", Y)
    return e ** (phi + psi), e**phi & e**psi


@proved("Proposition 6.3")
def ml_is_additive(given: Given) -> Sides:
    """ml is additively compositional."""
    X, Y = given.space("X"), given.space("Y")
    e, phi, psi = given.channel("e", X, Y), given.multiset("φ", Y), given.multiset("ψ", Y)
    return ml(phi + psi, e), ml(phi, e) | e**psi


@proved()
def ml_is_additive_with_a_prior(given: Given) -> Sides:
    """From any prior, ml can take the data in two parts."""
    X, Y = given.space("X"), given.space("Y")
    e, omega = given.channel("e", X, Y), given.distribution("ω", X)
    phi, psi = given.multiset("φ", Y), given.multiset("ψ", Y)
    return ml(phi + psi, e, omega), ml(phi, e, omega) | e**psi, ml(psi, e, ml(phi, e, omega))


@refuted("§6.2")
def ml_along_the_identity(given: Given) -> Sides:
    """ml along the identity is ℓ."""
    X = given.space("X")
    phi = given.multiset("φ", X)
    return ml(phi, identity(X)), flrn(phi)


@refuted("§6.2")
def ml_along_a_composite(given: Given) -> Sides:
    """ml respects composition."""
    X, Y, Z = given.space("X"), given.space("Y"), given.space("Z")
    c, d, chi = given.channel("c", X, Y), given.channel("d", Y, Z), given.multiset("χ", Z)
    return ml(chi, d.after(c)), ml(d**chi, c)
