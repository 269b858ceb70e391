"""Entropy, and how the axes of a joint distribution depend on each other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from sympy import Expr

from exactprob.core.weighted import Stored
from exactprob.errors import SpaceError
from exactprob.notation.expressions import WeightReader
from exactprob.spaces.space import Axis
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.expressions.logarithms import log_sum
from exactprob.weights.linear.vectors import Entries, Places
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.comparing import certain_sign, depends

Group = Axis | Iterable[Axis]


class Dependence(Stored):
    """Information and independence. An argument that names an axis may name several."""

    __slots__ = ()

    def entropy(self, base: Any = None, given: Group = ()) -> Expr:
        """Shannon's entropy, with 0 log 0 = 0: in nats, or with ``base=2`` in bits.

        With ``given`` it is the conditional entropy of the other axes.

        >>> from exactprob import Distribution
        >>> Distribution("1/2|a> + 1/4|b> + 1/4|c>").entropy(base=2)
        3/2
        >>> Distribution("p|H> + (1-p)|T>").entropy()
        -p*log(p) - (1 - p)*log(1 - p)
        """
        scalars = self._weights.scalars()
        below = dict.fromkeys(scalars, ONE)
        if given != ():
            places = self._space.project(self._space.axis_numbers(given))[1]
            marginal = self._weights.reindexed(places)
            below = {i: marginal.at(places[i]) for i in scalars}
        terms = ((w, w, below[i]) for i, w in scalars.items())
        unit, conditions = log_base(base, self._conditions)
        return guarded(-log_sum(terms, unit), conditions)

    def is_independent(
        self,
        a: Group | None = None,
        b: Group | None = None,
        given: Group = (),
        identically: bool = False,
    ) -> bool:
        """Whether two axes are independent, or are so at each value of the ``given`` ones.

        ``b`` defaults to all the other axes. Where the answer depends on a symbol this raises,
        unless ``identically`` asks whether they are independent for every value.

        >>> from exactprob import uniform
        >>> xor = (uniform([0, 1]) @ uniform([0, 1])).map(lambda x, y: (x, y, x ^ y))
        >>> xor.is_independent(0, 1), xor.is_independent(0, 1, given=2)
        (True, False)
        """
        # Where the cells with weight agree, they leave no weight for the other cells to lack.
        ledger, undecided = Ledger(self._conditions), []
        for joint, z, apart in self._cells(a, b, given):
            found = certain_sign(gap := joint * z - apart, ledger)
            if found or (found is None and identically):
                return False
            if found is None:
                undecided.append(gap)
        if undecided:
            remedy = ", or pass identically=True to ask about all values at once"
            raise depends("independence", undecided, remedy)
        return True

    def _cells(self, a: Any, b: Any, given: Group) -> Iterator[tuple[Scalar, Scalar, Scalar]]:
        """For each (x, y, z) with weight, the probabilities P(x,y,z), P(z) and P(x,z) P(y,z)."""
        tables = self._tables(a, b, given)
        for i in {tables[0][0][i]: i for i in self._weights.entries}.values():
            joint, z, xz, yz = (table[places[i]] for places, table in tables)
            yield joint, z, xz * yz

    def _tables(self, a: Any, b: Any, given: Group) -> list[tuple[Places, Entries]]:
        """The marginals on (x, y, z), z, (x, z) and (y, z), with each outcome's place in them."""
        space = self._space
        known = space.axis_numbers(given)
        free = [axis for axis in range(space.width()) if axis not in known]
        if a is None and b is None and len(free) > 2:
            raise SpaceError(f"of the {len(free)} axes, say which two are meant, as in (0, 1)")
        if a is None:
            a, b = (free[:1], None) if b is None else (b, None)
        first = space.axis_numbers(a)
        second = [k for k in free if k not in first] if b is None else space.axis_numbers(b)
        if not first or not second:
            raise SpaceError("two axes are needed to compare: give a joint distribution")
        space.axis_numbers(first + second + known)  # no axis may serve twice
        tables = []
        for axes in first + second + known, known, first + known, second + known:
            places = space.project(axes)[1]
            tables.append((places, self._weights.reindexed(places).scalars()))
        return tables


def log_base(base: Any, conditions: Conditions) -> tuple[Scalar | None, Conditions]:
    """The base of a logarithm as a scalar, or None for e, and the conditions with its own."""
    reader = WeightReader(conditions)
    return None if base is None or base == "e" else reader.weight(base), reader.ledger.close()
