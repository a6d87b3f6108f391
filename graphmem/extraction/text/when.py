"""Read a clause's time phrases, and sort them by what they bound."""

from datetime import datetime
from typing import NamedTuple

from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.items import Time
from graphmem.extraction.text.words import Sentence
from graphmem.language.periods import Phrase, Tense, find_phrases
from graphmem.model.time import Bound

_OPENING = frozenset({"since", "from", "as_of", "effective", "starting", "beginning"})
_CLOSING = frozenset({"until", "till"})


class When(NamedTuple):
    """What a clause's time phrases say."""

    point: Bound | None = None
    start: Bound | None = None
    end: Bound | None = None
    lasting: Bound | None = None
    """Where a duration would start if it ran until now."""
    earlier: Bound | None = None
    """It was before this."""


def read_time(time: Time, sentence: Sentence, at: datetime, tense: Tense) -> Phrase | None:
    """A time phrase as a tense reads it: "on Monday" may be the last one or the next."""
    word = time.word
    if word.phrase is None or not word.phrase.relative:
        return word.phrase
    begin, end = word.begin - sentence.begin, word.end - sentence.begin
    found = [each for each in find_phrases(sentence.text, at, tense) if each.begin < end and begin < each.end]
    if not found and word.phrase.shape == "point":
        found = find_phrases(f"on {word.text}", at, tense)
    return found[0] if found else word.phrase


def when_of(clause: Clause, at: datetime, tense: Tense, skip: Time | None = None) -> When:
    """The times of a clause. `skip` is one that is its object, as in "is due on Friday"."""
    when = When()
    for time in reversed(_times(clause, skip)):
        if phrase := read_time(time, clause.sentence, at, _tense(time, clause, tense)):
            when = with_phrase(when, phrase, time.key)
    if when.start and when.end and when.end.until <= when.start.at:
        return when._replace(end=None)
    return when


def _times(clause: Clause, skip: Time | None) -> list[Time]:
    """Its own, or else those of the clause before: "last month she left Lipa and joined Norvik"."""
    times = [time for time in clause.times if time is not skip]
    verb, host = clause.verb, clause.follows
    if not times and host and verb.infinitive and verb.tense == "future":
        return host.times  # "She is leaving in June to join Norvik."
    while not times and host and host.verb.tense == verb.tense:
        times, host = [time for time in host.times if _carries_over(time, clause)], host.follows
    return times


def _carries_over(time: Time, clause: Clause) -> bool:
    phrase = time.word.phrase
    if clause.verb.tense == "past":
        return clause.verb.progressive or (phrase is not None and phrase.shape == "point")
    # "Starting Monday, she comes off Orchid and joins Banyan."
    return time.fronted


def _tense(time: Time, clause: Clause, tense: Tense) -> Tense:
    """The tense that a phrase's own preposition gives it, else the clause's."""
    opener, verb = time.key or time.word.key.partition(" ")[0], clause.verb
    if opener == "since":
        return "past"
    if opener in _CLOSING and verb.tense != "past":
        return "future"
    if (time.key in _OPENING or opener == "starting") and verb.tense == "present" and not verb.perfect:
        return "present" if time.key == "as_of" else "future"
    return tense


def with_phrase(when: When, phrase: Phrase, preposition: str) -> When:
    if phrase.shape == "duration":
        return when._replace(lasting=phrase.first)
    if phrase.shape == "range":
        return when._replace(start=phrase.first, end=phrase.last)
    if phrase.shape == "before" or preposition == "before":
        return when._replace(earlier=phrase.first or phrase.last)
    if phrase.shape == "until" or preposition in _CLOSING:
        return when._replace(end=phrase.last or phrase.first)
    if phrase.shape in ("since", "after") or preposition in _OPENING:
        return when._replace(start=phrase.first)
    return when if preposition in ("for", "to") else when._replace(point=phrase.first)
