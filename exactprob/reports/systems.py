"""The equations of a Markov chain, and their solution by substitution where that is short."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from exactprob.chains.markov import positions
from exactprob.chains.reachability import closed_classes, reach, reversed_edges
from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.core.tabulating import weights_of
from exactprob.core.weighted import Weighted
from exactprob.display.elements.events import Random, Renamed, applied
from exactprob.display.elements.kets import Mapped
from exactprob.display.elements.unworked import Product, Quotient, Sum, Term
from exactprob.display.views import Formula, Inline, Label, Tex, Weight
from exactprob.errors import UsageError
from exactprob.reports import textbook
from exactprob.reports.explanation import Explanation
from exactprob.reports.workings import MOST_TERMS, Chain, Named, Part, formula, in_kets, sentence
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import ONE, ZERO
from exactprob.weights.scalars.operations import is_rational

_CONSTANT = -1  # the key of the term of an equation that has no unknown
_MOST_SOLVED = 6  # the unknowns of a system whose solving is shown


class _System:
    """An unknown for each state of a chain, and the library's solution."""

    def __init__(self, e: object, letter: str, solve: Callable[[Channel], Weighted]) -> None:
        if not isinstance(e, Channel):
            raise UsageError(f"a chain is a Channel, as in explain(e.stationary), not {e!r:.80}")
        self.e, self.letter, self.result = e, letter, solve(e)
        self.steps, self.solution = internal.steps(e), internal.weights_on(self.result, e.domain)
        self.states = textbook.in_order(e.domain, range(len(e.domain)))
        self.value = weights_of(self.solution)

    def unknown(self, i: int) -> Weight:
        return Term(applied(formula(self.letter), Label(self.e.domain[i])))

    def side(self, row: Entries, term: Callable[[int], Weight] | None = None) -> Weight:
        """The right side of an equation, with the unknowns or another ``term`` for each."""

        def summand(j: int) -> Weight:
            if j == _CONSTANT:
                return Weight(row[j])
            return Product([Weight(row[j])] * (row[j] != 1) + [(term or self.unknown)(j)])

        return Sum(sorted(row), summand)

    def equation(self, i: int, row: Entries, reason: str = "") -> Chain:
        return Chain(self.unknown(i), [(self.side(row), reason)], [], None)

    def solved(self, i: int, *numbers: Inline, reason: str = "") -> Chain:
        rules = [(numbers[0], reason)] if reason else []
        return Chain(self.unknown(i), rules, list(numbers[len(rules) :]), self.value(i), True)

    def is_short(self, equations: dict[int, Entries]) -> bool:
        """Whether there are a few equations, of fractions: a symbolic divisor might be zero."""
        weights = (w for row in equations.values() for w in row.values())
        return 0 < len(equations) <= _MOST_SOLVED and all(map(is_rational, weights))

    def eliminated(self, equations: dict[int, Entries]) -> tuple[dict[int, Entries], list[Chain]]:
        """From the last unknown back, each in terms of those before it, and the steps to there."""
        rows, waiting, chains = dict(equations), list(equations), []
        while waiting:
            k = waiting.pop()
            steps = [(self.side(rows[k]), "substituting")] * (rows[k] != equations[k])
            if k in rows[k]:
                rest = ONE - rows[k][k]
                rows[k] = {j: w / rest for j, w in rows[k].items() if j != k}
                steps.append((self.side(rows[k]), "collecting terms"))
            chains += [Chain(self.unknown(k), steps, [], None)] * bool(steps)
            for i in (i for i in waiting if k in rows[i]):
                row = dict(rows[i])
                factor = row.pop(k)
                rows[i] = row | {j: row.get(j, ZERO) + factor * w for j, w in rows[k].items()}
        return rows, chains

    def explanation(
        self, words: str, paper: Chain, book: Chain, parts: list[Part], result: Any
    ) -> Explanation:
        """The general equation in each notation, and then parts that are the same in both."""
        name = Renamed(Label(", ".join(self.e.domain.axes or "X")))
        now, then = (Random([Formula(name, n)]) for n in (Tex("_n"), Tex("_{n+1}", "_(n+1)")))
        table = textbook.Along(self.e).table(now, then)
        kets = [("that is,", [Chain(formula(self.letter), [], [], result)])]
        ending = [(sentence(words), [paper]), *parts, *kets * (result is self.result)]
        return Explanation(
            in_kets([Named("e", self.e)], [], MOST_TERMS)._replace(parts=ending),
            textbook.working([table], (sentence(words), [book]), *parts)._replace(taken=()),
            result,
            self.result.conditions,
        )


def _rule(left: str, right: str, reason: str) -> Chain:
    return Chain(formula(left), [(right, reason)], [], None)


