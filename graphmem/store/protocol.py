"""What a store must do: find rows, and put and drop them under a namespace's lock."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, overload

from graphmem.model.errors import StoreError
from graphmem.model.rows import FactRow, NamespaceRow, PassageRow, Row
from graphmem.model.time import ALWAYS, FOREVER

FORMAT = 1


def require_format(found: int, location: str) -> None:
    """Refuse a store that a later graphmem wrote."""
    if found > FORMAT:
        raise StoreError(
            f"{location} has storage format {found}, and this graphmem reads up to format {FORMAT}. "
            "Upgrade graphmem."
        )


R = TypeVar("R", bound=Row)
A = TypeVar("A", bound=Row)
B = TypeVar("B", bound=Row)
T = TypeVar("T")


@dataclass(frozen=True)
class Query(Generic[R]):
    """A request for rows of one table."""

    row: type[R]


class Lead(NamedTuple):
    """The values of a column in the rows that an earlier query of the same read finds."""

    query: Query[Any]
    column: str
    first: int | None = None
    """How many of its strings count, if the column is a list."""

    def among(self, queries: Sequence[Query[Any]]) -> int:
        """Its query's position."""
        return [query is self.query for query in queries].index(True)


@dataclass(frozen=True)
class Select(Query[R]):
    """The rows whose `by` columns equal one of `keys`. Order, offset and limit apply to each key.

    `within` bounds number columns: the lower bound is included, the upper is not. A column in `order`
    that starts with "-" descends. `tables.INDEXES` lists the lookups that are fast.
    """

    by: tuple[str, ...] = ()
    keys: Collection[tuple[Any, ...]] = ((),)
    within: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    order: tuple[str, ...] = ()
    limit: int | None = None
    offset: int = 0
    leads: tuple[Lead, ...] = ()
    """More keys, for a select by one column. They save a round trip."""


def having(row: type[R], column: str, values: Collection[Any], *leads: Lead) -> Select[R]:
    """The rows that have one of `values` in `column`, or one that a lead gives."""
    return Select(row, (column,), [(value,) for value in dict.fromkeys(values)], leads=leads)


def overlapping(start: int, end: int) -> dict[str, tuple[int, int]]:
    """The `within` of the facts that hold at some time from `start` up to, and not including, `end`."""
    return {"holds_to": (start + 1, FOREVER + 1), "holds_from": (ALWAYS, end)}


@dataclass(frozen=True)
class Walk(Query[FactRow]):
    """The facts within `hops` edges of some entities, along edges that overlap `period`.

    From each entity it follows `fanout` edges, in either direction: those that end last, then start last.
    """

    row: type[FactRow] = FactRow
    entities: Collection[str] = ()
    hops: int = 1
    fanout: int = 50
    period: tuple[int, int] = (ALWAYS, FOREVER)


@dataclass(frozen=True)
class Propose(Query[PassageRow]):
    """Passages that a server's own full-text and vector indexes put forward, `limit` from each.

    Only a store with a `resident` limit is asked. `vector` is in the form of `PassageRow.vector`.
    """

    row: type[PassageRow] = PassageRow
    words: Sequence[str] = ()
    vector: bytes = b""
    limit: int = 100


class Reader(Protocol):
    """One namespace's rows. Each call is one round trip, however many queries it carries."""

    @overload
    def read(self, a: Query[R], /) -> tuple[list[R]]: ...
    @overload
    def read(self, a: Query[R], b: Query[A], /) -> tuple[list[R], list[A]]: ...
    @overload
    def read(self, a: Query[R], b: Query[A], c: Query[B], /) -> tuple[list[R], list[A], list[B]]: ...
    @overload
    def read(self, *queries: Query[Any]) -> tuple[list[Any], ...]: ...

    def count(self, *selects: Select[Any]) -> tuple[int, ...]:
        """How many rows each select matches."""


def header_in(rows: Sequence[NamespaceRow]) -> NamespaceRow:
    """The result of `Select(NamespaceRow)`. A namespace that was never written has the defaults."""
    return rows[0] if rows else NamespaceRow()


def header_of(reader: Reader) -> NamespaceRow:
    return header_in(*reader.read(Select(NamespaceRow)))


class Transaction(Reader, Protocol):
    """A reader that holds the namespace's write lock, and sees its own writes."""

    @property
    def header(self) -> NamespaceRow:
        """The namespace's row as it stood when the lock was taken. Asking after a read may save a trip."""

    def write(self, put: Sequence[Row] = (), drop: Sequence[Row] = ()) -> None:
        """Remove `drop`, then insert or replace `put`, each by its table's key."""

    def clear(self) -> None:
        """Remove every row of the namespace but its `NamespaceRow`."""


class Inspection(Transaction, Protocol):
    """A namespace that stands still while all of it is read."""

    def scan(self, row: type[R]) -> Iterator[R]:
        """Every row of a table, in no order, and not all in memory at once. A damaged one comes as it is."""

    def misdrawn(self, *, repair: bool) -> list[str]:
        """Where the store's own rendering of the rows, such as a graph's edges, differs from them."""


class Store(Protocol):
    """A database of namespaces. It is safe to share between threads."""

    location: str
    """How to name it in a message. It never holds a password."""
    resident: int | None
    """How many of a namespace's newest passages are worth loading into a process; None for all."""

    def view(self, namespace: str, work: Callable[[Reader], T]) -> T:
        """Run `work` on one state of the namespace. It may run more than once."""

    def glance(self, namespace: str, work: Callable[[Reader], T]) -> T:
        """Like `view`, but it never waits for another's commit, and so may see a part of one."""

    def update(self, namespace: str, work: Callable[[Transaction], T]) -> T:
        """Run `work` under the namespace's lock, and commit all of it or none. It may run more than once."""

    def inspect(self, namespace: str, work: Callable[[Inspection], T], *, write: bool = False) -> T:
        """Run `work` on one state of the namespace, which it changes only with `write`. It may run again."""

    def namespaces(self) -> list[str]:
        """Those that were ever written, by name."""

    def flaws(self, *, repair: bool = False) -> list[str]:
        """What is wrong with the store's own files and indexes; with `repair`, what still is afterwards."""

    def scrub(self) -> None:
        """Make sure that no dropped row lingers where the store can reach it."""

    def close(self) -> None: ...
