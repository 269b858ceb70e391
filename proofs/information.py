"""Entropy and divergence."""

from exactprob import al, bl, identity, kl, tupled
from exactprob.prover import AtMost, Given
from proofs.catalogue import Sides, proved, refuted

ORDER = 111


@proved()
def entropy_is_additive(given: Given) -> Sides:
    """The entropy of a product is the sum of the entropies."""
    omega, rho = (
        given.distribution("ω", given.space("X")),
        given.distribution("ρ", given.space("Y")),
    )
    return (omega @ rho).entropy(), omega.entropy() + rho.entropy()


@proved()
def chain_rule_of_entropy(given: Given) -> Sides:
    """The entropy of a joint is that of the input, plus the mean entropy of the output."""
    X, Y = given.space("X"), given.space("Y")
    c, omega = given.channel("c", X, Y), given.distribution("ω", X)
    joint = tupled(identity(X), c) >> omega
    return joint.entropy(), omega.entropy() + omega.validity(lambda x: c(x).entropy())


@proved()
def gibbs_inequality(given: Given) -> Sides:
    """A divergence is not negative."""
    X = given.space("X")
    return AtMost(0, kl(given.distribution("ω", X), given.distribution("ρ", X)))


@proved()
def data_processing(given: Given) -> Sides:
    """A channel does not increase divergence."""
    X, Y = given.space("X"), given.space("Y")
    c, omega, rho = given.channel("c", X, Y), given.distribution("ω", X), given.distribution("ρ", X)
    return AtMost(kl(c >> omega, c >> rho), kl(omega, rho))


@proved()
def jeffrey_lowers_divergence(given: Given) -> Sides:
    """Jeffrey's update does not increase the divergence of the prediction from the evidence."""
    X, Y = given.space("X"), given.space("Y")
    c, omega, tau = given.channel("c", X, Y), given.distribution("ω", X), given.distribution("τ", Y)
    return AtMost(kl(tau, c >> bl(tau, c, omega)), kl(tau, c >> omega))


@refuted()
def pearl_lowers_divergence(given: Given) -> Sides:
    """Pearl's update does not increase the divergence of the prediction from the evidence."""
    X, Y = given.space("X"), given.space("Y")
    c, omega, tau = given.channel("c", X, Y), given.distribution("ω", X), given.distribution("τ", Y)
    return AtMost(kl(tau, c >> al(tau, c, omega)), kl(tau, c >> omega))


@refuted()
def divergence_is_a_metric(given: Given) -> Sides:
    """Divergence satisfies the triangle inequality."""
    X = given.space("X")
    omega, rho, tau = (given.distribution(name, X) for name in "ωρτ")
    return AtMost(kl(omega, tau), kl(omega, rho) + kl(rho, tau))
