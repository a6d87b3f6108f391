"""Imported once by the fork server, so that its children have loaded all that they will use."""

import tempfile
from itertools import islice

import pytest  # noqa: F401

import graphmem.store.backup
import graphmem.store.neo4j.store  # noqa: F401
from tests.faults.workload import calls, make, opened, read_everything

with tempfile.TemporaryDirectory() as folder, opened(f"{folder}/warm.db") as memory:
    for call in islice(calls(0), 20):
        make(memory, call)
    read_everything(memory)
    memory.check()
