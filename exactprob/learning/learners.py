"""Frequentist learning (2), and the three ways of learning along a channel: (7), (11), (15)."""

from __future__ import annotations

from typing import Any

from exactprob.core.channels import NO_ROW, Kernel, normalised_rows
from exactprob.core.gaps import NO_GAPS, Gaps, both
from exactprob.core.multisets import (
    Distribution,
    Multiset,
    as_data,
    as_distribution,
    normalised,
    uniform,
)
from exactprob.errors import UsageError


def flrn(phi: Any, prior: Any = None) -> Any:
    """``ℓ(φ)``, equation (2): each count over the total. With a prior ω it is ``ω | φ``.

    The rows of a raw table are each learned in this way, which gives a Channel.

    >>> flrn(Multiset("9|H> + 3|T>"))
    3/4|H> + 1/4|T>
    """
    if isinstance(phi, Kernel) and prior is None:
        return _row_by_row(phi)
    data = as_data(phi)
    if prior is not None:
        return as_distribution(prior) | data
    problem = "the weights on {} total 0, so there is nothing to learn from"
    return normalised(data._space, data._weights, data._conditions, problem)


def al(psi: Any, e: Kernel, prior: Any = None) -> Distribution:
    """Additive learning, equation (7): the prior conditioned on ``e << ψ``. This is Pearl's rule.

    >>> from exactprob import Channel
    >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    >>> al("9|H> + 1|T>", e)
    29/54|0> + 25/54|1>
    """
    return _prior(e, prior) | e.pull(_observed(psi, e))


def ml(psi: Any, e: Kernel, prior: Any = None) -> Distribution:
    """Multiplicative learning, equation (11): the prior conditioned on ``e ** ψ``.

    >>> from exactprob import Channel
    >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    >>> ml("9|H> + 1|T>", e)
    40310784/50076409|0> + 9765625/50076409|1>
    """
    return _prior(e, prior) | e.likelihood(_observed(psi, e))


def bl(psi: Any, e: Kernel, prior: Any = None) -> Distribution:
    """Backtrack learning, equation (15): ``ℓ(ψ)`` pushed along the dagger. This is Jeffrey's rule.

    >>> from exactprob import Channel
    >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    >>> bl("9|H> + 1|T>", e)
    53/99|0> + 46/99|1>
    """
    omega = _prior(e, prior)
    return e.dagger(omega) >> flrn(_observed(psi, e))  # type: ignore[no-any-return]


def _prior(e: Kernel, prior: Any) -> Distribution:
    """The prior on the channel's domain: uniform if none is given."""
    if not isinstance(e, Kernel):
        raise UsageError(
            f"the second argument is the channel, as in ml(data, e), not {e!r:.80}: "
            "make one with Channel(rows)"
        )
    if prior is None:
        return uniform(e._domain)
    omega = as_distribution(prior)
    return Distribution._make(e._domain, omega._on(e._domain, NO_ROW), omega._conditions)


def _observed(psi: Any, e: Kernel) -> Multiset:
    """The data on the channel's codomain."""
    data = as_data(psi)
    return Multiset._make(e._codomain, e._counts(data), data._conditions)


def _row_by_row(table: Kernel) -> Any:
    learned = normalised_rows(table._domain, table._codomain, table._matrix, table._conditions)
    if table._gaps is not NO_GAPS:
        learned._gaps = Gaps.of(map(both, table._needs(), learned._needs()))
    return learned
