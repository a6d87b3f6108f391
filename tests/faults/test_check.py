"""Stores that were really damaged, checked and repaired."""

import json
import sqlite3
from contextlib import closing

import pytest

from graphmem import Memory
from tests.faults.workload import opened
from tests.scripted import lines, script


def tell(memory):
    moved = {
        "subject": "Mara",
        "relation": "lives_in",
        "object": "Ghent",
        "kind": "starts",
        "valid_from": "2024",
    }
    memory.add_facts(
        {"subject": subject, "relation": relation, "object": object, "valid_from": "2020", "id": object}
        for subject, relation, object in [
            ("Mara", "lives_in", "Porto"),
            ("Mara", "works_at", "Norvik"),
            ("Ivo", "lives_in", "NYC"),
        ]
    )
    memory.observe(script(moved), speaker="Mara", id="moved")
    memory.observe("The harbour was calm. " * 40 + "A walrus slept on the quay.", id="long")
    memory.merge("NYC", "New York")
    memory.feedback("moved", True)


@pytest.fixture
def memory(location, namespace):
    with opened(location, namespace) as memory:
        tell(memory)
        yield memory


def everything(memory):
    walrus = [hit.item.id for hit in memory.recall("walrus", limit=1).episodes]
    history = memory.history()
    return memory.episodes(), history, memory.why(history[0]), memory.entities(), memory.stats(), walrus


def parts(checkup):
    return {problem.part for problem in checkup.problems}


FACT = "MATCH (n:DerivedFact {gm_ns: $ns, object: 'porto'})"
LONG = "MATCH (n:Passage {gm_ns: $ns, episode: 'long'})"
EDGE = "MATCH (s:Entity {gm_ns: $ns})-[r:WORKS_AT]->(o)"
DERIVED = {
    "a fact is gone": ("facts", "DELETE FROM fact WHERE object = 'porto'", f"{FACT} DELETE n"),
    "a fact is altered": (
        "facts",
        "UPDATE fact SET stop = NULL, claims = 'oops' WHERE object = 'porto'",
        f"{FACT} REMOVE n.stop, n.claims",
    ),
    "a fact is under another id": (
        "facts",
        "UPDATE fact SET id = 'invented' WHERE object = 'porto'",
        f"{FACT} SET n.id = 'invented'",
    ),
    "an entity is gone": (
        "names",
        "DELETE FROM name WHERE key = 'norvik'; DELETE FROM mention WHERE key = 'norvik'",
        "MATCH (n:Entity {gm_ns: $ns, key: 'norvik'}) DETACH DELETE n",
    ),
    "an entity has another key": (
        "names",
        "UPDATE name SET key = 'nobody' WHERE key = 'ivo'",
        "MATCH (n:Entity {gm_ns: $ns, key: 'ivo'}) SET n.key = 'nobody'",
    ),
    "a claim points at another entity": (
        "names",
        "UPDATE claim SET subject = 'ivo' WHERE object = 'porto'",
        "MATCH (n:Claim {gm_ns: $ns, object: 'porto'}) SET n.subject = 'ivo'",
    ),
    "a last passage is gone": (
        "passages",
        "DELETE FROM passage WHERE seq = (SELECT max(seq) FROM passage WHERE episode = 'long')",
        f"{LONG} WITH n ORDER BY n.seq DESC LIMIT 1 DETACH DELETE n",
    ),
    "terms are gone": ("passages", "UPDATE passage SET terms = x''", f"{LONG} REMOVE n.terms"),
    "a vector is too short": (
        "passages",
        "UPDATE passage SET vector = x'0102' WHERE episode = 'long'",
        f"{LONG} SET n.vector = n.features",
    ),
    "passages belong to no episode": (
        "passages",
        "UPDATE passage SET episode = 'none' WHERE episode = 'long'",
        f"{LONG} SET n.episode = 'none'",
    ),
    "counters are behind": (
        "counters",
        "UPDATE namespace SET seq = 2, recorded = 0",
        "MATCH (n:Namespace {gm_ns: $ns}) SET n.seq = 2, n.recorded = 0",
    ),
    "the header is gone": ("counters", "DELETE FROM namespace", "MATCH (n:Namespace {gm_ns: $ns}) DELETE n"),
}
EDGES = {
    "gone": f"{EDGE} DELETE r",
    "ended": f"{EDGE} SET r.valid_to = datetime()",
    "doubled": f"{EDGE} CREATE (s)-[twin:WORKS_AT]->(o) SET twin = properties(r)",
    "turned": f"{EDGE} CREATE (o)-[back:OWNS]->(s) SET back = properties(r) DELETE r",
    "unlabelled": "MATCH (n:Entity {gm_ns: $ns, key: 'mara'}) REMOVE n:Person",
    "unlinked": "MATCH (:Episode {gm_ns: $ns, id: 'moved'})-[r:CLAIMS|HAS_PASSAGE]->() DELETE r",
}


