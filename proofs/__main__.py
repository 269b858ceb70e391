"""``python -m proofs``: run the catalogue, and fail on any verdict that is not the one expected."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from exactprob import ExactProbError, Report
from exactprob.errors import did_you_mean
from exactprob.prover import Verdict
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


def _run(chosen: list[Section], options: argparse.Namespace) -> int:
    statements = [statement for section in chosen for statement in section.statements]
    widths = [max(len(getattr(s, field)) for s in statements) for field in ("name", "source")]
    report, tally, surprises = Report("A catalogue of proofs"), Counter[str](), 0
    for section in chosen:
        print(f"{section.title} [{section.name}]")
        report.section(section.title)
        for statement in section.statements:
            row = f"  {statement.name:{widths[0]}}  {statement.source:{widths[1]}}  "
            if options.list:
                print(row + statement.expected)
                continue
            verdict = _titled(statement)
            surprise = verdict.status != statement.expected
            note = f"  SURPRISE: expected {statement.expected}" * surprise
            print(f"{row}{verdict.status} {verdict.scope}".rstrip() + note, flush=True)
            if options.show or surprise:
                print(f"\n{verdict}\n")
            tally[verdict.status] += 1
            surprises += surprise
            if options.latex:
                report.add(verdict)
    if tally:
        counts = ", ".join(f"{count} {status}" for status, count in tally.items())
        print(f"{counts}; {surprises or 'no'} surprise{'s' * (surprises != 1)}")
    if options.latex:
        print(f"wrote {report.save(options.latex)}")
    return int(surprises > 0)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and give its exit status."""
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if options.list and (options.show or options.latex):
        parser.error("--list runs nothing, so it cannot go with --show or --latex")
    try:
        return _run(selected(options.names), options)
    except ExactProbError as error:
        parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
