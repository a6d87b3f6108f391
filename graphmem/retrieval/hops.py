"""The thorough path: pick evidence a passage at a time, each for what the ones before it leave open."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from graphmem.ledger.layouts import Records
from graphmem.retrieval.bridges import KINDS, names_in, ties
from graphmem.retrieval.channels import Scan, top
from graphmem.retrieval.coverage import coverage
from graphmem.retrieval.index import Floats, Mask
from graphmem.retrieval.pool import Pool, by_episode
from graphmem.retrieval.postings import Positions
from graphmem.retrieval.probe import Probe
from graphmem.retrieval.ranker import Signals
from graphmem.retrieval.signals import OWN
from graphmem.retrieval.sweep import Details, Found, Ranking, Sweep, best_passages

Parts = Sequence[Mapping[str, float]]
"""For each sub-query, its best episodes, rated from 0 to 1."""

ROUNDS = 4
"""The budget: each round searches again, reads from the store once, and picks one passage."""

_NEW = 16
_STEP = 0.01


class _Trail:
    """The passages picked so far, and how every passage of each scan is tied to them."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.anchors: list[int] = []
        self.tied = [np.zeros((len(KINDS), found.snapshot.size), np.float32) for found in sweep.scans]
        self.leads: list[list[Floats]] = []
        """For each page that the question names, the pages that it names, until one of them is picked."""

    def add(self, ranking: Ranking, candidate: int) -> int:
        """Pick a candidate, and say how many names lead on from it."""
        sweep, seq = self.sweep, ranking.pool.seq[OWN, candidate : candidate + 1]
        self.anchors.append(int(seq[0]))
        if "graph" in sweep.ranker.without:
            return 0
        names = names_in(ranking.close, ranking.close.rows[1, candidate], sweep.probe)
        latest = [ties(found.snapshot, names) for found in sweep.scans]
        self.tied = [np.maximum(old, new) for old, new in zip(self.tied, latest, strict=True)]
        if int(ranking.pool.features["title"][candidate]) in sweep.probe.titles:
            self.leads.append([table[[KINDS.index("title_near")]] for table in latest])
        else:
            self.leads = [lead for lead in self.leads if not self._at(lead, seq).any()]
        return len(names)

    def among(self, pool: Pool) -> list[int]:
        """Which of a pool's candidates were picked."""
        return [int(np.argmax(pool.seq[OWN] == seq)) for seq in self.anchors]

    def signals(self, pool: Pool, open_signals: Signals) -> Signals:
        """Each candidate's ties. They are worth most where it also has what is still open."""
        opened = np.maximum(open_signals["plan.open_words"], 0) + open_signals["plan.open_keywords"]
        seqs = pool.seq[OWN]
        tied = dict(zip(KINDS, self._at(self.tied, seqs), strict=True))
        vectors = self._at([found.snapshot["vector"].T for found in self.sweep.scans], seqs)
        vectors /= np.sqrt(np.square(vectors).sum(axis=0) + 1)
        alike = np.einsum("da,dc->ac", vectors[:, self.among(pool)], vectors)
        leads = [self._at(lead, seqs)[0] for lead in self.leads]
        return {
            **{f"graph.{kind}": strength for kind, strength in tied.items()},
            **{f"graph.{kind}_open": tied[kind] * opened for kind in ("title", "name", "back", "word")},
            "graph.lead": np.max([np.zeros(len(seqs)), *leads], axis=0),
            "plan.alike": alike.max(axis=0),
            "plan.alike_first": alike[0],
        }

    def _at(self, tables: Sequence[Records], seqs: Records) -> Floats:
        """Some passages' columns, from a table for each scan."""
        columns = np.zeros((len(tables[0]), len(seqs)))
        for found, table in zip(self.sweep.scans, tables, strict=True):
            positions, there = _located(found, seqs)
            columns[:, there] = table[:, positions]
        return columns


