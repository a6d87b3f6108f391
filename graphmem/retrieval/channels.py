"""The keyword and vector channels: a first score for every passage that is in the running."""

import math
from typing import NamedTuple

import numpy as np
import simsimd
from numpy.typing import NDArray

from graphmem.language.terms import label
from graphmem.ledger.layouts import Records, Trait, quantize
from graphmem.retrieval.index import DAY, Floats, Mask, Snapshot
from graphmem.retrieval.postings import Positions
from graphmem.retrieval.probe import Probe

EXACT = 30_000
"""Up to this many passages, every vector is compared in full. Beyond it, sign bits choose which."""

_SURVIVORS = 8
"""They choose this many times the square root of the number of passages."""
_NAMED = 500
"""And this many of those that the graph channel found."""
_SAMPLE = 2_000
_STRIDE = 31
_PER_EPISODE = 3
_K1, _B = 1.2, 0.6


class Rough(NamedTuple):
    """The first score of too many passages to compare in full, guessed from their vectors' signs."""

    guess: Floats
    """For every passage."""
    prior: Floats
    """For every passage, what the first score has besides the vector."""
    vector: NDArray[np.int8]
    sample: Floats
    """The cosines of passages from all over."""

    def best(self, allowed: Mask | None, count: int) -> Positions:
        """The passages that are worth comparing in full."""
        if allowed is None:
            return leaders(self.guess, count)
        among = np.flatnonzero(allowed)
        return among[leaders(self.guess[among], count)]

    def promise(self, snapshot: Snapshot, positions: Positions) -> Floats:
        """The first score itself."""
        return standardized(cosines(snapshot, positions, self.vector)[0], self.sample) + self.prior[positions]


class Scan(NamedTuple):
    """What the keyword and vector channels make of a snapshot."""

    snapshot: Snapshot
    allowed: Mask | None
    keyword: Floats
    """BM25, for every passage."""
    matched: NDArray[np.uint32]
    """For every passage, a bit for each of the probe's terms that it has."""
    voice: NDArray[np.uint8]
    """For every passage: 1 if the first speaker named said it, 2 if another named did, 4 if it is of one."""
    positions: Positions
    """The passages that are in the running."""
    promise: Floats
    """A first score for each of those."""
    rough: Rough | None = None
    """None if every allowed passage is in the running."""
    mentions: Floats | None = None
    """From the graph channel, for every passage: how well it names the question's entities, and theirs."""

    def less(self, hidden: frozenset[str]) -> "Scan":
        """The scan without some episodes."""
        if not hidden:
            return self
        shown = self.snapshot.shown(hidden)
        kept = shown[self.positions]
        allowed = shown if self.allowed is None else shown & self.allowed
        if self.rough is None or np.count_nonzero(kept) > 0.9 * len(kept):
            return self._replace(allowed=allowed, positions=self.positions[kept], promise=self.promise[kept])
        positions = self.rough.best(allowed, len(kept))
        promise = self.rough.promise(self.snapshot, positions)
        return self._replace(allowed=allowed, positions=positions, promise=promise)

    def best_named(self, count: int) -> Positions:
        """The most promising of the passages that the graph channel found."""
        assert self.mentions is not None
        if self.rough is None:
            named = self.mentions.take(self.positions, axis=1).sum(axis=0)
            some = np.flatnonzero(named)
            return self.positions[some[top(self.promise[some] + 3 * named[some], count)]]
        named = self.mentions[0] + self.mentions[1]
        some = np.flatnonzero(named > 0 if self.allowed is None else (named > 0) & self.allowed)
        some = some[leaders(self.rough.guess[some] + 3 * named[some], _NAMED)]
        return some[top(self.rough.promise(self.snapshot, some) + 3 * named[some], count)]


def bm25(snapshot: Snapshot, passages: Positions, counts: NDArray[np.uint8], mean_length: float) -> Floats:
    """BM25's weight for a term that each of `passages` has `counts` times, before its rarity."""
    damping = _K1 * (1 - _B) + _K1 * _B / max(mean_length, 1) * snapshot["length"][passages]
    saturated: Floats = counts * (_K1 + 1) / (counts + damping)
    return saturated


def cosines(snapshot: Snapshot, positions: Positions | slice, vectors: NDArray[np.int8]) -> Floats:
    """For each of `vectors`, its cosine with each passage. Integer sums make it the same on every machine."""
    stored = snapshot["vector"]
    rows = stored[positions] if isinstance(positions, slice) else stored.take(positions, axis=0)
    if not len(rows):
        return np.zeros((len(vectors), 0))
    lengths = np.sqrt(np.maximum(np.square(vectors, dtype=np.int32).sum(axis=1, keepdims=True), 1))
    found: Floats = np.asarray(simsimd.cdist(vectors, rows, "dot")) / lengths / snapshot["norm"][positions]
    return found


def scan(snapshot: Snapshot, probe: Probe, allowed: Mask | None, mean_length: float, limit: int) -> Scan:
    """Score a snapshot by keyword and by vector, for a recall of `limit` episodes."""
    keyword, matched = _keywords(snapshot, probe, mean_length)
    voice = np.zeros(snapshot.size, np.uint8)
    for number, speaker in reversed(list(enumerate(probe.speakers))):
        voice[snapshot.postings.having(label("speaker", speaker))] = 2 if number else 1
    if probe.speakers:
        voice[snapshot.postings.having(*(label("about", speaker) for speaker in probe.speakers))] |= 4
    found = snapshot, allowed, keyword, matched, voice

    prior = _prior(snapshot, probe, keyword if allowed is None else keyword * allowed, voice)
    vector = quantize(probe.vectors[:2].sum(axis=0, keepdims=True, dtype=np.float32))
    count = snapshot.size if allowed is None else np.count_nonzero(allowed)
    if count > EXACT:
        rough = _rough(snapshot, allowed, prior, vector)
        positions = rough.best(allowed, _SURVIVORS * max(math.isqrt(count), limit))
        return Scan(*found, positions, rough.promise(snapshot, positions), rough)
    positions = np.arange(count) if allowed is None else np.flatnonzero(allowed)
    rows = slice(None) if count == snapshot.size else positions
    nearness = cosines(snapshot, rows, vector)[0]
    return Scan(*found, positions, standardized(nearness, nearness) + prior[rows])


