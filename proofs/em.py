"""Why the paper's two textbooks differ: expectation-maximisation is one algorithm.

Its E-step is the dagger of a channel that draws either one observation or a batch of k. A batch
ranges over the multisets of size k, and ``em`` runs on concrete tables, so the statements about
those are checked at the listed sizes, for all weights.
"""

from __future__ import annotations

import warnings
from typing import Any

from exactprob import Multiset, bl, disintegrate, em, flrn, ml, multinomial, multisets, point
from exactprob.prover import Given
from proofs.catalogue import Sides, checked, proved

ORDER = 150

SETS_AND_DRAWS = [(2, 2, 1), (2, 2, 3), (3, 2, 2), (2, 3, 2)]


def _step(data: Any, e: Any, omega: Any) -> Any:
    """One step of EM. Some of the instances tried have a class without data, which is no news."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return em(data, e, omega)


@proved("Section 6.3")
def the_coefficient_of_a_batch_cancels(given: Given) -> Sides:
    """Conditioning on any multiple of a batch's likelihood, as its chance is, gives ml."""
    X, Y, c = given.space("X"), given.space("Y"), given.scalar("c")
    omega, e, psi = given.distribution("ω", X), given.channel("e", X, Y), given.multiset("ψ", Y)
    return omega | c * (e**psi), ml(psi, e, omega)


@proved("Section 6.3")
def one_observation_needs_no_choice(given: Given) -> Sides:
    """On a single observation y, multiplicative and backtrack learning agree."""
    X, Y = given.space("X"), given.space("Y")
    omega, e, y = given.distribution("ω", X), given.channel("e", X, Y), given.element("y", Y)
    return ml(point(y, Y), e, omega), bl(point(y, Y), e, omega)


@checked("Section 6.3", sizes=SETS_AND_DRAWS)
def ml_is_the_dagger_of_a_batch(given: Given) -> Sides:
    """Multiplicative learning from a batch is backtrack learning along the channel of k draws."""
    X, Y, k = given.space("X"), given.space("Y"), given.size("k")
    omega, e = given.distribution("ω", X), given.channel("e", X, Y)
    batch = given.element("ψ", multisets(Y, k))
    return ml(batch, e, omega), bl(point(batch), multinomial(e, k), omega)


@checked("Section 6.3", sizes=[(1, 2), (2, 2), (3, 2), (2, 3)])
def em_on_observations_is_bl(given: Given) -> Sides:
    """On single observations, EM's new prior is bl, and its new channel is the dagger's dagger.

    That is the dagger of e†ω at the distribution of the data.
    """
    X, Y = given.space("X"), given.space("Y")
    omega, e, psi = given.distribution("ω", X), given.channel("e", X, Y), given.multiset("ψ", Y)
    fit = _step(psi, e, omega)
    return (fit.prior, fit.channel), (bl(psi, e, omega), e.dagger(omega).dagger(flrn(psi)))


@checked("Section 6.3", sizes=[(2, 2, 1), (2, 2, 2)])
def em_on_batches_is_ml(given: Given) -> Sides:
    """On two batches, EM's new prior is the mean of their ml, which is bl along k draws."""
    X, Y, k = given.space("X"), given.space("Y"), given.size("k")
    omega, e = given.distribution("ω", X), given.channel("e", X, Y)
    a, b = (given.element(name, multisets(Y, k)) for name in "φψ")
    mean = flrn(ml(a, e, omega) + ml(b, e, omega))
    return _step([a, b], e, omega).prior, mean, bl(Multiset.count([a, b]), multinomial(e, k), omega)


@checked("Section 6.3", sizes=[(2, 2, 1), (2, 2, 2)])
def em_counts_batches_by_their_ml(given: Given) -> Sides:
    """On two batches, EM's new channel is learned from their counts, each weighed by its ml."""
    X, Y, k = given.space("X"), given.space("Y"), given.size("k")
    omega, e = given.distribution("ω", X), given.channel("e", X, Y)
    a, b = (given.element(name, multisets(Y, k)) for name in "φψ")
    expected = ml(a, e, omega) @ a + ml(b, e, omega) @ b
    return _step([a, b], e, omega).channel, disintegrate(flrn(expected))
