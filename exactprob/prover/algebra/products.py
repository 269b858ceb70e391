"""Multiplying terms: cancelling, and the laws of indicators."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import floor

from exactprob.prover.algebra.formulas import Op, Unsupported
from exactprob.prover.algebra.indices import Index, Indices, Renaming
from exactprob.prover.algebra.knowledge import Knowledge
from exactprob.prover.algebra.terms import ONE, ZERO, Atom, Number, Term, opened

_LARGEST_POWER = 10_000  # of a rational

CANCELLING = "cancelling what is not zero"
POINT_MASSES = "point masses"


class Products:
    """The first of the layers of the normal form, which call on each other. See Normaliser."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self.tick, self.known = tick, Knowledge(tick)
        self.laws: dict[str, None] = {}  # those used so far, in order

    def use(self, law: str) -> None:
        """Note that a law was used."""
        self.laws[law] = None

    def substituted(self, term: Term, renaming: Renaming) -> Term:
        """A term with indices replaced, in normal form again."""
        raise NotImplementedError

    def summed(self, bound: Indices, term: Term) -> Term:
        """The sum of a term over some variables."""
        raise NotImplementedError

    def joined_powers(self, term: Term) -> Term | None:
        """A term with powers of one base put together, if there are any to put together."""
        raise NotImplementedError

    def product(self, *terms: Term) -> Term:
        """The product of terms."""
        self.tick()
        coefficient: Number = 1
        for term in terms:
            coefficient *= term.coefficient
        factors: list[tuple[Atom, Number]] = []
        for atom, exponent in Term.of(coefficient, (f for t in terms for f in t.factors)).factors:
            if atom.op is Op.NUMBER:
                coefficient *= _whole_power(atom.data, floor(exponent))
                factors += [(atom, exponent % 1)] if exponent % 1 else []
            else:
                factors.append((atom, 0 if atom.op is Op.SAME else exponent))
        term = Term.of(coefficient, factors)
        for law in self._identified, self._without_indicators, self.joined_powers:
            if (simpler := law(term)) is not None:
                return simpler
        return term

    def whole_power(self, term: Term, n: int) -> Term:
        """A term to a whole power."""
        if n == 0 or not term.coefficient:
            return ZERO if n else ONE
        coefficient = _whole_power(term.coefficient, n)
        return self.product(Term.of(coefficient, ((atom, e * n) for atom, e in term.factors)))

    def indicator(self, term: Term) -> Term:
        """1 where a term is not zero, and 0 elsewhere."""
        return self.product(Term.of(1 if term.coefficient else 0, ((a, 0) for a in term.atoms)))

    def _identified(self, term: Term) -> Term | None:
        """[a = b] p(b) is [a = b] p(a)."""
        for atom in (atom for atom in term.atoms if atom.op is Op.SAME):
            (least, other), rest = atom.indices, term.without(atom)
            if least == other:
                return self.product(rest)
            if any(other in a.free for a in rest.atoms):
                self.use(POINT_MASSES)
                return self.product(Term(1, ((atom, 0),)), self.substituted(rest, {other: least}))
        return None

    def _without_indicators(self, term: Term) -> Term | None:
        """[x ≠ 0] is 1 if x is not zero wherever the factors around it are not."""
        if (rest := self._implied(term, [])) is not None:
            return self.product(rest)
        for atom, rest in term.peeled(Op.SUM):
            if rest.factors and _indicators(atom.parts[0]):
                bound, [body] = opened(atom)
                if (simpler := self._implied(body, term.without(atom).atoms)) is not None:
                    return self.product(rest, self.summed(bound, self.product(simpler)))
        return None

    def _implied(self, term: Term, around: list[Atom]) -> Term | None:
        for atom in _indicators(term):
            rest = term.without(atom)
            if self.known.nonzero(atom, [*around, *rest.atoms]):
                self.use(CANCELLING)
                return rest
        return None


def _indicators(term: Term) -> list[Atom]:
    return [atom for atom, exponent in term.factors if exponent == 0 and atom.op is not Op.SAME]


def _whole_power(value: Number, n: int) -> Number:
    if abs(n) > _LARGEST_POWER and abs(value) != 1:
        raise Unsupported("it has a very high power of a number")
    return Fraction(value) ** n


def pinned(term: Term, bound: Sequence[Index]) -> tuple[Index, Index] | None:
    """A bound variable, and the one value at which a factor [v = value] is not zero."""
    for atom in (atom for atom in term.atoms if atom.op is Op.SAME):
        for value, v in atom.indices, atom.indices[::-1]:
            if v in bound and v not in value.parts:
                return v, value
    return None