def _keywords(snapshot: Snapshot, probe: Probe, mean_length: float) -> tuple[Floats, NDArray[np.uint32]]:
    which, passages, counts = snapshot.postings.entries(probe.terms)
    gains = bm25(snapshot, passages, counts, mean_length) * probe.weights[which]
    keyword, matched = np.zeros(snapshot.size, np.float32), np.zeros(snapshot.size, np.uint32)
    np.add.at(keyword, passages, gains.astype(np.float32))
    np.add.at(matched, passages, np.left_shift(1, which).astype(np.uint32))
    return keyword, matched


def _prior(snapshot: Snapshot, probe: Probe, keyword: Floats, voice: NDArray[np.uint8]) -> Floats:
    """The first score without the vector. It is summed in bytes, by halves, since it covers every passage."""
    traits = snapshot["traits"]
    halves = (traits & Trait.ECHO.value != 0) * np.int8(-8)
    if not probe.intent.of_the_assistant:
        halves -= (traits & Trait.ASSISTANT.value != 0) * np.int8(3)
    if probe.speakers:
        halves += (voice != 0) * np.int8(3)
    if probe.intent.periods:
        halves += _timely(snapshot, probe) * np.int8(5)
    prior: Floats = keyword * np.float32(8 / max(keyword.max(), 0.2))
    prior += halves
    prior *= 0.5
    return prior


def _timely(snapshot: Snapshot, probe: Probe) -> Mask:
    said, first, last = snapshot["said"], snapshot["speaks_from"], snapshot["speaks_to"]
    timely = np.zeros(snapshot.size, bool)
    for start, end in probe.intent.periods:
        timely |= ((said >= start) & (said < end + 7 * DAY)) | ((first < end) & (last > start))
    return timely


def _rough(snapshot: Snapshot, allowed: Mask | None, prior: Floats, vector: NDArray[np.int8]) -> Rough:
    # Steps of the golden ratio fall in with no rhythm that the passages may have.
    shares = np.arange(_SAMPLE) * (math.sqrt(5) - 1) / 2 % 1
    if allowed is None:
        sampled = (shares * snapshot.size).astype(np.intp)
    else:
        among = np.flatnonzero(allowed)
        sampled = among[(shares * len(among)).astype(np.intp)]
    signs = np.packbits(vector > 0, axis=1)
    differing = simsimd.cdist(signs, snapshot["signs"], "hamming", dtype="bin8", out_dtype="float32")
    guess = np.asarray(differing)[0]
    guess *= -1 / max(guess[sampled].std(), 1)
    guess += prior
    return Rough(guess, prior, vector, cosines(snapshot, sampled, vector)[0])


def standardized(cosines: Floats, sample: Floats) -> Floats:
    """Z-scores by a sample. A few values say little about the spread, so it starts from a usual one."""
    mean = sample.sum() / max(len(sample), 1)
    # Some models crowd all their cosines near 1.
    usual = 0.12 * max(1 - mean, 0.01)
    variance = (np.square(sample - mean).sum() + 10 * usual**2) / (len(sample) + 10)
    scores: Floats = (cosines - mean) / math.sqrt(variance)
    return scores


def top(scores: Floats, count: int) -> Positions:
    """The indexes of the highest scores, best first. Of equals, the last comes first."""
    if len(scores) <= 4 * count:
        return np.argsort(scores, kind="stable")[::-1][:count]
    contenders = leaders(scores, count)
    return contenders[np.argsort(scores[contenders], kind="stable")[::-1]]


def leaders(scores: Floats, count: int) -> Positions:
    """The indexes that `top` gives, in their own order."""
    if len(scores) <= count:
        return np.arange(len(scores))
    # Of very many, a sample tells a bar that few pass, and most likely enough.
    if (spare := 2 * count // _STRIDE + 8) * _STRIDE * 8 < len(scores):
        passing = np.flatnonzero(scores >= np.partition(scores[::_STRIDE], -spare)[-spare])
        if count <= len(passing) < len(scores) // 2:
            return passing[leaders(scores[passing], count)]
    bar = np.partition(scores, -count)[-count]
    passing = np.flatnonzero(scores >= bar)
    if excess := len(passing) - count:
        passing = np.delete(passing, np.flatnonzero(scores[passing] == bar)[:excess])
    return passing


def spread(scores: Floats, episodes: Records, count: int, distinct: int) -> Positions:
    """The `count` best, or as many more as make `distinct` episodes. No episode crowds out the others."""
    reach = 2 * count
    while True:
        taken: dict[int, int] = {}
        chosen: list[int] = []
        best = top(scores, reach)
        for index, episode in zip(best.tolist(), episodes[best].tolist(), strict=True):
            taken[episode] = taken.get(episode, 0) + 1
            if taken[episode] <= _PER_EPISODE:
                chosen.append(index)
                if len(chosen) >= count and len(taken) >= distinct:
                    return np.array(chosen, np.intp)
        if reach >= len(scores):
            return np.array(chosen, np.intp)
        reach *= 4


def seeds(found: Scan, count: int, distinct: int) -> Positions:
    """The most promising passages of a scan."""
    episodes = found.snapshot["head"][found.positions]
    return found.positions[spread(found.promise, episodes, count, distinct)]
