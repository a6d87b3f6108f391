"""The memory as extractors see it: what is stored, and on top of it the batch that is being read."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from graphmem.extraction.protocol import Edge, Referent
from graphmem.extraction.vocabulary import Vocabulary
from graphmem.language.names import USER, name_key
from graphmem.ledger.definitions import rules_of, with_packs
from graphmem.ledger.entries import Entry
from graphmem.ledger.familiar import RECENT, Familiar, Place, last_mentions
from graphmem.ledger.names import Names, keys_of
from graphmem.ledger.outlook import Outlook
from graphmem.model.rows import ClaimRow, EpisodeRow, FactRow, MentionRow, NameRow, NamespaceRow
from graphmem.model.time import FOREVER
from graphmem.store.protocol import Reader
from graphmem.timeline.rules import Rules


class BatchContext:
    """Implements `Context` for each episode of a batch in turn. It reads the store only when asked."""

    def __init__(
        self, reader: Reader, vocabulary: Vocabulary, episodes: Iterable[EpisodeRow], familiar: Familiar
    ) -> None:
        self.vocabulary = vocabulary
        self._reader = reader
        self._familiar = familiar
        self._refreshed = False
        self._names = Names(reader, familiar.names)
        # An episode that is being read again must not lean on its own old reading.
        self._hidden = {episode.id for episode in episodes}
        self._unabsorbed: list[MentionRow] = []
        self._finished = 0
        self._sessions: dict[str, list[MentionRow]] = {}
        self._claims: list[ClaimRow] = []
        self._resolved: list[ClaimRow] = []
        self._taken_for: dict[str, str] = {}
        self._states: dict[str, Outlook] = {}

    def begin(self, episode: EpisodeRow) -> None:
        self._episode = episode
        self._place = Place(episode.session, episode.said)
        self._asked = {name_key(episode.speaker or USER)}
        self._as_asked: dict[str, str] = {}

    def finish(self, entry: Entry) -> None:
        """Let later episodes of the batch see what this one says."""
        self._finished += 1
        # An episode that is not stored yet will be numbered and dated after all that are.
        episode, after_all = entry.episode, FOREVER + self._finished
        seq, recorded = (episode.seq, episode.recorded) if episode.seq else (after_all, after_all)
        self._unabsorbed += entry.mentions
        self._sessions.setdefault(episode.session, []).extend(m._replace(seq=seq) for m in entry.mentions)
        self._claims += [c._replace(recorded=recorded) for c in entry.claims if c.kind != "happened"]

    def as_written(self, name: str) -> str:
        """The episode's own spelling of a name that `known` expanded, so that an alias can be undone."""
        return self._as_asked.get(name, name)

    def known(self, names: Collection[str]) -> Mapping[str, Referent]:
        keys = {name: name_key(name) for name in names}
        self._asked.update(keys.values())
        self._catch_up(self._asked)
        found = {}
        for name, row in zip(keys, self._entities(keys.values()), strict=True):
            if row:
                found[name] = Referent(row.name, row.type, row.nouns)
                if row.key != keys[name] and row.key not in name_key(self._episode.text):
                    self._as_asked[row.name] = name
        return found

    def edges(self, name: str) -> Sequence[Edge]:
        key = name_key(name)
        self._catch_up([] if self._refreshed and key in self._familiar.names else [key])
        (own,) = self._entities([key])
        if own is None:
            return []
        facts, said = self._states_of(own.key), self._episode.said
        rows = self._names.rows({fact.subject for fact in facts} | {fact.object for fact in facts})
        # A speaker may have hundreds, and from one episode to the next nearly all stay as they are.
        shown = self._familiar.shown.get(own.key, {})
        edges = self._familiar.shown[own.key] = {}
        for fact in facts:
            makings = fact, rows[fact.subject], rows[fact.object], fact.holds_from <= said < fact.holds_to
            if (last := shown.get(fact.id)) and last[0] == makings:
                edges[fact.id] = last
            elif edge := self._edge(own.key, *makings):
                edges[fact.id] = makings, edge
        return [edge for _, edge in edges.values()]

    def recent(self) -> Sequence[Referent]:
        self._catch_up(self._asked)
        session, said = self._place
        stored = (m for m in self._familiar.mentions(session) if m.episode not in self._hidden)
        mentions = [m for m in (*stored, *self._sessions.get(session, [])[-2 * RECENT :]) if m.said <= said]
        mentions = [mention for mention in last_mentions(mentions) if mention.place >= 0][:RECENT]
        return [
            Referent(row.name, row.type or m.type, tuple(sorted({*row.nouns, *m.nouns})), m.episode)
            for m, row in zip(mentions, self._entities([m.key for m in mentions]), strict=True)
            if row
        ]

    def _edge(
        self, own: str, fact: FactRow, s: NameRow | None, o: NameRow | None, current: bool
    ) -> Edge | None:
        if fact.subject != own and self._rules[fact.relation].symmetric:
            s, o = o, s
        if s is None or o is None:
            return None
        subject, object = (Referent(end.name, end.type, end.nouns, fact.episodes[0]) for end in (s, o))
        return Edge(subject, fact.relation, object, current)

    def _catch_up(self, keys: Collection[str]) -> None:
        """Fetch what is stored about some names, and count in the episodes that were finished."""
        fetch = self._familiar.fetch if self._refreshed else self._familiar.refresh
        fetch(self._reader, self._place, {*keys, *keys_of(self._unabsorbed)})
        self._refreshed = True
        if not self._unabsorbed:
            return
        self._names.absorb(self._unabsorbed)
        self._unabsorbed = []
        entity, taken = self._names.entity, self._taken_for
        if any(key in taken and taken[key] != entity(key) for key in self._names.settle()):
            self._resolved, self._states = [], {}
        for claim in self._claims[len(self._resolved) :]:
            keys = claim.subject, claim.object, claim.replaces
            subject, object, replaces = entities = [entity(key) for key in keys]
            taken.update(zip(keys, entities, strict=True))
            self._resolved.append(claim._replace(subject=subject, object=object, replaces=replaces))

    def _entities(self, keys: Collection[str]) -> list[NameRow | None]:
        names = self._names.rows(keys)
        entities = self._names.rows({row.entity for row in names.values() if row and row.entity})
        return [entities.get(row.entity) if (row := names[key]) else None for key in keys]

    @cached_property
    def _rules(self) -> Rules:
        return rules_of(with_packs(self._familiar.header or NamespaceRow(), self.vocabulary))

    def _states_of(self, entity: str) -> list[FactRow]:
        if entity not in self._states:
            self._states[entity] = Outlook(entity, self._stored_states(entity), self._rules)
        return self._states[entity].after(self._resolved)

    def _stored_states(self, entity: str) -> Iterable[FactRow]:
        familiar = self._familiar
        if entity not in familiar.states and (row := familiar.names[entity]) and row.canonical:
            familiar.fetch_around(self._reader, self._place, entity, self._asked)
        for fact in familiar.states.get(entity, {}).values():
            if fact.episodes[0] not in self._hidden:
                yield fact
            elif episodes := tuple(id for id in fact.episodes if id not in self._hidden):
                yield fact._replace(episodes=episodes)
