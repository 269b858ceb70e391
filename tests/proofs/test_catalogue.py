"""The catalogue gives the verdicts expected, and would not if a definition were wrong."""

import inspect
import re
import textwrap

import pytest
from typesetting import compiled_source

import exactprob
from exactprob import Channel, Kernel, Multiset
from exactprob.core import multisets
from exactprob.core.weighted import Weighted, added
from exactprob.prover import check
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.claims.goals import runner
from exactprob.prover.deriving import Derivation
from proofs import __main__ as command
from proofs.catalogue import Section, Statement, sections

STATEMENTS = [statement for section in sections() for statement in section.statements]
FOR_ALL_SETS = [
    statement
    for statement in STATEMENTS
    if statement.expected == "proved" and inspect.signature(statement.claim).parameters
]
EQUATIONS = [s for s in FOR_ALL_SETS if "AtMost" not in s.claim.__code__.co_names]


def each(statements):
    return pytest.mark.parametrize("statement", statements, ids=lambda statement: statement.name)


@each(STATEMENTS)
def test_each_statement_gets_the_verdict_expected(statement):
    verdict = statement.verdict()
    assert verdict.status == statement.expected, str(verdict)


@each(EQUATIONS)
def test_what_is_proved_also_holds_in_the_number_layer(statement):
    verdict = check(statement.claim, [1, 2, (2, 3, 2), (3, 2)], seconds=120)
    if verdict.status == "undecided":  # symbols meet no hypothesis, and decide no log or event
        assert re.search(r", if\n|H\(|\[.* ≥ ", verdict.statement), str(verdict)
    else:
        assert verdict.status == "checked", str(verdict)


def test_names_are_distinct():
    names = [part.name for part in [*STATEMENTS, *sections()]]
    assert len(names) == len(set(names))


def derived(statement):
    """Whether the abstract run alone succeeds, so that no instance takes the credit."""
    try:
        Derivation(lambda: None).derive(runner(statement.claim))
    except Unsupported as failure:
        return "normal forms" not in str(failure)
    return True


SQUARED = "{0}.times({0})".format
COLUMNS_SCALED = (
    "{0}.weighted_transpose({1}.ones()).normalised()[0].weighted_transpose({2}.ones())".format
)
MUTANTS = [
    (added, "a.plus(b)", "a.plus(b).plus(b)"),
    (Weighted.times, "a.times(b)", "a.plus(b)"),
    (Weighted.scale, "weights.scaled(scalar)", "weights.scaled(scalar).scaled(scalar)"),
    (Weighted.power, "w.power(scalar, space, ledger)", "w.scaled(scalar)"),
    (Weighted._beside, "self._weights.outer", SQUARED("self._weights") + ".outer"),
    (Multiset.map, "self._weights.reindexed", SQUARED("self._weights") + ".reindexed"),
    (Multiset.marginal, "self._weights.reindexed", SQUARED("self._weights") + ".reindexed"),
    (Multiset.validity, "weighed.total()", "weighed.times(self._weights).total()"),
    (Multiset.condition, "self._weighed(p)", "(self & p)._weighed(p)"),
    (Multiset.likelihood, "product_of_powers(counts,", "product_of_powers(counts.plus(counts),"),
    (multisets.normalised, "_make(space, scaled,", "_make(space, weights,"),
    (multisets.uniform, "_make(space, weights)", "_make(space, space.ones())"),
    (multisets.point, "space.only(x)", "space.only(x).plus(space.only(x))"),
    (Kernel.push, "sum_of_rows(weights)", f"sum_of_rows({SQUARED('weights')})"),
    (Kernel.pull, "sum_of_columns(weights)", "product_of_columns(weights, None)"),
    (Kernel.likelihood, "product_of_columns(counts, ledger)", "sum_of_columns(counts)"),
    (Kernel.after, "first.then", COLUMNS_SCALED("first", "c._domain", "self._domain") + ".then"),
    (
        Kernel._pair,
        "self._matrix.paired",
        COLUMNS_SCALED("self._matrix", "self._domain", "self._codomain") + ".paired",
    ),
    (Channel.dagger, "weighted_transpose(weights)", "weighted_transpose(self._domain.ones())"),
    (exactprob.disintegrate, "split(table._weights", f"split({SQUARED('table._weights')}"),
    (exactprob.flrn, "internal.any_weights(data)", SQUARED("internal.any_weights(data)")),
    (exactprob.al, "e.pull(", "e.likelihood("),
    (exactprob.ml, "e.likelihood(", "e.pull("),
    (exactprob.bl, "e.dagger(omega)", "e.dagger(prior_on(e, None))"),
]


@pytest.mark.parametrize(
    ("definition", "right", "wrong"), MUTANTS, ids=[m[0].__qualname__ for m in MUTANTS]
)
def test_breaking_a_definition_breaks_a_proof(definition, right, wrong, monkeypatch):
    source, made = textwrap.dedent(inspect.getsource(definition)), {}
    assert right in source, "the definition has changed: give it a new mutant"
    mutant = "from __future__ import annotations\n" + source.replace(right, wrong)
    exec(mutant, dict(definition.__globals__), made)
    monkeypatch.setattr(definition, "__code__", made[definition.__name__].__code__)
    assert not all(map(derived, EQUATIONS))


def test_the_command_selects_lists_and_shows(capsys):
    assert command.main(["--list"]) == 0
    listed = capsys.readouterr().out
    assert all(statement.name in listed for statement in STATEMENTS)
    assert command.main(["ml_is_additive", "--show", "al_is_ml"]) == 0
    shown = capsys.readouterr().out
    assert "Proof." in shown and "counterexample" in shown and "bayes_rule" not in shown
    assert shown.endswith("1 proved, 1 refuted; no surprises\n")
    assert command.main(["5.1"]) == 0
    assert capsys.readouterr().out.endswith("3 proved; no surprises\n")
    with pytest.raises(SystemExit):
        command.main(["bayes_rules"])
    assert "Did you mean bayes_rule?" in capsys.readouterr().err


def test_a_surprise_fails_the_command(monkeypatch, capsys):
    wrong = Section("wrong", "Wrong", [Statement(lambda: (1, 2), "proved")])
    monkeypatch.setattr(command, "sections", lambda: [wrong])
    assert command.main([]) == 1
    assert "SURPRISE: expected proved" in capsys.readouterr().out


def test_the_whole_catalogue_typesets(tmp_path):
    assert command.main(["--latex", str(tmp_path / "proofs.tex")]) == 0
    text = compiled_source((tmp_path / "proofs.tex").read_text(encoding="utf-8"))
    assert text.count("Proof.") == sum(s.expected == "proved" for s in STATEMENTS)
