"""One step of EM, for any model whose parameters are tables, in any arithmetic.

The entries of all the tables stand in one list, row after row. The data fall into independent
pieces, and a model says how each piece may have come about.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.display.text import label_text, listing
from exactprob.errors import ZeroProbabilityError
from exactprob.progress import progress
from exactprob.spaces.outcomes import Outcome
from exactprob.weights.balls.exact_or_enclosed import (
    Enclosing,
    Exact,
    Number,
    Size,
    denominator_of,
    is_zero,
)
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar

Arithmetic = Exact | Enclosing
Parameters = list[Number]
Uses = Sequence[tuple[int, Scalar]]  # the positions of some entries, and how often each is used
Ways = Sequence[tuple[Number, Uses]]
State = tuple[str | None, Outcome]  # with the name of its variable, if it needs one
Event = tuple[State, Sequence[State]]  # a state, given others


class Piece(NamedTuple):
    """A part of the data that occurs ``count`` times.

    ``draws`` has, for each table that takes part, the rows that it may use and how often.
    """

    count: Scalar
    draws: Sequence[tuple[Iterable[int], int]]
    hidden: bool
    detail: Any


class Model:
    """Tables to fit, starting from ``start``, of which those ``held`` stay as they are."""

    arguments: dict[str, Any]  # the data and the start, as ``em`` takes them
    notes: list[str]
    conditions: Conditions

    def __init__(self, start: Mapping[str, Channel], held: Iterable[str]) -> None:
        self.start, self.held = dict(start), frozenset(held)
        self.pieces: list[Piece] = []
        self._uses = 0
        self.rows: list[range] = []  # the positions of the entries of each row
        self.rows_of: dict[str, range] = {}  # the numbers of the rows of each table
        size = sum(len(table.domain) * len(internal.columns(table)) for table in start.values())
        limits.check("entries", size, "fitting these tables")
        for name, table in start.items():
            first, width = len(self.rows), len(internal.columns(table))
            for _ in table.domain:
                end = self.rows[-1].stop if self.rows else 0
                self.rows.append(range(end, end + width))
            self.rows_of[name] = range(first, len(self.rows))

    def add_piece(self, piece: Piece, uses: int) -> None:
        """Take on a piece whose explanations use this many entries."""
        self._uses += uses
        limits.check(
            "entries", self._uses, "fitting these data", "Use fewer distinct records", so_far=True
        )
        self.pieces.append(piece)

    def factors(self, parameters: Parameters, arithmetic: Arithmetic) -> Parameters:
        """The numbers that the explanations of all pieces are made of."""
        return parameters

    def explanations(
        self, piece: Piece, factors: Parameters, /, arithmetic: Arithmetic
    ) -> tuple[Number, Ways]:
        """The probability of a piece, and how much of it goes with using which entries."""
        raise NotImplementedError

    def describe(self, piece: Piece) -> str:
        """A piece, for a message."""
        raise NotImplementedError

    def assembled(self, tables: dict[str, Any]) -> dict[str, Any]:
        """What a step offers by name, such as its ``prior``, from its tables."""
        raise NotImplementedError

    def events(self) -> Iterator[Event]:
        """What each entry is the probability of."""
        raise NotImplementedError

    def flattened(self, tables: Mapping[str, Channel]) -> Parameters:
        """The entries of tables on the same spaces as those of the start."""
        return [
            row.at(j)
            for name, start in self.start.items()
            for row in internal.matrix(tables[name]).rows()
            for j in range(len(internal.columns(start)))
        ]

    def explained(
        self, parameters: Parameters, arithmetic: Arithmetic
    ) -> Iterator[tuple[Piece, Number, Ways]]:
        """Each piece, which must be possible, with its ``explanations``."""
        factors = self.factors(parameters, arithmetic)
        for piece in progress(self.pieces, "E-step"):
            probability, ways = self.explanations(piece, factors, arithmetic)
            if is_zero(probability):
                raise ZeroProbabilityError(
                    f"the data have {self.describe(piece)}, to which the starting values give "
                    "probability 0, and EM never moves a zero: start from other values"
                )
            yield piece, probability, ways

    def expectation(
        self, parameters: Parameters, arithmetic: Arithmetic
    ) -> tuple[list[Number], Parameters]:
        """The E-step: the probability of each piece, and how often each entry is expected in use.

        An explanation's weight over the probability is the dagger, equation (14), at the piece.
        """
        probabilities: list[Number] = []
        uses: list[list[Number]] = [[] for _ in parameters]
        for piece, probability, ways in self.explained(parameters, arithmetic):
            probabilities.append(probability)
            count = arithmetic.number(piece.count)
            scale = arithmetic.divide(count, probability)
            for weight, used in (way for way in ways if not is_zero(way[0])):
                share = weight * scale if piece.hidden else count
                for position, times in used:
                    uses[position].append(share if times == 1 else share * arithmetic.number(times))
        return probabilities, [arithmetic.total(some) for some in uses]

    def maximisation(
        self, parameters: Parameters, counts: Parameters, extra: Scalar, arithmetic: Arithmetic
    ) -> Parameters:
        """The M-step: ``ℓ`` of each row of counts, each plus ``extra``.

        A row without counts keeps its entries. Any would maximise, but the next step may use them.
        """
        fitted, extra = list(parameters), arithmetic.number(extra)
        for cells in progress(self.free_rows(), "M-step"):
            row = [counts[i] + extra for i in cells]
            whole = arithmetic.total(row)
            if not is_zero(whole):
                scale = arithmetic.divide(ONE, whole)
                fitted[cells.start : cells.stop] = [w * scale for w in row]
        return fitted

    def unused_rows(self) -> list[str]:
        """A note on the rows that no datum can have used. The zeros decide that for all steps."""
        support = [ONE if w else ZERO for w in self.flattened(self.start)]
        exact, used = Exact(Ledger(self.conditions)), set()
        for _, _, ways in self.explained(support, exact):
            used |= {position for weight, uses in ways if weight for position, _ in uses}
        unused = [row for row in self.free_rows() if used.isdisjoint(row)]
        if not unused:
            return []
        (name, _), given = next(islice(self.events(), unused[0].start, None))
        where = ", ".join(f"{v or 'the class'} = {label_text(x, inner=True)}" for v, x in given)
        return [
            f"no datum bears on {len(unused):,} of the rows, which keep their starting values; "
            f"the first is for {name or 'the channel'}{' given ' * bool(where)}{where}"
        ]

    def free_rows(self) -> list[range]:
        """The rows that are fitted."""
        names = (name for name in self.start if name not in self.held)
        return [self.rows[r] for name in names for r in self.rows_of[name]]

    def piece_sizes(self, parameters: Parameters) -> list[Size]:
        """How long the exact probability of each piece is: each draw brings its denominators."""
        below = [denominator_of(parameters[row.start : row.stop]) for row in self.rows]
        return [
            _sum(
                (size, times)
                for rows, times in piece.draws
                for size in dict(below[r] for r in rows).values()
            )
            for piece in self.pieces
        ]

    def next_size(self, parameters: Parameters) -> Size:
        """How long an entry is after an exact step: it is over all its pieces' probabilities."""
        brought: list[list[tuple[Size, int]]] = [[] for _ in self.rows]
        for piece, size in zip(self.pieces, self.piece_sizes(parameters), strict=True):
            for rows, _ in piece.draws if piece.hidden else ():
                for r in rows:
                    brought[r].append((size, 1))
        return max(map(_sum, brought))


def _sum(sizes: Iterable[tuple[Size, int]]) -> Size:
    bits = degree = 0
    for size, times in sizes:
        bits, degree = bits + size.bits * times, degree + size.degree * times
    return Size(bits, degree)


def inseparable(what: str, rows: Mapping[Outcome, Sequence[Vector]]) -> list[str]:
    """A note for each group of hidden states that start with the same rows."""
    groups: dict[Any, list[Outcome]] = {}
    for state, its in rows.items():
        groups.setdefault(tuple(frozenset(row.scalars().items()) for row in its), []).append(state)
    return [
        f"{what} {listing(group)} start from identical rows, so EM cannot separate them: "
        "start from rows that differ"
        for group in groups.values()
        if len(group) > 1
    ]
