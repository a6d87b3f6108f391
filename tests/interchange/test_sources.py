import gzip
import io
import json
import zipfile

import pytest

from graphmem import GraphmemError, Memory
from graphmem.interchange import files, records, sources, writer
from graphmem.interchange.importing import import_file
from tests.interchange import samples
from tests.retrieval.embedders import WordCounts

ROWS = [{"text": f'Row {n} is "café", \U0001f41d.', "at": "2024", "kept": None} for n in range(30)]


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_a_zipped_chat_export_gives_its_chats_and_not_its_ratings(bring):
    files = {
        "export/conversations.json": json.dumps(samples.chatgpt()),
        "export/message_feedback.json": '[{"rating": "thumbsUp", "content": "{}"}]',
        "export/chat.html": "<html>",
        "__MACOSX/export/._conversations.json": "\x00",
    }
    report = bring(zipped(files))
    assert (report.added, report.ignored_files) == (3, ["export/chat.html", "export/message_feedback.json"])


def test_a_folder_names_its_bad_files_and_keeps_the_rest(bare, tmp_path):
    files = {
        "a/note.md": "Rain.",
        ".obsidian/b.md": "No.",
        "cut.json": '[{"text": "Hi"}, {"te',
        "x.json": '{"x": 1}',
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    report = import_file(bare, tmp_path)
    assert (report.added, report.ignored_files, [p.file for p in report.skipped]) == (
        2,
        ["x.json"],
        ["cut.json"],
    )


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.jsonl": content})])
def test_an_archive_may_unpack_only_so_far(bring, monkeypatch, pack):
    monkeypatch.setattr(sources, "FREE_EXPANSION", 1000)
    with pytest.raises(GraphmemError, match="more than 200 times its size"):
        bring(pack(b" " * 2_000_000))
    assert bring(pack(samples.jsonl(ROWS).encode())).added == 30


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a.jsonl": "{}"})[:-30], "not a zip file"),
        (zipped({"a.png": "x"}), "holds no JSON"),
        ('{"colour": "red"}', r"no known kind: its keys are \['colour'\]"),
        ('{\n "text": "a"\n "at": 1\n}', "not valid JSON: Expecting ',' delimiter, in line 3"),
        ('[{"text": "a"},\n{"text": "b', "ends too soon, in line 2. The 1 episodes before that are stored"),
        ('[{"text": "a"},', "ends inside an array"),
        ('[{"a":' * 100_000, "not valid JSON"),
        ('// Saved today\n{\n "text": "a"\n}', "other text before its JSON"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_named(bring, content, message):
    with pytest.raises(GraphmemError, match=message):
        bring(content)


@pytest.mark.parametrize("chunk", [1, 7, 50])
def test_an_array_is_the_same_wherever_it_is_cut(monkeypatch, chunk):
    monkeypatch.setattr(records, "_CHUNK", chunk)
    found = records.json_values("", io.StringIO(json.dumps(ROWS, indent=1)), "a")
    assert [line.fields for line in found] == ROWS


def test_an_array_is_read_no_further_than_needed_and_a_record_has_a_limit(monkeypatch):
    monkeypatch.setattr(records, "_CHUNK", 100)
    monkeypatch.setattr(records, "MAX_RECORD", 500)
    text = io.StringIO(json.dumps([*ROWS, {"text": "x" * 600}]))
    found = records.json_values("", text, "a")
    assert (next(found).number, text.tell()) == (1, 100)
    with pytest.raises(GraphmemError, match="more than 500 characters"):
        list(found)


def test_an_import_reports_progress_and_resumes(bring, monkeypatch):
    monkeypatch.setattr(writer, "BATCH", 10)
    content, told = json.dumps(ROWS), []

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bring(content, progress=interrupt)
    report = bring(content, progress=lambda *both: told.append(both))
    assert (report.known, report.added, len(told), told[-1]) == (10, 20, 4, (len(content), len(content)))


def test_a_row_that_an_extractor_fails_on_is_named(tmp_path):
    class Fussy:
        def extract(self, episode, context):
            return 1 / 0 if "Row 7" in episode.text else []

    (tmp_path / "a").write_text(samples.jsonl(ROWS))
    with Memory(":memory:", embedder=WordCounts(), extractors=[Fussy()]) as memory:
        report = import_file(memory, tmp_path / "a")
    assert (report.added, [problem.line for problem in report.skipped]) == (29, [8])


def test_rows_after_an_unclosed_quotation_mark_are_not_read_again_and_again(bring, bare, monkeypatch):
    reads, next_line = [], files._Rewindable.__next__
    monkeypatch.setattr(files._Rewindable, "__next__", lambda lines: reads.append(1) or next_line(lines))
    report = bring("text,speaker\n" + 'a","b\n' * 200 + 'Hello,Mara\n"Two\nlines",Ivo\n', "rows.csv")
    assert [problem.line for problem in report.skipped] == list(range(2, 202))
    assert sorted(episode.text for episode in bare.episodes()) == ["Hello", "Two\nlines"]
    assert len(reads) < 4 * 200


def test_what_every_episode_gets_a_copy_of_is_short(bring, bare):
    long = "word " * 10_000
    bring(f"---\nabout: {long}\n---\n# {long}\n## One\nText.\n", "note.md")
    bring([{"name": long, "chat_messages": [{"sender": "human", "text": "Hello."}]}])
    assert max(len(str(episode.metadata)) for episode in bare.episodes()) < 1100
    assert any(long.strip() in episode.text for episode in bare.episodes())
