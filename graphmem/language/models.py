"""From a name to an embedder or a reranker. A model is shared in a process, and loads on first use."""

from functools import cache

from graphmem.language.embedding import Embedder, Reranker
from graphmem.language.onnx import OnnxEmbedder
from graphmem.language.transformers import CrossEncoderReranker, TransformerEmbedder
from graphmem.model.errors import InputError

MINI_LM = OnnxEmbedder()
"""The default embedder, which the text extractor reads with as well."""
_named_embedder = cache(TransformerEmbedder)
_named_reranker = cache(CrossEncoderReranker)


def load_embedder(embedder: str | Embedder | None) -> Embedder:
    """The default for None, a sentence-transformers model for a name or path, or the embedder itself."""
    if embedder is None or embedder == MINI_LM.name:
        return MINI_LM
    if isinstance(embedder, str) and embedder.strip():
        return _named_embedder(embedder)
    if isinstance(embedder, str) or not (hasattr(embedder, "name") and hasattr(embedder, "embed")):
        raise InputError(
            f"{embedder!r} is no embedder. Pass a model's name, or an object with `name` and `embed(texts)`."
        )
    return embedder


def load_reranker(reranker: str | Reranker | None) -> Reranker | None:
    """None for None, a cross-encoder for a name or path, or the reranker itself."""
    if reranker is None:
        return None
    if isinstance(reranker, str) and reranker.strip():
        return _named_reranker(reranker)
    if isinstance(reranker, str) or not hasattr(reranker, "score"):
        raise InputError(
            f"{reranker!r} is no reranker. Pass a model's name, or an object with `score(query, passages)`."
        )
    return reranker
