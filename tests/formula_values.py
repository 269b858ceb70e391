"""The value of an abstract formula on an instance, by loops over plain floats and fractions."""

from fractions import Fraction
from itertools import product
from math import log, prod

from exactprob import Multiset
from exactprob.prover.algebra.formulas import Op
from exactprob.spaces.outcomes import bare, components


def points(indices, values, at):
    sets = (values[v.sort.name] for v in indices)
    return ({**at, **dict(zip(indices, xs, strict=True))} for xs in product(*sets))


def element(index, values, at):
    if index in at:
        return at[index]
    name, _, component = index.name.partition("_")
    value = values[name]
    if index.function:
        value = value(*(element(i, values, at) for i in index.arguments))
        if isinstance(value, Multiset):  # the row of a deterministic channel
            [value] = value.support
    return components(value)[int(component or 0)]


def number(weight):
    return Fraction(weight.p, weight.q) if weight.is_Rational else float(weight)


def evaluate(formula, values, at):
    op, data = formula.op, formula.data
    if formula.binds:
        terms = (
            evaluate(*formula.operands, values, x) for x in points(formula.indices, values, at)
        )
        return sum(terms) if op is Op.SUM else prod(terms)
    xs = tuple(element(index, values, at) for index in formula.indices)
    parts = [evaluate(operand, values, at) for operand in formula.operands]
    if op is Op.ENTRY:
        value = values[data.name]
        for group in filter(None, (xs[: data.inputs], xs[data.inputs :])):
            value = value[bare(group)]
        return number(value)
    if op is Op.NAMED:
        return evaluate(data.body, values, dict(zip(data.parameters, xs, strict=True)))
    return {
        Op.NUMBER: lambda: data,
        Op.SAME: lambda: int(xs[0] == xs[1]),
        Op.PLUS: lambda: _settled(sum(parts)),
        Op.TIMES: lambda: prod(parts),
        Op.INVERSE: lambda: parts[0] and Fraction(1) / parts[0],
        Op.ABSOLUTE: lambda: abs(parts[0]),
        Op.NONZERO: lambda: int(parts[0] != 0),
        Op.NONNEGATIVE: lambda: int(parts[0] >= 0),
        Op.LOG: lambda: parts[0] and log(abs(parts[0])),
        Op.POWER: lambda: _power(*parts),
    }[op]()


def _settled(value):
    return 0 if isinstance(value, float) and abs(value) < 1e-13 else value


def _power(base, exponent):
    if exponent == int(exponent) and (base or exponent >= 0):
        return base ** int(exponent)
    return base and abs(base) ** exponent


def satisfied(fact, values, at):
    for x in points(fact.variables, values, at):
        if all(evaluate(premise, values, x) for premise in fact.premises):
            value = evaluate(fact.formula, values, x)
            if value == 0 if fact.nonzero else value < 0:
                return False
    return True
