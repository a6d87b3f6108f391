"""The graph channel: from the question's entities, along facts and mentions, to episodes."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from graphmem.language.terms import label, words
from graphmem.model.rows import FactRow, NameRow
from graphmem.model.time import ALWAYS, FOREVER
from graphmem.retrieval.index import Floats, Snapshot
from graphmem.retrieval.intent import Intent
from graphmem.retrieval.probe import Probe
from graphmem.store.protocol import Query, Select, Walk, overlapping

OLDEST_FIRST = ("holds_to", "holds_from", "id")
"""The order of the stores' indexes, so that taking a few of a hub's facts sorts none."""
_NEWEST_FIRST = tuple(f"-{column}" for column in OLDEST_FIRST)

_MAX_ENTITIES = 6
_MAX_RELATIONS = 3
_FANOUT = 12
_NEIGHBOURS = 8
_UNASKED = 0.4
_SECOND_HOP = 0.4
_STEPPING_STONE = 0.4
_UNTIMELY = 0.3


class Reach(NamedTuple):
    """How strongly the question's entities lead to each thing, from 0 to 1."""

    entities: Mapping[str, Sequence[str]] = {}
    """The question's entities, each with the keys of all its names."""
    neighbours: Mapping[str, float] = {}
    facts: Mapping[str, float] = {}
    episodes: Mapping[str, float] = {}
    answers: Mapping[str, float] = {}
    """The episodes that state a relation which the question asks about, for its time."""
    sequence: Mapping[str, bool] = {}
    """What `in_sequence` found."""


def entities_named(intent: Intent, names: Sequence[NameRow]) -> list[str]:
    """The entities in a question. In "Porto Alegre", Porto is not one."""
    known = {row.key: row.entity for row in names if row.entity}
    keys = [key for key in intent.names if key in known]
    outermost = [key for key in keys if not any(f" {key} " in f" {other} " for other in keys if other != key)]
    return list(dict.fromkeys(known[key] for key in outermost))[:_MAX_ENTITIES]


def asked_period(intent: Intent, as_of: int | None) -> tuple[int, int]:
    if as_of is not None:
        return as_of, as_of + 1
    if intent.periods:
        return min(start for start, _ in intent.periods), max(end for _, end in intent.periods)
    return ALWAYS, FOREVER


