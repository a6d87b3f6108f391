"""A store in a Neo4j database, 5.26 or later."""

import logging
import re
from collections.abc import Callable
from typing import TypeVar

from neo4j import ManagedTransaction

from graphmem.model.errors import StoreError
from graphmem.store.neo4j import commits, layout
from graphmem.store.neo4j.connection import Connection, code_of
from graphmem.store.neo4j.inspection import Neo4jInspection
from graphmem.store.neo4j.transaction import Neo4jTransaction
from graphmem.store.neo4j.viewing import Viewer
from graphmem.store.protocol import FORMAT, Inspection, Reader, T, Transaction, require_format

Kind = TypeVar("Kind", bound=Neo4jTransaction)

_MAX_VECTOR_WIDTH = 4096
_NAMESPACES = """MATCH (n:Namespace) WHERE n.gm_ns IS NOT NULL RETURN n.namespace AS name
UNION MATCH (n:Episode) WHERE n.gm_ns IS NOT NULL RETURN n.namespace AS name"""
_log = logging.getLogger("graphmem")


class Neo4jStore:
    """Implements `Store`."""

    # Ranking from a cache in the process is several times faster than asking the indexes, but filling
    # it costs a transfer. Past this many passages, the server's indexes propose from the older ones.
    resident: int | None = 200_000

    def __init__(self, uri: str, auth: tuple[str, str] | None = None, database: str | None = None) -> None:
        self._connection = Connection(uri, auth, database)
        self.location = self._connection.location
        self._marks = commits.Marks()
        self._viewer = Viewer(self._connection)
        self._indexed_widths: set[int] = set()
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def view(self, namespace: str, work: Callable[[Reader], T]) -> T:
        return self._viewer.view(namespace, work)

    def glance(self, namespace: str, work: Callable[[Reader], T]) -> T:
        return self._viewer.glance(namespace, work)

    def update(self, namespace: str, work: Callable[[Transaction], T]) -> T:
        return self._locked(Neo4jTransaction, namespace, work)

    def inspect(self, namespace: str, work: Callable[[Inspection], T], *, write: bool = False) -> T:
        # Neo4j has no snapshots, so only the lock makes a namespace stand still.
        return self._locked(Neo4jInspection, namespace, work)

    def namespaces(self) -> list[str]:
        return sorted(name for (name,) in self._connection.execute(_NAMESPACES) if isinstance(name, str))

    def flaws(self, *, repair: bool = False) -> list[str]:
        states = dict(map(tuple, self._connection.execute("SHOW INDEXES YIELD name, state")))
        names = (re.findall(r"(\w+) IF NOT EXISTS", statement)[0] for statement in layout.schema())
        missing = [name for name in names if name not in states]
        failed = [name for name in states if re.fullmatch(r"graphmem\w+", name) and states[name] == "FAILED"]
        if not (repair and (missing or failed)):
            return [
                f"the index {name} {'is missing' if name in missing else 'failed'}"
                for name in missing + failed
            ]
        for name in failed:
            for kind in ("CONSTRAINT", "INDEX"):
                self._alter(f"DROP {kind} {name} IF EXISTS")
        self._create_schema()
        return self.flaws()

    def scrub(self) -> None:
        """Nothing to do: the graph is clean on commit, and the server's files are its operator's."""

    def close(self) -> None:
        self._connection.close()

    def _locked(self, kind: type[Kind], namespace: str, work: Callable[[Kind], T]) -> T:
        """Run `work` under the namespace's lock, and commit it once, however many replies are lost."""
        # The last attempt that got as far as its commit: the marks that it found, and what it came to.
        doubtful: tuple[list[int], T, set[int]] | None = None

        def attempt(managed: ManagedTransaction) -> tuple[list[int], T, set[int]]:
            nonlocal doubtful
            transaction = kind(managed, namespace, mark)
            if doubtful:
                committed = commits.was_committed(mark, doubtful[0], transaction.marks)
                if committed is None:
                    raise StoreError(f"{self.location} did not reply, and many others have written since.")
                if committed:
                    return doubtful
                doubtful = None
            result = work(transaction)
            doubtful = transaction.marks, result, transaction.vector_widths
            return doubtful

        with self._marks.take() as mark, self._viewer.holding(namespace):
            try:
                _, result, widths = self._connection.run(attempt, write=True)
            except StoreError as error:
                if doubtful is None:
                    raise
                raise StoreError(
                    f"{error} This write may or may not be stored. With `at` or `id` it is safe to repeat."
                ) from error
        self._viewer.note(namespace, mark)
        self._index_vectors(widths - self._indexed_widths)
        return result

    def _index_vectors(self, widths: set[int]) -> None:
        # Neo4j changes no schema in a transaction that wrote data.
        for width in widths:
            try:
                if 0 < width <= _MAX_VECTOR_WIDTH:
                    self._alter(layout.vector_index(width))
            except StoreError as error:
                _log.warning("The write is stored, but its vectors have no index yet. %s", error)
            else:
                self._indexed_widths.add(width)

    def _prepare(self) -> None:
        for (found,) in self._connection.execute("MATCH (n:GraphmemStore) RETURN n.format"):
            require_format(found, self.location)
            return
        self._create_schema()
        statement = "MERGE (n:GraphmemStore {id: 1}) ON CREATE SET n.format = $format"
        self._connection.execute(statement, write=True, format=FORMAT)

    def _create_schema(self) -> None:
        for statement in layout.schema():
            self._alter(statement)
        self._connection.execute("CALL db.awaitIndexes()", write=True)

    def _alter(self, statement: str) -> None:
        try:
            self._connection.execute(statement, write=True)
        except StoreError as error:
            # IF NOT EXISTS does not cover another process creating the same index at the same moment.
            if not code_of(error.__cause__).endswith("AlreadyExists"):
                raise
