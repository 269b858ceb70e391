"""The density of a Dirichlet or of a mixture, as a sympy expression."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sympy import Add, Expr, Mul, S, Symbol, gamma

from exactprob.core.multisets import Multiset
from exactprob.core.reading import Reader, short_text
from exactprob.errors import UsageError, WeightError
from exactprob.learning.dirichlet.sums import TiltedSum
from exactprob.spaces.inputs import Kind, is_row, kind_of, observations_in
from exactprob.spaces.outcomes import Outcome, components
from exactprob.spaces.space import Space
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, Scalar, product
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import divide, is_constant, total


def density(space: Space, belief: TiltedSum, conditions: Conditions, given: Sequence[Any]) -> Expr:
    """The sum of the parts over its integral, at the given chances."""
    reader = Reader(conditions)
    point = _point(space, given or _symbols(space, conditions), reader)
    chances, length = [to_sympy(t) for t in point], Vector.of(dict(enumerate(point))).bits()
    terms, mass = [], belief.mass()
    for part in belief.parts:
        whole, *each = (reader.call(gamma, [a]) for a in (total(part.counts), *part.counts))
        scale = divide(whole, product(each) * mass)
        limits.check_bits(length * sum(part.exponents[0]), "this density", len(part.exponents))
        below = [to_sympy(a - 1) for a in part.counts]
        for k, c in part.coefficients.scalars().items():
            powers = zip(chances, below, part.exponents[k], strict=True)
            factors = [t ** (a + n) for t, a, n in powers]
            terms.append(_at_the_edge(factors) or Mul(to_sympy(scale * c), *factors))
    return guarded(Add(*terms), reader.ledger.close())


def _at_the_edge(factors: list[Expr]) -> Expr | None:
    """Infinity where a chance of 0 has a negative power."""
    if S.ComplexInfinity not in factors:
        return None
    if S.Zero in factors:
        raise WeightError("the density has no limit at this corner: choose a point beside it")
    return S.Infinity


def _symbols(space: Space, conditions: Conditions) -> list[Symbol]:
    names = ["x"] if len(space) == 2 else [f"x_{_subscript(x)}" for x in space]
    if not all(map(str.isidentifier, names)) or len(set(names)) < len(names):
        names = [f"x_{i}" for i in range(len(space))]
    if taken := sorted(conditions.symbols.keys() & set(names)):
        raise UsageError(f"the symbol {taken[0]} is in use: give others, as in .density('t')")
    return [Symbol(name) for name in names]


def _subscript(x: Outcome) -> str:
    return "_".join(map(str, components(x)))


def _point(space: Space, given: Sequence[Any], reader: Reader) -> list[Scalar]:
    """The chance of each outcome."""
    first = given[0]
    if len(given) == 1 and is_row(first):
        own, weights = reader.parts(first, Multiset)
        weights = space.adopt(weights, own, "there is a chance for {}, which is not among")
        point = [weights.at(i) for i in range(len(space))]
    else:
        is_list = len(given) == 1 and kind_of(first) is Kind.OBSERVATIONS
        values = list(observations_in(first)) if is_list else given
        if len(values) not in (len(space), len(space) - 1):
            raise UsageError(
                f"the density takes a chance for each of {space}, or for all but the last, "
                f"but got {len(values)}"
            )
        point = [
            reader.nonnegative(t, "the chance of", x) for t, x in zip(values, space, strict=False)
        ]
        if len(point) < len(space):
            point.append(reader.checked(ONE - total(point), "the chance left for", space[-1]))
    if is_constant(whole := total(point)) and whole != 1:
        raise WeightError(f"the chances total {short_text(whole)}: they must total 1")
    return point
