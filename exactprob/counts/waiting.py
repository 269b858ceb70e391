"""The time that a Markov chain takes to end."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from exactprob.chains.reachability import reach, reversed_edges
from exactprob.core.reading import Reader, short_text
from exactprob.counts.combinations import geometric
from exactprob.counts.laws import Finite, Law, Pairs, Z, check_weights, pairs
from exactprob.counts.ratios import Rational, fraction_of, reduced
from exactprob.errors import SpaceError, WeightError
from exactprob.progress import progress
from exactprob.weights import series
from exactprob.weights.balls.absorption import Bounds, Squares, Steps
from exactprob.weights.balls.digits import floor
from exactprob.weights.conditions.ledger import NONZERO, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.solving import cancelled_product, fixed_point
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar
from exactprob.weights.scalars.operations import is_constant, is_rational, total
from exactprob.weights.series import Series

END = 0  # the state in which the wait is over. It has no steps
Moves = Mapping[tuple[int, int], Scalar]  # the chance of each next state and increment

_WHAT = "following this chain so far"
_SMALL = 200  # up to this many states, a far entry comes sooner from the generating function
_FEW = 110  # up to this many states, bounds after many steps come sooner by squaring
_EARLY = 4096
_STEPS_PER_ENTRY = 2
_BITS_PER_STEP = 30_000  # a step on numbers of so many bits counts once more
_SYMBOLIC_STEP = 80  # the cost of a symbolic step, in integer steps


@dataclass(frozen=True)
class Wait(Rational):
    """The number of steps from a random start to END, where the chain is sure to arrive."""

    start: Pairs
    steps: tuple[Pairs, ...]

    @staticmethod
    def of(start: Entries | Pairs, steps: Sequence[Entries | Pairs]) -> Law:
        first, rows = _reachable(dict(pairs(start)), [dict(pairs(row)) for row in steps])
        wait = Wait(pairs(first), tuple(map(pairs, rows)))
        longest: dict[int, int] = {}  # the most states on a path from each
        try:
            for i in TopologicalSorter(dict(enumerate(rows))).static_order():
                longest[i] = 1 + max((longest[j] for j in rows[i]), default=0)
        except CycleError:
            return geometric(rows[1][END]) if len(rows) == 2 and END not in first else wait
        return Finite.of(dict(enumerate(wait.series(max(longest.values())))))

    def check(self, reader: Reader) -> None:
        rows = [dict(row) for row in (self.start, *self.steps[1:])]
        if self.steps[END] or not set(range(len(rows))).issuperset(j for row in rows for j in row):
            raise SpaceError("a step leads to no state, or out of the last one")
        for row in rows:
            check_weights(row.values(), reader)
        check_ending(rows[0], self._rows, reader.ledger)

    @cached_property
    def _rows(self) -> list[Entries]:
        return list(map(dict, self.steps))

    @cached_property
    def _numeric(self) -> bool:
        return all(is_rational(w) for row in self.steps for _, w in row)

    def _run(self, n: int) -> Iterator[Vector]:
        """Where the chain is after 0, 1, ... steps, without what ended earlier: n of them."""
        matrix = Matrix.of(list(map(Vector.of, self._rows)), len(self.steps))
        state, work = Vector.of(dict(self.start)), 0
        for left in progress(range(n, 0, -1), "steps"):
            yield state
            work += len(state.entries)
            steps = work + left * len(state.entries) // 2  # so far, and a guess at those to come
            cost = 1 + state.bits() // _BITS_PER_STEP if self._numeric else _SYMBOLIC_STEP
            limits.check("entries", steps * cost // _STEPS_PER_ENTRY, _WHAT)
            state = matrix.sum_of_rows(state).reduced()

    def _is_far(self, k: int) -> bool:
        return self._numeric and len(self.steps) <= _SMALL and k > 10 * len(self.steps)

    def series(self, n: int) -> list[Scalar]:
        return super().series(n) if self._is_far(n) else [v.at(END) for v in self._run(n)]

    def entry(self, k: int) -> Scalar:
        return super().entry(k) if self._is_far(k) else Law.entry(self, k)

    def cdf(self, k: int) -> Scalar:
        return super().cdf(k) if self._is_far(k) else Law.cdf(self, k)

    @cached_property
    def early(self) -> int:  # type: ignore[override]
        weights = (w for row in (self.start, *self.steps) for _, w in row)
        return _EARLY if all(map(is_constant, weights)) else 0

    @cached_property
    def _floats(self) -> Steps:
        return Steps(dict(self.start), self._rows)

    @cached_property
    def _squares(self) -> Squares:
        return Squares(dict(self.start), self._rows)

    def bounds(self, k: int) -> Bounds | None:
        if not self.early:
            return None
        size = len(self.steps)
        far = size <= _FEW and k > max(10 * _EARLY, size**3 // 10)
        return (self._squares if far else self._floats).bounds(k)

    def near_mode(self, ledger: Ledger) -> Iterable[int]:
        """The counts that the bounds do not rule out."""
        if not self.early:
            return super().near_mode(ledger)
        highest: list[Scalar] = []
        best, before = ZERO, (ZERO, ZERO)
        while ONE - before[0] >= best:
            if len(highest) == _EARLY:  # a wait that is too long is refused now
                self._floats.bounds(int(floor(self.moments(2)[1])))
            low, high = self._floats.bounds(len(highest))
            highest.append(high - before[0])
            best, before = max(best, low - before[1]), (low, high)
        return [k for k, w in enumerate(highest) if w >= best]

    def _solved(self, rows: dict[int, Entries]) -> Entries:
        """The x with ``x[i] = Σ rows[i][j] x[j]``, where x[END] is 1."""
        return {i: row.get(END, ZERO) for i, row in fixed_point(rows)[0].items()}

    def moments(self, n: int) -> list[Scalar]:
        """From each state G = z Q G, so coefficient j at z = 1 + t solves x = Q x + Q x[j - 1]."""
        found, last = [ONE], dict.fromkeys(range(len(self.steps)), ONE)
        for _ in range(1, n):
            rows = enumerate(self._rows)
            last = self._solved({i: row | {END: _mean(row, last)} for i, row in rows if i != END})
            found.append(_mean(dict(self.start), last))
        return found

    @cached_property
    def fraction(self) -> tuple[Series, Series]:
        if self._numeric:
            below, n = series.determinant(self._rows), len(self.steps)
            return reduced(series.multiplied(self.first(n), below, n), below)
        rows = {i: {j: w * Z for j, w in row} for i, row in enumerate(self.steps) if i != END}
        return fraction_of(_mean(dict(self.start), self._solved(rows) | {END: ONE}))


def _mean(weights: Entries, values: Entries) -> Scalar:
    return total([w * values[j] for j, w in weights.items() if j in values])


def _reachable(start: Entries, steps: Sequence[Entries]) -> tuple[Entries, list[Entries]]:
    """The chain on END and the states that the start leads to, numbered afresh."""
    places = {i: place for place, i in enumerate(sorted(reach(steps, start, {END})))}
    first, *rows = (
        {places[j]: w for j, w in row.items()} for row in (start, *(steps[i] for i in places))
    )
    return first, rows


def check_ending(start: Entries, steps: Sequence[Entries], ledger: Ledger) -> None:
    """Raise unless the chain is sure to reach END. With symbols, require what makes it so."""
    start, steps = _reachable(start, steps)
    hopeful = reach(reversed_edges(steps), [END], set())
    if len(hopeful) == len(steps) and all(is_rational(w) for row in steps for w in row.values()):
        return
    rows = {i: {j: w for j, w in steps[i].items() if j in hopeful} for i in sorted(hopeful - {END})}
    solved, pivots = fixed_point(rows)
    if len(hopeful) < len(steps):
        ends = _mean(start, {i: row[END] for i, row in solved.items()} | {END: ONE})
        raise WeightError(
            f"the wait is endless with probability {short_text(series.tidy(ONE - ends))}, and ends "
            f"with probability {short_text(series.tidy(ends))}, so it has no distribution: stop in "
            "the other closed classes too. For a chain, e.hitting(states) is the chance of arriving"
        )
    ledger.require(cancelled_product(list(pivots.values())))


def total_increment(start: Moves, moves: Sequence[Moves], ledger: Ledger) -> Law:
    """The law of what a chain adds up until it is in END, whose own moves are ignored.

    A move that adds m becomes m steps, and those that add nothing are solved away.
    """
    size = len(moves)
    given = [{}, *moves[1:], start]  # the start is one more state
    rows = [
        Vector.of(dict(enumerate(row.values()))).reindexed([j for j, _ in row]) for row in given
    ]
    check_ending({size: ONE}, [row.scalars() for row in rows], ledger)
    live = sorted(reach([row.entries for row in rows], [size], {END}) - {END})
    # In the equations, the index -1 - n stands for move n of those that add something.
    adding = list(dict.fromkeys(move for i in live for move in given[i] if move[1]))
    index = {move: -1 - n for n, move in enumerate(adding)}
    equations = {
        i: {index.get(move, move[0]): w for move, w in given[i].items() if w} for i in live
    }
    solved, pivots = fixed_point(equations)
    ledger.assume(NONZERO, cancelled_product(list(pivots.values())))
    # A state of the result is a state to go on from, and the steps that are still owed before.
    owed = dict(sorted(adding))
    limits.check("outcomes", sum(owed.values()), "these increments")
    states = [(END, 0), *((j, m) for j, most in owed.items() for m in range(1, most + 1))]
    places = {state: place for place, state in enumerate(states)}

    def onward(j: int, m: int) -> Entries:
        if m or j == END:
            return {places[j, m]: ONE}
        return {END if n == END else places[adding[-1 - n]]: w for n, w in solved[j].items()}

    return Wait.of(onward(size, 0), [{}, *(onward(j, m - 1) for j, m in islice(states, 1, None))])
