"""Dirichlet and Beta distributions, and the mixtures that learning along a channel gives."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from sympy import Symbol

from exactprob.core import internal
from exactprob.core.multisets import Distribution, Multiset, check_total, normalised
from exactprob.core.reading import Reader, short_text
from exactprob.display.displayable import plot_view
from exactprob.display.elements.conditions import Provided
from exactprob.display.style import BOUNDED, Style
from exactprob.display.text import label_text, nested_text
from exactprob.display.views import Inline, Tex, View
from exactprob.draws.from_urns import polya
from exactprob.draws.standard import TRUTHS, two_outcomes
from exactprob.errors import SpaceError, UsageError, WeightError
from exactprob.learning.dirichlet.beliefs import Belief
from exactprob.learning.dirichlet.curves import Densities
from exactprob.learning.dirichlet.tilted import Counts, Tilted
from exactprob.spaces.inputs import (
    is_mapping,
    is_row,
)
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, Ledger
from exactprob.weights.conditions.substitution import assume_nonnegative
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import fold


class _Mixture(Belief):
    """A belief read as a list of Dirichlets with weights. A Dirichlet is a list of one."""

    __slots__ = ("_merged",)
    _merged: tuple[list[Counts], Vector]

    def _mixture(self) -> tuple[list[Counts], Vector]:
        """The pseudo-counts of the distinct components, and their weights."""
        if not hasattr(self, "_merged"):
            places: dict[Counts, int] = {}
            moved = [
                masses.reindexed(
                    {
                        k: places.setdefault(part.component(k), len(places))
                        for k in sorted(masses.entries)
                    }
                )
                for part, masses in zip(self._parts, self._masses(), strict=True)
            ]
            self._merged = list(places), fold(Vector.plus, moved).normalised()[0]
        return self._merged

    def _like(self, parts: Sequence[Tilted], conditions: Conditions) -> Any:
        terms = list(parts[0].coefficients.entries)
        if len(parts) > 1 or len(terms) > 1:
            return DirichletMixture._make(self._space, parts, conditions)
        kind = type(self) if isinstance(self, Dirichlet) else Dirichlet
        return kind._make(self._space, [Tilted.plain(parts[0].component(terms[0]))], conditions)

    @property
    def components(self) -> Distribution:
        """The Dirichlets of the mixture, as the outcomes of a distribution."""
        counts, weights = self._mixture()
        labels = tuple(self._like([Tilted.plain(a)], self._conditions) for a in counts)
        return internal.make_kets(Distribution, Space(labels), weights, self._conditions)

    def __len__(self) -> int:
        return len(self._mixture()[0])

    def _identity(self) -> Multiset:
        """What equality compares: the pseudo-counts of a lone component, or else the components."""
        if len(self) > 1:
            return self.components
        return internal.make_kets(
            Multiset, self._space, Vector.of(dict(enumerate(self._mixture()[0][0])))
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Mixture):
            return NotImplemented
        return (len(self), self._identity()) == (len(other), other._identity())

    def __hash__(self) -> int:
        return hash(self._identity())

    def _formula(self) -> list[Inline]:
        raise NotImplementedError

    plot = plot_view

    def _view(self, style: Style) -> View:
        name = style.name and Tex(f"{style.name} = ")
        formula = Densities(self._space, self._mixture, name, *self._formula())
        view = self._identity()._view(style.but(conditions=False)) if style.table else formula
        return Provided(view, self.conditions) if style.conditions else view

    def __repr__(self) -> str:
        return self._view(BOUNDED).text(BOUNDED)


nested_text.register(_Mixture, str)


class Dirichlet(_Mixture):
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
        weights = Vector.of(dict(enumerate(self._parts[0].counts)))
        return internal.make_kets(Multiset, self._space, weights, self._conditions)

    def mode(self) -> Distribution:
        """The chances at which the density is highest. Symbolic pseudo-counts are assumed ≥ 1.

        >>> Dirichlet({"H": 2, "T": 3}).mode()
        1/3|H> + 2/3|T>
        """
        if len(self._space) == 1:
            return self.mean
        ledger, excess = Ledger(self._conditions), [a - 1 for a in self._parts[0].counts]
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

    def predictive(self, k: int | None = None, along: Any = None) -> Any:
        """The distribution of the next observation, or of the multiset of the next k."""
        if k is None or along is not None:
            return super().predictive(k, along)
        return polya(self.counts, k)

    def _formula(self) -> list[Inline]:
        name = type(self).__name__
        return [
            Tex(rf"\mathrm{{{name}}}(", f"{name}("),
            internal.shown_kets(self.counts).kets(),
            Tex(")"),
        ]

    def __str__(self) -> str:
        return f"{type(self).__name__}({self.counts})"

    def decimal(self, places: int = 4) -> str:
        """The text with each pseudo-count correctly rounded."""
        return f"{type(self).__name__}({self.counts.decimal(places)})"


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


class DirichletMixture(_Mixture):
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
        reader.ledger.inherit(getattr(components, "_conditions", ALWAYS))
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
        return [internal.shown_kets(self.components).kets()]

    def __str__(self) -> str:
        return str(self.components)

    def decimal(self, places: int = 4) -> str:
        """The text with each weight correctly rounded."""
        return self.components.decimal(places)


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
