"""Tell what a sentence states from what it asks, wishes, supposes or repeats."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from graphmem.extraction.text import english
from graphmem.extraction.text.items import Item, Nominal, Verb
from graphmem.extraction.text.segments import ADJOINED, Segment
from graphmem.extraction.text.words import Sentence

_QUESTION_WORDS = frozenset({"what", "why", "how", "who", "whom", "which", "where", "when"})
_INVERTING = frozenset({"is", "are", "do", "does", "did", "has", "have", "am", "was", "were", "had"})
_CONDITIONS = frozenset({"if", "unless"})
_ADDRESSED = frozenset({"you", "it", "that", "this", "anyone", "anybody"})
_AWAITING = frozenset({"when", "whenever", "until", "till", "before", "after"})
_TELLING = english.ANNOUNCING | {"tell", "mention", "believe"}
_ASIDES = frozenset({"as", "before", "after", "since", "because", "although", "though", "if"})


def mark_moods(sentence: Sentence, segments: Sequence[Segment]) -> None:
    """Mark the segments that state nothing."""
    if sentence.quoted or _is_invented(segments) or _is_disowned(segments):
        _suppose(segments)
        return
    _mark_question(sentence, segments)
    _mark_doubts(segments)
    _mark_conditions(segments)
    for topic, comment in pairwise(segments):
        if _is_imagined(topic, comment):
            _suppose([topic])
        if _is_to_be_checked(topic, comment):
            _suppose([comment])
    for segment in filter(_leaves_open, segments):
        segment.real = False


def takes_back(sentence: Sentence) -> bool:
    """Whether a sentence says that what came before it was a joke."""
    keys = [word.key for word in sentence.words]
    return not english.JOKING.isdisjoint(keys) and {"not", "no", "you"}.isdisjoint(keys)


def _suppose(segments: Sequence[Segment]) -> None:
    for segment in segments:
        segment.real = segment.granted = False


def _is_own(segment: Segment) -> bool:
    """Whether "I" or "we" stands before its verb."""
    return any(item.key in ("i", "we") for item in segment.before)


def _is_invented(segments: Sequence[Segment]) -> bool:
    """ "Idea: ...", "Translate this: ..." and "Say I live in Oslo" are not about the world."""
    if not segments:
        return False
    first = segments[0]
    match first.before:
        case [Item(key="in"), Nominal(owner=Nominal()) as frame, *_] if frame.key in english.FICTIONS:
            return True
    labelled = len(segments) > 1 and ":" in segments[1].opener
    if first.verb is None:
        return labelled and first.before[0].key in english.DOUBT_LABELS
    ordered = not first.before and first.verb.written in english.INVENTING
    return ordered and (labelled or not first.after or first.after[0].key in ("story", "poem", "scene"))


def _is_imagined(topic: Segment, comment: Segment) -> bool:
    """ "Living in Oslo would be nice"."""
    gerund = topic.verb is not None and topic.verb.tag == "VBG" and not topic.before
    if not gerund or comment.verb is None or comment.before or comment.opener != [ADJOINED]:
        return False
    return bool(comment.verb.modal) or comment.verb.key in ("sound", "seem", "look")


def _is_to_be_checked(order: Segment, content: Segment) -> bool:
    """ "Make sure that billing-api runs on Heroku"."""
    verb = order.verb
    if verb is None or verb.modal or content.opener not in (["that"], [ADJOINED]):
        return False
    if any(isinstance(item, Nominal) for item in order.before):
        return False
    sure = any(item.key == "sure" for item in (*order.after, *content.before[:1]))
    return verb.written in ("check", "confirm") or (verb.written == "make" and sure)


def _leaves_open(segment: Segment) -> bool:
    """ "Ana or Bo lives in Oslo" and "Ana lives in Oslo or Bergen" say nothing of any one of them."""
    verb = segment.verb
    if verb is None:
        return False
    if any(isinstance(item, Nominal) and item.joint in ("or", "nor") for item in segment.before[-1:]):
        return True
    keys = verb.adverbs | {item.key for item in (*segment.before, *segment.after)}
    denied = not keys.isdisjoint(("not", "never", "no_longer")) or verb.key in english.CEASING
    names = (item for item in segment.after if isinstance(item, Nominal) and item.name)
    return not denied and any(item.joint == "or" for item in names)


def _mark_question(sentence: Sentence, segments: Sequence[Segment]) -> None:
    marked = any(word.key == "?" for word in sentence.words[-3:])
    start = next(
        (
            index
            for index, each in enumerate(segments)
            if _asks(each, index, marked) or _lends_subject(segments, index)
        ),
        None,
    )
    if start is None and (not marked or _is_amazed(sentence)):
        return
    # In "Ana lives in Oslo, doesn't she?" the question is the whole sentence.
    if start is None or (start == len(segments) - 1 and _is_tag(segments[start])):
        last = segments[-1] if segments else None
        short_request = (
            last and last.verb is None and last.before[0].key not in _TAGS and "and" not in last.opener
        )
        start = len(segments) - 1 if short_request else _after_preamble(segments)
    for segment in segments[start:]:
        segment.real = False
    for before, segment in pairwise(segments[start:]):
        goes_on = (
            before.real and segment.opener == ["and"] and not segment.before and not _is_inverted(segment)
        )
        segment.real = (
            goes_on
            or _gives_reason(segment)
            or _is_presupposed(segment, before, "how" in segments[start].opener)
        )


def _after_preamble(segments: Sequence[Segment]) -> int:
    """Where the question starts in "I live in Oslo, which gym is best?", whose "which" looks relative."""
    own = any(map(_is_own, segments[:1]))
    asking = (index for index, each in enumerate(segments) if each.opener in ([",", "which"], [",", "who"]))
    return next(asking, 0) if own else 0


def _is_amazed(sentence: Sentence) -> bool:
    """ "I live in Oslo now??" tells news."""
    keys = [word.key for word in sentence.words]
    return keys[-2:] in (["?", "?"], ["?", "!"], ["!", "?"]) and "i" in keys and "you" not in keys


def _gives_reason(segment: Segment) -> bool:
    """ "Which jobs suit me, since I speak Dutch?" does not ask what I speak."""
    added = segment.opener == [","] and segment.verb is not None and segment.verb.tense == "past"
    return _is_own(segment) and (added or not {"because", "since", "as"}.isdisjoint(segment.opener))


def _is_presupposed(segment: Segment, before: Segment, asks_how: bool) -> bool:
    """ "How do I tell Bo that I live in Oslo?" does not ask where I live."""
    verb = before.verb
    if verb is None or segment.verb is None or segment.opener not in (["that"], [ADJOINED]):
        return False
    own = _is_own(segment)
    keys = {verb.key, *(item.key for item in before.after)}
    if verb.key == "say":
        return asks_how and own and segment.opener == ["that"]
    stated = own or (segment.opener == ["that"] and verb.key not in ("tell", "know"))
    return stated and segment.verb.tense != "future" and not keys.isdisjoint(english.FACTIVE)


_TAGS = frozenset({"right", "correct", "true", "really", "eh", "huh", "not", "innit", "then"})


def _asks(segment: Segment, index: int, marked: bool) -> bool:
    verb = segment.verb
    if not _QUESTION_WORDS.isdisjoint(segment.opener):
        relative = index > 0 and segment.opener[-1] in ("who", "which", "where", "whom")
        if relative and not marked and segment.opener[-1] in ("who", "which"):
            return False  # ", which has its office in Oslo"
        if segment.opener[-1] == "when" or relative:
            return (
                verb is not None
                and not segment.before
                and _is_inverted(segment)
                and (verb.key != "be" or segment.opener[-1] in ("when", "where"))
            )
        return marked or (index == 0 and segment.opener[0] != "after")
    return verb is not None and not segment.before and _is_inverted(segment) and (marked or index == 0)


def _lends_subject(segments: Sequence[Segment], index: int) -> bool:
    """In "do I put", the "I" has gone to the next segment, and left the auxiliary on its own."""
    segment, verb = segments[index], segments[index].verb
    if verb is None or segment.before or segment.after or index + 1 == len(segments):
        return False
    following = segments[index + 1]
    return (
        bool(verb.modal or verb.written in _INVERTING)
        and ADJOINED in following.opener
        and bool(following.before)
    )


def _is_inverted(segment: Segment) -> bool:
    verb = segment.verb
    first = next((item for item in segment.after if item.kind != "not"), None)
    if verb is None or not isinstance(first, Nominal) or not verb.bare:
        return False
    # "Have a dog" and "Was a nurse" only leave out their subject.
    return bool(verb.modal) or (
        (verb.written in _INVERTING or verb.written == "'s") and first.det not in ("a", "an", "no", "some")
    )


def _is_tag(segment: Segment) -> bool:
    return sum(item.kind != "not" for item in segment.after) == 1 and segment.after[-1].key in (
        english.SUBJECT_PRONOUNS | english.IT
    )


def _mark_doubts(segments: Sequence[Segment]) -> None:
    """A word of doubt covers the rest of its sentence, up to a "but"."""
    doubting = False
    # In "as you suggested, I have moved", the doubt stays within the opening clause.
    aside = bool(segments) and not _ASIDES.isdisjoint(segments[0].opener)
    for index, segment in enumerate(segments):
        if not {"but", ";", "so", "because"}.isdisjoint(segment.opener):
            doubting = False
        if aside and index and not {",", ":"}.isdisjoint(segment.opener):
            doubting = aside = False
        if index and _goes_on(segment, segments[index - 1]):
            doubting = False
        if ":" in segment.opener and index and segments[index - 1].after:
            doubting = False
        governor = segments[index - 1].verb if index and ADJOINED in segment.opener else None
        if (
            governor
            and (governor.modal or governor.key in english.WANTING)
            and segment.verb
            and segment.verb.bare
        ):
            segment.real &= segment.verb.tag in ("VBZ", "VBP", "VBD") and governor.key in _TELLING
        items = (*segment.before, *segment.after)
        keys = {item.key for item in items if item.kind != "time"} | set(segment.opener)
        verb = segment.verb
        hedged = not english.DOUBT.isdisjoint(keys | verb.adverbs | {verb.written} if verb else keys)
        denied = not keys.isdisjoint(("sure", "true", "certain")) and "not" in keys
        reports = verb is not None and _is_doubtful(segment)
        doubting |= "where" in segment.opener and index > 0 and _ends_in_fiction(segments[index - 1])
        if doubting or hedged:
            segment.real = segment.granted = False
        doubting = doubting or hedged or reports or denied
        # ", I think" and ", apparently" cast doubt backwards.
        alone = not segment.after if verb else len(items) == 1
        if (hedged or reports) and alone and index == len(segments) - 1 and segment.opener in ([","], ["("]):
            _suppose(segments)


def _ends_in_fiction(segment: Segment) -> bool:
    return any(item.key in english.FICTIONS for item in (segment.after or segment.before)[-1:])


def _is_disowned(segments: Sequence[Segment]) -> bool:
    """ "The form says that I live in Oslo, which is wrong"."""
    match segments[1:]:
        case [*_, Segment(opener=[",", "which"], verb=Verb(key="be") as verb, after=[verdict])]:
            return verdict.key in english.UNTRUE and "not" not in verb.adverbs
    return False


def _goes_on(segment: Segment, before: Segment) -> bool:
    """In "I asked around and joined Lipa", the joining is not what was asked."""
    verb, first = segment.verb, before.verb
    if verb is None or first is None or segment.opener != ["and"] or segment.before or not before.real:
        return False
    return verb.bare and verb.tense == first.tense == "past" and first.key in english.DOUBT_VERBS


def _is_doubtful(segment: Segment) -> bool:
    verb = segment.verb
    if verb is None:
        return False
    negated = "not" in verb.adverbs or "never" in verb.adverbs
    if verb.key in ("believe", "lie") and negated:
        return False
    if verb.key == "hear" and verb.infinitive:
        return False  # "You will be sorry to hear that ..."
    if verb.written in ("suggest", "recommend") and all(item.key == "you" for item in segment.before):
        # "Recommend a gym in Oslo, where I live" asks for a thing, and proposes nothing.
        return not any(isinstance(item, Nominal) and not item.gerund for item in segment.after[:1])
    if verb.key in ("say", "tell"):
        source = next((item for item in segment.before if isinstance(item, Nominal)), None)
        outdated = any(item.key == "still" for item in segment.before)  # "My profile still says ..."
        return (
            negated or outdated or (source is not None and source.key in (*english.SOMEONE, "people", "they"))
        )
    return verb.key in english.DOUBT_VERBS or (
        verb.key == "look" and any(i.key == "like" for i in segment.after)
    )


def _mark_conditions(segments: Sequence[Segment]) -> None:
    for index, segment in enumerate(segments):
        verb = segment.verb
        if not _CONDITIONS.isdisjoint(segment.opener):
            subject = next((item for item in segment.before if isinstance(item, Nominal)), None)
            # "If it helps, I live in Oslo" puts no condition on where I live.
            if subject is None or subject.key in _ADDRESSED:
                _suppose([segment])
            else:
                first = index if {"so", "and", "but", ";"} & set(segment.opener) else max(index - 1, 0)
                _suppose(segments[first : index + 1])
                _suppose(list(takewhile(lambda each: not _turns(each), segments[index + 1 :])))
        elif (
            verb
            and verb.tense != "past"
            and not _AWAITING.isdisjoint(segment.opener)
            and not (verb.progressive or (verb.tag == "VBG" and "after" in segment.opener))
        ):
            segment.real = False


def _turns(segment: Segment) -> bool:
    """ "Not sure if I said, but I have moved" leaves its condition behind."""
    return segment.opener == [",", "but"] and _is_own(segment)
