"""The names that the prompt, a script and a notebook start with."""

from __future__ import annotations

from typing import Any

import sympy

import exactprob
from exactprob import poly, prover
from exactprob.shell import algebra, operators, results
from exactprob.shell.spelling import OPERATORS, RESULTS, SCRIPT_L

BANNER = f"""\
exactprob {exactprob.__version__}: exact probability. Type help for examples, and exit() to leave.\
"""

HELP = """\
This is Python, with exactprob imported. Decimals and / are exact.

Dice, events and expectation:
  dice(2)[7]                        # the chance that two dice total 7
  dice(2).validity(lambda x: x > 9) # the chance of an event
  die() | {2, 4, 6}                 # condition on an event
  (die() @ die()).map(max)          # the higher of two dice
  convolve(die(), die(4))           # the sum of two independent draws
  dice(2).expectation()             # also .variance(), .cdf(7) and .plot()
  decimal(dice(10)[35], 8)          # correctly rounded

A model is a function that draws and observes:
  @model
  def first():
      a, b = draw(die()), draw(die())
      observe(a + b > 9)
      return a

  first()                           # the distribution of what it returns

Learning along a channel:
  e = Channel({0: "3/5|H> + 2/5|T>", 1: {"H": 0.5, "T": 0.5}})
  φ = Multiset("9|H> + 1|T>")       # data
  ω = uniform([0, 1])               # a distribution
  ℓ(φ)                              # learn by counting; also written flrn(φ)
  e >> ω                            # predict
  ω | e << {"H"}                    # condition on one head
  ω | e <<< φ                       # condition on all the data; this is ml(φ, e)
  bl(φ, e).decimal(4)               # the three learners are al, ml and bl

Showing the work, and handouts:
  work = explain(die().variance, notation="textbook")  # step by step, with P(...) for kets
  dice(2).text(notation="textbook") # a table; also .latex() and .markdown()
  Report("Dice").add(work)          # then .save("dice.pdf"); slides=True makes slides

Symbols:
  var("h t")                        # declare symbols
  f = flrn({"H": h, "T": t})        # a closed form, with its conditions
  solve(f["H"] - 0.9, h)            # also simplify, factor and diff

Files: read_counts("data.csv", ["side"]), save(ω, "prior.json"), load("prior.json").
Tab completes a name, and help(ml) explains one.\
"""

_FROM_SYMPY = ("Eq", "Rational", "Symbol", "exp", "log", "pi", "sqrt", "symbols", "var")
_FUNCTIONS = (algebra.diff, algebra.factor, algebra.simplify, algebra.solve, exactprob.decimal)

# What dialect code needs, whatever else the user deletes or assigns.
HIDDEN = {OPERATORS: operators, RESULTS: results, SCRIPT_L: exactprob.flrn, "ℓ": exactprob.flrn}


class _Help:
    """The short help, or with an argument Python's own."""

    def __repr__(self) -> str:
        return HELP

    def __call__(self, *topics: Any) -> None:
        if topics:
            help(*topics)
        else:
            print(HELP)


def public_names() -> dict[str, Any]:
    """exactprob's names, with those of its polynomials, its prover, and a few of sympy's."""
    names = {name: getattr(sympy, name) for name in _FROM_SYMPY}
    names |= {f.__name__: f for f in _FUNCTIONS}
    for module in poly, prover, exactprob:
        names |= {name: getattr(module, name) for name in getattr(module, "__all__", ())}
    return names | {"exactprob": exactprob, "poly": poly, "sympy": sympy, "help": _Help()}


def namespace() -> dict[str, Any]:
    """Fresh globals for dialect code."""
    return {"__name__": "__main__", **public_names(), **HIDDEN}
