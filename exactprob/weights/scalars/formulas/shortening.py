"""The form in which a formula is written: its own, but where a normal form is shorter."""

from __future__ import annotations

from math import inf, prod

from flint import fmpq

from exactprob.weights.caches import cached
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar
from exactprob.weights.scalars.formulas.formula import (
    Formula,
    add_all,
    from_factors,
    has_symbols,
    multiple,
    multiply_all,
    shaped,
    varies,
)
from exactprob.weights.scalars.formulas.nodes import (
    UNIT,
    Node,
    Op,
    bottom_up,
    factors_of,
    generators_of,
    is_linear,
    simplices_of,
)
from exactprob.weights.scalars.formulas.shaping import complement_of, in_pieces, shape_of, size_of
from exactprob.weights.scalars.formulas.values import cheap_normal, normal_of, sums_below
from exactprob.weights.scalars.formulas.vanishing import has_powers
from exactprob.weights.scalars.rational_functions import RationalFunction, polynomial_gcd

_ONE = fmpq(1)
_SMALL = 200  # a deeper formula than _SHALLOW is compared with its normal form only up to this size
_SHALLOW = 6
_SPRAWLING = 600
_UNWIELDY = 20_000
_DEEP = 50
_SPARE = 30
_FEW_GENERATORS = 2
_FEW_TERMS = 400
_COMMON_DENOMINATOR_TERMS = 64


def shortest(w: Scalar) -> Scalar:
    """An equal scalar, in the shortest form found in which floats lose no more digits."""
    if type(w) is not Formula:
        return w
    root = w.node
    if root.short is None:
        if root.parts and has_symbols(root) and not varies(w):
            _keep(root, shortest(shaped(normal_of(root))))
        elif sprawls(root) and len(generators_of(root)) <= _FEW_GENERATORS and _is_rational(root):
            _keep(root, shape_of(root.normal, simplices_of(root)).value)
    for node in bottom_up(root, lambda n: n.short is not None):
        _keep(node, _shortened(node))
    return _finished(root) * w.coefficient


@cached(64)  # a scalar is written, and then searched for its denominators
def _finished(root: Node) -> Scalar:
    return _spread(_compact(_short(root)))


def _compact(w: Scalar) -> Scalar:
    """A long computation in many symbols, multiplied out around its pieces if that is shorter."""
    if type(w) is not Formula or (w.node.size <= _UNWIELDY and w.node.depth <= _DEEP):
        return w
    factors = [_multiplied_out(base) ** k for base, k in factors_of(w.node).items()]
    return multiply_all([w.coefficient, *factors])


