"""Reads that see one state of a namespace, although Neo4j shows a commit bit by bit as it applies it.

Each statement ends by reading the mark of the namespace's latest commit. If that is a commit known to be
applied in full, the statement saw no part of a later one. If not, it is sent again with the lock, which waits
for that commit, and the read starts again with that answer in hand. The last attempt keeps the lock.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import NoneType
from typing import Any, NamedTuple, get_args

from neo4j import ManagedTransaction

from graphmem.model.errors import StoreError
from graphmem.model.rows import Row
from graphmem.store.neo4j import layout
from graphmem.store.neo4j.connection import NOT_WRITABLE, Connection, code_of
from graphmem.store.neo4j.transaction import PLANNED_ONCE, Neo4jTransaction, Runner
from graphmem.store.protocol import Query, Reader, T
from graphmem.store.tables import column_types, memoised

Mark = int | None

_NODE = "MATCH (gm:Namespace {gm_ns: $ns})"
_LATEST = f"COLLECT {{ {_NODE} RETURN gm.gm_commits[0] }}[0]"
_WAIT = f"""CALL () {{ {_NODE} SET gm.gm_lock = true REMOVE gm.gm_lock
RETURN collect(gm.gm_commits[0])[0] AS gm_applied }}
"""
_NAMESPACES = 10_000
_UNLOCKED_SECONDS = 60
"""How long reads do without a lock that was refused. A cluster may only have been between leaders."""


class _MovedError(Exception):
    """A commit came in between. The arguments are the statement that saw it, and its parameters."""


class _Answered(NamedTuple):
    asked: tuple[Any, ...]
    values: list[Any]


class _Checked(Neo4jTransaction):
    """Implements `Reader`. Each of its statements must end in a RETURN."""

    def __init__(
        self, transaction: Runner, namespace: str, mark: Mark, answered: _Answered | None = None
    ) -> None:
        super().__init__(transaction, namespace)
        self._mark, self._answered = mark, answered

    def _run(self, statement: str, parameters: dict[str, Any]) -> list[list[Any]]:
        asked = f"{statement}, {_LATEST} AS gm_latest", parameters
        if self._answered and self._answered.asked == asked:
            rows = [self._answered.values.copy()]
        else:
            rows = super()._run(*asked)
        if {row.pop() for row in rows} - {self._mark}:
            raise _MovedError(*asked)
        return rows


class _Whole(Neo4jTransaction):
    """Implements `Reader`. Its rows may be of different commits, but none was deleted while it was read."""

    def read(self, *queries: Query[Any]) -> Any:
        try:
            found = super().read(*queries)
        except TypeError:
            raise _MovedError from None
        if any(row[_last_required(type(row))] is None for rows in found for row in rows):
            raise _MovedError
        return found


@memoised
def _last_required(row: type[Row]) -> int:
    """Columns are read in order, and once a node is deleted the rest are null."""
    return max(i for i, kind in enumerate(column_types(row).values()) if NoneType not in get_args(kind))


class Viewer:
    """Runs reads, and knows of each namespace the latest commit that it has seen applied."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._applied: dict[str, Mark] = {}
        self._held: set[tuple[int, str]] = set()
        self._lock_from = time.monotonic()

    def note(self, namespace: str, mark: Mark) -> None:
        if len(self._applied) > _NAMESPACES:
            self._applied.clear()
        self._applied[namespace] = mark

    @contextmanager
    def holding(self, namespace: str) -> Iterator[None]:
        """While this thread has the lock. A read that it starts meanwhile would wait for itself."""
        self._held.add(held := (threading.get_ident(), namespace))
        try:
            yield
        finally:
            self._held.discard(held)

    def view(self, namespace: str, work: Callable[[Reader], T]) -> T:
        if time.monotonic() >= self._lock_from and (threading.get_ident(), namespace) not in self._held:
            try:
                return self._of_one_state(namespace, work)
            except StoreError as error:
                if code_of(error.__cause__) not in (*NOT_WRITABLE, "Forbidden"):
                    raise
                self._lock_from = time.monotonic() + _UNLOCKED_SECONDS
        return self._connection.read(lambda session: work(Neo4jTransaction(session, namespace)))

    def glance(self, namespace: str, work: Callable[[Reader], T]) -> T:
        with suppress(_MovedError):
            return self._connection.read(lambda session: work(_Whole(session, namespace)))
        return self.view(namespace, work)

    def _of_one_state(self, namespace: str, work: Callable[[Reader], T]) -> T:
        connection = self._connection
        try:
            mark = self._applied[namespace]
        except KeyError:
            # A first read may load the whole index, for too long to hold the lock meanwhile.
            mark = connection.run(partial(self._wait, namespace), write=True)
        try:
            return connection.read(lambda session: work(_Checked(session, namespace, mark)))
        except _MovedError as moved:
            asked = moved.args
        # Not from inside `work`, which may hold a lock of this process that the namespace's holder awaits.
        mark, answered = self._ask_after_waiting(namespace, asked)
        with suppress(_MovedError):
            return connection.read(lambda session: work(_Checked(session, namespace, mark, answered)))
        while True:
            # The lock leaves room for one commit only: a namespace's first, which makes its node.
            with suppress(_MovedError), self.holding(namespace):
                return connection.run(partial(self._locked, namespace, work), write=True)

    def _ask_after_waiting(self, namespace: str, asked: tuple[Any, ...]) -> tuple[Mark, _Answered]:
        statement, parameters = asked
        ((*values, mark),) = self._connection.execute(
            f"{PLANNED_ONCE}{_WAIT}{statement}, gm_applied",
            write=True,
            ns=layout.namespace_token(namespace),
            **parameters,
        )
        self.note(namespace, mark)
        return mark, _Answered(asked, values)

    def _wait(self, namespace: str, managed: ManagedTransaction) -> Mark:
        found = managed.run(f"{_WAIT}RETURN gm_applied", {"ns": layout.namespace_token(namespace)})
        mark: Mark = found.value()[0]
        self.note(namespace, mark)
        return mark

    def _locked(self, namespace: str, work: Callable[[Reader], T], managed: ManagedTransaction) -> T:
        return work(_Checked(managed, namespace, self._wait(namespace, managed)))
