"""Entries at a symbolic count, as sympy expressions."""

from __future__ import annotations

from math import gcd

import sympy
from sympy import Expr, Poly

from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import is_rational
from exactprob.weights.series import Series, divided, multiplied

VARIABLE = sympy.Dummy("generating variable")  # a name that no user's symbol has

_WHAT = "this closed form"


def from_on(k: Expr, least: int, formula: Expr) -> Expr:
    """A formula for the k from ``least`` on, and 0 before."""
    return sympy.Piecewise((formula, k >= least), (0, True))


def rational_formula(above: Series, below: Series, k: Expr, cumulative: bool) -> Expr | None:
    """The coefficient of z^k in N / D, or the sum up to it, if the roots of D are known.

    Where D is a polynomial in z^d, there is one formula for each remainder of k by d.

    >>> rational_formula([1], [1, -2, 1], sympy.Symbol("k", positive=True), False)
    k + 1
    """
    d = gcd(*(j for j, c in enumerate(below) if c)) or 1
    limits.check("degree", 100 * d + 20 * len(above), _WHAT)
    below = below[::d]
    if cumulative:  # 1 / (1 - z) is (1 + z + ... + z^(d-1)) / (1 - z^d)
        above = multiplied(above, [ONE] * d, len(above) + d - 1)
        below = multiplied(below, [ONE, -ONE], len(below) + 1)
    remainders = [r for r in range(d) if any(above[r::d])]
    formulas = [_coefficient(above[r::d], below, (k - r) / d) for r in remainders]
    if d == 1 or None in formulas:
        return None if None in formulas else formulas[0]
    tests = (sympy.Eq(k % d, r) for r in remainders)
    return sympy.Piecewise(*zip(formulas, tests, strict=True), (0, True))


def _coefficient(above: Series, below: Series, k: Expr) -> Expr | None:
    """But for the first few k, it is the sum of the residues of G(1/x) x^(k-1) at the x ≠ 0."""
    cost = 200 if all(map(is_rational, [*above, *below])) else 1500
    limits.check("degree", cost * len(below), _WHAT)
    upper, lower = (Poly(list(map(to_sympy, p)), VARIABLE) for p in (above, below))
    roots = sympy.roots(lower, cubics=False, quartics=False)
    if sum(roots.values()) < lower.degree():
        return None
    exponent, start = k + len(below) - len(above) - 1, max(len(above) - len(below) + 1, 0)
    residues = (_residue(upper.as_expr() / lower.LC(), roots, root, exponent) for root in roots)
    early = enumerate(divided(above, below, start))
    cases = [(to_sympy(w), sympy.Eq(k, j)) for j, w in early if w]
    return sympy.Piecewise((sympy.Add(*residues), k >= start), *cases, (0, True))


def _residue(upper: Expr, roots: dict[Expr, int], root: Expr, exponent: Expr) -> Expr:
    """That of ``x^exponent upper(x) / Π (x - r)^roots[r]`` at one root, by Leibniz's rule."""
    x, order = VARIABLE, roots[root] - 1
    regular = upper / sympy.prod((x - other) ** m for other, m in roots.items() if other != root)

    def term(j: int) -> Expr:
        taylor = regular.diff(x, order - j).subs(x, root) / sympy.factorial(order - j)
        chosen = sympy.ff(exponent, j) / sympy.factorial(j)
        return sympy.factor(sympy.radsimp(taylor, symbolic=False)) * chosen * root ** (exponent - j)

    return sympy.Add(*map(term, range(order + 1)))
