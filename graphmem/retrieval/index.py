"""A namespace's passages as arrays in the process. A passage's place in them is its *position*."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any

import numpy as np
import simsimd
from numpy.typing import NDArray

from graphmem.ledger.layouts import FEATURES, TERM, Records, Trait
from graphmem.model.rows import PassageRow
from graphmem.retrieval.postings import LARGEST, Positions, Postings, Terms

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

NONE = -1
HOUR = 3_600_000_000
DAY = 24 * HOUR

_PAUSE = HOUR
"""Without a session, a longer silence than this starts another conversation."""
_BATCH = 2_000


@dataclass(frozen=True)
class Snapshot:
    """The first `size` passages of an index. Later appends do not disturb it."""

    size: int = 0
    columns: dict[str, Records] = field(default_factory=dict)
    postings: Postings = field(default_factory=Postings)
    heads: dict[str, int] = field(default_factory=dict)
    """The position of each episode's first passage."""
    titled: bool = False
    """Whether any passage has a title."""
    total_length: int = 0
    total_vector: NDArray[np.int64] = field(default_factory=lambda: np.zeros((), np.int64))
    _shown: dict[frozenset[str], Mask] = field(default_factory=dict)

    def __getitem__(self, column: str) -> Records:
        return self.columns[column]

    def head(self, episode: str) -> int:
        """The position of an episode's first passage, or NONE."""
        position = self.heads.get(episode, NONE)
        return position if position < self.size else NONE

    def shown(self, hidden: frozenset[str]) -> Mask:
        """The passages of all episodes but the hidden ones."""
        if (mask := self._shown.get(hidden)) is None:
            # The one to spare is where NONE points.
            heads = np.ones(self.size + 1, bool)
            heads[np.array([self.head(episode) for episode in hidden], np.intp)] = False
            if len(self._shown) > 3:
                self._shown.clear()
            mask = self._shown[hidden] = heads[self["head"]]
        return mask

    def step(self, positions: Positions, link: str) -> Positions:
        """The passages "before" or "after" these in their conversations, or NONE."""
        linked = self.columns[link][positions]
        return np.where((positions == NONE) | (linked >= self.size), NONE, linked)

    def rarity(self, terms: Terms) -> Floats:
        """BM25's inverse document frequency."""
        frequencies = self.postings.frequencies(terms)
        return np.log1p((np.maximum(self.size - frequencies, 0) + 0.5) / (frequencies + 0.5))


