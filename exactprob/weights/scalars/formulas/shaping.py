"""A formula for a normal form: factored, and as sums of terms ≥ 0 where that can be had.

1 - 3p + 3p² loses digits in floats, and (1 - p)² - p(1 - p) + p² still would. Raised to a common
degree in p and 1 - p, a probability mostly has no negative term: (1 - p)³ + p³.
"""

from __future__ import annotations

from collections import defaultdict
from math import comb, inf
from typing import NamedTuple

from flint import fmpq, fmpq_poly
from sympy import Expr, Symbol

from exactprob.errors import TooLargeError
from exactprob.weights.caches import cached
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar
from exactprob.weights.scalars.formulas.formula import (
    Formula,
    add_all,
    atom,
    from_factors,
    multiple,
    multiply_all,
    shaped,
)
from exactprob.weights.scalars.formulas.nodes import (
    UNIT,
    Node,
    Op,
    Simplices,
    evaluated,
    factors_of,
    simplices_of,
)
from exactprob.weights.scalars.formulas.values import combined_normally
from exactprob.weights.scalars.rational_functions import (
    RationalFunction,
    factor,
    generator,
    primitive,
)
from exactprob.weights.scalars.rings import Polynomial, Ring, context_of

_MOST_TERMS = 20_000
_FEW_TERMS = 8
_EXTRA_DEGREES = (0, 1, 2, 4)
_FACTORED_PARTS = 64  # more coefficients than this are not factored one by one


class Shape(NamedTuple):
    """A formula, and whether floats are ``safe`` in it: only its linear sums subtract."""

    value: Scalar
    safe: bool


def size_of(w: Scalar) -> int:
    """The operations that it takes to write a formula or a rational."""
    return w.size if type(w) is Formula else 0


def shape_of(w: Scalar, simplices: Simplices, most: float = inf) -> Shape:
    """A short formula for a normal form, around the complements of some simplices.

    The search for a safe sum ends once that takes more than ``most`` operations.
    """
    if type(w) is not RationalFunction:
        return Shape(shaped(w, simplices), True)
    above = _of_polynomial(w.ring, w.num, simplices, most)
    if w.den is None:
        return above
    below = _of_polynomial(w.ring, w.den, simplices, most)
    whole = above.value * below.value**-1
    if len(w.den) == 1 and len(w.num) <= _FEW_TERMS and len({c > 0 for c in w.num.coeffs()}) == 1:
        terms = _terms(w.num, [atom(g).node for g in w.ring.generators])
        whole = min(whole, add_all([term * below.value**-1 for term in terms]), key=size_of)
    return Shape(whole, above.safe and below.safe)


def _of_polynomial(ring: Ring, p: Polynomial, simplices: Simplices, most: float) -> Shape:
    if p.is_constant():
        return Shape(p.leading_coefficient(), True)
    scale, whole = primitive(p)
    value, safe = _of_primitive(RationalFunction(ring, whole), simplices, most)
    return Shape(value * scale, safe)


@cached(256)  # the entries of a distribution repeat their denominator
def _of_primitive(w: RationalFunction, simplices: Simplices, most: float) -> Shape:
    return _Shaper(w.ring, simplices).polynomial(w.num, most)


def in_pieces(root: Node, terms: int) -> Scalar | None:
    """A node multiplied out, with each difference such as 1 - p kept whole; None if too long."""
    pieces: dict[Expr, Node] = {}

    def piece(node: Node) -> Scalar:
        name = Symbol(f"{len(pieces):06}")
        pieces[name] = node
        return generator(name)

    def value(node: Node, known: dict[Node, Scalar]) -> Scalar:
        if not node.parts:
            return ONE if node is UNIT else piece(node)
        parts = dict(node.parts)
        linear = {n: c for n, c in parts.items() if not n.parts} if node.op is Op.SUM else {}
        if min(linear.values(), default=0) >= 0 or len(linear) < 2:
            return combined_normally(node.op, parts, known.__getitem__)
        whole = add_all([multiple(c, n) for n, c in linear.items()])
        if whole.node not in known:
            known[whole.node] = piece(whole.node)
        rest = {n: c for n, c in parts.items() if n not in linear}
        return (
            combined_normally(Op.SUM, rest, known.__getitem__)
            + known[whole.node] * whole.coefficient
        )

    try:
        with limits.set(terms=terms):
            found = evaluated(root, value, {})
    except TooLargeError:
        return None
    if type(found) is not RationalFunction:
        return None
    nodes = [pieces[name] for name in found.ring.generators]
    above = _expanded(found.num, nodes)
    return above if found.den is None else above * _expanded(found.den, nodes) ** -1


