"""What a node is worth: in a ball at a point, modulo a prime, and as a normal form."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from flint import arb, ctx
from sympy import Expr

from exactprob.errors import TooLargeError
from exactprob.weights.caches import cached
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import MODULUS, ONE, Scalar, product
from exactprob.weights.scalars.formulas.nodes import (
    UNIT,
    Node,
    Op,
    bottom_up,
    evaluated,
    factors_of,
)
from exactprob.weights.scalars.kinds import Point
from exactprob.weights.scalars.normal_forms import normal_power, normal_quotient, normal_total
from exactprob.weights.scalars.rings import seed_of

_WIDE = 16  # terms


def ball_of(root: Node, at: Point, known: dict[Node, arb]) -> arb:
    """A ball around a node's value at a point."""

    def value(node: Node, balls: dict[Node, arb]) -> arb:
        return _combined(node, balls.__getitem__) if node.parts else _leaf_ball(node, at)

    return evaluated(root, value, known)


def wide_balls(root: Node, at: Point) -> dict[Node, arb]:
    """Balls around the long sums in a product, which the entries of a distribution share."""
    parts = root.parts if root.op is Op.PRODUCT else ()
    return {part: _wide_ball(part, at, ctx.prec) for part in parts if len(part.parts) > _WIDE}


@cached(8)
def _wide_ball(node: Node, at: Point, bits: int) -> arb:
    return ball_of(node, at, {})


def _leaf_ball(node: Node, at: Point) -> arb:
    return arb(1) if node is UNIT else node.normal.ball(at)


def _combined(node: Node, ball: Callable[[Node], arb]) -> arb:
    if node.op is Op.SUM:
        return sum([c * ball(part) for part, c in node.parts.items()], arb())
    return math.prod([ball(part) ** k for part, k in node.parts.items()], start=arb(1))


@cached(65536)
def probe(g: Expr) -> arb:
    """A fixed, arbitrary value for a generator, so small that 1 - p - q - ... stays above 0."""
    return arb((2**24 + seed_of(g) ** 3 % 16777213) / 2**31)


@cached(65536)
def _other_probe(g: Expr) -> arb:
    """Another point, at which only the generators with symbols have moved."""
    return 3 * probe(g) + 7 * probe(g) ** 2 if g.free_symbols else probe(g)


def far_probe(g: Expr) -> arb:
    """A third point, at which the generators with symbols are near 1."""
    return 1 - probe(g) if g.free_symbols else probe(g)


def probed(root: Node) -> tuple[arb, arb]:
    """Balls around a node's values at the two probes. They are right at any precision."""
    for node in bottom_up(root, lambda n: n.probes):
        if node.parts:
            first = _combined(node, lambda part: part.probes[0])
            node.probes = first, _combined(node, lambda part: part.probes[1])
        else:
            node.probes = _leaf_ball(node, probe), _leaf_ball(node, _other_probe)
    found: tuple[arb, arb] = root.probes
    return found


def residue_of(root: Node) -> int:
    """The fingerprint of a node whose leaves all have one."""

    def value(node: Node, known: dict[Node, int]) -> int:
        if node.op is Op.SUM:
            return sum(c * known[part] for part, c in node.parts.items()) % MODULUS
        if node.op is Op.PRODUCT:
            return math.prod(pow(known[n], k, MODULUS) for n, k in node.parts.items()) % MODULUS
        return int(node.normal.fingerprint())

    return evaluated(root, value, {})


def normal_of(root: Node) -> Scalar:
    """The normal form of a node, or a TooLargeError."""
    for node in bottom_up(root, lambda n: n.normal is not None):
        node.normal = combined_normally(node.op, node.parts, _normal_part)
    return root.normal


def _normal_part(part: Node) -> Scalar:
    """A shortened term has the normal form of the longer one, while its factors may have none."""
    return normal_of(part) if part.normal is None else part.normal


def cheap_normal(root: Node, terms: int) -> Scalar | None:
    """The normal form of a node, unless that takes a polynomial of more than so many terms."""
    if root.normal is None and root.refused < terms:
        try:
            with limits.set(terms=min(terms, limits.terms)):
                normal_of(root)
        except TooLargeError:
            root.refused = terms
    return root.normal


def combined_normally(op: Op, parts: Mapping[Node, int], of: Callable[[Node], Scalar]) -> Scalar:
    """The sum or the product of the normal forms ``of`` some parts.

    Terms with the same sums below them are added first, so that those mostly cancel early.
    """
    if op is Op.PRODUCT:
        above = [normal_power(of(n), k) for n, k in parts.items() if k > 0]
        below = [normal_power(of(n), -k) for n, k in parts.items() if k < 0]
        return normal_quotient(product(above), product(below)) if below else product(above)
    groups: dict[frozenset[tuple[Node, int]], list[Scalar]] = {}
    for term, c in parts.items():
        sums = sums_below(term)
        rest = {n: k for n, k in term.parts.items() if (n, k) not in sums} if sums else None
        value = of(term) if rest is None else combined_normally(Op.PRODUCT, rest, of)
        groups.setdefault(sums, []).append(value * c)
    totals = [
        normal_total(values) * (combined_normally(Op.PRODUCT, dict(sums), of) if sums else ONE)
        for sums, values in groups.items()
    ]
    return normal_total(totals)


def sums_below(term: Node) -> frozenset[tuple[Node, int]]:
    """The sums in a term's denominator, with their exponents."""
    if term.below is None:
        factors = factors_of(term).items()
        term.below = frozenset([(n, k) for n, k in factors if k < 0 and n.op is Op.SUM])
    return term.below
