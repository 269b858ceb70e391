"""Multisets and distributions, with validity, conditioning (4) and the likelihood (3)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sized
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar, overload

from sympy import Expr, Symbol

from exactprob.core.addends import missing_part, postponed
from exactprob.core.endless import Endless
from exactprob.core.habits import missing_attribute
from exactprob.core.predicates import Predicate, as_predicate, evidence
from exactprob.core.reading import Reader, short_text
from exactprob.core.weighted import Binary, Unary, Weighted, added
from exactprob.display.text import label_text
from exactprob.errors import UsageError, WeightError, ZeroProbabilityError
from exactprob.spaces.axes import Group
from exactprob.spaces.inputs import Kind, kind_of, misplaced, observations_in
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.spaces.values import Value
from exactprob.stats import generating, information, moments, order, sampling
from exactprob.stats.variables import Weighing
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.interface import VectorLike
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import is_integer

M = TypeVar("M", bound="Multiset")

_IMPOSSIBLE = "the evidence has probability 0 on the outcomes {}, so it cannot be conditioned on"
_DISJOINT = f"{_IMPOSSIBLE} (| conditions; the sum of two random numbers is convolve(a, b))"


class Multiset(Weighted):
    """Finitely many outcomes, each with a weight ≥ 0, from a dict or from ket text.

    ``outcomes`` declares them all, ``axes`` names the components of tuples, and ``symbols``
    gives the symbols that names in text stand for.

    >>> Multiset({"H": 9, "T": "1/2"})
    9|H> + 1/2|T>
    >>> Multiset("1|H> + 2|H> + t|T>")
    3|H> + t|T>
    """

    __slots__ = ()

    def __init__(
        self,
        weights: Any = "0",
        outcomes: Iterable[Outcome] | None = None,
        axes: str | Iterable[str] | None = None,
        symbols: Iterable[Symbol] = (),
    ) -> None:
        reader = Reader(symbols=symbols)
        if isinstance(weights, Weighted):
            reader.ledger.inherit(weights._conditions)
            space, vector = weights._space, weights._weights
        else:
            space, vector = reader.parts(weights, Multiset)
        if outcomes is not None:
            declared = Space.of(outcomes)
            complaint = "there is weight on {}, which is not among the outcomes"
            space, vector = declared, declared.adopt(vector, space, complaint)
        self._space = space if axes is None else space.named(axes)
        self._weights, self._conditions, self._reader = vector, reader.ledger.close(), None

    @staticmethod
    def count(observations: Iterable[Outcome], axes: str | Iterable[str] | None = None) -> Multiset:
        """The multiset of how often each observation occurs.

        >>> Multiset.count("HTHH")
        3|H> + 1|T>
        """
        is_set = kind_of(observations) is Kind.SET
        stream = iter(Space.of(observations) if is_set else observations_in(observations))
        counts: Counter[Outcome] = Counter()
        try:
            while batch := list(islice(stream, 100_000)):
                counts.update(batch)
                limits.check("outcomes", len(counts), "counting these observations", so_far=True)
        except TypeError as error:
            raise UsageError(
                f"an observation must be hashable ({error}): write [tuple(r) for r in rows] for "
                "lists, [(r['a'], r['b']) for r in rows] for dicts, and Channel(rows) for a channel"
            ) from error
        return Multiset(counts, axes=axes)

    def elements(self) -> list[Outcome]:
        """The outcomes in order, each as often as its weight, which must be a whole number.

        >>> Multiset("2|H> + 1|T>").elements()
        ['H', 'H', 'T']
        """
        counts = whole_counts(self)
        limits.check("entries", sum(counts.values()), "listing these elements")
        return [self._space[i] for i, n in counts.items() for _ in range(n)]

    def _unary(self, operation: Unary, conditions: Conditions) -> Multiset:
        ledger = Ledger(conditions)
        weights = operation(self._weights, self._space, ledger)
        return Multiset._make(self._space, weights, ledger.close())

    def _binary(self, operation: Binary, other: object) -> Multiset:
        later = (
            operation is added and isinstance(other, Multiset) and postponed(Multiset, self, other)
        )
        if isinstance(later, Multiset):
            return later
        if not isinstance(other, Weighted) and kind_of(other) is Kind.SINGLE:
            raise UsageError(
                f"a multiset combines with a multiset or a predicate, not {other!r:.80}: "
                "to change the outcomes, use .map(f)"
            )
        return Multiset._make(*self._pointwise(operation, as_predicate(other, self._space)))

    @overload
    def tensor(self: M, other: Distribution) -> M: ...
    @overload
    def tensor(self, other: Weighted) -> Multiset: ...
    def tensor(self, other: Weighted) -> Multiset:
        """``a @ b``: the product of the weights, on flat tuples of outcomes.

        >>> Multiset("2|a>") @ Multiset("1|0> + 3|1>")
        2|a,0> + 6|a,1>
        """
        kind = type(self) if isinstance(other, Distribution) else Multiset
        return kind._make(*self._beside(other))

    __matmul__ = tensor

    def map(self: M, f: Any) -> M:
        """``M(f)``: apply a function or a dict to the outcomes, adding weights that meet.

        >>> Multiset("1|1> + 2|2> + 3|3>").map(lambda n: n % 2)
        4|1> + 2|0>
        """
        space, places = self._space.image(f, self._weights)
        return self._make(space, self._weights.reindexed(places), self._conditions)

    def marginal(self: M, *axes: Group) -> M:
        """Keep the axes given by number from 0, or by name. One axis gives bare outcomes.

        >>> Multiset("10|H,0> + 35|H,1> + 5|L,0>").marginal(0)
        45|H> + 5|L>
        """
        chosen: Any = axes[0] if len(axes) == 1 else axes
        space, places = self._space.project(self._space.axis_numbers(chosen))
        return self._make(space, self._weights.reindexed(places), self._conditions)

    def validity(self, p: Any) -> Expr:
        """``ω ⊨ p``: the sum of each weight times the predicate there.

        >>> Distribution("1/4|a> + 3/4|b>").validity({"a": 1, "b": "1/3"})
        1/2
        """
        weighed, conditions = self._weighed(p)
        return guarded(weighed.total(), conditions)

    def condition(self, p: Any) -> Distribution:
        """``ω | p``, equation (4): weigh by the predicate, then divide by its validity.

        >>> uniform(range(1, 7)) | (lambda n: n % 2 == 0)
        1/3|2> + 1/3|4> + 1/3|6>
        """
        problem = _DISJOINT if isinstance(p, Distribution) else _IMPOSSIBLE
        return normalised(self._space, *self._weighed(p), problem)

    def _weighed(self, p: Any) -> tuple[VectorLike, Conditions]:
        weights, conditions = evidence(p, self._space, self._weights)
        conditions = self._conditions & conditions
        return self._weights.times(weights), conditions

    def likelihood(self, phi: Any) -> Expr:
        """Equation (3): the product of each weight to the power of its count in the data.

        >>> Distribution("p|H> + (1-p)|T>").likelihood("h|H> + t|T>")
        p**h*(1 - p)**t
        """
        data = as_data(phi)
        data._check_covers(self._space, lambda: self._weights)
        counts = data._on(self._space, "the data have {}, which is not among the outcomes")
        ledger = Ledger(self._conditions & data._conditions)
        return guarded(self._weights.product_of_powers(counts, ledger), ledger.close())

    __or__ = condition

    def __invert__(self) -> Predicate:
        """``~φ``: the complement of these weights, read as a predicate."""
        return ~Predicate(self)

    if not TYPE_CHECKING:  # or a type checker would accept every name

        def __getattr__(self, name):
            if name.startswith("_"):
                return missing_part(self, name)
            raise missing_attribute(self, name, of_distributions=name in vars(Distribution))


class Distribution(Multiset):
    """A multiset whose weights total exactly 1. It is never rescaled: ``flrn`` does that.

    In the statistics, a random variable ``f`` is a function, a dict, a set, a predicate, or an axis
    by number or name. Without one, the outcomes are the numbers, with True and False as 1 and 0.

    >>> Distribution({"H": 0.6, "T": "2/5"})
    3/5|H> + 2/5|T>
    """

    __slots__ = ("_sampler",)
    _sampler: sampling.Sampler
    _totals_one = True

    def __init__(
        self,
        weights: Any,
        outcomes: Iterable[Outcome] | None = None,
        axes: str | Iterable[str] | None = None,
        symbols: Iterable[Symbol] = (),
    ) -> None:
        super().__init__(weights, outcomes, axes, symbols)
        check_total(self._weights, "a distribution")

    def _weighing(self) -> Weighing:
        return Weighing(self._space, self._weights, self._conditions)

    def _variable(self, f: Any) -> object:
        """A random variable, with a predicate or a set worked out on this space."""
        kind, is_axis = kind_of(f), isinstance(f, str) and f in (self.axes or ())
        is_predicate = kind is Kind.SET or (kind is Kind.WEIGHTS and isinstance(f, (Weighted, str)))
        if is_axis or not is_predicate:
            return f
        weights, conditions = evidence(f, self._space, self._weights)
        return Weighing(self._space, weights, conditions)

    def expectation(self, f: Any = None) -> Expr:
        """The mean of the outcomes, or of a function of them.

        >>> uniform(range(1, 7)).expectation()
        7/2
        >>> uniform("HT").expectation({"H": "w", "T": -1})
        w/2 - 1/2
        """
        return moments.expectation(self._weighing(), self._variable(f))

    def moment(self, k: Any, f: Any = None, central: bool = False) -> Expr:
        """The mean of the k-th power: with ``central``, of the distance from the mean.

        >>> uniform(range(1, 7)).moment(4, central=True)
        707/48
        """
        return moments.moment(self._weighing(), k, self._variable(f), central)

    def variance(self, f: Any = None) -> Expr:
        """The mean square distance from the mean.

        >>> from exactprob import flip
        >>> flip("p").variance()
        p*(1 - p)
        """
        return moments.variance(self._weighing(), self._variable(f))

    def standard_deviation(self, f: Any = None) -> Expr:
        """The square root of the variance."""
        return moments.standard_deviation(self._weighing(), self._variable(f))

    def covariance(self, f: Any = None, g: Any = None) -> Expr:
        """The covariance of two random variables: by default, the two components of pairs.

        >>> Distribution("1/2|0,0> + 1/4|1,0> + 1/4|1,1>").covariance()
        1/8
        """
        return moments.covariance(self._weighing(), self._variable(f), self._variable(g))

    def correlation(self, f: Any = None, g: Any = None) -> Expr:
        """The covariance over both standard deviations.

        >>> Distribution("1/2|0,0> + 1/4|1,0> + 1/4|1,1>").correlation()
        sqrt(3)/3
        """
        return moments.correlation(self._weighing(), self._variable(f), self._variable(g))

    def pgf(self, z: object) -> Expr:
        """The generating function of outcomes 0, 1, 2, ...: the mean of z to that power.

        >>> uniform([0, 2]).pgf("z")
        z**2/2 + 1/2
        """
        return generating.pgf(self._state(), z)

    def thin(self, p: object) -> Distribution:
        """How many are left if each thing counted is kept, independently, with probability p.

        >>> point(2).thin("1/2")
        1/4|0> + 1/2|1> + 1/4|2>
        """
        return Distribution._make(*generating.thin(self._state(), p))

    def modes(self) -> Space:
        """All the most probable outcomes.

        >>> Distribution("2/5|a> + 1/5|b> + 2/5|c>").modes()
        {a, c}
        """
        return order.modes(self._state())

    def mode(self) -> Outcome:
        """The most probable outcome. A tie is an error: ``modes`` gives them all."""
        return order.mode(self._state())

    @overload
    def cdf(self, x: None = None) -> Predicate: ...
    @overload
    def cdf(self, x: object) -> Expr: ...
    def cdf(self, x: object = None) -> Predicate | Expr:
        """The probability of an outcome of at most x. Without x, a Predicate of all of them.

        >>> uniform(range(1, 7)).cdf(2.5)
        1/3
        >>> uniform([3, 1, 2]).cdf()
        1/3|1> + 2/3|2> + 1|3>
        """
        if x is None:
            return Predicate._make(*order.cumulative(self._state()), None)
        return order.cdf(self._state(), x)

    def quantile(self, q: Any) -> Outcome:
        """The least outcome at which the cdf reaches q, for 0 < q ≤ 1.

        >>> uniform(range(1, 7)).quantile("3/4")
        5
        """
        return order.quantile(self._state(), q)

    def median(self) -> Outcome:
        """The least outcome at which the cdf reaches 1/2."""
        return self.quantile("1/2")

    @overload
    def sample(self, n: None = None, seed: object = None) -> Outcome: ...
    @overload
    def sample(self, n: int, seed: object = None) -> list[Outcome]: ...
    def sample(self, n: int | None = None, seed: object = None) -> Outcome | list[Outcome]:
        """A list of n independent draws, or one draw, with exactly the stated probabilities.

        ``seed`` is an integer, text, or a ``random.Random`` to draw from. Equal distributions
        give equal samples from one seed.

        >>> uniform("HT").sample(5, seed=1) == uniform("TH").sample(5, seed=1)
        True
        """
        if not hasattr(self, "_sampler"):
            self._sampler = sampling.sampler_for(self._state())
        draws = self._sampler(1 if n is None else n, seed)
        return draws[0] if n is None else draws

    def entropy(self, base: Any = None, given: Group = ()) -> Expr:
        """Shannon's entropy, with 0 log 0 = 0: in nats, or with ``base=2`` in bits.

        With ``given`` it is the conditional entropy of the other axes.

        >>> Distribution("1/2|a> + 1/4|b> + 1/4|c>").entropy(base=2)
        3/2
        >>> Distribution("p|H> + (1-p)|T>").entropy()
        -p*log(p) - (1 - p)*log(1 - p)
        """
        unit, conditions = information.log_base(base, self._conditions)
        return guarded(information.entropy(self._space, self._weights, given, unit), conditions)

    def is_independent(
        self,
        a: Group | None = None,
        b: Group | None = None,
        given: Group = (),
        identically: bool = False,
    ) -> bool:
        """Whether two axes are independent, or are so at each value of the ``given`` ones.

        ``b`` defaults to all the other axes. Where the answer depends on a symbol this raises,
        unless ``identically`` asks whether they are independent for every value.

        >>> xor = (uniform([0, 1]) @ uniform([0, 1])).map(lambda x, y: (x, y, x ^ y))
        >>> xor.is_independent(0, 1), xor.is_independent(0, 1, given=2)
        (True, False)
        """
        return information.is_independent(self._state(), a, b, given, identically)


def check_total(weights: VectorLike, what: str) -> None:
    """Raise unless the weights total exactly 1."""
    if not weights.totals_one():
        raise WeightError(
            f"the weights of {what} must total 1, but these total {short_text(weights.total())}: "
            "correct them, or rescale them with flrn(...)"
        )


def whole_counts(phi: Weighted) -> dict[int, int]:
    """The weights by position, which must be whole numbers."""
    counts = phi._weights.listed().scalars()
    for i, n in counts.items():
        if not is_integer(n):
            raise not_whole(phi, i)
    return {i: int(counts[i].numerator) for i in sorted(counts)}


def not_whole(phi: Weighted, i: int) -> WeightError:
    """The error for the weight at a position."""
    return WeightError(
        f"the count of {label_text(phi.outcomes[i], inner=True)} is "
        f"{short_text(phi._weights.at(i))}: give whole numbers here"
    )


def normalised(
    space: Space, weights: VectorLike, conditions: Conditions, problem: str
) -> Distribution:
    """Weights over their total. ``problem`` says why that is zero, with ``{}`` for the space."""
    scaled, total = weights.normalised()
    assumed = conditions.nonzero(total)
    if assumed is None:
        raise ZeroProbabilityError(f"{problem.format(space)}: check the data and the zeros")
    return Distribution._make(space, scaled, assumed)


def uniform(outcomes: Iterable[Outcome]) -> Distribution:
    """The same probability for each outcome. None may be listed twice.

    >>> uniform(["H", "T"])
    1/2|H> + 1/2|T>
    """
    if kind_of(outcomes) is Kind.OBSERVATIONS and not isinstance(outcomes, Sized):
        outcomes = list(islice(outcomes, limits.outcomes + 1))
        limits.check("outcomes", len(outcomes), "this iterator", so_far=True)
    space = Space.of(outcomes)
    if space is not outcomes and isinstance(outcomes, Sized) and len(space) < len(outcomes):
        raise UsageError(
            "some outcomes are listed more than once: to weigh each by how often it is listed "
            "write flrn(list(items)), and for equal chances uniform(set(items))"
        )
    weights, size = space.ones().normalised()
    if size == 0:
        raise WeightError("a uniform distribution needs at least one outcome: give some")
    return Distribution._make(space, weights)


def point(x: Outcome, outcomes: Iterable[Outcome] | None = None) -> Distribution:
    """Certainty of one outcome, among ``outcomes`` if they are given.

    >>> point("H")
    1|H>
    """
    space = Space.single(x) if outcomes is None else Space.of(outcomes)
    return Distribution._make(space, space.only(x))


def as_data(phi: Any) -> Weighted:
    """Whatever serves as data: a value with weights, a dict, ket text or a list of observations."""
    if isinstance(phi, Weighted):
        return phi
    kind = kind_of(phi)
    if kind in (Kind.WEIGHTS, Kind.TEXT):
        return Multiset(phi)
    if kind in (Kind.OBSERVATIONS, Kind.SET):
        return Multiset.count(phi)
    raise misplaced(phi, "data such as Multiset('9|H> + 1|T>')")


def as_distribution(omega: Any) -> Distribution:
    """A distribution, or something whose weights total 1."""
    if isinstance(omega, Distribution):
        return omega
    if isinstance(omega, Value) and not isinstance(omega, (Multiset, Endless)):
        raise UsageError(f"expected a distribution, not a {type(omega).__name__}")
    return Distribution(omega)
