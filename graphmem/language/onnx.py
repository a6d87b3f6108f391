"""The default embedder: all-MiniLM-L6-v2, quantized, on ONNX Runtime."""

import hashlib
import os
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from graphmem.language.downloads import DownloadError, cache_dir, cached
from graphmem.language.embedding import Encoding, Vectors
from graphmem.model.errors import ModelError

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FOLDER = "all-MiniLM-L6-v2-onnx"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_SHA256 = {
    _WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}

_WIDTH = 384
_TEXT_TOKENS = 256
_BATCH_TOKENS = 256  # On a CPU, larger batches are slower.
_LAST = "last_hidden_state"
# The last layer knows what a text is about. The earlier ones know more of its words and grammar.
_INNER = (
    "/embeddings/LayerNorm/Add_1_output_0",
    *(f"/encoder/layer.{layer}/output/LayerNorm/Add_1_output_0" for layer in (1, 3)),
)
_KEPT = 512


class _Model(NamedTuple):
    tokenizer: "Tokenizer"
    session: Any


class OnnxEmbedder:
    """Unit vectors for the first 256 tokens of each text. It loads on first use, and is thread-safe."""

    name = "all-MiniLM-L6-v2"

    def __init__(self) -> None:
        self._model: _Model | None = None
        self._loading = threading.Lock()
        self._kept: OrderedDict[str, Encoding] = OrderedDict()

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """One row a text, in order. This model reads questions and passages alike."""
        vectors = np.empty((len(texts), _WIDTH), np.float32)
        for index, _, [states] in self._read(texts, [_LAST], _BATCH_TOKENS):
            vectors[index] = states.sum(axis=0)
        return _unit(vectors)

    def encode(self, texts: Sequence[str], *, query: bool = False) -> list[Encoding]:
        """Each text's vector, with the unit vectors of its tokens."""
        encodings = {text: kept for text in texts if (kept := self._kept.pop(text, None))}
        unread = [text for text in dict.fromkeys(texts) if text not in encodings]
        for index, tokens, [states] in self._read(unread, [_LAST], _BATCH_TOKENS):
            encodings[unread[index]] = _encoding(tokens, states)
        return [encodings[text] for text in texts]

    def study(self, text: str) -> Encoding:
        """A text's encoding, with the states of several layers side by side as its token vectors.

        The next `encode` of the same text costs nothing. It is read alone, since the model's rounding
        depends on what else is in a batch.
        """
        [(_, tokens, layers)] = self._read([text], [*_INNER, _LAST], 0)
        encoding = self._kept[text] = _encoding(tokens, layers[-1])
        if len(self._kept) > _KEPT:
            self._kept.popitem(last=False)
        return encoding._replace(token_vectors=np.hstack(layers)[1:-1])

    def _read(
        self, texts: Sequence[str], layers: list[str], budget: int
    ) -> Iterator[tuple[int, Any, list[Vectors]]]:
        """Each text's index, tokens and hidden states, shortest text first."""
        if not texts:
            return
        with self._loading:
            tokenizer, session = self._model = self._model or _load(_download())
        # The tokenizer refuses a lone surrogate. One "?" for each keeps the offsets.
        tokenized = [tokenizer.encode(text.encode(errors="replace").decode()) for text in texts]
        lengths = [len(tokens) for tokens in tokenized]
        for batch in batches_by_length(lengths, budget):
            ids, mask, types = np.zeros((3, len(batch), lengths[batch[-1]]), np.int64)
            for row, index in enumerate(batch):
                ids[row, : lengths[index]] = tokenized[index].ids
                mask[row, : lengths[index]] = 1
            states = session.run(layers, {"input_ids": ids, "attention_mask": mask, "token_type_ids": types})
            for row, index in enumerate(batch):
                yield index, tokenized[index], [each[row, : lengths[index]] for each in states]


def batches_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indexes in batches of similar length, each of which pads to at most `budget` tokens.

    >>> list(batches_by_length([9, 2, 3, 2, 20], budget=10))
    [[1, 3, 2], [0], [4]]
    """
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _encoding(tokens: Any, states: Vectors) -> Encoding:
    return Encoding(_unit(states.sum(axis=0)), _unit(states[1:-1]), tokens.offsets[1:-1])


def _unit(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit


def open_session(model: bytes, *, threads: int = 0) -> Any:
    """A model that is ready to run on the CPU. With no `threads`, it takes one a core."""
    # The switch in the API comes too late for the event that ONNX Runtime sends as it starts.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Spinning threads would take the cores from the parser and the store between calls.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _as_output(name: str) -> bytes:
    """What makes a value an output when it is appended to a model: protocol buffers merge what follows."""
    field = name.encode()
    for number in (1, 12, 7):  # ValueInfoProto.name, GraphProto.output, ModelProto.graph
        field = bytes([number << 3 | 2, len(field)]) + field
    return field


def _load(folder: Path) -> _Model:
    from tokenizers import Tokenizer

    session = open_session((folder / _WEIGHTS).read_bytes() + b"".join(map(_as_output, _INNER)))
    tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_TEXT_TOKENS)
    return _Model(tokenizer, session)


def _download() -> Path:
    try:
        return cached(_FOLDER, {"huggingface.co": _from_hub}, is_whole=_is_whole)
    except DownloadError as error:
        raise ModelError(
            f"The embedding model {_REPOSITORY} is missing or damaged, and cannot be downloaded ({error}). "
            f"Connect to the network once, or copy {cache_dir() / _FOLDER} from a machine that has it."
        ) from error


def _is_whole(folder: Path) -> bool:
    # Damaged weights can still load, and their vectors would be stored for good.
    try:
        return all(
            hashlib.sha256((folder / file).read_bytes()).hexdigest() == sha256
            for file, sha256 in _SHA256.items()
        )
    except OSError:
        return False


def _from_hub(folder: Path) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # A download retries for half a minute where there is no network. This call fails at once.
        url = hf_hub_url(_REPOSITORY, _TOKENIZER, revision=_REVISION)
        get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        for file in _SHA256:
            hf_hub_download(_REPOSITORY, file, revision=_REVISION, local_dir=folder / "model")
    except Exception as error:  # which HTTP library's errors get through depends on the client's version
        raise OSError(error) from error
    return folder / "model"
