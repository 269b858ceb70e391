"""The definitions of the Coq prelude, each with the formula that Coq unfolds it to.

Nothing here is trusted: if a formula is not what its text unfolds to, Coq refuses the proof.
"""

from __future__ import annotations

from exactprob.prover.algebra.formulas import ONE, ZERO, Formula, Op, log, number
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.certificates.script import call
from exactprob.prover.certificates.spelling import (
    add,
    indicator,
    inverse,
    multiply,
    negated,
    powers,
    subtract,
)
from exactprob.prover.certificates.statement.values import (
    Function,
    Outcome,
    Real,
    Rows,
    Shape,
    Weights,
)


def _infix(a: Real | Weights | Rows, sign: str, b: Real | Weights | Rows) -> str:
    return f"({a.text} {sign} {b.text})"


def _over(a: Formula, b: Formula) -> Formula:
    return multiply(a, inverse(b))


def _product(shape: Shape, base: Weights, exponent: Weights) -> Formula:
    x = shape.variables()
    return powers(x, base.at(x), exponent.at(x))


def total(phi: Weights) -> Real:
    """‖φ‖."""
    return Real(call("total", phi.text), phi.shape.sum(phi.at))


def truth(shape: Shape) -> Weights:
    """The constant 1."""
    return Weights(call("truth", shape.text), shape, lambda _: ONE)


def zero(shape: Shape) -> Weights:
    """The constant 0."""
    return Weights(call("zero", shape.text), shape, lambda _: ZERO)


def point(x: Outcome) -> Weights:
    """1|x⟩."""
    return Weights(call("point", x.text), x.shape, lambda y: x.shape.same(x.indices, y), True)


def plus(phi: Weights, psi: Weights) -> Weights:
    """φ + ψ."""
    return Weights(_infix(phi, "⊕", psi), phi.shape, lambda x: add(phi.at(x), psi.at(x)))


def scale(r: Real, phi: Weights) -> Weights:
    """r · φ."""
    return Weights(_infix(r, "·", phi), phi.shape, lambda x: multiply(r.formula, phi.at(x)))


def both(p: Weights, q: Weights) -> Weights:
    """p & q."""
    return Weights(_infix(p, "&", q), p.shape, lambda x: multiply(p.at(x), q.at(x)))


def power(p: Weights, r: Real) -> Weights:
    """pʳ."""
    return Weights(call("power", p.text, r.text), p.shape, lambda x: powers((), p.at(x), r.formula))


def complement(p: Weights) -> Weights:
    """1 - p."""
    return Weights(call("complement", p.text), p.shape, lambda x: subtract(ONE, p.at(x)))


def support(phi: Weights) -> Weights:
    """1 where there is weight."""
    return Weights(call("support", phi.text), phi.shape, lambda x: indicator(phi.at(x)))


def flrn(phi: Weights, text: str = "") -> Weights:
    """ℓ(φ)."""
    whole = total(phi).formula
    return Weights(text or call("ℓ", phi.text), phi.shape, lambda x: _over(phi.at(x), whole), True)


def uniform(shape: Shape) -> Weights:
    """υ."""
    return flrn(truth(shape), call("uniform", shape.text))


def validity(omega: Weights, p: Weights) -> Real:
    """ω ⊨ p."""
    return Real(_infix(omega, "⊨", p), total(both(omega, p)).formula)


def condition(omega: Weights, p: Weights) -> Weights:
    """ω|ₚ."""
    return flrn(both(omega, p), _infix(omega, "∣", p))


def likelihood(omega: Weights, phi: Weights) -> Real:
    """ev(φ)(ω)."""
    return Real(call("likelihood", omega.text, phi.text), _product(omega.shape, omega, phi))


def tensor(phi: Weights, psi: Weights) -> Weights:
    """φ ⊗ ψ."""
    n, both_total_one = len(phi.shape.sorts), phi.is_distribution and psi.is_distribution

    def at(x: Indices) -> Formula:
        return multiply(phi.at(x[:n]), psi.at(x[n:]))

    return Weights(_infix(phi, "⊗", psi), phi.shape * psi.shape, at, both_total_one)


