"""The one write path. Under the lock: resolve names, derive the touched timelines, write the difference."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from graphmem.language.names import name_key
from graphmem.ledger.definitions import changed_relations, rules_of, with_packs
from graphmem.ledger.desk import Desk
from graphmem.ledger.entries import PENDING, Entry
from graphmem.ledger.names import Names, name_selects
from graphmem.ledger.shortcuts import Foreseen, take_short_cuts
from graphmem.ledger.timelines import load_timelines, named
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
from graphmem.store.protocol import Lead, Transaction, having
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
        self.foreseen: Foreseen | None = None
        self.episodes: dict[str, EpisodeRow] = {}
        """The added episodes, as stored."""
        self._put: list[Row] = []
        self._drop: list[Row] = []
        self._new_claims: list[ClaimRow] = []
        self._old_claims: list[ClaimRow] = []
        self._new_mentions: list[MentionRow] = []
        self._old_mentions: list[MentionRow] = []
        self._namesakes: set[MentionRow] = set()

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
        own = having(MentionRow, "episode", ids)
        names = name_selects((), Lead(own, "key"), Lead(own, "shorts"))
        found: Any = self._transaction.read(
            own,
            having(MentionRow, "key", (), Lead(own, "key")),
            *(having(table, "episode", ids) for table in (ClaimRow, LinkRow, PassageRow)),
            *names,
        )
        mentions, namesakes, claims, links, passages, *rows = found
        self.names.take(names, rows)
        self._namesakes.update(namesakes)
        self._old_claims += claims
        self._old_mentions += [mention for mention in mentions if mention.borrowed or not keep_names]
        self._drop += [*links, *passages, *(TokensRow(passage.seq, b"") for passage in passages)]
        self.header = self.header._replace(epoch=self.header.epoch + 1)

    def commit(self) -> Outcome:
        self._settle_names()
        changes = self.names.changes()
        self._put += [new for _, new in changes if new]
        self._drop += [old for old, new in changes if old and not new]
        if changes and self.header == self._base:
            # Whoever keeps names or facts in memory tells by the header whether they still hold.
            self.header = self.header._replace(seq=self.header.seq + 1)
        both = [(old, new) for old, new in changes if old and new]
        moved = {new.key for old, new in both if old.mentioned and old.entity != new.entity}
        respelled = {new.key: new.name for old, new in both if old.canonical and old.name != new.name}
        misspelled = self._follow_names(moved, respelled) if moved or respelled else []
        entity = self.names.entity
        self.names.load(name_key(name) for claim in self._new_claims for name in _names_in(claim))
        claims = [_resolved(claim, self.names) for claim in self._new_claims]
        before, after = self._derive(claims)
        if respelled:
            untouched = {fact.id: fact for fact in misspelled if fact.id not in before}
            before |= untouched
            after = {id: _respelled(fact, respelled) for id, fact in (after | untouched).items()}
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
        gone = set(self._old_mentions)
        left = grouped(self._namesakes - gone, lambda mention: [mention.key])
        for key in sorted({mention.key for mention in gone}):
            self.names.recount(key, left.get(key, []))
        self.names.absorb(self._new_mentions)
        self.names.settle()

    def _follow_names(self, moved: set[str], respelled: Collection[str]) -> list[FactRow]:
        """Write again the mentions and claims of names that now stand for another entity.

        It returns the stored facts of the entities that are spelled otherwise now, read in the same trip.
        """
        of_moved = having(MentionRow, "key", moved)
        beside = having(MentionRow, "episode", (), Lead(of_moved, "episode"))
        names = name_selects((), Lead(beside, "key"))
        found: Any = self._transaction.read(
            of_moved,
            beside,
            having(ClaimRow, "episode", (), Lead(of_moved, "episode")),
            *(having(FactRow, end, respelled) for end in ("subject", "object")),
            *names,
        )
        mentions, _, claims, leaving, arriving, *rows = found
        self.names.take(names, rows)
        gone, removed = set(self._old_mentions), {claim.id for claim in self._old_claims}
        claims = [c for c in claims if c.id not in removed and moved & set(map(name_key, _names_in(c)))]
        self._new_mentions += [mention for mention in mentions if mention not in gone]
        self._old_claims += claims
        self._new_claims += claims
        return [*leaving, *arriving]

    def _derive(self, new: list[ClaimRow]) -> tuple[dict[str, FactRow], dict[str, FactRow]]:
        transaction, rules = self._transaction, rules_of(self.header)
        seeds: list[ClaimRow | FactRow] = [*self._old_claims]
        if self._base.seq and (relations := changed_relations(self._base, self.header)):
            seeds += transaction.read(having(FactRow, "relation", relations))[0]
        before: list[FactRow] = []
        after: list[FactRow] = []
        if not seeds and all(claim.recorded > self._base.recorded for claim in new):
            before, after, new = take_short_cuts(transaction, rules, new, self.foreseen)
        if seeds or new:
            claims, stored = load_timelines(transaction, rules, [*seeds, *new], with_facts=True)
            for claim in self._old_claims:
                claims.pop(claim.id, None)
            before += stored.values()
            after += derive((claims | {claim.id: claim for claim in new}).values(), rules)
        return {f.id: f for f in before}, {f.id: f for f in named(self.names, after, before)}


def _respelled(fact: FactRow, names: Mapping[str, str]) -> FactRow:
    return fact._replace(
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
