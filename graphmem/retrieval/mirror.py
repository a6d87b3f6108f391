"""Keeping the index in the process in step with the store, which other processes write too."""

import threading
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from graphmem.ledger.layouts import is_listed
from graphmem.model.rows import NamespaceRow, PassageRow
from graphmem.model.time import FOREVER
from graphmem.retrieval.index import Index, Snapshot
from graphmem.retrieval.recent import Recent
from graphmem.store.protocol import Propose, Query, Reader, Select, header_in

_PAGE = 10_000


class Mirrored(NamedTuple):
    header: NamespaceRow
    snapshot: Snapshot
    proposals: Sequence[PassageRow]
    """What the server puts forward, if it has older passages than the snapshot's."""
    recent: Recent


def listed(rows: Iterable[PassageRow]) -> list[PassageRow]:
    return [row for row in rows if is_listed(row.features)]


class Mirror:
    """One namespace's index, checked against the store's counters on every read."""

    def __init__(self, resident: int | None, check: Callable[[NamespaceRow], None]) -> None:
        self._check = check
        self._resident = resident
        self._lock = threading.Lock()
        self._index, self._recent = Index(), Recent()
        self._epoch = 0
        self._seq = 0
        self._partial = False

    def read(
        self,
        reader: Reader,
        queries: Sequence[Query[Any]],
        proposal: Callable[[], Propose],
        *,
        whole: bool = False,
    ) -> tuple[Mirrored, list[list[Any]]]:
        """Catch up, and answer `queries` in the same round trip. `whole` ends the resident limit."""
        with self._lock:
            if whole and self._resident is not None:
                self._resident = None
                if self._partial:
                    self._restart()
            extra = [proposal()] if self._partial else []
            headers, rows, *answers = reader.read(Select(NamespaceRow), self._next_page(), *queries, *extra)
            header = header_in(headers)
            self._check(header)
            if self._seq and (header.epoch != self._epoch or self._overflows(rows)):
                self._restart()
                (rows,) = reader.read(self._next_page())
            try:
                self._absorb(reader, header, rows)
            except BaseException:
                # An interrupt in a notebook must not leave half a page behind.
                self._restart()
                raise
            proposals = answers.pop() if extra else reader.read(proposal())[0] if self._partial else []
            return Mirrored(header, self._index.snapshot, proposals, self._recent), answers

    def _absorb(self, reader: Reader, header: NamespaceRow, rows: list[PassageRow]) -> None:
        """Take in a page, and any that follow it."""
        if self._overflows(rows):
            rows, self._partial = rows[:-1], True
        if self._resident is not None:
            rows = rows[::-1]
        more = self._resident is None and len(rows) == _PAGE
        (expected,) = reader.count(replace(self._next_page(), order=(), limit=None)) if more else (len(rows),)
        self._epoch = header.epoch
        self._index.extend(chain.from_iterable(map(listed, self._pages(reader, header, rows))), expected)

    def _pages(
        self, reader: Reader, header: NamespaceRow, rows: list[PassageRow]
    ) -> Iterator[list[PassageRow]]:
        # A server may commit between two queries. Rows beyond the header wait for the next read.
        while settled := rows[: bisect_right(rows, header.seq, key=attrgetter("seq"))]:
            yield settled
            self._seq = settled[-1].seq
            if self._resident is not None or len(settled) < _PAGE:
                return
            (rows,) = reader.read(self._next_page())

    def _overflows(self, rows: Sequence[PassageRow]) -> bool:
        return self._resident is not None and len(rows) > self._resident

    def _next_page(self) -> Select[PassageRow]:
        within = {"seq": (self._seq + 1, FOREVER)}
        if self._resident is not None:
            return Select(PassageRow, within=within, order=("-seq",), limit=self._resident + 1)
        return Select(PassageRow, within=within, order=("seq",), limit=_PAGE)

    def _restart(self) -> None:
        self._index, self._seq, self._partial = Index(), 0, False
        self._recent = Recent()
