"""Weights as text: ``1/3``, ``12.5%``, ``1 - p``, ``p^h (1-p)^t``, ``exp(-x)``."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import sympy
from sympy import Symbol

from exactprob.errors import ExactProbError, did_you_mean
from exactprob.notation.scanner import Scanner
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, Ledger
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.numbers.literals import DECIMAL, decimal_value, plain_number
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.operations import rational

_NUMBER = re.compile(DECIMAL)
NAME = re.compile(r"[^\W\d]\w*")
_NAME = re.compile(rf"({NAME.pattern})(\()?|`((?:[^`]|``)+)`(\()?")
_TIMES = re.compile(r"\*(?!\*)|[·×]")
_JUXTAPOSED = re.compile(r"[^\W\d]|[(`]")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NOT_FINITE = {"nan", "inf", "infinity", "oo", "zoo"}

FUNCTIONS = {
    name: getattr(sympy, name)
    for name in (  # noqa: SIM905
        "exp log Abs Max Min sign floor ceiling sin cos tan asin acos atan sinh cosh tanh erf "
        "erfc gamma loggamma polygamma beta factorial binomial RisingFactorial FallingFactorial "
        "harmonic zeta KroneckerDelta"
    ).split()
} | {"ln": sympy.log, "abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min}
CONSTANTS = {name: getattr(sympy, name) for name in ("pi", "EulerGamma", "GoldenRatio", "Catalan")}


class WeightReader(Evaluator):
    """Turns anything that a user may give as a weight into a scalar.

    A name in text is a plain symbol, unless ``symbols`` has one of that name.
    """

    def __init__(self, inherited: Conditions = ALWAYS, symbols: Iterable[Symbol] = ()) -> None:
        super().__init__(Ledger(inherited))
        self._named = {symbol.name: symbol for symbol in symbols}

    def weight(self, value: Any) -> Scalar:
        """The scalar for a number, text or a sympy expression. Its sign is not checked."""
        if not isinstance(value, str):
            return self.value(value)
        number = plain_number(value)
        if number is not None:
            return number
        scanner = Scanner(value)
        result = self.sum(scanner)
        if not scanner.done:
            hint = " (write decimals with a point)" if scanner.sees(",") else ""
            raise scanner.error(f"expected an operator{hint}")
        return result

    def sum(self, scanner: Scanner) -> Scalar:
        """Read terms joined by + and -."""
        terms = [self.product(scanner)]
        while scanner.sees("+", "-", "−"):
            scanner.take("+")
            terms.append(self.product(scanner))
        return self.added(terms)

    def product(self, scanner: Scanner) -> Scalar:
        """Read factors joined by *, / or nothing at all."""
        factors, divided = [self._signed(scanner)], False
        while True:
            if scanner.take("/"):
                factors.append(self.quotient(factors.pop(), self._signed(scanner)))
                divided = True
            elif scanner.match(_TIMES):
                if scanner.sees("|"):
                    break
                factors.append(self._signed(scanner))
                divided = False
            elif _JUXTAPOSED.match(scanner.text, scanner.position):
                if divided:
                    raise scanner.error("a/b c is ambiguous: write a/b*c or a/(b c),")
                factors.append(self._power(scanner))
            else:
                break
        return factors[0] if len(factors) == 1 else self.multiplied(factors)

    def _signed(self, scanner: Scanner) -> Scalar:
        if scanner.take("-", "−"):
            with scanner.nested():
                return -self._signed(scanner)
        scanner.take("+")
        return self._power(scanner)

    def _power(self, scanner: Scanner) -> Scalar:
        base = self._atom_of(scanner)
        if scanner.take("**", "^"):
            with scanner.nested():
                return self.raised(base, self._signed(scanner))
        return base

    def _atom_of(self, scanner: Scanner) -> Scalar:
        if number := scanner.match(_NUMBER):
            value = self.counted(decimal_value(number[0]))
            return value * rational(1, 100) if scanner.take("%") else value
        if scanner.take("("):
            with scanner.nested():
                value = self.sum(scanner)
            scanner.expect(")")
            return value
        found = scanner.match(_NAME)
        if found is None:
            raise scanner.error("expected a number, a name or '('")
        name = found[1] or found[3].replace("``", "`")
        if found[1] and (name.lower() in NOT_FINITE or not name.isidentifier()):
            superscript = set(name) & set(_SUPERSCRIPTS)
            raise scanner.error(f"{name} is not a finite weight" + " (use ^)" * bool(superscript))
        if found[2] and name not in {*FUNCTIONS, *CONSTANTS, "sqrt"}:
            scanner.position = found.end(1)
            if len(name) > 1 or name in "fg":  # but p(1-p) is a product, as on paper
                hint = did_you_mean(name, [*FUNCTIONS, "sqrt"])
                raise scanner.error(f"{name} is no known function.{hint} For a product, write *")
            return self.symbol(self._named.get(name) or Symbol(name))
        if not (found[2] or found[4]):
            return self.symbol(self._named.get(name) or Symbol(name))
        with scanner.nested():
            args = [] if scanner.sees(")") else [self.sum(scanner)]
            while scanner.take(","):
                args.append(self.sum(scanner))
        scanner.expect(")")
        if found[4]:
            return self.call(sympy.Function(name), args)
        return self._applied(name, args, scanner)

    def _applied(self, name: str, args: list[Scalar], scanner: Scanner) -> Scalar:
        if name == "sqrt" and len(args) == 1:
            return self.raised(args[0], rational(1, 2))
        if name in CONSTANTS and not args:
            return self.expression(CONSTANTS[name])
        if name in FUNCTIONS:
            try:
                return self.call(FUNCTIONS[name], args)
            except ExactProbError:
                raise
            except (TypeError, ValueError) as error:
                raise scanner.error(f"{name} cannot take these arguments ({error})") from None
        raise scanner.error(f"{name} cannot take {len(args)} arguments")
