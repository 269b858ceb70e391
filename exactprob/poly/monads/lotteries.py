"""Lotteries, and the polynomial ``lott`` that has them for positions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from sympy import Expr, S, Symbol

from exactprob.core import internal
from exactprob.core.multisets import Distribution, as_distribution, check_total
from exactprob.core.reading import Reader
from exactprob.core.tabulating import weights_of
from exactprob.display.displayable import plot_view
from exactprob.display.elements.conditions import Provided
from exactprob.display.elements.kets import Kets
from exactprob.display.style import Style
from exactprob.display.text import expression_text
from exactprob.display.views import View, with_name
from exactprob.errors import UsageError
from exactprob.poly.functors.notation import Captions, Notation
from exactprob.poly.functors.polynomials import Polynomial
from exactprob.poly.functors.shapes import Shape, numbered
from exactprob.poly.functors.stacks import read_tree
from exactprob.poly.functors.trees import Tree
from exactprob.spaces.inputs import Kind, is_mapping, kind_of
from exactprob.spaces.space import Space, SpaceBuilder
from exactprob.spaces.states import same_weights
from exactprob.spaces.values import Value
from exactprob.weights.conditions.guarding import entry_reader
from exactprob.weights.conditions.ledger import Conditions
from exactprob.weights.conditions.substitution import Substitution, substituted
from exactprob.weights.limits import limits
from exactprob.weights.linear.tickets import Tickets
from exactprob.weights.linear.vectors import Vector


class Lottery(Value):
    """Weights ≥ 0 that total 1, on the tickets 0, ..., N - 1. No ticket is merged or dropped.

    >>> Lottery(["1/2", 0.5, 0])
    Lottery(1/2, 1/2, 0)
    >>> Lottery(["1/2", "1/2", 0]) == Lottery(["1/2", "1/2"])
    False
    """

    __slots__ = ("_tickets",)
    _tickets: Tickets

    def __init__(self, weights: Iterable[Any], symbols: Iterable[Symbol] = ()) -> None:
        if isinstance(weights, Lottery):
            self._tickets, self._conditions = weights._tickets, internal.conditions(weights)
            return
        if kind_of(weights) not in (Kind.OBSERVATIONS, Kind.EITHER) or is_mapping(weights):
            raise UsageError(
                f"a lottery is made from a list of weights, not {weights!r:.80}: "
                "for a distribution use as_lottery(omega)"
            )
        weights = list(islice(weights, limits.outcomes + 1))
        limits.check("outcomes", len(weights), "this lottery")
        reader = Reader(symbols=symbols)
        entries = {
            i: reader.nonnegative(w, "the weight of ticket", i) for i, w in enumerate(weights)
        }
        vector = Vector.of(entries)
        check_total(vector, "a lottery")
        self._conditions = reader.ledger.close()
        self._tickets = Tickets(len(entries), vector, self._conditions)

    @staticmethod
    def _of(tickets: Tickets) -> Lottery:
        lottery = object.__new__(Lottery)
        lottery._tickets, lottery._conditions = tickets, tickets.conditions
        return lottery

    def __reduce__(self) -> tuple[Any, ...]:
        return Lottery._of, (self._tickets,)

    def _formulas(self) -> tuple[Expr, ...]:
        vector = self._tickets.weights
        read = vector.reader(display=True)
        return tuple(read(i) if i in vector.entries else S.Zero for i in range(len(self)))

    @property
    def weights(self) -> tuple[Expr, ...]:
        """The weight of each ticket, in lowest terms."""
        return tuple(map(entry_reader(self._tickets.weights, self._conditions), range(len(self))))

    def __len__(self) -> int:
        """The number of tickets, those of weight 0 too."""
        return self._tickets.size

    def __iter__(self) -> Iterator[Expr]:
        """The weights in order."""
        return iter(self.weights)

    def __getitem__(self, ticket: int) -> Expr:
        """The weight of a ticket, counting from 0."""
        return self.weights[ticket]

    def _substituted(self, by: Substitution) -> Lottery:
        evaluator = by.under(self._conditions)
        weights = substituted(self._tickets.weights, evaluator)
        return Lottery._of(Tickets(len(self), weights, evaluator.ledger.close()))

    def __eq__(self, other: object) -> bool:
        """Whether the two have the same weights in the same order."""
        if not isinstance(other, Lottery):
            return NotImplemented
        tickets, mine, theirs = numbered(len(self)), self._tickets.weights, other._tickets.weights
        return len(self) == len(other) and same_weights(tickets, mine, tickets, theirs)

    def __hash__(self) -> int:
        return hash((len(self), frozenset(self._tickets.weights.hashes())))

    def _view(self, style: Style) -> View:
        kets = Kets(range(len(self)), weights_of(self._tickets.weights, totals_one=True))
        view = with_name(kets, style)
        return Provided(view, self.conditions) if style.conditions else view

    plot = plot_view

    def __repr__(self) -> str:
        return f"Lottery({', '.join(map(expression_text, self._formulas()))})"


class _Lotteries(Shape):
    """A position for every lottery, with its tickets for directions."""

    form, is_finite = "lott", False

    def read(self, position: Any) -> Any:
        if not isinstance(position, Lottery):
            raise self.stranger(position, "a Lottery([...]) of weights")
        return position

    def directions(self, position: Any) -> Space:
        return numbered(len(position))

    def terms(self, notation: Notation) -> list[str]:
        return [notation.lott]

    def captions(self, position: Any) -> Captions:
        return None, weights_of(position._tickets.weights, totals_one=True)


lott = Polynomial._of(_Lotteries())


def over_support(weights: Vector, conditions: Conditions) -> tuple[Lottery, list[int]]:
    """The lottery with a ticket for each weight that is not zero, and where each one stood."""
    support = sorted(weights.entries)
    vector = weights.restricted({place: ticket for ticket, place in enumerate(support)})
    return Lottery._of(Tickets(len(support), vector, conditions)), support


def as_lottery(omega: Any) -> Tree:
    """A distribution on X as an element of lott(X), with a ticket for each outcome of its support.

    >>> as_lottery("9/10|fair> + 1/10|biased>")
    Tree(Lottery(9/10, 1/10), ('fair', 'biased'))
    """
    omega = as_distribution(omega)
    lottery, support = over_support(internal.weights(omega), internal.conditions(omega))
    return Tree(lottery, tuple(omega.outcomes[i] for i in support))


def drawn(element: Any) -> Distribution:
    """The distribution of the prize, for an element of lott(X). Equal prizes add up.

    >>> drawn(Tree(Lottery(["1/4", "1/2", "1/4"]), ["a", "b", "a"]))
    1/2|a> + 1/2|b>
    """
    lottery, prizes = read_tree(lott._stack.levels, element, lambda x: x)
    builder = SpaceBuilder()
    weights = lottery._tickets.weights.reindexed([builder.add(x) for x in prizes])
    return internal.make_kets(Distribution, builder.space(), weights, internal.conditions(lottery))
