"""``python -m proofs``: run the catalogue, and fail on any verdict that is not the one expected."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from exactprob import ExactProbError, Report
from exactprob.errors import CertificateError, did_you_mean
from exactprob.prover import Verdict, certify, coq_file
from proofs.catalogue import Section, Statement, sections


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m proofs", description="Prove, check and refute the catalogue's statements."
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a statement, a section, or a source such as 6.3")
    add("--list", action="store_true", help="list the statements without running them")
    add("--show", action="store_true", help="print each proof or counterexample")
    add("--latex", metavar="FILE", help="write theorems with their proofs to a .tex or .pdf file")
    add("--certify", action="store_true", help="have Coq check each proof")
    add("--coq", metavar="FILE", help="write the certificates of the proofs to one .v file")
    return parser


def _selects(name: str, section: Section, statement: Statement) -> bool:
    words = [word.strip("§") for word in statement.source.split()]
    return name in (section.name, statement.name, statement.source, *words)


def selected(names: Sequence[str]) -> list[Section]:
    """The sections with only the statements that some names select; all of them for no names."""
    found = sections()
    pairs = [(section, statement) for section in found for statement in section.statements]
    for name in names:
        if not any(_selects(name, *pair) for pair in pairs):
            hint = did_you_mean(name, [part.name for pair in pairs for part in pair])
            raise ExactProbError(f"nothing is named {name}: --list gives the names.{hint}")
    for section in found if names else ():
        section.statements[:] = (
            s for s in section.statements if any(_selects(name, section, s) for name in names)
        )
    return [section for section in found if section.statements]


def _titled(statement: Statement) -> Verdict:
    verdict = statement.verdict()
    title = f"{verdict.title.rstrip('.')}; see {statement.source}"
    return replace(verdict, title=title) if statement.source else verdict


def _verdicts(statements: list[Statement], options: argparse.Namespace) -> Iterator[Verdict]:
    """One by one, unless Coq is to check them all first."""
    if not options.certify:
        return map(_titled, statements)
    certify([])  # fails at once without Coq
    return iter(certify(map(_titled, tqdm(statements, "proving", leave=False, disable=None))))


def _has_certificate(verdict: Verdict) -> bool:
    try:
        return bool(verdict.certificate())
    except CertificateError:
        return False


def _certification(verdict: Verdict) -> str:
    if verdict.status != "proved":
        return ""
    return "certified" if verdict.certified else f"not certified. {verdict.reason}"


def _run(chosen: list[Section], options: argparse.Namespace) -> int:
    statements = [statement for section in chosen for statement in section.statements]
    widths = [max(len(getattr(s, field)) for s in statements) for field in ("name", "source")]
    report, done, surprises = Report("A catalogue of proofs"), list[Verdict](), 0
    verdicts = _verdicts(statements, options)
    for section in chosen:
        print(f"{section.title} [{section.name}]")
        report.section(section.title)
        for statement in section.statements:
            row = f"  {statement.name:{widths[0]}}  {statement.source:{widths[1]}}  "
            if options.list:
                print(row + statement.expected)
                continue
            done.append(verdict := next(verdicts))
            row += f"{f'{verdict.status} {verdict.scope}':28}"
            row += _certification(verdict) if options.certify else ""
            refused = options.certify and not verdict.certified and _has_certificate(verdict)
            surprise = verdict.status != statement.expected or refused
            note = f"  SURPRISE: expected {'certified' if refused else statement.expected}"
            print(row.rstrip() + note * surprise, flush=True)
            if options.show or surprise:
                print(f"\n{verdict}\n")
            surprises += surprise
            if options.latex:
                report.add(verdict)
    if done:
        tally = Counter(verdict.status for verdict in done)
        counts = ", ".join(f"{count} {status}" for status, count in tally.items())
        counts += f"; {sum(verdict.certified for verdict in done)} certified" * options.certify
        print(f"{counts}; {surprises or 'no'} surprise{'s' * (surprises != 1)}")
    if options.latex:
        print(f"wrote {report.save(options.latex)}")
    if options.coq:
        _write_certificates(done, Path(options.coq))
    return int(surprises > 0)


def _write_certificates(verdicts: list[Verdict], path: Path) -> None:
    shown = tqdm(verdicts, "writing certificates", leave=False, disable=None)
    exported = list(filter(_has_certificate, shown))
    if not exported:
        verdicts[0].certificate()  # says why there is none
    path.write_text(coq_file(exported), encoding="utf-8")
    left = [v.name for v in verdicts if v.status == "proved" and v not in exported]
    note = f"; without a certificate: {', '.join(left)}" * bool(left)
    print(f"wrote {path}, with {len(exported)} theorem{'s' * (len(exported) != 1)}{note}")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and give its exit status."""
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if options.list and (options.show or options.latex or options.certify or options.coq):
        parser.error("--list runs nothing, so it cannot go with another option")
    try:
        return _run(selected(options.names), options)
    except (ExactProbError, OSError) as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        parser.exit(130, "interrupted\n")


if __name__ == "__main__":
    sys.exit(main())
