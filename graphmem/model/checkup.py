"""What `check` finds."""

from typing import Literal

from pydantic import BaseModel, computed_field

Part = Literal["store", "evidence", "counters", "names", "facts", "passages", "edges"]


class Problem(BaseModel, frozen=True):
    """The damage to one part of a namespace, or with no namespace to the store's own files and indexes."""

    namespace: str | None
    part: Part
    count: int
    examples: tuple[str, ...]
    cure: str | None
    """What to do about it. None once it is repaired."""

    def __str__(self) -> str:
        where = "The store" if self.namespace is None else f"{self.namespace}, {self.part}"
        more = [f"and {self.count - len(self.examples)} more"] if self.count > len(self.examples) else []
        head = f"{where}: {self.count} wrong. {self.cure or 'Repaired.'}"
        return "\n  ".join([head, *self.examples, *more])


class Checkup(BaseModel, frozen=True):
    """How much was checked, and what was wrong with it."""

    namespaces: list[str]
    episodes: int
    facts: int
    problems: list[Problem]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        """No damage was found, or all of it was repaired."""
        return not any(problem.cure for problem in self.problems)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        verdict = "Damaged." if not self.ok else "All repaired." if self.problems else "No damage."
        sizes = f"namespaces: {len(self.namespaces)}, episodes: {self.episodes}, facts: {self.facts}"
        return "\n".join([*map(str, self.problems), f"Checked {sizes}. {verdict}"])

    def __repr__(self) -> str:
        return f"<Checkup: {self}>"
