"""Readings that fit a wording and change nothing that lasts: an outing, a loan, a trial copy."""

import re
from datetime import datetime, timedelta
from itertools import pairwise

from graphmem.extraction.text import english
from graphmem.extraction.text.cast import Cast
from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.fitting import Reading
from graphmem.extraction.text.items import Item, Nominal, Time
from graphmem.extraction.text.lexicon import DATE, PERSON, PET, Lexicon
from graphmem.extraction.text.matching import LASTING
from graphmem.extraction.text.nouns import is_other_sort
from graphmem.extraction.text.timing import Timing

_STAY = timedelta(days=10)
_SHORT_WHILE = re.compile(
    r"(?:for )?(?:(?:a|an|the|some|one|two|three|four|five|ten|twenty|\d+) )?(?:whole |long )?"
    r"(?:minute|hour|morning|afternoon|evening|night|day|weekend|week|fortnight)s?"
)
_LONG_AGO = re.compile(
    r"\bwhen \w+ (?:was|were) (?:a |in |at )?(?:\d\d?|\w+teen|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|twenty|young|younger|little|kid|child|baby|teenager|student|school|college|university)s?\b"
    r"|\bas a (?:kid|child|baby|teenager)\b"
    r"|\b(?:years|ages|decades|long) ago\b|\b(?:out of|after) (?:school|college|university)\b|\bstarted out\b"
)
_HOUR = re.compile(r"\d\d?(?:[:.]\d\d)? ?[ap]m|\d\d?:\d\d|five|six|seven|eight|nine|ten|dawn|noon|midnight")


def is_fleeting(reading: Reading, timing: Timing, clause: Clause, cast: Cast, at: datetime) -> bool:
    """Whether the rest of its clause shows that a reading tells of no lasting state."""
    relation, kind, lexicon = reading.relation, reading.match.wording.kind, cast.lexicon
    if relation.object_type == DATE or kind == "cancels":
        return False
    noun = reading.match.view.description
    if noun and is_other_sort(noun) and noun.words[-2].key not in reading.match.wording.words:
        return True
    spare = [
        (link.key, item)
        for link, item in pairwise(clause.tail)
        if link.kind == "prep" and isinstance(item, Nominal) and item not in reading.match.fillers.values()
    ]
    if (kind == "ends" or (relation.subject_type == PERSON and relation.single)) and _is_errand(spare):
        return True
    if timing == Timing("starts") and _is_recollection(reading, clause, cast):
        return True
    if kind == "ends":
        return (
            _is_brief(clause, spare) or _is_outing(reading, clause, spare, lexicon) or _ends_another(reading)
        )
    if not relation.single or relation.object_type == PERSON:
        return False
    so_far = (
        clause.verb.perfect or clause.verbless or clause.verb.tense == "past"
    )  # "I have been at Lipa for a week"
    brief = (kind == "starts" or not so_far) and _is_brief(clause, spare)
    return brief or _is_stay(reading, timing, lexicon, at) or _is_stand_in(reading, clause)


def _text(item: Item) -> str:
    if isinstance(item, Nominal):
        return " ".join(filter(None, (item.det, *(word.key for word in item.words))))
    return item.word.key if isinstance(item, Time) else item.key


def _is_brief(clause: Clause, spare: list[tuple[str, Nominal]]) -> bool:
    """ "We lost Miso for an afternoon"."""
    lengths: list[Item] = [item for link, item in spare if link == "for"]
    lengths += [time for time in clause.times if time.key == "for" or time.word.key.startswith("for ")]
    return any(_SHORT_WHILE.fullmatch(_text(item)) for item in lengths)


def _is_errand(spare: list[tuple[str, Nominal]]) -> bool:
    """ "I am in Oslo now for a conference" and "I am seeing Tom for lunch"."""
    return any(
        (link == "for" and item.key in english.ERRANDS)
        or (link == "on" and item.key in ("way", "holiday", "vacation", "business"))
        for link, item in spare
    )


def _is_recollection(reading: Reading, clause: Clause, cast: Cast) -> bool:
    """ "We moved to Leeds when I was ten" has no date, and must not displace today's home."""
    if not reading.relation.single or clause.verb.tense != "past":
        return False
    long_ago = _LONG_AGO.search(" ".join(word.key for word in clause.sentence.words))
    return bool(long_ago and cast.current(reading.things["subject"][0], reading.relation.name))


def _is_stay(reading: Reading, timing: Timing, lexicon: Lexicon, at: datetime) -> bool:
    """ "I have been in Oslo since Monday" tells of no home, and five days at a fair of no job."""
    placed = reading.relation.object_type == lexicon.by_label.get("GPE")
    if LASTING not in reading.match.wording.words or timing.valid_from is None:
        return False
    end = timing.valid_to.until if timing.valid_to else at if placed else None
    return end is not None and end - timing.valid_from.at < _STAY


def _is_outing(reading: Reading, clause: Clause, spare: list[tuple[str, Nominal]], lexicon: Lexicon) -> bool:
    """ "We left Oslo at five" is a journey, and "Tom left me at the station" no break-up."""
    somewhere = any(
        link in ("at", "outside") and item.det == "the" and item.key not in english.DULL_NOUNS
        for link, item in spare
    )
    if clause.verb.key != "leave":
        return clause.verb.key == "drop" and somewhere and reading.relation.subject_type == PERSON
    if any(
        isinstance(first, Nominal) and isinstance(second, Nominal) and second.key in english.LEAVINGS
        for first, second in pairwise(clause.tail)
    ):
        return True
    if not {"early", "late"}.isdisjoint(word for item in clause.tail for word in _text(item).split()[:1]):
        starts = (time.word.phrase.first for time in clause.times if time.word.phrase)
        return all(start.precision in ("day", "instant") for start in starts if start)
    if reading.relation.object_type in (PERSON, PET):
        return somewhere
    hours: list[Item] = [*(item for link, item in spare if link == "at"), *clause.times]
    from_a_place = reading.relation.object_type == lexicon.by_label.get("GPE")
    return from_a_place and any(_HOUR.fullmatch(_text(item).removeprefix("at ")) for item in hours)


def _ends_another(reading: Reading) -> bool:
    """ "My last day in Oslo" ends no job, and "I dropped out of the race" no studies."""
    match = reading.match
    links = ("of", "in", "on") if match.view.description else ("of",)
    return "object" not in reading.things and any(
        link.key in links and isinstance(item, Nominal) and item.key not in english.WORKPLACES
        for link, item in pairwise(match.view.tail)
        if item not in match.used
    )


def _is_stand_in(reading: Reading, clause: Clause) -> bool:
    """What holds of "the staging copy" or "a rental car" does not hold of the real one."""
    words = clause.sentence.words
    nominals = [
        item
        for link, item in pairwise((clause.verb, clause.subject, *clause.about, *clause.tail))
        if isinstance(item, Nominal) and link.key not in ("after", "before", "by", "with", "from")
    ]
    keys = {word.key for nominal in nominals for each in nominal.members for word in each.words}
    keys |= clause.adverbs
    if clause.verbless:
        keys |= {word.key for word in words}  # "billing-api | staging | v2"
    elif words[1:] and words[1].key == ":":
        keys.add(words[0].key)
    if not keys.isdisjoint(english.THE_REAL_ONE):
        return False
    if reading.relation.subject_type == PERSON:
        return not keys.isdisjoint(english.BORROWED)
    return reading.relation.subject_type is not None and not keys.isdisjoint(english.REHEARSALS)
