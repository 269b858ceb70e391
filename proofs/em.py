"""Why the paper's two textbooks differ: expectation-maximisation is one algorithm.

Its E-step is the dagger of a channel that draws either one observation or a batch of k. On abstract
sets a step of ``em`` is the textbook's formula for the expected counts, so that formula is what
the proofs are about. The last statement ties it to the code of ``em``, at the listed sizes.
"""

from __future__ import annotations

from exactprob import Multiset, bl, disintegrate, em, flrn, ml, multinomial, multisets, point
from exactprob.prover import Given
from proofs.catalogue import Sides, checked, proved

ORDER = 150


@proved()
def the_coefficient_of_a_batch_cancels(given: Given) -> Sides:
    """Conditioning on any multiple of a batch's likelihood, as its chance is, gives ml."""
    X, Y, c = given.space("X"), given.space("Y"), given.scalar("c")
    omega, e, psi = given.distribution("ω", X), given.channel("e", X, Y), given.multiset("ψ", Y)
    return omega | c * (e**psi), ml(psi, e, omega)


@proved()
def one_observation_needs_no_choice(given: Given) -> Sides:
    """On a single observation y, multiplicative and backtrack learning agree."""
    X, Y = given.space("X"), given.space("Y")
    omega, e, y = given.distribution("ω", X), given.channel("e", X, Y), given.element("y", Y)
    return ml(point(y, Y), e, omega), bl(point(y, Y), e, omega)


@proved()
def ml_is_the_dagger_of_a_batch(given: Given) -> Sides:
    """Multiplicative learning from a batch is backtrack learning along the channel of k draws."""
    X, Y, k = given.space("X"), given.space("Y"), given.size("k")
    omega, e = given.distribution("ω", X), given.channel("e", X, Y)
    batch = given.element("ψ", multisets(Y, k))
    return ml(batch, e, omega), bl(point(batch), multinomial(e, k), omega)


@proved()
def em_on_observations_is_bl(given: Given) -> Sides:
    """On single observations, EM's new prior is bl, and its new channel is the dagger's dagger.

    That is the dagger of e†ω at the distribution of the data.
    """
    X, Y = given.space("X"), given.space("Y")
    omega, e, psi = given.distribution("ω", X), given.channel("e", X, Y), given.multiset("ψ", Y)
    fit = em(psi, e, omega)
    return (fit.prior, fit.channel), (bl(psi, e, omega), e.dagger(omega).dagger(flrn(psi)))


@proved()
def em_on_batches_is_ml(given: Given) -> Sides:
    """On two batches, EM's new prior is the mean of their ml, which is bl along k draws."""
    X, Y, k = given.space("X"), given.space("Y"), given.size("k")
    omega, e = given.distribution("ω", X), given.channel("e", X, Y)
    a, b = (given.element(name, multisets(Y, k)) for name in "φψ")
    mean = flrn(ml(a, e, omega) + ml(b, e, omega))
    return em([a, b], e, omega).prior, mean, bl(point(a) + point(b), multinomial(e, k), omega)


@proved()
def em_counts_batches_by_their_ml(given: Given) -> Sides:
    """On two batches, EM's new channel is learned from their counts, each weighed by its ml."""
    X, Y, k = given.space("X"), given.space("Y"), given.size("k")
    omega, e = given.distribution("ω", X), given.channel("e", X, Y)
    a, b = (given.element(name, multisets(Y, k)) for name in "φψ")
    expected = ml(a, e, omega) @ a + ml(b, e, omega) @ b
    return em([a, b], e, omega).channel, disintegrate(flrn(expected))


@checked(sizes=[(1, 2), (2, 2)])
def em_takes_the_textbook_step(given: Given) -> Sides:
    """EM shares each batch among the classes by its posterior, and learns from those counts."""
    X, Y = given.space("X"), given.space("Y")
    omega, e, psi = given.distribution("ω", X), given.channel("e", X, Y), given.multiset("ψ", Y)
    first, last = point(Y[0], Y), point(Y[-1], Y)
    batches = Multiset({first + last: given.scalar("r"), 2 * last: 1})
    fits, steps = [], []
    for data, counts in (psi, psi.map(lambda y: point(y, Y))), (batches, batches):
        shares = [(n * (omega | e**batch), batch) for batch, n in counts.items()]
        classes, pairs = sum(s for s, _ in shares), sum(s @ batch for s, batch in shares)
        fit = em(data, e, omega)
        fits.append((fit.prior, fit.channel))
        steps.append((flrn(classes), disintegrate(flrn(pairs))))
    return fits, steps
