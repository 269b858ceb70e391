"""sympy's ``solve``, ``simplify``, ``factor`` and ``diff``, for whatever the prompt produces."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy

from exactprob.core.channels import Kernel
from exactprob.core.weighted import Weighted
from exactprob.display.displayable import Displayable
from exactprob.errors import UsageError
from exactprob.notation.expressions import WeightReader
from exactprob.weights.scalars.expressions.to_sympy import to_sympy


def _read(x: Any) -> Any:
    """An argument for sympy. Text is parsed as a weight is, where sympy would evaluate it."""
    if isinstance(x, (list, tuple, set)):
        return type(x)(map(_read, x))
    return to_sympy(WeightReader().weight(x)) if isinstance(x, (str, float, Displayable)) else x


def _each(f: Callable[[Any], Any], x: Any) -> Any:
    """A function of a formula, or of each one in a collection. Weights by outcome give a dict."""
    if isinstance(x, (Weighted, Kernel, dict)):
        return {key: _each(f, w) for key, w in x.items()}
    if isinstance(x, (list, tuple)):
        return [_each(f, part) for part in x]
    x = sympy.piecewise_fold(x) if isinstance(x, sympy.Expr) else _read(x)
    if isinstance(x, sympy.Piecewise):  # a side condition stays as it is, around the whole
        return sympy.Piecewise(*((f(part), where) for part, where in x.args))
    return f(x)


def simplify(x: Any, **options: Any) -> Any:
    """A shorter form of a formula, or a dict with one for each weight of a value."""
    return _each(lambda w: sympy.simplify(w, **options), x)


def factor(x: Any, *symbols: Any, **options: Any) -> Any:
    """A formula as a product, or a dict with one for each weight of a value."""
    return _each(lambda w: sympy.factor(w, *_read(symbols), **options), x)


def diff(x: Any, *symbols: Any, **options: Any) -> Any:
    """The derivative of a formula, or a dict with that of each weight of a value."""
    return _each(lambda w: sympy.diff(w, *_read(symbols), **options), x)


def solve(equations: Any, *symbols: Any, **options: Any) -> Any:
    """Where a formula is 0, or where ``Eq(a, b)``, an inequality or a list of these holds."""
    several = isinstance(equations, (list, tuple, set))
    for equation in equations if several else [equations]:
        if isinstance(equation, bool):
            raise UsageError(
                f"a == b compares at once, and here gave {equation}: "
                "write solve(Eq(a, b), p) or solve(a - b, p)"
            )
        if isinstance(equation, (Weighted, Kernel)):
            raise UsageError("solve takes one weight at a time, as in solve(omega['H'] - 1/2, p)")
    return sympy.solve(_read(equations), *_read(symbols), **options)
