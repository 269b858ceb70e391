"""Bayesian update by polynomial maps, against the dagger and ml.

A machine loops over tickets, so it cannot run on an abstract set: a statement about one is
checked at sizes, with a symbol for every weight. The statement after it is the same equation
between daggers, and is proved for all finite sets.
"""

from __future__ import annotations

from functools import reduce

from exactprob import Multiset, disintegrate, identity, ml, point, tupled
from exactprob.poly import bayes_machine, hierarchical_machine
from exactprob.prover import Given
from proofs.catalogue import Sides, checked, proved

ORDER = 81


@checked("the post, section 2", sizes=[1, 2, 3, (4, 2), (2, 4), 5])
def a_step_is_the_dagger(given: Given) -> Sides:
    """One step of the machine is the dagger of the likelihood, at the datum."""
    H, D = given.space("H"), given.space("D")
    e, omega, d = given.channel("e", H, D), given.distribution("ω", H), given.element("d", D)
    return bayes_machine(e).step(omega, d), e.dagger(omega)(d)


@proved("the post, section 2")
def conditioning_the_joint_is_the_dagger(given: Given) -> Sides:
    """The weights in a step: keep the hypothesis beside the datum, and condition on the datum."""
    H, D = given.space("H"), given.space("D")
    e, omega, d = given.channel("e", H, D), given.distribution("ω", H), given.element("d", D)
    joint = tupled(e, identity(H)) >> omega
    return disintegrate(joint, given=0)(d), e.dagger(omega)(d)


@checked("the post, with equation (11)", sizes=[1, (2, 2, 1), (2, 2, 4), (3, 2, 3), (2, 3, 3)])
def a_run_is_ml(given: Given) -> Sides:
    """A run on any n data, in any order, is multiplicative learning from their counts."""
    H, D, n = given.space("H"), given.space("D"), given.size("n")
    e, omega = given.channel("e", H, D), given.distribution("ω", H)
    data = [given.element(f"d{k}", D) for k in range(n)]
    return bayes_machine(e).run(omega, data), ml(Multiset.count(data), e, omega)


@proved("the post, with equation (11)")
def a_dagger_adds_one_datum_to_ml(given: Given) -> Sides:
    """After ml of any data, the dagger at d is ml with one more d: by induction, a run is ml."""
    H, D = given.space("H"), given.space("D")
    e, omega, d = given.channel("e", H, D), given.distribution("ω", H), given.element("d", D)
    phi = given.multiset("φ", D)
    return e.dagger(ml(phi, e, omega))(d), ml(phi + point(d, D), e, omega)


@proved("the post, with equation (11)")
def daggers_commute(given: Given) -> Sides:
    """Two updates give the same belief in either order."""
    H, D = given.space("H"), given.space("D")
    e, omega = given.channel("e", H, D), given.distribution("ω", H)
    c, d = given.element("c", D), given.element("d", D)
    return e.dagger(e.dagger(omega)(c))(d), e.dagger(e.dagger(omega)(d))(c)


@checked(
    "the post, section 3", sizes=[(1, 1, 1), (1, 2, 2), (2, 2, 2), (2, 3, 2), (2, 2, 3), (3, 2, 2)]
)
def a_hierarchy_is_the_dagger_of_the_composite(given: Given) -> Sides:
    """One step of a hierarchy of n likelihoods is the dagger of their composite."""
    n, D, H = given.size("n"), given.space("D"), given.space("H")
    es = [given.channel(f"e{k}", H, H if k else D) for k in range(n)]
    omega, d = given.distribution("ω", H), given.element("d", D)
    composite = reduce(lambda lower, upper: lower.after(upper), es)
    return hierarchical_machine(es).step(omega, d), composite.dagger(omega)(d)


@proved("the post, section 3")
def daggers_compose_up_the_hierarchy(given: Given) -> Sides:
    """The weights in a hierarchy: the posterior of one level, pushed along the next dagger."""
    H0, H1, H2 = given.space("H0"), given.space("H1"), given.space("H2")
    e0, e1 = given.channel("e0", H1, H0), given.channel("e1", H2, H1)
    omega, d = given.distribution("ω", H2), given.element("d", H0)
    return e1.dagger(omega) >> e0.dagger(e1 >> omega)(d), e0.after(e1).dagger(omega)(d)
