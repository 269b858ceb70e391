"""The distribution of a count, and weighted sums of those on their way to a mixture."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import factorial
from typing import TYPE_CHECKING, Any, overload

from sympy import Expr, S
from sympy.functions.combinatorial.numbers import stirling

from exactprob.core import internal
from exactprob.core.endless import Endless, EndlessError
from exactprob.core.habits import missing_attribute, refusal
from exactprob.core.multisets import Distribution, Multiset, as_data
from exactprob.core.predicates import Predicate
from exactprob.core.presenting import assuming, shown_symbols
from exactprob.core.reading import Reader, short_text
from exactprob.core.textbook import headings
from exactprob.counts import searching
from exactprob.counts.combinations import Mixture, Shares, merged, shares_name
from exactprob.counts.events import as_event, count, counts_in, integer, restricted
from exactprob.counts.laws import Finite, Law, Z
from exactprob.display.displayable import textbook_decimal
from exactprob.display.elements.events import FOLLOWS, across
from exactprob.display.elements.kets import Kets
from exactprob.display.plots.charts import MOST_MARKS, check_bars, name_axes
from exactprob.display.style import BOUNDED, EXACT, PAPER, PLAIN, Style
from exactprob.display.text import nested_text
from exactprob.display.views import DOTS, Formula, Tex, View, with_name
from exactprob.errors import SymbolClashError, UsageError, WeightError, ZeroProbabilityError
from exactprob.progress import progress, waiting
from exactprob.spaces.inputs import Kind, kind_of
from exactprob.spaces.space import Space
from exactprob.stats import generating, moments, sampling
from exactprob.weights.balls.digits import floor, sign
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions, Fact, Ledger
from exactprob.weights.conditions.substitution import Substitution
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar
from exactprob.weights.numbers.literals import whole_number
from exactprob.weights.scalars.factorials import choose, whole_power
from exactprob.weights.scalars.kinds import scalar_hash
from exactprob.weights.scalars.operations import divide, is_constant, rational, total

_LEFT_OUT = rational(1, 1000)  # the mass on each side that a plot does not show


class Blend(Endless):
    """A weighted sum of distributions of counts. Once the weights total 1 it is a distribution."""

    __slots__ = ("_shares",)

    def __init__(self, shares: Shares, conditions: Conditions) -> None:
        self._shares, self._conditions = shares, conditions

    def _reader(self) -> Reader:
        return Reader(self._conditions, self._conditions.symbols.values())

    def _total(self) -> Scalar:
        return total([w for w, _ in self._shares])

    def _scaled(self, r: Scalar, conditions: Conditions) -> Any:
        return blended([(w * r, law) for w, law in self._shares], conditions)

    def __mul__(self, r: object) -> Any:
        """``w * a``: one part of a mixture, as in ``w * a + (1 - w) * b``."""
        reader = self._reader()
        return self._scaled(reader.nonnegative(r, "the factor"), reader.ledger.close())

    def __truediv__(self, r: object) -> Any:
        """``a / r``: every weight over a scalar, as in ``(a + b) / 2``."""
        reader = self._reader()
        factor = reader.quotient(ONE, reader.nonnegative(r, "the divisor"))
        return self._scaled(factor, reader.ledger.close())

    def __add__(self, other: object) -> Any:
        """``a + b``: the sum of the weights. That of the counts is ``convolve(a, b)``."""
        other = as_blend(other)
        return blended([*self._shares, *other._shares], self._conditions & other._conditions)

    def __radd__(self, other: object) -> Any:
        """``b + a``, where the 0 that ``sum`` starts from is no weight at all."""
        return self if type(other) is int and other == 0 else as_blend(other) + self

    __rmul__ = __mul__

    def _normalised(self) -> CountDistribution:
        whole = self._total()
        if (conditions := self._conditions.nonzero(whole)) is None:
            raise ZeroProbabilityError("the weights total 0, so there is nothing to rescale")
        return as_counts(self._scaled(divide(ONE, whole), conditions))

    def _substituted(self, by: Substitution) -> Any:
        evaluator = by.under(self._conditions)
        f = evaluator.substituted
        return blended([(f(w), law.mapped(f)) for w, law in self._shares], evaluator.ledger.close())

    def __eq__(self, other: object) -> bool:
        """Whether every count has the same weight."""
        if not isinstance(other, Blend):
            return NotImplemented
        whole = self._total()
        return bool(whole == other._total()) and (
            not whole or self._normalised() == other._normalised()
        )

    def __hash__(self) -> int:
        return scalar_hash(self._total())

    def _channel_type(self) -> type[Any]:
        from exactprob.counts.channels import CountChannel  # whose rows are of this class

        return CountChannel

    def _view(self, style: Style) -> View:
        return assuming(with_name(shares_name(self._shares), style), self, style)

    def __str__(self) -> str:
        return self._view(PLAIN).text(PLAIN) or "0"

    def __repr__(self) -> str:
        return self._view(BOUNDED).text(BOUNDED) or "0"

    def __getitem__(self, k: object) -> Expr:
        """An error that says what the weights total."""
        return as_counts(self)[k]

    def _listed(self) -> Distribution:
        return as_counts(self)._listed()

    if not TYPE_CHECKING:  # or a type checker would accept every name

        def __getattr__(self, name):
            if name.startswith("_") or not hasattr(Distribution, name):
                raise missing_attribute(self, name, of_distributions=False)
            return getattr(self._listed(), name)


class CountDistribution(Blend):
    """A distribution on 0, 1, 2, ..., such as ``poisson(3)``. No entry is ever cut off.

    One that has a largest count also has the other methods of a ``Distribution``.

    >>> from exactprob import geometric
    >>> wait = geometric("p")
    >>> wait[3], wait.expectation(), wait.variance()
    (p*(1 - p)**2, 1/p, (1 - p)/p**2)
    """

    __slots__ = ()

    def __init__(self, law: Law, conditions: Conditions) -> None:
        super().__init__(((ONE, law),), conditions)

    @property
    def _law(self) -> Law:
        return self._shares[0][1]

    @waiting("summing")
    def _on(self, counts: Iterable[int], roughly: bool = False) -> Multiset:
        space, law = Space.of(counts), self._law
        entries = searching.heights(law, space.labels) if roughly else law.entries(space.labels)
        weights = Vector.of(dict(enumerate(entries)))
        return internal.make_kets(Multiset, space, weights, self._conditions)

    def _listed(self) -> Distribution:
        law, top = self._law, self._law.top
        if top is None:
            raise EndlessError(
                f"{self!r:.80} has no last outcome, so this would take an infinite sum. Ask for "
                "an entry [k], .cdf(k), .moment(k) or .pgf(z), or make it finite: "
                "omega | range(20) conditions on those counts, and omega.restricted(range(20)) "
                "makes one outcome of all the others"
            )
        return Distribution(self._on(law.table if isinstance(law, Finite) else range(top + 1)))

    # Entries

    def _formula(self, k: Expr, cumulative: bool, reader: Reader) -> Expr:
        reader.weight(k)
        formula = self._law.formula(k, cumulative)
        if formula is None:
            raise UsageError(
                f"there is no closed form at a symbolic {k} for {self!r:.80}: give a number, "
                "or use the generating function .pgf(z)"
            )
        return guarded(formula, reader.ledger.close())

    @waiting("summing")
    def __getitem__(self, k: object) -> Expr:
        """``omega[k]``: the probability of a count. A symbol stands for any integer."""
        if isinstance(k, Expr) and k.free_symbols:
            return self._formula(k, False, self._reader())
        return guarded(
            ZERO if (integer(k) or 0) < 0 else self._law.entry(count(k)), self._conditions
        )

    __call__ = __getitem__

    def closed_form(self, k: int) -> Expr:
        """An entry, with powers too long to write out left as powers."""
        return self._on([count(k)]).closed_form(k)

    def __contains__(self, k: object) -> bool:
        """Whether a count has a probability that is not zero."""
        n = integer(k)
        return n is not None and n >= 0 and bool(self._law.entry(n))

    def __iter__(self) -> Iterator[int]:
        """The possible counts, if there is a last one."""
        return iter(self._listed())

    def __len__(self) -> int:
        """The number of possible counts, if there is a last one."""
        return len(self._listed())

    @property
    def total(self) -> Expr:
        """The sum of the entries, which is 1."""
        return S.One

    @waiting("summing")
    def cdf(self, x: object = None) -> Expr:
        """The probability of a count of at most x. A symbol stands for any integer."""
        if x is None:
            return self._listed().cdf()
        reader = self._reader()
        bound = reader.weight(x)
        if not is_constant(bound):
            return self._formula(guarded(bound, Conditions()), True, reader)
        k = int(floor(bound))
        return guarded(self._law.cdf(k) if k >= 0 else ZERO, reader.ledger.close())

    @waiting("summing")
    def pgf(self, z: object) -> Expr:
        """The generating function: the mean of z to the power of the count.

        >>> from exactprob import geometric
        >>> geometric("1/2").pgf("z")
        z/(2 - z)
        """
        reader = self._reader()
        point = reader.weight(z)
        size = point * sign(point) if is_constant(point) else ZERO
        if sign(size - 1) > 0 and not self._law.converges(size, reader.ledger):
            raise WeightError(f"the generating function diverges at {z}: give a z nearer to 0")
        return guarded(self._law.pgf(point, reader), reader.ledger.close())

    # Events

    def restricted(self, counts: Iterable[int]) -> Distribution:
        """The ordinary distribution on some counts, and on ``"other"`` for all the rest.

        >>> from exactprob import geometric
        >>> geometric("1/2").restricted([1, 2])
        1/2|1> + 1/4|2> + 1/4|other>
        """
        return restricted(self._law, list(map(count, Space.of(counts))), self._conditions)

    def validity(self, p: object) -> Expr:
        """``ω ⊨ p``, for a finite set, a range, or a predicate that names finitely many counts."""
        if kind_of(p) is Kind.FUNCTION and self._law.top is not None:
            return self._listed().validity(p)
        event = as_event(p)
        return self.restricted(counts_in(event)).validity(event)

    def condition(self, p: object) -> Distribution:
        """``ω | p``, for a finite set, a range, or a predicate that is 0 at all other counts.

        >>> from exactprob import poisson
        >>> poisson(2) | range(3)
        1/5|0> + 2/5|1> + 2/5|2>
        """
        if kind_of(p) is Kind.FUNCTION and self._law.top is not None:
            return self._listed() | p
        event = as_event(p)
        rest = internal.elsewhere(event) if isinstance(event, Predicate) else Vector.ones(())
        return (
            self._listed() if rest is None or rest.entries else self._on(counts_in(event))
        ) | event

    __or__ = condition

    def likelihood(self, phi: object) -> Expr:
        """The product of each entry to the power of how often the data have that count."""
        data = as_data(phi)
        return self.restricted(counts_in(data)).likelihood(data)

    def thin(self, p: object) -> CountDistribution:
        """How many are left if each thing counted is kept, independently, with probability p.

        >>> from exactprob import poisson
        >>> poisson("a").thin("p")
        poisson(a*p)
        """
        reader = self._reader()
        kept = generating.chance(reader.weight(p), reader.ledger)
        return CountDistribution(self._law.thin(kept), reader.ledger.close())

    # Statistics

    @waiting("summing")
    def _moment(self, k: object, central: bool) -> Scalar:
        n = whole_number(k, "the order of a moment")
        limits.check("degree", 20 * n, "this moment")
        chosen = self._law.moments(n + 1)  # x^m is Σ_j S(m, j) j! (x choose j)

        def raw(m: int) -> Scalar:
            return total([chosen[j] * int(stirling(m, j)) * factorial(j) for j in range(m + 1)])

        if not (central and n):
            return raw(n)
        terms = (choose(n, m) * raw(m) * whole_power(-chosen[1], n - m) for m in range(n + 1))
        return total(list(terms))

    def _statistic(self, w: Scalar | Expr) -> Expr:
        """An entry is right even where a wait would be endless, but a moment need not be."""
        facts = (Fact(*fact) for fact in self._conditions.facts())
        plain = Conditions(facts, self._conditions.symbols)
        return guarded(w, plain if plain.symbols else self._conditions)

    def expectation(self, f: object = None) -> Expr:
        """The mean."""
        return self.moment(1, f)

    def moment(self, k: object, f: object = None, central: bool = False) -> Expr:
        """The mean of the k-th power: with ``central``, of the distance from the mean."""
        if f is not None:
            return self._listed().moment(k, f, central)
        return self._statistic(self._moment(k, central))

    def variance(self, f: object = None) -> Expr:
        """The mean square distance from the mean."""
        return self.moment(2, f, central=True)

    def standard_deviation(self) -> Expr:
        """The square root of the variance."""
        return self._statistic(moments.root(self._moment(2, True), self._reader()))

    def quantile(self, q: object) -> int:
        """The least count at which the cdf reaches q, for 0 < q < 1."""
        reader = self._reader()
        return searching.quantile(self._law, reader.weight(q), reader.ledger)

    def median(self) -> int:
        """The least count at which the cdf reaches 1/2."""
        return self.quantile("1/2")

    @waiting("finding the mode")
    def _peak(self) -> Distribution:
        near = Space.of(self._law.near_mode(Ledger(self._conditions)))
        return Distribution({near.labels[0]: 1}) if len(near) == 1 else self | near

    def modes(self) -> Space:
        """All the most probable counts."""
        return self._peak().modes()

    def mode(self) -> int:
        """The most probable count. A tie is an error: ``modes`` gives them all."""
        return int(self._peak().mode())

    @overload
    def sample(self, n: None = None, seed: object = None) -> int: ...
    @overload
    def sample(self, n: int, seed: object = None) -> list[int]: ...
    def sample(self, n: int | None = None, seed: object = None) -> int | list[int]:
        """A list of n independent draws, or one draw, with exactly the stated probabilities."""
        size = whole_number(1 if n is None else n, "the size of a sample")
        limits.check("entries", size, "this sample")
        draw = searching.sampler(self._law, sampling.source_of(seed))
        return draw() if n is None else [draw() for _ in progress(range(size), "draws")]

    __ge__ = __le__ = __gt__ = __lt__ = refusal(
        "a distribution is no number: for the probability of at most k write omega.cdf(k)"
    )
    __matmul__ = __rmatmul__ = __and__ = __sub__ = refusal(
        "counts are mixed with w*a + (1-w)*b, added with convolve(a, b) and conditioned with "
        "a | range(20). For anything else make them finite, as a.restricted(range(20)) does"
    )

    # Comparing and showing

    def __eq__(self, other: object) -> bool:
        """Whether every count has the same probability."""
        if isinstance(other, CountDistribution):
            try:
                return _same(self._law, other._law)
            except SymbolClashError:
                return False
        if isinstance(other, Multiset):
            return self._law.top is not None and self._listed() == other
        return False if isinstance(other, Blend) else NotImplemented

    def __hash__(self) -> int:
        return (
            scalar_hash(self._law.moments(2)[1]) if self._law.top is None else hash(self._listed())
        )

    def _view(self, style: Style) -> View:
        if style.is_textbook:
            return assuming(self._textbook(style), self, style)
        if style.table:
            return self.restricted(self._law.head())._view(style)
        name = self._law.name() if style.form == EXACT else self._law.terms()
        return assuming(with_name(name, style), self, style)

    def _textbook(self, style: Style) -> View:
        """X ~ Poisson(3), or a table of the first counts."""
        law = self._law
        if style.form == EXACT and not style.table and type(law).name is not Law.name:
            return Formula(Tex(style.name or "X"), FOLLOWS, law.name())
        head, (x, heading) = law.head(), headings(Space.of(()), "P", style)
        rows = [(heading, Kets(list(head), list(head.values())))]
        return across(x, rows, () if law.top in head else (DOTS, DOTS))

    def decimal(self, places: int = 4, notation: str = PAPER) -> str:
        """The first terms, with each weight correctly rounded."""
        head, table = self._law.head(), textbook_decimal(self, places, notation)
        return table or self._on(head).decimal(places) + " + ..." * (self._law.top not in head)

    @waiting("plotting")
    def plot(self, ax: Any = None, *, counts: Iterable[int] | None = None, **options: Any) -> Any:
        """Bars, or curves against the one symbol, as for a ``Distribution``.

        The ``counts`` are by default all but a thousandth of the mass on each side.
        """
        space = Space.of(self._bulk() if counts is None else counts)
        check_bars(len(space))
        bars = self._on(map(count, space), roughly=len(space) > MOST_MARKS)
        return name_axes(bars.plot(ax, **options), None, ["probability"])

    def sorted(self) -> CountDistribution:
        """This distribution, since counts are in order already."""
        return self

    def _bulk(self) -> Iterable[int]:
        if not self._law.early and shown_symbols(Vector.of(head := self._law.head())):
            return head
        return range(self.quantile(_LEFT_OUT), self.quantile(1 - _LEFT_OUT) + 1)


nested_text.register(Blend, str)


def _same(a: Law, b: Law) -> bool:
    """The means are cheap, and tell most laws apart. The generating functions decide."""
    if a == b or a.moments(2) != b.moments(2):
        return a == b
    return bool(a.pgf(Z, Reader()) == b.pgf(Z, Reader()))


def blended(shares: Iterable[tuple[Scalar, Law]], conditions: Conditions) -> Blend:
    """A weighted sum of laws: their mixture if the weights total 1."""
    blend = Blend(merged(shares), conditions)
    return (
        CountDistribution(Mixture.of(blend._shares), conditions) if blend._total() == 1 else blend
    )


def as_blend(phi: object) -> Blend:
    """Any weights on counts."""
    if isinstance(phi, Blend):
        return phi
    if kind_of(phi) is not Kind.WEIGHTS:
        raise UsageError(
            f"expected weights on counts, not {phi!r:.80}: to add a number k to a count, "
            "write convolve(omega, point(k))"
        )
    state = internal.state(phi if isinstance(phi, Multiset) else Multiset(phi))
    whole = state.weights.total()
    table = {k: divide(w, whole) for k, w in generating.by_count(state).items()}
    return blended([(whole, Finite.of(table))] if table else [], state.conditions)


def as_counts(omega: object) -> CountDistribution:
    """Any distribution on counts."""
    blend = as_blend(omega)
    if isinstance(blend, CountDistribution):
        return blend
    raise WeightError(
        f"the weights must total 1, but these total {short_text(blend._total())}: rescale them "
        "with flrn(...). + and * act on weights: for a sum of counts write convolve(a, b)"
    )
