"""Where a backup goes, and where it never does. `test_crowds` takes one while others write."""

import json

import pytest

from graphmem.store.sqlite.store import SQLiteStore
from tests.faults.workload import opened, shown


@pytest.fixture
def path(tmp_path):
    with opened(tmp_path / "memory.db") as memory:
        memory.add_fact("Mara", "likes", "tea")
        memory.scope("team").add_fact("Ivo", "likes", "jazz")
    return tmp_path / "memory.db"


def test_a_backup_is_one_file_for_its_owner_only_that_opens_as_a_store(run, path, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    report = json.loads(run("backup", folder / "monday.db", "--store", path, "--json"))
    assert report["namespaces"] == ["default", "team"]
    assert [(each.name, each.stat().st_mode & 0o777) for each in folder.iterdir()] == [("monday.db", 0o600)]
    with opened(folder / "monday.db", "team") as backup, opened(path, "team") as memory:
        assert shown(backup) == shown(memory)
        assert backup.add_fact("Ivo", "likes", "tea").started


def test_a_file_is_replaced_only_by_force(run, path, tmp_path):
    (old := tmp_path / "old.db").write_text("last week's")
    assert "pass --force" in run("backup", old, "--store", path, code=1)
    assert old.read_text() == "last week's"
    run("backup", old, "--store", path, "--force")
    assert "episodes: 2" in run("check", "--store", old)


def test_a_file_that_appears_meanwhile_is_not_replaced(run, path, tmp_path, monkeypatch):
    rival, copy_to = tmp_path / "new.db", SQLiteStore.copy_to
    monkeypatch.setattr(SQLiteStore, "copy_to", lambda *given: (copy_to(*given), rival.write_text("theirs")))
    assert "exists" in run("backup", rival, "--store", path, code=1)
    assert (rival.read_text(), sorted(tmp_path.iterdir())) == ("theirs", [path, rival])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("memory.db", "is the store itself"),
        ("memory.db-wal", "is the store itself"),
        ("link.db", "is the store itself"),
        ("open.db", "is open, or was not closed"),
        (".", "is not a file"),
        ("nowhere/new.db", "Cannot write"),
    ],
)
def test_not_even_force_harms_a_store(run, path, tmp_path, name, message):
    (tmp_path / "link.db").symlink_to(path)
    with opened(tmp_path / "open.db") as other:
        other.add_fact("Noor", "likes", "chess")
        before = sorted(tmp_path.iterdir()), path.read_bytes()
        assert message in run("backup", tmp_path / name, "--store", path, "--force", code=1)
        assert (sorted(tmp_path.iterdir()), path.read_bytes()) == before


@pytest.mark.parametrize("content", [None, b""], ids=["missing", "emptied"])
def test_a_store_that_is_not_there_replaces_no_backup(run, path, tmp_path, content):
    if content is not None:
        (tmp_path / "lost.db").write_bytes(content)
    before = path.read_bytes()
    run("backup", path, "--store", tmp_path / "lost.db", "--force", code=1)
    assert path.read_bytes() == before
