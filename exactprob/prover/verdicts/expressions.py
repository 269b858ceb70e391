"""The term of a claim: what its code built from the givens, as a tree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from exactprob.prover.algebra.indices import Index, Indices


class Expression(NamedTuple):
    """An operation on operands. The operation is named after the library's function or method.

    The leaves hold ``data``: a "given" its name, a "constant" its value and a "variable" its Index.
    A "lambda" has its variables and then its body. A "keyword" has the name of its one operand.
    """

    operation: str
    operands: tuple[Expression, ...] = ()
    data: Any = None

    def parts(self) -> Iterator[Expression]:
        """This and everything in it, from left to right."""
        yield self
        for operand in self.operands:
            yield from operand.parts()

    def variables(self) -> Indices:
        """The variables, free or bound, in the order in which they first occur."""
        return tuple(dict.fromkeys(p.data for p in self.parts() if p.operation == "variable"))

    def moved(self, values: dict[Index, Expression]) -> Expression:
        """This with some variables replaced."""
        if self.operation == "variable":
            return values.get(self.data, self)
        return self._replace(operands=tuple(operand.moved(values) for operand in self.operands))


class Assertion(NamedTuple):
    """What a claim assumes and concludes. Each is a relation, such as "equal" or "AtMost"."""

    hypotheses: tuple[Expression, ...]
    conclusions: tuple[Expression, ...]


def node(operation: str, *operands: Expression) -> Expression:
    """An operation on operands."""
    return Expression(operation, operands)


def given(name: str) -> Expression:
    """The given with a name."""
    return Expression("given", data=name)


def constant(value: object) -> Expression:
    """A number, a label, or a value on particular outcomes."""
    return Expression("constant", data=value)


def element(index: Index) -> Expression:
    """A variable, a given element, or a given function of such."""
    if index.function:
        return at(given(index.name), index.arguments)
    return given(index.name) if index.name else Expression("variable", data=index)


def at(head: Expression, indices: Indices) -> Expression:
    """A weight or a row, at some indices if there are any."""
    return node("at", head, *map(element, indices)) if indices else head
