"""Where each table lives in the graph, and the constraints and indexes behind it.

Every node and edge that graphmem writes carries `gm_ns`, an opaque token for its namespace, and every
statement matches on it. That keeps graphmem off other programs' `Entity` and `Episode` nodes.
"""

from collections.abc import Iterator
from hashlib import blake2b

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
from graphmem.store.tables import INDEXES, KEYS, Columns

LABELS: dict[type[Row], tuple[str, ...]] = {
    NamespaceRow: ("Namespace",),
    EpisodeRow: ("Episode",),
    NameRow: ("Entity", "Alias"),
    PassageRow: ("Passage",),
    TokensRow: ("Passage",),
    ClaimRow: ("Claim",),
    # A relationship index needs a fixed type, so a fact is found by this node, and drawn by its edge.
    # It is not called Fact, since neo4j-agent-memory has those, each with an id unique in the database.
    FactRow: ("DerivedFact",),
    MentionRow: ("MENTIONS",),
    LinkRow: ("RESTS_ON",),
}
EDGE_TABLES = (MentionRow, LinkRow)
STRUCTURAL_TYPES = ("MENTIONS", "SUBJECT", "OBJECT", "ALIAS_OF", "CLAIMS", "HAS_PASSAGE", "RESTS_ON")
TEXT_INDEX = "graphmem_text"
_USUAL_WIDTH = 384
# Graphiti and neo4j-agent-memory take every node with one of these labels for theirs, and constrain some.
_OTHERS_LABELS = ("Community", "Conversation", "Episodic", "Fact", "Message", "Preference", "Saga", "Tool")


def namespace_token(namespace: str) -> str:
    """Digits only, so that no full-text analyser stems, splits or drops it."""
    return str(int.from_bytes(blake2b(namespace.encode(), digest_size=10).digest()))


def edge_type(relation: str) -> str:
    """LIVES_IN for lives_in."""
    name = relation.upper()
    return name + "_" if name in STRUCTURAL_TYPES else name


def type_label(entity_type: str | None) -> list[str]:
    """["Person"] for person. A type that would pass for one of graphmem's own labels gets none."""
    label = "".join(filter(str.isalnum, (entity_type or "").title()))
    if label in _OTHERS_LABELS:
        return [f"{label}Entity"]
    return [label] if label and not any(label in labels for labels in LABELS.values()) else []


def pattern(row: type[Row], label: str) -> str:
    """The pattern that binds one row to `n`."""
    return f"()-[n:{label}]->()" if row in EDGE_TABLES else f"(n:{label})"


def properties(columns: Columns, prefix: str = "n.") -> str:
    return ", ".join(prefix + column for column in ("gm_ns", *columns))


def schema() -> Iterator[str]:
    """The statements that prepare a database. Each may be run again."""
    yield "CREATE CONSTRAINT graphmem_format IF NOT EXISTS FOR (n:GraphmemStore) REQUIRE n.id IS UNIQUE"
    for row, labels in LABELS.items():
        for label in () if row is TokensRow else labels:
            name, target = f"graphmem_{label.lower()}", f"IF NOT EXISTS FOR {pattern(row, label)}"
            if row in EDGE_TABLES:
                yield f"CREATE INDEX {name} {target} ON ({properties(KEYS[row])})"
            else:
                yield f"CREATE CONSTRAINT {name} {target} REQUIRE ({properties(KEYS[row])}) IS UNIQUE"
            for index in INDEXES.get(row, ()):
                yield f"CREATE INDEX {name}_by_{'_'.join(index)} {target} ON ({properties(index)})"
    yield (
        f"CREATE FULLTEXT INDEX {TEXT_INDEX} IF NOT EXISTS FOR (n:Episode) ON EACH [n.text, n.gm_ns] "
        "OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}"
    )
    # Made after the first write, as other widths are, it would have every statement planned a second time.
    yield vector_index(_USUAL_WIDTH)


def vector_name(width: int) -> str:
    """The index, and its property. Each width has its own, since Neo4j ignores vectors of another."""
    return f"graphmem_vector_{width}"


def vector_index(width: int) -> str:
    name = vector_name(width)
    return (
        f"CREATE VECTOR INDEX {name} IF NOT EXISTS FOR (n:Passage) ON n.{name} "
        f"OPTIONS {{indexConfig: {{`vector.dimensions`: {width}, `vector.similarity_function`: 'cosine'}}}}"
    )
