"""Conditioning on a symbol: equation 1, and the maps that it is composed of."""

from __future__ import annotations

from functools import partial
from typing import Any

from exactprob.errors import UsageError
from exactprob.poly.functors.maps import PolyMap, isomorphism, stacked
from exactprob.poly.functors.polynomials import as_polynomial, linear, representable, y
from exactprob.poly.functors.sets import finite_set
from exactprob.poly.functors.trees import Tree, Unfolding, beneath
from exactprob.poly.monads.lotteries import lott
from exactprob.poly.monads.monads import CONTINUE, FAILED, kappa, maybe
from exactprob.spaces.space import Space


def swap_symbol(symbols: Any, p: Any = lott) -> PolyMap:
    """``Ay ◁ p → p ◁ Ay``: hand the symbol to every direction."""
    ay, p = linear(symbols), as_polynomial(p)
    step = partial(_handed_on, p._stack.depth)
    return PolyMap._natural(ay.substitute(p), p.substitute(ay), step, name="swap")


def _handed_on(depth: int, tree: Tree) -> Any:
    symbol, (above,) = tree
    return beneath(depth, lambda x: Tree(symbol, (x,)), above)


def match(symbols: Any) -> PolyMap:
    """``Ay ◁ Ay → y + 1``: continue if the two symbols are the same.

    >>> match("ab").on_positions(("a", ["a"])), match("ab").on_positions(("a", ["b"]))
    (CONTINUE, ERROR)
    """
    ay = linear(symbols)
    return PolyMap._natural(ay.substitute(ay), maybe, _compared, name="match")


def _compared(tree: Tree) -> Tree:
    symbol, ((other, branches),) = tree
    return Tree(CONTINUE, branches) if symbol == other else FAILED


def ask(symbols: Any) -> PolyMap:
    """``y → y^A ◁ Ay``, the unit of the transposition: ask for a symbol, and hold it up."""
    a = finite_set(symbols)
    return PolyMap._natural(
        y, representable(a).substitute(linear(a)), partial(_asked, a), name="ask"
    )


def _asked(symbols: Space, x: Any) -> Tree:
    return Tree(0, Unfolding(len(symbols), lambda i: Tree(symbols[i], (x,))))


def answer(symbols: Any) -> PolyMap:
    """``Ay ◁ y^A → y``, the counit of the transposition: follow the direction that is held up."""
    a = finite_set(symbols)
    source = linear(a).substitute(representable(a))
    return PolyMap._natural(source, y, partial(_answered, a), name="answer")


def _answered(symbols: Space, tree: Tree) -> Any:
    return tree.branches[0].branches[symbols.position(tree.position)]


def transpose(f: PolyMap) -> PolyMap:
    """The map ``p → y^A ◁ q`` that a map ``Ay ◁ p → q`` induces, as in footnote 8.

    >>> transpose(match("ab"))
    {a, b}*y → y**{a, b} ◁ (y + 1)
    """
    if not isinstance(f, PolyMap):
        raise UsageError(f"a map Ay ◁ p → q is transposed, not {f!r:.80}")
    first, *rest = f.source.factors or (y,)
    if not first.is_finite or list(first.coefficients) != [1]:
        raise UsageError(
            f"a map is transposed from Ay ◁ p for a finite set A, but this one is {f}: "
            "start its source with linear(A)"
        )
    a = Space.of(first.positions)
    if linear(a)._stack.form != first._stack.form:
        f = stacked(isomorphism(linear(a), first), *rest).then(f)
    return stacked(ask(a), *rest).then(stacked(representable(a), f))


def condition(symbols: Any) -> PolyMap:
    """``Ay ◁ lott ◁ Ay → (y + 1) ◁ lott``: keep the tickets that bear the given symbol."""
    a = finite_set(symbols)
    return (
        stacked(swap_symbol(a), linear(a)).then(stacked(lott, match(a)), kappa).named("condition")
    )


def equation_1(symbols: Any) -> PolyMap:
    """``lott ◁ Ay → y^A ◁ (y + 1) ◁ lott``: for each symbol, the lottery conditioned on it.

    >>> from exactprob.poly import Lottery
    >>> tickets = Tree(Lottery(["1/2", "1/3", "1/6"]), ["a", "b", "a"])
    >>> equation_1("abc").on_positions(tickets).branches
    (Tree(CONTINUE, (Lottery(3/4, 1/4),)), Tree(CONTINUE, (Lottery(1),)), Tree(ERROR, ()))
    """
    return transpose(condition(symbols)).named("equation 1")