def row(e: Rows, x: Indices, text: str = "") -> Weights:
    """e(x)."""
    return Weights(call(e.text, text), e.codomain, lambda y: e.at(x, y), e.is_channel)


def push(e: Rows, omega: Weights) -> Weights:
    """e ≫ ω."""

    def at(y: Indices) -> Formula:
        return e.domain.sum(lambda x: multiply(omega.at(x), e.at(x, y)))

    return Weights(_infix(e, "≫", omega), e.codomain, at, e.is_channel and omega.is_distribution)


def pull(e: Rows, q: Weights) -> Weights:
    """e ≪ q."""
    return Weights(_infix(e, "≪", q), e.domain, lambda x: validity(row(e, x), q).formula)


def likelihoods(e: Rows, psi: Weights) -> Weights:
    """e ⋘ ψ."""
    return Weights(_infix(e, "⋘", psi), e.domain, lambda x: _product(e.codomain, row(e, x), psi))


def dagger(e: Rows, omega: Weights) -> Rows:
    """e†ω."""

    def at(y: Indices, x: Indices) -> Formula:
        return _over(multiply(omega.at(x), e.at(x, y)), push(e, omega).at(y))

    return Rows(_infix(e, "†", omega), e.codomain, e.domain, at)


def learner(name: str, psi: Weights, e: Rows, omega: Weights) -> Weights:
    """al, ml or bl."""
    if name == "bl":
        found = push(dagger(e, omega), flrn(psi))
    else:
        found = condition(omega, (pull if name == "al" else likelihoods)(e, psi))
    return Weights(call(name, psi.text, e.text, omega.text), e.domain, found.at, True)


def lift(f: Function) -> Rows:
    """The channel of a function."""
    return Rows(
        call("lift", f.text), f.domain, f.codomain, lambda x, y: f.codomain.same(f.at(x), y)
    )


def image(f: Function, phi: Weights) -> Weights:
    """M(f)(φ)."""
    text = call("image", f.text, phi.text)
    return Weights(text, f.codomain, push(lift(f), phi).at, phi.is_distribution)


def marginal(tau: Weights, kept: int) -> Weights:
    """M₁(τ) or M₂(τ), for weights on pairs."""
    shape, other = tau.shape.parts[kept], tau.shape.parts[1 - kept]

    def at(x: Indices) -> Formula:
        return other.sum(lambda y: tau.at(y + x if kept else x + y))

    return Weights(call(f"M{kept + 1}", tau.text), shape, at, tau.is_distribution)


def identity(shape: Shape) -> Rows:
    """id."""
    return Rows(call("identity_on", shape.text), shape, shape, shape.same)


def after(d: Rows, c: Rows) -> Rows:
    """d ∘ c."""

    def at(x: Indices, z: Indices) -> Formula:
        return push(d, row(c, x)).at(z)

    return Rows(_infix(d, "∘", c), c.domain, d.codomain, at, c.is_channel and d.is_channel)


def tupled(c: Rows, d: Rows) -> Rows:
    """⟨c, d⟩."""

    def at(x: Indices, y: Indices) -> Formula:
        return tensor(row(c, x), row(d, x)).at(y)

    text, are_channels = call("tupled", c.text, d.text), c.is_channel and d.is_channel
    return Rows(text, c.domain, c.codomain * d.codomain, at, are_channels)


def beside(c: Rows, d: Rows) -> Rows:
    """c ⊗ d."""
    n = len(c.domain.sorts)

    def at(x: Indices, y: Indices) -> Formula:
        return tensor(row(c, x[:n]), row(d, x[n:])).at(y)

    text, are_channels = call("beside", c.text, d.text), c.is_channel and d.is_channel
    return Rows(text, c.domain * d.domain, c.codomain * d.codomain, at, are_channels)


def restricted(members: Weights, e: Rows) -> Rows:
    """A channel on part of a set."""
    text = call("restricted", members.text, e.text)
    return Rows(
        text, e.domain, e.codomain, lambda x, y: multiply(members.at(x), e.at(x, y)), e.is_channel
    )


