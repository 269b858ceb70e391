"""The formula: a rational times a node. Its arithmetic only rearranges, and never expands."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from flint import arb, fmpq
from sympy import Expr

from exactprob.errors import SymbolClashError
from exactprob.weights.caches import cached
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import MODULUS, ONE, RATIONAL, ZERO, Scalar, residue
from exactprob.weights.scalars.formulas.nodes import (
    NO_SIMPLICES,
    UNIT,
    Node,
    Op,
    Simplices,
    bottom_up,
    factors_of,
    generators_of,
    is_linear,
    leaf_node,
    product_node,
    simplices_of,
    sum_node,
)
from exactprob.weights.scalars.formulas.values import (
    ball_of,
    cheap_normal,
    combined_normally,
    far_probe,
    normal_of,
    probed,
    residue_of,
    wide_balls,
)
from exactprob.weights.scalars.kinds import Point, Symbolic, fingerprint
from exactprob.weights.scalars.normal_forms import leaf_parts, written_size
from exactprob.weights.scalars.rational_functions import generator

_ONE = fmpq(1)
_HASHED_TERMS = 5000
_FREE_FACTORS = 32  # each further factor of a product counts as a term
_AGREED_BITS = 10
_MERGED_DEPTH = 16  # a deeper sum stays whole in a sum, or each step of a filter would copy it


class Formula(Symbolic):
    """``coefficient * node``, with a rational coefficient that is not zero."""

    __slots__ = ("coefficient", "node")

    def __init__(self, coefficient: fmpq, node: Node) -> None:
        self.coefficient, self.node = coefficient, node

    def __add__(self, other: Scalar) -> Scalar:
        if isinstance(other, RATIONAL):
            return add_all((self, other)) if other else self
        return add_all((self, other)) if isinstance(other, Symbolic) else NotImplemented

    def __mul__(self, other: Scalar) -> Scalar:
        if isinstance(other, RATIONAL):
            return Formula(self.coefficient * other, self.node) if other else ZERO
        return multiply_all((self, other)) if isinstance(other, Symbolic) else NotImplemented

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Scalar) -> Scalar:
        if self.node.op is Op.ATOM and other is ONE and self.coefficient == 1:
            return _complement(self.node)
        return -self + other

    def __neg__(self) -> Formula:
        return Formula(-self.coefficient, self.node)

    def __pow__(self, n: int) -> Scalar:
        parts = {part: k * n for part, k in factors_of(self.node).items()}
        return from_factors(self.coefficient**n, parts)

    def inverse(self) -> Scalar:
        return self**-1

    def __eq__(self, other: object) -> bool:
        if type(other) is Formula and other.node is self.node:
            return bool(self.coefficient == other.coefficient)
        if not isinstance(other, (Symbolic, *RATIONAL)):
            return NotImplemented
        try:
            return bool(other) and not self - other
        except SymbolClashError:
            return False

    __hash__ = Symbolic.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        places: dict[Node, int] = {UNIT: 0}
        steps = []
        for node in bottom_up(self.node, places.__contains__):
            places[node] = len(places)
            parts = [(places[part], k) for part, k in node.parts.items()]
            steps.append((node.op, parts or (node.normal, node.simplices or NO_SIMPLICES)))
        return _rebuilt, (self.coefficient, steps)

    def generators(self) -> Iterable[Expr]:
        return generators_of(self.node)

    def ball(self, at: Point) -> arb:
        return ball_of(self.node, at, wide_balls(self.node, at)) * self.coefficient

    def fingerprint(self) -> int:
        try:
            return residue_of(self.node) * residue(self.coefficient) % MODULUS
        except (ValueError, ZeroDivisionError):  # the powers that have none may cancel
            if (found := cheap_normal(self.node, _HASHED_TERMS)) is None:
                raise
            return fingerprint(found * self.coefficient)

    @property
    def top(self) -> Scalar:
        above = {part: k for part, k in factors_of(self.node).items() if k > 0}
        return from_factors(self.coefficient, above)

    @property
    def length(self) -> int:
        parts = len(self.node.parts)
        return parts if self.node.op is Op.SUM else max(parts - _FREE_FACTORS, 1)

    @property
    def size(self) -> int:
        """The operations that it takes to write."""
        return self.node.size + (abs(self.coefficient) != 1)


@cached(4096)
def atom(g: Expr) -> Formula:
    """A symbol, or an expression that is treated as one."""
    return shaped(generator(g))  # type: ignore[no-any-return]


@cached(4096)
def _complement(node: Node) -> Scalar:
    return add_all([Formula(-_ONE, node), _ONE])


def shaped(w: Scalar, simplices: Simplices = NO_SIMPLICES) -> Scalar:
    """A normal form as a formula, to be written around the complements of some ``simplices``."""
    if type(w) is Formula or isinstance(w, RATIONAL):
        return w
    coefficient, rest, key, is_atom = leaf_parts(w)
    simplices, size = (NO_SIMPLICES, 0) if is_atom else (simplices, written_size(rest))

    def make() -> Node:
        node = Node(Op.ATOM if is_atom else Op.NORMAL, {}, size, int(is_atom))  # probes are > 0
        node.normal, node.simplices = rest, simplices
        return node

    return Formula(coefficient, leaf_node((size, key, simplices), make))


def simplices_in(values: Iterable[Scalar]) -> Simplices:
    """The groups of generators that any of some scalars take from a constant."""
    return NO_SIMPLICES.union(*{simplices_of(w.node) for w in values if type(w) is Formula})


def normal(w: Scalar) -> Scalar:
    """Any scalar in normal form, or a TooLargeError."""
    return normal_of(w.node) * w.coefficient if type(w) is Formula else w


def small_normal(w: Scalar, size: int) -> Scalar | None:
    """The normal form of a scalar that is written in about ``size`` operations; else None."""
    if type(w) is not Formula:
        return w
    found = cheap_normal(w.node, 10 * size) if w.node.size <= size else None
    return None if found is None else found * w.coefficient


def shape_key(w: Scalar) -> Hashable:
    """What a scalar shares with those that are written as positive multiples of it."""
    return (w.node, w.coefficient > 0) if type(w) is Formula else w


def multiple(c: Scalar, node: Node) -> Scalar:
    """A rational times a node, as a term of a sum is."""
    return fmpq(c) if node is UNIT else Formula(fmpq(c), node)


def from_factors(coefficient: fmpq, parts: dict[Node, int]) -> Scalar:
    """A rational times powers of nodes."""
    if not all(parts.values()):
        parts = {part: k for part, k in parts.items() if k}
    if len(parts) == 1 and 1 in parts.values():
        return Formula(coefficient, *parts)
    return Formula(coefficient, product_node(parts)) if parts else coefficient


def multiply_all(values: Sequence[Scalar], powers: Iterable[tuple[Node, int]] = ()) -> Scalar:
    """The product of scalars that are not zero, and of powers of sums or leaves."""
    coefficient = _ONE
    parts: dict[Node, int] = {}
    for w in values:
        if isinstance(w, RATIONAL):
            coefficient *= w
            continue
        w = w if type(w) is Formula else shaped(w)
        coefficient *= w.coefficient
        for part, k in factors_of(w.node).items():
            parts[part] = parts.get(part, 0) + k
    for part, k in powers:
        parts[part] = parts.get(part, 0) + k
    return from_factors(coefficient, parts)


def add_all(values: Sequence[Scalar]) -> Scalar:
    """The sum of scalars. It is shown not to be zero by its value at one point, if it is not."""
    terms: dict[Node, Scalar] = {}
    signs = set()
    for w in values:
        if isinstance(w, RATIONAL):
            c, node = w, UNIT
        else:
            w = w if type(w) is Formula else shaped(w)
            c, node = w.coefficient, w.node
        if c:
            signs.add(node.sign if c > 0 else -node.sign)
            merges = node.op is Op.SUM and node.depth <= _MERGED_DEPTH
            for part, k in node.parts.items() if merges else ((node, 1),):
                terms[part] = terms[part] + c * k if part in terms else c * k
    terms = {part: c for part, c in terms.items() if c}
    if len(terms) < 2:
        [(node, c)] = terms.items() or [(UNIT, ZERO)]
        return multiple(c, node)
    limits.check("terms", len(terms), "this sum")
    if len(terms) > limits.symbols:
        limits.check("symbols", sum(part.op is Op.ATOM for part in terms), "this sum")
    below = math.lcm(*[int(c.denominator) for c in terms.values()])
    wholes = [int((c * below).numerator) for c in terms.values()]
    limits.check_bits(below.bit_length(), "the common denominator", len(terms))
    shared = math.gcd(*wholes)
    parts = {part: n // shared for part, n in zip(terms, wholes, strict=True)}
    scale, found = fmpq(shared, below), None
    sign = (signs.pop() if len(signs) == 1 else 0) or _sign_at_probe(parts)
    if not sign:
        found = combined_normally(Op.SUM, parts, normal_of)
        if isinstance(found, RATIONAL):
            return found * scale
    elif sign < 0:
        scale, parts = -scale, {part: -n for part, n in parts.items()}
    node = sum_node(parts, abs(sign))
    node.normal = node.normal or found
    return Formula(scale, node)


def _sign_at_probe(parts: dict[Node, int]) -> int:
    value = sum([c * probed(part)[0] for part, c in parts.items()], arb())
    return 1 if value > 0 else -1 if value < 0 else 0


def varies(w: Formula) -> bool:
    """Whether a formula really depends on a symbol, or may and is too long to tell."""
    if w.node.varies is None:
        w.node.varies = _varies(w.node)
    return w.node.varies


def has_symbols(node: Node) -> bool:
    """Whether a symbol occurs in a node."""
    return any(g.is_Symbol or g.free_symbols for g in generators_of(node))


def _varies(node: Node) -> bool:
    if not has_symbols(node):
        return False
    if not node.parts or is_linear(node):
        return True
    first, second = probed(node)
    if first.is_finite() and second.is_finite() and not first.overlaps(second):
        return True
    third = ball_of(node, far_probe, {})  # a long product of chances is nearly 0 at both probes
    if first.is_finite() and third.is_finite() and not first.overlaps(third):
        return True
    agreed = min(first.rel_accuracy_bits(), second.rel_accuracy_bits()) > _AGREED_BITS
    found = normal_of(node) if agreed else cheap_normal(node, _HASHED_TERMS)
    if found is None or isinstance(found, RATIONAL):
        return found is None
    return any(g.free_symbols for g in found.generators())


def _rebuilt(coefficient: fmpq, steps: list[tuple[Op, Any]]) -> Scalar:
    made: list[Scalar] = [_ONE]
    for op, parts in steps:
        if op is Op.SUM:
            made.append(add_all([made[i] * c for i, c in parts]))
        elif op is Op.PRODUCT:
            made.append(multiply_all([made[i] ** k for i, k in parts]))
        else:
            made.append(shaped(*parts))
    return made[-1] * coefficient
