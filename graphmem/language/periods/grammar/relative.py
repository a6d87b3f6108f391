"""Times that are named from where the speaker stands: "yesterday", "last March", "the following year"."""

from datetime import datetime, timedelta
from functools import partial

from graphmem.language.periods.chart import Rules
from graphmem.language.periods.grammar.dates import day_of_week, day_of_year, month_of_year
from graphmem.language.periods.stretch import (
    DAY,
    SECONDS,
    Stretch,
    floor,
    midnight,
    shift,
    spanning,
    weekday_from,
    whole,
)
from graphmem.language.periods.when import Anchor, When

rules = Rules()

STEPS = {"this": 0, "last": -1, "past": -1, "previous": -1, "next": 1, "coming": 1, "following": 1}

# Further off than this, "this January" is the one across the new year.
_THIS_YEAR = timedelta(days=270)


def stepped(unit: str, step: int, anchor: Anchor = "now") -> When:
    """The current unit, or one that is `step` units on."""
    return When(lambda moment: whole(moment, unit, step), unit, anchor)


@rules.add("WHEN", "NAMED_DAY")
def _named_day(step: int) -> When:
    return stepped("day", step)


rules.add("WHEN", "last night|evening")(partial(stepped, "day", -1))
rules.add("WHEN", "this morning|afternoon|evening")(partial(stepped, "day", 0))
rules.add("WHEN", "the? next|following morning|evening")(partial(stepped, "day", 1, "story or now"))
rules.add("WHEN", "that same? morning|afternoon|evening|night")(partial(stepped, "day", 0, "story"))


@rules.add("SHIFT", "this SHIFT")
def _this_coming(which: str) -> str | None:
    return which if which in ("past", "coming", "last", "next") else None


@rules.add("UNIT", "calendar|fiscal|financial|business|work|working|school|academic UNIT")
def _qualified_unit(unit: str) -> str | None:
    return unit if unit != "day" else None


@rules.add("UNIT", "business|work|working day|days")
def _workday() -> str:
    return "workday"


@rules.add("WHEN", "SHIFT UNIT")
def _shifted_unit(which: str, unit: str) -> When | None:
    if unit in SECONDS or (unit in ("day", "workday") and which in ("last", "past")):
        return None
    if which == "past" and unit in ("week", "month", "year", "fortnight"):
        return None  # The seven days up to now are a length.
    if (which, unit) == ("coming", "weekend"):
        return When(lambda now: whole(weekday_from(now, 5, 1).start, unit), unit)
    by_story = which in ("previous", "following") or (which, unit) == ("next", "day")
    return stepped(unit, STEPS[which], "story or now" if by_story else "now")


@rules.add("WHEN", "the SHIFT UNIT")
def _the_shifted_unit(which: str, unit: str) -> When | None:
    if which == "last" and unit in ("week", "month", "year", "fortnight"):
        return None
    when = _shifted_unit(which, unit)
    return when and (when._replace(anchor="story or now") if which == "next" else when)


@rules.add("WHEN", "that same? UNIT", "the? same UNIT")
def _same_unit(unit: str) -> When | None:
    return None if unit in SECONDS else stepped(unit, 0, "story")


@rules.add("WHEN", "the UNIT DIRECTION")
def _unit_before_that(unit: str, direction: int) -> When | None:
    return None if unit in SECONDS else stepped(unit, direction, "story or now")._replace(doubt="unit")


@rules.add("WHEN", "the? UNIT DIRECTION SHIFT")
def _unit_after_next(unit: str, direction: int, which: str) -> When | None:
    return stepped(unit, 2 * direction) if STEPS[which] == direction and unit not in SECONDS else None


@rules.add("WHEN", "the UNIT")
def _the_unit(unit: str) -> When | None:
    if unit == "weekend":
        return When(lambda moment: whole(moment, unit), unit, cycle="week")
    if unit in ("week", "month", "year"):
        return When(lambda moment: whole(moment, unit), unit, cycle=unit, doubt="unit")
    return stepped(unit, 0)._replace(doubt="unit") if unit in ("quarter", "decade") else None


@rules.add("WHEN", "the? SHIFT WEEKDAY")
def _shifted_weekday(which: str, weekday: int) -> When:
    def find(now: datetime) -> Stretch:
        if which == "coming":
            return weekday_from(now, weekday, 1)
        if which in ("last", "past"):
            # The day before is "yesterday", so "last Monday" on a Tuesday is eight days back.
            return weekday_from(now - DAY * (which == "last"), weekday, -1)
        return day_of_week(weekday).find(shift(now, STEPS[which], "week"))

    if which == "this":
        return day_of_week(weekday)._replace(near=True)
    return When(find, "day", "story or now" if which in ("previous", "following") else "now")


@rules.add("WHEN", "the? SHIFT WHEN")
def _shifted_in_year(which: str, when: When) -> When | None:
    if when.cycle != "year" or when.doubt == "unit":
        return None

    def find(now: datetime) -> Stretch:
        if STEPS[which]:
            return when.following(now) if STEPS[which] > 0 else when.previous(now)
        found = when.find(now)
        return found if abs(found.start - now) < _THIS_YEAR else when.nearest(now)

    return When(find, when.unit, "story or now" if which in ("previous", "following") else "now")


@rules.add("WHEN", "SHIFT WEEKDAY ,? WHEN")
def _shifted_weekday_and_date(_: str, __: int, date: When) -> When | None:
    return date._replace(doubt=None) if date.is_date else None


@rules.add("WHEN", "that same? WHEN")
def _that_season(when: When) -> When | None:
    if when.cycle != "year" or when.unit not in ("season", "month"):
        return None
    return When(when.find, when.unit, "story")


@rules.add("WHEN", "this time|day SHIFT UNIT")
def _this_time(which: str, unit: str) -> When:
    return When(lambda now: whole(shift(now, STEPS[which], unit), "day"), "day")


@rules.add("WHEN", "UNIT_TO_DATE", "the|this? UNIT -? to -? date", "so far this UNIT", "this UNIT so far")
def _to_date(unit: str) -> When:
    return When(lambda now: spanning(floor(now, unit), midnight(now) + DAY, "day", "range"), "days")


@rules.add("WHEN", "the? rest|remainder of the|this|my? current? UNIT")
def _rest_of(unit: str) -> When:
    return When(lambda now: spanning(midnight(now), whole(now, unit).end, "day", "range"), "days")


@rules.add("WHEN", "the new year")
def _new_year() -> When:
    return month_of_year(1)._replace(doubt="season")


@rules.add("WHEN", "new year")
def _turn_of_the_year() -> When:
    return day_of_year(1, 1)._replace(doubt="season")


@rules.add("WHEN", "end of day|business", "close of business|play", "cob")
def _end_of_day() -> When:
    return stepped("day", 0)._replace(doubt="season")


@rules.add("WHEN", "NUMBER WEEKDAYS ago")
def _weekdays_ago(count: int, weekday: int) -> When:
    return When(lambda now: weekday_from(shift(now, 1 - count, "week"), weekday, -1), "day")


@rules.add("WHEN", "NUMBER WEEKDAYS from now|today")
def _weekdays_ahead(count: int, weekday: int) -> When:
    return When(lambda now: weekday_from(shift(now, count - 1, "week"), weekday, 1), "day")
