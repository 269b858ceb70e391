"""Turn what a user gives as the rows of a channel into its parts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from sympy import Symbol

from exactprob.core.gaps import Gaps
from exactprob.core.multisets import Multiset, check_total
from exactprob.core.outcomes import Outcome
from exactprob.core.reading import Reader, ReadKets
from exactprob.core.rows import Rows
from exactprob.core.spaces import Space, SpaceBuilder
from exactprob.core.stored import Stored, is_mapping
from exactprob.display.text import label_text
from exactprob.errors import ParseError, SpaceError, UsageError, WeightError
from exactprob.weights.conditions import ALWAYS, Conditions
from exactprob.weights.limits import limits
from exactprob.weights.matrices import Matrix
from exactprob.weights.vectors import Places, Vector

_UNDEFINED = object()


def read_rows(
    source: Any, codomain: Iterable[Outcome] | None, symbols: Iterable[Symbol], stochastic: bool
) -> tuple[Space, Space, Matrix, Conditions, Gaps]:
    """The domain, codomain, weights, conditions and gaps of a channel."""
    reader = _RowReader(codomain, symbols)
    domain = SpaceBuilder()
    rows: list[Vector] = []
    needs: list[Conditions | None] = []
    for x, row in reader.pairs(source):
        if domain.add(x) < len(rows):
            raise SpaceError(f"there are two rows for {label_text(x, inner=True)}: keep one")
        needs.append(None if row is _UNDEFINED else ALWAYS)
        try:
            rows.append(Vector.ones(()) if row is _UNDEFINED else reader.row(row, stochastic))
        except (WeightError, ParseError, UsageError, SpaceError) as error:
            if type(error).__str__ is not BaseException.__str__:
                raise
            raise type(error)(f"in the row for {label_text(x, inner=True)}, {error}") from None
    axes = source._domain.axes if isinstance(source, Rows) else None
    targets = reader.codomain()
    matrix = Matrix.of(rows, len(targets))
    return domain.space(axes), targets, matrix, reader.ledger.close(), Gaps.of(needs)


class _RowReader(Reader):
    """Reads rows onto one growing codomain."""

    def __init__(self, codomain: Iterable[Outcome] | None, symbols: Iterable[Symbol]) -> None:
        super().__init__(symbols=symbols)
        self._declared = None if codomain is None else Space.of(codomain)
        self._named_space = self._declared if self._declared and self._declared.axes else None
        self._targets, self._entries = SpaceBuilder(), 0
        self._last: tuple[Space | None, Places] = (None, ())
        for y in self._declared or ():
            self._targets.add(y)

    def pairs(self, source: Any) -> Iterable[tuple[Outcome, Any]]:
        if isinstance(source, str):
            rows = self.kets(Multiset).read_rows(source)
            return [(x, _UNDEFINED if row is None else ReadKets(row)) for x, row in rows]
        if isinstance(source, Rows):
            return [(x, _UNDEFINED if x in source.undefined else source[x]) for x in source]
        if isinstance(source, Stored) or not is_mapping(source):
            raise UsageError(
                f"a channel is made from a dict of rows such as {{0: '1/2|H> + 1/2|T>'}}, not "
                f"{source!r:.80}. For a function use Channel.from_function(f, domain)"
            )
        return source.items()  # type: ignore[no-any-return]

    def row(self, source: Any, stochastic: bool) -> Vector:
        if isinstance(source, Stored):
            self.ledger.inherit(source._conditions)
            weights = source._weights.reindexed(self._places(source._space))
        else:
            weights = self.vector(source, self._targets, Multiset)
        if self._declared is not None and max(weights.entries, default=-1) >= len(self._declared):
            self._declared.position(self._targets.space()[max(weights.entries)], "codomain")
        self._entries += len(weights.entries)
        limits.check("entries", self._entries, "this channel")
        if stochastic and not getattr(source, "_totals_one", False):
            check_total(weights, "a channel's row")
        return weights

    def _places(self, space: Space) -> Places:
        if self._last[0] is not space:
            if self._named_space is None and space.axes:
                self._named_space = space
            aligned = space if self._named_space is None else self._named_space.aligned(space)
            self._last = space, [self._targets.add(y) for y in aligned]
        return self._last[1]

    def codomain(self) -> Space:
        space = self._targets.space() if self._declared is None else self._declared
        return space if self._named_space is None else space.named(self._named_space.axes)
