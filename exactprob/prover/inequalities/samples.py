"""Small random instances in floats, on which the search drops the gaps that are negative.

They only save time. No proof rests on them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import product
from math import log, prod
from random import Random

from exactprob.prover.algebra.formulas import Fact, Formula, Op
from exactprob.prover.algebra.indices import Index, Indices

At = Mapping[Index, int]

_TINY = 1e-9
_OPERATIONS: dict[Op, Callable[[list[float]], float]] = {
    Op.PLUS: lambda parts: total if abs(total := sum(parts)) > _TINY * max(map(abs, parts)) else 0,
    Op.TIMES: prod,
    Op.INVERSE: lambda parts: parts[0] and 1 / parts[0],
    Op.ABSOLUTE: lambda parts: abs(parts[0]),
    Op.NONZERO: lambda parts: parts[0] != 0,
    Op.NONNEGATIVE: lambda parts: parts[0] >= 0,
    Op.LOG: lambda parts: parts[0] and log(abs(parts[0])),
    Op.POWER: lambda parts: (abs(parts[0]) if parts[1] % 1 else parts[0]) ** parts[1],
}


class Sample:
    """Sets of two members, with each weight, function and element drawn when it is first read."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._zeros, self._most = (0.25 if seed % 4 == 3 else 0), (3 if seed % 3 == 2 else 1)
        self._rows: dict[tuple[str, tuple[int, ...]], dict[tuple[int, ...], float]] = {}
        self._elements: dict[tuple[str, tuple[int, ...]], int] = {}
        self._met: dict[Fact, bool] = {}

    def meets(self, facts: Iterable[Fact]) -> bool:
        """Whether some facts hold here."""
        return all(map(self._meets, facts))

    def refutes(self, gap: Formula) -> bool:
        """Whether a gap is negative here."""
        with suppress(ArithmeticError, LookupError):
            return self._value(gap, {}) < -_TINY
        return False

    def _meets(self, fact: Fact) -> bool:
        if fact not in self._met:
            self._met[fact] = False
            with suppress(ArithmeticError, LookupError):
                points = _points(fact.variables, {})
                asked = (x for x in points if all(self._value(p, x) for p in fact.premises))
                values = (self._value(fact.formula, x) for x in asked)
                self._met[fact] = all(v != 0 if fact.nonzero else v >= 0 for v in values)
        return self._met[fact]

    def _value(self, formula: Formula, at: At) -> float:
        op = formula.op
        if formula.binds:
            terms = (self._value(formula.operands[0], x) for x in _points(formula.indices, at))
            return _OPERATIONS[Op.PLUS if op is Op.SUM else Op.TIMES](list(terms))
        if formula.operands:
            return _OPERATIONS[op]([self._value(operand, at) for operand in formula.operands])
        x = tuple(self._element(index, at) for index in formula.indices)
        if op is Op.NAMED:
            return self._value(
                formula.data.body, dict(zip(formula.data.parameters, x, strict=True))
            )
        if op is Op.ENTRY:
            return self._weight(formula, x)
        return float(x[0] == x[1] if op is Op.SAME else formula.data or 0)

    def _element(self, index: Index, at: At) -> int:
        if index in at:
            return at[index]
        name = index.function.key if index.function else index
        key = name, tuple(self._element(argument, at) for argument in index.arguments)
        return self._elements.setdefault(key, self._random.randrange(2))

    def _weight(self, entry: Formula, x: tuple[int, ...]) -> float:
        table, random = entry.data, self._random.random
        key = table.key, x[: table.inputs]
        if key not in self._rows:
            outcomes = product(range(2), repeat=len(x) - table.inputs)
            row = {y: (random() >= self._zeros) * self._most * random() ** 2 for y in outcomes}
            if table.totals_one:
                row[max(row, key=row.__getitem__)] += _TINY
            total = sum(row.values()) if table.totals_one else 1
            self._rows[key] = {y: weight / total for y, weight in row.items()}
        return self._rows[key][x[table.inputs :]]


def _points(variables: Indices, at: At) -> Iterator[At]:
    for values in product(range(2), repeat=len(variables)):
        yield {**at, **dict(zip(variables, values, strict=True))}
