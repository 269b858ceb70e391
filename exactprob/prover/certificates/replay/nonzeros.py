"""Proofs that a formula is not zero. Where no term is negative, that is a question of logic."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import TYPE_CHECKING

from exactprob.prover.algebra.formulas import Fact, Formula, Op
from exactprob.prover.algebra.indices import Index, Indices, variable
from exactprob.prover.algebra.terms import Term
from exactprob.prover.certificates.replay.assumptions import Assumption
from exactprob.prover.certificates.replay.rings import ring
from exactprob.prover.certificates.script import Proof, Shown, arithmetic, call, carried
from exactprob.prover.certificates.spelling import (
    Mark,
    Missing,
    bound_over,
    halves,
    opened,
    plain,
)

if TYPE_CHECKING:
    from exactprob.prover.certificates.replay.replaying import Replay

_ROUNDS = 3  # of using the rules
_SPLITS = 4  # into cases, within each other
_DOWN = {Op.INVERSE: "ne_inv", Op.NONZERO: "ne_nonzero", Op.LOG: "ne_log"}
_UP = {Op.INVERSE: "inv_ne", Op.NONZERO: "nonzero_ne"}


def shown_nonzero(replay: Replay, goal: Formula, around: Sequence[Shown]) -> Proof:
    """That a formula is not zero, by what is assumed and by some others that are not."""
    statement = f"{replay.script.show(goal)} <> 0"

    def attempt(*more: Assumption) -> Proof | None:
        state = _State(replay, [*replay.assumed.of_kind(True), *more])
        for shown in around:
            state.learn(*shown)
        return state.proof(goal, _ROUNDS, _SPLITS)

    proof = attempt()
    if proof is None and replay.assumed.refined(True):
        proof = attempt()
    if proof is None and (proof := attempt(*_rows(replay))) is None:
        raise Missing("a rule that shows one of its divisors not to be zero")
    return replay.script.step(statement, proof)


def _rows(replay: Replay) -> Iterator[Assumption]:
    """A row that totals 1 has a weight that is not zero."""
    script = replay.script
    for table, (inputs, outputs) in script.rows.items():
        x, y = (tuple(map(variable, sorts)) for sorts in (inputs, outputs))
        total = bound_over(Op.SUM, y, Formula(Op.ENTRY, indices=x + y, data=table))
        proof = script.function(x, call("ne_eq", script.total(table, x), "R1_neq_R0"))
        yield Assumption.by(Fact(total, x), proof)


class _State:
    """What is known not to be zero. A sum that is not has a term that is not, at a new variable."""

    def __init__(self, replay: Replay, rules: list[Assumption]) -> None:
        self._replay, self._script, self._rules = replay, replay.script, rules
        self._known: dict[Term, Shown] = {}
        self._cases: list[Shown] = []
        self._indices: dict[Index, None] = {}
        self._used: set[tuple[int, Indices]] = set()
        self._witnesses: list[tuple[str, list[Index | str]]] = []  # to be bound around a proof
        self._absurd = ""
        self._depth = 0  # of products within each other

    def learn(self, formula: Formula, proof: Proof) -> None:
        script, op, key = self._script, formula.op, plain(formula)
        if key in self._known and op not in (Op.TIMES, *_DOWN):
            return
        self._known.setdefault(key, (formula, proof))
        self._indices |= dict.fromkeys(sorted(formula.free))
        if op is Op.NUMBER and not formula.data:
            self._absurd = call("False_ind _", call(proof, "eq_refl"))
        elif op in _DOWN:
            self.learn(formula.operands[0], call(_DOWN[op], proof))
        elif op is Op.POWER and formula.operands[1].data:
            self.learn(formula.operands[0], call("ne_pow", formula.operands[1].data - 1, proof))
        elif op is Op.TIMES and not formula.data:
            for half, lemma in zip(halves(formula), ("ne_times_l", "ne_times_r"), strict=True):
                self.learn(half, call(lemma, proof))
        elif op is Op.PLUS:
            self._cases.append((formula, proof))
        elif op is Op.SUM:
            (v, *more), [body] = opened(formula)
            term = bound_over(op, tuple(more), body)
            h = script.suppose(f"{script.show(term)} <> 0")
            self._witnesses.append((f"ne_sum {script.tupled((v,), term)} {proof}", [v, h]))
            self._indices[v] = None
            self.learn(term, h)
        elif op is Op.PRODUCT and formula.data is not Mark.PLAIN:
            bound, (base, exponent) = opened(formula)
            sides = script.tupled(bound, base), script.tupled(bound, exponent)
            rule = script.function(bound, call("ne_product", *sides, proof, script.point(bound)))
            self._rules = [*self._rules, Assumption.by(Fact(base, bound, (exponent,)), rule)]

    def proof(self, goal: Formula, rounds: int, splits: int) -> Proof | None:
        """A proof of a goal, in which the new variables are bound."""
        self._indices |= dict.fromkeys(sorted(goal.free))
        found = self._shows(goal, rounds)
        for left in reversed(range(rounds)):
            if found is None and self._use_rules():
                found = self._shows(goal, left)
        if found is None and splits and self._cases:
            found = self._by_cases(goal, splits)
        if found is not None:
            found = f"({found} : {self._script.show(goal)} <> 0)"
            for lemma, bound in reversed(self._witnesses):
                if any(self._script.mentions(found, name) for name in bound):
                    found = call(lemma, self._script.function(bound, found))
        return found

    def _branch(self, formula: Formula) -> tuple[_State, Proof]:
        other, h = copy(self), self._script.suppose(f"{self._script.show(formula)} <> 0")
        other._known, other._indices = dict(self._known), dict(self._indices)
        other._cases, other._used, other._witnesses = list(self._cases), set(self._used), []
        other.learn(formula, h)
        return other, h

    def _by_cases(self, goal: Formula, splits: int) -> Proof | None:
        formula, proof = self._cases.pop(0)
        cases = []
        for half in halves(formula):
            other, h = self._branch(half)
            if (found := other.proof(goal, 2, splits - 1)) is None:
                return None
            cases.append(self._script.function([h], found))
        return call("ne_plus", proof, *cases)

    def _use_rules(self) -> bool:
        """Learn what the rules give at the indices at hand, and say whether anything was."""
        found = []
        for number, rule in enumerate(self._rules):
            fact = rule.fact
            for values in self._places(fact.variables, fact.premises, 0):
                at = tuple(values.values())
                if (number, at) not in self._used:
                    self._used.add((number, at))
                    premises = [
                        self._shows(premise.at(values), 0) or "" for premise in fact.premises
                    ]
                    with suppress(Missing):
                        found.append((fact.formula.at(values), rule.at(self._script, at, premises)))
        for shown in found:
            self.learn(*shown)
        return bool(found)

    def _places(
        self, variables: Indices, factors: Sequence[Formula], rounds: int
    ) -> Iterator[dict[Index, Index]]:
        """The values for some variables at which none of some factors is zero."""
        self._replay.tick()
        factors = [part for factor in factors for part in _factors(factor)]
        waiting = [factor for factor in factors if not factor.free.isdisjoint(variables)]
        ready = sorted((f for f in factors if f not in waiting), key=lambda f: f.op is not Op.ENTRY)
        if any(self._shows(factor, rounds) is None for factor in ready):
            return
        if not variables:
            yield {}
            return
        for index in [i for i in self._indices if i.sort == variables[0].sort]:
            first = {variables[0]: index}
            for rest in self._places(variables[1:], [f.at(first) for f in waiting], rounds):
                yield first | rest

    def _shows(self, goal: Formula, rounds: int) -> Proof | None:
        if self._absurd:
            return f"({self._absurd} : {self._script.show(goal)} <> 0)"
        with suppress(Missing):
            if known := self._known.get(plain(goal)):
                return carried("ne_eq", ring(self._replay, goal, known[0]), known[1])
        with suppress(Missing):
            return self._by_form(goal, rounds)
        return None

    def _by_form(self, goal: Formula, rounds: int) -> Proof | None:
        script, op, operands = self._script, goal.op, goal.operands
        if op is Op.NUMBER:
            return arithmetic(f"{script.show(goal)} <> 0") if goal.data else None
        if op is Op.SAME and goal.indices[0] == goal.indices[1]:
            same = call(
                "@δ_same", script.given(goal.indices[0].sort), script.index(goal.indices[0])
            )
            return call("ne_eq", same, "R1_neq_R0")
        if op is Op.LOG and operands[0].op is Op.NUMBER and operands[0].data > 1:
            n = script.show(operands[0])
            return call("Rgt_not_eq _ _", call("log_positive", n, arithmetic(f"1 < {n}")))
        if op in _UP or op is Op.POWER:
            proof = self._shows(operands[0], rounds)
            return proof and call(_UP.get(op) or f"pow_ne {operands[1].data}", proof)
        if op is Op.TIMES and not goal.data:
            first = self._shows(halves(goal)[0], rounds)
            last = first and self._shows(operands[-1], rounds)
            return last and call("times_ne", first, last)
        if op is Op.PLUS:
            for half, lemma in zip(halves(goal), ("plus_ne_l", "plus_ne_r"), strict=True):
                if proof := self._shows(half, rounds):
                    return call(lemma, *map(self._replay.nonnegative, halves(goal)), proof)
        if op is Op.SUM:
            bound, [body] = opened(goal)
            for values in self._places(bound, [body], rounds):
                signs = script.tupled(bound, self._replay.nonnegative(body))
                place = script.point(tuple(values.values()))
                term = self._shows(body.at(values), rounds)
                return term and call("sum_ne", script.tupled(bound, body), place, signs, term)
        if op is Op.PRODUCT and goal.data is not Mark.PLAIN:
            bound, (base, exponent) = opened(goal)
            other, h = self._branch(exponent)
            other._indices |= dict.fromkeys(bound)
            other._depth += 1
            if proof := other.proof(base, max(_ROUNDS - other._depth, 0), 2 * bool(rounds)):
                each = script.tupled(bound, script.function([h], proof))
                return call(
                    "product_ne", *(script.tupled(bound, f) for f in (base, exponent)), each
                )
        return None


def _factors(formula: Formula) -> Iterator[Formula]:
    if formula.op is Op.TIMES and not formula.data:
        for operand in formula.operands:
            yield from _factors(operand)
    else:
        yield formula
