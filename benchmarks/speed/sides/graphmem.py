"""graphmem with its defaults."""

from contextlib import closing
from typing import Any

from benchmarks.speed.sides import LIMIT
from graphmem import Memory
from graphmem.language.embedding import Embedder
from graphmem.language.models import load_embedder


class Side:
    def __init__(self, location: str, namespace: str, embedder: Embedder | None = None) -> None:
        store = location if "://" in location else f"{location}/memory.db"
        self._memory, self._embedder = Memory(store, namespace=namespace, embedder=embedder), embedder

    def write(self, turn: dict[str, Any]) -> None:
        self._memory.observe(**turn)

    def fill(self, turns: list[dict[str, Any]]) -> None:
        self._memory.observe_many(turns)

    def copy(self, place: list[str]) -> None:
        """Fill it from another store, which spares reading and embedding the turns again."""
        from graphmem import copy_memory  # Loaded on demand, so a timed start does not pay for it.

        with closing(Side(*place)) as source:
            copy_memory(source._memory, self._memory)

    def recall(self, question: str) -> list[str]:
        return [hit.item.text for hit in self._memory.recall(question, limit=LIMIT).episodes]

    def clear(self, _: list[dict[str, Any]]) -> None:
        self._memory.clear()

    def embed(self, text: str) -> None:
        load_embedder(self._embedder).embed([text])

    def close(self) -> None:
        self._memory.close()
