"""A gap, which is a term that must not be negative, and the ways to make it smaller."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from exactprob.prover.algebra.formulas import ZERO, Fact, Op, minus
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Piece
from exactprob.prover.algebra.terms import Term, formula_of
from exactprob.prover.inequalities.summands import Summand, nested, summands


class Known(NamedTuple):
    """An inequality or an equation that may be used, under the name that a proof cites."""

    name: str
    statement: Hypothesis

    def facts(self) -> list[Fact]:
        """That the right side less the left is not negative, and for an equation the converse."""
        variables, left, relation, right, premises = self.statement
        gaps = [minus(right, left), minus(left, right)][: 1 + (relation == "=")]
        return [Fact(gap, variables, premises, nonzero=False, granted=True) for gap in gaps]


class Gap:
    """A term in normal form, with the facts in ``algebra`` and the ``known`` inequalities."""

    def __init__(self, algebra: Normaliser, term: Term, known: tuple[Known, ...] = ()) -> None:
        self.algebra, self.term, self.known = algebra, term, known

    @cached_property
    def monomials(self) -> list[Term]:
        """The terms that add up to the gap."""
        return list(self.algebra.expanded(self.term))

    @cached_property
    def summands(self) -> list[Summand]:
        """The same, each written as one sum."""
        return summands(self.algebra, self.monomials)

    @cached_property
    def free(self) -> Indices:
        """The elements that the gap speaks of."""
        return tuple(sorted({index for atom in self.term.atoms for index in atom.free}))

    @cached_property
    def size(self) -> int:
        """How much is left to do. Logarithms, unknown powers and unused equations count most."""
        atoms = nested(self.term)
        equations = sum(each.statement.relation == "=" for each in self.known)
        return 20 * equations + sum(6 if atom.op in (Op.LOG, Op.PRODUCT) else 1 for atom in atoms)

    def signed(self, sign: int) -> Iterator[Summand]:
        """The summands that are known to have a sign, without that sign."""
        for bound, term in self.summands:
            if self.algebra.known.nonnegative(term := term.scaled(sign)):
                yield Summand(bound, term)

    def is_evident(self) -> bool:
        """Whether the signs of its factors, or of its terms, show the gap not to be negative."""
        nonnegative = self.algebra.known.nonnegative
        return nonnegative(self.term) or all(nonnegative(term) for _, term in self.summands)

    def other(self, term: Term, *facts: Fact) -> Gap:
        """Another gap under the same facts, and perhaps under more."""
        if not facts:
            return Gap(self.algebra, term, self.known)
        algebra = self.algebra.assuming(*(fact._replace(granted=True) for fact in facts))
        signs = (known_sign("this case", fact) for fact in facts if not fact.nonzero)
        return Gap(algebra, algebra.reduce(formula_of(term), "gap").term, (*signs, *self.known))


def known_sign(name: str, fact: Fact) -> Known:
    """That a formula is not negative, as an inequality."""
    return Known(name, Hypothesis(fact.variables, ZERO, "≤", fact.formula, fact.premises))


class Instance(NamedTuple):
    """What a lemma or a ``known`` statement was taken at, where its result does not show that."""

    terms: tuple[Term, ...] = ()
    indices: Indices = ()
    known: Hypothesis | None = None
    backwards: bool = False  # whether an equation is read from right to left


class Bound(NamedTuple):
    """``lesser ≤ greater`` wherever a weight is not zero, to be summed with that weight.

    What is left of the gap is the gap less ``Σ weight · (greater - lesser)``. With ``apart``, the
    lesser side is not summed, and has to be shown not to be negative at each point.
    """

    bound: Indices
    weight: Term
    lesser: Piece
    greater: Piece
    apart: bool = False
    name: str = ""  # of the hypothesis, if it is one
    at: Instance = Instance()


class Reduction(NamedTuple):
    """Gaps that together suffice. ``form`` is what the gap equals, if that is the reason."""

    gaps: tuple[Gap, ...]
    form: Piece | None = None
    at: Instance = Instance()


class Lemma(NamedTuple):
    """A ``name`` for proofs to cite, and a function that finds the ``uses`` for a gap.

    ``claim`` names the statement of the catalogue that proves it. The few without one are trusted.
    """

    name: str
    uses: Callable[[Gap], Iterator[Bound] | Iterator[Reduction]]
    claim: str = ""
