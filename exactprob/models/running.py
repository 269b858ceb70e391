"""Carries a flow of states through the steps, branches and loops of one function."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import count
from math import lcm
from operator import itemgetter
from types import CellType, FunctionType
from typing import TYPE_CHECKING, Any, TypeVar

from exactprob.errors import TooLargeError
from exactprob.models.choices import Options
from exactprob.models.counting import bounded
from exactprob.models.flows import Flow, explored, repeated
from exactprob.models.freezing import UNBOUND, Atom, Mould, State, thaw
from exactprob.models.iterating import SEQUENCES
from exactprob.models.lowering import HELD, Branch, Loop, Node, Program, Step, View
from exactprob.models.paths import CURRENT, Forever, Paths, Unmergeable
from exactprob.models.rewriting import BREAK, CONTINUE, NEXT, OTHER, PREFIX, RETURN
from exactprob.progress import progress
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, Scalar

if TYPE_CHECKING:
    from exactprob.models.merging import Merger

T = TypeVar("T")
Exits = defaultdict[int, Flow]  # the flow that has left a block by each way
Move = tuple[int, Any, Any]  # a way out, the view's ``place`` for it, and the frozen values
Row = tuple[int, list[tuple[int, Any, Any, Scalar]]]  # a divisor, and the moves from one state
End = tuple[int, Any, dict[str, Any]]  # a way out, the result or the locals, and what was thawed
Thawed = tuple[FunctionType, list[Any], dict[str, Any]]

_UNSET, _LAST = UNBOUND.value, (UNBOUND,)
_SURE = 1  # a share that need not be multiplied by
_ROOM = 4  # times the limit on states, in the middle of a round of a for loop
_LONG = 8  # items, from which a collection gets a hint
_REMEMBERED = 200_000
_LOCAL_PATHS = (
    "Runs do not merge within one expression, a generator, try, with or match: "
    "draw in a loop outside these"
)


class Restart(Unmergeable):
    """A step has to start again, since a function that it calls has turned out to draw."""


class Runner:
    """Runs a program with some globals. It remembers what each step did from each state."""

    def __init__(self, program: Program, scope: dict[str, Any], merger: Merger) -> None:
        self._program, self._scope, self._merger = program, scope, merger
        self._rows: dict[Step, dict[Any, Row]] = {}
        self._counted: dict[State, tuple[Flow, Scalar] | None] = {}
        self._most = limits.states

    def results(self, variables: dict[str, Any], outermost: bool) -> Flow:
        """What a call returns, from the values of its variables."""
        program, exits = self._program, Exits(Flow)
        live = {name: x for name, x in variables.items() if name in program.live}
        start = self._merger.freezer.freeze([live.get(x, _UNSET) for x in program.variables])
        with Paths(self._merger.choices, self._merger.drawing, _LOCAL_PATHS):
            self._block(program.body, Flow({start: ONE}), exits, outermost)
        return exits[RETURN]

    def _block(self, block: list[Node], flow: Flow, exits: Exits, once: bool) -> Flow:
        """The flow at the end of a block. ``once`` is whether it is the model's, and in no loop."""
        for node in block:
            if not flow.weights:
                break
            if isinstance(node, Step):
                alike = once and len({node.views[s[0]].read(s) for s in flow.weights}) == 1
                flow = self._step(node, flow, exits, None, alike)
            elif isinstance(node, Branch):
                ways = Exits(Flow, {RETURN: exits[RETURN]})
                flow = self._block(node.body, self._step(node.test, flow, ways), exits, once)
                flow.join(self._block(node.orelse, ways[OTHER], exits, once))
            else:
                loop = self._while if node.items is None else self._for
                ended, broken = loop(node, flow, exits[RETURN])
                flow = self._block(node.orelse, ended, exits, once).join(broken)
        return flow

    def _for(self, loop: Loop, flow: Flow, returned: Flow) -> tuple[Flow, Flow]:
        """Go round with all states at once. Gives the flow that ends, and the flow that breaks."""
        assert loop.items is not None
        every = [x.value if type(x) is Atom else x for x in {s[loop.items] for s in flow.weights}]
        sure = min(len(x[: 2**62]) if type(x) in (*SEQUENCES, list) else 0 for x in every)
        exits, position = Exits(Flow, {RETURN: returned}), 0
        for _ in self._shown(count(), "rounds", sure or None):
            before, slot = flow.weights.keys(), loop.target
            if position < sure and slot and len(every) == 1:
                item = self._merger.freezer.freeze([every[0][position]])[1:]
                placed = {s[:slot] + item + s[slot + 1 :]: w for s, w in flow.weights.items()}
                flow = Flow(placed, flow.divisor)
            elif position >= sure or not loop.idle:
                flow = self._step(loop.head, flow, exits, position)
            flow, position = self._body(loop, flow, exits), position + 1
            if not flow.weights:
                break
            rounds = sure - position if loop.idle else 0
            if rounds > 20 * len(before) ** 2 and before == flow.weights.keys() and flow.rational():
                rows = {state: Flow.join(*self._round(loop, state)) for state in before}
                left = repeated(flow, rows, rounds, f"{loop.head.place}: this loop")
                flow = Flow({s: left.weights.pop(s) for s in rows}, left.divisor)
                _leave(left, exits)
                position = sure
            elif position % 64 == 0:
                what = f"{loop.head.place}: this loop"
                limits.check_bits(flow.divisor.bit_length(), what, len(flow.weights))
        return exits[OTHER], exits[BREAK]

    def _while(self, loop: Loop, flow: Flow, returned: Flow) -> tuple[Flow, Flow]:
        """Solve a loop as the chain of the states at its head."""
        place, expand = loop.head.place, partial(self._round, loop)
        names = {slot: self._program.variables[slot - 1] for slot in loop.counters}

        def watch(states: list[State]) -> Iterator[State]:
            checked = self._checked(bounded(states, names, place), states, place)
            return self._shown(checked, "states")

        solve = partial(explored, choices=self._merger.choices, watch=watch)
        key = (loop.head, flow.divisor, *flow.weights.items()) if names else ()
        if key and key not in self._counted:  # an outer loop has to meet the same tallies again
            self._counted[key] = self._merger.counted(flow, expand, solve, names, place)
        left, endless = (key and self._counted[key]) or solve(flow, expand)
        exits = Exits(Flow, {RETURN: returned.join(Flow.of({Forever(place): endless}))})
        _leave(left, exits)
        return exits[OTHER], exits[BREAK]

    def _shown(self, items: Iterator[T], what: str, total: int | None = None) -> Iterator[T]:
        """The rounds or states of a loop, with a progress bar if it is in no other loop."""
        outer, self._merger.looping = self._merger.looping, True
        try:
            yield from items if outer else progress(items, what, total)
        finally:
            self._merger.looping = outer

    def _body(self, loop: Loop, flow: Flow, exits: Exits) -> Flow:
        flow = self._block(loop.body, flow, exits, False)
        return flow.join(exits.pop(CONTINUE)) if CONTINUE in exits else flow

    def _round(self, loop: Loop, state: State) -> tuple[Flow, Flow]:
        """One round from one state: the flow that goes round, and the flow that leaves, by ways."""
        flow, exits, left = Flow({state: ONE}), Exits(Flow), Flow()
        flow = self._body(loop, flow if loop.idle else self._step(loop.head, flow, exits), exits)
        for way, out in exits.items():
            if out.weights:
                left.add([((way, x), w) for x, w in out.weights.items()], out.divisor)
        return flow, left

    def _checked(self, each: Iterator[State], states: list[State], place: str) -> Iterator[State]:
        """The states of a growing list, while they are few and small enough."""
        freezer, room = self._merger.freezer, limits.entries
        size = -freezer.size
        for state in each:
            for x in state:  # a long number or text takes room too
                if type(x) is int:
                    size += x.bit_length() // 8
                elif type(x) is str:
                    size += len(x) // 16
            if len(states) > self._most or size + freezer.size > room:
                self._refuse(states, place, size + freezer.size)
            yield state

    def _counts(self, states: Any) -> dict[str, int]:
        """How many values each variable has in some states."""
        slots = enumerate(self._program.variables, start=1)
        return {name: len(set(map(itemgetter(slot), states))) for slot, name in slots}

    def _refuse(self, states: Any, place: str, size: int = 0) -> None:
        """Say which variables make the states too many."""
        counts = self._counts(states)
        worst = sorted((name for name in counts if counts[name] > 1), key=lambda x: -counts[x])
        names = {x: "the comprehension" if x.startswith(PREFIX) else x for x in worst[:4]}
        why = ", ".join(f"{name} has taken {counts[x]:,} values" for x, name in names.items())
        remedy = f"So far {why}. Bound or drop what keeps growing"
        last = dict(zip(self._program.variables, next(reversed(states))[1:], strict=True))
        if large := [name for x, name in names.items() if _is_long(last[x])]:
            remedy += f" (in place of {large[0]}, keep only ranks, counts or the last item)"
        if len(states) > self._most:
            raise TooLargeError(
                f"{place}: the model needs more than {self._most:,} states. {remedy}, "
                "or raise exactprob.limits.states"
            )
        limits.check("entries", size, f"{place}: the model", remedy)

    def _step(
        self, step: Step, flow: Flow, exits: Exits, position: int | None = None, once: bool = False
    ) -> Flow:
        """The flow that goes on to the next statement. The rest is added to the exits."""
        rows, views = self._rows.setdefault(step, {}), step.views
        if len(rows) > _REMEMBERED:
            rows.clear()
        ways: list[dict[Any, Scalar]] = [{}, {}, {}, {}, {}]
        common, most = 1, self._most
        for state, weight in flow.weights.items():
            read = views[state[0]].read(state)
            key = read if position is None else (read, position)
            if (row := rows.get(key)) is None:
                row = rows[key] = self._row(step, read, position, once)
            divisor, moves = row
            if divisor != common:
                if common % divisor:
                    scale = lcm(common, divisor) // common
                    if any(ways):
                        ways = [{x: w * scale for x, w in way.items()} for way in ways]
                    common *= scale
                if divisor != common:
                    weight = weight * (common // divisor)
            for way, place, frozen, share in moves:
                new, target = place(state + frozen) if place else frozen, ways[way]
                w = weight if share is _SURE else weight * share
                before = target.get(new)
                target[new] = w if before is None else before + w
            if len(ways[NEXT]) > most:
                most += self._most
                roomy = step.midway and len(ways[NEXT]) <= _ROOM * self._most
                if not roomy or max(self._counts(ways[NEXT]).values()) > self._most:
                    self._refuse(ways[NEXT], step.place)
        divisor = flow.divisor if common == 1 else flow.divisor * common
        for way in OTHER, BREAK, CONTINUE, RETURN:
            if ways[way]:
                exits[way].join(Flow(ways[way], divisor))
        return Flow(ways[NEXT], divisor)

    def _row(self, step: Step, read: State, position: int | None, once: bool) -> Row:
        """Follow the paths through a step, from what it reads of one state."""
        view, merger, paths = step.views[read[0]], self._merger, CURRENT.get()
        frozen, shared, ready = read[2:], merger.surroundings.shared, None

        def run() -> End:
            nonlocal ready
            f, arguments, values = made = ready or self._thawed(step, view, frozen)
            way, value = f(merger, locals, _UNSET, position, *arguments)
            for name in step.updates:
                if id(values.get(name)) in shared or (
                    way != RETURN and id(value.get(name)) in shared
                ):
                    merger.unchecked = True
            if not ready and paths.taken and len(values) == len(frozen):  # so no cell is new
                ready = None if Mould in map(type, frozen) else made
            return way, value, values

        def keep(end: End | Forever, weight: Scalar, divisor: int) -> None:
            if step.writes or merger.unchecked or merger.surroundings.calls_unseen:
                merger.check()
            if not weight:
                return
            if step.drawn and not isinstance(end, Forever) and type(end[1][step.drawn]) is Options:
                divisor *= end[1][step.drawn].divisor
                found[divisor] = self._spread(step, view, end, weight)
                return
            move = self._move(step, view, end, once and not paths.taken and not merger.counting)
            moves = found.setdefault(divisor, {})
            moves[move] = moves[move] + weight if move in moves else weight

        while True:
            found: dict[int, dict[Move, Scalar]] = {}  # by their divisor
            try:
                paths.follow(run, keep)
                break
            except Restart:
                continue
            except Unmergeable as why:
                raise type(why)(*why.args, step.place) from None
        common, row = lcm(*found), []
        for divisor, moves in found.items():
            for (way, place, new), w in moves.items():
                row.append((way, place, new, w if divisor == common else w * (common // divisor)))
        return common, row

    def _thawed(self, step: Step, view: View, frozen: State) -> Thawed:
        """A step as a function, with its arguments, and all the variables that it sees."""
        values, arguments = {}, []
        for i, x in enumerate(thaw(frozen, {})):  # loops are quicker here than comprehensions
            values[view.names[i]] = x
        for name in step.parameters:
            arguments.append(values.get(name, _UNSET))
        names = step.code.co_freevars
        cells = tuple([values.setdefault(name, CellType()) for name in names]) if names else None
        return FunctionType(step.code, self._scope, None, None, cells), arguments, values

    def _move(self, step: Step, view: View, end: End | Forever, share: bool) -> Move:
        """The way out of a run through a step, and its result or the variables that it keeps."""
        if isinstance(end, Forever):
            return RETURN, None, end
        way, value, variables = end
        if way == RETURN:
            return way, None, self._merger.returned(value, variables[HELD])
        kept = []
        for name in view.kept[way]:
            kept.append((value if name in step.parameters else variables).get(name, _UNSET))
        if share:
            self._merger.share(dict(zip(view.kept[way], kept, strict=True)), step.place)
        return way, view.place[way], self._merger.freezer.freeze(kept) + _LAST

    def _spread(self, step: Step, view: View, end: End, weight: Scalar) -> dict[Move, Scalar]:
        """The move for each outcome of a draw, from the one run that has drawn them all."""
        options, end[1][step.drawn] = end[1][step.drawn], None
        way, place, new = self._move(step, view, end, False)
        slot = view.kept[way].index(step.drawn) + 1
        pairs = zip(options.values, options.weights, strict=True)
        return {(way, place, (*new[:slot], x, *new[slot + 1 :])): weight * w for x, w in pairs}


def _is_long(x: object) -> bool:
    """Whether a frozen value is a list or set of many items."""
    return type(x) is Mould and x.kind in (list, set) and len(x.parts) >= _LONG


def _leave(left: Flow, exits: Exits) -> None:
    """Add what has left a loop to its exits, each by its way."""
    for way in OTHER, BREAK, RETURN:
        if weights := {x: w for (by, x), w in left.weights.items() if by == way}:
            exits[way].join(Flow(weights, left.divisor))
