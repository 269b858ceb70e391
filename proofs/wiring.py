"""Wiring, statistics and independence."""

from exactprob import copy_channel, discard, identity, iid, swap, tupled
from exactprob.prover import Given, Independent
from proofs.catalogue import Sides, proved

ORDER = 105


@proved()
def copy_is_a_comonoid(given: Given) -> Sides:
    """Copying is coassociative, and discarding is its counit."""
    X = given.space("X")
    copy, same = copy_channel(X), identity(X)
    left = [(copy @ same).after(copy), (discard(X) @ same).after(copy)]
    return left, [(same @ copy).after(copy), same]


@proved()
def swap_is_natural(given: Given) -> Sides:
    """Two channels side by side may be swapped before or after they run."""
    X, Y, U, V = (given.space(name) for name in "XYUV")
    c, d = given.channel("c", X, Y), given.channel("d", U, V)
    return swap(Y, V).after(c @ d), (d @ c).after(swap(X, U))


@proved()
def dagger_has_the_same_joint(given: Given) -> Sides:
    """A prior and a channel give the same joint as their image and the dagger."""
    X, Y = given.space("X"), given.space("Y")
    c, omega = given.channel("c", X, Y), given.distribution("ω", X)
    forwards = (identity(X) @ c).after(copy_channel(X)) >> omega
    return forwards, (c.dagger(omega) @ identity(Y)).after(copy_channel(Y)) >> (c >> omega)


@proved()
def marginal_of_iid(given: Given) -> Sides:
    """The first of two independent copies has the distribution that was copied."""
    omega = given.distribution("ω", given.space("X"))
    return iid(omega, 2).marginal(0), omega


@proved()
def covariance_by_validities(given: Given) -> Sides:
    """The covariance is the validity of the conjunction, less the product of the validities."""
    X = given.space("X")
    omega, p, q = given.distribution("ω", X), given.predicate("p", X), given.predicate("q", X)
    return omega.covariance(p, q), omega.validity(p & q) - omega.validity(p) * omega.validity(q)


@proved()
def fork_is_independent(given: Given) -> Sides:
    """The two outputs of a fork are independent, given its input."""
    X, Y, Z = given.space("X"), given.space("Y"), given.space("Z")
    c, d, omega = given.channel("c", X, Y), given.channel("d", X, Z), given.distribution("ω", X)
    return Independent(tupled(identity(X), c, d) >> omega, 1, 2, given=0)
