"""Writes as Cypher: one statement drops and puts any mix of rows.

All values travel in the one map `$rows`. Neo4j plans a statement anew for each size of a list or string
parameter, and this one takes a second to plan.
"""

from array import array
from collections.abc import Sequence
from typing import Any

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
from graphmem.model.time import ALWAYS
from graphmem.store.neo4j import layout
from graphmem.store.tables import KEYS, by_table, key_of


def _instant(micros: str) -> str:
    """Cypher for a native UTC datetime, or null, from microseconds."""
    since_1970 = f"duration({{seconds: {micros} / 1000000, microseconds: {micros} % 1000000}})"
    return f"CASE WHEN {micros} IS NOT NULL THEN datetime('1970-01-01T00:00Z') + {since_1970} END"


def _each(rows: type[Row] | str, body: str) -> str:
    return f"CALL () {{ UNWIND $rows.{rows if isinstance(rows, str) else rows.__name__} AS row {body} }}\n"


def _node(name: str, label: str, column: str, value: str) -> str:
    return f"({name}:{label} {{gm_ns: $ns, {column}: {value}}})"


def _put_node(table: type[Row]) -> str:
    (column,) = KEYS[table]
    node = _node("n", layout.LABELS[table][0], column, f"row.{column}")
    return f"MERGE {node} SET n += row, n.namespace = $rows.namespace"


def _episode(value: str, name: str = "episode") -> str:
    return _node(name, "Episode", "id", value)


def _entity(name: str, value: str) -> str:
    return _node(name, "Entity", "key", value)


def _match(table: type[Row], label: str) -> str:
    conditions = "".join(f" AND n.{column} = row.{column}" for column in KEYS[table])
    hint = f"USING INDEX SEEK n:{label}({layout.properties(KEYS[table], '')})"
    return f"MATCH {layout.pattern(table, label)} {hint} WHERE n.gm_ns = $ns{conditions}"


def _remove(table: type[Row]) -> str:
    delete = "DELETE n" if table in layout.EDGE_TABLES else "DETACH DELETE n"
    rows = f"gone{table.__name__}"
    return "".join(_each(rows, f"{_match(table, label)} {delete}") for label in layout.LABELS[table])


# Two entities may share thousands of edges. The one that changes is usually the newest, which comes first.
_REMOVE_FACT_EDGES = _each(
    "undrawn",
    f"""MATCH {_node("n", "DerivedFact", "id", "row")}
    MATCH {_entity("s", "n.subject")} MATCH {_entity("o", "n.object")}
    CALL (n, s, o) {{ MATCH (s)-[r]->(o) WHERE r.id = n.id AND r.gm_ns = $ns RETURN r LIMIT 1 }} DELETE r""",
)
# A row of these tables is replaced by removing it, since its edges may lead elsewhere now.
_REDRAWN = (MentionRow, LinkRow, ClaimRow)
# A passage's tokens are on its node.
_REMOVED = (*_REDRAWN, FactRow, PassageRow, EpisodeRow, NameRow)

_FIND_NAME = f"""OPTIONAL MATCH {_entity("entity", "row.key")}
    OPTIONAL MATCH {_node("alias", "Alias", "key", "row.key")} WITH row, coalesce(entity, alias) AS n"""

