"""How a polynomial is spelled. Each shape writes itself once, through one of these notations."""

from __future__ import annotations

from exactprob.core.spaces import Space
from exactprob.display.text import listing
from exactprob.poly.sets import Labels, is_numbered
from exactprob.weights.counting import Counts
from exactprob.weights.integers import integer_text


class Notation:
    """Plain text. A polynomial without labels is written as Python reads it."""

    lott, after, times, more = "lott", " ◁ ", " × ", "..."

    def labels(self, labels: Labels) -> str:
        """A set."""
        return listing(labels[:], 6) if isinstance(labels, Space) else labels.name

    def power(self, exponent: str) -> str:
        """y to a written power."""
        return f"y**{exponent}"

    def scaled(self, coefficient: str, power: str) -> str:
        """A written coefficient before a power of y."""
        return f"{coefficient}*{power}"

    def term(self, positions: Labels | int, directions: Space | int) -> str:
        """``A y^B``, where a number stands for a set without labels."""
        if isinstance(directions, Space) and is_numbered(directions):
            directions = len(directions)
        coefficient, exponent = (
            integer_text(part) if isinstance(part, int) else self.labels(part)
            for part in (positions, directions)
        )
        if exponent == "0":
            return coefficient
        power = "y" if exponent == "1" else self.power(exponent)
        return power if coefficient == "1" else self.scaled(coefficient, power)

    def terms(self, counts: Counts) -> list[str]:
        """The terms of a polynomial of algebra, the highest power first."""
        return [self.term(counts[k], k) for k in sorted(counts, reverse=True)] or ["0"]


TEXT = Notation()
