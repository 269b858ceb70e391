"""Spaces, multisets, predicates and channels."""

from __future__ import annotations

from functools import partial
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import Channel, Kernel
from exactprob.core.gaps import Gaps
from exactprob.core.multisets import Distribution, Multiset, check_total
from exactprob.core.predicates import Predicate
from exactprob.core.weighted import Weighted
from exactprob.errors import ParseError
from exactprob.files.codecs import Record, register
from exactprob.files.records import Decoder, Encoder
from exactprob.files.saved_expressions import expect
from exactprob.files.saved_weights import SavedWeights, conditions_record, vector_record
from exactprob.spaces.outcomes import Outcome, plain
from exactprob.spaces.space import Space
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.exact_floats import ExactFloat


def _encode_space(space: Space, encoder: Encoder) -> Record:
    axes = {} if space.axes is None else {"axes": list(space.axes)}
    return {"outcomes": encoder.value(tuple(space)), **axes}


def _decode_space(record: Record, decoder: Decoder) -> Space:
    outcomes = decoder.value(expect(record["outcomes"], list))
    space = Space.of(outcomes)
    if len(space) < len(outcomes):
        space = Space.of(_with_every_digit(outcomes))
    if len(space) < len(outcomes):
        raise ParseError("an outcome is listed twice")
    return space.named(expect(record["axes"], list)) if "axes" in record else space


def _with_every_digit(outcome: Outcome) -> Outcome:
    """Keeps apart floats that a file lists apart, such as 0.3 and 0.30000000000000004."""
    if type(outcome) in (tuple, frozenset):
        return type(outcome)(map(_with_every_digit, outcome))
    slipped = type(outcome) is float and float(plain(outcome)) != outcome
    return ExactFloat(repr(outcome)) if slipped else outcome


def _encode_kets(value: Weighted, encoder: Encoder) -> Record:
    return {
        **_encode_space(value.outcomes, encoder),
        **vector_record(internal.weights(value), encoder.trees),
        **conditions_record(internal.conditions(value), encoder.trees),
    }


def _decode_multiset(kind: type[Multiset], record: Record, decoder: Decoder) -> Multiset:
    space, saved = _decode_space(record, decoder), SavedWeights(record, decoder.trees)
    weights = saved.vector(record, len(space))
    if kind is Distribution:
        check_total(weights, "a distribution")
    return internal.make_kets(kind, space, weights, saved.conditions())


def _encode_predicate(p: Predicate, encoder: Encoder) -> Record:
    rest = internal.elsewhere(p)
    beyond = None if rest is None else vector_record(rest, encoder.trees)
    return {**_encode_kets(p, encoder), "elsewhere": beyond}


def _decode_predicate(record: Record, decoder: Decoder) -> Predicate:
    space, saved = _decode_space(record, decoder), SavedWeights(record, decoder.trees)
    weights = saved.vector(record, len(space))
    beyond = None if record["elsewhere"] is None else saved.vector(record["elsewhere"], 1)
    p = internal.make_kets(Predicate, space, weights, saved.conditions())
    return internal.with_elsewhere(p, beyond)


def _encode_rows(e: Kernel, encoder: Encoder) -> Record:
    rows: list[Any] = [vector_record(row, encoder.trees) for row in internal.matrix(e).rows()]
    for i, guard in internal.gaps(e).guards.items():
        rows[i] |= conditions_record(guard, encoder.trees)
    for i in internal.gaps(e).undefined:
        rows[i] = None
    return {
        "domain": _encode_space(e.domain, encoder),
        "codomain": _encode_space(internal.columns(e), encoder),
        "rows": rows,
        **conditions_record(internal.conditions(e), encoder.trees),
    }


def _decode_rows(kind: type[Kernel], record: Record, decoder: Decoder) -> Kernel:
    domain, codomain = (_decode_space(record[side], decoder) for side in ("domain", "codomain"))
    if len(expect(record["rows"], list)) != len(domain):
        raise ParseError(f"{len(record['rows'])} rows are given for a domain of {len(domain)}")
    saved, width = SavedWeights(record, decoder.trees), len(codomain)
    rows = [Vector.ones(()) if row is None else saved.vector(row, width) for row in record["rows"]]
    needs = [None if row is None else saved.stated(row) for row in record["rows"]]
    if kind is Channel:
        for row, need in zip(rows, needs, strict=True):
            if need is not None:
                check_total(row, "a channel's row")
    matrix = Matrix.of(rows, width)
    return internal.make_rows(kind, domain, codomain, matrix, saved.conditions(), Gaps.of(needs))


register("Space", Space, _encode_space, _decode_space)
register("Multiset", Multiset, _encode_kets, partial(_decode_multiset, Multiset))
register("Distribution", Distribution, _encode_kets, partial(_decode_multiset, Distribution))
register("Predicate", Predicate, _encode_predicate, _decode_predicate)
register("Kernel", Kernel, _encode_rows, partial(_decode_rows, Kernel))
register("Channel", Channel, _encode_rows, partial(_decode_rows, Channel))
