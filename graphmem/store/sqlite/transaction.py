"""One namespace's rows, through one SQLite connection."""

import sqlite3
from collections.abc import Collection, Sequence
from typing import Any

from graphmem.model.rows import FactRow, NamespaceRow, Row
from graphmem.store.protocol import Query, Select, Walk, header_of
from graphmem.store.sqlite import sql
from graphmem.store.tables import KEYS, by_table, key_of

Key = tuple[Any, ...]


class SQLiteTransaction:
    """Implements `Reader`, and after `read_header` also `Transaction`."""

    header: NamespaceRow

    def __init__(self, connection: sqlite3.Connection, namespace: str) -> None:
        self._connection = connection
        self._namespace = namespace

    def read_header(self) -> None:
        self.header = header_of(self)

    def read(self, *queries: Query[Any]) -> Any:
        found: list[list[Any]] = []
        for query in queries:
            if isinstance(query, Walk):
                found.append(self._walk(query))
            else:
                assert isinstance(query, Select)
                rows = self._run(query, _keys(query, queries, found), count=False)
                found.append(list(map(sql.decoder(query.row), rows)))
        return tuple(found)

    def count(self, *selects: Select[Any]) -> tuple[int, ...]:
        return tuple(sum(n for (n,) in self._run(select, select.keys, count=True)) for select in selects)

    def write(self, put: Sequence[Row] = (), drop: Sequence[Row] = ()) -> None:
        for table, rows in by_table(drop).items():
            self._connection.executemany(sql.delete(table), [(self._namespace, *key_of(r)) for r in rows])
        for table, rows in by_table(put).items():
            encode = sql.encoder(table)
            self._connection.executemany(sql.insert(table), [(self._namespace, *encode(r)) for r in rows])

    def clear(self) -> None:
        for table in KEYS.keys() - {NamespaceRow}:
            self._connection.execute(f"DELETE FROM {sql.table(table)} WHERE namespace = ?", [self._namespace])

    def _run(self, select: Select[Any], keys: Collection[Key], *, count: bool) -> list[Any]:
        if not keys:
            return []
        statement, rest = sql.select(select, count=count)
        found: list[Any] = []
        for key in keys:
            found += self._connection.execute(statement, (self._namespace, *key, *rest))
        return found

    def _walk(self, walk: Walk) -> list[FactRow]:
        found: dict[str, FactRow] = {}
        seen: set[str] = set()
        front = set(walk.entities)
        for _ in range(walk.hops):
            seen |= front
            facts = [fact for entity in front for fact in self._edges(entity, walk)]
            found.update((fact.id, fact) for fact in facts)
            front = {end for fact in facts for end in (fact.subject, fact.object)} - seen
        return sorted(found.values(), key=lambda fact: fact.id)

    def _edges(self, entity: str, walk: Walk) -> list[FactRow]:
        parameters = (self._namespace, entity, *walk.period, walk.fanout)
        facts = {
            sql.decoder(FactRow)(values)
            for end in ("subject", "object")
            for values in self._connection.execute(sql.edges(end, FactRow), parameters)
        }
        return sorted(facts, key=lambda f: (f.holds_to, f.holds_from, f.id), reverse=True)[: walk.fanout]


def _keys(select: Select[Any], queries: Sequence[Query[Any]], found: Sequence[list[Row]]) -> Collection[Key]:
    if not select.leads:
        return select.keys
    keys = list(select.keys)
    for lead in select.leads:
        for row in found[lead.among(queries)]:
            value = getattr(row, lead.column)
            keys += [(each,) for each in value[: lead.first]] if isinstance(value, tuple) else [(value,)]
    return dict.fromkeys(keys)
