"""The memory's tools as an MCP server, over stdio or streamable HTTP."""

import asyncio
import ipaddress
import logging
import os
import secrets
import socket
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from graphmem.integrations.tools.dispatch import MemoryTools, Reply
from graphmem.model.arguments import MAX_TEXT, quoted
from graphmem.model.errors import InputError
from graphmem.model.extras import needing

with needing("mcp"):
    import uvicorn
    from mcp import MCPError, types
    from mcp.server import Server, ServerRequestContext
    from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend
    from mcp.server.auth.provider import AccessToken
    from mcp.server.stdio import stdio_server
    from mcp.server.transport_security import TransportSecuritySettings
    from starlette.applications import Starlette
    from starlette.middleware.authentication import AuthenticationMiddleware

__all__ = ["create_server"]

TOKEN_VARIABLE = "GRAPHMEM_MCP_TOKEN"
_SHORTEST_TOKEN = 16
_CALLS_A_SECOND = 200
# JSON may spend twelve bytes on a character. The SDK's own limit would refuse a text that is within ours.
_MAX_REQUEST = 16 * MAX_TEXT
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_log = logging.getLogger("graphmem")


def create_server(tools: MemoryTools) -> Server[Any]:
    """The SDK's server for these tools, to run on any of its transports. It loads no model."""
    listed = [types.Tool.model_validate(schema) for schema in tools.schemas("mcp")]
    starts = deque([float("-inf")] * _CALLS_A_SECOND, maxlen=_CALLS_A_SECOND)

    async def take_turn() -> None:
        """The specification demands a rate limit. Waiting loses no write, as refusing would."""
        now = time.monotonic()
        starts.append(max(now, starts[0] + 1))
        await asyncio.sleep(starts[-1] - now)

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(
        _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if call.name not in tools:
            raise MCPError(types.INVALID_PARAMS, tools.call(call.name).text)
        await take_turn()
        try:
            reply = await tools.acall(call.name, call.arguments)
        except Exception as error:
            # The SDK would answer "Internal error", from which neither model nor user learns the cause.
            _log.exception("The tool %s failed.", call.name)
            reply = Reply(f"Error: {call.name} failed with {quoted(error)}. See the server's log.", True)
        return types.CallToolResult(content=[types.TextContent(text=reply.text)], is_error=reply.is_error)

    return Server(
        "graphmem",
        version=version("graphmem"),
        instructions=tools.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(server: Server[Any]) -> None:
    """Serve until the client closes standard input."""

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(serve())


@dataclass(frozen=True)
class Endpoint:
    """Where to listen, and who may call. One that would be open to the network cannot be made."""

    host: str
    port: int
    token: str | None

    def __post_init__(self) -> None:
        cure = f"Set ${TOKEN_VARIABLE} to a secret such as `openssl rand -hex 32` prints."
        if self.token is None and not _is_loopback(self.host):
            raise InputError(
                f"On {quoted(self.host)}, anyone in the network could read and erase memory. {cure}"
            )
        if self.token is not None and not _is_token(self.token):
            raise InputError(
                f"A token needs {_SHORTEST_TOKEN} or more ASCII characters, and no space. {cure}"
            )

    async def verify_token(self, token: str) -> AccessToken | None:
        """Implements the SDK's `TokenVerifier`."""
        if self.token and secrets.compare_digest(token.encode(), self.token.encode()):
            return AccessToken(token=token, client_id="graphmem", scopes=[])
        return None

    def serve(self, server: Server[Any], announce: Callable[[str], None]) -> None:
        """Serve until interrupted. `announce` gets the URL once the port is bound."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
            raise InputError(
                f"Cannot listen on {self._name}:{self.port}: {cause}. Give another --port or --host."
            ) from None
        with listener:
            announce(f"http://{self._name}:{listener.getsockname()[1]}/mcp")
            config = uvicorn.Config(self._app(server), log_level="warning", timeout_graceful_shutdown=5)
            uvicorn.Server(config).run([listener])

    @property
    def _name(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    def _app(self, server: Server[Any]) -> Starlette:
        hosts = [name + port for name in (*_LOOPBACK, self._name) for port in ("", ":*")]
        security = TransportSecuritySettings(
            allowed_hosts=hosts,
            allowed_origins=[f"http://{host}" for host in hosts],
            # A page that rebinds its own name has no token, and a proxy may pass on any name.
            validate_host=self.token is None,
        )
        # With no sessions to lose, a client carries on across a restart of the server.
        app = server.streamable_http_app(
            stateless_http=True,
            json_response=True,
            max_request_body_size=_MAX_REQUEST,
            transport_security=security,
            token_verifier=self if self.token else None,
        )
        if self.token:
            # The SDK adds this only with OAuth settings, and there is no OAuth server to name.
            app.add_middleware(AuthenticationMiddleware, backend=BearerAuthBackend(self))
        return app


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_token(token: str) -> bool:
    return len(token) >= _SHORTEST_TOKEN and all("!" <= character <= "~" for character in token)
