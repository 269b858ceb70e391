"""Put values in for symbols, checking the side conditions first."""

from __future__ import annotations

from collections.abc import Mapping

import sympy
from sympy import Symbol
from sympy.core.relational import Relational

from exactprob.errors import WeightError, ZeroProbabilityError
from exactprob.weights.conditions.ledger import (
    NONNEGATIVE,
    NONZERO,
    Conditions,
    Fact,
    Ledger,
    Premise,
)
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.divisors import plain_numerator, unscaled
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.to_sympy import Writer, to_display
from exactprob.weights.scalars.implications import needed_nonnegative, needed_nonzero
from exactprob.weights.scalars.operations import divide, is_constant
from exactprob.weights.scalars.signs import is_evidently_negative


class Substitution:
    """Values for some symbols. ``given`` holds the conditions that the values themselves bring."""

    def __init__(self, values: Mapping[Symbol, Scalar], given: Conditions) -> None:
        self.values, self.given = values, given

    def under(self, conditions: Conditions) -> Evaluator:
        """Check conditions, and return an evaluator whose ledger holds what remains of them."""
        ledger = Ledger(self.given)
        evaluator = Evaluator(ledger, self.values)
        for symbol in conditions.symbols.values():
            if symbol in self.values:
                self._check_declared(symbol, ledger)
            else:
                evaluator.symbol(symbol)
        for fact in conditions.facts():
            relation, w = fact
            if evaluator.recheck(w):
                continue
            value = evaluator.substituted(w)
            if type(fact) is Premise:
                ledger.require(value)
            if not (
                ledger.assume(NONZERO, value)
                if relation == NONZERO
                else assume_nonnegative(value, ledger)
            ):
                raise self._failure(fact, value)
        return evaluator

    def _failure(self, fact: Fact, value: Scalar) -> WeightError | ZeroProbabilityError:
        relation, w = fact
        if whole := wholeness(relation, to_display(w)):
            return (WeightError if relation == NONNEGATIVE else ZeroProbabilityError)(
                f"the result assumes that {whole[0]} {whole[1]}, which fails at {self}. "
                "Choose other values"
            )
        if relation == NONNEGATIVE:
            return WeightError(
                f"the result assumes {_short(w)} >= 0, but at {self} that is negative "
                f"({_short(value)}). Choose values that keep every weight at least 0"
            )
        why = "the formula does not hold" if type(fact) is Premise else "the evidence is impossible"
        return ZeroProbabilityError(
            f"the result assumes {_short(plain_numerator(w))} != 0, which fails at {self}: "
            f"{why} there. Choose other values"
        )

    def _check_declared(self, symbol: Symbol, ledger: Ledger) -> None:
        """sympy may already have simplified with a symbol's assumptions, so they must hold."""
        declared = dict(symbol._assumptions_orig)
        declared.pop("commutative", None)
        if not declared:
            return
        value = self.values[symbol]
        verdict = _carry(declared, value, ledger)
        if not verdict:
            fault = "is not known to keep" if verdict is None else "breaks"
            raise WeightError(
                f"{symbol} was declared with {declared}, which {_short(value)} {fault}: "
                "give another value, or declare the symbol without assumptions"
            )

    def __str__(self) -> str:
        return ", ".join(f"{symbol} = {_short(w)}" for symbol, w in self.values.items())


def _carry(declared: Mapping[str, bool], w: Scalar, ledger: Ledger) -> bool | None:
    """Record that ``w`` is as declared. False if it is not, and None if no condition can say so."""
    kind, written = sympy.Dummy(**{"real": True, **declared}), to_display(w)
    carried = {"real": True}
    for name, side in ("nonnegative", 1), ("nonpositive", -1):
        if getattr(kind, f"is_{name}"):
            carried[name] = True
            if not assume_nonnegative(side * w, ledger):
                return False
    if kind.is_zero is False:
        carried["zero"] = False
        if not ledger.assume(NONZERO, w):
            return False
    for name, whole in ("integer", w), ("even", divide(w, 2)), ("odd", divide(w - 1, 2)):
        holds = getattr(kind, f"is_{name}")
        if holds is None or getattr(sympy.Dummy(**carried), f"is_{name}") is holds:
            continue
        carried[name] = holds
        shown = getattr(written, f"is_{name}")
        if shown is None:
            gap = Evaluator(ledger).call(sympy.floor, [whole]) - whole
            if not ledger.assume(NONNEGATIVE if holds else NONZERO, gap):
                return False
        elif shown is not holds:
            return False
    implied = sympy.Dummy(**carried)
    for name, holds in declared.items():
        if getattr(implied, f"is_{name}", None) is not holds:
            shown = getattr(written, f"is_{name}", None)
            if shown is not holds:
                return None if shown is None else False
    return True


def substituted(weights: Vector, evaluator: Evaluator) -> Vector:
    """A vector with values put in for its symbols."""
    if weights.integral:
        return weights
    entries = {i: evaluator.substituted(w) for i, w in weights.entries.items()}
    return Vector.of(entries, evaluator.divisor(evaluator.substituted(weights.divisor)))


def assume_nonnegative(w: Scalar, ledger: Ledger) -> bool:
    """Record ``w >= 0``, or return False where that is plainly untrue."""
    return ledger.assume(NONNEGATIVE, w) and (is_constant(w) or not is_evidently_negative(w))


def relations(conditions: Conditions) -> tuple[Relational, ...]:
    """The facts that are not evident and that no others imply, as sympy relations."""
    facts = conditions.facts()
    nonnegative = [w for relation, w in facts if relation == NONNEGATIVE]
    nonzero = [w for relation, w in facts if relation == NONZERO]
    needed = {Fact(NONNEGATIVE, w) for w in needed_nonnegative(nonnegative)}
    needed |= {Fact(NONZERO, w) for w in needed_nonzero(nonzero, nonnegative)}
    writer = Writer(display=True)
    written = (
        sympy.Ne(writer.scalar(plain_numerator(w)), 0, evaluate=False)
        if relation == NONZERO
        else sympy.Ge(writer.scalar(unscaled(w)), 0, evaluate=False)
        for relation, w in facts
        if Fact(relation, w) in needed
    )
    return tuple(dict.fromkeys(written))


def wholeness(relation: str, gap: sympy.Expr) -> tuple[sympy.Expr, str] | None:
    """n and what is said of it, where ``floor(n) - n`` or a multiple is ≥ 0, or is not 0."""
    for rounded in gap.atoms(sympy.floor):
        [n] = rounded.args
        if gap.free_symbols != n.free_symbols:
            continue
        times = sympy.cancel(gap / (rounded - n))
        if times.is_Rational and relation == NONZERO:
            return n, "is not a whole number"
        if times.is_Rational and times > 0 and relation == NONNEGATIVE:
            return n, "is a whole number"
    return None


def _short(w: Scalar) -> str:
    try:
        text = str(to_display(w))
    except ValueError:  # an integer past Python's limit on digits
        return "a very long value"
    return text if len(text) <= 200 else f"{text[:200]}..."
