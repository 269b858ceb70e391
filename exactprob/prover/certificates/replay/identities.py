"""Lemmas about numbers alone. Their sides differ by multiples of the laws of x/x, as ring shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from exactprob.prover.algebra.formulas import Formula, Op
from exactprob.prover.certificates.script import Proof, Script, Shown, call, numeral, operation
from exactprob.prover.certificates.spelling import Mark

_Unknown = tuple[str, str]  # a variable, and "", "inv" or "nonzero"
_Monomial = frozenset[tuple[_Unknown, int]]
_Polynomial = dict[_Monomial, Fraction]

DIVIDING = (Op.INVERSE, Op.NONZERO)
_INVERSES = {"": "inv", "inv": "", "nonzero": "nonzero"}


class _Law(NamedTuple):
    """The product of some functions of a variable is that of fewer."""

    proof: str
    left: tuple[str, ...]
    right: tuple[str, ...]


_LAWS = (
    _Law("law_cancel {}", ("", "inv"), ("nonzero",)),
    _Law("law_absorb {}", ("", "nonzero"), ("",)),
    _Law("law_absorb_inv {}", ("inv", "nonzero"), ("inv",)),
    _Law("law_square {}", ("nonzero", "nonzero"), ("nonzero",)),
)
_IF_NONZERO = _Law("nonzero_1 N{}", ("nonzero",), ())


def is_atom(formula: Formula, expand: bool, divides: bool = False) -> bool:
    """Whether arithmetic stays out of a formula, which may be part of what ``divides``."""
    if formula.op is Op.PLUS:
        return divides or (formula.data is Mark.BRACKET and not expand)
    return formula.op not in (Op.NUMBER, Op.TIMES, Op.POWER, *DIVIDING)


def identity_of(
    script: Script, left: Formula, right: Formula, nonzero: Sequence[Shown], expand: bool
) -> Proof | None:
    """left = right as an instance of a lemma with a variable for each atom, if that is true."""
    if script.show(left) == script.show(right):
        return ""
    reading = _Reading(script, expand)
    statement = f"{reading.text(left)} = {reading.text(right)}"
    known = {reading.variables.get(script.show(a)): p for a, p in map(_of_factor, nonzero)}
    premises = {name: known[name] for name in reading.variables.values() if name in known}
    gap = reading.polynomial(left)
    _add(gap, reading.polynomial(right), Fraction(-1))
    uses = _reduced(gap, premises)
    if gap:
        return None
    binders = "".join(f" (N{name} : {name} <> 0)" for name in premises)
    tactics = ["intros", *["inwards"] * reading.divides]
    tactics += (f"apply (by_law ({law}) ({_text(times)}))" for law, times in uses.items())
    tactics.append("field" if reading.fractions else "ring")
    names = " ".join(reading.variables.values())
    statement = f"forall ({names} : R){binders}, " * bool(names) + statement
    lemma = script.identity(statement, "; ".join(tactics) + ".")
    return call(lemma, *reading.variables, *premises.values())


def _of_factor(shown: Shown) -> Shown:
    """That the variable in a power or an indicator is not zero, as that is not."""
    atom, proof = shown
    if atom.op is Op.POWER:
        return atom.operands[0], call("ne_pow", atom.operands[1].data - 1, proof)
    return (atom.operands[0], call("ne_nonzero", proof)) if atom.op is Op.NONZERO else shown


def _add(polynomial: _Polynomial, other: _Polynomial, times: Fraction = Fraction(1)) -> None:
    for monomial, c in other.items():
        polynomial[monomial] = polynomial.get(monomial, 0) + c * times
        if not polynomial[monomial]:
            del polynomial[monomial]


def _product(a: _Polynomial, b: _Polynomial) -> _Polynomial:
    found: _Polynomial = {}
    for m, c in a.items():
        own = Counter(dict(m))
        _add(found, {frozenset((own + Counter(dict(n))).items()): d for n, d in b.items()}, c)
    return found


def _uses(
    monomial: _Monomial, nonzero: dict[str, Proof]
) -> Iterator[tuple[str, _Monomial, _Monomial]]:
    """Each law that applies, what it is multiplied by, and the monomial that it leaves."""
    powers = Counter(dict(monomial))
    for name in sorted({name for name, function in powers if function}):
        for law in (*_LAWS, *[_IF_NONZERO] * (name in nonzero)):
            left, right = (Counter((name, f) for f in side) for side in (law.left, law.right))
            if left <= powers:
                rest = powers - left
                yield (
                    law.proof.format(name),
                    frozenset(rest.items()),
                    frozenset((rest + right).items()),
                )


def _reduced(polynomial: _Polynomial, nonzero: dict[str, Proof]) -> dict[str, _Polynomial]:
    """Apply the laws to a polynomial, and give the multiple of each that was taken from it."""
    uses: dict[str, _Polynomial] = {}
    waiting = list(polynomial)
    while waiting:
        monomial = waiting.pop()
        if monomial in polynomial and (use := next(_uses(monomial, nonzero), None)):
            (law, rest, new), c = use, polynomial.pop(monomial)
            _add(uses.setdefault(law, {}), {rest: c})
            _add(polynomial, {new: c})
            waiting.append(new)
    return uses


def _text(polynomial: _Polynomial) -> str:
    terms = (
        " * ".join([numeral(c), *(f"{f} {name} ^ {e}".strip() for (name, f), e in sorted(m))])
        for m, c in polynomial.items()
    )
    return " + ".join(terms) or "0"


class _Reading:
    """Formulas as text and as polynomials, in variables that stand for their atoms."""

    def __init__(self, script: Script, expand: bool) -> None:
        self._script, self._expand = script, expand
        self.variables: dict[str, str] = {}  # by the text of the atom
        self.divides = self.fractions = False

    def text(self, formula: Formula, divides: bool = False) -> str:
        if is_atom(formula, self._expand, divides):
            return self.variables.setdefault(self._script.show(formula), f"a{len(self.variables)}")
        divides |= formula.op in DIVIDING
        self.divides |= divides
        self.fractions |= formula.op is Op.NUMBER and (divides or formula.data.denominator != 1)
        return operation(formula, lambda part: self.text(part, divides))

    def polynomial(self, formula: Formula, divides: bool = False) -> _Polynomial:
        op, operands = formula.op, formula.operands
        if is_atom(formula, self._expand, divides):
            return {frozenset([((self.text(formula, divides), ""), 1)]): Fraction(1)}
        if op is Op.NUMBER:
            return {frozenset(): formula.data} if formula.data else {}
        parts = [self.polynomial(part, divides or op in DIVIDING) for part in operands]
        if op in DIVIDING:
            return dict(_divided(op, *term) for term in parts[0].items())
        found: _Polynomial = {} if op is Op.PLUS else {frozenset(): Fraction(1)}
        for part in parts[:1] * int(operands[1].data) if op is Op.POWER else parts:
            if op is Op.PLUS:
                _add(found, part)
            else:
                found = _product(found, part)
        return found


def _divided(op: Op, monomial: _Monomial, c: Fraction) -> tuple[_Monomial, Fraction]:
    """The inverse or the indicator of a term."""
    powers = Counter[_Unknown]()
    for (name, function), e in monomial:
        powers[name, _INVERSES[function] if op is Op.INVERSE else "nonzero"] += e
    return frozenset(powers.items()), 1 / c if op is Op.INVERSE else Fraction(1)
