"""Turn what a user gives as weights (a dict, ket text, another value) into a vector."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from sympy import Symbol, false, true

from exactprob.display.text import expression_text, label_text
from exactprob.errors import ParseError, WeightError
from exactprob.notation.expressions import WeightReader
from exactprob.notation.kets import KetReader, Pairs
from exactprob.progress import progress
from exactprob.spaces.inputs import (
    Kind,
    axes_in,
    weights_in,
)
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space, SpaceBuilder
from exactprob.weights.conditions.ledger import ALWAYS, Conditions
from exactprob.weights.conditions.substitution import assume_nonnegative
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, RATIONAL, ZERO, Scalar
from exactprob.weights.scalars.expressions.to_sympy import to_display


class Reader(WeightReader):
    """Reads the non-negative weights of one value. With ``truths``, True and False are 1 and 0."""

    def __init__(
        self, inherited: Conditions = ALWAYS, symbols: Iterable[Symbol] = (), truths: bool = False
    ) -> None:
        super().__init__(inherited, symbols)
        self._truths = truths

    def nonnegative(self, value: Any, role: str, outcome: Outcome = ...) -> Scalar:
        """A weight that is not negative. ``role`` and ``outcome`` say where it stands."""
        if self._truths and (truth := _truth(value)) is not None:
            return truth
        try:
            return self.checked(self.weight(value), role, outcome)
        except (WeightError, ParseError) as error:
            if type(error) in (WeightError, ParseError) and not str(error).startswith(role):
                raise type(error)(f"{_place(role, outcome)}: {error}") from None
            raise

    def checked(self, w: Scalar, role: str, outcome: Outcome = ...) -> Scalar:
        """A scalar that is not negative, or is assumed so from here on."""
        if (w >= 0) if isinstance(w, RATIONAL) else assume_nonnegative(w, self.ledger):
            return w
        raise WeightError(f"{_place(role, outcome)} is {short_text(w)}: it cannot be negative")

    def vector(self, source: Any, builder: SpaceBuilder, nest: Callable[[Any], Hashable]) -> Vector:
        """The weights in a mapping, ket text or list of read kets, placed by the builder."""
        if isinstance(source, str):
            if "|" not in source and source.strip() != "0":
                raise ParseError(f"{source!r:.80} has no kets: {Kind.TEXT.value}")
            source = ReadKets(self.kets(nest).read(source))
        read: Callable[[Any, str, Outcome], Scalar]
        pairs: Iterable[tuple[Hashable, Any]]
        if isinstance(source, ReadKets):
            pairs, read = source, self.checked
        else:
            pairs, read = (
                source.items() if type(source) is dict else weights_in(source),
                self.nonnegative,
            )
        entries: Entries = {}
        for outcome, value in progress(pairs, "weights"):
            position, w = builder.add(outcome), read(value, "the weight of", outcome)
            entries[position] = entries[position] + w if position in entries else w
        return Vector.of(entries)

    def kets(self, nest: Callable[[Any], Hashable]) -> KetReader:
        """A reader of ket text whose nested sums become ``nest`` of them."""
        return KetReader(self, lambda pairs: nest(ReadKets(pairs)))

    def parts(self, source: Any, nest: Callable[[Any], Hashable]) -> tuple[Space, Vector]:
        """The space and the weights of a mapping or of ket text."""
        builder = SpaceBuilder()
        weights = self.vector(source, builder, nest)
        return builder.space(None if type(source) is dict else axes_in(source)), weights


class ReadKets(Pairs):
    """Labels with weights that the ket reader has already made into scalars."""


def short_text(w: Scalar) -> str:
    """A scalar, for a message."""
    text = expression_text(to_display(w))
    return text if len(text) <= 200 else f"{text[:100]}...{text[-60:]}"


def _place(role: str, outcome: Outcome) -> str:
    return role if outcome is ... else f"{role} {label_text(outcome, inner=True)}"


def _truth(value: Any) -> Scalar | None:
    if value is true or value is false or type(value).__name__ in ("bool", "bool_"):
        return ONE if value else ZERO
    return None
