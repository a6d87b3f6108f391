"""The connections to one file, lent out one transaction at a time, and never carried across a fork."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakSet

from graphmem.model.errors import StoreError

LOCK_SECONDS = 600
LOG_BYTES = 4 * 2**20
"""The write-ahead log is folded into the file when it outgrows this."""
_FORK_SECONDS = 10
_SETTINGS = (
    "secure_delete = ON",
    "synchronous = FULL",
    # On macOS, a plain fsync lets the drive reorder a checkpoint's writes.
    "checkpoint_fullfsync = ON",
    "cache_size = -65536",
    # `SQLiteStore` runs the checkpoints.
    "wal_autocheckpoint = 0",
    f"journal_size_limit = {LOG_BYTES}",
)


class Connections:
    """For a path, as many as threads need at once. For None, the one that holds a database in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.closed = False
        # Threads queue here rather than poll SQLite's lock.
        self.writing = threading.RLock()
        self._idle: list[sqlite3.Connection] = []
        self._lent: dict[object, int] = {}
        with _gate:
            _all.add(self)

    @contextmanager
    def borrow(self) -> Iterator[sqlite3.Connection]:
        loan, thread = object(), threading.get_ident()
        with _gate:
            if _forking and thread not in self._lent.values():
                _gate.wait_for(lambda: not _forking)
            self._lent[loan] = thread
            connection = self._idle.pop() if self._idle else None
        reusable = True
        try:
            if connection is None:
                connection, reusable = self._connect()
            yield connection
        finally:
            with _gate:
                self._lent.pop(loan, None)
                if connection and reusable and not self.closed:
                    self._idle.append(connection)
                elif connection:
                    connection.close()
                if _forking:
                    _gate.notify_all()

    def close(self) -> None:
        with _gate:
            self.closed = True
            self._close_idle()

    def _close_idle(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _connect(self) -> tuple[sqlite3.Connection, bool]:
        """A connection, and whether it may be kept."""
        if self.path in _inherited:
            raise StoreError(
                f"This process was forked in the middle of a call on {self.path}, and using it here would "
                "damage it. Start processes by spawn or forkserver, or fork between calls."
            )
        mode = _mode(self.path) if self.path else ""
        target = f"{self.path.as_uri()}?{mode}" if self.path else ":memory:"
        connection = sqlite3.connect(
            target, LOCK_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            for setting in _SETTINGS:
                connection.execute(f"PRAGMA {setting}")
        except BaseException:
            connection.close()
            raise
        return connection, mode in ("", "mode=rw")


def is_writable(path: Path) -> bool:
    """Whether this process may write the file, and make the log beside it."""
    effective = os.access in os.supports_effective_ids
    return all(os.access(each, os.W_OK, effective_ids=effective) for each in (path, path.parent))


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _mode(path: Path) -> str:
    if is_writable(path) or not path.is_file():
        return "mode=rw"
    # A reader would make the log's files: in a read-only folder it cannot, and elsewhere they would stay
    # behind, read-only, and block every later write. With no log, nobody has the file open.
    return "mode=ro" if log_of(path).exists() else "mode=ro&immutable=1"


# SQLite keeps its locks by process and file. A child that inherits an open connection believes that it
# holds them, even on connections of its own, and its writes are lost when the parent closes the file.
_gate = threading.Condition()
_all: WeakSet[Connections] = WeakSet()
_forking: set[int] = set()
_inherited: set[Path] = set()


def _before_fork() -> None:
    _gate.acquire()
    _forking.add(thread := threading.get_ident())
    _gate.wait_for(lambda: all(set(each._lent.values()) <= {thread} for each in _all), _FORK_SECONDS)
    for each in _all:
        if each.path:
            each._close_idle()


def _after_fork_in_parent() -> None:
    _forking.discard(threading.get_ident())
    _gate.notify_all()
    _gate.release()


def _after_fork_in_child() -> None:
    global _gate
    _gate = threading.Condition()
    _forking.clear()
    for each in _all:
        if each.path and each._lent:
            _inherited.add(each.path)
        each.writing, each._lent = threading.RLock(), {}


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child
    )
