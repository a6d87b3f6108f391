"""Whether each episode has the passages that make it searchable, and making them again."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from graphmem.language.terms import words
from graphmem.ledger.desk import Desk
from graphmem.ledger.entries import Entry
from graphmem.ledger.intake import embed
from graphmem.ledger.layouts import FEATURES, PERIOD, TERM, WORD, split_detail
from graphmem.ledger.passages import UNSEARCHED_KINDS
from graphmem.model.rows import EpisodeRow, MentionRow, NamespaceRow, PassageRow, Row, TokensRow
from graphmem.store.protocol import Inspection, Select, having
from graphmem.timeline.statements import grouped

Item = TypeVar("Item")

_PAGE = 500


class Survey:
    """A namespace's passages, held against its episodes. It loads no model, so it takes vectors on trust."""

    def __init__(self, store: Inspection) -> None:
        self.broken: dict[str, str] = {}
        """What is wrong, by episode."""
        self._store = store
        self._by_width: dict[int, list[str]] = {}
        self._seqs: set[int] = set()
        for page in pages(store.scan(EpisodeRow)):
            self._look_at(page)
        # Two widths are in order only during a change of embedder.
        if not store.header.reindexing:
            for ids in sorted(self._by_width.values(), key=len)[:-1]:
                self.broken |= dict.fromkeys(ids, "has a vector of the wrong width")
        self.last_seq = max(self._seqs, default=0)
        self.strays: list[Row] = []
        """The rows that belong to no episode."""
        tables: tuple[Any, ...] = (PassageRow, TokensRow)
        if store.count(*map(Select, tables)) != (len(self._seqs),) * 2 or self.broken:
            self.strays = [row for table in tables for row in store.scan(table) if row.seq not in self._seqs]

    def findings(self) -> list[str]:
        return [
            *(f"episode {id} {flaw}" for id, flaw in self.broken.items()),
            *dict.fromkeys(f"passage {row[0]} belongs to no episode" for row in self.strays),
        ]

    def _look_at(self, episodes: Sequence[EpisodeRow]) -> None:
        (passages,) = self._store.read(having(PassageRow, "episode", [episode.id for episode in episodes]))
        (tokens,) = self._store.read(having(TokensRow, "seq", [passage.seq for passage in passages]))
        self._seqs.update(passage.seq for passage in passages)
        by_episode, details = grouped(passages, lambda p: [p.episode]), {t.seq: t.tokens for t in tokens}
        for episode in episodes:
            own = sorted(by_episode.get(episode.id, ()), key=lambda passage: passage.seq)
            try:
                flaw = _flaw(episode, own, details)
            except (KeyError, TypeError, ValueError, struct.error):
                flaw = "has an unreadable passage"
            if flaw:
                self.broken[episode.id] = flaw
            else:
                for width in {len(passage.vector) for passage in own}:
                    self._by_width.setdefault(width, []).append(episode.id)


def _flaw(episode: EpisodeRow, passages: Sequence[PassageRow], details: Mapping[int, bytes]) -> str | None:
    if episode.kind in UNSEARCHED_KINDS:
        return "should have no passage" if passages else None
    covered = 0
    for passage in passages:
        (features,) = np.frombuffer(passage.features, FEATURES)
        start, end = int(features["start"]), int(features["end"])
        if episode.text[covered:start].strip():
            break
        held = passage.episode_seq, passage.said, passage.recorded
        if held != (episode.seq, episode.said, episode.recorded) or not covered <= start <= end:
            return "has a passage that is not its own"
        listed, periods, _ = split_detail(details[passage.seq])
        np.frombuffer(periods, PERIOD)
        in_order = np.frombuffer(listed, WORD)["term"].tolist()
        terms = {term for term, count in np.frombuffer(passage.terms, TERM).tolist() if count}
        said = {word.term for word in words(episode.text[start:end])}
        if not (said <= terms == set(in_order) and len(in_order) == features["length"]):
            return "is indexed under other words than it has"
        if not (isinstance(passage.vector, bytes) and passage.vector):
            return "has a passage without a vector"
        covered = end
    return "is not searchable in full" if not passages or episode.text[covered:].strip() else None


def cut_again(desk: Desk, store: Inspection, ids: Sequence[str], header: NamespaceRow) -> NamespaceRow:
    """Give episodes new passages in place of theirs. It returns the header with their numbers counted."""
    seq = header.seq
    for page in pages(iter(ids)):
        episodes, mentions, old = store.read(
            having(EpisodeRow, "id", page),
            having(MentionRow, "episode", page),
            having(PassageRow, "episode", page),
        )
        named = grouped(mentions, lambda mention: [mention.episode])
        entries = [Entry(episode, mentions=named.get(episode.id, [])) for episode in episodes]
        embed(desk, entries)
        put: list[Row] = []
        for passage, tokens in (pair for entry in entries for pair in entry.passages):
            seq += 1
            put += [passage._replace(seq=seq), tokens._replace(seq=seq)]
        store.write(put, [*old, *(TokensRow(passage.seq, b"") for passage in old)])
    return header._replace(seq=seq)


def pages(items: Iterator[Item]) -> Iterator[list[Item]]:
    while page := list(islice(items, _PAGE)):
        yield page
