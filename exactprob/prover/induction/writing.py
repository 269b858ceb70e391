"""The lines that a case adds to a written proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from exactprob.display.latex.expressions import words_latex
from exactprob.display.views import Tex
from exactprob.prover.algebra.formulas import Formula
from exactprob.prover.induction.inducting import Case

EACH_ROUND = Tex(r"%s, \text{ in each round } i", "%s, in each round i")


def lines_of(case: Case, write: Callable[[Formula], Tex]) -> Iterator[tuple[Tex, str, Tex, str]]:
    """For each side, its form in a case and then the value that the two share."""
    value = write(case.value)
    for side, formula in ("left", case.left), ("right", case.right):
        label, text = side + f", {case.title}" * bool(case.title), write(formula)
        yield Tex(words_latex(label, "text"), label), "=", text, case.form
        if str(text) != str(value):
            yield text, "=", value, case.reason
