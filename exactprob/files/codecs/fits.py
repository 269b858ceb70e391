"""The fits of EM, and approximate values. A fit holds its data, its start and every step."""

from __future__ import annotations

from typing import Any

from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.errors import ParseError
from exactprob.files.codecs import Record, register_parts
from exactprob.learning.em.approximations import (
    Approximate,
    ApproximateChannel,
    ApproximateDistribution,
)
from exactprob.learning.em.fits import Fit, Step
from exactprob.learning.em.internal import (
    arguments_of,
    entries_of,
    rows_of,
    tables_of,
    whole_bounds,
)
from exactprob.learning.em.iteration import prepared
from exactprob.learning.em.models import Model
from exactprob.networks.approximations import ApproximateNetwork
from exactprob.networks.internal import start_and_tables, variables_of
from exactprob.networks.network import Network
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import join_all
from exactprob.weights.limits import limits


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise ParseError(f"{what} does not fit the rest of the value")


def _all(kind: Any, values: Any, count: int) -> tuple[Any, ...]:
    _require(len(values) == count and all(isinstance(v, kind) for v in values), "a list")
    return tuple(values)


def _number(low: int, high: int, digits: int) -> Approximate:
    _all(int, (low, high, digits), 3)
    _require(0 <= high - low <= 4 and digits >= 0, "an approximate number")
    limits.check("digits", digits, "an approximate number")
    return Approximate(low, high, digits)


def _distribution(outcomes: Any, entries: Any) -> ApproximateDistribution:
    space = Space.of(outcomes)
    numbers = _all(Approximate, entries, len(space))
    low, high = (sum(w.bounds[side] for w in numbers) for side in (0, 1))
    alike = all(whole_bounds(w)[0] >= -1 and w.digits == numbers[0].digits for w in numbers)
    _require(alike and low <= 1 <= high, "an approximate distribution")
    return ApproximateDistribution(space, numbers)


def _channel(domain: Any, codomain: Any, rows: Any) -> ApproximateChannel:
    rows = _all(ApproximateDistribution | None, rows, len(Space.of(domain)))
    _require(all(row.outcomes.same(Space.of(codomain)) for row in rows if row), "a row")
    return ApproximateChannel(Space.of(domain), Space.of(codomain), rows)


def _tables(kind: type, tables: Any, like: dict[str, Channel]) -> dict[str, Any]:
    named = dict(zip(like, _all(kind, tables, len(like)), strict=True))
    for name, start in like.items():
        same = start.domain.same(named[name].domain) and start.codomain.same(named[name].codomain)
        _require(same, f"the table of {name}")
    return named


def _network(start: Network, tables: Any) -> ApproximateNetwork:
    like = {v.name: v.channel for v in variables_of(start)}
    return ApproximateNetwork(start, _tables(ApproximateChannel, tables, like))


def _fit_parts(fit: Fit) -> Record:
    steps = tuple(
        tuple(map(whole_bounds, (step.log_likelihood, *entries_of(step))))
        if isinstance(step.log_likelihood, Approximate)
        else tables_of(step)
        for step in fit.steps
    )
    return {**arguments_of(fit), "converged": fit.converged, "steps": steps}


def _step(model: Model, saved: Any, digits: int | None) -> Step:
    if digits is None:
        tables = _tables(Channel, saved, model.start)
        conditions = join_all([model.conditions, *map(internal.conditions, tables.values())])
        return Step(model, model.flattened(tables), conditions)
    pairs = _all(tuple, saved, 1 + model.rows[-1].stop)
    log_likelihood, *entries = (_number(low, high, digits) for low, high in pairs)
    step = Step(model, entries, model.conditions, log_likelihood)
    for table in tables_of(step):
        for _, row in table.items():
            _distribution(row.outcomes, entries_of(row))
    return step


def _fit(
    data: Any, channel: Any, prior: Any, digits: Any, converged: Any, steps: Any, **options: Any
) -> Fit:
    model, _ = prepared(data, channel, prior, **options)
    _all(bool | None, [converged], 1)
    return Fit([_step(model, s, digits) for s in steps], options | {"digits": digits}, converged)


register_parts("Fit", Fit, _fit_parts, _fit)
register_parts(
    "Approximate",
    Approximate,
    lambda w: dict(zip(("low", "high"), whole_bounds(w), strict=True), digits=w.digits),
    _number,
)
register_parts(
    "ApproximateDistribution",
    ApproximateDistribution,
    lambda omega: {"outcomes": omega.outcomes, "entries": entries_of(omega)},
    _distribution,
)
register_parts(
    "ApproximateChannel",
    ApproximateChannel,
    lambda e: {"domain": e.domain, "codomain": e.codomain, "rows": rows_of(e)},
    _channel,
)
register_parts(
    "ApproximateNetwork",
    ApproximateNetwork,
    lambda network: dict(zip(("start", "tables"), start_and_tables(network), strict=True)),
    _network,
)
