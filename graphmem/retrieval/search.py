"""`recall`: a question in, ranked facts and episodes out."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

import numpy as np

from graphmem.extraction.vocabulary import Vocabulary
from graphmem.language.embedding import Embedder, Reranker
from graphmem.language.terms import words
from graphmem.language.wordvectors import encode
from graphmem.ledger.views import require_embedder, to_episode, to_fact
from graphmem.model.episode import Episode
from graphmem.model.errors import GraphmemError, ModelError
from graphmem.model.fact import Fact
from graphmem.model.time import micros
from graphmem.retrieval.filters import Filters
from graphmem.retrieval.intent import intent_of
from graphmem.retrieval.mirror import Mirror
from graphmem.retrieval.planning import is_nested, split, split_by
from graphmem.retrieval.question import analyse
from graphmem.retrieval.ranker import default_ranker, softmax
from graphmem.retrieval.results import Hit, Recall
from graphmem.retrieval.rounds import Asked, Outcome, Request, run
from graphmem.retrieval.standing import Standing, StandingAt
from graphmem.retrieval.sweep import Found
from graphmem.store.protocol import Store

if TYPE_CHECKING:
    from graphmem.language.llm import LLM

_LONG = 5
"""The fewest words in a question that are worth a language model's time, unless it has parts."""
_RERANKED = 30
_EpisodeHit, _FactHit = Hit[Episode], Hit[Fact]


class Searcher:
    """Recalls from one namespace. It is thread-safe, and loads nothing until it is asked."""

    def __init__(
        self,
        store: Store,
        namespace: str,
        *,
        embedder: Embedder,
        vocabulary: Vocabulary,
        reranker: Reranker | None = None,
        llm: "LLM | None" = None,
        standing: StandingAt = lambda *_: Standing(),
    ) -> None:
        self._standing = standing
        self._store, self._namespace = store, namespace
        self._embedder, self._vocabulary, self._reranker, self._llm = embedder, vocabulary, reranker, llm
        self._mirror = Mirror(
            store.resident, lambda header: require_embedder(header, embedder, store.location)
        )

    def recall(
        self,
        query: str,
        *,
        limit: int,
        asked_at: datetime,
        asked_by: str | None = None,
        as_of: datetime | None = None,
        known_at: datetime | None = None,
        session: str | None = None,
        source: str | None = None,
        where: Mapping[str, Any] | None = None,
        effort: str = "auto",
    ) -> Recall:
        """The facts and episodes that bear on a query, up to `limit` of each."""
        now = as_of or asked_at
        if not query.strip() or not limit:
            return Recall(query=query, as_of=now, weak=True)
        question = analyse(query, asked_at, asked_by, self._vocabulary)
        parts, plan = self._sub_queries(question.text, effort)
        questions = [question, *(analyse(part, asked_at, asked_by, self._vocabulary) for part in parts)]
        encodings = encode(self._embedder, [each.text for each in questions], query=True)
        asked = [
            Asked(intent_of(each, self._vocabulary, as_of), encoding)
            for each, encoding in zip(questions, encodings, strict=True)
        ]
        instants = [None if moment is None else micros(moment) for moment in (as_of, known_at)]
        request = Request(
            question=asked[0],
            parts=asked[1:],
            filters=Filters(instants[0], instants[1], session, source, where),
            limit=max(limit, _RERANKED) if self._reranker else limit,
            effort="thorough" if parts else effort,
            ranker=default_ranker(),
            standing=self._standing,
            remote=self._store.resident is not None,
        )
        outcome = self._store.view(self._namespace, lambda reader: run(reader, self._mirror, request))
        return Recall(
            query=query,
            as_of=now,
            facts=_fact_hits(outcome, limit),
            episodes=self._episode_hits(outcome, question.text, limit),
            weak=outcome.weak,
            plan=[*plan, *outcome.plan],
        )

    def _sub_queries(self, question: str, effort: str) -> tuple[list[str], list[str]]:
        if effort == "fast":
            return [], []
        parts, plan = split(question), []
        if self._llm and (
            effort == "thorough" or parts or (is_nested(question) and len(words(question)) >= _LONG)
        ):
            try:
                parts = split_by(self._llm, question)
            except GraphmemError as error:
                plan.append(f"the language model wrote no sub-queries: {error}")
        return parts, plan + [f"sub-query: {part}" for part in parts]

    def _episode_hits(self, outcome: Outcome, query: str, limit: int) -> list[Hit[Episode]]:
        def excerpt(found: Found) -> str:
            return outcome.rows[found.episode].text[slice(*found.span)]

        ranked = outcome.episodes
        if self._reranker and ranked:
            ranked = _reranked(ranked, self._reranker.score(query, [excerpt(found) for found in ranked]))
        ranked = ranked[:limit]
        return [
            _EpisodeHit(
                item=to_episode(outcome.rows[found.episode]),
                score=found.score,
                weight=weight,
                signals=dict(found.signals),
                excerpt=excerpt(found),
            )
            for found, weight in zip(ranked, _weights([found.score for found in ranked]), strict=True)
        ]


def _fact_hits(outcome: Outcome, limit: int) -> list[Hit[Fact]]:
    best, hits = outcome.facts[:limit], []
    for (row, score, signals), weight in zip(best, _weights([each.score for each in best]), strict=True):
        fact = to_fact(row, row.object if row.id in outcome.turned else None)
        hits.append(_FactHit(item=fact, score=score, weight=weight, signals=dict(signals), excerpt=str(fact)))
    return hits


def _weights(scores: Sequence[float]) -> list[float]:
    weights: list[float] = softmax(np.array(scores, float)).tolist()
    return weights


def _reranked(ranked: Sequence[Found], verdicts: Sequence[float]) -> list[Found]:
    """A reranker reads only the words, so the first score keeps a say: it knows of time and of speakers."""
    scores = np.array(verdicts, float)
    if scores.shape != (len(ranked),) or not np.isfinite(scores).all():
        raise ModelError(f"The reranker must give one finite score for each of {len(ranked)} passages.")
    scale = 1.5 * max(ranked[0].score - ranked[-1].score, 1.0) / (np.ptp(scores) or 1.0)
    gains = ((scores - scores.min()) * scale).tolist()
    rescored = [
        found.raised("reranker", found.score + gain) for found, gain in zip(ranked, gains, strict=True)
    ]
    return sorted(rescored, key=lambda found: -found.score)
