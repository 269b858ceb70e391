"""Channels, and moving states and predicates along them: ≫, ≪, ⋘, composition and the dagger."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import reduce
from typing import Any, TypeVar

from sympy import Symbol

from exactprob.chains.markov import Markov
from exactprob.core.cones import Cone
from exactprob.core.converting import ConvertedRows
from exactprob.core.gaps import NO_GAPS, Gaps, both
from exactprob.core.habits import ChannelHabits
from exactprob.core.multisets import Distribution, Multiset, as_data, as_distribution
from exactprob.core.predicates import Predicate, evidence
from exactprob.core.presenting import ShownRows
from exactprob.core.row_reading import read_rows
from exactprob.core.weighted import Stored
from exactprob.errors import SpaceError, UsageError
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.inputs import (
    Kind,
    declare,
    is_row,
    kind_of,
)
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector

K = TypeVar("K", bound="Kernel")

NO_ROW = "there is weight on {}, but the channel has no row for it: its domain is"
NOT_EMITTED = "the data have {}, which is not in the channel's codomain"


class Kernel(ShownRows, ConvertedRows, ChannelHabits):
    """A multiset for each outcome of a domain: a channel whose rows need not total 1.

    >>> Kernel({"H": "10|0> + 35|1>", "L": "5|0> + 10|1>"})("L")
    5|0> + 10|1>
    """

    __slots__ = ()
    _row_type: Any = Multiset

    def __init__(
        self,
        rows: Any,
        codomain: Iterable[Outcome] | None = None,
        symbols: Iterable[Symbol] = (),
        *,
        domain: Iterable[Outcome] | None = None,
    ) -> None:
        self._fill(*read_rows(rows, domain, codomain, symbols, self._row_type._totals_one))

    @classmethod
    def from_function(
        cls: type[K],
        f: Callable[..., Any],
        domain: Iterable[Outcome],
        codomain: Iterable[Outcome] | None = None,
    ) -> K:
        """The channel whose row at x is ``f(x)``: weights in any form, or one certain outcome.

        >>> Channel.from_function(lambda n: n % 2, range(3))
        0 -> 1|0>
        1 -> 1|1>
        2 -> 1|0>
        """
        space = Space.of(domain)
        known = space.function_matrix(f, codomain, cls._row_type._totals_one)
        if known is not None:
            return cls._make(space, *known)
        function = on_outcomes(f, space.axes)
        channel = cls(_Rows((x, _as_row(function(x))) for x in space), codomain)
        channel._domain = space
        return channel

    def _kind_with(self, other: Kernel) -> type[Kernel]:
        """Channel where both are channels."""
        return type(self) if isinstance(other, Channel) else Kernel

    def push(self, omega: Any) -> Any:
        """``e >> ω``: the sum of the rows, each times its weight in ω.

        >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
        >>> e >> Distribution("1/2|0> + 1/2|1>")
        11/20|H> + 9/20|T>
        """
        if not isinstance(omega, Multiset):
            omega = _state(omega)
        weights = self._domain.adopt(omega._weights, omega._space, NO_ROW)
        conditions = self._using(weights) & omega._conditions
        kind = self._row_type if omega._totals_one else Multiset
        return kind._make(self._codomain, self._matrix.sum_of_rows(weights), conditions)

    def pull(self, q: Any) -> Predicate:
        """``e << q``, equation (6): the validity of q in each row.

        >>> Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"}) << {"H"}
        3/5|0> + 1/2|1>
        """
        if isinstance(q, Multiset):
            weights, assumed = self._counts(q), q._conditions
        else:
            weights, assumed = evidence(q, self._codomain, reached=self._reached)
        conditions = self._using() & assumed
        return Predicate._make(self._domain, self._matrix.sum_of_columns(weights), conditions, None)

    def _counts(self, data: Cone) -> Vector:
        """Data on the codomain. A predicate as data must be known wherever a row has weight."""
        data._check_covers(self._codomain, self._reached)
        return data._on(self._codomain, NOT_EMITTED)

    def _reached(self) -> Vector:
        return self._matrix.sum_of_rows(self._domain.ones())

    def likelihood(self, psi: Any) -> Predicate:
        """``e ** ψ``, the paper's e ⋘ ψ, equation (10): the likelihood of the data in each row.

        >>> Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"}) ** Multiset("2|H> + 1|T>")
        18/125|0> + 1/8|1>
        """
        if kind_of(psi) is Kind.SINGLE:
            raise UsageError(
                f"e ** psi is the likelihood of data, and {psi!r:.80} is not data: for n steps "
                "write e.iterate(n), and for copies side by side write e @ e"
            )
        data = as_data(psi)
        counts = self._counts(data)
        ledger = Ledger(self._using() & data._conditions)
        weights = self._matrix.product_of_columns(counts, ledger)
        return Predicate._make(self._domain, weights, ledger.close(), None)

    def after(self, c: Kernel) -> Any:
        """``d.after(c)``, the paper's d ∘ c: each row of c, pushed along d."""
        _check_channel(c, "after")
        first = self._domain.adopt_columns(c._matrix, c._codomain, NO_ROW)
        conditions, gaps = c._conditions & self._conditions, c._gaps
        if self._gaps is not NO_GAPS:
            needs = (self._gaps.need(row) for row in first.rows())
            gaps = Gaps.of(both(c._gaps.need((i,)), need) for i, need in enumerate(needs))
        matrix = first.then(self._matrix)
        return self._kind_with(c)._make(c._domain, self._codomain, matrix, conditions, gaps)

    def tensor(self, other: Kernel) -> Any:
        """``c @ d``: the two channels side by side, from pairs to pairs."""
        _check_channel(other, "@")
        spaces = self._domain.product(other._domain), self._codomain.product(other._codomain)
        conditions, gaps = self._conditions & other._conditions, NO_GAPS
        if self._gaps is not NO_GAPS or other._gaps is not NO_GAPS:
            gaps = Gaps.of(both(a, b) for a in self._needs() for b in other._needs())
        matrix = self._matrix.outer(other._matrix)
        return self._kind_with(other)._make(*spaces, matrix, conditions, gaps)

    def _pair(self, other: Kernel) -> Kernel:
        _check_channel(other, "tupled")
        order = self._domain.order_in(other._domain)
        codomain = self._codomain.product(other._codomain)
        conditions, gaps = self._conditions & other._conditions, NO_GAPS
        if self._gaps is not NO_GAPS or other._gaps is not NO_GAPS:
            theirs = other._needs()
            gaps = Gaps.of(
                both(a, theirs[order[i] if order else i]) for i, a in enumerate(self._needs())
            )
        matrix = self._matrix.paired(other._matrix.reordered(order) if order else other._matrix)
        return self._kind_with(other)._make(self._domain, codomain, matrix, conditions, gaps)

    def _needs(self) -> list[Conditions | None]:
        return [self._gaps.need((i,)) for i in range(len(self._domain))]

    def dagger(self, omega: Any) -> Channel:
        """``e†ω``, equation (14): at each observation y, the prior ω conditioned on seeing y.

        It is undefined at an observation that ω and e make impossible, and only there.

        >>> e = Channel({"fair": "1/2|H> + 1/2|T>", "biased": "1|H>"})
        >>> e.dagger(Distribution("9/10|fair> + 1/10|biased>"))
        H -> 9/11|fair> + 2/11|biased>
        T -> 1|fair>
        """
        prior = as_distribution(omega)
        weights = self._domain.adopt(prior._weights, prior._space, NO_ROW)
        conditions = self._using(weights) & prior._conditions
        joint = self._matrix.weighted_transpose(weights)
        return normalised_rows(self._codomain, self._domain, joint, conditions)

    def __rshift__(self, other: Any) -> Any:
        return self.after(other) if isinstance(other, Kernel) else self.push(other)

    def __lshift__(self, other: Any) -> Any:
        return other.after(self) if isinstance(other, Kernel) else self.pull(other)

    def __pow__(self, psi: Any) -> Predicate:
        return self.likelihood(psi)

    def __matmul__(self, other: Any) -> Any:
        return self.tensor(other)


