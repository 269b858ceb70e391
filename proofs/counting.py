"""Frequentist learning by counting (section 4)."""

from sympy import Symbol, log

from exactprob import disintegrate, flrn, point
from exactprob.prover import AtMost, Given, product_over, sum_over
from proofs.catalogue import Sides, proved, refuted

ORDER = 4


@proved("(2)")
def flrn_explicit(given: Given) -> Sides:
    """ℓ divides each count by the total."""
    X = given.space("X")
    phi, x = given.multiset("φ", X), given.element("x", X)
    return flrn(phi)[x], phi[x] / sum_over(X, lambda y: phi[y])


@proved("Lemma 4.2")
def flrn_is_natural(given: Given) -> Sides:
    """ℓ is a natural transformation."""
    X, Y = given.space("X"), given.space("Y")
    h, phi = given.function("h", X, Y), given.multiset("φ", X)
    return flrn(phi.map(h)), flrn(phi).map(h)


@proved("Lemma 4.2")
def flrn_is_monoidal(given: Given) -> Sides:
    """ℓ is monoidal: it preserves tensors and points."""
    X, Y = given.space("X"), given.space("Y")
    phi, psi, x = given.multiset("φ", X), given.multiset("ψ", Y), given.element("x", X)
    return [flrn(phi @ psi), flrn(point(x))], [flrn(phi) @ flrn(psi), point(x)]


@refuted("Lemma 4.2")
def flrn_is_a_monad_map(given: Given) -> Sides:
    """ℓ is a map of monads, on the multiset that has Φ(a) copies of each multiset K(a)."""
    A, X = given.space("A"), given.space("X")
    Phi, K = given.multiset("Φ", A), given.kernel("K", A, X)
    return flrn(K >> Phi), flrn(K) >> flrn(Phi)


@proved("§4")
def flrn_commutes_with_marginals(given: Given) -> Sides:
    """Learning from the totals of a table gives the marginals of what is learned from it."""
    X, Y = given.space("X"), given.space("Y")
    tau = given.multiset("τ", X @ Y)
    return (
        [flrn(tau.marginal(0)), flrn(tau.marginal(1))],
        [flrn(tau).marginal(0), flrn(tau).marginal(1)],
    )


@proved("§4")
def flrn_commutes_with_disintegration(given: Given) -> Sides:
    """A table can be learned row by row."""
    X, Y = given.space("X"), given.space("Y")
    tau = given.multiset("τ", X @ Y)
    return flrn(disintegrate(tau)), disintegrate(flrn(tau))


@proved("(3)")
def likelihood_explicit(given: Given) -> Sides:
    """The likelihood is the product of each probability to the power of its count."""
    X = given.space("X")
    omega, phi = given.distribution("ω", X), given.multiset("φ", X)
    return omega.likelihood(phi), product_over(X, lambda x: omega[x] ** phi[x])


@proved("(3)")
def likelihood_is_a_free_extension(given: Given) -> Sides:
    """The likelihood extends evaluation to a map into the multiplicative cone."""
    X = given.space("X")
    omega, x = given.distribution("ω", X), given.element("x", X)
    phi, psi, r = given.multiset("φ", X), given.multiset("ψ", X), given.scalar("r")
    return (
        [omega.likelihood(point(x)), omega.likelihood(r * phi + psi)],
        [omega[x], omega.likelihood(phi) ** r * omega.likelihood(psi)],
    )


@proved()
def log_is_below_its_tangent() -> Sides:
    """The lemma: the logarithm lies below its tangent at 1."""
    t = Symbol("t", positive=True)
    return AtMost(log(t), t - 1)


@proved("Proposition 4.3")
def flrn_maximises_likelihood(given: Given) -> Sides:
    """No distribution makes the data more likely than the learned one does."""
    X = given.space("X")
    phi, omega = given.multiset("φ", X), given.distribution("ω", X)
    return AtMost(omega.likelihood(phi), flrn(phi).likelihood(phi))
