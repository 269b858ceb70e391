"""Machines: coalgebras whose states are priors, and the update of the post as the first of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from exactprob.core import internal
from exactprob.core.multisets import Distribution
from exactprob.display.displayable import Displayable
from exactprob.display.style import Style
from exactprob.display.views import View
from exactprob.errors import UsageError
from exactprob.poly.functors.maps import PolyMap, stacked
from exactprob.poly.functors.polynomials import Polynomial, constant, representable
from exactprob.poly.functors.sets import finite_set
from exactprob.poly.functors.trees import Tree
from exactprob.poly.machines.beliefs import (
    as_belief,
    as_channel,
    as_state,
    extended,
    likelihood_map,
    priors,
)
from exactprob.poly.machines.streams import observations
from exactprob.poly.machines.traces import HELL, Hell, Trace
from exactprob.poly.monads.matching import equation_1
from exactprob.poly.monads.monads import ERROR, maybe
from exactprob.progress import progress, waiting
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import ALWAYS, Conditions
from exactprob.weights.limits import digits_in, limits


class Machine(Displayable):
    """A ``coalgebra`` from ``lott ◁ H`` to ``y^D ◁ (y + 1) ◁ lott ◁ H``, run on distributions.

    A prior of None is uniform. HELL is never left, and a datum outside D is a SpaceError.
    """

    _acts = False  # whether the interface ends in Ay, which gives an action

    def __init__(self, coalgebra: PolyMap, hypotheses: Any, data: Any) -> None:
        if not isinstance(coalgebra, PolyMap):
            raise UsageError("a Machine is made from a PolyMap: for a channel use bayes_machine(e)")
        self.hypotheses: Space = finite_set(hypotheses)
        self.data: Space = finite_set(data)
        start, end = map(PolyMap.identity, (self.states, self.interface.substitute(self.states)))
        self.coalgebra = start.then(coalgebra, end)
        self._assumed: Conditions = ALWAYS  # what the model assumes, even before any datum

    @property
    def states(self) -> Polynomial:
        """``lott ◁ H``."""
        return priors(self.hypotheses)

    @property
    def interface(self) -> Polynomial:
        """``y^D ◁ (y + 1)``: take a datum, then continue or fail."""
        return representable(self.data).substitute(maybe)

    def _start(self, prior: Any) -> Tree | None:
        return None if prior is HELL else as_state(prior, self.hypotheses, self._assumed)

    def _belief(self, state: Tree | None) -> Distribution | Hell:
        return HELL if state is None else as_belief(state, self.hypotheses)

    def _moves(self, state: Tree | None, data: Any) -> Iterator[tuple[Any, Any, Tree | None]]:
        """Each datum, the action that follows it, and the next state, which in hell is None."""
        for datum in observations(data, self.data, ordered=self._acts):
            direction, action = self.data.position(datum, "machine's data"), None
            if state is not None:
                token, branches = self.coalgebra._act(state).branches[direction]
                state = None if token == ERROR else branches[0]
            if state is not None and self._acts:
                action, (state,) = state
            yield self.data[direction], action, state

    def _all_moves(self, state: Tree | None, data: Any) -> Iterator[tuple[Any, Any, Tree | None]]:
        """The moves for data that must end."""
        for count, move in enumerate(progress(self._moves(state, data), "data"), start=1):
            limits.check("outcomes", count, "this run", "For a stream without end use follow")
            yield move

    def step(self, prior: object, datum: object) -> Distribution | Hell:
        """The belief after one datum, or HELL if the prior makes that datum impossible."""
        return Machine.run(self, prior, [datum])

    @waiting("updating")
    def run(self, prior: object, data: object) -> Distribution | Hell:
        """The belief after all the data, or HELL. The data are a list, an iterator or counts."""
        state = start = self._start(prior)
        for _, _, state in self._all_moves(start, data):  # noqa: B007
            pass
        return self._belief(state)

    def follow(self, prior: Any, data: Any) -> Iterator[Distribution | Hell]:
        """The belief after each datum as it comes, for a stream that need not end."""
        return (self._belief(state) for _, _, state in self._moves(self._start(prior), data))

    @waiting("updating")
    def trace(self, prior: Any, data: Any) -> Trace:
        """Every belief on the way, and the datum that failed if one did."""
        start = self._start(prior)
        if start is None:
            raise UsageError("a trace starts from a belief, and HELL is none: give a prior")
        beliefs, actions, bits = [as_belief(start, self.hypotheses)], [], 0
        seen: list[Any] = []
        for datum, action, state in self._all_moves(start, data):
            if len(seen) < len(beliefs):
                seen.append(datum)
            if state is not None:
                beliefs.append(as_belief(state, self.hypotheses))
                actions.append(action)
                bits += len(state.branches) * internal.weights(beliefs[-1]).bits()
                limits.check("total_digits", digits_in(bits), "this trace", "Use run or follow")
        return Trace(beliefs, seen, actions if self._acts else ())

    def _view(self, style: Style) -> View:
        return self.coalgebra._view(style)

    def __repr__(self) -> str:
        return f"<machine with interface {self.interface} and states {self.states}>"


def update(likelihood: Any) -> PolyMap:
    """``lott ◁ H → y^D ◁ (y + 1) ◁ lott ◁ H``, Bayesian update along a channel from H to D.

    Apply the likelihood while keeping the hypothesis, flatten the two lotteries, and condition
    on the datum by equation 1.
    """
    e = as_channel(likelihood, "the likelihood")
    joint = extended(likelihood_map(e, keep=True))
    return joint.then(stacked(equation_1(e.codomain), constant(e.domain))).named("update")


def bayes_machine(likelihood: Any) -> Machine:
    """The machine that updates a prior along a channel from hypotheses to data.

    >>> from exactprob import Channel
    >>> machine = bayes_machine(Channel({"fair": "1/2|H> + 1/2|T>", "biased": "1|H>"}))
    >>> machine.step("9/10|fair> + 1/10|biased>", "H")
    9/11|fair> + 2/11|biased>
    >>> machine.run("1|biased>", ["H", "T"])
    HELL
    """
    e = as_channel(likelihood, "the likelihood")
    machine = Machine(update(e), e.domain, e.codomain)
    machine._assumed = internal.conditions(e)
    return machine
