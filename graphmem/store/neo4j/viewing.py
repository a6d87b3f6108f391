"""Reads that see one state of a namespace, although Neo4j shows a commit bit by bit as it applies it.

Each statement ends by reading the mark of the namespace's latest commit. If that is a commit known to be
applied in full, the statement saw no part of a later one. If not, its rows are dropped, and the read starts
again after taking the lock for a moment, which waits for that commit. The last attempt keeps the lock.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import NoneType
from typing import Any, get_args

from neo4j import ManagedTransaction

from graphmem.model.errors import StoreError
from graphmem.model.rows import Row
from graphmem.store.neo4j import layout
from graphmem.store.neo4j.connection import NOT_WRITABLE, Connection, code_of
from graphmem.store.neo4j.transaction import Neo4jTransaction
from graphmem.store.protocol import Query, Reader, T
from graphmem.store.tables import column_types, memoised

Mark = int | None

_NODE = "MATCH (gm:Namespace {gm_ns: $ns})"
_LATEST = f"COLLECT {{ {_NODE} RETURN gm.gm_commits[0] }}[0]"
_WAIT = f"{_NODE} SET gm.gm_lock = true REMOVE gm.gm_lock RETURN gm.gm_commits[0]"
_NAMESPACES = 10_000


class _MovedError(Exception):
    """A commit came in between."""


class _Checked(Neo4jTransaction):
    """Implements `Reader`. Each of its statements must end in a RETURN."""

    def __init__(self, transaction: ManagedTransaction, namespace: str, mark: Mark) -> None:
        super().__init__(transaction, namespace)
        self._mark = mark

    def _run(self, statement: str, parameters: dict[str, Any]) -> list[list[Any]]:
        rows = super()._run(f"{statement}, {_LATEST} AS gm_latest", parameters)
        if {row.pop() for row in rows} - {self._mark}:
            raise _MovedError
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
        self._may_lock = True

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
        run = self._connection.run
        if (threading.get_ident(), namespace) not in self._held:
            for mark in self._candidates(namespace):
                with suppress(_MovedError):
                    return run(partial(_checked, namespace, work, mark), write=False)
            while self._may_lock:
                # The lock leaves room for one commit only: a namespace's first, which makes its node.
                with suppress(_MovedError), self.holding(namespace):
                    return run(partial(self._locked, namespace, work), write=True)
        return run(lambda managed: work(Neo4jTransaction(managed, namespace)), write=False)

    def glance(self, namespace: str, work: Callable[[Reader], T]) -> T:
        with suppress(_MovedError):
            return self._connection.run(lambda managed: work(_Whole(managed, namespace)), write=False)
        return self.view(namespace, work)

    def _candidates(self, namespace: str) -> Iterator[Mark]:
        if self._may_lock and namespace in self._applied:
            yield self._applied.get(namespace)
        try:
            if self._may_lock:
                yield self._connection.run(partial(self._wait, namespace), write=True)
        except StoreError as error:
            if code_of(error.__cause__) not in (*NOT_WRITABLE, "Forbidden"):
                raise
            self._may_lock = False

    def _wait(self, namespace: str, managed: ManagedTransaction) -> Mark:
        marks = managed.run(_WAIT, {"ns": layout.namespace_token(namespace)}).value()
        self.note(namespace, mark := marks[0] if marks else None)
        return mark

    def _locked(self, namespace: str, work: Callable[[Reader], T], managed: ManagedTransaction) -> T:
        return _checked(namespace, work, self._wait(namespace, managed), managed)


def _checked(namespace: str, work: Callable[[Reader], T], mark: Mark, managed: ManagedTransaction) -> T:
    return work(_Checked(managed, namespace, mark))
