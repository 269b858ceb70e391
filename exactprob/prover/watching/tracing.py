"""Watching a claim run, to tell whether one run on unknowns speaks for all their values.

It does if the claim only computed with them. Python lets code hash an object, or ask for its
type or identity, without the object having a say, and sympy answers ``r == 17`` with False. So
the claim's own instructions are traced, with each call that they make to a library.
"""

from __future__ import annotations

import gc
import inspect
import operator
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dis import Instruction
from itertools import compress
from numbers import Rational
from types import CodeType, FrameType
from typing import Any

from sympy import Basic, Expr, MatrixBase

from exactprob.core.weighted import Weighted
from exactprob.prover.abstract.culprits import culprit
from exactprob.prover.abstract.scalars import Element, Unknown
from exactprob.prover.claims.goals import runner
from exactprob.prover.watching.building import Builder, Leaving
from exactprob.prover.watching.instructions import catches, consumer, instructions, loaded
from exactprob.prover.watching.unknowns import is_abstract, is_symbolic, parts, unknowns_in
from exactprob.spaces.outcomes import key_of
from exactprob.spaces.space import Space, SpaceBuilder
from exactprob.spaces.values import Value

Tracer = Callable[[FrameType, str, Any], Any]
Guard = Callable[[FrameType, object], str]
Site = tuple[CodeType, int]

TESTED = "it tests or compares something unknown"
HASHED = "it puts something unknown in a set or a dict, or looks it up in one"
TYPED = "it asks for the type or the identity of something unknown"
CAUGHT = "it may catch an error that only some values raise"
STATEFUL = "a function that is called for each outcome keeps a record of its calls"
ZEROS = "it depends on which weights are zero"

_LIBRARIES = sys.stdlib_module_names | {"exactprob", "sympy", "mpmath", "flint", "numpy"}
# These answer without calling any method of their argument.
_PRYING = (
    *(type, isinstance, id, callable, hasattr, getattr, dir, vars, bool, any, all, filter),
    *(compress, operator.is_, operator.is_not, operator.truth, operator.not_, operator.attrgetter),
)
_PRYING_IDS = set(map(id, _PRYING))
_PRYING_NAMES = {each.__name__ for each in _PRYING}
_CHANGING = {"append", "add", "extend", "insert", "update", "setdefault", "pop", "remove", "next"}
_STORES = ("STORE_DEREF", "STORE_GLOBAL", "STORE_SUBSCR", "STORE_ATTR")
_DECIDED = ("COMPARE_OP", "CONTAINS_OP", "IS_OP")
_UNSEEN = ("TO_BOOL", "COPY", "DUP_TOP", "NOP", "NOT_TAKEN")
# These return plain data that no weight has a part in.
_SHAPES = (
    "__init__",
    "__post_init__",
    "__index__",
    "outcomes",
    "domain",
    "codomain",
    "axes",
    "assume",
)
_RANKS = ("mode", "modes", "median", "quantile", "top")
_LONGEST = 40  # a longer container or text is not searched for constants


