"""The cdf, the quantiles and the credible intervals of one outcome's chance."""

from __future__ import annotations

from sympy import Expr

from exactprob.core.reading import Reader, short_text
from exactprob.errors import SpaceError, WeightError
from exactprob.learning.dirichlet.beta_functions import BetaCdf, BetaQuantile
from exactprob.learning.dirichlet.sums import TiltedSum
from exactprob.progress import waiting
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions
from exactprob.weights.conditions.substitution import assume_nonnegative
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import divide, total


class Chance:
    """The belief about one outcome's chance, which is a mixture of Beta distributions."""

    def __init__(self, space: Space, belief: TiltedSum, conditions: Conditions, x: Outcome) -> None:
        if len(space) == 1:
            raise SpaceError("the only outcome has the chance 1: give a belief two outcomes")
        if x is ... and len(space) > 2:
            raise SpaceError(f"each outcome has its own chance: add outcome=, with one of {space}")
        i = 0 if x is ... else space.position(x)
        counts, weights = belief.mixture
        pairs: dict[tuple[Scalar, Scalar], int] = {}
        places = [pairs.setdefault((a[i], total(a) - a[i]), len(pairs)) for a in counts]
        share = weights.reindexed(places).reader()
        flat = [c for (a, b), k in pairs.items() for c in (to_sympy(a), to_sympy(b), share(k))]
        self._parameters = flat if len(pairs) > 1 else flat[:2]
        self._reader = Reader(conditions, conditions.symbols.values())

    @waiting("integrating")
    def _value(self, function: type[Expr], at: Scalar) -> Expr:
        return guarded(function(to_sympy(at), *self._parameters), self._reader.ledger.close())

    def _probability(self, given: object, role: str) -> Scalar:
        w = self._reader.nonnegative(given, role)
        if not assume_nonnegative(1 - w, self._reader.ledger):
            raise WeightError(f"{role} is {short_text(w)}: give one from 0 to 1, such as 0.95")
        return w

    def cdf(self, x: object) -> Expr:
        """The probability that it is at most x."""
        return self._value(BetaCdf, self._reader.weight(x))

    def quantile(self, q: object) -> Expr:
        """Where the cdf is q."""
        return self._value(BetaQuantile, self._probability(q, "the level"))

    def interval(self, mass: object) -> tuple[Expr, Expr]:
        """The quantiles that hold a mass between them, and leave equal tails."""
        tail = divide(1 - self._probability(mass, "the mass"), 2)
        return self._value(BetaQuantile, tail), self._value(BetaQuantile, 1 - tail)
