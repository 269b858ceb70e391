"""Theorems as one Coq file, and ``coqc`` on such a file."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Event
from time import monotonic

from exactprob.errors import CertificateError
from exactprob.prover.certificates import library
from exactprob.prover.certificates.statement.scopes import identifier
from exactprob.prover.certificates.theorems import Theorem

SECONDS = 300  # for one run of coqc
_GLANCE = 0.2  # seconds between looks at whether to stop it

_NO_COQ = (
    "certifying needs Coq, and coqc is not on the PATH. Install Coq 8.16 or later (on Debian: "
    "apt install coq), or write verdict.certificate() to a .v file and compile it elsewhere"
)
# What Coq's own real numbers rest on.
_OF_THE_REALS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
}


def coq_text(theorems: Iterable[tuple[str, Theorem]]) -> str:
    """A file that states and proves some named theorems, and prints what they assume."""
    names, parts, identities = list[str](), list[str](), dict[str, str]()
    for wanted, (statement, proof, own) in theorems:
        names.append(
            identifier(wanted, {*names, *library.lemmas(), *library.words(proof), "everything"})
        )
        parts.append(f"Theorem {names[-1]} :\n  {statement}.\nProof.\n  {proof}\nQed.")
        identities |= own
    if len(names) > 1:
        parts.append(f"Definition everything := ({', '.join(names)}).")
    parts.append(f"Print Assumptions {'everything' if names[1:] else names[0]}.")
    proofs = "\n\n".join([*identities.values(), "(** * The claims *)", *parts])
    lemmas = library.needed("lemmas", proofs)
    definitions = library.needed("definitions", f"{lemmas} {proofs}")
    heading = "(** * Lemmas. Coq checks them, so they need not be read. *)"
    sections = library.source("prelude").strip(), definitions, heading, lemmas, proofs
    return "\n\n".join(filter(None, sections)) + "\n"


def engine() -> str:
    """The path of coqc."""
    if (found := shutil.which("coqc")) is None:
        raise CertificateError(_NO_COQ)
    return found


def objection(text: str, seconds: float = SECONDS, stop: Event | None = None) -> str:
    """Why Coq does not accept a file, or else nothing. Another thread may ``stop`` it."""
    import subprocess
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "certificate.v").write_text(text, encoding="utf-8")
        end, output = monotonic() + seconds, None
        with subprocess.Popen(
            [engine(), "-q", "-noglob", "certificate.v"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as coq:
            try:
                while not output and monotonic() < end and not (stop and stop.is_set()):
                    with suppress(subprocess.TimeoutExpired):
                        output = coq.communicate(timeout=_GLANCE)
            finally:
                coq.kill()
    if not output:
        return f"Coq ran for over {seconds:g} seconds."
    said, complaints = output
    if coq.returncode:
        error = complaints[max(complaints.rfind("File "), 0) :].strip()
        error = error if len(error) < 900 else f"{error[:200]} ... {error[-700:]}"
        return f"Coq refused the certificate: {error}"
    listed = [line.split()[0] for line in said.splitlines() if line[:1].strip()]
    if listed[:1] not in (["Axioms:"], ["Closed"]):
        return "Coq did not say what the proof assumes."
    others = [name for name in listed[1:] if name not in _OF_THE_REALS]
    return f"The proof assumes {', '.join(others)}." if others else ""
