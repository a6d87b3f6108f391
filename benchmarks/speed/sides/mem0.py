"""Mem0 without a language model, on its default store, a local Qdrant. Its optional keyword search is off."""

from typing import Any

from mem0 import Memory

from benchmarks.speed.sides import LIMIT, MODEL, WIDTH, shared_folder
from benchmarks.speed.sides.vectors import precomputed


class Side:
    def __init__(self, location: str, namespace: str) -> None:
        store = {"path": f"{location}/qdrant", "embedding_model_dims": WIDTH, "on_disk": True}
        self._user = namespace
        self._memory = Memory.from_config(
            {
                "embedder": {"provider": "huggingface", "config": {"model": MODEL}},
                "vector_store": {"provider": "qdrant", "config": store},
                "history_db_path": f"{location}/history.db",
            }
        )

    def write(self, turn: dict[str, Any]) -> None:
        message = {"role": "user", "content": turn["text"], "name": turn["speaker"]}
        self._memory.add([message], user_id=self._user, metadata={"said": turn["at"]}, infer=False)

    def fill(self, turns: list[dict[str, Any]]) -> None:
        with precomputed(shared_folder()):
            for turn in turns:
                self.write(turn)

    def recall(self, question: str) -> list[str]:
        found = self._memory.search(question, filters={"user_id": self._user}, top_k=LIMIT)
        return [hit["memory"] for hit in found["results"]]

    def close(self) -> None:
        self._memory.vector_store.client.close()
