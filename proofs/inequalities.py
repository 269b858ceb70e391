"""Inequalities.

The lemmas of the prover's table come first. Each is proved from those before it, and in the end
from the order of the real numbers and log t ≤ t − 1.
"""

from fractions import Fraction

from sympy import log

from exactprob import Predicate, bl, flrn, total_variation
from exactprob.prover import AtMost, Given, sum_over
from proofs.catalogue import Sides, proved

ORDER = 110


@proved()
def probability_is_at_most_one(given: Given) -> Sides:
    """A probability is at most 1."""
    X = given.space("X")
    omega, x = given.distribution("ω", X), given.element("x", X)
    return AtMost(omega[x], 1)


@proved()
def event_bound(given: Given) -> Sides:
    """Where v is at most u, so is each of its powers."""
    X, v = given.space("X"), given.scalar("v")
    u, x = given.predicate("u", X), given.element("x", X)
    event = Predicate(lambda y: u[y] >= v, X)
    return [AtMost(v**k * event[x], u[x] ** k) for k in (1, 2, 4)]


@proved()
def triangle_inequality(given: Given) -> Sides:
    """The size of a sum is at most the sum of the sizes."""
    X = given.space("X")
    a, b = given.multiset("a", X), given.multiset("b", X)
    return AtMost(abs(a.total - b.total), sum_over(X, lambda x: abs(a[x] - b[x])))


@proved()
def log_sum_inequality(given: Given) -> Sides:
    """The log-sum inequality."""
    X = given.space("X")
    a, b = given.multiset("a", X), given.multiset("b", X)
    terms = sum_over(b.support, lambda x: b[x] * log(a[x] / b[x]))
    return AtMost(terms, b.total * log(a.total / b.total))


@proved()
def inequality_of_the_means(given: Given) -> Sides:
    """The geometric mean of two numbers is at most their arithmetic mean."""
    u, v = given.scalar("u"), given.scalar("v")
    return AtMost((u * v) ** Fraction(1, 2), (u + v) / 2)


@proved()
def cauchy_schwarz(given: Given) -> Sides:
    """The Cauchy–Schwarz inequality."""
    X = given.space("X")
    omega, p, q = given.distribution("ω", X), given.predicate("p", X), given.predicate("q", X)
    return AtMost(omega.validity(p & q) ** 2, omega.validity(p & p) * omega.validity(q & q))


@proved()
def jensen_for_the_square(given: Given) -> Sides:
    """Jensen's inequality for the square."""
    X = given.space("X")
    omega, p = given.distribution("ω", X), given.predicate("p", X)
    return AtMost(omega.validity(p) ** 2, omega.validity(p & p))


@proved()
def jensen_for_the_logarithm(given: Given) -> Sides:
    """Jensen's inequality for the logarithm."""
    X = given.space("X")
    omega, p = given.distribution("ω", X), given.predicate("p", X)
    return AtMost(sum_over(omega.support, lambda x: omega[x] * log(p[x])), log(omega.validity(p)))


@proved()
def squares_are_not_negative(given: Given) -> Sides:
    """A weighted sum of squares is at least 0."""
    X = given.space("X")
    omega, p, q = given.distribution("ω", X), given.predicate("p", X), given.predicate("q", X)
    return AtMost(0, sum_over(X, lambda x: omega[x] * (p[x] - q[x]) ** 2))


@proved()
def conditioning_raises_validity(given: Given) -> Sides:
    """Evidence is more valid once it has been learned."""
    X = given.space("X")
    omega, p = given.distribution("ω", X), given.predicate("p", X)
    return AtMost(omega.validity(p), (omega | p).validity(p))


@proved()
def markov_inequality(given: Given) -> Sides:
    """Markov's inequality."""
    X, a = given.space("X"), given.scalar("a")
    omega, p = given.distribution("ω", X), given.predicate("p", X)
    return AtMost(a * omega.validity(lambda x: p[x] >= a), omega.validity(p))


@proved()
def channels_contract_total_variation(given: Given) -> Sides:
    """A channel does not increase total variation."""
    X, Y = given.space("X"), given.space("Y")
    c, omega, rho = given.channel("c", X, Y), given.distribution("ω", X), given.distribution("ρ", X)
    return AtMost(total_variation(c >> omega, c >> rho), total_variation(omega, rho))


@proved()
def likelihood_ratio_is_at_most_one(given: Given) -> Sides:
    """That ℓ maximises the likelihood, with both sides doubled and as a quotient."""
    X = given.space("X")
    phi, omega = given.multiset("φ", X), given.distribution("ω", X)
    some, best = omega.likelihood(phi), flrn(phi).likelihood(phi)
    return AtMost(2 * some, 2 * best), AtMost(some / best, 1)


@proved()
def backtracking_raises_likelihood(given: Given) -> Sides:
    """A step of EM does not lower the likelihood of the data."""
    X, Y = given.space("X"), given.space("Y")
    c, omega, psi = given.channel("c", X, Y), given.distribution("ω", X), given.multiset("ψ", Y)
    return AtMost((c >> omega).likelihood(psi), (c >> bl(psi, c, omega)).likelihood(psi))
