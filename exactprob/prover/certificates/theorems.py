"""A derivation as a theorem with its proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial, reduce
from itertools import groupby
from typing import NamedTuple

from exactprob.prover.algebra.formulas import Fact, Formula
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.budget import Budget
from exactprob.prover.certificates.induction.cases import Cases
from exactprob.prover.certificates.induction.sequences import Sequences
from exactprob.prover.certificates.induction.stages import Stage
from exactprob.prover.certificates.library import words
from exactprob.prover.certificates.replay import draws
from exactprob.prover.certificates.replay.assumptions import Assumption, from_one
from exactprob.prover.certificates.replay.generating import by_generating
from exactprob.prover.certificates.replay.goals import concluded, relating, transported
from exactprob.prover.certificates.replay.hypotheses import Hypotheses
from exactprob.prover.certificates.replay.inequalities import evidently, lawfully
from exactprob.prover.certificates.replay.replaying import Replay
from exactprob.prover.certificates.script import Proof, Script, call, carried
from exactprob.prover.certificates.spelling import Missing, spelled
from exactprob.prover.certificates.statement.brackets import tidied
from exactprob.prover.certificates.statement.declaring import Givens
from exactprob.prover.certificates.statement.stating import (
    Relation,
    Stated,
    condition,
    relations,
    stated,
)
from exactprob.prover.certificates.statement.urns import Urns
from exactprob.prover.certificates.using import Clause, Lemma, with_instances
from exactprob.prover.deriving import Derivation, Settled
from exactprob.prover.induction.substitution import replaced, tables_in
from exactprob.prover.verdicts.expressions import Expression, constant, given, node


class Disagreement(Exception):
    """The library's formula for a side is not what the definitions of the prelude give."""


class Theorem(NamedTuple):
    """A ``statement``, its ``proof``, and the lemmas about numbers that this needs, by name."""

    statement: str
    proof: str
    identities: dict[str, str]


def theorem_of(derivation: Derivation, budget: Budget) -> Theorem:
    """The claim's term, and its record replayed."""
    return _Writer(derivation, budget.check).theorem()


