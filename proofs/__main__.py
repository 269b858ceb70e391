"""``python -m proofs``: run the catalogue, and fail on any verdict that is not the one expected."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from proofs.catalogue import sections


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="python -m proofs")
    parser.add_argument("names", nargs="*")
    names, surprises = parser.parse_args(arguments).names, 0
    for section in sections():
        for statement in section.statements:
            if not names or section.name in names or statement.name in names:
                verdict = statement.verdict()
                surprises += verdict.status != statement.expected
                print(verdict)
    return int(surprises > 0)


if __name__ == "__main__":
    sys.exit(main())
