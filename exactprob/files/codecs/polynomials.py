"""Polynomials, lotteries, trees, traces and HELL."""

from __future__ import annotations

from typing import Any

from exactprob.core import internal
from exactprob.core.multisets import check_total
from exactprob.errors import ParseError, UsageError
from exactprob.files.codecs import Record, register, register_parts
from exactprob.files.records import Decoder, Encoder
from exactprob.files.saved_expressions import expect
from exactprob.files.saved_weights import SavedWeights, conditions_record, vector_record
from exactprob.poly import (
    HELL,
    NATURALS,
    Decision,
    Decisions,
    Lottery,
    Polynomial,
    Trace,
    Tree,
    lott,
    maybe,
    monomial,
    y,
)
from exactprob.poly.functors.shapes import Monomial, Numbered, Product, Shape, Sum, Table
from exactprob.poly.functors.stacks import Stack
from exactprob.poly.internal import make_lottery, make_polynomial, stack_of, tickets_of
from exactprob.poly.monads.monads import Token
from exactprob.spaces.space import Space
from exactprob.weights.limits import limits
from exactprob.weights.linear.tickets import Tickets
from exactprob.weights.numbers.literals import is_natural

_NAMED = {"lott": lott, "maybe": maybe}
_JOINED = {"sum": Sum, "product": Product}


def _factor(shape: Shape) -> tuple[Any, ...]:
    """A factor as its kind, and then its parts."""
    for name, p in _NAMED.items():
        if type(shape) is type(stack_of(p).flat):
            return (name,)
    if isinstance(shape, Numbered):
        return "algebra", *shape.counts.items()
    if isinstance(shape, Table):
        return "table", *((x, row[:]) for x, row in zip(shape.positions, shape.rows, strict=True))
    if isinstance(shape, (Sum, Product)):
        return type(shape).__name__.lower(), *map(_factors, shape.parts)
    if isinstance(shape, Monomial) and isinstance(shape.positions, Space):
        return "monomial", shape.positions[:], shape.row[:]
    if isinstance(shape, Monomial) and shape.positions is NATURALS:
        return "monomial", "naturals", shape.row[:]
    raise UsageError(f"{shape.name} cannot be saved, since code defines its set: save finite parts")


def _factors(shape: Shape) -> tuple[Any, ...]:
    return tuple(map(_factor, shape.levels if isinstance(shape, Stack) else [shape]))


def _from_factor(factor: Any) -> Polynomial:
    kind, *parts = expect(factor, tuple)
    if kind == "algebra":
        counts = dict(parts)
        if len(counts) < len(parts) or not all(map(is_natural, (*counts, *counts.values()))):
            raise ParseError("a term is a distinct exponent and a coefficient, each from 0")
        return make_polynomial(Numbered(counts))
    if kind == "table":
        positions = _distinct(tuple(x for x, _ in parts))
        return make_polynomial(Table(positions, [_distinct(row) for _, row in parts]))
    if kind == "monomial":
        positions, row = parts
        return monomial(
            NATURALS if positions == "naturals" else _distinct(positions), _distinct(row)
        )
    if kind in _JOINED:
        return make_polynomial(
            _JOINED[kind]([stack_of(_from_factors(part)).flat for part in parts])
        )
    return _NAMED[kind]


def _from_factors(factors: Any) -> Polynomial:
    return y.substitute(*map(_from_factor, expect(factors, tuple)))


def _distinct(labels: Any) -> Space:
    space = Space.of(expect(labels, tuple))
    if len(space) < len(labels):
        raise ParseError("a label is listed twice")
    return space


def _encode_lottery(lottery: Lottery, encoder: Encoder) -> Record:
    return {
        "tickets": len(lottery),
        **vector_record(tickets_of(lottery).weights, encoder.trees),
        **conditions_record(internal.conditions(lottery), encoder.trees),
    }


def _decode_lottery(record: Record, decoder: Decoder) -> Lottery:
    size, saved = expect(record["tickets"], int), SavedWeights(record, decoder.trees)
    limits.check("entries", size, "this lottery")
    weights = saved.vector(record, size)
    check_total(weights, "a lottery")
    return make_lottery(Tickets(size, weights, saved.conditions()))


register_parts(
    "Polynomial", Polynomial, lambda p: {"factors": _factors(stack_of(p))}, _from_factors
)
register("Lottery", Lottery, _encode_lottery, _decode_lottery)
register_parts("Token", Token, lambda token: {"name": token.name}, lambda name: Token[name])
register_parts("HELL", type(HELL), lambda hell: {}, lambda: HELL)
register_parts(
    "Trace",
    Trace,
    lambda trace: {"beliefs": trace.beliefs, "data": trace.data, "actions": trace.actions},
    Trace,
)
for _kind in Tree, Decision, Decisions:
    register_parts(_kind.__name__, _kind, _kind._asdict, _kind)
