"""A channel from a space to itself, as a Markov chain."""

from __future__ import annotations

from typing import Any

from exactprob.core.rows import Rows
from exactprob.errors import UsageError


class Markov(Rows):
    """The operations of a chain."""

    __slots__ = ()

    def iterate(self: Any, n: int) -> Any:
        """The channel for n steps, by repeated squaring.

        >>> from exactprob import Channel
        >>> Channel({0: "1/2|0> + 1/2|1>", 1: "1|1>"}).iterate(10)(0)
        1/1024|0> + 1023/1024|1>
        """
        if not hasattr(n, "__index__") or n < 0:
            raise UsageError(f"the number of steps must be a whole number from 0, not {n!r}")
        result = self._make(self._domain, self._domain, self._domain.diagonal())
        for bit in bin(int(n))[2:]:
            result = result.after(result)
            if bit == "1":
                result = self.after(result)
        return result
