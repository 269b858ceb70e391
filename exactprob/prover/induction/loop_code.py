"""Reading a ``for ... in range(n)`` in compiled code, and telling whether its body is a function.

It is one if it changes nothing but its own variables, and reads nothing else that can change.
"""

from __future__ import annotations

import dis
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import pairwise
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import NamedTuple

from sympy import Basic

from exactprob.prover.abstract.scalars import Unknown
from exactprob.prover.watching.instructions import consumer, instructions
from exactprob.spaces.space import Space
from exactprob.spaces.values import Value

_IMMUTABLE = (int, float, str, Fraction, range, type(None), Basic, Value, Space, Unknown)
_PURE_BUILTINS = (range, sum, abs, pow, len, tuple, zip, enumerate, map, min, max)
_PURE_PACKAGES = {"exactprob", "sympy", "fractions", "math"}
_OWN_STORES = ("STORE_FAST", "STORE_DEREF")
# These reach beyond the variables, or keep something from each round.
_EFFECTS = ("STORE", "DELETE", "IMPORT", "YIELD", "LIST_APPEND", "SET_ADD", "MAP_ADD", "RETURN_GEN")


class LoopCode(NamedTuple):
    """A loop over ``range(first, ...)``. Its instructions are from ``head`` to before ``end``."""

    first: int
    head: int
    body: int  # the instruction after the one that sets the ``counter``
    end: int
    counter: str
    changed: tuple[str, ...]  # the other variables that it sets
    inside: tuple[dis.Instruction, ...]


def loop_at(frame: FrameType) -> LoopCode | None:
    """The loop for which a frame is now calling ``range(n)`` or ``range(3, n)``, if it is."""
    code = frame.f_code
    listed = instructions(code)
    later = [(at, each) for at, each in listed.items() if at > frame.f_lasti]
    real = [each for at, each in later if at == each.offset]
    first = _first_of_range(frame)
    if first is None or [each.opname for each in real[:2]] != ["GET_ITER", "FOR_ITER"]:
        return None
    _, turn, store, *_ = real
    if store.opname not in _OWN_STORES:
        return None
    inside = tuple(each for each in real[3:] if each.offset < turn.argval)
    changed = dict.fromkeys(name for each in inside for name in _stored(each))
    if store.argval in changed:
        return None
    head, body = (next(at for at, _ in later if at > each.offset) for each in (real[0], store))
    return LoopCode(first, head, body, turn.argval, store.argval, tuple(changed), inside)


def _first_of_range(frame: FrameType) -> int | None:
    code, now = frame.f_code, frame.f_lasti
    listed = [each for at, each in instructions(code).items() if at == each.offset]
    call = instructions(code).get(now)
    if call is None or call.opname not in ("CALL", "CALL_FUNCTION"):
        return None
    scope = ChainMap(frame.f_globals, frame.f_builtins)
    for load, argument in pairwise(listed):
        is_range = load.opname == "LOAD_GLOBAL" and scope.get(load.argval) is range
        if is_range and load.offset < now and _is_called_at(listed, load, call):
            if call.argval == 1:
                return 0
            literal = argument.opname in ("LOAD_CONST", "LOAD_SMALL_INT")
            alone = literal and type(argument.argval) is int
            if call.argval == 2 and alone and consumer(code, argument.offset) == now:
                return int(argument.argval)
    return None


def _is_called_at(
    listed: list[dis.Instruction], load: dis.Instruction, call: dis.Instruction
) -> bool:
    """Whether the instructions between the two leave just the arguments above the function."""
    above = 0
    for each in (each for each in listed if load.offset < each.offset < call.offset):
        if "JUMP" in each.opname or each.is_jump_target:
            return False
        if each.opname != "PRECALL" or each.offset != listed[listed.index(call) - 1].offset:
            above += dis.stack_effect(each.opcode, each.arg)
            if above <= 0 and each.opname not in ("PRECALL", "EXTENDED_ARG"):
                return False
    return bool(above == call.argval)


def _stored(instruction: dis.Instruction) -> tuple[str, ...]:
    if not instruction.opname.startswith(_OWN_STORES):
        return ()
    names = _names(instruction)
    return names[:1] if "LOAD" in instruction.opname else names


def _names(instruction: dis.Instruction) -> tuple[str, ...]:
    return instruction.argval if isinstance(instruction.argval, tuple) else (instruction.argval,)


def is_a_function(loop: LoopCode, frame: FrameType) -> bool:
    """Whether what a round does depends on the counter and the changed variables alone."""
    outer = ChainMap(frame.f_globals, frame.f_builtins)
    local = dict(frame.f_locals)
    read = (e for e in loop.inside if e.opcode in (*dis.haslocal, *dis.hasfree))
    values = [local[name] for each in read for name in _names(each) if name in local]
    seen: set[int] = set()
    return _is_pure(loop.inside, (), outer, seen) and all(_is_fixed(v, seen) for v in values)


def _is_pure(
    code: Iterable[dis.Instruction],
    shared: Iterable[str],
    outer: Mapping[str, object],
    seen: set[int],
) -> bool:
    """Whether some code sets only variables that are not ``shared``, and reads fixed globals."""
    for each in code:
        if each.opname.startswith(_OWN_STORES):
            fine = set(shared).isdisjoint(_stored(each))
        elif each.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            fine = _is_fixed(outer.get(each.argval), seen)
        elif isinstance(inner := each.argval, CodeType):
            fine = _is_pure(instructions(inner).values(), inner.co_freevars, outer, seen)
        elif each.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            fine = not each.argval.startswith("_")
        else:
            fine = not each.opname.startswith(_EFFECTS)
        if not fine:
            return False
    return True


def _is_fixed(value: object, seen: set[int]) -> bool:
    """Whether a value cannot change, and as a function gives equal results for equal arguments."""
    if isinstance(value, _IMMUTABLE) or id(value) in seen:
        return True
    seen.add(id(value))
    if isinstance(value, (tuple, frozenset)) and type(value) in (tuple, frozenset):
        return all(_is_fixed(part, seen) for part in value)
    if isinstance(value, MethodType):
        return _is_fixed(value.__self__, seen) and _is_fixed(value.__func__, seen)
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0] in _PURE_PACKAGES
    if not isinstance(value, (FunctionType, BuiltinFunctionType, type)):
        return False
    home = (
        value.__globals__.get("__name__") if isinstance(value, FunctionType) else value.__module__
    )
    if value in _PURE_BUILTINS or str(home).partition(".")[0] in _PURE_PACKAGES:
        return True
    if not isinstance(value, FunctionType):
        return False
    code, outer = value.__code__, ChainMap(value.__globals__, value.__builtins__)  # type: ignore[attr-defined, unused-ignore]
    pure = _is_pure(instructions(code).values(), code.co_freevars, outer, seen)
    return pure and all(_is_fixed(each, seen) for each in _held(value))


def _held(f: FunctionType) -> Iterator[object]:
    yield from (cell.cell_contents for cell in f.__closure__ or ())
    yield from (*(f.__defaults__ or ()), *(f.__kwdefaults__ or {}).values(), *vars(f).values())
