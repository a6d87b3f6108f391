"""A full disk, a file that cannot be written, and one that was cut short."""

import logging
import os
import resource
import sqlite3
import tempfile
from contextlib import closing
from itertools import count, islice
from pathlib import Path
from types import SimpleNamespace

import pytest

from graphmem import GraphmemError
from graphmem.store.backup import back_up
from graphmem.store.sqlite.connections import LOG_BYTES
from tests.faults.workload import calls, make, opened, shown

NOBODY = 65534


def filled(path):
    with opened(path) as memory:
        for call in islice(calls(2, keep=40, reindex=False), 30):
            make(memory, call)
        return shown(memory)


def limit_files_to(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


def fill_the_disk(pipe, path):
    with opened(path) as memory:
        limit_files_to(2**20)
        with pytest.raises(GraphmemError, match="disk may be full"):
            for number in count():
                memory.add_fact("Mara", "lives_in", f"City {number}", valid_from=str(1000 + number))
        assert len(memory.history()) == len(memory.episodes()) == number > 0
        assert memory.recall("Mara").episodes
        limit_files_to(50_000)
        with pytest.raises(GraphmemError, match="No backup was made"):
            back_up(memory._desk.store, path.with_name("backup.db"))
        limit_files_to(resource.RLIM_INFINITY)
        memory.add_fact("Mara", "likes", "room to spare")
    pipe.send(number + 1)


def test_a_full_disk_refuses_a_write_whole_and_the_memory_goes_on_afterwards(spawn, tmp_path):
    acknowledged = spawn(fill_the_disk, tmp_path / "memory.db")[1].recv()
    with opened(tmp_path / "memory.db") as memory:
        assert (memory.check().problems, memory.stats().episodes) == ([], acknowledged)
    assert [path.name for path in tmp_path.iterdir()] == ["memory.db"]


def forget_without_room(pipe, path):
    with opened(path) as memory:
        memory.add_facts({"subject": f"P{n}", "relation": "likes", "object": "tea"} for n in range(300))
        secret = memory.add_fact("Mara", "likes", "sauerkraut")
    with opened(path) as memory:
        limit_files_to(path.stat().st_size // 2)
        with pytest.raises(GraphmemError, match="The change is stored, but bytes of what it erased"):
            memory.forget(secret)
        limit_files_to(resource.RLIM_INFINITY)
        pipe.send((memory.facts("Mara"), memory.check().problems))


def test_an_erasure_with_no_room_to_rewrite_the_file_says_what_it_did(spawn, tmp_path):
    assert spawn(forget_without_room, tmp_path / "memory.db")[1].recv() == ([], [])


def use_read_only(pipe, folder, locked):
    if os.geteuid() == 0:
        os.chown(folder, NOBODY, NOBODY)
        os.setuid(NOBODY)
    path = folder / "memory.db"
    before = filled(path)
    modes = {each: each.stat().st_mode for each in (folder / name for name in locked)}
    for each, mode in modes.items():
        each.chmod(mode & ~0o222)
    with opened(path) as memory:
        assert shown(memory) == before
        assert memory.recall("Mara").episodes
        assert memory.check().ok
        with pytest.raises(GraphmemError, match="Make the file and its folder writable"):
            memory.add_fact("Mara", "likes", "tea")
        assert list(folder.iterdir()) == [path]
        for each, mode in modes.items():
            each.chmod(mode)
        pipe.send(memory.add_fact("Mara", "likes", "tea").new)


@pytest.mark.parametrize("locked", [["memory.db"], ["."], ["memory.db", "."]], ids=["file", "folder", "both"])
def test_a_read_only_store_is_read_and_refuses_writes_until_it_is_writable(spawn, locked):
    # Another user cannot reach pytest's folders.
    with tempfile.TemporaryDirectory() as folder:
        assert spawn(use_read_only, Path(folder), locked)[1].recv() is True


@pytest.mark.parametrize("kept", [0.0001, 0.01, 0.5, 0.98, 0.999])
def test_a_truncated_file_is_reported_and_left_alone(run, tmp_path, kept):
    path = tmp_path / "memory.db"
    filled(path)
    os.truncate(path, int(path.stat().st_size * kept))
    before = path.read_bytes()
    for repair in ([], ["--repair"]):
        assert "backup" in run("check", *repair, "--store", path, code=1) or not repair
    assert path.read_bytes() == before


def test_a_log_cut_short_loses_its_last_writes_whole(tmp_path):
    with opened(tmp_path / "memory.db") as memory:
        for year in range(2000, 2010):
            memory.add_fact("Mara", "lives_in", f"City {year}", valid_from=str(year))
        log = (tmp_path / "memory.db-wal").read_bytes()
        (tmp_path / "cut.db-wal").write_bytes(log[: len(log) * 2 // 3])
        (tmp_path / "cut.db").write_bytes((tmp_path / "memory.db").read_bytes())
    with opened(tmp_path / "cut.db") as memory:
        assert memory.check().problems == []
        assert 0 < len(memory.history()) == len(memory.episodes()) < 10


def test_a_new_file_and_its_log_are_for_their_owner_only(tmp_path):
    umask = os.umask(0)
    try:
        with opened(tmp_path / "memory.db") as memory:
            memory.add_fact("Mara", "likes", "tea")
            modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    finally:
        os.umask(umask)
    assert modes == dict.fromkeys(["memory.db", "memory.db-wal", "memory.db-shm"], 0o600)


def test_the_log_is_folded_into_the_file_as_it_grows(tmp_path):
    with opened(tmp_path / "memory.db") as memory:
        for _ in range(12):
            memory.observe("Hello.", metadata={"filler": "x" * 900_000})
        assert (tmp_path / "memory.db-wal").stat().st_size < LOG_BYTES + 2**21


def test_any_file_name_is_taken_as_it_is(tmp_path):
    with opened(tmp_path / "a b?mode=ro#%41.db") as memory:
        memory.add_fact("Mara", "likes", "tea")
        back_up(memory._desk.store, tmp_path / "c?#%41.db")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a b?mode=ro#%41.db", "c?#%41.db"]
    with pytest.raises(GraphmemError, match="Cannot create"):
        opened(tmp_path / "a\0b")


def test_a_store_that_was_taken_out_of_wal_mode_is_put_back(tmp_path):
    opened(tmp_path / "memory.db").close()
    with closing(sqlite3.connect(tmp_path / "memory.db")) as connection:
        connection.execute("PRAGMA journal_mode = DELETE")
    opened(tmp_path / "memory.db").close()
    with closing(sqlite3.connect(tmp_path / "memory.db")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_an_old_sqlite_is_refused_by_its_version(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(GraphmemError, match=r"needs 3\.\d+ or later"):
        opened(":memory:")


@pytest.mark.parametrize(("system", "warnings"), [("nfs4", 1), ("ext4", 0)])
def test_a_new_file_on_a_network_drive_gets_a_warning(tmp_path, monkeypatch, caplog, system, warnings):
    mounts = [
        SimpleNamespace(mountpoint=at, fstype=kind) for at, kind in (("/", "ext4"), (str(tmp_path), system))
    ]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: mounts)
    with caplog.at_level(logging.WARNING):
        opened(tmp_path / "memory.db").close()
    assert caplog.text.count("network drive") == warnings
