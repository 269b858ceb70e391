"""Which instances are tried, in the search for a counterexample or a witness."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product

from sympy import Expr, Rational

from exactprob.prover.budget import Budget
from exactprob.prover.search.instances import Sizes, Symbolic
from exactprob.prover.search.special_cases import (
    POSITIVE,
    SHAPES,
    Labelled,
    Shaped,
    labels_among,
    numbers_among,
    zeros_of,
)
from exactprob.prover.search.trials import Trials, fits

_LARGEST = 4  # every mix of sizes up to this is tried, and some beyond
_BEYOND = (5, 6, 7)
_NAMED_SIZES = range(8, 33)  # these are tried if the claim mentions them
_MOST_MIXES = 64
_STYLES = ((0, 3), (0.4, 2), (0, 7), (0.6, 4))  # the chance of a zero, and the largest count
_MOST_CONSTANTS = 48
_MOST_ROOTS = 30  # at each size
_MIXED_SHAPES = 30  # instances at each size
_SCALAR_DRAWS = 300  # of the claim's own numbers, where it has no sets
_WITNESS_ROUNDS = 6
_SMALL = [Rational(1, n) for n in range(20, 40)]


class Search:
    """Ways to choose instances for some trials. Any of them may raise Refuted."""

    def __init__(self, trials: Trials) -> None:
        self._trials, self._random = trials, trials.random

    def mixes(self) -> Iterator[Sizes]:
        """Sizes for the sets of the claim, the smallest first."""
        yield 1
        if not (count := self._trials.sized):
            yield from [1] * 8 * self._varies
            return
        if _LARGEST**count <= _MOST_MIXES:
            found = set(product(range(1, _LARGEST + 1), repeat=count))
        else:
            found = {(n,) * count for n in range(1, _LARGEST + 1)}
            while len(found) < _MOST_MIXES:
                found.add(tuple(self._random.randint(1, _LARGEST) for _ in range(count)))
        for sizes in sorted(found, key=lambda sizes: (max(sizes), sum(sizes), sizes)):
            yield from [sizes] * (max(3, 16 // len(found)) if len(set(sizes)) == 1 else 1)
        yield from _BEYOND

    def at_random(self, schedule: Iterable[Sizes], budget: Budget, styles: int = 4) -> None:
        """Try random numbers at each of some sizes, with and without zeros."""
        for sizes, (zeros, largest) in ((s, style) for s in schedule for style in _STYLES[:styles]):
            budget.check()
            self._trials.attempt(self._trials.drawn(sizes, zeros, largest))
            if self._trials.passed and not self._varies:
                return

    def witness(self, schedule: Sequence[Sizes], budget: Budget) -> bool:
        """Whether both sides have a value on some plain instance."""
        trials = self._trials
        for _, sizes, shape in product(range(_WITNESS_ROUNDS), schedule, (None, *POSITIVE)):
            if trials.witnessed:
                break
            budget.check()
            if trials.assumes and not shape:
                trials.attempt(trials.drawn(sizes, *_STYLES[0]))
            instance = Shaped(sizes, self._random, self._numbers, shape or ("random", "random"))
            pools = {"tiny": _SMALL, "named": self._numbers}
            trials.attempt(instance, pools.get(shape[0], ()) if shape else ())
        return trials.witnessed

    def labelled(self, schedule: Sequence[Sizes], budget: Budget) -> None:
        """Try sets that have the claim's own labels and numbers as members."""
        if any(given.kind == "space" for given in self._trials.declared.values()):
            labels = labels_among(self._constants)
            for (turn, sizes), first in product(enumerate(schedule), range(len(labels))):
                budget.check()
                self._trials.attempt(Labelled(sizes, self._random, labels[first:], turn % 2))

    def shaped(self, schedule: Sequence[Sizes], budget: Budget, thorough: bool) -> None:
        """Try the claim's own numbers, and givens that are symmetric or equal."""
        if not self._varies:
            return
        for number in self._numbers:
            budget.check()
            named = Shaped(schedule[0], self._random, [number], ("named", "random"))
            self._trials.attempt(named, [number])
        shapes: list[tuple[str, str] | None] = [*SHAPES, None, None]
        if thorough:
            named_draws = 8 if self._trials.sized else _SCALAR_DRAWS
            shapes += [*[None] * _MIXED_SHAPES, *[("named", "random")] * named_draws]
        for shape, sizes in product(shapes, schedule):
            budget.check()
            instance = Shaped(sizes, self._random, self._numbers, shape)
            self._trials.attempt(instance, self._numbers)

    def at_roots(self, budget: Budget) -> None:
        """Try the points at which something that the claim compared, or a weight, is zero."""
        for instance, expressions, symbols in self._trials.generic:
            others = zip(sorted(symbols, key=str), _SMALL * len(symbols), strict=False)
            near = {s: n if fits(n, s) else 1 / n for s, n in others} | instance.generic
            points = (point for e in expressions for point in zeros_of(e, near))
            for point in islice(points, _MOST_ROOTS):
                budget.check()
                if all(fits(number, symbol) for symbol, number in point.items()):
                    at = Symbolic(instance.sizes, instance.choices, point)
                    self._trials.attempt(at, at=point)

    def named_sizes(self) -> list[Sizes]:
        """The larger sizes that the claim mentions, and those next to them."""
        return [int(n) for n in self._numbers if self._trials.sized and n in _NAMED_SIZES]

    @property
    def _varies(self) -> bool:
        return bool(self._trials.declared or self._trials.free or self._trials.findings.looked)

    @property
    def _constants(self) -> list[object]:
        return list(self._trials.findings.constants)[-_MOST_CONSTANTS:]

    @property
    def _numbers(self) -> list[Expr]:
        return numbers_among(self._constants)
