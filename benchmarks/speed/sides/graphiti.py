"""Graphiti's search, over turns that are saved directly as facts. Its own writing needs a language model."""

import asyncio
from datetime import UTC, datetime
from typing import Any

from graphiti_core import Graphiti
from graphiti_core.edges import EntityEdge
from graphiti_core.embedder import EmbedderClient
from graphiti_core.nodes import EntityNode, Node
from graphiti_core.utils.bulk_utils import add_nodes_and_edges_bulk
from sentence_transformers import SentenceTransformer

from benchmarks.speed.sides import LIMIT, MODEL, login, shared_folder
from benchmarks.speed.sides.vectors import precomputed

_run = asyncio.Runner().run
_BATCH = 500


class _Embedder(EmbedderClient):
    def __init__(self) -> None:
        self._model = SentenceTransformer(MODEL)

    async def create(self, input_data: Any) -> list[float]:
        return self._model.encode(input_data if isinstance(input_data, str) else input_data[0]).tolist()


class Side:
    def __init__(self, location: str, namespace: str) -> None:
        async def connect() -> Graphiti:
            graphiti = Graphiti(*login(location), embedder=_Embedder())
            await graphiti.build_indices_and_constraints()
            return graphiti

        self._graphiti, self._group = _run(connect()), namespace

    def fill(self, turns: list[dict[str, Any]]) -> None:
        """Each turn is an edge from its speaker to its session."""
        names = {turn[end] for turn in turns for end in ("speaker", "session")}
        nodes = {name: EntityNode(name=name, group_id=self._group) for name in names}
        edges = [
            EntityEdge(
                source_node_uuid=nodes[turn["speaker"]].uuid,
                target_node_uuid=nodes[turn["session"]].uuid,
                name="SAID",
                fact=turn["text"],
                group_id=self._group,
                created_at=datetime.now(UTC),
                valid_at=datetime.fromisoformat(turn["at"]),
            )
            for turn in turns
        ]
        driver, embedder = self._graphiti.driver, self._graphiti.embedder
        with precomputed(shared_folder()):
            _run(add_nodes_and_edges_bulk(driver, [], [], list(nodes.values()), [], embedder))
            for start in range(0, len(edges), _BATCH):
                _run(add_nodes_and_edges_bulk(driver, [], [], [], edges[start : start + _BATCH], embedder))

    def recall(self, question: str) -> list[str]:
        edges = _run(self._graphiti.search(question, group_ids=[self._group], num_results=LIMIT))
        return [edge.fact for edge in edges]

    def clear(self, _: list[dict[str, Any]]) -> None:
        _run(Node.delete_by_group_id(self._graphiti.driver, self._group))

    def close(self) -> None:
        _run(self._graphiti.close())
