"""The candidates that the channels put forward, each with the passages around it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmem.ledger.layouts import Records
from graphmem.retrieval.channels import Scan, cosines
from graphmem.retrieval.index import NONE, Floats
from graphmem.retrieval.postings import Positions
from graphmem.retrieval.probe import Probe

REACH = 3
"""How many passages on either side of a candidate are looked at."""


class Pool(NamedTuple):
    """Candidates, along each array's last axis.

    From `seq` on, the arrays are *windows*: a row for each neighbour, with the candidate itself at REACH.
    """

    episode: Records
    episode_seq: Records
    said: Records
    features: Records
    voice: NDArray[np.uint8]
    mentions: Floats
    seq: Records
    """NONE where there is no neighbour."""
    keyword: Floats
    matched: NDArray[np.uint32]
    cosines: Floats
    """A window for each of the probe's vectors."""
    traits: Records
    speaker: Records
    length: Records

    def take(self, candidates: Positions) -> "Pool":
        return Pool._make(column.take(candidates, axis=-1) for column in self)

    def joined(self, other: "Pool") -> "Pool":
        return Pool._make(np.concatenate([mine, other[field]], axis=-1) for field, mine in enumerate(self))


def gather(found: Scan, probe: Probe, positions: Positions) -> Pool:
    """The pool of these passages, less those that a filter excludes."""
    snapshot = found.snapshot
    positions = np.array(sorted(set(positions.tolist()) - {NONE}), np.intp)
    if found.allowed is not None:
        positions = positions[found.allowed[positions]]
    window = np.empty((2 * REACH + 1, len(positions)), np.intp)
    window[REACH] = positions
    for distance in range(1, REACH + 1):
        window[REACH - distance] = snapshot.step(window[REACH - distance + 1], "before")
        window[REACH + distance] = snapshot.step(window[REACH + distance - 1], "after")
    present = window != NONE
    if found.allowed is not None:
        present &= found.allowed[window]
    distinct, back = np.unique(window.ravel(), return_inverse=True)
    return Pool(
        episode=snapshot["episode"][positions],
        episode_seq=snapshot["episode_seq"][positions],
        said=snapshot["said"][positions],
        features=snapshot["features"].take(positions),
        voice=found.voice[positions],
        mentions=np.zeros((2, len(positions))) if found.mentions is None else found.mentions[:, positions],
        seq=np.where(present, snapshot["seq"][window], NONE),
        keyword=found.keyword[window].astype(float) * present,
        matched=found.matched[window] * present,
        cosines=cosines(snapshot, distinct, probe.vectors).take(back.reshape(window.shape), axis=1),
        traits=snapshot["traits"][window] * present,
        speaker=snapshot["features"]["speaker"][window],
        length=snapshot["length"][window] * present,
    )


def by_episode(pool: Pool, values: Mapping[str, float]) -> Floats:
    """Each candidate's episode's value, or 0."""
    if not values:
        return np.zeros(len(pool.episode))
    return np.array([values.get(episode, 0.0) for episode in pool.episode.tolist()])
