"""The server, through the SDK's own client: in this process, over stdio and over HTTP."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import httpx2
import numpy as np
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from graphmem import GraphmemError, Memory
from graphmem.integrations import MemoryTools
from graphmem.integrations.mcp import Endpoint, create_server

pytestmark = pytest.mark.anyio

COMMAND = [sys.executable, "-m", "graphmem", "mcp"]
TOKEN = "a-token-for-this-test"
TEA = [{"subject": "Ivo", "relation": "likes", "object": "tea"}]


async def text_of(client, tool, /, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result
    return result.content[0].text


def stdio(*arguments, mode="auto", command=COMMAND, **settings):
    given = StdioServerParameters(command=command[0], args=[*command[1:], *map(str, arguments)], **settings)
    return Client(given, mode=mode)


@contextmanager
def http_server(store, port=0, **env):
    command = [*COMMAND, "--http", "--port", str(port), "--store", store]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | env) as process:
        try:
            yield next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))
        finally:
            process.terminate()


def status(url, **headers):
    headers["Accept"] = "application/json, text/event-stream"
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    return httpx2.post(url, json=request, headers=headers, trust_env=False).status_code


async def test_two_working_directories_share_one_default_file_across_restarts(tmp_path):
    # Only the data folder moves, so that the cached models are still found.
    env = {name: value for name, value in os.environ.items() if name != "GRAPHMEM_STORE"}
    env["XDG_DATA_HOME"] = str(tmp_path / "data")
    first, second = tmp_path / "first", tmp_path / "second"
    first.mkdir(), second.mkdir()
    async with stdio("--speaker", "Zoë", "--agent", "desktop", cwd=first, env=env, mode="legacy") as client:
        assert (
            await text_of(client, "learn", text="I moved to Ghent last month.", at="2024-06-12")
        ).startswith("Stored")
        assert "from 2024-05] Zoë lives in Ghent" in await text_of(client, "recall", query="Where do I live?")
    async with stdio(
        "--namespace", "other", "--also", "default", "--read-only", cwd=second, env=env
    ) as client:
        assert "Zoë lives in Ghent" in await text_of(client, "history", entity="Zoë")
        assert len((await client.list_tools()).tools) == 4
    assert list(tmp_path.rglob("*.db")) == [tmp_path / "data" / "graphmem" / "memory.db"]
    with Memory(tmp_path / "data" / "graphmem" / "memory.db") as memory:
        assert memory.episodes()[0].metadata == {"agent": "desktop"}


async def test_it_introduces_itself_without_loading_a_model():
    without_models = (
        "import sys; sys.modules.update(onnxruntime=None, spacy=None); import graphmem.cli as c; c.main()"
    )
    async with stdio(
        "--store", ":memory:", command=[sys.executable, "-c", without_models, "mcp"], mode="legacy"
    ) as client:
        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        assert "Call learn" in client.instructions
        assert "onnxruntime" in await text_of(client, "learn", facts=TEA, fails=True)
    assert [name for name in hints if hints[name].read_only_hint] == ["context", "recall", "history", "show"]
    assert [name for name in hints if hints[name].destructive_hint] == ["forget"]


async def test_a_failed_write_is_an_error_with_its_cause(open_memory):
    class Broken:
        def extract(self, episode, context):
            raise RuntimeError("out of ink")

    memory = open_memory(extractors=[Broken()])
    async with Client(create_server(MemoryTools(memory))) as client:
        assert "out of ink" in await text_of(client, "learn", text="Ivo likes tea.", facts=TEA, fails=True)
        with pytest.raises(MCPError, match="no tool 'remember'"):
            await client.call_tool("remember", {})
        assert memory.episodes() == []
        wrong = memory.add_facts(TEA)[0].started[0].id
        assert "retractions are stored" in await text_of(
            client, "learn", text="No.", retract=[wrong], fails=True
        )


async def test_an_entity_with_five_thousand_facts_stays_inside_the_budget():
    class Flat:
        """Embedding 5,000 texts would be most of this suite's time."""

        name = "flat"

        def embed(self, texts, *, query=False):
            return np.ones((len(texts), 8), np.float32)

    with Memory(":memory:", embedder=Flat()) as memory:
        memory.add_facts(
            {"subject": "Atlas", "relation": "depends_on", "object": f"lib{n}"} for n in range(5000)
        )
        async with Client(create_server(MemoryTools(memory, max_tokens=500))) as client:
            recalled = await text_of(client, "recall", query="What does Atlas depend on?")
            listed = await text_of(client, "history", entity="Atlas")
            last = await text_of(client, "history", entity="Atlas", offset=4999)
            context = await text_of(client, "context", task="Upgrade Atlas")
    assert max(map(len, (recalled, listed, context))) <= 2000
    assert "call history with an entity" in recalled
    assert f"of 5,000. For the rest, call history again with offset={listed.count('[fact')}" in listed
    assert last.endswith("Atlas depends on lib4999")


