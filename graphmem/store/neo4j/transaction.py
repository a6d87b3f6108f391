"""One namespace's rows, through one managed Neo4j transaction."""

from collections.abc import Sequence
from typing import Any

from neo4j import ManagedTransaction

from graphmem.model.rows import NamespaceRow, PassageRow, Row
from graphmem.store.neo4j import commits, layout, reading, writing
from graphmem.store.protocol import Query, Select

# Writing a property takes the node's lock, and holds it until the transaction ends.
_LOCK = f"""MERGE (n:Namespace {{gm_ns: $ns}}) ON CREATE SET n += $empty, n.namespace = $namespace
SET n.gm_lock = true REMOVE n.gm_lock {commits.LEAVE_MARK} RETURN {reading.columns(NamespaceRow)}, marks"""


class Neo4jTransaction:
    """Implements `Reader`, and after `lock` also `Transaction`."""

    header: NamespaceRow

    def __init__(self, transaction: ManagedTransaction, namespace: str) -> None:
        self._transaction = transaction
        self._scope = {"ns": layout.namespace_token(namespace), "namespace": namespace}
        self.vector_widths: set[int] = set()

    def lock(self, mark: int) -> list[int]:
        """Take the lock and leave `mark`. It returns the marks of earlier commits, which `commits` needs."""
        ((values, marks),) = self._run(_LOCK, {"empty": NamespaceRow()._asdict(), "mark": mark})
        self.header = reading.decoder(NamespaceRow)(values)
        return list(marks)

    def read(self, *queries: Query[Any]) -> Any:
        found = self._ask(queries, [f"collect({reading.columns(query.row)})" for query in queries], [])
        return tuple(list(map(reading.decoder(q.row), rows)) for q, rows in zip(queries, found, strict=True))

    def count(self, *selects: Select[Any]) -> tuple[int, ...]:
        return tuple(self._ask(selects, ["count(n)"] * len(selects), 0))

    def write(self, put: Sequence[Row] = (), drop: Sequence[Row] = ()) -> None:
        if drop:
            self._run(writing.DROP, {"rows": writing.drop_parameters(drop)})
        if put:
            self._run(writing.PUT, {"rows": writing.put_parameters(put)})
            self.vector_widths |= {len(row.vector) for row in put if isinstance(row, PassageRow)}

    def clear(self) -> None:
        self._run(writing.CLEAR, {})

    def _ask(self, queries: Sequence[Query[Any]], results: Sequence[str], nothing: Any) -> list[Any]:
        """One aggregate for each query, all in one statement."""
        if all(isinstance(query, Select) and not query.keys for query in queries):
            return [nothing] * len(queries)
        calls, parameters = [], {}
        for i, (query, result) in enumerate(zip(queries, results, strict=True)):
            cypher, parameters[f"q{i}"] = reading.compile_query(query, f"q{i}")
            calls.append(f"CALL () {{ {cypher} RETURN {result} AS q{i} }}\n")
        return self._run("".join(calls) + "RETURN " + ", ".join(parameters), parameters)[0]

    def _run(self, statement: str, parameters: dict[str, Any]) -> list[list[Any]]:
        return self._transaction.run(statement, self._scope | parameters).values()
