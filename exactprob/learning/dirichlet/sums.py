"""The arithmetic of a belief about chances, which is a sum of tilted Dirichlets."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from exactprob.learning.dirichlet.observations import Observations
from exactprob.learning.dirichlet.tilted import Counts, Tilted
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.conditions.substitution import substituted
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, Scalar, fold
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.operations import divide, total


class TiltedSum:
    """A density that need not integrate to 1. Its integrals are worked out when first needed."""

    def __init__(self, parts: Sequence[Tilted]) -> None:
        self.parts = parts

    def __reduce__(self) -> tuple[object, ...]:
        return TiltedSum, (self.parts,)

    @cached_property
    def _integrated(self) -> list[tuple[Tilted, Vector]]:
        """Each part with the integral of each of its terms."""
        return [(part, part.masses()) for part in self.parts]

    def mass(self) -> Scalar:
        """The integral."""
        return total([masses.total() for _, masses in self._integrated])

    def means(self) -> Vector:
        """The mean of each chance."""
        moments = [part.first_moments(masses) for part, masses in self._integrated]
        return fold(Vector.plus, moments).scaled(divide(ONE, self.mass()))

    def covariance(self, i: int, j: int) -> Scalar:
        """The covariance of two chances."""
        means = self.means()
        both = total([part.second_moment(masses, i, j) for part, masses in self._integrated])
        return divide(both, self.mass()) - means.at(i) * means.at(j)

    @cached_property
    def mixture(self) -> tuple[list[Counts], Vector]:
        """The pseudo-counts of the distinct Dirichlets in the sum, and their weights."""
        places: dict[Counts, int] = {}
        moved = []
        for part, masses in self._integrated:
            terms = sorted(masses.entries)
            to = {k: places.setdefault(part.component(k), len(places)) for k in terms}
            moved.append(masses.reindexed(to))
        return list(places), fold(Vector.plus, moved).normalised()[0]

    def posterior(self, seen: Observations, ledger: Ledger) -> list[Tilted]:
        """The parts times the likelihood, but for a factor that they share."""
        seen.assume_possible(ledger)
        if len(self.parts) == 1:
            return [seen.posterior(self.parts[0])]
        return [seen.joint(part, ledger) for part in self.parts]

    def evidence(self, seen: Observations, ledger: Ledger) -> Scalar:
        """The mean of the likelihood."""
        joint = TiltedSum([seen.joint(part, ledger) for part in self.parts])
        return divide(joint.mass(), self.mass()) * seen.constant(ledger)

    def substituted(self, values: Evaluator) -> list[Tilted]:
        """The parts with values put in for symbols, without those that vanish."""
        parts = []
        for counts, exponents, coefficients in self.parts:
            counts = tuple(map(values.substituted, counts))
            parts.append(Tilted(counts, exponents, substituted(coefficients, values)))
        return [part for part in parts if part.coefficients.entries]
