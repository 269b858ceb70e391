"""Turn what a user gives as the rows of a channel into its parts."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from sys import getsizeof
from typing import Any, NamedTuple

from sympy import Expr, Symbol

from exactprob.core.frames import Frame
from exactprob.core.gaps import Gaps
from exactprob.core.multisets import Distribution, Multiset, check_total
from exactprob.core.reading import Reader, ReadKets
from exactprob.core.weighted import Weighted
from exactprob.display.text import label_text
from exactprob.errors import SpaceError, UsageError, located
from exactprob.notation.kets import plain_kets
from exactprob.progress import progress
from exactprob.spaces.axes import Axes
from exactprob.spaces.inputs import (
    Kind,
    kind_of,
    matrix_rows,
    pairs_in,
)
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space, SpaceBuilder
from exactprob.weights.conditions.ledger import ALWAYS, Conditions
from exactprob.weights.limits import limits
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Places, Vector

UNDEFINED = object()

_PLAIN = (str, int, float, Fraction, Expr)
_REMEMBERED = 64  # the weights of a longer row seldom come again


class LabelledRows(NamedTuple):
    """Outcomes with their rows, which may be made as they are read, and may be UNDEFINED."""

    pairs: Iterable[tuple[Outcome, Any]]
    axes: Axes = None


def read_rows(
    source: Any,
    labels: Iterable[Outcome] | None,
    codomain: Iterable[Outcome] | None,
    symbols: Iterable[Symbol],
    stochastic: bool,
) -> tuple[Space, Space, Matrix, Conditions, Gaps]:
    """The domain, codomain, weights, conditions and gaps of a channel."""
    reader = _RowReader(codomain, symbols)
    domain = SpaceBuilder()
    rows: list[Vector] = []
    needs: list[Conditions | None] = []
    pairs, axes = reader.pairs(source, labels, stochastic)
    for x, row in progress(pairs, "rows"):
        if domain.add(x) < len(rows):
            raise SpaceError(f"there are two rows for {label_text(x, inner=True)}: keep one")
        needs.append(None if row is UNDEFINED else ALWAYS)
        with located(partial(_row_name, x), ", "):
            rows.append(Vector.ones(()) if row is UNDEFINED else reader.row(row, stochastic))
    inputs, targets = domain.space(axes), reader.codomain()
    if codomain is None and (ordered := targets.ordered_like(inputs)) is not targets:
        places = list(map(ordered.position, targets))
        rows, targets = [row.reindexed(places) for row in rows], ordered
    return inputs, targets, Matrix.of(rows, len(targets)), reader.ledger.close(), Gaps.of(needs)


def reached_rows(
    step: Callable[[Outcome], Any], start: Outcome, stochastic: bool
) -> tuple[Space, Space, Matrix, Conditions]:
    """The parts of the chain on the states to which weight can flow from one, nearest first."""
    reader = _RowReader(None, ())
    order, rows = [reader.targets.add(start)], []  # the targets include those of weight 0
    places = {order[0]: 0}
    what = f"the chain from {label_text(start, inner=True):.80}"
    remedy = "It may have no end: make the step stay put at some bound"
    for x in progress(map(reader.targets.outcome, order), "states"):
        limits.check("states", len(order), what, remedy, so_far=True)
        limits.check_bits(8 * getsizeof(x), what, len(order), remedy)
        with located(partial(_row_name, x), ", "):
            row = reader.step(step(x), stochastic)
        for i in row.entries:
            if places.setdefault(i, len(order)) == len(order):
                order.append(i)
        rows.append(row.reindexed(places))
    states = reader.codomain().subset(order)
    return states, states, Matrix.of(rows, len(states)), reader.ledger.close()


def _pattern(row: Any) -> tuple[Hashable, Collection[Outcome]]:
    """What a row shares with those of the same weights, and its outcomes, if that is plain."""
    if type(row) is str:
        weights, labels = plain_kets(row)
        return tuple(weights), labels
    if type(row) is dict and all(isinstance(w, _PLAIN) for w in row.values()):
        return (*row.values(), *map(type, row.values())), row
    return None, ()


def _row_name(x: Outcome) -> str:
    return f"in the row for {label_text(x, inner=True)}"


def _in_order(labels: Iterable[Outcome] | None, size: int, option: str) -> Space:
    """The labels of a matrix's rows or columns."""
    if isinstance(labels, (set, frozenset)):
        raise UsageError(f"a set has no order: give {option}= as a list")
    space = Space.of(range(size) if labels is None else labels)
    if len(space) != size:
        raise SpaceError(f"there are {size} to label, but {option}= has {len(space)} outcomes")
    return space


