"""Sympy expressions as JSON trees such as ``["Add", 1, ["Symbol", "p"]]``.

A tree is rebuilt from a fixed list of constructors, with evaluation off, so it comes back term for
term. The symbols of a file are declared once, in a table.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import sympy
from sympy import Basic, Dummy, Symbol
from sympy.core.function import AppliedUndef, FunctionClass
from sympy.functions.elementary.piecewise import ExprCondPair

from exactprob.display.text import expression_text
from exactprob.errors import ParseError, UsageError, WeightError, ZeroProbabilityError
from exactprob.learning.dirichlet.beta_functions import BetaCdf, BetaQuantile
from exactprob.notation.expressions import CONSTANTS, FUNCTIONS
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import Scalar, integer_text
from exactprob.weights.numbers.literals import plain_number
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.logarithms import LogRatio, WeightedLog
from exactprob.weights.scalars.expressions.long_roots import LongRoot
from exactprob.weights.scalars.expressions.root_powers import PowerGap, PowerSum
from exactprob.weights.scalars.expressions.to_sympy import LongExponent, to_sympy
from exactprob.weights.scalars.operations import rational

T = TypeVar("T")

LARGEST_NUMBER = 2**53  # what every reader of JSON holds exactly

_RATIONAL = re.compile(r"-?[0-9]+(?:[/.][0-9]+)?")
_CONSTANTS = CONSTANTS | {n: getattr(sympy, n) for n in ("E", "I", "oo", "true", "false")}
_CONSTANTS["-oo"] = -sympy.oo
_CONSTANT_NAMES = {type(constant): name for name, constant in _CONSTANTS.items()}
# Not the polynomial families or number sequences, whose cost no limit on arguments bounds.
_FAMILIES = re.compile(r"elementary|factorials|(gamma|beta|error)_functions|bessel")
_EVALUATING = [
    *(sympy.Add, sympy.Mul, sympy.Pow, sympy.Mod, sympy.Derivative, WeightedLog, LogRatio),
    *(sympy.Eq, sympy.Ne, sympy.Ge, sympy.Gt, sympy.Le, sympy.Lt, sympy.And, sympy.Or, sympy.Not),
    *(PowerSum, PowerGap, BetaCdf, BetaQuantile, LongRoot),
    *FUNCTIONS.values(),
    *(
        f
        for f in vars(sympy.functions).values()
        if isinstance(f, FunctionClass) and _FAMILIES.search(f.__module__)
    ),
]
_BINDERS = (
    sympy.Sum,
    sympy.Product,
    sympy.Integral,
)  # only with symbols, or a sign needs them done
_INERT = [*_BINDERS, ExprCondPair, sympy.Tuple, sympy.Indexed, sympy.IndexedBase]
_CONSTRUCTORS: dict[str, Callable[..., Basic]] = {
    **{kind.__name__: partial(kind, evaluate=False) for kind in _EVALUATING},
    **{kind.__name__: kind for kind in _INERT},
}


def expect(found: Any, kind: type[T]) -> T:
    """A piece of a file, once it is known to be of the kind that belongs there."""
    if type(found) is not kind:
        raise ParseError(f"expected {kind.__name__}, not {found!r:.60}")
    return found


def number_json(numerator: Scalar, denominator: Scalar) -> int | str:
    """A rational: a JSON number if it is a short integer, and otherwise text."""
    if denominator != 1:
        return f"{integer_text(numerator)}/{integer_text(denominator)}"
    return int(numerator) if abs(numerator) <= LARGEST_NUMBER else integer_text(numerator)


def number_from(found: Any) -> Scalar:
    """The rational that ``number_json`` wrote."""
    if type(found) is int:
        return rational(found)
    number = plain_number(found) if type(found) is str and _RATIONAL.fullmatch(found) else None
    if number is None:
        raise ParseError(f'expected a number such as 3 or "3/5", not {found!r:.60}')
    return number


class TreeWriter:
    """Writes expressions, and collects the ``table`` of their symbols."""

    def __init__(self) -> None:
        self.table: dict[str, Any] = {}
        self._keys: dict[Symbol, str] = {}

    def tree(self, e: Basic, depth: int = 0) -> Any:
        """The JSON for an expression."""
        kind = type(e)
        if e.is_Rational:
            return number_json(e.p, e.q)
        if kind in (Symbol, Dummy):
            return ["Symbol", self._keys.get(e) or self._declare(e)]
        if kind is LongExponent:
            return ["Exponent", e.name]
        if kind in _CONSTANT_NAMES:
            return [_CONSTANT_NAMES[kind]]
        limits.check("nesting", depth, "this expression")
        args = [self.tree(arg, depth + 1) for arg in e.args]
        if isinstance(e, AppliedUndef):
            head, build = ["Function", e.name, _facts(kind._kwargs)], _function
            same = build(*head[1:]) == kind
        else:
            head = [kind.__name__]
            same = kind in (sympy.Add, sympy.Mul, sympy.Pow) or (
                kind.__name__ in _CONSTRUCTORS and _CONSTRUCTORS[kind.__name__](*e.args) == e
            )
        if not same or _is_undone(e):
            raise UsageError(
                f"{expression_text(e):.80} cannot be saved: the format has no such "
                f"{kind.__name__}. Put a symbol or an exact number in its place"
            )
        return head + args

    def _declare(self, symbol: Symbol) -> str:
        key = symbol.name
        while key in self.table or not key:
            key += f"#{len(self.table)}"
        self.table[key] = {"name": symbol.name, "assumptions": _facts(symbol._assumptions_orig)}
        if type(symbol) is Dummy:
            self.table[key]["dummy"] = symbol.dummy_index
        self._keys[symbol] = key
        return str(key)


class TreeReader:
    """Reads the expressions of a file with this table of symbols."""

    def __init__(self, table: Any) -> None:
        self._symbols = {key: _symbol(entry) for key, entry in expect(table, dict).items()}

    def expression(self, tree: Any, depth: int = 0) -> Basic:
        """The expression that was written, term for term."""
        if type(tree) is not list:
            return to_sympy(number_from(tree))
        name, *args = tree
        if name == "Symbol":
            return self._symbols[args[0]]
        if name == "Exponent" and args[0].isascii() and args[0].isdigit():
            return LongExponent(args[0])
        if name in _CONSTANTS and not args:
            return _CONSTANTS[name]
        limits.check("nesting", depth, "this expression")
        if name == "Function":
            build, args = _function(args[0], args[1]), args[2:]
        elif name in _CONSTRUCTORS:
            build = _CONSTRUCTORS[name]
        else:
            raise ParseError(f"{name!r:.60} is no function of the format")
        return _checked(build(*[self.expression(arg, depth + 1) for arg in args]))


def _is_undone(e: Basic) -> bool:
    return isinstance(e, _BINDERS) and not e.free_symbols


def _checked(e: Basic) -> Basic:
    """An expression, unless it is a number that sympy would later try in vain to write out."""
    if _is_undone(e):
        raise ParseError(f"a {type(e).__name__} without symbols is to be given as its value")
    if (e.is_Pow or e.is_Function) and getattr(e, "is_number", False):
        with suppress(WeightError, ZeroProbabilityError):  # it need not be a weight
            to_sympy(Evaluator(Ledger()).expression(e))
    return e


def _facts(assumptions: Any) -> dict[str, bool]:
    """Assumptions, without the one that every symbol has."""
    stated = sorted(expect(assumptions, dict).items())
    return {
        fact: expect(holds, bool)
        for fact, holds in stated
        if holds is not None and (fact, holds) != ("commutative", True)
    }


def _symbol(entry: Any) -> Symbol:
    name, facts = expect(entry["name"], str), _facts(entry["assumptions"])
    if "dummy" in entry:
        return Dummy(name, dummy_index=expect(entry["dummy"], int), **facts)
    return Symbol(name, **facts)


def _function(name: Any, assumptions: Any) -> Any:
    return sympy.Function(expect(name, str), **_facts(assumptions))
