"""A store in one SQLite file, which several processes may share."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from graphmem.model.errors import StoreError
from graphmem.store.protocol import FORMAT, Inspection, Reader, T, Transaction, require_format
from graphmem.store.sqlite import inspection, sql
from graphmem.store.sqlite.connections import LOCK_SECONDS, LOG_BYTES, Connections, is_writable, log_of
from graphmem.store.sqlite.inspection import SQLiteInspection
from graphmem.store.sqlite.transaction import SQLiteTransaction

IN_MEMORY = ":memory:"
_OLDEST_SQLITE = (3, 33)
_APPLICATION_ID = int.from_bytes(b"gmem")
# secure_delete misses the rare copy of a row that rebalancing left in a page's unused space. VACUUM gets
# those too, but takes time in proportion to the file.
_REWRITE_BYTES = 64 * 2**20
_NETWORK_SYSTEMS = ("nfs", "cifs", "smb", "afp", "webdav", "fuse.sshfs", "9p", "ceph", "lustre")

_CURES = {
    "SQLITE_NOTADB": "It is not a graphmem store. Give another path, or if it was one, restore a backup.",
    "SQLITE_CORRUPT": "The file is damaged. Try `graphmem check --repair`, or restore it from a backup.",
    "SQLITE_FULL": "Free some disk space.",
    "SQLITE_IOERR": "The disk may be full, over a quota or failing. Free some space, or move the store.",
    "SQLITE_PROTOCOL": "Its locks do not work, as on a network drive. Move it to a local disk.",
    "SQLITE_READONLY": "Make the file and its folder writable.",
    "SQLITE_CANTOPEN": "Check that the path is a file in a folder that you may write to.",
    "SQLITE_BUSY": f"Another process has held its write lock for {LOCK_SECONDS} seconds. Stop that process.",
}

# Closing any descriptor of a file drops all of the process's locks on it, another thread's too.
_creating = threading.Lock()
_log = logging.getLogger("graphmem")


class SQLiteStore:
    """Implements `Store`."""

    resident: int | None = None

    def __init__(self, path: str | Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise StoreError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and graphmem needs "
                f"{'.'.join(map(str, _OLDEST_SQLITE))} or later. Use a newer Python, such as uv's or conda's."
            )
        self.location = str(path)
        self.path = None if path == IN_MEMORY else _create(Path(path))
        self._connections = Connections(self.path)
        try:
            with self._connection() as connection:
                self._prepare(connection)
        except BaseException:
            self.close()
            raise

    def view(self, namespace: str, work: Callable[[Reader], T]) -> T:
        with self._transaction(write=False) as connection:
            return work(SQLiteTransaction(connection, namespace))

    glance = view

    def update(self, namespace: str, work: Callable[[Transaction], T]) -> T:
        with self._transaction(write=True) as connection:
            transaction = SQLiteTransaction(connection, namespace)
            transaction.read_header()
            return work(transaction)

    def inspect(self, namespace: str, work: Callable[[Inspection], T], *, write: bool = False) -> T:
        with self._transaction(write=write) as connection:
            transaction = SQLiteInspection(connection, namespace)
            transaction.read_header()
            return work(transaction)

    def namespaces(self) -> list[str]:
        with self._transaction(write=False) as connection:
            return inspection.namespaces(connection)

    def flaws(self, *, repair: bool = False) -> list[str]:
        # A repair that does not leave the file whole is taken back, since it may have made things worse.
        with suppress(StoreError):
            if repair:
                with self._transaction(write=True) as connection:
                    inspection.rebuild_indexes(connection)
                    if not inspection.flaws(connection):
                        return []
                    connection.rollback()
        with self._transaction(write=False) as connection:
            try:
                return inspection.flaws(connection)
            except sqlite3.DatabaseError as error:
                connection.rollback()
                return [str(error)]

    def copy_to(self, path: Path) -> None:
        """Fill an empty file with all namespaces as they stand at one instant."""
        with self._turn(write=False), self._connection() as connection:
            connection.execute("VACUUM INTO ?", [path.as_uri()])

    def scrub(self) -> None:
        """Rewrite the file, and empty the write-ahead log, whose old pages hold what was zeroed."""
        try:
            with self._turn(write=True), self._connection() as connection:
                (size,) = connection.execute(
                    "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
                ).fetchone()
                try:
                    if self.path and size <= _REWRITE_BYTES:
                        connection.execute("VACUUM")
                finally:
                    emptying = "PRAGMA wal_checkpoint(TRUNCATE)"
                    _patiently(lambda: not connection.execute(emptying).fetchone()[0])
        except StoreError as error:
            raise StoreError(
                f"The change is stored, but bytes of what it erased may still be in the file. {error} "
                "The next erasure removes them."
            ) from error

    def close(self) -> None:
        self._connections.close()

    def _turn(self, *, write: bool) -> AbstractContextManager[object]:
        # In memory there is one connection for all.
        return self._connections.writing if write or not self.path else nullcontext()

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        with self._turn(write=write), self._connection() as connection:
            with _begun(connection, "IMMEDIATE" if write else "DEFERRED"):
                yield connection
            if write and self.path:
                # The write is durable by now, and a later one tries this again.
                with suppress(OSError, sqlite3.Error, StoreError):
                    if log_of(self.path).stat().st_size > LOG_BYTES:
                        self._checkpoint(connection)

    def _checkpoint(self, connection: sqlite3.Connection) -> None:
        # Before SQLite 3.51.3, a checkpoint that meets another connection's commit can damage the file (the
        # "WAL-reset bug"). SQLite's own run after the lock is released, so this one holds it.
        with _begun(connection, "IMMEDIATE"), self._connection() as other:
            other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if self._connections.closed:
            raise StoreError(f"This memory was closed. Open {self.location} again.")
        try:
            with self._connections.borrow() as connection:
                yield connection
        except sqlite3.Error as error:
            raise StoreError(f"{self.location}: {error}. {_CURES.get(_code(error), '')}".strip()) from error

    def _prepare(self, connection: sqlite3.Connection) -> None:
        with _begun(connection, "DEFERRED"):
            is_store = self._is_store(connection)
        if self.path and is_writable(self.path):
            # A backup comes without a write-ahead log.
            _patiently(lambda: bool(connection.execute("PRAGMA journal_mode = WAL").fetchone()))
        if is_store:
            return
        with _begun(connection, "IMMEDIATE"):
            if not self._is_store(connection):
                for statement in sql.schema():
                    connection.execute(statement)
                connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {FORMAT}")

    def _is_store(self, connection: sqlite3.Connection) -> bool:
        """True for a graphmem store and False for an empty database. Anything else is refused."""
        if connection.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID:
            require_format(connection.execute("PRAGMA user_version").fetchone()[0], self.location)
            return True
        if connection.execute("SELECT 1 FROM sqlite_schema").fetchone():
            raise StoreError(f"{self.location} is another program's database. {_CURES['SQLITE_NOTADB']}")
        return False


def _create(given: Path) -> Path:
    """The real path, with a file there. SQLite gives the log's two files the mode of this one."""
    try:
        # The log lies beside the file itself, not beside a link to it.
        path = given.expanduser().resolve()
        with _creating, suppress(FileExistsError):
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
                _warn_if_remote(path)
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", error)
        raise StoreError(f"Cannot create {given}: {reason}. Give another path.") from None
    return path