def assert_found_and_repaired(memory, before, part):
    found = memory.check()
    assert not found.ok
    assert part in parts(found)
    repaired = memory.check(repair=True)
    assert repaired.ok, repaired
    assert parts(repaired) == parts(found)
    assert memory.check().problems == []
    assert everything(memory) == before


def test_damage_to_what_is_derived_is_found_and_repaired(memory, damage, subtests):
    before = everything(memory)
    assert str(memory.check()) == "Checked namespaces: 1, episodes: 6, facts: 4. No damage."
    for name, (part, sql, cypher) in DERIVED.items():
        with subtests.test(name):
            damage(sql, cypher)
            assert_found_and_repaired(memory, before, part)
    assert lines(memory.add_fact("Mara", "lives_in", "Bern", valid_from="2025").ended) == [
        "Mara lives_in Ghent, 2024 to 2025"
    ]


@pytest.mark.parametrize("location", ["neo4j"], indirect=True)
def test_damage_to_the_graphs_edges_is_found_and_repaired(memory, damage, subtests):
    before = everything(memory)
    for name, cypher in EDGES.items():
        with subtests.test(name):
            damage(None, cypher)
            assert_found_and_repaired(memory, before, "edges")


def test_what_is_left_of_a_lost_episode_is_kept_until_it_is_given_up(memory, damage):
    history = memory.history()
    damage(
        "DELETE FROM episode WHERE id = 'Porto'",
        "MATCH (n:Episode {gm_ns: $ns, id: 'Porto'}) DETACH DELETE n",
    )
    assert "episode Porto is gone" in str(memory.check(repair=True))
    assert (parts(memory.check()), memory.history()) == ({"evidence"}, history)
    memory.forget(memory.observe("Any text.", id="Porto"))
    assert memory.check(repair=True).ok
    assert "Porto" not in str(memory.history())


def test_an_episode_that_lost_a_claim_is_read_again(memory, damage):
    before = everything(memory)
    damage(
        "DELETE FROM claim WHERE episode = 'moved'",
        "MATCH (n:Claim {gm_ns: $ns, episode: 'moved'}) DETACH DELETE n",
    )
    assert "a claim of episode moved is gone" in str(memory.check(repair=True))
    assert memory.reindex(pending=True) == 1
    assert (memory.check().problems, everything(memory)) == ([], before)


def test_nothing_is_derived_from_evidence_that_cannot_be_read(memory, damage):
    history = memory.history()
    damage("UPDATE claim SET kind = 'oops'", "MATCH (n:Claim {gm_ns: $ns}) SET n.kind = 'oops'")
    checkup = memory.check(repair=True)
    assert (checkup.ok, parts(checkup), memory.history()) == (False, {"evidence"}, history)
    assert "has an unreadable kind" in str(checkup)


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_passages_wait_for_the_embedder_that_made_the_others(memory, damage, location, namespace):
    damage("DELETE FROM passage WHERE episode = 'long'; DELETE FROM fact", None)
    with Memory(location, namespace=namespace) as other:
        assert "was embedded with word-counts" in str(other.check(repair=True))
    assert parts(memory.check()) == {"passages"}


def overwrite(path, name, old, new):
    """Change bytes in the first page of a table or an index, as a failing disk would."""
    with closing(sqlite3.connect(path)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [name]).fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    data, start = bytearray(path.read_bytes()), (page - 1) * size
    at = data.index(old, start, start + size)
    data[at : at + len(new)] = new
    path.write_bytes(data)


@pytest.fixture
def path(tmp_path):
    with opened(tmp_path / "memory.db") as memory:
        tell(memory)
        tell(memory.scope("team"))
    return tmp_path / "memory.db"


def test_the_files_own_indexes_are_checked_and_rebuilt(run, path):
    overwrite(path, "fact_by_relation", b"works_at", b"works_as")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("DROP INDEX passage_by_episode")
    shown = run("check", "--store", path, code=1)
    assert "missing from index fact_by_relation" in shown
    assert "the index passage_by_episode is missing" in shown
    assert "All repaired." in run("check", "--repair", "--store", path)
    assert "No damage." in run("check", "--store", path)


def test_a_ruined_page_is_reported_and_nothing_is_written(run, path):
    overwrite(path, "link", b"", b"\xff" * 100)
    before = path.read_bytes()
    assert "Restore a backup" in run("check", "--repair", "--store", path, code=1)
    assert path.read_bytes() == before


def test_the_command_covers_every_namespace_unless_one_is_named(run, path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM fact WHERE namespace = 'team' AND object = 'porto'")
    assert "No damage." in run("check", "--store", path, "--namespace", "default")
    assert "no namespace taem" in run("check", "--store", path, "--namespace", "taem", code=1)
    assert "There is no store" in run("check", "--store", path.with_name("typo.db"), code=1)
    assert "team, facts: 1 wrong." in run("check", "--store", path, code=1)
    report = json.loads(run("check", "--repair", "--json", "--store", path))
    assert (report["ok"], report["namespaces"], len(report["problems"])) == (True, ["default", "team"], 1)
