"""The lemmas of ``using=``. Each is a closed theorem, which is applied to the claim's values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from exactprob.prover.abstract.vectors import variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import ONE, Fact, Formula, Table
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Index, Indices, Map, Sort, applied
from exactprob.prover.certificates.replay.goals import (
    following,
    relating,
    transported,
    under_premises,
)
from exactprob.prover.certificates.replay.hypotheses import Hypotheses
from exactprob.prover.certificates.replay.inequalities import shown_nonnegative
from exactprob.prover.certificates.replay.replaying import Replay
from exactprob.prover.certificates.replay.sums import over
from exactprob.prover.certificates.script import Proof, call, carried
from exactprob.prover.certificates.spelling import Missing, indicator, spelled, subtract
from exactprob.prover.certificates.statement.stating import Stated
from exactprob.prover.claims.givens import Declaration
from exactprob.prover.deriving import Derivation, Settled
from exactprob.prover.induction.substitution import changed, moved
from exactprob.prover.inequalities.theorems import Places, Sorts, Value
from exactprob.prover.inequalities.using import Taken

T = TypeVar("T")


class Clause(NamedTuple):
    """A relation of a theorem, for all values of some variables."""

    variables: Indices
    relation: str
    stated: Stated


class Lemma(NamedTuple):
    """The ``name`` in Coq of a derivation's theorem, what that ``supposes``, and its ``goals``."""

    name: str
    derivation: Derivation
    supposes: Sequence[Fact | Clause]
    goals: Sequence[tuple[Settled, Stated]]


def with_instances(
    replay: Replay, known: Hypotheses, goal: Settled, lemma_of: Callable[[Derivation], Lemma]
) -> Replay:
    """A replay that knows the instances of lemmas which the prover took for a goal."""
    for statement, taken in goal.taken.items():
        try:
            lemma = lemma_of(taken.instance.source)
        except Missing as missing:
            raise Missing(f"{missing}, for {taken.instance.name}") from None
        proof = _Application(replay, known, lemma, taken).conclusion
        known.add(statement, partial(under_premises, replay, statement, partial(proof, statement)))
    return replay.assuming(goal.facts, *known.assumptions(replay, list(goal.taken)))


