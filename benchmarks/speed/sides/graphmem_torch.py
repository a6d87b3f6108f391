"""graphmem with the peers' embedder, which shows how much of a difference is ONNX Runtime's.

Only the embedder changes: reading text for facts still runs on ONNX Runtime.
"""

from benchmarks.speed.sides import MODEL, graphmem
from graphmem.language.models import load_embedder
from graphmem.language.transformers import TransformerEmbedder

_EMBEDDER = TransformerEmbedder(MODEL)
_EMBEDDER.name = load_embedder(None).name  # The model is the same, so it can read the default's stores.


class Side(graphmem.Side):
    def __init__(self, location: str, namespace: str) -> None:
        super().__init__(location, namespace, _EMBEDDER)
