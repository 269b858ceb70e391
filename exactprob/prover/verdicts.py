"""What the prover says about a claim."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NoReturn

from exactprob.errors import UsageError


@dataclass(frozen=True, eq=False)
class Counterexample:
    """The ``values`` of the givens by name, and what the two sides come to there."""

    values: dict[str, Any]
    sizes: dict[str, int]
    left: Any
    right: Any

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def __str__(self) -> str:
        rows = [*self.values.items(), ("left", self.left), ("right", self.right)]
        return "\n".join(f"{name} = {value}" for name, value in rows)


@dataclass(frozen=True, eq=False)
class Verdict:
    """``status`` is "proved", "checked", "refuted" or "undecided"."""

    status: str
    title: str
    sizes: tuple[dict[str, int], ...] | None = None
    conditions: tuple[Any, ...] = ()
    counterexample: Counterexample | None = None
    reason: str = ""

    def __bool__(self) -> NoReturn:
        raise UsageError('a verdict has four values: write verdict.status == "proved"')

    def __str__(self) -> str:
        return f"{self.title}: {self.status}\n{self.counterexample or self.reason}"
