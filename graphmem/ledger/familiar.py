"""The stored rows that extractors have asked about, kept from one write to the next."""

import threading
from collections.abc import Collection, Iterable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from graphmem.extraction.protocol import Edge
from graphmem.ledger.names import kin_of
from graphmem.model.rows import FactRow, MentionRow, NameRow, NamespaceRow
from graphmem.model.time import ALWAYS, FOREVER
from graphmem.store.protocol import Lead, Reader, Select, having, header_in
from graphmem.timeline.statements import grouped

RECENT = 40
"""How many of a session's mentions an extractor is shown."""
# A reference points at something recent, so a hub's long past is left in the store.
_EDGES = 300
# Of an entity that nobody has asked about yet, facts are worth a guess only if they are few.
_FEW_EDGES = 12
_NEARBY = 30
_ENDS = ("subject", "object")
_KEPT_ROWS = 20_000
_KEPT_NAMESPACES = 32


class Place(NamedTuple):
    """Where an episode stands in a conversation."""

    session: str
    said: int


class Written(NamedTuple):
    """What one commit did."""

    old: NamespaceRow
    new: NamespaceRow
    names: Mapping[str, NameRow | None]
    """All that it looked at, as they are now."""
    unheard_of: Collection[str]
    """The keys of those that the store did not have."""
    before: Mapping[str, FactRow]
    after: Mapping[str, FactRow]
    mentions: Collection[MentionRow]


class _Talk(NamedTuple):
    """A session's last mentions that were said before `until`, latest first."""

    mentions: list[MentionRow]
    until: int


