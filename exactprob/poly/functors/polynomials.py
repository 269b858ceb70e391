"""Polynomial functors: sum, product, substitution, and the action on sets and functions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from itertools import groupby, islice
from typing import Any, NoReturn, overload

from sympy import Add, Expr, Integer, Symbol

from exactprob.display.displayable import Displayable
from exactprob.display.style import Style
from exactprob.display.views import View, with_name
from exactprob.errors import UsageError
from exactprob.poly.functors.notation import BRIEF, TEXT
from exactprob.poly.functors.presenting import Corollas, drawn_forest, formula, written_terms
from exactprob.poly.functors.reading import read_shape
from exactprob.poly.functors.sets import (
    InfiniteSet,
    ListedSet,
    any_set,
    finite_set,
    member,
    passes,
)
from exactprob.poly.functors.shapes import Monomial, Numbered, Product, Shape, Sum, numbered
from exactprob.poly.functors.stacks import Stack, grown, read_tree
from exactprob.poly.functors.trees import Action, beneath
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.space import Space
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import MODULUS
from exactprob.weights.numbers.literals import is_natural
from exactprob.weights.scalars.generating_polynomials import Counts, composed

_BRANCHES_IN_AN_ENTRY = 10  # subtrees are shared, so a branch is only a pointer
_PROBE = 1_000_003


class Polynomial(Displayable):
    """A set of positions, and a set of directions at each.

    Write one with ``y`` as in algebra, or give a dict of labels, text or a sympy expression.
    Finite polynomials are equal where they are isomorphic.

    >>> Polynomial({"toss": ["heads", "tails"], "stop": []}) == y**2 + 1
    True
    >>> (y**2 + y + 1).substitute(y**2 + 2*y)
    y**4 + 4*y**3 + 5*y**2 + 2*y + 1
    """

    __slots__ = ("_stack",)
    _stack: Stack

    # Let ``3 * p`` reach our operators when 3 is a sympy or numpy value.
    _op_priority = 100.0
    __array_ufunc__ = None

    def __init__(self, form: Any) -> None:
        self._stack = form._stack if isinstance(form, Polynomial) else Stack([read_shape(form)])

    @staticmethod
    def _of(*levels: Shape) -> Polynomial:
        p = object.__new__(Polynomial)
        p._stack = Stack(levels)
        return p

    @property
    def is_finite(self) -> bool:
        """Whether every factor has finitely many positions."""
        return self._stack.is_finite

    @property
    def factors(self) -> tuple[Polynomial, ...]:
        """The factors of a ◁ product, from the root upwards. y has none."""
        return tuple(map(Polynomial._of, self._stack.levels))

    @property
    def positions(self) -> ListedSet | InfiniteSet:
        """The set p(1). It has membership, a ``size``, and where it is finite an enumeration.

        >>> list((y**2 + 1).substitute(y + 1).positions)
        [Tree(0, (0, 0)), Tree(0, (0, 1)), Tree(0, (1, 0)), Tree(0, (1, 1)), Tree(1, ())]
        """
        return self._set("positions", self._stack.read, 1, self._stack.members)

    def directions(self, position: Any) -> Space:
        """The set p[P]. In a ◁ product a direction is a path, with one step for each factor."""
        return self._stack.directions(self._stack.read(position))

    def _set(self, what: str, read: Action, size: int, members: Action) -> ListedSet | InfiniteSet:
        """The trees that ``read`` accepts, where there are ``size`` leaves to choose from."""
        name, contains = f"the {what} of {self._stack.name}", partial(passes, read)
        if not self.is_finite:
            return InfiniteSet(name, contains)
        count = self._stack.size(size)

        def listed() -> Any:
            if self._stack.depth > 1 or size > 1:
                branches = (
                    count * max(self._stack.levels[0].counts, default=0) if self._stack.depth else 0
                )
                limits.check("entries", branches // _BRANCHES_IN_AN_ENTRY, f"listing {name}")
            return islice(members(count), count)

        return ListedSet(name, contains, count, listed)

    def on_set(self, labels: Any) -> ListedSet | InfiniteSet:
        """The set p(X): each position, with a member of X at the end of each direction.

        >>> list((y**2 + 1).on_set("a"))
        [Tree(0, ('a', 'a')), Tree(1, ())]
        """
        xs, levels = any_set(labels), self._stack.levels
        read = partial(read_tree, levels, tip=lambda x: member(x, xs, "set"))
        what = f"elements over {TEXT.labels(xs)}"
        if isinstance(xs, InfiniteSet) and not self._stack.is_constant:
            return InfiniteSet(f"the {what} of {self._stack.name}", partial(passes, read))
        size = len(xs) if isinstance(xs, Space) else 0
        return self._set(what, read, size, partial(grown, levels, xs.__iter__))

    def on_function(self, f: Any) -> Action:
        """The function p(f) from p(X) to p(Y), for a function or a dict f from X to Y.

        >>> (y**2).on_function(str.upper)((0, ["a", "b"]))
        Tree(0, ('A', 'B'))
        """
        function, stack = on_outcomes(f), self._stack
        return lambda x: beneath(stack.depth, function, read_tree(stack.levels, x, lambda x: x))

    @overload
    def __call__(self, argument: Polynomial) -> Polynomial: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, argument: Callable[..., object] | Mapping[Any, object]) -> Action: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, argument: object) -> ListedSet | InfiniteSet: ...
    def __call__(self, argument: object) -> object:
        """``p(X)`` for a set or its size, ``p(f)`` for a function, ``p(q)`` for a polynomial."""
        if isinstance(argument, Polynomial):
            return self.substitute(argument)
        is_function = callable(argument) or isinstance(argument, Mapping)
        return self.on_function(argument) if is_function else self.on_set(argument)

    def substitute(self, *others: Any) -> Polynomial:
        """``p ◁ q ◁ ...``: a tree of q on every leaf of p. It is expanded only when asked."""
        above = (level for q in others for level in as_polynomial(q)._stack.levels)
        return Polynomial._of(*self._stack.levels, *above)

    def plus(self, other: Any) -> Polynomial:
        """``p + q``: the positions of both."""
        return self._joined(Sum, as_polynomial(other))

    def times(self, other: Any) -> Polynomial:
        """``p * q``: pairs of positions, with the directions of both. ``A * p`` is ``Ay ◁ p``."""
        if not _is_set(other):
            return self._joined(Product, as_polynomial(other))
        flat = self._stack.flat
        if isinstance(flat, Monomial) and flat.positions == [0]:
            return monomial(other, flat.row)
        return linear(other).substitute(self)

    def _joined(self, kind: type[Sum | Product], other: Polynomial) -> Polynomial:
        shape = kind([self._stack.flat, other._stack.flat])
        is_algebra = self._stack.is_algebra and other._stack.is_algebra
        return Polynomial._of(Numbered(shape.counts) if is_algebra else shape)

    def power(self, exponent: Any) -> Polynomial:
        """``p ** n``, or for a set ``p ** A``, which is ``y^A ◁ p``."""
        if _is_set(exponent):
            return representable(exponent).substitute(self)
        if not is_natural(exponent):
            raise UsageError(f"an exponent is a whole number from 0 or a set, not {exponent!r:.80}")
        if self._stack.is_algebra:
            return Polynomial._of(Numbered(composed({int(exponent): 1}, self._stack.counts)))
        return y.power(exponent).substitute(self)

    @property
    def coefficients(self) -> Counts:
        """For each number of directions, the highest first, how many positions have it."""
        if not self.is_finite:
            raise UsageError(
                f"{self._stack.name} has infinitely many positions, so it has no expanded form: "
                "ask for .positions or .directions(P)"
            )
        return dict(sorted(self._stack.counts.items(), reverse=True))

    def expanded(self) -> Polynomial:
        """The isomorphic polynomial of algebra, without labels or factors."""
        return Polynomial._of(Numbered(self.coefficients))

    def to_sympy(self, symbol: Expr | None = None) -> Expr:
        """The sympy expression in ``symbol``, which is y unless it is given."""
        x = Symbol("y") if symbol is None else symbol
        return Add(*(Integer(count) * x**k for k, count in self.coefficients.items()))

    def forest(self, positions: Iterable[Any] | None = None, most: int = 60) -> Corollas:
        """A tree for each of the first ``most`` positions, or of those that are given.

        >>> from exactprob.poly import y
        >>> (y**4 + 3*y**2 + y + 2).forest()
        ↑ ↑ ↑ ↑   ↑ ↑   ↑ ↑   ↑ ↑   ↑
        └─┴●┴─┘   └●┘   └●┘   └●┘   ●   ●   ●
        """
        return drawn_forest(self._stack, positions, most)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw the forest on matplotlib Axes, new ones by default, and return them."""
        return self.forest().plot(ax, **options)

    def _view(self, style: Style) -> View:
        return with_name(formula(partial(written_terms, self._stack), style), style)

    def __str__(self) -> str:
        return " + ".join(written_terms(self._stack, TEXT))

    def __repr__(self) -> str:
        return " + ".join(written_terms(self._stack, BRIEF))

    def __eq__(self, other: object) -> bool:
        """Whether the two are isomorphic. Infinite factors must be the same as they stand."""
        if not isinstance(other, Polynomial) and not is_natural(other):
            return NotImplemented
        that = as_polynomial(other)
        if self._stack.form == that._stack.form:
            return True
        return hash(self) == hash(that) and _normal_form(self._stack) == _normal_form(that._stack)

    def __hash__(self) -> int:
        value = _PROBE
        for level in reversed(self._stack.levels if self.is_finite else ()):
            value = sum(n * pow(value, k, MODULUS) for k, n in level.counts.items()) % MODULUS
        return hash(value)

    def __radd__(self, other: Any) -> Polynomial:
        """``n + p``: see ``plus``."""
        return self if type(other) is int and other == 0 else as_polynomial(other).plus(self)

    def __rmul__(self, other: Any) -> Polynomial:
        """``n * p`` or ``A * p``: see ``times``."""
        return self.times(other) if _is_set(other) else as_polynomial(other).times(self)

    def __sub__(self, other: object = None) -> NoReturn:
        """An error: polynomials have no - or /."""
        raise UsageError("a polynomial counts positions, so it has +, * and ** but no - or /")

    __add__, __mul__, __pow__ = plus, times, power
    __rsub__ = __neg__ = __truediv__ = __rtruediv__ = __sub__


