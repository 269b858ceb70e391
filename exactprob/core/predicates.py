"""Predicates: functions from outcomes to weights ≥ 0, used as evidence."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from typing import TYPE_CHECKING, Any

from sympy import Symbol

from exactprob.core.addends import missing_part, postponed
from exactprob.core.habits import refusal
from exactprob.core.presenting import ShownKets
from exactprob.core.reading import Reader, short_text
from exactprob.core.weighted import Binary, Unary, Weighted, added
from exactprob.display.text import label_text
from exactprob.errors import SpaceError, UsageError, WeightError
from exactprob.progress import waiting_if
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.inputs import (
    Kind,
    kind_of,
    misplaced,
)
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.spaces.states import State
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, Ledger
from exactprob.weights.conditions.substitution import Substitution, assume_nonnegative, substituted
from exactprob.weights.interface import VectorLike
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, Scalar

_ELSEWHERE = Space(("any other outcome",))
_NOTHING = Vector.ones(())


class Predicate(Weighted):
    """A weight ≥ 0 for each outcome, from a dict, ket text, a set or a function.

    An outcome that is not mentioned has weight 0, so ``~p`` gives it weight 1. The label ``...``
    stands for all such outcomes. With ``outcomes``, the predicate is known on those alone.

    >>> Predicate({"H": "4/5", "T": "1/5"})
    4/5|H> + 1/5|T>
    >>> ~Predicate({"H"})
    0|H> + 1|...>
    >>> ~Predicate(lambda n: n > 1, outcomes=range(3))
    1|0> + 1|1> + 0|2>
    """

    # The weight of every outcome outside the space, as a vector on _ELSEWHERE; None if unknown.
    __slots__ = ("_beyond",)
    _beyond: VectorLike | None

    _adds_up = False

    def __init__(
        self,
        weights: Any,
        outcomes: Iterable[Outcome] | None = None,
        axes: str | Iterable[str] | None = None,
        symbols: Iterable[Symbol] = (),
    ) -> None:
        space = None if outcomes is None else Space.of(outcomes)
        if space is not None and axes is not None:
            space, axes = space.named(axes), None
        given = _read(weights, space, None, Reader(symbols=symbols, truths=True))
        self._space = given._space if space is None else space
        self._weights = given._on(self._space, "the predicate speaks of {}, which is not among")
        self._conditions, self._reader = given._conditions, None
        given._check_covers(self._space, self._space.ones)
        self._beyond = _beyond(given) if space is None else None
        if axes is not None:
            self._space = self._space.named(axes)

    @classmethod
    def _make(
        cls,
        space: Space,
        weights: VectorLike,
        conditions: Conditions = ALWAYS,
        beyond: VectorLike | None = _NOTHING,
    ) -> Predicate:
        value = object.__new__(cls)
        value._space, value._weights, value._conditions = space, weights, conditions
        value._reader, value._beyond = None, beyond
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return self._make, (self._space, self._weights, self._conditions, self._beyond)

    def _like(self, space: Space, weights: VectorLike, conditions: Conditions) -> Predicate:
        return self._make(space, weights, conditions, self._beyond)

    def _on(self, space: Space, complaint: str | None = None) -> VectorLike:
        weights = super()._on(space, complaint)
        if self._beyond is None or _is_zero(self._beyond):
            return weights
        lacking = space.lacking_in(self._space)
        return weights.plus(Vector.ones(lacking).scaled(self._beyond.at(0))) if lacking else weights

    def _check_covers(self, space: Space, where: Callable[[], VectorLike]) -> None:
        if self._beyond is None and (lacking := space.lacking_in(self._space)):
            for i in filter(where().listed().positions().__contains__, lacking):
                raise SpaceError(
                    f"there is weight on {label_text(space[i], inner=True)}, but the predicate is "
                    f"known only on {self._space}: add that outcome to its outcomes= or to the "
                    "factors of its tensor, or give the channel that it came from a row there"
                )

    def _unary(self, operation: Unary, conditions: Conditions) -> Predicate:
        ledger = Ledger(conditions)
        weights = operation(self._weights, self._space, ledger)
        beyond = self._beyond
        if beyond is not None and self._space.is_open:
            beyond = operation(beyond, _ELSEWHERE, ledger)
        return self._make(self._space, weights, ledger.close(), beyond)

    def _binary(self, operation: Binary, other: object) -> Predicate:
        if operation is added and isinstance(other, Predicate):
            bounded = _is_zero(self._beyond) and _is_zero(other._beyond)
            if bounded and (later := postponed(Predicate, self, other)) is not None:
                later._beyond = _NOTHING
                return later
        operand = as_predicate(other, self._space)
        mine, theirs = self._beyond, _beyond(operand)
        parts = self._pointwise(operation, operand)
        return self._make(
            *parts, None if mine is None or theirs is None else operation(mine, theirs)
        )

    def times(self, other: object) -> Predicate:
        """``p & q``: the pointwise product."""
        operand = as_predicate(other, self._space)
        result: Predicate = super().times(operand)
        if _is_zero(self._beyond) or _is_zero(_beyond(operand)):
            result._beyond = _NOTHING
        return result

    __and__ = __rand__ = times

    def _shown(self) -> ShownKets:
        if self._beyond is None or _is_zero(self._beyond):
            return ShownKets(self._state(), False, zeros=True)
        space = Space((*self._space, ...))
        return ShownKets(State(space, self._on(space).listed(), self._conditions), False, True)

    def _substituted(self, by: Substitution) -> Predicate:
        result = super()._substituted(by)
        if self._beyond is not None:
            result._beyond = substituted(self._beyond.listed(), by.under(self._conditions))
        return result

    def tensor(self, other: Weighted | Set[Outcome]) -> Predicate:
        """``p @ q``: the predicate on pairs that multiplies the two weights."""
        operand = Predicate(other) if isinstance(other, Set) else other
        parts = self._beside(operand)
        known = _is_zero(self._beyond) and _is_zero(_beyond(operand))
        return self._make(*parts, _NOTHING if known else None)

    __matmul__ = tensor

    def complement(self) -> Predicate:
        """``~p``: one minus each weight, none of which may pass 1."""
        return self._unary(_complement, self._conditions)

    __invert__ = complement

    def __rsub__(self, one: Any) -> Predicate:
        """``1 - p``: the same as ``~p``."""
        return self.complement() if one == 1 else NotImplemented

    __or__ = refusal(
        "| conditions a distribution, so the distribution goes first: omega | p. "
        "For 'p or q' write ~(~p & ~q)"
    )

    def __eq__(self, other: object) -> bool:
        equal = super().__eq__(other)
        if equal is not True or not isinstance(other, Weighted):
            return equal
        if _is_zero(self._beyond) and _is_zero(_beyond(other)):
            return True
        mine, theirs = self._beyond, _beyond(other)
        if mine is not None and theirs is not None and not mine.listed().equals(theirs.listed()):
            return False
        space = self._space.union(other._space)
        return self._on(space).listed().equals(other._on(space).listed())

    __hash__ = Weighted.__hash__

    if not TYPE_CHECKING:  # or a type checker would accept every name
        __getattr__ = missing_part


def _beyond(value: Weighted) -> VectorLike | None:
    return value._beyond if isinstance(value, Predicate) else _NOTHING


def _is_zero(beyond: VectorLike | None) -> bool:
    return beyond is not None and not beyond.listed().entries


def _complement(weights: VectorLike, space: Space, ledger: Ledger) -> VectorLike:
    def one_minus(w: Scalar) -> Scalar:
        if not assume_nonnegative(ONE - w, ledger):
            raise WeightError(
                f"~p needs weights of at most 1, but one is {short_text(w)}: scale p down first"
            )
        return ONE - w

    return weights.map(one_minus, space)


def as_predicate(p: Any, space: Space, where: VectorLike | None = None) -> Weighted:
    """Whatever serves as a predicate on ``space``. A function is asked only ``where`` it counts."""
    return p if isinstance(p, Weighted) else _read(p, space, where, Reader(truths=True))


def evidence(
    p: Any,
    space: Space,
    where: VectorLike | None = None,
    reached: Callable[[], VectorLike] | None = None,
) -> tuple[VectorLike, Conditions]:
    """The weights on ``space`` of whatever serves as a predicate, checked for mistyped labels.

    It has to be known ``where`` there is weight; ``reached`` finds those weights only if needed.
    """
    if isinstance(p, Weighted) and space is p._space:
        return p._weights, p._conditions
    with waiting_if(space.is_large(), "reading the evidence"):
        p = as_predicate(p, space, where)
        if isinstance(p, Predicate) and space is not p._space:
            space.check_nested(p._space)
            p._check_covers(space, reached or (space.ones if where is None else lambda: where))
        return p._on(space), p._conditions


def _read(p: Any, space: Space | None, where: VectorLike | None, reader: Reader) -> Weighted:
    if isinstance(p, Weighted):
        return p
    kind = kind_of(p)
    if kind is Kind.SET:
        members = Space.of(p)
        return Predicate._make(members, members.ones())
    if kind in (Kind.WEIGHTS, Kind.EITHER) or (kind is Kind.TEXT and p.strip() == "0"):
        return _unlisted(*reader.parts(p, Predicate), reader.ledger.close())
    if kind in (Kind.SINGLE, Kind.TEXT):
        hint = ", since == on outcomes gives a bare bool" if isinstance(p, bool) else ""
        x = _as_typed(p)
        raise UsageError(
            f"{p!r:.80} is not a predicate{hint}: give a set of outcomes such as {{{x}}}, "
            f"a function such as lambda x: x == {x}, or a Predicate"
        )
    if kind is not Kind.FUNCTION:
        raise misplaced(p, "a predicate: a set, a function or weights")
    if space is None:
        raise UsageError("a function needs its outcomes: Predicate(f, outcomes=[...])")
    f = on_outcomes(p, space.axes)
    weights = space.tabulate(lambda x: reader.nonnegative(f(x), "the predicate at", x), where)
    return Predicate._make(space, weights, reader.ledger.close(), None)


def _as_typed(outcome: object) -> str:
    """An outcome for an example in a message, or another if it is long or may be no outcome."""
    import json

    text = json.dumps(outcome, ensure_ascii=False) if isinstance(outcome, str) else repr(outcome)
    return '"H"' if isinstance(outcome, bool) or len(text) > 40 else text


def _unlisted(space: Space, weights: Vector, conditions: Conditions) -> Predicate:
    """The predicate for weights in which the label ``...`` stands for every other outcome."""
    if ... not in space.index:
        return Predicate._make(space, weights, conditions)
    rest = space.position(...)
    own = space.subset(i for i in range(len(space)) if i != rest)
    return Predicate._make(
        own, own.adopt(weights, space), conditions, weights.restricted({rest: 0})
    )
