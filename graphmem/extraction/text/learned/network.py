"""Run the trained network."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from graphmem.extraction.text.learned.features import FLAGS, Features, Indexes
from graphmem.extraction.text.learned.scene import RELATIONS
from graphmem.language.embedding import Vectors
from graphmem.language.onnx import open_session

_HOPELESS, _BY_GLANCE = -2.2, 1.5
_WORDS, _BY_WORD = 35, 0.1


class Scores(NamedTuple):
    """For P pairs and W words."""

    kinds: Vectors
    """P × relations × (1 + kinds): the chance that nothing is said, and that of each kind."""
    times: Vectors
    """P × (W + 1): the chance that each word says when, and last that none does."""


def score(features: Features) -> Scores:
    """What the network makes of a scene."""
    session, signs, _ = _load()
    kinds, times = session.run(None, inputs_of(features, signs))
    # The network has seen far more news than real talk has. So it is believed less, the less that a passage
    # looks like news, and the longer it is than the messages that it learned from.
    doubt = _BY_GLANCE * max(0, -_glance(features.vectors)) + _BY_WORD * max(0, len(features.words) - _WORDS)
    kinds[..., 1:] *= np.exp(-doubt)
    return Scores(kinds / np.maximum(kinds.sum(axis=-1, keepdims=True), 1e-30), times)


def is_telling(vectors: Vectors) -> bool:
    """Whether a passage is worth the network's time. Most small talk is not."""
    return _glance(vectors) > _HOPELESS


def _glance(vectors: Vectors) -> float:
    """Log odds that a passage states a fact, by its mean word vector. Most that do are above 0."""
    line = _load()[2]
    return float((vectors.mean(axis=0) * line[:-1]).sum() + line[-1])


def inputs_of(features: Features, signs: Mapping[str, int]) -> dict[str, Any]:
    """The network's inputs. `signs` numbers, from 1, those that it has learned."""
    flags = np.zeros((len(features.pairs), len(RELATIONS), len(FLAGS)), np.float32)
    flags[tuple(features.flags.T)] = 1
    bags = {name: numbered(getattr(features, name), signs) for name in ("words", "nodes", "pairs")}
    return features._asdict() | bags | {"flags": flags}


def numbered(bags: Sequence[Sequence[str]], signs: Mapping[str, int]) -> Indexes:
    """A row of numbers for each bag, filled up with 0."""
    rows = np.zeros((len(bags), max(1, *map(len, bags))), np.int64)
    for index, bag in enumerate(bags):
        if bag:
            rows[index, : len(bag)] = [signs.get(sign, 0) for sign in bag]
    return rows


@cache
def _load() -> tuple[Any, dict[str, int], Vectors]:
    session = open_session(files(__package__).joinpath("network.onnx").read_bytes(), threads=1)
    notes = {key: json.loads(text) for key, text in session.get_modelmeta().custom_metadata_map.items()}
    signs = {sign: number for number, sign in enumerate(notes["signs"], 1)}
    return session, signs, np.array(notes["glance"], np.float32)
