"""Priors and likelihoods in the language of polynomials: ``lott ◁ H``, and maps out of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import NO_ROW, Channel
from exactprob.core.multisets import Distribution, as_distribution, uniform
from exactprob.errors import UsageError
from exactprob.poly.functors.maps import PolyMap, stacked
from exactprob.poly.functors.polynomials import Polynomial, constant, linear
from exactprob.poly.functors.sets import finite_set
from exactprob.poly.functors.trees import Tree
from exactprob.poly.monads.lotteries import Lottery, lott, over_support
from exactprob.poly.monads.monads import lottery_monad
from exactprob.spaces.outcomes import key_of
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import ALWAYS, Conditions


def as_channel(e: Any, role: str) -> Channel:
    """A channel, or its rows as a dict or as text."""
    if isinstance(e, Channel):
        return e
    try:
        return Channel(e)
    except UsageError:
        raise UsageError(
            f"{role} must be a Channel such as Channel({{'fair': '1/2|H> + 1/2|T>'}}), "
            f"not {e!r:.80}"
        ) from None


def landing_in(e: Channel, space: Space, complaint: str) -> Channel:
    """The same channel with this codomain, which must hold every outcome that has weight."""
    matrix = space.adopt_columns(internal.matrix(e), internal.columns(e), complaint)
    return internal.make_rows(
        Channel, e.domain, space, matrix, internal.conditions(e), internal.gaps(e)
    )


def priors(hypotheses: Any) -> Polynomial:
    """``lott ◁ H``: the lotteries whose tickets each bear a hypothesis."""
    return lott.substitute(constant(hypotheses))


def as_state(prior: Any, hypotheses: Space, assumed: Conditions = ALWAYS) -> Tree:
    """A distribution as a tree of ``lott ◁ H``. None stands for the uniform one."""
    omega = uniform(hypotheses) if prior is None else as_distribution(prior)
    weights = internal.weights_on(omega, hypotheses, NO_ROW)
    lottery, support = over_support(weights, internal.conditions(omega) & assumed)
    return Tree(lottery, tuple([Tree(hypotheses[i]) for i in support]))


def as_belief(state: Tree, hypotheses: Space) -> Distribution:
    """A tree of ``lott ◁ H`` as a distribution."""
    places = [hypotheses.position(h) for h, _ in state.branches]
    weights = state.position._tickets.weights.reindexed(places)
    return internal.make_kets(
        Distribution, hypotheses, weights, internal.conditions(state.position)
    )


class _Rows:
    """The action of a map H → lott ◁ p: the row of a channel, with a prize on each ticket."""

    def __init__(self, e: Channel, prize: Callable[[Any, Tree], Tree]) -> None:
        self._e, self._prize = e, prize
        self._known: dict[int, Tree] = {}

    def __call__(self, hypothesis: Tree) -> Tree:
        i = self._e.domain.position(hypothesis.position)
        if i not in self._known:
            row = internal.row(self._e, i)
            lottery, support = over_support(internal.weights(row), internal.conditions(row))
            prizes = [self._prize(row.outcomes[j], hypothesis) for j in support]
            self._known[i] = Tree(lottery, tuple(prizes))
        return self._known[i]


def _outcome(x: Any, hypothesis: Tree) -> Tree:
    return Tree(x)


def _outcome_and_hypothesis(x: Any, hypothesis: Tree) -> Tree:
    return Tree(x, (hypothesis,))


def likelihood_map(e: Any, keep: bool = False) -> PolyMap:
    """A channel from H to D as a map ``H → lott ◁ D``, or to ``keep`` H, ``H → lott ◁ Dy ◁ H``.

    >>> likelihood_map({"fair": "1/2|H> + 1/2|T>"}).on_positions("fair")
    Tree(Lottery(1/2, 1/2), ('H', 'T'))
    """
    e = as_channel(e, "the likelihood")
    h = constant(e.domain)
    target = lott.substitute(linear(e.codomain), h) if keep else priors(e.codomain)
    rows = _Rows(e, _outcome_and_hypothesis if keep else _outcome)
    return PolyMap._natural(h, target, rows, name="likelihood")


def extended(f: PolyMap) -> PolyMap:
    """``lott ◁ H → lott ◁ p`` for a map ``H → lott ◁ p``: apply it to each ticket, and flatten."""
    return stacked(lott, f).then(stacked(lottery_monad.multiplication, *f.target.factors[1:]))


def gather(hypotheses: Any) -> PolyMap:
    """``lott ◁ H → lott ◁ H``: one ticket for each hypothesis, so that tickets do not pile up.

    It is a map only because H has no directions: there is no such map from lott to lott.

    >>> gather("ab").on_positions(Tree(Lottery(["1/4", "1/2", "1/4"]), "a b a".split()))
    Tree(Lottery(1/2, 1/2), ('a', 'b'))
    """
    states = priors(finite_set(hypotheses))
    return PolyMap._natural(states, states, _gathered, name="gather")


def _gathered(state: Tree) -> Tree:
    first: dict[Any, tuple[int, Tree]] = {}
    places = [first.setdefault(key_of(h.position), (len(first), h))[0] for h in state.branches]
    tickets = state.position._tickets.merged(places, len(first))
    return Tree(Lottery._of(tickets), tuple([h for _, h in first.values()]))


def prediction(e: Channel) -> PolyMap:
    """``lott ◁ H → lott ◁ D``: the distribution of the next outcome of a channel."""
    return extended(likelihood_map(e)).then(gather(e.codomain))
