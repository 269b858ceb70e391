"""Formulas and conditions, written as text and as LaTeX at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import groupby

from exactprob.display.latex.measuring import width
from exactprob.display.views import Tex
from exactprob.prover.algebra.formulas import (
    MINUS_ONE,
    ONE,
    Definition,
    Fact,
    Formula,
    Op,
    plus,
    times,
)
from exactprob.prover.algebra.indices import Index, Indices
from exactprob.prover.verdicts import notation
from exactprob.prover.verdicts.expressions import Expression
from exactprob.prover.verdicts.naming import COMMAS, Names, named, naming, numbered
from exactprob.prover.verdicts.totals import Totals
from exactprob.weights.numbers.integers import integer_text

__all__ = ["Names", "Writer", "named"]

_WIDEST_FRACTION, _WIDEST_EXPONENT = 22, 14  # in ems: neither can break across lines

# How tightly a formula holds together. A binder reaches to the end of its product.
_LOOSE, _TERMS, _BINDER, _FACTORS, _POWER, _CLOSED = range(6)

_LAST = {Op.SAME: 1, Op.NONZERO: 1, Op.NONNEGATIVE: 1, Op.LOG: 2}  # among factors, before a Σ
_SPACED = Tex(r"\,", " ")


def _at_least(least: int, text: Tex, strength: int) -> Tex:
    """A formula, in brackets if it holds together less tightly than asked."""
    return text if strength >= least else text.bracketed(2 * _WIDEST_FRACTION)


def _fenced(left: str, text: Tex, right: str) -> Tex:
    """Between two marks, which are larger around a binder or a fraction."""
    tall = any(sign in text.source for sign in (r"\sum", r"\prod", r"\frac"))
    latex = rf"\bigl{left}%s\bigr{right}" if tall else f"{left}%s{right}"
    return Tex(latex, f"{left}%s{right}").filled(text)


class Writer:
    """Writes formulas, with names for variables that avoid those of the givens.

    A total that is divided by is written by its name. ``met`` has the sums that were.
    """

    def __init__(
        self,
        taken: Iterable[str],
        tick: Callable[[], None],
        called: Mapping[Definition, Expression] | None = None,
    ) -> None:
        self._taken, self._tick = set(taken), tick
        self._letter = next(letter for letter in [*"ZNTS", "total"] if letter not in self._taken)
        self._numbers: dict[Definition, int] = {}
        self.totals = Totals(called or {})
        self.met: dict[Expression, tuple[Formula, Names]] = {}

    def naming(self, variables: Iterable[Index], names: Names) -> Names:
        """Names for more variables: x, x′, ... for those in X."""
        return naming(variables, names, self._taken)

    def formula(self, formula: Formula, names: Names, least: int = _LOOSE) -> Tex:
        """A formula, in brackets if it holds together less tightly than asked."""
        self._tick()
        return _at_least(least, *self._formula(formula, names))

    def spelled(self, formula: Formula, names: Names) -> Tex:
        """A formula, written out even if it is a sum with a name."""
        return self._binder(formula, names)[0] if formula.binds else self.formula(formula, names)

    def term(self, term: Expression, names: Names) -> Tex:
        """A part of the claim's term."""
        return notation.written(term, self._taken, names)

    def fact(self, fact: Fact, names: Names, rows: bool = True) -> Tex:
        """A condition. One that has some of the named variables in it is about their row."""
        free = fact.formula.free.union(*(premise.free for premise in fact.premises))
        variables = tuple(v for v in fact.variables if v in free)
        row = {v: name for v, name in names.items() if v in free}
        names = self.naming(variables, row)
        text = self.relation(fact.formula, names, fact.nonzero)
        if variables:
            text = Tex(r"%s \text{ for all } %s", "%s for all %s").filled(
                text, self.indices(variables, names)
            )
        if fact.premises:
            premises = Tex(r" \text{ and } ", " and ").join(
                self.relation(p, names) for p in fact.premises
            )
            text = Tex(r"%s \text{ where } %s", "%s where %s").filled(text, premises)
        if row and rows:
            at = self.indices(tuple(row), row)
            text = Tex(r"%s, \text{ in the row for } %s", "%s, in the row for %s").filled(text, at)
        return text

    def indices(self, indices: Indices, names: Names) -> Tex:
        """Indices with commas between them."""
        return COMMAS.join(self._index(index, names) for index in indices)

    def relation(self, formula: Formula, names: Names, nonzero: bool = True) -> Tex:
        """That a formula is not zero, or else that it is not negative."""
        if formula.op is Op.SAME:
            return Tex(" = ").join(self._index(index, names) for index in formula.indices)
        sign = Tex(r"%s \neq 0", "%s ≠ 0") if nonzero else Tex(r"%s \geq 0", "%s ≥ 0")
        return sign.filled(self.formula(formula, names))

    def _index(self, index: Index, names: Names) -> Tex:
        if index.function:
            return self.applied(named(index.name), names, index.arguments)
        return names.get(index) or named(index.name)

    def applied(self, head: Tex, names: Names, *groups: Indices) -> Tex:
        """``head(x, y)(z)``, with brackets for each group of indices that is not empty."""
        for group in filter(None, groups):
            head = Tex("%s(%s)").filled(head, self.indices(group, names))
        return head

    def _formula(self, formula: Formula, names: Names) -> tuple[Tex, int]:
        op, operands, indices = formula.op, formula.operands, formula.indices
        if op is Op.ENTRY and not formula.data.name:  # the count of x in a draw φ is φ(x)
            return self.applied(self._index(indices[0], names), names, indices[1:]), _CLOSED
        if op is Op.ENTRY:
            inputs, name = formula.data.inputs, named(formula.data.name)
            return self.applied(name, names, indices[:inputs], indices[inputs:]), _CLOSED
        if op in (Op.NAMED, Op.SUM, Op.PRODUCT) and (called := self.totals.name(formula)):
            if formula.binds:
                self.met.setdefault(called, (formula, names))
            closed = notation.strength(called) == notation.CLOSED
            return self.term(called, names), _CLOSED if closed else _LOOSE
        if op is Op.NAMED:
            n = self._numbers.setdefault(formula.data, len(self._numbers) + 1)
            return self.applied(numbered(self._letter, n), names, indices), _CLOSED
        if op in (Op.SAME, Op.NONZERO):
            return _fenced("[", self.relation((*operands, formula)[0], names), "]"), _CLOSED
        if op is Op.NONNEGATIVE:
            return Tex("[%s]").filled(self.relation(operands[0], names, False)), _CLOSED
        if op is Op.ABSOLUTE:
            return _fenced("|", self.formula(operands[0], names), "|"), _CLOSED
        if op is Op.LOG:
            inner = self.formula(operands[0], names).bracketed(2 * _WIDEST_FRACTION)
            return Tex(r"\log%s", "log%s").filled(inner), _CLOSED
        if op is Op.PLUS:
            return self._terms(operands, names), _TERMS
        if op is Op.POWER and operands[1] is ONE:
            return self._formula(operands[0], names)
        if op is Op.POWER:
            return self._power(operands[0], operands[1], names), _POWER
        return self._binder(formula, names) if formula.binds else self._product(formula, names)

    def _terms(self, terms: Iterable[Formula], names: Names) -> Tex:
        parts = sorted(
            (self.formula(term, names, _TERMS) for term in terms), key=lambda t: str(t)[0] == "-"
        )
        text = Tex(" + ").join(parts)
        return Tex(text.source.replace(" + -", " - "), str(text).replace(" + -", " - "))

    def _power(self, base: Formula, exponent: Formula, names: Names) -> Tex:
        below, above = self.formula(base, names, _CLOSED), self.formula(exponent, names)
        text = f"{below}^{self.formula(exponent, names, _CLOSED)}"
        if exponent.op is Op.NUMBER and exponent.data.denominator != 1:
            above, text = Tex(str(exponent.data)), f"{below}^({exponent.data})"
        if width(above.source) > _WIDEST_EXPONENT or width(below.source) > _WIDEST_FRACTION:
            return Tex(rf"\operatorname{{pow}}\bigl({below.source}, {above.source}\bigr)", text)
        base_tex = (
            f"{{{below.source}}}" if base.op is Op.ENTRY and not base.indices else below.source
        )
        return Tex(f"{base_tex}^{{{above.source}}}", text)

    def _binder(self, formula: Formula, names: Names) -> tuple[Tex, int]:
        [body], indices = formula.operands, formula.indices
        if body.op is Op.NUMBER and body.data == 1:
            sizes = (Tex("|%s|").filled(named(v.sort.name)) for v in indices)
            return _SPACED.join(sizes), _CLOSED if len(indices) == 1 else _FACTORS
        names = self.naming(indices, names)
        under = Tex(r",\, ", ",").join(
            Tex(r"%s \in %s", "%s∈%s").filled(
                Tex(",").join(names[v] for v in alike), named(sort.name)
            )
            for sort, alike in groupby(indices, lambda v: v.sort)
        )
        sign = Tex(r"\sum", "Σ") if formula.op is Op.SUM else Tex(r"\prod", "Π")
        return Tex("%s_{%s} %s", "%s_%s %s").filled(
            sign, under, self.formula(body, names, _BINDER)
        ), _BINDER

    def _product(self, formula: Formula, names: Names) -> tuple[Tex, int]:
        coefficient, sides = Fraction(1), {True: list[Formula](), False: list[Formula]()}
        for factor, above in _factors(formula):
            if factor.op is Op.NUMBER and (above or factor.data):
                coefficient *= factor.data if above else 1 / factor.data
            else:
                sides[above].append(factor)
        for place, factor in enumerate(sides[True] if coefficient < 0 else []):
            if factor.op is Op.PLUS and any(map(_is_negative, factor.operands)):
                sides[True][place] = plus(*(times(MINUS_ONE, term) for term in factor.operands))
                coefficient = -coefficient
                break
        text, strength = self._side(abs(coefficient.numerator), sides[True], names)
        if sides[False] or coefficient.denominator != 1:
            below, holds = self._side(coefficient.denominator, sides[False], names)
            slashed = Tex("%s / %s").filled(
                _at_least(_FACTORS, text, strength), _at_least(_POWER, below, holds)
            )
            fits = max(width(text.source), width(below.source)) <= _WIDEST_FRACTION
            text = (
                Tex(rf"\frac{{{text.source}}}{{{below.source}}}", str(slashed)) if fits else slashed
            )
            strength = _FACTORS
        if coefficient >= 0:
            return text, strength
        return Tex("-%s").filled(_at_least(_BINDER, text, strength)), _TERMS

    def _side(self, whole: int, factors: list[Formula], names: Names) -> tuple[Tex, int]:
        factors = sorted(factors, key=lambda factor: _LAST.get(factor.op, 0))
        parts = sorted((self._formula(f, names) for f in factors), key=lambda p: p[1] == _BINDER)
        if whole != 1 or not parts:
            parts.insert(0, (Tex(integer_text(whole)), _CLOSED))
        if len(parts) == 1:
            return parts[0]
        *first, (last, strength) = parts
        texts = [_at_least(_FACTORS, *part) for part in first]
        texts.append(_at_least(_BINDER, last, strength))
        return _SPACED.join(texts), _BINDER if strength == _BINDER else _FACTORS


def _is_negative(formula: Formula) -> bool:
    return sum(f.op is Op.NUMBER and f.data < 0 for f, _ in _factors(formula)) % 2 == 1


def _factors(formula: Formula, above: bool = True) -> Iterator[tuple[Formula, bool]]:
    """The factors of a product, each with whether it is in the numerator."""
    if formula.op in (Op.TIMES, Op.INVERSE):
        for operand in formula.operands:
            yield from _factors(operand, above == (formula.op is Op.TIMES))
    else:
        yield formula, above
