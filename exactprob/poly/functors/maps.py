"""Maps of polynomials: forwards on positions, backwards on directions.

A map is held as its natural transformation, which rearranges a tree and never looks at the
leaves. Applied to the tree that has each direction as its own leaf, it gives both halves back.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from math import prod
from typing import Any

from exactprob.display.diagrams.forests_layout import Node
from exactprob.display.displayable import Displayable
from exactprob.display.style import Style
from exactprob.display.views import Formula, Tex, View, Words
from exactprob.errors import SpaceError, UsageError
from exactprob.poly.functors.polynomials import Polynomial, as_polynomial
from exactprob.poly.functors.presenting import Corollas, Leaf, drawn_tree, formula
from exactprob.poly.functors.same_labels import relabelling
from exactprob.poly.functors.stacks import Stack, read_tree
from exactprob.poly.functors.trees import Action, beneath, lazily_beneath, leaves, unfolded
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.outcomes import key_of
from exactprob.spaces.space import Space
from exactprob.weights.limits import limits

_CHECKED_AT_ONCE = 1000  # a map from more positions than this is checked as it is used
_MAPS_TO = Node(Tex(r"\mapsto", "↦"), is_position=False)


class PolyMap(Displayable):
    """A map from ``source`` to ``target``.

    ``on_positions`` is a function or a dict. ``on_directions`` is a function of a position and a
    direction at its image, or a dict with a list or dict of the answers for each position.

    >>> from exactprob.poly import y
    >>> f = PolyMap(y**4 + y**2, y**3 + y**2 + y, {0: 1, 1: 0}, {0: [3, 0], 1: [0, 0, 1]})
    >>> f.on_positions(1), f.on_directions(1)
    (0, {0: 0, 1: 0, 2: 1})
    """

    __slots__ = ("_name", "_source", "_steps", "_target")

    def __init__(
        self, source: Any, target: Any, on_positions: Any, on_directions: Any = None, name: str = ""
    ) -> None:
        self._source, self._target, self._name = as_polynomial(source), as_polynomial(target), name
        stacks = self._source._stack, self._target._stack
        self._steps: tuple[Action, ...] = (
            partial(_from_halves, *stacks, on_positions, on_directions),
        )
        if self._source.is_finite and stacks[0].size(1) <= _CHECKED_AT_ONCE:
            for position in self._source.positions:
                self.at(position)

    @staticmethod
    def _natural(source: Polynomial, target: Polynomial, *steps: Action, name: str = "") -> PolyMap:
        """The map that takes these steps in turn, each of which leaves the leaves unread."""
        f = object.__new__(PolyMap)
        f._source, f._target, f._steps, f._name = source, target, steps, name
        return f

    @staticmethod
    def identity(p: Any) -> PolyMap:
        """The map that changes nothing."""
        p = as_polynomial(p)
        return PolyMap._natural(p, p, name="id")

    @property
    def source(self) -> Polynomial:
        """The polynomial that the map starts from."""
        return self._source

    @property
    def target(self) -> Polynomial:
        """The polynomial that the map goes to."""
        return self._target

    def named(self, name: str) -> PolyMap:
        """The same map, shown under a name."""
        return PolyMap._natural(self._source, self._target, *self._steps, name=name)

    def _act(self, element: Any) -> Any:
        for step in self._steps:
            element = step(element)
        return element

    def __call__(self, element: Any) -> Any:
        """The natural transformation: the element of q(X) for an element of p(X), for any X."""
        element = read_tree(self._source._stack.levels, element, lambda x: x)
        return unfolded(self._target._stack.depth, self._act(element))

    def at(self, position: Any) -> tuple[Any, dict[Any, Any]]:
        """Both halves at a position: its image, and where each direction there is sent back."""
        source, target = self._source._stack, self._target._stack
        element = source.filled(source.read(position), lambda direction: direction)
        image = unfolded(target.depth, self._act(element))
        there = target.position_of(image)
        return there, dict(zip(target.directions(there), leaves(target.depth, image), strict=True))

    def on_positions(self, position: Any) -> Any:
        """The position of the target that a position of the source is sent to."""
        return self.at(position)[0]

    def on_directions(self, position: Any, direction: Any = ...) -> Any:
        """The direction at a position for a direction at its image; without one, a dict of all."""
        back = self.at(position)[1]
        if direction is ...:
            return back
        return list(back.values())[Space.of(list(back)).position(direction, "directions")]

    def then(self, *others: PolyMap) -> PolyMap:
        """``f ; g ; ...``: this map first. Each must start where the one before it ends."""
        f = self
        for g in others:
            if not isinstance(g, PolyMap):
                raise UsageError(f"a map is composed with a map, not {g!r:.80}")
            between = _meeting(f._target, g._source)
            f = PolyMap._natural(f._source, g._target, *f._steps, *between, *g._steps)
        return f

    def after(self, f: PolyMap) -> PolyMap:
        """``g ∘ f``: the other map first."""
        return as_map(f).then(self)

    def substitute(self, *others: Any) -> PolyMap:
        """``f ◁ g ◁ ...``, where a polynomial stands for its identity map."""
        f = self
        for g in map(as_map, others):
            depth = f._target._stack.depth
            action = g._steps[0] if len(g._steps) == 1 else g._act
            ends = f._source.substitute(g._source), f._target.substitute(g._target)
            apply = lazily_beneath if g._steps and _may_be_huge(ends[1]) else beneath
            above = [partial(apply, depth, action)] if g._steps else []
            f = PolyMap._natural(*ends, *f._steps, *above)
        return f

    def agrees_with(self, other: PolyMap, position: Any) -> bool:
        """Whether two parallel maps have the same image and the same way back at a position."""
        start, end = PolyMap.identity(self._source), PolyMap.identity(self._target)
        mine, theirs = self.at(position), start.then(other, end).at(position)
        return key_of((mine[0], *mine[1].values())) == key_of((theirs[0], *theirs[1].values()))

    def __eq__(self, other: object) -> bool:
        """Whether the two have the same ends, and act alike on every position and direction."""
        if not isinstance(other, PolyMap):
            return NotImplemented
        ends = (self._source, other._source), (self._target, other._target)
        if any(relabelling(p._stack, q._stack) is None for p, q in ends):
            return False
        if self._steps == other._steps and all(p._stack.form == q._stack.form for p, q in ends):
            return True
        if not self._source.is_finite:
            raise UsageError(
                f"maps from {self._source._stack.name} have infinitely many positions to "
                "compare: use f.agrees_with(g, position)"
            )
        return all(self.agrees_with(other, position) for position in self._source.positions)

    def __hash__(self) -> int:
        return hash((self._source, self._target))

    def forest(self, position: Any) -> Corollas:
        """A position and its image. Each leaf there has the number of the one it is sent back to.

        >>> from exactprob.poly import y
        >>> PolyMap(y**3, y**2, {0: 0}, {0: [2, 0]}).forest(0)
        #0 #1 #2       #2 #0
        ↑  ↑  ↑        ↑  ↑
        └──●──┘    ↦   └─●┘
        """
        source, target = self._source._stack, self._target._stack
        position = source.read(position)
        (image, back), here = self.at(position), source.directions(position)
        sent = on_outcomes(back)

        def numbered(stack: Stack, home: Action) -> Leaf:
            return lambda path: Words(
                f"#{here.position(home(path if stack.depth > 1 else path[0]))}"
            )

        start = drawn_tree(source, position, numbered(source, lambda direction: direction))
        return Corollas([start, _MAPS_TO, drawn_tree(target, image, numbered(target, sent))])

    def _view(self, style: Style) -> View:
        source, target = (formula(p._stack.terms, style) for p in (self._source, self._target))
        name = Tex(style.name) if style.name else self._name
        return Formula(name, name and Tex(r" \colon ", ": "), source, Tex(r" \to ", " → "), target)

    def __repr__(self) -> str:
        ends = f"{self._source._stack.name} → {self._target._stack.name}"
        return f"{self._name}: {ends}" if self._name else ends


def as_map(f: Any) -> PolyMap:
    """A map, or the identity of a polynomial."""
    return f if isinstance(f, PolyMap) else PolyMap.identity(f)


def stacked(first: Any, *others: Any) -> PolyMap:
    """The map ``f ◁ g ◁ ...``, where a polynomial stands for its identity map.

    >>> from exactprob.poly import kappa, lott
    >>> stacked(lott, kappa)
    lott ◁ lott ◁ (y + 1) → lott ◁ (y + 1) ◁ lott
    """
    return as_map(first).substitute(*others)


def isomorphism(source: Any, target: Any) -> PolyMap:
    """The map between equal finite polynomials that pairs positions and directions in order.

    >>> from exactprob.poly import linear, y
    >>> isomorphism(linear("abc"), 3*y).on_positions("c")
    2
    """
    p, q = as_polynomial(source), as_polynomial(target)
    if p.coefficients != q.coefficients:
        raise SpaceError(f"{p._stack.name} and {q._stack.name} are not isomorphic: check them")
    mine, theirs = (sorted(r.positions, key=lambda x: len(r._stack.directions(x))) for r in (p, q))
    images = {key_of(x): image for x, image in zip(mine, theirs, strict=True)}
    return PolyMap._natural(p, q, partial(_in_order, p._stack, q._stack, images))


def _may_be_huge(p: Polynomial) -> bool:
    """Whether its finite factors alone can give a tree too many leaves to build unchecked."""
    degrees = (max(factor.coefficients, default=0) for factor in p.factors if factor.is_finite)
    return prod(max(degree, 1) for degree in degrees) > limits.outcomes


def _in_order(source: Stack, target: Stack, images: dict[Any, Any], element: Any) -> Any:
    found = iter(leaves(source.depth, element))
    return target.filled(images[key_of(source.position_of(element))], lambda _: next(found))


def _meeting(end: Polynomial, start: Polynomial) -> list[Action]:
    steps = relabelling(end._stack, start._stack)
    if steps is None:
        alike = end.is_finite and start.is_finite and hash(end) == hash(start)
        raise SpaceError(
            f"the maps do not compose: the first ends at {end._stack.name}, but the second "
            f"starts at {start._stack.name}. "
            + (
                "Their labels differ: put isomorphism(p, q) between the maps"
                if alike
                else "Check the order, and use stacked(...) to act on one factor"
            )
        )
    return steps


def _from_halves(source: Stack, target: Stack, forward: Any, backward: Any, element: Any) -> Any:
    position = source.position_of(element)
    image = target.read(on_outcomes(forward)(position))
    here, there = source.directions(position), target.directions(image)
    found = leaves(source.depth, element)
    answers = iter(_answers(backward, position, there) if there else ())
    role = f"directions of the position {position!r:.80}, which are"
    return target.filled(image, lambda _: found[here.position(next(answers), role)])


def _answers(backward: Any, position: Any, there: Space) -> Sequence[Any]:
    """The direction that each direction at the image of a position is sent back to."""
    if callable(backward):
        return [backward(position, direction) for direction in there]
    answers = on_outcomes(backward)(position) if isinstance(backward, Mapping) else None
    if isinstance(answers, Mapping):
        return list(map(on_outcomes(answers), there))
    if not isinstance(answers, (list, tuple)) or len(answers) != len(there):
        raise SpaceError(
            f"the image of the position {position!r:.80} has the directions {there}: "
            "on_directions must send each of them back to a direction at that position"
        )
    return answers
