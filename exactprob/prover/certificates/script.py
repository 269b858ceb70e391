"""The text of one proof: names for its variables and its sums, and its steps.

A proof is a Coq term, as text. That of ``a = a`` is the empty text. Variables are v1, v2, ... and
what a case supposes is h1, h2, ...; a step is stated for all values of those that it mentions.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from fractions import Fraction
from functools import reduce
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.indices import Index, Indices, Map, Sort
from exactprob.prover.certificates.spelling import Mark, Missing, bound_over, inside

Proof = str
Shown = tuple[Formula, Proof]  # a formula, and a proof about it
Named = Sort | Table | Map | Index
Text = Callable[[Sequence[str]], str]  # of something, given that of its arguments

_LOCAL = re.compile(r"\b[vh]\d+\b")
_BOUND = re.compile(r"\b[vhb]\d+\b")
FUNCTIONS = {
    Op.INVERSE: "Rinv",
    Op.ABSOLUTE: "Rabs",
    Op.NONZERO: "nonzero",
    Op.NONNEGATIVE: "nonnegative",
    Op.LOG: "log",
}


def call(head: str, *arguments: object) -> str:
    """An application, in brackets."""
    return f"({head} {' '.join(map(str, arguments))})" if arguments else head


def chain(*proofs: Proof) -> Proof:
    """a = c, from a = b and b = c."""
    return reduce(lambda p, q: call("eq_trans", p, q) if p and q else p or q, proofs, "")


def backwards(proof: Proof) -> Proof:
    """b = a, from a = b."""
    return proof and call("eq_sym", proof)


def carried(lemma: str, equation: Proof, proof: Proof) -> Proof:
    """What holds of b, as said of a, where a = b."""
    return call(lemma, equation, proof) if equation else proof


def arithmetic(statement: str) -> Proof:
    """A proof of a statement about numerals."""
    return f"(ltac:(simpl; lra) : {statement})"


def numeral(value: Fraction | int) -> str:
    """A rational number."""
    if value.denominator != 1:
        return f"({value.numerator} / {value.denominator})"
    return f"({value})" if value < 0 else str(value)


def tuple_of(parts: Sequence[str]) -> str:
    """``(a, b, c)``."""
    return f"({', '.join(parts)})" if parts[1:] else parts[0] if parts else "tt"


def components(value: str, width: int) -> list[str]:
    """The parts of a tuple."""
    if width < 2:
        return [value][:width]
    return [*components(f"(fst {value})", width - 1), f"(snd {value})"]


def operation(formula: Formula, show: Callable[[Formula], str]) -> str:
    """The text of a number, or of an operation whose operands something else shows."""
    op, operands = formula.op, formula.operands
    if op is Op.NUMBER:
        return numeral(formula.data)
    if formula.data is Mark.NEGATED:
        return f"(Ropp {show(operands[1])})"
    if op is Op.POWER:
        return f"({show(operands[0])} ^ {operands[1].data})"
    if op in (Op.PLUS, Op.TIMES):
        return f"({(' + ' if op is Op.PLUS else ' * ').join(map(show, operands))})"
    return call(FUNCTIONS[op], show(operands[0]))


class Kept(NamedTuple):
    """A definition that counts as a table, since only a lemma gives its ``meaning`` as a formula.

    It may be applied to some ``weights`` at each x.
    """

    parameters: Indices
    meaning: Formula
    x: Indices
    weights: Formula | None


class Script:
    """``givens`` has the text of each set, table, function and element, for its arguments."""

    def __init__(self) -> None:
        self.givens: dict[Named, Text] = {}
        self.signs: dict[Table, Text] = {}
        self.totals: dict[Table, Text] = {}
        self.rows: dict[Table, tuple[Sequence[Sort], Sequence[Sort]]] = {}  # of those that total 1
        self.naturals: dict[Sort, str] = {}  # the K of each set of draws or of sequences
        self.kept: dict[Table, Kept] = {}
        self.lines: dict[str, str] = {}  # the tactics that define names, in order
        self.identities: dict[str, str] = {}  # lemmas about numbers, by name
        self._serial = count(1)
        self._variables: dict[Index, str] = {}
        self._types: dict[str, str] = {}
        self._names: dict[str, str] = {}  # by what they stand for
        self._shown: dict[Formula, str] = {}

    def branch(self) -> Script:
        """A script that writes in the same proof, but in which the givens may get other texts."""
        other = copy(self)
        other.givens, other.signs = dict(self.givens), dict(self.signs)
        other.totals, other.rows, other._shown = dict(self.totals), dict(self.rows), {}
        return other

    def new(self, letter: str) -> str:
        """A name that is not yet taken."""
        return f"{letter}{next(self._serial)}"

    def given(self, named: Named, arguments: Indices = ()) -> str:
        """The text of something that the theorem speaks of."""
        if named not in self.givens:
            raise Missing("a rule for a value that the claim does not name")
        return self.givens[named]([self.index(index) for index in arguments])

    def index(self, index: Index) -> str:
        """A variable, an element, or a function of such."""
        if index.function:
            return self.given(index.function, index.arguments)
        if index in self.givens:
            return self.given(index)
        if index not in self._variables:
            self._variables[index] = self.local("v", self.given(index.sort))
        return self._variables[index]

    def sign(self, table: Table, indices: Indices) -> Proof:
        """That a weight of a given is not negative."""
        return self._known(self.signs, table, indices)

    def total(self, table: Table, inputs: Indices) -> Proof:
        """That a row of a given totals 1."""
        return self._known(self.totals, table, inputs)

    def _known(self, proofs: dict[Table, Text], table: Table, indices: Indices) -> Proof:
        if table not in proofs:
            raise Missing("a rule that gives the sign or the total of one of its values")
        return proofs[table]([self.index(index) for index in indices])

    def mentions(self, text: str, local: Index | str) -> bool:
        """Whether a variable, or something supposed, is free in some text."""
        return (self.index(local) if isinstance(local, Index) else local) in _LOCAL.findall(text)

    def local(self, letter: str, kind: str) -> str:
        """A new variable of some type."""
        self._types[name := self.new(letter)] = kind
        return name

    def suppose(self, statement: str) -> Proof:
        """A name for a statement that a case supposes."""
        return self.local("h", statement)

    def set_of(self, bound: Indices) -> str:
        """The set of all values of some variables."""
        return f"({' × '.join(self.given(v.sort) for v in bound) or 'Unit'})"

    def point(self, indices: Indices) -> str:
        """Some indices as one element of that set."""
        return tuple_of([self.index(index) for index in indices])

    def show(self, formula: Formula) -> str:
        """A formula. Each sum and each product goes by a name."""
        if formula not in self._shown:
            self._shown[formula] = self._show(formula)
        return self._shown[formula]

    def _show(self, formula: Formula) -> str:
        op, bound = formula.op, formula.indices
        if op is Op.ENTRY:
            return self.given(formula.data, bound)
        if op is Op.SAME:
            return call("@δ", self.given(bound[0].sort), *map(self.index, bound))
        if not formula.binds:
            return operation(formula, self.show)
        parts = [self.show(part) for part in inside(formula)]
        body = parts[0] if op is Op.SUM or formula.data is Mark.PLAIN else call("pw", *parts)
        for v in reversed(bound):
            body = call("sum" if op is Op.SUM else "product", self.function([v], body))
        return self.posed(body) if bound else body

    def posed(self, text: str) -> str:
        """A name for some text."""
        return self._named("s", text, "pose ({name} := {fun}{text}).")

    def function(
        self, parameters: Iterable[Index | str], body: str, form: str = "fun {} => {}"
    ) -> str:
        """``fun parameters => body``, for variables and for what is supposed."""
        names = [self.index(p) if isinstance(p, Index) else p for p in parameters]
        binders, bound = self._binders(names), {name: self.new("b") for name in names}
        text = f"({form.format(binders, body)})" if names else body
        return _LOCAL.sub(lambda found: bound.get(found[0], found[0]), text)

    def fact(self, fact: Fact) -> str:
        """The statement of a fact."""
        premises = "".join(f"{self.show(premise)} <> 0 -> " for premise in fact.premises)
        text = ("{} <> 0" if fact.nonzero else "0 <= {}").format(self.show(fact.formula))
        return self.for_all(fact.variables, premises + text)

    def for_all(self, variables: Iterable[Index | str], statement: str) -> str:
        """A statement for all values of some variables."""
        return self.function(variables, statement, "forall {}, {}")

    def tupled(self, bound: Indices, body: Formula | str) -> str:
        """A function of one element of the set of some variables."""
        text = self.show(body) if isinstance(body, Formula) else body
        if len(bound) == 1:
            return self.function(bound, text)
        u = self.new("b")
        applied = call(self.function(bound, text), *components(u, len(bound)))
        return f"(fun {u} : {self.set_of(bound)} => {applied})"

    def instance(self, parameters: Sequence[Index | str], body: str, *values: Index | str) -> str:
        """Some text at values of its parameters."""
        texts = (self.index(v) if isinstance(v, Index) else v for v in values)
        return call(self.function(parameters, body), *texts)

    def under(self, op: Op, bound: Indices, proof: Proof) -> Proof:
        """That two sums or products are equal, from a proof that their terms are."""
        for v in reversed(bound if proof else ()):
            proof = call("sum_ext" if op is Op.SUM else "product_ext", self.function([v], proof))
        return proof

    def reordered(self, op: Op, bound: Indices, order: Indices, *parts: Formula) -> Proof:
        """That a sum or a product over some variables is the same in another order."""
        proofs, now = [], list(bound)
        for place, v in enumerate(order):
            for i in range(now.index(v), place, -1):
                body = self.show(bound_over(op, tuple(now[i + 1 :]), *parts))
                lemma = "sum_swap" if op is Op.SUM else "product_swap"
                swap = call(lemma, self.function(now[i - 1 : i + 1], body))
                proofs.append(self.under(op, tuple(now[: i - 1]), swap))
                now[i - 1], now[i] = now[i], now[i - 1]
        return chain(*proofs)

    def filled(self, proof: Proof, side: Formula) -> Proof:
        """A proof of an equation, even if its sides are the same."""
        return proof or call("same", self.show(side))

    def equation(self, left: Formula, right: Formula, proof: Proof, why: str = "") -> Proof:
        """A step that says ``left = right``."""
        a, b = self.show(left), self.show(right)
        return "" if a == b else self.step(f"{a} = {b}", self.filled(proof, left), why)

    def step(self, statement: str, proof: Proof, why: str = "") -> Proof:
        """A statement with its proof, on a line of its own."""
        pattern = "assert ({name} : {all}{text}) by" + f" (* {why} *)" * bool(why)
        return self._named("E", statement, pattern + "\n    exact ({fun}{proof}).", proof)

    def identity(self, statement: str, tactics: str, kind: str = "algebra") -> str:
        """The name of a closed lemma, which as a rule is about numbers alone."""
        name = f"{kind}_{sha256((statement + tactics).encode()).hexdigest()[:10]}"
        self.identities[name] = f"Lemma {name} : {statement}.\nProof. {tactics} Qed."
        return name

    def _binders(self, names: Iterable[str]) -> str:
        return " ".join(f"({name} : {self._types[name]})" for name in names)

    def _named(self, letter: str, text: str, pattern: str, proof: str = "") -> str:
        """Name some text for all values of the variables in it, unless it has a name."""
        free = dict.fromkeys(_LOCAL.findall(f"{text} {proof}"))
        supposed = [name for name in free if name[0] == "h"]
        free |= dict.fromkeys(_LOCAL.findall(self._binders(supposed)))
        names = [*(name for name in free if name[0] == "v"), *supposed]
        binders, standard = self._binders(names), dict[str, str]()

        def renamed(part: str) -> str:
            return _BOUND.sub(lambda m: standard.setdefault(m[0], f"x{len(standard)}"), part)

        binders, text = renamed(binders), renamed(text)
        if (key := f"{letter} {binders} {text}") not in self._names:
            self._names[key] = name = self.new(letter)
            opening = (f"forall {binders}, ", f"fun {binders} => ") if names else ("", "")
            self.lines[name] = pattern.format(
                name=name, all=opening[0], fun=opening[1], text=text, proof=renamed(proof)
            )
        return call(self._names[key], *names)
