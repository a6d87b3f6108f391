"""Fixtures that put each test in a namespace of its own, on SQLite and on a real Neo4j."""

import os
import socket
import uuid
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from graphmem import GraphmemError, Memory
from graphmem.store.neo4j.server import DEFAULT, LocalServer

pytest_plugins = ["tests.llm_server"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI, a test that is left out for want of a server or a model has failed."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be left out in CI. {report.longrepr[-1]}"
    return report


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    """A server started for this run, of the release in $GRAPHMEM_TEST_NEO4J_RELEASE or else the default."""
    server = LocalServer(
        tmp_path_factory.mktemp("neo4j"),
        bolt_port=free_port(),
        http_port=free_port(),
        version=os.environ.get("GRAPHMEM_TEST_NEO4J_RELEASE") or DEFAULT,
    )
    try:
        server.start()
    except GraphmemError as error:
        pytest.skip(f"Neo4j cannot start: {error}")
    yield server
    server.stop()


def uri_of(server):
    return server.status().uri.replace("://", "://{}:{}@".format(*server.auth))


@pytest.fixture(scope="session")
def neo4j_uri(request):
    """A URI with the login in it: $GRAPHMEM_TEST_NEO4J, else that of the server started for this run."""
    return os.environ.get("GRAPHMEM_TEST_NEO4J") or uri_of(request.getfixturevalue("neo4j_server"))


@pytest.fixture(params=["sqlite", "neo4j"])
def location(request, tmp_path):
    return str(tmp_path / "memory.db") if request.param == "sqlite" else request.getfixturevalue("neo4j_uri")


@pytest.fixture
def namespace():
    return f"test-{uuid.uuid4()}"


@pytest.fixture
def open_memory(location, namespace):
    """Opens the test's namespace, as often as it is called."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Memory(location, **{"namespace": namespace, **options}))


@pytest.fixture
def memory(open_memory):
    return open_memory()


@pytest.fixture
def sqlite_memory():
    with Memory(":memory:") as memory:
        yield memory
