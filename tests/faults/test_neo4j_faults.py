"""Replies that never come, a server that restarts, and one that refuses."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle

import pytest

from graphmem import GraphmemError
from graphmem.model.rows import ClaimRow, EpisodeRow
from graphmem.store.neo4j.commits import WRITERS, was_committed
from graphmem.store.protocol import Select
from tests.conftest import uri_of
from tests.faults.conftest import run_cypher
from tests.faults.proxy import Proxy
from tests.faults.workload import opened
from tests.scripted import lines, script

RETRY_SECONDS = "graphmem.store.neo4j.connection._RETRY_SECONDS"


@pytest.fixture
def proxy(neo4j_uri):
    with Proxy(neo4j_uri) as proxy:
        yield proxy


def story(memory):
    """What each kind of write answers. None has `at` or `id`, so a repeat would be a second episode."""
    first = memory.add_fact("Mara", "lives_in", "Porto", valid_from="2020")
    moved = memory.observe(
        script(
            {
                "subject": "Mara",
                "relation": "lives_in",
                "object": "Ghent",
                "kind": "starts",
                "valid_from": "2024",
            }
        )
    )
    batch = memory.add_facts(
        [{"subject": "Ivo", "relation": "likes", "object": "tea", "valid_from": "2021"}] * 2
    )
    receipts = [first, moved, *batch, memory.retract(batch[0].started[0])]
    assert [receipt.episode for receipt in receipts] == memory.episodes()
    memory.blocks.set("rules", "Be brief.")
    return [
        *((receipt.new, str(receipt)) for receipt in receipts),
        memory.blocks.append("rules", "Be kind.").text,
        memory.forget(moved),
        lines(memory.history()),
        memory.stats(),
        memory.check().problems,
        memory.clear(),
    ]


@pytest.mark.parametrize(
    "losses", [("reply lost", "reply lost"), ("commit lost", "reply lost")], ids=" then ".join
)
def test_a_write_whose_commit_gets_no_reply_is_stored_once_with_its_receipt(proxy, namespace, losses):
    with opened(proxy.uri, namespace) as memory, opened(":memory:") as twin:
        proxy.fates = cycle([*losses, "through"])
        assert story(memory) == story(twin)


def test_a_lost_reply_is_found_out_although_others_wrote_since(proxy, neo4j_uri, namespace):
    with opened(proxy.uri, namespace) as memory, opened(neo4j_uri, namespace) as other:
        old = memory.add_fact("Mara", "lives_in", "Porto")
        proxy.fates = iter(["reply lost"])
        proxy.after_loss = lambda: other.add_fact("Mara", "lives_in", "Bern", id=old.episode.id)
        assert memory.forget(old).episodes == 1
        assert [fact.object for fact in memory.facts()] == ["Bern"]


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ([9, 0, 1], True),
        ([9, 1], False),
        ([*range(10, 9 + WRITERS), 1], False),
        ([*range(10, 10 + WRITERS)], None),
    ],
)
def test_a_mark_that_may_have_been_pushed_out_settles_nothing(now, expected):
    assert was_committed(0, [1, 2], now) is expected


def test_a_server_that_stays_away_leaves_the_write_in_doubt_and_says_so(proxy, namespace, monkeypatch):
    monkeypatch.setattr(RETRY_SECONDS, 0.2)
    with opened(proxy.uri, namespace) as memory:
        proxy.fates, proxy.after_loss = iter(["reply lost"]), lambda: setattr(proxy, "down", True)
        with pytest.raises(GraphmemError, match=r"Cannot reach Neo4j.*may or may not be stored"):
            memory.add_fact("Mara", "likes", "tea", id="first")
        with pytest.raises(GraphmemError, match=r"runs a local one\.$"):
            memory.add_fact("Mara", "likes", "jazz")
        proxy.down = False
        assert not memory.add_fact("Mara", "likes", "tea", id="first").new
        assert memory.stats().episodes == 1


def test_a_read_never_sees_two_states_of_a_namespace(neo4j_uri, namespace):
    with opened(neo4j_uri, namespace) as memory, opened(neo4j_uri, namespace) as other:
        intrusions = iter(["tea", "jazz"])

        def count_around_a_write(reader):
            before = reader.count(Select(EpisodeRow))
            if liked := next(intrusions, None):
                other.add_fact("Mara", "likes", liked)
            else:
                # By now it holds the lock, and a read of its own must not wait for that.
                assert memory.stats().episodes == 3
            return before + reader.count(Select(ClaimRow)) + reader.count(Select(EpisodeRow))

        memory.add_fact("Mara", "likes", "chess")
        assert memory._desk.view(count_around_a_write) == (3, 3, 3)


def test_a_cluster_address_is_routed(neo4j_server, namespace):
    with opened(uri_of(neo4j_server).replace("bolt", "neo4j", 1), namespace) as memory:
        assert memory.add_fact("Mara", "likes", "tea").started == memory.facts()


def test_a_dropped_index_is_found_and_made_again(neo4j_server, namespace):
    with opened(uri_of(neo4j_server), namespace) as memory:
        run_cypher(uri_of(neo4j_server), "DROP INDEX graphmem_text")
        assert "the index graphmem_text is missing" in str(memory.check())
        assert memory.check(repair=True).ok
        assert memory.check().problems == []


def test_no_caller_notices_a_restart_under_load(neo4j_server, namespace, monkeypatch):
    # On a busy machine the server may take longer than callers wait by default.
    monkeypatch.setattr(RETRY_SECONDS, 300)
    stop, writing = threading.Event(), threading.Semaphore(0)

    def work(memory, name):
        written = []
        for year in count(1000):
            last = stop.is_set()
            receipt = memory.add_fact(name, "lives_in", f"City {year}", valid_from=str(year))
            assert receipt.new
            assert receipt.started == memory.facts(name, as_of=f"{year}-06-01")
            written.append(receipt.episode.id)
            writing.release()
            if last:
                break
        return written

    with opened(uri_of(neo4j_server), namespace) as memory, ThreadPoolExecutor(4) as pool:
        workers = [pool.submit(work, memory, name) for name in ("Mara", "Ivo", "Noor", "Tess")]
        try:
            assert all(writing.acquire(timeout=300) for _ in range(12))
            neo4j_server.stop()
            neo4j_server.start()
        finally:
            stop.set()
        acknowledged = [id for worker in workers for id in worker.result()]
        assert sorted(episode.id for episode in memory.episodes()) == sorted(acknowledged)
        assert memory.check().problems == []
