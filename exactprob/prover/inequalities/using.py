"""Which instances of the user's lemmas bear on a goal, and have their conditions met."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Unsupported
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices, outside
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import ZERO
from exactprob.prover.inequalities.gaps import Gap, Known, known_sign
from exactprob.prover.inequalities.search import Use, proof_of
from exactprob.prover.inequalities.summands import nested
from exactprob.prover.inequalities.theorems import Theorem, Value, instances, within

_MOST_USES = 40  # of lemmas, to show that an instance meets one hypothesis


Shown = dict[Hypothesis, tuple[Use, ...]]  # inequalities, each with the uses that show it


class Taken(NamedTuple):
    """The ``instance`` of a lemma, the number of a ``conclusion``, and what was ``shown`` first.

    The variables of the conclusion come after some that are ``free`` in the instance.
    """

    instance: Theorem
    conclusion: int
    free: int
    shown: Shown


def usable(
    theorems: Iterable[Theorem], values: Sequence[Value], sides: Sequence[Formula], setting: Gap
) -> Iterator[tuple[Known, Taken]]:
    """Conclusions that hold in a setting, and have a side whose factors occur in the goal's."""
    algebra = setting.algebra
    shapes = {atom.shape for side in sides for atom in nested(algebra.reduce(side).term)}

    def bears(statement: Hypothesis) -> bool:
        terms = [algebra.reduce(side).term for side in (statement.left, statement.right)]
        atoms = [[a for a in nested(term) if a.op is not Op.PLUS] for term in terms]
        return terms[0] != terms[1] and any(
            found and all(atom.shape in shapes for atom in found) for found in atoms
        )

    for instance in (each for theorem in theorems for each in instances(theorem, values, sides)):
        with suppress(Unsupported):
            conclusions = [pair for pair in enumerate(instance.conclusions) if bears(pair[1])]
            if conclusions and _applies(instance, setting, shown := Shown()):
                free = _variables(instance)
                for place, each in conclusions:
                    known = Known(instance.name, each._replace(variables=free + each.variables))
                    yield known, Taken(instance, place, len(free), shown)


def is_a_law(condition: Fact, algebra: Normaliser) -> bool:
    """Whether a condition on the sign of logarithms needs no other sign, as for an entropy."""
    if condition.nonzero or not any(part.op is Op.LOG for part in within(condition.formula)):
        return False
    facts = [fact for fact in algebra.facts if fact.nonzero and not fact.evident]
    setting = Gap(Normaliser(facts, algebra.tick, algebra.record), ZERO)
    return _follows(known_sign("", condition).statement, setting, {})


def _variables(instance: Theorem) -> Indices:
    """The variables that are left free in an instance. It holds for all their values."""
    statements = (*instance.hypotheses, *instance.conclusions)
    parts = [(h.variables, (h.left, h.right, *h.premises)) for h in statements]
    parts += [(fact.variables, (fact.formula, *fact.premises)) for fact in instance.facts]
    free = {i for bound, each in parts for formula in each for i in outside(formula.free, bound)}
    return tuple(sorted(i for i in free if not (i.function or i.name)))


def _applies(instance: Theorem, setting: Gap, shown: Shown) -> bool:
    """Whether the facts and hypotheses of an instance follow from those of the setting."""
    needed = list(instance.hypotheses)
    for fact in (fact for fact in instance.facts if not fact.evident):
        if fact.nonzero and not _is_known(fact, setting):
            return False
        if not fact.nonzero:
            needed.append(known_sign("", fact).statement)
    return all(_follows(each, setting, shown) for each in needed)


def _is_known(fact: Fact, setting: Gap) -> bool:
    algebra = setting.algebra
    term, where = (algebra.reduce(f).term for f in (fact.formula, formulas.times(*fact.premises)))
    nonzero = (algebra.known.nonzero(atom, where.atoms) for atom in term.atoms)
    return not where.coefficient or (bool(term.coefficient) and all(nonzero))


def _follows(statement: Hypothesis, setting: Gap, shown: Shown) -> bool:
    algebra, where = setting.algebra, formulas.nonzero(formulas.times(*statement.premises))
    left, right = (
        algebra.reduce(formulas.times(where, side)).term
        for side in (statement.left, statement.right)
    )
    if statement.relation == "=":
        return algebra.equal(left, right)
    uses = proof_of(setting.other(algebra.add([right, left.scaled(-1)])), _MOST_USES)
    shown |= {statement: uses} if uses else {}
    return uses is not None
