"""The peers' vectors of the corpus, computed once for all of them. Nothing that is timed uses them."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from sentence_transformers import SentenceTransformer

from benchmarks.speed.sides import MODEL


@contextmanager
def precomputed(folder: Path) -> Iterator[None]:
    """Have sentence-transformers look texts up, and embed only the others."""
    texts = json.loads((folder / "texts.json").read_text())
    known, encode = dict(zip(texts, np.load(folder / "vectors.npy"), strict=True)), SentenceTransformer.encode

    def look_up(model: SentenceTransformer, given: str | list[str], **options: Any) -> np.ndarray:
        wanted = [given] if isinstance(given, str) else given
        if new := [text for text in wanted if text not in known]:
            known.update(zip(new, encode(model, new, **options), strict=True))
        return known[given] if isinstance(given, str) else np.array([known[text] for text in wanted])

    with mock.patch.object(SentenceTransformer, "encode", look_up):
        yield


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    np.save(
        folder / "vectors.npy",
        SentenceTransformer(MODEL).encode(json.loads((folder / "texts.json").read_text())),
    )
