"""The prover's cases, replayed: unfolding, induction on a size, and closed forms of loops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from sympy import Expr, Integer

from exactprob.prover.algebra.formulas import Fact, Formula
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.certificates.induction.stages import Rule, Sides, Stage
from exactprob.prover.certificates.replay.assumptions import Assumption, from_one, restated
from exactprob.prover.certificates.replay.goals import (
    between,
    concluded,
    following,
    relating,
    transported,
    under_premises,
)
from exactprob.prover.certificates.replay.hypotheses import Hypotheses
from exactprob.prover.certificates.replay.replaying import Replay
from exactprob.prover.certificates.replay.sums import over
from exactprob.prover.certificates.script import Proof, Shown, backwards, call, chain
from exactprob.prover.certificates.spelling import Missing, spelled
from exactprob.prover.induction.cases import Case, Over, Sequent, formulas_in
from exactprob.prover.induction.recurrences import Loop, Place
from exactprob.prover.induction.substitution import moved, tables_in

Assumed = Sequence[Assumption]


class _Earlier(NamedTuple):
    """An induction hypothesis: its ``name``, the facts that it needs, and what it then says."""

    name: Proof
    owed: Sequence[Fact]
    variables: Indices
    sides: Sides


class Cases:
    """The cases that show one goal, under what a replay assumes and the ``known`` hypotheses."""

    def __init__(
        self, root: Stage, replay: Replay, known: Hypotheses, cases: Sequence[Case]
    ) -> None:
        self._root, self._replay, self._known, self._cases = root, replay, known, cases
        self._closed = cache(self._closed_form)

    def proof(self, sides: Sides) -> Proof:
        """That the goal holds of two sides."""
        cases = [case for case in self._cases if not case.confirms]
        goal = cases[-1].over.goal if cases[-1].over else cases[-1].start
        assert goal
        own = [spelled(goal.left), spelled(goal.right)]
        proof = self._shown(self._root, self._replay.assumed.given, own, cases)
        return transported(self._replay, sides, own, goal.relation, proof)

    def _shown(self, stage: Stage, assumed: Assumed, sides: Sides, cases: Sequence[Case]) -> Proof:
        *base, case = cases
        if case.over:
            return self._induction(stage, assumed, sides, base, case, case.over)
        return self._unfolded(stage, assumed, sides, case)

    def _induction(
        self,
        outer: Stage,
        assumed: Assumed,
        sides: Sides,
        base: Sequence[Case],
        step: Case,
        how: Over,
    ) -> Proof:
        """The goal for each k up to the size n, if what is assumed of n holds of k."""
        script, (n, goal, x) = outer.script, how
        k, last, size = script.local("v", "nat"), outer.naturals.names[n], outer.run.symbols[n]
        naturals, bound = outer.naturals.supposing(f"1 <= {k} < {last}", k)
        further = [(loop, steps.xreplace({n: n + 1}).expand()) for loop, steps in outer.reach]
        first, later = outer.within(outer.naturals), outer.within(naturals.naming(n, k), *further)
        for stage in first, later:
            for element in x:  # a given element is a variable here
                stage.script.givens.pop(element, None)
        owed = [a for a in assumed if size in outer.recurrences.unknowns(formulas_in([a.fact]))]
        kept, facts = [a for a in assumed if a not in owed], [a.fact for a in owed]
        claim = "".join(f"({later.script.fact(fact)}) -> " for fact in facts)
        claim += later.script.for_all(x, relating(later.script, sides, goal.relation))

        def at(
            stage: Stage, value: Expr, text: str, rest: Callable[[Assumed, Sides], Proof]
        ) -> Proof:
            rule, texts = stage.at(n, value, text), map(later.script.fact, facts)
            names = [script.suppose(script.instance([k], each, text)) for each in texts]
            there = [
                restated(stage.script, Assumption.by(f, h), partial(stage.changed, rule))
                for f, h in zip(facts, names, strict=True)
            ]
            proof = stage.through(rule, sides, goal.relation, partial(rest, [*kept, *there]))
            return stage.script.function([*names, *x], proof)

        h, least = script.suppose(claim), from_one(size, naturals.shown(f"1 <= {k}"))
        start = at(first, Integer(1), "1%nat", lambda a, own: self._shown(first, a, own, base))
        onwards = at(
            later,
            n + 1,
            call("S", k),
            lambda a, own: self._unfolded(
                later, [*a, *least], own, step, _Earlier(h, facts, x, sides)
            ),
        )
        cases = script.function([k], claim), 1, last, start, script.function([k, bound, h], onwards)
        reached = last, outer.naturals.shown(f"1 <= {last} <= {last}")
        proof = call("up_to", *cases, *reached, *(a.proof() for a in owed), *map(script.index, x))
        return script.step(relating(script, sides, goal.relation), proof, "by induction")

    def _unfolded(
        self,
        stage: Stage,
        assumed: Assumed,
        sides: Sides,
        case: Case,
        earlier: _Earlier | None = None,
    ) -> Proof:
        """One case: its terms are unfolded, and then the induction hypothesis may be put in."""
        assert case.unfolding
        stage, goal, places = stage.within(stage.naturals), case.goal, case.unfolding.rules
        stage.has(t for f in (goal.left, goal.right) for t in tables_in(f))
        rule = partial(self._unfolding, stage, case)
        assumed = list(assumed)
        for place, how in places.items():
            with suppress(Missing):
                assumed += stage.conditions(place) if how is None else _not_empty(stage, place, how)
        assumed += stage.restated(rule, assumed)
        replay, olds = stage.replay(goal.facts, assumed), list(stage.run.hypotheses)
        if earlier:
            olds.insert(0, self._supposed(stage, rule, replay, goal.relation, earlier))
            owed = [
                Assumption(fact, partial(_owed, stage, rule, replay, fact)) for fact in earlier.owed
            ]
            replay = replay.assuming(goal.facts, *stage.restated(rule, owed))
        olds += map(partial(self._commuting, stage), case.unfolding.commuted)
        replay = self._knowing(stage, rule, replay, olds, goal)
        return stage.through(rule, sides, goal.relation, partial(self._ended, stage, replay, case))

    def _ended(self, stage: Stage, replay: Replay, case: Case, sides: Sides) -> Proof:
        bounds = [case.bounds] if case.bounds else []

        def end(replay: Replay, sides: Sides) -> Proof:
            proof = concluded(replay, self._known, sides, case.argument, bounds)
            proof = proof if bounds or case.goal.relation == "=" else call("Req_le _ _", proof)
            return stage.script.step(relating(stage.script, sides, case.goal.relation), proof)

        if not case.solved:
            return end(replay, sides)
        (x, term, _, value, _), put = case.solved
        a, b, proof = self._known.at(replay, case.goal.hypotheses[0], x)
        if value is not case.goal.hypotheses[0].right:
            a, b, proof = b, a, backwards(proof)
        rule = stage.giving(term, value, chain(replay.equal(term, a), proof))
        assumed = replay.assumed.given
        replay = stage.replay(put.facts, [*assumed, *stage.restated(rule, assumed)])
        replay = self._knowing(stage, rule, replay, case.goal.hypotheses[1:], put)
        return stage.through(rule, sides, put.relation, partial(end, replay))

    def _unfolding(self, stage: Stage, case: Case, entry: Formula) -> Shown | None:
        """An entry as the prover unfolded it."""
        assert case.unfolding
        place = stage.recurrences.places.get(entry.data)
        if place not in case.unfolding.rules:
            return None
        if (how := case.unfolding.rules[place]) is None:
            found, proof = stage.definition(entry)
        elif isinstance(how, Loop):
            found, proof = self._in_closed_form(stage, how, place, entry)
        else:
            found, proof = stage.composite(how[0], how[1], entry.indices)
        found, rest = stage.changed(partial(self._unfolding, stage, case), found)
        return found, chain(proof, rest)

    # Hypotheses

    def _supposed(
        self, stage: Stage, rule: Rule, replay: Replay, relation: str, earlier: _Earlier
    ) -> Hypothesis:
        """The induction hypothesis, with the facts that it needs shown."""
        name, owed, x, (left, right) = earlier
        hypothesis = Hypothesis(x, left, relation, right)
        self._known.add(
            hypothesis, lambda: call(name, *(_owed(stage, rule, replay, fact) for fact in owed))
        )
        return hypothesis

    def _commuting(self, stage: Stage, power: Place) -> Hypothesis:
        x, once = stage.indices(power), power._replace(steps=Integer(1))
        (left, p), (right, q) = stage.composite(power, once, x), stage.composite(once, power, x)
        law = Hypothesis(x, left, "=", right)
        self._known.add(law, lambda: stage.script.function(x, chain(backwards(p), q)))
        return law

    def _knowing(
        self, stage: Stage, rule: Rule, replay: Replay, olds: Sequence[Hypothesis], goal: Sequent
    ) -> Replay:
        """A replay that has the hypotheses of a goal, which a rule made of some others."""

        def proof(old: Hypothesis, new: Hypothesis, inner: Replay) -> Proof:
            *sides, instance = self._known.at(inner, old, new.variables)
            (a, p), (b, q) = (stage.changed(rule, side) for side in sides)
            instance = between(
                stage.script, (a, b), new.relation, backwards(p), instance, backwards(q)
            )
            own = spelled(new.left), spelled(new.right)
            return transported(inner, own, (a, b), new.relation, instance)

        for old, new in zip(olds, goal.hypotheses, strict=True):
            self._known.add(new, partial(under_premises, replay, new, partial(proof, old, new)))
        return replay.assuming(goal.facts, *self._known.assumptions(replay, goal.hypotheses))

    # Closed forms

    def _in_closed_form(self, stage: Stage, loop: Loop, place: Place, entry: Formula) -> Shown:
        proof, sides, x = self._closed(loop, place.part)
        done = place.steps - loop.recurrence.start
        k, last = stage.naturals.text(done), self._last(loop)
        rule = stage.at(stage.recurrences.turn, done, k)
        (_, p), (form, q) = (stage.changed(rule, moved(side, x, entry.indices)) for side in sides)
        reached = stage.naturals.shown(f"0 <= {k} <= {last}")
        instance = call(proof, k, reached, *map(stage.script.index, entry.indices))
        return form, stage.script.equation(entry, form, chain(backwards(p), instance, q))

    def _last(self, loop: Loop) -> str:
        return self._root.naturals.text(loop.steps - loop.recurrence.start)

    def _closed_form(self, loop: Loop, part: int) -> tuple[Proof, Sides, Indices]:
        """That two sides are equal for each number of further rounds, at all of some variables."""
        root, script, turn = self._root, self._root.script, self._root.recurrences.turn
        cases = [
            case for case in self._cases if case.confirms and case.confirms[:2] == (loop, part)
        ]
        assert cases[0].confirms
        place = Place(loop.recurrence, part, loop.recurrence.start + turn)
        k, last, x = script.local("v", "nat"), self._last(loop), loop.recurrence.parts[part].indices
        form = spelled(cases[0].confirms[2](turn))
        general = root.within(root.naturals.naming(turn, k))
        sides = general.entry(place, x), form
        claim = script.for_all(x, relating(general.script, sides, "="))

        def later(case: Case, done: Expr, text: str, bound: str, *new: str) -> Proof:
            naturals, reached = root.naturals.supposing(bound, *new)
            next_one = place._replace(steps=loop.recurrence.start + done + 1)
            stage = root.within(naturals.naming(turn, k), (loop, next_one.steps))
            h = script.suppose(script.instance([k], claim, text))
            (term, p), (value, q) = (stage.changed(stage.at(turn, done, text), f) for f in sides)
            known = chain(backwards(p), call(h, *map(script.index, x)), q)
            put, assumed = stage.giving(term, value, known), list(stage.conditions(next_one))
            assumed += [*self._replay.assumed.given, *stage.restated(put, assumed)]
            if new:
                assumed += from_one(root.run.symbols[turn], naturals.shown(f"1 <= {k}"))
            proof = shown(stage, assumed, case, done + 1, call("S", text), put)
            return script.function([*new, reached, h], proof)

        def shown(
            stage: Stage, assumed: Assumed, case: Case, rounds: Expr, text: str, put: Rule
        ) -> Proof:
            def rest(own: Sides) -> Proof:
                step, p = stage.definition(own[0])
                step, q = stage.changed(put, step)
                return chain(p, q, self._unfolded(stage, assumed, (step, own[1]), case))

            return script.function(x, stage.through(stage.at(turn, rounds, text), sides, "=", rest))

        zero, given = Integer(0), self._replay.assumed.given
        proofs = (
            shown(root.within(root.naturals), given, cases[0], zero, "0%nat", lambda _: None),
            later(cases[1], zero, "0%nat", f"0 < {last}"),
            later(cases[2], turn, k, f"1 <= {k} < {last}", k),
        )
        whole = script.for_all([k], f"(0 <= {k} <= {last})%nat -> {claim}")
        proof = call("from_zero_up_to", script.function([k], claim), last, *proofs)
        return script.step(whole, proof, "a closed form"), sides, x


def _owed(stage: Stage, rule: Rule, replay: Replay, fact: Fact) -> Proof:
    """A fact, from what a replay knows of its unfolded terms."""
    return following(replay, fact, partial(stage.changed, rule))


def _not_empty(stage: Stage, place: Place, how: object) -> list[Assumption]:
    """That the rows of a term in closed form have a total that is not zero, if that is 1."""
    entry = stage.entry(place, x := stage.indices(place))
    if not (isinstance(how, Loop) and entry.data.totals_one):
        return []
    rows, columns, script = x[: entry.data.inputs], x[entry.data.inputs :], stage.script
    proof = script.function(rows, call("ne_eq", script.total(entry.data, rows), "R1_neq_R0"))
    return [Assumption.by(Fact(over(columns, entry), rows), proof)]