class Index:
    """Grows by `extend`, one thread at a time. Any thread may search a `snapshot`."""

    def __init__(self) -> None:
        self.snapshot = Snapshot()
        self._buffers: dict[str, Records] = {}
        self._tails: dict[int, int] = {}

    def extend(self, rows: Iterable[PassageRow], expected: int = 0) -> None:
        """Add passages, which come in the order of their numbers. `expected` makes room for so many more."""
        old, rows = self.snapshot, iter(rows)
        size, postings, total_vector = old.size, old.postings, old.total_vector
        waiting: list[tuple[Records, NDArray[np.uint32]]] = []
        while batch := list(islice(rows, _BATCH)):
            table: Any = PassageRow._make(zip(*batch, strict=True))
            added = _columns(table) | {
                "head": np.array(list(map(old.heads.setdefault, table.episode, count(size))), np.int32)
            }
            for name, values in added.items():
                self._append(name, values, size, old.size + expected)
            total_vector = total_vector + added["vector"].sum(axis=0, dtype=np.int32).astype(np.int64)
            sizes = np.array(list(map(len, table.terms))) // TERM.itemsize
            owners = np.arange(size, size + len(batch), dtype=np.uint32).repeat(sizes)
            waiting.append((np.frombuffer(b"".join(table.terms), TERM), owners))
            size += len(batch)
            if sum(len(owners) for _, owners in waiting) >= LARGEST:
                postings, waiting = _with(postings, waiting), []
        if size == old.size:
            return
        columns = {name: buffer[:size] for name, buffer in self._buffers.items()}
        self._link(columns, old.size)
        self.snapshot = Snapshot(
            size,
            columns,
            _with(postings, waiting),
            old.heads,
            old.titled or bool(columns["features"]["title"][old.size :].any()),
            old.total_length + int(columns["length"][old.size :].sum()),
            total_vector,
        )

    def _append(self, name: str, values: Records, used: int, expected: int) -> None:
        buffer, size = self._buffers.get(name, values[:0]), used + len(values)
        if size > len(buffer):
            # Room that is not yet written to takes no memory.
            grown = np.empty((2 * max(size, expected), *values.shape[1:]), values.dtype)
            grown[:used] = buffer[:used]
            buffer = self._buffers[name] = grown
        buffer[used:size] = values

    def _link(self, columns: dict[str, Records], first_new: int) -> None:
        """Chain each thread's passages in the order in which they were said, whatever their arrival."""
        threads, said, arrival = columns["features"]["thread"], columns["said"], columns["episode_seq"]

        def in_order(positions: Positions) -> Positions:
            return positions[np.lexsort((positions, arrival[positions], said[positions], threads[positions]))]

        touched = set(threads[first_new:].tolist())  # np.unique would import numpy.ma, and slow a start.
        tails = np.array([self._tails[thread] for thread in touched if thread in self._tails], np.intp)
        chain = in_order(np.concatenate([tails, np.arange(first_new, len(said))]))
        same = threads[chain[1:]] == threads[chain[:-1]]
        if len(late := chain[1:][same & (chain[1:] < first_new)]):
            chain = in_order(np.union1d(chain, np.flatnonzero(np.isin(threads, threads[late]))))
            same = threads[chain[1:]] == threads[chain[:-1]]
            columns["before"][chain[np.isin(threads[chain], threads[late])]] = NONE

        earlier, later = chain[:-1], chain[1:]
        traits = columns["traits"][earlier] | columns["traits"][later]
        # Without a session, a titled text stands alone.
        close = (said[later] - said[earlier] <= _PAUSE) & (traits & Trait.TITLED.value == 0)
        one_episode = columns["head"][earlier] == columns["head"][later]
        talk = (close | (traits & Trait.SESSION.value > 0)) & (traits & Trait.CALL.value == 0)
        linked = same & (one_episode | talk)
        columns["after"][chain] = np.append(np.where(linked, later, NONE), NONE)
        columns["before"][later[linked]] = earlier[linked]
        last = chain[np.append(~same, True)]
        self._tails.update(zip(threads[last].tolist(), last.tolist(), strict=True))


def _with(postings: Postings, added: Sequence[tuple[Records, NDArray[np.uint32]]]) -> Postings:
    """The postings with some more arrays of terms, each with the passage of every term."""
    if not added:
        return postings
    terms, counts = (np.concatenate([entries[name] for entries, _ in added]) for name in ("term", "count"))
    return postings.extended(terms, np.concatenate([owners for _, owners in added]), counts)


def _columns(table: Any) -> dict[str, Records]:
    """The arrays for a `PassageRow` in which each field is a whole column."""
    features = np.frombuffer(b"".join(table.features), FEATURES)
    vectors = np.frombuffer(b"".join(table.vector), np.int8).reshape(len(features), -1)
    unlinked = np.full(len(features), NONE, np.int32)
    return {
        **{
            name: np.array(getattr(table, name), np.int64)
            for name in ("seq", "episode_seq", "said", "recorded")
        },
        "episode": np.array(table.episode, object),
        "features": features,
        # Whole-namespace scans read these, so each gets an array of its own.
        **{name: features[name] for name in ("length", "traits", "speaks_from", "speaks_to")},
        "vector": vectors,
        "norm": np.sqrt(np.maximum(np.asarray(simsimd.dot(vectors, vectors)).reshape(-1), 1)),
        "signs": np.packbits(vectors > 0, axis=1),
        "before": unlinked,
        "after": unlinked,
    }
