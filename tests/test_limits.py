"""Every argument of every call refuses what is past its limit, and nothing is written."""

import inspect
import io
import sys
from functools import reduce

import pytest

from graphmem import GraphmemError, Memory, find_periods
from graphmem.cli import main
from graphmem.integrations import MemoryTools
from graphmem.model.arguments import MAX_METADATA, MAX_NESTING, MAX_TEXT, quoted, read_json
from tests.retrieval.embedders import WordCounts

LONG = "word " * (MAX_TEXT // 5 + 1)


def nested(depth, *keys):
    return reduce(lambda inner, _: dict.fromkeys(keys, inner), range(depth), 1)


TRIPLE = {"subject": "Mara", "relation": "likes", "object": "tea"}
CALLS = {
    "observe": {"text": "Hello."},
    "add_fact": TRIPLE,
    "end_fact": TRIPLE,
    "define": {"relation": "keeps"},
    "merge": {"name": "Mara", "into": "tea"},
    "unmerge": {"name": "Mara"},
    "retract": {"fact": "x"},
    "forget": {},
    "scope": {"namespace": "other"},
    "facts": {},
    "history": {},
    "episodes": {},
    "get": {"id": "x"},
    "why": {"fact": "x"},
    "recall": {"query": "tea"},
    "ask": {"question": "Who likes tea?"},
    "context": {"task": "Make tea.", "max_tokens": 100},
    "blocks.set": {"label": "user", "text": "Be brief."},
    "blocks.append": {"label": "user", "text": "Be brief."},
    "lessons.add": {"text": "Warm the pot."},
    "lessons.search": {"task": "Make tea."},
    "skills.add": {"name": "brew", "code": "brew()"},
    "skills.search": {"task": "Make tea."},
    "runs.start": {"task": "Make tea."},
    "runs.similar": {"task": "Make tea."},
    "tools.search": {"task": "Make tea."},
}


@pytest.fixture(scope="module")
def bare():
    with Memory(":memory:", embedder=WordCounts(), extractors=[]) as memory:
        memory.add_fact(**TRIPLE)
        yield memory


@pytest.mark.parametrize("name", CALLS)
def test_every_argument_has_a_limit(bare, name):
    call, before = reduce(getattr, name.split("."), bare), bare.stats().episodes
    for parameter in inspect.signature(call).parameters.values():
        if (
            parameter.annotation is bool
            or "Count" in str(parameter.annotation)
            or "Callable" in str(parameter)
        ):
            continue
        for value in (LONG, {"a": LONG}, nested(5000, "a")):
            with pytest.raises(GraphmemError) as refusal:
                call(**CALLS[name] | {parameter.name: value})
                pytest.fail(f"{parameter.name} took {quoted(value)}")
            assert len(str(refusal.value)) < 1000, parameter.name
    assert bare.stats().episodes == before


def test_every_text_of_every_tool_has_a_limit(bare):
    tools, before = MemoryTools(bare), bare.stats().episodes
    for tool in tools.schemas("mcp"):
        schema = tool["inputSchema"]
        given = {key: True if key == "helpful" else "tea" for key in schema.get("required", ())}
        for key in schema["properties"]:
            assert tools.call(tool["name"], given | {key: LONG}).is_error, (tool["name"], key)
    assert bare.stats().episodes == before


def test_metadata_may_reach_its_limits_and_not_pass_them():
    text = "x" * (MAX_METADATA - len('{"a": ""}'))
    assert len(read_json({"a": text}, "metadata")) == MAX_METADATA
    assert read_json(nested(MAX_NESTING, "a"), "metadata").count("{") == MAX_NESTING
    for value, limit in [
        ({"a": text + "x"}, "limit is 1,000,000"),
        ({"a": [text] * 100_000}, "limit is 1,000,000"),
        (nested(60, "a", "b"), "limit is 1,000,000"),
        (nested(MAX_NESTING + 1, "a"), "64 deep"),
    ]:
        with pytest.raises(GraphmemError, match=limit):
            read_json(value, "metadata")


def test_find_periods_has_the_limit_of_a_text():
    with pytest.raises(GraphmemError, match="limit is 2,000,000"):
        find_periods(LONG, "2024")


def test_standard_input_is_read_no_further_than_the_limit(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sys, "argv", ["graphmem", "observe", "-", "--store", str(tmp_path / "a.db")])
    monkeypatch.setattr(sys, "stdin", io.StringIO(LONG))
    with pytest.raises(SystemExit, match="1"):
        main()
    assert "limit is 2,000,000" in capsys.readouterr().err
    assert (sys.stdin.tell(), list(tmp_path.iterdir())) == (MAX_TEXT + 1, [])
