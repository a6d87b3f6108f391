"""The story's nodes and edges in Neo4j as plain data, read and written without graphmem's store."""

import json
from base64 import b64decode, b64encode
from contextlib import contextmanager
from urllib.parse import urlsplit

from neo4j import GraphDatabase
from neo4j.time import DateTime

from graphmem import Memory
from graphmem.store.protocol import Select
from graphmem.store.tables import KEYS
from tests.format.story import NAMESPACES

_OURS = "MATCH (n) WHERE n.namespace IN $namespaces"


@contextmanager
def emptied(uri):
    """A way to run Cypher, with the story's namespaces gone from the server."""
    parts = urlsplit(uri)
    address, auth = f"{parts.scheme}://{parts.hostname}:{parts.port}", (parts.username, parts.password)
    with GraphDatabase.driver(address, auth=auth, notifications_min_severity="OFF") as driver:

        def cypher(statement, **parameters):
            return driver.execute_query(statement, parameters, namespaces=list(NAMESPACES)).records

        cypher(f"{_OURS} DETACH DELETE n")
        yield cypher


def draw(path, uri):
    """Have graphmem write a file's rows, unchanged, to the server."""
    with Memory(path) as source, Memory(uri) as target:
        for namespace in NAMESPACES:
            tables = source.scope(namespace)._desk.read(*map(Select, KEYS))
            rows = [row for table in tables for row in table]
            target.scope(namespace)._desk.update(lambda transaction, rows=rows: transaction.write(rows))


def dump(cypher):
    found = cypher(f"{_OURS} RETURN elementId(n), labels(n), properties(n)")
    nodes = {id: [sorted(labels), _plain(properties)] for id, labels, properties in found}
    ids = sorted(nodes, key=lambda id: json.dumps(nodes[id]))
    found = cypher(f"{_OURS} MATCH (n)-[r]->(m) RETURN elementId(n), type(r), elementId(m), properties(r)")
    edges = [[ids.index(a), type, ids.index(b), _plain(properties)] for a, type, b, properties in found]
    return {"nodes": [nodes[id] for id in ids], "edges": sorted(edges, key=json.dumps)}


def load(cypher, graph):
    cypher(
        """UNWIND $nodes AS node CREATE (n:$(node[0])) SET n = node[1] WITH collect(n) AS made
        UNWIND $edges AS edge WITH edge, made[edge[0]] AS a, made[edge[2]] AS b
        CREATE (a)-[r:$(edge[1])]->(b) SET r = edge[3]""",
        **{part: [[*item[:-1], _native(item[-1])] for item in items] for part, items in graph.items()},
    )


def _plain(properties):
    def plain(value):
        if isinstance(value, DateTime):
            return {"datetime": value.iso_format()}
        return {"bytes": b64encode(value).decode()} if isinstance(value, bytes) else value

    # The marks of commits are random.
    return {key: plain(value) for key, value in sorted(properties.items()) if key != "gm_commits"}


def _native(properties):
    def native(value):
        if not isinstance(value, dict):
            return value
        return b64decode(value["bytes"]) if "bytes" in value else DateTime.from_iso_format(value["datetime"])

    return {key: native(value) for key, value in properties.items()}
