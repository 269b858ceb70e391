"""Multisets as outcomes: the member of a set of draws that a claim is handed, or computes."""

from __future__ import annotations

from typing import Any

from sympy import Expr

from exactprob.core import internal
from exactprob.core.multisets import Multiset
from exactprob.core.weighted import Binary
from exactprob.display.text import nested_text
from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import Truth, Unknown
from exactprob.prover.abstract.spaces import AbstractSpace, index_of, indices_of, member_of, whole
from exactprob.prover.abstract.vectors import AbstractVector, Sorts, abstract, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.indices import Index, Indices, Map, applied, placeholder, serial
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import Term
from exactprob.prover.induction.draw_sets import Counted, Draws, Sized
from exactprob.prover.induction.sizes import polynomial_of, sizes_of
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Member, Space
from exactprob.weights.interface import Position

_WHOLE = (Op.PLUS, Op.TIMES, Op.SUM)  # these keep whole numbers whole
_OUTSIDE = 10**6  # a height that no binder has


class Sets:
    """The sets of draws and of sequences in one run, each of which is made once."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.made: dict[tuple[bool, Sorts, Expr], Any] = {}
        self.partial: set[Sorts] = set()  # the colours of which some multiset knows only a part
        self.computed: dict[Map, Counted] = {}
        self._maps: dict[tuple[Sorts, Term], Map] = {}

    def draws(self, colours: Sorts, size: Expr) -> Draws:
        """M[K](X)."""
        if (False, colours, size) not in self.made:
            self.made[False, colours, size] = Draws(self._run, colours, size)
        return self.made[False, colours, size]  # type: ignore[no-any-return]

    def sequences(self, colours: Sorts, size: Expr) -> Sized:
        """X^K."""
        if (True, colours, size) not in self.made:
            self.made[True, colours, size] = Sized(self._run, colours, size, "{X}^({K})")
        return self.made[True, colours, size]  # type: ignore[no-any-return]

    def colours(self, space: Space) -> Sorts:
        """The sets that some multisets are on, given the outcomes that they know."""
        if not isinstance(space, AbstractSpace) or space.axes:
            self._run.stop("it has multisets as outcomes, on particular outcomes or on named axes")
        if space.is_open:
            self.partial.add(space.sorts)
        return space.sorts

    def member(self, weights: AbstractVector) -> Index:
        """The multiset with some weights, as a function of the variables in them."""
        x = variables(weights.sorts)
        body = weights(x)
        free = (v for v in body.free if not v.function and v not in x)
        arguments = tuple(sorted(free, key=lambda v: (v.sort.key, v)))
        places = {v: placeholder(v.sort, _OUTSIDE, i) for i, v in enumerate(arguments + x)}
        algebra = Normaliser([], self._run.tick)
        key = tuple(v.sort for v in places), algebra.reduce(body.at(places)).term
        if key not in self._maps:
            total = algebra.reduce(formulas.sum_over(x, body)).term
            size = polynomial_of(total, sizes_of(self._run)) if self._is_whole(body) else None
            where = (
                Counted(self._run, weights.sorts, "M")
                if size is None
                else self.draws(weights.sorts, size)
            )
            self._maps[key] = Map(serial(), f"m{len(self._maps) + 1}", where.sort)
            self.computed[self._maps[key]] = where
            where.values[self._maps[key]] = arguments + x, body
        return applied(self._maps[key], arguments)

    def _is_whole(self, formula: Formula) -> bool:
        if formula.op is Op.ENTRY:
            counts = (each.counts for each in self.made.values())
            return formula.data in sizes_of(self._run) or formula.data in counts
        if formula.op is Op.NUMBER:
            return bool(formula.data >= 0 and formula.data.denominator == 1)
        if formula.op in _WHOLE:
            return all(map(self._is_whole, formula.operands))
        return formula.op in (Op.SAME, Op.NONZERO)


class Draw(Unknown, Multiset, Member):  # type: ignore[misc]
    """A multiset that is also an outcome. As for an element, ``a == b`` is 1 or 0."""

    place: Index | None = None  # None for one that is computed from another

    @property
    def run(self) -> Run:  # type: ignore[override]
        """The run that it belongs to."""
        return abstract(internal.any_weights(self)).run

    def single_space(self, outcome: Outcome) -> AbstractSpace:
        return AbstractSpace(AbstractVector.point(self.run, indices_of(self.run, outcome)))

    def _binary(self, operation: Binary, other: object) -> Draw:
        result = super()._binary(operation, other)
        return internal.make_kets(Draw, result.outcomes, internal.any_weights(result))

    def get(self, outcome: Outcome, default: Any = 0) -> Expr:
        if self.place is None or type(default) is not int or default:
            self._looked_at()
        return self[outcome]

    def _depth(self) -> int:
        return 1

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Draw) or self.place is None or other.place is None:
            self._looked_at()
        if self.place.sort != other.place.sort:
            self._looked_at()
        return Truth(self.run, formulas.same((self.place,), (other.place,)))

    __hash__ = Unknown.__hash__


nested_text.register(Draw, lambda draw: draw.place.name if draw.place else "")


class Around(AbstractSpace):
    """Some set that has each outcome with a weight.

    The calculator lists impossible draws only while they are few, so no more is known of the
    outcomes of a draw. That an outcome is listed is no condition: one that is not has no weight.
    """

    def __init__(self, run: Run, x: Indices, y: Indices, weight: Formula) -> None:
        """The set has each y that has a weight for some x."""
        outer = tuple(sorted(v for v in weight.free if not (v.function or v.name or v in x + y)))
        listed = Formula(Op.ENTRY, indices=outer + y, data=Table(serial(), "listed", len(outer)))
        super().__init__(AbstractVector(run, y, formulas.nonzero(listed)))
        run.facts.append(Fact(listed, outer + x + y, (weight,), granted=True))

    def position(self, outcome: Outcome, role: str = "") -> Position:
        return indices_of(self.run, outcome)

    def _within(self, weights: AbstractVector) -> Fact:
        return Fact(formulas.ONE)


def around(weights: AbstractVector) -> Around:
    """Some set that has the support of some weights."""
    y = variables(weights.sorts)
    return Around(weights.run, (), y, weights(y))


@member_of.register
def _draw(where: Counted, run: Run, index: Index) -> Draw:
    if type(where) is Sized:
        run.stop("it takes apart a sequence of unknown length")
    weights = AbstractVector.of(run, where.colours, lambda x: where.count(index, x))
    partial = where.colours in run.part(Sets).partial
    draw = internal.make_kets(
        Draw, around(weights) if partial else whole(run, where.colours), weights
    )
    draw.place = index
    return draw


@index_of.register
def _index(outcome: Multiset, run: Run) -> Index:
    if isinstance(outcome, Draw) and outcome.place is not None:
        return outcome.place
    weights = abstract(internal.any_weights(outcome))
    run.part(Sets).colours(outcome.outcomes)
    return run.part(Sets).member(weights)
