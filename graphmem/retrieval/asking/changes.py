"""The start, end or event that a clause such as "Ada left Norvik" tells of."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from graphmem.model.rows import FactRow
from graphmem.retrieval.asking import english
from graphmem.retrieval.asking.clause import Clause
from graphmem.retrieval.asking.graph import Graph, Link
from graphmem.retrieval.asking.items import (
    Item,
    Thing,
    place_of,
    spelled,
    supplied,
    things,
    tokens,
    without,
    word,
)
from graphmem.retrieval.asking.kinds import words_for
from graphmem.retrieval.asking.linking import parts
from graphmem.retrieval.asking.matching import Matcher, strongest
from graphmem.retrieval.asking.timing import Phase
from graphmem.retrieval.question_tokens import Stem

_MOST_QUOTED = 200
_DAYS = {
    **dict.fromkeys(("first day", "start date", "starting date"), "start"),
    **dict.fromkeys(("last day", "final day", "end date", "leaving date"), "finish"),
}


class Change(NamedTuple):
    """The start of a fact, its end, or with "holds" the whole of it."""

    link: Link
    side: Phase

    @property
    def instant(self) -> int:
        return self.link.fact.holds_to if self.side == "ends" else self.link.fact.holds_from


def changes(items: Sequence[Item], matcher: Matcher) -> list[Change]:
    """The changes that a clause can be about."""
    # The start of a deadline's fact is when it was set, which is not what "when is it due" asks.
    found = [change for change in _candidates(items, matcher) if matcher.type_asked(change.link) != "date"]
    return [change for change in found if change.side != "ends" or change.link.fact.stop is not None]


def _candidates(items: Sequence[Item], matcher: Matcher) -> list[Change]:
    items = _with_verbs_for_days(items)
    named = things(items)
    if not named:
        return []
    if len(named) == 2 and named[0].word == "we":
        # "When did we upgrade billing" is "when was billing upgraded", whatever ties the asker to it.
        rest = [item for item in items if item is not named[0]]
        return (
            _of_things(items, named, matcher)
            or _of_things(rest, named[1:], matcher)
            or _of_things([named[1], *tokens(rest)], named[1:], matcher)
        )
    return _of_things(items, named, matcher)


def _of_things(items: Sequence[Item], named: Sequence[Thing], matcher: Matcher) -> list[Change]:
    links, given = _links_between(named, items, matcher.graph)
    place = len(tokens(items[: place_of(given, items)]))
    clause = Clause(tuple(tokens(items)), place, "when", optional=english.OF_TIME)
    side = clause.aspect or ("ends" if _moves_away(named, items) else None)
    if len(named) == 1 and given.links and not clause.required:
        # "When was my wedding" is about the fact behind the noun, and no other fact of the spouse's.
        return [Change(link, "starts") for link in given.links]
    # A phrase that has the "finish" in it knows best what that means: for a ticket, that a status starts.
    found = _by_phrases(links, clause, None if clause.aspect else side, matcher)
    found = [Change(link, side if side and own == "holds" else own) for link, own in found]
    if not found and side:
        clause = clause.without_aspect
        found = _by_phrases(links, clause, side, matcher)
    if not found and not clause.required and (len(named) > 1 or given.links):
        found = [
            Change(link, side or _side_of(clause)) for link in (links if len(named) > 1 else given.links)
        ]
    if not found and (general := _side_by_any_relation(clause, matcher)):
        # A lone thing must be what is taken up or dropped, by one subject: "when was Airflow retired".
        is_taken = len({(link.given, link.target) for link in links}) == 1 and links[0].given == "object"
        states = [link for link in links if link.fact.kind == "state"]
        found = [Change(link, general) for link in states if len(named) > 1 or is_taken]
    if found and (len(named) > 1 or len(found) == 1):
        return found
    # Where the question leaves the other end open, a sentence in its own words shows which change it means.
    quoted = _by_quotation([change.link for change in found] or links, clause, matcher.graph)
    return [
        change for change in quoted if side in (None, change.side) or change.link.fact.kind == "event"
    ] or found


def _with_verbs_for_days(items: Sequence[Item]) -> list[Item]:
    """ "When was her last day at Norvik" is "when did she finish at Norvik"."""
    rest = without(items, ["and"])
    for phrase, verb in _DAYS.items():
        if (at := spelled(rest, phrase)) is not None:
            rest[at : at + 2] = [supplied(verb)]
    # In "what is the wedding date", "date" is no verb.
    return without(rest, ["date"]) if word(rest, 0) in english.BE else rest


def _moves_away(named: Sequence[Thing], items: Sequence[Item]) -> bool:
    moves = any(token.has_content and token.stem in english.VAGUE_WORDS for token in tokens(items))
    before = word(items, place_of(named[1], items) - 1) if len(named) == 2 else ""
    return before == "off" or (moves and before == "from")


def _side_by_any_relation(clause: Clause, matcher: Matcher) -> Phase | None:
    """ "Go back to" is a start and "part with" an end, whatever the relation."""
    fitting = [cue for cue in matcher.lexicon.general if all(form in clause.places for form in cue.words)]
    whole = [cue for cue in fitting if clause.required <= {clause.places[form] for form in cue.words}]
    return max(whole, key=lambda cue: len(cue.words)).phase if whole else None


def _side_of(clause: Clause) -> Phase:
    return "starts" if any(token.lower in ("get", "got", "back") for token in clause.words) else "holds"


def _links_between(named: Sequence[Thing], items: Sequence[Item], graph: Graph) -> tuple[list[Link], Thing]:
    """The facts between two of the things, or all those of a lone one, and the thing they are seen from."""
    first = named[0]
    if len(named) == 1:
        return graph.links(first.keys), first
    # "When did Ada become my boss" asks when she began to fit the description.
    if fitted := [link.reversed for link in named[1].links if link.target in first.keys]:
        return fitted, first
    # "From Porto to Ghent" asks about Ghent.
    others = [thing for thing in named[1:] if word(items, place_of(thing, items) - 1) != "from"] or named[1:]
    for source, target in [*((first, other) for other in others), *pairwise(others)]:
        if found := [link for link in graph.links(source.keys) if link.target in target.keys]:
            # A third name must belong to the story too.
            around = {link.target for link in graph.links((*source.keys, *target.keys))}
            return found if all(around.intersection(thing.keys) for thing in others) else [], source
    return [], first


def _by_phrases(links: Sequence[Link], clause: Clause, side: Phase | None, matcher: Matcher) -> list[Change]:
    """By the relation's words. Those that they leave over may describe the other end: "sell the old boat"."""
    asked = {clause.words[at].stem for at in clause.required}
    entities = matcher.graph.entities({link.target for link in links})
    groups: dict[frozenset[Stem], list[Link]] = {}
    for link in links:
        own = parts(" ".join(words_for(entities[link.target]))) if link.target in entities else set()
        groups.setdefault(frozenset(own & asked), []).append(link)
    for described in sorted(groups, key=len, reverse=True):
        narrowed = replace(clause, optional=clause.optional | described)
        readings = matcher.readings(groups[described], narrowed)
        # Between two given ends, any relation that fits will do: buying a car starts `owns` and `drives`.
        one_end = len({link.target for link in groups[described]}) > 1
        found = [
            Change(link, side or (reading.phase if reading.phase != "holds" else _side_of(clause)))
            for reading in (strongest(readings) if one_end else readings)
            for link in reading.links
        ]
        if not found and described and not narrowed.required:
            found = [Change(link, side or "starts") for link in groups[described]]
        if found:
            return found
    return []


def _by_quotation(links: Sequence[Link], clause: Clause, graph: Graph) -> list[Change]:
    """The changes whose own sentence has the clause's words, for verbs that no pack lists."""
    asked = {clause.words[at].stem for at in clause.required}
    links = links[-_MOST_QUOTED:] if asked else []
    graph.claims([claim for link in links for claim in (*_behind(link.fact, "starts"), *link.fact.ended_by)])
    found = []
    for link in links:
        for side in ("starts", "ends"):
            claims = graph.claims(_behind(link.fact, side))
            # The claim that starts the next value ends this one too, but its words are about the next.
            own = [claim for claim in claims if claim.object in ("", link.fact.object, link.fact.subject)]
            if graph.quotes([claim.id for claim in own if claim.kind != "holds"], asked):
                found.append(Change(link, side))
    return found


def _behind(fact: FactRow, side: Phase) -> Sequence[str]:
    return fact.ended_by if side == "ends" else [fact.started_by] if fact.started_by else fact.claims
