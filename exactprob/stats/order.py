"""What needs weights or outcomes in order: modes, the cdf, quantiles and samples."""

from __future__ import annotations

from functools import cmp_to_key
from itertools import accumulate
from random import Random
from typing import Any

from exactprob.core.predicates import Predicate
from exactprob.core.variables import number, variable, whole_number
from exactprob.core.weighted import Stored
from exactprob.errors import UsageError, WeightError
from exactprob.notation.expressions import WeightReader
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space, in_order
from exactprob.weights.balls.sampling import sampler
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.operations import divide, is_constant, is_rational, total


class Ranking(Stored):
    """The statistics that compare. Where the answer depends on a symbol, they say so."""

    __slots__ = ()

    def modes(self) -> Space:
        """All the most probable outcomes.

        >>> from exactprob import Distribution
        >>> Distribution("2/5|a> + 1/5|b> + 2/5|c>").modes()
        {a, c}
        """
        weights = self._weights
        if weights.integral:
            most = max(weights.entries.values())
            return self._space.subset(sorted(i for i, w in weights.entries.items() if w == most))
        ledger = Ledger(self._conditions)
        shared = certain_sign(weights.divisor, ledger) == 1
        scalars = weights.entries if shared else weights.scalars()
        best = next(iter(scalars.values()))
        for w in scalars.values():
            best = w if certain_sign(w - best, ledger) == 1 else best
        signs = {i: certain_sign(best - w, ledger) for i, w in scalars.items()}
        if {0, 1}.issuperset(signs.values()):
            return self._space.subset(sorted(i for i, found in signs.items() if not found))
        for i in scalars:
            if certain_sign(2 * weights.at(i) - 1, ledger) == 1:
                return self._space.subset([i])
        raise depends("the mode", weights.scalars().values())

    def mode(self) -> Outcome:
        """The most probable outcome. A tie is an error: ``modes`` gives them all."""
        modes = self.modes()
        if len(modes) > 1:
            raise WeightError(f"the outcomes {modes} tie for the mode: .modes() gives them all")
        return modes[0]

    def cdf(self, x: Any = None) -> Any:
        """The probability of an outcome of at most x. Without x, a Predicate of all of them.

        >>> from exactprob import uniform
        >>> uniform(range(1, 7)).cdf(2.5)
        1/3
        >>> uniform([3, 1, 2]).cdf()
        1/3|1> + 2/3|2> + 1|3>
        """
        reader, weights = WeightReader(self._conditions), self._weights
        if x is None:
            order, sums = self._running(reader)
            cumulative = Vector.of(dict(enumerate(sums)), weights.divisor)
            return Predicate._make(self._space.subset(order), cumulative, self._conditions, None)
        bound = reader.weight(x) if isinstance(x, str) else number(x, reader)
        below = [
            weights.entries[i]
            for i, value in variable(self, None, reader).items()
            if _compare(value, bound, reader, "the cdf") <= 0
        ]
        return guarded(divide(total(below), weights.divisor), reader.ledger.close())

    def quantile(self, q: Any) -> Outcome:
        """The least outcome at which the cdf reaches q, for 0 < q ≤ 1.

        >>> from exactprob import uniform
        >>> uniform(range(1, 7)).quantile("3/4")
        5
        """
        reader = WeightReader(self._conditions)
        level, what = reader.weight(q), "the quantile"
        if _compare(level, 0, reader, what) <= 0 or _compare(level, 1, reader, what) > 0:
            raise WeightError(f"a quantile is taken at a level above 0 and at most 1, not {q}")
        return next(
            self._space[i]
            for i, below in zip(*self._running(reader), strict=True)
            if _compare(divide(below, self._weights.divisor), level, reader, what) >= 0
        )

    def median(self) -> Outcome:
        """The least outcome at which the cdf reaches 1/2."""
        return self.quantile("1/2")

    def _running(self, reader: WeightReader) -> tuple[list[int], list[Scalar]]:
        """Every position by its outcome's size, with the running sums of the entries."""
        values = [number(x, reader) for x in self._space]
        key: Any = values.__getitem__
        if not all(map(is_rational, values)):
            key = cmp_to_key(lambda i, j: _compare(values[i], values[j], reader, "the order"))
        order, entries = sorted(range(len(values)), key=key), self._weights.entries
        zero = self._weights.divisor * 0
        return order, list(accumulate(entries.get(i, zero) for i in order))

    def sample(self, n: Any = None, seed: Any = None) -> Any:
        """A list of n independent draws, or one draw, with exactly the stated probabilities.

        ``seed`` is an integer, text, or a ``random.Random`` to draw from. Equal distributions
        give equal samples from one seed.

        >>> from exactprob import uniform
        >>> uniform("HT").sample(5, seed=1) == uniform("TH").sample(5, seed=1)
        True
        """
        count = 1 if n is None else whole_number(n, "the size of a sample")
        limits.check("entries", count, "this sample")
        outcomes = in_order(self.support)
        weights = [self._weights.at(self._space.position(x)) for x in outcomes]
        if not all(map(is_constant, weights)):
            raise depends("a sample", weights)
        draw = sampler(weights, _source(seed))
        draws = [outcomes[draw()] for _ in range(count)]
        return draws[0] if n is None else draws


def _compare(a: Scalar, b: Scalar, reader: WeightReader, question: str) -> int:
    found = certain_sign(a - b, reader.ledger)
    if found is None:
        raise depends(question, [a - b])
    return found


def _source(seed: Any) -> Random:
    if isinstance(seed, Random):
        return seed
    if seed is None or isinstance(seed, (str, bytes)):
        return Random(seed)
    if hasattr(seed, "__index__"):
        return Random(int(seed))
    raise UsageError(f"a seed is an integer, text or a random.Random, not {seed!r:.80}")
