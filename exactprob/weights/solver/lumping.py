"""Find the unknowns that are equal because their equations cannot tell them apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable

from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.solver.rows import Equations
from exactprob.weights.solver.sharing import Operation


def lumps(equations: Equations, add: Operation, one: Callable[[Scalar], Scalar]) -> list[set[int]]:
    """The fewest blocks in which all members give the same total to each block and each known.

    ``one`` gives the same object for equal weights. A block that splits is looked at again
    only through its smaller parts, so each entry is visited a logarithmic number of times.
    """
    users: Equations = {i: {} for i in equations}
    alike: dict[Hashable, set[int]] = defaultdict(set)
    for i, row in equations.items():
        alike[frozenset([(j, id(one(w))) for j, w in row.items() if j not in users])].add(i)
        for j, w in row.items():
            if j in users:
                users[j][i] = w
    blocks = sorted(alike.values(), key=len, reverse=True)
    block_of = {i: b for b, block in enumerate(blocks) for i in block}
    pending = list(range(len(blocks)))
    while pending and len(blocks) < len(equations):
        totals: Entries = {}
        for j in blocks[pending.pop()]:
            for i, w in users[j].items():
                totals[i] = add(totals[i], w) if i in totals else w
        touched: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        for i, w in totals.items():
            touched[block_of[i]][id(one(w))].add(i)
        for b, parts in touched.items():
            blocks[b].difference_update(*parts.values())
            blocks[b], *smaller = sorted([blocks[b], *parts.values()], key=len, reverse=True)
            for part in filter(None, smaller):
                block_of.update(dict.fromkeys(part, len(blocks)))
                pending.append(len(blocks))
                blocks.append(part)
    return blocks
