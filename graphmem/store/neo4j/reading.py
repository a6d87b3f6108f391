"""Queries as Cypher. Only table and column names enter a statement; every value is a parameter."""

from array import array
from collections.abc import Callable, Sequence
from typing import Any

from graphmem.model.rows import PassageRow, Row, Strings
from graphmem.store.neo4j import layout
from graphmem.store.protocol import Lead, Propose, Query, Select, Walk
from graphmem.store.tables import INDEXES, KEYS, Columns, column_types, memoised, ordering

_MAX_WORDS = 64
# The vector index picks its best before the namespace is checked, so it is asked for more than is needed.
_OVERFETCH = 4


def compile_queries(queries: Sequence[Query[Any]], *, count: bool) -> tuple[str, dict[str, Any]]:
    """Clauses that bind `q0`, `q1` and so on to each query's rows or their number, and their parameters."""
    calls, parameters = [], {}
    for i, query in enumerate(queries):
        leads = query.leads if isinstance(query, Select) else ()
        sources = ", ".join(dict.fromkeys(f"q{lead.among(queries)}" for lead in leads))
        values = "".join(_lead(lead, f"q{lead.among(queries)}") for lead in leads)
        cypher, parameters[f"q{i}"] = _compile(query, f"q{i}", values)
        result = "count(n)" if count else f"collect({columns(query.row)})"
        calls.append(f"CALL ({sources}) {{ {cypher} RETURN {result} AS q{i} }}\n")
    return "".join(calls), parameters


def _lead(lead: Lead, rows: str) -> str:
    cut = "" if lead.first is None else f"[..{lead.first}]"
    return f" + [row IN {rows} | row[{lead.query.row._fields.index(lead.column)}]{cut}]"


def _compile(query: Query[Any], q: str, leads: str) -> tuple[str, dict[str, Any]]:
    """Cypher that binds each row of the query to `n`, and the value of its parameter `$q`."""
    if isinstance(query, Walk):
        fields = {"entities": list(query.entities), "period": list(query.period), "fanout": query.fanout}
        return _walk(q, query.hops), fields
    if isinstance(query, Propose):
        return _propose(query, q)
    assert isinstance(query, Select)
    paged = query.limit is not None or query.offset > 0
    keys = f"UNWIND ${q}.keys AS key "
    if leads:
        # To UNWIND, a single value is a list of one.
        keys = f"UNWIND ${q}.keys{leads} AS values UNWIND values AS value WITH DISTINCT [value] AS key "
    return keys + _select(q, query.row, query.by, tuple(query.within), query.order, paged), {
        "keys": [list(key) for key in query.keys],
        "within": [list(bounds) for bounds in query.within.values()],
        "limit": 2**31 - 1 if query.limit is None else query.limit,
        "offset": query.offset,
    }


def _best_index(row: type[Row], by: Columns, then: Columns) -> Columns:
    """The index that the equalities go furthest into, and that a range or an order carries on in."""

    def fit(index: Columns) -> tuple[int, bool, int]:
        depth = next((i for i, column in enumerate(index) if column not in by), len(index))
        return depth, bool(set(index[depth : depth + 1]) & set(then)), -len(index)

    return max((KEYS[row], *INDEXES.get(row, ())), key=fit)


@memoised
def _select(q: str, row: type[Row], by: Columns, within: Columns, order: Columns, paged: bool) -> str:
    index = _best_index(row, by, within + tuple(column.lstrip("-") for column in order[:1]))
    if paged and order:
        # The planner takes an index's order only if it is spelled out from the first column.
        sign = "-" * order[0].startswith("-")
        order = (*(sign + column for column in ("gm_ns", *index) if column in ("gm_ns", *by)), *order)
    conditions = [
        "n.gm_ns = $ns",
        *(f"n.{column} = key[{i}]" for i, column in enumerate(by)),
        *(f"${q}.within[{i}][0] <= n.{column} < ${q}.within[{i}][1]" for i, column in enumerate(within)),
        # A composite index is used only when each of its properties has a predicate.
        *(f"n.{column} IS NOT NULL" for column in index if column not in by + within),
    ]
    matches = " UNION ALL ".join(
        f"MATCH {layout.pattern(row, label)} USING INDEX SEEK n:{label}({layout.properties(index, '')}) "
        f"WHERE {' AND '.join(conditions)} RETURN n"
        for label in layout.LABELS[row]
    )
    if len(layout.LABELS[row]) > 1:
        matches = f"CALL (key) {{ {matches} }} RETURN n"
    page = f" SKIP ${q}.offset LIMIT ${q}.limit" if paged else ""
    return f"CALL (key) {{ {matches}{ordering(order, 'n.{}'.format)}{page} }}"


