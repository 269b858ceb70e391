"""The relations and the conditions of a claim, as propositions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import pairwise
from typing import NamedTuple

from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.indices import Index, Indices
from exactprob.prover.certificates.script import call
from exactprob.prover.certificates.spelling import Missing, imported, inside, spelled
from exactprob.prover.certificates.statement import unfolded
from exactprob.prover.certificates.statement.reading import (
    counted,
    fits,
    real,
    triples,
    value,
    weights,
)
from exactprob.prover.certificates.statement.scopes import Scope
from exactprob.prover.certificates.statement.values import (
    Function,
    Outcome,
    Real,
    Rows,
    Shape,
    Weights,
    bare,
)
from exactprob.prover.induction.draw_sets import Draws
from exactprob.prover.induction.substitution import changed, moved, replaced
from exactprob.prover.inequalities.theorems import within
from exactprob.prover.verdicts.expressions import Expression, constant, given, node
from exactprob.prover.verdicts.reading_back import read_back

_SIGNS = {"=": "=", "≤": "<="}


class Relation(NamedTuple):
    """Two ``sides`` that are "=" or "≤" at each element of a shape. They come as terms in it."""

    shape: Shape
    relation: str
    sides: Callable[[Scope, Outcome], Sequence[Real]]
    has_name: bool = False  # whether the text of each side is that of the whole relation


class Stated(NamedTuple):
    """A relation at some indices: its text, the facts that it supposes there, and its sides."""

    text: str
    supposed: list[Fact]
    sides: list[Formula]


def relations(scope: Scope, term: Expression) -> Iterator[Relation]:
    """The relations that a hypothesis or a conclusion comes to."""
    plain = [operand for operand in term.operands if operand.operation != "keyword"]
    named = {o.data: o.operands[0] for o in term.operands if o.operation == "keyword"}
    if term.operation == "Independent" and fits(triples, scope, *plain, **named):
        tau = triples(scope, *plain, **named)
        yield Relation(tau.shape, "=", partial(_dependence, tau), True)
    elif term.operation == "AlmostSurely":
        yield _almost_surely(scope, *plain)
    else:
        for sides in pairwise(plain):
            yield _between(scope, "≤" if term.operation == "AtMost" else "=", sides)


def _dependence(tau: Weights, _: Scope, x: Outcome) -> list[Real]:
    (first, second), third = tau.shape.parts[0].parts, tau.shape.parts[1]
    m, n, names = len(first.sorts), len(first.sorts) + len(second.sorts), x.components
    points = first.point(names[:m]), second.point(names[m:n]), third.point(names[n:])
    text = call("independent_at", tau.text, *points)
    return [Real(text, side) for side in unfolded.dependence(tau, x.indices)]


def _read_at(side: Expression, inputs: int, scope: Scope, x: Outcome) -> Real:
    """A number, a weight or an entry of a channel, at an element."""
    parts = [Expression("variable", data=v) for v in x.indices]
    each = zip(x.indices, x.shape.factors, x.components, strict=True)
    inner = scope.with_values({v: Outcome(s, (text,), (v,), True) for v, s, text in each})
    found = value(scope, side)
    if isinstance(found, (Rows, Function)):
        side = node("at", side, *parts[:inputs])
        side, parts = node("point", side) if isinstance(found, Function) else side, parts[inputs:]
    return found if isinstance(found, Real) else real(inner, node("at", side, *parts))


def _shapes(scope: Scope, side: Expression) -> tuple[Shape, Shape]:
    """The sets of the rows and of the outcomes of a value."""
    found = counted(scope, value(scope, side))
    if isinstance(found, (Rows, Function)):
        return found.domain, found.codomain
    return Shape(), Shape() if isinstance(found, Real) else found.shape


def _between(scope: Scope, relation: str, sides: Sequence[Expression]) -> Relation:
    if isinstance(counted(scope, value(scope, sides[0])), Outcome):
        sides = [node("same", *sides), constant(1)]
    row, outcome = _shapes(scope, sides[0])
    n = len(row.sorts)
    return Relation(
        row * outcome, relation, lambda inner, x: [_read_at(s, n, inner, x) for s in sides]
    )


def _almost_surely(
    scope: Scope, left: Expression, right: Expression, under: Expression
) -> Relation:
    """Both sides are weighed by the distribution."""
    shape, _, sides, _ = _between(scope, "=", (left, right))
    omega = weights(scope, under)

    def weighed(inner: Scope, x: Outcome) -> list[Real]:
        n = len(omega.shape.sorts)
        text, weight = (
            call(omega.text, omega.shape.point(x.components[:n])),
            omega.at(x.indices[:n]),
        )
        return [
            Real(f"({bare(text)} * {bare(s.text)})", Formula(Op.TIMES, weight, s.formula))
            for s in sides(inner, x)
        ]

    return Relation(shape, "=", weighed)


def stated(scope: Scope, relation: Relation, at: Indices, facts: Sequence[Fact] = ()) -> Stated:
    """A relation for all values of some variables at which some facts hold."""
    inner, x = scope.binding(at)
    sides, supposed = relation.sides(inner, x), [condition(inner, fact) for fact in facts]
    text = f" {_SIGNS[relation.relation]} ".join(bare(side.text) for side in sides)
    text = bare(sides[0].text) if relation.has_name else text
    text = _for_all(x, "".join(f"{words} -> " for words, _ in supposed) + text)
    back = partial(moved, old=x.indices, new=at)
    return Stated(
        text, [changed(fact, back) for _, fact in supposed], [back(s.formula) for s in sides]
    )


def condition(scope: Scope, fact: Fact) -> tuple[str, Fact]:
    """The text of one of the prover's facts, and the fact that this text unfolds to."""
    inner, x = scope.binding(fact.variables)
    main, *premises = (
        real(inner, term_of(inner, _as_given(scope, f))) for f in (fact.formula, *fact.premises)
    )
    text = "".join(f"{bare(premise.text)} <> 0 -> " for premise in premises)
    text += f"{bare(main.text)} <> 0" if fact.nonzero else f"0 <= {bare(main.text)}"
    text = f"({_for_all(x, text)})" if premises or fact.variables else text
    return text, Fact(main.formula, x.indices, tuple(p.formula for p in premises), fact.nonzero)


