"""Readers that save round trips to the store."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

from graphmem.model.rows import EpisodeRow, TokensRow
from graphmem.retrieval.closeup import wanted
from graphmem.retrieval.pool import Pool
from graphmem.retrieval.probe import Probe
from graphmem.retrieval.recent import Recent
from graphmem.retrieval.sweep import Details
from graphmem.store.protocol import Query, Reader, Select, having


class Trips:
    """A reader that makes no trip for nothing, and fetches no passage's details and no episode twice."""

    def __init__(self, reader: Reader, recent: Recent | None) -> None:
        self.reader, self._recent = reader, recent
        self.details: dict[int, bytes] = {}
        self.episodes: dict[str, EpisodeRow] = {}

    def read(
        self, queries: Sequence[Query[Any]], passages: Sequence[int] = (), episodes: Sequence[str] = ()
    ) -> list[list[Any]]:
        """The answers to `queries`. On the way it fills `details` and `episodes`."""
        if self._recent:
            self.details |= self._recent.details.found(passages)
            self.episodes |= self._recent.episodes.found(episodes)
        every: list[Query[Any]] = [
            having(TokensRow, "seq", [seq for seq in passages if seq not in self.details]),
            having(EpisodeRow, "id", [id for id in episodes if id not in self.episodes]),
            *queries,
        ]
        needed = [not isinstance(query, Select) or bool(query.keys) for query in every]
        answers = iter(self.reader.read(*compress(every, needed)) if any(needed) else ())
        tokens, rows, *rest = (next(answers) if is_needed else [] for is_needed in needed)
        self.details.update(tokens)
        self.episodes.update((row.id, row) for row in rows)
        if self._recent:
            self._recent.keep(dict(tokens), rows)
        return rest

    def details_of(self, pool: Pool, probe: Probe) -> Details:
        self.read([], wanted(pool, probe))
        return self.details


class Carrier:
    """A `Reader` that takes some queries along on its first trip."""

    def __init__(self, trips: Trips, queries: Sequence[Query[Any]]) -> None:
        self._trips = trips
        self._waiting = queries
        self._answers: list[list[Any]] = []

    def read(self, *queries: Query[Any]) -> Any:
        answers = self._trips.read([*queries, *self._waiting])
        self._answers += answers[len(queries) :]
        self._waiting = ()
        return tuple(answers[: len(queries)])

    def count(self, *selects: Select[Any]) -> tuple[int, ...]:
        return self._trips.reader.count(*selects)

    def answers(self) -> list[list[Any]]:
        """The answers to the queries taken along. If nobody has read, they make the trip alone."""
        if self._waiting:
            self.read()
        return self._answers
