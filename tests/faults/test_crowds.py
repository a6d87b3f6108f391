"""Eight processes on one store, a fork, and a backup while others write."""

import multiprocessing
import os
import threading
from itertools import islice

import pytest

from graphmem import GraphmemError, copy_memory
from graphmem.store.backup import back_up
from graphmem.store.sqlite import connections
from tests.faults.workload import calls, make, opened, read_everything, shown


def write_and_read(pipe, location, namespace, seed, count):
    pipe.recv()
    with opened(location, namespace) as memory:
        for call in islice(calls(seed, keep=3, reindex=seed == 0), count):
            make(memory, call)
            read_everything(memory)


def test_eight_processes_write_and_read_the_same_entities(spawn, location, namespace):
    count = 5 if "://" in location else 10
    children = [spawn(write_and_read, location, namespace, seed, count) for seed in range(8)]
    for _, pipe in children:
        pipe.send("go")
    assert [child.join() or child.exitcode for child, _ in children] == [0] * 8

    with opened(location, namespace) as memory, opened(":memory:") as serial, opened(":memory:") as copy:
        assert memory.check().problems == []
        for seed in range(8):
            for call in islice(calls(seed, keep=3, reindex=seed == 0), count):
                make(serial, call)
        assert shown(memory)[0] == shown(serial)[0]
        # A copy takes the claims alone, and derives all else.
        copy_memory(memory, copy)
        assert memory.history() == copy.history() != []


def write_until_told(pipe, location, namespace, seed):
    with opened(location, namespace) as memory:
        for call in calls(seed, keep=3):
            make(memory, call)
            pipe.send(call[0])
            if pipe.poll():
                return


def test_a_backup_taken_while_others_write_is_whole(spawn, tmp_path, location, namespace, monkeypatch):
    with opened(location, namespace) as memory:
        memory.scope(namespace + "-b").add_fact("Mara", "likes", "tea", id="before")
        store = memory._desk.store
        if "://" in location:
            # The server also has what every other test left behind.
            ours = [namespace, namespace + "-b"]
            assert namespace + "-b" in store.namespaces()
            monkeypatch.setattr(store, "namespaces", lambda: ours)
        children = [spawn(write_until_told, location, namespace, seed) for seed in range(2)]
        for number in range(4):
            for _, pipe in children:
                pipe.recv(), pipe.recv()
            assert back_up(store, tmp_path / f"{number}.db") == [namespace, namespace + "-b"]
        for _, pipe in children:
            pipe.send("stop")
        assert [child.join() or child.exitcode for child, _ in children] == [0, 0]
        back_up(store, tmp_path / "4.db")
        for number in range(5):
            with opened(tmp_path / f"{number}.db", namespace) as backup:
                assert backup.check().problems == []
                assert backup.scope(namespace + "-b").get("before").text == "Mara likes tea."
        with opened(tmp_path / "4.db", namespace) as backup:
            assert (backup.history(), backup.episodes()) == (memory.history(), memory.episodes())
            assert backup.recall("Mara").context(500) == memory.recall("Mara").context(500)


def fork_with_an_open_memory(pipe, location, namespace):
    memory, context = opened(location, namespace), multiprocessing.get_context("fork")
    memory.add_fact("Mara", "likes", "tea", id="parent")
    written, closed = context.Event(), context.Event()

    def child():
        memory.add_fact("Mara", "likes", "jazz", id="first")
        written.set()
        closed.wait()
        memory.add_fact("Mara", "likes", "chess", id="second")

    forked = context.Process(target=child)
    forked.start()
    written.wait(60)
    # A parent that took itself for the last to close the file would delete the log under its child.
    memory.close()
    closed.set()
    forked.join()


def test_a_forked_child_may_go_on_with_its_parents_memory(spawn, location, namespace):
    parent, _ = spawn(fork_with_an_open_memory, location, namespace)
    parent.join()
    with opened(location, namespace) as memory:
        assert [episode.id for episode in memory.episodes()] == ["parent", "first", "second"]


def fork_during_a_call(pipe, path):
    memory, inside, leave = opened(path), threading.Event(), threading.Event()
    connections._FORK_SECONDS = 0.05
    thread = threading.Thread(target=memory._desk.view, args=[lambda _: inside.set() or leave.wait()])
    thread.start()
    inside.wait()
    if (pid := os.fork()) == 0:
        try:
            with pytest.raises(GraphmemError) as caught:
                memory.add_fact("Mara", "likes", "tea")
            pipe.send(str(caught.value))
        finally:
            os._exit(0)
    leave.set()
    os.waitpid(pid, 0)
    pipe.send(memory.add_fact("Mara", "likes", "jazz").new)


def test_a_child_forked_during_a_long_call_is_refused_the_file(spawn, tmp_path):
    _, pipe = spawn(fork_during_a_call, tmp_path / "memory.db")
    assert "forked in the middle of a call" in pipe.recv()
    assert pipe.recv() is True
