"""Raise any scalar to any power, with 0^0 = 1."""

from __future__ import annotations

from flint import fmpq

from exactprob.errors import ZeroProbabilityError
from exactprob.weights.balls.digits import sign
from exactprob.weights.conditions.ledger import NONNEGATIVE, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import (
    ONE,
    RATIONAL,
    ZERO,
    Scalar,
    bit_size,
    is_integer,
    prime_powers,
    product,
)
from exactprob.weights.scalars.formulas.formula import Formula, normal, shaped, simplices_in
from exactprob.weights.scalars.monomials import (
    EULER,
    Vanishing,
    linear_parts,
)
from exactprob.weights.scalars.normal_forms import (
    EXPANDED_BITS,
    Factors,
    distributed,
    factorise,
    normal_power,
)
from exactprob.weights.scalars.operations import divide, generators, is_constant
from exactprob.weights.scalars.power_forms import (
    PowerForm,
    power_product,
    written_out,
)
from exactprob.weights.scalars.rational_functions import RationalFunction, content
from exactprob.weights.scalars.signs import evident_sign, may_be_negative, usual_sign


def power(w: Scalar, exponent: Scalar, ledger: Ledger) -> Scalar:
    """``w ** exponent``. Unless the exponent is an integer, ``w`` must not be negative."""
    if type(exponent) is Formula:
        exponent = normal(exponent)
    if not exponent:
        return ONE
    exponent = written_out(exponent)
    if isinstance(exponent, RATIONAL):
        if exponent == 1:
            return w
        limits.check("degree", bit_size(exponent), "the logarithm of this exponent")
    if type(w) is Formula and is_integer(exponent):
        n = int(exponent.numerator)
        return Formula(fmpq(1), w.node) ** n * normal_power(w.coefficient, n)
    value = _normal_power(normal(w), exponent, ledger)
    return value if _is_number(w) and _is_number(exponent) else shaped(value, simplices_in([w]))


def _is_number(w: Scalar) -> bool:
    """Whether a scalar is a rational or a radical, which stay in normal form."""
    return type(w) is not Formula and not list(generators(w))


def _normal_power(w: Scalar, exponent: Scalar, ledger: Ledger) -> Scalar:
    if not w:
        return _power_of_zero(exponent, ledger)
    if isinstance(w, RATIONAL) and w == 1:
        return ONE
    _check_nesting([w, exponent])
    if is_integer(exponent):
        return normal_power(w, int(exponent.numerator))
    constant, factors = _oriented(w, ledger)
    value = distributed(ONE, constant, factors, exponent)
    for base, _ in factors:
        if type(base) is Vanishing:  # (0^a)^r is 0^(a r)
            value = value * _power_of_zero(base.exponent * exponent, ledger)
    return value


def _check_nesting(level: list[Scalar]) -> None:
    """Sums of powers inside powers are walked as trees, so their depth and size are bounded."""
    depth = size = 0
    while forms := [w for w in level if type(w) is PowerForm]:
        monomials = [m for w in forms for m in w.monomials()]
        depth, size = depth + 1, size + len(monomials) * (depth > 0)
        limits.check("nesting", 3 * depth, "this tower of powers")
        limits.check("terms", 1000 * size, "this tower of powers")
        level = [getattr(part, "exponent", part) for m in monomials for part in m.symbolic]


def powers_of(values: dict[int, Scalar], exponent: Scalar, ledger: Ledger) -> dict[int, Scalar]:
    """Each value to one power. What one shows about the sign of a shared factor serves all."""
    if not is_integer(exponent):
        for w in values.values():
            if not isinstance(w, RATIONAL):
                _oriented(normal(w), ledger)
    return {i: power(w, exponent, ledger) for i, w in values.items()}


def power_of_all(pairs: list[tuple[Scalar, Scalar]], ledger: Ledger) -> Scalar:
    """The product of some powers of non-zero scalars, which stay powers if together too long."""
    whole = [isinstance(w, RATIONAL) and is_integer(n) for w, n in pairs]
    numbers = [(w, int(n.numerator)) for (w, n), flag in zip(pairs, whole, strict=True) if flag]
    if sum(n * bit_size(w) for w, n in numbers) <= EXPANDED_BITS:
        return product([power(w, n, ledger) for w, n in pairs])
    integers = [pair for w, n in numbers for pair in ((w.numerator, n), (w.denominator, -n))]
    others = [power(w, n, ledger) for (w, n), flag in zip(pairs, whole, strict=True) if not flag]
    return product([power_of_numbers(integers), *others])


