"""Data, seen directly or along a channel, as a polynomial in the unknown chances."""

from __future__ import annotations

from typing import Any, NamedTuple

from exactprob.core import internal
from exactprob.core.channels import NO_ROW, Channel, data_on
from exactprob.core.multisets import as_data
from exactprob.core.reading import short_text
from exactprob.display.text import label_text
from exactprob.errors import UsageError, WeightError, ZeroProbabilityError
from exactprob.learning.dirichlet.tilted import Counts, Tilted
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import NONZERO, Ledger
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ZERO, Scalar, is_integer
from exactprob.weights.scalars.exponentiation import power_of_all
from exactprob.weights.scalars.operations import is_constant, total

_UNKNOWN = (
    "the data have {} (name a Beta's outcomes as in Beta(2, 3, 'HT'), and pass along=e for what "
    "a channel emits), which is not among the outcomes"
)


class ImpossibleDataError(ZeroProbabilityError):
    """An observation that no outcome can cause."""


class Observations(NamedTuple):
    """The likelihood ``Π constants · t^direct · Π forms``; constants and forms come with powers.

    An observation that only one outcome can cause counts as a direct sighting of that outcome.
    """

    direct: Counts
    constants: list[tuple[Scalar, Scalar]]
    forms: list[tuple[Vector, int]]

    def posterior(self, part: Tilted) -> Tilted:
        """A density times the likelihood, but for a constant factor."""
        return part.raised(self.direct).times(self.forms)

    def joint(self, part: Tilted, ledger: Ledger) -> Tilted:
        """A density times the likelihood, but for the factor that ``constant`` gives."""
        return self.posterior(part).scaled(part.moment(self.direct, ledger))

    def constant(self, ledger: Ledger) -> Scalar:
        """The factor of the likelihood that does not depend on the chances."""
        return power_of_all(self.constants, ledger)

    def assume_possible(self, ledger: Ledger) -> None:
        """Record that each observation has some cause."""
        for w, _ in self.constants:
            ledger.assume(NONZERO, w)
        for form, _ in self.forms:
            ledger.assume(NONZERO, total(list(form.scalars().values())))


def observations(data: Any, along: Any, space: Space, ledger: Ledger) -> Observations:
    """Read data about the outcomes of a space. Data that none can cause are an error."""
    psi = as_data(data)
    ledger.inherit(internal.conditions(psi))
    if along is None:
        counts = internal.weights_on(psi, space, _UNKNOWN)
        return Observations(tuple(map(counts.at, range(len(space)))), [], [])
    rows = rows_along(along, space, ledger)
    direct, constants, forms = [ZERO] * len(space), [], []
    for y, n in internal.weights(data_on(along, psi)).scalars().items():
        causes = {x: row.at(y) for x, row in enumerate(rows) if y in row.entries}
        name = label_text(internal.columns(along)[y], inner=True)
        if len(causes) == 1:
            [(x, w)] = causes.items()
            direct[x] += n
            constants.append((w, n))
        elif not causes and is_constant(n):
            raise ImpossibleDataError(
                f"the data have {name}, which has probability 0 in every row of the channel: "
                "check the data and the zeros"
            )
        elif is_integer(n):
            forms.append((Vector.of(causes), int(n.numerator)))
        else:
            raise WeightError(
                f"the count of {name} is {short_text(n)}, but along a channel the posterior is "
                "a finite mixture only for whole counts: give a whole number"
            )
    return Observations(tuple(direct), constants, forms)


def rows_along(e: Any, space: Space, ledger: Ledger) -> list[Vector]:
    """The channel's row for each outcome of a space."""
    if not isinstance(e, Channel):
        raise UsageError(f"along= takes the Channel from outcomes to observations, not {e!r:.80}")
    e.domain.adopt(space.ones(), space, NO_ROW)
    positions = [e.domain.position(x) for x in e.domain.aligned(space)]
    ledger.inherit(internal.using(e, positions))
    return [internal.matrix(e).row(i) for i in positions]
