"""Writing several sums as one. A sum that lacks a variable gets a row that totals 1 over it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from exactprob.prover.algebra.formulas import Op, Table
from exactprob.prover.algebra.indices import Index, Indices, fresh
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import ONE, Atom, Term, new_atom, single
from exactprob.prover.inequalities.summands import (
    Summand,
    but,
    indices_in,
    joined,
    nested,
    placings,
)

_MOST_SPELLINGS, _MOST_MERGERS, _MOST_VARIABLES = 3, 9, 6


def merged(algebra: Normaliser, parts: Sequence[Summand], context: Term) -> Iterator[Summand]:
    """Single sums that equal the total of the parts. The rows are those that a context has."""
    bound, model = max(
        parts, key=lambda part: (len(part.bound), len(part.term.factors)), default=((), ONE)
    )
    for part in parts:
        while not any(True for _ in placings(part.bound, bound)):
            bound += tuple(fresh([_lacking(part.bound, bound)]).values())
    if not bound or len(bound) > _MOST_VARIABLES:
        return
    rows = {a.data: a for a in nested(context) if _is_row(a)}
    inside = set(nested(model))

    def likeness(term: Term) -> tuple[int, int]:
        return -len(set(model.atoms) & set(term.atoms)), -len(inside & set(nested(term)))

    options = [
        sorted(dict.fromkeys(_spellings(part, bound, rows)), key=likeness)[:_MOST_SPELLINGS]
        for part in parts
    ]
    ranked = sorted(islice(product(*(range(len(each)) for each in options)), 3**6), key=sum)
    for ranks in ranked[:_MOST_MERGERS]:
        terms = (algebra.product(each[rank]) for each, rank in zip(options, ranks, strict=True))
        yield Summand(bound, algebra.add(terms))


def symmetrised(algebra: Normaliser, summand: Summand) -> Iterator[Summand]:
    """The same sum, averaged over the orders of its variables that keep its weights as they are."""
    bound, term = summand
    entries = [atom for atom in nested(term) if atom.op is Op.ENTRY]
    tuples = {atom.indices for atom in entries if len(atom.free.intersection(bound)) > 1}
    rows = Term.of(1, ((atom, 1) for atom in term.atoms if _is_row(atom)))
    orders = list(placings(bound, bound))
    groups = (
        [o for o in orders if rows.renamed(o) == rows],
        [o for o in orders if {tuple(o.get(i, i) for i in t) for t in tuples} == tuples],
    )
    for group in groups[: 1 + (groups[0] != groups[1])]:
        if len(group) > 1:
            total = algebra.add(algebra.substituted(term, order) for order in group)
            yield Summand(bound, total.scaled(Fraction(1, len(group))))


def _lacking(variables: Indices, bound: Indices) -> Index:
    def count(among: Indices, v: Index) -> int:
        return sum(other.sort == v.sort for other in among)

    return next(v for v in variables if count(variables, v) > count(bound, v))


def _is_row(atom: Atom) -> bool:
    return atom.op is Op.ENTRY and atom.data.totals_one


def _spellings(part: Summand, bound: Indices, rows: dict[Table, Atom]) -> Iterator[Term]:
    """Terms whose sum over all the variables is the part."""
    free = but(indices_in(part.term), part.bound)
    free = tuple(i for i in free if i.parts.isdisjoint(part.bound))
    for placing in placings(part.bound, bound):
        present = (*placing.values(), *free)
        for padding in islice(_paddings(but(bound, present), present, rows), 8):
            yield joined(part.term.renamed(placing), padding)


def _paddings(missing: Indices, present: Indices, rows: dict[Table, Atom]) -> Iterator[Term]:
    """Products of rows whose sum over the missing variables is 1."""
    if not missing:
        yield ONE
        return
    for table, atom in rows.items():
        places = tuple(fresh([index])[index] for index in atom.indices)
        inputs, outputs = places[: table.inputs], places[table.inputs :]
        for given, new in product(placings(inputs, present, False), placings(outputs, missing)):
            row = new_atom(Op.ENTRY, indices=(*given.values(), *new.values()), data=table)
            for more in _paddings(but(missing, new.values()), (*present, *new.values()), rows):
                yield joined(single(row), more)
