"""Tables and queries as SQL, and rows as SQLite values."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from graphmem.model.rows import Row, Strings
from graphmem.store.protocol import Select
from graphmem.store.tables import INDEXES, KEYS, column_types, memoised, ordering

_SQL_TYPES = {int: "INTEGER", int | None: "INTEGER", bool: "INTEGER", bytes: "BLOB"}


def table(row: type[Row]) -> str:
    return row.__name__.removesuffix("Row").lower()


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _matching(columns: Sequence[str]) -> str:
    return " AND ".join(f'"{column}" = ?' for column in ("namespace", *columns))


def schema() -> Iterator[str]:
    """The statements that make an empty store."""
    for row, key in KEYS.items():
        name = table(row)
        columns = ", ".join(f'"{c}" {_SQL_TYPES.get(t, "TEXT")}' for c, t in column_types(row).items())
        primary = _listed(("namespace", *key))
        yield f"CREATE TABLE {name} (namespace TEXT NOT NULL, {columns}, PRIMARY KEY ({primary}))"
        for index in INDEXES.get(row, ()):
            yield f"CREATE INDEX {name}_by_{'_'.join(index)} ON {name} ({_listed(('namespace', *index))})"


@memoised
def insert(row: type[Row]) -> str:
    return f"INSERT OR REPLACE INTO {table(row)} VALUES (?{', ?' * len(row._fields)})"


@memoised
def delete(row: type[Row]) -> str:
    return f"DELETE FROM {table(row)} WHERE {_matching(KEYS[row])}"


@memoised
def _select(row: type[Row], by: Strings, within: Strings, order: Strings, count: bool) -> str:
    ranges = "".join(f' AND "{column}" >= ? AND "{column}" < ?' for column in within)
    return (
        f"SELECT {'count(*)' if count else _listed(row._fields)} FROM {table(row)} "
        f"WHERE {_matching(by)}{ranges}{ordering(order, lambda column: _listed([column]))} LIMIT ? OFFSET ?"
    )


def select(query: Select[Any], *, count: bool = False) -> tuple[str, tuple[int, ...]]:
    """A select's SQL, and the parameters that follow the namespace and the key."""
    bounds = [bound for pair in query.within.values() for bound in pair]
    page = (-1 if query.limit is None else query.limit, query.offset)
    return _select(query.row, query.by, tuple(query.within), query.order, count), (*bounds, *page)


@memoised
def edges(end: str, row: type[Row]) -> str:
    """The facts that a walk follows from one end."""
    return (
        f"SELECT {_listed(row._fields)} FROM fact WHERE {_matching([end])} "
        "AND holds_to > ? AND holds_from < ? AND conflict != 'lost' "
        "ORDER BY holds_to DESC, holds_from DESC, id DESC LIMIT ?"
    )


def _converter(row: type[Row], by_type: dict[Any, Callable[[Any], Any]]) -> Callable[[Any], Any]:
    steps = [(i, by_type[kind]) for i, kind in enumerate(column_types(row).values()) if kind in by_type]

    def convert(values: Sequence[Any]) -> Sequence[Any]:
        converted = list(values)
        for i, step in steps:
            converted[i] = step(converted[i])
        return converted

    return convert if steps else lambda values: values


@memoised
def encoder(row: type[Row]) -> Callable[[Row], Sequence[Any]]:
    to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    return _converter(row, {Strings: lambda strings: to_json(strings) if strings else "[]"})


@memoised
def decoder(row: type[Row]) -> Callable[[Sequence[Any]], Any]:
    convert = _converter(
        row, {Strings: lambda text: () if text == "[]" else tuple(json.loads(text)), bool: bool}
    )
    return lambda values: row._make(convert(values))
