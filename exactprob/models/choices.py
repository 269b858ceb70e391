"""The arguments of ``draw`` and ``observe``, as weights, with the conditions that they bring."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any, NamedTuple, cast

from sympy import false, true

from exactprob.core import internal
from exactprob.core.endless import Endless
from exactprob.core.multisets import Distribution, as_distribution
from exactprob.core.reading import Reader
from exactprob.errors import SpaceError, UsageError
from exactprob.spaces.inputs import Kind, kind_of
from exactprob.spaces.outcomes import Outcome, as_argument
from exactprob.weights.conditions.ledger import Conditions, join_all
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.operations import is_rational

_REMEMBERED = 10_000
_PLAIN = frozenset([bool, int, str, float, Fraction])


class Options(NamedTuple):
    """What a draw can give. The chance of each value is its weight over the divisor."""

    values: Sequence[Any]
    weights: Sequence[Scalar]
    divisor: int


class Choices:
    """Reads the distributions of one call of a model, and collects what they assume."""

    def __init__(self) -> None:
        self.observed = False  # whether any run has lost weight
        self.unknown = ""  # about an observation that was no outcome, and may be a typo
        self._assumed: dict[int, Conditions] = {}
        self._options: dict[int, tuple[Distribution, Options]] = {}
        self._dicts: dict[object, Distribution] = {}

    def assume(self, conditions: Conditions) -> None:
        """Take on some conditions."""
        self._assumed[id(conditions)] = conditions

    def conditions(self) -> Conditions:
        """All that is assumed so far."""
        return join_all(self._assumed.values())

    def options(self, source: object) -> Options:
        """The outcomes of a distribution that can be drawn."""
        if (known := self._options.get(id(source))) is not None:
            return known[1]
        omega = self._read(source)
        if omega is not source:
            return self.options(omega)
        self.assume(internal.conditions(omega))
        vector, labels = internal.weights(omega), omega.outcomes.labels
        integral, values, weights = vector.integral, [], []
        entries = vector.entries if integral else vector.scalars()
        for i in sorted(entries):
            values.append(as_argument(labels[i]))
            weights.append(int(entries[i]) if integral else entries[i])
        options = Options(values, weights, int(vector.divisor) if integral else 1)
        if len(self._options) > _REMEMBERED:
            self._options.clear()
        self._options[id(omega)] = omega, options
        return options

    def chance(self, x: Outcome, source: Any) -> tuple[Scalar, int]:
        """The probability of an outcome, as a weight and a divisor. An unknown one has none."""
        try:
            if isinstance(source, Endless):
                reader, counts = Reader(internal.conditions(source)), cast(Any, source)
                w = reader.weight(counts[x])
                self.assume(reader.ledger.close())
            else:
                omega = self._read(source)
                self.assume(internal.conditions(omega))
                w = internal.weights(omega).at(omega.outcomes.position(x))
        except SpaceError as error:
            self.unknown = str(error)
            return 0, 1
        return (int(w.numerator), int(w.denominator)) if is_rational(w) else (w, 1)

    def _read(self, source: Any) -> Distribution:
        """A distribution. A plain dict is read once for what it holds."""
        if type(source) is not dict:
            return _distribution(source)
        parts = (*source, *source.values())
        kinds = tuple(map(type, parts))
        if not _PLAIN.issuperset(kinds) or float in kinds[: len(source)]:  # 0.0 is not -0.0
            return _distribution(source)
        if (omega := self._dicts.get((parts, kinds))) is None:
            if len(self._dicts) > _REMEMBERED:
                self._dicts.clear()
            omega = self._dicts[parts, kinds] = _distribution(source)
        return omega


def _distribution(source: Any) -> Distribution:
    if isinstance(source, Distribution):
        return source
    kind = kind_of(source)
    if isinstance(source, Endless):
        raise UsageError(
            "a model cannot draw from infinitely many outcomes: condition on a finite set "
            "first, as in omega | set(range(20)), or write observe(x, omega) for a known x"
        )
    remedies = {
        Kind.OBSERVATIONS: "write uniform(items), or flrn(items) to count repeated ones",
        Kind.SET: "write uniform(items)",
        Kind.TEXT: "for one of its letters write uniform(list(text))",
        Kind.SINGLE: "for a chance write flip(p), and for a die with n sides die(n)",
        Kind.FUNCTION: "call it, as in die(), flip() or a model with its arguments",
        Kind.CHANNEL: "one row of a channel is e(x)",
    }
    if kind in remedies:
        raise UsageError(f"expected a distribution, not {source!r:.80}: {remedies[kind]}")
    return as_distribution(source)


def holds(test: Any) -> bool:
    """Whether the argument of ``observe`` is true, if it is the kind of thing that can be."""
    is_truth = test is true or test is false or type(test).__name__ in ("bool", "bool_")
    is_plain = isinstance(test, Collection) and type(test).__module__ == "builtins"
    if (
        is_truth
        or test is None
        or isinstance(test, Integral)
        or (is_plain and type(test) is not str)
    ):
        return bool(test)
    raise UsageError(
        f"observe takes a test, or an outcome and its distribution, not {test!r:.80}: write "
        "observe(x == 3), observe('H', coin), or to weigh the run by p observe(True, flip(p))"
    )
