"""Operators that other libraries have and we lack. Each refuses with our spelling."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from exactprob.errors import UsageError


def refusal(message: str) -> Callable[..., NoReturn]:
    """A method that raises a UsageError with the message."""

    def refuse(*_: Any) -> NoReturn:
        raise UsageError(message)

    return refuse


class KetHabits:
    """For multisets, distributions and predicates."""

    __slots__ = ()

    __ge__ = __le__ = __gt__ = __lt__ = refusal(
        "values are not ordered: for the validity ω ⊨ p write omega.validity(p), and for the "
        "probability of an event omega.validity(lambda x: x > 3)"
    )
    __sub__ = __neg__ = refusal(
        "weights cannot be negative, so there is no minus: for 1 - p write ~p, and for the "
        "difference of two outcomes (a @ b).map(lambda x, y: x - y)"
    )
    __rshift__ = __lshift__ = refusal(
        "the channel goes first: write e >> omega, or e << q for a predicate"
    )
    __ior__ = refusal(
        "omega |= p looks like validity but would condition: write omega.validity(p) "
        "for ω ⊨ p, or omega = omega | p to update"
    )


class ChannelHabits:
    """For channels."""

    __slots__ = ()

    __mul__ = __rmul__ = __add__ = __and__ = __sub__ = refusal(
        "channels have no arithmetic: compose with d.after(c) or d >> c, push a distribution with "
        "e >> omega, and mix row by row with Channel({x: r * c(x) + s * d(x) for x in c})"
    )
    __truediv__ = __or__ = __ge__ = refusal(
        "a channel is not conditioned or tested as a whole: for one row write e(x) | p, "
        "and for the validity of q in each row e << q"
    )