class Watch:
    """What one run of a claim did with unknowns. ``looked`` says why it is not uniform in them."""

    def __init__(self, builder: Builder | None = None) -> None:
        self.builder = builder  # of the claim's term, which is told of each call
        self.looked = self.culprit = ""
        self.met: dict[int, object] = {}  # the unknowns that the claim's own code handled
        self.used: dict[int, Value] = {}  # the values with symbols that it computed with
        self.written: dict[int, Basic] = {}  # the expressions that it made without the calculator
        self.gaps: list[Expr] = []  # the differences between expressions that it compared
        self.constants: dict[object, None] = {}
        self.ways: defaultdict[Site, set[int]] = defaultdict(set)  # where each branch went
        self.hypotheses: set[Site] = set()  # the branches that came after a look
        self._doubt = ""  # a look, if there turns out to be any unknown
        self._frames: dict[FrameType, _Frame] = {}
        self._displays = 0  # sets and dicts of an unknown that have not reached the calculator
        self._read: set[tuple[int, int]] = set()  # the loads that were searched for constants
        self._home = ""  # the package of the claim
        # By id, since hashing code is slow: the code, whether it is the claim's, and its guard.
        self._codes: dict[int, tuple[CodeType, bool, Guard | None]] = {}

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Trace what runs in this thread. The cycle collector waits, since it runs others' code."""
        earlier, tracer, collecting = sys.gettrace(), self._call, gc.isenabled()
        gc.disable()
        sys._getframe().f_trace_opcodes = True  # without this, Python 3.12 traces none
        sys.settrace(tracer)
        try:
            yield
            if sys.gettrace() is not tracer:
                self.look("the tracing of it was interrupted")
        finally:
            sys.settrace(earlier)
            if collecting:
                gc.enable()
            self._frames.clear()
            self.look(HASHED if self._displays else self._doubt if self.met else "")

    def look(self, reason: str) -> None:
        """Note that the run saw something of an unknown."""
        if reason and not self.looked:
            self.looked, self.culprit = reason, culprit()

    def _note_constants(self, code: CodeType, offset: int, values: Iterable[object]) -> None:
        self._read.add((id(code), offset))
        for part in (part for value in values for part in parts(value, _LONGEST)):
            if _is_short(part):
                self.constants[part] = None

    def _call(self, frame: FrameType, event: str, argument: Any) -> Tracer | None:
        code = frame.f_code
        try:
            _, own, guard = self._codes[id(code)]
        except KeyError:
            own, guard = self._is_own(frame), _GUARDS.get(id(code))
            self._codes[id(code)] = code, own, guard
        caller = self._frames.get(frame.f_back)  # type: ignore[arg-type]
        if own:
            called_back = caller.called_back if caller else bool(self._frames)
            self._frames[frame] = state = _Frame(self, frame, caller, called_back)
            frame.f_trace = state.trace
            frame.f_trace_opcodes = True
            return state.trace
        if guard and self.met and not self.looked:
            self.look(guard(frame, caller))
        if caller:
            return caller.calling(frame)
        leave = self.builder and self.builder.inner_call(frame)
        return _leaving(frame, leave) if leave else None

    def _is_own(self, frame: FrameType) -> bool:
        """Whether some code is the claim's, and not a library's."""
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if frame.f_back and frame.f_back.f_globals is runner.__globals__:
            self._home = self._home or ("" if package == "exactprob" else package)
        installed = "-packages" in frame.f_code.co_filename
        library = installed or package in _LIBRARIES or package.startswith("namedtuple_")
        return package == self._home or not library


def _leaving(frame: FrameType, leave: Leaving) -> Tracer:
    """A tracer for a frame, which only hands on its result."""

    def returning(_: FrameType, event: str, result: object) -> Tracer:
        if event == "return":
            leave(result)
        return returning

    frame.f_trace_lines = False
    return returning


def _arguments(frame: FrameType) -> list[object]:
    names = inspect.getargs(frame.f_code)
    values = frame.f_locals
    return [values[name] for name in (*names.args, names.varargs, names.varkw) if name in values]


def _listed(frame: FrameType, _: object) -> str:
    return ZEROS if is_symbolic(_arguments(frame)[0]) else ""


def _keyed(frame: FrameType, _: object) -> str:
    outcome = frame.f_locals[frame.f_code.co_varnames[0]]
    return "it has an outcome with symbols in it" if is_symbolic(outcome) else ""


def _hashed(frame: FrameType, caller: object) -> str:
    """The calculator may make a space of one unknown outcome, but never search it."""
    making = frame.f_back and frame.f_back.f_code is SpaceBuilder.add.__code__
    return "" if caller or making else HASHED


def _gathered(frame: FrameType, _: object) -> str:
    outcomes = _arguments(frame)[1]
    several = isinstance(outcomes, tuple) and len(outcomes) > 1
    return HASHED if several and any(isinstance(x, Unknown) for x in parts(outcomes)) else ""


def _searched(frame: FrameType, _: object) -> str:
    """Reading a predicate looks for the label ``...``, which is never an outcome."""
    for_the_rest = frame.f_back and frame.f_back.f_code.co_name == "_unlisted"
    return HASHED if is_abstract(_arguments(frame)[0]) and not for_the_rest else ""


