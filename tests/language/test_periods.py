"""What each kind of phrase means."""

from datetime import UTC, date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from dateutil.relativedelta import relativedelta

from graphmem.language.periods import find_periods, find_phrases
from graphmem.model.errors import GraphmemError

WEDNESDAY = datetime(2024, 6, 12, 10, tzinfo=timezone(timedelta(hours=2)))


def days(period):
    """A period as "start/end", or as its day if it is just one."""
    start, end = (side.date().isoformat() if side else "" for side in (period.start, period.end))
    return start if start and end and period.end - period.start == timedelta(1) else f"{start}/{end}"


def read(text, at=WEDNESDAY):
    return " ".join(map(days, find_periods(text, at)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("signed 2021-03-09", "2021-03-09"),
        ("signed 9 March 2021", "2021-03-09"),
        ("signed Tuesday, March 9th, 2021", "2021-03-09"),
        ("signed on March 9 , 2021 .", "2021-03-09"),
        ("signed Mar. 9, '21", "2021-03-09"),
        ("signed the ninth of march twenty twenty-one", "2021-03-09"),
        ("signed 09-Mar-21", "2021-03-09"),
        ("signed 09MAR2021", "2021-03-09"),
        ("see dump_20210309.sql", "2021-03-09"),
        ("crowned on 25 December 800.", "0800-12-25"),
        ("signed in Mar, 2021", "2021-03-01/2021-04-01"),
        ("signed in 2021-03", "2021-03-01/2021-04-01"),
        ("signed in 03/2021", "2021-03-01/2021-04-01"),
        ("built in 1348", "1348-01-01/1349-01-01"),
        ("sacked in AD 410", "0410-01-01/0411-01-01"),
        ("in 1987 and 1991", "1987-01-01/1988-01-01 1991-01-01/1992-01-01"),
        ("best albums 2019", "2019-01-01/2020-01-01"),
        ("the 2008 crash", "2008-01-01/2009-01-01"),
        ("in the 1960s", "1960-01-01/1970-01-01"),
        ("in the '80s", "1980-01-01/1990-01-01"),
        ("in the 18th century", "1700-01-01/1800-01-01"),
        ("in the summer of 2022", "2022-06-01/2022-09-01"),
        ("in winter 2022", "2022-12-01/2023-03-01"),
        ("revenue for Q3 2023", "2023-07-01/2023-10-01"),
        ("the second half of 2023", "2023-07-01/2024-01-01"),
        ("2023-W10", "2023-03-06/2023-03-13"),
        ("at Christmas 2022", "2022-12-25"),
        ("on Good Friday 2023", "2023-04-07"),
        ("Thanksgiving of last year", "2023-11-23"),
        ("over Labor Day weekend 2023", "2023-09-02/2023-09-05"),
    ],
)
def test_the_calendar_is_read(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("paid 3/4/2021", "2021-03-04"),
        ("paid 3-4-2021", "2021-03-04"),
        ("paid 3.4.2021", "2021-04-03"),
        ("paid 23/4/21", "2021-04-23"),
        ("paid 3/4/98", "1998-03-04"),
        ("paid on Saturday 3/4/2021", "2021-04-03"),
        ("billed 28/3/2021, paid 3/4/2021", "2021-03-28 2021-04-03"),
        ("paid on 3/4", "2024-03-04"),
        ("paid 13/13/2021", ""),
    ],
)
def test_figures_put_the_month_first_unless_the_text_shows_otherwise(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("last night", "2024-06-11"),
        ("this morning", "2024-06-12"),
        ("the day before yesterday", "2024-06-10"),
        ("last friday", "2024-06-07"),
        ("last Monday", "2024-06-10"),
        ("last Tuesday", "2024-06-04"),
        ("next Friday", "2024-06-21"),
        ("this coming Friday", "2024-06-14"),
        ("Thursday next week", "2024-06-20"),
        ("a week on Friday", "2024-06-21"),
        ("two Sundays ago", "2024-06-02"),
        ("last week", "2024-06-03/2024-06-10"),
        ("the week after next", "2024-06-24/2024-07-01"),
        ("last weekend", "2024-06-08/2024-06-10"),
        ("the coming weekend", "2024-06-15/2024-06-17"),
        ("see you Sat", "2024-06-15"),
        ("last March", "2024-03-01/2024-04-01"),
        ("last June", "2023-06-01/2023-07-01"),
        ("next June", "2025-06-01/2025-07-01"),
        ("March last year", "2023-03-01/2023-04-01"),
        ("last winter", "2023-12-01/2024-03-01"),
        ("last quarter", "2024-01-01/2024-04-01"),
        ("the 3rd of last month", "2024-05-03"),
        ("two weeks ago", "2024-05-29"),
        ("a couple of weeks ago", "2024-05-27/2024-06-03"),
        ("about three years ago", "2021-01-01/2022-01-01"),
        ("a year and a half ago", "2022-12-01/2023-01-01"),
        ("ships in 3 business days", "2024-06-17"),
        ("ten days after 25 May 2020", "2020-06-04"),
        ("the Friday before 15 July 2023", "2023-07-14"),
        ("the week before 10 May 2023", "2023-05-03/2023-05-10"),
        ("in the past three months", "2024-03-12/2024-06-13"),
        ("in the last year", "2023-06-12/2024-06-13"),
        ("the next 3 days", "2024-06-13/2024-06-16"),
        ("within a week", "2024-06-12/2024-06-20"),
        ("year to date", "2024-01-01/2024-06-13"),
        ("the rest of the month", "2024-06-12/2024-07-01"),
    ],
)
def test_relative_phrases_count_from_when_they_were_said(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("early 2020", "2020-01-01/2020-05-01"),
        ("mid-June", "2024-06-10/2024-06-21"),
        ("the end of March 2021", "2021-03-16/2021-04-01"),
        ("the late 1990s", "1996-01-01/2000-01-01"),
        ("early next week", "2024-06-17/2024-06-20"),
        ("earlier this month", "2024-06-01/2024-06-13"),
        ("the second week of November 2023", "2023-11-06/2023-11-13"),
        ("the last Friday of May 2023", "2023-05-26"),
        ("the last day of February 2020", "2020-02-29"),
        ("the week of 5 June", "2024-06-03/2024-06-10"),
    ],
)
def test_parts_of_periods(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from 2015 to 2019", "2015-01-01/2019-01-01"),
        ("from 2010 to 2010", "2010-01-01/2011-01-01"),
        ("between 1702 and 1714", "1702-01-01/1714-01-01"),
        ("the mayor (1931-1938)", "1931-01-01/1938-01-01"),
        ("the 1998–99 squad", "1998-01-01/1999-01-01"),
        ("the 2011-12 season", "2011-01-01/2012-01-01"),
        ("from Feb, 2003 to Oct, 2009", "2003-02-01/2009-10-01"),
        ("from November to February 2021", "2020-11-01/2021-02-01"),
        ("closed 3-7 May 2021", "2021-05-03/2021-05-08"),
        ("closed May 3-7, 2021", "2021-05-03/2021-05-08"),
        ("closed on 6 and 7 May 2021", "2021-05-06/2021-05-08"),
        ("away Monday to Thursday next week", "2024-06-17/2024-06-21"),
        ("from this Friday to next Sunday", "2024-06-14/2024-06-24"),
        ("from March 2021 until the end of May", "2021-03-01/2021-06-01"),
        ("for ten days from 1 July 2021", "2021-07-01/2021-07-11"),
        ("from the 12th to the 14th century", "1100-01-01/1300-01-01"),
        ("since 2019", "2019-01-01/"),
        ("2019 onwards", "2019-01-01/"),
        ("after 2019", "2020-01-01/"),
        ("before 2019", "/2019-01-01"),
        ("by Friday", "/2024-06-15"),
        ("photos from last month", "2024-05-01/2024-06-01"),
        ("we pushed it from 14 June to 2 July", "2024-06-14 2024-07-02"),
    ],
)
def test_ranges_and_open_ranges(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We met on Friday", "2024-06-07"),
        ("We will meet on Monday", "2024-06-17"),
        ("The review is on Monday", "2024-06-17"),
        ("What have we decided in April", "2024-04-01/2024-05-01"),
        ("I resigned in September", "2023-09-01/2023-10-01"),
        ("I'm moving in February", "2025-02-01/2025-03-01"),
        ("In August she left", "2023-08-01/2023-09-01"),
        ("It will be finished in March", "2025-03-01/2025-04-01"),
        ("They postponed the launch to 2 March", "2025-03-02"),
        ("I am here since July", "2023-07-01/"),
        ("It broke on the 14th", "2024-05-14"),
        ("It broke on Friday the 13th", "2023-10-13"),
        ("We'll marry on 29 February", "2028-02-29"),
        ("It rained over the weekend", "2024-06-08/2024-06-10"),
        ("We married at New Year", "2024-01-01"),
        ("I left in December. Thirty years, gone", "2023-12-01/2024-01-01"),
        ("I left in February. First in the family", "2024-02-01/2024-03-01"),
        ("I move on 20 August and start on the 26th", "2024-08-20 2024-08-26"),
        ("I move on 20 August and start on the 2nd", "2024-08-20 2024-09-02"),
        ("I was redundant as of the 3rd", "2024-06-03/"),
        ("As of Monday Kai was our lead", "2024-06-10/"),
    ],
)
def test_the_tense_picks_the_occurrence(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("tense", "expected"), [("past", "2023-09"), ("future", "2024-09"), (None, "2024-09")]
)
def test_a_caller_may_give_the_tense(tense, expected):
    [phrase] = find_phrases("in September", WEDNESDAY, tense)
    assert str(phrase.first) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It opened in 2011 and closed the following year.", "2012-01-01/2013-01-01"),
        ("It opened in May 2011 and closed two months later.", "2011-07-01/2011-08-01"),
        ("It opened on 3 May 2011 and closed the next day.", "2011-05-04"),
        ("The siege began in 1683. On 12 September it was lifted.", "1683-09-12"),
        ("Founded in 1683, the firm was sold on 12 September.", "2023-09-12"),
        ("I left school in 1999. I retired on 12 September.", "2023-09-12"),
    ],
)
def test_a_story_counts_from_its_own_time(text, expected):
    assert read(text).split()[1:] == [expected]