class _RowReader(Reader):
    """Reads rows onto one growing codomain."""

    def __init__(self, codomain: Iterable[Outcome] | None, symbols: Iterable[Symbol]) -> None:
        super().__init__(symbols=symbols)
        self._declared = None if codomain is None else Space.of(codomain)
        self._given = codomain if isinstance(codomain, (set, frozenset)) else self._declared
        self._named_space = self._declared if self._declared and self._declared.axes else None
        self.targets, self._entries = SpaceBuilder(), 0
        self._steps: dict[Hashable, Vector] = {}
        self._last: tuple[Space | None, Places] = (None, ())
        for y in self._declared or ():
            self.targets.add(y)

    def pairs(
        self, source: Any, labels: Iterable[Outcome] | None, stochastic: bool
    ) -> tuple[Iterable[tuple[Outcome, Any]], Axes]:
        """Each outcome of the domain with its row, and the names of the domain's axes."""
        kind = Kind.CHANNEL if isinstance(source, LabelledRows) else kind_of(source)
        if kind in (Kind.MATRIX, Kind.OBSERVATIONS):
            rows = matrix_rows(source)
            domain = _in_order(labels, len(rows), "domain")
            self._check_square(rows, None if labels is None else domain)
            return zip(domain, self._labelled(rows), strict=True), domain.axes
        if labels is not None:
            raise UsageError("domain= labels the rows of a matrix, and these rows have labels")
        if isinstance(source, str):
            read = self.kets(Multiset).read_rows(source)
            return [(x, UNDEFINED if row is None else ReadKets(row)) for x, row in read], None
        if isinstance(source, LabelledRows):
            return source
        if kind is Kind.FRAME and stochastic:
            return self._frame_pairs(source)
        wanted = "rows such as {0: '1/2|H> + 1/2|T>'}"
        if isinstance(source, Weighted):
            raise UsageError(f"expected {wanted}: for a joint table write disintegrate(table)")
        return pairs_in(source, wanted), None

    def _check_square(self, rows: list[Any], domain: Space | None) -> None:
        """Refuse labels for one side of a square matrix that may be meant for both."""
        size, codomain = len(rows), self._declared
        if not rows or kind_of(rows[0]) is not Kind.OBSERVATIONS or len(rows[0]) != size:
            return
        numbers, given = Space.of(range(size)), domain or codomain
        if given is None or (domain and codomain) or numbers.same(given):
            return
        if domain or given == numbers:
            raise UsageError(
                "these labels may be meant for both sides of the square matrix: give domain= and "
                "codomain=, with the same labels for a chain"
            )

    def _labelled(self, rows: list[Any]) -> Iterator[Any]:
        """Rows that list their weights in order, as weights by outcome."""
        columns = None
        for row in rows:
            if kind_of(row) is not Kind.OBSERVATIONS:
                yield row
                continue
            columns = columns or _in_order(self._given, len(row), "codomain")
            if len(row) != len(columns):
                raise SpaceError(
                    f"the rows have {len(columns)} and {len(row)} entries: give all as many"
                )
            yield dict(zip(columns, row, strict=True))

    def _frame_pairs(self, source: Any) -> tuple[Iterable[tuple[Outcome, Any]], Axes]:
        frame = Frame(source)
        (_, *titles), rows = frame.table(stochastic=True)
        if len(Space.of(titles)) < len(titles):
            raise SpaceError("two columns have one label: rename one")
        names = frame.axes()
        if names and self._named_space is None:
            self._named_space = Space((), names[1:])
        pairs = [(x, dict(zip(titles, row, strict=True))) for x, *row in rows]
        return pairs, names and names[:1]

    def row(self, source: Any, stochastic: bool) -> Vector:
        if isinstance(source, Weighted):
            self.ledger.inherit(source._conditions)
            weights = source._weights.listed().reindexed(self._places(source._space))
        else:
            weights = self.vector(source, self.targets, Multiset)
        if self._declared is not None and max(weights.entries, default=-1) >= len(self._declared):
            self._declared.position(self.targets.space()[max(weights.entries)], "codomain")
        self._entries += len(weights.entries)
        limits.check("entries", self._entries, "this channel", so_far=True)
        if stochastic and not isinstance(source, Distribution):
            check_total(weights, "a channel's row")
        return weights

    def step(self, source: Any, stochastic: bool) -> Vector:
        """A row of a chain, which mostly has the weights of an earlier one on other states."""
        key, labels = _pattern(source)
        if not 0 < len(labels) <= _REMEMBERED:
            return self.row(source, stochastic)
        known = self._steps.get(key)
        places = dict.fromkeys(map(self.targets.add, labels))
        if known is None or len(places) < len(labels):
            row = self.row(source, stochastic)
            if len(row.entries) == len(labels):
                self._steps[key] = row
            return row
        self._entries += len(places)
        limits.check("entries", self._entries, "this channel", so_far=True)
        entries = dict(zip(places, known.entries.values(), strict=True))
        return Vector(entries, known.divisor, known.integral)

    def _places(self, space: Space) -> Places:
        if self._last[0] is not space:
            if self._named_space is None and space.axes:
                self._named_space = space
            aligned = space if self._named_space is None else self._named_space.aligned(space)
            self._last = space, [self.targets.add(y) for y in aligned]
        return self._last[1]

    def codomain(self) -> Space:
        space = self.targets.space() if self._declared is None else self._declared
        return space if self._named_space is None else space.named(self._named_space.axes)
