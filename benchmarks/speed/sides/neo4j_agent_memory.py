"""neo4j-agent-memory over Bolt, with its spaCy extractor and no language model."""

import asyncio
from itertools import groupby
from operator import itemgetter
from typing import Any

from neo4j_agent_memory import MemoryClient, MemorySettings

from benchmarks.speed.sides import LIMIT, MODEL, WIDTH, login, shared_folder
from benchmarks.speed.sides.vectors import precomputed

_run = asyncio.Runner().run


class Side:
    def __init__(self, location: str, namespace: str) -> None:
        uri, user, password = login(location)
        settings = MemorySettings(
            backend="bolt",
            neo4j={"uri": uri, "username": user, "password": password},
            llm=None,
            embedding={"provider": "sentence_transformers", "model": MODEL, "dimensions": WIDTH},
            extraction={
                "extractor_type": "spacy",
                "spacy_model": str(shared_folder() / "pipeline"),
                "enable_llm_fallback": False,
            },
        )
        self._client, self._namespace = MemoryClient(settings), namespace
        _run(self._client.connect())
        self._messages = self._client.short_term

    def write(self, turn: dict[str, Any]) -> None:
        _run(self._messages.add_message(f"{self._namespace}/{turn['session']}", "user", turn["text"]))

    def fill(self, turns: list[dict[str, Any]]) -> None:
        """Without entities, which its search of messages does not read."""
        with precomputed(shared_folder()):
            for session, said in groupby(turns, itemgetter("session")):
                messages = [{"role": "user", "content": turn["text"]} for turn in said]
                _run(self._messages.add_messages_batch(f"{self._namespace}/{session}", messages))

    def recall(self, question: str) -> list[str]:
        return [found.content for found in _run(self._messages.search_messages(question, limit=LIMIT))]

    def clear(self, turns: list[dict[str, Any]]) -> None:
        for session in {turn["session"] for turn in turns}:
            _run(self._messages.clear_session(f"{self._namespace}/{session}"))

    def close(self) -> None:
        _run(self._client.close())
