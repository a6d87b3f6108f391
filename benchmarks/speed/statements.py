"""Counting the statements that a call sends to Neo4j."""

from collections.abc import Callable
from unittest.mock import patch

from neo4j import ManagedTransaction, Session


def sent_by(call: Callable[[], object]) -> int:
    with (
        patch.object(ManagedTransaction, "run", autospec=True, side_effect=ManagedTransaction.run) as within,
        patch.object(Session, "run", autospec=True, side_effect=Session.run) as alone,
    ):
        call()
    return within.call_count + alone.call_count
