"""Make the fixture of today's stored format: `python -m tests.format.make`.

Run it for a new format number. The folder of a released format is never made again: it stands for the stores
that users have. It uses the Neo4j in $GRAPHMEM_TEST_NEO4J, or else starts one.
"""

import gzip
import json
import os
import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from unittest.mock import patch

from graphmem import Memory, export_file
from graphmem.store.neo4j import layout
from graphmem.store.neo4j.server import LocalServer
from graphmem.store.protocol import FORMAT
from tests.conftest import free_port, uri_of
from tests.format import graph
from tests.format.answers import answers
from tests.format.story import AGENT, NAMESPACES, PEOPLE, ByHeart, tell_agent, tell_people
from tests.scripted import ticking


def make(folder, uri):
    path, ids = folder / "memory.sqlite", count()
    with (
        patch("secrets.token_hex", lambda size: f"{next(ids):0{2 * size}x}"),
        Memory(path, extractors=[ByHeart()], clock=ticking()) as memory,
    ):
        tell_people(memory.scope(PEOPLE))
        tell_agent(memory.scope(AGENT, agent="scout"))
    with Memory(path) as memory:
        assert all(memory.scope(namespace).check().ok for namespace in NAMESPACES)
        (folder / "answers.json").write_text(json.dumps(answers(memory), indent=1) + "\n")
        for namespace in NAMESPACES:
            export_file(memory.scope(namespace), folder / f"{namespace}.jsonl")
    with graph.emptied(uri) as cypher:
        graph.draw(path, uri)
        drawn = json.dumps(graph.dump(cypher)).encode()
    (folder / "neo4j-graph.json.gz").write_bytes(gzip.compress(drawn, mtime=0))
    (folder / "neo4j-schema.cypher").write_text("".join(f"{line};\n" for line in layout.schema()))
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("VACUUM")


if __name__ == "__main__":
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if not (uri := os.environ.get("GRAPHMEM_TEST_NEO4J")):
            server = LocalServer(scratch / "neo4j", bolt_port=free_port(), http_port=free_port())
            stack.callback(server.stop)
            server.start()
            uri = uri_of(server)
        (draft := scratch / "fixture").mkdir()
        make(draft, uri)
        print(shutil.copytree(draft, Path(__file__).parent / f"format-{FORMAT}", dirs_exist_ok=True))
