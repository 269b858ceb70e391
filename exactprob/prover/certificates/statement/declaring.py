"""The givens of a claim: as the theorem's variables, and under other names in its proof."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from sympy import Symbol

from exactprob.prover.algebra.formulas import Formula, Op, Table
from exactprob.prover.algebra.indices import Index, Indices, Map, Sort, applied
from exactprob.prover.certificates.script import Named, Script, call, components
from exactprob.prover.certificates.spelling import Missing, indicator
from exactprob.prover.certificates.statement.reading import symbol_key
from exactprob.prover.certificates.statement.scopes import Scope
from exactprob.prover.certificates.statement.unfolded import lift
from exactprob.prover.certificates.statement.urns import Urns
from exactprob.prover.certificates.statement.values import (
    Function,
    Outcome,
    Real,
    Rows,
    Shape,
    Subset,
    Weights,
    bare,
)
from exactprob.prover.claims.givens import ROWS, Declaration


class Line(NamedTuple):
    """Some text of the theorem, and the name by which the proof knows it."""

    text: str
    name: str


class Givens:
    """The ``variables`` of a theorem, and what their ``kinds`` say of them."""

    def __init__(self, script: Script, urns: Urns) -> None:
        self._script, self.scope = script, Scope(urns)
        self.variables: list[tuple[str, Line]] = []  # each with its type
        self.kinds: list[Line] = []
        self.sharp: list[str] = []  # the hypotheses that say so
        self.sizes: dict[Table, Line] = {}  # with the hypothesis that each is at least 1
        self._sorts: dict[str, Sort] = {}
        self._in_proof: dict[str, str] = {}

    def declare(self, given: Declaration, unknowns: Sequence[Named]) -> None:
        """Add one given, which the prover knows as some unknowns."""
        if not all(name in self._sorts for space in given.spaces for name in space):
            raise Missing("a rule for a given on multisets that are no draws of one size")
        shapes = [self.scope.shape(self._sorts[name] for name in space) for space in given.spaces]
        match unknowns[0]:
            case Sort() as sort:
                text, name = self._variable(given.name, ": set", "X")
                self._sorts[given.name], self._script.givens[sort] = sort, lambda _: name
                self.scope.shapes[sort] = Shape(text, sort)
                self.scope.givens[given.name] = Subset(self.scope.shapes[sort])
            case Index():
                self._element(given.name, shapes[0], [i for i in unknowns if isinstance(i, Index)])
            case Map():
                maps = [each for each in unknowns if isinstance(each, Map)]
                self._function(given, shapes[0], shapes[1], maps)
            case Table() as table if given.kind == "size":
                text, name = self._variable(given.name, ": nat", "n")
                self._script.givens[table] = lambda _: call("INR", name)
                self._script.signs[table] = lambda _: call("pos_INR", name)
                self.scope.givens[given.name] = Real(
                    call("INR", text), Formula(Op.ENTRY, data=table)
                )
                self.sizes[table] = Line(text, self._kind(f"(1 <= {text})%nat"))
                self.scope.tables[table] = given.name
                self.scope.urns.add_size(table, text, name)
            case Table() as table:
                self._table(given, table, shapes)
        for sort, shape in self.scope.urns.new_shapes(self.scope.shapes).items():
            self._sorts[sort.name], self.scope.shapes[sort] = sort, shape
            self.scope.givens[sort.name] = Subset(shape)

    def symbol(self, symbol: Symbol, table: Table) -> None:
        """Add a free symbol."""
        self._table(Declaration("scalar", symbol.name, ()), table, [], symbol_key(symbol))

    def in_proof(self, text: str) -> str:
        """Some text of the theorem, with the names that the proof has for the givens."""
        return re.sub(r"[\w']+", lambda word: self._in_proof.get(word[0], word[0]), text)

    def _variable(self, given: str, kind: str, letter: str) -> Line:
        line = Line(self.scope.named(given), self._script.new(letter))
        self.variables.append((kind, line))
        self._in_proof[line.text] = line.name
        return line

    def _kind(self, text: str) -> str:
        self.kinds.append(Line(text, self._script.new("H")))
        return self.kinds[-1].name

    def _element(self, given: str, shape: Shape, indices: Sequence[Index]) -> None:
        texts = []
        for index, factor in zip(indices, shape.factors, strict=True):
            text, name = self._variable(index.name, f": {factor.text}", "e")
            self._script.givens[index] = partial(_constant, name)
            self.scope.givens[index.name] = Outcome(factor, (text,), (index,), True)
            texts.append(text)
        self.scope.givens[given] = Outcome(shape, tuple(texts), tuple(indices), len(texts) == 1)

    def _function(
        self, given: Declaration, domain: Shape, codomain: Shape, maps: Sequence[Map]
    ) -> None:
        is_channel, width = given.kind == "channel", len(maps)
        kind = f": {bare(domain.text)} -> {bare(codomain.text)}"
        text, name = self._variable(given.name + "_function" * is_channel, kind, "f")

        def parts(value: str) -> list[str]:
            return components(value, width)

        def at(chosen: Sequence[Map], x: Indices) -> Indices:
            return tuple(applied(f, x) for f in chosen)

        for place, (f, factor) in enumerate(zip(maps, codomain.factors, strict=True)):
            pick = partial(_picked, parts, place)
            self._script.givens[f] = partial(_of_point, pick, name, domain)
            one = Function(text, domain, factor, partial(at, [f]), pick if width > 1 else None)
            self.scope.givens[f.name] = self.scope.functions[f.name] = one
        whole = Function(text, domain, codomain, partial(at, maps), parts if width > 1 else None)
        if is_channel:
            channel = self._variable(given.name, f":= lift {text}", "t").text
            self.scope.givens[given.name] = Rows(channel, domain, codomain, lift(whole).at)
        else:
            self.scope.givens[given.name] = whole

    def _table(
        self, given: Declaration, table: Table, shapes: Sequence[Shape], key: str = ""
    ) -> None:
        script, kind = self._script, " -> ".join([*(bare(shape.text) for shape in shapes), "R"])
        text, name = self._variable(given.name, f": {kind}", "t")
        n, has_rows = table.inputs, given.kind in ROWS

        def points(x: Sequence[str]) -> list[str]:
            parts = (x[:n], x[n:])[2 - len(shapes) :]
            return [shape.point(part) for shape, part in zip(shapes, parts, strict=True)]

        def entry(*indices: Indices) -> Formula:
            found = Formula(Op.ENTRY, indices=sum(indices, ()), data=table)
            return indicator(found) if "sharp" in given.traits else found

        script.givens[table] = lambda x: call(name, *points(x))
        if not table.signed:
            known = self._kind(f"{given.kind} {text}" if shapes else f"0 <= {text}")
            script.signs[table] = lambda x: call(known, *points(x))
        if table.totals_one:

            def row(x: Sequence[str]) -> str:
                return call(known, shapes[0].point(x[:n])) if has_rows else known

            script.signs[table] = lambda x: call("proj1", row(x), points(x)[-1])
            script.totals[table] = lambda x: call("proj2", row(x))
            script.rows[table] = shapes[0].sorts[:n], shapes[-1].sorts
        if "sharp" in given.traits:
            self.scope.sharp.add(table)
            self.sharp.append(self._kind(f"sharp {text}"))
            self._in_proof[text] = call("support", name)
        self.scope.givens[key or given.name] = (
            Rows(text, shapes[0], shapes[1], entry, table.totals_one)
            if has_rows
            else Weights(text, shapes[0], entry, table.totals_one)
            if shapes
            else Real(text, entry())
        )
        self.scope.tables[table] = key or given.name


def _constant(name: str, _: Sequence[str]) -> str:
    return name


def _picked(parts: Callable[[str], list[str]], place: int, value: str) -> list[str]:
    return [parts(value)[place]]


def _of_point(pick: Callable[[str], list[str]], name: str, domain: Shape, x: Sequence[str]) -> str:
    return pick(call(name, domain.point(x)))[0]
