"""Reading a whole namespace, and holding its labels and edges against its rows."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from graphmem.model.rows import ClaimRow, EpisodeRow, FactRow, MentionRow, NameRow, PassageRow, Row
from graphmem.model.time import ALWAYS, micros
from graphmem.store.neo4j import layout, reading
from graphmem.store.neo4j.transaction import Neo4jTransaction
from graphmem.store.tables import KEYS

_BATCH = 1000
_TYPED = "&".join(f"!{name}" for name in layout.STRUCTURAL_TYPES)


class _Edge(NamedTuple):
    """An edge as it is compared: its ends are ids and keys."""

    start: Any
    type: str
    end: Any
    properties: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return f"({self.start})-[:{self.type}]->({self.end})"


_FACT_PROPERTIES = (
    *("id", "kind", "relation", "episode_ids", "from_precision", "to_precision"),
    *("valid_from", "valid_to", "not_before", "recorded_at"),
)
# Each kind of edge: its pattern from a node of the namespace, and what names its two ends.
_EDGES = (
    (f"(a:Entity)-[r:{_TYPED} {{gm_ns: $ns}}]->(b)", "a.key", "b.key", _FACT_PROPERTIES),
    (f"(a:Alias)-[r:{_TYPED} {{gm_ns: $ns}}]->(b)", "a.key", "b.key", _FACT_PROPERTIES),
    ("(a:Alias)-[r:ALIAS_OF]->(b)", "a.key", "b.key", ()),
    ("(a:Episode)-[r:CLAIMS]->(b)", "a.id", "b.id", ()),
    ("(a:Episode)-[r:HAS_PASSAGE]->(b)", "a.id", "b.seq", ()),
    ("(a:Claim)-[r:SUBJECT|OBJECT]->(b)", "a.id", "b.key", ()),
    ("(a:Episode)-[r:MENTIONS {gm_ns: $ns}]->(b)", "a.id", "b.key", ("key",)),
)


class Neo4jInspection(Neo4jTransaction):
    """Implements `Inspection`."""

    def scan(self, row: Any) -> Iterator[Any]:
        decode = reading.decoder(row)
        for label in layout.LABELS[row]:
            keyed = "".join(f" AND n.{column} IS NOT NULL" for column in KEYS[row])
            match = f"MATCH {layout.pattern(row, label)} WHERE n.gm_ns = $ns{keyed}"
            for (values,) in self._stream(f"{match} RETURN {reading.columns(row)}"):
                try:
                    yield decode(values)
                except TypeError:
                    yield row._make(values)

    def misdrawn(self, *, repair: bool) -> list[str]:
        names = {name.key: name for name in self.scan(NameRow)}
        relabelled = list(self._mislabelled(names))
        missing = dict(self._expected(names))
        strays = {id: edge for id, edge in self._drawn() if missing.pop(edge, None) is None}
        if repair:
            self._redraw(relabelled, list(strays), list(dict.fromkeys(missing.values())))
        return [
            *(f"the labels of {name.name} are wrong" for name in relabelled),
            *(f"{edge} is missing or altered" for edge in missing),
            *(f"{edge} should not be there as it is" for edge in strays.values()),
        ]

    def _mislabelled(self, names: dict[str, NameRow]) -> Iterator[NameRow]:
        for label in layout.LABELS[NameRow]:
            match = f"MATCH (n:{label}) WHERE n.gm_ns = $ns AND n.key IS NOT NULL RETURN n.key, labels(n)"
            for key, labels in self._stream(match):
                name = names[key]
                wanted = {"Entity", *layout.type_label(name.type)} if name.canonical else {"Alias"}
                if not wanted <= set(labels):
                    yield name

    def _expected(self, names: dict[str, NameRow]) -> Iterator[tuple[_Edge, Row]]:
        """Each edge, with the row that draws it. A row that lacks an end is left out: writing loses it."""
        episodes = {episode.id for episode in self.scan(EpisodeRow)}
        entities = {key for key, name in names.items() if name.canonical}
        for name in names.values():
            if not name.canonical and name.entity in entities:
                yield _Edge(name.key, "ALIAS_OF", name.entity), name
        for passage in self.scan(PassageRow):
            if passage.episode in episodes:
                yield _Edge(passage.episode, "HAS_PASSAGE", passage.seq), passage
        for mention in self.scan(MentionRow):
            if mention.episode in episodes and mention.entity in entities:
                yield _Edge(mention.episode, "MENTIONS", mention.entity, (mention.key,)), mention
        for claim in self.scan(ClaimRow):
            if claim.episode in episodes and claim.subject in entities:
                yield _Edge(claim.episode, "CLAIMS", claim.id), claim
                yield _Edge(claim.id, "SUBJECT", claim.subject), claim
                if claim.object in entities:
                    yield _Edge(claim.id, "OBJECT", claim.object), claim
        for fact in self.scan(FactRow):
            if fact.conflict != "lost" and {fact.subject, fact.object} <= entities:
                yield _Edge(fact.subject, layout.edge_type(fact.relation), fact.object, _shown(fact)), fact

    def _drawn(self) -> Iterator[tuple[str, _Edge]]:
        for pattern, start, end, properties in _EDGES:
            attached = " AND EXISTS { (a)<-[:CLAIMS]-() }" if pattern.startswith("(a:Claim)") else ""
            statement = (
                f"MATCH {pattern} WHERE a.gm_ns = $ns AND {start} IS NOT NULL AND b.gm_ns = $ns{attached} "
                f"RETURN elementId(r), {start}, type(r), {end}, [{', '.join(f'r.{p}' for p in properties)}]"
            )
            for id, first, type, second, values in self._stream(statement):
                yield id, _Edge(first, type, second, tuple(map(_plain, values)))

    def _redraw(self, names: list[NameRow], strays: list[str], rows: list[Row]) -> None:
        self.write(names)
        self._run("UNWIND $ids AS id MATCH ()-[r]->() WHERE elementId(r) = id DELETE r", {"ids": strays})
        for first in range(0, len(rows), _BATCH):
            self.write(rows[first : first + _BATCH])

    def _stream(self, statement: str) -> Iterator[Any]:
        self.lock()
        return iter(self._transaction.run(statement, self._scope))


def _shown(fact: FactRow) -> tuple[Any, ...]:
    """The values of `_FACT_PROPERTIES`."""
    not_before = fact.holds_from if fact.start is None and fact.holds_from != ALWAYS else None
    return (
        *(fact.id, fact.kind, fact.relation_name, fact.episodes, fact.start_precision, fact.stop_precision),
        *(fact.start, fact.stop, not_before, fact.recorded),
    )


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(value)
    native = value.to_native() if hasattr(value, "to_native") else value
    return micros(native) if isinstance(native, datetime) and native.tzinfo else value
