"""Channels, and moving states and predicates along them: ≫, ≪, ⋘, composition and the dagger."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeVar, cast, overload

import sympy
from sympy import Expr, Symbol

from exactprob.chains import markov, powers
from exactprob.chains.stepping import stepped
from exactprob.core.converting import rows_frame
from exactprob.core.endless import Endless, EndlessError, waiting_time
from exactprob.core.gaps import NO_GAPS, Gaps, both
from exactprob.core.habits import refusal
from exactprob.core.multisets import (
    Distribution,
    Multiset,
    as_data,
    as_distribution,
    normalised,
    uniform,
)
from exactprob.core.predicates import Predicate, evidence
from exactprob.core.presenting import ShownRows, assuming
from exactprob.core.row_reading import UNDEFINED, LabelledRows, reached_rows, read_rows
from exactprob.core.rows import Rows
from exactprob.core.weighted import Weighted
from exactprob.display.displayable import textbook_decimal
from exactprob.display.elements.conditions import SideConditions
from exactprob.display.style import BOUNDED, PAPER, PLAIN, Style
from exactprob.display.text import label_text
from exactprob.display.views import View
from exactprob.errors import UsageError, ZeroProbabilityError
from exactprob.progress import progress, waiting
from exactprob.spaces.counting import same_at_each_count
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.inputs import Kind, declare, is_row, kind_of
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.spaces.states import weights_hash
from exactprob.spaces.values import Value
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, Ledger, join_all
from exactprob.weights.conditions.substitution import Substitution, relations
from exactprob.weights.interface import MatrixLike, VectorLike
from exactprob.weights.limits import limits
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.literals import whole_number

K = TypeVar("K", bound="Kernel")

NO_ROW = "there is weight on {}, but the channel has no row for it: its domain is"
_NOT_EMITTED = "the data have {}, which is not in the channel's codomain"
_NO_STATE = "a chain needs a row for every state, but {} is not in the channel's domain"


class Steps:
    """The base of a number of steps that another back end, such as the prover, leaves unknown."""

    def of(self, channel: Channel) -> Channel:
        """That many steps of a channel from a set to itself."""
        raise NotImplementedError


class Kernel(Value):
    """A multiset for each outcome of a domain: a channel whose rows need not total 1.

    >>> Kernel({"H": "10|0> + 35|1>", "L": "5|0> + 10|1>"})("L")
    5|0> + 10|1>
    """

    __slots__ = ("_codomain", "_domain", "_gaps", "_last", "_matrix", "_row_needs")
    _domain: Space
    _codomain: Space
    _matrix: MatrixLike
    _gaps: Gaps
    _last: tuple[int, Any]  # the row read last, so that e(x)[y] for each y converts it once
    _row_needs: markov.Needs | None  # for rows that assume less than the whole

    _row_type: type[Multiset] = Multiset

    def __init__(
        self,
        rows: Any,
        codomain: Iterable[Outcome] | None = None,
        symbols: Iterable[Symbol] = (),
        *,
        domain: Iterable[Outcome] | None = None,
    ) -> None:
        if isinstance(rows, Kernel):
            listed = [(x, UNDEFINED if x in rows.undefined else rows[x]) for x in rows]
            rows = LabelledRows(listed, rows._domain.axes)
        self._fill(*read_rows(rows, domain, codomain, symbols, self._row_type._totals_one))

    @classmethod
    def from_function(
        cls: type[K],
        f: Callable[..., Any],
        domain: Iterable[Outcome] | None = None,
        codomain: Iterable[Outcome] | None = None,
        *,
        start: Outcome = ...,
    ) -> K:
        """The channel whose row at x is ``f(x)``: weights in any form, or one certain outcome.

        With ``start`` in place of a domain, it is the chain on the states reached from there.

        >>> Channel.from_function(lambda n: n % 2, range(3))
        0 -> 1|0>
        1 -> 1|1>
        2 -> 1|0>
        >>> Channel.from_function(lambda n: n // 3, start=20).domain
        {20, 6, 2, 0}
        """
        if start is not ... and domain is None and codomain is None:
            step, stochastic = on_outcomes(f), cls._row_type._totals_one
            return cls._make(*reached_rows(lambda x: _as_row(step(x)), start, stochastic))
        if start is not ... or domain is None:
            raise UsageError(
                "give either the outcomes, as in from_function(f, range(6)), or only the first "
                "state of a chain, as in from_function(f, start=0)"
            )
        space = Space.of(domain)
        known = space.function_matrix(f, codomain, cls._row_type._totals_one)
        if known is not None:
            return cls._make(space, *known)
        function = on_outcomes(f, space.axes)
        try:
            channel = cls(LabelledRows((x, _as_row(function(x))) for x in space), codomain)
        except EndlessError:
            channel = cls({x: _as_row(function(x)) for x in space}, codomain)
        channel._domain = space
        return channel

    @classmethod
    def _make(
        cls: type[K],
        domain: Space,
        codomain: Space,
        matrix: MatrixLike,
        conditions: Conditions = ALWAYS,
        gaps: Gaps = NO_GAPS,
    ) -> K:
        """The value with these parts, which are not checked."""
        value = object.__new__(cls)
        value._fill(domain, codomain, matrix, conditions, gaps)
        return value

    def _fill(
        self, domain: Space, codomain: Space, matrix: MatrixLike, conditions: Conditions, gaps: Gaps
    ) -> None:
        self._domain, self._codomain, self._matrix = domain, codomain, matrix
        self._conditions, self._gaps, self._last = conditions, gaps, (-1, None)
        self._row_needs = None

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self._domain, self._codomain, self._matrix, self._conditions, self._gaps
        return self._make, parts

    def _rows(self, singly: bool = False) -> Rows:
        """The parts. Rows that are to be read ``singly`` need not be worked out yet."""
        matrix = self._matrix
        if not (singly and isinstance(matrix, Matrix)):
            matrix = matrix.listed()
        return Rows(self._domain, self._codomain, matrix, self._conditions, self._gaps)

    # Reading

    @property
    def domain(self) -> Space:
        """The outcomes that have a row, or would have one if they were possible."""
        return self._domain

    @property
    def codomain(self) -> Space:
        """The outcomes of the rows. Those of a chain stand in the order of its domain."""
        return self._codomain.ordered_like(self._domain)

    @property
    def undefined(self) -> Space:
        """The outcomes of the domain at which a dagger or a disintegration has no row."""
        return self._domain.subset(sorted(self._gaps.undefined))

    @property
    def conditions(self) -> SideConditions:
        """What the value assumes of its symbols, together with what each row assumes."""
        return SideConditions(relations(join_all([self._conditions, *self._gaps.guards.values()])))

    def named(
        self: K, domain: str | Iterable[str] | None, codomain: str | Iterable[str] | None
    ) -> K:
        """The same rows, with names for the axes of the domain and of the codomain."""
        spaces = self._domain.named(domain), self._codomain.named(codomain)
        return self._make(*spaces, self._matrix, self._conditions, self._gaps)

    def sorted(self: K, *, reverse: bool = False) -> K:
        """The same channel, with its domain and its codomain each in the order of ``sorted``."""
        domain, codomain = (x.sorted(reverse=reverse) for x in (self._domain, self._codomain))
        result = self._make(*self._rows().arranged(domain, codomain))
        if needs := self._row_needs:
            position = self._domain.position
            result._row_needs = lambda i: needs(position(domain[i]))
        return result

    def _using(self, rows: Collection[int] | VectorLike | None = None) -> Conditions:
        """The conditions for using some rows, those where a vector has weight, or all."""
        if self._gaps is NO_GAPS:
            return self._conditions
        used = range(len(self._domain)) if rows is None else rows
        used = used if isinstance(used, Collection) else used.listed()
        need = self._gaps.need(used)
        if need is None:
            positions = used.entries if isinstance(used, Vector) else used
            x = self._domain[min(self._gaps.undefined.intersection(positions))]
            raise ZeroProbabilityError(
                f"the channel is undefined at {label_text(x, inner=True)}, which has probability "
                "0 in what it was made from: leave that outcome out, or give it some weight there"
            )
        return self._conditions & need

    def _row(self, position: int) -> Multiset:
        last, row = self._last
        if last != position:
            needs = self._row_needs
            conditions = self._using((position,)) if needs is None else needs(position)
            row = self._row_type._make(self._codomain, self._matrix.row(position), conditions)
            self._last = position, row
        return cast(Multiset, row)

    def _needs(self) -> list[Conditions | None]:
        return [self._gaps.need((i,)) for i in range(len(self._domain))]

    @overload
    def __getitem__(self: Channel, x: Outcome) -> Distribution: ...  # type: ignore[misc]
    @overload
    def __getitem__(self, x: Outcome) -> Multiset: ...
    def __getitem__(self, x: Outcome) -> Multiset:
        """``e[x]``: the row at an outcome of the domain."""
        return self._row(self._domain.position(x, "channel's domain"))

    @overload
    def __call__(self: Channel, *x: Outcome) -> Distribution: ...  # type: ignore[misc]
    @overload
    def __call__(self, *x: Outcome) -> Multiset: ...
    def __call__(self, *x: Outcome) -> Multiset:
        """``e(x)``: the same as ``e[x]``."""
        return self[x[0] if len(x) == 1 else x]

    @overload
    def items(self: Channel) -> list[tuple[Outcome, Distribution]]: ...  # type: ignore[misc]
    @overload
    def items(self) -> list[tuple[Outcome, Multiset]]: ...
    def items(self) -> list[tuple[Outcome, Any]]:
        """Each outcome of the domain that has a row, with that row."""
        if self._gaps is not NO_GAPS or self._row_needs is not None:
            return [(self._domain[i], self._row(i)) for i in self._rows().defined()]
        make, row, rows = self._row_type._make, self._matrix.row, []
        for i, x in enumerate(self._domain):
            rows.append((x, make(self._codomain, row(i), self._conditions)))
        return rows

    def __iter__(self) -> Iterator[Outcome]:
        """The outcomes of the domain."""
        return iter(self._domain)

    # The definitions

    @overload
    def push(self: Channel, omega: Distribution) -> Distribution: ...  # type: ignore[misc]
    @overload
    def push(self, omega: object) -> Multiset: ...
    def push(self, omega: Any) -> Multiset:
        """``e >> ω``: the sum of the rows, each times its weight in ω.

        >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
        >>> e >> Distribution("1/2|0> + 1/2|1>")
        11/20|H> + 9/20|T>
        """
        if not isinstance(omega, Multiset):
            omega = as_state(omega)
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

    def _counts(self, data: Weighted) -> VectorLike:
        """Data on the codomain. A predicate as data must be known wherever a row has weight."""
        if data._space is self._codomain:
            return data._weights
        data._check_covers(self._codomain, self._reached)
        return data._on(self._codomain, _NOT_EMITTED)

    def _listing(self, data: Weighted) -> Kernel:
        """The channel on finitely many outcomes that treats these data as this one does."""
        return self

    def _reached(self) -> VectorLike:
        return self._matrix.sum_of_rows(self._domain.ones())

    def likelihood(self, psi: Any) -> Predicate:
        """``e ** ψ``, the paper's e ⋘ ψ, equation (10): the likelihood of the data in each row.

        >>> Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"}) ** Multiset("2|H> + 1|T>")
        18/125|0> + 1/8|1>
        """
        if not isinstance(psi, Weighted) and kind_of(psi) is Kind.SINGLE:
            raise UsageError(
                f"e ** psi is the likelihood of data, and {psi!r:.80} is not data: for n steps "
                "write e.iterate(n), and for copies side by side write e @ e"
            )
        data = as_data(psi)
        counts = self._counts(data)
        ledger = Ledger(self._using() & data._conditions)
        weights = self._matrix.product_of_columns(counts, ledger)
        return Predicate._make(self._domain, weights, ledger.close(), None)

    @overload
    def after(self: K, c: Channel) -> K: ...
    @overload
    def after(self, c: Kernel) -> Kernel: ...
    def after(self, c: Kernel) -> Kernel:
        """``d.after(c)``, the paper's d ∘ c: each row of c, pushed along d."""
        kind = self._kind_with(c, "after")
        first = self._domain.adopt_columns(c._matrix, c._codomain, NO_ROW)
        conditions, gaps = c._conditions & self._conditions, c._gaps
        if self._gaps is not NO_GAPS:
            needs = (self._gaps.need(row) for row in first.listed().rows())
            gaps = Gaps.of(both(c._gaps.need((i,)), need) for i, need in enumerate(needs))
        matrix = first.then(self._matrix)
        return kind._make(c._domain, self._codomain, matrix, conditions, gaps)

    @overload
    def tensor(self: K, other: Channel) -> K: ...
    @overload
    def tensor(self, other: Kernel) -> Kernel: ...
    def tensor(self, other: Kernel) -> Kernel:
        """``c @ d``: the two channels side by side, from pairs to pairs."""
        kind = self._kind_with(other, "@")
        spaces = self._domain.product(other._domain), self._codomain.product(other._codomain)
        conditions, gaps = self._conditions & other._conditions, NO_GAPS
        if self._gaps is not NO_GAPS or other._gaps is not NO_GAPS:
            gaps = Gaps.of(both(a, b) for a in self._needs() for b in other._needs())
        matrix = self._matrix.outer(other._matrix)
        return kind._make(*spaces, matrix, conditions, gaps)

    def _pair(self, other: Kernel) -> Kernel:
        kind = self._kind_with(other, "tupled")
        order = self._domain.order_in(other._domain)
        codomain = self._codomain.product(other._codomain)
        conditions, gaps = self._conditions & other._conditions, NO_GAPS
        if self._gaps is not NO_GAPS or other._gaps is not NO_GAPS:
            theirs = other._needs()
            gaps = Gaps.of(
                both(a, theirs[order[i] if order else i]) for i, a in enumerate(self._needs())
            )
        aligned = other._matrix.listed().reordered(order) if order else other._matrix
        matrix = self._matrix.paired(aligned)
        return kind._make(self._domain, codomain, matrix, conditions, gaps)

    def _kind_with(self, other: object, operation: str) -> type[Kernel]:
        """The kind of an operation's result: Channel where both are channels."""
        if isinstance(other, Channel):
            return type(self)
        check_channel(other, operation)
        return Kernel

    def dagger(self, omega: Any) -> Channel:
        """``e†ω``, equation (14): at each observation y, the posterior ``ω | e << {y}``.

        It is undefined at an observation that ω and e make impossible, and only there.

        >>> e = Channel({"fair": "1/2|H> + 1/2|T>", "biased": "1|H>"})
        >>> omega = Distribution("9/10|fair> + 1/10|biased>")
        >>> e.dagger(omega)("H") == omega | e << {"H"}
        True
        >>> e.dagger(omega)
        H -> 9/11|fair> + 2/11|biased>
        T -> 1|fair>
        """
        prior = as_distribution(omega)
        weights = self._domain.adopt(prior._weights, prior._space, NO_ROW)
        # Row y is ω & (e << {y}). Dividing it by its total is conditioning, for every y at once.
        weighed = self._matrix.weighted_transpose(weights)
        conditions = self._using(weights) & prior._conditions
        return normalised_rows(self._codomain, self._domain, weighed, conditions)

    @overload
    def __rshift__(self: K, other: Channel) -> K: ...
    @overload
    def __rshift__(self, other: Kernel) -> Kernel: ...
    @overload
    def __rshift__(self: Channel, other: Distribution) -> Distribution: ...  # type: ignore[misc]
    @overload
    def __rshift__(self, other: Multiset | str | Mapping[Any, Any]) -> Multiset: ...
    def __rshift__(self, other: object) -> Kernel | Multiset:
        """``e >> ω`` pushes a distribution along e, and ``d >> c`` is ``d.after(c)``."""
        return self.after(other) if isinstance(other, Kernel) else self.push(other)

    @overload
    def __lshift__(self: K, other: Channel) -> K: ...  # type: ignore[overload-overlap]
    @overload
    def __lshift__(self, other: Kernel) -> Kernel: ...  # type: ignore[overload-overlap]
    @overload
    def __lshift__(self, other: object) -> Predicate: ...
    def __lshift__(self, other: object) -> Kernel | Predicate:
        """``e << q`` pulls a predicate back along e, and ``c << d`` is ``d.after(c)``."""
        return other.after(self) if isinstance(other, Kernel) else self.pull(other)

    __pow__ = likelihood
    __matmul__ = tensor

    __mul__ = __rmul__ = __add__ = __and__ = __sub__ = refusal(
        "channels have no arithmetic: compose with d.after(c) or d >> c, push a distribution with "
        "e >> omega, and mix row by row with Channel({x: r * c(x) + s * d(x) for x in c})"
    )
    __truediv__ = __or__ = __ge__ = refusal(
        "a channel is not conditioned or tested as a whole: for one row write e(x) | p, "
        "and for the validity of q in each row e << q"
    )

    # Substituting and comparing

    def _substituted(self: K, by: Substitution) -> K:
        return self._make(*self._rows().substituted(by))

    def _labels(self) -> tuple[Outcome, ...]:
        spaces = self._domain, self._codomain
        return tuple(x for space in spaces if space.is_open for x in space)

    def _relabelled(self: K, by: Substitution, conditions: Conditions) -> K:
        return self._make(*self._rows().relabelled(by, conditions))

    def __eq__(self, other: object) -> bool:
        """Whether the same outcomes have rows, and those are equal."""
        if not isinstance(other, Kernel):
            return NotImplemented
        a, b = self._rows(), other._rows()
        return a.equals(b) or same_at_each_count(self, other, a.matrix.rows, b.matrix.rows)

    def __hash__(self) -> int:
        rows = self._rows()
        each = progress(rows.defined(), "rows hashed")
        return hash(sum(weights_hash(rows.codomain, rows.matrix.row(i)) for i in each))

    # Showing and converting

    def _shown(self) -> ShownRows:
        return ShownRows(self._rows(singly=True), self._row_type._totals_one)

    def _view(self, style: Style) -> View:
        return assuming(self._shown().view(style), self, style)

    def __str__(self) -> str:
        return self._shown().text()

    def __repr__(self) -> str:
        return self._view(BOUNDED).text(BOUNDED)

    def decimal(self, places: int = 4, notation: str = PAPER) -> str:
        """The rows with each weight correctly rounded."""
        table = textbook_decimal(self, places, notation)
        return table or self._shown().text(lambda row: row.decimal(places))

    def plot(self, ax: Any = None, *, over: Any = None, **options: Any) -> Any:
        """A heat map, or a curve for each entry against the one symbol, on matplotlib Axes."""
        style = PLAIN.but(**options)
        return self._shown().plot(ax, over, lambda values: self.subs(values)._shown(), style)

    def to_dict(self) -> dict[Outcome, dict[Outcome, Expr]]:
        """Every defined row, as a dict of its non-zero weights."""
        with waiting("converting"):
            return {x: dict(row.items()) for x, row in self.items()}

    def to_matrix(self) -> sympy.Matrix:
        """A sympy matrix with a row for each of ``domain`` and a column for each of ``codomain``.

        >>> Channel({0: "3/5|H> + 2/5|T>", 1: "1|T>"}).to_matrix().tolist()
        [[3/5, 2/5], [0, 1]]
        """
        height, width = len(self._domain), len(self._codomain)
        limits.check("entries", height * width, "this matrix", "Use .to_dict()")
        columns = self.codomain
        with waiting("converting"):
            weights = [row[y] for row in map(self._row, range(height)) for y in columns]
            return sympy.Matrix(height, width, weights)

    def to_frame(
        self, backend: str = "pandas", weight: str = "weight", floats: bool = False
    ) -> Any:
        """A dataframe with a row for each non-zero entry: the two outcomes, and the ``weight``."""
        return rows_frame(self._rows(), backend, weight, floats)


class Channel(Kernel):
    """A distribution for each outcome of a domain, from a dict of rows or from its own text.

    A matrix or a dataframe serves too. ``domain`` and ``codomain`` label a matrix's rows and
    columns, which are otherwise numbered from 0. Rows may be counts, such as ``poisson(2)``.

    >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: {"H": "1/2", "T": 0.5}})
    >>> e(0)
    3/5|H> + 2/5|T>
    >>> e.domain, e.codomain
    ({0, 1}, {H, T})
    >>> Channel([[0.5, 0.5], [0.25, 0.75]], domain="ab", codomain="ab").stationary()
    1/3|a> + 2/3|b>
    """

    __slots__ = ()
    _row_type = Distribution

    def __new__(
        cls, rows: Any, codomain: Any = None, symbols: Any = (), *, domain: Any = None
    ) -> Channel:
        for row in rows.values() if isinstance(rows, Mapping) else ():
            if isinstance(row, Endless):
                return object.__new__(row._channel_type())  # type: ignore[no-any-return]
        return object.__new__(type(rows) if isinstance(rows, cls) else cls)

    # A channel with a row for each of its outcomes is a Markov chain.

    def _square(self) -> MatrixLike:
        return self._domain.adopt_columns(self._matrix, self._codomain, _NO_STATE)

    def _chain(self) -> markov.Chain:
        return markov.Chain(self._domain, self._square().listed(), Ledger(self._using()))

    def iterate(self, n: int | str | Expr) -> Channel:
        """The channel for n steps: by repeated squaring, or for a symbolic n in closed form.

        >>> Channel({0: "1/2|0> + 1/2|1>", 1: "1|1>"}).iterate(10)(0)
        1/1024|0> + 1023/1024|1>
        >>> Channel({0: "1/2|0> + 1/2|1>", 1: "1|1>"}).iterate("n")(0)[0]
        (1/2)**n
        """
        if not isinstance(n, Steps) and powers.is_symbolic(n):
            return self._make(self._domain, self._domain, *powers.power(self._chain(), n))
        states, unknown = self._domain, n if isinstance(n, Steps) else None
        n = 0 if unknown is not None else whole_number(n, "the number of steps")
        step = self._make(states, states, self._square(), self._conditions, self._gaps)
        if unknown is not None:
            return unknown.of(step)
        if not states.is_open or step._gaps is not NO_GAPS:
            return step._squared(n)
        matrix = stepped(step._matrix.listed(), n, lambda: step._squared(n)._matrix.listed())
        return self._make(states, states, matrix, self._conditions)

    def _squared(self, n: int) -> Channel:
        """n steps of a channel whose columns are in the order of its rows."""
        states, done, bits = self._domain, 0, 0
        result = self._make(states, states, states.diagonal(), self._conditions)
        for bit in progress(bin(n)[2:], "squarings"):
            result, done = result.after(result), 2 * done
            if bit == "1":
                result, done = self.after(result), done + 1
            if states.is_open and done >= 2 * len(states):
                bits = markov.check_growth(result._matrix.listed(), bits, n // done)
        return result

    def closed_classes(self) -> list[Space]:
        """The sets of states that the chain, once in them, visits for ever and never leaves.

        >>> Channel({0: "1|0>", 1: "1/2|0> + 1/2|2>", 2: "1|3>", 3: "1|2>"}).closed_classes()
        [{0}, {2, 3}]
        """
        return markov.closed_classes(self._chain())

    def stationary(self) -> Distribution:
        """The distribution that a step leaves as it is. More than one is an error.

        >>> Channel({"a": "(1-p)|a> + p|b>", "b": "q|a> + (1-q)|b>"}).stationary()
        q/(p + q)|a> + p/(p + q)|b>
        """
        chain = self._chain()
        weights = markov.stationary(chain)
        return normalised(self._domain, weights, chain.ledger.close(), "no state of {} has weight")

    def absorption(self) -> Channel:
        """The channel from each state to the state at which it enters a closed class.

        Where each closed class is one absorbing state, that is where the chain ends.

        >>> ruin = Channel({0: "1|0>", 1: "2/3|0> + 1/3|2>", 2: "2/3|1> + 1/3|3>", 3: "1|3>"})
        >>> ruin.absorption()(1)
        6/7|0> + 1/7|3>
        """
        chain = self._chain()
        ends, matrix, needs = markov.absorption(chain)
        result = self._make(self._domain, ends, matrix, chain.ledger.close())
        result._row_needs = needs
        return result

    def absorption_time(self) -> Predicate:
        """The expected number of steps from each state until it is in a closed class.

        >>> Channel({"try": "p|done> + (1-p)|try>", "done": "1|done>"}).absorption_time()
        1/p|try> + 0|done>
        """
        chain = self._chain()
        return _for_each_state(chain, *markov.absorption_time(chain))

    def hitting(self, targets: Iterable[Outcome]) -> Predicate:
        """The probability from each state of ever being in one of a set of states.

        >>> Channel({0: "1/2|1> + 1/2|2>", 1: "1|0>", 2: "1|2>"}).hitting({1})
        1/2|0> + 1|1> + 0|2>
        """
        chain = self._chain()
        return _for_each_state(chain, *markov.hitting(chain, targets))

    def hitting_time(self, start: object, states: Iterable[Outcome]) -> Any:
        """The ``CountDistribution`` of the steps until the chain is first in one of the states.

        ``start`` is a state or a distribution of states. A wait that may be endless is an error.

        >>> Channel({0: "1/2|0> + 1/2|1>", 1: "1/2|0> + 1/2|2>", 2: "1|2>"}).hitting_time(0, {2})
        1/4|2> + 1/8|3> + 1/8|4> + 3/32|5> + 5/64|6> + ...
        """
        with waiting("solving the chain"):
            return waiting_time(self._chain(), start, states)


declare(Kernel, Kind.CHANNEL)


def _for_each_state(chain: markov.Chain, weights: Vector, needs: markov.Needs | None) -> Predicate:
    result = Predicate._make(chain.states, weights, whole := chain.ledger.close())
    result._reader = lambda i: guarded(weights.at(i), whole if needs is None else needs(i))
    return result


def _as_row(value: Any) -> Any:
    return {value: 1} if isinstance(value, Hashable) and not is_row(value) else value


def as_state(omega: Any) -> Multiset:
    """Weights to push along a channel: a Distribution if they total 1."""
    if isinstance(omega, Weighted) or kind_of(omega) in (Kind.SINGLE, Kind.FUNCTION):
        raise UsageError(
            f"e >> omega pushes a distribution or a multiset, not {omega!r:.80}: "
            "a predicate is pulled back with e << q, and one row is e(x)"
        )
    state = Multiset(omega)
    return Distribution(state) if state._weights.totals_one() else state


def check_channel(other: Any, operation: str) -> None:
    """Refuse an operand that is no channel."""
    if not isinstance(other, Kernel):
        raise UsageError(
            f"{operation} joins two channels, not a {type(other).__name__}: "
            "make one with Channel(rows)"
        )


def normalised_rows(
    domain: Space, codomain: Space, matrix: MatrixLike, conditions: Conditions
) -> Channel:
    """Each row over its total; undefined where that is zero."""
    scaled, totals = matrix.normalised()
    return Channel._make(domain, codomain, scaled, conditions, Gaps.after_dividing(totals))


def rows_learned(table: Kernel) -> Channel:
    """Each row of a table over its total, undefined too where the table is."""
    learned = normalised_rows(table._domain, table._codomain, table._matrix, table._conditions)
    if table._gaps is not NO_GAPS:
        learned._gaps = Gaps.of(map(both, table._needs(), learned._needs()))
    return learned


def prior_on(e: Kernel, prior: object) -> Distribution:
    """A prior on a channel's domain: the uniform one for None."""
    if not isinstance(e, Kernel):
        raise UsageError(
            f"the second argument is the channel, as in ml(data, e), not {e!r:.80}: "
            "make one with Channel(rows)"
        )
    if prior is None:
        return uniform(e._domain)
    omega = as_distribution(prior)
    return Distribution._make(e._domain, omega._on(e._domain, NO_ROW), omega._conditions)


def data_on(e: Kernel, psi: object) -> Multiset:
    """Data on a channel's codomain."""
    data = as_data(psi)
    e = e._listing(data)
    return Multiset._make(e._codomain, e._counts(data), data._conditions)
