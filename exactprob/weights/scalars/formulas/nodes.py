"""The parts of a formula. Equal parts are one object, so a formula is a graph and not a tree."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from enum import Enum
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from sympy import Expr

from exactprob.weights.numbers.integers import ONE, Scalar

T = TypeVar("T")

# Groups of generators whose sum has been taken from 1, as p is in 1 - p.
Simplices = frozenset[frozenset[Expr]]
NO_SIMPLICES: Simplices = frozenset()

_LARGE = 10**18  # the size of a tree is not counted past this


class Op(Enum):
    """What a node does with its parts."""

    ATOM = "a symbol, or an opaque expression such as sin(x)"
    NORMAL = "any other normal form, such as p**h"
    SUM = "the parts, each times its integer"
    PRODUCT = "the parts, each to the power of its integer"


class Node:
    """A function of the symbols that is not zero everywhere.

    A sum has coprime integers and only deep sums among its parts, and a product has no product.
    ``size`` counts the operations of the tree that is written, and ``sign`` is that at the probe,
    or 0 if unknown. The fields from ``normal`` on are worked out when first needed.
    """

    __slots__ = (
        *("op", "parts", "size", "depth", "sign", "__weakref__"),
        *("normal", "refused", "probes", "generators", "simplices", "short", "below", "varies"),
    )

    def __init__(self, op: Op, parts: dict[Node, int], size: int, sign: int) -> None:
        self.op, self.parts, self.size, self.sign = op, parts, min(size, _LARGE), sign
        self.depth: int = 1 + max([part.depth for part in parts], default=-1)
        self.normal: Scalar = None
        self.refused = 0  # a number of terms within which the normal form was not found
        self.probes: Any = None
        self.generators: frozenset[Expr] | None = None
        self.simplices: Simplices | None = None
        self.below: frozenset[tuple[Node, int]] | None = None
        self.varies: bool | None = None
        self.short: Scalar = None  # the shortest formula found, or True if that is this one


UNIT = Node(Op.PRODUCT, {}, 0, 1)
UNIT.normal = ONE

_NODES: WeakValueDictionary[Hashable, Node] = WeakValueDictionary()


def leaf_node(key: Hashable, make: Callable[[], Node]) -> Node:
    """The one leaf for a key."""
    node = _NODES.get(key)
    if node is None:
        node = _NODES[key] = make()
    return node


def sum_node(parts: dict[Node, int], sign: int) -> Node:
    """The one node for a sum."""
    key = True, frozenset(parts.items())
    node = _NODES.get(key)
    if node is None:
        size = sum([n.size + (abs(c) != 1 and n is not UNIT) for n, c in parts.items()])
        node = _NODES[key] = Node(Op.SUM, parts, size + len(parts) - 1, sign)
    return node


def product_node(parts: dict[Node, int]) -> Node:
    """The one node for a product."""
    key = False, frozenset(parts.items())
    node = _NODES.get(key)
    if node is None:
        size, sign = len(parts) - 1, 1
        for part, k in parts.items():
            size += part.size + (abs(k) != 1)
            sign *= part.sign if k % 2 else abs(part.sign)
        node = _NODES[key] = Node(Op.PRODUCT, parts, size, sign)
    return node


def factors_of(node: Node) -> dict[Node, int]:
    """Any node as a product."""
    return node.parts if node.op is Op.PRODUCT else {node: 1}


def is_linear(node: Node) -> bool:
    """Whether a node is a generator, or a sum of generators and a number."""
    terms = node.parts if node.op is Op.SUM else (node,)
    return all(term.op is Op.ATOM or term is UNIT for term in terms)


def bottom_up(root: Node, is_done: Callable[[Node], object]) -> Iterator[Node]:
    """Each node that is not done, after its parts. The caller does each as it comes.

    There is no recursion, since a long computation is a deep graph.
    """
    pending = [] if is_done(root) else [(root, iter(root.parts))]
    while pending:
        node, parts = pending[-1]
        for part in parts:
            if not is_done(part):
                pending.append((part, iter(part.parts)))
                break
        else:
            pending.pop()
            yield node


def evaluated(root: Node, value: Callable[[Node, dict[Node, T]], T], known: dict[Node, T]) -> T:
    """A value for a node, from the ``known`` values of its parts, which are added to."""
    for node in bottom_up(root, known.__contains__):
        known[node] = value(node, known)
    return known[root]


def generators_of(root: Node) -> frozenset[Expr]:
    """The generators that occur in a node."""
    for node in bottom_up(root, lambda n: n.generators is not None):
        if node.parts:
            sets = sorted((part.generators or frozenset() for part in node.parts), key=len)
            most = sets.pop()
            node.generators = most if all(s <= most for s in sets) else most.union(*sets)
        else:
            node.generators = frozenset(() if node is UNIT else node.normal.generators())
    return root.generators or frozenset()


def simplices_of(root: Node) -> Simplices:
    """The groups of generators that are taken from a constant somewhere in a node."""
    for node in bottom_up(root, lambda n: n.simplices is not None):
        found = NO_SIMPLICES.union(*[part.simplices or () for part in node.parts])
        whole = node.parts.get(UNIT, 0) if node.op is Op.SUM else 0
        taken = {n: -c for n, c in node.parts.items() if c * whole < 0 and n.op is Op.ATOM}
        if taken and set(taken.values()) == {whole}:
            found |= {frozenset().union(*map(generators_of, taken))}
        else:  # as in 2 - p - q, which is what is left of (1 - p) + (1 - q)
            found |= {generators_of(n) for n, c in taken.items() if abs(c) < abs(whole)}
        node.simplices = found
    return root.simplices or NO_SIMPLICES
