"""The steps that sequences, draws and cases add to a written proof."""

from __future__ import annotations

from collections.abc import Iterator

from sympy import Integer

from exactprob.display.latex.expressions import words_latex
from exactprob.display.views import Tex
from exactprob.prover.abstract.runs import Run
from exactprob.prover.algebra.formulas import Formula
from exactprob.prover.algebra.indices import Indices, applied, fresh
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.terms import formula_of
from exactprob.prover.induction.cases import Case
from exactprob.prover.induction.members import Sets
from exactprob.prover.induction.recurrences import Place, Recurrences
from exactprob.prover.induction.sizes import sizes_of
from exactprob.prover.induction.substitution import moved
from exactprob.prover.induction.unfolding import Way
from exactprob.prover.verdicts.arguing import Line, lines_in
from exactprob.prover.verdicts.bounding import bounding_steps
from exactprob.prover.verdicts.formula_text import Names, Writer
from exactprob.prover.verdicts.results import Step, Written

EACH_ROUND = Tex(r"%s, \text{ in each round } i", "%s, in each round i")


def definitions(run: Run, writer: Writer) -> Iterator[Step]:
    """What the terms of loops and powers, and the multisets that a claim computes, stand for."""
    for line in (*_recurrences(run), *_multisets(run)):
        yield _step(line, writer, {})


def _recurrences(run: Run) -> Iterator[Line]:
    if not sizes_of(run):
        return
    known = run.part(Recurrences)
    for recurrence in dict.fromkeys(place.recurrence for place in known.finals):
        for i, part in enumerate(recurrence.parts):
            start = Place(recurrence, i, Integer(recurrence.start))
            first, later = (
                known.entry(p, part.indices) for p in (start, start._replace(steps=known.turn))
            )
            step = known.in_round(part.step, recurrence, known.turn)
            yield Line(part.indices, first, "=", moved(part.first), "the first value")
            yield Line(part.indices, later, "=", step, "the step")


def _multisets(run: Run) -> Iterator[Line]:
    for function, where in run.part(Sets).computed.items():
        parameters, weight = where.values[function]
        x: Indices = tuple(fresh(parameters).values())
        n = len(x) - len(where.colours)
        count = where.count(applied(function, x[:n]), x[n:])
        yield Line(x, count, "=", moved(weight, parameters, x), "a multiset as an outcome")


def steps_of(case: Case, writer: Writer, names: Names) -> Iterator[Step]:
    """Each side in the form that a case gives it, its normal form, and how the two are related."""
    goal = case.goal
    free = sorted(v for v in goal.left.free | goal.right.free if not (v.function or v.name))
    names = writer.naming((v for v in free if v not in names), names)

    def label(word: str) -> Tex:
        text = word + f", {case.title}" * bool(case.title)
        return Tex(words_latex(text, "text"), text)

    def write(formula: Formula) -> Written:
        return Written.of(writer.formula(formula, names))

    if case.supposing:
        yield _step(Line(*case.supposing[:4], "the induction hypothesis"), writer, names)
    sources = [use.equation.source for use in case.argument.uses] if case.argument else []
    for law in (law for law in case.laws if any(source is law for source in sources)):
        yield _step(Line(*law[:4], Way.SPLIT.value), writer, names)
    used = {r.rule.value if isinstance(r.rule, Law) else r.rule for r in case.record}
    notable = Law.MULTINOMIAL.value, "the induction hypothesis"
    reason = next((rule for rule in notable if rule in used), Law.NORMAL_FORM.value)
    for word, side, normal in zip(
        ("left", "right"), (goal.left, goal.right), case.normal, strict=True
    ):
        before, after = write(side), write(formula_of(normal))
        yield Step(Written.of(label(word)), "=", before, case.form)
        if before != after:
            yield Step(before, "=", after, reason)
    gap = label("right - left")
    yield from bounding_steps(gap, case.bounds, writer, names)
    if case.argument:
        yield from (_step(line, writer, names) for line in lines_in(case.argument, *case.normal))
    if not case.bounds and case.normal[0] != case.normal[1]:
        yield Step(Written.of(gap), "=", Written.of(Tex("0")), "combining these")


def _step(line: Line, writer: Writer, names: Names) -> Step:
    names = writer.naming(line.variables, names)
    left, right = (Written.of(writer.formula(side, names)) for side in (line.left, line.right))
    return Step(left, line.relation, right, line.reason)
