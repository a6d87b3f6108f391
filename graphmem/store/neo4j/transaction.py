"""One namespace's rows, through one Neo4j transaction or, for a read, one session."""

from collections.abc import Sequence
from typing import Any

from neo4j import ManagedTransaction, Session

from graphmem.model.rows import NamespaceRow, PassageRow, Row
from graphmem.store.neo4j import commits, layout, reading, writing
from graphmem.store.protocol import Query, Select

# Every plan is made of index seeks, whatever the graph's size, and making one again takes up to a second.
PLANNED_ONCE = "CYPHER replan=skip "
# Writing a property takes the node's lock, and holds it until the transaction ends.
_LOCK = f"""MERGE (n:Namespace {{gm_ns: $ns}}) ON CREATE SET n += $empty
SET n.gm_lock = true REMOVE n.gm_lock {commits.LEAVE_MARK}
WITH {reading.columns(NamespaceRow)} AS header, marks
"""
_EMPTY = NamespaceRow()._asdict()

Runner = ManagedTransaction | Session


class Neo4jTransaction:
    """Implements `Reader`, and with a `mark` also `Transaction`.

    Then its first statement takes the lock and leaves the mark. If that is a read, they share a round trip.
    """

    def __init__(self, transaction: Runner, namespace: str, mark: int | None = None) -> None:
        self._transaction = transaction
        self._scope = {"ns": layout.namespace_token(namespace)}
        self._namespace = namespace
        self._mark_to_leave = mark
        self._header = NamespaceRow()
        self._marks: list[int] = []
        self.vector_widths: set[int] = set()

    @property
    def header(self) -> NamespaceRow:
        self.lock()
        return self._header

    @property
    def marks(self) -> list[int]:
        """Those of earlier commits, which `commits` needs."""
        self.lock()
        return self._marks

    def lock(self) -> None:
        """Take the lock now, unless it is taken."""
        if self._mark_to_leave is not None:
            self._ask("", {})

    def read(self, *queries: Query[Any]) -> Any:
        if all(isinstance(query, Select) and not query.keys for query in queries):
            return tuple([] for _ in queries)
        found = self._ask(*reading.compile_queries(queries, count=False))
        return tuple(list(map(reading.decoder(q.row), rows)) for q, rows in zip(queries, found, strict=True))

    def count(self, *selects: Select[Any]) -> tuple[int, ...]:
        return tuple(self._ask(*reading.compile_queries(selects, count=True))) if selects else ()

    def write(self, put: Sequence[Row] = (), drop: Sequence[Row] = ()) -> None:
        if put or drop:
            self._run(writing.WRITE, {"rows": writing.parameters(self._namespace, put, drop)})
            self.vector_widths |= {len(row.vector) for row in put if isinstance(row, PassageRow)}

    def clear(self) -> None:
        self._run(writing.CLEAR, {})

    def _ask(self, clauses: str, parameters: dict[str, Any]) -> list[Any]:
        """The values that some clauses bind, each under the name of its parameter."""
        if self._mark_to_leave is None:
            return self._run(f"{clauses}RETURN {', '.join(parameters)}", parameters)[0]
        locking = {"empty": _EMPTY | {"namespace": self._namespace}, "mark": self._mark_to_leave}
        self._mark_to_leave = None
        statement = f"{_LOCK}{clauses}RETURN {', '.join(['header', 'marks', *parameters])}"
        ((header, self._marks, *values),) = self._run(statement, parameters | locking)
        self._header = reading.decoder(NamespaceRow)(header)
        return values

    def _run(self, statement: str, parameters: dict[str, Any]) -> list[list[Any]]:
        self.lock()
        return self._transaction.run(PLANNED_ONCE + statement, self._scope | parameters).values()
