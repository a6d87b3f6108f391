"""The schemas and the dispatcher, through each provider's own SDK and a local stand-in for its server."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter

from graphmem import GraphmemError, Memory
from graphmem.integrations import MemoryTools

FACTS = {"facts": [{"subject": "Mara", "relation": "lives_in", "object": "Porto"}]}


@pytest.fixture
def tools(sqlite_memory):
    return MemoryTools(sqlite_memory)


def keeps_to(kind, value):
    """Whether the SDK's type for a request takes the value, and knows each of its keys."""
    return TypeAdapter(kind).validate_python(value) == value


def test_every_format_has_the_same_plain_schemas(tools):
    formats = [
        [tuple(each["function"].values()) for each in tools.schemas("openai")],
        [
            (each["name"], each["description"], each["parameters"])
            for each in tools.schemas("openai-responses")
        ],
        [tuple(each.values()) for each in tools.schemas("anthropic")],
        [(each["name"], each["description"], each["inputSchema"]) for each in tools.schemas("mcp")],
    ]
    assert all(each == formats[0] for each in formats)
    for _, _, schema in formats[0]:
        Draft202012Validator.check_schema(schema)
        assert not any(word in json.dumps(schema) for word in ("$ref", "anyOf"))


def test_names_and_descriptions_keep_to_openais_limits_with_any_packs(tmp_path):
    (tmp_path / "wine.toml").write_text("".join(f"[pairs_with_dish_{n}]\n" for n in range(40)))
    with Memory(":memory:", packs=[tmp_path / "wine.toml"]) as memory:
        functions = [each["function"] for each in MemoryTools(memory, speaker="M" * 500).schemas()]
    assert all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", function["name"]) for function in functions)
    assert max(len(function["description"]) for function in functions) <= 1024
    assert "pairs_with_dish_39" in json.dumps(functions)


def test_the_names_and_arguments_are_those_that_were_released(tools):
    assert {
        each["name"]: " ".join(each["input_schema"]["properties"]) for each in tools.schemas("anthropic")
    } == {
        "context": "task",
        "recall": "query as_of",
        "history": "entity relation as_of offset",
        "show": "id offset",
        "learn": "text at speaker facts retract",
        "forget": "id entity",
        "feedback": "id helpful",
        "edit_block": "label text old",
        "add_lesson": "text task",
        "add_skill": "name code description",
    }


def test_a_chat_completion_is_answered(tools, httpserver):
    from openai import OpenAI
    from openai.types.chat import ChatCompletionFunctionToolParam, ChatCompletionToolMessageParam

    call = {"id": "call_1", "type": "function", "function": {"name": "learn", "arguments": json.dumps(FACTS)}}
    httpserver.expect_request("/chat/completions").respond_with_json(
        {"choices": [{"message": {"tool_calls": [call]}}]}
    )
    with OpenAI(base_url=httpserver.url_for(""), api_key="none") as client:
        reply = client.chat.completions.create(model="any", messages=[], tools=tools.schemas())
    answer = tools.dispatch(reply.choices[0].message.tool_calls[0])
    assert keeps_to(list[ChatCompletionFunctionToolParam], tools.schemas())
    assert keeps_to(ChatCompletionToolMessageParam, answer)
    assert answer["tool_call_id"] == "call_1"
    assert "Mara lives in Porto" in answer["content"]


def test_a_response_is_answered(tools, httpserver):
    from openai import OpenAI
    from openai.types.responses import FunctionToolParam
    from openai.types.responses.response_input_param import FunctionCallOutput

    call = {
        "type": "function_call",
        "id": "fc_1",
        "call_id": "call_1",
        "name": "learn",
        "arguments": json.dumps(FACTS),
    }
    httpserver.expect_request("/responses").respond_with_json({"output": [call]})
    with OpenAI(base_url=httpserver.url_for(""), api_key="none") as client:
        reply = client.responses.create(model="any", input="", tools=tools.schemas("openai-responses"))
    answer = tools.dispatch(reply.output[0])
    assert keeps_to(list[FunctionToolParam], tools.schemas("openai-responses"))
    assert keeps_to(FunctionCallOutput, answer)
    assert answer["call_id"] == "call_1"
    assert "Mara lives in Porto" in answer["output"]


@pytest.mark.anyio
async def test_an_anthropic_message_is_answered(tools, httpserver):
    from anthropic import AsyncAnthropic
    from anthropic.types import ToolParam, ToolResultBlockParam

    calls = [
        {"type": "tool_use", "id": f"toolu_{n}", "name": "learn", "input": given}
        for n, given in enumerate([FACTS, {}])
    ]
    httpserver.expect_request("/v1/messages").respond_with_json({"content": calls})
    async with AsyncAnthropic(base_url=httpserver.url_for(""), api_key="none") as client:
        reply = await client.messages.create(
            model="any", max_tokens=9, messages=[], tools=tools.schemas("anthropic")
        )
    answers = [await tools.adispatch(block) for block in reply.content if block.name in tools]
    assert keeps_to(list[ToolParam], tools.schemas("anthropic"))
    assert keeps_to(list[ToolResultBlockParam], answers)
    assert [(each["tool_use_id"], each["is_error"]) for each in answers] == [
        ("toolu_0", False),
        ("toolu_1", True),
    ]


def test_what_is_no_tool_call_is_the_programs_error(tools):
    with pytest.raises(GraphmemError, match="not a tool call"):
        tools.dispatch({"type": "text", "text": "Hello"})
