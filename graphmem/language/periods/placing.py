"""Placing a phrase on the calendar, given the words around it and when it was said."""

import re
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from graphmem.language.periods import cues
from graphmem.language.periods.context import Site, is_change_of_date
from graphmem.language.periods.grammar.lengths import Length
from graphmem.language.periods.phrase import Phrase, Shape, Tense
from graphmem.language.periods.stretch import PRECISIONS, Stretch, floor
from graphmem.language.periods.tense import guess_tense
from graphmem.language.periods.when import When
from graphmem.language.periods.words import MONTHS
from graphmem.model.time import Bound

# "The next day" looks back this many characters for the time that it follows.
_STORY_REACH = 400
# A text that has just named a time this many years back is telling history.
_LONG_AGO = 15
_SAME_BREATH = re.compile(r",? (?:and|then) [^.!?;\n]{0,60}")


class Speech(NamedTuple):
    """When a text was said, the tense if the caller knows it, and the phrase that was found last."""

    at: datetime
    tense: Tense | None
    previous: Phrase | None

    @property
    def now(self) -> datetime:
        """The speaker's wall clock."""
        return self.at.replace(tzinfo=None)

    def zoned(self, moment: datetime, offset: timedelta | None = None) -> datetime:
        """A time on the speaker's clock, or on one `offset` from UTC, in the speaker's offset."""
        if not datetime.min.year < moment.year < datetime.max.year:
            raise OverflowError("too near the end of the calendar to convert between zones")
        zone = timezone(self.at.utcoffset() or timedelta())
        if offset is None:
            return moment.replace(tzinfo=zone)
        return moment.replace(tzinfo=timezone(offset)).astimezone(zone)


def place(site: Site, meaning: When | Length, speech: Speech) -> Phrase:
    """The phrase at a site. Raises one of `IMPOSSIBLE` if it names no time that can be known and held."""
    if isinstance(meaning, Length):
        return _duration(site, meaning, speech)
    wide, shape = _with_lead(site, speech)
    lead = site.tokens[wide.start].word if wide.start < site.start else ""
    found = _locate(site, meaning, speech, lead)
    if found.shape == "point":
        extent = _extent(found, shape)
    else:
        wide, shape, extent = _range(site, wide, shape, found, speech)
    first, last = (
        Bound(speech.zoned(bound.at, meaning.offset), bound.precision) for bound in (found.first, found.last)
    )
    start, end = (side and speech.zoned(side, meaning.offset) for side in extent)
    return Phrase(
        *_quoted(wide),
        shape,
        {"until": None, "before": None, "after": last}.get(shape, first),
        {"since": None, "after": None, "before": first}.get(shape, last),
        relative=meaning.anchor != "calendar",
        extent=(start, end),
    )


def _quoted(site: Site) -> tuple[str, int, int]:
    begin, end = site.tokens[site.start].begin, site.tokens[site.stop - 1].end
    return site.text[begin:end], begin, end


def _duration(site: Site, length: Length, speech: Speech) -> Phrase:
    precision = PRECISIONS["year" if length.unit in ("decade", "century") else length.unit]
    start = speech.zoned(floor(length.moved(speech.now, -1), precision))
    return Phrase(*_quoted(site), "duration", Bound(start, precision), None, length.delta, relative=True)


def _with_lead(site: Site, speech: Speech) -> tuple[Site, Shape]:
    """The site with the words that open one side of it ("since", "or later"), and which side that is."""
    taken = speech.previous.end if speech.previous else 0
    for size in range(min(3, site.start), 0, -1):
        lead = tuple(site.before(distance) for distance in range(size, 0, -1))
        if lead in cues.LEADS and site.tokens[site.start - size].begin >= taken:
            if lead == ("from",) and (site.before(2) in cues.DATED_THINGS or is_change_of_date(site)):
                return site._replace(start=site.start - 1), "point"
            return site._replace(start=site.start - size), cues.LEADS[lead]
    for size in (3, 2, 1):
        trail = tuple(site.after(distance) for distance in range(1, size + 1))
        if trail in cues.TRAILS and (size == 1 or site.token(site.stop + size).kind == "mark"):
            return site._replace(stop=site.stop + size), cues.TRAILS[trail]
    return site, "point"


def _extent(found: Stretch, shape: Shape) -> tuple[datetime | None, datetime | None]:
    sides: dict[Shape, tuple[datetime | None, datetime | None]] = {
        "since": (found.opening, None),
        "after": (found.edge or found.end, None),
        "until": (None, found.closing),
        "before": (None, found.opening),
    }
    return sides.get(shape, (found.start, found.end))


