"""Coq accepts the certificates of true claims, which state the claims and assume nothing."""

import pickle
import re
from dataclasses import replace

import pytest
from claiming import claim, lines, needs_coq

from exactprob import CertificateError, UsageError, flrn, ml
from exactprob.prover import certify, check, coq_file, prove
from exactprob.prover.certificates import files, library
from proofs.__main__ import main
from proofs.catalogue import sections

UNSEEN = lines("""
c.dagger(w | ~p) >> (c >> (w | ~p)), w | ~p
u.likelihood(a.map(f)), product_over(X, lambda z: u[f(z)] ** a[z])
(w @ u) | (p @ q), (w | p) @ (u | q)
discard(X) >> w, point(())
copy_channel(a.support) >> a, a.map(lambda z: (z, z))
j.named("A", "B").expectation(lambda B: q[B]), j.marginal(1).validity(q)
j[x0, y0], disintegrate(j)(x0)[y0] * j.marginal(0)[x0]
disintegrate(j3, given=(0, 1)) >> j3.marginal(0, 1), j3.marginal(2)
deterministic c ⊢ c << (q & q), (c << q) & (c << q)
positive w ⊢ c.dagger(w).dagger(c >> w), c
fuzzy p ⊢ w.validity(p) * (w | p) + w.validity(~p) * (w | ~p), w
ml(r * m, c, w), w | (c ** m) ** r
fuzzy r ⊢ p ** r & p ** (1 - r), p
(sympy.Symbol("S") + r) ** 2 - r**2, sympy.Symbol("S") * (sympy.Symbol("S") + 2 * r)
w.standard_deviation(p) ** 2, w.moment(2, p, central=True)
j.entropy(base=2), j.marginal(0).entropy(base=2) + j.entropy(base=2, given=0)
sympy.log(w.likelihood(a)), sum_over(a.support, lambda z: a[z] * sympy.log(w[z]))
Independent(j3, 0, (1, 2)) ⊢ Independent(j3, 0, 1, given=2)
Independent(j, 0, 1) ⊢ mutual_information(j), 0
fuzzy p; w.validity(p), 1 ⊢ w | p, w
w.variance(p), 0 ⊢ w & p, w.validity(p) * w
AtMost(w, v) ⊢ w, v
AlmostSurely(c, c2, under=w) ⊢ c >> w, c2 >> w
c.dagger(w), c2.dagger(w) ⊢ c.dagger(w) >> (c >> w), w
T.after(T), T ⊢ T.iterate(3), T
AtMost(a, b) ⊢ AtMost(c >> a, c >> b)
T >> w, w ⊢ AtMost(kl(T >> v, w), kl(v, w))
AtMost(0, w.validity(lambda z: c(z).entropy()))
AtMost(0, mutual_information(j3, 0, 1, given=2))
AtMost(kl(w.map(f), v.map(f)), kl(w, v))
fuzzy p ⊢ AtMost(abs(w.validity(p) - v.validity(p)), total_variation(w, v))
sharp p2; fuzzy p ⊢ AtMost(w.validity(p2 & p), w.validity(p2))
AtMost(r**2 * w.validity(lambda z: abs(p[z] - w.validity(p)) >= r), w.variance(p))
AtMost(sum_over(X, lambda z: sympy.sqrt(w[z] * v[z])), 1)
AtMost(w.validity(p & p2), sympy.sqrt(w.validity(p & p) * w.validity(p2 & p2)))
""")


def additive(given):
    X, Y = given.space("X"), given.space("Y")
    e, phi, psi = given.channel("e", X, Y), given.multiset("φ", Y), given.multiset("ψ", Y)
    return ml(phi + psi, e), ml(phi, e) | e**psi


def statement(verdict):
    return re.search(r"^Theorem \S+ :\n(.*?)\.\nProof", verdict.certificate(), re.M | re.S)[1]


def refusals(verdicts):
    return {v.statement: v.reason for v in certify(verdicts) if not v.certified}


@needs_coq
def test_a_proof_is_certified_only_when_coq_has_accepted_it():
    assert not prove(additive).certified
    verdict = prove(additive, certify=True)
    assert (verdict.status, verdict.certified, verdict.reason) == ("proved", True, "")
    assert "certified by Coq" in str(verdict)


@needs_coq
def test_the_catalogue_is_certified():
    proved = (s for section in sections() for s in section.statements if s.expected == "proved")
    assert refusals(statement.verdict() for statement in proved) == {}


@needs_coq
def test_claims_outside_the_catalogue_are_certified():
    assert refusals(prove(claim(line), seconds=120) for line in UNSEEN) == {}