# What the calculator itself may not do with an unknown, however deep in a call: by code id.
_GUARDS: dict[int, Guard] = {
    id(Weighted.__iter__.__code__): _listed,
    id(vars(Weighted)["support"].fget.__code__): _listed,
    id(key_of.__code__): _keyed,
    id(Unknown.__hash__.__code__): _hashed,
    id(Space.__init__.__code__): _gathered,
    id(vars(Space)["index"].fget.__code__): _searched,
}


class _Frame:
    """One call of the claim's own code."""

    def __init__(
        self, watch: Watch, frame: FrameType, caller: _Frame | None, called_back: bool
    ) -> None:
        self._watch, self._code, self._caller = watch, frame.f_code, caller
        self.called_back = called_back  # whether a library is calling it, for some outcomes
        self._leave = watch.builder and watch.builder.own_call(frame)
        self._instructions = instructions(self._code)
        self._now = next(iter(self._instructions.values()))
        self._seen: list[object] = []  # the unknowns of this statement
        self._top: list[object] | None = []  # the value just loaded; None if it was computed
        self._prying_until = -1  # the offset of the call of a prying function
        self._displays: dict[int | None, int] = {}  # the size of each, by where it is used up
        if (id(self._code), -1) not in watch._read:
            watch._note_constants(self._code, -1, self._code.co_consts)
        if catches(self._code):
            watch._doubt = CAUGHT

    def trace(self, frame: FrameType, event: str, result: object) -> Tracer:
        if event == "opcode":
            self._step(frame, self._instructions[frame.f_lasti])
        elif event == "line" and self._now.opname.startswith(("STORE", "POP_TOP")):
            self._seen, self._prying_until = [], -1
        elif event == "return":
            self._watch._frames.pop(frame, None)
            if self._leave:
                self._leave(result)
            if self._caller:
                self._caller._meet(result)
        return self.trace

    def _meet(self, value: object) -> list[object]:
        found = unknowns_in(value)
        self._seen += found
        self._watch.met.update((id(each), each) for each in found)
        if self._now.offset <= self._prying_until and _any(found, Unknown, Basic):
            self._watch.look(TYPED)
        return found

    def _step(self, frame: FrameType, instruction: Instruction) -> None:
        watch, name, last = self._watch, instruction.opname, self._now
        if _branches(last):
            watch.ways[self._code, last.offset].add(instruction.offset)
            if watch.looked:
                watch.hypotheses.add((self._code, last.offset))
        self._now = instruction
        if name in _UNSEEN:
            return
        watch.look(self._inspection(instruction))
        values = loaded(frame, instruction)
        self._top = values[-1:] or ([] if name in _DECIDED else None)
        for value in values:
            watch.written.update((id(e), e) for e in self._meet(value) if isinstance(e, Basic))
        if values and (id(self._code), instruction.offset) not in watch._read:
            watch._note_constants(self._code, instruction.offset, values)
        word = instruction.argval if name.startswith("LOAD") and "CONST" not in name else None
        is_attribute = name in ("LOAD_ATTR", "LOAD_METHOD")
        if (is_attribute and word in _PRYING_NAMES) or not _PRYING_IDS.isdisjoint(map(id, values)):
            self._pry(instruction.offset)
        if self.called_back and (name in _STORES or word in _CHANGING):
            watch._doubt = STATEFUL

    def _pry(self, offset: int) -> None:
        until = consumer(self._code, offset)
        self._prying_until = max(self._prying_until, sys.maxsize if until is None else until)
        following = next(each for at, each in self._instructions.items() if at > offset)
        if not following.opname.startswith(("LOAD", "PUSH")) and _any(self._seen, Unknown, Basic):
            self._watch.look(TYPED)  # it is handed on, as in sorted(xs, key=id)

    def _inspection(self, instruction: Instruction) -> str:
        """What an instruction learns of an unknown without calling a method of it."""
        name, operand = instruction.opname, self._seen if self._top is None else self._top
        if name.endswith("_NONE") or (name == "IS_OP" and self._top and self._top[0] is None):
            return TYPED if _any(self._seen if name == "IS_OP" else operand, Element) else ""
        if name == "IS_OP" or name.startswith("MATCH_"):
            return TYPED if self._seen else ""
        if _branches(instruction) or name == "UNARY_NOT":
            return TESTED if any(isinstance(e, Expr) and e.free_symbols for e in operand) else ""
        if name in ("LOAD_ATTR", "LOAD_METHOD") and instruction.argval.startswith(("is_", "_")):
            return TYPED if _any(unknowns_in(operand), Unknown, Basic) else ""
        return ""

    def calling(self, callee: FrameType) -> Tracer:
        """Follow a call from here into a library, which may only give back a computed value."""
        watch, name, arguments = self._watch, callee.f_code.co_name, _arguments(callee)
        calculator = str(callee.f_globals.get("__name__")).startswith("exactprob")
        unknowns = unknowns_in(arguments)
        hashing = bool(unknowns) and name == "__hash__"
        if hashing:
            self._hashing()
        elif calculator and any(map(_is_display, arguments)):
            self._handing_over(name)
        pair = [a for a in arguments if isinstance(a, (Expr, Rational)) and type(a) is not bool]
        if unknowns and len(pair) == 2 and not calculator and self._now.opname in _DECIDED:
            watch.gaps.append(operator.sub(*pair))

        leave = watch.builder and watch.builder.call(callee)

        def returning(_: FrameType, event: str, result: object) -> Tracer:
            if event == "return":
                found = self._meet(result)
                for each in (*unknowns, *found, *unknowns_in(arguments[:1])):
                    if isinstance(each, Value) and is_symbolic(each):
                        watch.used[id(each)] = watch.met[id(each)] = each
                if not calculator:
                    watch.written.update((id(e), e) for e in found if isinstance(e, Basic))
                if unknowns and not (hashing or _tells_nothing(name, result)):
                    watch.look(ZEROS if name in ("__len__", "__contains__", "items") else TESTED)
                if leave:
                    leave(result)
            return returning

        callee.f_trace_lines = False
        return returning

    def _hashing(self) -> None:
        """Only ``{x}`` and ``{x: w}`` may hash an unknown, and only on their way to a library."""
        now = self._now
        if now.opname not in ("BUILD_SET", "BUILD_MAP"):
            self._watch.look(HASHED)
        elif (until := consumer(self._code, now.offset)) not in self._displays:
            self._displays[until] = now.argval
            self._watch._displays += 1
        else:
            self._displays[until] = max(self._displays[until], now.argval)

    def _handing_over(self, name: str) -> None:
        size = self._displays.get(self._now.offset)
        if size == 1 or (size and name == "subs"):
            del self._displays[self._now.offset]
            self._watch._displays -= 1


