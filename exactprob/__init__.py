"""Exact symbolic probability: channels, conditioning, daggers, and learning along a channel.

>>> from exactprob import *
>>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
>>> print(ml(Multiset("9|H> + 1|T>"), e).decimal(4))
0.8050|0> + 0.1950|1>
"""

from importlib import import_module

import sympy  # noqa: F401  (it loads measurably faster from here than from deep in our imports)

from exactprob import files, learning, networks, reports, toolkit
from exactprob.core.channels import Channel, Kernel, identity, tupled
from exactprob.core.disintegration import disintegrate
from exactprob.core.multisets import Distribution, Multiset, point, uniform
from exactprob.core.predicates import Predicate
from exactprob.errors import (
    ExactProbError,
    FileError,
    MissingExtraError,
    ParseError,
    SpaceError,
    TooLargeError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
)
from exactprob.files import *  # noqa: F403
from exactprob.learning import *  # noqa: F403
from exactprob.networks import *  # noqa: F403
from exactprob.reports import *  # noqa: F403
from exactprob.toolkit import *  # noqa: F403
from exactprob.weights.limits import limits

__version__ = "0.1.0"


def load_ipython_extension(ipython: object) -> None:
    """``%load_ext exactprob``: the prompt's names and dialect, in IPython or a notebook."""
    import_module("exactprob.shell.extension").load(ipython)


__all__ = [
    "Channel",
    "Distribution",
    "ExactProbError",
    "FileError",
    "Kernel",
    "MissingExtraError",
    "Multiset",
    "ParseError",
    "Predicate",
    "SpaceError",
    "TooLargeError",
    "UsageError",
    "WeightError",
    "ZeroProbabilityError",
    "disintegrate",
    "identity",
    "limits",
    "point",
    "tupled",
    "uniform",
]
__all__ += learning.__all__
__all__ += toolkit.__all__
__all__ += reports.__all__
__all__ += networks.__all__
__all__ += files.__all__
