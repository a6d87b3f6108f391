"""Dates that one clause of an episode gives to the claim of another."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from graphmem.extraction.text import english
from graphmem.extraction.text.clause import Clause, direct_object
from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.lexicon import Lexicon
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.text.timing import Timing
from graphmem.extraction.text.when import when_of

# In a job that began longer ago than this, today's title may not be the first.
_NEW = timedelta(days=180)


def date_departure(clause: Clause, subjects: Sequence[Thing], drafts: Sequence[Draft], at: datetime) -> None:
    """In "she resigned from Lipa and left on 30 November", the job ends when she leaves."""
    verb = clause.verb
    if verb.key not in english.GOING or verb.modal or clause.negated or direct_object(clause.tail):
        return
    if any(item.kind == "prep" and item.key != "up" for item in clause.tail):
        return
    date = when_of(clause, at, "past" if verb.tense == "past" or verb.perfect else "future").point
    own = [draft for draft in drafts if draft.subject in subjects and draft.timing.kind == "ends"]
    if date and own:
        own[-1].timing = Timing("ends", None, date)
    elif date and clause.follows and verb.key == "leave" and verb.tense == "past":
        # "She joined Lipa in 2010 and left in 2013."
        for draft in drafts:
            start = draft.timing.valid_from if draft.timing.kind == "starts" else None
            if (
                start
                and start.at < date.at
                and draft.subject in subjects
                and draft.sentence is clause.sentence
            ):
                draft.timing = Timing("during", start, date)


def share_starts(drafts: Sequence[Draft], lexicon: Lexicon, at: datetime) -> None:
    """A new job and the title or the manager that come with it begin together."""
    for index, job in enumerate(drafts):
        if job.timing.kind != "starts":
            continue
        own = [each for each in drafts if each.subject is job.subject and each.timing.kind != "ends"]
        if any(each.relation == job.relation and each.object is not job.object for each in own):
            continue
        parts = [
            each
            for each in own
            if each in drafts[index:]
            and each.relation in lexicon.relations
            and lexicon.relations[each.relation].ends_with == job.relation
        ]
        if len({each.relation for each in parts}) < len({(each.relation, each.object) for each in parts}):
            continue
        if job.timing.valid_from is None:
            job.timing = next((each.timing for each in parts if each.timing.kind == "starts"), job.timing)
        if (start := job.timing.valid_from) and at - start.until < _NEW:
            for part in parts:
                if not part.is_dated and part.timing.kind in ("holds", "starts"):
                    part.timing = job.timing


def drop_notices(drafts: list[Draft], at: datetime) -> None:
    """In "I resigned today. My last day is 30 June", the job ends on the later day."""
    ends = [each for each in drafts if each.timing.kind == "ends"]
    for notice, last in pairwise(ends):
        same = (notice.subject, notice.relation) == (last.subject, last.relation)
        first, second = notice.timing.valid_to, last.timing.valid_to
        if same and last.object in (None, notice.object) and first and second and first.at <= at < second.at:
            last.object = notice.object
            drafts.remove(notice)


def drop_outdated(drafts: list[Draft], lexicon: Lexicon, at: datetime) -> None:
    """In "our analyst Ana was made manager", the description is of how things were."""
    changes = {
        (each.subject, each.relation): each.object
        for each in drafts
        if each.timing.kind == "starts" and not (each.timing.valid_from and each.timing.valid_from.at > at)
        if each.object and each.relation in lexicon.relations and lexicon.relations[each.relation].single
    }
    for draft in [each for each in drafts if each.granted and each.timing == Timing("holds")]:
        new = changes.get((draft.subject, draft.relation))
        if new and draft.object and new.key != draft.object.key:
            drafts.remove(draft)