def _as_given(scope: Scope, formula: Formula) -> Formula:
    """The prover has a sharp given as the indicator of a table."""
    whole, sharp = spelled(formula), dict[Formula, Formula]()
    for part in (part for part in within(whole) if part.op is Op.NONZERO):
        [entry] = part.operands
        if entry.op is Op.ENTRY and entry.data in scope.sharp:
            sharp[part] = entry
    return imported(whole, sharp)


def _for_all(x: Outcome, text: str) -> str:
    binders = " ".join(
        f"({name} : {s.text})" for name, s in zip(x.components, x.shape.factors, strict=True)
    )
    return f"forall {binders if x.components[1:] else bare(binders)}, {text}" if binders else text


def term_of(scope: Scope, formula: Formula) -> Expression:
    """A formula as a term, in which a sum has its name in the paper's notation if it has one."""
    op, bound = formula.op, formula.indices
    if op is Op.NUMBER:
        return constant(formula.data)
    where = bound[0].sort.laws if bound else None
    if isinstance(where, Draws) and formula.data in (where.counts, where.orders):
        return node("at" if bound[1:] else "multiset_coefficient", *map(_element, bound))
    if op is Op.ENTRY:
        if formula.data not in scope.tables:
            raise Missing("a rule for a value that the claim does not name")
        head, n = given(scope.tables[formula.data]), formula.data.inputs
        for group in filter(None, (bound[:n], bound[n:])):
            head = node("at", head, *map(_element, group))
        return head
    if op is Op.SAME:
        return node("same", *map(_element, bound))
    parts = [
        term_of(scope, part) for part in (inside(formula) if formula.binds else formula.operands)
    ]
    if not formula.binds:
        if op is Op.PLUS:  # with what is taken away last
            return reduce(_added, sorted(parts, key=lambda part: _taken(part) is not None))
        if op is Op.TIMES:
            return reduce(partial(node, "multiply"), parts)
        return (
            node("truediv", constant(1), *parts)
            if op is Op.INVERSE
            else node(op.name.lower(), *parts)
        )
    if not bound:
        return node("real_power", *parts)
    space = reduce(partial(node, "product"), (given(v.sort.name) for v in bound))
    if parts == [constant(1)]:
        return node("size", space)
    if not any(index.function for part in within(formula) for index in part.indices) and (
        name := read_back(replaced(formula, partial(_by_its_key, scope)))
    ):
        return name
    body = parts[0] if op is Op.SUM else node("real_power", *parts)
    function = node("lambda", *(Expression("variable", data=v) for v in bound), body)
    return node("sum_over" if op is Op.SUM else "product_over", space, function)


def _by_its_key(scope: Scope, table: Table, x: Indices) -> Formula:
    """An entry under the name that its table has among the givens."""
    name = table.name and scope.tables.get(table, table.name)
    return Formula(Op.ENTRY, indices=x, data=table._replace(name=name))


def _taken(term: Expression) -> Expression | None:
    """The t of a term -1 · t."""
    is_negative = term.operation == "multiply" and term.operands[0] == constant(-1)
    return term.operands[1] if is_negative else None


def _added(total: Expression, term: Expression) -> Expression:
    taken = _taken(term)
    return node("plus", total, term) if taken is None else node("minus", total, taken)


def _element(index: Index) -> Expression:
    if index.function:
        return node("at", node("function", constant(index.name)), *map(_element, index.arguments))
    return given(index.name) if index.name else Expression("variable", data=index)
