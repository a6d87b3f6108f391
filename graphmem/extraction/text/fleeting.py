"""Readings that fit a wording and change nothing that lasts: an outing, a loan, a trial copy."""

import re
from itertools import pairwise

from graphmem.extraction.text import english
from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.fitting import Reading
from graphmem.extraction.text.items import Item, Nominal, Time
from graphmem.extraction.text.lexicon import DATE, PERSON, PET, Lexicon

_SHORT_WHILE = re.compile(
    r"(?:for )?(?:(?:a|an|the|some|one|two|three|four|five|ten|twenty|\d+) )?(?:whole |long )?"
    r"(?:minute|hour|morning|afternoon|evening|night|day|weekend|week|fortnight)s?"
)
_HOUR = re.compile(r"\d\d?(?:[:.]\d\d)? ?[ap]m|\d\d?:\d\d|five|six|seven|eight|nine|ten|dawn|noon|midnight")


def is_fleeting(reading: Reading, clause: Clause, lexicon: Lexicon) -> bool:
    """Whether the rest of its clause shows that a reading tells of no lasting state."""
    relation, kind = reading.relation, reading.match.wording.kind
    if relation.object_type == DATE or kind == "cancels":
        return False
    spare = [
        (link.key, item)
        for link, item in pairwise(clause.tail)
        if link.kind == "prep" and isinstance(item, Nominal) and item not in reading.match.fillers.values()
    ]
    if kind == "ends":
        return _is_brief(clause, spare) or _is_outing(reading, clause, spare, lexicon)
    if not relation.single or relation.object_type == PERSON:
        return False
    return (kind == "starts" and _is_brief(clause, spare)) or _is_stand_in(reading, clause)


def _text(item: Item) -> str:
    if isinstance(item, Nominal):
        return " ".join(filter(None, (item.det, *(word.key for word in item.words))))
    return item.word.key if isinstance(item, Time) else item.key


def _is_brief(clause: Clause, spare: list[tuple[str, Nominal]]) -> bool:
    """ "We lost Miso for an afternoon"."""
    lengths: list[Item] = [item for link, item in spare if link == "for"]
    lengths += [time for time in clause.times if time.key == "for" or time.word.key.startswith("for ")]
    return any(_SHORT_WHILE.fullmatch(_text(item)) for item in lengths)


def _is_outing(reading: Reading, clause: Clause, spare: list[tuple[str, Nominal]], lexicon: Lexicon) -> bool:
    """ "We left Oslo at five" is a journey, and "Tom left me at the station" no break-up."""
    if clause.verb.key != "leave":
        return False
    if reading.relation.object_type in (PERSON, PET):
        return any(
            link in ("at", "outside") and item.det == "the" and item.key not in english.DULL_NOUNS
            for link, item in spare
        )
    hours: list[Item] = [*(item for link, item in spare if link == "at"), *clause.times]
    from_a_place = reading.relation.object_type == lexicon.by_label.get("GPE")
    return from_a_place and any(_HOUR.fullmatch(_text(item).removeprefix("at ")) for item in hours)


def _is_stand_in(reading: Reading, clause: Clause) -> bool:
    """What holds of "the staging copy" or "a rental car" does not hold of the real one."""
    words = clause.sentence.words
    nominals = [
        item
        for link, item in pairwise((clause.verb, clause.subject, *clause.about, *clause.tail))
        if isinstance(item, Nominal) and link.key not in ("after", "before", "by", "with", "from")
    ]
    keys = {word.key for nominal in nominals for each in nominal.members for word in each.words}
    if clause.verbless:
        keys |= {word.key for word in words}  # "billing-api | staging | v2"
    elif words[1:] and words[1].key == ":":
        keys.add(words[0].key)
    if not keys.isdisjoint(english.THE_REAL_ONE):
        return False
    if reading.relation.subject_type == PERSON:
        return not keys.isdisjoint(english.BORROWED)
    return reading.relation.subject_type is not None and not keys.isdisjoint(english.REHEARSALS)
