"""Draws and Bayesian learning.

Dirichlet densities and Pólya draws do not run on abstract sets, so the statements about them are
checked at the listed sizes, for all weights.
"""

from __future__ import annotations

from itertools import product
from math import prod
from typing import Any

from exactprob import (
    Dirichlet,
    Distribution,
    Multiset,
    accumulation,
    draw_delete,
    flatten,
    flrn,
    iid,
    ml,
    multinomial,
    multisets,
    polya,
)
from exactprob.prover import Given
from proofs.catalogue import Sides, checked, proved

ORDER = 200

SET_AND_DRAWS = [(1, 2), (2, 1), (2, 2), (2, 4), (3, 3), (4, 2)]


@checked(sizes=SET_AND_DRAWS)
def dirichlet_is_conjugate(given: Given) -> Sides:
    """The updated Dirichlet's density is the prior's times the likelihood, over the evidence.

    This is Bayes' rule at any chances ω, for any pseudo-counts α and all data of size k.
    """
    X, k = given.space("X"), given.size("k")
    prior, omega = Dirichlet(given.multiset("α", X)), given.distribution("ω", X)
    data = given.element("φ", multisets(X, k))
    bayes = prior.density(omega) * omega.likelihood(data) / prior.marginal_likelihood(data)
    return _whole_shifts(prior.update(data).density(omega)), _whole_shifts(bayes)


@checked(sizes=[(2, 2, 1), (2, 2, 3), (3, 2, 2), (2, 3, 2)])
def mixtures_are_conjugate_along_a_channel(given: Given) -> Sides:
    """Along a channel e, the mixture's density is the prior's times the likelihood in e ≫ ω."""
    X, Y, k = given.space("X"), given.space("Y"), given.size("k")
    prior, omega = Dirichlet(given.multiset("α", X)), given.distribution("ω", X)
    e, data = given.channel("e", X, Y), given.element("ψ", multisets(Y, k))
    mixture = prior.update(data, along=e).components
    ratios = (
        w * _whole_shifts(d.density(omega) / prior.density(omega)) for d, w in mixture.items()
    )
    return sum(ratios), (e >> omega).likelihood(data) / prior.marginal_likelihood(data, along=e)


def _whole_shifts(density: Any) -> Any:
    """Γ(a + n) written through Γ(a), so that the two sides speak of the same unknowns."""
    return density.expand(func=True, mul=False, multinomial=False, power_exp=False, log=False)


@checked(sizes=SET_AND_DRAWS)
def dirichlet_predicts_as_polya(given: Given) -> Sides:
    """A Dirichlet's predictive is Pólya's.

    The left side predicts one outcome at a time by the mean, and updates on each.
    """
    X, k = given.space("X"), given.size("k")
    alpha = given.multiset("α", X)
    prior, chances = Dirichlet(alpha), {}
    for draws in product(X, repeat=k):
        chances[draws] = prod(prior.update(draws[:i]).mean[x] for i, x in enumerate(draws))
    return Distribution(chances).map(Multiset.count), polya(alpha, k), prior.predictive(k)


@proved()
def learning_from_a_draw_is_unbiased(given: Given) -> Sides:
    """flrn of a multinomial draw averages to the urn."""
    X, k = given.space("X"), given.size("k")
    omega = given.distribution("ω", X)
    return flatten(multinomial(omega, k).map(flrn)), omega


@proved()
def ml_is_the_dagger_of_the_multinomial_channel(given: Given) -> Sides:
    """On data of size k, ml is the dagger of the channel that draws k times from each row."""
    X, Y, k = given.space("X"), given.space("Y"), given.size("k")
    omega, e = given.distribution("ω", X), given.channel("e", X, Y)
    data = given.element("ψ", multisets(Y, k))
    return multinomial(e, k).dagger(omega)(data), ml(data, e, omega)


@proved()
def multinomial_accumulates_independent_copies(given: Given) -> Sides:
    """A multinomial draw is k independent copies with their order forgotten."""
    X, k = given.space("X"), given.size("k")
    omega = given.distribution("ω", X)
    return accumulation(X, k) >> iid(omega, k), multinomial(omega, k)


@proved()
def deleting_a_ball_leaves_a_smaller_draw(given: Given) -> Sides:
    """Deleting one ball from a multinomial draw of k + 1 leaves a multinomial draw of k."""
    X, k = given.space("X"), given.size("k")
    omega = given.distribution("ω", X)
    return draw_delete(multisets(X, k + 1)) >> multinomial(omega, k + 1), multinomial(omega, k)
