"""One variable of a network, and reading the variables that a user describes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import prod
from typing import Any

from sympy import Symbol

from exactprob.core import internal
from exactprob.core.channels import Channel, Kernel
from exactprob.core.gaps import NO_GAPS, Gaps
from exactprob.core.multisets import Distribution
from exactprob.core.weighted import Weighted
from exactprob.display.text import label_text, listing
from exactprob.errors import SpaceError, UsageError, did_you_mean, located
from exactprob.networks.elimination import Array
from exactprob.spaces.inputs import Kind, is_mapping, is_row, kind_of
from exactprob.spaces.outcomes import Outcome, bare, plain
from exactprob.spaces.space import Space
from exactprob.spaces.values import Value
from exactprob.weights.limits import limits
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.numbers.integers import Scalar, common_multiple

_SHORT_BITS = 1024  # below this Python's own integers multiply faster than flint's


class Variable:
    """A name, its parents, and a channel with a row for each configuration of the parents.

    The rows are in the order of ``configurations``. A root has one row, at ``()``.
    """

    def __init__(
        self, name: str, parents: tuple[str, ...], shape: tuple[int, ...], channel: Channel
    ) -> None:
        self.name, self.parents, self.shape, self.channel = name, parents, shape, channel
        self.states = internal.columns(channel)

    def __reduce__(self) -> tuple[Any, ...]:
        return Variable, (self.name, self.parents, self.shape, self.channel)

    def with_channel(self, channel: Channel) -> Variable:
        """The same variable with other rows, on the same spaces."""
        return Variable(self.name, self.parents, self.shape, channel)

    @property
    def table(self) -> Channel | Distribution:
        """The channel, or for a root its distribution."""
        return self.channel if self.parents else internal.row(self.channel, 0)

    @cached_property
    def scaled(self) -> tuple[Array, Scalar]:
        """The table times an integer that makes its numbers whole, and that integer."""
        import numpy

        rows, width = internal.matrix(self.channel).rows(), len(self.states)
        scale = common_multiple({row.divisor for row in rows if row.integral})
        limits.check_bits(scale.bit_length(), f"the table of {self.name}", len(rows) * width)
        short = scale.bit_length() < _SHORT_BITS
        cells: list[Any] = [0] * (len(rows) * width)
        for i, row in enumerate(rows):
            if row.integral:
                times = scale // row.divisor
                for j, w in row.entries.items():
                    cells[i * width + j] = int(w * times) if short else w * times
            else:
                for j, w in row.scalars().items():
                    cells[i * width + j] = w * scale
        return numpy.array(cells, dtype=object).reshape(self.shape), scale

    def row_name(self, position: int) -> str:
        """A row, for a message."""
        return row_name(self.name, self.parents, self.channel.domain[position])


def row_name(name: str, parents: Sequence[str], configuration: Outcome) -> str:
    """``dysp given bronc = yes, either = no``."""
    if not parents:
        return name
    states = (configuration,) if len(parents) == 1 else configuration
    return f"{name} given {assignment_text(zip(parents, states, strict=True))}"


def assignment_text(pairs: Iterable[tuple[str, Outcome]]) -> str:
    """``bronc = yes, either = no``."""
    return ", ".join(f"{name} = {label_text(state, inner=True)}" for name, state in pairs)


def configurations(spaces: Mapping[str, Space], what: str, width: int = 1) -> Space:
    """Each choice of a state for every variable, the last varying fastest."""
    size = prod(len(space) for space in spaces.values())
    limits.check("outcomes", size, what)
    limits.check("entries", size * width, what)
    return Space(tuple(map(bare, product(*spaces.values()))), tuple(spaces) or None)


def state_position(states: Space, name: str, state: Outcome) -> int:
    """Where a state stands. Files hold text, so 1 and True also match ``"1"`` and ``"True"``."""
    if state not in states and type(plain(state)) in (int, bool):
        written = label_text(plain(state))
        state = written if written in states else state
    return states.position(state, f"states of {name}:")


def unknown_variable(name: Any, known: Iterable[str], role: str = "the network") -> SpaceError:
    """The error for a name that is no variable."""
    names = list(known)
    hint = did_you_mean(str(name), names) or f" Use one of {listing(names)}."
    return SpaceError(f"{role} has no variable {label_text(str(name))}.{hint}")


def names_of(names: Any) -> tuple[str, ...]:
    """One name or several, each given once."""
    if isinstance(names, (set, frozenset)):
        names = sorted(names, key=str)
    found = (names,) if isinstance(names, str) or not isinstance(names, Iterable) else tuple(names)
    seen = set()
    for name in found:
        if not isinstance(name, str):
            raise UsageError(f"a variable is named by a string, not by {name!r:.80}")
        if name in seen:
            raise SpaceError(f"the variable {name} is listed twice: list it once")
        seen.add(name)
    return found


def parents_first(structure: Mapping[str, Sequence[str]]) -> list[str]:
    """The names with each after its parents, or an error for a cycle or an unknown parent."""
    for name, parents in structure.items():
        for parent in parents:
            if parent not in structure:
                role = f"{name} has the parent {parent}, but the network"
                raise unknown_variable(parent, structure, role)
    try:
        return list(TopologicalSorter(structure).static_order())
    except CycleError as error:
        cycle = " -> ".join(error.args[1])
        raise SpaceError(f"the network has the cycle {cycle}: remove one of its arrows") from None


def read_variables(source: Any, symbols: Iterable[Symbol]) -> list[Variable]:
    """The variables of a mapping from each name to a table, or to parents and a table."""
    if isinstance(source, Value) or not is_mapping(source):
        raise UsageError(
            "a network is made from a dict such as {'rain': '1/5|yes> + 4/5|no>', "
            f"'wet': ('rain', channel)}}, not {source!r:.80}. For a file use read_network(path)"
        )
    described = {names_of([name])[0]: _described(name, given) for name, given in source.items()}
    if not described:
        raise SpaceError("a network needs at least one variable: give some")
    made: dict[str, Variable] = {}
    symbols = list(symbols)
    for name in parents_first({name: parents for name, (parents, _) in described.items()}):
        parents, table = described[name]
        made[name] = read_variable(name, {p: made[p].states for p in parents}, table, None, symbols)
    return [made[name] for name in described]


def _described(name: str, given: Any) -> tuple[tuple[str, ...], Any]:
    if isinstance(given, (tuple, list)) and len(given) == 2 and _are_names(given[0]):
        return names_of(given[0]), given[1]
    if isinstance(given, Kernel):
        if given.domain.axes is None and given.domain != [()]:
            raise UsageError(f"the channel of {name} needs its parents: give (parents, channel)")
        return given.domain.axes or (), given
    return (), given


def _are_names(names: object) -> bool:
    return isinstance(names, Collection) and all(isinstance(name, str) for name in names)


def read_variable(
    name: str,
    parents: Mapping[str, Space],
    table: Any,
    states: Space | None = None,
    symbols: Iterable[Symbol] = (),
) -> Variable:
    """A variable from its table in any form, with its rows put in order by label."""
    what = f"the table of {name}"
    domain = configurations(parents, what)
    with located(what):
        given = _channel(table, domain, states, symbols)
    limits.check("entries", len(domain) * len(internal.columns(given)), what)
    source, order = domain.aligned(given.domain), []
    for x in domain:
        if x not in source:
            raise SpaceError(
                f"there is no row for {row_name(name, tuple(parents), x)}: add it. "
                f"The rows given are for {source}"
            )
        order.append(source.position(x))
    gaps, rows = internal.gaps(given), internal.matrix(given)
    if gaps is not NO_GAPS:
        gaps = Gaps.of(gaps.need((i,)) for i in order)
    states, assumed = Space(tuple(internal.columns(given)), (name,)), internal.conditions(given)
    matrix = Matrix.of([rows.row(i).reduced() for i in order], len(states))
    channel = internal.make_rows(Channel, domain, states, matrix, assumed, gaps)
    return Variable(name, tuple(parents), (*map(len, parents.values()), len(states)), channel)


def _channel(table: Any, domain: Space, states: Space | None, symbols: Iterable[Symbol]) -> Channel:
    if isinstance(table, Channel) and (states is None or states.same(internal.columns(table))):
        return table
    if domain.axes is None and not isinstance(table, Kernel):
        if is_mapping(table) and any(is_row(row) for _, row in table.items()):
            raise UsageError("there are rows but no parents: give (parents, rows)")
        return Channel({(): Distribution(table, states, symbols=symbols)})
    if isinstance(table, Weighted):
        raise UsageError("a variable with parents needs a row for each configuration of them")
    if kind_of(table) is Kind.FUNCTION:
        return Channel.from_function(table, domain, states)
    if kind_of(table) in (Kind.MATRIX, Kind.OBSERVATIONS):
        raise UsageError(
            "a matrix does not say which row is for which states: write "
            "Channel(matrix, domain=[...], codomain=[...])"
        )
    return Channel(table, states, symbols)
