"""Formulas and conditions, written as text and as LaTeX at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import count

from exactprob.display.latex.expressions import symbol_latex
from exactprob.display.latex.measuring import width
from exactprob.display.views import Tex
from exactprob.prover.algebra.formulas import ONE, Definition, Fact, Formula, Op
from exactprob.prover.algebra.indices import Index, Indices
from exactprob.weights.numbers.integers import integer_text

_WIDEST_FRACTION, _WIDEST_EXPONENT = 22, 14  # in ems: neither can break across lines
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

# How tightly a formula holds together. A binder reaches to the end of its product.
_TERMS, _BINDER, _FACTORS, _POWER, _CLOSED = range(5)


class Written(str):
    """Plain text that also knows its LaTeX."""

    tex: str

    @property
    def view(self) -> Tex:
        """This, for display."""
        return Tex(self.tex, str(self))


Names = Mapping[Index, Written]


def written(text: str, tex: str | None = None) -> Written:
    """Text with its LaTeX, if that differs."""
    result = Written(text)
    result.tex = text if tex is None else tex
    return result


def named(name: str) -> Written:
    """The name of a given, which stays text."""
    return written(name, symbol_latex(name))


def filled(text: str, tex: str | None, *parts: Written) -> Written:
    """Parts in the %s of a pattern, which is the same for LaTeX if ``tex`` is None."""
    return written(text % parts, (tex or text) % tuple(part.tex for part in parts))


def joined(text: str, tex: str | None, parts: Iterable[Written]) -> Written:
    """Parts with something between them."""
    parts = list(parts)
    return written(text.join(parts), (tex or text).join(part.tex for part in parts))


def _bracketed(part: Written) -> Written:
    tall = any(command in part.tex for command in (r"\frac", r"\sum", r"\prod"))
    fits = width(part.tex) <= _WIDEST_FRACTION
    return filled(
        "(%s)", r"\left(%s\right)" if tall and fits else r"\bigl(%s\bigr)" if tall else None, part
    )


class Writer:
    """Writes formulas, with names for variables that avoid those of the givens."""

    def __init__(self, taken: Iterable[str], tick: Callable[[], None]) -> None:
        self._taken, self._tick = set(taken), tick
        self._letter = next(letter for letter in [*"ZNTS", "total"] if letter not in self._taken)
        self._numbers: dict[Definition, int] = {}

    def naming(self, variables: Iterable[Index], names: Names) -> Names:
        """Names for more variables: x, x′, ... for those in X."""
        more = dict(names)
        for v in variables:
            used = self._taken | set(more.values())
            more[v] = next(name for name in _candidates(v.sort.name) if name not in used)
        return more

    def formula(self, formula: Formula, names: Names, least: int = _TERMS) -> Written:
        """A formula, in brackets if it holds together less tightly than asked."""
        self._tick()
        text, strength = self._formula(formula, names)
        return text if strength >= least else _bracketed(text)

    def fact(self, fact: Fact, names: Names) -> Written:
        """A condition. One that has some of the named variables in it is about their row."""
        free = fact.formula.free.union(*(premise.free for premise in fact.premises))
        variables = tuple(v for v in fact.variables if v in free)
        row = {v: name for v, name in names.items() if v in free}
        names = self.naming(variables, row)
        text = self._relation(fact.formula, names, fact.nonzero)
        if variables:
            text = filled(
                "%s for all %s", r"%s \text{ for all } %s", text, self.indices(variables, names)
            )
        if fact.premises:
            premises = joined(
                " and ", r" \text{ and } ", (self._relation(p, names) for p in fact.premises)
            )
            text = filled("%s where %s", r"%s \text{ where } %s", text, premises)
        if row:
            at = self.indices(tuple(row), row)
            text = filled("%s, in the row for %s", r"%s, \text{ in the row for } %s", text, at)
        return text

    def indices(self, indices: Indices, names: Names) -> Written:
        """Indices with commas between them."""
        return joined(", ", None, (self._index(index, names) for index in indices))

    def _relation(self, formula: Formula, names: Names, nonzero: bool = True) -> Written:
        if formula.op is Op.SAME:
            return joined(" = ", None, (self._index(index, names) for index in formula.indices))
        sign = ("%s ≠ 0", r"%s \neq 0") if nonzero else ("%s ≥ 0", r"%s \geq 0")
        return filled(*sign, self.formula(formula, names))

    def _index(self, index: Index, names: Names) -> Written:
        if index.function:
            return self._applied(named(index.name), names, index.arguments)
        return names.get(index) or named(index.name)

    def _applied(self, head: Written, names: Names, *groups: Indices) -> Written:
        for group in filter(None, groups):
            head = filled("%s(%s)", None, head, self.indices(group, names))
        return head

    def _formula(self, formula: Formula, names: Names) -> tuple[Written, int]:
        op, operands, indices = formula.op, formula.operands, formula.indices
        if op is Op.ENTRY:
            inputs, name = formula.data.inputs, named(formula.data.name)
            return self._applied(name, names, indices[:inputs], indices[inputs:]), _CLOSED
        if op is Op.NAMED:
            n = str(self._numbers.setdefault(formula.data, len(self._numbers) + 1))
            name = written(
                self._letter + n.translate(_SUBSCRIPTS), f"{symbol_latex(self._letter)}_{{{n}}}"
            )
            return self._applied(name, names, indices), _CLOSED
        if op in (Op.SAME, Op.NONZERO):
            return filled("[%s]", None, self._relation((*operands, formula)[0], names)), _CLOSED
        if op is Op.ABSOLUTE:
            return filled("|%s|", None, self.formula(operands[0], names)), _CLOSED
        if op is Op.PLUS:
            return self._terms(operands, names), _TERMS
        if op is Op.POWER and operands[1] is ONE:
            return self._formula(operands[0], names)
        if op is Op.POWER:
            return self._power(operands[0], operands[1], names), _POWER
        return self._binder(formula, names) if formula.binds else self._product(formula, names)

    def _terms(self, terms: Iterable[Formula], names: Names) -> Written:
        parts = sorted((self.formula(term, names) for term in terms), key=lambda t: t[0] == "-")
        text = joined(" + ", None, parts)
        return written(text.replace(" + -", " - "), text.tex.replace(" + -", " - "))

    def _power(self, base: Formula, exponent: Formula, names: Names) -> Written:
        below, above = self.formula(base, names, _CLOSED), self.formula(exponent, names)
        text = f"{below}^{self.formula(exponent, names, _CLOSED)}"
        if width(above.tex) > _WIDEST_EXPONENT or width(below.tex) > _WIDEST_FRACTION:
            return written(text, rf"\operatorname{{pow}}\bigl({below.tex}, {above.tex}\bigr)")
        base_tex = f"{{{below.tex}}}" if base.op is Op.ENTRY and not base.indices else below.tex
        return written(text, f"{base_tex}^{{{above.tex}}}")

    def _binder(self, formula: Formula, names: Names) -> tuple[Written, int]:
        [body], indices = formula.operands, formula.indices
        if body.op is Op.NUMBER and body.data == 1:
            sizes = (filled("|%s|", None, named(v.sort.name)) for v in indices)
            return joined(" ", r"\,", sizes), _CLOSED if len(indices) == 1 else _FACTORS
        names = self.naming(indices, names)
        under = joined(",", None, (names[v] for v in indices))
        sign = (
            ("Σ_%s %s", r"\sum_{%s} %s") if formula.op is Op.SUM else ("Π_%s %s", r"\prod_{%s} %s")
        )
        return filled(*sign, under, self.formula(body, names, _BINDER)), _BINDER

    def _product(self, formula: Formula, names: Names) -> tuple[Written, int]:
        coefficient, sides = Fraction(1), {True: list[Formula](), False: list[Formula]()}
        for factor, above in _factors(formula):
            if factor.op is Op.NUMBER and (above or factor.data):
                coefficient *= factor.data if above else 1 / factor.data
            else:
                sides[above].append(factor)
        text, strength = self._side(abs(coefficient.numerator), sides[True], names)
        if sides[False] or coefficient.denominator != 1:
            below, holds = self._side(coefficient.denominator, sides[False], names)
            slashed = filled(
                "%s / %s",
                None,
                text if strength >= _FACTORS else _bracketed(text),
                below if holds >= _POWER else _bracketed(below),
            )
            fits = max(width(text.tex), width(below.tex)) <= _WIDEST_FRACTION
            text = written(slashed, rf"\frac{{{text.tex}}}{{{below.tex}}}") if fits else slashed
            strength = _FACTORS
        if coefficient >= 0:
            return text, strength
        return filled("-%s", None, text if strength > _TERMS else _bracketed(text)), _TERMS

    def _side(self, whole: int, factors: list[Formula], names: Names) -> tuple[Written, int]:
        parts = [self._formula(factor, names) for factor in factors]
        if whole != 1 or not parts:
            parts.insert(0, (written(integer_text(whole)), _CLOSED))
        if len(parts) == 1:
            return parts[0]
        *first, (last, strength) = parts
        texts = [text if holds >= _FACTORS else _bracketed(text) for text, holds in first]
        texts.append(last if strength >= _BINDER else _bracketed(last))
        return joined(" ", r"\,", texts), _BINDER if strength == _BINDER else _FACTORS


def _factors(formula: Formula, above: bool = True) -> Iterator[tuple[Formula, bool]]:
    """The factors of a product, each with whether it is in the numerator."""
    if formula.op in (Op.TIMES, Op.INVERSE):
        for operand in formula.operands:
            yield from _factors(operand, above == (formula.op is Op.TIMES))
    else:
        yield formula, above


def _candidates(sort: str) -> Iterator[Written]:
    letter = sort[0].lower() if sort[0].isalpha() else "i"
    tex = symbol_latex(letter)
    for n in count():
        if n < 3:
            yield written(letter + "′" * n, tex + "'" * n)
        else:
            yield written(letter + str(n).translate(_SUBSCRIPTS), f"{tex}_{{{n}}}")
