"""Which facts bear on a question: those the graph reached, and those that the best episodes state."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from graphmem.model.rows import ClaimRow, FactRow
from graphmem.retrieval.graph import OLDEST_FIRST, asked_period, is_asked, is_timely, terms_in
from graphmem.retrieval.index import NONE
from graphmem.retrieval.intent import Intent
from graphmem.retrieval.sweep import Found, Sweep
from graphmem.store.protocol import Select, overlapping
from graphmem.timeline.rules import Rules

Timeline = tuple[str, str]

_INTERVALS = 8
_STEP = 0.01
_SOFTNESS = 3.0
"""An episode that scores this far below the best lends its facts 1/e of the support."""


class ScoredFact(NamedTuple):
    row: FactRow
    score: float
    signals: Mapping[str, float]


def fact_queries(
    claims: Sequence[ClaimRow], single: Collection[str], intent: Intent, as_of: int | None
) -> list[Select[FactRow]]:
    """The facts that some claims state, and the value that their timelines have at the question's time."""
    triples = dict.fromkeys((claim.subject, claim.relation, claim.object) for claim in claims if claim.object)
    timelines = dict.fromkeys((claim.subject, claim.relation) for claim in claims if claim.relation in single)
    start, end = asked_period(intent, as_of) if intent.periods else (intent.now, intent.now + 1)
    then = overlapping(start, end)
    queries = [
        Select(
            FactRow,
            ("subject", "relation", "object"),
            list(triples),
            {} if as_of is None else then,
            # With the id too, SQLite would take an index of all that share the object, for its order.
            ("-holds_to", "-holds_from"),
            _INTERVALS,
        ),
        Select(FactRow, ("subject", "relation"), list(timelines), then, OLDEST_FIRST, _INTERVALS),
    ]
    return [query for query in queries if query.keys]


def valid(rows: Iterable[FactRow], as_of: int | None) -> list[FactRow]:
    """Each fact once, less those that lost a dispute, and those that did not hold at `as_of`."""
    return sorted(
        (
            row
            for row in {row.id: row for row in rows}.values()
            if row.conflict != "lost"
            and (as_of is None or (row.holds_from <= as_of and (row.kind == "event" or as_of < row.holds_to)))
        ),
        key=lambda row: row.id,
    )


def support_from(*rankings: Mapping[str, float]) -> dict[str, float]:
    """How much each episode lends to its facts, from 0 to 1, by the first ranking that has it."""
    support: dict[str, float] = {}
    for trust, scores in enumerate(rankings, 1):
        best = max(scores.values(), default=0.0)
        support = {
            episode: math.exp((score - best) / _SOFTNESS) / trust for episode, score in scores.items()
        } | support
    return support


def rank_facts(
    facts: Sequence[FactRow],
    claims: Sequence[ClaimRow],
    single: Collection[str],
    support: Mapping[str, float],
    sweep: Sweep,
) -> list[ScoredFact]:
    """Facts by how well they match, how the graph reached them, their time, and their episodes' scores."""
    reach, probe, weights = sweep.reach, sweep.probe, sweep.ranker.weights["facts"]
    by_claim = {claim.id: support.get(claim.episode, 0.0) for claim in claims}
    by_timeline: dict[Timeline, float] = {}
    for claim in claims:
        if claim.relation in single:
            timeline = claim.subject, claim.relation
            by_timeline[timeline] = max(by_timeline.get(timeline, 0.0), by_claim[claim.id])
    intent, scored = probe.intent, []
    for fact in facts:
        timely = reach.sequence.get(fact.id, is_timely(fact, intent))
        lent = [support[episode] for episode in support.keys() & fact.episodes]
        lent += [by_claim[claim] for claim in fact.ended_by if claim in by_claim]
        # What matches an old value is also evidence that the question is about today's.
        if timely and (intent.wants_current or intent.periods):
            lent.append(by_timeline.get((fact.subject, fact.relation), 0.0))
        terms = terms_in(fact.subject) | terms_in(fact.relation) | terms_in(fact.object)
        values = {
            "episodes": max(lent, default=0.0),
            "keyword": sum(probe.shares[term] for term in sorted(terms & probe.shares.keys())),
            "entity": (fact.subject in reach.entities or fact.object in reach.entities),
            "graph": reach.facts.get(fact.id, 0.0),
            "relation": is_asked(fact, probe),
            "time": _time_fit(fact, intent, timely),
            "feedback": sweep.standing.lift.get(fact.id, 0.0),
        }
        signals = {name: value * weights[name][0] for name, value in values.items() if value}
        scored.append(ScoredFact(fact, sum(signals.values()), signals))
    direction = 1 if "first" in intent.wants else -1
    return sorted(scored, key=lambda each: (-round(each.score, 6), direction * each.row.holds_from))


def _time_fit(fact: FactRow, intent: Intent, timely: bool) -> float:
    if not timely:
        return -1.0
    if intent.periods:
        return 0.5
    ended = fact.kind == "state" and fact.holds_to <= intent.now
    return 0.25 if ended and "then" in intent.wants and not intent.wants_time else 0.0


def in_scope(facts: Iterable[FactRow], sweep: Sweep) -> list[FactRow]:
    """The facts of which some episode passes the filters."""
    if (allowed := sweep.for_facts.allowed) is None:
        return list(facts)
    return [
        fact
        for fact in facts
        if any(head != NONE and allowed[head] for head in map(sweep.index.head, fact.episodes))
    ]


def single_valued(rules: Rules, facts: Iterable[FactRow], claims: Sequence[ClaimRow]) -> set[str]:
    """Those of the relations met in which a new value ends the old."""
    met = {fact.relation for fact in facts} | {claim.relation for claim in claims}
    return set(filter(rules.is_single, met)) | {claim.relation for claim in claims if claim.single}


def current_first(
    found: Sequence[Found], facts: Sequence[FactRow], single: Collection[str], sweep: Sweep
) -> list[Found]:
    """Put the episode with the current value of an asked relation above those with its ended values."""
    intent = sweep.probe.intent
    asked = [fact for fact in facts if fact.relation in single and is_asked(fact, sweep.probe)]
    if not intent.wants_current or not asked:
        return list(found)
    ranked = {each.episode: each for each in found}
    outdated: dict[Timeline, float] = {}
    for fact in asked:
        if fact.holds_to <= intent.now:
            timeline = fact.subject, fact.relation
            for episode in ranked.keys() & fact.episodes:
                outdated[timeline] = max(outdated.get(timeline, -math.inf), ranked[episode].score)
    for fact in asked:
        if (fact.subject, fact.relation) in outdated and is_timely(fact, intent):
            stating = [ranked[episode] for episode in fact.episodes if episode in ranked]
            for each in sorted(stating, key=lambda each: -each.score)[:1] or _unranked(fact, sweep):
                ranked[each.episode] = each.raised("time", outdated[fact.subject, fact.relation] + _STEP)
    return sorted(ranked.values(), key=lambda each: -each.score)


def _unranked(fact: FactRow, sweep: Sweep) -> list[Found]:
    """The latest episode that states a fact and passes the filters, if there is one."""
    snapshot, allowed = sweep.index, sweep.scans[0].allowed
    for episode in reversed(fact.episodes):
        if (head := snapshot.head(episode)) != NONE and (allowed is None or allowed[head]):
            features = snapshot["features"][head]
            return [Found(episode, (int(features["start"]), int(features["end"])), -1e3, {"time": -1e3})]
    return []
