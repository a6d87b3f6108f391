from datetime import UTC, datetime, timedelta

import pytest

from graphmem import Memory
from graphmem.retrieval import index, mirror
from graphmem.store.neo4j.store import Neo4jStore
from graphmem.store.protocol import Propose
from tests.retrieval.embedders import WordCounts

NOW = datetime(2025, 1, 1, tzinfo=UTC)
QUERIES = [
    "Where does Mara live?",
    "Where did Mara live in 2021?",
    "What does Mara like?",
    "Where does the sister of Mara work?",
    "Who fixed the pump, and what did Ivo plant?",
    "rain",
]


def fill(memory):
    memory.add_facts(
        {"subject": "Mara", "relation": "likes", "object": f"tea {number}", "at": "2020-01-01"}
        for number in range(45)
    )
    said = [
        ("Mara", "I live in Porto."),
        ("Ivo", "Did you fix the pump?"),
        ("Mara", "Yes, yesterday, in the rain."),
        ("Ivo", "I planted quinces."),
        ("Mara", "My sister Ana works at Norvik."),
        ("Mara", "I moved to Ghent last month."),
    ]
    memory.observe_many(
        {"text": text, "speaker": speaker, "session": "s", "at": NOW - timedelta(days=1800 - 200 * place)}
        for place, (speaker, text) in enumerate(said)
    )


def ranking(memory, query, **options):
    recall = memory.recall(query, asked_at=NOW, **options)
    return [(hit.item.id, round(hit.score, 6)) for hit in (*recall.facts, *recall.episodes)]


def chatter(count):
    return [
        {"text": f"Routine check {number} passed.", "session": "log", "at": NOW} for number in range(count)
    ]


@pytest.mark.parametrize("effort", ["fast", "thorough"])
def test_both_stores_rank_alike(neo4j_uri, namespace, effort):
    with Memory(":memory:", namespace=namespace) as sqlite, Memory(neo4j_uri, namespace=namespace) as neo4j:
        fill(sqlite)
        fill(neo4j)
        for query in QUERIES:
            assert ranking(sqlite, query, effort=effort) == ranking(neo4j, query, effort=effort)


class Counting:
    def __init__(self, reader, trips):
        self.reader, self.trips = reader, trips

    def read(self, *queries):
        self.trips.append(queries)
        return self.reader.read(*queries)

    def count(self, *selects):
        self.trips.append(selects)
        return self.reader.count(*selects)


def trips_of(memory, monkeypatch):
    trips, store = [], memory._desk.store
    view = store.view
    monkeypatch.setattr(
        store, "view", lambda name, work: view(name, lambda reader: work(Counting(reader, trips)))
    )
    return trips


def test_the_fast_path_makes_four_trips_at_most_after_any_write(memory, location, monkeypatch):
    fill(memory)
    memory.recall("warm")
    said = memory.observe("One thing.").episode
    writes = [
        lambda: memory.observe("One more thing."),
        lambda: memory.blocks.set("plan", "Ask Mara about the rain."),
        lambda: memory.blocks.set("plan", "Ask Ivo instead."),
        lambda: memory.feedback(said.id, helpful=True),
        lambda: memory.lessons.add("Fix the pump before it rains."),
        lambda: memory.add_fact("Ivo", "likes", "rain"),
    ]
    trips = trips_of(memory, monkeypatch)
    for write, query in zip(writes, QUERIES, strict=True):
        write()
        trips.clear()
        found = memory.recall(query, effort="fast")
        assert len(trips) <= (3 if "://" in location else 4)
    assert "Ask Mara about the rain." not in [hit.item.text for hit in found.episodes]


def test_a_large_namespace_loads_in_pages(open_memory, monkeypatch):
    whole = open_memory()
    fill(whole)
    expected = ranking(whole, "rain")
    monkeypatch.setattr(mirror, "_PAGE", 7)
    monkeypatch.setattr(index, "_BATCH", 5)
    monkeypatch.setattr(index, "LARGEST", 60)
    assert ranking(open_memory(), "rain") == expected


@pytest.mark.parametrize("effort", ["fast", "thorough"])
def test_past_the_resident_limit_the_server_proposes(neo4j_uri, namespace, monkeypatch, effort):
    monkeypatch.setattr(Neo4jStore, "resident", 20)
    with Memory(neo4j_uri, namespace=namespace) as memory:
        fill(memory)
        memory.observe_many(chatter(30))
        found = memory.recall("When did Mara fix the pump?", effort=effort, limit=3).episodes
        assert "Yes, yesterday, in the rain." in [hit.item.text for hit in found]
        assert memory.recall("Where does Mara live?", effort=effort).facts[0].item.object == "Ghent"
        trips = trips_of(memory, monkeypatch)
        assert memory.recall("quinces", effort="fast").episodes[0].item.text == "I planted quinces."
        assert len(trips) <= 4
        assert any(isinstance(query, Propose) for query in trips[0])
        assert len(memory.recall("anything", session="s").episodes) == 6


def test_a_namespace_may_outgrow_the_resident_limit_while_open(neo4j_uri, namespace, monkeypatch):
    monkeypatch.setattr(Neo4jStore, "resident", 20)
    with Memory(neo4j_uri, namespace=namespace, embedder=WordCounts(), extractors=[]) as memory:
        memory.observe("Quinces ripen late.")
        memory.recall("quinces")
        memory.observe_many([{"text": "Medlars ripen later."}, *chatter(50)])
        for fruit in ("Quinces", "Medlars"):
            assert fruit in memory.recall(fruit).episodes[0].excerpt
