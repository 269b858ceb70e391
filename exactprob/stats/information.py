"""Entropy, and how the axes of a joint distribution depend on each other."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from sympy import Expr

from exactprob.errors import SpaceError
from exactprob.notation.expressions import WeightReader
from exactprob.spaces.axes import Group
from exactprob.spaces.states import State
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import Conditions, Ledger
from exactprob.weights.linear.vectors import Entries, Places
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.expressions.logarithms import log_sum


def entropy(state: State, base: object, given: Group) -> Expr:
    """Shannon's entropy of the other axes, once the ``given`` ones are known."""
    scalars = state.weights.scalars()
    below = dict.fromkeys(scalars, ONE)
    if given != ():
        places = state.space.project(state.space.axis_numbers(given))[1]
        marginal = state.weights.reindexed(places)
        below = {i: marginal.at(places[i]) for i in scalars}
    terms = ((w, w, below[i]) for i, w in scalars.items())
    unit, conditions = log_base(base, state.conditions)
    return guarded(-log_sum(terms, unit), conditions)


def is_independent(
    state: State, a: Group | None, b: Group | None, given: Group, identically: bool = False
) -> bool:
    """Whether P(x,y,z) P(z) = P(x,z) P(y,z) everywhere."""
    # Where the cells with weight agree, they leave no weight for the other cells to lack.
    ledger, undecided = Ledger(state.conditions), []
    for joint, z, apart in _cells(state, a, b, given):
        found = certain_sign(gap := joint * z - apart, ledger)
        if found or (found is None and identically):
            return False
        if found is None:
            undecided.append(gap)
    if undecided:
        remedy = ", or pass identically=True to ask about all values at once"
        raise depends("independence", undecided, remedy)
    return True


def mutual_information(
    state: State, a: Group | None, b: Group | None, given: Group, base: object
) -> Expr:
    """``Σ P(x,y,z) log(P(x,y,z) P(z) / (P(x,z) P(y,z)))``."""
    terms = ((w, w * z, apart) for w, z, apart in _cells(state, a, b, given))
    if state.weights.integral and not is_independent(state, a, b, given):
        # The same as four entropies, which have far fewer long numbers to factor.
        tables = zip((1, 1, -1, -1), _tables(state, a, b, given), strict=True)
        terms = ((side * w, w, ONE) for side, (_, table) in tables for w in table.values())
    unit, conditions = log_base(base, state.conditions)
    return guarded(log_sum(terms, unit), conditions)


def _cells(
    state: State, a: Group | None, b: Group | None, given: Group
) -> Iterator[tuple[Scalar, Scalar, Scalar]]:
    """For each (x, y, z) with weight, the probabilities P(x,y,z), P(z) and P(x,z) P(y,z)."""
    tables = _tables(state, a, b, given)
    for i in {tables[0][0][i]: i for i in state.weights.entries}.values():
        joint, z, xz, yz = (table[places[i]] for places, table in tables)
        yield joint, z, xz * yz


def _tables(
    state: State, a: Group | None, b: Group | None, given: Group
) -> list[tuple[Places, Entries]]:
    """The marginals on (x, y, z), z, (x, z) and (y, z), with each outcome's place in them."""
    space = state.space
    known = space.axis_numbers(given)
    free = [axis for axis in range(space.width()) if axis not in known]
    if a is None and b is None and len(free) > 2:
        raise SpaceError(f"of the {len(free)} axes, say which two are meant, as in (0, 1)")
    if a is None:
        a, b = (free[:1], None) if b is None else (b, None)
    first = space.axis_numbers(a)
    second = [k for k in free if k not in first] if b is None else space.axis_numbers(b)
    if not first or not second:
        raise SpaceError("two axes are needed to compare: give a joint distribution")
    space.axis_numbers(first + second + known)  # no axis may serve twice
    tables = []
    for axes in first + second + known, known, first + known, second + known:
        places = space.project(axes)[1]
        tables.append((places, state.weights.reindexed(places).scalars()))
    return tables


def log_base(base: Any, conditions: Conditions) -> tuple[Scalar | None, Conditions]:
    """The base of a logarithm as a scalar, or None for e, and the conditions with its own."""
    reader = WeightReader(conditions)
    return None if base is None or base == "e" else reader.weight(base), reader.ledger.close()
