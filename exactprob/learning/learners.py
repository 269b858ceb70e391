"""Frequentist learning (2), and the three ways of learning along a channel: (7), (11), (15)."""

from __future__ import annotations

from typing import overload

from exactprob.core import internal
from exactprob.core.channels import Channel, Kernel, data_on, prior_on, rows_learned
from exactprob.core.endless import Endless, normalised_endless
from exactprob.core.multisets import Distribution, as_data, as_distribution, normalised


@overload
def flrn(phi: Kernel) -> Channel: ...  # type: ignore[overload-overlap]
@overload
def flrn(phi: object, prior: object = None) -> Distribution: ...
def flrn(phi: object, prior: object = None) -> Distribution | Channel:
    """``ℓ(φ)``, equation (2): each count over the total. With a prior ω it is ``ω | φ``.

    The rows of a raw table are each learned in this way, which gives a Channel.

    >>> flrn("9|H> + 3|T>")
    3/4|H> + 1/4|T>
    """
    if isinstance(phi, Kernel) and prior is None:
        return rows_learned(phi)
    if isinstance(phi, Endless) and prior is None:
        return normalised_endless(phi)  # type: ignore[no-any-return]
    data = as_data(phi)
    if prior is not None:
        return as_distribution(prior) | data
    problem = "the weights on {} total 0, so there is nothing to learn from"
    return normalised(data.outcomes, internal.any_weights(data), internal.conditions(data), problem)


def al(psi: object, e: Kernel, prior: object = None) -> Distribution:
    """Additive learning, equation (7): the prior conditioned on ``e << ψ``. This is Pearl's rule.

    >>> from exactprob import Channel
    >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    >>> al("9|H> + 1|T>", e)
    29/54|0> + 25/54|1>
    """
    return prior_on(e, prior) | e.pull(data_on(e, psi))


def ml(psi: object, e: Kernel, prior: object = None) -> Distribution:
    """Multiplicative learning, equation (11): the prior conditioned on ``e ** ψ``.

    >>> from exactprob import Channel
    >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    >>> ml("9|H> + 1|T>", e)
    40310784/50076409|0> + 9765625/50076409|1>
    """
    return prior_on(e, prior) | e.likelihood(data_on(e, psi))


def bl(psi: object, e: Kernel, prior: object = None) -> Distribution:
    """Backtrack learning, equation (15): ``ℓ(ψ)`` pushed along the dagger. This is Jeffrey's rule.

    >>> from exactprob import Channel
    >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    >>> bl("9|H> + 1|T>", e)
    53/99|0> + 46/99|1>
    """
    omega = prior_on(e, prior)
    return e.dagger(omega) >> flrn(data_on(e, psi))
