"""Claims from one line of text, in which each short name stands for a given."""

import re
import shutil
from fractions import Fraction

import pytest
import sympy

import exactprob
from exactprob import prover

needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")

GIVENS = {
    name: (kind, spaces)
    for kind, table in {
        "multiset": {"a b": "X", "m n": "Y", "k": "Z", "t": "XY", "t3": "XYZ", "mz": "YZ"},
        "distribution": {
            "w v": "X",
            "u": "Y",
            "z": "Z",
            "j": "XY",
            "j3": "XYZ",
            "j4": "XYZX",
            "jj": "XX",
        },
        "predicate": {"p p2": "X", "q q2": "Y", "o": "Z", "pq": "XY"},
        "channel": {
            "c c2": "X Y",
            "d": "Y Z",
            "e": "X Z",
            "h": "Z X",
            "T U": "X X",
            "cz": "XY Z",
            "back": "Y X",
        },
        "kernel": {"K": "X Y", "L": "Y Z"},
        "function": {"f f2": "X Y", "g": "Y Z", "F": "X X", "G": "XY Z", "H": "X YZ"},
        "element": {"x0 x1": "X", "y0": "Y"},
        "scalar": {"r s": ""},
    }.items()
    for names, spaces in table.items()
    for name in names.split()
}
NAMES = {name: getattr(home, name) for home in (exactprob, prover) for name in home.__all__} | {
    "half": Fraction(1, 2),
    "sympy": sympy,
    "lift": exactprob.Channel.from_function,
}


def claim(text):
    """The claim that returns ``text``, with ≡ for the comma between its sides.

    Before a ⊢ stand its hypotheses, between semicolons. One such as ``sharp p`` is a trait.
    """
    *before, conclusion = re.split("[;⊢]", text.replace("≡", ","))
    traits = [each.split() for each in before if re.fullmatch(r" *\w+ \w+ *", each)]
    hypotheses = [f"given.assume({each})" for each in before if each.split() not in traits]
    code = compile(f"[{', '.join([*hypotheses, f'({conclusion})'])}][-1]", "<claim>", "eval")
    words = set(re.findall(r"\w+", text))
    used = [name for name in GIVENS if name in words]
    sets = [X for X in "XYZ" if X in words or any(X in GIVENS[name][1] for name in used)]

    def run(given):
        names = NAMES | {"given": given} | {X: given.space(X) for X in sets}
        for name in used:
            kind, spaces = GIVENS[name]
            products = (given.product(*map(names.get, space)) for space in spaces.split())
            asked = {trait: True for trait, whose in traits if whose == name}
            names[name] = getattr(given, kind)(name, *products, **asked)
        return eval(code, names)

    return run


def lines(text):
    return [line.strip() for line in text.splitlines() if line.strip()]
