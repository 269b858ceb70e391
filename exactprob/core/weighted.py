"""What multisets and predicates share: weights on a space, and Proposition 2.1's two cones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

import sympy
from sympy import Expr, S

from exactprob.core.converting import kets_frame
from exactprob.core.endless import Endless
from exactprob.core.habits import refusal
from exactprob.core.presenting import ShownKets, assuming
from exactprob.core.reading import Reader
from exactprob.display.displayable import textbook_decimal
from exactprob.display.style import BOUNDED, PAPER, Style
from exactprob.display.text import nested_text
from exactprob.display.views import View
from exactprob.errors import UsageError
from exactprob.progress import progress, waiting, waiting_if
from exactprob.spaces.axes import Axes
from exactprob.spaces.counting import same_at_each_count
from exactprob.spaces.inputs import Kind, declare, kind_of, misplaced
from exactprob.spaces.outcomes import Outcome, key_of
from exactprob.spaces.relabelling import conflict, relabelled
from exactprob.spaces.space import Space
from exactprob.spaces.states import State, same_weights, weights_hash
from exactprob.spaces.values import Value
from exactprob.weights.conditions.guarding import entry_reader, guarded
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, Ledger
from exactprob.weights.conditions.substitution import Substitution, substituted
from exactprob.weights.interface import VectorLike
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.expressions.to_sympy import to_display

if TYPE_CHECKING:
    from exactprob.core.addends import Addends

W = TypeVar("W", bound="Weighted")
R_co = TypeVar("R_co", covariant=True)

# One operation on weights, which serves a value's own outcomes and those beyond them alike.
Unary = Callable[[VectorLike, Space, Ledger], VectorLike]
Binary = Callable[[VectorLike, VectorLike], VectorLike]


def added(a: VectorLike, b: VectorLike) -> VectorLike:
    """The operation of ``+``."""
    return a.plus(b)


class _Cone(Protocol[R_co]):
    """A value whose pointwise operations give an R: a distribution's give a Multiset."""

    _conditions: Conditions

    def _unary(self, operation: Unary, conditions: Conditions) -> R_co: ...

    def _binary(self, operation: Binary, other: object) -> R_co: ...


