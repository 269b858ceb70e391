"""The outcomes of a long draw from two colours, which are made only when they are asked for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from exactprob.core import internal
from exactprob.core.multisets import Multiset
from exactprob.core.weighted import Weighted
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.weights.linear.two_colours import TwoColours
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE
from exactprob.weights.scalars.operations import rational


class Pairs(Space):
    """The multisets that a law can draw, of the colours at two positions of a space."""

    def __init__(self, space: Space, colours: Sequence[int], law: TwoColours) -> None:
        self._space, self._colours, self._law = space, colours, law
        self._axes = self._index = None

    @cached_property
    def _outcomes(self) -> tuple[Outcome, ...]:  # type: ignore[override]
        return tuple(map(self._draw, range(len(self))))

    def _draw(self, position: int) -> Multiset:
        (i, j), k = self._colours, self._law.least + position
        counts = {c: rational(n) for c, n in ((i, self._law.n - k), (j, k)) if n}
        return internal.make_kets(Multiset, self._space, Vector(counts, ONE, True))

    def mean(self, draws: Weighted) -> Multiset:
        """The sum of these multisets, each times its weight."""
        (i, j), law, weights = self._colours, self._law, internal.weights(draws)
        second = weights.dot(lambda position: law.least + position)
        counts = Vector.of({i: law.n * weights.total() - second, j: second})
        return internal.make_kets(Multiset, self._space, counts, internal.conditions(draws))

    def __len__(self) -> int:
        return self._law.count

    def __getitem__(self, position: Any) -> Outcome:
        is_plain = type(position) is int and 0 <= position < len(self)
        return self._draw(position) if is_plain else self._outcomes[position]

    def position(self, outcome: Outcome, role: str = "outcomes") -> int:
        """Where a draw stands, found from its count of the second colour."""
        if isinstance(outcome, Multiset):
            k = outcome.get(self._space[self._colours[1]]) - self._law.least
            if k.is_Integer and 0 <= k < len(self) and self._draw(int(k)) == outcome:
                return int(k)
        return super().position(outcome, role)
