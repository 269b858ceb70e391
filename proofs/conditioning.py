"""Learning by conditioning (section 5)."""

from exactprob import flrn, uniform
from exactprob.prover import Given, sum_over
from proofs.catalogue import Sides, proved, refuted

ORDER = 5


@proved("(4)")
def conditioning_explicit(given: Given) -> Sides:
    """Validity is a weighted sum, and conditioning divides by it."""
    X = given.space("X")
    omega, p, x = given.distribution("ω", X), given.predicate("p", X), given.element("x", X)
    expected = sum_over(X, lambda y: omega[y] * p[y])
    return [omega.validity(p), (omega | p)[x]], [expected, omega[x] * p[x] / expected]


@proved("(5)")
def conditioning_twice(given: Given) -> Sides:
    """Conditioning twice, in either order, is conditioning on the conjunction."""
    X = given.space("X")
    omega, p, q = given.distribution("ω", X), given.predicate("p", X), given.predicate("q", X)
    return omega | p | q, omega | (p & q), omega | q | p


@proved()
def bayes_rule(given: Given) -> Sides:
    """Bayes' rule."""
    X = given.space("X")
    omega, p, q = given.distribution("ω", X), given.predicate("p", X), given.predicate("q", X)
    return (omega | p).validity(q), (omega | q).validity(p) * omega.validity(q) / omega.validity(p)


@proved()
def uniform_explicit(given: Given) -> Sides:
    """The uniform distribution on n outcomes gives each the probability 1/n."""
    X = given.space("X")
    x = given.element("x", X)
    return uniform(X)[x], 1 / sum_over(X, lambda y: 1)


@proved("Proposition 5.1 (i)")
def flrn_is_conditioning(given: Given) -> Sides:
    """Learning is conditioning the uniform distribution, on the support or on the whole set."""
    X = given.space("X")
    phi = given.multiset("φ", X)
    return uniform(phi.support) | phi, flrn(phi), uniform(X) | phi


@proved("Proposition 5.1 (ii)")
def flrn_ignores_scale(given: Given) -> Sides:
    """Scaling the data does not change what is learned."""
    phi, r = given.multiset("φ", given.space("X")), given.scalar("r")
    return flrn(r * phi), flrn(phi)


@proved("Proposition 5.1 (iii)")
def flrn_is_multiplicative(given: Given) -> Sides:
    """Learning from a pointwise product is learning from its factors in turn."""
    X = given.space("X")
    phi, psi = given.multiset("φ", X), given.multiset("ψ", X)
    return flrn(phi & psi), flrn(phi) | psi


@refuted()
def flrn_is_additive(given: Given) -> Sides:
    """Learning from a sum is learning from its terms in turn."""
    X = given.space("X")
    phi, psi = given.multiset("φ", X), given.multiset("ψ", X)
    return flrn(phi + psi), flrn(psi, prior=flrn(phi))
