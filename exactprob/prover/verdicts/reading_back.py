"""The name that a sum has in the paper's notation: Σ_x ω(x) e(x)(y) is (e ≫ ω)(y)."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from sympy import Rational

from exactprob.prover.algebra.formulas import Formula, Op
from exactprob.prover.algebra.indices import Indices, parts_of
from exactprob.prover.verdicts.expressions import Expression, at, constant, element, given, node


class _Factor(NamedTuple):
    """``head(inputs)(outputs)``. Weights have no inputs, and a state stands left of ⊨."""

    head: Expression
    inputs: Indices
    outputs: Indices
    state: bool = False


def read_back(total: Formula) -> Expression | None:
    """The name of a Σ or a Π, if it is made of ≫, ≪, ⋘, ⊨, &, powers, marginals and totals."""
    found = _read(total) if total.binds else None
    return at(at(found.head, found.inputs), found.outputs) if found else None


def _factors(formula: Formula) -> list[Formula]:
    if formula.op is not Op.TIMES:
        return [formula]
    return [factor for operand in formula.operands for factor in _factors(operand)]


def _read(formula: Formula) -> _Factor | None:
    op, indices = formula.op, formula.indices
    if op is Op.ENTRY and not formula.data.name:  # the counts in a draw, which may be a given
        draw, *colour = indices
        return None if draw.function or not draw.name else _Factor(element(draw), (), tuple(colour))
    if op is Op.ENTRY:
        table = formula.data
        inputs, outputs = indices[: table.inputs], indices[table.inputs :]
        return _Factor(given(table.name), inputs, outputs, table.totals_one)
    if op is Op.SUM:
        factors = [_read(factor) for factor in _factors(formula.operands[0])]
        return _summed(indices, list(filter(None, factors))) if all(factors) else None
    if op is Op.POWER:
        base, times = (_read(operand) for operand in formula.operands)
        if formula.operands[1].op is Op.NUMBER:
            times = _Factor(constant(Rational(formula.operands[1].data)), (), ())
        if base and times and not (base.inputs or times.outputs):
            return _Factor(node("power", base.head, times.head), (), base.outputs)
    if op is Op.PRODUCT:
        base, times = (_read(operand) for operand in formula.operands[0].operands)
        if base and times and base.inputs and not times.inputs:
            fits = base.outputs == times.outputs and sorted(base.outputs) == sorted(indices)
            if fits and parts_of(base.inputs).isdisjoint(indices):
                return _Factor(node("likelihoods", base.head, times.head), (), base.inputs)
    return None


def _summed(bound: Indices, factors: list[_Factor]) -> _Factor | None:
    """Push or pull along one channel at a time, until only weights are left."""
    if not bound:
        return _joined(factors)
    for forwards in True, False:
        for channel in (factor for factor in factors if factor.inputs):
            near, far = (channel.inputs, channel.outputs)[:: 1 if forwards else -1]
            rest = [factor for factor in factors if factor is not channel]
            on = [f for f in rest if not parts_of(f.inputs + f.outputs).isdisjoint(near)]
            weights, apart = _joined(on), parts_of(far).isdisjoint(near)
            if weights and weights.outputs == near and _runs_over(near, bound) and apart:
                head = node("push" if forwards else "pull", channel.head, weights.head)
                others = [factor for factor in rest if factor not in on]
                left = tuple(v for v in bound if v not in near)
                return _summed(left, [_Factor(head, (), far, forwards and weights.state), *others])
    if not factors[1:]:
        return _marginal(bound, factors[0])
    state, *others = sorted(factors, key=lambda factor: not factor.state)
    whole, predicate = _joined(factors), _joined(others)
    if whole and predicate and state.state and sorted(state.outputs) == sorted(bound):
        return _Factor(node("validity", state.head, predicate.head), (), ())
    return whole and _marginal(bound, whole)


def _runs_over(indices: Indices, bound: Indices) -> bool:
    return len(set(indices).intersection(bound)) == len(indices)


def _joined(factors: list[_Factor]) -> _Factor | None:
    """The conjunction of weights that are all read at one place."""
    if not factors or any(f.inputs or f.outputs != factors[0].outputs for f in factors):
        return None
    head = reduce(lambda a, b: node("times", a, b), (factor.head for factor in factors))
    return _Factor(head, (), factors[0].outputs, any(factor.state for factor in factors))


def _marginal(bound: Indices, factor: _Factor) -> _Factor | None:
    head, inputs, outputs, _ = factor
    if sorted(inputs) == sorted(bound) and parts_of(outputs).isdisjoint(bound):
        return _Factor(node("push", head, node("truth")), (), outputs)
    kept = {place: index for place, index in enumerate(outputs) if index not in bound}
    apart = parts_of(kept.values()).isdisjoint(bound)
    if inputs or not (apart and sorted(i for i in outputs if i in bound) == sorted(bound)):
        return None
    if not kept:
        return _Factor(node("total", head), (), ())
    marginal = node("marginal", head, *map(constant, kept))
    return _Factor(marginal, (), tuple(kept.values()), factor.state)