@pytest.mark.parametrize(
    ("text", "words", "shape", "first", "last", "relative"),
    [
        ("there from 2015 to 2019.", "from 2015 to 2019", "range", "2015", "2019", False),
        ("there (2015–present)", "2015–present", "since", "2015", None, True),
        ("moved in May", "May", "point", "2024-05", "2024-05", True),
        ("moved three months ago", "three months ago", "point", "2024-03", "2024-03", True),
        ("moved two weeks ago", "two weeks ago", "point", "2024-05-29", "2024-05-29", True),
        ("remote starting Monday", "starting Monday", "since", "2024-06-17", None, True),
        ("lead as of May 2023", "as of May 2023", "since", "2023-05", None, False),
        ("send it by Friday", "by Friday", "until", None, "2024-06-14", True),
        ("ill for the past two years", "for the past two years", "since", "2022", None, True),
        ("here for three years", "for three years", "duration", "2021", None, True),
        ("after the coming weekend", "after the coming weekend", "after", "2024-06-16", None, True),
        ("away last weekend", "last weekend", "point", "2024-06-08", "2024-06-09", True),
    ],
)
def test_a_phrase_gives_its_words_shape_and_bounds(text, words, shape, first, last, relative):
    [phrase] = find_phrases(text, WEDNESDAY)
    bounds = [bound and str(bound) for bound in (phrase.first, phrase.last)]
    assert phrase.text == text[phrase.begin : phrase.end] == words
    assert (phrase.shape, bounds, phrase.relative) == (shape, [first, last], relative)


