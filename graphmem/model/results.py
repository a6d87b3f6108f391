"""What writes, erasures and counts return."""

from typing import Protocol

from pydantic import BaseModel, Field

from graphmem.model.arguments import quoted, read_label, read_name
from graphmem.model.display import cells, html_table
from graphmem.model.episode import Episode
from graphmem.model.errors import InputError
from graphmem.model.fact import Fact

EFFECTS = ("started", "ended", "confirmed", "retracted")


class Changes(BaseModel):
    """What some evidence did to the facts."""

    started: list[Fact] = Field(default_factory=list)
    ended: list[Fact] = Field(default_factory=list)
    confirmed: list[Fact] = Field(default_factory=list)
    retracted: list[Fact] = Field(default_factory=list)
    """As they stood before."""

    def effects(self) -> list[tuple[str, Fact]]:
        """Each fact beside what happened to it."""
        return [(effect, fact) for effect in EFFECTS for fact in getattr(self, effect)]

    def __str__(self) -> str:
        return "; ".join(f"{effect} {fact}" for effect, fact in self.effects()) or "no fact changed"

    def __repr__(self) -> str:
        return f"<Changes: {self}>"

    def _repr_html_(self) -> str:
        return html_table([{"": effect, **cells(fact)} for effect, fact in self.effects()])


class Receipt(Changes):
    """One write: its episode, and what that did to the facts."""

    episode: Episode
    new: bool = True
    """False if the memory already had this very episode, and so nothing was written."""
    pending: str | None = None
    """Why an extractor could not read it. The episode is stored; `reindex(pending=True)` tries again."""

    def __repr__(self) -> str:
        return f"<Receipt for episode {self.episode.id}: {self}>"


class Counts(BaseModel, frozen=True):
    """How much of each kind there is, or was erased."""

    episodes: int = 0
    claims: int = 0
    facts: int = 0
    entities: int = 0

    def _repr_html_(self) -> str:
        return html_table([cells(self)])


class Stats(Counts, frozen=True):
    """A namespace's size. `facts` counts every interval and event."""

    current: int = 0
    """The facts that hold now."""
    conflicts: int = 0
    pending: int = 0
    """The episodes that wait for `reindex(pending=True)`."""


class _Identified(Protocol):
    @property
    def id(self) -> str: ...


class _Hit(Protocol):
    @property
    def item(self) -> _Identified: ...


Target = str | _Identified | _Hit | Receipt
"""How a caller names something stored: by its id, by itself, or by its hit or receipt."""


def unwrapped(target: Target) -> object:
    """A receipt's episode, a hit's item, or else the target itself."""
    if isinstance(target, Receipt):
        return target.episode
    return getattr(target, "item", target) if isinstance(target, BaseModel) else target


def id_of(target: Target, what: str = "The id") -> str:
    item = unwrapped(target)
    return read_name(read_label(getattr(item, "id", item), what), what)


def episode_ids(target: Target) -> list[str]:
    """The episodes that something is stored as. A lesson has one for each time that it was learned."""
    if isinstance(item := unwrapped(target), Fact):
        raise InputError(f"{quoted(item)} is a fact. retract() it, or forget each of its episode_ids.")
    return list(getattr(item, "episode_ids", ())) or [id_of(target, "The episode's id")]
