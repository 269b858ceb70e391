"""Values in a theorem. Each has its text in Coq, and the formula that the text unfolds to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from exactprob.prover.algebra.formulas import ONE, Formula, Op
from exactprob.prover.algebra.indices import Indices, Sort, variable
from exactprob.prover.certificates.spelling import bound_over, multiply
from exactprob.spaces.axes import Axes


@dataclass(frozen=True)
class Shape:
    """A set: one ``sort``, the product of two ``parts``, or else the set of the empty tuple."""

    text: str = "Unit"
    sort: Sort | None = None
    parts: tuple[Shape, ...] = ()

    def __mul__(self, other: Shape) -> Shape:
        return Shape(f"({self.text} × {other.text})", parts=(self, other))

    @property
    def factors(self) -> list[Shape]:
        """The single sets in it."""
        return [self] if self.sort else [factor for part in self.parts for factor in part.factors]

    @property
    def sorts(self) -> tuple[Sort, ...]:
        """Their sorts."""
        return tuple(factor.sort for factor in self.factors if factor.sort)

    def variables(self) -> Indices:
        """A new variable for each."""
        return tuple(map(variable, self.sorts))

    def point(self, components: Sequence[str], unit: str = "tt") -> str:
        """The element with some components."""
        if not self.parts:
            return components[0] if self.sort else unit
        first, second = self.parts
        n = len(first.sorts)
        return f"({first.point(components[:n], unit)}, {second.point(components[n:], unit)})"

    def same(self, x: Indices, y: Indices) -> Formula:
        """``δ x y``."""
        if not self.parts:
            return Formula(Op.SAME, indices=x + y) if self.sort else ONE
        first, second = self.parts
        n = len(first.sorts)
        return multiply(first.same(x[:n], y[:n]), second.same(x[n:], y[n:]))

    def sum(self, term: Callable[[Indices], Formula]) -> Formula:
        """``Σ x, term x``."""
        x = self.variables()
        return bound_over(Op.SUM, x, term(x))


def product_of(shapes: Sequence[Shape]) -> Shape:
    """``X × Y × ...``."""
    return reduce(Shape.__mul__, shapes) if shapes else Shape()


@dataclass(frozen=True)
class Real:
    """A number."""

    text: str
    formula: Formula


@dataclass(frozen=True)
class Outcome:
    """An element, by its components. Coq is told its set, unless that is ``evident``."""

    shape: Shape
    components: tuple[str, ...]
    indices: Indices
    evident: bool = False

    @property
    def text(self) -> str:
        """The element, with its set if need be."""
        point = self.shape.point(self.components)
        return point if self.evident else f"({point} : {bare(self.shape.text)})"


@dataclass(frozen=True)
class Weights:
    """A multiset, a predicate or a random variable."""

    text: str
    shape: Shape
    at: Callable[[Indices], Formula]
    is_distribution: bool = False
    axes: Axes = None

    def learned(self, is_distribution: bool = True) -> Weights:
        """This, as a value that the calculator holds to be a distribution or not."""
        return replace(self, is_distribution=is_distribution)


@dataclass(frozen=True)
class Rows:
    """A channel or a kernel."""

    text: str
    domain: Shape
    codomain: Shape
    at: Callable[[Indices, Indices], Formula]
    is_channel: bool = True


@dataclass(frozen=True)
class Function:
    """A function between sets."""

    text: str
    domain: Shape
    codomain: Shape
    at: Callable[[Indices], Indices]
    parts: Callable[[str], Sequence[str]] | None = None  # the components of a value, if it has any


@dataclass(frozen=True)
class Subset:
    """The elements at which some weights are 1, or else a whole set."""

    shape: Shape
    members: Weights | None = None


Value = Real | Outcome | Weights | Rows | Function | Subset


def bare(text: str) -> str:
    """Some text without the brackets around all of it."""
    depth = 0
    for place, letter in enumerate(text):
        depth += (letter == "(") - (letter == ")")
        if not depth:
            return text[1:-1] if place == len(text) - 1 > 0 else text
    return text
