"""The text of a statement, with fewer brackets."""

from __future__ import annotations

import re

_NAME = re.compile(r"[\w']+")
_KEYWORDS = ("fun", "forall", "let", "in", "Σ", "Π")


def tidied(text: str) -> str:
    """Some Coq text without the brackets around an application that is no argument."""
    groups: list[list[str]] = [[]]
    for token in re.findall(r"[()]|\s+|[\w']+|[^\w\s()']+", text):
        if token == "(":
            groups.append([])
        elif token == ")":
            inside = groups.pop()
            before = [part for part in groups[-1] if not part.isspace()][-1:]
            is_application = all(_is_operand(part) or part.isspace() for part in inside)
            needless = is_application and not any(map(_is_operand, before))
            groups[-1] += inside if needless else [f"({''.join(inside)})"]
        else:
            groups[-1].append(token)
    return "".join(groups[0])


def _is_operand(part: str) -> bool:
    return part[0] == "(" or (bool(_NAME.fullmatch(part)) and part not in _KEYWORDS)