def _is_short(constant: object) -> bool:
    """Whether something is a number or a label, and not too long to be worth trying."""
    if isinstance(constant, Rational):
        return bool(abs(int(constant.numerator) * int(constant.denominator)) < 10**_LONGEST)
    return isinstance(constant, float) or (type(constant) is str and len(constant) < _LONGEST)


def _any(values: list[object], *kinds: type) -> bool:
    return any(isinstance(value, kinds) for value in values)


def _is_display(value: object) -> bool:
    """Whether an argument is a set or a dict of unknowns, or is ``*args`` with one in it."""
    if isinstance(value, tuple):
        return any(map(_is_display, value))
    return isinstance(value, (set, dict)) and bool(unknowns_in(value))


def _branches(instruction: Instruction) -> bool:
    return "JUMP" in instruction.opname and "_IF_" in instruction.opname


def _tells_nothing(name: str, result: object) -> bool:
    """Whether what a library returned, given an unknown, is right for all its values."""
    if name in ("__eq__", "__ne__") and not isinstance(result, Unknown):
        return result is (name == "__eq__")
    if type(result) is tuple and result and all(isinstance(x, Element) for x in result):
        return True
    if name in _SHAPES or result is NotImplemented:
        return True
    if name in _RANKS or type(result) is Space:
        return False
    return isinstance(result, (Basic, MatrixBase)) or type(result).__module__.startswith(
        "exactprob"
    )
