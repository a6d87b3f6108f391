"""Processes that start in milliseconds, and ways into a store behind graphmem's back."""

import multiprocessing
import sqlite3
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from neo4j import GraphDatabase

from graphmem.cli import main
from graphmem.store.neo4j.layout import namespace_token


def pytest_collection_modifyitems(items):
    """After a restart or a change of indexes Neo4j plans every statement anew, so those tests go last."""
    items.sort(key=lambda item: "neo4j_server" in getattr(item, "fixturenames", ()))


@pytest.fixture
def spawn():
    """Starts `function(pipe, *arguments)` in a process forked from a warm one. It gives both."""
    context, children = multiprocessing.get_context("forkserver"), []
    context.set_forkserver_preload(["tests.faults.warm"])

    def spawn(function, *arguments):
        ours, theirs = context.Pipe()
        children.append(context.Process(target=function, args=(theirs, *arguments)))
        children[-1].start()
        theirs.close()
        return children[-1], ours

    yield spawn
    for child in children:
        child.kill()
        child.join()


def run_cypher(location, statement, **parameters):
    uri = urlsplit(location)
    address, auth = f"{uri.scheme}://{uri.hostname}:{uri.port}", (uri.username, uri.password)
    with GraphDatabase.driver(address, auth=auth, notifications_min_severity="OFF") as driver:
        return driver.execute_query(statement, parameters)


@pytest.fixture
def damage(location, namespace):
    """Runs the SQL or the Cypher, whichever the store speaks. It must change something."""

    def damage(sql, cypher):
        if "://" in location:
            summary = run_cypher(location, cypher, ns=namespace_token(namespace)).summary
            assert summary.counters.contains_updates
        else:
            with closing(sqlite3.connect(location)) as connection:
                connection.executescript(sql)
                assert connection.total_changes

    return damage


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs the command, and gives what it printed."""

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["graphmem", *map(str, arguments)])
        with pytest.raises(SystemExit) as exited:
            main()
        shown = "".join(capsys.readouterr())
        assert exited.value.code == code, shown
        return shown

    return run
