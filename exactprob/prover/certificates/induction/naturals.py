"""Polynomials in the sizes of a claim, as natural numbers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sympy import Expr, Poly

from exactprob.prover.certificates.script import Proof, Script, call


def natural(polynomial: Expr, names: Mapping[Expr, str]) -> str:
    """A polynomial that is never negative. What it takes away comes last."""
    added, taken = list[str](), list[str]()
    for powers, times in Poly(polynomial, *names).terms():
        factors = [name for name, e in zip(names.values(), powers, strict=True) for _ in range(e)]
        factors = [str(abs(times))] * (abs(times) != 1 or not factors) + factors
        (taken if times < 0 else added).append(" * ".join(factors))
    text = " - ".join([" + ".join(added), *taken])
    return f"({text})" if " " in text else text


@dataclass(frozen=True)
class Naturals:
    """The ``names`` of the sizes, among some ``variables`` that have ``bounds`` with proofs."""

    script: Script
    names: Mapping[Expr, str]
    variables: tuple[str, ...]
    bounds: tuple[tuple[str, Proof], ...]

    def text(self, polynomial: Expr) -> str:
        """The text of a polynomial."""
        return f"{natural(polynomial, self.names)}%nat"

    def naming(self, size: Expr, text: str) -> Naturals:
        """These, with a size for something else."""
        return replace(self, names={**self.names, size: text})

    def supposing(self, bound: str, *variables: str) -> tuple[Naturals, Proof]:
        """These with one more bound, perhaps on new variables, and the name of that."""
        h = self.script.suppose(f"({bound})%nat")
        return replace(
            self, variables=self.variables + variables, bounds=(*self.bounds, (bound, h))
        ), h

    def shown(self, statement: str) -> Proof:
        """A proof of a statement about natural numbers, from the bounds."""
        return self._lemma(f"({statement})%nat", "nia")

    def as_real(self, polynomial: Expr, real: str) -> Proof:
        """That a polynomial has the same value among the real numbers."""
        tactics = "repeat (rewrite ?minus_INR by nia; rewrite ?plus_INR, ?mult_INR); simpl; ring"
        return self._lemma(f"INR {self.text(polynomial)} = {real}", tactics)

    def _lemma(self, statement: str, tactics: str) -> Proof:
        names = {name: f"k{place}" for place, name in enumerate(self.variables)}
        text = "".join(f"({bound})%nat -> " for bound, _ in self.bounds) + statement
        text = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)
        lemma = self.script.identity(
            f"forall {' '.join(names.values())} : nat, {text}", f"intros; {tactics}."
        )
        return call(lemma, *names, *(proof for _, proof in self.bounds))
