"""How many statements a call sends to Neo4j, and how they are planned."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from neo4j import GraphDatabase, ManagedTransaction, Session

from graphmem.store.opening import open_store
from graphmem.store.protocol import header_of
from tests.scripted import Inquisitive, script


@pytest.fixture
def location(neo4j_uri):
    return neo4j_uri


@pytest.fixture
def sent(monkeypatch):
    """Each statement with its parameters."""
    statements = []
    for kind in ManagedTransaction, Session:
        monkeypatch.setattr(kind, "run", lambda self, *a, run=kind.run: statements.append(a) or run(self, *a))
    return statements


def claim(subject, relation, object, **more):
    return {"subject": subject, "relation": relation, "object": object, **more}


CONVERSATION = [
    [claim("Mara", "lives_in", "Porto"), claim("Mara", "sibling_of", "Ines")],
    [claim("Ines", "works_at", "norvik"), claim("Mara", "friend_of", "Hugo")],
    [claim("Mara", "lives_in", "Lyon", kind="starts", valid_from="2015")],
    [claim("Mara", "lives_in", "Porto", kind="starts", valid_from="2019")],
    [claim("Hugo Perrault", "likes", "tea"), {"name": "Hugo Perrault", "short_forms": ["Hugo"]}],
    [claim("Hugo", "works_at", "Norvik")],
    [claim("Mara", "lives_in", "Ghent", kind="corrects")],
    [claim("Mara", "married_to", "Ivo"), claim("Mara", "favourite tea", "sencha", single=True)],
    [claim("Mara", "married_to", "Ivo", kind="ends")],
    [claim("Mara", "visited", "Oslo", kind="happened", valid_from="2020")],
]


@pytest.mark.parametrize("writers", [1, 2, len(CONVERSATION)], ids=["alone", "in turns", "each new"])
def test_an_observation_takes_at_most_six(open_memory, sent, writers):
    memories = [open_memory(extractors=[Inquisitive()]) for _ in range(writers)]
    counts = []
    for number, findings in enumerate(CONVERSATION):
        sent.clear()
        memories[number % writers].observe(script(*findings), speaker="Mara", at=f"2024-01-{number + 1:02}")
        # A new connection also makes sure that there is a vector index.
        counts.append(sum("CREATE VECTOR INDEX" not in statement for statement, _ in sent))
    assert max(counts) <= 6


def test_a_recall_takes_at_most_four_after_another_process_wrote(memory, open_memory, sent):
    other = open_memory()
    for city in "Porto", "Ghent", "Lyon":
        other.add_fact("Mara", "lives_in", city)
        sent.clear()
        assert memory.recall("Where does Mara live?").facts[0].item.object == city
        assert len(sent) <= 4


def test_a_read_waits_for_the_namespace_with_none_of_its_own_locks(memory, location, namespace):
    own, reads = threading.Lock(), []

    def read(reader):
        with own:
            return header_of(reader)

    def hold(transaction):
        assert transaction.header.seq
        reads.append(threads.submit(store.view, namespace, read))
        assert wait(reads, timeout=1).not_done
        assert own.acquire(timeout=30)
        own.release()

    with closing(open_store(location, None, None)) as store, ThreadPoolExecutor(1) as threads:
        store.view(namespace, read)
        memory.add_fact("Mara", "lives_in", "Porto")
        store.update(namespace, hold)
        assert reads[0].result().seq


def operators(plan):
    return [plan["operatorType"], *(name for child in plan.get("children", ()) for name in operators(child))]


def test_everyday_calls_take_few_and_scan_nothing(memory, sent, neo4j_uri):
    memory.add_facts(claim("Ivo", "lives_in", f"City {n}", valid_from=str(1900 + n)) for n in range(60))
    memory.recall("Where does Ivo live?")
    everything = []

    def taken(call, *arguments, **options):
        sent.clear()
        call(*arguments, **options)
        everything.extend(sent)
        return len(sent)

    assert (
        taken(memory.observe, "I work at Norvik and live in Porto.", speaker="Mara", at="2023", id="e") <= 3
    )
    assert taken(memory.add_fact, "Mara", "lives_in", "Ghent", valid_from="2024-05") == 2
    assert taken(memory.add_fact, "Ivo", "lives_in", "Bern", valid_from="1930-06") <= 4
    assert taken(memory.observe, "I moved to Bern in 2019. My sister lives there.", speaker="Mara") <= 6
    assert taken(memory.observe, "I work at Tarn and live in Porto.", speaker="Mara", at="2023", id="e") <= 6
    assert taken(memory.facts, "Mara") <= 2
    assert taken(memory.recall, "Where does Mara live?") <= 4
    taken(memory.history, object="Bern", known_at="2020")
    taken(memory.ask, "Where did Mara live before Ghent?")
    taken(memory.forget, "e")
    taken(memory.forget, entity="Bern")

    uri = urlsplit(neo4j_uri)
    address, auth = f"{uri.scheme}://{uri.hostname}:{uri.port}", (uri.username, uri.password)
    with GraphDatabase.driver(address, auth=auth, notifications_min_severity="OFF") as driver:
        for statement, parameters in dict(everything).items():
            plan = driver.execute_query("EXPLAIN " + statement, parameters).summary.plan
            assert [name for name in operators(plan) if "Scan" in name] == [], statement
