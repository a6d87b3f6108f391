import csv
import gzip
import json
import sys
from datetime import UTC, datetime

import networkx
import pytest

from graphmem import GraphmemError, Memory
from graphmem.cli import main
from graphmem.interchange import writer
from graphmem.interchange.exporting import copy_memory, export_file
from graphmem.interchange.importing import import_file
from graphmem.ledger import dumping
from graphmem.model.errors import UnavailableError
from graphmem.model.rows import ClaimRow, EpisodeRow, FactRow, LinkRow, MentionRow, NameRow, PassageRow
from graphmem.store.protocol import Select
from tests.interchange.samples import jsonl
from tests.retrieval.embedders import WordCounts
from tests.scripted import Scripted, lines, script, ticking

MODELS = {"embedder": WordCounts(), "extractors": []}


class Flaky(Scripted):
    def extract(self, episode, context):
        if "later" in episode.text:
            raise UnavailableError("Time-out.")
        return super().extract(episode, context)


def fill(memory):
    memory.define("keeps", single=True)
    hugo = {"name": "Hugo Perrault", "type": "person", "short_forms": ["Hugo"], "nouns": ["brother"]}
    lives = {"subject": "Hugo", "relation": "lives_in", "object": "Porto", "sentence": "He is in Porto."}
    first = memory.observe(script(hugo, lives), speaker="Mara", at="2023-02-10T09:00+05:45", id="first")
    moved = lives | {
        "object": "NYC",
        "kind": "starts",
        "valid_from": "2024-05",
        "depends_on": [first.episode.id],
    }
    memory.observe(
        script(moved), session="s", source="x", metadata={"b": [1, None, {"a": "\u2028é"}], "a": 1.5}
    )
    memory.observe("Read this later.")
    memory.add_fact("Mara", "keeps", "bees", valid_from="0360", valid_to="2019")
    memory.add_fact("Mara", "visited", "Oslo", happened_at="2020-03-04")
    memory.retract(memory.add_fact("Mara", "keeps", "goats").started[0])
    memory.end_fact("Mara", "works_at")
    memory.add_fact("Hugo", "likes", "tea")
    memory.merge("NYC", "New York")
    memory.merge("New York", "Big Apple")
    memory.observe(script({"name": "Ivo Brandt", "short_forms": ["Ivo"]}, {"name": "Ivo"}))
    memory.unmerge("Ivo")
    memory.blocks.set("rules", "Be brief.")
    memory.pin(memory.blocks.append("rules", "Be kind."))
    run = memory.runs.start("Read the log.", agent="reader")
    run.step(tool="cat", result="x" * 1_100_000)
    run.decide("Use grep.", reason="It is short.")
    run.finish(False, feedback="Too long.")
    memory.lessons.add("Read logs with grep.", task="Read the log.")
    memory.skills.add("tail", "tail -n 20", description="Shows the end of a log.")
    memory.tools.register([{"name": "cat", "description": "Prints a file."}])
    memory.tools.record("cat", task="Read the log.", ok=True)
    memory.consolidate()
    memory.forget(memory.observe(script({"subject": "Zed", "relation": "hides", "object": "xyzzy"})))
    return memory


def rows(memory):
    """All that is stored, but for the numbers that order it."""
    tables = (EpisodeRow, MentionRow, ClaimRow, LinkRow, NameRow, FactRow, PassageRow)
    episodes, mentions, *rest, passages = memory._desk.read(*map(Select, tables))
    return (
        [row._replace(seq=0) for row in sorted(episodes, key=lambda row: row.seq)],
        {row._replace(seq=0) for row in mentions},
        *map(set, rest),
        [row._replace(seq=0, episode_seq=0) for row in sorted(passages)],
    )


@pytest.fixture(scope="module")
def full():
    with Memory(":memory:", embedder=WordCounts(), extractors=[Flaky()], clock=ticking()) as memory:
        yield fill(memory)


@pytest.fixture(scope="module")
def saved(full, tmp_path_factory):
    export_file(full, path := tmp_path_factory.mktemp("export") / "all.jsonl")
    return path


def test_an_export_imports_to_the_same_memory(full, saved, open_memory, tmp_path):
    memory = open_memory(**MODELS)
    report = import_file(memory, saved)
    assert (report.added, report.skipped, rows(memory)) == (full.stats().episodes, [], rows(full))
    assert (memory.stats().pending, memory.blocks.get("rules").version) == (1, 2)
    assert memory.context("Read the log.") == full.context("Read the log.")
    for episode in full.episodes()[:8:3]:
        assert memory.history(known_at=episode.recorded_at) == full.history(known_at=episode.recorded_at)
    assert import_file(memory, saved).added == 0
    export_file(memory, tmp_path / "again.jsonl.gz")
    assert gzip.decompress((tmp_path / "again.jsonl.gz").read_bytes()) == saved.read_bytes()


