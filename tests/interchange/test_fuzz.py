"""Files with damaged bytes are read as far as they go, or refused with a cause."""

import gzip
import io
import json
import random
import zipfile

import pytest

from graphmem import GraphmemError, Memory, import_file
from graphmem.interchange.exporting import export_file
from tests.interchange.samples import RECORDS, jsonl
from tests.retrieval.embedders import WordCounts

TABLE = 'head,relation,tail,from,to\nMara,lives_in,"Porto, Norte",20/03/2015,May 2019\nA,r,B,1700000000,\n'
NOTE = (
    "---\ndate: 3 May 2024\ntags: [a, b]\n---\n# 2024-05-04 Plans\nSee [[Ivo|him]].\n\nLater\n---\n> - ok\n"
)
CHAT = (
    'text\tat\tspeaker\tmetadata\nHello\t2024-05-03T10:00+02:00\tMara\t{"a": 1}\n"Hi, you"\t20240504\tIvo\t\n'
)
TEXTS = {"a.csv": TABLE, "a.md": NOTE, "a.tsv": CHAT, "a.json": json.dumps(RECORDS["chatgpt"], indent=1)}
TEXTS |= {f"{name}.jsonl": jsonl(records) for name, records in RECORDS.items()}
MARKS = r'" , ; | [ ] { } : - # \ & * ! ? --- ²٣ \ud83d \u0000 NaN -1e999'
INSERTS = [
    *MARKS.encode().split(),
    *(b"\n", b"\r", b"\t", b"\x00", b"\xff", b"\xef\xbb\xbf", b"9" * 5000, b"[" * 2000, b"x" * 600),
]


def zipped(method):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in ("a.csv", "a.md"):
            archive.writestr(zipfile.ZipInfo(name, (2024, 5, 3, 0, 0, 0)), TEXTS[name], method)
    return packed.getvalue()


FILES = {name: text.encode() for name, text in TEXTS.items()}
FILES |= {
    f"{method}.zip": zipped(method) for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)
}
FILES["a.csv.gz"] = gzip.compress(TABLE.encode(), mtime=0)


def damaged(content, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        start = chance.randrange(len(content) + 1)
        byte = bytes([chance.randrange(256)])
        new, gone = chance.choice(
            [(chance.choice(INSERTS), 0), (chance.choice(INSERTS), 1), (byte, 1), (b"", 9)]
        )
        content = content[:start] + new + content[start + gone :]
    return content[: chance.randrange(len(content))] if chance.random() < 0.1 else content


def check(folder, name, seed):
    (folder / name).write_bytes(damaged(FILES[name], random.Random(seed)))
    with Memory(":memory:", embedder=WordCounts(), extractors=[]) as memory:
        try:
            report = import_file(memory, folder / name)
        except GraphmemError as error:
            assert isinstance(error, ValueError)
            str(error).encode()
        else:
            assert json.loads(report.model_dump_json())["added"] <= memory.stats().episodes
            assert import_file(memory, folder / name).added == 0


@pytest.mark.parametrize("name", FILES)
def test_any_damage_is_read_past_or_named(tmp_path, name):
    for seed in range(12):
        check(tmp_path, name, seed)


def test_a_heading_in_another_encoding_can_be_reported(bring):
    report = bring("subject,relation,object,durée\nMara,likes,tea,3\n".encode("cp1252"), "a.csv")
    assert json.loads(report.model_dump_json())["ignored_columns"] == ["dur?e"]


def test_one_nul_does_not_make_a_note_utf16(bring):
    assert bring("# Plans\nSee\x00 Ivo in Porto.", "a.md").added == 1
    for encoding, text in [("utf-16", "计划"), ("utf-16-le", "# Plans")]:
        with pytest.raises(GraphmemError, match="--encoding utf-16"):
            bring(text.encode(encoding), "a.md")


def test_a_spreadsheets_count_of_days_is_named(bring):
    [problem] = bring("text,at\nHello,45415.4166\n", "a.csv").skipped
    assert "Format the column as dates" in problem.reason


def test_a_wrong_field_of_agent_memory_is_refused_and_spoils_no_context(tmp_path):
    with Memory(":memory:", embedder=WordCounts(), extractors=[]) as memory:
        memory.skills.add("brew", "brew()")
        memory.skills.record("brew", ok=False, error="Cold.")
        memory.tools.register({"name": "kettle", "description": "Boils."})
        memory.tools.record("kettle", task="Make tea.", ok=False, error="Empty.")
        run = memory.runs.start("Make tea.", group="tea")
        run.step("Boil it.", tool="kettle", error="Empty.", seconds=1.5)
        run.decide("Sencha", rejected=["Assam"])
        run.finish(False, feedback="No tea.")
        export_file(memory, tmp_path / "a.jsonl")
    records = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()]
    for value in (None, [1]):
        for record in (record for record in records if record.get("metadata")):
            spoilt = [record["metadata"] | {key: value} for key in record["metadata"]]
            copies = [record | {"id": f"copy{n}", "metadata": each} for n, each in enumerate(spoilt)]
            (tmp_path / "b.jsonl").write_text(jsonl([*records[:-1], *copies, records[-1]]))
            with Memory(":memory:", embedder=WordCounts(), extractors=[]) as memory:
                reasons = [problem.reason for problem in import_file(memory, tmp_path / "b.jsonl").skipped]
                assert sum("is missing or wrong" in reason for reason in reasons) == len(copies), record
                assert "No tea" in memory.context("Make tea.")
