"""Exact symbolic probability: channels, conditioning, daggers, and learning along a channel.

>>> from exactprob import *
>>> e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
>>> print(ml(Multiset("9|H> + 1|T>"), e).decimal(4))
0.8050|0> + 0.1950|1>
"""

from importlib import import_module

from exactprob.weights import loading as _loading

with _loading.uncollected():
    from exactprob.core.channels import Channel, Kernel
    from exactprob.core.disintegration import disintegrate
    from exactprob.core.divergences import kl, mutual_information, total_variation
    from exactprob.core.multisets import Distribution, Multiset, point, uniform
    from exactprob.core.predicates import Predicate
    from exactprob.core.wiring import copy_channel, discard, identity, projection, swap, tupled
    from exactprob.counts.distributions import CountDistribution
    from exactprob.counts.standard import geometric, negative_binomial, poisson
    from exactprob.display.elements.markup import Tex

    # Left out of __all__, where it would replace a program's own `import decimal`.
    from exactprob.display.numerals.decimals import decimal as decimal
    from exactprob.draws.from_urns import draw_delete, hypergeometric, multinomial, multisets, polya
    from exactprob.draws.pools import highest, lowest
    from exactprob.draws.sequences import (
        accumulation,
        arrangement,
        flatten,
        iid,
        multiset_coefficient,
    )
    from exactprob.draws.standard import binomial, convolve, dice, die, flip
    from exactprob.errors import (
        CertificateError,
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
    from exactprob.files.networks import read_network, write_network
    from exactprob.files.saving import load, save
    from exactprob.files.tables.counts import read_counts
    from exactprob.files.tables.two_way import read_channel, read_table
    from exactprob.learning.dirichlet.distributions import Beta, Dirichlet, DirichletMixture
    from exactprob.learning.em.iteration import em
    from exactprob.learning.learners import al, bl, flrn, ml
    from exactprob.models.model import model
    from exactprob.models.paths import draw, observe
    from exactprob.networks.network import Network
    from exactprob.reports.comparison import compare
    from exactprob.reports.engine import TexError
    from exactprob.reports.explaining import explain
    from exactprob.reports.report import Report
    from exactprob.weights.limits import limits

__version__ = "0.1.0"


def load_ipython_extension(ipython: object) -> None:
    """``%load_ext exactprob``: the prompt's names and dialect, in IPython or a notebook."""
    import_module("exactprob.shell.extension").load(ipython)


__all__ = [
    "Beta",
    "CertificateError",
    "Channel",
    "CountDistribution",
    "Dirichlet",
    "DirichletMixture",
    "Distribution",
    "ExactProbError",
    "FileError",
    "Kernel",
    "MissingExtraError",
    "Multiset",
    "Network",
    "ParseError",
    "Predicate",
    "Report",
    "SpaceError",
    "Tex",
    "TexError",
    "TooLargeError",
    "UsageError",
    "WeightError",
    "ZeroProbabilityError",
    "accumulation",
    "al",
    "arrangement",
    "binomial",
    "bl",
    "compare",
    "convolve",
    "copy_channel",
    "dice",
    "die",
    "discard",
    "disintegrate",
    "draw",
    "draw_delete",
    "em",
    "explain",
    "flatten",
    "flip",
    "flrn",
    "geometric",
    "highest",
    "hypergeometric",
    "identity",
    "iid",
    "kl",
    "limits",
    "load",
    "lowest",
    "ml",
    "model",
    "multinomial",
    "multiset_coefficient",
    "multisets",
    "mutual_information",
    "negative_binomial",
    "observe",
    "point",
    "poisson",
    "polya",
    "projection",
    "read_channel",
    "read_counts",
    "read_network",
    "read_table",
    "save",
    "swap",
    "total_variation",
    "tupled",
    "uniform",
    "write_network",
]
