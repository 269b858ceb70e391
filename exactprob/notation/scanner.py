"""A cursor over text, with errors that show the place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from exactprob.errors import ParseError
from exactprob.weights.limits import limits

_SPACE = re.compile(r"\s*")


class Scanner:
    """Reads tokens from left to right, passing over white space."""

    def __init__(self, text: str) -> None:
        self.text, self.position, self._depth = text, 0, 0
        self._advance(0)

    def _advance(self, position: int) -> None:
        space = _SPACE.match(self.text, position)
        self.position = space.end() if space else position

    @property
    def done(self) -> bool:
        """Whether all the text is read."""
        return self.position == len(self.text)

    def sees(self, *tokens: str) -> bool:
        """Whether one of the tokens comes next."""
        return self.text.startswith(tokens, self.position)

    def take(self, *tokens: str) -> bool:
        """Read one of the tokens if it comes next."""
        for token in tokens:
            if self.text.startswith(token, self.position):
                self._advance(self.position + len(token))
                return True
        return False

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Read what the pattern matches, if it matches here."""
        found = pattern.match(self.text, self.position)
        if found:
            self._advance(found.end())
        return found

    def expect(self, *tokens: str) -> None:
        """Read one of the tokens, or fail."""
        if not self.take(*tokens):
            raise self.error(f"expected {tokens[0]!r}")

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Count one more level of brackets."""
        self._depth += 1
        limits.check("nesting", self._depth, "this text")
        yield
        self._depth -= 1

    def error(self, problem: str) -> ParseError:
        """An error about the text at the cursor."""
        start = max(self.position - 30, 0)
        excerpt = self.text[start : self.position + 30]
        place = "at the end" if self.done else f"at character {self.position + 1}"
        return ParseError(f"{problem} {place} of {'...' if start else ''}{excerpt!r}")
