"""What is to be shown in one case of a proof, and showing it with no further induction."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sympy import Expr

from exactprob.prover.algebra.equations import Argument, argument_for
from exactprob.prover.algebra.formulas import Fact, Formula
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Rewrite
from exactprob.prover.algebra.terms import Term
from exactprob.prover.induction.closed_forms import Form
from exactprob.prover.induction.recurrences import Loop
from exactprob.prover.induction.substitution import changed
from exactprob.prover.induction.unfolding import Unfolding
from exactprob.prover.inequalities.gaps import Known
from exactprob.prover.inequalities.search import Use, proof_of
from exactprob.prover.inequalities.setting import setting_for
from exactprob.prover.verdicts.arguing import lines_in


class Sequent(NamedTuple):
    """Left is to be "=" or "≤" right, wherever the facts, hypotheses and loops allow."""

    left: Formula
    relation: str
    right: Formula
    facts: tuple[Fact, ...]
    hypotheses: tuple[Hypothesis, ...]
    loops: tuple[Loop, ...] = ()

    def changed(self, change: Callable[[Formula], Formula]) -> Sequent:
        """This with each formula changed, but for those of the loops."""
        hypotheses = (
            h._replace(
                left=change(h.left), right=change(h.right), premises=tuple(map(change, h.premises))
            )
            for h in self.hypotheses
        )
        facts = tuple(changed(fact, change) for fact in self.facts)
        left, right = change(self.left), change(self.right)
        return self._replace(left=left, right=right, facts=facts, hypotheses=tuple(hypotheses))

    def supposed(self) -> list[Formula]:
        """The formulas of the hypotheses."""
        return [formula for h in self.hypotheses for formula in (h.left, h.right, *h.premises)]


class Over(NamedTuple):
    """An induction on a ``size``, which shows a ``goal`` for all values of some ``variables``."""

    size: Expr
    goal: Sequent
    variables: Indices


class Case(NamedTuple):
    """A sequent that holds. Its sides have their ``form`` for one reason, and ``normal`` forms."""

    goal: Sequent
    normal: tuple[Term, Term]
    record: list[Rewrite]
    argument: Argument | None = None  # from the hypotheses, for an equation
    bounds: tuple[Use, ...] = ()  # for an inequality
    title: str = ""
    form: str = ""
    supposing: Hypothesis | None = None  # the induction hypothesis
    laws: tuple[Hypothesis, ...] = ()  # that powers of a channel commute with it
    monomials: tuple[Formula, ...] = ()  # of a generating function, one for each draw
    start: Sequent | None = None  # the goal before the ``unfolding``
    unfolding: Unfolding | None = None
    solved: tuple[Hypothesis, Sequent] | None = None  # a term's value, and the goal with it put in
    over: Over | None = None  # if it is a step. The cases before it then show the base.
    confirms: tuple[Loop, int, Form] | None = None  # a closed form, for a part of a loop


def formulas_in(facts: Iterable[Fact]) -> Iterator[Formula]:
    """The formulas and the premises of some facts."""
    return (formula for fact in facts for formula in (fact.formula, *fact.premises))


def settled(goal: Sequent, tick: Callable[[], None], search: bool = True) -> Case | None:
    """A proof by normal forms, or else by a ``search`` through the hypotheses and the lemmas."""
    algebra, sides = Normaliser(goal.facts, tick, []), (goal.left, goal.right)
    if goal.relation != "=":
        setting = setting_for(algebra, sides, (Known("a hypothesis", h) for h in goal.hypotheses))
        algebra = setting.algebra
    a, b = algebra.reduce(goal.left, "left").term, algebra.reduce(goal.right, "right").term
    case = Case(goal, (a, b), algebra.record)
    if algebra.equal(a, b):
        return case
    if not search:
        return None
    if goal.relation != "=":
        bounds = proof_of(setting.other(algebra.add([b, a.scaled(-1)])))
        return None if bounds is None else case._replace(bounds=bounds)
    if (argument := argument_for(*sides, goal.hypotheses, goal.facts, tick)) is None:
        return None
    case.record.extend(line.rewrite(argument) for line in lines_in(argument, a, b))
    return case._replace(argument=argument)