def rows(tau: Weights) -> Rows:
    """The rows of a table on pairs."""
    first, second = tau.shape.parts
    return Rows(call("rows", tau.text), first, second, lambda x, y: tau.at(x + y), False)


def rows_learned(e: Rows, text: str = "") -> Rows:
    """ℓ of each row."""
    text = text or call("ℓ_rows", e.text)
    return Rows(text, e.domain, e.codomain, lambda x, y: flrn(row(e, x)).at(y))


def covariance(omega: Weights, f: Weights, g: Weights) -> Real:
    """The mean of the product, less the product of the means."""
    together, a, b = (validity(omega, each).formula for each in (both(f, g), f, g))
    return Real(call("covariance", omega.text, f.text, g.text), subtract(together, multiply(a, b)))


def entropy(omega: Weights) -> Real:
    """H(ω)."""
    nats = omega.shape.sum(lambda x: multiply(omega.at(x), log(omega.at(x))))
    return Real(call("entropy", omega.text), negated(nats))


def conditional_entropy(tau: Weights) -> Real:
    """The entropy of the second component, given the first."""
    n, first = len(tau.shape.parts[0].sorts), marginal(tau, 0)
    nats = tau.shape.sum(lambda x: multiply(tau.at(x), log(_over(tau.at(x), first.at(x[:n])))))
    return Real(call("conditional_entropy", tau.text), negated(nats))


def kl(omega: Weights, rho: Weights) -> Real:
    """KL(ω, ρ)."""
    nats = omega.shape.sum(lambda x: multiply(omega.at(x), log(_over(omega.at(x), rho.at(x)))))
    return Real(call("kl", omega.text, rho.text), nats)


def total_variation(omega: Weights, rho: Weights) -> Real:
    """Half the sum of the differences."""
    whole = omega.shape.sum(lambda x: Formula(Op.ABSOLUTE, subtract(omega.at(x), rho.at(x))))
    return Real(call("total_variation", omega.text, rho.text), _over(whole, number(2)))


def dependence(tau: Weights, at: Indices) -> tuple[Formula, Formula]:
    """P(x,y,z) P(z) and P(x,z) P(y,z), for weights on triples."""
    first, second = tau.shape.parts[0].parts
    m, n = len(first.sorts), len(first.sorts) + len(second.sorts)
    x, y, z = at[:m], at[m:n], at[n:]
    known = (first * second).sum(lambda ab: tau.at(ab + z))
    apart = second.sum(lambda b: tau.at(x + b + z)), first.sum(lambda a: tau.at(a + y + z))
    return multiply(tau.at(at), known), multiply(*apart)


def mutual_information(tau: Weights) -> Real:
    """That of the first two components, given the third."""
    nats = tau.shape.sum(lambda x: multiply(tau.at(x), log(_over(*dependence(tau, x)))))
    return Real(call("mutual_information", tau.text), nats)


def _expected_counts(psi: Weights, e: Rows, omega: Weights) -> Rows:
    back = dagger(e, omega)
    return Rows("", e.domain, e.codomain, lambda x, y: multiply(psi.at(y), back.at(y, x)))


def em_prior(psi: Weights, e: Rows, omega: Weights) -> Weights:
    """The prior after a step of EM."""
    counts = _expected_counts(psi, e, omega)
    classes = Weights("", e.domain, lambda x: total(row(counts, x)).formula)
    return flrn(classes, call("em_prior", psi.text, e.text, omega.text))


def em_channel(psi: Weights, e: Rows, omega: Weights) -> Rows:
    """The channel after a step of EM."""

    def at(x: Indices, y: Indices) -> Formula:
        counts = row(_expected_counts(psi, e, omega), x)
        unseen = subtract(ONE, indicator(total(counts).formula))
        return add(flrn(counts).at(y), multiply(unseen, e.at(x, y)))

    return Rows(call("em_channel", psi.text, e.text, omega.text), e.domain, e.codomain, at)
