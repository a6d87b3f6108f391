"""Memvara without a language model, searching its claims and its turns."""

from datetime import datetime
from typing import Any

from memvara import Memvara, NullLLM
from memvara.embed.local import LocalEmbedder

from benchmarks.speed.sides import LIMIT, MODEL, shared_folder
from benchmarks.speed.sides.vectors import precomputed

_EMBEDDER = LocalEmbedder(MODEL)


class Side:
    def __init__(self, location: str, namespace: str) -> None:
        self._memory = Memvara(
            f"{location}/memory.db",
            embedder=_EMBEDDER,
            llm=NullLLM(),
            user=namespace,
            read_max_episodes=LIMIT,
        )

    def write(self, turn: dict[str, Any]) -> None:
        self._memory.add(turn["text"], ts=datetime.fromisoformat(turn["at"]))

    def fill(self, turns: list[dict[str, Any]]) -> None:
        with precomputed(shared_folder()):
            for turn in turns:
                self.write(turn)

    def recall(self, question: str) -> list[str]:
        return [hit.text for hit in self._memory.search(question, k=LIMIT, include_episodes=True)]

    def close(self) -> None:
        self._memory.close()
