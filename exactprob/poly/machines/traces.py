"""What a machine gives back: Bayesian hell, and the trace of a run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import Any, NoReturn, overload

from exactprob.core import internal
from exactprob.core.multisets import Distribution, as_distribution
from exactprob.core.presenting import assuming
from exactprob.core.tabulating import weights_of
from exactprob.display.displayable import Displayable, plot_view, textbook_decimal
from exactprob.display.elements.courses import Course
from exactprob.display.elements.kets import kept, left_out
from exactprob.display.style import BOUNDED, PAPER, Style
from exactprob.display.views import Label, View, Words
from exactprob.errors import UsageError, ZeroProbabilityError
from exactprob.progress import waiting
from exactprob.spaces.outcomes import key_of
from exactprob.spaces.space import Space
from exactprob.spaces.values import Value
from exactprob.weights.conditions.ledger import join_all
from exactprob.weights.conditions.substitution import Substitution

_SHOWN_STEPS = 40


class Hell(Displayable):
    """The type of ``HELL``: the error position, reached on evidence that is impossible."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "HELL"

    def _view(self, style: Style) -> View:
        return Words("HELL")

    def __reduce__(self) -> str:
        return "HELL"

    def __bool__(self) -> bool:
        """False, so that ``if belief:`` tells whether a step had a result."""
        return False

    def __getitem__(self, hypothesis: object) -> NoReturn:
        raise ZeroProbabilityError(
            "the evidence was impossible, so there is no posterior: test with 'is HELL', "
            "and see machine.trace(prior, data).failed for the datum"
        )

    def subs(self, *values: Any, **named: Any) -> Hell:
        """Evidence that is impossible in symbols is so at all their values."""
        return self

    def decimal(self, places: int = 4, notation: str = PAPER) -> str:
        """The text ``HELL``."""
        return repr(self)


HELL = Hell()


class Trace(Value):
    """The course of a run: ``beliefs[k]`` is the belief after k of the ``data``.

    Where there are as many data as beliefs, the last datum was impossible. An agent's trace has
    one of its ``actions`` for each datum that was possible.

    >>> from exactprob.poly import bayes_machine
    >>> machine = bayes_machine({"fair": "1/2|H> + 1/2|T>", "biased": "1|H>"})
    >>> machine.trace("1|biased>", "HT")
    0  prior  1|biased>
    1  H      1|biased>
    2  T      HELL
    """

    __slots__ = ("_actions", "_beliefs", "_data")

    def __init__(
        self, beliefs: Iterable[Any], data: Iterable[Any], actions: Iterable[Any] = ()
    ) -> None:
        self._beliefs = tuple(map(as_distribution, beliefs))
        self._data, self._actions = tuple(data), tuple(actions)
        steps = len(self._beliefs) - 1
        if (
            steps < 0
            or len(self._data) - steps not in (0, 1)
            or len(self._actions) not in (0, steps)
        ):
            raise UsageError(
                "a trace has a prior, then a belief for each datum but one that failed: "
                "make it with machine.trace(prior, data)"
            )
        self._conditions = join_all(internal.conditions(belief) for belief in self._beliefs)

    def __reduce__(self) -> tuple[Any, ...]:
        return Trace, (self._beliefs, self._data, self._actions)

    @property
    def beliefs(self) -> tuple[Distribution, ...]:
        """The prior, and each belief after it."""
        return self._beliefs

    @property
    def data(self) -> tuple[Any, ...]:
        """The data up to the end of the run, the one that failed included."""
        return self._data

    @property
    def actions(self) -> tuple[Any, ...]:
        """What an agent did after each datum. Other machines do nothing."""
        return self._actions

    @property
    def failed_at(self) -> int | None:
        """The index in the data of the datum that was impossible, or None."""
        return len(self._data) - 1 if len(self._data) == len(self._beliefs) else None

    @property
    def failed(self) -> Any:
        """The datum that was impossible, or None."""
        return None if self.failed_at is None else self._data[-1]

    @property
    def result(self) -> Distribution | Hell:
        """The last belief, or HELL."""
        return self._beliefs[-1] if self.failed_at is None else HELL

    def __len__(self) -> int:
        """The number of beliefs."""
        return len(self._beliefs)

    def __iter__(self) -> Iterator[Distribution]:
        """The beliefs, in order."""
        return iter(self._beliefs)

    @overload
    def __getitem__(self, step: int) -> Distribution: ...
    @overload
    def __getitem__(self, step: slice) -> tuple[Distribution, ...]: ...
    def __getitem__(self, step: int | slice) -> Distribution | tuple[Distribution, ...]:
        """The belief after some data: ``trace[0]`` is the prior."""
        return self._beliefs[step]

    def _substituted(self, by: Substitution) -> Trace:
        return Trace(
            [internal.substituted(belief, by) for belief in self], self._data, self._actions
        )

    def _key(self) -> tuple[Any, ...]:
        return self._beliefs, key_of(self._data), key_of(self._actions)

    def __eq__(self, other: object) -> bool:
        """Whether two traces took the same course."""
        return self._key() == other._key() if isinstance(other, Trace) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def _stubs(self, k: int) -> list[Any]:
        """The number of a step, its datum, and for an agent its action."""
        action = Label(self._actions[k - 1]) if 0 < k <= len(self._actions) else Words("")
        datum = Label(self._data[k - 1]) if k else Words("prior")
        return [Words(str(k)), datum, *([action] if self._actions else [])]

    @waiting("writing")
    def _written(self, write: Callable[[Any], str], most: int | None = None) -> str:
        steps, skipped = kept(range(len(self._data) + 1), most)
        rows = [[stub.text(BOUNDED) for stub in self._stubs(k)] for k in steps]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([*map(str.ljust, row, widths), write(self[k] if k < len(self) else HELL)])
            for k, row in zip(steps, rows, strict=True)
        ]
        lines[-1:-1] = [str(left_out(skipped))] * bool(skipped)
        return "\n".join(lines)

    def _view(self, style: Style) -> View:
        hypotheses = reduce(Space.union, (belief.outcomes for belief in self))
        weights = [
            weights_of(internal.weights_on(belief, hypotheses), totals_one=True) for belief in self
        ]
        stubs = [self._stubs(k) for k in range(len(self._data) + 1)]
        view = Course(list(hypotheses), stubs, weights)
        return assuming(view, self, style)

    plot = plot_view

    def __str__(self) -> str:
        return self._written(str)

    def __repr__(self) -> str:
        return self._written(repr, _SHOWN_STEPS)

    def decimal(self, places: int = 4, notation: str = PAPER) -> str:
        """The steps, with each weight correctly rounded."""
        table = textbook_decimal(self, places, notation)
        return table or self._written(lambda belief: belief.decimal(places))
