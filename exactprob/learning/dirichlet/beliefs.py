"""What a Dirichlet and a mixture of them share: Bayesian updating, and what it predicts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from sympy import Expr

from exactprob.core import internal
from exactprob.core.multisets import Distribution
from exactprob.draws.from_urns import multisets, whole_counts
from exactprob.draws.sequences import orders_of
from exactprob.errors import SpaceError
from exactprob.learning.dirichlet.density import density
from exactprob.learning.dirichlet.observations import ImpossibleDataError, observations, rows_along
from exactprob.learning.dirichlet.tilted import Tilted
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.spaces.values import Value
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.conditions.substitution import Substitution, substituted
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, fold
from exactprob.weights.scalars.operations import divide, total

B = TypeVar("B", bound="Belief")


class Belief(Value):
    """A distribution over the distributions on some outcomes: a sum of tilted Dirichlets."""

    __slots__ = ("_integrals", "_parts", "_space")
    _space: Space
    _parts: Sequence[Tilted]
    _integrals: list[Vector] | None

    @classmethod
    def _make(cls: type[B], space: Space, parts: Sequence[Tilted], conditions: Conditions) -> B:
        """The value with these parts, which are not checked."""
        value = object.__new__(cls)
        value._fill(space, parts, conditions)
        return value

    def _fill(self, space: Space, parts: Sequence[Tilted], conditions: Conditions) -> None:
        self._space, self._parts, self._conditions = space, parts, conditions
        self._integrals = None

    def _like(self, parts: Sequence[Tilted], conditions: Conditions) -> Any:
        """A Dirichlet or a mixture on the same outcomes, whichever the parts make."""
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        return self._make, (self._space, self._parts, self._conditions)

    def _masses(self) -> list[Vector]:
        """The integral of each term of each part."""
        if self._integrals is None:
            self._integrals = [part.masses() for part in self._parts]
        return self._integrals

    def _mass(self) -> Scalar:
        return total([masses.total() for masses in self._masses()])

    @property
    def outcomes(self) -> Space:
        """The outcomes whose chances are in question."""
        return self._space

    def update(self, data: Any, along: Any = None) -> Any:
        """The posterior after some data: the outcomes themselves, or what a channel made of them.

        Along a channel it is a DirichletMixture, unless the data leave their causes in no doubt.

        >>> from exactprob import Channel, Dirichlet
        >>> Dirichlet({"H": 2, "T": 3}).update("1|H>")
        Dirichlet(3|H> + 3|T>)
        >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
        >>> Dirichlet({0: 1, 1: 1}).update("1|H>", along=e)
        5/11|{Dirichlet(1|0> + 2|1>)}> + 6/11|{Dirichlet(2|0> + 1|1>)}>
        """
        ledger = Ledger(self._conditions)
        seen = observations(data, along, self._space, ledger)
        seen.assume_possible(ledger)
        if len(self._parts) == 1:
            return self._like([seen.posterior(self._parts[0])], ledger.close())
        parts = [seen.joint(part, ledger) for part in self._parts]
        return self._like(parts, ledger.close())

    def marginal_likelihood(self, data: Any, along: Any = None) -> Expr:
        """The probability of one sequence with these counts: the mean of its likelihood (3).

        >>> from exactprob import Dirichlet
        >>> Dirichlet("a|H> + b|T>").marginal_likelihood("1|H> + 1|T>")
        a*b/((a + b)*(a + b + 1))
        """
        ledger = Ledger(self._conditions)
        return guarded(self._evidence(data, along, ledger), ledger.close())

    def _evidence(self, data: Any, along: Any, ledger: Ledger) -> Scalar:
        try:
            seen = observations(data, along, self._space, ledger)
        except ImpossibleDataError:
            return ZERO
        mass = total([seen.joint(part, ledger).masses().total() for part in self._parts])
        return divide(mass, self._mass()) * seen.constant(ledger)

    @property
    def mean(self) -> Distribution:
        """The expected chance of each outcome.

        >>> from exactprob import Dirichlet
        >>> Dirichlet({"H": 2, "T": 3}).mean
        2/5|H> + 3/5|T>
        """
        moments = list(map(Tilted.first_moments, self._parts, self._masses()))
        means = fold(Vector.plus, moments).scaled(divide(ONE, self._mass()))
        return internal.make_kets(Distribution, self._space, means, self._conditions)

    def covariance(self, x: Outcome, y: Outcome) -> Expr:
        """The covariance of the chances of two outcomes."""
        i, j = self._space.position(x), self._space.position(y)
        pairs, means = zip(self._parts, self._masses(), strict=True), internal.weights(self.mean)
        both = total([part.second_moment(masses, i, j) for part, masses in pairs])
        return guarded(divide(both, self._mass()) - means.at(i) * means.at(j), self._conditions)

    def variance(self, x: Outcome = ...) -> Expr:
        """The variance of the chance of an outcome. Two outcomes have the same, and need no x.

        >>> from exactprob import Beta
        >>> Beta(2, 3).variance()
        1/25
        """
        if x is ... and len(self._space) > 2:
            raise SpaceError(
                f"each outcome's chance has its own variance: give one of {self._space}"
            )
        x = self._space[0] if x is ... else x
        return self.covariance(x, x)

    def predictive(self, k: int | None = None, along: Any = None) -> Any:
        """The distribution of the next observation, or of the multiset of the next k.

        >>> from exactprob import Dirichlet
        >>> Dirichlet({"H": 2, "T": 1}).predictive(2)
        1/2|{2|H>}> + 1/3|{1|H> + 1|T>}> + 1/6|{2|T>}>
        """
        ledger = Ledger(self._conditions)
        if along is not None:
            rows_along(along, self._space, ledger)
        if k is None:
            return self.mean if along is None else along >> self.mean
        draws = multisets(self._space if along is None else internal.columns(along), k)
        weights = {
            i: orders_of(whole_counts(draw).values()) * self._evidence(draw, along, ledger)
            for i, draw in enumerate(draws)
        }
        return internal.make_kets(Distribution, draws, Vector.of(weights), ledger.close())

    def density(self, *chances: Any) -> Expr:
        """The density, at symbols or numbers for the chances, of which the last may be left out.

        They may also come as a dict or a Distribution. The default is the symbol ``x`` for the
        first of two outcomes, and for more a symbol such as ``x_H`` for each.

        >>> from exactprob import Beta, Dirichlet
        >>> Beta(2, 3).density(), Beta(2, 3).density("1/2")
        (12*x*(1 - x)**2, 3/2)
        >>> Dirichlet("2|a> + 1|b> + 3|c>").density()
        60*x_a*x_c**2
        """
        return density(self._space, self._parts, self._mass(), self._conditions, chances)

    def _substituted(self, by: Substitution) -> Any:
        evaluator = by.under(self._conditions)
        parts = [
            Tilted(
                tuple(map(evaluator.substituted, part.counts)),
                part.exponents,
                substituted(part.coefficients, evaluator),
            )
            for part in self._parts
        ]
        kept = [part for part in parts if part.coefficients.entries]
        return self._like(kept, evaluator.ledger.close())
