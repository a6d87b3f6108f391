"""The date of a fact's start or end, where its evidence gives one."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from graphmem.language.periods import find_phrases
from graphmem.language.sentences import sentences
from graphmem.model.rows import ClaimRow, EpisodeRow, FactRow
from graphmem.model.time import Bound, moment_at
from graphmem.retrieval.asking import english
from graphmem.retrieval.asking.graph import Graph
from graphmem.retrieval.asking.items import Item, Thing, things, tokens
from graphmem.retrieval.asking.kinds import words_for
from graphmem.retrieval.asking.linking import parts
from graphmem.retrieval.asking.matching import Matcher
from graphmem.retrieval.asking.timing import Phase, bound_of
from graphmem.retrieval.question_tokens import Stem, tokenise

_LOGGED = ("has_status", "has_version", "assigned_to", "runs_on", "depends_on", "uses")
"""Changes to a system or a ticket are reported as they are made."""


def date_of(fact: FactRow, side: Phase, matcher: Matcher) -> Bound | None:
    """A fact's start or end, if it is known. "I live here" does not say when she came."""
    instant, precision, offset = bound_of(fact, side)
    if instant is None:
        return None
    bound, graph = Bound(moment_at(instant, offset), precision or "instant"), matcher.graph
    claims = graph.claims([*fact.claims, *fact.ended_by]) if bound.precision == "instant" else []
    if bound.precision != "instant" or any(instant in (claim.start, claim.stop) for claim in claims):
        return bound
    reports = [claim for claim in claims if claim.said == instant]
    if dates := _dates_beside(fact, reports, matcher):
        return dates[0] if len(dates) == 1 else None
    logged = fact.relation in _LOGGED and graph.entity(fact.subject).type != "person"
    if logged and any(claim.kind in ("starts", "ends") for claim in reports):
        return Bound(bound.at.replace(hour=0, minute=0, second=0, microsecond=0), "day")
    return None


def _dates_beside(fact: FactRow, reports: Sequence[ClaimRow], matcher: Matcher) -> list[Bound]:
    """The dates of a change that its episode tells apart: "I live in Ghent now. I arrived in May"."""
    cues = matcher.lexicon.cues(fact.relation, fact.relation_name)
    verbs = english.CHANGES | {cue.words[0] for cue in cues if cue.phase != "holds" and len(cue.words) == 1}
    verbs |= {cue.words[0] for cue in cues if cue.phase == "starts" and cue.words[1:] in (("in",), ("at",))}
    own = parts(f"{fact.subject} {fact.object}")
    return [
        date
        for episode in matcher.graph.episodes({claim.episode for claim in reports})
        for sentence, date in _dated_sentences(episode)
        if _tells_only_of(sentence, verbs - english.LIGHT_VERBS, own, episode)
    ]


def _tells_only_of(sentence: str, verbs: frozenset[Stem], own: set[Stem], episode: EpisodeRow) -> bool:
    """Its first verb is one of these, and up to its date it brings in nothing else."""
    begin = find_phrases(sentence, _said(episode))[0].begin
    words = [token.stem for token in tokenise(sentence[:begin]) if token.has_content]
    rest = [stem for stem in words if stem not in own | english.FILLERS | english.POSTS]
    return len(rest) == 1 and rest[0] in verbs


def date_as_told(items: Sequence[Item], graph: Graph) -> tuple[Bound, EpisodeRow] | None:
    """The date of the one sentence that has all of a clause's names and words, though it gave no fact."""
    named = things(items)
    asked = {token.stem for token in tokens(items) if token.has_content} - english.FILLERS - english.OF_TIME
    asked -= {token.stem for token in tokens(items) if token.lower in english.AUXILIARIES}
    if not (named and asked) or any(token.lower in english.UNREAL for token in tokens(items)):
        return None
    found = {
        date: episode
        for episode in graph.mentioning(named[0].keys)
        for sentence, date in _dated_sentences(episode)
        if _says(sentence, asked, named, episode, graph)
    }
    return next(iter(found.items())) if len(found) == 1 else None


def _says(sentence: str, asked: set[Stem], named: Sequence[Thing], episode: EpisodeRow, graph: Graph) -> bool:
    """The clause's subject is the last thing named before its words: "Ada said Tom retired" is of Tom."""
    stems = [token.stem for token in tokenise(sentence) if token.has_content or token.lower == "i"]
    names = [_names(thing, episode, graph) for thing in named]
    if not asked <= set(stems) or any(own.isdisjoint(stems) for own in names):
        return False
    before = [stem for stem in stems[: min(map(stems.index, asked))] if stem not in english.FILLERS]
    return bool(before) and before[-1] in names[0]


def _names(thing: Thing, episode: EpisodeRow, graph: Graph) -> set[Stem]:
    entities = graph.entities(thing.keys).values()
    speaks = any(entity.name == episode.speaker for entity in entities)
    words = [*(word for entity in entities for word in (*words_for(entity), entity.key)), *["I"] * speaks]
    return {token.stem for token in tokenise(" ".join(words))}


def _dated_sentences(episode: EpisodeRow) -> Iterator[tuple[str, Bound]]:
    """The plain statements of an episode that have one date, which was past."""
    for begin, end in sentences(episode.text):
        sentence = episode.text[begin:end]
        words = {token.lower for token in tokenise(sentence)}
        if words & english.HEDGES or any(word.endswith("n't") for word in words):
            continue
        phrases = find_phrases(sentence, _said(episode), "past")
        if len(phrases) == 1 and phrases[0].shape == "point":
            date = phrases[0].first
            if date and date.at <= _said(episode) and find_phrases(sentence, _said(episode)) == phrases:
                yield sentence, date


def _said(episode: EpisodeRow) -> datetime:
    return moment_at(episode.said, episode.offset)
