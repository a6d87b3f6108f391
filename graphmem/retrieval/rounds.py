"""A recall's round trips to the store. The fast path makes four at most:

1. the namespace's counters, the passages written since the last read, and the question's names;
2. the facts around its entities, the claims of the episodes that match best, and any new feedback;
3. the shortlist's words, and the facts that those claims state;
4. the episodes that are returned. From a server, most come with the third trip, and this one is not made.

A server is not asked again for the words and episodes that recent recalls fetched.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from graphmem.language.embedding import Encoding
from graphmem.language.terms import words
from graphmem.ledger.definitions import rules_of
from graphmem.ledger.layouts import quantize
from graphmem.ledger.timelines import facts_known
from graphmem.model.rows import ClaimRow, EpisodeRow, NameRow, PassageRow
from graphmem.retrieval.closeup import wanted
from graphmem.retrieval.coverage import is_weak, needs_a_hop
from graphmem.retrieval.facts import (
    ScoredFact,
    current_first,
    fact_queries,
    in_scope,
    rank_facts,
    single_valued,
    support_from,
    valid,
)
from graphmem.retrieval.filters import Filters
from graphmem.retrieval.graph import Reach, entities_named, graph_queries, spread_from
from graphmem.retrieval.hops import chain
from graphmem.retrieval.intent import Intent
from graphmem.retrieval.mirror import Mirror
from graphmem.retrieval.pool import Pool
from graphmem.retrieval.ranker import Ranker
from graphmem.retrieval.standing import StandingAt
from graphmem.retrieval.sweep import Found, Ranking, Setting, Sweep, best_passages
from graphmem.retrieval.trips import Carrier, Trips
from graphmem.store.protocol import Propose, Query, Reader, having

_CLAIMED = 12
_SPARE = 2
"""Episodes read beyond the limit, in case one was just forgotten or passed a filter by a hash's accident."""
_PER_PART = 3
_SHORT = 4_000
_NEARBY = range(-6, 7)


class Asked(NamedTuple):
    intent: Intent
    encoding: Encoding


class Request(NamedTuple):
    question: Asked
    parts: Sequence[Asked]
    filters: Filters
    limit: int
    effort: str
    ranker: Ranker
    standing: StandingAt
    remote: bool
    """The store is a server, so a trip costs more than a few rows do."""


class Outcome(NamedTuple):
    episodes: Sequence[Found] = ()
    rows: Mapping[str, EpisodeRow] = {}
    facts: Sequence[ScoredFact] = ()
    turned: Collection[str] = ()
    """The symmetric facts whose object is the entity asked about."""
    weak: bool = True
    plan: Sequence[str] = ()


def run(reader: Reader, mirror: Mirror, request: Request) -> Outcome:
    """Search a namespace."""
    (intent, encoding), filters = request.question, request.filters
    lookup = having(NameRow, "key", intent.names)
    (header, index, proposals, recent), (names,) = mirror.read(
        reader, [lookup], lambda: _proposal(request.question), whole=filters.narrows
    )
    if not index.size:
        return Outcome()
    trips = Trips(reader, recent if request.remote else None)
    sweep = Sweep(intent, encoding, Setting(index, filters, request.ranker, request.limit))
    sweep.propose(proposals)
    entities = [] if "graph" in request.ranker.without else entities_named(intent, names)
    leading = sweep.leading(max(_CLAIMED, request.limit))

    walks = graph_queries(entities, intent, filters.as_of, deep=request.effort == "thorough")
    second = Carrier(
        trips,
        [having(ClaimRow, "episode", leading), _around(sweep), having(NameRow, "entity", entities), *walks],
    )
    standing = request.standing(second, header, intent.now, filters.known_at)
    claims, around, spellings, *walked = second.answers()
    sweep.propose(around)
    facts, rules = [fact for answer in walked for fact in answer], rules_of(header)
    single = single_valued(rules, facts, claims)
    if filters.known_at is not None:
        facts = facts_known(reader, header, [*facts, *claims], filters.known_at)
    reach = spread_from(entities, spellings, in_scope(valid(facts, filters.as_of), sweep), sweep.probe)
    sweep.follow(reach, standing)

    shortlist = sweep.shortlist()
    stated = fact_queries(claims, single, intent, filters.as_of) if filters.known_at is None else []
    passages = wanted(shortlist[0], sweep.probe) if shortlist else []
    likely = _short_episodes(shortlist[0]) if shortlist and request.remote else []
    for answer in trips.read(stated, passages, likely):
        facts += answer
    facts = in_scope(valid(facts, filters.as_of), sweep)
    graph = f", and in the graph from {', '.join(entities)}" if entities else ""
    plan, episodes, weak = [f"searched by keyword and vector{graph}"], list[Found](), True
    if shortlist:
        ranking = sweep.rank(*shortlist, trips.details)
        episodes = current_first(_best_episodes(sweep, ranking, request, trips, plan), facts, single, sweep)
        weak = is_weak(ranking, sweep)
    support = support_from({found.episode: found.score for found in episodes}, leading)
    ranked = rank_facts(facts, claims, single, support, sweep)[: request.limit]

    episodes = episodes[: request.limit + _SPARE]
    ids = [found.episode for found in episodes]
    trips.read([], episodes=ids)
    confirmed = {id: row for id in ids if (row := trips.episodes.get(id)) and filters.confirms(row)}
    symmetric = [row for row, *_ in ranked if rules[row.relation].symmetric]
    return Outcome(
        episodes=[found for found in episodes if found.episode in confirmed],
        rows=confirmed,
        facts=ranked,
        turned={row.id for row in symmetric if row.object in entities and row.subject not in entities},
        weak=weak,
        plan=plan,
    )


def _short_episodes(pool: Pool) -> list[str]:
    """Those that are cheaper to fetch in advance than by a trip. A late passage shows a long text."""
    episodes: list[str] = pool.episode[pool.features["end"] <= _SHORT].tolist()
    return episodes


def _best_episodes(
    sweep: Sweep, ranking: Ranking, request: Request, trips: Trips, plan: list[str]
) -> list[Found]:
    count = max(request.limit + _SPARE, _CLAIMED)
    if request.effort == "fast" or (request.effort == "auto" and not needs_a_hop(sweep, ranking)):
        return best_passages(ranking.pool, ranking.scores, count)
    parts = []
    for intent, encoding in request.parts:
        part = Sweep(intent, encoding, sweep.setting)
        part.propose(sweep.proposed)
        part.follow(Reach(), sweep.standing)
        if shortlist := part.shortlist():
            pool, _, _, scores = part.rank(*shortlist, trips.details_of(shortlist[0], part.probe))
            best = best_passages(pool, scores, _PER_PART)
            parts.append({found.episode: math.exp(found.score - best[0].score) for found in best})
    episodes, steps = chain(sweep, ranking, parts, trips.details_of, count)
    plan += steps
    return episodes


def _proposal(asked: Asked) -> Propose:
    text = asked.intent.text
    written = list(dict.fromkeys(text[start:end] for _, start, end in words(text)))
    return Propose(words=written, vector=quantize(asked.encoding.vector).tobytes())


def _around(sweep: Sweep) -> Query[PassageRow]:
    """The passages written around the best that the server proposed: most likely their neighbours."""
    return having(PassageRow, "seq", [seq + step for seq in sweep.best_proposed() for step in _NEARBY])
