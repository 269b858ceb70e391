"""Finite ordered sets of outcomes, and moving weights between them by label."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set, Sized
from itertools import chain, islice
from typing import Any, TypeVar, cast

from exactprob.display.ordering import in_number_order, sorted_positions
from exactprob.display.text import label_text, listing
from exactprob.errors import SpaceError, did_you_mean
from exactprob.progress import MANY, progress, waiting
from exactprob.spaces.axes import Axes, Axis, checked_names, common_width, flat_pairs, numbered
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.inputs import (
    outcomes_in,
)
from exactprob.spaces.outcomes import OWN_KEYS, Outcome, components, depth_of, key_of, plain
from exactprob.weights.interface import MatrixLike, VectorLike
from exactprob.weights.limits import limits
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Places, Vector
from exactprob.weights.numbers.integers import Scalar

W = TypeVar("W", bound=VectorLike)
M = TypeVar("M", bound=MatrixLike)

_SUGGESTED_AMONG = 2000


class Member:
    """An outcome that knows the set that it is drawn from, as the prover's elements do."""

    def single_space(self, outcome: Outcome) -> Space:
        """The space for ``point(outcome)``, of which this is a component."""
        raise NotImplementedError


class Space(Set[Outcome]):
    """Outcomes in the order first given. It equals any set, list or tuple of the same outcomes.

    >>> from exactprob import Multiset
    >>> space = Multiset("1|a> + 0|b>").outcomes
    >>> space, space == {"b", "a"}, space[0]
    ({a, b}, True, 'a')
    """

    __slots__ = ("_axes", "_depth", "_index", "_outcomes")

    # Whether a value on this space can meet outcomes outside it. An abstract set has none.
    is_open = True

    def __init__(
        self,
        outcomes: tuple[Outcome, ...],
        axes: Axes = None,
        index: dict[Hashable, int] | None = None,
    ) -> None:
        """Wrap outcomes that are known to be distinct; ``Space.of`` takes any."""
        self._outcomes, self._axes, self._index = outcomes, axes, index

    @staticmethod
    def of(outcomes: Iterable[Outcome]) -> Space:
        """The space of some outcomes. A set, which has no order, is sorted."""
        if isinstance(outcomes, Space):
            return outcomes
        if type(outcomes) not in (list, tuple):
            outcomes = outcomes_in(outcomes)
        if isinstance(outcomes, range):
            size = (outcomes.stop - outcomes.start) // outcomes.step
            limits.check("outcomes", size, "this range")
            return Space(tuple(outcomes))
        if isinstance(outcomes, (set, frozenset)):
            outcomes = in_order(outcomes)
        if not isinstance(outcomes, Sized):
            outcomes = list(islice(outcomes, limits.outcomes + 1))
            limits.check("outcomes", len(outcomes), "this iterator", so_far=True)
        builder = SpaceBuilder()
        for outcome in outcomes:
            builder.add(outcome)
        return builder.space()

    @staticmethod
    def single(outcome: Outcome) -> Space:
        """The space of one outcome. A ``Member`` supplies its own."""
        for part in components(outcome):
            if isinstance(part, Member):
                return part.single_space(outcome)
        return Space.of([outcome])

    @classmethod
    def _from_iterable(cls, outcomes: Iterable[Any]) -> Space:
        return Space.of(outcomes)

    @property
    def axes(self) -> Axes:
        """The names of the components of the outcomes, or None."""
        return self._axes

    @property
    def labels(self) -> tuple[Outcome, ...]:
        """The outcomes in order."""
        return self._outcomes

    @property
    def index(self) -> dict[Hashable, int]:
        """The position of each outcome's key."""
        if self._index is None:
            self._index = {key_of(x): i for i, x in enumerate(self._outcomes)}
        return self._index

    def depth(self) -> int:
        """How many multisets deep a multiset on this space is."""
        if not hasattr(self, "_depth"):
            self._depth: int = 1 + depth_of(self._outcomes)
        return self._depth

    def __len__(self) -> int:
        return len(self._outcomes)

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._outcomes)

    def __getitem__(self, position: Any) -> Outcome:
        """The outcome at a position."""
        return self._outcomes[position]

    def __contains__(self, outcome: object) -> bool:
        return key_of(outcome) in self.index

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (Set, list, tuple)):
            return NotImplemented
        return len(other) == len(self) and self.index.keys() == set(map(key_of, other))

    def __hash__(self) -> int:
        return hash(frozenset(self.index))

    def __repr__(self) -> str:
        return listing(self._outcomes, 60)

    def __reduce__(self) -> tuple[Any, ...]:
        return Space, (self._outcomes, self._axes)

    def position(self, outcome: Outcome, role: str = "outcomes") -> int:
        """Where an outcome stands, or a SpaceError that calls this space ``role``."""
        try:
            return self._index[outcome]  # type: ignore[index]  # most outcomes are their own keys
        except (KeyError, TypeError):
            found = self.index.get(key_of(outcome))
        if found is None:
            name = label_text(outcome, inner=True)
            raise SpaceError(f"{name} is not in the {role} {self._for(outcome)}")
        return found

    def _for(self, missing: Outcome) -> str:
        """This space, and its nearest outcome, for the end of a message."""
        names = [label_text(x, inner=True) for x in self._outcomes[:_SUGGESTED_AMONG]]
        hint = did_you_mean(label_text(missing, inner=True), names)
        return f"{listing(self._outcomes)}.{hint or ' Check the label, or add it there.'}"

    def named(self, axes: str | Iterable[str] | None) -> Space:
        """The same outcomes, with a name for each component."""
        return Space(self._outcomes, checked_names(axes, self._outcomes), self._index)

    def subset(self, positions: Iterable[int]) -> Space:
        """The outcomes at these positions."""
        return Space(tuple(self._outcomes[i] for i in positions), self._axes)

    @waiting("sorting")
    def sorted(self, key: Any = None, reverse: bool = False) -> Space:
        """The same outcomes in their order, or in that of a function's values at them."""
        keys = self._outcomes if key is None else list(map(on_outcomes(key, self._axes), self))
        return self.subset(sorted_positions(keys, reverse))

    def as_shown(self) -> Space:
        """The same outcomes as a table has them: in order if they are numbers."""
        return self.subset(in_number_order(self.labels))

    def stored(self) -> Sequence[Outcome]:
        """The outcomes that take up memory: here, all."""
        return self._outcomes

    def is_large(self) -> bool:
        """Whether work on all the outcomes may take long enough to show its progress."""
        return len(self.stored()) > MANY

    def ones(self) -> VectorLike:
        """Weight 1 on every outcome."""
        return Vector.ones(range(len(self._outcomes)))

    def only(self, outcome: Outcome) -> VectorLike:
        """Weight 1 on one outcome."""
        return Vector.ones([self.position(outcome)])

    def support(self, weights: VectorLike) -> Space:
        """The outcomes at which some weights are not zero."""
        positions = weights.listed().positions()
        return self if len(positions) == len(self) else self.subset(sorted(positions))

    def function_matrix(
        self, f: Any, codomain: Iterable[Outcome] | None, stochastic: bool
    ) -> tuple[Space, MatrixLike] | None:
        """The codomain and weights of a function that need not be called, as in the prover."""
        return None

    def split(
        self, weights: VectorLike, rows: Places, columns: Places, domain: Space, codomain: Space
    ) -> MatrixLike:
        """Joint weights as a matrix, given the two projections of this space."""
        return Matrix.split(weights.listed(), rows, columns, (len(domain), len(codomain)))

    def graph(self, places: Places, codomain: Space) -> MatrixLike:
        """The weights of the channel that takes each outcome to a position of the codomain."""
        return Matrix.of_function(map(places.__getitem__, range(len(self))), len(codomain))

    def diagonal(self) -> MatrixLike:
        """The weights of the identity channel."""
        return Matrix.of_function(range(len(self)), len(self))

    def aligned(self, other: Space) -> Space:
        """The other space, with its components in this one's order if their names match."""
        mine, theirs = self._axes, other._axes
        if mine == theirs or mine is None or theirs is None or set(mine) != set(theirs):
            return other
        order = [theirs.index(name) for name in mine]
        return Space(tuple(tuple(x[i] for i in order) for x in other._outcomes), mine)

    def ordered_like(self, other: Space) -> Space:
        """These outcomes in the other's order if it has them all, as a chain's domain has."""
        if len(self) > len(other) or self.same(other) or not all(map(other.__contains__, self)):
            return self
        ordered = Space(tuple(sorted(self, key=other.position)), self._axes)
        return self if self.same(ordered) else ordered

    def same(self, other: Space) -> bool:
        """Whether weights on the other space can be used on this one as they stand."""
        return self is other or (
            len(self._outcomes) == len(other._outcomes)
            and (self._outcomes is other._outcomes or self._outcomes == other._outcomes)
            and (self._axes == other._axes or self.aligned(other) is other)
        )

    def union(self, other: Space) -> Space:
        """These outcomes, in their places, and then the other's."""
        other = self.aligned(other)
        more = () if self.same(other) else tuple(x for x in other if x not in self)
        axes = self._axes or other._axes
        if more and axes and len(axes) > 1:
            fits = all(len(components(x)) == len(axes) for x in self._outcomes + more)
            axes = axes if fits else None
        if not more:
            return self if axes == self._axes else Space(self._outcomes, axes, self._index)
        return Space(self._outcomes + more, axes)

    def adopt(self, weights: W, source: Space, complaint: str | None = None) -> W:
        """Weights on ``source``, moved here by label.

        Weight on an outcome that is not here is dropped, or raises with the ``complaint``,
        in which ``{}`` stands for the outcome.
        """
        if self.same(source):
            return weights
        return cast(W, self._relabelled(weights.listed(), self.aligned(source), complaint))

    def _relabelled(self, weights: Vector, source: Space, complaint: str | None) -> Vector:
        index, places = self.index, {}
        for i in weights.entries:
            outcome = source._outcomes[i]
            place = index.get(key_of(outcome))
            if place is not None:
                places[i] = place
            elif complaint is not None:
                name = label_text(outcome, inner=True)
                raise SpaceError(f"{complaint.format(name)} {self._for(outcome)}")
        return weights.restricted(places)

    def adopt_columns(self, matrix: M, source: Space, complaint: str | None) -> M:
        """A matrix whose columns are on ``source``, with its columns moved here by label."""
        if self.same(source):
            return matrix
        source = self.aligned(source)
        if len(source) <= matrix.listed().grid.count:  # then it pays to look each up once
            places = [self.index.get(key_of(x), -1) for x in source._outcomes]
            if -1 not in places:
                return cast(M, matrix.listed().with_columns_at(places, len(self)))
        rows = [self._relabelled(row, source, complaint) for row in matrix.listed().rows()]
        return cast(M, Matrix.of(rows, len(self)))

    def order_in(self, other: Space) -> list[int] | None:
        """Where each outcome stands in a space of the same outcomes; None if just as here."""
        if self.same(other):
            return None
        other = self.aligned(other)
        for x in other:
            self.position(x, "first channel's domain")
        return [other.position(x, "other channel's domain") for x in self._outcomes]

    def lacking_in(self, other: Space) -> list[int]:
        """The positions of the outcomes that the other space does not have."""
        if self.same(other):
            return []
        known = self.aligned(other).index
        return [i for key, i in self.index.items() if key not in known]

    def check_nested(self, other: Space) -> None:
        """Raise unless one of the two spaces contains the other."""
        if self.lacking_in(other) and (strays := other.lacking_in(self)):
            stray = other[strays[0]]
            if stray in (self._axes or ()):
                raise SpaceError(
                    f"{stray} is an axis, not an outcome: for evidence about it write a function, "
                    f"such as lambda {stray}: {stray} == ..."
                )
            raise SpaceError(
                f"the predicate speaks of {label_text(stray, inner=True)}, "
                f"which is not among the outcomes {self._for(stray)}"
            )

    def tabulate(
        self, f: Callable[[Outcome], Scalar], where: VectorLike | None = None
    ) -> VectorLike:
        """``f`` of each outcome, or only of those where some weights are not zero."""
        positions = range(len(self)) if where is None else where.listed().positions()
        return Vector.of({i: f(self._outcomes[i]) for i in progress(positions, "outcomes")})

    def evaluated(
        self, f: Callable[[Outcome], Scalar], where: VectorLike
    ) -> Callable[[int], Scalar]:
        """``f`` by position, worked out once for each outcome at which some weights are not 0."""
        positions = progress(where.listed().positions(), "outcomes")
        return {i: f(self._outcomes[i]) for i in positions}.__getitem__

    def weighted_sum(self, weights: VectorLike, term: Callable[[int], Scalar]) -> Scalar:
        """The sum of each weight times a term at its position."""
        return weights.listed().dot(term)

    def image(self, f: Any, where: VectorLike | None = None) -> tuple[Space, Places]:
        """The values of a function, and the position among them for each outcome here.

        Given some weights, the function need not have a value ``where`` they are zero.
        """
        builder, function, places = SpaceBuilder(), on_outcomes(f, self._axes), {}
        for i, x in enumerate(progress(self._outcomes, "outcomes")):
            try:
                places[i] = builder.add(function(x))
            except (LookupError, ArithmeticError, ValueError, TypeError):
                if where is None or i in where.listed().positions():
                    raise
        return builder.space(), places

    def relabelled(self, label: Callable[[Outcome], Outcome]) -> tuple[Space, Places]:
        """The image under one of the library's own functions, which takes outcomes as they are."""
        builder = SpaceBuilder()
        places = [builder.add(label(x)) for x in self]
        return builder.space(), places

    def product(self, other: Space) -> Space:
        """All pairs, as flat tuples. The position of (i, j) is ``i * len(other) + j``."""
        pairs = flat_pairs(self._outcomes, other._outcomes)
        names = self._axes and other._axes and self._axes + other._axes
        fits = names and pairs and len(set(names)) == len(names) == len(components(pairs[0]))
        return Space(tuple(pairs), names if fits else None)

    def exchange(self, other: Space) -> Places:
        """For each pair of the product, its position in the product taken the other way round."""
        rows, columns = len(self), len(other)
        return [j * rows + i for i in range(rows) for j in range(columns)]

    def __matmul__(self, other: Space) -> Space:
        """The product of two spaces."""
        return self.product(other) if isinstance(other, Space) else NotImplemented

    __mul__ = __matmul__

    def axis_numbers(self, axes: Axis | Iterable[Axis]) -> list[int]:
        """The numbers of some axes, given by number or by name."""
        return numbered(axes, self._axes, self.width())

    def width(self) -> int:
        """The number of components that every outcome has."""
        return common_width(self._outcomes) if self._axes is None else len(self._axes)

    def project(self, numbers: Sequence[int]) -> tuple[Space, Places]:
        """The image under keeping only the numbered axes."""
        if not numbers:
            return Space(((),)), [0] * len(self)
        if len(numbers) == 1 and self._axes is not None and len(self._axes) == 1:
            return self, range(len(self))
        builder, rows = SpaceBuilder(), list(map(components, self._outcomes))
        places = builder.add_columns([[row[i] for row in rows] for i in numbers])
        axes = self._axes and tuple(self._axes[i] for i in numbers)
        return builder.space(axes or None), places


