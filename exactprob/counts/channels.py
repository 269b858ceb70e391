"""Channels from finitely many hypotheses to counts.

Data and predicates name finitely many counts. On those and one outcome for all others the channel
is an ordinary one, and that is where the definitions of ``core`` run.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

from sympy import Symbol

from exactprob.core import internal
from exactprob.core.channels import NO_ROW, Channel, Kernel, as_state, prior_on
from exactprob.core.endless import Endless, EndlessError
from exactprob.core.gaps import NO_GAPS
from exactprob.core.habits import refusal
from exactprob.core.multisets import Distribution, Multiset, as_data
from exactprob.core.predicates import Predicate
from exactprob.core.presenting import assuming, rows_text
from exactprob.core.textbook import variables
from exactprob.core.weighted import Weighted
from exactprob.counts.distributions import CountDistribution, as_counts, blended
from exactprob.counts.events import OTHER, as_event, count, counts_in
from exactprob.display.displayable import textbook_decimal, view_of
from exactprob.display.elements.derivations import Equations
from exactprob.display.elements.events import GIVEN
from exactprob.display.elements.kets import kept, more
from exactprob.display.style import PAPER, PLAIN, Style
from exactprob.display.text import label_text
from exactprob.display.views import DOTS, Formula, Inline, Label, Tex, View
from exactprob.errors import UsageError, located
from exactprob.progress import waiting
from exactprob.spaces.inputs import Kind, kind_of
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.relabelling import conflict, relabelled
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import Conditions, join_all
from exactprob.weights.conditions.substitution import Substitution
from exactprob.weights.limits import limits


class CountChannel(Channel):
    """A Channel whose rows are distributions of counts. ``Channel`` itself makes one.

    >>> from exactprob import ml, poisson
    >>> calls = Channel({"weekday": poisson(6), "weekend": poisson(2)})
    >>> ml([5], calls, "5/7|weekday> + 2/7|weekend>")["weekday"].n(4)
    0.9175
    """

    __slots__ = ("_counted",)

    def __init__(
        self,
        rows: Any,
        codomain: Iterable[Outcome] | None = None,
        symbols: Iterable[Symbol] = (),
        *,
        domain: Iterable[Outcome] | None = None,
    ) -> None:
        if codomain is not None or domain is not None:
            raise UsageError("these rows have their labels, and are on all of 0, 1, 2, ...")
        listed = []
        for x, row in rows.items():
            with located(f"in the row for {label_text(x, inner=True)}", ", "):
                is_value = isinstance(row, (Endless, Weighted))
                listed.append(as_counts(row if is_value else Multiset(row, symbols=symbols)))
        self._domain = rows.domain if isinstance(rows, Kernel) else Space.of(rows)
        self._conditions = join_all(map(internal.conditions, listed))
        self._counted = [CountDistribution(row._law, self._conditions) for row in listed]
        self._gaps, self._row_needs = NO_GAPS, None

    def __reduce__(self) -> tuple[Any, ...]:
        return _channel, (self._domain, self._counted)

    @property
    def _codomain(self) -> NoReturn:  # type: ignore[override]
        raise EndlessError(
            "this needs a channel with finitely many outcomes, and this one gives any count: "
            "e.restricted(range(20)) has those counts, and one outcome for all the others"
        )

    _matrix = _codomain

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if name != "codomain"]

    def restricted(self, counts: Iterable[int]) -> Channel:
        """The ordinary channel to some counts, and to ``"other"`` for all the rest."""
        space = Space.of(counts)
        limits.check("entries", 10 * len(space) * len(self._domain), "this channel")
        rows = {x: row.restricted(space) for x, row in self.items()}
        return Channel(rows, [*map(count, space), OTHER]).named(self._domain.axes, None)

    def _listing(self, data: Weighted) -> Channel:
        return self.restricted(counts_in(data))

    def _row(self, position: int) -> Any:
        return self._counted[position]

    def items(self) -> list[tuple[Outcome, Any]]:
        """Each outcome of the domain, with its row."""
        return list(zip(self._domain, self._counted, strict=True))

    def named(self, domain: str | Iterable[str] | None, codomain: object = None) -> CountChannel:
        """The same rows, with names for the axes of the domain."""
        return _channel(self._domain.named(domain), self._counted)

    def sorted(self, *, reverse: bool = False) -> CountChannel:
        """The same channel, with its domain in order."""
        domain = self._domain.sorted(reverse=reverse)
        return _channel(domain, (self._row(self._domain.position(x)) for x in domain))

    def push(self, omega: Any) -> Any:
        """``e >> ω``: the mixture of the rows, each with its weight in ω."""
        state = omega if isinstance(omega, Multiset) else as_state(omega)
        weights = internal.weights_on(state, self._domain, NO_ROW).scalars()
        shares = [(w, self._counted[i]._law) for i, w in sorted(weights.items())]
        return blended(shares, self._conditions & internal.conditions(state))

    def after(self, c: Any) -> CountChannel:
        """``e.after(c)``: each row of an ordinary channel c, pushed along e."""
        if not isinstance(c, Channel):
            raise UsageError(f"after joins two channels, not a {type(c).__name__}")
        return _channel(c.domain, [self.push(c[x]) for x in c])

    def pull(self, q: Any) -> Predicate:
        """``e << q``, for a set, a range, or a predicate that names finitely many counts."""
        event = as_event(q)
        return self._listing(event).pull(event)

    def likelihood(self, psi: Any) -> Predicate:
        """``e ** ψ``: the likelihood of some observed counts in each row."""
        data = psi if kind_of(psi) is Kind.SINGLE else as_data(psi)
        return (self._listing(data) if isinstance(data, Weighted) else self.restricted(())) ** data

    __pow__ = likelihood

    def dagger(self, omega: Any) -> Any:
        """``e†ω``: at each count, the posterior. It is called at a count, or pushes data."""
        return Dagger(self, prior_on(self, omega))

    def _substituted(self, by: Substitution) -> CountChannel:
        evaluator = by.under(self._conditions)
        laws = [row._law.mapped(evaluator.substituted) for row in self._counted]
        assumed = evaluator.ledger.close()
        return _channel(self._domain, [CountDistribution(law, assumed) for law in laws])

    def _labels(self) -> tuple[Outcome, ...]:
        return self._domain.labels

    def _relabelled(self, by: Substitution, conditions: Conditions) -> CountChannel:
        space, places = relabelled(self._domain, by)
        first: dict[int, int] = {}
        for i, place in enumerate(places):
            if self._counted[first.setdefault(place, i)] != self._counted[i]:
                raise conflict(self._domain, first[place], i, by, "rows")
        laws = (self._counted[i]._law for i in first.values())
        return _channel(space, [CountDistribution(law, conditions) for law in laws])

    def __eq__(self, other: object) -> bool:
        """Whether the same outcomes have rows, and those are equal."""
        if not isinstance(other, Kernel):
            return NotImplemented
        same = self._domain == other.domain and not other.undefined
        return same and all(row == other[x] for x, row in self.items())

    def __hash__(self) -> int:
        return hash(sum(map(hash, self._counted)))

    def _view(self, style: Style) -> View:
        shown, skipped = kept(self.items(), style.most)
        row_style = style.but(name=None, conditions=False, table=False, notation=PAPER)
        cause, effect = variables(self._domain, Space.of(()))

        def left(x: Outcome) -> Inline:
            return Formula(effect.name, GIVEN, cause.at(x)) if style.is_textbook else Label(x)

        lines: list[Any] = [(left(x), view_of(row, row_style)) for x, row in shown]
        if skipped:
            lines.insert(-1, (DOTS, more(skipped, "rows")))
        sign = Tex(r"\sim", "~") if style.is_textbook else Tex(r"\mapsto", "->")
        return assuming(Equations(lines, sign), self, style)

    def __str__(self) -> str:
        return self._view(PLAIN).text(PLAIN)

    def decimal(self, places: int = 4, notation: str = PAPER) -> str:
        """The first terms of each row, correctly rounded."""
        textbook = textbook_decimal(self, places, notation)
        return textbook or rows_text(self._domain, (row.decimal(places) for row in self._counted))

    @waiting("plotting")
    def plot(self, ax: Any = None, *, counts: Iterable[int] | None = None, **options: Any) -> Any:
        """A heat map, or curves against the one symbol: by default, where the rows have mass."""
        shown = {k for row in self._counted for k in row._bulk()} if counts is None else counts
        space = Space.of(map(count, Space.of(shown)))
        limits.check("entries", 10 * len(space) * len(self._domain), "this plot")
        rows = Kernel({x: row._on(space) for x, row in self.items()}, space)
        return rows.named(self._domain.axes, None).plot(ax, **{"places": 2, **options})


def _channel(domain: Space, rows: Iterable[CountDistribution]) -> CountChannel:
    channel = CountChannel(dict(zip(domain, rows, strict=True)))
    channel._domain = domain
    return channel


@dataclass(frozen=True, repr=False)
class Dagger:
    """The dagger of a channel to counts: a posterior for each of 0, 1, 2, ..."""

    channel: CountChannel
    prior: Distribution

    def __call__(self, k: int) -> Distribution:
        """The posterior after observing one count."""
        return self.channel.restricted([k]).dagger(self.prior)(k)

    __getitem__ = __call__
    __iter__ = None

    def push(self, omega: Any) -> Multiset:
        """``d >> ω``: the posteriors, mixed by finitely many counts or by ``e >> prior``."""
        if isinstance(omega, CountDistribution) and omega == self.channel.push(self.prior):
            assumed = internal.conditions(omega) & internal.conditions(self.channel)
            space, weights, own = internal.state(self.prior)  # the posteriors average to the prior
            return internal.make_kets(Distribution, space, weights, own & assumed)
        state = omega if isinstance(omega, Multiset) else as_state(omega)
        return self.channel.restricted(counts_in(state)).dagger(self.prior) >> state

    __rshift__ = push
    __lshift__ = __pow__ = __matmul__ = refusal(
        "this dagger has a row for every count: for one of them write d(k), and for an ordinary "
        "channel e.restricted(range(20)).dagger(prior)"
    )

    def __repr__(self) -> str:
        return "the dagger of a channel to counts: call it at a count k for the posterior there"