def stationary(e: Channel) -> Explanation:
    """The balance equations, and the total of 1."""
    system = _System(e, "π", Channel.stationary)
    arrivals: dict[int, Entries] = {j: {} for j in system.states}
    for i, row in enumerate(system.steps):
        for j, w in row.items():
            arrivals[j][i] = w
    total = Chain(Sum(system.states, system.unknown), [(Weight(1), "")], [], None)
    equations = [*(system.equation(j, row) for j, row in arrivals.items()), total]
    parts: list[Part] = [("and totals 1. Here that reads", equations)]
    root = next(i for i in system.states if system.solution.at(i))
    others = {j: row for j, row in arrivals.items() if j != root}
    if system.is_short(others):
        rows, chains = system.eliminated(others)
        ratios = {j: system.solution.at(j) / system.solution.at(root) for j in others}
        multiples = {j: {root: ratio} if ratio else {} for j, ratio in ratios.items()}
        chains += [
            system.equation(j, m, "substituting") for j, m in multiples.items() if m != rows[j]
        ]
        parts += [("From the last state back, the others follow from one:", chains)] * bool(chains)
        share = Quotient(Weight(1), Sum([ONE, *filter(None, ratios.values())], Weight))
        rest = (system.solved(j, system.side(m, system.value)) for j, m in multiples.items())
        parts.append(("As the total is 1,", [system.solved(root, share), *rest]))
    else:
        parts.append(("The solution is", Mapped(system.states, system.solved)))
    paper = _rule("π", "e ≫ π", "by definition")
    book = _rule("π(y)", "Σ_x π(x) · P(y ∣ x)", "balance")
    words = "the stationary distribution $π$ satisfies"
    return system.explanation(words, paper, book, parts, system.result)


def _first_steps(
    system: _System, known: Entries, where: str, cost: bool, start: Any
) -> tuple[list[Part], Any]:
    """The equations of the states that are not known, their solution, and the result."""
    first = [] if start is ... else [system.e.domain.position(start, "chain's states")]
    unknown = [i for i in dict.fromkeys(first + system.states) if i not in known]
    full = {i: {_CONSTANT: ONE} | system.steps[i] if cost else system.steps[i] for i in unknown}
    fixed = Mapped([i for i in system.states if i in known], system.solved)
    equations = Mapped(unknown, lambda i: system.equation(i, full[i]))
    parts: list[Part] = [(f"except {where}. There,", fixed), ("and elsewhere", equations)]
    reduced = {}
    for i, row in full.items():
        constant = sum((w * known.get(j, ZERO) for j, w in row.items()), row.get(_CONSTANT, ZERO))
        reduced[i] = {
            j: w for j, w in (row | {_CONSTANT: constant}).items() if w and j not in known
        }
    wanted: Sequence[int] = first or unknown
    if system.is_short(reduced) and wanted[0] not in known:
        rows, chains = system.eliminated(reduced)
        plain = [system.equation(i, row) for i, row in reduced.items() if row != full[i]]
        parts += [("With the known values put in,", plain), ("From the last state back,", chains)]
        values = [system.solved(i, system.side(rows[i], system.value)) for i in wanted]
        parts.append(("so that", values))
    else:
        parts.append(("The solution is", Mapped(wanted, system.solved)))
    return [part for part in parts if part[1]], system.result[start] if first else system.result


def hitting(e: Channel, targets: Iterable[Any], start: Any = ...) -> Explanation:
    """First-step analysis. With a ``start``, the result is the probability from that state."""
    targets = list(targets) if isinstance(targets, Iterator) else targets
    system = _System(e, "h", lambda e: e.hitting(targets))
    goals = positions(e.domain, targets)
    hopeful = reach(reversed_edges(system.steps), goals, set())
    known = {
        i: ONE if i in goals else ZERO for i in system.states if i in goals or i not in hopeful
    }
    paper = _rule("h(x)", "(e ≪ h)(x)", "by the first step")
    book = _rule("h(x)", "Σ_y P(y ∣ x) · h(y)", "by the first step")
    words = "the probability $h(x)$ of ever reaching a target from $x$ satisfies"
    where = "at the targets and at states that cannot reach one"
    parts, result = _first_steps(system, known, where, False, start)
    return system.explanation(words, paper, book, parts, result)


def absorption_time(e: Channel, start: Any = ...) -> Explanation:
    """First-step analysis. With a ``start``, the result is the time from that state."""
    system = _System(e, "t", Channel.absorption_time)
    known = {i: ZERO for members in closed_classes(system.steps) for i in members}
    paper = _rule("t(x)", "1 + (e ≪ t)(x)", "by the first step")
    book = _rule("t(x)", "1 + Σ_y P(y ∣ x) · t(y)", "by the first step")
    words = "the expected number $t(x)$ of steps from $x$ to a closed class satisfies"
    parts, result = _first_steps(system, known, "in the closed classes", True, start)
    return system.explanation(words, paper, book, parts, result)
