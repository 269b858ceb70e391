"""The terms of sequences at one place in a proof: their texts, signs, totals and equations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import partial

from sympy import Expr

from exactprob.prover.abstract.scalars import formula_for
from exactprob.prover.abstract.vectors import sorts_of, variables
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.certificates.induction.invariants import Invariant, like_its_twin, of_its_kind
from exactprob.prover.certificates.induction.naturals import Naturals
from exactprob.prover.certificates.induction.sequences import Sequences
from exactprob.prover.certificates.induction.spellings import shapes_of, weight_of
from exactprob.prover.certificates.replay.assumptions import Assumption, restated
from exactprob.prover.certificates.replay.goals import between
from exactprob.prover.certificates.replay.hypotheses import rewritten
from exactprob.prover.certificates.replay.replaying import Replay
from exactprob.prover.certificates.replay.sums import over
from exactprob.prover.certificates.script import Proof, Shown, call, chain
from exactprob.prover.certificates.spelling import Missing, multiply, spelled
from exactprob.prover.induction.recurrences import Loop, Place
from exactprob.prover.induction.sizes import at_least, sizes_of
from exactprob.prover.induction.substitution import moved, replaced

Sides = Sequence[Formula]
Rule = Callable[[Formula], Shown | None]  # gives what an entry is equal to, or leaves it
Shows = Callable[["Stage", "Stage", Place], Invariant]

_ROUND = "the round"


class Stage:
    """A place in a proof, with its own ``script``. There a size may stand for a smaller one.

    ``reach`` has each loop with a number of steps that it is known to take.
    """

    def __init__(self, sequences: Sequences, known: Callable[[], Replay]) -> None:
        self.sequences, self.naturals, self.script = sequences, sequences.naturals, sequences.script
        self.run, self.recurrences = sequences.run, sequences.recurrences
        self.reach = [(loop, loop.steps) for loop in self.recurrences.loops]
        self._root, self.known, self._replay = self, known, self.replay((), ())
        self._invariants: dict[tuple[object, ...], tuple[Proof, str] | None] = {}
        self._enter()
        self.has(map(self.recurrences.table, self.recurrences.finals))

    def within(self, naturals: Naturals, *reach: tuple[Loop, Expr]) -> Stage:
        """A stage inside this one."""
        inner = copy(self)
        inner.script, inner.naturals = self.script.branch(), naturals
        inner.reach = [*reach, *self.reach]
        inner._replay = inner.replay((), ())
        inner._enter()
        inner.has(())
        return inner

    def replay(self, facts: Sequence[Fact], assumed: Sequence[Assumption]) -> Replay:
        """A replay that writes at this stage."""
        return Replay(self.script, facts, assumed, self.sequences.tick)

    def has(self, tables: Iterable[Table]) -> None:
        """Take some tables for the terms at hand, whose rows are known not to be empty."""
        places, rows = self.recurrences.places, self.script.rows
        for table in places:
            rows.pop(table, None)
        for table in (t for t in tables if t in places and t.totals_one):
            with suppress(Missing):
                self.sequences.spelling(*places[table][:2])
                sorts = sorts_of(self.indices(places[table]))
                rows[table] = sorts[: table.inputs], sorts[table.inputs :]

    def indices(self, place: Place) -> Indices:
        """New variables for a term."""
        return variables(sorts_of(place.recurrence.parts[place.part].indices))

    def entry(self, place: Place, x: Indices) -> Formula:
        """A term at some indices."""
        entry = self.recurrences.entry(place, x)
        if entry.data not in self.script.givens:
            self._take(entry.data, place)
        return entry

    # Rewriting

    def changed(self, rule: Rule, formula: Formula) -> Shown:
        """A formula after a rule, with a proof that the two are equal."""
        return rewritten(
            self._replay, spelled(formula), lambda f: rule(f) if f.op is Op.ENTRY else None
        )

    def restated(self, rule: Rule, assumed: Iterable[Assumption]) -> list[Assumption]:
        """Those of some assumptions that a rule changes, after that."""
        found = []
        for each in assumed:
            with suppress(Missing):
                if any(self.changed(rule, f)[1] for f in (each.fact.formula, *each.fact.premises)):
                    found.append(restated(self.script, each, partial(self.changed, rule)))
        return found

    def at(self, size: Expr, value: Expr, text: str) -> Rule:
        """From where Coq has put some text for a size, to the prover's formulas at that value."""
        naturals = self.naturals

        def rule(entry: Formula) -> Shown | None:
            if entry.data == self.run.symbols[size]:
                return self._number(value, text)
            place = self.recurrences.places.get(entry.data)
            if not (place and place.steps.has(size)):
                return None
            there = place._replace(steps=place.steps.xreplace({size: value}).expand())
            old, new = naturals.naming(size, text).text(place.steps), naturals.text(there.steps)
            return self.entry(there, entry.indices), self._after(entry, old, new)

        return rule

    def giving(self, term: Formula, value: Formula, proof: Proof) -> Rule:
        """The rule that puts a value for a term, given that they are equal at its variables."""
        x, script, value = term.indices, self.script, spelled(value)
        proof = script.equation(term, value, proof, "the induction hypothesis")

        def rule(entry: Formula) -> Shown | None:
            if entry.data != term.data:
                return None
            return moved(value, x, entry.indices), script.instance(x, proof, *entry.indices)

        return rule

    def untwinned(self, entry: Formula) -> Shown | None:
        """The rule from the second way in which a sequence is written to the first."""
        if (own := self.sequences.original(entry.data, entry.indices)) is None:
            return None
        proof = self._always(like_its_twin, self.recurrences.places[entry.data])
        return own, call(proof, *map(self.script.index, entry.indices))

    def through(
        self, rule: Rule, sides: Sides, relation: str, rest: Callable[[Sides], Proof]
    ) -> Proof:
        """A relation between two sides, from that between what a rule makes of them."""
        (a, p), (b, q) = (self.changed(rule, side) for side in sides)
        return between(self.script, (a, b), relation, p, rest((a, b)), q)

    def definition(self, entry: Formula) -> Shown:
        """A term as the first value, or else as the step from the term before it."""
        place = self.recurrences.places[entry.data]
        if place.steps == place.recurrence.start:
            found, proof = self.first(place, entry.indices), ""
        else:
            text = call("S", self.naturals.text(place.steps - 1))
            found, counted = self.changed(
                lambda f: (
                    self._number(place.steps, text) if f.data == Table(text, _ROUND) else None
                ),
                self.step(place, entry.indices),
            )
            proof = chain(self._after(entry, self.naturals.text(place.steps), text), counted)
        return found, self.script.equation(entry, found, proof, "by definition")

    def composite(self, first: Place, second: Place, indices: Indices) -> Shown:
        """One power and then another, with a proof that the power of the sum is that."""
        x, z = indices[: len(indices) // 2], indices[len(indices) // 2 :]
        y, text = variables(sorts_of(x)), self.naturals.text
        found = over(y, multiply(self.entry(first, x + y), self.entry(second, y + z)))
        whole = self.entry(first._replace(steps=first.steps + second.steps), indices)
        a, b = text(first.steps), text(second.steps)
        c, points = (
            self.sequences.spelling(*first[:2]).arguments[0],
            map(self.script.index, indices),
        )
        law = call("iterate_add", c, a, b, *self._points(first, list(points)))
        proof = chain(self._after(whole, text(first.steps + second.steps), f"({a} + {b})"), law)
        return found, self.script.equation(whole, found, proof, "powers add")

    def conditions(self, place: Place) -> Iterator[Assumption]:
        """What the theorem supposes of the round that gives a term."""
        turn, i = self.recurrences.turn, self.naturals.text(place.steps)
        rule = self.at(turn, place.steps, i)
        for loop in self._loops(place) if place.steps != place.recurrence.start else ():
            rounds = f"{loop.recurrence.start + 1} <= {i} <= {self._root.naturals.text(loop.steps)}"
            for fact, name in self.sequences.rounds.get(loop, ()):
                there = Assumption(fact, partial(call, name, i, self.naturals.shown(rounds)))
                yield restated(self.script, there, partial(self.changed, rule))

    def first(self, place: Place, x: Indices) -> Formula:
        """What the first term of a sequence unfolds to."""
        return weight_of(self.sequences.spelling(*place[:2]).first, x)

    def step(self, place: Place, x: Indices) -> Formula:
        """What a later one unfolds to. A table of its own stands for the number of the round."""
        text = call("S", self.naturals.text(place.steps - 1))
        counter, turn = Table(text, _ROUND), self.run.symbols[self.recurrences.turn]
        self._size(counter, text)
        earlier = {
            part.before: Place(place.recurrence, n, place.steps - 1)
            for n, part in enumerate(place.recurrence.parts)
        }

        def entries(table: Table, y: Indices) -> Formula | None:
            if table == turn:
                return Formula(Op.ENTRY, data=counter)
            return self.entry(earlier[table], y) if table in earlier else None

        return replaced(weight_of(self.sequences.spelling(*place[:2]).step, x), entries)

    def _number(self, value: Expr, text: str) -> Shown:
        """The formula of a polynomial, with a proof that the real number of some text is that."""
        real, naturals = spelled(formula_for(self.run, value)), self.naturals
        same = call("f_equal INR", naturals.shown(f"{text} = {naturals.text(value)}"))
        return real, chain(same, naturals.as_real(value, self.script.show(real)))

    def _after(self, entry: Formula, old: str, new: str) -> Proof:
        """That a term is the same for two texts of its number of steps."""
        place, k = self.recurrences.places[entry.data], self.script.local("v", "nat")
        term = self._text(place, k, [self.script.index(index) for index in entry.indices])
        return call(
            "f_equal", self.script.function([k], term), self.naturals.shown(f"{old} = {new}")
        )

    def _loops(self, place: Place) -> dict[Loop, None]:
        """Those that get as far as a term."""
        recurrence = self.sequences.twins.get(place.recurrence, place.recurrence)
        return {
            loop: None
            for loop, steps in self.reach
            if loop.recurrence is recurrence and at_least(steps - place.steps, 0)
        }

    # Texts

    def _enter(self) -> None:
        for table, place in self.recurrences.places.items():
            self._take(table, place)
        for table, size in sizes_of(self.run).items():
            if name := self.naturals.names.get(size):
                self._size(table, name)

    def _size(self, table: Table, text: str) -> None:
        self.script.givens[table] = lambda _: call("INR", text)
        self.script.signs[table] = lambda _: call("pos_INR", text)

    def _take(self, table: Table, place: Place) -> None:
        self.script.givens[table] = lambda x: self._text(place, self.naturals.text(place.steps), x)
        self.knowing(table, partial(self._always, of_its_kind, place))

    def knowing(self, table: Table, kind: Callable[[], Proof]) -> None:
        """Take the signs and the totals of a table from the two halves of a proof."""
        self.script.signs[table] = lambda x: call("proj1", kind(), *x)
        self.script.totals[table] = lambda x: call("proj2", kind(), *x)

    def _text(self, place: Place, steps: str, x: Sequence[str]) -> str:
        term = self.sequences.spelling(*place[:2]).text(steps)
        return call(term, *self._points(place, x))

    def _points(self, place: Place, x: Sequence[str]) -> Iterator[str]:
        for shape in shapes_of(self.sequences.spelling(*place[:2]).first):
            yield shape.point(x[: len(shape.sorts)])
            x = x[len(shape.sorts) :]

    # Induction on the round

    def _always(self, shows: Shows, place: Place) -> Proof:
        """An invariant at one term. It is shown once, for all the rounds of a loop."""
        loop = next(iter(self._loops(place)), None)
        if not (loop or place.recurrence.is_power):
            raise Missing("a rule for a round that a loop may not reach")
        if (key := (shows, place[:2], loop)) not in self._invariants:
            self._invariants[key] = None  # it is not to be used in its own proof
            self._invariants[key] = self._root._up_to(shows, place, loop)
        if (found := self._invariants[key]) is None:
            raise Missing("a rule that gives the sign or the total of a term of a sequence")
        (proof, last), k = found, self.naturals.text(place.steps)
        if loop is None:
            proof, last = self.script.instance([last], proof, k), k
        return call(proof, k, self.naturals.shown(f"{place.recurrence.start} <= {k} <= {last}"))

    def _up_to(self, shows: Shows, place: Place, loop: Loop | None) -> tuple[Proof, str]:
        """An invariant up to the last round of a loop, or else up to a variable; and that bound."""
        script, turn, start = self.script, self.recurrences.turn, place.recurrence.start
        k, any_last = script.local("v", "nat"), [] if loop else [script.local("v", "nat")]
        last = self.naturals.text(loop.steps) if loop else any_last[0]
        naturals, bound = self.naturals.supposing(f"{start} <= {k} < {last}", k, *any_last)
        stage = self.within(naturals.naming(turn, k), *[(loop, turn + 1)] if loop else [])
        claim, base, step = shows(self.within(self.naturals), stage, place._replace(steps=turn))
        cases = base, script.function([k, bound], step)
        proof = call("up_to", script.function([k], claim), start, last, *cases)
        whole = script.for_all([k], f"({start} <= {k} <= {last})%nat -> {claim}")
        return script.step(whole, proof, "by induction on the round"), last
