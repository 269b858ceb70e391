"""The parts of a normal form. A Term is a rational times powers of Atoms.

Since 1/0 is 0, every power of an atom is 0 where the atom is. That goes for the exponent 0 too:
x/x leaves x⁰, which here is the indicator [x ≠ 0], and not 1. Only a proof that x ≠ 0 removes it.

Bound variables have standard names, so atoms that differ only in those, or in the order of their
factors, terms or sums, are equal.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby, islice, permutations, product
from typing import Any, NamedTuple

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Formula, Op
from exactprob.prover.algebra.indices import (
    Index,
    Indices,
    Renaming,
    fresh,
    outside,
    parts_of,
    placeholder,
    put,
)

Number = Fraction | int

_MOST_ORDERS = 720  # past this many, a symmetric sum may miss its standard form, and so a proof


class Atom(str):
    """A factor that is not split further. As a string it is its unique spelling.

    It is a prime NUMBER or 0, an ENTRY, a SAME, the PLUS of its parts, the SUM of its one part over
    its indices, or the PRODUCT over its indices, if any, of |first part| ** second part.
    Or it is NONNEGATIVE, the indicator [t ≥ 0] of its one part. Like SAME, that has exponent 0.
    Or it is the LOG of one atom.
    """

    op: Op
    data: Any
    indices: Indices
    parts: tuple[Term, ...]
    free: frozenset[Index]
    height: int  # the depth of the binders in it
    shape: str  # its spelling without any index
    signed: bool  # whether it can be negative, for all that its form shows


class Term(NamedTuple):
    """A coefficient, and atoms in order with their exponents."""

    coefficient: Number
    factors: tuple[tuple[Atom, Number], ...] = ()

    @staticmethod
    def of(coefficient: Number, factors: Iterable[tuple[Atom, Number]]) -> Term:
        """The product of some powers, with no law applied but xᵃ xᵇ = xᵃ⁺ᵇ."""
        merged: dict[Atom, Number] = {}
        for atom, exponent in factors:
            merged[atom] = merged.get(atom, 0) + exponent
        return Term(coefficient, tuple(sorted(merged.items()))) if coefficient else ZERO

    @property
    def atoms(self) -> list[Atom]:
        """The atoms. The term is zero just where one of them is, or its coefficient."""
        return [atom for atom, _ in self.factors]

    @property
    def signed(self) -> bool:
        """Whether the term can be negative, for all that its form shows."""
        return self.coefficient < 0 or any(a.signed and e % 2 for a, e in self.factors)

    def scaled(self, by: Number) -> Term:
        """This times a rational."""
        return Term(self.coefficient * by, self.factors) if by else ZERO

    def without(self, *atoms: Atom) -> Term:
        """This without any power of some atoms."""
        return Term(self.coefficient, tuple(f for f in self.factors if f[0] not in atoms))

    def peeled(self, op: Op, touching: Indices | None = None) -> Iterator[tuple[Atom, Term]]:
        """Each atom of a kind that has a whole positive exponent, with its cofactor."""
        for atom, exponent in self.factors:
            whole = atom.op is op and exponent >= 1 and exponent.denominator == 1
            if whole and (touching is None or not atom.free.isdisjoint(touching)):
                lower = [(atom, exponent - 1)] if exponent > 1 else []
                yield atom, Term.of(self.coefficient, [*self.without(atom).factors, *lower])

    def renamed(self, renaming: Renaming) -> Term:
        """This with indices replaced and nothing simplified."""
        return Term.of(self.coefficient, ((renamed(a, renaming), e) for a, e in self.factors))


ZERO, ONE = Term(0), Term(1)


def single(atom: Atom, exponent: Number = 1) -> Term:
    """One power of one atom."""
    return Term(1, ((atom, exponent),))


def _spelling(term: Term) -> str:
    return f"{term.coefficient}" + "".join(f"*{atom}^{e}" for atom, e in term.factors)


def shape_of(term: Term) -> str:
    """The spelling of a term's factors without any index."""
    return "*".join(sorted(f"{atom.shape}^{e}" for atom, e in term.factors))


