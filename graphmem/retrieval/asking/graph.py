"""The part of the graph that one question reads."""

from collections.abc import Collection, Iterable, Set
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from graphmem.ledger.reading import Books
from graphmem.model.rows import ClaimRow, EpisodeRow, FactRow, MentionRow, NameRow
from graphmem.model.time import micros
from graphmem.retrieval.question_tokens import Stem, tokenise
from graphmem.store.protocol import Reader, Select, having
from graphmem.timeline.rules import Rules

End = Literal["subject", "object"]

# Parts of names have no index. A larger memory finds them only next to the question's other names.
_SCANNED_NAMES = 2000
_READ_EPISODES = 200


class Link(NamedTuple):
    """A fact, seen from the end that the question gives towards the end that it asks for."""

    fact: FactRow
    given: End

    @property
    def source(self) -> str:
        return self.fact.subject if self.given == "subject" else self.fact.object

    @property
    def target(self) -> str:
        return self.fact.object if self.given == "subject" else self.fact.subject

    @property
    def value(self) -> str:
        """The target's name as it is shown."""
        return self.fact.object_name if self.given == "subject" else self.fact.subject_name

    @property
    def way(self) -> tuple[str, End]:
        """The relation and the direction: what the links of one timeline have in common."""
        return self.fact.relation, self.given

    @property
    def reversed(self) -> "Link":
        return Link(self.fact, "object" if self.given == "subject" else "subject")


class Graph:
    """Entities, their facts and the claims behind them, each fetched once."""

    def __init__(self, reader: Reader, known_at: datetime | None) -> None:
        self._reader = reader
        self._known_at = None if known_at is None else micros(known_at)
        self._books = Books(reader, self._known_at)
        self._entities: dict[str, NameRow | None] = {}
        self._links: dict[str, list[Link]] = {}
        self._claims: dict[str, ClaimRow] = {}

    def entities(self, keys: Collection[str]) -> dict[str, NameRow]:
        """The entity that each known name stands for."""
        if missing := [key for key in keys if key not in self._entities]:
            self._entities |= dict.fromkeys(missing) | dict(self._books.entities(missing))
        return {key: row for key in keys if (row := self._entities[key])}

    def entity(self, key: str) -> NameRow:
        return self.entities([key]).get(key) or NameRow(key, key, key)

    def links(self, keys: Iterable[str]) -> list[Link]:
        """Every fact with one of these entities at either end, oldest first for each."""
        return [link for key in keys for link in self._links_of(key)]

    def _links_of(self, key: str) -> list[Link]:
        if key not in self._links:
            rows = [*self._books.history(subject_key=key), *self._books.history(object_key=key)]
            facts = {row.id: self._facing(key, row) for row in rows}.values()
            self._links[key] = [Link(fact, "subject" if fact.subject == key else "object") for fact in facts]
        return self._links[key]

    def links_from_objects(self, relations: Iterable[str]) -> list[Link]:
        """Every fact of these relations, asking for its subject."""
        return [Link(row, "object") for name in relations for row in self._books.history(relation_key=name)]

    @cached_property
    def _rules(self) -> Rules:
        return self._books.rules

    def _facing(self, key: str, fact: FactRow) -> FactRow:
        """A symmetric fact with this entity as its subject, so that all of its values are one timeline."""
        if fact.subject == key or not self._rules[fact.relation].symmetric:
            return fact
        return fact._replace(
            subject=key, object=fact.subject, subject_name=fact.object_name, object_name=fact.subject_name
        )

    def claims(self, ids: Collection[str]) -> list[ClaimRow]:
        if missing := [claim for claim in ids if claim and claim not in self._claims]:
            (rows,) = self._reader.read(having(ClaimRow, "id", missing))
            self._claims |= {row.id: row for row in rows}
        return [self._claims[claim] for claim in ids if claim in self._claims]

    def first_heard(self, key: str) -> int | None:
        """When a name was first said, in the episodes known by then."""
        (mentions,) = self._reader.read(Select(MentionRow, ("key",), [(key,)], order=("said",), limit=1))
        return min((row.said for row in self.episodes([row.episode for row in mentions])), default=None)

    def episodes(self, ids: Collection[str]) -> list[EpisodeRow]:
        """Those that were known by then."""
        (rows,) = self._reader.read(having(EpisodeRow, "id", list(ids)))
        return [row for row in rows if self._known_at is None or row.recorded <= self._known_at]

    def mentioning(self, keys: Collection[str]) -> list[EpisodeRow]:
        """The episodes that speak of these entities, unless they are too many to read. No assistant's."""
        wanted = [(key,) for key in keys]
        (mentions,) = self._reader.read(Select(MentionRow, ("entity",), wanted, limit=_READ_EPISODES + 1))
        ids = {row.episode for row in mentions} if len(mentions) <= _READ_EPISODES else set()
        return [row for row in self.episodes(ids) if row.role == "user"]

    def quotes(self, claims: Collection[str], stems: Set[Stem]) -> bool:
        """The sentence of one of these claims has all of these words."""
        return any(
            stems <= {token.stem for token in tokenise(claim.sentence)} for claim in self.claims(claims)
        )

    @cached_property
    def everyone(self) -> list[NameRow]:
        """All the entities of a small memory, and none of a large one."""
        (rows,) = self._reader.read(Select(NameRow, ("canonical",), [(True,)], limit=_SCANNED_NAMES + 1))
        return rows if len(rows) <= _SCANNED_NAMES else []
