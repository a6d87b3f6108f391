"""The one write path. Under the lock: resolve names, derive the touched timelines, write the difference."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from graphmem.language.names import name_key
from graphmem.ledger.definitions import changed_relations, rules_of, with_packs
from graphmem.ledger.desk import Desk
from graphmem.ledger.entries import PENDING, Entry
from graphmem.ledger.names import Names, keys_of
from graphmem.ledger.timelines import load_timelines, try_append
from graphmem.model.rows import (
    ClaimRow,
    EpisodeRow,
    FactRow,
    LinkRow,
    MentionRow,
    NamespaceRow,
    PassageRow,
    Row,
    TokensRow,
)
from graphmem.model.time import ALWAYS, micros
from graphmem.store.protocol import Transaction, having
from graphmem.timeline.derive import derive
from graphmem.timeline.statements import grouped


class Outcome(NamedTuple):
    """The touched facts before and after a revision, by id, and the rows that it dropped."""

    before: dict[str, FactRow]
    after: dict[str, FactRow]
    dropped: list[Row]

    def then(self, later: "Outcome") -> "Outcome":
        """Two revisions as one."""
        untouched = {id: fact for id, fact in later.before.items() if id not in self.after}
        kept = {id: fact for id, fact in self.after.items() if id not in later.before}
        return Outcome(untouched | self.before, kept | later.after, self.dropped + later.dropped)


class Revision:
    """Changes to a namespace, gathered and then committed as one write."""

    def __init__(self, desk: Desk, transaction: Transaction, header: NamespaceRow | None = None) -> None:
        self._desk = desk
        self._transaction = transaction
        self._base = header or transaction.header
        self.header = with_packs(self._base, desk.vocabulary)
        self.names = Names(transaction)
        self.episodes: dict[str, EpisodeRow] = {}
        """The added episodes, as stored."""
        self._put: list[Row] = []
        self._drop: list[Row] = []
        self._new_claims: list[ClaimRow] = []
        self._old_claims: list[ClaimRow] = []
        self._new_mentions: list[MentionRow] = []
        self._old_mentions: list[MentionRow] = []

    def add(self, entry: Entry) -> None:
        """Store an entry. A new episode is numbered and dated; one that was read again keeps both."""
        header, episode = self.header, entry.episode
        seq, recorded = header.seq, header.recorded
        if episode.recorded == ALWAYS:
            seq, recorded = seq + 1, max(micros(self._desk.clock.read()), recorded + 1)
            episode = episode._replace(seq=seq, recorded=recorded)
        episode = episode._replace(generation=PENDING if entry.pending else header.generation)
        self._put += [episode, *(LinkRow(episode.id, source) for source in sorted(entry.sources))]
        for passage, tokens in entry.passages:
            seq += 1
            self._put.append(passage._replace(seq=seq, episode_seq=episode.seq, recorded=episode.recorded))
            self._put.append(tokens._replace(seq=seq))
        self._new_claims += [claim._replace(recorded=episode.recorded) for claim in entry.claims]
        self._new_mentions += [mention._replace(seq=episode.seq) for mention in entry.mentions]
        embedder = header.embedder or self._desk.embedder.name
        self.header = header._replace(seq=seq, recorded=recorded, embedder=embedder)
        self.episodes[episode.id] = episode

    def erase(self, episodes: Collection[EpisodeRow]) -> None:
        """Remove episodes, and all that was read out of them."""
        self.unread([episode.id for episode in episodes])
        self._drop += episodes

    def unread(self, ids: Collection[str], *, keep_names: bool = False) -> None:
        """Remove what was read out of episodes. `keep_names` spares the names that they spell out."""
        if not ids:
            return
        tables = (ClaimRow, MentionRow, LinkRow, PassageRow)
        found: Any = self._transaction.read(*(having(table, "episode", ids) for table in tables))
        claims, mentions, links, passages = found
        self._old_claims += claims
        self._old_mentions += [mention for mention in mentions if mention.borrowed or not keep_names]
        self._drop += [*links, *passages, *(TokensRow(passage.seq, b"") for passage in passages)]
        self.header = self.header._replace(epoch=self.header.epoch + 1)

    def commit(self) -> Outcome:
        self._settle_names()
        changes = self.names.changes()
        self._put += [new for _, new in changes if new]
        self._drop += [old for old, new in changes if old and not new]
        self._move(
            [new.key for old, new in changes if old and new and old.mentioned and old.entity != new.entity]
        )
        entity = self.names.entity
        self.names.load(name_key(name) for claim in self._new_claims for name in _names_in(claim))
        claims = [_resolved(claim, self.names) for claim in self._new_claims]
        before, after = self._derive(claims)
        self._rename(
            [new.key for old, new in changes if old and new and old.canonical and old.name != new.name],
            before,
            after,
        )
        self._drop += [
            *self._old_claims,
            *self._old_mentions,
            *(f for f in before.values() if f.id not in after),
        ]
        self._put += [
            *claims,
            *(mention._replace(entity=entity(mention.key)) for mention in self._new_mentions),
        ]
        self._put += [self.header, *(fact for fact in after.values() if before.get(fact.id) != fact)]
        self._transaction.write(self._put, self._drop)
        return Outcome(before, after, self._drop)

    def _settle_names(self) -> None:
        if self._old_mentions:
            gone = {(mention.episode, mention.key) for mention in self._old_mentions}
            keys = {key for _, key in gone}
            query = self.names.query(keys_of(self._old_mentions))
            rows, mentions = self._transaction.read(query, having(MentionRow, "key", keys))
            self.names.take(query, rows)
            left = grouped((m for m in mentions if (m.episode, m.key) not in gone), lambda m: [m.key])
            for key in sorted(keys):
                self.names.recount(key, left.get(key, []))
        self.names.absorb(self._new_mentions)
        self.names.settle()

    def _move(self, keys: Sequence[str]) -> None:
        """Write again the mentions and claims of names that now stand for another entity."""
        if not keys:
            return
        gone = {(mention.episode, mention.key) for mention in self._old_mentions}
        (stored,) = self._transaction.read(having(MentionRow, "key", keys))
        mentions = [mention for mention in stored if (mention.episode, mention.key) not in gone]
        (claims,) = self._transaction.read(having(ClaimRow, "episode", [m.episode for m in mentions]))
        removed, moving = {claim.id for claim in self._old_claims}, set(keys)
        claims = [c for c in claims if c.id not in removed and moving & set(map(name_key, _names_in(c)))]
        self._new_mentions += mentions
        self._old_claims += claims
        self._new_claims += claims

    def _derive(self, new: list[ClaimRow]) -> tuple[dict[str, FactRow], dict[str, FactRow]]:
        transaction, rules = self._transaction, rules_of(self.header)
        seeds: list[ClaimRow | FactRow] = [*self._old_claims]
        if self._base.seq and (relations := changed_relations(self._base, self.header)):
            seeds += transaction.read(having(FactRow, "relation", relations))[0]
        if not (seeds or new):
            return {}, {}
        is_latest = not seeds and all(claim.recorded > self._base.recorded for claim in new)
        if is_latest and (appended := try_append(transaction, rules, new)):
            before, facts = appended
        else:
            claims, before = load_timelines(transaction, rules, [*seeds, *new], with_facts=True)
            for claim in self._old_claims:
                claims.pop(claim.id, None)
            facts = derive((claims | {claim.id: claim for claim in new}).values(), rules)
        return before, {fact.id: fact for fact in self._named(facts, before.values())}

    def _named(self, facts: Sequence[FactRow], stored: Iterable[FactRow]) -> list[FactRow]:
        names = {k: n for f in stored for k, n in ((f.subject, f.subject_name), (f.object, f.object_name))}
        unnamed = {key for fact in facts for key in (fact.subject, fact.object)} - names.keys()
        self.names.load(unnamed)
        names |= {key: row.name for key in unnamed if (row := self.names.get(key))}
        return [f._replace(subject_name=names[f.subject], object_name=names[f.object]) for f in facts]

    def _rename(self, keys: Sequence[str], before: dict[str, FactRow], after: dict[str, FactRow]) -> None:
        """Carry a new spelling of an entity into its facts."""
        if not keys:
            return
        names = {key: row.name for key in keys if (row := self.names.get(key))}
        for facts in self._transaction.read(
            having(FactRow, "subject", keys), having(FactRow, "object", keys)
        ):
            for fact in facts:
                if fact.id not in before:
                    before[fact.id] = after[fact.id] = fact
        for id, fact in after.items():
            after[id] = fact._replace(
                subject_name=names.get(fact.subject, fact.subject_name),
                object_name=names.get(fact.object, fact.object_name),
            )


def _names_in(claim: ClaimRow) -> list[str]:
    subject, _, *values = claim.written
    return [subject, *filter(None, values)]


def _resolved(claim: ClaimRow, names: Names) -> ClaimRow:
    subject, _, object, replaces = (name_key(name) for name in claim.written)
    return claim._replace(
        subject=names.entity(subject), object=names.entity(object), replaces=names.entity(replaces)
    )
