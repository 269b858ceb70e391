"""Each recorded rewrite, and each line of a printed chain, is true on small instances."""

from contextlib import suppress
from random import Random

import pytest
from claiming import claim
from formula_values import evaluate, points, satisfied
from hypothesis import given, settings
from prover.test_random_claims import SEEDS, instance_of_a_law

from exactprob import ExactProbError
from exactprob.prover import prove
from exactprob.prover.algebra import multiplication, summation
from exactprob.prover.algebra.formulas import Fact, Op, Unsupported
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.record import Nonzero, Rewrite, as_formula
from exactprob.prover.algebra.terms import formula_of, single
from exactprob.prover.budget import Budget, OutOfTime
from exactprob.prover.claims.goals import runner
from exactprob.prover.deriving import Derivation
from exactprob.prover.search.instances import Drawn
from exactprob.prover.verdicts import chains
from proofs.catalogue import sections

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # em, on degenerate instances

SIZES = [2, (2, 1), (0, 2), (2, 0), 2]


def derived(stated):
    """The derivation of a claim, as far as it gets."""
    derivation = Derivation(Budget(20).check)
    with suppress(Unsupported, ExactProbError):
        derivation.derive(runner(stated))
    return derivation


def instances(stated, random):
    """The values of the givens, on instances where the claim has a value."""
    for turn, sizes in enumerate(SIZES):
        with suppress(ExactProbError, ZeroDivisionError, OutOfTime), Budget(0.5).enforced():
            runner(stated)(instance := Drawn(sizes, random, [0.4, 0.2, 0][turn % 3], 3))
            yield instance.values


def as_fact(fact):
    premises = tuple(formula_of(single(atom)) for atom in fact.around)
    return Fact(formula_of(single(fact.atom)), (), premises)


def free_in(*formulas, bound=()):
    return {i for f in formulas for i in f.free if not (i.function or i.name or i in bound)}


def variables_of(facts):
    return {v for f in facts for v in free_in(f.formula, *f.premises, bound=f.variables)}


def outcomes(rewrite, values, rows):
    """Whether a rewrite and what it says is not zero hold, at each point of some rows."""
    sides = as_formula(rewrite.before), as_formula(rewrite.after)
    facts = [as_fact(fact) for fact in rewrite.facts if isinstance(fact, Nonzero)]
    for row in rows:
        for at in points(sorted((free_in(*sides) | variables_of(facts)) - {*row}), values, row):
            before, after = (evaluate(side, values, at) for side in sides)
            related = before == pytest.approx(after) or (rewrite.relation == "≤" and before < after)
            yield related and all(satisfied(fact, values, at) for fact in facts)


def rows_meeting(facts, values):
    rows = points(sorted(variables_of(facts)), values, {})
    return [at for at in rows if all(satisfied(fact, values, at) for fact in facts)]


def is_about_givens(rewrite, values):
    """Draws and the states of loops are no givens, and their rules have tests of their own."""

    def known(f):
        tables = f.op is not Op.ENTRY or f.data.name in values
        inner = [f.data.body] if f.op is Op.NAMED else f.operands
        return tables and all(i.sort.name in values for i in f.indices) and all(map(known, inner))

    assumed = (f for fact in rewrite.assumed for f in (fact.formula, *fact.premises))
    return all(map(known, (as_formula(rewrite.before), as_formula(rewrite.after), *assumed)))


def audit(stated, rewrites, random):
    """The rules that were seen to hold, and those that were seen to fail."""
    held, failed = set(), set()
    for values in list(instances(stated, random)):
        rows = {}
        for rewrite in (r for r in rewrites if is_about_givens(r, values)):
            if rewrite.assumed not in rows:
                rows[rewrite.assumed] = rows_meeting(rewrite.assumed, values)
            for true in outcomes(rewrite, values, rows[rewrite.assumed]):
                (held if true else failed).add(rewrite.rule)
    return held, failed


@pytest.fixture
def lines(monkeypatch):
    """Each line of a printed chain, as a rewrite of the formula that the chain is about."""
    found, stages = [], chains.stages

    def noting(normaliser, formula):
        for line in stages(normaliser, formula):
            found.append(Rewrite("a line", formula, "=", line.term, assumed=normaliser.facts))
            yield line

    monkeypatch.setattr(chains, "stages", noting)
    return found


def test_every_rewrite_and_line_of_the_catalogue_holds(lines):
    seen = set()
    for statement in (s for section in sections() for s in section.statements):
        if statement.expected == "proved":
            lines.clear()
            record = derived(statement.claim).record
            held, failed = audit(statement.claim, record + lines, Random(0))
            assert not failed, statement.name
            seen |= held
    usual = Law.CANCELLING, Law.POINT_MASSES, Law.LINEARITY, Law.EXCHANGE, Law.TOTALS, Law.POWERS
    assert seen >= {*usual, Law.COLLECTING, Law.UNFOLDING, Law.NORMAL_FORM, "a line"}


@given(SEEDS)
@settings(max_examples=settings().max_examples // 2)
def test_every_rewrite_of_a_random_claim_holds(random):
    text = instance_of_a_law(random, mutated=random.random() < 0.5)
    record = derived(claim(text)).record
    assert not audit(claim(text), random.sample(record, min(len(record), 25)), random)[1], text


def test_a_rewrite_has_its_position_and_the_fact_that_allowed_it():
    record = prove(claim("c.dagger(w) >> (c >> w) ≡ w")).record
    [cancelling] = (rewrite for rewrite in record if rewrite.rule is Law.CANCELLING)
    [(binder, [y])] = cancelling.position.binders
    assert (cancelling.position.side, binder, y.sort.name) == ("left", Op.SUM, "Y")
    [fact] = cancelling.facts
    assert fact.atom.op is Op.SUM and fact.atom.free == {y}
    assert sorted(atom.data.name for atom in fact.around) == ["c", "w"]


def test_printing_a_proof_takes_nothing_from_its_record():
    record = prove(claim("w | p | p2 ≡ w | (p & p2)")).record
    unfolded = [rewrite.position.side for rewrite in record if rewrite.rule is Law.UNFOLDING]
    assert (unfolded.count("left"), unfolded.count("right")) == (2, 1)


def any_row_totals_one(entry, rest, bound, sound=summation._is_whole_row):
    entry.data = entry.data._replace(totals_one=True)
    return sound(entry, rest, bound)


def any_indicator_is_one(algebra, term, around):
    return next((Nonzero(atom) for atom in multiplication._indicators(term)), None)


@pytest.mark.parametrize(
    ("module", "name", "unsound", "law", "false"),
    [
        (summation, "_is_whole_row", any_row_totals_one, Law.TOTALS, "a.total * r ≡ r"),
        (
            multiplication,
            "_implied",
            any_indicator_is_one,
            Law.CANCELLING,
            "w.validity(a.support) ≡ 1",
        ),
    ],
)
def test_a_planted_unsound_rule_is_caught(monkeypatch, module, name, unsound, law, false):
    assert not audit(claim(false), derived(claim(false)).record, Random(0))[1]
    monkeypatch.setattr(module, name, unsound)
    derivation = Derivation(Budget(20).check)
    derivation.derive(runner(claim(false)))  # the rule does derive the false claim
    assert law in audit(claim(false), derivation.record, Random(0))[1]
    verdict = prove(claim(false))
    assert verdict.status == "refuted" and "fault in the prover" in verdict.reason
