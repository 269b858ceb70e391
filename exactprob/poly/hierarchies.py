"""Hierarchical update: the hypotheses of each level are the data of the level above it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from exactprob.core.channels import Channel, Kernel
from exactprob.core.stored import is_mapping
from exactprob.errors import UsageError
from exactprob.poly.beliefs import as_channel, gather, landing_in, prediction, priors
from exactprob.poly.lotteries import Lottery
from exactprob.poly.machines import Machine, update
from exactprob.poly.maps import PolyMap, stacked
from exactprob.poly.monads import CONTINUE, kappa, lottery_monad, maybe, maybe_monad
from exactprob.poly.polynomials import constant, representable
from exactprob.poly.trees import Tree, Unfolding, beneath
from exactprob.weights.conditions import ALWAYS, join_all
from exactprob.weights.tickets import Tickets


class _Level:
    """The maps of one likelihood, from the hypotheses H to the data G of its level."""

    def __init__(self, e: Channel) -> None:
        h, states = constant(e.domain), priors(e.domain)
        self.data, self.update, self.prediction = e.codomain, update(e), prediction(e)
        flatten = stacked(lottery_monad.multiplication, h).then(gather(e.domain))
        # (y + 1) ◁ lott ◁ (y + 1) ◁ lott ◁ H → (y + 1) ◁ lott ◁ H
        self.mix = stacked(maybe, kappa, states).then(stacked(maybe_monad.multiplication, flatten))

    def lifted(self, state: Tree, below: Tree) -> Any:
        """From the posterior on G, or the error, to that on H: equation 1 at each ticket."""
        posteriors = self.update._act(state).branches
        asked = beneath(2, lambda g: _unguarded(posteriors[self.data.position(g.position)]), below)
        return self.mix._act(asked)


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


def _through(levels: Sequence[_Level], state: Tree) -> Tree:
    """Predict each level from the one above, update the lowest, and carry that back up."""
    states = [state]
    for level in reversed(levels[1:]):
        states.append(level.prediction._act(states[-1]))
    lowest = levels[0].update._act(states.pop()).branches

    def posterior(datum: int) -> Any:
        result = lowest[datum]
        for level, prior in zip(levels[1:], reversed(states), strict=True):
            result = level.lifted(prior, result)
        return result

    return Tree(0, Unfolding(len(lowest), posterior))


def hierarchical_machine(likelihoods: Iterable[Any]) -> Machine:
    """The machine for ``[e0, e1, ...]``, where ek goes from H(k+1) to H(k).

    It takes data in H0, and its beliefs are about the top level.

    >>> toss = {"fair": "1/2|H> + 1/2|T>", "biased": "1|H>"}
    >>> pick = {"honest": "1|fair>", "cheat": "1/2|fair> + 1/2|biased>"}
    >>> hierarchical_machine([toss, pick]).step("1/2|honest> + 1/2|cheat>", "H")
    2/5|honest> + 3/5|cheat>
    """
    is_one = isinstance(likelihoods, (Kernel, str)) or is_mapping(likelihoods)
    given = [] if is_one or not isinstance(likelihoods, Iterable) else list(likelihoods)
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
    action = partial(_through, [_Level(e) for e in es])
    machine = Machine(PolyMap._natural(priors(hypotheses), target, action), hypotheses, data)
    machine._assumed = join_all(e._conditions for e in es)
    return machine
