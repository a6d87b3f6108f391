"""Memories of any size, built once and kept. Up to 10,000 episodes they are real turns, and then filler."""

import sys
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.recall.sets import Question, Sample, locomo, longmemeval
from benchmarks.speed.filler import Filler, embedded
from graphmem import Memory
from graphmem.model.rows import EpisodeRow, NameRow, NamespaceRow, Row
from graphmem.model.time import micros
from graphmem.store.opening import open_store
from graphmem.store.protocol import Select, Store, header_of
from graphmem.store.tables import KEYS

REAL = 10_000
"""So many turns go through `observe_many`: LoCoMo's, and then the user's in LongMemEval."""

_BATCH = 1_000


def namespace_of(size: int) -> str:
    return f"recall-{size}"


class BigMemories:
    """Builds each memory on first use, in `folder` or on a server."""

    def __init__(self, data: Path, folder: Path) -> None:
        self._data, self._folder = data, folder

    def questions(self, count: int) -> list[Question]:
        """Three of LoCoMo's, about the turns that every memory has, to one of LongMemEval's."""
        named = [question for sample in self._conversations[:2] for question in sample.questions]
        personal = [question for sample in self._chats for question in sample.questions][: count // 4]
        wanted = count - len(personal)
        chosen = [*named[:: max(len(named) // wanted, 1)][:wanted], *personal]
        return sorted(chosen, key=lambda question: question.text[::-1])

    def file(self, size: int) -> Path:
        """A SQLite memory of `size` episodes."""
        path = self._folder / f"{size}.db"
        if not path.exists():
            partial = path.with_suffix(".partial")
            if size <= REAL:
                print(f"Observing {size:,} turns", file=sys.stderr, flush=True)
                with Memory(partial, namespace=namespace_of(size)) as memory:
                    memory.observe_many(islice(self._turns(), size))
            else:
                with closing(open_store(partial, None, None)) as store:
                    self._fill(store, size, 20 * _BATCH)
            partial.rename(path)
        return path

    def on_server(self, uri: str, size: int, *, again: bool = False) -> None:
        """Give a server the same memory, unless it has it."""
        if again:
            with Memory(uri, namespace=namespace_of(size)) as memory:
                memory.clear()
        with closing(open_store(uri, None, None)) as store:
            self._fill(store, size, _BATCH)

    def _fill(self, store: Store, size: int, batch: int) -> None:
        """Copy the real turns' rows, and add filler. It carries on where an earlier run stopped."""
        name, real = namespace_of(size), min(size, REAL)

        def put(rows: list[Row]) -> None:
            store.update(name, lambda transaction: transaction.write(rows))

        (episodes,) = store.view(name, lambda reader: reader.count(Select(EpisodeRow)))
        header = store.view(name, header_of)
        if episodes == size and header.embedder:
            return
        print(f"Writing {size:,} episodes to {store.location}", file=sys.stderr, flush=True)
        with closing(open_store(self.file(real), None, None)) as source:
            (first,), *tables = source.view(
                namespace_of(real), lambda reader: reader.read(*map(Select, KEYS))
            )
        if episodes <= real:
            # The header names the embedder, and comes last to show that the copy is whole.
            for rows in ([NamespaceRow()], *tables, [first]):
                for start in range(0, len(rows), batch):
                    put(rows[start : start + batch])
            episodes, header = real, first
        if size > real:
            names = {row.key for rows in tables for row in rows if isinstance(row, NameRow)}
            for rows in self._filler(names).batches(header, range(episodes - real, size - real, batch)):
                put(rows)

    def _filler(self, names: set[str]) -> Filler:
        said = [(turn["text"], micros(turn["at"])) for turn in self._turns()]
        pairs = [sorted({turn["speaker"] for turn in sample.observations}) for sample in self._conversations]
        return Filler(embedded(said, self._folder / "sentences.pickle"), list(map(tuple, pairs)), names)

    def _turns(self) -> Iterator[dict[str, Any]]:
        seen = set()
        for sample in (*self._conversations, *self._chats):
            for turn in sample.observations:
                if turn.get("role", "user") == "user" and turn["text"] not in seen:
                    seen.add(turn["text"])
                    yield turn | {key: f"{sample.name}/{turn[key]}" for key in ("id", "session")}

    @cached_property
    def _conversations(self) -> list[Sample]:
        return list(locomo(self._data))

    @cached_property
    def _chats(self) -> list[Sample]:
        return list(longmemeval(self._data))
