"""A copy of a whole store in one SQLite file, taken while others write."""

import os
import tempfile
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path

from graphmem.model.errors import InputError, StoreError
from graphmem.store.protocol import Inspection, Store, Transaction
from graphmem.store.sqlite.store import SQLiteStore
from graphmem.store.tables import KEYS

_PAGE = 2000
_SIDE_FILES = ("-wal", "-shm", "-journal")


def back_up(store: Store, destination: Path, *, replace: bool = False) -> list[str]:
    """Copy every namespace, and return their names. The file appears whole or not at all."""
    try:
        target = destination.expanduser().resolve()
        _require_free(store, target, destination, replace)
        handle, name = tempfile.mkstemp(".part", f".{target.name[:50]}-", target.parent)
        os.close(handle)
        draft = Path(name)
        try:
            namespaces = _fill(store, draft)
            _flush(draft)
            _require_free(store, target, destination, replace)
            _publish(draft, target, replace)
        finally:
            for path in (draft, *_side_files(draft)):
                path.unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(
            f"Cannot write {destination}: {error.strerror or error}. Give another path."
        ) from None
    return namespaces


def _side_files(path: Path) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in _SIDE_FILES]


def _require_free(store: Store, target: Path, given: Path, replace: bool) -> None:
    own = store.path if isinstance(store, SQLiteStore) else None
    if own and (target in _side_files(own) or (target.exists() and target.samefile(own))):
        raise InputError(f"{given} is the store itself. Back it up to another file.")
    if target.exists() and not target.is_file():
        raise InputError(f"{given} is not a file. Name the file to make.")
    if target.exists() and not replace:
        raise InputError(f"{given} exists. Give another name, or pass --force to replace it.")
    # SQLite would take another database's log for the new file's own, and ruin it.
    for path in filter(Path.exists, _side_files(target)):
        raise InputError(
            f"{path} shows that {given} is open, or was not closed. Give another name, or close what uses it."
        )


def _fill(store: Store, draft: Path) -> list[str]:
    try:
        if isinstance(store, SQLiteStore):
            store.copy_to(draft)
        with closing(SQLiteStore(draft)) as copy:
            if not isinstance(store, SQLiteStore):
                for namespace in store.namespaces():
                    store.inspect(namespace, partial(_copy_namespace, copy, namespace))
                # Closing would empty the log too, but would not say if that failed.
                copy.scrub()
            return copy.namespaces()
    except StoreError as error:
        raise StoreError(f"No backup was made. {error}") from error


def _copy_namespace(copy: Store, namespace: str, source: Inspection) -> None:
    def work(transaction: Transaction) -> None:
        # An attempt that was cut off may have left rows.
        transaction.clear()
        for table in KEYS:
            rows = source.scan(table)
            while page := list(islice(rows, _PAGE)):
                transaction.write(page)

    copy.update(namespace, work)


def _publish(draft: Path, target: Path, replace: bool) -> None:
    try:
        # Unlike a rename, a link fails if the name was taken meanwhile.
        draft.replace(target) if replace else target.hardlink_to(draft)
    except OSError:
        if target.exists():
            raise
        # Some file systems have no links.
        draft.rename(target)
    # Windows cannot open a folder.
    with suppress(OSError):
        _flush(target.parent)


def _flush(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
