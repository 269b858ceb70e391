"""Which side conditions follow from the others, and so need not be shown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from sympy import Expr

from exactprob.progress import progress
from exactprob.weights.numbers.integers import RATIONAL, Scalar
from exactprob.weights.scalars.formulas.formula import Formula, small_normal
from exactprob.weights.scalars.formulas.nodes import Node, factors_of
from exactprob.weights.scalars.formulas.shortening import shortest
from exactprob.weights.scalars.formulas.vanishing import zero_with
from exactprob.weights.scalars.operations import generators
from exactprob.weights.scalars.rational_functions import RationalFunction
from exactprob.weights.scalars.regions import Region, region_of
from exactprob.weights.scalars.signs import Sign, evident_sign, node_sign

_SMALL = 100  # the operations in a fact that is searched for bounds on its symbols
_COMPARED = 24  # among more facts than this, one that is not zero is compared by its shape alone
_STEP_DEPTH = 4  # the levels of a formula that one step of a computation adds
_SIGHT_DEPTH = 100


class Bounds:
    """What some scalars that are not negative say about others."""

    def __init__(self, nonnegative: Iterable[Scalar]) -> None:
        forms = (small_normal(w, _SMALL) for w in nonnegative)
        self.known = frozenset(w for w in forms if w is not None)
        self._signs: dict[Node, Sign] = {}

    @property
    def region(self) -> Region:
        """The values of the symbols that they allow."""
        return region_of(frozenset(w for w in self.known if type(w) is RationalFunction))

    def follows(self, w: Scalar, later: Scalar) -> bool:
        """Whether ``w != 0`` follows from a divisor of the next step not being zero."""
        return self._zero_with(w, [later], _STEP_DEPTH)

    def shows(self, w: Scalar, sight: Sequence[Scalar]) -> bool:
        """Whether ``w != 0`` is evident, or follows from the shape of some written denominators."""
        if type(w) is not Formula:
            return False
        if all(node_sign(w.node, self.known, self._signs)):
            return True
        made = any(part.parts for part in factors_of(w.node))
        return self._zero_with(shortest(w) if made else w, sight, _SIGHT_DEPTH)

    def _zero_with(self, w: Scalar, others: Sequence[Scalar], depth: int) -> bool:
        def is_nonnegative(node: Node) -> bool:
            return node_sign(node, self.known, self._signs)[0] == 1

        return type(w) is Formula and zero_with(w, others, is_nonnegative, depth)


def needed_nonnegative(facts: Sequence[Scalar]) -> list[Scalar]:
    """The scalars that are assumed ≥ 0, less those that are evidently so or are so by the rest.

    Among many about one symbol, each is compared with only some, and what is left again.
    """
    kept = {i: small_normal(w, _SMALL) for i, w in enumerate(facts) if evident_sign(w)[0] != 1}
    order = sorted(kept, key=lambda i: (len(set(generators(facts[i]))), _length(kept[i]), i))
    about: dict[Expr, list[int]] = defaultdict(list)  # those yet to be tested, simplest first
    for i in order:
        for g in set(generators(facts[i])):
            about[g].append(i)
    needed: dict[Expr, list[int]] = defaultdict(list)
    is_crowded = any(len(some) > _COMPARED for some in about.values())
    for i in progress(order[::-1], "conditions"):
        own = set(generators(facts[i]))
        for g in own:
            about[g].pop()
        near = {j for g in own for j in (*_ends(about[g]), *_ends(needed[g]))}
        others = Bounds(kept[j] for j in near if kept[j] is not None)
        if others.known and _is_nonnegative(facts[i], kept[i], others):
            del kept[i]
        for g in own if i in kept else ():
            needed[g].append(i)
    left = [facts[i] for i in kept]
    return needed_nonnegative(left) if is_crowded and len(left) < 0.9 * len(order) else left


def _ends(some: list[int]) -> list[int]:
    return some if len(some) <= _COMPARED else some[: _COMPARED // 2] + some[-_COMPARED // 2 :]


def _length(w: Scalar | None) -> int:
    return w.degree + w.length if type(w) is RationalFunction else _SMALL


def _is_nonnegative(w: Scalar, form: Scalar | None, bounds: Bounds) -> bool:
    if form in bounds.known or evident_sign(w, bounds.known)[0] == 1:
        return True
    return type(form) is RationalFunction and bounds.region.pattern(form).sign == 1


def needed_nonzero(facts: Sequence[Scalar], nonnegative: Sequence[Scalar]) -> list[Scalar]:
    """The scalars that are assumed not to be zero, less those that the rest keep from it."""
    if not facts:
        return []
    bounds = Bounds(nonnegative)
    steps = [w for w, later in pairwise(facts) if not bounds.follows(w, later)]
    left = [w for w in (*steps, facts[-1]) if not all(evident_sign(w, bounds.known))]
    if len(left) > _COMPARED:
        return left
    region, forms = bounds.region, [small_normal(w, _SMALL) for w in left]
    ways = {i: region.pattern(w).ways for i, w in enumerate(forms) if w is not None}
    implied = set()
    for i in list(ways):
        others = [way for j, way in ways.items() if j != i and j not in implied]
        if isinstance(forms[i], RATIONAL) or not region.can_vanish(ways[i], others):
            implied.add(i)
    return [w for i, w in enumerate(left) if i not in implied]