def test_a_copy_goes_there_and_back_without_embedding(full, open_memory, bare, monkeypatch):
    monkeypatch.setattr(dumping, "_PAGE", 7)
    there = open_memory(**MODELS)
    monkeypatch.delattr(WordCounts, "embed")
    assert copy_memory(full, there).skipped == copy_memory(there, bare).skipped == []
    assert (rows(bare), copy_memory(bare, there).added) == (rows(full), 0)


def test_a_copy_is_embedded_by_the_targets_model(full, sqlite_memory):
    copy_memory(full, sqlite_memory)
    assert (
        sqlite_memory.recall("a trip to Norway").episodes[0].item.text == "Mara visited Oslo on 2020-03-04."
    )


def test_what_the_real_extractor_read_comes_back_and_can_be_forgotten(sqlite_memory, tmp_path):
    sister = sqlite_memory.observe("My sister Lena Ortiz works at Norvik.", speaker="Mara", at="2023-01-05")
    sqlite_memory.observe("My sister moved to Ghent last month.", speaker="Mara", at="2024-06-12")
    export_file(sqlite_memory, tmp_path / "a.jsonl")
    import_file(restored := sqlite_memory.scope("restored"), tmp_path / "a.jsonl")
    assert rows(restored)[:-1] == rows(sqlite_memory)[:-1]
    restored.forget(sister)
    assert "Lena" not in str(lines(restored.history()))


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "graphml"])
def test_nothing_erased_is_exported(full, tmp_path, suffix):
    export_file(full, path := tmp_path / f"a.{suffix}")
    assert ("Porto" in path.read_text(), "xyzzy" in path.read_text()) == (True, False)


VERSION_1 = [
    {"type": "graphmem", "version": 1},
    {"type": "relation", "name": "keeps", "single": True},
    *(
        {
            "type": "episode",
            "id": pet,
            "kind": "message",
            "text": f"I keep {pet}.",
            "at": f"{year}-05-03T10:00:00+02:00",
            "recorded_at": "2025-01-01T00:00:00+00:00",
            "role": "user",
            "rests_on": ["bees"],
            "claims": [
                {"id": f"c{year}", "kind": "holds", "subject": "M", "relation": "keeps", "object": pet}
            ],
            "from_a_later_release": 1,
        }
        for pet, year in (("goats", 2024), ("hens", 2022), ("bees", 2020))
    ),
    {"type": "merge", "name": "M", "into": "Mara"},
    {"type": "end", "episodes": 3},
]


@pytest.mark.parametrize("batch", [1, 500])
def test_version_1_as_another_program_would_write_it(open_memory, tmp_path, monkeypatch, batch):
    monkeypatch.setattr(writer, "BATCH", batch)
    (tmp_path / "a").write_text(jsonl(VERSION_1))
    memory = open_memory(**MODELS)
    assert import_file(memory, tmp_path / "a").skipped == []
    assert lines(memory.facts("Mara")) == ["Mara keeps goats, from 2024-05-03"]
    assert [memory.get(id).recorded_at.microsecond for id in ("goats", "hens", "bees")] == [0, 1, 2]
    assert set(memory._desk.read(Select(LinkRow))[0]) == {("goats", "bees"), ("hens", "bees")}


def test_an_export_that_is_cut_short_says_so_and_the_whole_one_mends_it(bring, bare):
    with pytest.raises(GraphmemError, match="cut short"):
        bring(jsonl(VERSION_1[:3]))
    assert bring(jsonl(VERSION_1)).added == 2
    assert len(bare._desk.read(Select(LinkRow))[0]) == 2


@pytest.mark.parametrize(
    ("first", "message"), [([{"type": "graphmem", "version": 2}], "version 2.*Upgrade"), ([], "must begin")]
)
def test_an_export_of_unknown_version_is_refused(bring, bare, first, message):
    with pytest.raises(GraphmemError, match=message):
        bring(jsonl([*first, *VERSION_1[2:]]))
    assert bare.episodes() == []


