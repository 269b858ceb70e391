"""A hidden class drawn from a prior, and observations drawn along a channel.

Each datum is a batch of draws from one class. A single observation is a batch of one, and an
observation of a tuple of channels is a batch with one draw from each.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property
from math import prod
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import Channel, prior_on
from exactprob.core.gaps import Gaps
from exactprob.core.multisets import Multiset, as_data
from exactprob.display.text import label_text
from exactprob.errors import SpaceError, UsageError
from exactprob.learning.em.models import (
    Arithmetic,
    Event,
    Model,
    Parameters,
    Piece,
    Ways,
    inseparable,
)
from exactprob.progress import progress
from exactprob.spaces.inputs import Kind, is_row, kind_of, observations_in
from exactprob.spaces.outcomes import Outcome, bare, components
from exactprob.spaces.space import Space
from exactprob.weights.balls.exact_or_enclosed import Enclosing, Number
from exactprob.weights.conditions.ledger import join_all
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.numbers.integers import ONE, Scalar, is_integer
from exactprob.weights.scalars.operations import is_rational, total


class Mixture(Model):
    """The model of ``em(data, channel, prior)``."""

    def __init__(self, data: Any, channel: Any, prior: Any, fixed_prior: bool) -> None:
        self._powers: dict[tuple[int, Scalar], int] = {}  # a number for each entry and exponent
        self._is_tuple = isinstance(channel, (tuple, list))
        given = list(channel) if self._is_tuple else [channel]
        if not given or not all(isinstance(c, Channel) for c in given):
            raise UsageError(
                "the second argument of em is a Channel, a tuple of Channels or a Network, "
                f"not {channel!r:.80}: make one with Channel(rows)"
            )
        self._channels = channels = [_on_domain(c, given[0].domain) for c in given]
        self._emitted = internal.columns(channels[0])
        omega = prior_on(channels[0], prior)
        self._classes = classes = omega.outcomes
        shares = internal.weights(omega)
        row = Matrix.of([shares], len(classes))
        start = {"prior": internal.make_rows(Channel, Space(((),)), classes, row)}
        for k, c in enumerate(channels):
            start[f"channel {k}" if self._is_tuple else "channel"] = c
        super().__init__(start, ["prior"] if fixed_prior else [])
        self._rows = list(self.rows_of.values())[1:]
        self._widths = [internal.columns(c).width() for c in channels] if len(channels) > 1 else []

        data = self._read(data)
        counted = data if isinstance(data, Multiset) else Multiset.count(data)
        for i, n in sorted(internal.weights(counted).scalars().items()):
            self._add(counted.outcomes[i], n, counted.axes)
        batches = (d for d in data if isinstance(d, Multiset))
        self.conditions = join_all(
            [internal.conditions(value) for value in (omega, counted, *batches)]
            + [internal.using(c, shares) for c in channels]
        )
        rows_of = {
            classes[x]: [internal.matrix(c).row(x) for c in channels]
            for x in sorted(shares.entries)
        }
        self.notes = inseparable("the classes", rows_of)
        self.arguments = {"data": data, "prior": omega}
        self.arguments["channel"] = tuple(given) if self._is_tuple else channel

    def _read(self, data: Any) -> Multiset | list[Any]:
        """A multiset of observations or batches, or a list of them."""
        if kind_of(data) is not Kind.OBSERVATIONS:
            return Multiset(as_data(data))
        listed = observations_in(data)
        return [Multiset(as_data(d)) if self._is_batch(d) else d for d in listed]

    def _is_batch(self, datum: Any) -> bool:
        if isinstance(datum, str) and datum in self._emitted:
            return False
        return is_row(datum) or not isinstance(datum, Hashable)

    def _add(self, datum: Any, count: Scalar, axes: tuple[str, ...] | None) -> None:
        """Add a datum as its number of draws of each outcome of each channel."""
        if isinstance(datum, Multiset) and datum not in self._emitted:
            batch, weights = datum.outcomes, internal.weights(datum).scalars()
        else:
            self._check_single(datum)
            batch, weights = Space((datum,), axes), {0: ONE}
        draws: list[dict[int, Scalar]] = [{} for _ in self._channels]
        batch = self._aligned(batch)
        for i, n in weights.items():
            for seen, c, y in zip(draws, self._channels, self._parts(batch[i]), strict=True):
                j = internal.columns(c).position(y, "channel's codomain")
                seen[j] = seen.get(j, 0) + n
        size = total(list(weights.values()))
        times = int(-(-size.numerator // size.denominator)) if is_rational(size) else 1
        uses = [
            [(x, ONE)]
            + [
                (self.rows[rows[x]][j], n)
                for rows, seen in zip(self._rows, draws, strict=True)
                for j, n in seen.items()
            ]
            for x in range(len(self._classes))
        ]
        rows = [(self.rows_of["prior"], 1), *((rows, times) for rows in self._rows)]
        powers = self._powers
        ways = [([powers.setdefault(use, len(powers)) for use in way], way) for way in uses]
        self.add_piece(Piece(count, rows, len(uses) > 1, (datum, ways)), sum(map(len, uses)))

    def _check_single(self, datum: Any) -> None:
        known = self._emitted
        unknown = not self._widths and isinstance(datum, (str, tuple)) and datum not in known
        if unknown and datum and all(y in known for y in datum):
            raise SpaceError(
                f"{label_text(datum, inner=True):.80} is not in the channel's codomain {known}: "
                "for a run of observations from one hidden draw, write list(run)"
            )

    def _aligned(self, observations: Space) -> Space:
        """Observations with their components in the channels' order, if both name them."""
        names = tuple(name for c in self._channels for name in internal.columns(c).axes or [""])
        return Space((), names).aligned(observations)

    def _parts(self, y: Outcome) -> list[Outcome]:
        """What each channel contributes to an observation."""
        if not self._widths:
            return [y]
        if len(components(y)) != sum(self._widths):
            raise SpaceError(
                f"the data have {label_text(y, inner=True)}, but the channels together give "
                f"tuples of {sum(self._widths)}: give one outcome of each channel"
            )
        rest = iter(y)
        return [bare(tuple(next(rest) for _ in range(width))) for width in self._widths]

    @cached_property
    def _ladder(self) -> list[tuple[int, int, Scalar, int | None]]:
        """Each power's number, entry and exponent, and the number of the power one lower."""
        powers = self._powers
        rising = sorted(powers.items(), key=lambda p: p[0][1] if is_integer(p[0][1]) else 0)
        return [
            (k, i, n, powers.get((i, n - 1)) if is_integer(n) else None) for (i, n), k in rising
        ]

    def factors(self, parameters: Parameters, arithmetic: Arithmetic) -> Parameters:
        """Each power of an entry that some batch needs. In balls, ``w**n`` is ``w**(n-1) * w``."""
        found, climb = [ONE] * len(self._powers), isinstance(arithmetic, Enclosing)
        for k, i, n, lower in progress(self._ladder, "powers"):
            w = parameters[i]
            found[k] = found[lower] * w if climb and lower is not None else arithmetic.power(w, n)
        return found

    def explanations(
        self, piece: Piece, factors: Parameters, arithmetic: Arithmetic
    ) -> tuple[Number, Ways]:
        """One for each class: its prior weight times the batch's likelihood, equation (10)."""
        ways = [(prod([factors[k] for k in powers]), uses) for powers, uses in piece.detail[1]]
        return arithmetic.total([weight for weight, _ in ways]), ways

    def describe(self, piece: Piece) -> str:
        return label_text(piece.detail[0], inner=True)

    def assembled(self, tables: dict[str, Any]) -> dict[str, Any]:
        prior, *channels = tables.values()
        return {"prior": prior[()], "channel": tuple(channels) if self._is_tuple else channels[0]}

    def events(self) -> Iterator[Event]:
        yield from (((None, x), []) for x in self._classes)
        outcomes = [y for c in self._channels for y in internal.columns(c)]
        distinct = len(Space.of(outcomes)) == len(outcomes)
        for name, c in list(self.start.items())[1:]:
            axis = None if distinct else ", ".join(internal.columns(c).axes or [name])
            yield from (
                ((axis, y), [(None, x)]) for x in self._classes for y in internal.columns(c)
            )


def _on_domain(c: Channel, domain: Space) -> Channel:
    """A channel with its rows in the order of another's."""
    order = domain.order_in(c.domain)
    if order is None:
        return c
    gaps = Gaps.of(internal.gaps(c).need((i,)) for i in order)
    matrix, assumed = internal.matrix(c).reordered(order), internal.conditions(c)
    return internal.make_rows(Channel, domain, internal.columns(c), matrix, assumed, gaps)
