"""Handing proofs to Coq."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from threading import Event
from typing import cast

from exactprob.errors import CertificateError, ExactProbError, UsageError
from exactprob.progress import progress, waiting
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.budget import Budget, OutOfTime
from exactprob.prover.certificates import files
from exactprob.prover.certificates.spelling import Missing
from exactprob.prover.certificates.theorems import Disagreement, Theorem, theorem_of
from exactprob.prover.deriving import Derivation
from exactprob.prover.verdicts.results import Verdict

_SECONDS = 60  # to write one certificate
_AT_ONCE = 15  # claims in one run of coqc, which takes seconds to start and to list the axioms


class Export:
    """The theorem of a derivation, which is written when it is first asked for."""

    def __init__(self, derivation: Derivation) -> None:
        self._derivation = derivation

    def __getstate__(self) -> dict[str, Theorem | str]:
        return {"_written": self._written}  # a derivation holds the claim's own functions

    @cached_property
    def _written(self) -> Theorem | str:
        """The theorem, or why there is none."""
        try:
            with waiting("writing the certificate"):
                return theorem_of(self._derivation, Budget(_SECONDS))
        except Missing as missing:
            return f"the export lacks {missing}"
        except Disagreement as relation:
            return f"the library's values are not those that the prelude defines, in {relation}"
        except ExactProbError as error:
            return f"its term cannot be read: {error}"
        except (OutOfTime, RecursionError, Unsupported):
            return "its proof is too large"

    @property
    def theorem(self) -> Theorem:
        """The statement and the proof."""
        if isinstance(self._written, str):
            raise CertificateError(f"there is no certificate, since {self._written}")
        return self._written

    def text(self, name: str) -> str:
        """A file with the theorem under a name."""
        return files.coq_text([(name, self.theorem)])


def coq_file(verdicts: Iterable[Verdict]) -> str:
    """One Coq file with the certificates of several verdicts."""
    if not (theorems := [_named_theorem(verdict) for verdict in _listed(verdicts)]):
        raise UsageError("a Coq file needs one verdict or more")
    return files.coq_text(theorems)


def certify(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """The verdicts, each ``certified`` if Coq accepts its certificate.

    If a proved one is not, its ``reason`` says why. This is quicker than certifying one by one.
    """
    from concurrent.futures import ThreadPoolExecutor

    found, theorems = _listed(verdicts), dict[int, tuple[str, Theorem]]()
    files.engine()
    for place, verdict in enumerate(progress(found, "writing certificates")):
        try:
            theorems |= {place: _named_theorem(verdict)} if verdict.status == "proved" else {}
        except CertificateError as error:
            found[place] = replace(verdict, reason=f"T{str(error)[1:]}.")
    listed = list(theorems.values())
    batches = [listed[i : i + _AT_ONCE] for i in range(0, len(listed), _AT_ONCE)]
    pool, stop = ThreadPoolExecutor(os.cpu_count()), Event()
    try:
        with waiting("Coq"):
            judged = progress(pool.map(partial(_objections, stop), batches), "Coq", len(batches))
            objections = [each for batch in judged for each in batch]
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    for place, objection in zip(theorems, objections, strict=True):
        found[place] = replace(found[place], certified=not objection, reason=objection)
    return found


def _listed(verdicts: Iterable[Verdict]) -> list[Verdict]:
    found = list(verdicts) if isinstance(verdicts, Iterable) else [None]
    if not all(isinstance(verdict, Verdict) for verdict in found):
        raise UsageError("give a list of verdicts, as in [prove(claim), prove(other)]")
    return found


def _named_theorem(verdict: Verdict) -> tuple[str, Theorem]:
    return verdict._theorem_name, cast(Export, verdict._exported()).theorem


def _objections(stop: Event, theorems: Sequence[tuple[str, Theorem]]) -> list[str]:
    """Why Coq refuses each theorem, or else nothing."""
    objection = files.objection(files.coq_text(theorems), stop=stop)
    if not objection or stop.is_set() or len(theorems) == 1:
        return [objection] * len(theorems)
    half = len(theorems) // 2
    return _objections(stop, theorems[:half]) + _objections(stop, theorems[half:])
