"""The parts of a channel, and how they are compared and substituted in."""

from __future__ import annotations

from typing import NamedTuple

from exactprob.core.gaps import Gaps, both
from exactprob.errors import ZeroProbabilityError
from exactprob.spaces.outcomes import key_of
from exactprob.spaces.relabelling import conflict, relabelled
from exactprob.spaces.space import Space
from exactprob.spaces.states import State, same_weights
from exactprob.weights.conditions.ledger import ALWAYS, Conditions
from exactprob.weights.conditions.substitution import Substitution, substituted
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.scalars.expressions.from_sympy import Evaluator


class Rows(NamedTuple):
    """A row of weights on the codomain for each outcome of the domain, but for the gaps."""

    domain: Space
    codomain: Space
    matrix: Matrix
    conditions: Conditions
    gaps: Gaps

    def defined(self) -> list[int]:
        """The positions that have a row."""
        return [i for i in range(len(self.domain)) if i not in self.gaps.undefined]

    def state(self, i: int) -> State:
        """One row, without what it alone assumes."""
        return State(self.codomain, self.matrix.row(i), self.conditions)

    def arranged(self, domain: Space, codomain: Space) -> Rows:
        """The same rows, on the same outcomes in another order."""
        matrix, gaps = codomain.adopt_columns(self.matrix, self.codomain, None), self.gaps
        if order := domain.order_in(self.domain):
            matrix, gaps = matrix.reordered(order), Gaps.of(gaps.need((i,)) for i in order)
        return Rows(domain, codomain, matrix, self.conditions, gaps)

    def substituted(self, by: Substitution) -> Rows:
        """The rows with values put in for the symbols in their weights."""
        evaluator = by.under(self.conditions)
        rows: list[Vector] = []
        needs: list[Conditions | None] = []
        for i, row in enumerate(self.matrix.rows()):
            own = self._row_evaluator(i, by, evaluator)
            rows.append(Vector.ones(()) if own is None else substituted(row, own))
            needs.append(
                None if own is None else ALWAYS if own is evaluator else own.ledger.close()
            )
        matrix = Matrix.of(rows, len(self.codomain))
        conditions = evaluator.ledger.close()
        return Rows(self.domain, self.codomain, matrix, conditions, Gaps.of(needs))

    def relabelled(self, by: Substitution, conditions: Conditions) -> Rows:
        """The rows with values put in for the symbols in their outcomes."""
        domain, places = relabelled(self.domain, by)
        codomain, columns = relabelled(self.codomain, by)
        rows = [row.reindexed(columns) for row in self.matrix.rows()]
        first: dict[int, int] = {}
        needs: dict[int, Conditions | None] = {}
        for i, place in enumerate(places):
            if not rows[first.setdefault(place, i)].equals(rows[i]):
                raise conflict(self.domain, first[place], i, by, "rows")
            needs[place] = both(needs.get(place, ALWAYS), self.gaps.need((i,)))
        matrix = Matrix.of([rows[i] for i in first.values()], len(codomain))
        return Rows(domain, codomain, matrix, conditions, Gaps.of(needs.values()))

    def _row_evaluator(self, i: int, by: Substitution, shared: Evaluator) -> Evaluator | None:
        """A row whose own guard fails becomes undefined, and the other rows remain."""
        if i not in self.gaps.guards:
            return None if i in self.gaps.undefined else shared
        try:
            return by.under(self.gaps.guards[i])
        except ZeroProbabilityError:
            return None

    def equals(self, other: Rows) -> bool:
        """Whether the same outcomes have rows, and those are equal."""
        mine, theirs = self.defined(), other.domain.aligned(self.domain)
        if len(mine) != len(other.domain) - len(other.gaps.undefined):
            return False
        moved = self.codomain.adopt_columns(other.matrix, other.codomain, None)
        for i in mine:
            j = other.domain.index.get(key_of(theirs[i]))
            if j is None or j in other.gaps.undefined:
                return False
            row = moved.row(j)
            if moved is not other.matrix and len(row.entries) < len(other.matrix.row(j).entries):
                return False  # the other row has weight outside this codomain
            if not same_weights(self.codomain, self.matrix.row(i), self.codomain, row):
                return False
        return True
