"""Polynomial rings over the user's symbols, and polynomial arithmetic with its size checked."""

from __future__ import annotations

import math
import zlib
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx
from sympy import Expr, Symbol, default_sort_key

from exactprob.errors import SymbolClashError
from exactprob.weights.caches import cached
from exactprob.weights.limits import limits

Polynomial = Any  # fmpq_mpoly

_UNCHECKED_PAIRS = 400
_WORK_PER_TERM = 1000
_UNCHECKED_DEGREE = 20


class Ring:
    """The polynomials in some generators: symbols, or opaque expressions such as sin(x).

    Generators are sorted, so that a polynomial has the same leading term in every ring.
    """

    __slots__ = ("context", "generators", "only_symbols", "probe")

    def __init__(self, generators: frozenset[Expr]) -> None:
        limits.check("symbols", len(generators), "this weight", "Put in numbers for some")
        self.generators = tuple(sorted(generators, key=_sort_key))
        self.context: Any = context_of(len(generators))
        self.only_symbols = all(g.is_Symbol for g in generators)
        self.probe = tuple(map(_probe, self.generators))
        names: dict[str, Expr] = {}
        for generator in self.generators:
            if generator.is_Symbol and names.setdefault(generator.name, generator) != generator:
                raise SymbolClashError(generator.name)


def context_of(size: int) -> Any:
    """flint's context for ``size`` nameless variables."""
    return fmpq_mpoly_ctx.get(("x", size), "lex")


@cached(65536)
def _sort_key(generator: Expr) -> tuple[Any, ...]:
    if isinstance(generator, Symbol):
        return (0, generator.name)
    return (1, default_sort_key(generator))


def seed_of(generator: Expr) -> int:
    """An arbitrary number for a generator. A symbol's is the same in every process."""
    return zlib.crc32(generator.name.encode()) if generator.is_Symbol else hash(generator)


@cached(65536)
def _probe(generator: Expr) -> fmpq:
    """The fixed, arbitrary point at which fingerprints evaluate a generator."""
    return fmpq(seed_of(generator) ** 3 % 4294967291 + 2)


@cached(4096)
def ring_of(generators: frozenset[Expr]) -> Ring:
    """The ring over these generators."""
    return Ring(generators)


@cached(4096)
def join(a: Ring, b: Ring) -> Ring:
    """The smallest ring that holds both."""
    return ring_of(frozenset(a.generators + b.generators))


@cached(4096)
def _places(source: Ring, target: Ring) -> dict[int, int]:
    place = {generator: i for i, generator in enumerate(target.generators)}
    return {i: place[generator] for i, generator in enumerate(source.generators)}


def lift(polynomial: Polynomial, source: Ring, target: Ring) -> Polynomial:
    """A polynomial as a member of a larger ring."""
    if len(source.generators) == len(target.generators):
        return polynomial
    return polynomial.project_to_context(target.context, _places(source, target))


def multiply(a: Polynomial, b: Polynomial) -> Polynomial:
    """``a * b``, refused first if it is too large."""
    check_product(a, b)
    return a * b


def check_product(a: Polynomial, b: Polynomial) -> None:
    """Refuse a product that would be too large."""
    pairs = len(a) * len(b)
    degree = int(a.total_degree() + b.total_degree())
    if pairs > _UNCHECKED_PAIRS or degree > _UNCHECKED_PAIRS:
        terms = min(pairs, _monomials(degree, map(sum, zip(a.degrees(), b.degrees(), strict=True))))
        sparse_work = pairs // _WORK_PER_TERM if terms > degree + 1 else 0
        _check(max(terms, sparse_work), degree, height(a) + height(b), a)


def gcd(a: Polynomial, b: Polynomial) -> Polynomial:
    """The greatest common divisor, refused first if dividing by it would leave too many terms."""
    for p, other in (a, b), (b, a):
        if p.total_degree() > _UNCHECKED_DEGREE and len(other) > 1:
            what, remedy = "cancelling this fraction", "Put in numbers for some symbols"
            limits.check("terms", _cancelled_terms(p, other), what, remedy)
    return a.gcd(b)


def _cancelled_terms(p: Polynomial, other: Polynomial) -> int:
    """The terms that cancelling adds to ``p``: (x^100 - 1)/(x - 1) has 50 for each one it had.

    That growth is measured in each variable, with numbers put in for the others.
    """
    degrees = [int(d) for d in p.degrees()]
    shared = [i for i, d in enumerate(other.degrees()) if d > 0 and degrees[i] > 2]
    if not shared or _monomials(int(p.total_degree()), degrees) <= limits.terms:
        return 0
    terms = len(p)
    for i in shared:
        numbers = {j: 2 * j + 3 for j in range(len(degrees)) if j != i}
        line = p.subs(numbers)
        if len(line) and 2 * len(line) <= degrees[i] + 1:
            left = line / line.gcd(other.subs(numbers))
            terms = max(terms, terms * len(left) // len(line))
    return terms - len(p)


def raise_to(a: Polynomial, n: int) -> Polynomial:
    """``a ** n``, refused first if it is too large."""
    degree = n * int(a.total_degree())
    limits.check("degree", degree, "the expanded polynomial")
    _check(power_terms(a, n), degree, n * (height(a) + (len(a) - 1).bit_length()), a)
    return a**n


def power_terms(a: Polynomial, n: int) -> int:
    """A bound on the number of terms of ``a ** n``."""
    box = _monomials(n * int(a.total_degree()), (n * d for d in a.degrees()))
    return min(box, math.comb(n + len(a) - 1, n)) if min(n, len(a)) < 500 else box


def _monomials(degree: int, degrees: Any) -> int:
    used = [int(d) for d in degrees if d > 0]
    return min(math.prod(d + 1 for d in used), math.comb(degree + len(used), len(used)))


def height(a: Polynomial) -> int:
    """The bits of a coefficient, judged from both ends and the middle."""
    return int(max(a.coefficient(i).height_bits() for i in (0, len(a) // 2, len(a) - 1)))


def _check(terms: int, degree: int, bits: int, like: Polynomial) -> None:
    what = "the expanded polynomial"
    limits.check("terms", terms, what, "Put in numbers for some symbols")
    limits.check("degree", degree, what)
    limits.check_bits(bits + 8 * like.context().nvars(), what, terms)
