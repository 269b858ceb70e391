"""The maybe and lottery monads, and the conditioning map κ between them."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, NamedTuple

from exactprob.display.views import Words
from exactprob.poly.functors.maps import PolyMap
from exactprob.poly.functors.notation import Captions, Notation
from exactprob.poly.functors.polynomials import Polynomial, y
from exactprob.poly.functors.shapes import Table, numbered
from exactprob.poly.functors.trees import Tree
from exactprob.poly.monads.lotteries import Lottery, lott
from exactprob.spaces.space import Space
from exactprob.weights.limits import limits


class Token(IntEnum):
    """The two positions of y + 1, which are also its positions 0 and 1."""

    CONTINUE = 0
    ERROR = 1

    def __repr__(self) -> str:
        return self.name


CONTINUE, ERROR = Token.CONTINUE, Token.ERROR
FAILED = Tree(ERROR)


class _Maybe(Table):
    """y + 1, with names for its positions."""

    def terms(self, notation: Notation) -> list[str]:
        return notation.algebra(self.counts)

    def captions(self, position: Any) -> Captions:
        return Words(position.name.lower()), lambda i: None


maybe = Polynomial._of(_Maybe(Space((CONTINUE, ERROR)), [numbered(1), numbered(0)]))


class Monad(NamedTuple):
    """A polynomial m with a ``unit`` y → m and a ``multiplication`` m ◁ m → m."""

    carrier: Polynomial
    unit: PolyMap
    multiplication: PolyMap


def _continuing(x: Any) -> Tree:
    return Tree(CONTINUE, (x,))


def _first_error(tree: Tree) -> Any:
    return tree.branches[0] if tree.branches else tree


_CERTAIN = Lottery([1])


def _certain(x: Any) -> Tree:
    return Tree(_CERTAIN, (x,))


def _two_draws(tree: Tree) -> Tree:
    inner = tuple(tree.branches)
    tickets = tree.position._tickets.flattened([each.position._tickets for each in inner])
    limits.check("entries", tickets.size, "the flattened lottery")
    return Tree(Lottery._of(tickets), tuple([x for each in inner for x in each.branches]))


def _renormalised(tree: Tree) -> Tree:
    tokens = tree.branches
    kept = [ticket for ticket, token in enumerate(tokens) if token.position == CONTINUE]
    tickets = tree.position._tickets.renormalised(kept)
    if tickets is None:
        return FAILED
    return _continuing(Tree(Lottery._of(tickets), tuple([tokens[i].branches[0] for i in kept])))


def _monad(m: Polynomial, unit: Any, multiplication: Any) -> Monad:
    return Monad(
        m,
        PolyMap._natural(y, m, unit, name="η"),
        PolyMap._natural(m.substitute(m), m, multiplication, name="μ"),
    )


maybe_monad = _monad(maybe, _continuing, _first_error)
lottery_monad = _monad(lott, _certain, _two_draws)

# κ keeps the tickets that continue, over their total. It is the error where that total is zero.
kappa = PolyMap._natural(lott.substitute(maybe), maybe.substitute(lott), _renormalised, name="κ")
