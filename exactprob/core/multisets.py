"""Multisets and distributions, with validity, conditioning (4) and the likelihood (3)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sized
from itertools import islice
from typing import Any

from sympy import Expr, Symbol

from exactprob.core.cones import Cone
from exactprob.core.predicates import Predicate, as_predicate, evidence
from exactprob.core.reading import Reader, short_text
from exactprob.core.weighted import Value
from exactprob.errors import UsageError, WeightError, ZeroProbabilityError
from exactprob.spaces.inputs import (
    Kind,
    declare,
    kind_of,
    misplaced,
    observations_in,
)
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Axis, Space
from exactprob.stats.moments import Statistics
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector


class Multiset(Cone):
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
                limits.check("outcomes", len(counts), "counting these observations")
        except TypeError as error:
            raise UsageError(
                f"an observation must be hashable ({error}): write [tuple(r) for r in rows] for "
                "lists, [(r['a'], r['b']) for r in rows] for dicts, and Channel(rows) for a channel"
            ) from error
        return Multiset(counts, axes=axes)

    def _unscaled(self, space: Space, weights: Vector, conditions: Conditions) -> Multiset:
        return Multiset._make(space, weights, conditions)

    def _operand(self, other: Any, space: Space) -> Cone:
        if not isinstance(other, Cone) and kind_of(other) is Kind.SINGLE:
            raise UsageError(
                f"a multiset combines with a multiset or a predicate, not {other!r:.80}: "
                "to change the outcomes, use .map(f)"
            )
        return as_predicate(other, space)

    def map(self, f: Any) -> Any:
        """``M(f)``: apply a function or a dict to the outcomes, adding weights that meet.

        >>> Multiset("1|1> + 2|2> + 3|3>").map(lambda n: n % 2)
        4|1> + 2|0>
        """
        space, places = self._space.image(f, self._weights)
        return self._make(space, self._weights.reindexed(places), self._conditions)

    def marginal(self, *axes: Axis | Iterable[Axis]) -> Any:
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

    def _weighed(self, p: Any) -> tuple[Vector, Conditions]:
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

    def __or__(self, p: Any) -> Distribution:
        return self.condition(p)

    def __invert__(self) -> Predicate:
        return ~Predicate(self)


class Distribution(Multiset, Statistics):
    """A multiset whose weights total exactly 1. It is never rescaled: ``flrn`` does that.

    >>> Distribution({"H": 0.6, "T": "2/5"})
    3/5|H> + 2/5|T>
    """

    __slots__ = ()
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


declare(Value, Kind.SINGLE)
declare(Cone, Kind.WEIGHTS)

_IMPOSSIBLE = "the evidence has probability 0 on the outcomes {}, so it cannot be conditioned on"
_DISJOINT = f"{_IMPOSSIBLE} (| conditions; the sum of two random numbers is convolve(a, b))"


def check_total(weights: Vector, what: str) -> None:
    """Raise unless the weights total exactly 1."""
    if not weights.totals_one():
        raise WeightError(
            f"the weights of {what} must total 1, but these total {short_text(weights.total())}: "
            "correct them, or rescale them with flrn(...)"
        )


def normalised(space: Space, weights: Vector, conditions: Conditions, problem: str) -> Distribution:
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
        limits.check("outcomes", len(outcomes), "this iterator")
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


def as_data(phi: Any) -> Cone:
    """Whatever serves as data: a value with weights, a dict, ket text or a list of observations."""
    if isinstance(phi, Cone):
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
    if isinstance(omega, Value) and not isinstance(omega, Multiset):
        raise UsageError(f"expected a distribution, not a {type(omega).__name__}")
    return Distribution(omega)
