"""The names in a theorem, and functions of its variables."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from exactprob.prover.algebra.formulas import Table
from exactprob.prover.algebra.indices import Index, Indices, Sort, variable
from exactprob.prover.certificates.library import reserved
from exactprob.prover.certificates.script import call
from exactprob.prover.certificates.spelling import Missing
from exactprob.prover.certificates.statement.urns import Urns
from exactprob.prover.certificates.statement.values import (
    Function,
    Outcome,
    Rows,
    Shape,
    Value,
    Weights,
    bare,
    product_of,
)

_LETTERS = "A-Za-zÀ-ÖØ-öø-ÿΑ-ΡΣ-Ωα-ωА-я"  # which every version of Coq takes for letters
_LONGEST = 40


def identifier(name: str, taken: Iterable[str] = ()) -> str:
    """A user's name as one in Coq. Any other character becomes its code point."""
    name = unicodedata.normalize("NFC", name)[:_LONGEST].replace("′", "'").replace(" ", "_")
    text = re.sub(f"[^{_LETTERS}0-9_']", lambda found: f"_u{ord(found[0]):04X}", name)
    text = text if re.match(f"[{_LETTERS}]", text) else f"x{text}"
    used = {*taken, *reserved()}
    return next(text + "_" * n for n in count() if text + "_" * n not in used)


@dataclass(frozen=True)
class Scope:
    """The ``givens`` by their own names, the ``variables`` that are bound, and the names taken."""

    urns: Urns
    shapes: dict[Sort, Shape] = field(default_factory=dict)
    givens: dict[str, Value] = field(default_factory=dict)
    variables: Mapping[Index, Value] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)
    tables: dict[Table, str] = field(default_factory=dict)  # the given that each belongs to
    sharp: set[Table] = field(default_factory=set)
    functions: dict[str, Value] = field(default_factory=dict)  # of one component, by its name

    def with_values(self, values: Mapping[Index, Value]) -> Scope:
        """This with more variables."""
        return replace(self, variables={**self.variables, **values})

    def named(self, name: str) -> str:
        """The name in Coq of a new given."""
        self.taken.add(found := identifier(name, self.taken))
        return found

    def shape(self, sorts: Iterable[Sort]) -> Shape:
        """The product of some sets."""
        sorts = list(sorts)
        if not all(sort in self.shapes for sort in sorts):
            raise Missing("a rule for outcomes that are multisets, but no draws of one size")
        return product_of([self.shapes[sort] for sort in sorts])

    def binding(self, bound: Indices, evident: bool = True) -> tuple[Scope, Outcome]:
        """The scope under a binder, and its variables as one element, under new indices."""
        shape, taken, names = self.shape(v.sort for v in bound), set(self.taken), []
        for v in bound:
            letter = identifier(v.sort.name[0].lower())[0]
            names.append(
                next(
                    letter + "'" * n for n in count() if letter + "'" * n not in taken | reserved()
                )
            )
            taken.add(names[-1])
        own = tuple(variable(v.sort) for v in bound)
        each = zip(bound, shape.factors, names, own, strict=True)
        more = {v: Outcome(s, (name,), (index,), evident) for v, s, name, index in each}
        inner = replace(self, variables={**self.variables, **more}, taken=taken)
        return inner, Outcome(shape, tuple(names), own, evident and len(bound) == 1)

    def function(self, shape: Shape, x: Outcome, body: str) -> str:
        """A function on a set, whose argument has some variables as its components."""
        if shape.sort:
            return f"(fun {x.components[0]} : {shape.text} => {bare(body)})"
        u = identifier("u", {*self.taken, *x.components})
        pattern = shape.point(x.components, "_")
        opening = f"let '{pattern} := {u} in " * bool(shape.parts)
        return f"(fun {u} : {bare(shape.text)} => {opening}{bare(body)})"

    def _on(self, shape: Shape, own: Shape, body: Callable[[Scope, str], str]) -> str:
        if shape.sorts != own.sorts:
            raise Missing("a rule for values on different sets")
        inner, x = self.binding(shape.variables())
        return self.function(shape, x, body(inner, own.point(x.components)))

    def fitted(self, phi: Weights, shape: Shape) -> Weights:
        """Weights on the same tuples, which are bracketed in another way."""
        if phi.shape == shape:
            return phi
        return replace(
            phi, shape=shape, text=self._on(shape, phi.shape, lambda _, x: call(phi.text, x))
        )

    def fitted_rows(self, e: Rows, domain: Shape, codomain: Shape) -> Rows:
        """The same for a channel."""
        if (e.domain, e.codomain) == (domain, codomain):
            return e

        def row(inner: Scope, x: str) -> str:
            return inner.fitted(
                Weights(call(e.text, x), e.codomain, lambda y: e.at(y, y)), codomain
            ).text

        return replace(e, domain=domain, codomain=codomain, text=self._on(domain, e.domain, row))

    def rearranging(self, shape: Shape, *groups: Sequence[int]) -> Function:
        """The function to some components, by their numbers, in groups."""
        axes, (_, x) = [axis for group in groups for axis in group], self.binding(shape.variables())
        onto = product_of([product_of([shape.factors[axis] for axis in group]) for group in groups])
        y = Outcome(onto, tuple(x.components[axis] for axis in axes), ())
        text = self.function(shape, x, f"({y.text})")
        return Function(text, shape, onto, lambda at: tuple(at[axis] for axis in axes))
