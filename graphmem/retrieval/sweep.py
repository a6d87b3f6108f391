"""One question's pass over the passages: a pool from the three channels, a shortlist, and its ranking."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from graphmem.language.embedding import Encoding
from graphmem.model.rows import PassageRow
from graphmem.retrieval.channels import Scan, scan, seeds, spread, top
from graphmem.retrieval.closeup import Closeup, close_signals, closeup
from graphmem.retrieval.filters import Filters
from graphmem.retrieval.graph import Reach, mentions
from graphmem.retrieval.index import Index, Mask, Snapshot
from graphmem.retrieval.intent import Intent
from graphmem.retrieval.mirror import listed
from graphmem.retrieval.pool import Pool, by_episode, gather
from graphmem.retrieval.postings import Positions
from graphmem.retrieval.probe import make_probe
from graphmem.retrieval.ranker import Ranker, Scores, Signals
from graphmem.retrieval.signals import conversational, pool_signals
from graphmem.retrieval.standing import Standing
from graphmem.retrieval.timing import said_signals, spoken_signals

_SEEDS = 80
_SHORTLIST = 40
_FROM_GRAPH = 24

Details = Mapping[int, bytes]


class Ranking(NamedTuple):
    pool: Pool
    close: Closeup
    signals: Signals
    scores: Scores


class Found(NamedTuple):
    """An episode's best passage."""

    episode: str
    span: tuple[int, int]
    score: float
    signals: Mapping[str, float]

    def raised(self, signal: str, score: float) -> "Found":
        """With at least this score, and the gain put down to a signal."""
        if score <= self.score:
            return self
        gain = self.signals.get(signal, 0.0) + score - self.score
        return self._replace(score=score, signals={**self.signals, signal: gain})


class Setting(NamedTuple):
    """What all the sweeps of one recall share."""

    snapshot: Snapshot
    filters: Filters
    ranker: Ranker
    limit: int


class Sweep:
    """Searches the index and, by the index's statistics, any older passages that a server proposes."""

    def __init__(self, intent: Intent, encoding: Encoding, setting: Setting) -> None:
        self.setting = setting
        self.index, filters, self.ranker, self.limit = setting
        self.probe = make_probe(intent, encoding, self.index, self.ranker.without)
        self.reach, self.standing = Reach(), Standing()
        self.talk = 0.0
        self.proposed: list[PassageRow] = []
        found = self._scan(self.index, filters.allowed(self.index))
        self.scans = [found]
        # An episode that is hidden, or was said later, may well state a fact that is wanted.
        if filters.as_of is not None:
            found = self._scan(self.index, filters._replace(as_of=None).allowed(self.index))
        self.for_facts = found

    def _scan(self, snapshot: Snapshot, allowed: Mask | None) -> Scan:
        return scan(snapshot, self.probe, allowed, self.index.total_length / self.index.size, self.limit)

    def propose(self, rows: Iterable[PassageRow]) -> None:
        """Search these passages too."""
        if older := sorted(
            {row for row in listed([*self.proposed, *rows]) if row.seq < self.index["seq"][0]}
        ):
            self.proposed, extra = older, Index()
            extra.extend(older)
            self.scans[1:] = [self._scan(extra.snapshot, None)]

    def best_proposed(self) -> list[int]:
        if len(self.scans) == 1:
            return []
        seqs: list[int] = self.scans[1].snapshot["seq"][seeds(self.scans[1], _FROM_GRAPH, 0)].tolist()
        return seqs

    def leading(self, count: int) -> dict[str, float]:
        """The episodes that match best by keyword and vector alone, with their first scores."""
        return {
            found.snapshot["episode"][found.positions[index]]: float(found.promise[index])
            for found in (*self.scans[1:], self.for_facts)
            for index in top(found.promise, count)[::-1].tolist()
        }

    def follow(self, reach: Reach, standing: Standing) -> None:
        """Add what the graph channel reached, and take away what is hidden."""
        self.standing = standing
        self.scans = [found.less(standing.hidden) for found in self.scans]
        if not self.setting.filters.narrows:
            self.scans = [found.less(standing.folded) for found in self.scans]
        if "graph" not in self.ranker.without:
            self.reach = reach
            self.scans = [found._replace(mentions=mentions(found.snapshot, reach)) for found in self.scans]

    def shortlist(self) -> tuple[Pool, Signals] | None:
        """The candidates that are worth a close look; None if the filters leave nothing."""
        if not any(len(found.positions) for found in self.scans):
            return None
        pool = self.gather(map(self._candidates, self.scans))
        self.talk = conversational(pool)
        signals = self.signals(pool)
        scores = self.ranker.score("pool", signals, self.talk, pool.episode)
        best = np.sort(spread(scores.total, pool.episode_seq, _SHORTLIST, self.limit + 5))
        return pool.take(best), {name: values[best] for name, values in signals.items()}

    def gather(self, positions: Iterable[Positions]) -> Pool:
        """The pool of some positions in each snapshot."""
        pools = [gather(found, self.probe, each) for found, each in zip(self.scans, positions, strict=True)]
        return pools[0] if len(pools) == 1 else pools[1].joined(pools[0])

    def signals(self, pool: Pool) -> Signals:
        signals = pool_signals(pool, self.probe) | said_signals(pool, self.probe.intent)
        if self.standing.lift:
            signals["feedback"] = by_episode(pool, self.standing.lift)
        if self.reach.entities:
            signals["graph.mention"], signals["graph.neighbour"] = pool.mentions
            signals["graph.fact"] = by_episode(pool, self.reach.episodes)
            signals["graph.answer"] = by_episode(pool, self.reach.answers)
        return signals

    def rank(self, pool: Pool, signals: Signals, details: Details) -> Ranking:
        """Score a shortlist with its words in view."""
        close = closeup(pool, self.probe, details, self.index)
        signals = (
            signals | close_signals(close, self.probe) | spoken_signals(close, self.probe.intent.periods)
        )
        return Ranking(pool, close, signals, self.ranker.score("shortlist", signals, self.talk, pool.episode))

    def _candidates(self, found: Scan) -> Positions:
        snapshot, best = found.snapshot, seeds(found, _SEEDS, 2 * self.limit)
        # The answer to a matching question, or what its speaker says next, may share no word with it.
        replies = snapshot.step(best[: _SEEDS // 2], "after")
        positions = [best, replies, snapshot.step(replies[: _SEEDS // 4], "after")]
        positions.append(snapshot.step(best[: _SEEDS // 4], "before"))
        if found.mentions is not None:
            positions.append(found.best_named(_FROM_GRAPH))
            reached = self.reach.episodes
            strongest = sorted(reached, key=lambda episode: (-reached[episode], episode))[:_FROM_GRAPH]
            positions.append(np.array([snapshot.head(episode) for episode in strongest], np.intp))
        return np.concatenate(positions)


def best_passages(pool: Pool, scores: Scores, count: int) -> list[Found]:
    """The `count` best episodes, each by its best passage."""
    order = top(scores.total, len(scores.total))
    first: dict[str, int] = {}
    for episode, row in zip(pool.episode[order].tolist(), order.tolist(), strict=True):
        first.setdefault(episode, row)
    rows = list(first.values())[:count]
    spans = zip(pool.features["start"][rows].tolist(), pool.features["end"][rows].tolist(), strict=True)
    return list(map(Found, first, spans, scores.total[rows].tolist(), scores.explain(rows)))
