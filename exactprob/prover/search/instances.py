"""Givens made of ordinary values: symbolic, drawn at random, or replayed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import inf
from random import Random
from typing import Any

from sympy import Expr, Rational, Symbol, prime

from exactprob.core.channels import Kernel
from exactprob.core.weighted import Weighted
from exactprob.errors import WeightError
from exactprob.prover.claims.deciding import holds
from exactprob.prover.claims.givens import KETS, ROWS, Given
from exactprob.prover.claims.goals import Goal, goals_in
from exactprob.spaces.outcomes import Outcome, components
from exactprob.spaces.space import Space

Sizes = int | Sequence[int] | Mapping[str, int]

_TRAITS: dict[str, Callable[[Expr], bool]] = {
    "sharp": lambda w: w in (0, 1),
    "deterministic": lambda w: w in (0, 1),
    "fuzzy": lambda w: bool(w <= 1),
    "positive": lambda w: w != 0,
}


class Function(dict[Outcome, Outcome]):
    """A function as a table, which can also be called."""

    def __call__(self, *x: Outcome) -> Outcome:
        return self[x[0] if len(x) == 1 else x]


class Unmet(WeightError):
    """An instance does not meet a hypothesis of the claim."""


class Instance(Given):
    """Ordinary values on sets of some ``sizes``: one for all, one for each in turn, or by name."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self._wanted = sizes
        self._set_of: dict[Outcome, str] = {}
        self.sizes: dict[str, int] = {}
        self.values: dict[str, Any] = {}
        self.smallest: float = inf  # the size of the smallest set
        # Whether every set has two members or more, no weight is zero, and no two elements meet.
        self.is_plain = True
        self._elements: set[Outcome] = set()
        self.hypotheses: list[Goal] = []

    def _assume(self, statement: tuple[Any, ...]) -> None:
        self.hypotheses += (goals := goals_in(statement))
        if any(holds(goal) is False for goal in goals):
            raise Unmet("a hypothesis is not met")

    def _value(self, kind: str, name: str, *spaces: Space) -> Any:
        self._traits = self.declared[name].traits
        self.values[name] = value = self._new(kind, name, *spaces)
        if not all(_has(trait, value) for trait in self._traits):
            raise Unmet(f"{name} is not {' and '.join(self._traits)}")
        return value

    def _new(self, kind: str, name: str, *spaces: Space) -> Any:
        if kind in ("space", "size"):
            self.sizes[name] = size = self._size(name)
            self.is_plain &= size > 1
            return size if kind == "size" else self._outcomes(name, size)
        if kind == "scalar":
            return self._fitting(kind, name, 1)[0]
        if kind == "element":
            x = self._one_of(spaces[0])
            self.is_plain &= x not in self._elements or self._elements.issuperset(spaces[0])
            self._elements.add(x)
            return x
        if kind == "function":
            return Function((x, self._one_of(spaces[1])) for x in spaces[0])
        if kind in KETS:
            return self._kets(kind, name, spaces[0])
        row = "distribution" if kind == "channel" else "multiset"
        rows = {x: self._kets(row, f"{name}_{i}", spaces[1]) for i, x in enumerate(spaces[0])}
        return ROWS[kind](rows, spaces[1])

    def _size(self, name: str) -> int:
        wanted = self._wanted
        if isinstance(wanted, Mapping):
            return wanted.get(name, 2)
        return wanted if isinstance(wanted, int) else wanted[min(len(self.sizes), len(wanted) - 1)]

    def _outcomes(self, name: str, size: int) -> Space:
        labels = self._labels(name, size)
        self._set_of.update(dict.fromkeys(labels, name))
        self.smallest = min(self.smallest, size)
        return Space.of(labels)

    def _labels(self, name: str, size: int) -> list[Outcome]:
        stem = name.lower() + ("_" if name[-1].isdigit() else "")
        while f"{stem}0" in self._set_of:
            stem += "_"
        return [f"{stem}{i}" for i in range(size)]

    def _fitting(self, kind: str, name: str, count: int) -> list[Any]:
        """Weights that have the traits of the given that is being made."""
        if "deterministic" in self._traits:
            chosen = self._choose(count)
            return [Rational(int(i == chosen)) for i in range(count)]
        if "sharp" in self._traits:
            return [Rational(1 - self._choose(2)) for _ in range(count)]
        weights = self._weights(kind, name, count)
        self.is_plain &= 0 not in weights
        return weights

    def _factors(self, space: Space) -> tuple[str, ...]:
        parts = components(space[0]) if space else ()
        if parts and all(part in self._set_of for part in parts):
            return tuple(self._set_of[part] for part in parts)
        return (repr(space),)

    def _kets(self, kind: str, name: str, space: Space) -> Any:
        weights = self._fitting(kind, name, len(space)) if space else []
        return KETS[kind](dict(zip(space, weights, strict=True)), space, space.axes)

    def _one_of(self, space: Space) -> Outcome:
        if not space:
            raise WeightError("an empty set has no element")
        return space[self._choose(len(space))]

    def _weights(self, kind: str, name: str, count: int) -> list[Any]:
        raise NotImplementedError

    def _choose(self, count: int) -> int:
        raise NotImplementedError