class Channel(Kernel, Markov):
    """A distribution for each outcome of a domain, from a dict of rows or from its own text.

    A matrix or a dataframe serves too. ``domain`` and ``codomain`` label a matrix's rows and
    columns, which are otherwise numbered from 0.

    >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: {"H": "1/2", "T": 0.5}})
    >>> e(0)
    3/5|H> + 2/5|T>
    >>> e.domain, e.codomain
    ({0, 1}, {H, T})
    >>> Channel([[0.5, 0.5], [0.25, 0.75]], domain="ab", codomain="ab").stationary()
    1/3|a> + 2/3|b>
    """

    __slots__ = ()
    _row_type: Any = Distribution


declare(Kernel, Kind.CHANNEL)


class _Rows:
    """Rows that are made one by one as they are read."""

    def __init__(self, pairs: Iterable[tuple[Outcome, Any]]) -> None:
        self._pairs = pairs

    def items(self) -> Iterable[tuple[Outcome, Any]]:
        return self._pairs


def _as_row(value: Any) -> Any:
    return {value: 1} if isinstance(value, Hashable) and not is_row(value) else value


def _state(omega: Any) -> Multiset:
    if isinstance(omega, Stored) or kind_of(omega) in (Kind.SINGLE, Kind.FUNCTION):
        raise UsageError(
            f"e >> omega pushes a distribution or a multiset, not {omega!r:.80}: "
            "a predicate is pulled back with e << q, and one row is e(x)"
        )
    state = Multiset(omega)
    return Distribution(state) if state._weights.totals_one() else state


def _check_channel(other: Any, operation: str) -> None:
    if not isinstance(other, Kernel):
        raise UsageError(
            f"{operation} joins two channels, not a {type(other).__name__}: "
            "make one with Channel(rows)"
        )


def normalised_rows(
    domain: Space, codomain: Space, matrix: Matrix, conditions: Conditions
) -> Channel:
    """Each row over its total; undefined where that is zero."""
    scaled, totals = matrix.normalised()
    return Channel._make(domain, codomain, scaled, conditions, Gaps.after_dividing(totals))


def identity(outcomes: Iterable[Outcome]) -> Channel:
    """The channel that passes each outcome on unchanged.

    >>> identity("ab")
    a -> 1|a>
    b -> 1|b>
    """
    space = Space.of(outcomes)
    return Channel._make(space, space, space.diagonal())


def tupled(*channels: Kernel) -> Any:
    """``⟨f, w, h⟩``: channels with one domain, run independently on the same outcome.

    >>> coin = Channel({0: "1/3|H> + 2/3|T>"})
    >>> tupled(coin, coin)
    0 -> 1/9|H,H> + 2/9|H,T> + 2/9|T,H> + 4/9|T,T>
    """
    if not channels:
        raise SpaceError("tupled needs at least one channel: give some")
    _check_channel(channels[0], "tupled")
    return reduce(lambda f, g: f._pair(g), channels)
