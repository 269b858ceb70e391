"""Turn what a user gives as a polynomial (a dict, a number, text, sympy) into a shape."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sympy import Expr

from exactprob.core.reading import short_text
from exactprob.errors import SpaceError, UsageError
from exactprob.notation.expressions import WeightReader
from exactprob.poly.functors.sets import finite_set
from exactprob.poly.functors.shapes import Numbered, Shape, Table
from exactprob.spaces.space import Space
from exactprob.weights.numbers.literals import is_natural
from exactprob.weights.scalars.generating_polynomials import counts_of


def read_shape(form: Any) -> Shape:
    """The shape that a value describes. Text is parsed, never evaluated."""
    if is_natural(form):
        return Numbered({0: int(form)})
    if isinstance(form, Mapping):
        positions = Space.of(list(form))
        if len(positions) < len(form):
            raise SpaceError("two positions of the polynomial have the same label: keep one")
        return Table(positions, [finite_set(row) for row in form.values()])
    if not isinstance(form, (str, Expr)):
        raise UsageError(
            f"{form!r:.80} is not a polynomial: write y**2 + 1, give a dict of positions and "
            "their directions, or for a set A use constant(A) or linear(A). For ◁ of maps "
            "use stacked(p, f)"
        )
    value = WeightReader().weight(form)
    counts = counts_of(value)
    if counts is None:
        raise UsageError(
            f"{short_text(value)} is not a polynomial functor: "
            "use the variable y, with coefficients and exponents that are whole numbers from 0"
        )
    return Numbered(counts)
