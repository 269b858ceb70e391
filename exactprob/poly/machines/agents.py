"""Active inference: a machine that takes data and gives actions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.core.multisets import Distribution
from exactprob.errors import UsageError
from exactprob.poly.functors.maps import PolyMap, stacked
from exactprob.poly.functors.polynomials import Polynomial, linear, representable
from exactprob.poly.functors.sets import member
from exactprob.poly.functors.trees import Tree
from exactprob.poly.machines.beliefs import as_belief, as_channel, landing_in, prediction, priors
from exactprob.poly.machines.machines import Machine, update
from exactprob.poly.machines.traces import HELL, Hell
from exactprob.poly.monads.monads import maybe
from exactprob.progress import waiting
from exactprob.spaces.outcomes import components
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import join_all

Chooser = Callable[[Distribution], Any]


class Decision(NamedTuple):
    """The ``action`` taken after a datum, and the ``belief`` about what it leads to."""

    action: Any
    belief: Distribution


class Decisions(NamedTuple):
    """The ``actions`` taken after each datum, and the last ``belief``."""

    actions: tuple[Any, ...]
    belief: Distribution


class Agent(Machine):
    """A coalgebra for ``y^D ◁ (y + 1) ◁ Ay``: it takes a datum, then fails or gives an action."""

    _acts = True

    def __init__(self, coalgebra: PolyMap, hypotheses: Space, data: Space, actions: Space) -> None:
        self.actions = actions
        super().__init__(coalgebra, hypotheses, data)

    @property
    def interface(self) -> Polynomial:
        """``y^D ◁ (y + 1) ◁ Ay``."""
        return super().interface.substitute(linear(self.actions))

    def step(self, prior: object, datum: object) -> Decision | Hell:  # type: ignore[override]
        """The action and the belief after one datum, or HELL."""
        result = self.run(prior, [datum])
        return result if isinstance(result, Hell) else Decision(result.actions[0], result.belief)

    @waiting("updating")
    def run(self, prior: object, data: object) -> Decisions | Hell:  # type: ignore[override]
        """The actions for a sequence of data and the last belief, or HELL."""
        state = start = self._start(prior)
        actions = []
        for _, action, state in self._all_moves(start, data):  # noqa: B007
            actions.append(action)
        if state is None:
            return HELL
        return Decisions(tuple(actions), as_belief(state, self.hypotheses))


def most_probable(actions: Distribution) -> Any:
    """The action with most weight; of several, the first."""
    return actions.modes()[0]


def _under(dynamics: Channel, action: Any, hypotheses: Space) -> Channel:
    """The dynamics under one action, as a channel from H to H."""
    pairs = [(*components(h), *components(action)) for h in hypotheses]
    role = "domain of the dynamics, which needs a row for each (hypothesis, action):"
    rows = {
        h: internal.row(dynamics, dynamics.domain.position(pair, role))
        for h, pair in zip(hypotheses, pairs, strict=True)
    }
    complaint = "the dynamics lead to {}, but the sensing has no row for it: its domain is"
    return landing_in(Channel(rows), hypotheses, complaint)


def _acted(
    policy: PolyMap, choose: Chooser, actions: Space, moves: list[PolyMap], state: Tree
) -> Tree:
    action = member(choose(as_belief(policy._act(state), actions)), actions, "actions")
    return Tree(action, (moves[actions.position(action)]._act(state),))


def active_inference_machine(
    action: Any, sensing: Any, dynamics: Any, choose: Chooser = most_probable
) -> Agent:
    """The agent with channels ``action`` H ⊸ A, ``sensing`` H ⊸ D and ``dynamics`` H × A ⊸ H.

    It conditions on the datum by equation 1, pushes that belief along ``action``, lets
    ``choose`` pick from the result, and moves the belief by the dynamics of what it picked.

    >>> agent = active_inference_machine(
    ...     action={"cold": "1|heat>", "warm": "1|rest>"},
    ...     sensing={"cold": "4/5|low> + 1/5|high>", "warm": "1/5|low> + 4/5|high>"},
    ...     dynamics={("cold", "heat"): "1|warm>", ("cold", "rest"): "1|cold>",
    ...               ("warm", "heat"): "1|warm>", ("warm", "rest"): "1/4|cold> + 3/4|warm>"})
    >>> agent.step("1/2|cold> + 1/2|warm>", "high")
    Decision(action='rest', belief=2/5|cold> + 3/5|warm>)
    """
    models = {"action": action, "sensing": sensing, "dynamics": dynamics}
    action, sensing, dynamics = (as_channel(e, f"the {name} model") for name, e in models.items())
    if not callable(choose):
        raise UsageError(
            f"choose is a function from a distribution to an action, not {choose!r:.80}"
        )
    hypotheses, data, actions = sensing.domain, sensing.codomain, action.codomain
    role = "domain of the action model, which needs a row for each hypothesis:"
    rows = {h: internal.row(action, action.domain.position(h, role)) for h in hypotheses}
    used = [Channel(rows, codomain=actions), *(_under(dynamics, a, hypotheses) for a in actions)]
    policy, *moves = map(prediction, used)
    states = priors(hypotheses)
    step = partial(_acted, policy, choose, actions, moves)
    act = PolyMap._natural(states, linear(actions).substitute(states), step, name="act")
    coalgebra = update(sensing).then(stacked(representable(data), maybe, act))
    agent = Agent(coalgebra, hypotheses, data, actions)
    agent._assumed = join_all(internal.conditions(e) for e in (sensing, *used))
    return agent
