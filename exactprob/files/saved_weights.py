"""Weights and side conditions in a saved file."""

from __future__ import annotations

from typing import Any

from sympy import Expr, Mul

from exactprob.core.reading import short_text
from exactprob.errors import ParseError, WeightError
from exactprob.files.codecs import Record
from exactprob.files.saved_expressions import (
    TreeReader,
    TreeWriter,
    expect,
    number_from,
    number_json,
)
from exactprob.weights.conditions.ledger import (
    ALWAYS,
    NONNEGATIVE,
    NONZERO,
    Conditions,
    Ledger,
    with_symbols,
)
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import RATIONAL, Scalar, bit_size, is_integer, product
from exactprob.weights.scalars.exponentiation import power_of_numbers
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.to_sympy import LongExponent, to_display
from exactprob.weights.scalars.operations import divide
from exactprob.weights.scalars.signs import evident_sign


def weight_json(w: Scalar, trees: TreeWriter) -> Any:
    """A scalar as a number or a tree, with long powers left as powers."""
    if isinstance(w, RATIONAL):
        return number_json(w.numerator, w.denominator)
    return trees.tree(to_display(w))


def vector_record(vector: Vector, trees: TreeWriter) -> Record:
    """``weights``, with the positions that they stand ``at`` and the divisor they are ``over``."""
    positions = sorted(vector.entries)
    record: Record = {"weights": [weight_json(vector.entries[i], trees) for i in positions]}
    if positions and positions[-1] >= len(positions):
        record["at"] = positions
    if vector.divisor != 1:
        record["over"] = weight_json(vector.divisor, trees)
    return record


def conditions_record(conditions: Conditions, trees: TreeWriter) -> Record:
    """The ``symbols`` of a value and the ``conditions`` on them, where it has any."""
    record = {
        "symbols": [trees.tree(symbol) for symbol in conditions.symbols.values()],
        "conditions": [[weight_json(w, trees), relation, 0] for relation, w in conditions.facts()],
    }
    return {key: listed for key, listed in record.items() if listed}


class SavedWeights(Evaluator):
    """Reads the weights of one record, under the conditions that it states.

    What the arithmetic assumes on the way follows from those conditions, and is not added.
    """

    def __init__(self, record: Record, trees: TreeReader) -> None:
        super().__init__(Ledger())
        self._trees = trees
        self._stated = self.stated(record)

    def stated(self, record: Record) -> Conditions:
        """The conditions that a record lists."""
        if "symbols" not in record and "conditions" not in record:
            return ALWAYS
        own = Ledger()
        for tree in expect(record.get("symbols", []), list):
            symbol = self._trees.expression(tree)
            if not symbol.is_Symbol:
                raise ParseError(f"expected a symbol, not {tree!r:.60}")
            own.meet([symbol])
        for tree, relation, zero in expect(record.get("conditions", []), list):
            if relation not in (NONNEGATIVE, NONZERO) or zero != 0:
                raise ParseError(f"a condition ends in >= 0 or != 0, not {relation} {zero}")
            w = self.weight(tree)
            if not (own.assume(relation, w) and self.ledger.assume(relation, w)):
                raise WeightError(f"the condition {short_text(w)} {relation} 0 is false")
        return own.close()

    def conditions(self) -> Conditions:
        """The record's conditions, with every symbol that was read."""
        if not self.ledger.symbols:
            return self._stated
        symbols = with_symbols(dict(self._stated.symbols), self.ledger.symbols.values())
        return Conditions(self._stated.facts(), symbols)

    def weight(self, found: Any) -> Scalar:
        """The scalar that ``weight_json`` wrote."""
        if type(found) is not list:
            return number_from(found)
        return self.value(self._trees.expression(found))

    def vector(self, record: Record, size: int) -> Vector:
        """The weights that ``vector_record`` wrote, for a space of this size."""
        weights = list(map(self.weight, expect(record["weights"], list)))
        positions = expect(record["at"], list) if "at" in record else range(len(weights))
        entries = dict(zip(positions, weights, strict=True))
        if len(entries) < len(weights) or not all(
            type(i) is int and 0 <= i < size for i in entries
        ):
            raise ParseError(f"the weights are not at distinct places among {size} outcomes")
        divisor = self.divisor(self.weight(record.get("over", 1)))
        sign = _sign(divisor)
        for w in weights:
            if _sign(w) * sign < 0:
                raise WeightError(f"the weight {short_text(divide(w, divisor))} is negative")
        return Vector.of(entries, divisor)

    def expression(self, e: Expr, depth: int = 0) -> Scalar:
        """As for any expression, but powers that were left unexpanded stay so."""
        if not (e.is_Mul or e.is_Pow) or not any(map(_is_long, Mul.make_args(e))):
            return super().expression(e, depth)
        powers, others = [], []
        for factor in Mul.make_args(e):
            n = self.expression(factor.exp, depth + 1) if _is_long(factor) else None
            if is_integer(n):
                limits.check("degree", bit_size(n), "the logarithm of this exponent")
                powers.append((factor.base.p, int(n.numerator)))  # type: ignore[union-attr]
            else:
                others.append(super().expression(factor, depth + 1))
        return product([power_of_numbers(powers), *others])


def _is_long(e: Expr) -> bool:
    return bool(e.is_Pow and e.base.is_Integer and e.base.p > 1 and e.exp.has(LongExponent))


def _sign(w: Scalar) -> int:
    """1 or -1 where that is evident, and otherwise 0."""
    if isinstance(w, RATIONAL):
        return 1 if w > 0 else -1 if w else 0
    sign, strict = evident_sign(w)
    return sign * strict