def _expanded(p: Polynomial, nodes: list[Node]) -> Scalar:
    return add_all(_terms(p, nodes))


def _terms(p: Polynomial, nodes: list[Node]) -> list[Scalar]:
    return [
        from_factors(c, {nodes[i]: int(n) for i, n in enumerate(exponents) if n})
        for exponents, c in p.terms()
    ]


def complement_of(w: Scalar, simplices: Simplices) -> Scalar | None:
    """A polynomial as a constant less one product of chances, as 1 - (1 - p)⁴ is; or None."""
    if type(w) is not RationalFunction or w.den is not None or not simplices:
        return None
    for corner in 0, 1:
        whole = w.at((fmpq(corner),) * len(w.ring.generators))
        scale, factors = factor(whole - w.num) if whole else (0, [])
        if scale * whole > 0 and all(_is_chance(f) for f, _ in factors):
            shaper = _Shaper(w.ring, simplices)
            return whole - multiply_all([scale, *(shaper.expanded(f) ** k for f, k in factors)])
    return None


def _is_chance(p: Polynomial) -> bool:
    """Whether an irreducible polynomial is a symbol, or 1 less a product of symbols."""
    return len(p) == 1 or (sorted(p.coeffs()) == [-1, 1] and not any(p.monomial(1)))


class _Shaper:
    """Shapes the polynomials of one ring. No safe sum is sought past ``most`` operations."""

    def __init__(self, ring: Ring, simplices: Simplices) -> None:
        self._ring, self._atoms = ring, [atom(g) for g in ring.generators]
        places = {g: i for i, g in enumerate(ring.generators)}
        groups = {tuple(sorted(places[g] for g in s if g in places)) for s in simplices}
        self._groups: list[tuple[int, ...]] = []
        for group in sorted(groups, key=lambda g: (-len(g), g)):
            if group and all(set(group).isdisjoint(other) for other in self._groups):
                self._groups.append(group)

    def expanded(self, p: Polynomial) -> Scalar:
        """Term by term."""
        return _expanded(p, [each.node for each in self._atoms])

    def polynomial(self, p: Polynomial, most: float) -> Shape:
        """The shortest safe form of those found, or else the factored one."""
        if len(p) == 1 or p.total_degree() == 1:
            return Shape(self.expanded(p), True)
        scale, factors = factor(p)
        safe = [self._safely(f, most) for f, _ in factors]
        values = [s or self.expanded(f) for s, (f, _) in zip(safe, factors, strict=True)]
        for v, (f, _) in zip(values, factors, strict=True):
            v.node.normal = v.node.normal or RationalFunction(self._ring, f / v.coefficient)
        factored = multiply_all([scale, *(v**k for v, (_, k) in zip(values, factors, strict=True))])
        if factors[1:] or factors[0][1] > 1:
            most = min(most, factored.size) if all(safe) else most
            whole = self._safely(p, most) if len(p) < factored.size or not all(safe) else None
            if whole and (not all(safe) or whole.size < factored.size):
                return Shape(whole, True)
        return Shape(factored, all(safe))

    def _safely(self, p: Polynomial, most: float) -> Scalar | None:
        """A form whose terms have one sign, or that is linear."""
        if p.total_degree() <= 1 or len({c > 0 for c in p.coeffs()}) == 1:
            return self.expanded(p)
        degrees = p.degrees()
        used = {i for i, d in enumerate(degrees) if d > 0}
        group = next((g for g in self._groups if not used.isdisjoint(g)), None)
        if group is None:
            return None
        other = self._beside_constant(p)
        most = min(most, other.size) if other else most
        for extra in _EXTRA_DEGREES if used <= set(group) else (0,):
            coefficients = _homogeneous(p, group, extra)
            room = most + 1 - sum(min(n, 2) for exponents in coefficients for n in exponents)
            if room < 0:
                break
            if found := self._around(coefficients, group, room):
                return min(filter(None, [found, other]), key=size_of)
        return other

    def _beside_constant(self, p: Polynomial) -> Scalar | None:
        """A short polynomial as a constant plus a product of chances, as 1 + 4p(1 - p) is."""
        constant = p(*[fmpq()] * p.context().nvars()) if len(p) <= _FEW_TERMS else 0
        scale, factors = factor(p - constant) if constant else (0, [])
        if not factors or any(f.total_degree() > 1 for f, _ in factors):
            return None
        rest = multiply_all([scale, *(self.expanded(f) ** k for f, k in factors)])
        chances = all(not n.parts or simplices_of(n) for n in factors_of(rest.node))
        return constant + rest if chances and rest.coefficient * constant > 0 else None

    def _around(
        self, coefficients: dict[tuple[int, ...], Scalar], group: tuple[int, ...], room: float
    ) -> Scalar | None:
        """The sum that ``_homogeneous`` gave, if its coefficients are safe and fit in the room."""
        if len({c > 0 for c in coefficients.values() if isinstance(c, RATIONAL)}) > 1:
            return None
        chances = _chances(tuple(self._ring.generators[i] for i in group))
        terms, signs = [], set()
        for exponents, c in coefficients.items():
            value: Scalar
            if isinstance(c, RATIONAL):
                value = c
            elif len(coefficients) > _FACTORED_PARTS:
                value = self._safely(c, room)
            else:
                value, safe = self.polynomial(c, room)
                value = value if safe else None
            if value is None:
                return None
            signs.add(value > 0 if isinstance(value, RATIONAL) else value.coefficient > 0)
            room -= 0 if isinstance(value, RATIONAL) else value.node.size
            if len(signs) > 1 or room < 0:
                return None
            terms.append(multiply_all([value], zip(chances, exponents, strict=True)))
        return add_all(terms) if terms else None


