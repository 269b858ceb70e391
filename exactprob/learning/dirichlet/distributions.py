"""Dirichlet and Beta distributions, and the mixtures that learning along a channel gives."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

from sympy import Expr, Symbol

from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.core.multisets import Distribution, Multiset, check_total, normalised, whole_counts
from exactprob.core.reading import Reader, short_text
from exactprob.display.displayable import plot_view, textbook_decimal
from exactprob.display.elements.conditions import Provided
from exactprob.display.elements.events import applied, upright
from exactprob.display.style import BOUNDED, PAPER, Style
from exactprob.display.text import label_text, nested_text
from exactprob.display.views import ByNotation, Inline, Tex, View
from exactprob.draws.from_urns import multisets, polya
from exactprob.draws.sequences import orders_of
from exactprob.draws.standard import TRUTHS, two_outcomes
from exactprob.errors import SpaceError, UsageError, WeightError
from exactprob.learning.dirichlet.curves import Densities
from exactprob.learning.dirichlet.density import density
from exactprob.learning.dirichlet.observations import ImpossibleDataError, observations, rows_along
from exactprob.learning.dirichlet.sums import TiltedSum
from exactprob.learning.dirichlet.textbook import drawn_as, mixed, with_parameters
from exactprob.learning.dirichlet.tilted import Counts, Tilted
from exactprob.spaces.inputs import is_mapping, is_row
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.spaces.values import Value
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.conditions.substitution import Substitution, assume_nonnegative
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ZERO, Scalar

if TYPE_CHECKING:
    from exactprob.learning.dirichlet.cumulative import Chance

B = TypeVar("B", bound="Belief")
D = TypeVar("D", bound="Dirichlet")


class Belief(Value):
    """A distribution over the distributions on some outcomes: a Dirichlet, or a mixture of them."""

    __slots__ = ("_space", "_sum")

    @classmethod
    def _make(cls: type[B], space: Space, parts: Sequence[Tilted], conditions: Conditions) -> B:
        """The value with these parts, which are not checked."""
        value = object.__new__(cls)
        value._fill(space, parts, conditions)
        return value

    def _fill(self, space: Space, parts: Sequence[Tilted], conditions: Conditions) -> None:
        self._space, self._sum, self._conditions = space, TiltedSum(parts), conditions

    def _like(
        self, parts: Sequence[Tilted], conditions: Conditions
    ) -> Dirichlet | DirichletMixture:
        """A Dirichlet or a mixture on the same outcomes, whichever the parts make."""
        terms = list(parts[0].coefficients.entries)
        if len(parts) > 1 or len(terms) > 1:
            return DirichletMixture._make(self._space, parts, conditions)
        kind = type(self) if isinstance(self, Dirichlet) else Dirichlet
        return kind._make(self._space, [Tilted.plain(parts[0].component(terms[0]))], conditions)

    def __reduce__(self) -> tuple[object, ...]:
        return self._make, (self._space, self._sum.parts, self._conditions)

    @property
    def outcomes(self) -> Space:
        """The outcomes whose chances are in question."""
        return self._space

    @overload
    def update(self: D, data: object, along: None = None) -> D: ...  # type: ignore[misc]
    @overload
    def update(
        self, data: object, along: Channel | None = None
    ) -> Dirichlet | DirichletMixture: ...
    def update(self, data: object, along: Channel | None = None) -> Belief:
        """The posterior after some data: the outcomes themselves, or what a channel made of them.

        Along a channel it is a DirichletMixture, unless the data leave their causes in no doubt.

        >>> from exactprob import Channel, Dirichlet
        >>> Dirichlet({"H": 2, "T": 3}).update("1|H>")
        Dirichlet(3|H> + 3|T>)
        >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
        >>> Dirichlet({0: 1, 1: 1}).update("1|H>", along=e)
        5/11|{Dirichlet(1|0> + 2|1>)}> + 6/11|{Dirichlet(2|0> + 1|1>)}>
        """
        ledger = Ledger(self._conditions)
        seen = observations(data, along, self._space, ledger)
        return self._like(self._sum.posterior(seen, ledger), ledger.close())

    def marginal_likelihood(self, data: object, along: Channel | None = None) -> Expr:
        """The probability of one sequence with these counts: the mean of its likelihood (3).

        >>> from exactprob import Dirichlet
        >>> Dirichlet("a|H> + b|T>").marginal_likelihood("1|H> + 1|T>")
        a*b/((a + b)*(a + b + 1))
        """
        ledger = Ledger(self._conditions)
        return guarded(self._evidence(data, along, ledger), ledger.close())

    def _evidence(self, data: object, along: Channel | None, ledger: Ledger) -> Scalar:
        try:
            seen = observations(data, along, self._space, ledger)
        except ImpossibleDataError:
            return ZERO
        return self._sum.evidence(seen, ledger)

    @property
    def mean(self) -> Distribution:
        """The expected chance of each outcome.

        >>> from exactprob import Dirichlet
        >>> Dirichlet({"H": 2, "T": 3}).mean
        2/5|H> + 3/5|T>
        """
        return internal.make_kets(Distribution, self._space, self._sum.means(), self._conditions)

    def covariance(self, x: Outcome, y: Outcome) -> Expr:
        """The covariance of the chances of two outcomes."""
        i, j = self._space.position(x), self._space.position(y)
        return guarded(self._sum.covariance(i, j), self._conditions)

    def variance(self, x: Outcome = ...) -> Expr:
        """The variance of the chance of an outcome. Two outcomes have the same, and need no x.

        >>> from exactprob import Beta
        >>> Beta(2, 3).variance()
        1/25
        """
        if x is ... and len(self._space) > 2:
            raise SpaceError(
                f"each outcome's chance has its own variance: give one of {self._space}"
            )
        x = self._space[0] if x is ... else x
        return self.covariance(x, x)

    def predictive(self, k: int | None = None, along: Channel | None = None) -> Distribution:
        """The distribution of the next observation, or of the multiset of the next k.

        >>> from exactprob import Dirichlet
        >>> Dirichlet({"H": 2, "T": 1}).predictive(2)
        1/2|{2|H>}> + 1/3|{1|H> + 1|T>}> + 1/6|{2|T>}>
        """
        ledger = Ledger(self._conditions)
        if along is not None:
            rows_along(along, self._space, ledger)
        if k is None:
            return self.mean if along is None else along >> self.mean
        if along is None and isinstance(self, Dirichlet):
            return polya(self.counts, k)
        draws = multisets(self._space if along is None else internal.columns(along), k)
        weights = {
            i: orders_of(whole_counts(draw).values()) * self._evidence(draw, along, ledger)
            for i, draw in enumerate(draws)
        }
        return internal.make_kets(Distribution, draws, Vector.of(weights), ledger.close())

    def density(self, *chances: Any) -> Expr:
        """The density, at symbols or numbers for the chances, of which the last may be left out.

        They may also come as a dict or a Distribution. The default is the symbol ``x`` for the
        first of two outcomes, and for more a symbol such as ``x_H`` for each.

        >>> from exactprob import Beta, Dirichlet
        >>> Beta(2, 3).density(), Beta(2, 3).density("1/2")
        (12*x*(1 - x)**2, 3/2)
        >>> Dirichlet("2|a> + 1|b> + 3|c>").density()
        60*x_a*x_c**2
        """
        return density(self._space, self._sum, self._conditions, chances)

    def cdf(self, x: object, outcome: Outcome = ...) -> Expr:
        """The probability that an outcome's chance is at most x. Of two, the first is the default.

        >>> from exactprob import Beta
        >>> Beta(2, 1).cdf("1/2"), Beta(2, 1).cdf("x")
        (1/4, x**2)
        """
        return self._chance(outcome).cdf(x)

    def quantile(self, q: object, outcome: Outcome = ...) -> Expr:
        """The chance at which the cdf is q: an exact value, whose decimals are guaranteed.

        >>> from exactprob import Beta
        >>> median = Beta(2, 3).quantile("1/2")
        >>> median, median.n(6)
        (BetaQuantile(1/2, 2, 3), 0.385728)
        """
        return self._chance(outcome).quantile(q)

    def interval(self, mass: object, outcome: Outcome = ...) -> tuple[Expr, Expr]:
        """The credible interval that holds a mass of the belief, with equal tails.

        >>> from exactprob import Beta
        >>> Beta(2, 1).interval(0.95)
        (sqrt(10)/20, sqrt(390)/20)
        """
        return self._chance(outcome).interval(mass)

    def _chance(self, outcome: object) -> Chance:
        from exactprob.learning.dirichlet.cumulative import Chance

        return Chance(self._space, self._sum, self._conditions, outcome)

    def _substituted(self, by: Substitution) -> Belief:
        values = by.under(self._conditions)
        return self._like(self._sum.substituted(values), values.ledger.close())

    @property
    def components(self) -> Distribution:
        """The Dirichlets of the mixture, as the outcomes of a distribution."""
        counts, weights = self._sum.mixture
        labels = tuple(self._like([Tilted.plain(a)], self._conditions) for a in counts)
        return internal.make_kets(Distribution, Space(labels), weights, self._conditions)

    def __len__(self) -> int:
        """The number of distinct components."""
        return len(self._sum.mixture[0])

    def _identity(self) -> Multiset:
        """What equality compares: the pseudo-counts of a lone component, or else the components."""
        if len(self) > 1:
            return self.components
        [counts], _ = self._sum.mixture
        return internal.make_kets(Multiset, self._space, Vector.of(dict(enumerate(counts))))

    def __eq__(self, other: object) -> bool:
        """Whether the two have the same components, with the same weights."""
        if not isinstance(other, Belief):
            return NotImplemented
        return (len(self), self._identity()) == (len(other), other._identity())

    def __hash__(self) -> int:
        return hash(self._identity())

    def _formula(self) -> list[Inline]:
        raise NotImplementedError

    plot = plot_view

    def _view(self, style: Style) -> View:
        name: Any = style.name and Tex(f"{style.name} = ")
        if style.is_textbook:
            name = drawn_as(style.name, self._space)
        formula = Densities(self._space, lambda: self._sum.mixture, name, *self._formula())
        view = self._identity()._view(style.but(conditions=False)) if style.table else formula
        return Provided(view, self.conditions) if style.conditions else view

    def __repr__(self) -> str:
        return self._view(BOUNDED).text(BOUNDED)


nested_text.register(Belief, str)


class Dirichlet(Belief):
    """The conjugate prior for unknown chances, from a pseudo-count above 0 for each outcome.

    >>> belief = Dirichlet({"H": 2, "T": 3}).update("9|H> + 1|T>")
    >>> belief, belief.mean
    (Dirichlet(11|H> + 4|T>), 11/15|H> + 4/15|T>)
    """

    __slots__ = ()

    def __init__(
        self, counts: Any, axes: str | Iterable[str] | None = None, symbols: Iterable[Symbol] = ()
    ) -> None:
        given = Multiset(counts, axes=axes, symbols=symbols)
        ledger = Ledger(internal.conditions(given))
        self._fill(given.outcomes, [Tilted.plain(positive_counts(given, ledger))], ledger.close())

    @property
    def counts(self) -> Multiset:
        """The pseudo-counts."""
        weights = Vector.of(dict(enumerate(self._sum.parts[0].counts)))
        return internal.make_kets(Multiset, self._space, weights, self._conditions)

    def mode(self) -> Distribution:
        """The chances at which the density is highest. Symbolic pseudo-counts are assumed ≥ 1.

        >>> Dirichlet({"H": 2, "T": 3}).mode()
        1/3|H> + 2/3|T>
        """
        if len(self._space) == 1:
            return self.mean
        ledger, excess = Ledger(self._conditions), [a - 1 for a in self._sum.parts[0].counts]
        for x, w in zip(self._space, excess, strict=True):
            if not assume_nonnegative(w, ledger):
                raise WeightError(
                    f"the pseudo-count of {label_text(x, inner=True)} is {short_text(w + 1)}, "
                    "below 1, so the density has no highest value: use .mean"
                )
        if not any(excess):
            raise WeightError("the density is flat, so every point is a mode: use .mean")
        weights = Vector.of(dict(enumerate(excess)))
        return normalised(self._space, weights, ledger.close(), "the density on {} is flat")

    def _formula(self) -> list[Inline]:
        counts = internal.shown_kets(self.counts).kets()
        paper = applied(upright(type(self).__name__), counts)
        return [ByNotation(paper, lambda style: with_parameters(counts, style))]

    def __str__(self) -> str:
        return f"{type(self).__name__}({self.counts})"

    def decimal(self, places: int = 4, notation: str = PAPER) -> str:
        """The text with each pseudo-count correctly rounded."""
        textbook = textbook_decimal(self, places, notation)
        return textbook or f"{type(self).__name__}({self.counts.decimal(places)})"


class Beta(Dirichlet):
    """The Dirichlet on two outcomes: True and False, as for ``flip``, unless others are given.

    >>> Beta(2, 3, "HT").update("1|H>").mean["H"]
    1/2
    """

    __slots__ = ()

    def __init__(self, a: Any, b: Any = None, outcomes: Iterable[Outcome] = TRUTHS) -> None:
        if b is None and not is_row(a):
            raise UsageError("Beta takes two pseudo-counts, as Beta(2, 3) or Beta('2|H> + 3|T>')")
        super().__init__(a if b is None else dict(zip(two_outcomes(outcomes), (a, b), strict=True)))
        two_outcomes(self._space)


class DirichletMixture(Belief):
    """Dirichlets on the same outcomes, with weights that total 1.

    >>> doubt = DirichletMixture({Beta(10, 10): "9/10", Beta(1, 1): "1/10"})
    >>> doubt.update([True, True])
    99/113|{Dirichlet(12|True> + 10|False>)}> + 14/113|{Dirichlet(3|True> + 1|False>)}>
    """

    __slots__ = ()

    def __init__(self, components: Any) -> None:
        pairs = list(components.items()) if is_mapping(components) else []
        if not pairs or not all(isinstance(d, Dirichlet) for d, _ in pairs):
            raise UsageError(
                "a mixture is made from Dirichlets with weights, as {Beta(1, 1): '1/3', "
                f"Beta(5, 5): '2/3'}}, not {components!r:.80}"
            )
        reader, space, parts = Reader(), pairs[0][0].outcomes, []
        if isinstance(components, Value):
            reader.ledger.inherit(internal.conditions(components))
        for dirichlet, weight in pairs:
            if space.aligned(dirichlet.outcomes) != space:
                raise SpaceError(
                    f"the components speak of {space} and of {dirichlet.outcomes}: "
                    "give them all the same outcomes"
                )
            reader.ledger.inherit(internal.conditions(dirichlet))
            counts = internal.weights_on(dirichlet.counts, space)
            w = reader.nonnegative(weight, "the weight of a component")
            parts += [Tilted.plain(tuple(map(counts.at, range(len(space)))), w)] if w else []
        check_total(Vector.of({k: p.coefficients.at(0) for k, p in enumerate(parts)}), "a mixture")
        self._fill(space, parts, reader.ledger.close())

    def _formula(self) -> list[Inline]:
        parts = internal.shown_kets(self.components).kets()
        return [ByNotation(parts, lambda _: mixed(parts))]

    def __str__(self) -> str:
        return str(self.components)

    def decimal(self, places: int = 4, notation: str = PAPER) -> str:
        """The text with each weight correctly rounded."""
        return textbook_decimal(self, places, notation) or self.components.decimal(places)


def parts_of(belief: Belief) -> Sequence[Tilted]:
    """The tilted Dirichlets whose sum a belief is."""
    return belief._sum.parts


def make_mixture(space: Space, parts: Sequence[Tilted], assumed: Conditions) -> DirichletMixture:
    """The mixture with these parts, which are not checked."""
    return DirichletMixture._make(space, parts, assumed)


def positive_counts(given: Multiset, ledger: Ledger) -> Counts:
    """The weights of a multiset in order, none of which may be zero."""
    counts = tuple(map(internal.weights(given).at, range(len(given.outcomes))))
    if not counts:
        raise WeightError("a Dirichlet needs outcomes: give a pseudo-count for each")
    for x, w in zip(given.outcomes, counts, strict=True):
        if not ledger.require(w):
            raise WeightError(
                f"the pseudo-count of {label_text(x, inner=True)} is 0, but each must be above 0: "
                "give it some weight, or leave the outcome out"
            )
    return counts
