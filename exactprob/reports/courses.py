"""A belief's course over a stream of observations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from exactprob.core.channels import Kernel
from exactprob.core.multisets import Distribution, Multiset
from exactprob.core.stored import Value, is_mapping
from exactprob.core.tabulating import weights_of
from exactprob.display import plots
from exactprob.display.conditions import Provided, SideConditions
from exactprob.display.displayable import Printable
from exactprob.display.progress import progress
from exactprob.display.style import PLAIN, Style
from exactprob.display.tables import Table
from exactprob.display.views import Label, Tex, View
from exactprob.errors import UsageError, ZeroProbabilityError
from exactprob.learning.learners import _prior, ml


class Course(Printable, Sequence[Distribution]):
    """What ``course`` returns: the prior, then the belief after each observation."""

    _options = (("conditions", True),)

    def __init__(self, beliefs: Iterable[Distribution], observations: Iterable[Any]) -> None:
        self._beliefs, self.observations = tuple(beliefs), tuple(observations)

    def __len__(self) -> int:
        return len(self._beliefs)

    def __getitem__(self, position: Any) -> Any:
        return self._beliefs[position]

    @property
    def conditions(self) -> SideConditions:
        """What the last belief, and so every earlier one, assumes of its symbols."""
        return SideConditions(self._beliefs[-1].conditions)

    def _view(self, style: Style) -> View:
        seen = [None, *(y if isinstance(y, Multiset) else Label(y) for y in self.observations)]
        rows = ([Tex(str(n)), seen[n], belief] for n, belief in enumerate(self._beliefs))
        table = Table(["step", "seen", "belief"], rows, stubs=2)
        return Provided(table, self.conditions if style.conditions else ())

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """A line for the weight of each hypothesis, against the number of steps."""
        return plots.course(
            ax,
            self._beliefs[0].outcomes[:],
            [weights_of(belief._weights) for belief in self._beliefs],
            PLAIN.but(**options),
        )


def course(
    stream: Iterable[Any], e: Kernel, prior: Any = None, learner: Callable[..., Any] = ml
) -> Course:
    """The beliefs on the way through a stream of outcomes, or of multisets as batches.

    >>> from exactprob import Channel
    >>> e = Channel({"fair": "1/2|H> + 1/2|T>", "biased": "1|H>"})
    >>> course("HT", e, "9/10|fair> + 1/10|biased>")
    step  seen  belief
    ----  ----  -------------------------
    0           9/10|fair> + 1/10|biased>
    1     H     9/11|fair> + 2/11|biased>
    2     T     1|fair>
    """
    if isinstance(stream, Value) or is_mapping(stream) or not isinstance(stream, Iterable):
        raise UsageError(f"a stream has an order, as 'HHT' or a list does, unlike {stream!r:.80}")
    beliefs, observations = [_prior(e, prior)], []
    for y in progress(stream, "updating"):
        try:
            batch = isinstance(y, Multiset) and y not in e.codomain
            beliefs.append(learner(y if batch else Multiset({y: 1}), e, beliefs[-1]))
        except ZeroProbabilityError as error:
            raise ZeroProbabilityError(f"at step {len(beliefs)} of the stream, {error}") from error
        observations.append(y)
    return Course(beliefs, observations)
