"""Size limits. flint cannot be interrupted, so sizes are estimated before it is called."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from exactprob.errors import TooLargeError

BITS_PER_DIGIT = math.log2(10)

_COUNTS = {
    "digits": "digits in one number",
    "total_digits": "digits in all",
    "terms": "terms",
    "degree": "as its degree",
    "symbols": "symbols in one expression",
    "outcomes": "outcomes",
    "entries": "non-zero entries",
    "nesting": "levels of nesting",
}


@dataclass(slots=True)
class Limits:
    """The sizes past which a request is refused. Assign to a field to raise it.

    >>> from exactprob import limits, uniform
    >>> with limits.set(outcomes=10):
    ...     uniform(range(6)) @ uniform(range(6))
    Traceback (most recent call last):
    exactprob.errors.TooLargeError: the product of the two spaces needs about 36 outcomes...
    """

    digits: int = 2_000_000
    total_digits: int = 500_000_000
    terms: int = 200_000
    degree: int = 20_000
    symbols: int = 1000
    outcomes: int = 1_000_000
    entries: int = 4_000_000
    nesting: int = 60

    def check(self, limit: str, size: float, what: str, remedy: str = "") -> None:
        """Raise TooLargeError if ``size`` passes the named limit."""
        allowed = getattr(self, limit)
        if size > allowed:
            amount = f"{int(size):,}" if size < 10**18 else f"10^{magnitude(size)}"
            raise TooLargeError(
                f"{what} needs about {amount} {_COUNTS[limit]}, past the limit of {allowed:,}. "
                f"{remedy or 'Ask for less'}, or raise exactprob.limits.{limit}"
            )

    def check_bits(self, bits: int, what: str, count: int = 1, remedy: str = "") -> None:
        """Check the room for ``count`` numbers of ``bits`` bits each."""
        if bits > self.digits or bits * count > self.total_digits:
            digits = digits_in(bits)
            self.check("digits", digits, what, remedy)
            self.check("total_digits", digits * count, what, remedy)

    @contextmanager
    def set(self, **sizes: int) -> Iterator[None]:
        """Use other limits inside a ``with`` block."""
        before = {name: getattr(self, name) for name in sizes}
        try:
            for name, size in sizes.items():
                setattr(self, name, size)
            yield
        finally:
            for name, size in before.items():
                setattr(self, name, size)


def digits_in(bits: int) -> int:
    """The decimal digits that take so many bits."""
    return bits * 30103 // 100000


def magnitude(size: float) -> int:
    """The power of ten of a size, which may be too large for a float."""
    return int(math.log10(size)) if size != math.inf else 308


limits = Limits()
