"""The library's draws on abstract sets, each by the formula for its weights."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from sympy import Expr

from exactprob.core import internal
from exactprob.core.channels import Channel, Kernel
from exactprob.core.multisets import Distribution, Multiset, as_distribution
from exactprob.draws.unlisted import unlisted
from exactprob.prover.abstract.matrices import AbstractMatrix, rows_of
from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import UnknownNumber
from exactprob.prover.abstract.spaces import AbstractSpace, indices_of, whole
from exactprob.prover.abstract.vectors import AbstractVector, abstract, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Formula, sum_over, times
from exactprob.prover.algebra.indices import Index, Indices, variable
from exactprob.prover.induction.counts import natural
from exactprob.prover.induction.draw_sets import Counted, Draws, Sized
from exactprob.prover.induction.members import Around, Sets, around
from exactprob.prover.induction.sizes import at_least

_NO_URN = "it draws from something that is not known to have a whole number of each outcome"


class Drawing:
    """The functions of ``draws`` for one run."""

    def __init__(self, run: Run) -> None:
        self._run, self._sets = run, run.part(Sets)

    def multisets(self, outcomes: AbstractSpace, size: object) -> AbstractSpace:
        """M[K](X)."""
        return whole(self._run, (self._sets.draws(*self._all_of(outcomes, size)).sort,))

    def multinomial(self, omega: Any, k: object) -> Distribution | Channel:
        """``coef(φ) Π_x ω(x)^φ(x)``."""
        return self._independent(omega, k, self._sets.draws)

    def iid(self, omega: Any, k: object) -> Distribution | Channel:
        """``Π_x ω(x)^n(x)``, for a sequence in which each x occurs n(x) times."""
        if natural(self._run, k).is_number:
            self._run.stop("it has a fixed number of copies in the form of an unknown one")
        return self._independent(omega, k, self._sets.sequences)

    def hypergeometric(self, urn: Any, k: object) -> Distribution | Channel:
        """``coef(ψ) coef(χ) / coef(υ)``, for the χ that is left of the urn υ when ψ is drawn."""
        size = natural(self._run, k)
        return self._for_each_urn(urn, lambda one, urns: self._taken(one, urns, size))

    def draw_delete(self, urn: Any) -> Distribution | Channel:
        """A hypergeometric draw of all the balls but one."""
        return self._for_each_urn(urn, lambda one, urns: self._taken(one, urns, urns.size - 1))

    def accumulation(self, outcomes: AbstractSpace, k: object) -> Channel:
        """The function from a sequence to its counts."""
        sequences = self._sets.sequences(*self._all_of(outcomes, k))
        if sequences.size.is_number:
            self._run.stop("it forgets the order of a fixed number of outcomes")
        domain, s = whole(self._run, (sequences.sort,)), variable(sequences.sort)
        row = AbstractVector.point(self._run, (self._counted(sequences, s),))
        return self._channel(domain, self.multisets(outcomes, k), (s,), row)

    def arrangement(self, phi: Any) -> Distribution | Channel:
        """``1 / coef(φ)`` at each sequence whose counts are φ."""

        def orders(urn: Index, urns: Draws) -> AbstractVector:
            if urns.size.is_number:
                self._run.stop("it arranges a fixed number of outcomes")
            sequences = self._sets.sequences(urns.colours, urns.size)
            s = variable(sequences.sort)
            fits = formulas.same((urn,), (self._counted(sequences, s),))
            return AbstractVector(self._run, (s,), formulas.over(fits, urns.coefficient(urn)))

        return self._for_each_urn(phi, orders)

    def multiset_coefficient(self, phi: Multiset) -> UnknownNumber:
        """``coef(φ)``."""
        member = indices_of(self._run, phi)
        return UnknownNumber(self._run, self._urns(member).coefficient(*member))

    def flatten(self, nested: Multiset) -> Multiset:
        """``Σ_φ w(φ) φ(x)``."""
        outer = abstract(internal.any_weights(nested))
        member = variables(outer.sorts)
        inner = member[0].sort.laws
        if len(member) > 1 or not isinstance(inner, Counted) or type(inner) is Sized:
            self._run.stop("it flattens outcomes that are not multisets")
        mean = AbstractVector.of(
            self._run,
            inner.colours,
            lambda x: sum_over(member, times(outer(member), inner.count(member[0], x))),
        )
        known = isinstance(nested, Distribution) and inner.colours not in self._sets.partial
        space = whole(self._run, inner.colours) if known else around(mean)
        return internal.make_kets(Multiset, space, mean)

    def _all_of(self, outcomes: object, size: object) -> tuple[Any, Expr]:
        if not isinstance(outcomes, AbstractSpace) or outcomes.is_open:
            self._run.stop("it has the multisets or the sequences of part of a set")
        return self._sets.colours(outcomes), natural(self._run, size)

    def _counted(self, where: Counted, member: Index) -> Index:
        counts = AbstractVector.of(self._run, where.colours, lambda x: where.count(member, x))
        return self._sets.member(counts)

    def _independent(
        self, omega: Any, k: object, sets: Callable[[Any, Expr], Sized]
    ) -> Distribution | Channel:
        def drawn(state: AbstractVector, space: Any) -> AbstractVector:
            where = sets(self._sets.colours(space), natural(self._run, k))
            member, x = variable(where.sort), variables(state.sorts)
            chance = formulas.product_over(x, state(x), where.count(member, x))
            return AbstractVector(self._run, (member,), times(where.coefficient(member), chance))

        if not isinstance(omega, Kernel):
            state = as_distribution(omega)
            weights = drawn(abstract(internal.any_weights(state)), state.outcomes)
            return internal.make_kets(Distribution, around(weights), weights)
        matrix: Any = internal.any_matrix(omega)
        x = variables(matrix.domain.sorts)
        if not isinstance(omega, Channel) or matrix.needs(x):
            self._run.stop("it draws from the rows of a table that may not all be distributions")
        row = drawn(matrix.row_at(x), internal.columns(omega))
        return self._channel(omega.domain, None, x, row)

    def _urns(self, urn: Indices) -> Draws:
        urns = urn[0].sort.laws
        if len(urn) > 1 or not isinstance(urns, Draws):
            self._run.stop(_NO_URN)
        return urns

    def _for_each_urn(
        self, source: Any, draw: Callable[[Index, Draws], AbstractVector]
    ) -> Distribution | Channel:
        if isinstance(source, AbstractSpace):
            urn = variables(source.sorts)
            return self._channel(source, None, urn, draw(urn[0], self._urns(urn)))
        urn = indices_of(self._run, source)
        weights = draw(urn[0], self._urns(urn))
        return internal.make_kets(Distribution, around(weights), weights)

    def _taken(self, urn: Index, urns: Draws, size: Expr) -> AbstractVector:
        if not (at_least(size, 0) and at_least(urns.size - size, 0)):
            self._run.stop("it may draw more balls than the urn holds")
        taken, left = (self._sets.draws(urns.colours, n) for n in (size, urns.size - size))
        psi, chi = variable(taken.sort), variable(left.sort)

        def both(x: Indices) -> Formula:
            return formulas.plus(taken.count(psi, x), left.count(chi, x))

        together = self._sets.member(AbstractVector.of(self._run, urns.colours, both))
        ways = times(taken.coefficient(psi), left.coefficient(chi))
        fitting = sum_over((chi,), times(formulas.same((urn,), (together,)), ways))
        return AbstractVector(self._run, (psi,), formulas.over(fitting, urns.coefficient(urn)))

    def _channel(
        self, domain: Any, codomain: AbstractSpace | None, x: Indices, row: AbstractVector
    ) -> Channel:
        if codomain is None:
            y = variables(row.sorts)
            codomain = Around(self._run, x, y, times(domain.members(x), row(y)))
        matrix = AbstractMatrix(domain.members, codomain.members, rows_of(x, row))
        return internal.make_rows(Channel, domain, codomain, matrix)


unlisted.register(AbstractSpace, lambda space: space.run.part(Drawing))