def test_a_duration_has_a_length_and_no_period():
    [phrase] = find_phrases("for two years and three months", WEDNESDAY)
    assert (phrase.length, phrase.period, phrase.reach) == (relativedelta(years=2, months=3), None, None)


def test_the_bound_of_a_part_lies_inside_its_period():
    [phrase] = find_phrases("at the end of March 2021", WEDNESDAY)
    assert (phrase.first.at.date(), phrase.first.precision) == (date(2021, 3, 31), "month")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from 2015 to 2019", "2015-01-01/2020-01-01"),
        ("three months ago", "2024-03-01/2024-04-01"),
        ("before 2019", "/2019-01-01"),
    ],
)
def test_the_reach_is_all_that_a_phrase_may_mean(text, expected):
    [phrase] = find_phrases(text, WEDNESDAY)
    assert days(phrase.reach) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-03-05T14:22:01Z worker died", "2024-03-05T16:22:01+02:00"),
        ("2024-03-05T14:22-05:00", "2024-03-05T21:22:00+02:00"),
        ("2024-03-05 14:22:01,250 ERROR", "2024-03-05T14:22:01+02:00"),
        ("20240305T142201Z", "2024-03-05T16:22:01+02:00"),
        ("[05/Mar/2024:14:22:01 -0700] GET /", "2024-03-05T23:22:01+02:00"),
        ("Mar  5 14:22:01 gateway sshd", "2024-03-05T14:22:01+02:00"),
        ("tomorrow at 3pm", "2024-06-13T15:00:00+02:00"),
        ("two hours ago", "2024-06-12T08:00:00+02:00"),
    ],
)
def test_a_time_of_day_is_an_instant_in_the_speakers_offset(text, expected):
    [phrase] = find_phrases(text, WEDNESDAY)
    assert str(phrase.first) == expected


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        ("2023-03-10", "2023-03-09T00:00:00+00:00"),
        (date(2023, 3, 10), "2023-03-09T00:00:00+00:00"),
        (datetime(2023, 3, 10, 23), "2023-03-09T00:00:00+00:00"),
        (datetime(2023, 3, 10, tzinfo=UTC), "2023-03-09T00:00:00+00:00"),
        ("2023-03-10T00:30+09:00", "2023-03-09T00:00:00+09:00"),
        (datetime(2023, 3, 26, 12, tzinfo=ZoneInfo("Europe/Paris")), "2023-03-25T00:00:00+02:00"),
    ],
)
def test_days_are_those_of_the_speakers_clock(at, expected):
    [period] = find_periods("Fixed yesterday", at)
    assert period.start.isoformat() == expected


def test_an_unreadable_at_is_an_error():
    with pytest.raises(GraphmemError):
        find_periods("yesterday", "soon")