def _range(
    site: Site, wide: Site, shape: Shape, found: Stretch, speech: Speech
) -> tuple[Site, Shape, tuple[datetime | None, datetime | None]]:
    if shape in ("before", "after", "until"):
        return wide, shape, _extent(found._replace(edge=found.end) if shape == "until" else found, shape)
    up_to_now = found.start < speech.now < found.end and not {"past", "last"}.isdisjoint(site.words)
    if up_to_now and site.before() == "for":
        # What has been so "for the past year" still is.
        return site._replace(start=site.start - 1), "since", (found.start, found.end)
    return wide, found.shape, (found.start, found.end)


def _locate(site: Site, when: When, speech: Speech, lead: str) -> Stretch:
    if when.anchor == "calendar" or (when.anchor == "now" and when.cycle is None):
        return when.find(speech.now)
    tense = _tense(site, speech, lead)
    if when.anchor in ("story", "story or now"):
        told = _story_time(site, when, speech, tense)
        if told is not None:
            return told
    if when.cycle == "year" and tense == "past" and (start := _history_time(site, speech)):
        return when.find(start)
    if when.cycle == "month" and (named := _month_at_hand(site, speech)):
        return when.earliest(named)
    found = when.place(speech.now, tense)
    if when.anchor != "now" and tense == "past" and found.end > speech.now:
        raise ValueError("it counts from a time that the text does not give")
    if tense == "past" and found.start <= speech.now < found.first.at:
        bound = Bound(found.start, found.first.precision)
        return found._replace(first=bound, last=bound)
    return found


def _tense(site: Site, speech: Speech, lead: str) -> Tense | None:
    if lead in ("since", "ever"):
        return "past"
    if site.before() in ("to", "for", "until") and site.follows(cues.PLANNING, 12):
        return "future"
    tense = speech.tense or guess_tense(site)
    if (lead, tense) in (("as", "present"), ("by", "past")) or (lead == "from" and is_change_of_date(site)):
        return None
    if tense in (None, "present") and lead in cues.FORWARD_LEADS:
        return "future"
    return tense


def _story_time(site: Site, when: When, speech: Speech, tense: Tense | None) -> Stretch | None:
    """A time that counts from the phrase before it, or None if it counts from now."""
    previous = speech.previous
    bound = previous and previous.shape != "duration" and (previous.last or previous.first)
    near = previous is not None and site.tokens[site.start].begin - previous.end < _STORY_REACH
    if not (bound and near) or (when.anchor == "story or now" and tense != "past" and "next" in site.words):
        if when.anchor == "story" or (when.unit == "count" and tense != "future"):
            raise ValueError("it counts from a time that the text does not give")
        return None
    if site.listed and site.before() == "or":
        return None
    found = when.find(bound.at.replace(tzinfo=None))
    if bound.precision in ("instant", "day"):
        return found
    # "In 2019 ... the next day" is no day that the text gives.
    if found.first.until - found.first.at < (bound.until - bound.at) * 0.9:
        raise ValueError("it is finer than the time that it counts from")
    return found._replace(start=found.first.at, end=found.last.until)


def _month_at_hand(site: Site, speech: Speech) -> datetime | None:
    """The day that a sentence has just named with its month: "I move on 1 July and start on the 15th"."""
    previous = speech.previous
    if (
        previous is None
        or previous.shape != "point"
        or not previous.first
        or previous.first.precision != "day"
    ):
        return None
    between = site.text[previous.end : site.tokens[site.start].begin]
    named = not MONTHS.keys().isdisjoint(re.findall(r"[a-z]+", previous.text.lower()))
    return previous.first.at.replace(tzinfo=None) if named and _SAME_BREATH.fullmatch(between) else None


def _history_time(site: Site, speech: Speech) -> datetime | None:
    """The time long ago that a text is telling of, which gives "on 27 July" its year."""
    previous = speech.previous
    if previous is None or previous.shape != "point" or previous.first is None:
        return None
    begin = site.tokens[site.start].begin
    if previous.first.at.year > speech.now.year - _LONG_AGO or begin - previous.end > _STORY_REACH:
        return None
    # A birth or a founding is background to today's news, and people tell their own lives out of order.
    passage = site.text[max(previous.begin - 30, 0) : begin].lower()
    if previous.first.precision == "decade" or not cues.ASIDES.isdisjoint(re.findall(r"\w+", passage)):
        return None
    return previous.first.at.replace(tzinfo=None)
