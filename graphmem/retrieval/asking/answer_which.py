"""Questions of who, what, where and how many: their answers are the far ends of an entity's facts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from graphmem.model.rows import FactRow
from graphmem.retrieval.asking import english
from graphmem.retrieval.asking.anchoring import place
from graphmem.retrieval.asking.clause import Clause, clause_around
from graphmem.retrieval.asking.deadlines import falling_due
from graphmem.retrieval.asking.graph import Graph, Link
from graphmem.retrieval.asking.inquiry import Finding, Inquiry
from graphmem.retrieval.asking.items import Item, Thing, place_of, spelled, supplied, things, tokens, word
from graphmem.retrieval.asking.lexicon import noun_form
from graphmem.retrieval.asking.matching import LABELS, Reading, strongest
from graphmem.retrieval.asking.timing import Timing, concurrent, holding, select

_NUMBER = re.compile(r"\W?\d")


class _Timeline(NamedTuple):
    """What a question may be about, before its time is applied."""

    owner: Thing
    readings: Sequence[Reading]
    timing: Timing
    scene: Sequence[Thing] = ()
    """The other things that it names: the Norvik of "her job at Norvik"."""


def answer_which(inquiry: Inquiry) -> Finding:
    frame, matcher = inquiry.frame, inquiry.matcher
    if word(frame.clause, 0) == "of":
        return _which_of(inquiry)
    if not things(frame.clause) and not frame.join:
        return Finding.of(falling_due(inquiry))
    named = {key for thing in things(frame.clause) for key in thing.keys if not thing.links}
    if spelled(frame.clause, "else") is not None:
        # "Who else works at my company" is not answered with me.
        named |= {link.source for thing in things(frame.clause) for link in thing.links}
    for owner, readings, timing, scene in _timelines(inquiry):
        if exchanged := _exchanged(readings, scene, inquiry):
            return exchanged
        ties = {link: _ties(link, scene, matcher.graph) for reading in readings for link in reading.links}
        readings = [
            r._replace(links=[link for link in r.links if len(ties[link]) == len(scene)]) for r in readings
        ]
        if scene and timing.tense == "past" and not (timing.window or timing.order):
            timing = timing._replace(order="ever")
        grounds: list[FactRow] = []
        if frame.join:
            links = [link for reading in readings for link in reading.links]
            # What she left when she came to Ghent is what she had before it.
            leaves = frame.join == "while" and all(reading.phase == "ends" for reading in readings)
            found, grounds = place(links, "before" if leaves else frame.join, frame.anchor, owner, matcher)
        else:
            found = [
                link for reading in readings if reading.links for link in _then(reading, timing, inquiry)
            ]
        found = matcher.fitting_best([link for link in found if link.target not in named], frame.category)
        if found:
            return Finding.of(found, [*grounds, *(tie for link in found for tie in ties[link])])
    return Finding()


def answer_how_many(inquiry: Inquiry) -> Finding:
    """A count of values, unless the value is itself the amount."""
    finding = answer_which(inquiry)
    if not finding.links:
        return finding
    first = finding.links[0]
    untyped = first.given == "subject" and inquiry.matcher.type_asked(first) is None
    is_amount = untyped and all(map(_NUMBER.match, finding.values))
    return finding if is_amount else finding._replace(values=[str(len(finding.values))])


def _which_of(inquiry: Inquiry) -> Finding:
    """ "Which of my pets died", "which of my siblings lives in Lyon"."""
    frame, rest = inquiry.frame, inquiry.frame.clause[2:]
    group = next((thing for thing in things(frame.clause[1:2]) if thing.links), None)
    if group is None:
        return Finding()
    if things(rest):
        finding = answer_which(inquiry.asking(replace(frame, clause=rest)))
        members = {link.target for link in group.links}
        return Finding.of([link for link in finding.links if link.target in members], finding.grounds)
    readings = inquiry.matcher.readings(group.links, Clause(tuple(tokens(rest)), len(rest), frame.form))
    return Finding.of([link for reading in readings for link in _then(reading, inquiry.timing, inquiry)])


def _exchanged(readings: Sequence[Reading], scene: Sequence[Thing], inquiry: Inquiry) -> Finding | None:
    """ "What did I trade in for the Kia" asks for the value before the Kia."""
    for reading in readings if len(scene) == 1 else ():
        if reading.phase == "ends" and any(link.target in scene[0].keys for link in reading.links):
            owner = Thing((reading.links[0].source,))
            return Finding.of(*place(reading.links, "before", scene, owner, inquiry.matcher))
    return None


def _then(reading: Reading, timing: Timing, inquiry: Inquiry) -> list[Link]:
    """A reading's links at the question's time."""
    first, matcher = reading.links[0], inquiry.matcher
    if matcher.has_one_value(first) and not (timing.window or timing.order):
        # "Where did she move to" and "when was it due" mean the latest; "where is she moving to", the next.
        past = timing.tense == "past"
        if reading.phase == "starts" and not past:
            timing = timing._replace(order="next")
        elif reading.phase != "holds" or (past and matcher.type_asked(first) == "date"):
            timing = timing._replace(order="last")
    moved = reading.phase == "starts" and timing.order == "ever" and matcher.has_one_value(first)
    if moved and all(english.singular(noun.lower) == noun.lower for noun in inquiry.frame.category):
        # "Where has she moved to" asks for the outcome, and "which cities has she moved to" for each.
        timing = timing._replace(order="last")
    links = select(reading.links, timing, reading.phase)
    at_present = not (timing.window or timing.order) and timing.tense != "past"
    if at_present and matcher.has_one_value(first) and matcher.type_asked(first) in LABELS:
        # Where two deadlines overlap, the later one stands.
        return sorted(links, key=lambda link: link.fact.holds_from)[-1:]
    return links


def _timelines(inquiry: Inquiry) -> Iterator[_Timeline]:
    frame = inquiry.frame
    named = things(frame.clause)
    if not named:
        yield from _of_a_succession(inquiry)
    yield from _of_each_thing(inquiry)
    for clause in _without_we(frame.clause):
        yield from _of_each_thing(inquiry.asking(replace(frame, clause=clause)))


def _without_we(clause: Sequence[Item]) -> Iterator[tuple[Item, ...]]:
    """ "What do we use for billing" and "where did we move billing" ask about billing alone."""
    named = things(clause)
    if len(named) != 2 or "we" not in (named[0].word, named[1].word):
        return
    we, other = named if named[0].word == "we" else named[::-1]
    at = place_of(other, clause)
    is_scene = word(clause, at - 1) in ("for", "in", "on", "as")
    if not is_scene:
        yield tuple(item for item in clause if item is not we)
    if we is named[0] and (is_scene or word(clause, at + 1) in ("to", "from", "off", "onto")):
        rest = (*clause[: at - is_scene], *clause[at + 1 :])
        yield tuple(other if item is we else item for item in rest)


def _of_each_thing(inquiry: Inquiry) -> Iterator[_Timeline]:
    """Take each thing in turn as the given one, and the others as the scene."""
    frame, timing, matcher = inquiry.frame, inquiry.timing, inquiry.matcher
    named = things(frame.clause)
    for thing in named:
        clause = clause_around(thing, frame)
        scene = [other for other in named if other is not thing]
        if clause and thing.links and clause.is_copula and _is_the_answer(thing, inquiry):
            # "Who was my last boss" is not asked about the present one.
            bygone = thing.order == "last" and timing.tense == "past" and holding(thing.links, timing.now)
            order = timing.order or ("previous" if bygone else thing.order)
            owner = Thing(tuple(dict.fromkeys(link.source for link in thing.links)))
            # Whoever created it is its creator for good.
            tense = None if thing.links[0].fact.kind == "event" else timing.tense
            yield _Timeline(
                owner, [Reading(list(thing.links))], timing._replace(order=order, tense=tense), scene
            )
        elif clause:
            links = matcher.graph.links(thing.keys)
            readings = matcher.readings(links, clause)
            if not readings and (phase := clause.aspect):
                # "What did it stop using" is "what did it use", of what has ended.
                readings = [
                    each._replace(phase=phase) for each in matcher.readings(links, clause.without_aspect)
                ]
            if not readings and clause.is_copula and timing.order == "last" and not frame.category:
                # "What is the latest billing"
                readings = matcher.readings(links, replace(clause, category=(supplied("version"),)))
            shown = _shown_by_the_anchor(thing, clause, readings, inquiry)
            yield _Timeline(thing, shown or strongest(readings), timing, scene)


def _is_the_answer(described: Thing, inquiry: Inquiry) -> bool:
    """ "Who is my employer" asks for the employer, and "where is my employer" for its place."""
    first, matcher = described.links[0], inquiry.matcher
    if inquiry.frame.category:
        # "Which city is my home" asks for the home, and "what colour is my car" not for the car.
        return matcher.is_named(described.links, inquiry.frame.category)
    if inquiry.frame.form != "where":
        return True
    return matcher.suits(first, "where") and (
        matcher.type_asked(first) != "organisation" or bool(described.order)
    )


def _shown_by_the_anchor(
    thing: Thing, clause: Clause, readings: Sequence[Reading], inquiry: Inquiry
) -> list[Reading]:
    """In "where did she go after Norvik", it is Norvik that shows the relation."""
    if inquiry.frame.join in (None, "while"):
        return []
    values = {key for other in things(inquiry.frame.anchor) for key in other.keys} - set(thing.keys)
    links = inquiry.matcher.graph.links(thing.keys)
    anchors = [link for link in links if link.target in values]
    shown = {link.way for link in anchors}
    vague = not replace(clause, optional=english.VAGUE_WORDS).required
    fitting = [link for reading in readings for link in reading.links if link.way in shown]
    if fitting and (clause.category or not vague):
        # The anchor itself need not be of the kind that is asked for.
        ways = {link.way for link in fitting}
        return [Reading(list(dict.fromkeys([*fitting, *(link for link in anchors if link.way in ways)])))]
    links = [link for link in links if link.way in shown and inquiry.matcher.suits(link, clause.form)]
    # "Which car" asks for its own relation, whatever the anchor. "Which restaurant" has none.
    nouns = tuple(noun_form(token.lower) for token in clause.category[-1:])
    is_free = nouns not in inquiry.matcher.lexicon.nouns and not any(
        t.has_content for t in tokens(inquiry.frame.anchor)
    )
    fits = links and (not nouns or is_free or inquiry.matcher.is_named(links, clause.category))
    return [Reading(links)] if vague and fits else []


def _of_a_succession(inquiry: Inquiry) -> Iterator[_Timeline]:
    """ "Who came after Ada" names no timeline: it is one in which Ada was a value, and gave way."""
    frame, matcher = inquiry.frame, inquiry.matcher
    words = tuple(tokens(frame.clause))
    clause = Clause(words, len(words), frame.form, frame.category, english.VAGUE_WORDS)
    for link in matcher.graph.links(key for thing in things(frame.anchor) for key in thing.keys):
        held = link.reversed
        timeline = [other for other in matcher.graph.links([held.source]) if other.way == held.way]
        alone = not any(
            concurrent(other.fact, held.fact) for other in timeline if other.target != held.target
        )
        takes_turns = held.given == "subject" or held.fact.relation not in matcher.lexicon.relations
        handed_over = any(other.fact.holds_to == held.fact.holds_from for other in timeline) or any(
            other.fact.holds_from == held.fact.holds_to for other in timeline
        )
        fits = (
            matcher.readings(timeline, clause) if clause.required else takes_turns and (alone or handed_over)
        )
        if fits and frame.join != "while" and matcher.suits(held, frame.form):
            yield _Timeline(Thing((held.source,)), [Reading(timeline)], inquiry.timing)


def _ties(link: Link, scene: Sequence[Thing], graph: Graph) -> list[FactRow]:
    """For each thing of the scene, a fact that tied it to one of a link's ends at the time."""
    found = []
    for thing in scene:
        states = (
            tie for tie in graph.links(thing.keys) if tie.fact.kind == "state" and tie.fact != link.fact
        )
        ties = [tie.fact for tie in states if tie.target in (link.source, link.target)]
        found += [tie for tie in ties if concurrent(tie, link.fact)][:1]
    return found
