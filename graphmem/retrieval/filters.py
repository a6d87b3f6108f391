"""Which episodes a recall may return. Filters apply in the index, before any limit."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from graphmem.language.terms import label
from graphmem.ledger.passages import where_label
from graphmem.model.rows import EpisodeRow
from graphmem.retrieval.index import Mask, Snapshot


class Filters(NamedTuple):
    as_of: int | None = None
    known_at: int | None = None
    session: str | None = None
    source: str | None = None
    where: Mapping[str, Any] | None = None

    @property
    def labels(self) -> list[int]:
        labels = [where_label(key, value) for key, value in (self.where or {}).items()]
        labels += [label("session", self.session)] if self.session else []
        return labels + ([label("source", self.source)] if self.source else [])

    @property
    def narrows(self) -> bool:
        return bool(self.labels) or self.as_of is not None or self.known_at is not None

    def allowed(self, snapshot: Snapshot) -> Mask | None:
        """The passages that pass; None for all."""
        if not self.narrows:
            return None
        allowed = np.ones(snapshot.size, bool)
        for term in self.labels:
            labelled = np.zeros(snapshot.size, bool)
            labelled[snapshot.postings.having(term)] = True
            allowed &= labelled
        if self.known_at is not None:
            allowed &= snapshot["recorded"] <= self.known_at
        if self.as_of is not None:
            speaks_of_it = (snapshot["speaks_from"] <= self.as_of) & (snapshot["speaks_to"] > self.as_of)
            allowed &= (snapshot["said"] <= self.as_of) | speaks_of_it
        return allowed

    def confirms(self, episode: EpisodeRow) -> bool:
        """Whether an episode really passes: a label is a hash, which two values may share."""
        if (self.session and self.session != episode.session) or (
            self.source and self.source != episode.source
        ):
            return False
        metadata = json.loads(episode.metadata) if self.where else {}
        return all(key in metadata and metadata[key] == value for key, value in (self.where or {}).items())
