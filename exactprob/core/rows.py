"""What a channel stores, and how its rows are read, compared and substituted."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, TypeVar

from exactprob.core.gaps import NO_GAPS, Gaps, both
from exactprob.core.weighted import Value, same_weights, substituted, weights_hash
from exactprob.display.elements.conditions import SideConditions
from exactprob.display.text import label_text
from exactprob.errors import ZeroProbabilityError
from exactprob.spaces.outcomes import Outcome, key_of
from exactprob.spaces.relabelling import conflict, relabelled
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, join_all
from exactprob.weights.conditions.substitution import Substitution, relations
from exactprob.weights.expressions.from_sympy import Evaluator
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector

R = TypeVar("R", bound="Rows")


class Rows(Value):
    """A row of weights on the codomain for each outcome of the domain."""

    __slots__ = ("_codomain", "_domain", "_gaps", "_last", "_matrix", "_row_needs")
    _domain: Space
    _codomain: Space
    _matrix: Matrix
    _gaps: Gaps
    _last: tuple[int, Any]  # the row read last, so that e(x)[y] for each y converts it once
    _row_needs: Callable[[int], Conditions] | None  # for rows that assume less than the whole

    _row_type: Any

    @classmethod
    def _make(
        cls: type[R],
        domain: Space,
        codomain: Space,
        matrix: Matrix,
        conditions: Conditions = ALWAYS,
        gaps: Gaps = NO_GAPS,
    ) -> R:
        """The value with these parts, which are not checked."""
        value = object.__new__(cls)
        value._fill(domain, codomain, matrix, conditions, gaps)
        return value

    def _fill(
        self, domain: Space, codomain: Space, matrix: Matrix, conditions: Conditions, gaps: Gaps
    ) -> None:
        self._domain, self._codomain, self._matrix = domain, codomain, matrix
        self._conditions, self._gaps, self._last = conditions, gaps, (-1, None)
        self._row_needs = None

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self._domain, self._codomain, self._matrix, self._conditions, self._gaps
        return self._make, parts

    @property
    def domain(self) -> Space:
        """The outcomes that have a row, or would have one if they were possible."""
        return self._domain

    @property
    def codomain(self) -> Space:
        """The outcomes of the rows. Those of a chain stand in the order of its domain."""
        return self._codomain.ordered_like(self._domain)

    def _as_shown(self: R) -> R:
        """The same value, with its columns in the order of ``codomain``."""
        columns = self.codomain
        if columns is self._codomain:
            return self
        matrix = columns.adopt_columns(self._matrix, self._codomain, None)
        return self._make(self._domain, columns, matrix, self._conditions, self._gaps)

    @property
    def undefined(self) -> Space:
        """The outcomes of the domain at which a dagger or a disintegration has no row."""
        return self._domain.subset(sorted(self._gaps.undefined))

    @property
    def conditions(self) -> SideConditions:
        """What the value assumes of its symbols, together with what each row assumes."""
        return SideConditions(relations(join_all([self._conditions, *self._gaps.guards.values()])))

    def named(
        self: R, domain: str | Iterable[str] | None, codomain: str | Iterable[str] | None
    ) -> R:
        """The same rows, with names for the axes of the domain and of the codomain."""
        spaces = self._domain.named(domain), self._codomain.named(codomain)
        return self._make(*spaces, self._matrix, self._conditions, self._gaps)

    def _using(self, rows: Collection[int] | Vector | None = None) -> Conditions:
        """The conditions for using some rows, those where a vector has weight, or all."""
        if self._gaps is NO_GAPS:
            return self._conditions
        used = range(len(self._domain)) if rows is None else rows
        need = self._gaps.need(used)
        if need is None:
            positions = used.entries if isinstance(used, Vector) else used
            x = self._domain[min(self._gaps.undefined.intersection(positions))]
            raise ZeroProbabilityError(
                f"the channel is undefined at {label_text(x, inner=True)}, which has probability "
                "0 in what it was made from: leave that outcome out, or give it some weight there"
            )
        return self._conditions & need

    def _row(self, position: int) -> Any:
        last, row = self._last
        if last != position:
            needs = self._row_needs
            conditions = self._using((position,)) if needs is None else needs(position)
            row = self._row_type._make(self._codomain, self._matrix.row(position), conditions)
            self._last = position, row
        return row

    def __call__(self, *x: Outcome) -> Any:
        """The row at an outcome of the domain."""
        return self[x[0] if len(x) == 1 else x]

    def __getitem__(self, x: Outcome) -> Any:
        return self._row(self._domain.position(x, "channel's domain"))

    def _defined(self) -> Iterator[tuple[int, Outcome]]:
        return ((i, x) for i, x in enumerate(self._domain) if i not in self._gaps.undefined)

    def items(self) -> list[tuple[Outcome, Any]]:
        """Each outcome of the domain that has a row, with that row."""
        if self._gaps is not NO_GAPS or self._row_needs is not None:
            return [(x, self._row(i)) for i, x in self._defined()]
        make, row, codomain = self._row_type._make, self._matrix.row, self._codomain
        return [(x, make(codomain, row(i), self._conditions)) for i, x in enumerate(self._domain)]

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._domain)

    def _substituted(self: R, by: Substitution) -> R:
        evaluator = by.under(self._conditions)
        rows: list[Vector] = []
        needs: list[Conditions | None] = []
        for i, row in enumerate(self._matrix.rows()):
            own = self._row_evaluator(i, by, evaluator)
            rows.append(Vector.ones(()) if own is None else substituted(row, own))
            needs.append(
                None if own is None else ALWAYS if own is evaluator else own.ledger.close()
            )
        matrix = Matrix.of(rows, len(self._codomain))
        conditions = evaluator.ledger.close()
        return self._make(self._domain, self._codomain, matrix, conditions, Gaps.of(needs))

    def _labels(self) -> tuple[Outcome, ...]:
        spaces = self._domain, self._codomain
        return tuple(x for space in spaces if space.is_open for x in space)

    def _relabelled(self: R, by: Substitution, conditions: Conditions) -> R:
        domain, places = relabelled(self._domain, by)
        codomain, columns = relabelled(self._codomain, by)
        rows = [row.reindexed(columns) for row in self._matrix.rows()]
        first: dict[int, int] = {}
        needs: dict[int, Conditions | None] = {}
        for i, place in enumerate(places):
            if not rows[first.setdefault(place, i)].equals(rows[i]):
                raise conflict(self._domain, first[place], i, by, "rows")
            needs[place] = both(needs.get(place, ALWAYS), self._gaps.need((i,)))
        matrix = Matrix.of([rows[i] for i in first.values()], len(codomain))
        return self._make(domain, codomain, matrix, conditions, Gaps.of(needs.values()))

    def _row_evaluator(self, i: int, by: Substitution, shared: Evaluator) -> Evaluator | None:
        """A row whose own guard fails becomes undefined, and the other rows remain."""
        if i not in self._gaps.guards:
            return None if i in self._gaps.undefined else shared
        try:
            return by.under(self._gaps.guards[i])
        except ZeroProbabilityError:
            return None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rows):
            return NotImplemented
        mine, theirs = list(self._defined()), other._domain.aligned(self._domain)
        if len(mine) != len(other._domain) - len(other._gaps.undefined):
            return False
        moved = self._codomain.adopt_columns(other._matrix, other._codomain, None)
        for i, _ in mine:
            j = other._domain.index.get(key_of(theirs[i]))
            if j is None or j in other._gaps.undefined:
                return False
            row = moved.row(j)
            if moved is not other._matrix and len(row.entries) < len(other._matrix.row(j).entries):
                return False  # the other row has weight outside this codomain
            if not same_weights(self._codomain, self._matrix.row(i), self._codomain, row):
                return False
        return True

    def __hash__(self) -> int:
        return hash(
            sum(weights_hash(self._codomain, self._matrix.row(i)) for i, _ in self._defined())
        )
