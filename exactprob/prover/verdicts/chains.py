"""The steps that a reader is shown: one law a line, and each total written out once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from exactprob.display.views import Tex
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Definition, Formula, Op
from exactprob.prover.algebra.indices import Index
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Nonzero, Rewrite, as_formula
from exactprob.prover.algebra.stages import Line, quiet, stages
from exactprob.prover.algebra.terms import Atom, Term, formula_of, single
from exactprob.prover.verdicts.expressions import Expression
from exactprob.prover.verdicts.formula_text import Writer
from exactprob.prover.verdicts.naming import AND, Names, named, words
from exactprob.prover.verdicts.results import Step, Written
from exactprob.prover.verdicts.totals import head_of

DEFINITION = "by definition"
_THEN = Tex(r"\text{; }", "; ")
_MOST_FACTS = 2  # in the reason for one line

Link = tuple[Tex, Tex | str]  # a line, and why it is equal to the one before


class Chains:
    """Writes the proof of one goal. ``explained`` has the totals that are already written out."""

    def __init__(self, writer: Writer, normaliser: Normaliser, explained: set[object]) -> None:
        self._writer, self._normaliser, self._explained = writer, quiet(normaliser), explained
        for fact in normaliser.facts:
            for formula in fact.formula, *fact.premises:
                self._name_totals(formula)
        for condition in normaliser.conditions:
            for formula in condition.formula, *condition.premises:
                writer.totals.admit(formula)

    def steps(self, start: Sequence[Tex], formula: Formula, term: Term, names: Names) -> list[Step]:
        """From some lines that each define the last, to a formula, and on to its normal form."""
        self._name_totals(formula)
        steps = [step for total in _totals(formula) for step in self._explanation(total)]
        self._writer.met.clear()
        links = self._links(formula, term, names, spelled=False)
        chain = _steps([*((line, DEFINITION) for line in start), *links])
        if tuple(chain) in self._explained:  # the middle side of a = b = c
            return steps
        self._explained.add(tuple(chain))
        return steps + self._abbreviations() + chain

    def _name_totals(self, formula: Formula) -> None:
        for total in _totals(formula):
            self._writer.totals.define(total, formula_of(self._normal(total)))

    def _normal(self, total: Definition) -> Term:
        return self._normaliser.reduce(total.formula).term

    def _is_one_sum(self, total: Definition) -> bool:
        """Whether a total keeps its name in its normal form."""
        name, normal = self._writer.totals.name, formula_of(self._normal(total))
        return normal.op is Op.SUM and name(normal) == name(total.formula) is not None

    def _explanation(self, total: Definition) -> list[Step]:
        name = self._writer.totals.name(total.formula)
        key = head_of(name) if name else total
        if key in self._explained:
            return []
        self._explained.add(key)
        names, term = self._writer.naming(total.parameters, {}), self._normal(total)
        start = self._writer.formula(total.formula, names)
        self._writer.met.clear()
        links = self._links(total.body, term, names, spelled=self._is_one_sum(total))
        if links[1:] or str(links[0][0]) == str(start):
            links[0] = self._writer.spelled(total.body, names), DEFINITION
        return self._abbreviations() + _steps([(start, ""), *links])

    def _abbreviations(self) -> list[Step]:
        """What each sum is that was just written by its name for the first time."""
        steps: list[Step] = []
        met: dict[Expression, tuple[Formula, Names]] = self._writer.met
        while met:
            name, (formula, names) = met.popitem()
            if head_of(name) not in self._explained:
                self._explained.add(head_of(name))
                sides = self._writer.formula(formula, names), self._writer.spelled(formula, names)
                steps = _steps([(sides[0], ""), (sides[1], DEFINITION)]) + steps
        return steps

    def _links(self, formula: Formula, term: Term, names: Names, spelled: bool) -> list[Link]:
        write = self._writer.spelled if spelled else self._writer.formula
        first, *lines = self._lines(formula, term)
        for divisor in (d for line in (first, *lines) for d in _divisors(line.term)):
            self._writer.totals.admit(formula_of(single(divisor)))
        stood_for = not all(map(self._is_one_sum, _totals(formula, nested=False)))
        if not (stood_for or first.rewrites or lines):  # only the order and the names differ
            return [(write(formula_of(term), names), DEFINITION)]
        links: list[Link] = [(write(formula, names), DEFINITION)]
        lines = [first, *lines] if stood_for or first.rewrites else lines
        why = [words("by the above")] * stood_for
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            shown, cancels = formula_of(line.term), following and _uses(following, Law.CANCELLING)
            why += self._reasons(line.rewrites, names)
            if not (cancels and _uses(line, Law.LOGARITHMS)):  # their indicators go at once
                shown = _as_quotients(shown) if cancels and not _has_indicator(formula) else shown
                links.append((write(shown, names), _THEN.join(why or [words("rearranging")])))
                why = []
        return links

    def _lines(self, formula: Formula, term: Term) -> list[Line]:
        """The stages of a formula. Where they stop short, one more line has the other laws."""
        lines = list(stages(self._normaliser, formula))
        if not lines or lines[-1].term != term:
            rest = self._normaliser.reduce(formula_of(lines[-1].term) if lines else formula)
            lines.append(Line(term, rest.rewrites))
        return lines

    def _reasons(self, rewrites: Sequence[Rewrite], names: Names) -> Iterator[Tex]:
        for rule in dict.fromkeys(r.rule for r in rewrites if r.rule is not Law.NORMAL_FORM):
            uses = [rewrite for rewrite in rewrites if rewrite.rule == rule]
            law = words(rule.value if isinstance(rule, Law) else rule)
            if rule is Law.TOTALS:
                rows = _distinct(row for use in uses for row in _rows(use))
                yield AND.join(rows) if rows else law
                continue
            nonzero = (f for use in uses for f in use.facts if isinstance(f, Nonzero))
            facts = _distinct(self._fact(fact, names) for fact in dict.fromkeys(nonzero))
            if 0 < len(facts) <= _MOST_FACTS:
                law = words("cancelling") if rule is Law.CANCELLING else law
                law = Tex(r"%s\text{, as }%s", "%s, as %s").filled(law, AND.join(facts))
            yield law

    def _fact(self, fact: Nonzero, names: Names) -> Tex:
        """That an atom is not zero, with no more of the factors around it than that needs."""
        known, around = self._normaliser.known, list(fact.around)
        for atom in sorted(fact.around, key=len, reverse=True):
            fewer = [other for other in around if other != atom]
            around = fewer if known.nonzero(fact.atom, fewer) else around
        sides = formula_of(single(fact.atom)), formula_of(Term.of(1, ((a, 1) for a in around)))
        names = self._writer.naming(_unnamed(sides, names), names)
        said, where = (self._writer.relation(side, names) for side in sides)
        return Tex(r"%s \text{ where } %s", "%s where %s").filled(said, where) if around else said


def _uses(line: Line, law: Law) -> bool:
    return any(rewrite.rule is law for rewrite in line.rewrites)


def _unnamed(parts: Iterable[Formula], names: Names) -> list[Index]:
    free = {i for part in parts for i in part.free}
    return sorted(i for i in free if not (i.function or i.name or i in names))


def _distinct(texts: Iterable[Tex]) -> list[Tex]:
    return list(dict.fromkeys(texts))


def _rows(use: Rewrite) -> Iterator[Tex]:
    """Which weights a rewrite summed to 1."""
    before, after = ([*_entries(as_formula(piece))] for piece in (use.before, use.after))
    for table in (t for t in before if t.totals_one and before.count(t) > after.count(t)):
        pattern = Tex(r"%s \text{ is a channel}", "%s is a channel")
        pattern = pattern if table.inputs else Tex(r"%s \text{ totals } 1", "%s totals 1")
        yield pattern.filled(named(table.name))


def _entries(formula: Formula) -> Iterator[formulas.Table]:
    if formula.op is Op.ENTRY:
        yield formula.data
    for operand in formula.operands:
        yield from _entries(operand)


def _totals(formula: Formula, nested: bool = True) -> list[Definition]:
    """The totals in a formula, each after those in its own definition."""
    found: dict[Definition, None] = {}
    visited: set[int] = set()

    def visit(part: Formula) -> None:
        if id(part) not in visited:
            visited.add(id(part))
            for operand in [part.data.body] * nested if part.op is Op.NAMED else part.operands:
                visit(operand)
            found.update({part.data: None} if part.op is Op.NAMED else {})

    visit(formula)
    return list(found)


def _divisors(term: Term) -> Iterator[Atom]:
    """What a term divides by or has the indicator of, however deep in it."""
    for atom, exponent in term.factors:
        yield from [atom] * (exponent <= 0)
        yield from (divisor for part in atom.parts for divisor in _divisors(part))


def _has_indicator(formula: Formula) -> bool:
    return formula.op is Op.NONZERO or any(map(_has_indicator, formula.operands))


def _as_quotients(formula: Formula) -> Formula:
    """[t ≠ 0] is t / t, which is how it came into a formula that had no indicator."""
    if formula.op is Op.NONZERO:
        return formulas.over(*formula.operands * 2)
    operands = map(_as_quotients, formula.operands)
    return Formula(formula.op, *operands, indices=formula.indices, data=formula.data)


def _steps(links: Sequence[Link]) -> list[Step]:
    """A chain, without the lines that only say the line before again."""
    steps, last = [], Written.of(links[0][0])
    for text, why in links[1:]:
        if str(text) != last:
            reason = Written.of(why) if isinstance(why, Tex) else why
            steps.append(Step(last, "=", last := Written.of(text), reason))
    return steps
