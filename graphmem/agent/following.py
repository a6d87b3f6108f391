"""State that is built from episodes in the process, and kept in step with a store that others write too."""

import threading
from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from graphmem.ledger.desk import Desk
from graphmem.model.rows import EpisodeRow, NamespaceRow
from graphmem.model.time import FOREVER
from graphmem.store.protocol import Reader, Select, T, header_of

# A step can hold megabytes, so a long history is never loaded at once.
_PAGE = 2000


class State(Protocol):
    def absorb(self, rows: Sequence[EpisodeRow], reader: Reader) -> None:
        """Take in episodes, which come in the order in which they were recorded."""


S = TypeVar("S", bound=State)


class Follower(Generic[S]):
    """Follows the episodes of some kinds. An append loads only the tail; an erasure starts it afresh."""

    def __init__(self, fresh: Callable[[], S], kinds: Sequence[str], session: str | None = None) -> None:
        self._fresh = fresh
        self._by = ("kind",) if session is None else ("session", "kind")
        self._keys = [(kind,) if session is None else (session, kind) for kind in kinds]
        self._lock = threading.Lock()
        self._state, self._epoch, self._seq = fresh(), 0, 0

    def ask(self, desk: Desk, question: Callable[[S, Reader], T]) -> T:
        """Catch up, and put a question to the state while no other thread can change it."""
        return desk.view(lambda reader: self.ask_within(reader, header_of(reader), question))

    def ask_within(self, reader: Reader, header: NamespaceRow, question: Callable[[S, Reader], T]) -> T:
        """`ask`, inside a read that has begun. The store's locks always come before this one."""
        with self._lock:
            self._catch_up(reader, header)
            return question(self._state, reader)

    def _catch_up(self, reader: Reader, header: NamespaceRow) -> None:
        if header.epoch != self._epoch:
            self._state, self._epoch, self._seq = self._fresh(), header.epoch, 0
        while self._seq < header.seq:
            within = {"seq": (self._seq + 1, header.seq + 1)}
            (rows,) = reader.read(Select(EpisodeRow, self._by, self._keys, within, ("seq",), _PAGE))
            # Each kind is cut at the page's size, so only that many of them all are sure to leave no gap.
            page = sorted(rows, key=lambda row: row.seq)[:_PAGE]
            try:
                if page:
                    self._state.absorb(page, reader)
                self._seq = page[-1].seq if len(page) == _PAGE else header.seq
            except BaseException:
                self._state, self._seq = self._fresh(), 0
                raise


def in_session(
    session: str, kind: str, *, newest: int | None = None, said_by: int = FOREVER
) -> Select[EpisodeRow]:
    """A session's episodes of one kind, oldest first; or its `newest` few, newest first."""
    within = {} if said_by == FOREVER else {"said": (-FOREVER, said_by + 1)}
    order = ("-seq",) if newest else ("seq",)
    return Select(EpisodeRow, ("session", "kind"), [(session, kind)], within, order, newest)
