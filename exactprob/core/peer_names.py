"""Methods that users of EfProb and Lea reach for, which answer with our spelling."""

from __future__ import annotations

from typing import Any, NoReturn


class Spelled:
    """An attribute that does not exist, and says what to write instead."""

    def __init__(self, ours: str) -> None:
        self._ours = ours

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, value: Any, owner: type) -> NoReturn:
        raise AttributeError(f"a {owner.__name__} has no .{self._name}: write {self._ours}")


class PeerNames:
    """The peers' names for the methods of a distribution."""

    __slots__ = ()

    pearl_channel_update = Spelled("ml(data, e, prior). For Pearl's rule write al(data, e, prior)")
    jeffrey_channel_update = Spelled("bl(data, e, prior)")
    convolution = Spelled("convolve(a, b)")
    given = Spelled("omega | p, with a set, a function or a Predicate for p")
    mean = Spelled("omega.expectation()")
