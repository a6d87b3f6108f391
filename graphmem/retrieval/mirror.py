"""Keeping the index in the process in step with the store, which other processes write too."""

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from graphmem.ledger.layouts import Trait, has_trait
from graphmem.model.rows import NamespaceRow, PassageRow
from graphmem.model.time import FOREVER
from graphmem.retrieval.index import Index, Snapshot
from graphmem.store.protocol import Propose, Query, Reader, Select, header_in

_PAGE = 50_000


class Mirrored(NamedTuple):
    header: NamespaceRow
    snapshot: Snapshot
    proposals: Sequence[PassageRow]
    """What the server puts forward, if it has older passages than the snapshot's."""


def listed(rows: Iterable[PassageRow]) -> list[PassageRow]:
    return [row for row in rows if not has_trait(row.features, Trait.UNLISTED)]


class Mirror:
    """One namespace's index, checked against the store's counters on every read."""

    def __init__(self, resident: int | None, check: Callable[[NamespaceRow], None]) -> None:
        self._check = check
        self._resident = resident
        self._lock = threading.Lock()
        self._index = Index()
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
            while not self._absorb(header, rows):
                (rows,) = reader.read(self._next_page())
            proposals = answers.pop() if extra else reader.read(proposal())[0] if self._partial else []
            return Mirrored(header, self._index.snapshot, proposals), answers

    def _absorb(self, header: NamespaceRow, rows: list[PassageRow]) -> bool:
        """Take in a page, and say whether the index is now up to date."""
        overflows = self._resident is not None and len(rows) > self._resident
        if self._seq and (header.epoch != self._epoch or overflows):
            self._restart()
            return False
        # A server may commit between the two queries. Rows beyond the header wait for the next read.
        settled = sorted(row for row in rows if row.seq <= header.seq)
        try:
            self._index.extend(listed(settled[1:] if overflows else settled))
        except BaseException:
            # An interrupt in a notebook must not leave half a page behind.
            self._restart()
            raise
        self._epoch = header.epoch
        self._seq = settled[-1].seq if settled else self._seq
        self._partial |= overflows
        return self._resident is not None or len(settled) < _PAGE

    def _next_page(self) -> Select[PassageRow]:
        within = {"seq": (self._seq + 1, FOREVER)}
        if self._resident is not None:
            return Select(PassageRow, within=within, order=("-seq",), limit=self._resident + 1)
        return Select(PassageRow, within=within, order=("seq",), limit=_PAGE)

    def _restart(self) -> None:
        self._index, self._seq, self._partial = Index(), 0, False
