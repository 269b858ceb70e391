"""What EM returns: the parameters and the log-likelihood at each step."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

from exactprob.core import internal
from exactprob.core.multisets import Distribution
from exactprob.display.displayable import Displayable, plot_view, styled, text_of
from exactprob.display.elements.derivations import Equations
from exactprob.display.elements.kets import more
from exactprob.display.elements.prose import Stack
from exactprob.display.elements.tables import Table
from exactprob.display.plots import charts as plots
from exactprob.display.style import BOUNDED, PLAIN, Style
from exactprob.display.views import Formula, Label, Tex, View, Weight, inline
from exactprob.learning.em.approximations import (
    Approximate,
    ApproximateDistribution,
    approximate_channel,
    channel_of,
)
from exactprob.learning.em.likelihoods import LogLikelihood
from exactprob.learning.em.models import Event, Model, State
from exactprob.weights.conditions.ledger import Conditions
from exactprob.weights.linear.vectors import Vector

_TABLE_PLACES = 10  # at most, unless more are asked for
_LONGEST_CELL = 40
_MOST_COLUMNS = 4  # of entries in a bounded display, unless twice as many are all


class Step:
    """The ``prior`` and ``channel``, or the ``network``, after some steps of EM."""

    def __init__(
        self,
        model: Model,
        entries: list[Any],
        conditions: Conditions,
        log_likelihood: Approximate | None = None,
    ) -> None:
        """The entries are exact scalars, or are approximate as the log-likelihood given is."""
        self._model, self._entries, self._conditions = model, entries, conditions
        self.log_likelihood = log_likelihood or LogLikelihood(model, entries, conditions)

    @cached_property
    def _tables(self) -> dict[str, Any]:
        tables: dict[str, Any] = {}
        for name, start in self._model.start.items():
            cells = (self._model.rows[r] for r in self._model.rows_of[name])
            rows = [self._entries[row.start : row.stop] for row in cells]
            if isinstance(self.log_likelihood, Approximate):
                tables[name] = approximate_channel(start, rows)
            else:
                vectors = [Vector.of(dict(enumerate(row))) for row in rows]
                tables[name] = channel_of(
                    start.domain, internal.columns(start), vectors, self._conditions
                )
        return tables

    @cached_property
    def _parts(self) -> dict[str, Any]:
        return self._model.assembled(self._tables)

    def _part(self, name: str) -> Any:
        if name not in self._parts:
            raise AttributeError(f"this fit has no {name}: use .{' and .'.join(self._parts)}")
        return self._parts[name]

    @property
    def prior(self) -> Distribution | ApproximateDistribution:
        """The distribution of the hidden classes."""
        return cast("Distribution | ApproximateDistribution", self._part("prior"))

    @property
    def channel(self) -> Any:
        """The channel or the tuple of channels, as given. With ``digits`` they are approximate."""
        return self._part("channel")

    @property
    def network(self) -> Any:
        """The Network, or with ``digits`` an ApproximateNetwork."""
        return self._part("network")

    def __dir__(self) -> list[str]:
        absent = {"prior", "channel", "network"}.difference(self._parts)
        return [name for name in super().__dir__() if name not in absent]

    def __repr__(self) -> str:
        parts = [*self._parts.items(), ("log-likelihood", self.log_likelihood)]
        lines = []
        for name, value in parts:
            text = "\n".join(map(repr, value if isinstance(value, tuple) else [value]))
            lines.append(f"{name}: {text}".replace("\n", "\n" + " " * (len(name) + 2)))
        return "\n".join(lines)


class Fit(Step, Displayable):
    """The last step of EM, with all of ``steps``, of which ``steps[0]`` is the start.

    As a step, it has a ``prior`` and a ``channel``, or a ``network``.
    It prints as a table of the steps, and plots their parameters and log-likelihood.
    ``converged`` is None unless EM was asked to run until then.
    """

    def __init__(self, steps: Sequence[Step], options: dict[str, Any], converged: bool | None):
        vars(self).update(vars(steps[-1]))
        self.steps, self._given, self.converged = tuple(steps), options, converged
        self.digits: int | None = options["digits"]
        self._options = {"places": 4 if self.digits is None else min(self.digits, _TABLE_PLACES)}

    @property
    def approximate(self) -> bool:
        """Whether the values are known to ``digits`` places only."""
        return self.digits is not None

    @property
    def log_likelihoods(self) -> list[LogLikelihood | Approximate]:
        """The log-likelihood of the data at the start and after each step."""
        return [step.log_likelihood for step in self.steps]

    @property
    def notes(self) -> list[str]:
        """What to know before using the result."""
        late = f"EM had not converged after {len(self.steps) - 1:,} steps: raise max_steps"
        return self._model.notes + [late] * (self.converged is False)

    def table(self, **options: Any) -> str:
        """Every step as plain text, with the options of ``latex`` such as ``places``."""
        return text_of(self, PLAIN, **options)

    plot = plot_view

    def _view(self, style: Style) -> View:
        count = len(self.steps) - 1
        title = f"EM, {count:,} step{'s' * (count != 1)}{', converged' * bool(self.converged)}, "
        title += f"approximate to {self.digits} places" if self.approximate else "exact"
        table = _Steps(self, style.most and _MOST_COLUMNS)
        rest = more(table.left_out, "columns: see .table()") if table.left_out else None
        shown = table.unfolded(style) if self._conditions.symbols else table
        return Stack(title, shown, rest, *(f"Note: {note}." for note in self.notes))

    def _identity(self) -> tuple[Any, ...]:
        return self._model.arguments, self._given, [step._tables for step in self.steps]

    def __eq__(self, other: object) -> bool:
        """Whether two fits have the same contents."""
        return self._identity() == other._identity() if isinstance(other, Fit) else NotImplemented

    def __hash__(self) -> int:
        return hash((len(self.steps), self.digits, len(self._entries)))

    def __repr__(self) -> str:
        view, style = styled(self, BOUNDED)
        last = f"\n{Step.__repr__(self)}" if (self.digits or 0) > style.places else ""
        return view.text(style) + last


class _Steps(Table):
    """A row for each step. Of two probabilities that total 1, only the first has a column."""

    def __init__(self, fit: Fit, most: int | None) -> None:
        rows, events = fit._model.free_rows(), list(fit._model.events())
        telling = [i for row in rows for i in (row[:1] if len(row) == 2 else row)]
        self._shown = telling[:most] if most and len(telling) > 2 * most else telling
        self.left_out = len(telling) - len(self._shown)
        self._steps, self._events = fit.steps, [events[i] for i in self._shown]
        header = ["step", "log-likelihood", *map(_heading, self._events)]
        body: list[Any] = [_Row(k, step, self._shown) for k, step in enumerate(fit.steps)]
        super().__init__(header, body)

    def unfolded(self, style: Style) -> View:
        """This table, or the equations of each step if a formula is too long for a cell."""
        columns = range(1, len(self.header))
        cells = [[inline(row[j]) for j in columns] for row in self.body]
        if all(len(cell.text(style)) <= _LONGEST_CELL for row in cells for cell in row):
            return self
        steps = (list(zip(self.header[1:], row, strict=True)) for row in cells)
        return Stack(*(v for k, pairs in enumerate(steps) for v in (f"step {k}", Equations(pairs))))

    def plot(self, ax: Any, style: Style) -> Any:
        places, series = range(len(self._steps)), {}
        for j, event in enumerate(self._events, start=2):
            heights = [float(row[j]) for row in self.body]
            series[plots.literal(_heading(event).text(style))] = heights
        ax = plots.curves(ax, places, series, "step", marker="." if len(places) < 50 else None)
        ax.set_ylabel("probability")
        ax.xaxis.get_major_locator().set_params(integer=True)
        beside = ax.twinx()
        beside.plot(places, [float(step.log_likelihood) for step in self._steps], "k--")
        beside.set_ylabel("log-likelihood (dashed)")
        return ax


class _Row:
    """The cells of one step, made only if they are shown."""

    def __init__(self, number: int, step: Step, shown: list[int]) -> None:
        self._head = Label(number), step.log_likelihood
        self._entries, self._shown = step._entries, shown

    def __getitem__(self, j: int) -> Any:
        if j < 2:
            return self._head[j]
        entry = self._entries[self._shown[j - 2]]
        return entry if isinstance(entry, Approximate) else Weight(entry)


def _heading(event: Event) -> Formula:
    def parts(state: State) -> list[Any]:
        name, x = state
        return [Label(x)] if name is None else [name, Tex("{=}", "="), Label(x)]

    state, given = event
    cells = [Tex(r"\Pr(", "P("), *parts(state)]
    for k, other in enumerate(given):
        cells += [Tex(", ") if k else Tex(r" \mid ", "|"), *parts(other)]
    return Formula(*cells, Tex(")"))