def chain(
    sweep: Sweep, ranking: Ranking, parts: Parts, fetch: Callable[[Pool, Probe], Details], count: int
) -> tuple[list[Found], list[str]]:
    """The `count` best episodes, and the steps taken."""
    trail, best = _Trail(sweep), int(top(ranking.scores.total, 1)[0])
    picked, rest = best_passages(ranking.pool, ranking.scores, 1), list[Found]()
    steps: list[str] = []
    for _ in range(ROUNDS):
        names = trail.add(ranking, best)
        open_words = sweep.probe.weights * (1 - coverage(ranking, trail.among(ranking.pool))) ** 2
        pool = sweep.gather(
            _widened(found, ranking.pool, tied, open_words, parts)
            for found, tied in zip(sweep.scans, trail.tied, strict=True)
        )
        free = np.flatnonzero([all(episode != each.episode for each in picked) for episode in pool.episode])
        if not len(free):
            break
        ranking = sweep.rank(pool, sweep.signals(pool), fetch(pool, sweep.probe))
        signals = ranking.signals | _open_signals(ranking, trail.among(pool), open_words, parts)
        signals |= trail.signals(pool, signals)
        pool, signals = pool.take(free), {name: values[free] for name, values in signals.items()}
        scores = sweep.ranker.score("hop", signals, sweep.talk, pool.episode)
        steps.append(
            f"searched again from episode {picked[-1].episode}: {names} names, and the words left open"
        )
        best = int(free[top(scores.total, 1)[0]])
        choice, *rest = best_passages(pool, scores, count)
        picked.append(choice)
    return _descending([*picked, *rest])[:count], steps


def _located(found: Scan, seqs: Records) -> tuple[Positions, Mask]:
    """The positions of those of `seqs` that a scan's snapshot has, and which they are."""
    numbers = found.snapshot["seq"]
    positions = np.minimum(numbers.searchsorted(seqs), len(numbers) - 1)
    there = numbers[positions] == seqs
    return positions[there], there


def _widened(found: Scan, pool: Pool, tied: Floats, open_words: Floats, parts: Parts) -> Positions:
    """The pool, with the passages tied to a pick, those with the open words, and the sub-queries' best."""
    strength = tied.sum(axis=0)
    reached = (strength > 0) | (found.matched > 0)
    candidates = np.flatnonzero(reached if found.allowed is None else reached & found.allowed)
    matched, opened = found.matched[candidates], np.zeros(len(candidates))
    for bit, weight in enumerate(open_words / max(open_words.sum(), 1e-9)):
        opened += weight * (matched >> bit & 1)
    return np.concatenate(
        [
            _located(found, pool.seq[OWN])[0],
            candidates[top((strength[candidates] + 0.1) * (opened + 0.15), _NEW)],
            candidates[top(opened, _NEW // 4)],
            np.array([found.snapshot.head(episode) for part in parts for episode in part], np.intp),
        ]
    )


def _open_signals(ranking: Ranking, picks: Sequence[int], open_words: Floats, parts: Parts) -> Signals:
    """What a candidate has that the picks lack."""
    pool, close = ranking.pool, ranking.close
    alike = close.nearest[:, close.rows[1]].T
    exact = pool.matched[OWN, :, None] >> np.arange(len(open_words), dtype=np.uint32) & 1
    shares = open_words / max(open_words.sum(), 0.05)
    titles, picked = pool.features["title"], pool.episode[picks].tolist()
    unanswered = [by_episode(pool, part) * (1 - max(part.get(each, 0) for each in picked)) for part in parts]
    return {
        "plan.open_words": (alike - alike.mean(axis=0)) @ shares,
        "plan.open_keywords": exact @ shares,
        "plan.gain": np.maximum(alike - alike[picks].max(axis=0), 0) @ np.sqrt(open_words),
        "plan.part": np.max([np.zeros(len(titles)), *unanswered], axis=0),
        "plan.same_title": np.isin(titles, titles[picks]) & (titles != 0),
    }


def _descending(picked: Sequence[Found]) -> list[Found]:
    """Scores that follow the order of the picks, each of which was scored in a round of its own."""
    ordered = list(picked)
    for place in reversed(range(min(ROUNDS, len(ordered) - 1))):
        ordered[place] = ordered[place].raised("plan", ordered[place + 1].score + _STEP)
    return ordered