WRITE = "".join(
    [
        # Edges go first, while their ends still bear the labels and keys that they were drawn to.
        _REMOVE_FACT_EDGES,
        *map(_remove, _REMOVED),
        _each(NamespaceRow, "MATCH (n:Namespace {gm_ns: $ns}) SET n += row"),
        _each(
            EpisodeRow,
            f"{_put_node(EpisodeRow)}, n.at = {_instant('row.said')}, "
            f"n.recorded_at = {_instant('row.recorded')}",
        ),
        _each(
            NameRow,
            f"""{_FIND_NAME}
            CALL (row, n) {{ WITH * WHERE n IS NULL CREATE (new:$(row.gm_labels))
              SET new = row, new.gm_ns = $ns, new.namespace = $rows.namespace }}
            WITH * WHERE n IS NOT NULL
            REMOVE n:$(n.gm_labels) SET n += row SET n:$(row.gm_labels)
            WITH n MATCH (n)-[r:ALIAS_OF]->() WHERE r.gm_ns = $ns DELETE r""",
        ),
        _each(
            NameRow,
            f"""MATCH {_node("n", "Alias", "key", "row.key")} MATCH {_entity("entity", "row.entity")}
            CREATE (n)-[:ALIAS_OF {{gm_ns: $ns}}]->(entity)""",
        ),
        _each(
            PassageRow,
            f"""{_put_node(PassageRow)}
            WITH n MATCH {_episode("n.episode")} MERGE (episode)-[:HAS_PASSAGE]->(n)""",
        ),
        _each(TokensRow, _put_node(TokensRow)),
        f"""CALL () {{ UNWIND $rows.embeddings AS row MATCH {_node("n", "Passage", "seq", "row.seq")}
            CALL db.create.setNodeVectorProperty(n, row.property, row.vector) }}\n""",
        _each(
            MentionRow,
            f"""MATCH {_episode("row.episode")} MATCH {_entity("entity", "row.entity")}
            CREATE (episode)-[n:MENTIONS]->(entity) SET n = row, n.gm_ns = $ns""",
        ),
        _each(
            LinkRow,
            f"""MATCH {_episode("row.episode")} MATCH {_episode("row.source", "source")}
            CREATE (episode)-[n:RESTS_ON]->(source) SET n = row, n.gm_ns = $ns""",
        ),
        _each(
            ClaimRow,
            f"""MATCH {_episode("row.episode")} MATCH {_entity("s", "row.subject")}
            CREATE (episode)-[:CLAIMS]->(n:Claim)-[:SUBJECT]->(s)
            SET n = row, n.gm_ns = $ns, n.namespace = $rows.namespace, n.at = {_instant("row.said")},
              n.valid_from = {_instant("row.start")}, n.valid_to = {_instant("row.stop")}
            WITH n, row MATCH {_entity("o", "row.object")} CREATE (n)-[:OBJECT]->(o)""",
        ),
        _each(FactRow, _put_node(FactRow)),
        f"""CALL () {{ UNWIND $rows.edges AS edge MATCH {_node("n", "DerivedFact", "id", "edge.id")}
            MATCH {_entity("s", "n.subject")} MATCH {_entity("o", "n.object")}
            CREATE (s)-[:$(edge.type) {{
              id: n.id, kind: n.kind, relation: n.relation_name, episode_ids: n.episodes,
              valid_from: {_instant("n.start")}, from_precision: n.start_precision,
              valid_to: {_instant("n.stop")}, to_precision: n.stop_precision,
              not_before: {_instant("edge.not_before")}, recorded_at: {_instant("n.recorded")},
              namespace: $rows.namespace, gm_ns: $ns}}]->(o) }}""",
    ]
)

CLEAR = "".join(
    f"CALL () {{ MATCH (n:{label} {{gm_ns: $ns}}) WHERE n.{KEYS[table][0]} IS NOT NULL DETACH DELETE n }}\n"
    for table in (ClaimRow, FactRow, PassageRow, EpisodeRow, NameRow)
    for label in layout.LABELS[table]
)


def parameters(namespace: str, put: Sequence[Row], drop: Sequence[Row]) -> dict[str, Any]:
    """The value of `$rows` in `WRITE`."""
    tables, dropped = by_table(put), by_table(drop)
    parameters: dict[str, list[Any]] = {
        table.__name__: [row._asdict() for row in tables.get(table, ())] for table in KEYS
    }
    for table in _REMOVED:
        gone = (*dropped.get(table, ()), *(tables.get(table, ()) if table in _REDRAWN else ()))
        keys = dict.fromkeys(map(key_of, gone))
        parameters[f"gone{table.__name__}"] = [dict(zip(KEYS[table], key, strict=True)) for key in keys]
    parameters["undrawn"] = list({fact.id for each in (tables, dropped) for fact in each.get(FactRow, ())})
    for name in parameters[NameRow.__name__]:
        name["gm_labels"] = ["Entity", *layout.type_label(name["type"])] if name["canonical"] else ["Alias"]
    parameters["embeddings"] = [
        {"seq": p.seq, "property": layout.vector_name(len(p.vector)), "vector": array("b", p.vector).tolist()}
        for p in tables.get(PassageRow, ())
        if any(p.vector)
    ]
    parameters["edges"] = [
        {
            "id": fact.id,
            "type": layout.edge_type(fact.relation),
            "not_before": fact.holds_from if fact.start is None and fact.holds_from != ALWAYS else None,
        }
        for fact in tables.get(FactRow, ())
        if fact.conflict != "lost"
    ]
    return {"namespace": namespace, **parameters}