async def test_an_http_client_carries_on_across_a_restart_and_pages_are_kept_out(tmp_path):
    with http_server(tmp_path / "memory.db") as url:
        assert url.startswith("http://127.0.0.1:")
        assert status(url) == status(url, Origin="http://localhost:6274") == 200
        assert status(url, Origin="https://site.example") == status(url, Origin="null") == 403
        assert status(url, Host="site.example") == 421
        client = await Client(url, mode="legacy").__aenter__()
        await text_of(client, "learn", facts=TEA)
    try:
        with http_server(tmp_path / "memory.db", httpx2.URL(url).port):
            assert "Ivo likes tea" in await text_of(client, "history", entity="Ivo")
    finally:
        await client.__aexit__(None, None, None)


async def test_with_a_token_only_its_bearer_gets_in():
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    with http_server(":memory:", GRAPHMEM_MCP_TOKEN=TOKEN) as url:
        assert status(url) == status(url, Authorization=f"Bearer {TOKEN}x") == 401
        assert status(url, Origin="https://site.example", **bearer) == 403
        assert status(url, Host="proxy.example", **bearer) == 200
        async with (
            httpx2.AsyncClient(headers=bearer, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            assert "No facts" in await text_of(client, "history")
            # Six megabytes get through the transport, so that the error is about the text.
            assert "limit is 2,000,000" in await text_of(client, "learn", text="茶" * 2_000_001, fails=True)


async def test_calls_past_the_rate_limit_wait_their_turn(sqlite_memory, monkeypatch):
    waits = []

    async def note(seconds):
        waits.append(seconds)

    monkeypatch.setattr("graphmem.integrations.mcp._CALLS_A_SECOND", 2)
    monkeypatch.setattr("graphmem.integrations.mcp.time", SimpleNamespace(monotonic=lambda: 50.0))
    monkeypatch.setattr("graphmem.integrations.mcp.asyncio", SimpleNamespace(sleep=note))
    async with Client(create_server(MemoryTools(sqlite_memory))) as client:
        for _ in range(5):
            assert "No facts" in await text_of(client, "history")
    assert waits == [0, 0, 1, 1, 2]


@pytest.mark.parametrize(
    ("host", "token"),
    [
        ("0.0.0.0", None),
        ("::", None),
        ("", None),
        ("localhost.example", None),
        ("127.0.0.1", ""),
        ("::1", "short"),
    ],
)
def test_an_endpoint_beyond_loopback_needs_a_token_and_a_token_must_be_long(host, token):
    with pytest.raises(GraphmemError, match=r"Set \$GRAPHMEM_MCP_TOKEN"):
        Endpoint(host, 0, token)


def test_a_port_in_use_is_named(sqlite_memory):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(GraphmemError, match="another --port"),
    ):
        Endpoint("127.0.0.1", taken.getsockname()[1], None).serve(
            create_server(MemoryTools(sqlite_memory)), print
        )


def test_without_the_extra_the_command_says_what_to_install(tmp_path):
    code = "import sys; sys.modules['mcp'] = None; import graphmem.cli as c; c.main()"
    done = subprocess.run(
        [sys.executable, "-c", code, "mcp", "--store", tmp_path / "a.db"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (1, "", [])
    assert "pip install '.[mcp]'" in done.stderr
