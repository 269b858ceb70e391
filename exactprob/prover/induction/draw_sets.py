"""The sets of draws M[K](X) and of sequences X^K, and the laws of sums over them.

A member φ has a count φ(x) at each x. All that is used of a sum over the members is the multinomial
theorem, ``Σ_φ coef(φ) Π_x t(x)^φ(x) = (Σ_x t(x))^K``, and its derivatives. For sequences it holds
without the coefficient.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from sympy import Expr, ff
from sympy.utilities.iterables import multiset_partitions

from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import formula_for
from exactprob.prover.abstract.vectors import Sorts, variables
from exactprob.prover.algebra import formulas, record
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.indices import Index, Indices, Map, Sort, parts_of, serial, variable
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.terms import Atom, Term, formula_of, opened
from exactprob.prover.induction.sizes import at_least, text_of

if TYPE_CHECKING:
    from exactprob.prover.algebra.normaliser import Normaliser


class Moment(NamedTuple):
    """``coef(φ) Π_x t(x)^φ(x) φ(a) φ(b) ...``, for the ``marked`` outcomes a, b, ...."""

    x: Indices
    t: Formula
    marked: list[Indices]


class Counted:
    """A finite set whose members have a weight at each outcome in the product of ``colours``.

    ``values`` gives those weights for the members that a claim computes, such as φ + ψ.
    """

    def __init__(self, run: Run, colours: Sorts, name: str, signed: bool = True) -> None:
        self.run, self.colours, self.sort = run, colours, Sort(serial(), name, self)
        self.counts = Table(serial(), "", 1, signed=signed)
        self.values: dict[Map, tuple[Indices, Formula]] = {}

    def count(self, member: Index, x: Indices) -> Formula:
        """``φ(x)``."""
        return Formula(Op.ENTRY, indices=(member, *x), data=self.counts)

    def entry(self, table: Table, indices: Indices) -> Formula | None:
        """The weight of a computed member, written out."""
        member, *x = indices
        if table != self.counts or member.function not in self.values:
            return None
        parameters, weight = self.values[member.function]
        return weight.at(dict(zip(parameters, (*member.arguments, *x), strict=True)))

    def summed(self, algebra: Normaliser, bound: Indices, term: Term) -> Term | None:
        """A sum in closed form, if a law of this set gives one."""
        return None


class Sized(Counted):
    """A set whose members have whole counts that total ``size``."""

    def __init__(self, run: Run, colours: Sorts, size: Expr, pattern: str) -> None:
        name = pattern.format(K=text_of(size), X="×".join(sort.name for sort in colours))
        super().__init__(run, colours, name, signed=False)
        self.size = size

    def coefficient(self, member: Index) -> Formula:
        """How many sequences a member stands for."""
        return formulas.ONE

    def summed(self, algebra: Normaliser, bound: Indices, term: Term) -> Term | None:
        whole = record.sigma(bound, term)
        for atom, rest in term.peeled(Op.ENTRY):
            x, others = atom.indices[1:], parts_of(atom.indices[:1]).union(*_free(rest))
            own = atom.data == self.counts and others.isdisjoint(x)
            if own and len(set(x).intersection(bound)) == len(x):
                inner = record.sigma(tuple(v for v in bound if v not in x), rest)
                size = formula_for(self.run, self.size)
                return algebra.apply(Law.DRAW_SIZE, whole, record.times(size, inner))
        for member in (v for v in bound if v.sort == self.sort):
            rest = term.without(*(atom for atom in term.atoms if member in atom.free))
            if moment := self.moment(member, term.without(*rest.atoms)):
                value = self._derivative(*moment)
                after = record.sigma(tuple(v for v in bound if v != member), rest, value)
                return algebra.apply(Law.MULTINOMIAL, whole, after)
        return None

    def moment(self, member: Index, term: Term) -> Moment | None:
        """A term in the form whose sum the theorem gives, if it has that form."""
        x, bases, marked = variables(self.colours), [], list[Indices]()
        wanted = self.coefficient(member)
        found = wanted is formulas.ONE
        for atom, times in term.factors:
            if atom.op is Op.ENTRY and atom.data == wanted.data and times == 1:
                if atom.indices != (member,):
                    return None
                found = True
            elif self._is_count(atom, member) and times >= 1 and times.denominator == 1:
                marked += [atom.indices[1:]] * int(times)
            elif (base := self._base(atom, member, x)) is not None:
                raised = formulas.power(base, formulas.number(max(times, -times)))
                inverse = Formula(Op.INVERSE, raised)
                bases.append(raised if times > 0 else inverse if times else formulas.nonzero(base))
            else:
                return None
        return Moment(x, formulas.times(*bases), marked) if found else None

    def _is_count(self, atom: Atom, member: Index) -> bool:
        own = atom.op is Op.ENTRY and atom.data == self.counts and atom.indices[0] == member
        return own and member not in parts_of(atom.indices[1:])

    def _base(self, atom: Atom, member: Index, x: Indices) -> Formula | None:
        """The t(x) for which an atom is ``Π_x t(x)^φ(x)``."""
        if atom.op is not Op.PRODUCT:
            return None
        bound, [base, exponent] = opened(atom)
        for inner, rest in exponent.peeled(Op.SUM, (member,)):
            if not (inner.signed or rest.signed):
                more, [body] = opened(inner)
                bound = (*bound, *more)
                exponent = Term.of(rest.coefficient, rest.factors + body.factors).scaled(
                    body.coefficient
                )
                break
        for count, rest in exponent.peeled(Op.ENTRY):
            apart = not any(member in free for free in (*_free(base), *_free(rest)))
            if self._is_count(count, member) and apart and not rest.signed:
                there = formulas.times(formula_of(rest), formulas.same(count.indices[1:], x))
                return record.as_formula(record.pi(bound, base, there))
        return None

    def _derivative(self, x: Indices, t: Formula, marked: list[Indices]) -> Formula:
        """``(Σ t)^K`` under ``t(a) ∂/∂t(a)`` for each marked a: a term for each partition."""
        total, terms = formulas.sum_over(x, t), []
        for blocks in multiset_partitions(len(marked)) if marked else [[]]:
            j = len(blocks)
            factors = [formula_for(self.run, ff(self.size, j).expand()), self._lower(total, j)]
            for first, *others in blocks:
                factors.append(t.at(dict(zip(x, marked[first], strict=True))))
                factors += (formulas.same(marked[first], marked[i]) for i in others)
            terms.append(formulas.times(*factors))
        return formulas.plus(*terms)

    def _lower(self, total: Formula, j: int) -> Formula:
        """``total^(K - j)``, or something else only where the total is 0, and so each t(a) too."""
        if at_least(self.size, j):
            return formulas.power(total, formula_for(self.run, self.size - j))
        raised = formulas.power(total, formula_for(self.run, self.size))
        return formulas.over(raised, formulas.power(total, formulas.number(j)))


class Draws(Sized):
    """M[K](X): the multisets of size K. A member is determined by its counts."""

    def __init__(self, run: Run, colours: Sorts, size: Expr) -> None:
        super().__init__(run, colours, size, "M[{K}]({X})")
        self.orders, member = Table(serial(), "coef"), variable(self.sort)
        run.facts.append(Fact(self.coefficient(member), (member,), granted=True))

    def coefficient(self, member: Index) -> Formula:
        return Formula(Op.ENTRY, indices=(member,), data=self.orders)


def _free(term: Term) -> Iterator[frozenset[Index]]:
    return (atom.free for atom in term.atoms)