class Weighted(Value):
    """A function from a space to weights: a Multiset or a Predicate."""

    __slots__ = ("_addends", "_reader", "_space", "_weights")
    _space: Space
    _weights: VectorLike
    _reader: Callable[[int], Expr] | None
    _addends: Addends | None  # of a sum that has no space and no weights until they are read

    _totals_one = False
    _adds_up = True  # whether outcomes that become equal add their weights, or must agree

    @classmethod
    def _make(
        cls: type[W], space: Space, weights: VectorLike, conditions: Conditions = ALWAYS
    ) -> W:
        """The value with these parts, which are not checked."""
        value = object.__new__(cls)
        value._space, value._weights, value._conditions = space, weights, conditions
        value._reader = None
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return self._make, (self._space, self._weights, self._conditions)

    def _like(self: W, space: Space, weights: VectorLike, conditions: Conditions) -> W:
        """A value of this kind."""
        return self._make(space, weights, conditions)

    def _state(self) -> State:
        return State(self._space, self._weights.listed(), self._conditions)

    def _depth(self) -> int:
        return self._space.depth()

    def _on(self, space: Space, complaint: str | None = None) -> VectorLike:
        """The weights, moved to another space by label."""
        own = self._space
        return self._weights if space is own else space.adopt(self._weights, own, complaint)

    def _check_covers(self, space: Space, where: Callable[[], VectorLike]) -> None:
        """Raise if this has no known weight at an outcome that is in use. A multiset always has."""

    # Reading

    def _read(self) -> Callable[[int], Expr]:
        if self._reader is None:
            self._reader = entry_reader(self._weights, self._conditions)
        return self._reader

    def __getitem__(self, outcome: Outcome) -> Expr:
        """``φ[x]``: the weight of an outcome, in lowest terms. An unknown outcome is an error."""
        return (self._reader or self._read())(self._space.position(outcome))

    def __call__(self, *outcome: Outcome) -> Expr:
        """``φ(x)``: the same as ``φ[x]``."""
        if not outcome and () not in self._space:
            raise UsageError("this is a value, not a method: drop the brackets, or give an outcome")
        return self[outcome[0] if len(outcome) == 1 else outcome]

    def get(self, outcome: Outcome, default: Any = S.Zero) -> Expr:
        """The weight of an outcome, or ``default`` if the value does not know it."""
        return self[outcome] if outcome in self._space else default

    def closed_form(self, outcome: Outcome) -> Expr:
        """The weight as it prints, with powers too long to write out left as powers."""
        return to_display(self._weights.at(self._space.position(outcome)))

    def items(self, zeros: bool = False) -> list[tuple[Outcome, Expr]]:
        """The outcomes in order with their weights: the support, or with ``zeros`` all."""
        labels, weights = self._space.labels, self._weights.listed()
        plain = self._reader is None and self._conditions is ALWAYS and not zeros
        if plain and (written := weights.rationals(labels)) is not None:
            return written
        read = self._read()
        if zeros:
            return [(x, read(i)) for i, x in enumerate(progress(labels, "entries"))]
        return [(labels[i], read(i)) for i in progress(sorted(weights.entries), "entries")]

    def keys(self) -> Space:
        """The support, so that ``dict(value)`` works."""
        return self.support

    def values(self) -> list[Expr]:
        """The weights on the support."""
        return [weight for _, weight in self.items()]

    @property
    def outcomes(self) -> Space:
        """Every outcome that the value knows, those of weight zero included."""
        return self._space

    @property
    def support(self) -> Space:
        """The outcomes whose weight is not zero."""
        return self._space.support(self._weights)

    @property
    def axes(self) -> Axes:
        """The names of the components of the outcomes, or None."""
        return self._space.axes

    @property
    def total(self) -> Expr:
        """The sum of the weights."""
        return S.One if self._totals_one else guarded(self._weights.total(), self._conditions)

    def __iter__(self) -> Iterator[Outcome]:
        """The outcomes whose weight is not zero."""
        return iter(self.support)

    def __len__(self) -> int:
        """The number of outcomes whose weight is not zero."""
        return len(self._weights.listed().positions())

    def __contains__(self, outcome: Outcome) -> bool:
        """Whether an outcome has a weight that is not zero."""
        return self._space.index.get(key_of(outcome)) in self._weights.listed().positions()

    def named(self: W, *axes: str | Iterable[str] | None) -> W:
        """The same value, with a name for each component of its outcomes.

        >>> from exactprob import Multiset
        >>> Multiset("1|H,0> + 2|L,0>").named("pressure", "medicine").marginal("medicine")
        3|0>
        """
        names: Any = axes[0] if len(axes) == 1 else axes
        return self._like(self._space.named(names), self._weights, self._conditions)

    def sorted(self: W, key: object = None, reverse: bool = False) -> W:
        """The same value, with its outcomes in order, or in that of a function ``key`` of them.

        Numbers come first, by size, with False and True as 0 and 1. Then come text, tuples part
        by part, and anything else in the order of its text.

        >>> from exactprob import Multiset
        >>> phi = Multiset("1|b> + 2|10> + 4|a> + 3|9>")
        >>> phi.sorted(), phi.sorted(key=phi, reverse=True)
        (3|9> + 2|10> + 4|a> + 1|b>, 4|a> + 3|9> + 2|10> + 1|b>)
        """
        space = self._space.sorted(key.get if isinstance(key, Weighted) else key, reverse)
        return self._like(space, space.adopt(self._weights, self._space), self._conditions)

    # The cones

    def plus(self: _Cone[R_co], other: object) -> R_co:
        """``φ + ψ``: the pointwise sum, over the union of the outcomes.

        >>> from exactprob import Multiset
        >>> Multiset("1|H> + 2|T>") + Multiset("3|H>")
        4|H> + 2|T>
        """
        if isinstance(other, Endless):
            return cast(R_co, other.__radd__(self))
        return self._binary(added, other)

    def scale(self: _Cone[R_co], r: object) -> R_co:
        """``r * φ``: every weight times a scalar r ≥ 0."""
        if isinstance(r, Value):
            raise UsageError(
                "* scales by a number: for the pointwise product write p & q, "
                "for the tensor a @ b, and to multiply outcomes (a @ b).map(lambda x, y: x * y)"
            )
        scalar, conditions = _scalar(r, self._conditions, "the factor")
        return self._unary(lambda weights, *_: weights.scaled(scalar), conditions)

    def times(self: _Cone[R_co], other: object) -> R_co:
        """``φ & ψ``: the pointwise product.

        >>> from exactprob import Multiset
        >>> Multiset("2|H> + 3|T>") & Multiset("5|H>")
        10|H>
        """
        return self._binary(lambda a, b: a.times(b), other)

    def power(self: _Cone[R_co], r: object) -> R_co:
        """``φ ** r``: every weight to the power r ≥ 0, with 0⁰ = 1.

        >>> from exactprob import Multiset
        >>> Multiset("8|H> + p|T>") ** "1/2"
        2*sqrt(2)|H> + sqrt(p)|T>
        """
        scalar, conditions = _scalar(r, self._conditions, "the exponent")
        return self._unary(lambda w, space, ledger: w.power(scalar, space, ledger), conditions)

    def __truediv__(self: _Cone[R_co], r: object) -> R_co:
        """``φ / r``: every weight over a scalar r > 0."""
        if kind_of(r) in (Kind.FUNCTION, Kind.SET, Kind.WEIGHTS):
            raise UsageError("/ divides by a number: to condition, write omega | p")
        reader = Reader(self._conditions)
        scalar = reader.quotient(ONE, reader.nonnegative(r, "the divisor"))
        return self._unary(lambda weights, *_: weights.scaled(scalar), reader.ledger.close())

    def __radd__(self: _Cone[R_co], other: Any) -> R_co:
        """``other + φ``, where the 0 that ``sum`` starts from is no weight at all."""
        if type(other) is int and other == 0:
            return cast(R_co, self)
        return self._binary(added, other)

    __add__, __mul__, __rmul__, __pow__ = plus, scale, scale, power
    __and__ = __rand__ = times

    def _unary(self, operation: Unary, conditions: Conditions) -> Weighted:
        raise NotImplementedError

    def _binary(self, operation: Binary, other: object) -> Weighted:
        raise NotImplementedError

    def _pointwise(
        self, operation: Binary, other: Weighted
    ) -> tuple[Space, VectorLike, Conditions]:
        """The parts of the result of an operation, over the union of the outcomes."""
        with waiting_if(self._space.is_large() or other._space.is_large(), "combining"):
            space = self._space.union(other._space)
            a, b = self._on(space), other._on(space)
            self._check_covers(space, lambda: b)
            other._check_covers(space, lambda: a)
            return space, operation(a, b), self._conditions & other._conditions

    def _beside(self, other: object) -> tuple[Space, VectorLike, Conditions]:
        """The parts of the tensor product."""
        if not isinstance(other, Weighted):
            raise misplaced(other, "a Multiset or a Predicate on each side of @")
        space, conditions = self._space.product(other._space), self._conditions & other._conditions
        return space, self._weights.outer(other._weights, other._space), conditions

    __ge__ = __le__ = __gt__ = __lt__ = refusal(
        "values are not ordered: for the validity ω ⊨ p write omega.validity(p), and for the "
        "probability of an event omega.validity(lambda x: x > 3)"
    )
    __sub__ = __neg__ = refusal(
        "weights cannot be negative, so there is no minus: for 1 - p write ~p, and for the "
        "difference of two outcomes (a @ b).map(lambda x, y: x - y)"
    )
    __rshift__ = __lshift__ = refusal(
        "the channel goes first: write e >> omega, or e << q for a predicate"
    )
    __ior__ = refusal(
        "omega |= p looks like validity but would condition: write omega.validity(p) "
        "for ω ⊨ p, or omega = omega | p to update"
    )

    # Substituting and comparing

    def _substituted(self: W, by: Substitution) -> W:
        evaluator = by.under(self._conditions)
        weights = substituted(self._weights.listed(), evaluator)
        return self._like(self._space, weights, evaluator.ledger.close())

    def _labels(self) -> tuple[Outcome, ...]:
        return self._space.labels if self._space.is_open else ()

    def _relabelled(self: W, by: Substitution, conditions: Conditions) -> W:
        space, places = relabelled(self._space, by)
        weights = self._weights.listed()
        if self._adds_up:
            return self._like(space, weights.reindexed(places), conditions)
        first: dict[int, int] = {}
        for i, place in enumerate(places):
            if weights.at(first.setdefault(place, i)) != weights.at(i):
                raise conflict(self._space, first[place], i, by, "weights")
        return self._like(space, weights.restricted({i: k for k, i in first.items()}), conditions)

    def __eq__(self, other: object) -> bool:
        """Whether every label has the same weight. Order and zeros do not count."""
        if not isinstance(other, Weighted):
            return NotImplemented
        mine, theirs = self._weights.listed(), other._weights.listed()
        equal = same_weights(self._space, mine, other._space, theirs)
        return equal or same_at_each_count(self, other, lambda: [mine], lambda: [theirs])

    def __hash__(self) -> int:
        return weights_hash(self._space, self._weights.listed())

    # Showing and converting

    def _shown(self) -> ShownKets:
        return ShownKets(self._state(), self._totals_one)

    def _view(self, style: Style) -> View:
        return assuming(self._shown().view(style), self, style)

    def __str__(self) -> str:
        return self._shown().text()

    def __repr__(self) -> str:
        return self._shown().kets(bounded=True).text(BOUNDED)

    def decimal(self, places: int = 4, notation: str = PAPER) -> str:
        """Ket text with each weight correctly rounded, ties to even.

        A weight that rounds to 0 or 1 without being so is marked with ≈.

        >>> from exactprob import Distribution
        >>> print(Distribution("1/3|a> + 2/3|b>").decimal(3))
        0.333|a> + 0.667|b>
        """
        return textbook_decimal(self, places, notation) or self._shown().decimal(places)

    def plot(self, ax: Any = None, *, over: Any = None, **options: Any) -> Any:
        """Bars marked with their values, a heat map of a joint, or curves against the one symbol.

        It draws on matplotlib Axes, new ones by default, and returns them. ``over`` is the range
        of the symbol, and ``table=False`` gives a joint as bars.
        """
        shown = self._shown()._replace(state=self._state())
        return shown.plot(ax, over, lambda values: self.subs(values)._weights.listed(), options)

    def to_dict(self) -> dict[Outcome, Expr]:
        """Every outcome with its weight, zeros included."""
        return dict(self.items(zeros=True))

    def to_matrix(self) -> sympy.Matrix:
        """The weights as a sympy row, in the order of ``outcomes``.

        >>> from exactprob import Multiset
        >>> Multiset("9|H> + 0|E> + 1/2|T>").to_matrix()
        Matrix([[9, 0, 1/2]])
        """
        with waiting("converting"):
            return sympy.Matrix(1, len(self._space), [w for _, w in self.items(zeros=True)])

    def to_frame(
        self, backend: str = "pandas", weight: str = "weight", floats: bool = False
    ) -> Any:
        """A dataframe with a row for each outcome: a column for each axis, and the ``weight``.

        Weights are integers if all are, and otherwise exact text, unless ``floats`` is asked for.
        """
        return kets_frame(self._state(), backend, weight, floats)


declare(Weighted, Kind.WEIGHTS)
nested_text.register(Weighted, str)


def _scalar(r: object, conditions: Conditions, role: str) -> tuple[Scalar, Conditions]:
    reader = Reader(conditions)
    return reader.nonnegative(r, role), reader.ledger.close()
