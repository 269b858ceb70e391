"""Table (13): the learners side by side."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, overload

from exactprob.core import internal
from exactprob.core.channels import Kernel
from exactprob.core.multisets import Distribution, as_data
from exactprob.core.presenting import shown_symbols
from exactprob.core.tabulating import weights_of
from exactprob.core.weighted import Weighted
from exactprob.display.displayable import Printable
from exactprob.display.elements.conditions import Provided, SideConditions
from exactprob.display.elements.events import P, Random, applied
from exactprob.display.elements.tables import Table
from exactprob.display.ordering import in_number_order
from exactprob.display.plots import charts as plots
from exactprob.display.plots.curves import closed_forms
from exactprob.display.plots.scales import Scale
from exactprob.display.style import PLAIN, Style
from exactprob.display.views import Exactly, Formula, Inline, Tex, View, Weight, inline
from exactprob.errors import UsageError, ZeroProbabilityError
from exactprob.learning.learners import al, bl, ml
from exactprob.progress import waiting
from exactprob.spaces.inputs import Kind, kind_of, observations_in

_LEARNERS = {"al": al, "ml": ml, "bl": bl}
_KINDS = {"al": "additive", "ml": "multiplicative", "bl": "backtrack"}


class Row(NamedTuple):
    """One data set, and what each learner makes of it: None where it finds the data impossible."""

    name: str | None
    data: Weighted
    al: Distribution | None
    ml: Distribution | None
    bl: Distribution | None

    def title(self) -> Inline:
        """The name, or else the data."""
        return inline(self.data if self.name is None else self.name)


class Comparison(Printable, Sequence[Row]):
    """What ``compare`` returns: a sequence of rows that prints as a table."""

    def __init__(self, rows: Iterable[Row], options: dict[str, Any]) -> None:
        self._rows, self._given = tuple(rows), options
        self._options = {"form": "decimal", "conditions": True} | options

    def __len__(self) -> int:
        """The number of data sets."""
        return len(self._rows)

    @overload
    def __getitem__(self, position: int) -> Row: ...
    @overload
    def __getitem__(self, position: slice) -> tuple[Row, ...]: ...
    def __getitem__(self, position: int | slice) -> Row | tuple[Row, ...]:
        """The row of a data set, by position."""
        return self._rows[position]

    def _learned(self) -> Iterator[Distribution]:
        return (omega for row in self._rows for omega in row[2:] if omega is not None)

    @property
    def conditions(self) -> SideConditions:
        """What the entries assume of their symbols."""
        return SideConditions(dict.fromkeys(c for w in self._learned() for c in w.conditions))

    def _view(self, style: Style) -> View:
        table = self._by_hypothesis() if style.is_textbook else self._by_learner()
        return Provided(table, self.conditions if style.conditions else ())

    def _by_hypothesis(self) -> Table:
        space = next(self._learned()).outcomes
        x, order = Random(space.axes or "X"), in_number_order(space.labels)
        body = []
        for row in self._rows:
            for k, (kind, omega) in enumerate(zip(_KINDS.values(), row[2:], strict=True)):
                cells = (_weight(omega, i, ()) or "undefined" for i in order)
                body.append([None if k else Exactly(row.title().closed()), kind, *cells])
        posteriors = (applied(P, x.at(space[i]), given="data") for i in order)
        return Table(["data", "learner", *posteriors], body, stubs=2)

    def _by_learner(self) -> Table:
        header = [
            Formula(f"{kind} ", Tex(rf"\mathit{{{name}}}", name)) for name, kind in _KINDS.items()
        ]
        body = (
            [Exactly(row.title()), *("undefined" if w is None else w for w in row[2:])]
            for row in self._rows
        )
        return Table(["data", *header], body)

    @waiting("plotting")
    def plot(self, ax: Any = None, *, outcome: Any = ..., over: Any = None, **options: Any) -> Any:
        """A bar from each learner, or its curve against the one free symbol.

        Several data sets over two hypotheses show the first; ``outcome`` chooses another.
        """
        style, space = PLAIN.but(**self._given).but(**options), next(self._learned()).outcomes
        several = len(self._rows) > 1
        chosen = (
            space[: 1 if several and len(space) == 2 else None] if outcome is ... else [outcome]
        )
        chosen = [chosen[i] for i in in_number_order(chosen, rising=True)]
        places = [(row, space.position(x)) for row in self._rows for x in chosen]
        names = [_name(row, space[i], several, len(chosen) > 1, style) for row, i in places]

        def weights(learner: str, values: Any = ()) -> list[Weight | None]:
            return [_weight(getattr(row, learner), i, values) for row, i in places]

        if symbols := shown_symbols(*(internal.weights(w) for w in self._learned())):
            names = [f"{k}, {name}" if names[1:] else k for k in _LEARNERS for name in names]
            ax = closed_forms(
                ax, symbols, names, lambda at: [w for k in _LEARNERS for w in weights(k, at)], over
            )
        else:
            scale = plots.scale_of(chosen, style) if chosen[1:] and not several else Scale.of(names)
            ax = plots.bars(ax, scale, {k: weights(k) for k in _LEARNERS}, style)
        if len(chosen) == 1:
            ax.set_ylabel(f"weight of {plots.name_of(chosen[0], style)}")
        return plots.titled(ax, style)


def _name(row: Row, x: Any, by_data: bool, by_outcome: bool, style: Style) -> str:
    title = plots.literal(row.title().closed().text(PLAIN.but(notation=style.notation)))
    return ": ".join([title] * by_data + [plots.name_of(x, style)] * by_outcome) or title


def _weight(omega: Distribution | None, position: int, values: Any) -> Weight | None:
    try:
        there = omega.subs(values) if omega is not None and values else omega
    except ZeroProbabilityError:
        return None
    return None if there is None else weights_of(internal.weights(there), True)(position)


def compare(datasets: object, e: Kernel, prior: object = None, **options: Any) -> Comparison:
    """Table (13): ``al``, ``ml`` and ``bl`` of each data set, from a list or a dict by name.

    It is shown to four places, unless options such as ``form="exact"`` say otherwise.

    >>> from exactprob import Channel
    >>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    >>> table = compare(["9|H> + 1|T>"], e, places=2)
    >>> table
    data         additive al          multiplicative ml    backtrack bl
    -----------  -------------------  -------------------  -------------------
    9|H> + 1|T>  ≈ 0.54|0> + 0.46|1>  ≈ 0.80|0> + 0.20|1>  ≈ 0.54|0> + 0.46|1>
    >>> table[0].bl
    53/99|0> + 46/99|1>
    """
    PLAIN.but(**options)
    with waiting("learning"):
        rows = [_row(name, as_data(data), e, prior) for name, data in _named(datasets)]
    if not rows:
        raise UsageError("there is nothing to compare: give a list of data such as ['9|H> + 1|T>']")
    return Comparison(rows, options)


def _named(datasets: Any) -> list[tuple[str | None, Any]]:
    """Each data set with its name. One data set may stand alone."""
    if kind_of(datasets) is Kind.OBSERVATIONS:
        listed = list(observations_in(datasets))
        several = not listed or any(map(_is_collection, listed))
        return [(None, data) for data in listed] if several else [(None, listed)]
    if isinstance(datasets, Mapping) and all(map(_is_collection, datasets.values())):
        return [(str(name), data) for name, data in datasets.items()]
    return [(None, datasets)]


def _is_collection(data: object) -> bool:
    return kind_of(data) not in (Kind.SINGLE, Kind.TEXT)


def _row(name: str | None, data: Weighted, e: Kernel, prior: Any) -> Row:
    learned: list[Distribution | None] = []
    failure = None
    for learner in _LEARNERS.values():
        try:
            learned.append(learner(data, e, prior))
        except ZeroProbabilityError as error:
            learned.append(None)
            failure = error
    if failure is not None and all(omega is None for omega in learned):
        raise failure
    return Row(name, data, *learned)
