"""The term of a claim in the paper's notation, as text and as LaTeX, with few brackets."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sympy import S, sympify

from exactprob.display.latex.expressions import words_latex
from exactprob.display.latex.measuring import width
from exactprob.display.style import PLAIN
from exactprob.display.views import Label, Tex, inline
from exactprob.prover.verdicts.expressions import Expression, constant, node
from exactprob.prover.verdicts.naming import Names, named, naming, numbered

# How tightly a term holds together. A binder reaches as far to the right as it can.
LOOSE, _VALIDITY, _TERMS, _BINDER, _ALONG, _FACTORS, SCRIPTED, CLOSED = range(8)

_WIDEST_SCRIPT, _WIDEST_FRACTION = 14, 22  # in ems: neither can break across lines
_LOWERED = dict(zip("aehijklmnoprstuvx", "ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))


class _Form(NamedTuple):
    """Patterns with a place for each operand, and how tightly each operand has to hold."""

    latex: str
    text: str
    strength: int = CLOSED
    needs: tuple[int, ...] = ()
    wide: str = ""  # the LaTeX if an operand in braces is too wide for them


def _infix(latex: str, text: str, strength: int, left: int, right: int) -> _Form:
    return _Form(f"#0 {latex} #1", f"#0 {text} #1", strength, (left, right))


def _along(latex: str, text: str) -> _Form:
    return _infix(latex, text, _ALONG, SCRIPTED, SCRIPTED)


def _product(latex: str, text: str) -> _Form:
    return _infix(latex, text, _FACTORS, SCRIPTED, SCRIPTED)


def _test(latex: str, text: str) -> _Form:
    return _Form(f"[#0 {latex} #1]", f"[#0 {text} #1]", CLOSED, (_TERMS, _TERMS))


def _under(latex: str, text: str, count: int) -> _Form:
    """A statistic, with its distribution under it."""
    inner = ", ".join(f"#{i}" for i in range(1, count))
    wide = f"{latex}(#0; {inner})"
    return _Form(f"{latex}_{{#0}}[{inner}]", f"{text}_#0[{inner}]", CLOSED, (CLOSED,), wide)


_ID, _MODELS = r"\mathrm{id}", r"\models"
_RAISED = _Form("#0^{#1}", "#0^#1", SCRIPTED, (CLOSED, CLOSED), r"#0 \mathbin{\uparrow} #1")
_GIVEN = _Form("#0|_{#1}", "#0|_#1", SCRIPTED, (SCRIPTED, CLOSED), r"#0 \mathbin{\big|} #1")
_FORMS: dict[tuple[str, int], _Form] = {
    ("AtMost", 2): _infix(r"\leq", "≤", LOOSE, _VALIDITY, _VALIDITY),
    ("AlmostSurely", 3): _Form(
        r"#0 = #1 \text{ almost surely under } #2", "#0 = #1 almost surely under #2", LOOSE
    ),
    ("validity", 2): _infix(_MODELS, "⊨", _VALIDITY, _ALONG, _ALONG),
    ("plus", 2): _infix("+", "+", _TERMS, _TERMS, _FACTORS),
    ("minus", 2): _infix("-", "-", _TERMS, _TERMS, _FACTORS),
    ("negative", 1): _Form("-#0", "-#0", _TERMS, (_FACTORS,)),
    ("push", 2): _along(r"\gg", "≫"),
    ("pull", 2): _along(r"\ll", "≪"),
    ("likelihoods", 2): _along(r"\lll", "⋘"),
    ("times", 2): _product(r"\mathbin{\&}", "&"),
    ("multiply", 2): _product(r"\cdot", "·"),
    ("after", 2): _product(r"\circ", "∘"),
    ("tensor", 2): _product(r"\otimes", "⊗"),
    ("product", 2): _product(r"\times", "×"),
    ("truediv", 2): _Form(r"\frac{#0}{#1}", "#0 / #1", _FACTORS, (_FACTORS, SCRIPTED), "#0 / #1"),
    ("power", 2): _RAISED,
    ("iterate", 2): _RAISED,
    ("iid", 2): _Form(r"#0^{\otimes #1}", "#0^⊗#1", SCRIPTED, (CLOSED, CLOSED)),
    ("multinomial", 2): _Form(r"\mathrm{multinomial}[#1](#0)", "multinomial[#1](#0)"),
    ("hypergeometric", 2): _Form(r"\mathrm{hypergeometric}[#1](#0)", "hypergeometric[#1](#0)"),
    ("polya", 2): _Form(r"\mathrm{polya}[#1](#0)", "polya[#1](#0)"),
    ("multisets", 2): _Form(r"\mathcal{M}[#1](#0)", "M[#1](#0)"),
    ("condition", 2): _GIVEN,
    ("flrn", 2): _Form("#1|_{#0}", "#1|_#0", SCRIPTED, (CLOSED, SCRIPTED), r"\ell(#0, #1)"),
    ("dagger", 2): _Form(
        r"#0^{\dagger}_{#1}", "#0†#1", SCRIPTED, (CLOSED, CLOSED), r"#0 \mathbin{\dagger} #1"
    ),
    ("complement", 1): _Form(r"#0^{\perp}", "#0^⊥", SCRIPTED, (CLOSED,)),
    ("total", 1): _Form(r"\|#0\|", "‖#0‖"),
    ("size", 1): _Form("|#0|", "|#0|"),
    ("absolute", 1): _Form("|#0|", "|#0|"),
    ("map", 2): _Form(r"\mathcal{M}(#1)(#0)", "M(#1)(#0)"),
    ("likelihood", 2): _Form(r"\overline{\mathrm{ev}}(#1)(#0)", "ev(#1)(#0)"),
    ("point", 1): _Form(r"1|#0\rangle", "1|#0⟩", SCRIPTED),
    ("identity", 1): _Form(f"{_ID}_{{#0}}", "id_#0", CLOSED, (CLOSED,), f"{_ID}(#0)"),
    ("uniform", 1): _Form(r"\upsilon_{#0}", "υ_#0", CLOSED, (CLOSED,), r"\upsilon(#0)"),
    ("truth", 0): _Form(r"\mathbf{1}", "𝟏"),
    ("zero", 0): _Form(r"\mathbf{0}", "𝟎"),
    ("copy_channel", 1): _Form(r"\Delta_{#0}", "Δ_#0", CLOSED, (CLOSED,), r"\Delta(#0)"),
    ("discard", 1): _Form("{!}_{#0}", "!_#0", CLOSED, (CLOSED,), "{!}(#0)"),
    ("expectation", 2): _under(r"\mathbb{E}", "E", 2),
    ("variance", 2): _under(r"\mathrm{Var}", "Var", 2),
    ("covariance", 3): _under(r"\mathrm{Cov}", "Cov", 3),
    ("same", 2): _test("=", "="),
    ("differs", 2): _test(r"\neq", "≠"),
    ("at_least", 2): _test(r"\geq", "≥"),
    ("below", 2): _test("<", "<"),
    # Those that only textbook notation makes.
    ("summed", 2): _Form(r"\sum_{#0} #1", "Σ_#0 #1", _BINDER, (CLOSED, _BINDER)),
    ("multiplied", 2): _Form(r"\prod_{#0} #1", "Π_#0 #1", _BINDER, (CLOSED, _BINDER)),
    ("at_given", 3): _Form(r"#0(#1 \mid #2)", "#0(#1 | #2)"),
    ("for_all", 2): _Form(r"#0 \quad \text{for all } #1", "#0  for all #1", LOOSE),
    ("for_all", 3): _Form(r"#0 \quad \text{for all } #1, #2", "#0  for all #1, #2", LOOSE),
}
_FUNCTIONS = {
    "flrn": Tex(r"\ell", "ℓ"),
    "al": Tex(r"a\ell", "al"),
    "ml": Tex(r"m\ell", "ml"),
    "bl": Tex(r"b\ell", "bl"),
    "support": Tex(r"\mathrm{supp}", "supp"),
    "entropy": Tex("H"),
    "kl": Tex(r"\mathrm{KL}", "KL"),
    "mutual_information": Tex("I"),
    "total_variation": Tex(r"\mathrm{TV}", "TV"),
    "log": Tex(r"\log", "log"),
}
_MEASURES = {  # with their parameters
    "entropy": ("joint", "base", "given"),
    "kl": ("a", "b", "base"),
    "mutual_information": ("joint", "a", "b", "given", "base"),
}
_IN, _MID = Tex(r" \text{ in } ", " in "), Tex(r" \mid ", " | ")
_LISTS = {
    "tuple": Tex("(%s)"),
    "set": Tex(r"\{%s\}", "{%s}"),
    "tupled": Tex(r"\langle %s\rangle", "⟨%s⟩"),
}
_BINDERS = {"sum_over": Tex(r"\sum", "Σ"), "product_over": Tex(r"\prod", "Π")}


def written(term: Expression, taken: Collection[str], names: Names, least: int = LOOSE) -> Tex:
    """A term, in brackets if it holds together less tightly than asked.

    Its free variables have ``names``, and its bound ones get names that are not ``taken``.
    """
    latex, text = (_Printer(medium, taken).show(term, names, least) for medium in (True, False))
    return Tex(latex, text)


def strength(term: Expression) -> int:
    """How tightly a term holds together."""
    term = _usual(term)
    if form := _FORMS.get((term.operation, len(term.operands))):
        return form.strength
    if term.operation == "constant":
        return _strength_of(term.data)
    if term.operation in ("equal", "lambda", "Independent", "dict"):
        return LOOSE
    return _BINDER if _is_binder(term) else CLOSED


def _strength_of(value: Any) -> int:
    if isinstance(value, (str, range)):
        return CLOSED
    number = sympify(value, strict=True) if not isinstance(value, bool) else S.One
    if number.is_Add or number.could_extract_minus_sign():
        return _TERMS
    fraction = number.is_Rational and not number.is_Integer
    return _FACTORS if fraction or number.is_Mul or number.is_Pow else CLOSED


def _is_binder(term: Expression) -> bool:
    return term.operation in _BINDERS and term.operands[-1].operation == "lambda"


def _usual(term: Expression) -> Expression:
    """A call, as mathematics would have it."""
    match term:
        case Expression("scale", (value, r)):
            return node("multiply", r, value)
        case Expression("repeat", (step, rounds, first)):
            return node("at", node("iterate", step, rounds), first)
        case Expression("truth", (_,)):
            return node("truth")
        case Expression("point", (x, _)):
            return node("point", x)
        case Expression("Multiset", (Expression("keyword", _, "outcomes"),)):
            return node("zero")
        case Expression("Predicate", (Expression("lambda") as function, *_)):
            return function
        case Expression("Predicate" | "Multiset" | "Distribution", (Expression("dict"), *_)):
            return term.operands[0]
        case Expression("from_function", (Expression("lambda") as function, *_)):
            return function
        case Expression("from_function", (function, *_)):
            return node("lift", function)
        case Expression("at", (head, Expression("tuple", parts))):
            return node("at", head, *parts)
    return term


class _Printer(NamedTuple):
    latex: bool
    taken: Collection[str]

    def show(self, term: Expression, names: Names, least: int = LOOSE) -> str:
        shown = self._shown(_usual(term), names)
        holds = strength(term)
        if self.latex and shown.startswith(r"\frac{") and _usual(term).operation == "truediv":
            holds = SCRIPTED
        return shown if holds >= least else Tex(shown).bracketed().written(self.latex)

    def _list(self, terms: Sequence[Expression], names: Names) -> str:
        return ", ".join(self.show(term, names) for term in terms)

    def _shown(self, term: Expression, names: Names) -> str:
        operation, operands, latex = term.operation, term.operands, self.latex
        if form := _FORMS.get((operation, len(operands))):
            return self._filled(form, term, names)
        if operation == "constant":
            return self._constant(term.data)
        if operation in ("given", "variable"):
            name = names[term.data] if operation == "variable" else named(term.data)
            return name.written(latex)
        if operation == "outcome":
            return str(term.data.written(latex))
        if operation == "at":
            head = self.show(operands[0], names, SCRIPTED if latex else CLOSED)
            return f"{head}({self._list(operands[1:], names)})"
        if operation == "equal":
            return " = ".join(self.show(side, names, _VALIDITY) for side in operands)
        if operation in _LISTS:
            return _LISTS[operation].written(latex) % self._list(operands, names)
        if operation == "keyword":
            return f"{self._word(term.data)} = {self.show(operands[0], names)}"
        if operation == "lambda" or _is_binder(term):
            return self._binder(term, names)
        return self._special(term, names) or self._function(term, names)

    def _filled(self, form: _Form, term: Expression, names: Names) -> str:
        pattern = form.latex if self.latex else form.text
        braced = [i for i in range(len(term.operands)) if self.latex and f"{{#{i}}}" in pattern]
        parts = {i: self.show(term.operands[i], names) for i in braced}
        room = _WIDEST_FRACTION if term.operation == "truediv" else _WIDEST_SCRIPT
        if any(width(part) > room for part in parts.values()):
            pattern, parts = f"({form.wide})" if form.strength == SCRIPTED else form.wide, {}
        for i, operand in enumerate(term.operands):
            if i not in parts:
                parts[i] = self.show(operand, names, self._need(form, term, i))
        if form is _GIVEN and not self.latex and parts[1] in _LOWERED:
            return f"{parts[0]}|{_LOWERED[parts[1]]}"
        if self.latex and pattern.startswith("#0^") and parts[0].endswith(("}", "'")):
            parts[0] = f"{{{parts[0]}}}"
        first, *rest = pattern.split("#")
        return first + "".join(parts[int(piece[0])] + piece[1:] for piece in rest)

    def _need(self, form: _Form, term: Expression, place: int) -> int:
        """A product runs on to the left, and a binder needs no brackets at the end of a sum."""
        operand = _usual(term.operands[place])
        if form.strength == _FACTORS and not place and operand.operation == term.operation:
            return _FACTORS if term.operation != "truediv" else SCRIPTED
        if form.strength == _TERMS and operand.operation in ("summed", "multiplied"):
            return _BINDER
        if form.strength == _TERMS and operand.operation in (*_BINDERS, "validity", "push", "pull"):
            return _BINDER if _is_binder(operand) else _FACTORS
        if form is _GIVEN and not place and operand.operation != "condition":
            return CLOSED
        return form.needs[place] if place < len(form.needs) else LOOSE

    def _binder(self, term: Expression, names: Names) -> str:
        function = term if term.operation == "lambda" else term.operands[-1]
        *parameters, body = function.operands
        bound = parameters[0] if len(parameters) == 1 else node("tuple", *parameters)
        inside = [str(part.data) for part in body.parts() if part.operation == "outcome"]
        inner = naming(bound.variables(), names, [*self.taken, *inside])
        variable = self.show(bound, inner)
        if function is term:
            return variable + Tex(r" \mapsto ", " ↦ ").written(self.latex) + self.show(body, inner)
        space = self.show(term.operands[0], names, LOOSE if self.latex else CLOSED)
        under = rf"{{{variable} \in {space}}}" if self.latex else f"{variable}∈{space}"
        least = _BINDER if _is_binder(body) else _FACTORS
        sign = _BINDERS[term.operation].written(self.latex)
        return f"{sign}_{under} {self.show(body, inner, least)}"

    def _special(self, term: Expression, names: Names) -> str:
        operands = [o.operands[0] if o.operation == "keyword" else o for o in term.operands]
        if term.operation == "dict":
            ket = r"%s|%s\rangle" if self.latex else "%s|%s⟩"
            pairs = (pair.operands for pair in operands)
            kets = (ket % (self.show(w, names, _FACTORS), self.show(x, names)) for x, w in pairs)
            return " + ".join(kets) or "0"
        if term.operation == "marginal" and (axes := _axes(operands[1:])):
            under = ",".join(map(str, axes))
            head = Tex(rf"\mathsf{{M}}_{{{under}}}", ",".join(str(numbered("M", n)) for n in axes))
            return f"{head.written(self.latex).replace(',M', ',')}({self.show(operands[0], names)})"
        if term.operation == "projection" and (axes := _axes(operands[1:])):
            return self._projections(axes)
        if term.operation == "Independent":
            return self._independent(term, names)
        return self._measure(term, names) if term.operation in _MEASURES else ""

    def _independent(self, term: Expression, names: Names) -> str:
        bound = _bound(term, ("joint", "a", "b", "given"))
        axes = self._pair(bound, Tex(r" \perp ", " ⊥ "))
        return axes and axes + _IN.written(self.latex) + self.show(bound["joint"], names)

    def _measure(self, term: Expression, names: Names) -> str:
        """H₂(τ | π₁) or I(π₁; π₂ | π₃ in τ), unless the base or the axes are no plain numbers."""
        bound = _bound(term, _MEASURES[term.operation])
        head, base = _FUNCTIONS[term.operation], bound.pop("base", constant(None))
        if type(base.data) is int:
            under = numbered("H", base.data)
            head = Tex("%s%s").filled(head, Tex(under.written(True)[1:], str(under)[1:]))
        elif base != constant(None):
            return ""
        if term.operation == "mutual_information":
            axes = self._pair(bound, Tex("; "))
            inside = axes and axes + _IN.written(self.latex) + self.show(bound["joint"], names)
        else:
            known = self._known(bound)
            bound.pop("given", None)
            inside = "" if known is None else self._list(list(bound.values()), names) + known
        return inside and head.written(self.latex) + Tex(inside).bracketed().written(self.latex)

    def _pair(self, bound: dict[str, Expression], joint: Tex) -> str:
        """Two groups of axes and those that are given, or nothing if they are not numbers."""
        groups = bound if "a" in bound else {"a": constant(0), "b": constant(1)}
        pair, known = [_axes([groups[key]]) for key in "ab" if key in groups], self._known(bound)
        if len(pair) < 2 or not all(pair) or known is None:
            return ""
        return joint.written(self.latex).join(map(self._projections, pair)) + known

    def _known(self, bound: dict[str, Expression]) -> str | None:
        if "given" not in bound:
            return ""
        axes = _axes([bound["given"]])
        return _MID.written(self.latex) + self._projections(axes) if axes else None

    def _projections(self, axes: Sequence[int]) -> str:
        shown = ", ".join(numbered("π", n).written(self.latex) for n in axes)
        return _LISTS["tupled"].written(self.latex) % shown if axes[1:] else shown

    def _function(self, term: Expression, names: Names) -> str:
        known = _FUNCTIONS.get(term.operation)
        head = known.written(self.latex) if known else self._word(term.operation)
        operands = Tex(self._list(term.operands, names)).bracketed().written(self.latex)
        return head + operands * bool(term.operands)

    def _word(self, word: str) -> str:
        plain = word.isascii() and word.isidentifier()
        upright = r"\mathrm{" + word.replace("_", r"\_") + "}" if plain else words_latex(word)
        return upright if self.latex else word

    def _constant(self, value: Any) -> str:
        if isinstance(value, range):
            return self._word(str(value))
        view = Label(value) if isinstance(value, (str, bool)) else inline(value)
        return view.tex(PLAIN) if self.latex else view.text(PLAIN)


def _bound(call: Expression, parameters: Sequence[str]) -> dict[str, Expression]:
    """The operands of a call, in the order of its parameters and by their names."""
    plain = (operand for operand in call.operands if operand.operation != "keyword")
    found = dict(zip(parameters, plain, strict=False))
    found |= {o.data: o.operands[0] for o in call.operands if o.operation == "keyword"}
    return {name: found[name] for name in parameters if name in found}


def _axes(groups: Sequence[Expression]) -> list[int]:
    """Axes by their numbers from 1, as the paper has them; none unless all are such numbers."""
    flat = [axis for g in groups for axis in (g.operands if g.operation == "tuple" else [g])]
    numbers = all(type(axis.data) is int and axis.data >= 0 for axis in flat)
    return [axis.data + 1 for axis in flat] if numbers else []
