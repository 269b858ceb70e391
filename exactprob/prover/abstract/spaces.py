"""The primitives of SpaceLike, for products of abstract sets and their subsets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import singledispatch
from typing import TYPE_CHECKING, Any, NoReturn

from exactprob.core import internal
from exactprob.core.multisets import Distribution, Multiset, check_total
from exactprob.prover.abstract.matrices import AbstractMatrix, rows_of
from exactprob.prover.abstract.runs import LISTED, MIXED, PARTICULAR, Run
from exactprob.prover.abstract.scalars import Element, UnknownNumber, formula_for
from exactprob.prover.abstract.vectors import AbstractVector, Sorts, abstract, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, sum_over
from exactprob.prover.algebra.indices import Index, Indices, put
from exactprob.prover.claims.relations import ambient
from exactprob.spaces.axes import Axes, checked_names
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.outcomes import Outcome, bare, components
from exactprob.spaces.space import Space
from exactprob.weights.interface import Moves, Position, VectorLike
from exactprob.weights.numbers.integers import Scalar

if TYPE_CHECKING:
    from exactprob.spaces.interface import SpaceLike

_NO_ELEMENT = "it has an outcome that is no element of its sets, nor a flat tuple of them"


def outcome_at(run: Run, indices: Indices) -> Outcome:
    """What a claim sees of some indices: an element, or a tuple of them."""
    return bare(tuple(member_of(index.sort.laws, run, index) for index in indices))


@singledispatch
def member_of(laws: object, run: Run, index: Index) -> Outcome:
    """What a claim sees of one index, in a set with these laws."""
    return Element(run, index, _single)


@singledispatch
def index_of(member: object, run: Run) -> Index:
    """The index of one component of an outcome."""
    if not isinstance(member, Element):
        run.stop(_NO_ELEMENT)
    return member.index


def indices_of(run: Run, outcome: Outcome) -> Indices:
    """The indices of an element, or of a flat tuple of two or more."""
    parts = components(outcome)
    if parts is outcome and len(parts) == 1:
        run.stop(_NO_ELEMENT)
    return tuple(index_of(part, run) for part in parts)


def _single(run: Run, outcome: Outcome) -> AbstractSpace:
    return AbstractSpace(AbstractVector.point(run, indices_of(run, outcome)))


def whole(run: Run, sorts: Sorts) -> AbstractSpace:
    """A product of sets."""
    return AbstractSpace(AbstractVector.of(run, sorts, lambda _: formulas.ONE))


class AbstractSpace(Space):
    """The tuples at which ``members`` is 1. It is 0 at the others, as for a support or an image.

    It is a Space so that the library takes it for one. The methods of Space that are not
    primitives read the outcomes, which ends the run.
    """

    def __init__(
        self, members: AbstractVector, parts: tuple[AbstractSpace, ...] = (), axes: Axes = None
    ) -> None:
        self._parts = parts  # some spaces that this one is known to contain
        self.members, self.run, self.sorts, self._axes = members, members.run, members.sorts, axes
        self.is_open = members.body is not formulas.ONE
        # The calculator reorders the components of a value whose axes have the same names.
        if axes and self.run.axes.setdefault(frozenset(axes), axes) != axes:
            self.run.stop("it has the same named axes in two orders")

    def _listed(self, *_: Any) -> NoReturn:
        self.run.stop(LISTED)

    _outcomes = _index = property(_listed)
    __eq__ = __hash__ = subset = _listed  # type: ignore[assignment]

    def _abstract(self, other: Space) -> AbstractSpace:
        """An ordinary space may stand for an abstract one if it has one unknown outcome or none."""
        if isinstance(other, AbstractSpace):
            return other
        if len(other) > 1:
            self.run.stop(PARTICULAR)
        if other:
            return _single(self.run, other[0])
        return AbstractSpace(self.members.each(lambda _: formulas.ZERO))

    def _contains(self, other: Space) -> bool:
        """Whether the other space is evidently part of this one."""
        if self._abstract(other).sorts != self.sorts:
            self.run.stop(MIXED)
        if not self.is_open or (isinstance(other, AbstractSpace) and other.members is self.members):
            return True
        return any(part._contains(other) for part in self._parts)

    def _only_abstract(self, other: Space) -> AbstractSpace:
        if not isinstance(other, AbstractSpace):
            self.run.stop(PARTICULAR)
        return other

    def _within(self, weights: AbstractVector) -> Fact:
        x = variables(self.sorts)
        return Fact(self.members(x)).wherever(x, weights(x))

    def position(self, outcome: Outcome, role: str = "") -> Position:
        x = indices_of(self.run, outcome)
        self.run.assume(Fact(self.members(x)))
        return x

    def named(self, axes: str | Iterable[str] | None) -> AbstractSpace:
        names = checked_names(axes, ())
        if names is not None and len(names) != self.width():
            self.run.stop("it does not have one name for each axis")
        return self if names == self._axes else AbstractSpace(self.members, self._parts, names)

    def stored(self) -> Sequence[Outcome]:
        return ()

    def ones(self) -> AbstractVector:
        return self.members

    def only(self, outcome: Outcome) -> AbstractVector:
        return AbstractVector.point(self.run, self.position(outcome))

    def support(self, weights: VectorLike) -> AbstractSpace:
        return AbstractSpace(abstract(weights).each(formulas.nonzero), axes=self._axes)

    def width(self) -> int:
        return len(components(outcome_at(self.run, variables(self.sorts))))

    def ordered_like(self, other: Space) -> AbstractSpace:
        return self

    def same(self, other: Space) -> bool:
        return self._contains(other) and self._abstract(other)._contains(self)

    def union(self, other: Space) -> AbstractSpace:
        axes = self._axes or other.axes
        if self._contains(other):
            return self.named(axes)
        other = self._abstract(other)
        if other._contains(self):
            return other.named(axes)
        either = self.members.plus(other.members).each(formulas.nonzero)
        return AbstractSpace(either, (self, other), axes)

    def lacking_in(self, other: Space) -> list[int]:
        if not self._abstract(other)._contains(self):
            self._listed()
        return []

    def order_in(self, other: Space) -> None:
        if not self.same(other):
            self._listed()

    def check_nested(self, other: Space) -> None:
        self._contains(other)

    def adopt(self, weights: Any, source: Space, complaint: str | None = None) -> Any:
        if not isinstance(source, AbstractSpace):
            weights = self._abstract(source).members.scaled(weights.at(0))
        if self._contains(source):
            return weights
        if complaint is None:
            return weights.times(self.members)
        self.run.assume(self._within(weights))
        return weights

    def adopt_columns(self, matrix: Any, source: Space, complaint: str | None) -> Any:
        def needs(x: Indices) -> list[Fact]:
            return [*matrix.needs(x), self._within(matrix.row_at(x))]

        if self._contains(self._only_abstract(source)):
            return matrix
        if complaint is None:
            self._listed()
        return AbstractMatrix(matrix.domain, self.members, matrix.row_at, needs)

    def product(self, other: Space) -> AbstractSpace:
        names = self._axes and other.axes and self._axes + other.axes
        members = self.members.outer(self._only_abstract(other).members)
        return AbstractSpace(
            members, axes=names if len(set(names or ())) == len(names or ()) else None
        )

    def exchange(self, other: Space) -> Moves:
        return lambda xy: xy[len(self.sorts) :] + xy[: len(self.sorts)]

    def tabulate(
        self, f: Callable[[Outcome], Scalar], where: VectorLike | None = None
    ) -> AbstractVector:
        asked = self.members if where is None else abstract(where)
        return asked.tabulated(lambda x: f(outcome_at(self.run, x)))

    def evaluated(
        self, f: Callable[[Outcome], Scalar], where: VectorLike
    ) -> Callable[[Position], Scalar]:
        return lambda x: UnknownNumber(self.run, formula_for(self.run, f(outcome_at(self.run, x))))

    def weighted_sum(self, weights: VectorLike, term: Callable[[Position], Scalar]) -> Scalar:
        x = variables(self.sorts)
        weight = abstract(weights)(x)
        with self.run.wherever(x, weight):
            value = formula_for(self.run, term(x))
        return UnknownNumber(self.run, sum_over(x, formulas.times(weight, value)))

    def at_each(self, f: Any) -> tuple[Indices, Any]:
        """Variables for an outcome, and the value of a function there."""
        x = variables(self.sorts)
        with self.run.wherever(x, self.members(x)):
            return x, on_outcomes(f)(outcome_at(self.run, x))

    def image(self, f: Any, where: VectorLike | None = None) -> tuple[AbstractSpace, Moves]:
        return self.relabelled(on_outcomes(f, self._axes))

    def relabelled(self, label: Callable[[Outcome], Outcome]) -> tuple[AbstractSpace, Moves]:
        def places(y: Indices) -> Indices:
            return put(values, dict(zip(x, y, strict=True)))

        x, value = self.at_each(lambda outcome: label(outcome))
        values = indices_of(self.run, value)
        return self.named(None).support(self.members.reindexed(places)), places

    def project(self, numbers: Sequence[int]) -> tuple[AbstractSpace, Moves]:
        def places(x: Indices) -> Indices:
            return tuple(x[number] for number in numbers)

        if not numbers:
            return whole(self.run, ()), places
        image = self.members.reindexed(places)  # not empty, since an empty space has no axes
        space = self.named(None).support(image) if self.is_open else whole(self.run, image.sorts)
        return space.named(self._axes and [self._axes[number] for number in numbers]), places

    def split(
        self, weights: VectorLike, rows: Moves, columns: Moves, domain: Space, codomain: Space
    ) -> AbstractMatrix:
        xy = variables(self.sorts)
        row = AbstractVector(self.run, columns(xy), abstract(weights)(xy))
        return AbstractMatrix(
            abstract(domain.ones()), abstract(codomain.ones()), rows_of(rows(xy), row)
        )

    def graph(self, places: Moves, codomain: Space) -> AbstractMatrix:
        onto = self._only_abstract(codomain).members
        return AbstractMatrix(
            self.members, onto, lambda x: AbstractVector.point(self.run, places(x))
        )

    def diagonal(self) -> AbstractMatrix:
        return AbstractMatrix(
            self.members, self.members, lambda x: AbstractVector.point(self.run, x)
        )

    def function_matrix(
        self, f: Any, codomain: Iterable[Outcome] | None, stochastic: bool
    ) -> tuple[AbstractSpace, AbstractMatrix]:
        def row_at(outcome: Outcome) -> tuple[AbstractSpace, AbstractVector]:
            row = on_outcomes(f, self._axes)(outcome)
            if not isinstance(row, Multiset):
                row = internal.make_kets(Multiset, only := _single(self.run, row), only.ones())
            elif stochastic and not isinstance(row, Distribution):
                check_total(internal.any_weights(row), "a channel's row")
            space = self._only_abstract(row.outcomes if codomain is None else Space.of(codomain))
            if space.axes or row.axes:
                self.run.stop("it makes a channel from rows with named axes")
            return space, space.adopt(internal.any_weights(row), row.outcomes, "")

        x, (space, row) = self.at_each(row_at)
        if codomain is None and space.is_open:
            y = variables(space.sorts)
            reached = sum_over(x, formulas.times(self.members(x), space.members(y)))
            space = space.support(AbstractVector(self.run, y, reached))
        elif codomain is None:  # with no row at all, the codomain would be empty
            self.run.assume(Fact(self.members.total().formula))
        return space, AbstractMatrix(self.members, space.members, rows_of(x, row))


ambient.register(AbstractSpace, lambda space: whole(space.run, space.sorts))

if TYPE_CHECKING:
    _IMPLEMENTS: type[SpaceLike] = AbstractSpace
