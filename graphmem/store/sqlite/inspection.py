"""Reading a whole namespace, and checking the file itself."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from graphmem.store.protocol import Select
from graphmem.store.sqlite import sql
from graphmem.store.sqlite.transaction import SQLiteTransaction

_OBJECTS = "SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL"


class SQLiteInspection(SQLiteTransaction):
    """Implements `Inspection`."""

    def scan(self, row: Any) -> Iterator[Any]:
        (statement, rest), decode = sql.select(Select(row)), sql.decoder(row)
        for values in self._connection.execute(statement, (self._namespace, *rest)):
            try:
                yield decode(values)
            except (TypeError, ValueError):
                yield row._make(values)

    def misdrawn(self, *, repair: bool) -> list[str]:
        """The rows are all that there is."""
        return []


def namespaces(connection: sqlite3.Connection) -> list[str]:
    listed = "SELECT namespace FROM namespace UNION SELECT DISTINCT namespace FROM episode ORDER BY 1"
    return [name for (name,) in connection.execute(listed)]


def flaws(connection: sqlite3.Connection) -> list[str]:
    """What SQLite's own check finds, and the tables and indexes that are gone."""
    found = [f"the {kind} {name} is missing" for kind, name, _ in _missing(connection)]
    lines = (line for (text,) in connection.execute("PRAGMA integrity_check") for line in text.splitlines())
    return found + [line for line in lines if line != "ok" and not line.startswith("***")]


def rebuild_indexes(connection: sqlite3.Connection) -> None:
    for kind, _, statement in _missing(connection):
        if kind == "index":
            connection.execute(statement)
    connection.execute("REINDEX")


def _missing(connection: sqlite3.Connection) -> list[tuple[str, str, str]]:
    present = {name for _, name, _ in connection.execute(_OBJECTS)}
    with closing(sqlite3.connect(":memory:")) as model:
        for statement in sql.schema():
            model.execute(statement)
        return [each for each in model.execute(_OBJECTS) if each[1] not in present]
