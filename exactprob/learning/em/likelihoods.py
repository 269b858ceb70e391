"""The log-likelihood of the data under exact parameters, evaluated only as far as it is read."""

from __future__ import annotations

from functools import cached_property, total_ordering

import sympy
from sympy import Expr

from exactprob.display.displayable import Displayable
from exactprob.display.style import BOUNDED, EXACT, Style
from exactprob.display.text import decimal_text
from exactprob.display.views import Weight
from exactprob.learning.em.approximations import Approximate
from exactprob.learning.em.models import Model, Parameters
from exactprob.weights.balls.digits import Ball, sign
from exactprob.weights.balls.exact_or_enclosed import Enclosing, Exact, Number
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.numbers.integers import ZERO, Scalar
from exactprob.weights.numbers.long_numbers import printable
from exactprob.weights.scalars.exponentiation import power_of_all
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import is_rational

_SHOWN_PLACES = 6
_FLOAT_PLACES = (17, 340)
_COMPARED_PLACES = (20, 2000)


def log_likelihood_ball(model: Model, probabilities: list[Number], balls: Enclosing) -> Ball:
    """The logarithm of equation (3): each piece's count times the logarithm of its probability."""
    pairs = zip(model.pieces, probabilities, strict=True)
    return balls.total([balls.weighted_log(p.count, w) for p, w in pairs])


@total_ordering
class LogLikelihood(Displayable):
    """An exact log-likelihood. It compares exactly, and sympy takes it as its ``expression``."""

    def __init__(self, model: Model, parameters: Parameters, conditions: Conditions) -> None:
        self._model, self._parameters, self._conditions = model, parameters, conditions

    def _probabilities(self, arithmetic: Exact | Enclosing) -> list[Number]:
        numbers = list(map(arithmetic.number, self._parameters))
        return [probability for _, probability, _ in self._model.explained(numbers, arithmetic)]

    @cached_property
    def _powers(self) -> list[tuple[Scalar, Scalar]]:
        """The likelihood as the probability of each piece with its count."""
        what, remedy = "the log-likelihood in full", "Use its .decimal(n)"
        for size in self._model.piece_sizes(self._parameters):
            size.check(0, len(self._model.pieces), what, remedy)
        probabilities = self._probabilities(Exact(Ledger(self._conditions)))
        return [(w, p.count) for w, p in zip(probabilities, self._model.pieces, strict=True)]

    @property
    def expression(self) -> Expr:
        """A sum of logarithms, as a sympy expression."""
        return guarded(self._formula(), self._conditions)

    def _formula(self) -> Expr:
        logarithms = (
            to_sympy(n) * sympy.log(to_sympy(w), evaluate=is_rational(w)) for w, n in self._powers
        )
        return printable(sympy.Add(*logarithms))

    def _sympy_(self) -> Expr:
        return self.expression

    def _approximate(self, places: int) -> Approximate:
        spare = 128
        while True:
            balls = Enclosing(places, spare)
            with balls.working():
                probabilities = self._probabilities(balls)
                bounds = balls.bounds(log_likelihood_ball(self._model, probabilities, balls))
            if bounds is not None:
                return Approximate(*bounds, places)
            spare *= 4

    def decimal(self, places: int = 4) -> str:
        """The value correctly rounded."""
        decimal_text(ZERO, places)  # checks the number of places
        return self._approximate(places).decimal()

    def __float__(self) -> float:
        """The value as a float."""
        for places in _FLOAT_PLACES:  # a log-likelihood near 0 needs more for its leading digits
            value = float(self._approximate(places))
            if abs(value) > 10.0**-places:
                break
        return value

    def _compared(self, other: LogLikelihood) -> int:
        for places in _COMPARED_PLACES:
            a, b = self._approximate(places), other._approximate(places)
            if a._high < b._low or b._high < a._low:
                return -1 if a._high < b._low else 1
        return sign(self._likelihood() - other._likelihood())

    def _likelihood(self) -> Scalar:
        return power_of_all(self._powers, Ledger(self._conditions))

    def __lt__(self, other: LogLikelihood) -> bool:
        """Whether the data are less likely than under another step, decided exactly."""
        return self._compared(other) < 0 if isinstance(other, LogLikelihood) else NotImplemented

    def __eq__(self, other: object) -> bool:
        """Whether two log-likelihoods are the same."""
        if not isinstance(other, LogLikelihood):
            return NotImplemented
        if self._conditions.symbols or other._conditions.symbols:
            return bool(self._likelihood() == other._likelihood())
        return self._compared(other) == 0

    def __hash__(self) -> int:
        return hash(LogLikelihood)

    def _view(self, style: Style) -> Weight:
        if self._conditions.symbols:
            return Weight(self._formula())
        places = _SHOWN_PLACES if style.form == EXACT else style.places
        return self._approximate(places)._view(style)

    def __repr__(self) -> str:
        return self._view(BOUNDED).text(BOUNDED)
