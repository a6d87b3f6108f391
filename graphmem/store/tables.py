"""Each table's key, and the lookups that every store makes fast."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar, cast, get_type_hints

from graphmem.model.rows import (
    ClaimRow,
    EpisodeRow,
    FactRow,
    LinkRow,
    MentionRow,
    NameRow,
    NamespaceRow,
    PassageRow,
    Row,
    TokensRow,
)

Columns = tuple[str, ...]
F = TypeVar("F", bound=Callable[..., Any])

KEYS: dict[type[Row], Columns] = {
    NamespaceRow: (),
    EpisodeRow: ("id",),
    NameRow: ("key",),
    PassageRow: ("seq",),
    TokensRow: ("seq",),
    LinkRow: ("episode", "source"),
    MentionRow: ("episode", "key"),
    ClaimRow: ("id",),
    FactRow: ("id",),
}

INDEXES: dict[type[Row], tuple[Columns, ...]] = {
    EpisodeRow: (
        ("recorded",),
        ("said", "seq"),
        ("session", "said"),
        ("generation", "said"),
        ("kind", "seq"),
        ("session", "kind", "seq"),
    ),
    NameRow: (("entity",), ("canonical", "key")),
    PassageRow: (("episode",),),
    LinkRow: (("source",),),
    MentionRow: (("key", "said"), ("session", "said", "seq")),
    ClaimRow: (
        ("episode",),
        ("subject", "relation", "object", "reach", "onset"),
        ("subject", "relation", "wide", "reach", "onset"),
        ("object", "relation"),
    ),
    FactRow: (
        ("subject", "relation", "object", "holds_to", "holds_from"),
        ("subject", "relation", "holds_to", "holds_from", "id"),
        ("subject", "holds_to", "holds_from", "id"),
        ("object", "relation", "holds_to", "holds_from", "id"),
        ("object", "holds_to", "holds_from", "id"),
        ("relation",),
        ("conflict",),
    ),
}


def memoised(function: F) -> F:
    """`functools.cache`, keeping the signature: mypy takes a named tuple's class for unhashable."""
    return cast(F, cache(function))


@memoised
def column_types(row: type[Row]) -> dict[str, Any]:
    """A table's columns in order, with their Python types."""
    return get_type_hints(row)


def key_of(row: Row) -> tuple[Any, ...]:
    """The values that identify a row in its table and namespace."""
    return tuple(getattr(row, column) for column in KEYS[type(row)])


def by_table(rows: Iterable[Row]) -> dict[type[Row], list[Any]]:
    """Rows grouped by table, in order."""
    tables: dict[type[Row], list[Any]] = {}
    for row in rows:
        tables.setdefault(type(row), []).append(row)
    return tables


def ordering(order: Columns, spell: Callable[[str], str]) -> str:
    """An ORDER BY clause, which reads the same in SQL and Cypher."""
    terms = [spell(column.lstrip("-")) + (" DESC" if column[0] == "-" else "") for column in order]
    return " ORDER BY " + ", ".join(terms) if terms else ""
