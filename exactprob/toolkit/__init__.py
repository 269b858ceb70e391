"""Everyday discrete probability: standard distributions, draws, information, Dirichlet."""

from exactprob.toolkit.dirichlet import Beta, Dirichlet, DirichletMixture
from exactprob.toolkit.draws import draw_delete, hypergeometric, multinomial, multisets, polya
from exactprob.toolkit.information import kl, mutual_information, total_variation
from exactprob.toolkit.sequences import (
    accumulation,
    arrangement,
    flatten,
    iid,
    multiset_coefficient,
)
from exactprob.toolkit.standard import binomial, convolve, dice, die, flip
from exactprob.toolkit.wiring import copy_channel, discard, projection, swap

__all__ = [
    "Beta",
    "Dirichlet",
    "DirichletMixture",
    "accumulation",
    "arrangement",
    "binomial",
    "convolve",
    "copy_channel",
    "dice",
    "die",
    "discard",
    "draw_delete",
    "flatten",
    "flip",
    "hypergeometric",
    "iid",
    "kl",
    "multinomial",
    "multiset_coefficient",
    "multisets",
    "mutual_information",
    "polya",
    "projection",
    "swap",
    "total_variation",
]
