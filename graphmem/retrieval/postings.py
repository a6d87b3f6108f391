"""For each term, the passages that have it. Appends merge segments of like size, so none rebuilds all."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.intp]
Terms = NDArray[np.uint32]

_GROWTH = 8
"""A segment is merged into the one before it until that is this many times as large."""
LARGEST = 1 << 22
"""Entries beyond which a segment is left alone, since merging takes several times its memory."""


class _Segment(NamedTuple):
    terms: Terms
    """Each distinct term, sorted."""
    bounds: Positions
    """Where each term's entries begin, and where the last one's end."""
    passages: NDArray[np.uint32]
    counts: NDArray[np.uint8]

    def spans(self, terms: Terms) -> tuple[Positions, Positions]:
        at = np.minimum(self.terms.searchsorted(terms), len(self.terms) - 1)
        starts = self.bounds[at]
        return starts, np.where(self.terms[at] == terms, self.bounds[at + 1], starts)


def _segment(terms: Terms, passages: NDArray[np.uint32], counts: NDArray[np.uint8]) -> _Segment:
    # Sorting each term with its place is several times as fast as a stable argsort.
    keys = terms.astype(np.uint64) << np.uint64(32)
    keys |= np.arange(len(terms), dtype=np.uint32)
    keys.sort()
    order, terms = keys.astype(np.uint32), (keys >> np.uint64(32)).astype(np.uint32)
    starts = np.flatnonzero(np.concatenate([[True], terms[1:] != terms[:-1]]))
    return _Segment(terms[starts], np.append(starts, len(terms)), passages.take(order), counts.take(order))


def _merged(*segments: _Segment) -> _Segment:
    return _segment(
        np.concatenate([np.repeat(segment.terms, np.diff(segment.bounds)) for segment in segments]),
        np.concatenate([segment.passages for segment in segments]),
        np.concatenate([segment.counts for segment in segments]),
    )


class Postings(NamedTuple):
    """Immutable, so a search needs no lock."""

    segments: tuple[_Segment, ...] = ()

    def extended(self, terms: Terms, passages: NDArray[np.uint32], counts: NDArray[np.uint8]) -> "Postings":
        """These postings, and one more entry for each of `terms`."""
        if not len(terms):
            return self
        segments, last = list(self.segments), _segment(terms, passages, counts)
        while segments and len(segments[-1].passages) < min(_GROWTH * len(last.passages), LARGEST):
            last = _merged(segments.pop(), last)
        return Postings((*segments, last))

    def frequencies(self, terms: Terms) -> Positions:
        """How many passages have each term."""
        total = np.zeros(len(terms), np.intp)
        for segment in self.segments:
            starts, ends = segment.spans(terms)
            total += ends - starts
        return total

    def entries(self, terms: Terms) -> tuple[Positions, Positions, NDArray[np.uint8]]:
        """For every occurrence of `terms`: which of them it is, its passage, and how often it is there."""
        which, sizes = [], []
        passages, counts = [np.empty(0, np.uint32)], [np.empty(0, np.uint8)]
        for segment in self.segments:
            starts, ends = segment.spans(terms)
            for number, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
                if end > start:
                    which.append(number)
                    sizes.append(end - start)
                    passages.append(segment.passages[start:end])
                    counts.append(segment.counts[start:end])
        return (
            np.array(which, np.intp).repeat(sizes),
            np.concatenate(passages, dtype=np.intp),
            np.concatenate(counts),
        )

    def having(self, *terms: int) -> Positions:
        """The passages that have any of `terms`, once for each."""
        return self.entries(np.array(terms, np.uint32))[1]
