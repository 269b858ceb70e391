"""Values put in for the symbols in outcomes."""

from __future__ import annotations

from sympy import Basic, S

from exactprob.display.text import label_text
from exactprob.errors import SpaceError
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space, SpaceBuilder
from exactprob.spaces.values import symbols_in
from exactprob.weights.conditions.substitution import Substitution
from exactprob.weights.scalars.expressions.to_sympy import to_sympy


def relabelled(space: Space, by: Substitution) -> tuple[Space, list[int]]:
    """The outcomes with the values put in, and the position among them of each old one."""
    builder = SpaceBuilder()
    places = [builder.add(_outcome(x, by)) for x in space]
    return builder.space(space.axes), places


def _outcome(x: Outcome, by: Substitution) -> Outcome:
    if by.values.keys().isdisjoint(symbols_in([x])):
        return x
    if isinstance(x, (tuple, frozenset)):
        parts = [_outcome(part, by) for part in x]
        return type(x)(*parts) if hasattr(x, "_fields") else type(x)(parts)
    if not isinstance(x, Basic):
        return x._subs_by(by)
    value = x.subs({s: to_sympy(w) for s, w in by.values.items()}, simultaneous=True)
    if value.has(S.NaN, S.ComplexInfinity):
        raise SpaceError(f"the outcome {x} has no value at {by}: choose other values")
    return int(value) if value.is_Integer else value


def conflict(space: Space, i: int, j: int, by: Substitution, what: str) -> SpaceError:
    """The error for two outcomes that become one and cannot be merged."""
    first, second = (label_text(space[k], inner=True) for k in (i, j))
    return SpaceError(
        f"the outcomes {first} and {second} are the same at {by}, but have different {what}: "
        "choose values that keep them apart"
    )