def _has(trait: str, value: Any) -> bool:
    """Whether no weight of a given is a number that goes against a trait."""
    if isinstance(value, Kernel):
        return all(_has(trait, row) for _, row in value.items())
    weights = value.to_dict().values() if isinstance(value, Weighted) else [value]
    return all(_TRAITS[trait](w) for w in weights if w.is_number)


class Symbolic(Instance):
    """A symbol for every weight, or the number ``at`` it.

    Functions and elements follow ``choices``, and then take 0.
    """

    def __init__(
        self, sizes: Sizes, choices: Sequence[int] = (), at: Mapping[Symbol, Expr] = {}
    ) -> None:
        super().__init__(sizes)
        self.choices, self._at = choices, at
        self._made: list[tuple[int, int]] = []
        self.generic: dict[Symbol, Expr] = {}  # numbers that all differ, and make no weight zero

    @staticmethod
    def every(sizes: Sizes) -> Iterator[Symbolic]:
        """One instance for each choice of functions and elements. Run each before the next."""
        instance = Symbolic(sizes)
        while True:
            yield instance
            made = instance._made
            while made and made[-1][0] + 1 == made[-1][1]:
                made.pop()
            if not made:
                return
            instance = Symbolic(sizes, [*(choice for choice, _ in made[:-1]), made[-1][0] + 1])

    def _choose(self, count: int) -> int:
        turn = len(self._made)
        self._made.append((self.choices[turn] if turn < len(self.choices) else 0, count))
        return self._made[-1][0]

    def _weights(self, kind: str, name: str, count: int) -> list[Any]:
        names = [name] if kind == "scalar" else [f"{name}[{i}]" for i in range(count)]
        free = [Symbol(each, nonnegative=True) for each in names]
        for symbol in free:
            turn = len(self.generic) + 1
            whole = kind == "multiset"  # so that it is cheap as an exponent
            self.generic[symbol] = (
                Rational(turn + 1) if whole else Rational(2, prime(turn + count + 1))
            )
        free = [self._at.get(symbol, symbol) for symbol in free]
        return [*free[:-1], 1 - sum(free[:-1])] if kind == "distribution" else free


class Drawn(Instance):
    """Small random fractions, each of which is zero with the chance ``zeros``."""

    def __init__(self, sizes: Sizes, random: Random, zeros: float = 0, largest: int = 5) -> None:
        super().__init__(sizes)
        self._random, self._zeros, self._largest = random, zeros, largest
        self._sharp = random.random() < 2 / 3  # predicates and scalars stay within [0, 1]

    def restyle(self, zeros: float, largest: int) -> None:
        """Change the chance of a zero, and the largest count."""
        self._zeros, self._largest = zeros, largest

    def _choose(self, count: int) -> int:
        return self._random.randrange(count)

    def _weights(self, kind: str, name: str, count: int) -> list[Any]:
        random, largest = self._random, self._largest
        zeros = self._zeros if random.random() < 0.8 and "positive" not in self._traits else 0
        counts = [
            0 if random.random() < zeros else random.randint(1, largest) for _ in range(count)
        ]
        if kind == "distribution":
            if not any(counts):
                counts[random.randrange(count)] = 1
            return [Rational(n, sum(counts)) for n in counts]
        if kind != "multiset" and (self._sharp or "fuzzy" in self._traits):
            return [Rational(n, largest + (not zeros)) for n in counts]
        below = 2 if random.random() < 0.15 else 1
        return [Rational(n, below) for n in counts]


class Replayed(Instance):
    """The values that an earlier instance had."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(0)
        self._earlier = values

    def _new(self, kind: str, name: str, *spaces: Space) -> Any:
        return self._earlier[name]
