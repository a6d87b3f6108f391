"""Search among the episodes of one kind, by keyword and by vector, with recall's own index."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmem.language.terms import words
from graphmem.ledger.desk import Desk
from graphmem.ledger.layouts import quantize
from graphmem.ledger.views import require_embedder
from graphmem.model.arguments import read_text
from graphmem.model.rows import EpisodeRow, PassageRow
from graphmem.retrieval.channels import bm25, cosines
from graphmem.retrieval.index import Floats, Index, Snapshot
from graphmem.retrieval.postings import Terms
from graphmem.store.protocol import Reader, having, header_of

LONGEST_TASK = 2000
"""Of a longer task, only the start is searched with."""
RELATED = 0.2
"""Below this likeness, two texts are about different things."""

_KEYWORD_SHARE = 0.3


class Wanted(NamedTuple):
    """A task, ready to be searched with."""

    terms: Terms
    vector: Floats

    @classmethod
    def of(cls, desk: Desk, task: str) -> "Wanted":
        text = read_text(task, "task", empty=True)[:LONGEST_TASK]
        require_embedder(desk.view(header_of), desk.embedder, desk.store.location)
        terms = np.unique(np.array([word.term for word in words(text)], np.uint32))
        return cls(terms, unit(np.asarray(desk.embedder.embed([text], query=True))))


class Catalog:
    """Episodes, and an index of their passages."""

    def __init__(self) -> None:
        self.rows: dict[str, EpisodeRow] = {}
        self._index = Index()

    def absorb(self, rows: Sequence[EpisodeRow], reader: Reader) -> None:
        self.rows.update((row.id, row) for row in rows)
        self._index.extend(passages_of(rows, reader))

    def nearest(self, wanted: Wanted, least: float = RELATED) -> list[tuple[EpisodeRow, float]]:
        """The episodes whose likeness, from 0 to about 1, is `least` or more: best first, then newest."""
        snapshot = self._index.snapshot
        if not snapshot.size:
            return []
        meaning = cosines(snapshot, slice(None), quantize(wanted.vector.astype(np.float32)))[0]
        shared = np.minimum(keyword_share(snapshot, wanted.terms), 1)
        likeness = (meaning + _KEYWORD_SHARE * shared * (1 - meaning)).round(6)
        close = np.flatnonzero(likeness >= least)
        best: dict[str, float] = {}
        for position in close[np.argsort(likeness[close], kind="stable")[::-1]].tolist():
            best.setdefault(snapshot["episode"][position], float(likeness[position]))
        return [(self.rows[id], score) for id, score in best.items()]


def unit(vectors: NDArray[Any]) -> Floats:
    floats = vectors.astype(np.float32)
    scaled: Floats = floats / np.linalg.norm(floats, axis=-1, keepdims=True).clip(1e-9)
    return scaled


def passages_of(rows: Sequence[EpisodeRow], reader: Reader) -> list[PassageRow]:
    """The episodes' passages, in the episodes' order."""
    if not rows:
        return []
    (passages,) = reader.read(having(PassageRow, "episode", [row.id for row in rows]))
    return sorted(passages, key=lambda passage: (passage.episode_seq, passage.seq))


def keyword_share(snapshot: Snapshot, terms: Terms) -> Floats:
    """Each passage's BM25, as a share of what an average passage with all of the terms would get."""
    rarity = snapshot.rarity(terms)
    which, passages, counts = snapshot.postings.entries(terms)
    gains = bm25(snapshot, passages, counts, snapshot.total_length / max(snapshot.size, 1)) * rarity[which]
    share: Floats = np.bincount(passages, gains, snapshot.size) / max(float(rarity.sum()), 1e-9)
    return share