class Familiar:
    """A part of one namespace. It is right for as long as the namespace's header equals `header`."""

    def __init__(self) -> None:
        self.header: NamespaceRow | None = None
        self.names: dict[str, NameRow | None] = {}
        self.states: dict[str, dict[str, FactRow]] = {}
        """By entity and id: the latest facts that have it at either end."""
        self.shown: dict[str, dict[str, tuple[object, Edge]]] = {}
        """By entity and fact: the edges that an extractor was last given, and what each was made of."""
        self._talks: dict[str, _Talk] = {}
        self._overtaken = False

    def size(self) -> int:
        """How many rows it holds."""
        talks = (len(talk.mentions) + 1 for talk in self._talks.values())
        return len(self.names) + sum(map(len, self.states.values())) + sum(talks)

    def refresh(self, reader: Reader, place: Place, keys: Collection[str]) -> None:
        """`fetch`, in a trip that also finds out whether anyone else has written."""
        # While others keep writing, what is kept is not worth a trip to check.
        if not self._overtaken:
            header = self._read(reader, place, *self._missing(keys), ())
        if self._overtaken or self.header not in (None, header):
            nearby = self._nearby(place, keys)
            for table in (self.names, self.states, self.shown, self._talks):
                table.clear()
            header = self._read(reader, place, keys, (), nearby)
        self._overtaken = self.header not in (None, header)
        self.header = header

    def fetch(self, reader: Reader, place: Place, keys: Collection[str]) -> None:
        """Have at hand the mentions before a place, some names and their entities' facts, in one trip."""
        names, entities = self._missing(keys)
        if names or entities or not self._has_mentions(place):
            self._read(reader, place, names, entities, ())

    def fetch_around(self, reader: Reader, place: Place, entity: str, keys: Collection[str]) -> None:
        """Have an entity's facts at hand, and those likely to be asked for next, after `keys` were."""
        nearby = [key for key in self._nearby(place, keys) if key != entity and key not in self.states]
        self._read(reader, place, (), [entity], nearby)

    def mentions(self, session: str) -> list[MentionRow]:
        """Those of a session that was fetched, latest first. Some may be later than the place asked for."""
        return self._talks[session].mentions

    def learn(self, written: Written) -> None:
        """Follow a commit. If another came before it, the next `refresh` finds that out."""
        if written.old != self.header:
            return
        self.header = written.new
        self.names.update(written.names)
        self.states.update((key, {}) for key in written.unheard_of)
        for id, fact in written.before.items():
            if written.after.get(id) != fact:
                for entity in (fact.subject, fact.object):
                    self.states.get(entity, {}).pop(id, None)
        changed = (fact for id, fact in written.after.items() if written.before.get(id) != fact)
        for entity, facts in grouped(changed, lambda fact: {fact.subject, fact.object}).items():
            if entity in self.states:
                self._add_states(entity, facts)
        for session, mentions in grouped(written.mentions, lambda mention: [mention.session]).items():
            if talk := self._talks.get(session):
                said = [*talk.mentions, *(mention for mention in mentions if mention.said < talk.until)]
                self._talks[session] = _Talk(last_mentions(said), talk.until)

    def _missing(self, keys: Collection[str]) -> tuple[list[str], set[str]]:
        entities = {row.entity for key in keys if (row := self.names.get(key)) and row.entity}
        return [key for key in keys if key not in self.names], {e for e in entities if e not in self.states}

    def _has_mentions(self, place: Place) -> bool:
        talk = self._talks.get(place.session)
        if talk is None or place.said >= talk.until:
            return False
        return len(talk.mentions) < 2 * RECENT or talk.mentions[0].said <= place.said

    def _nearby(self, place: Place, keys: Collection[str]) -> list[str]:
        """The entities that were just mentioned, and those one edge away from some names."""
        talk = self._talks.get(place.session, _Talk([], ALWAYS))
        nearby = list(dict.fromkeys(mention.entity for mention in talk.mentions))[:_NEARBY]
        entities = [row.entity for key in keys if (row := self.names.get(key))]
        facts = latest_first(fact for entity in entities for fact in self.states.get(entity, {}).values())
        nearby += list(dict.fromkeys(end for f in facts for end in (f.subject, f.object)))[: 2 * _NEARBY]
        return [key for key in dict.fromkeys(nearby) if key not in entities]

    def _read(
        self,
        reader: Reader,
        place: Place,
        keys: Collection[str],
        entities: Collection[str],
        nearby: Collection[str],
    ) -> NamespaceRow:
        # The queries are the same every time, with or without keys, so that a server plans them once.
        by, session = ("session",), [] if self._has_mentions(place) else [(place.session,)]
        earlier = Select(
            MentionRow, by, session, {"said": (ALWAYS, place.said + 1)}, ("-said", "-seq"), 2 * RECENT
        )
        later = Select(MentionRow, by, session, {"said": (place.said + 1, FOREVER)}, ("said",), 1)
        asked = having(NameRow, "key", keys)
        edges = [_edges(end, entities, _EDGES, Lead(asked, "entity")) for end in _ENDS]
        edges += [_edges(end, nearby, _FEW_EDGES) for end in _ENDS]
        leads = [Lead(earlier, "key"), Lead(earlier, "entity"), *kin_of(asked)]
        leads += [Lead(query, "object" if query.by == ("subject",) else "subject") for query in edges]
        others = having(
            NameRow, "key", [key for key in (*entities, *nearby) if key not in self.names], *leads
        )
        found: Any = reader.read(Select(NamespaceRow), earlier, later, asked, *edges, others)
        headers, mentions, following, names, *facts, more_names = found

        if session:
            self._talks[place.session] = _Talk(
                last_mentions(mentions), min([FOREVER, *(m.said for m in following)])
            )
        self.names.update(dict.fromkeys(keys))
        self.names.update((row.key, row) for row in (*names, *more_names))
        self._keep({*entities, *(row.entity for row in names)}, facts[0], facts[1])
        self._keep(nearby, facts[2], facts[3], fewer_than=_FEW_EDGES)
        return header_in(headers)

    def _keep(
        self, entities: Iterable[str], out: list[FactRow], into: list[FactRow], fewer_than: int = FOREVER
    ) -> None:
        ends = grouped(out, lambda fact: [fact.subject]), grouped(into, lambda fact: [fact.object])
        for entity in entities:
            leaving, arriving = (facts.get(entity, []) for facts in ends)
            if max(len(leaving), len(arriving)) < fewer_than:
                self._add_states(entity, leaving + arriving)

    def _add_states(self, entity: str, facts: Iterable[FactRow]) -> None:
        states = self.states.setdefault(entity, {})
        states.update((fact.id, fact) for fact in facts if fact.kind == "state")
        if len(states) > _EDGES:
            ends = grouped(latest_first(states.values()), lambda fact: [fact.subject == entity])
            self.states[entity] = {fact.id: fact for same in ends.values() for fact in same[:_EDGES]}


def _edges(end: str, entities: Iterable[str], limit: int, *leads: Lead) -> Select[FactRow]:
    keys = [(entity,) for entity in entities]
    return Select(FactRow, (end,), keys, order=("-holds_to", "-holds_from"), limit=limit, leads=leads)


def latest_first(facts: Iterable[FactRow]) -> list[FactRow]:
    return sorted(facts, key=attrgetter("holds_to", "holds_from", "id"), reverse=True)


def last_mentions(mentions: Iterable[MentionRow]) -> list[MentionRow]:
    """Latest episode first, each in text order. They are more than `RECENT`, as speakers are among them."""
    return sorted(mentions, key=lambda m: (-m.said, -m.seq, m.place))[: 2 * RECENT]


class Shelf:
    """A `Familiar` for each of the namespaces last written to. One write has it at a time."""

    def __init__(self) -> None:
        self._kept: dict[str, Familiar] = {}
        self._lock = threading.Lock()

    def take(self, namespace: str) -> Familiar:
        with self._lock:
            return self._kept.pop(namespace, None) or Familiar()

    def put_back(self, namespace: str, familiar: Familiar) -> None:
        if familiar.header is not None and familiar.size() <= _KEPT_ROWS:
            with self._lock:
                self._kept[namespace] = familiar
                if len(self._kept) > _KEPT_NAMESPACES:
                    del self._kept[next(iter(self._kept))]
