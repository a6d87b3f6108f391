"""A temporal knowledge-graph memory for AI agents.

Public are the names in `__all__` here, and in `graphmem.model`, `.agent`, `.extraction`, `.async_memory` and
`.integrations`. Everything else may change.
"""

import importlib
import typing

from graphmem.language.embedding import Embedder, Reranker
from graphmem.language.llm import LLM
from graphmem.language.periods import find_periods
from graphmem.language.transformers import TransformerEmbedder
from graphmem.memory import Memory
from graphmem.model.episode import Episode
from graphmem.model.errors import (
    ExtractionError,
    GraphmemError,
    InputError,
    ModelError,
    NotFoundError,
    StoreError,
)
from graphmem.model.fact import Entity, Fact
from graphmem.model.results import Receipt
from graphmem.model.time import Period
from graphmem.retrieval.asking import Answer
from graphmem.retrieval.results import Hit, Recall

# Loaded on first use: a process that only recalls starts sooner without them.
if typing.TYPE_CHECKING:
    from graphmem.async_memory import AsyncMemory
    from graphmem.interchange.exporting import copy_memory, export_file
    from graphmem.interchange.graphiti import import_graphiti
    from graphmem.interchange.importing import import_file
else:
    _LATER = {
        "AsyncMemory": "async_memory",
        "copy_memory": "interchange.exporting",
        "export_file": "interchange.exporting",
        "import_file": "interchange.importing",
        "import_graphiti": "interchange.graphiti",
    }

    def __getattr__(name: str) -> object:
        if name not in _LATER:
            raise AttributeError(f"module 'graphmem' has no attribute {name!r}", name=name)
        return getattr(importlib.import_module(f"graphmem.{_LATER[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "LLM",
    "Answer",
    "AsyncMemory",
    "Embedder",
    "Entity",
    "Episode",
    "ExtractionError",
    "Fact",
    "GraphmemError",
    "Hit",
    "InputError",
    "Memory",
    "ModelError",
    "NotFoundError",
    "Period",
    "Recall",
    "Receipt",
    "Reranker",
    "StoreError",
    "TransformerEmbedder",
    "copy_memory",
    "export_file",
    "find_periods",
    "import_file",
    "import_graphiti",
]
