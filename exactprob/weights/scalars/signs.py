"""What can be said about the sign of a symbolic scalar. Symbols stand for real numbers."""

from __future__ import annotations

from collections.abc import Callable, Container
from math import prod

from sympy import Expr

from exactprob.weights.balls.digits import sign
from exactprob.weights.balls.enclosures import delicate_parts
from exactprob.weights.caches import cached
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.formulas.formula import Formula
from exactprob.weights.scalars.formulas.nodes import UNIT, Node, Op, evaluated
from exactprob.weights.scalars.formulas.values import cheap_normal
from exactprob.weights.scalars.monomials import EULER, Base, Terms
from exactprob.weights.scalars.operations import is_constant
from exactprob.weights.scalars.rational_functions import RationalFunction, generator
from exactprob.weights.scalars.rings import Polynomial, Ring

# (1, True) is positive, (1, False) is at least zero, (-1, True) is negative; (0, False) is unknown.
Sign = tuple[int, bool]
UNKNOWN: Sign = (0, False)

_SMALL = 100  # a part of a formula up to this size is looked at in normal form too


def evident_sign(w: Scalar, nonnegative: Container[Scalar] = ()) -> Sign:
    """The sign that shows in a scalar's terms, given some generators that are not negative."""
    if is_constant(w):
        found = sign(w)
        return (found, True) if found else (1, False)
    if type(w) is Formula:
        found, strict = node_sign(w.node, nonnegative, {})
        return found if w.coefficient > 0 else -found, strict
    if type(w) is RationalFunction:
        return _of_quotient(lambda p: _of_polynomial(p, w.ring, nonnegative), w.num, w.den)
    return _of_quotient(lambda terms: _of_sum(terms, nonnegative), w.num, w.den)


def is_evidently_negative(w: Scalar) -> bool:
    """Whether a scalar's terms show it. Most weights are positive at the probe, and so do not."""
    positive = type(w) is Formula and w.node.sign * w.coefficient > 0
    if positive and all(g.is_Symbol and not g.is_nonpositive for g in w.generators()):
        return False
    return evident_sign(w) == (-1, True)


def node_sign(root: Node, nonnegative: Container[Scalar], known: dict[Node, Sign]) -> Sign:
    """The same for a node. The signs of nodes that are ``known`` are used, and added to."""

    def value(node: Node, signs: dict[Node, Sign]) -> Sign:
        if not node.parts:
            return evident_sign(node.normal, nonnegative)
        pairs = [(*signs[part], k) for part, k in node.parts.items()]
        if node.op is Op.PRODUCT:
            side = prod(s for s, _, k in pairs if k % 2)
            found = side, bool(side) and all(strict or k < 0 for _, strict, k in pairs)
        else:
            found = _agreed([(s if c > 0 else -s, strict) for s, strict, c in pairs])
            found = found if found[0] else _with_complements(node, signs, nonnegative)
        form = None if found[0] or node.size > _SMALL else cheap_normal(node, 10 * _SMALL)
        if form is None:
            return found if found[0] else UNKNOWN
        stated = (form in nonnegative) - (-form in nonnegative) if nonnegative else 0
        return (stated, False) if stated else evident_sign(form, nonnegative)

    return evaluated(root, value, known)


def _with_complements(node: Node, signs: dict[Node, Sign], nonnegative: Container[Scalar]) -> Sign:
    """The sign of a sum such as 3 - 2p + ..., in which only symbols up to 1 are subtracted."""
    least, found = node.parts.get(UNIT, 0), []
    for part, c in node.parts.items():
        if c < 0 and part.op is Op.ATOM and ONE - part.normal in nonnegative:
            least += c
        elif part is not UNIT:
            found.append((signs[part][0] * (1 if c > 0 else -1), signs[part][1]))
    return _agreed([*found, (1, least > 0)]) if least >= 0 else UNKNOWN


def _of_quotient(of: Callable[[Scalar], Sign], num: Scalar, den: Scalar) -> Sign:
    above, strict = of(num)
    return (above, strict) if den is None else (above * of(den)[0], strict)


def _agreed(signs: list[Sign]) -> Sign:
    if len({found for found, _ in signs}) > 1:
        return UNKNOWN
    return signs[0][0], any(strict for _, strict in signs)


@cached(65536)
def _declared(g: Expr) -> Sign:
    if delicate_parts(g):  # sympy would decide by evalf
        return UNKNOWN
    if g.is_nonnegative:
        return 1, bool(g.is_positive)
    return (-1, bool(g.is_negative)) if g.is_nonpositive else UNKNOWN


def _of_polynomial(p: Polynomial, ring: Ring, nonnegative: Container[Scalar]) -> Sign:
    signs = []
    for exponents, coefficient in p.terms():
        found, strict = (1 if coefficient > 0 else -1), True
        for g, n in zip(ring.generators, exponents, strict=True):
            if n:
                own, away = _declared(g)
                strict &= away
                if n % 2:
                    found *= own or int(generator(g) in nonnegative)
        if not found:
            return UNKNOWN
        signs.append((found, strict))
    return _agreed(signs)


def _of_sum(terms: Terms, nonnegative: Container[Scalar]) -> Sign:
    signs = []
    for monomial, coefficient in terms.items():
        found, strict = evident_sign(coefficient, nonnegative)
        for base, exponent in monomial.powers.items():
            strict &= type(base) is int or base is EULER
            if may_be_negative(base, exponent) and exponent.numerator % 2:
                found *= evident_sign(base, nonnegative)[0]
        signs.append((found, strict))
    return _agreed(signs)


def may_be_negative(base: Base, exponent: Scalar) -> bool:
    """Whether a power lacks the guarantee, which other exponents give, that its base is ≥ 0."""
    return hasattr(base, "num") and getattr(exponent, "denominator", None) == 1


def usual_sign(w: Scalar) -> int:
    """1 for a factor that is nearly always meant to be ≥ 0, as p, p + q or 1 - pq is; else 0."""
    if is_constant(w):
        return sign(w)
    if type(w) is not RationalFunction:
        return int(all(_is_positive_sum(c) for c in w.num.values()))
    is_complement = w.num.coeffs() == [-1, 1] and not any(w.num.monomial(1))
    return int(is_complement or _is_positive_sum(w))


def _is_positive_sum(w: Scalar) -> bool:
    if type(w) is not RationalFunction:
        return bool(w > 0)
    return all(c > 0 for p in (w.num, w.den) if p is not None for c in p.coeffs())
