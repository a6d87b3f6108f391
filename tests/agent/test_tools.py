"""Tool memory: schemas, search, checks and credit."""

import json

import pytest

from graphmem import GraphmemError, Memory

SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": "string"}, "days": {"type": "integer", "maximum": 7}},
    "required": ["city"],
}
TOOLS = [
    {
        "type": "function",
        "function": {"name": "get_weather", "description": "The forecast", "parameters": SCHEMA},
    },
    {"name": "send_email", "description": "Send a message to someone", "input_schema": {"type": "object"}},
    {"name": "files.read", "description": "Read a file from disk", "inputSchema": {"type": "object"}},
    {"name": "convertCurrency", "description": ""},
    {"name": "zeta", "description": "An internal service"},
]


def names(hits):
    return [hit.item.name for hit in hits]


@pytest.fixture(scope="module")
def tools():
    with Memory(":memory:") as memory:
        memory.tools.register(TOOLS)
        yield memory.tools


@pytest.mark.parametrize(
    ("task", "name"),
    [
        ("Will it rain in Porto tomorrow?", "get_weather"),
        ("Write to Ana that I am late", "send_email"),
        ("What is in notes.txt?", "files.read"),
        ("How many euros is 40 dollars?", "convertCurrency"),
    ],
)
def test_a_tool_is_found_by_its_description_or_its_name(tools, task, name):
    assert names(tools.search(task, limit=1)) == [name]


@pytest.mark.parametrize("task", ["the", "?!", "'", "大阪", "word " * 5000], ids=lambda task: task[:5])
def test_any_task_can_be_searched_with(tools, task):
    assert len(tools.search(task, limit=100)) == len(TOOLS)


def test_experience_teaches_what_a_description_does_not_say(open_memory):
    writer, reader = open_memory(), open_memory()
    writer.tools.register(TOOLS)
    task = "Send Ana the money that I owe her"
    assert names(reader.tools.search(task))[0] != "zeta"
    for done in ("Pay Ivo what I owe him", "Transfer money to my sister", "Send 50 to the landlord"):
        writer.tools.record("zeta", task=done, ok=True)
    assert names(reader.tools.search(task))[0] == "zeta"
    assert reader.recall("money").episodes == []


def test_failures_at_like_tasks_sink_a_tool(sqlite_memory):
    tools, task = sqlite_memory.tools, "Translate this letter into Dutch"
    tools.register([{"name": name, "description": "Translate text"} for name in ("lingo", "babel")])
    first, second = names(tools.search(task))
    for _ in range(2):
        tools.record(first, task="Translate a letter into French", ok=False, error="quota")
    assert names(tools.search(task)) == [second, first]
    assert (tools.get(first).failures, tools.get(first).last_error) == (2, "quota")


@pytest.mark.parametrize("success", [True, False])
def test_a_runs_calls_are_experience_if_it_succeeds(sqlite_memory, success):
    run = sqlite_memory.runs.start("Order a taxi to the airport")
    run.step(tool="zeta", result="on its way")
    run.finish(success)
    sqlite_memory.tools.register(TOOLS)
    [hit] = [hit for hit in sqlite_memory.tools.search("Get me a taxi") if hit.item.name == "zeta"]
    assert (hit.item.successes, hit.signals.get("experience", 0) > 0.5) == (1, success)


def test_registering_again_adds_only_what_changed_and_keeps_the_record(memory):
    memory.tools.register(TOOLS)
    memory.tools.record("zeta", task="Ping", ok=True)
    before = memory.stats().episodes
    memory.tools.register({"tools": [*TOOLS[:-1], {"name": "zeta", "description": "Book a taxi"}]})
    assert memory.stats().episodes == before + 1
    assert [(h.item.description, h.item.successes) for h in memory.tools.search("cab", limit=9)].count(
        ("Book a taxi", 1)
    ) == 1
    memory.tools.remove("zeta")
    assert len(memory.tools.search("cab", limit=9)) == len(memory.tools.all()) == len(TOOLS) - 1


@pytest.mark.parametrize(
    "bad", ["get_weather", {}, {"name": "x", "parameters": []}, {"name": "x", "description": 3}]
)
def test_a_bad_schema_is_named_and_nothing_is_registered(sqlite_memory, bad):
    with pytest.raises(GraphmemError, match=r"Tool 2 \(index 1\)"):
        sqlite_memory.tools.register([TOOLS[0], bad])
    assert sqlite_memory.tools.search("weather") == []


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("get_weather", '{"city": "Ghent"}', "The call is valid."),
        ("zeta", {"anything": 1}, "The call is valid."),
        ("getWether", {}, "There is no tool 'getWether'. Did you mean 'get_weather'?"),
        ("forecast", {}, "Did you mean 'get_weather'"),
        ("get_weather", None, "'city' is a required property."),
        ("get_weather", {"city": "Ghent", "days": 9}, "days: 9 is greater than the maximum of 7."),
        ("get_weather", {"city": "Ghent", "day": 2}, "no argument 'day'. Did you mean 'days'?"),
        ("get_weather", '{"city": ', "must be a JSON object"),
    ],
)
def test_check_says_what_is_wrong_with_a_call(tools, name, arguments, said):
    check = tools.check(name, arguments)
    assert said in str(check)
    assert bool(check) == (said == "The call is valid.")


def test_check_fetches_no_schema(sqlite_memory, httpserver):
    sqlite_memory.tools.register({"name": "far", "parameters": {"$ref": httpserver.url_for("/schema")}})
    with pytest.raises(GraphmemError, match="unusable"):
        sqlite_memory.tools.check("far", {})
    assert httpserver.log == []


def test_each_call_gets_its_own_credit_and_is_exported_with_it(sqlite_memory, tmp_path):
    for success, last in [(True, {"tool": "refund"}), (False, {"tool": "delete", "error": "denied"})]:
        run = sqlite_memory.runs.start(f"Worded {success}", group="ticket-1")
        run.step(tool="lookup", result="found")
        run.step(**last)
        run.finish(success)
    assert [(c.tool, c.advantage, c.contrast, c.credit) for c in sqlite_memory.tools.calls()] == [
        ("lookup", 1, 0, 1.25),
        ("refund", 1, 1, 1.25),
        ("lookup", -1, 0, -0.75),
        ("delete", -1, -1, -1.75),
    ]
    assert sqlite_memory.tools.export(tmp_path / "calls.jsonl", messages=True) == 4
    assert (tmp_path / "calls.jsonl").stat().st_mode & 0o777 == 0o600
    last = json.loads((tmp_path / "calls.jsonl").read_text().splitlines()[-1])
    assert (last["credit"], [m["role"] for m in last["messages"]]) == (-1.75, ["user", "assistant", "tool"])
