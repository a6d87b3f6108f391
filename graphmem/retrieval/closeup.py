"""The best candidates, word by word: each word of the question against each of theirs."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import simsimd

from graphmem.ledger.layouts import PERIOD, WORD, Mark, Records, split_detail
from graphmem.retrieval.index import NONE, Floats, Mask, Snapshot
from graphmem.retrieval.pool import Pool
from graphmem.retrieval.postings import Positions
from graphmem.retrieval.probe import Probe
from graphmem.retrieval.ranker import Signals
from graphmem.retrieval.signals import AFTER, BEFORE, OWN, has

_PAIRS = 32
_SAME_WORD = 0.6
"""The least likeness of a word to itself, whatever its context does to its vector."""


class Closeup(NamedTuple):
    """The words of some passages, end to end. A last, empty passage stands for any that is missing."""

    size: int
    rows: Positions
    """Three rows: for each candidate, which passage is the one before it, itself, and the one after."""
    words: Records
    owners: Positions
    """Each word's passage."""
    sentences: Positions
    """Each word's sentence, as its passage times 256 plus its place there."""
    likeness: Floats
    """A row for each word of the question, a column for each word: 0 as any two words are, 1 the same."""
    nearest: Floats
    """The same with a column for each passage, by its best word."""
    rarity: Floats
    """From 0 to 1; 0 for the question's own words, which tell nothing new."""
    named: Mask
    """The word has a capital that is not just its sentence's."""
    periods: Records
    period_owners: Positions


def run_best(values: Floats, owners: Positions, size: int) -> Floats:
    """For each of `size` owners, the highest of its values along the last axis. `owners` is sorted."""
    best = np.zeros((*values.shape[:-1], size), values.dtype)
    if len(owners):
        starts = np.flatnonzero(_changes(owners))
        best[..., owners[starts]] = np.maximum.reduceat(values, starts, axis=-1)
    return best


def _changes(values: Positions) -> Mask:
    changes = np.ones(len(values), bool)
    changes[1:] = values[1:] != values[:-1]
    return changes


def wanted(pool: Pool, probe: Probe) -> list[int]:
    """The passages whose details a close-up of this pool reads. Of the next passage, only periods matter."""
    last = AFTER if probe.intent.periods else OWN
    return sorted(set(pool.seq[BEFORE : last + 1].ravel().tolist()) - {NONE})


def closeup(pool: Pool, probe: Probe, details: Mapping[int, bytes], snapshot: Snapshot) -> Closeup:
    """Compare the question with the candidates and their neighbours."""
    seqs = [seq for seq in wanted(pool, probe) if seq in details]
    numbers = {seq: number for number, seq in enumerate(seqs)}
    rows = [[numbers.get(seq, len(seqs)) for seq in row] for row in pool.seq[BEFORE : AFTER + 1].tolist()]
    parts = [split_detail(details[seq]) for seq in seqs]

    def column(part: int, layout: np.dtype[np.void]) -> tuple[Records, Positions]:
        pieces = [each[part] for each in parts]
        sizes = np.array(list(map(len, pieces)), np.intp) // layout.itemsize
        return np.frombuffer(b"".join(pieces), layout), np.arange(len(parts)).repeat(sizes)

    (words, owners), (periods, period_owners) = column(0, WORD), column(1, PERIOD)
    terms, sentences = words["term"].copy(), owners << 8 | words["sentence"]
    exact = probe.terms[:, None] == terms
    likeness = _likeness(probe, b"".join([each[2] for each in parts]), exact)
    return Closeup(
        size=len(seqs) + 1,
        rows=np.array(rows),
        words=words,
        owners=owners,
        sentences=sentences,
        likeness=likeness,
        nearest=run_best(likeness, owners, len(seqs) + 1),
        rarity=snapshot.rarity(terms) / np.log1p(snapshot.size / 1.5) * ~exact.any(axis=0),
        named=has(words["marks"], Mark.CAPITAL) & ~_changes(sentences),
        periods=periods,
        period_owners=period_owners,
    )


def _likeness(probe: Probe, packed: bytes, exact: Mask) -> Floats:
    """By the words' vectors if there are any, and otherwise by their spelling."""
    width = probe.signs.shape[1]
    if not exact.size or not width or len(packed) != exact.shape[1] * width:
        return exact.astype(np.float32)
    signs = np.frombuffer(packed, np.uint8).reshape(-1, width)
    differing = np.asarray(simsimd.cdist(probe.signs, signs, "hamming", dtype="bin8"))
    # The share of signs that differ estimates the angle between two vectors.
    cosines = np.cos(differing.astype(np.float32) * np.float32(np.pi / 8 / width))
    # Models differ in how alike they find unrelated words, and a few words are too few to tell.
    usual = min((float(cosines.sum()) + 20 * min(float(cosines.min()), 0.8)) / (cosines.size + 20), 0.95)
    likeness: Floats = np.maximum((cosines - usual) / (1 - usual), exact * np.float32(_SAME_WORD))
    return likeness


def close_signals(close: Closeup, probe: Probe) -> Signals:
    """The signals that need a candidate's words."""
    before, own, _ = close.rows
    alike, earlier = close.nearest[:, own], close.nearest[:, before]
    asked = run_best(close.likeness * has(close.words["marks"], Mark.ASKED), close.owners, close.size)
    stated = run_best(close.likeness * ~has(close.words["marks"], Mark.ASKED), close.owners, close.size)[
        :, own
    ]
    lengths = np.bincount(close.owners, minlength=close.size)[own] + 1

    def total(values: Floats) -> Floats:
        sums: Floats = np.bincount(close.owners, values, close.size)[own].astype(float)
        return sums

    # A word that few of the candidates come close to tells more than its rarity says.
    centred = alike - alike.sum(axis=1, keepdims=True) / len(own)
    contrast = centred / (np.sqrt(np.square(centred).sum(axis=1, keepdims=True) / len(own)) + 0.1)
    by_word = {
        "words": alike,
        "words.stated": stated,
        "words.contrast": contrast,
        "words.new": np.maximum(alike - earlier, 0),
        "neighbours.words_before": np.maximum(earlier - alike, 0),
        "neighbours.words_asked": np.maximum(asked[:, before] - stated, 0),
    }
    signals: Signals = {name: probe.weights @ values for name, values in by_word.items()}
    terms = close.words["term"].astype(np.uint64)
    paired = probe.pairs[:_PAIRS, None] == (terms[:-1] << np.uint64(32) | terms[1:])
    pairs = run_best(paired.view(np.uint8), close.owners[1:], close.size)[:, own]
    names = run_best(close.rarity * close.named, close.owners, close.size)[own]
    signals |= {
        "words.density": total(close.likeness.max(axis=0, initial=0)) / lengths,
        "keyword.pairs": pairs.sum(axis=0) / max(len(pairs), 1),
        "kind.rare": np.log1p(total(close.rarity * close.rarity * close.rarity)),
        "kind.rarity": total(close.rarity) / lengths,
        "kind.names": names,
        "kind.names_wanted": names * probe.intent.wants_name,
    }
    # Where a question names a period, its other words settle less, and a passage's substance more.
    if probe.intent.periods:
        signals |= {
            f"{name}_timed": signals[name] for name in ("words.contrast", "kind.rarity", "kind.names")
        }
        signals["kind.length_timed"] = np.log(lengths)
    return signals