def new_atom(op: Op, *parts: Term, indices: Indices = (), data: Any = None) -> Atom:
    """An atom. A SUM or a PRODUCT comes from ``closed``, which names its variables."""
    if op is Op.PLUS:
        parts = tuple(sorted(parts, key=_spelling))
    elif op is Op.SAME:
        indices = tuple(sorted(indices, key=lambda index: (len(index), index)))
    head = f"{op.value}:{data.key if op is Op.ENTRY else data}"
    atom = Atom(f"{head}[{','.join(indices)}]({';'.join(map(_spelling, parts))})")
    atom.op, atom.data, atom.indices, atom.parts = op, data, indices, parts
    inner = [a for part in parts for a, _ in part.factors]
    free: frozenset[Index] = frozenset().union(*(a.free for a in inner))
    binds = op in (Op.SUM, Op.PRODUCT)
    atom.free = outside(free, indices) if binds else free | parts_of(indices)
    atom.height = binds + max((a.height for a in inner), default=0)
    atom.shape = f"{head}({';'.join(sorted(map(shape_of, parts)))})"
    signed = op not in (Op.PRODUCT, Op.NONNEGATIVE) and any(part.signed for part in parts)
    if op is Op.LOG:
        signed = inner[0].op is not Op.NUMBER
    atom.signed = data.signed if op is Op.ENTRY else signed
    return atom


def renamed(atom: Atom, renaming: Renaming) -> Atom:
    """An atom with indices replaced and nothing simplified."""
    used = {old: new for old, new in renaming.items() if old in atom.free and old != new}
    if not used:
        return atom
    parts = [part.renamed(used) for part in atom.parts]
    if atom.op in (Op.SUM, Op.PRODUCT):
        return closed(atom.op, atom.indices, *parts)
    return new_atom(atom.op, *parts, indices=put(atom.indices, used), data=atom.data)


def closed(op: Op, bound: Sequence[Index], *parts: Term) -> Atom:
    """The SUM or PRODUCT of parts over some variables."""
    return standard(op, bound, *parts)[0]


def standard(op: Op, bound: Sequence[Index], *parts: Term) -> tuple[Atom, Indices]:
    """The least spelling of a binder, and the order of its variables that gives it."""
    atoms = [atom for part in parts for atom in part.atoms]
    height = 1 + max((atom.height for atom in atoms), default=0)

    def role(v: Index) -> tuple[str, list[tuple[str, int]]]:
        uses = (
            (a.shape, a.indices.index(v) if v in a.indices and a.op is Op.ENTRY else -1)
            for a in atoms
            if v in a.free
        )
        return v.sort.key, sorted(uses)

    def spelled(order: Indices) -> tuple[Atom, Indices]:
        names = {v: placeholder(v.sort, height, place) for place, v in enumerate(order)}
        inner = (part.renamed(names) for part in parts)
        return new_atom(op, *inner, indices=tuple(names.values())), order

    ties = [list(tied) for _, tied in groupby(sorted(bound, key=role), role)]
    orders = product(*(islice(permutations(tied), _MOST_ORDERS) for tied in ties))
    return min(spelled(sum(order, ())) for order in islice(orders, _MOST_ORDERS))


def opened(atom: Atom) -> tuple[Indices, list[Term]]:
    """New variables for those that a SUM or a PRODUCT binds, and its parts in terms of them."""
    renaming = fresh(atom.indices)
    return tuple(renaming.values()), [part.renamed(renaming) for part in atom.parts]


def formula_of(term: Term) -> Formula:
    """A term as a formula again."""
    factors = [] if term.coefficient == 1 else [formulas.number(term.coefficient)]
    for atom, exponent in sorted(term.factors, key=lambda factor: (factor[0].height, factor[0])):
        factor = _formula_of(atom)
        if exponent == 0 and atom.op not in (Op.SAME, Op.NONNEGATIVE):
            factor = formulas.nonzero(factor)
        elif abs(exponent) not in (0, 1):
            factor = formulas.power(factor, formulas.number(abs(Fraction(exponent))))
        factors.append(Formula(Op.INVERSE, factor) if exponent < 0 else factor)
    return formulas.times(*factors)


def _formula_of(atom: Atom) -> Formula:
    parts = [formula_of(part) for part in atom.parts]
    if atom.op is Op.NUMBER:
        return formulas.number(atom.data)
    if atom.op is Op.PRODUCT:
        base, exponent = parts
        base = Formula(Op.ABSOLUTE, base) if atom.parts[0].signed else base
        return formulas.product_over(atom.indices, base, exponent)
    return Formula(atom.op, *parts, indices=atom.indices, data=atom.data)