def _warn_if_remote(path: Path) -> None:
    import psutil

    with suppress(OSError, ValueError):
        mounts = (m for m in psutil.disk_partitions(all=True) if path.is_relative_to(m.mountpoint))
        if max(mounts, key=lambda mount: len(mount.mountpoint)).fstype.startswith(_NETWORK_SYSTEMS):
            _log.warning(
                "%s is on a network drive. Opening it from two machines at once damages it: "
                "keep it on a local disk, or use Neo4j.",
                path,
            )


def _code(error: sqlite3.Error) -> str:
    """SQLITE_BUSY for SQLITE_BUSY_RECOVERY too."""
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])


@contextmanager
def _begun(connection: sqlite3.Connection, mode: str) -> Iterator[None]:
    with connection:
        connection.execute(f"BEGIN {mode}")
        yield


def _patiently(attempt: Callable[[], bool]) -> None:
    """Repeat one of the few statements that report a lock at once rather than wait for it."""
    deadline = time.monotonic() + LOCK_SECONDS
    while time.monotonic() < deadline:
        try:
            if attempt():
                return
        except sqlite3.OperationalError as error:
            if _code(error) != "SQLITE_BUSY":
                raise
        time.sleep(0.01)
    raise StoreError(_CURES["SQLITE_BUSY"])
