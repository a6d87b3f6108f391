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


class Scores(NamedTuple):
    """For P pairs and W words."""

    kinds: Vectors
    """P × relations × (1 + kinds): the chance that nothing is said, and that of each kind."""
    times: Vectors
    """P × (W + 1): the chance that each word says when, and last that none does."""


def score(features: Features) -> Scores:
    """What the network makes of a scene."""
    session, signs, _ = _load()
    return Scores(*session.run(None, inputs_of(features, signs)))


def is_telling(vectors: Vectors) -> bool:
    """A first glance, by a line through the passages' mean word vectors. Most small talk ends here."""
    glance = _load()[2]
    return bool((vectors.mean(axis=0) * glance[:-1]).sum() + glance[-1] > 0)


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
