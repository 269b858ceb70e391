"""Reading the compiled code of a claim, which is there even where its source is not."""

from __future__ import annotations

import dis
from collections import ChainMap
from functools import cache, lru_cache
from types import CodeType, FrameType

_VARIABLES = ("LOAD_FAST", "LOAD_DEREF", "LOAD_GLOBAL", "LOAD_NAME")
_CONSTANTS = ("LOAD_CONST", "LOAD_SMALL_INT")
_HANDLERS = ("PUSH_EXC_INFO", "SETUP_FINALLY", "SETUP_WITH")
_PRELUDES = ("PRECALL", "KW_NAMES", "EXTENDED_ARG", "NOP")


@lru_cache(maxsize=1024)
def instructions(code: CodeType) -> dict[int, dis.Instruction]:
    """The instructions by offset. A prefix for a long argument stands for what follows it."""
    found: dict[int, dis.Instruction] = {}
    for each in reversed(list(dis.get_instructions(code))):
        found[each.offset] = found[each.offset + 2] if each.opname == "EXTENDED_ARG" else each
    return dict(reversed(found.items()))


def catches(code: CodeType) -> bool:
    """Whether some code has a ``try`` or a ``with``."""
    return any(each.opname in _HANDLERS for each in instructions(code).values())


def loaded(frame: FrameType, instruction: dis.Instruction) -> list[object]:
    """The variables or the constant that an instruction is about to load, if any."""
    name, argument = instruction.opname, instruction.argval
    if name in _CONSTANTS:
        return [argument]
    if not _loads_variable(name):
        return []
    scope = ChainMap(frame.f_locals, frame.f_globals, frame.f_builtins)
    names = argument if isinstance(argument, tuple) else (argument,)
    return [scope[each] for each in names if each in scope]


@cache
def _loads_variable(name: str) -> bool:
    return any(load in name for load in _VARIABLES)


def consumer(code: CodeType, offset: int) -> int | None:
    """Where the value that an instruction makes is used up; None if a jump or a copy is first."""
    above = 0
    for at, each in instructions(code).items():
        if at <= offset or at != each.offset:
            continue
        if any(word in each.opname for word in ("JUMP", "COPY", "DUP", "SWAP", "ROT", "UNPACK")):
            return None
        if not above and each.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            return at
        above += dis.stack_effect(each.opcode, each.arg)
        if above <= 0 and each.opname not in _PRELUDES:
            return at
    return None