class _Writer:
    def __init__(self, derivation: Derivation, tick: Callable[[], None]) -> None:
        self._derivation, self._run, self._tick = derivation, derivation.run, tick
        self._script, self._known = Script(), Hypotheses()
        self._urns = Urns(self._run, self._script, self._tick)
        self._givens = Givens(self._script, self._urns)
        self._sequences = Sequences(self._run, self._script, self._givens, self._tick)
        self._scope, self._facts = self._givens.scope, tuple(derivation.run.facts)
        self._supposed: dict[str, str] = {}  # the name of each hypothesis and condition, by text
        self._assumed: list[Assumption] = []
        self._meanings: dict[str, Fact | Clause] = {}  # of what is supposed, by its name
        self._goals: list[tuple[Settled, Stated]] = []
        self._lemma_of = cache(self._lemma)

    def theorem(self) -> Theorem:
        derivation, term = self._derivation, self._derivation.assertion(with_loops=True)
        if term is None:
            raise Missing("a term for its statement")
        for name, declaration in derivation.given.declared.items():
            self._givens.declare(declaration, derivation.given.unknowns[name])
        self._suppose_traits()
        self._assumed += draws.granted(Replay(self._script, (), (), self._tick), self._urns.sets)
        term = self._sequences.named(term)
        for hypothesis in (*self._bounded(), *term.hypotheses):
            for relation in relations(self._scope, hypothesis):
                self._suppose_relation(relation)
        conclusions = (r for each in term.conclusions for r in relations(self._scope, each))
        self._goals = goals = list(map(self._goal, conclusions))
        self._supposed |= self._sequences.conditions()
        if self._givens.sizes:
            self._stage = Stage(self._sequences, lambda: self._replay)
        proofs = [self._proof(*goal) for goal in goals]
        proof = reduce(lambda q, p: call("conj", p, q), reversed(proofs))
        return self._written([statement.text for _, statement in goals], proof)

    # The statement

    def _suppose_traits(self) -> None:
        for symbol, table in self._run.symbols.items():
            if not symbol.is_Dummy:
                self._givens.symbol(symbol, table)
        for table, (_, least) in self._givens.sizes.items():
            self._assumed += from_one(table, least)
        for declared in self._derivation.given.declared.values():
            [*_, own] = self._derivation.given.unknowns[declared.name]
            if "positive" in declared.traits:
                self._suppose(
                    next(f for f in self._facts if f.granted and f.nonzero and own in _tables(f))
                )

    def _bounded(self) -> Iterator[Expression]:
        """That each fuzzy given is at most 1."""
        for name, declared in self._derivation.given.declared.items():
            if "fuzzy" in declared.traits:
                yield node("AtMost", given(name), constant(1))

    def _suppose(self, fact: Fact) -> None:
        text, own = condition(self._scope, fact)
        if text not in self._supposed:
            self._supposed[text] = name = self._script.new("H")
            self._meanings[name] = own
            self._assumed.append(Assumption(own, partial(self._unfolded, own, name)))

    def _unfolded(self, fact: Fact, name: str) -> Proof:
        return self._script.step(self._script.fact(fact), name, "by the definitions")

    def _agrees(
        self, relation: Relation, at: Indices, sides: Sequence[Formula], facts: Sequence[Fact]
    ) -> bool:
        """Whether the library's formulas have the normal forms of the prelude's."""
        if relation.shape.sorts != tuple(v.sort for v in at):
            return False
        algebra, own = Normaliser(facts, self._tick), stated(self._scope, relation, at).sides
        own = [replaced(side, self._sequences.original) for side in own]
        pairs = zip(map(self._urns.written_out, own), sides, strict=True)
        return all(algebra.equal(*(algebra.reduce(f).term for f in pair)) for pair in pairs)

    def _suppose_relation(self, relation: Relation) -> None:
        found = False
        for hypothesis in self._run.hypotheses:
            x, left, sign, right, premises = hypothesis
            facts = [Fact(premise) for premise in premises]
            if sign == relation.relation and self._agrees(
                relation, x, (left, right), [*self._facts, *facts]
            ):
                statement = stated(self._scope, relation, x, facts)
                name = self._supposed.setdefault(f"({statement.text})", self._script.new("H"))
                self._known.add(hypothesis, partial(self._hypothesis, hypothesis, statement, name))
                self._meanings[name], found = Clause(x, sign, statement), True
        if not found:
            raise Disagreement(stated(self._scope, relation, relation.shape.variables()).text)

    def _goal(self, relation: Relation) -> tuple[Settled, Stated]:
        for goal in self._derivation.settled:
            at = goal.row + goal.outcome
            if goal.relation == relation.relation and self._agrees(
                relation, at, goal.sides, goal.facts
            ):
                in_row = [fact for fact in goal.conditions if _mentions(fact, goal.row)]
                for fact in (fact for fact in goal.conditions if fact not in in_row):
                    self._suppose(fact)
                return goal, stated(self._scope, relation, at, in_row)
        if self._urns.are_drawn_from:
            raise Missing("a rule that shows a draw from an urn, or its order, to total 1")
        raise Disagreement(stated(self._scope, relation, relation.shape.variables()).text)

    # The proof

    @cached_property
    def _plain(self) -> Replay:
        """What follows from the conditions alone."""
        replay = Replay(self._script, self._facts, self._assumed, self._tick)
        evident = (fact for fact in self._facts if fact.evident)
        signed = (fact for fact in evident if replay.algebra.reduce(fact.formula).term.signed)
        laws = dict.fromkeys(law for goal in self._derivation.settled for law in goal.laws)
        more = *(evidently(replay, fact) for fact in signed), *(lawfully(replay, f) for f in laws)
        return replay.assuming(self._facts, *more)

    @cached_property
    def _replay(self) -> Replay:
        """What follows from the conditions and the hypotheses."""
        more = self._known.assumptions(
            self._plain, [h for h in self._run.hypotheses if h in self._known]
        )
        return self._plain.assuming(self._facts, *more)

    def _hypothesis(self, hypothesis: Hypothesis, statement: Stated, name: str) -> Proof:
        """The prover's form of a hypothesis, from the theorem's."""
        script, premises = self._script, [spelled(premise) for premise in hypothesis.premises]
        supposed = [script.suppose(f"{script.show(premise)} <> 0") for premise in premises]
        more = [Assumption.by(Fact(p), h) for p, h in zip(premises, supposed, strict=True)]
        replay = self._plain.assuming([*self._facts, *(each.fact for each in more)], *more)
        known = [
            carried("ne_eq", self._plain.equal(fact.formula, premise), h)
            for fact, premise, h in zip(statement.supposed, premises, supposed, strict=True)
        ]
        sides = spelled(hypothesis.left), spelled(hypothesis.right)
        text = relating(script, statement.sides, hypothesis.relation)
        proof = script.step(
            text, call(name, *map(script.index, hypothesis.variables), *known), "a hypothesis"
        )
        proof = transported(replay, sides, statement.sides, hypothesis.relation, proof)
        return script.function(
            [*hypothesis.variables, *supposed],
            script.step(relating(script, sides, hypothesis.relation), proof),
        )

    def _lemma(self, derivation: Derivation) -> Lemma:
        """Another claim, as a lemma in the same file."""
        other = _Writer(derivation, self._tick)
        statement, proof, identities = other.theorem()
        self._script.identities |= identities
        name = self._script.identity(statement, proof, "lemma")
        supposes = [other._meanings[each] for each in other._supposed.values()]
        return Lemma(name, derivation, supposes, other._goals)

    def _proof(self, goal: Settled, statement: Stated) -> Proof:
        script = self._script
        supposed = [script.suppose(script.fact(fact)) for fact in statement.supposed]
        more = [Assumption.by(f, h) for f, h in zip(statement.supposed, supposed, strict=True)]
        replay = self._replay.assuming(goal.facts, *more)
        replay = with_instances(replay, self._known, goal, self._lemma_of)
        shown = partial(self._settled, goal, replay)
        if self._sequences.twins:
            proof = self._stage.through(
                self._stage.untwinned, statement.sides, goal.relation, shown
            )
        else:
            proof = shown(statement.sides)
        proof = script.step(
            relating(script, statement.sides, goal.relation), proof, "the claim, unfolded"
        )
        return script.function([*goal.row, *goal.outcome, *supposed], proof)

    def _settled(self, goal: Settled, replay: Replay, sides: Sequence[Formula]) -> Proof:
        if goal.cases and goal.cases[0].monomials:
            return by_generating(replay, self._known, goal.cases[0], sides)
        if goal.cases:
            return Cases(self._stage, replay, self._known, goal.cases).proof(sides)
        return concluded(replay, self._known, sides, goal.argument, goal.bounds)

    def _written(self, conclusions: Sequence[str], proof: Proof) -> Theorem:
        givens, script = self._givens, self._script
        groups = groupby(givens.variables, lambda variable: variable[0])
        binders = " ".join(
            f"({' '.join(line.text for _, line in same)} {kind})" for kind, same in groups
        )
        lines = [f"forall {binders},"] * bool(binders)
        lines += [" ".join(f"{kind.text} ->" for kind in givens.kinds)] * bool(givens.kinds)
        lines += [f"{text} ->" for text in self._supposed]
        several = len(conclusions) > 1
        lines.append(" /\\\n  ".join(f"({text})" if several else text for text in conclusions))
        names = [line.name for _, line in givens.variables] + [kind.name for kind in givens.kinds]
        tactics = [f"intros {' '.join(names)}."] * bool(names)
        tactics += [f"try rewrite (sharp_support {name})." for name in givens.sharp]
        tactics += [f"intros {' '.join(self._supposed.values())}."] * bool(self._supposed)
        wanted, steps = words(proof), [f"exact {proof}."]
        for name, line in reversed(script.lines.items()):
            if name in wanted:
                wanted |= words(line)
                steps.append(line)
        for name, text in reversed(script.identities.items()):
            wanted |= words(text) if name in wanted else set()
        identities = {name: text for name, text in script.identities.items() if name in wanted}
        return Theorem(
            tidied("\n  ".join(lines)), "\n  ".join([*tactics, *reversed(steps)]), identities
        )


def _tables(fact: Fact) -> set[object]:
    return set(tables_in(fact.formula))


def _mentions(fact: Fact, row: Indices) -> bool:
    return any(not formula.free.isdisjoint(row) for formula in (fact.formula, *fact.premises))
