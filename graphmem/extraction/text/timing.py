"""From a clause's tense, aspect, negation and times to the kind and the bounds of a claim."""

from datetime import datetime
from typing import NamedTuple

from graphmem.extraction.text import english
from graphmem.extraction.text.clause import Clause, direct_object
from graphmem.extraction.text.items import Time
from graphmem.extraction.text.lexicon import PERSON
from graphmem.extraction.text.matching import LASTING
from graphmem.extraction.text.views import View
from graphmem.extraction.text.when import When, when_of
from graphmem.extraction.wording import ANYTHING, OWNS, Wording, WordingKind
from graphmem.language.periods import Tense
from graphmem.model.claim import ClaimKind
from graphmem.model.relation import Relation
from graphmem.model.time import Bound

_SHORT = ("day", "week", "instant")


class Timing(NamedTuple):
    """What a clause says about when."""

    kind: ClaimKind
    valid_from: Bound | None = None
    valid_to: Bound | None = None


class _Stance(NamedTuple):
    """What a wording says once the clause's voice and auxiliaries are taken into account."""

    kind: WordingKind
    tense: Tense
    perfect: bool


def time_state(
    wording: Wording, view: View, clause: Clause, relation: Relation, at: datetime, skip: Time | None
) -> Timing | None:
    """What a clause claims about a state, or None if it claims nothing. `skip` is no time of the clause's."""
    verb, described = clause.verb, _describing_words(view, relation) - set(wording.words)
    if (verb.modal and verb.modal not in wording.words) or not described.isdisjoint(english.UNREAL):
        return None
    kind, tense, perfect = stance = _stance(wording, view, clause)
    negated = clause.negated and "not" not in wording.words
    if kind == "cancels":
        return None if negated else Timing("cancels")
    ceased = (
        verb.phase == "cease"
        or (verb.phase == "complete" and kind == "holds")
        or "no_longer" in clause.adverbs
    )
    bygone = bool(described & english.FORMER or (clause.adverbs & english.FORMERLY and not relation.timeless))
    changes = kind != "holds" or verb.phase == "cease"
    when = when_of(
        clause,
        at,
        "future" if tense == "future" or (tense == "present" and changes and not perfect) else "past",
        skip,
    )
    if kind == "holds" and (ceased or bygone):
        return (
            None if negated and "no_longer" not in clause.adverbs else _ended(when, tense, verb.progressive)
        )
    if ceased or (bygone and tense != "past") or _is_only_decided(wording, clause, relation, when):
        return None
    if negated:
        return _negated(stance, clause, when)
    if kind != "holds":
        return _changing(stance, wording, clause, when)
    if LASTING in wording.words and when.lasting and not (perfect or clause.verbless or tense == "past"):
        return None  # "I am in Oslo for a week" is a visit.
    timing = _holding(stance, clause, relation, when, at)
    # An unknown verb in the past may as well tell of a start: "retained as a fitter".
    return None if view.head == ANYTHING and timing == Timing("ends") else timing


def time_event(clause: Clause, at: datetime) -> Timing | None:
    """When an event happened, or None if it has not."""
    when = when_of(clause, at, "past")
    start = when.point or when.start
    if start and start.at > at:
        return None
    return Timing("happened", start, when.end if start and when.end and when.end.until > start.at else None)


def _describing_words(view: View, relation: Relation) -> set[str]:
    """Those of "my former boss" and "an aspiring pilot". "My old boss" is former, and "my old friend" not."""
    words = {word.key for word in view.description.words} if view.description else set()
    if "old" in words and relation.single:
        words.add("former")
    if view.head == "be" and (complement := direct_object(view.tail)) and not complement.name:
        words |= {word.key for word in complement.words}
    return words


def _stance(wording: Wording, view: View, clause: Clause) -> _Stance:
    verb = clause.verb
    kind, tense, perfect = wording.kind, verb.tense, verb.perfect
    if view.passive and verb.participle and kind == "holds":
        tense, perfect = "present", False  # "Based in Oslo"
    if view.passive and kind == "starts" and tense == "present" and not (perfect or verb.progressive):
        kind = "holds"  # "is assigned to"
    if "will" in wording.words:
        tense = "present"
    if verb.written == "have got":
        return _Stance(kind, tense, view.head == "get")
    acquired = verb.got or (view.head == OWNS and verb.key in english.POSSESSING and verb.key != "have")
    acquired |= view.head == OWNS and verb.key in english.ENTERING
    if view.head == OWNS and verb.key == "have" and view.description and (tense == "past" or perfect):
        acquired |= any(word.key in english.NEWBORNS for word in view.description.words)
    if kind == "holds" and (acquired or verb.phase in ("begin", "decide") or verb.key == "become"):
        kind = "starts"
    return _Stance(kind, tense, perfect)