@cached(64)
def _multiplied_out(node: Node) -> Scalar:
    own, too_deep = Formula(_ONE, node), node.depth > _DEEP
    found = (
        in_pieces(node, min(node.size // 4 + too_deep * limits.terms, limits.terms))
        if sprawls(node)
        else None
    )
    if found is not None and (too_deep or size_of(found) < node.size):
        return found
    remedy = "Put in numbers for some symbols"
    limits.check("terms", node.size // 10, "writing this closed form out", remedy)
    limits.check("nesting", node.depth, "writing this closed form out", remedy)
    return own


def sprawls(node: Node) -> bool:
    """Whether a node is a long computation, whose tree repeats its parts many times over."""
    return node.depth > _DEEP or (node.depth > _SHALLOW + 1 and node.size > _SPRAWLING)


def _is_rational(node: Node) -> bool:
    return not has_powers(node) and cheap_normal(node, limits.terms) is not None


def _keep(node: Node, value: Scalar) -> None:
    same = type(value) is Formula and value.node is node
    node.short = True if same else value
    if type(value) is Formula and value.node.short is None:
        value.node.short = True
        if node.normal is not None and value.node.normal is None:
            value.node.normal = node.normal * (1 / value.coefficient)


def _short(node: Node) -> Scalar:
    return _ONE if node is UNIT else Formula(_ONE, node) if node.short is True else node.short


def _shortened(node: Node) -> Scalar:
    """The short form of a node whose parts have theirs."""
    if not node.parts:
        plain = node.op is not Op.NORMAL
        return Formula(_ONE, node) if plain else shape_of(node.normal, simplices_of(node)).value
    if all(part.short is True for part in node.parts):
        own = Formula(_ONE, node)
    elif node.op is Op.SUM:
        own = add_all([_short(part) * c for part, c in node.parts.items()])
    else:
        own = multiply_all([_short(part) ** k for part, k in node.parts.items()])
    if type(own) is not Formula or not _may_shorten(own.node):
        return own
    found = cheap_normal(node, max(10 * own.size, _FEW_TERMS))
    return own if found is None else _better(own, found, node)


def _may_shorten(node: Node) -> bool:
    """Whether terms might gather or factors cancel, and it is cheap to find out."""
    if is_linear(node) or (node.size > _SMALL and node.depth > _SHALLOW):
        return False
    terms = node.parts if node.op is Op.SUM else [node]
    bases = [base for term in terms for base in factors_of(term)]
    powers = sum(base.op is Op.NORMAL for base in bases)
    apart = sum(len(generators_of(base)) for base in bases) == len(generators_of(node))
    if apart and not powers and not any(map(_has_quotients, bases)):
        return False  # no two parts have a symbol in common
    if node.op is Op.SUM:
        under = {n for term in terms for n, _ in sums_below(term)}
        return len(under) < 2 or prod(len(n.parts) for n in under) <= _COMMON_DENOMINATOR_TERMS
    sums = [base for base in bases if base.op is Op.SUM]
    if any(len({sums_below(term) for term in s.parts}) > 2 for s in sums):
        return False
    above, below = ([n for n, k in node.parts.items() if k * side > 0] for side in (1, -1))
    curved = [b for b in below if not is_linear(b)]
    pairs = ((a, b) for a in above or [UNIT] for b in (curved if is_linear(a) else below))
    return powers > 1 or not all(_coprime(a, b) for a, b in pairs)


@cached(4096)
def _coprime(a: Node, b: Node) -> bool:
    """Whether nothing can cancel in a / b, as shows at once or in two short polynomials."""
    if Op.SUM not in (a.op, b.op) or _stays_without(b, a):
        return True
    forms = [cheap_normal(node, max(10 * node.size, _FEW_TERMS)) for node in (a, b)]
    if not all(w is ONE or (type(w) is RationalFunction and w.den is None) for w in forms):
        return False
    return a is UNIT or isinstance(polynomial_gcd(*forms), RATIONAL)


def _stays_without(whole: Node, part: Node) -> bool:
    """Whether a sum has a term that shows it not to be zero where p, or 1 - p, is."""
    if whole.op is not Op.SUM or min(whole.parts.values()) < 0 or _has_quotients(whole):
        return False
    is_chance = part.op is Op.ATOM or (is_linear(part) and simplices_of(part))
    own = generators_of(part)
    return bool(is_chance) and any(own.isdisjoint(generators_of(term)) for term in whole.parts)


def _better(own: Formula, found: Scalar, node: Node) -> Scalar:
    """A formula for the normal form if that is the better one, and otherwise the node's own."""
    if isinstance(found, RATIONAL):
        return found
    terms = found.length + (0 if found.den is None else len(found.den))
    risky = _is_risky(own.node)
    promising = terms <= max(4, own.size // 2) or (
        terms <= _FEW_TERMS and own.node.op is Op.SUM and (risky or _has_square(found))
    )
    if not promising or not _has_cancelled(own.node, found):
        return own
    simplices = simplices_of(node)
    only_if_safe = not risky and type(found) is RationalFunction and found.degree > 4
    value, safe = shape_of(found, simplices, own.size + _SPARE if only_if_safe else inf)
    size = size_of(value)
    if own.node.op is Op.SUM and len({sums_below(term) for term in own.node.parts}) > 1:
        size *= 2  # a sum of fractions says more than one fraction does
    elif any(k < 0 and _has_quotients(base) for base, k in factors_of(own.node).items()):
        size -= 3  # q/(p + q), and not 1/(p/q + 1)
    if safe:
        wins = size < own.size or (risky and size <= 2 * own.size)
    else:
        wins = size < own.size if risky else 4 * size < own.size and found.degree <= 4
    best = value if wins else own
    other = complement_of(found, simplices) if size_of(best) > 3 else None
    return other if other and 2 * other.size <= best.size else best


def _has_square(w: Scalar) -> bool:
    """Whether a sum divides a polynomial twice, as it does a generating function."""
    if type(w) is not RationalFunction or w.den is not None:
        return False
    return any(k > 1 and len(f) > 1 for f, k in w.num.factor_squarefree()[1])


def _has_cancelled(node: Node, found: Scalar) -> bool:
    """False for a quotient of polynomials whose normal form only multiplies them out."""
    if node.op is not Op.PRODUCT or type(found) is not RationalFunction or found.den is None:
        return True
    parts = [(part.normal, k) for part, k in node.parts.items()]
    if any(type(p) is not RationalFunction or p.den is not None for p, _ in parts):
        return True
    return bool(found.den.total_degree() < sum(-k * p.degree for p, k in parts if k < 0))


def _has_quotients(node: Node) -> bool:
    return node.op is Op.SUM and any(k < 0 for t in node.parts for k in factors_of(t).values())


def _is_risky(root: Node) -> bool:
    """Whether a formula subtracts anything but symbols and numbers."""
    seen: set[Node] = set()
    for node in bottom_up(root, seen.__contains__):
        seen.add(node)
        if node.op is Op.SUM and any(c < 0 and part.parts for part, c in node.parts.items()):
            return True
    return False


def _spread(w: Scalar) -> Scalar:
    """``(a/b + c/d)/n`` as ``a/(b n) + c/(d n)``, which has no fraction inside a fraction."""
    if type(w) is not Formula or w.node.op is not Op.PRODUCT:
        return w
    above = [part for part, k in w.node.parts.items() if k > 0]
    nested = [part for part in w.node.parts if has_fractions(part)]
    if len(above) != 1 or nested != above or w.node.parts[above[0]] != 1 or sprawls(w.node):
        return w
    below = from_factors(w.coefficient, {n: k for n, k in w.node.parts.items() if k < 0})
    terms = [multiple(c, part) * below for part, c in above[0].parts.items()]
    return add_all(terms)


def has_fractions(node: Node) -> bool:
    """Whether a node is a sum in which some term has a sum below it."""
    return node.op is Op.SUM and any(map(sums_below, node.parts))
