"""Rows that recent recalls fetched from a server. They do not change until the namespace's epoch does."""

from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from graphmem.model.rows import EpisodeRow

K = TypeVar("K")
V = TypeVar("V")

_BYTES = 4_000_000
_ROW = 200
"""What a row takes besides its text."""


class Shelf(Generic[K, V]):
    """Keeps what was lately used, in two generations of `room` bytes. A race loses a row at worst."""

    def __init__(self, room: int) -> None:
        self._room, self._used = room, 0
        self._young: dict[K, tuple[V, int]] = {}
        self._old: dict[K, tuple[V, int]] = {}

    def found(self, keys: Iterable[K]) -> dict[K, V]:
        found = {}
        for key in keys:
            if kept := self._young.get(key):
                found[key] = kept[0]
            elif kept := self._old.get(key):
                found[key] = kept[0]
                self.put(key, *kept)
        return found

    def put(self, key: K, value: V, size: int) -> None:
        if size > self._room:
            return
        if self._used + size > self._room:
            self._old, self._young, self._used = self._young, {}, 0
        self._young[key] = value, size
        self._used += size


class Recent:
    """Passages' details by number, and episodes by id."""

    def __init__(self) -> None:
        self.details = Shelf[int, bytes](_BYTES)
        self.episodes = Shelf[str, EpisodeRow](_BYTES // 4)

    def keep(self, details: Mapping[int, bytes], episodes: Iterable[EpisodeRow]) -> None:
        for seq, detail in details.items():
            self.details.put(seq, detail, _ROW + len(detail))
        for row in episodes:
            self.episodes.put(row.id, row, _ROW + len(row.text) + len(row.metadata))