def test_a_bad_line_of_an_export_is_named(bring):
    mark = {"kind": "mark", "metadata": {"mark": "expires", "target": "bees", "expires": "soon"}}
    broken = [VERSION_1[2] | {"at": "soon"}, VERSION_1[3] | mark]
    report = bring(jsonl([*VERSION_1[:2], *broken, *VERSION_1[4:]]))
    assert (report.added, [problem.line for problem in report.skipped]) == (1, [3, 4])


def test_a_restore_replaces_nothing(saved, bare, full):
    run = full.runs.all()[0]
    own = bare.observe("Mine.", id=run.id).episode
    bare.define("keeps", symmetric=True)
    bare.add_fact("NYC", "is", "big")
    bare.merge("NYC", "Gotham")
    reasons = " ".join(problem.reason for problem in import_file(bare, saved).skipped)
    assert all(
        part in reasons for part in ("defines 'keeps'", "is in use", "which was skipped", "merged 'NYC'")
    )
    assert (bare.get(run.id), bare.episodes(session=run.id)) == (own, [])
    assert bare.facts("Hugo", "lives_in")[0].object == "Gotham"


def test_importing_again_does_not_undo_an_unmerge(bring, bare):
    bring(jsonl(VERSION_1))
    bare.unmerge("M")
    assert "has unmerged 'M'" in bring(jsonl(VERSION_1)).skipped[0].reason
    assert [fact.subject for fact in bare.facts()] == ["M"]


def test_a_packs_rules_travel_with_the_export(tmp_path, bare):
    (tmp_path / "farm.toml").write_text("[keeps]\nsingle = true\n")
    with Memory(":memory:", packs=[tmp_path / "farm.toml"], **MODELS) as farm:
        farm.add_facts({"subject": "M", "relation": "keeps", "object": pet} for pet in ("bees", "hens"))
        export_file(farm, tmp_path / "a.jsonl")
    import_file(bare, tmp_path / "a.jsonl")
    assert [fact.object for fact in bare.facts()] == ["hens"]


def test_an_erasure_during_an_export_spares_the_old_file(bare, tmp_path, monkeypatch):
    monkeypatch.setattr(dumping, "_PAGE", 1)
    first, *_ = bare.observe_many(["One.", "Two."])
    (path := tmp_path / "a.jsonl").write_text("old")
    with pytest.raises(GraphmemError, match="Run this again"):
        export_file(bare, path, progress=lambda *_: bare.forget(first))
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    assert export_file(bare, path, progress=lambda *_: bare.observe("Meanwhile.")) == 1


NAMES = ['=HYPERLINK("x")', "-2", "'@home", '<b a="1">&amp;]]>', "Zoë, of 大阪", "bell\x07"]


@pytest.fixture
def odd(bare):
    at = datetime(2024, 5, 3, 18, tzinfo=UTC)
    bare.add_facts(
        {"subject": name, "relation": "+likes", "object": "tea", "valid_from": at} for name in NAMES
    )
    bare.add_fact("Mara", "lives_in", "Porto", valid_from="2015", valid_to="2019-05")
    bare.add_fact("Mara", "visited", "Porto", happened_at="2020-03")
    return bare


def test_csv_holds_no_formula_and_imports_to_the_same_facts(odd, tmp_path):
    path = tmp_path / "a.csv"
    assert export_file(odd, path) == 8
    cells = [cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
    import_file(again := odd.scope("again"), path)
    assert lines(again.history()) == lines(odd.history())


def test_graphml_holds_names_as_text(odd, tmp_path):
    export_file(odd, tmp_path / "a.graphml")
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    assert set(graph.predecessors("tea")) == {*NAMES[:-1], "bell\\x07"}
    assert [(e["relation"], e["valid_from"]) for e in graph["Mara"]["Porto"].values()] == [
        ("lives_in", "2015"),
        ("visited", "2020-03"),
    ]
    assert graph.nodes["Porto"]["type"] == "place"


def test_the_commands_export_and_copy_and_spare_what_is_there(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["graphmem", *arguments])
        with pytest.raises(SystemExit):
            main()
        return "".join(capfd.readouterr())

    with Memory(tmp_path / "a.db") as memory:
        memory.add_fact("Mara", "likes", "tea")
    assert "1 added" in run("copy", "a.db", "b.db", "--to-namespace", "b")
    printed = run("export", "-", "--store", "b.db", "--namespace", "b")
    assert [json.loads(line)["type"] for line in printed.splitlines()] == ["graphmem", "episode", "end"]
    assert "no store at typo.db" in run("export", "a.jsonl", "--store", "typo.db")
    assert "the store itself" in run("export", "a.db", "--format", "csv", "--store", "a.db")