def _is_set(x: Any) -> bool:
    return isinstance(x, Iterable) and not isinstance(x, Mapping)


def _normal_form(stack: Stack) -> list[Hashable | Counts]:
    """Each run of finite factors expanded, between the infinite factors as they stand."""
    form: list[Hashable | Counts] = []
    for is_finite, group in groupby(stack.levels, lambda level: level.is_finite):
        run = list(group)
        form += [Stack(run).counts] if is_finite else [level.form for level in run]
    return [part for part in form if part != {1: 1}]


def as_polynomial(p: Any) -> Polynomial:
    """A polynomial, or whatever describes one."""
    return p if isinstance(p, Polynomial) else Polynomial(p)


def monomial(positions: Any, directions: Any) -> Polynomial:
    """``A y^B``, for a set A, which may be infinite, and a finite set B.

    >>> from exactprob.poly import NATURALS
    >>> monomial(NATURALS, [False, True])
    ℕ*y**{False, True}
    """
    return Polynomial._of(Monomial(any_set(positions), finite_set(directions)))


def linear(labels: Any) -> Polynomial:
    """``Ay``: a position for each member of A, with one direction."""
    return monomial(labels, numbered(1))


def representable(labels: Any) -> Polynomial:
    """``y^A``: one position, with a direction for each member of A."""
    return monomial(numbered(1), labels)


def constant(labels: Any) -> Polynomial:
    """The set A as a polynomial: a position for each member, with no directions."""
    return monomial(labels, numbered(0))


y = Polynomial._of()