def graph_queries(entities: Sequence[str], intent: Intent, as_of: int | None, deep: bool) -> list[Query[Any]]:
    """The facts around some entities."""
    if not entities:
        return []
    period = asked_period(intent, as_of)
    hops = 2 if deep or len(intent.relations) > 1 else 1
    queries: list[Query[Any]] = [Walk(entities=entities, hops=hops, fanout=_FANOUT // hops, period=period)]
    # A hub has more edges than a walk follows, so those of the relations asked about are sought apart.
    if keys := [(entity, relation) for entity in entities for relation in intent.relations[:_MAX_RELATIONS]]:
        within = overlapping(*period)
        order = OLDEST_FIRST if "first" in intent.wants else _NEWEST_FIRST
        queries += [
            Select(FactRow, (end, "relation"), keys, within, order, _FANOUT) for end in ("subject", "object")
        ]
    return queries


def is_timely(fact: FactRow, intent: Intent) -> bool:
    """Whether a fact is of the time that the question is about."""
    if intent.periods:
        return any(fact.holds_from < end and fact.holds_to > start for start, end in intent.periods)
    return not intent.wants_current or fact.kind == "event" or fact.holds_from <= intent.now < fact.holds_to


@lru_cache(maxsize=4096)
def terms_in(name: str) -> frozenset[int]:
    return frozenset(word.term for word in words(name))


def is_asked(fact: FactRow, probe: Probe) -> bool:
    """Whether the question asks about a fact's relation: in a pack's words, or in the relation's own."""
    terms = terms_in(fact.relation)
    return fact.relation in probe.intent.relations or (bool(terms) and terms <= probe.shares.keys())


def in_sequence(asked: Sequence[FactRow], probe: Probe) -> dict[str, bool]:
    """For "first", "before Ghent" or "after Ghent": of each fact in the timeline, whether it is meant."""
    wants = probe.intent.wants & {"before", "after"}
    if "first" in probe.intent.wants and not (wants or probe.intent.periods or probe.intent.wants_time):
        latest_first = sorted(asked, key=lambda fact: (fact.holds_from, fact.id), reverse=True)
        earliest = {(fact.subject, fact.relation): fact.id for fact in latest_first}
        return {fact.id: earliest[fact.subject, fact.relation] == fact.id for fact in asked}
    if len(wants) != 1 or probe.intent.wants_time:
        return {}
    direction = 1 if "after" in wants else -1
    for holder, value in (("subject", "object"), ("object", "subject")):
        lines = defaultdict(list)
        for fact in sorted(asked, key=lambda fact: (direction * fact.holds_from, fact.id)):
            lines[getattr(fact, holder), fact.relation].append(fact)
        meant: dict[str, bool] = {}
        for line in lines.values():
            shared = [len(terms_in(getattr(fact, value)) & probe.shares.keys()) for fact in line]
            if min(shared) < max(shared):
                named = [count == max(shared) for count in shared]
                follows = [was and not now for was, now in pairwise([False, *named])]
                meant |= dict(zip((fact.id for fact in line), follows, strict=True))
        if relations := {fact.relation for fact in asked if fact.id in meant}:
            return {fact.id: False for fact in asked if fact.relation in relations} | meant
    return {}


def spread_from(
    entities: Sequence[str], names: Iterable[NameRow], facts: Sequence[FactRow], probe: Probe
) -> Reach:
    """Spread from the entities for two hops, along the relations asked about more than along others."""
    spellings = {entity: [entity] for entity in entities}
    for row in names:
        if row.key != row.entity:
            spellings[row.entity].append(row.key)
    asked = {fact.id: fact for fact in facts if is_asked(fact, probe)}
    sequence = in_sequence(list(asked.values()), probe)
    timely = {fact.id for fact in facts if sequence.get(fact.id, is_timely(fact, probe.intent))}
    # An entity passes less along each edge, the more it has. Edges asked about compete only with each other.
    degrees = Counter((end, fact.id in asked) for fact in facts for end in (fact.subject, fact.object))

    def passed(fact: FactRow, near: str) -> float:
        damped: float = degrees[near, fact.id in asked] ** -0.2
        return damped * (1 if fact.id in asked else _UNASKED) * (1 if fact.id in timely else _UNTIMELY)

    reached: dict[str, float] = {}
    steps: dict[str, FactRow] = {}
    for fact, near, far in _edges(facts, spellings):
        reached[fact.id] = passed(fact, near)
        if far not in spellings and (far not in steps or reached[fact.id] > reached[steps[far].id]):
            steps[far] = fact
    neighbours = {entity: reached[step.id] for entity, step in steps.items()}
    for fact, near, _ in _edges([fact for fact in facts if fact.id not in reached], steps):
        step = steps[near]
        # In "Where does my sister work?" the sister is only the way to the answer, however long known.
        if step.id in asked and fact.id in asked and step.relation != fact.relation:
            reached[fact.id] = passed(fact, near) * max(neighbours[near], _UNTIMELY * 2)
            reached[step.id] = neighbours[near] * _STEPPING_STONE
        else:
            reached[fact.id] = passed(fact, near) * neighbours[near] * _SECOND_HOP

    known = probe.intent.cues.union(*(terms_in(key) for keys in spellings.values() for key in keys))
    answers = {
        fact.id: reached[fact.id] * _accounted_for(fact, known, probe) ** 2
        for fact in asked.values()
        if fact.id in timely and fact.id in reached
    }
    strongest = sorted(neighbours.items(), key=lambda item: (-item[1], item[0]))[:_NEIGHBOURS]
    return Reach(
        spellings, dict(strongest), reached, _stating(facts, reached), _stating(facts, answers), sequence
    )


def _accounted_for(fact: FactRow, known: frozenset[int], probe: Probe) -> float:
    """The share of a question that a fact explains. What Ana likes is not what she "liked in Rome"."""
    terms = known | terms_in(fact.subject) | terms_in(fact.relation) | terms_in(fact.object)
    return 1 - sum(share for term, share in probe.shares.items() if term not in terms)


def _edges(facts: Iterable[FactRow], entities: Container[str]) -> Iterator[tuple[FactRow, str, str]]:
    """The facts that touch `entities`, each with that end and then the other."""
    for fact in facts:
        if fact.subject in entities:
            yield fact, fact.subject, fact.object
        elif fact.object in entities:
            yield fact, fact.object, fact.subject


def _stating(facts: Iterable[FactRow], strengths: Mapping[str, float]) -> dict[str, float]:
    """The first and the last episodes that state each fact, with the strength of the fact."""
    episodes: dict[str, float] = {}
    for fact in facts:
        if strength := strengths.get(fact.id):
            for episode in fact.episodes[:2] + fact.episodes[2:][-2:]:
                episodes[episode] = max(episodes.get(episode, 0), strength)
    return episodes


def mentions(snapshot: Snapshot, reach: Reach) -> Floats | None:
    """For every passage, how well it names the question's entities, and their neighbours. Hubs count less."""
    if not reach.entities:
        return None
    sought = [(key, 0, 1.0) for keys in reach.entities.values() for key in keys]
    sought += [(key, 1, strength) for key, strength in reach.neighbours.items()]
    keys, rows, strengths = zip(*sought, strict=True)
    which, passages, _ = snapshot.postings.entries(np.array([label("name", key) for key in keys], np.uint32))
    damped = strengths / np.log2(2 + np.bincount(which, minlength=len(keys)) / 2)
    found = np.zeros((2, snapshot.size), np.float32)
    np.add.at(
        found.ravel(), np.array(rows)[which] * snapshot.size + passages, damped[which].astype(np.float32)
    )
    return found
