"""The graph as Cypher users see it, and what goes wrong on the way to a server."""

import logging
import uuid
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from neo4j import GraphDatabase

from graphmem import GraphmemError, Memory
from tests.conftest import free_port
from tests.scripted import Inquisitive, script


@pytest.fixture
def location(neo4j_uri):
    return neo4j_uri


@pytest.fixture
def cypher(neo4j_uri, namespace):
    uri = urlsplit(neo4j_uri)
    address, auth = f"{uri.scheme}://{uri.hostname}:{uri.port}", (uri.username, uri.password)
    with GraphDatabase.driver(address, auth=auth, notifications_min_severity="OFF") as driver:

        def run(statement, **parameters):
            return driver.execute_query(statement, {"namespace": namespace} | parameters)

        yield run


def rows(result):
    return [tuple(record) for record in result.records]


EDGES = """MATCH (s:Entity:Person {namespace: $namespace})-[r:LIVES_IN]->(o:Entity:Place)
RETURN s.name, o.name, r.valid_from, r.valid_to ORDER BY r.valid_from"""


def test_facts_are_typed_edges_with_native_utc_times(memory, cypher):
    memory.observe("I live in Porto.", speaker="Mara", at="2023-02-10T09:00+09:00")
    memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2024-05")
    moved = datetime(2024, 5, 1, tzinfo=UTC)
    assert [
        (s, o, start.to_native(), end and end.to_native()) for s, o, start, end in rows(cypher(EDGES))
    ] == [
        ("Mara", "Porto", datetime(2023, 2, 10, tzinfo=UTC), moved),
        ("Mara", "Ghent", moved, None),
    ]
    evidence = """MATCH (o:Entity {namespace: $namespace})<-[:MENTIONS]-(e:Episode)
    MATCH (e)-[:CLAIMS]->(c:Claim)-[:OBJECT]->(o)
    WHERE e.at = datetime('2023-02-10T00:00Z') RETURN c.sentence, o.name"""
    assert rows(cypher(evidence)) == [("I live in Porto.", "Porto")]


def test_edges_follow_merges_and_erasures(memory, cypher):
    memory.add_fact("Mara", "lives_in", "NYC", valid_from="2015")
    later = memory.add_fact("Mara", "lives_in", "New York City", valid_from="2020")
    memory.merge("NYC", "New York City")
    assert [row[1] for row in rows(cypher(EDGES))] == ["New York City"]
    alias = "MATCH (a:Alias {namespace: $namespace})-[r]-(e) RETURN a.name, labels(a), type(r), e.name"
    assert rows(cypher(alias)) == [("NYC", ["Alias"], "ALIAS_OF", "New York City")]
    memory.unmerge("NYC")
    assert [row[1] for row in rows(cypher(EDGES))] == ["NYC", "New York City"]
    memory.forget(later)
    assert [(row[1], row[3]) for row in rows(cypher(EDGES))] == [("NYC", None)]
    memory.forget(entity="Mara")
    assert rows(cypher("MATCH (n {namespace: $namespace}) RETURN labels(n)")) == [(["Namespace"],)]


def test_other_programs_nodes_are_never_touched(memory, cypher):
    mark = str(uuid.uuid4())
    cypher(
        "CREATE (:Entity {name: 'Mara', key: 'mara', namespace: $namespace, mark: $mark})"
        "-[:LIVES_IN]->(:Episode {id: 'e', namespace: $namespace, mark: $mark})",
        mark=mark,
    )
    foreign = "MATCH (n {mark: $mark})-[r]-() RETURN properties(n), type(r) ORDER BY n.name"
    before = rows(cypher(foreign, mark=mark))
    memory.add_fact("Mara", "lives_in", "Porto", id="e")
    assert (memory.stats().entities, memory.stats().episodes) == (2, 1)
    memory.forget(entity="Mara")
    memory.clear()
    assert rows(cypher(foreign, mark=mark)) == before != []


def test_no_node_falls_under_a_constraint_of_neo4j_agent_memory(open_memory, cypher):
    unique = [["Entity", "id"], ["Fact", "id"], ["Message", "id"], ["Tool", "name"], ["User", "identifier"]]
    names = [{"name": label, "type": label.lower()} for label, _ in unique]
    uses = [{"subject": "Mara", "relation": "uses", "object": label} for label, _ in unique]
    open_memory(extractors=[Inquisitive()]).observe(script(*names, *uses))
    constrained = """MATCH (n {namespace: $namespace}) UNWIND $unique AS rule
    WITH n, rule WHERE rule[0] IN labels(n) AND n[rule[1]] IS NOT NULL RETURN rule"""
    assert rows(cypher(constrained, unique=unique)) == []
    assert rows(cypher("MATCH (n:Entity:ToolEntity {namespace: $namespace}) RETURN n.name")) == [("Tool",)]


def test_the_schema_has_constraints_and_both_search_indexes(memory, cypher):
    memory.observe("Hello.")
    kinds = cypher(
        "SHOW INDEXES YIELD name, type, owningConstraint WHERE name STARTS WITH 'graphmem' RETURN *"
    )
    assert {record["type"] for record in kinds.records} == {"RANGE", "FULLTEXT", "VECTOR"}
    assert sum(record["owningConstraint"] is not None for record in kinds.records) >= 7


def test_a_run_logs_no_warnings(open_memory, caplog):
    with caplog.at_level(logging.WARNING):
        memory = open_memory()
        assert (memory.facts("Mara"), memory.recall("Mara").episodes) == ([], [])
        memory.observe("I live in Porto.", speaker="Mara")
    assert caplog.records == []


def test_a_newer_format_is_refused_by_name(memory, cypher, open_memory):
    cypher("MATCH (n:GraphmemStore) SET n.format = n.format + 1")
    try:
        with pytest.raises(GraphmemError, match=r"format 2.*Upgrade graphmem"):
            open_memory()
    finally:
        cypher("MATCH (n:GraphmemStore) SET n.format = n.format - 1")


def test_a_refused_login_says_so_without_the_password(neo4j_uri):
    address = "bolt://" + neo4j_uri.rpartition("@")[2]
    # An unknown user, since wrong passwords for the real one would lock the other tests out.
    for options, message in ({"auth": ("nobody", "hunter22")}, "refused"), ({}, "needs a password"):
        with pytest.raises(GraphmemError, match=message) as caught:
            Memory(address, **options)
        assert "hunter22" not in f"{caught.value} {caught.value.__cause__}"


def test_an_unknown_database_is_named(neo4j_uri):
    with pytest.raises(GraphmemError, match="no database 'nowhere'"):
        Memory(neo4j_uri, database="nowhere")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_server_that_is_down_says_so_without_the_password(scheme):
    with pytest.raises(GraphmemError, match=rf"Cannot reach Neo4j at {scheme}://127.0.0.1:\d+\. "):
        Memory(f"{scheme}://neo4j:hunter22@127.0.0.1:{free_port()}")
