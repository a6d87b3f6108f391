"""Every later version opens a store of format 1 whole. If one of these fails, the fixture is right."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from graphmem import Memory, import_file
from graphmem.store.neo4j import layout
from graphmem.store.protocol import FORMAT, Select
from graphmem.store.tables import KEYS
from tests.format import graph
from tests.format.answers import answers
from tests.format.story import AGENT, NAMESPACES, PEOPLE
from tests.scripted import lines

FIRST, LATEST = (Path(__file__).parent / f"format-{number}" for number in (1, FORMAT))


def drawing(folder):
    return json.loads(gzip.decompress((folder / "neo4j-graph.json.gz").read_bytes()))


def within(found, expected):
    """What was found, without the fields that results have gained since."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: within(found[key], expected[key]) for key in expected if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(within, found, expected))
    return found


@pytest.fixture(params=["sqlite", "export", "neo4j"])
def old(request, tmp_path):
    location = tmp_path / "memory.db"
    if request.param == "sqlite":
        shutil.copyfile(FIRST / "memory.sqlite", location)
    elif request.param == "neo4j":
        with graph.emptied(location := request.getfixturevalue("neo4j_uri")) as cypher:
            graph.load(cypher, drawing(FIRST))
    with Memory(location, extractors=[]) as memory:
        for namespace in NAMESPACES if request.param == "export" else ():
            assert import_file(memory.scope(namespace), FIRST / f"{namespace}.jsonl").skipped == []
        yield memory


def test_format_1_answers_as_it_did_and_can_be_written_to(old):
    people, agent = old.scope(PEOPLE), old.scope(AGENT)
    expected = json.loads((FIRST / "answers.json").read_text())
    assert within(answers(old), expected) == expected
    assert people.check().problems + agent.check().problems == []

    # The same call still comes to the same id.
    assert not people.add_fact("Ivo", "keeps", "bees", valid_from="2015", at="2024-08-01").new
    receipt = people.add_fact("Ivo", "keeps", "ducks", valid_from="2025")
    assert lines(receipt.ended) == ["Ivo keeps hens, 2019-05 to 2025"]
    note = people.observe("A zeppelin flew past.")
    assert people.recall("zeppelin").episodes[0].item == note.episode
    people.forget("moved")
    people.unmerge("NYC")
    assert [fact.object for fact in people.facts("Mara", "lives_in") + people.history("Ivo", "lives_in")] == [
        "Porto",
        "NYC",
    ]
    assert agent.blocks.append("rules", "Be kind.").version == 3
    assert people.check().problems + agent.check().problems == []


def test_the_fixture_is_small_and_has_every_kind_of_row(tmp_path):
    assert (FIRST / "memory.sqlite").stat().st_size < 300_000
    with Memory(shutil.copyfile(LATEST / "memory.sqlite", tmp_path / "memory.db")) as memory:
        assert all(memory.scope(PEOPLE)._desk.count(*map(Select, KEYS)))
        kinds = {episode.kind for name in NAMESPACES for episode in memory.scope(name).episodes()}
    assert kinds >= {
        *("message", "record", "fact", "retraction", "mark", "block", "lesson", "skill", "trial"),
        *("tool", "use", "run", "prompt", "turn", "step", "decision", "outcome"),
    }


def test_a_new_sqlite_file_has_the_tables_and_indexes_of_its_format(tmp_path):
    def schema(path):
        with closing(sqlite3.connect(path)) as connection:
            return set(connection.execute("SELECT name, sql FROM sqlite_schema"))

    Memory(tmp_path / "new.db").close()
    old = shutil.copyfile(LATEST / "memory.sqlite", tmp_path / "old.db")
    assert schema(tmp_path / "new.db") == schema(old)


def test_a_new_database_gets_the_constraints_and_indexes_of_its_format():
    assert [f"{line};" for line in layout.schema()] == (
        LATEST / "neo4j-schema.cypher"
    ).read_text().splitlines()


def test_neo4j_lays_rows_out_as_its_format_does(neo4j_uri, tmp_path):
    with graph.emptied(neo4j_uri) as cypher:
        graph.draw(shutil.copyfile(LATEST / "memory.sqlite", tmp_path / "memory.db"), neo4j_uri)
        assert graph.dump(cypher) == drawing(LATEST)