@memoised
def _walk(q: str, hops: int) -> str:
    # A hub's edges come in no order, and mixed with its mentions. The indexes of facts give just the first.
    latest = ("-holds_to", "-holds_from", "-id")
    ends = " UNION ".join(
        f"""MATCH (n:DerivedFact) USING INDEX SEEK n:DerivedFact(gm_ns, {end}, holds_to, holds_from, id)
          WHERE n.gm_ns = $ns AND n.{end} = entity AND n.holds_to > ${q}.period[0]
            AND n.holds_from < ${q}.period[1] AND n.id IS NOT NULL AND n.conflict <> 'lost'
          RETURN n{ordering(("-gm_ns", f"-{end}", *latest), "n.{}".format)} LIMIT ${q}.fanout"""
        for end in ("subject", "object")
    )
    hop = f"""
    CALL (front) {{
      UNWIND front AS entity
      CALL (entity) {{
        CALL (entity) {{ {ends} }}
        RETURN n{ordering(latest, "n.{}".format)} LIMIT ${q}.fanout
      }}
      RETURN collect(DISTINCT CASE n.subject WHEN entity THEN n.object ELSE n.subject END) AS reached,
        collect(n) AS found
    }}
    WITH [e IN reached WHERE NOT e IN seen] AS front, seen + reached AS seen, facts + found AS facts"""
    return f"""
    WITH ${q}.entities AS front, ${q}.entities AS seen, [] AS facts{hop * hops}
    UNWIND facts AS n WITH DISTINCT n ORDER BY n.id"""


def _propose(query: Propose, q: str) -> tuple[str, dict[str, Any]]:
    # Inside quotation marks, Lucene gives meaning to nothing but these two characters.
    words = [word.replace("\\", " ").replace('"', " ") for word in query.words[:_MAX_WORDS]]
    searches = [f"MATCH (n:{layout.LABELS[PassageRow][0]} {{gm_ns: $ns, seq: -1}}) RETURN n"]
    if words:
        searches.append(
            f"CALL db.index.fulltext.queryNodes('{layout.TEXT_INDEX}', '+gm_ns:' + $ns + ${q}.text, "
            f"{{limit: ${q}.limit}}) YIELD node MATCH (node)-[:HAS_PASSAGE]->(n) WHERE n.gm_ns = $ns RETURN n"
        )
    if any(query.vector):
        searches.append(
            f"CALL db.index.vector.queryNodes(${q}.index, ${q}.limit * {_OVERFETCH}, ${q}.vector) "
            f"YIELD node AS n WHERE n.gm_ns = $ns RETURN n LIMIT ${q}.limit"
        )
    return f"CALL () {{ {' UNION '.join(searches[1:] or searches)} }} WITH n ORDER BY n.seq", {
        "text": " +text:(" + " ".join(f'"{word}"' for word in words) + ")",
        "index": layout.vector_name(len(query.vector)),
        "vector": array("b", query.vector).tolist(),
        "limit": query.limit,
    }


@memoised
def columns(row: type[Row]) -> str:
    """The list of `n`'s values, in the table's order. A list of properties is much slower to plan."""
    return f"[column IN {list(row._fields)} | n[column]]"


@memoised
def decoder(row: type[Row]) -> Callable[[Sequence[Any]], Any]:
    lists = [i for i, kind in enumerate(column_types(row).values()) if kind == Strings]

    def decode(values: Any) -> Row:
        for i in lists:
            values[i] = tuple(values[i])
        return row._make(values)

    return decode
