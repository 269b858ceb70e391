"""The three learners side by side (sections 6.3 and 7)."""

from exactprob import Channel, Predicate, al, bl, flrn, identity, ml, point, tupled, uniform
from exactprob.prover import AtMost, Given
from proofs.catalogue import Sides, proved, refuted

ORDER = 7


@proved()
def al_is_pearls_rule(given: Given) -> Sides:
    """al is Pearl's rule: weigh the joint by the evidence, and take the marginal."""
    X, Y = given.space("X"), given.space("Y")
    e, omega = given.channel("e", X, Y), given.distribution("ω", X)
    psi = given.multiset("ψ", Y)
    joint = tupled(identity(X), e) >> omega
    return al(psi, e, omega), (joint | Predicate(X) @ psi).marginal(0)


@proved()
def bl_is_jeffreys_rule(given: Given) -> Sides:
    """bl is Jeffrey's rule: average the posteriors of the observations by their frequencies."""
    X, Y = given.space("X"), given.space("Y")
    e, omega = given.channel("e", X, Y), given.distribution("ω", X)
    psi = given.multiset("ψ", Y)
    posterior = Channel.from_function(lambda y: omega | (e << {y}), psi.support)
    return bl(psi, e, omega), posterior >> flrn(psi)


@proved()
def learners_agree_on_one_observation(given: Given) -> Sides:
    """On a single observation all three learners give the dagger's row."""
    X, Y = given.space("X"), given.space("Y")
    e, omega = given.channel("e", X, Y), given.distribution("ω", X)
    y = given.element("y", Y)
    return (
        al(point(y), e, omega),
        ml(point(y), e, omega),
        bl(point(y), e, omega),
        e.dagger(omega)(y),
    )


@refuted("Table (13)")
def al_is_ml(given: Given) -> Sides:
    """al and ml coincide."""
    X, Y = given.space("X"), given.space("Y")
    e, psi = given.channel("e", X, Y), given.multiset("ψ", Y)
    return al(psi, e), ml(psi, e)


@refuted("Table (13)")
def al_is_bl(given: Given) -> Sides:
    """al and bl coincide."""
    X, Y = given.space("X"), given.space("Y")
    e, psi = given.channel("e", X, Y), given.multiset("ψ", Y)
    return al(psi, e), bl(psi, e)


@refuted("Table (13)")
def ml_is_bl(given: Given) -> Sides:
    """ml and bl coincide."""
    X, Y = given.space("X"), given.space("Y")
    e, psi = given.channel("e", X, Y), given.multiset("ψ", Y)
    return ml(psi, e), bl(psi, e)


@proved("§7")
def al_is_a_maximiser(given: Given) -> Sides:
    """al maximises the likelihood of the data e ≪ ψ."""
    X, Y = given.space("X"), given.space("Y")
    e, psi = given.channel("e", X, Y), given.multiset("ψ", Y)
    omega = given.distribution("ω", X)
    return AtMost(omega.likelihood(e << psi), al(psi, e).likelihood(e << psi))


@proved("§7")
def ml_is_a_maximiser(given: Given) -> Sides:
    """ml maximises the likelihood of the data e ⋘ ψ."""
    X, Y = given.space("X"), given.space("Y")
    e, psi = given.channel("e", X, Y), given.multiset("ψ", Y)
    omega = given.distribution("ω", X)
    return AtMost(omega.likelihood(e**psi), ml(psi, e).likelihood(e**psi))


@proved("§7")
def bl_is_a_maximiser(given: Given) -> Sides:
    """bl maximises the likelihood of the data pushed along the dagger."""
    X, Y = given.space("X"), given.space("Y")
    e, psi = given.channel("e", X, Y), given.multiset("ψ", Y)
    omega = given.distribution("ω", X)
    data = e.dagger(uniform(X)) >> psi
    return AtMost(omega.likelihood(data), bl(psi, e).likelihood(data))
