"""Hierarchical update: the hypotheses of each level are the data of the level above it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.errors import UsageError
from exactprob.poly.functors.maps import PolyMap, stacked
from exactprob.poly.functors.polynomials import constant, linear, representable
from exactprob.poly.functors.trees import Tree, Unfolding, beneath
from exactprob.poly.machines.beliefs import as_channel, gather, landing_in, prediction, priors
from exactprob.poly.machines.machines import Machine, update
from exactprob.poly.monads.lotteries import Lottery, lott
from exactprob.poly.monads.matching import equation_1
from exactprob.poly.monads.monads import CONTINUE, kappa, lottery_monad, maybe, maybe_monad
from exactprob.spaces.inputs import Kind, kind_of
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import ALWAYS, join_all
from exactprob.weights.linear.tickets import Tickets
from exactprob.weights.linear.vectors import Vector

_ANSWERS = Space((True, False))


class _Level:
    """One likelihood above the lowest, from its hypotheses H to the level G below."""

    def __init__(self, e: Channel) -> None:
        h, mu = constant(e.domain), lottery_monad.multiplication
        self._e, self.prediction = e, prediction(e)
        self._rows = internal.matrix(e).rows()
        # lott ◁ lott ◁ Ay ◁ H → y^A ◁ (y + 1) ◁ lott ◁ H, where A is the two answers
        self._update = stacked(mu, linear(_ANSWERS), h).then(stacked(equation_1(_ANSWERS), h))
        # (y + 1) ◁ lott ◁ (y + 1) ◁ lott ◁ H → (y + 1) ◁ lott ◁ H
        flatten = stacked(maybe_monad.multiplication, stacked(mu, h).then(gather(e.domain)))
        self._mix = stacked(maybe, kappa, lott, h).then(flatten)

    def _row(self, hypothesis: Tree) -> Vector:
        return self._rows[self._e.domain.position(hypothesis.position)]

    def _whether(self, j: int, hypothesis: Tree) -> Tree:
        """H → lott ◁ Ay ◁ H: whether the likelihood gives outcome j, with the hypothesis kept.

        The other outcomes share one ticket, so that all of G costs no more than the likelihood.
        """
        row = self._row(hypothesis)
        w = row.entries[j]
        tickets = Tickets(2, Vector.of({0: w, 1: row.divisor - w}, row.divisor), ALWAYS)
        return Tree(Lottery._of(tickets), tuple(Tree(answer, (hypothesis,)) for answer in _ANSWERS))

    def _posterior(self, prior: Tree, giving: dict[int, list[int]], g: Tree) -> Tree:
        """The prior, updated by equation 1 on the datum g.

        It would drop the tickets whose hypotheses never give g, so they are left out beforehand.
        """
        j = internal.columns(self._e).position(g.position)
        kept = giving[j]
        lottery = Lottery._of(Tickets(len(kept), prior.position._tickets.some(kept), ALWAYS))
        answers = tuple(self._whether(j, prior.branches[ticket]) for ticket in kept)
        return _unguarded(self._update._act(Tree(lottery, answers)).branches[0])

    def lifted(self, prior: Tree, below: Tree) -> Any:
        """From the posterior on G, or the error, to that on H: update at each ticket, and mix."""
        giving: dict[int, list[int]] = defaultdict(list)
        for ticket, hypothesis in enumerate(prior.branches):
            for j in self._row(hypothesis).entries:
                giving[j].append(ticket)
        return self._mix._act(beneath(2, partial(self._posterior, prior, giving), below))


def _unguarded(posterior: Tree) -> Tree:
    """A posterior without the condition that its datum is possible.

    It is about to be weighed by a multiple of the probability of that datum, which cancels the
    divisor. The lottery that weighs it already holds every other condition.
    """
    if posterior.position != CONTINUE:
        return posterior
    lottery, hypotheses = posterior.branches[0]
    free = Lottery._of(Tickets(len(lottery), lottery._tickets.weights, ALWAYS))
    return Tree(CONTINUE, (Tree(free, hypotheses),))


def _through(lowest: PolyMap, levels: Sequence[_Level], state: Tree) -> Tree:
    """Predict each level from the one above, update the lowest, and carry that back up."""
    states = [state]
    for level in reversed(levels):
        states.append(level.prediction._act(states[-1]))
    posteriors = lowest._act(states.pop()).branches

    def posterior(datum: int) -> Any:
        result = posteriors[datum]
        for level, prior in zip(levels, reversed(states), strict=True):
            result = level.lifted(prior, result)
        return result

    return Tree(0, Unfolding(len(posteriors), posterior))


def hierarchical_machine(likelihoods: Iterable[Any]) -> Machine:
    """The machine for ``[e0, e1, ...]``, where ek goes from H(k+1) to H(k).

    It takes data in H0, and its beliefs are about the top level.

    >>> toss = {"fair": "1/2|H> + 1/2|T>", "biased": "1|H>"}
    >>> pick = {"honest": "1|fair>", "cheat": "1/2|fair> + 1/2|biased>"}
    >>> hierarchical_machine([toss, pick]).step("1/2|honest> + 1/2|cheat>", "H")
    2/5|honest> + 3/5|cheat>
    """
    given = list(likelihoods) if kind_of(likelihoods) is Kind.OBSERVATIONS else []
    if not given:
        raise UsageError("a hierarchy is a list [e0, e1, ...] of channels: give at least one")
    es = [as_channel(e, f"the likelihood e{k}") for k, e in enumerate(given)]
    for k in range(1, len(es)):
        complaint = (
            f"e{k} gives {{}}, but e{k - 1} has no row for it (the list starts at the data): "
            "its domain is"
        )
        es[k] = landing_in(es[k], es[k - 1].domain, complaint)
    hypotheses, data = es[-1].domain, es[0].codomain
    target = representable(data).substitute(maybe, priors(hypotheses))
    action = partial(_through, update(es[0]), [_Level(e) for e in es[1:]])
    machine = Machine(PolyMap._natural(priors(hypotheses), target, action), hypotheses, data)
    machine._assumed = join_all(internal.conditions(e) for e in es)
    return machine
