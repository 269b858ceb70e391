"""Solves a loop with its counters left out of the state. What they gain labels the moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from types import CellType
from typing import Any

from exactprob.errors import TooLargeError
from exactprob.models.flows import Expand, Flow
from exactprob.models.freezing import UNBOUND, Freezer, Mould, State, thaw
from exactprob.models.rewriting import RETURN
from exactprob.models.tallies import Chain, Tally, is_running, parts
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.operations import total
from exactprob.weights.solver.components import components

Solve = Callable[[Flow, Expand], tuple[Flow, Scalar]]


def _is_count(frozen: object) -> bool:
    """Whether a frozen value is an integer, known or not."""
    return type(frozen) is int or (type(frozen) is Mould and frozen.kind is Tally)


def _known(count: Any) -> int:
    return int(count.parts[0] if type(count) is Mould else count)


def counted(
    start: Flow, expand: Expand, solve: Solve, names: dict[int, str], place: str, freezer: Freezer
) -> tuple[Flow, Scalar] | None:
    """What ``solve`` gives, with a ``Tally`` for each counter that grows without end.

    ``names`` are those of the counters, by slot. None if none grows so, or one is looked at.
    """
    slots = [slot for slot in names if all(_is_count(state[slot]) for state in start.weights)]
    if not slots:
        return None
    chain, numbers = Chain(place, " or ".join(map(names.__getitem__, slots))), dict[Any, int]()

    least = {k: min(0, *(_known(s[k]) for s in start.weights)) for k in slots}

    def hidden(i: int, flow: Flow, leaves: bool = False) -> Flow:
        after, row = Flow(), chain.moves.setdefault(i, [])
        for (target, w), chance in zip(flow.weights.items(), flow.chances().values(), strict=True):
            way, state = target if leaves else (None, target)
            amounts = [0] * len(slots)
            if way != RETURN:
                state, amounts = _split(state, least, freezer, chain, starting=not i)
            row.append((numbers.setdefault((way, state), len(numbers) + 1), amounts, chance))
            after.add([((way, state) if leaves else state, w)], flow.divisor)
        return after

    def each_round(state: State) -> tuple[Flow, Flow]:
        i, (again, left) = numbers[None, state], expand(state)
        return hidden(i, again), hidden(i, left, leaves=True)

    try:
        left, endless = solve(hidden(0, start), each_round)
    except TooLargeError:
        if chain.refused:
            return None
        raise
    if len(growing := _growing(chain)) < len(slots):
        return counted(
            start, expand, solve, {slots[k]: names[slots[k]] for k in growing}, place, freezer
        )

    def ended(target: Any) -> Any:
        _, running, done = freezer.freeze([(chain, None), (chain, numbers[target])])
        return freezer.replaced(target, running, done)

    return left.mapped(ended), endless


def _split(
    state: State, least: dict[int, int], freezer: Freezer, chain: Chain, starting: bool
) -> tuple[State, list[Any]]:
    """A state without what its counters have gained, and that.

    A shared term stays, and so does a number below 0, which may not pass its slot's ``least``.
    """
    values, amounts, cell = thaw(state, {}), list[Any](), CellType((chain, None))
    freezer.freeze([x for slot, x in enumerate(values) if slot not in least])
    for k, slot in enumerate(least):
        if values[slot] is UNBOUND.value:
            amounts.append(0)
            continue
        known, terms = parts(values[slot])
        stay = {i: t for i, t in enumerate(terms) if is_running(t) or id(t[0]) in freezer.seen}
        go = [t for i, t in enumerate(terms) if i not in stay]
        if known < least[slot]:
            chain.refuse()
        amounts.append(Tally(max(known, 0), *go) if go else max(known, 0))
        values[slot] = Tally(min(known, 0), *stay.values(), *[(cell, k, 1)] * starting)
    return freezer.freeze(values[1:]), amounts


def _growing(chain: Chain) -> list[int]:
    """The counters that gain something on a cycle."""
    edges = chain.edges()
    part = {i: members[0] for members in components(dict(enumerate(edges))) for i in members}
    cycling = (xs for i, row in chain.moves.items() for j, xs, _ in row if part[i] == part[j])
    return sorted({k for xs in cycling for k, x in enumerate(xs) if type(x) is Tally or x})


def bounded(states: list[State], counters: dict[int, str], place: str) -> Iterator[State]:
    """The states of a growing list, unless a counter is sure to grow without end.

    It is, once a shortest path to a state is too long for the other variables never to repeat.
    """
    others, length, end = set(), 1, len(states)
    for i, state in enumerate(states):
        if i == end:
            length, end = length + 1, len(states)
        if counters:
            others.add(tuple(x for slot, x in enumerate(state[1:], 1) if slot not in counters))
            if length > len(others) and all(type(state[k]) is int for k in counters):
                Chain(place, " or ".join(counters.values())).refuse()
        yield state


def pooled(results: Flow, freezer: Freezer) -> Flow:
    """The results of a call, with counts that differ in nothing else made into one."""
    groups: dict[State, dict[State, Scalar]] = {}
    for x, w in results.weights.items():
        if type(x) is tuple and not x[0] and _is_count(x[1]) and _known(x[1]) >= 0:
            groups.setdefault(x[2:], {})[x] = w
    for rest, group in groups.items():
        counts = thaw([x[1] for x in group], {})
        if len(group) > 1 and (some := [x for x in counts if type(x) is Tally]):
            first = some[0].terms[0][0].cell_contents[0]
            chain = Chain(first.place, first.names)
            chain.moves = {
                0: [(1, [x], ONE * w) for x, w in zip(counts, group.values(), strict=True)]
            }
            one = freezer.freeze([Tally(0, (CellType((chain, 1)), 0, 1))])
            results.weights[one + rest] = total([ONE * results.weights.pop(x) for x in group])
    return results
