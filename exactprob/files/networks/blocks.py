"""What the network formats share: states and rows of numerals, to a Network and back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import product
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.core.reading import Reader
from exactprob.display.text import decimal_text, label_text
from exactprob.errors import ParseError, SpaceError, UsageError, WeightError, located
from exactprob.networks.internal import make_network, variables_of
from exactprob.networks.network import Network, Rescaling
from exactprob.networks.variables import (
    Variable,
    configurations,
    names_of,
    parents_first,
    row_name,
    unknown_variable,
)
from exactprob.progress import progress
from exactprob.spaces.outcomes import bare
from exactprob.spaces.space import Space
from exactprob.weights.limits import BITS_PER_DIGIT, limits
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, Scalar, common_factor, common_multiple
from exactprob.weights.numbers.literals import plain_number
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import divide, is_rational, rational

Declared = list[tuple[str, list[str]]]  # each variable with its states
Numerals = Sequence[str]

_ALWAYS_ROUNDING = rational(1, 10_000)
_ZEROS = {"0", "0.0"}
_FEWEST_ROUNDED_PLACES = 3
_WRITTEN_DIGITS = 18  # more than a double holds


@dataclass
class Block:
    """The table of one variable as a file gives it: labelled rows, a flat list, or a default."""

    name: str
    parents: list[str]
    rows: list[tuple[Sequence[str], Numerals]] = field(default_factory=list)
    flat: Numerals | None = None
    default: Numerals | None = None
    child_fastest: bool = False
    backwards: bool = False  # whether in the flat list the first parent varies fastest


def assembled(declared: Declared, blocks: list[Block], tolerance: Any) -> Network:
    """The network that a file describes."""
    allowed = None if tolerance is None else Reader().nonnegative(tolerance, "the tolerance")
    if allowed is not None and not (is_rational(allowed) and allowed < 1):
        raise UsageError(f"the tolerance is a number below 1, such as 0.01, not {tolerance!r}")
    states = _states(declared)
    tables: dict[str, Block] = {}
    for block in blocks:
        if block.name not in states:
            role = f"there is a table for {block.name}, but the file"
            raise unknown_variable(block.name, states, role)
        if tables.setdefault(block.name, block) is not block:
            raise ParseError(f"there are two tables for {block.name}: keep one")
    for name in states:
        if name not in tables:
            raise ParseError(f"there is no table for {name}: add one")
    parents_first({name: names_of(tables[name].parents) for name in states})
    variables, rescaled, entries = [], [], 0
    read, written = cache(partial(_row, allowed=allowed)), cache(to_sympy)  # rows often repeat
    for name, codomain in progress(states.items(), "tables"):
        block, width = tables[name], len(codomain)
        spaces = {parent: states[parent] for parent in block.parents}
        domain = configurations(spaces, f"the table of {name}", width)
        limits.check("entries", entries := entries + len(domain) * width, "this network")
        rows: list[Vector] = []
        given = _rows(block, spaces, domain, width)
        with located(partial(_next_row, block, domain, rows)):
            for x, numerals in zip(domain, given, strict=True):
                row, total = read(None if numerals is None else tuple(numerals), width)
                rows.append(row)
                if total != 1:
                    rescaled.append(Rescaling(name, x, written(total)))
        channel = internal.make_rows(Channel, domain, codomain, Matrix.of(rows, width))
        shape = (*map(len, spaces.values()), width)
        variables.append(Variable(name, tuple(spaces), shape, channel))
    return make_network(variables, rescaled)


def _next_row(block: Block, domain: Space, done: list[Vector]) -> str:
    return f"the row for {row_name(block.name, block.parents, domain[len(done)])}"


def _states(declared: Declared) -> dict[str, Space]:
    states: dict[str, Space] = {}
    for name, labels in declared:
        if name in states:
            raise ParseError(f"the variable {name} is declared twice: keep one")
        states[name] = Space.of(labels).named(name)
        if not labels or len(states[name]) < len(labels):
            raise ParseError(f"the states of {name} are {labels}: give some, and each once")
    if not states:
        raise ParseError("there is no variable: check that the file is BIF, XMLBIF, NET or XDSL")
    return states


def _rows(
    block: Block, spaces: dict[str, Space], domain: Space, width: int
) -> Iterator[Numerals | None]:
    """The numerals of each row, in the order of the domain."""
    found: dict[int, Numerals] = {}
    if (flat := block.flat) is not None:
        height = len(domain)
        if len(flat) != height * width:
            raise ParseError(
                f"the table of {block.name} has {len(flat)} numbers, not {height} × {width}: "
                "give one for each entry, with a point in each decimal"
            )
        order: Iterable[int] = range(height)
        if block.backwards:
            order = (domain.position(bare(x[::-1])) for x in product(*reversed(spaces.values())))
        for i, at in enumerate(order):
            found[at] = (
                flat[i * width : (i + 1) * width] if block.child_fastest else flat[i::height]
            )
    for labels, numerals in block.rows:
        place = f"the row ({', '.join(labels)}) of {block.name}"
        if len(labels) != len(spaces):
            raise ParseError(f"{place} needs one state for each of the parents {block.parents}")
        if (x := bare(tuple(labels))) not in domain:
            with located(place):
                for label, (parent, space) in zip(labels, spaces.items(), strict=True):
                    space.position(label, f"states of {parent}:")
        if found.setdefault(domain.position(x), numerals) is not numerals:
            raise ParseError(f"{place} is given twice: keep one")
    return (found.get(i, block.default) for i in range(len(domain)))


def _row(numerals: Numerals | None, width: int, allowed: Scalar | None) -> tuple[Vector, Scalar]:
    """A row over its total, and that total."""
    if numerals is None:
        raise SpaceError("it is missing. Add it, or add a default row")
    if len(numerals) != width:
        raise ParseError(
            f"it has {len(numerals)} numbers for {width} states. "
            "Give one for each, with a point in each decimal"
        )
    places = [j for j, numeral in enumerate(numerals) if numeral not in _ZEROS]
    weights = probabilities([numerals[j] for j in places])
    row = Vector.of(dict(zip(places, weights, strict=True)), common=True)
    if row.totals_one():
        return row, ONE
    total = row.total()
    miss = abs(total - 1)
    if not (_is_rounding(miss, numerals) if allowed is None else miss <= allowed):
        raise WeightError(
            f"it totals {decimal_text(total, 12).rstrip('0').rstrip('.')}, which is too far from 1 "
            "to be rounding. Correct it, or allow it with read_network(path, tolerance=...)"
        )
    shared = common_factor(row.entries.values())
    return Vector.of({j: w // shared for j, w in row.entries.items()}).normalised()[0], total


def probabilities(numerals: Numerals) -> list[Scalar]:
    """The numbers that some numerals spell, none of them negative."""
    values = list(map(plain_number, numerals))
    for numeral, value in zip(numerals, values, strict=True):
        if value is None or value < 0:
            raise WeightError(f"{numeral!r:.60} is no probability. Give a number such as 0.25")
    return values


def _is_rounding(miss: Scalar, numerals: Numerals) -> bool:
    """Whether a row misses 1 by very little, or by what rounding to its places can lose."""
    places = max(len(numeral.partition(".")[2]) for numeral in numerals)
    lost = rational(len(numerals), 2 * 10**places)
    return bool(miss <= _ALWAYS_ROUNDING or (places >= _FEWEST_ROUNDED_PLACES and miss < lost))


def blocks_of(network: Network) -> tuple[Declared, list[Block]]:
    """A network as a file holds it, with every row labelled and in order."""
    totals = {(r.variable, r.given): Reader().weight(r.total) for r in network.rescaled}
    labels = {name: _labels(name, network.states(name)) for name in network}
    blocks = []
    for variable in variables_of(network):
        block = Block(variable.name, list(variable.parents))
        for i, given in enumerate(product(*(labels[parent] for parent in variable.parents))):
            row = internal.matrix(variable.channel).row(i)
            weights = [row.at(j) for j in range(len(variable.states))]
            if not any(weights) or not all(map(is_rational, weights)):
                raise WeightError(
                    f"the row for {variable.row_name(i)} is undefined, symbolic or irrational, "
                    "and the format holds only decimals: use subs or with_row first, or use save"
                )
            total = totals.get((variable.name, variable.channel.domain[i]), ONE)
            if abs(total - 1) > _ALWAYS_ROUNDING:
                total = ONE
            block.rows.append((given, _numerals([w * total for w in weights])))
        blocks.append(block)
    return list(labels.items()), blocks


def _labels(name: str, states: Space) -> list[str]:
    labels = [x if isinstance(x, str) else label_text(x) for x in states]
    if len(set(labels)) < len(labels):
        raise SpaceError(f"two of the states {states} of {name} are written alike: rename one")
    return labels


def _numerals(weights: list[Scalar]) -> list[str]:
    """Decimals in exactly the ratio of the weights.

    Where the weights have no finite decimals, all are multiplied by one factor very near 1.
    The rescaling in ``read_network`` takes it out again, and a float cannot see it.
    """
    below = common_multiple({w.denominator for w in weights})
    places = int(below.bit_length())
    if 10**places % below:
        places = int(places / BITS_PER_DIGIT) + 1 + _WRITTEN_DIGITS
    factor = divide(10**places // below * below, rational(10**places))
    digits = (decimal_text(w * factor, places).rstrip("0") for w in weights)
    return [f"{text}0" if text.endswith(".") else text for text in digits]
