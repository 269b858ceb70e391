"""Where a formula is zero or has no value, as far as its shape shows."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from flint import fmpq

from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.formulas.formula import Formula
from exactprob.weights.scalars.formulas.nodes import (
    UNIT,
    Node,
    Op,
    bottom_up,
    factors_of,
    generators_of,
)
from exactprob.weights.scalars.power_forms import PowerForm


def denominators(w: Formula) -> list[Formula]:
    """The factors at whose zeros a formula is no finite number."""
    found: dict[Node, None] = {}
    seen, pending = {w.node}, [w.node]
    while pending:
        node = pending.pop()
        for part, k in node.parts.items():
            if node.op is Op.PRODUCT and k < 0:
                found[part] = None
            elif part not in seen:
                seen.add(part)
                pending.append(part)
    return [Formula(fmpq(1), node) for node in found]


def has_powers(root: Node) -> bool:
    """Whether a node has a leaf that is no plain symbol or rational function."""
    seen: set[Node] = set()
    for node in bottom_up(root, seen.__contains__):
        seen.add(node)
        if type(node.normal) is PowerForm and not node.parts:
            return True
    return not all(g.is_Symbol for g in generators_of(root))


def zero_with(
    w: Formula, others: Iterable[Scalar], is_nonnegative: Callable[[Node], bool], depth: int
) -> bool:
    """Whether wherever ``w`` is zero, one of the others is, as shows within some ``depth``.

    A sum of terms ≥ 0 is zero only where each term is, and so is whatever is built on those terms.
    That makes each step of a filter imply the condition of the step before.
    """
    nodes = [other.node for other in others if type(other) is Formula]
    for base, k in factors_of(w.node).items():
        if k < 0 or any(factors_of(node).get(base, 0) > 0 for node in nodes):
            continue
        zeros = [{base}]
        if base.op is Op.SUM and all(c > 0 and is_nonnegative(t) for t, c in base.parts.items()):
            if UNIT in base.parts:
                continue
            zeros += [{n for n, j in factors_of(t).items() if j > 0} for t in base.parts]
        known: dict[Node, bool] = {}
        if not any(_is_zero(node, zeros, known, depth) for node in nodes):
            return False
    return True


def _is_zero(node: Node, zeros: list[set[Node]], known: dict[Node, bool], depth: int) -> bool:
    """Whether a node is zero, given that each set of factors has a zero among them."""
    if node not in known:
        above = {part for part, k in factors_of(node).items() if k > 0}
        test = all if node.op is Op.SUM else any
        parts = node.parts if node.op is Op.SUM else above - {node}
        known[node] = any(zero <= above for zero in zeros) or (
            depth > 0 and test(_is_zero(part, zeros, known, depth - 1) for part in parts)
        )
    return known[node]
