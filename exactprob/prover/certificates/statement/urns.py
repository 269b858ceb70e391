"""The sets of draws and of sequences that a claim uses, in its theorem and in its proof."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import permutations

from sympy import Expr

from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.vectors import Sorts, sorts_of, variables
from exactprob.prover.algebra.formulas import Formula, Op, Table
from exactprob.prover.algebra.indices import Index, Indices, Sort, applied, serial
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import Term
from exactprob.prover.certificates.script import Kept, Script, call, tuple_of
from exactprob.prover.certificates.spelling import Missing
from exactprob.prover.certificates.statement.values import Shape, product_of
from exactprob.prover.induction.draw_sets import Draws, Sized
from exactprob.prover.induction.members import Sets
from exactprob.prover.induction.sizes import polynomial_of, sizes_of
from exactprob.prover.induction.substitution import moved, replaced


class Urns:
    """Each set joins the ``script`` once its colours and its sizes are declared."""

    def __init__(self, run: Run, script: Script, tick: Callable[[], None]) -> None:
        self.run, self.script, self.sets = run, script, run.part(Sets)
        self.are_drawn_from = False  # the prover takes it as known that such a draw totals 1
        self._algebra = Normaliser([], tick)
        self._texts: dict[Expr, str] = {}  # of each size, in the theorem
        self._names: dict[Expr, str] = {}  # and in the proof

    def add_size(self, table: Table, text: str, name: str) -> None:
        """Note the names of a size."""
        size = sizes_of(self.run)[table]
        self._texts[size], self._names[size] = text, name

    def new_shapes(self, shapes: Mapping[Sort, Shape]) -> dict[Sort, Shape]:
        """The sets that can be made from some others."""
        known = dict(shapes)
        for where in self.sets.made.values():
            if {*where.colours} <= known.keys() and where.size.free_symbols <= self._texts.keys():
                colours = product_of([known[sort] for sort in where.colours]).text
                text = call(_words(where)[0], colours, self.text(where.size))
                known[where.sort] = Shape(text, where.sort)
                self._name(where)
        return {sort: shape for sort, shape in known.items() if sort not in shapes}

    def text(self, size: Expr) -> str:
        """A polynomial in the sizes, for the theorem."""
        return _natural(size, self._texts)

    def name(self, size: Expr) -> str:
        """The same for the proof."""
        return _natural(size, self._names)

    def arguments(self, where: Sized) -> tuple[str, str]:
        """The colours and the size of a set, for the proof."""
        return self.script.set_of(variables(where.colours)), self.name(where.size)

    def size(self, formula: Formula) -> Expr:
        """The polynomial of a number of draws."""
        size = polynomial_of(self._normal(formula), sizes_of(self.run))
        if size is None:
            raise Missing("a rule for a number of draws that is no polynomial in the sizes")
        return size

    def draws(self, colours: Sorts, size: Expr) -> Draws:
        """M[K](X)."""
        if not isinstance(where := self.sets.made.get((False, colours, size)), Draws):
            raise Missing("a rule for draws that its proof does not use")
        return where

    def sequences(self, colours: Sorts, size: Expr) -> Sized:
        """X^K."""
        if not isinstance(where := self.sets.made.get((True, colours, size)), Sized):
            raise Missing("a rule for sequences that its proof does not use")
        return where

    def member(self, x: Indices, weights: Formula) -> Index:
        """The draw that the prover has computed with some weights at each x."""
        wanted = self._normal(weights)
        for arguments in permutations(_parameters(weights, x)):
            for f, where in self.sets.computed.items():
                parameters, body = where.values[f]
                fits = isinstance(where, Draws) and sorts_of(arguments + x) == sorts_of(parameters)
                if fits and self._normal(moved(body, parameters, arguments + x)) == wanted:
                    return applied(f, arguments)
        raise Missing("a rule for outcomes that are multisets, but no draws of one size")

    def keep(
        self,
        name: str,
        text: Callable[[Callable[[Index], str], str], str],
        meaning: Formula,
        x: Indices = (),
        weights: Formula | None = None,
    ) -> Formula:
        """The entry for a definition. Its text comes from those of its indices and its weights."""
        old, table = _parameters(meaning), Table(serial(), name, signed=True)
        new, script = variables(sorts_of(old)), self.script
        own = weights and moved(weights, old, new)
        script.kept[table] = Kept(new, moved(meaning, old, new), x, own)

        def shown(values: Sequence[str]) -> str:
            function = script.tupled(x, own) if own else ""
            return script.instance(
                new, text(lambda v: script.index(new[old.index(v)]), function), *values
            )

        script.givens[table] = shown
        return Formula(Op.ENTRY, indices=old, data=table)

    def written_out(self, formula: Formula) -> Formula:
        """A formula with the meaning of each definition that is kept in it."""

        def meaning(table: Table, at: Indices) -> Formula | None:
            kept = self.script.kept.get(table)
            return kept and self.written_out(moved(kept.meaning, kept.parameters, at))

        return replaced(formula, meaning) if self.script.kept else formula

    def _normal(self, formula: Formula) -> Term:
        return self._algebra.reduce(self.written_out(formula)).term

    def _name(self, where: Sized) -> None:
        script, (kind, counts), arguments = self.script, _words(where), self.arguments(where)
        script.givens[where.sort] = lambda _: call(kind, *arguments)
        script.naturals[where.sort] = arguments[1]
        tables = {where.counts: counts}
        tables |= {where.orders: "coefficient"} if isinstance(where, Draws) else {}
        for table, name in tables.items():
            script.givens[table] = partial(_at_a_member, f"@{name}", arguments)
            script.signs[table] = partial(_at_a_member, f"@{name}_ge0", arguments)


def _words(where: Sized) -> tuple[str, str]:
    return ("draws", "counts") if isinstance(where, Draws) else ("sequences", "occurrences")


def _at_a_member(head: str, arguments: Sequence[str], at: Sequence[str]) -> str:
    return call(head, *arguments, at[0], *[tuple_of(at[1:])] * bool(at[1:]))


def _parameters(formula: Formula, but: Indices = ()) -> Indices:
    return tuple(sorted(v for v in formula.free if not v.function and v not in but))


def _natural(size: Expr, names: Mapping[Expr, str]) -> str:
    """A polynomial that is not negative, with what it takes away last."""
    added, taken = list[str](), list[str]()
    for term in size.as_ordered_terms():
        times, monomial = term.as_coeff_Mul()
        powers = monomial.as_powers_dict()
        factors = [text for n, text in names.items() for _ in range(powers.get(n, 0))]
        factors = [str(abs(times))] * (abs(times) != 1 or not factors) + factors
        (taken if times < 0 else added).append(" * ".join(factors))
    text = " - ".join([" + ".join(added), *taken])
    return f"({text})" if " " in text else text