class _Application:
    """One instance. A variable of the lemma is a tuple of variables, since its set is a product."""

    def __init__(self, replay: Replay, known: Hypotheses, lemma: Lemma, taken: Taken) -> None:
        assert taken.instance.choice
        self._replay, self._script, self._known = replay, replay.script, known
        self._lemma, self._taken, self._choice = lemma, taken, taken.instance.choice

    def conclusion(self, statement: Hypothesis, replay: Replay) -> Proof:
        """The prover's form of a conclusion, where a replay assumes its premises."""
        lemma, script = self._lemma, self._script
        goal = lemma.derivation.settled[self._taken.conclusion]
        place = next((i for i, (own, _) in enumerate(lemma.goals) if own is goal), None)
        if place is None:
            raise Missing("a rule for a lemma that has one conclusion twice")
        proof = call(lemma.name, *self._givens(), *map(self._supposed, lemma.supposes))
        for half in ["proj2"] * place + ["proj1"] * (place + 1 < len(lemma.goals)):
            proof = call(half, proof)
        stated, x = lemma.goals[place][1], iter(statement.variables[self._taken.free :])
        at = {v: tuple(islice(x, len(self._choice.sorts[v.sort]))) for v in goal.row + goal.outcome}
        needs = [self._fact(replay, fact, at) for fact in stated.supposed]
        sides = [self._formula(side, at) for side in stated.sides]
        proof = call(proof, *map(script.point, at.values()), *needs)
        proof = script.step(relating(script, sides, goal.relation), proof, "a lemma")
        own = spelled(statement.left), spelled(statement.right)
        return transported(replay, own, sides, goal.relation, proof)

    # The givens

    def _givens(self) -> list[str]:
        """The value of each variable of the theorem, and then the proofs of their kinds."""
        given, run = self._lemma.derivation.given, self._lemma.derivation.run
        each = [(given.declared[name], given.unknowns[name]) for name in given.declared]
        symbols = ((s.name, table) for s, table in run.symbols.items() if not s.is_Dummy)
        each += [(Declaration("scalar", name, ()), (table,)) for name, table in symbols]
        values, kinds, script, choice = list[str](), list[Proof](), self._script, self._choice
        sets = dict[str, Sorts]()
        for declared, unknowns in each:
            spaces = [variables(sum(map(sets.__getitem__, space), ())) for space in declared.spaces]
            match unknowns[0]:
                case Sort() as sort:  # one that the lemma does not use has one element
                    sets[declared.name] = choice.sorts.setdefault(sort, ())
                    values.append(script.set_of(variables(sets[declared.name])))
                case Index():
                    values += (script.point(_chosen(choice.elements, x)) for x in unknowns)
                case Map():
                    y = tuple(applied(_chosen(choice.maps, f), spaces[0]) for f in unknowns)
                    values.append(script.tupled(spaces[0], script.point(y)))
                case Table() as table:
                    value, *proofs = self._table(table, spaces, "sharp" in declared.traits)
                    values, kinds = [*values, value], kinds + proofs
        return values + kinds

    def _table(self, table: Table, spaces: Sequence[Indices], is_sharp: bool) -> Iterator[str]:
        """The value of a table at the variables of its sets, and the proofs of its kind."""
        script, replay, x = self._script, self._replay, sum(spaces, ())
        rows, columns = spaces[:-1], spaces[-1:]
        if not (table.totals_one and columns[0]):  # 1 will do, if the lemma does not use it
            self._choice.tables.setdefault(table, Value((), (), lambda _: ONE, False))
        value = spelled(_chosen(self._choice.tables, table).weight(x))
        weight = indicator(value) if is_sharp else value
        yield self._for_all(spaces, script.show(weight))
        if not table.signed:
            kind = self._for_all(columns, self._nonnegative(replay, weight, x))
            if table.totals_one:
                total = script.filled(replay.equal(over(columns[0], weight), ONE), ONE)
                kind = call("conj", kind, total)
            yield self._for_all(rows, kind)
        if is_sharp:
            yield self._for_all(columns, call("nonzero_is_sharp", script.show(value)))

    def _for_all(self, groups: Sequence[Indices], body: str) -> str:
        for group in reversed(groups):
            body = self._script.tupled(group, body)
        return body

    # What the theorem supposes

    def _formula(self, formula: Formula, at: Places) -> Formula:
        return spelled(self._choice.formula(formula, at))

    def _supposed(self, each: Fact | Clause) -> Proof:
        if isinstance(each, Fact):
            return self._fact(self._replay, each, {})
        x, at = self._choice.opened(each.variables, {})
        premises = [Fact(self._formula(fact.formula, at)) for fact in each.stated.supposed]
        replay, names = self._replay.supposing(premises)
        left, right = (self._formula(side, at) for side in each.stated.sides)
        if each.relation == "=":
            proof = self._script.filled(replay.equal(left, right), left)
        else:
            proof = call("gap_le", self._nonnegative(replay, subtract(right, left), x))
        proof = self._script.step(relating(self._script, (left, right), each.relation), proof)
        return self._for_all(list(at.values()), self._script.function(names, proof))

    def _fact(self, replay: Replay, fact: Fact, outer: Places) -> Proof:
        x, at = self._choice.opened(fact.variables, outer)
        there = changed(fact, lambda formula: self._formula(formula, at))._replace(variables=())
        if fact.nonzero:
            proof = following(replay, there)
        else:
            inner, names = replay.supposing([Fact(premise) for premise in there.premises])
            proof = self._script.function(names, self._nonnegative(inner, there.formula, x))
        return self._for_all([at[v] for v in fact.variables], proof)

    def _nonnegative(self, replay: Replay, formula: Formula, x: Indices) -> Proof:
        """That a formula in some variables is not negative: evidently, or as the prover showed."""
        with suppress(Missing):
            return replay.nonnegative(formula)
        for (own, left, _, right, premises), uses in self._taken.shown.items():
            if [v.sort for v in own] != [v.sort for v in x]:
                continue
            where = formulas.nonzero(formulas.times(*premises))
            gap = spelled(formulas.times(where, formulas.minus(right, left)))
            with suppress(Missing):
                same = replay.equal(formula, moved(gap, own, x))
                proof = shown_nonnegative(self._replay, self._known, gap, uses)
                return carried("ge0_eq", same, self._script.instance(own, proof, *x))
        raise Missing(f"a rule that shows a hypothesis of {self._taken.instance.name}")


def _chosen(choices: Mapping[Any, T], given: object) -> T:
    if given not in choices:
        raise Missing("a value for a given that a lemma does not use")
    return choices[given]