@cached(256)
def _chances(group: tuple[Expr, ...]) -> list[Node]:
    """Some generators and, last, their complement."""
    atoms = list(map(atom, group))
    return [w.node for w in [*atoms, add_all([ONE, *(-w for w in atoms)])]]


def _homogeneous(
    p: Polynomial, group: tuple[int, ...], extra: int
) -> dict[tuple[int, ...], Scalar]:
    """The coefficient of each product of the group's generators and, last, their complement.

    It is empty if there would be too many.
    """
    layers: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = defaultdict(dict)
    for exponents, c in p.terms():
        rest = list(map(int, exponents))
        own = tuple([rest[i] for i in group])
        for i in group:
            rest[i] = 0
        layers[tuple(rest)][own] = c
    degree = extra + max(sum(own) for layer in layers.values() for own in layer)
    if len(layers) * comb(degree + len(group), len(group)) > _MOST_TERMS:
        return {}
    if len(layers) == 1 and not any(rest):
        return _raised_to(layers[tuple(rest)], degree)
    found: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = defaultdict(dict)
    for others, layer in layers.items():
        for own, c in _raised_to(layer, degree).items():
            found[own][others] = c
    polynomials = {own: p.context().from_dict(terms) for own, terms in found.items()}
    return {
        own: q.leading_coefficient() if q.is_constant() else q for own, q in polynomials.items()
    }


def _raised_to(terms: dict[tuple[int, ...], fmpq], degree: int) -> dict[tuple[int, ...], fmpq]:
    """Each term times the power of (the generators + their complement) that gives it a degree."""
    width = len(next(iter(terms)))
    if width == 1:  # that is a shift of the reversed polynomial, which flint does at once
        backwards = fmpq_poly([terms.get((degree - k,), 0) for k in range(degree + 1)])
        shifted = backwards(fmpq_poly([1, 1])).coeffs()
        return {(degree - k, k): c for k, c in enumerate(shifted) if c}
    context = context_of(width + 1)
    one, whole = sum(context.gens()), context.constant(0)
    for n in range(degree + 1):
        layer = {(*own, 0): c for own, c in terms.items() if sum(own) == n}
        whole = whole * one + context.from_dict(layer)
    return {tuple(map(int, own)): c for own, c in whole.terms()}
