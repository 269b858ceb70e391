"""A Dirichlet density times a polynomial: what is known of chances t after indirect data.

Seeing y along a channel e multiplies the density by ``Σ_x e(x)(y) t_x``. Each monomial ``t^n`` of
the product gives one Dirichlet, with the pseudo-counts raised by n, so equal components are
merged from the start. An update only multiplies polynomials; the weights come when asked for.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, count
from operator import add, mul
from typing import NamedTuple

from exactprob.progress import progress
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.limits import limits
from exactprob.weights.linear.convolution import convolution
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, Scalar, product
from exactprob.weights.scalars.factorials import Tally, multichoose, rising, running_products
from exactprob.weights.scalars.operations import divide, total

Counts = tuple[Scalar, ...]
Exponents = tuple[int, ...]

_WHAT = "this mixture of Dirichlets"


class Tilted(NamedTuple):
    """``Dirichlet(counts)`` times ``Σ_k coefficients[k] t^exponents[k]``, all of one degree."""

    counts: Counts
    exponents: Sequence[Exponents]
    coefficients: Vector

    @staticmethod
    def plain(counts: Counts, weight: Scalar = ONE) -> Tilted:
        """One Dirichlet, with a weight."""
        return Tilted(counts, [(0,) * len(counts)], Vector.of({0: weight}))

    def raised(self, seen: Counts) -> Tilted:
        """This times ``t^seen``, over ``moment(seen)``."""
        return self._replace(counts=tuple(map(add, self.counts, seen)))

    def moment(self, n: Counts, ledger: Ledger) -> Scalar:
        """The mean of ``t^n`` under the Dirichlet alone."""
        above = [rising(a, k, ledger) for a, k in zip(self.counts, n, strict=True)]
        return divide(product(above), rising(total(self.counts), total(n), ledger))

    def scaled(self, r: Scalar) -> Tilted:
        """This times a scalar."""
        return self._replace(coefficients=self.coefficients.scaled(r))

    def times(self, forms: Sequence[tuple[Vector, int]]) -> Tilted:
        """This times some linear forms in t, each to a power."""
        if not forms:
            return self
        size, degree = len(self.counts), sum(self.exponents[0]) + sum(n for _, n in forms)
        # A monomial is a number in base degree + 1. Its last exponent follows from the others.
        units = [(degree + 1) ** x for x in range(size - 1)] + [0]
        own = self.coefficients.reindexed([sum(map(mul, n, units)) for n in self.exponents])
        factors = [(own, 1), *((form.reindexed(units), n) for form, n in forms)]
        result = convolution(factors, _WHAT, multichoose(size, degree))
        limits.check("entries", len(result.entries) * size // 2, _WHAT)
        codes = sorted(result.entries)
        firsts = ([code // unit % (degree + 1) for unit in units[:-1]] for code in codes)
        exponents = [(*n, degree - sum(n)) for n in firsts]
        return Tilted(self.counts, exponents, result.reindexed({c: k for k, c in enumerate(codes)}))

    def component(self, k: int) -> Counts:
        """The pseudo-counts of the Dirichlet that a monomial gives."""
        return tuple(map(add, self.counts, self.exponents[k]))

    def masses(self) -> Vector:
        """The integral of each term: its coefficient times the moment of its monomial."""
        degree, coefficients = sum(self.exponents[0]), self.coefficients
        if not degree:
            return coefficients
        prior = Vector.of(dict(enumerate(self.counts)), common=True)
        starts, step = list(prior.entries.values()), prior.divisor
        whole = total(starts)
        if prior.integral:
            bits = coefficients.bits() + degree * (whole + degree * step).bit_length()
            limits.check_bits(bits, _WHAT, len(coefficients.entries))
        highest = map(max, zip(*self.exponents, strict=True))
        tables = [running_products(a, step, n) for a, n in zip(starts, highest, strict=True)]
        entries, tally = {}, Tally(_WHAT)
        for k, c in progress(coefficients.entries.items(), "components"):
            factors = [table[n] for table, n in zip(tables, self.exponents[k], strict=True) if n]
            entries[k] = c * product(factors)
            tally.add([entries[k]])
        below = product([whole + j * step for j in range(degree)])
        return Vector.of(entries, coefficients.divisor * below)

    def first_moments(self, masses: Vector) -> Vector:
        """The integral of this times each ``t_i``, given its ``masses``.

        In a component with the pseudo-counts c, the mean of ``t_i`` is ``c_i / Σ c``.
        """
        mass = total(list(masses.entries.values()))
        terms = [[a * mass] for a in self.counts]
        for k, w in masses.entries.items():
            for i in compress(count(), self.exponents[k]):
                terms[i].append(w * self.exponents[k][i])
        return Vector.of(dict(enumerate(map(total, terms))), self._size() * masses.divisor)

    def second_moment(self, masses: Vector, i: int, j: int) -> Scalar:
        """The integral of this times ``t_i t_j``, given its ``masses``."""
        a, b, size = self.counts[i], self.counts[j] + int(i == j), self._size()
        terms = [
            w * ((a + self.exponents[k][i]) * (b + self.exponents[k][j]))
            for k, w in masses.entries.items()
        ]
        return divide(total(terms), size * (size + 1) * masses.divisor)

    def _size(self) -> Scalar:
        """The total of the pseudo-counts, which all the components share."""
        return total(self.counts) + sum(self.exponents[0])