def _is_only_decided(wording: Wording, clause: Clause, relation: Relation, when: When) -> bool:
    """To decide to use a tool settles it. To decide to move, with no date, is a plan."""
    settles = wording.kind == "holds" and not relation.single
    return clause.verb.phase == "decide" and not settles and when == When()


def _ended(when: When, tense: Tense, progressive: bool) -> Timing | None:
    if when.start and when.end:
        return Timing("during", when.start, when.end)
    end = when.end or when.point or when.start
    return (
        None
        if not end and (tense == "future" or (progressive and tense == "past"))
        else Timing("ends", None, end)
    )


def _negated(stance: _Stance, clause: Clause, when: When) -> Timing | None:
    verb = clause.verb
    if stance.kind != "holds":
        called_off = stance.tense == "future" or verb.progressive or "after_all" in clause.adverbs
        return Timing("cancels") if called_off else None
    if "never" in clause.adverbs and (stance.tense == "past" or verb.perfect):
        return Timing("retracts")
    if verb.perfect and (when.start or when.lasting):
        return Timing("ends", None, when.start or when.lasting)
    if not english.PARTLY.isdisjoint(clause.adverbs | {item.key for item in clause.tail}):
        return None
    # "I'm not working tomorrow" ends no job.
    return Timing("denies") if stance.tense == "present" and not when.point and not verb.perfect else None


def _holding(stance: _Stance, clause: Clause, relation: Relation, when: When, at: datetime) -> Timing | None:
    verb, (_, tense, perfect) = clause.verb, stance
    if relation.timeless:
        return None if tense == "future" else Timing("starts" if when.point else "holds", when.point)
    if when.start and when.end:
        return Timing("during", when.start, when.end)
    start = when.start or (when.point if perfect or tense == "future" else None)
    if tense == "future" or (start and start.at > at):
        return Timing("starts", start) if start else None
    if tense == "past":
        return _past(clause, relation, when)
    if start := start or (when.lasting if perfect or clause.verbless else None):
        # "After five years at Lipa" does not say that they go on.
        return Timing("starts" if any(time.key == "after" for time in clause.times) else "since", start)
    if when.point and when.point.at > at:
        return None
    for_now = when.point and when.point.precision in _SHORT and "now" not in clause.adverbs
    if for_now and verb.progressive and relation.single and relation.subject_type == PERSON:
        return None  # "I am driving a Panda this week"
    unbroken = (
        verb.progressive or verb.passive or verb.written == "been" or clause.adverbs & {"always", "never"}
    )
    if perfect and not unbroken and not any(word.key == "since" for word in clause.sentence.words):
        return None  # "I have lived in Paris" may be long over.
    return Timing("holds", None, when.end if when.end and when.end.until > at else None)


def _past(clause: Clause, relation: Relation, when: When) -> Timing | None:
    if when.end:
        return Timing("ends", None, when.end)
    if when.start:
        return Timing("starts", when.start)
    if when.point:
        lasting = relation.single and when.point.precision not in _SHORT
        return Timing("during", when.point, when.point) if lasting else None
    # "I lived in Porto" is over. "I used Redis for that" and "she was my boss" may not be.
    # "I did a shift at Lipa" and "I rented a room in Porto" say nothing of an end.
    telling = clause.verb.key not in english.LIGHT and clause.verb.key not in ("be", "rent")
    implied = relation.single and not clause.verb.progressive and telling
    over = (when.lasting or when.earlier or implied) and "always" not in clause.adverbs
    return Timing("ends") if over else None


def _changing(stance: _Stance, wording: Wording, clause: Clause, when: When) -> Timing | None:
    verb = clause.verb
    date = when.point or when.start or ((when.end or when.earlier) if stance.kind == "ends" else None)
    # "Handing OPS-7 to Ana" does what it says, but "Moving to Oslo" only announces.
    under_way = verb.progressive and not (verb.bare and isinstance(wording.parts[0], str))
    if date is None and (stance.tense == "future" or under_way):
        return None  # A plan with no date has no place on a timeline.
    if (
        verb.bare
        and verb.participle
        and any(time.key == "by" or time.word.key.startswith("by ") for time in clause.times)
    ):
        return None  # "Finished by Friday" is a demand.
    if under_way and (stance.tense == "past" or verb.perfect):
        return None
    if stance.kind == "ends":
        return Timing("ends", None, date)
    if date and when.end and when.end.until > date.at:
        return Timing("during", date, when.end)
    return Timing("starts", date)