class SpaceBuilder:
    """Collects outcomes in the order first seen."""

    __slots__ = ("_index", "_outcomes")

    def __init__(self) -> None:
        self._index: dict[Hashable, int] = {}
        self._outcomes: list[Outcome] = []

    def add(self, outcome: Outcome) -> int:
        """The position of an outcome, which is appended if it is new."""
        size, kind = len(self._outcomes), type(outcome)
        own = OWN_KEYS.issuperset(map(type, outcome)) if kind is tuple else kind in OWN_KEYS
        position = self._index.setdefault(outcome if own else key_of(outcome), size)
        if position == size:
            self._outcomes.append(outcome if own else plain(outcome))
        return position

    def add_columns(self, columns: Sequence[Sequence[Outcome]]) -> list[int]:
        """``add`` for many outcomes, given as a column for each component."""
        outcomes = columns[0] if len(columns) == 1 else zip(*columns, strict=True)
        if not OWN_KEYS.issuperset(map(type, chain(*columns))):
            return list(map(self.add, outcomes))
        index = self._index
        positions = [index.setdefault(x, len(index)) for x in outcomes]
        self._outcomes += reversed([*islice(reversed(index), len(index) - len(self._outcomes))])
        return positions

    def outcome(self, position: int) -> Outcome:
        """The outcome at a position."""
        return self._outcomes[position]

    def space(self, axes: Axes = None) -> Space:
        """The outcomes so far."""
        return Space(tuple(self._outcomes), axes, self._index)


def in_order(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Outcomes in an order that does not depend on the hash seed."""
    by_text = sorted(outcomes, key=label_text)
    try:
        return sorted(by_text)
    except TypeError:
        return by_text