@needs_coq
def test_every_lemma_holds_and_rests_on_the_reals_alone():
    text = "\n".join(map(library.source, ("prelude", "definitions", "lemmas")))
    names = re.findall(r"^Lemma (\S+)", text, re.M)
    everything = ", ".join(f"@{name}" for name in names)
    assert (
        files.objection(f"{text}\nDefinition all := ({everything}).\nPrint Assumptions all.") == ""
    )


def test_the_theorem_is_the_term_with_its_hypotheses_and_conditions():
    assert statement(prove(additive)).splitlines() == [
        "  forall (X Y : set) (e : X -> Y -> R) (φ ψ : Y -> R),",
        "  channel e -> multiset φ -> multiset ψ ->",
        "  size X <> 0 ->",
        "  total ((e ⋘ φ) & (e ⋘ ψ)) <> 0 ->",
        "  forall x : X, ml (φ ⊕ ψ) e (uniform X) x = (ml φ e (uniform X) ∣ (e ⋘ ψ)) x",
    ]
    stays = statement(prove(claim("T >> w, w ⊢ T >> (T >> w), w")))
    assert "(forall x : X, (T ≫ w) x = w x) ->" in stays
    twice = statement(prove(claim("c.dagger(w).dagger(c >> w), c")))
    assert "forall (x : X) (y : Y), w x <> 0 -> " in twice


def test_a_hypothesis_on_channels_speaks_only_of_their_rows():
    verdict = prove(claim("c.dagger(w), c2.dagger(w) ⊢ c.dagger(w) >> (c >> w), w"))
    [hypothesis] = (line for line in statement(verdict).splitlines() if "c2 † w" in line)
    assert hypothesis.count("<> 0 ->") == 2


def test_a_certificate_has_no_axiom_and_is_the_same_each_time():
    text = prove(additive).certificate()
    assert not re.search("Admitted|admit|Axiom|Parameter|Hypothesis|Variable", text)
    assert text.endswith("Print Assumptions additive.\n")
    assert text == prove(additive).certificate()
    assert pickle.loads(pickle.dumps(prove(additive))).certificate() == text


NAMES = ["R", "sum", "forall", "*) Axiom no : False. (*", "a b", "a_b", "概率", "1", "x", "O", '"']


def with_names(given):
    X = given.space("x")
    first, *others = (given.multiset(name, X) for name in NAMES if name != "x")
    return flrn(sum(others, first)), flrn(sum([first, *others][::-1]))


@needs_coq
@pytest.mark.parametrize("name", ["same", "Qed. Axiom no : False", "ℓ", "证"])
def test_names_stay_names(name):
    verdict = prove(with_names, seconds=120)
    text = coq_file([replace(verdict, name=name)])
    assert "Axiom " not in text
    assert files.objection(text) == ""


@pytest.mark.parametrize(
    ("verdict", "cause"),
    [
        (lambda: prove(claim("w, v")), "the claim is refuted"),
        (lambda: check(additive, [1]), "the claim is checked"),
        (lambda: prove(lambda: (flrn("2h|H> + 2t|T>"), flrn("h|H> + t|T>"))), "by computing"),
        (lambda: prove(claim("sympy.sqrt(2 * r) * sympy.sqrt(2 * r), 2 * r")), "lacks a rule"),
    ],
)
def test_what_has_no_certificate_says_why(verdict, cause):
    with pytest.raises(CertificateError, match=cause):
        verdict().certificate()


@needs_coq
def test_what_cannot_be_exported_is_never_certified():
    lacking, false = claim("sympy.sqrt(2 * r) * sympy.sqrt(2 * r), 2 * r"), claim("w, v")
    verdict = prove(lacking, certify=True)
    assert (verdict.status, verdict.certified) == ("proved", False)
    assert "lacks a rule" in verdict.reason
    assert not prove(false, certify=True).certified


def test_without_coq_only_certifying_fails(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Theorem additive" in prove(additive).certificate()
    with pytest.raises(CertificateError, match="apt install coq"):
        prove(additive, certify=True)
    assert main(["6.3", "--coq", str(tmp_path / "some.v")]) == 0
    assert (tmp_path / "some.v").read_text(encoding="utf-8").count("\nTheorem ") == 2
    with pytest.raises(SystemExit):
        main(["6.3", "--certify"])
    assert "apt install coq" in capsys.readouterr().err


@needs_coq
def test_the_command_line_has_a_column(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert main(["ml_is_additive", "al_is_ml", "--certify"]) == 0
    shown = capsys.readouterr().out
    assert re.search(r"ml_is_additive .* proved for all finite sets +certified\n", shown)
    assert shown.endswith("1 proved, 1 refuted; 1 certified; no surprises\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("wrong", [additive, [additive], []])
def test_a_file_is_made_of_verdicts(wrong):
    with pytest.raises(UsageError, match="verdict"):
        coq_file(wrong)
