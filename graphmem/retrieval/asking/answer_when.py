"""Questions of when, how long and how often."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from dateutil.relativedelta import relativedelta

from graphmem.model.time import Bound
from graphmem.retrieval.asking.answer_which import answer_which
from graphmem.retrieval.asking.changes import Change, changes
from graphmem.retrieval.asking.dating import date_as_told, date_of
from graphmem.retrieval.asking.deadlines import period_of
from graphmem.retrieval.asking.english import ARTICLES, BE
from graphmem.retrieval.asking.graph import Link
from graphmem.retrieval.asking.inquiry import Finding, Inquiry
from graphmem.retrieval.asking.items import spelled, things, tokens
from graphmem.retrieval.asking.timing import Timing, holding, overlapping, select

_UNITS = ("year", "month", "day")
_FINEST = {"decade": "year", "year": "year", "quarter": "month", "season": "month", "month": "month"}
_ISO_WIDTH = {"year": 4, "month": 7, "day": 10, "date": 10}


def answer_when(inquiry: Inquiry) -> Finding:
    frame, timing = inquiry.frame, inquiry.timing
    if frame.form == "when" and (dates := _dates_as_values(inquiry)).values:
        return dates
    # "When does it have to be in" asks for a deadline or for nothing.
    obliges = any(spelled(frame.clause, f"{verb} to") is not None for verb in ("have", "has", "need"))
    if frame.join or (obliges and timing.tense != "past"):
        return Finding()
    found = changes(frame.clause, inquiry.matcher)
    if frame.form == "how_often":
        links = select(list(dict.fromkeys(change.link for change in found)), timing._replace(order="ever"))
        return Finding([str(len(links))] if links else [], links)
    named = things(frame.clause)
    if len(named) == 1:
        timing = timing._replace(order=timing.order or named[0].order)
    ways = dict.fromkeys(change.link.way for change in found)
    picked = [change for way in ways if (change := _pick([c for c in found if c.link.way == way], timing))]
    answers = {change: values for change in picked if (values := _values(change, inquiry))}
    if len(named) == 1 and len({tuple(values) for values in answers.values()}) > 1:
        # "When did she leave" fits a town and a job, and nothing says which.
        return Finding()
    change = _pick(list(answers), timing)
    return Finding(answers[change], [change.link]) if change else Finding()


def answer_as_told(inquiry: Inquiry) -> Finding:
    """ "When did Dad retire", of a job that the graph never knew."""
    frame, timing = inquiry.frame, inquiry.timing
    if frame.form != "when" or frame.join or timing.window or timing.order or timing.tense != "past":
        return Finding()
    told = date_as_told(frame.clause, inquiry.matcher.graph)
    return Finding([_written(told[0], frame.unit)], episodes=[told[1].id]) if told else Finding()


def _written(date: Bound, unit: str | None) -> str:
    return str(date)[: _ISO_WIDTH.get(unit or "")]


def _dates_as_values(inquiry: Inquiry) -> Finding:
    """A deadline or a birthday is a fact's object, not its start."""
    frame, matcher = inquiry.frame, inquiry.matcher
    named = things(frame.clause)
    if (
        len(named) == 1
        and not named[0].links
        and {token.lower for token in tokens(frame.clause)} <= BE | ARTICLES
    ):
        # "When is the audit"
        dates = [link for link in matcher.graph.links(named[0].keys) if matcher.type_asked(link) == "date"]
        return Finding.of(holding(dates, inquiry.timing.now))
    finding = answer_which(inquiry.asking(replace(frame, form="what")))
    return Finding.of([link for link in finding.links if _is_a_date(link, inquiry)], finding.grounds)


def _is_a_date(link: Link, inquiry: Inquiry) -> bool:
    kind = inquiry.matcher.type_asked(link)
    return kind == "date" if kind else period_of(link.value, inquiry) is not None


def _pick(found: Sequence[Change], timing: Timing) -> Change | None:
    """Of several changes the latest, unless the question asks for the first, the next, or one in a period."""
    if timing.window:
        found = [change for change in found if overlapping([change.link], timing.window)]
    past = [change for change in found if change.instant <= timing.now]
    coming = [change for change in found if change.instant > timing.now]
    if timing.order == "next" or timing.tense == "future" or (timing.tense == "present" and coming):
        return min(coming, key=lambda change: change.instant, default=None)
    if timing.order == "first":
        return min(found, key=lambda change: change.instant, default=None)
    return max(past, key=lambda change: change.instant, default=None)


def _values(change: Change, inquiry: Inquiry) -> list[str]:
    frame, fact, now = inquiry.frame, change.link.fact, Bound(inquiry.asked_at)
    begin, end = (date_of(fact, side, inquiry.matcher) for side in ("starts", "ends"))
    bound = end if change.side == "ends" else begin
    if bound is None:
        return []
    if frame.form == "when":
        whole = change.side == "holds" and fact.kind == "state" and inquiry.timing.tense == "past"
        bounds = (bound, end) if whole and end else (bound,)
        return list(dict.fromkeys(_written(each, frame.unit) for each in bounds))
    if frame.form == "how_long_ago":
        begin, end = bound, now
    elif fact.kind == "event":
        return []
    elif fact.holds_to > inquiry.timing.now:
        end = now
    elapsed = length(begin, end, frame.unit) if begin and end else None
    return [elapsed] if elapsed else []


def length(begin: Bound, end: Bound, unit: str | None) -> str | None:
    """The time between two bounds, no finer than they are: "2 years 3 months", or a count of one unit.

    >>> may, august = (datetime.fromisoformat(f"{day}T00:00Z") for day in ("2021-05-01", "2023-08-09"))
    >>> length(Bound(may, "month"), Bound(august, "day"), None)
    '2 years 3 months'
    """
    finest = min((_FINEST.get(bound.precision, "day") for bound in (begin, end)), key=_UNITS.index)
    first, last = (_cut(bound.at, finest) for bound in (begin, end))
    gap, days = relativedelta(last, first), (last - first).days
    if days < 0:
        return None
    if unit:
        counts = {"year": gap.years, "month": 12 * gap.years + gap.months, "week": days // 7, "day": days}
        known = _UNITS.index("day" if unit == "week" else unit) <= _UNITS.index(finest)
        return str(counts[unit]) if known else None
    amounts = zip((gap.years, gap.months, gap.days), _UNITS, strict=True)
    return " ".join(f"{n} {name}{'s' * (n > 1)}" for n, name in amounts if n) or f"less than a {finest}"


def _cut(moment: datetime, unit: str) -> datetime:
    return datetime(moment.year, 1 if unit == "year" else moment.month, moment.day if unit == "day" else 1)
