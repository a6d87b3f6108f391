"""What an import or a copy did."""

from collections.abc import Callable

from pydantic import BaseModel, Field

Progress = Callable[[int, int], None]
"""Called with how much is done, and the total."""


class Skipped(BaseModel, frozen=True):
    """Something that could not be read, and why."""

    file: str | None = None
    """Its file, within a folder or an archive."""
    line: int | None = None
    """Its line, or its number in a JSON array."""
    reason: str

    def __str__(self) -> str:
        place = ", ".join(filter(None, (self.file, f"line {self.line}" if self.line else None)))
        return f"{place}: {self.reason}" if place else self.reason


class Report(BaseModel):
    """What an import or a copy did."""

    added: int = 0
    """The episodes that are new."""
    known: int = 0
    """Those that the memory had already."""
    found: dict[str, int] = Field(default_factory=dict)
    """What the input holds, in its own terms, such as conversations, messages and calls."""
    skipped: list[Skipped] = Field(default_factory=list)
    ignored_columns: list[str] = Field(default_factory=list)
    ignored_files: list[str] = Field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.added} added, {self.known} already there, {len(self.skipped)} skipped."