def power_of_numbers(pairs: list[tuple[Scalar, int]]) -> Scalar:
    """A product of whole powers of positive integers, kept as powers of primes."""
    powers: dict[int, int] = {}
    for number, n in pairs:
        for base, k in prime_powers(int(number)):
            powers[base] = powers.get(base, 0) + k * n
    return power_product(ONE, {base: fmpq(n) for base, n in powers.items()})


def _oriented(w: Scalar, ledger: Ledger) -> tuple[fmpq, Factors]:
    """Factor ``w >= 0`` into bases that are all ≥ 0, so that a power distributes over them.

    p(1-p) splits on the recorded assumption that p and 1-p are not negative. A square whose
    root has no known sign stays a square, and other factors of no known sign stay together.
    """
    constant, found = factorise(w)
    factors = [(base, k) for base, k in found if not may_be_negative(base, k)]
    signed = [(base, int(k.numerator)) for base, k in found if may_be_negative(base, k)]
    if not signed:
        return constant, factors
    known = _oriented_bases(ledger)
    signs = {base: _known_sign(base, known) for base, _ in signed}
    unknown = [base for base, k in signed if k % 2 and not signs[base]]
    guessed = signs | {base: usual_sign(base) for base in unknown}
    left = [base for base in unknown if len(unknown) == 1 or not guessed[base]]
    if len(left) == 1:  # the others' signs decide this one's
        others = [guessed[base] for base, k in signed if k % 2 and base is not left[0]]
        guessed[left[0]] = sign(constant * product(others))
    if constant * product([guessed[base] for base, k in signed if k % 2]) >= 0:
        signs = guessed
        for base in unknown:
            ledger.assume(NONNEGATIVE, base * signs[base])
    together: Scalar = ONE
    for base, k in signed:
        if signs[base]:
            factors.append((base * signs[base], fmpq(k)))
            constant *= signs[base] ** (k % 2)
            continue
        if abs(k) > 1:
            factors.append((base * base, fmpq(abs(k) // 2 * sign(k))))
        if k % 2:
            together = together * base if k > 0 else divide(together, base)
    if together != 1:
        return abs(constant), [*factors, (together * sign(constant), ONE)]
    if constant < 0:  # w is at once ≥ 0 and ≤ 0
        return fmpq(1), [(Vanishing(ONE), ONE)]
    return constant, factors


def _oriented_bases(ledger: Ledger) -> set[Scalar]:
    """The bases that the ledger's facts show, one by one, not to be negative."""
    known = ledger.nonnegative()
    if ledger.derived != len(known):
        for w in list(known):
            constant, found = factorise(w)
            found = [(b, k) for b, k in found if type(b) is not int and b is not EULER]
            odd = [base for base, k in found if may_be_negative(base, k) and k.numerator % 2]
            if len(odd) == len(found) == 1:
                known.add(odd[0] * sign(constant))
            elif len(odd) == len(found) == 2 and constant > 0 and _sum_is_positive(*odd):
                known.update(odd)
        ledger.derived = len(known)
    return known


def _sum_is_positive(a: Scalar, b: Scalar) -> bool:
    """If so and ab ≥ 0, as for p and 1 - p, neither is negative."""
    return evident_sign(a + b) == (1, True)


def _known_sign(base: Scalar, known: set[Scalar]) -> int:
    return 1 if base in known else -1 if -base in known else evident_sign(base, known)[0]


def _power_of_zero(exponent: Scalar, ledger: Ledger) -> Scalar:
    if not ledger.assume(NONNEGATIVE, exponent):
        raise ZeroProbabilityError("zero is raised to a negative power, which divides by zero")
    if is_constant(exponent):
        return ZERO if sign(exponent) else ONE
    known = _oriented_bases(ledger)
    if evident_sign(exponent, known) == (1, True):
        return ZERO
    summands = [part * c for part, c in linear_parts(exponent).items()]
    if any(evident_sign(part, known)[0] != 1 for part in summands):
        summands = [exponent]
    return power_product(ONE, {Vanishing(_scaled_down(part)): ONE for part in summands})


def _scaled_down(w: Scalar) -> Scalar:
    return divide(w, content(w.num.coeffs())) if type(w) is RationalFunction else w
