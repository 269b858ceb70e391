"""Polynomial functors, and Bayesian update as a composite of their maps.

>>> from exactprob import Channel
>>> from exactprob.poly import *
>>> (y + 1).substitute(y**2 + y)
y**2 + y + 1
>>> coins = Channel({"fair": "1/2|H> + 1/2|T>", "biased": "1|H>"})
>>> bayes_machine(coins).run("9/10|fair> + 1/10|biased>", "HH")
9/13|fair> + 4/13|biased>
"""

from exactprob.poly.functors.maps import PolyMap, isomorphism, stacked
from exactprob.poly.functors.polynomials import (
    Polynomial,
    constant,
    linear,
    monomial,
    representable,
    y,
)
from exactprob.poly.functors.sets import NATURALS, InfiniteSet
from exactprob.poly.functors.trees import Tree
from exactprob.poly.machines.agents import Agent, Decision, Decisions, active_inference_machine
from exactprob.poly.machines.beliefs import gather, likelihood_map
from exactprob.poly.machines.hierarchies import hierarchical_machine
from exactprob.poly.machines.machines import Machine, bayes_machine, update
from exactprob.poly.machines.traces import HELL, Trace
from exactprob.poly.monads.lotteries import Lottery, as_lottery, drawn, lott
from exactprob.poly.monads.matching import (
    answer,
    ask,
    condition,
    equation_1,
    match,
    swap_symbol,
    transpose,
)
from exactprob.poly.monads.monads import (
    CONTINUE,
    ERROR,
    Monad,
    kappa,
    lottery_monad,
    maybe,
    maybe_monad,
)

__all__ = [
    "CONTINUE",
    "ERROR",
    "HELL",
    "NATURALS",
    "Agent",
    "Decision",
    "Decisions",
    "InfiniteSet",
    "Lottery",
    "Machine",
    "Monad",
    "PolyMap",
    "Polynomial",
    "Trace",
    "Tree",
    "active_inference_machine",
    "answer",
    "as_lottery",
    "ask",
    "bayes_machine",
    "condition",
    "constant",
    "drawn",
    "equation_1",
    "gather",
    "hierarchical_machine",
    "isomorphism",
    "kappa",
    "likelihood_map",
    "linear",
    "lott",
    "lottery_monad",
    "match",
    "maybe",
    "maybe_monad",
    "monomial",
    "representable",
    "stacked",
    "swap_symbol",
    "transpose",
    "update",
    "y",
]
