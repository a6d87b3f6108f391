"""A question once its names, descriptions and times are read, and what an answer to it holds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from graphmem.language.periods import Phrase, Tense
from graphmem.model.rows import FactRow
from graphmem.model.time import ALWAYS, FOREVER, micros
from graphmem.retrieval.asking import english
from graphmem.retrieval.asking.describing import Describer
from graphmem.retrieval.asking.frame import TIMED_FORMS, Frame, frame_of, take_order
from graphmem.retrieval.asking.graph import Link
from graphmem.retrieval.asking.idioms import in_plain_words
from graphmem.retrieval.asking.items import Item, Thing, spelled, things, tokens
from graphmem.retrieval.asking.linking import linkings
from graphmem.retrieval.asking.matching import Matcher
from graphmem.retrieval.asking.timing import Order, Timing, Window, holding
from graphmem.retrieval.question import Question, tense_of


@dataclass(frozen=True)
class Inquiry:
    """One reading of a question."""

    frame: Frame
    timing: Timing
    asked_at: datetime
    matcher: Matcher

    def asking(self, frame: Frame) -> "Inquiry":
        return replace(self, frame=frame)


class Finding(NamedTuple):
    """An answer's values, the links that give them, and the other facts that it rests on."""

    values: Sequence[str] = ()
    links: Sequence[Link] = ()
    grounds: Sequence[FactRow] = ()
    episodes: Sequence[str] = ()
    """The ids of episodes that give a value with no fact."""

    @classmethod
    def of(cls, links: Sequence[Link], grounds: Iterable[FactRow] = ()) -> "Finding":
        """The answer whose values are the links' targets."""
        return cls(list(dict.fromkeys(link.value for link in links)), links, list(grounds))


class _Wording(NamedTuple):
    items: list[Item]
    phrases: list[Phrase]
    tense: Tense | None


def inquiries(question: Question, matcher: Matcher) -> Iterator[Inquiry]:
    """The readings of a question, likeliest first."""
    now = micros(question.asked_at)
    for items, phrases, tense in _wordings(question, matcher):
        frame = frame_of(items, matcher.lexicon.knows)
        if frame is None:
            continue
        timing = Timing(now, _window(phrases, now), tense)
        if timing.window and timing.window[1] == now + 1 and tense == "present" and _goes_on(frame):
            timing = timing._replace(window=None)
        describer = Describer(matcher, timing, things(items), asks_when=frame.form in TIMED_FORMS)
        clause, order = take_order(describer.read(frame.clause))
        category, picked = take_order(frame.category)
        anchor = Describer(matcher, timing, things(clause), asks_when=True).read(frame.anchor)
        frame = replace(frame, clause=tuple(clause), category=tuple(tokens(category)), anchor=tuple(anchor))
        if frame.form == "when" and not things(clause) and spelled(clause, "was the") == 0:
            # "When was the divorce" is about the one who asks.
            asker = Thing((matcher.graph.entity(question.asker).key,))
            frame = replace(frame, clause=(clause[0], asker, *clause[2:]))
        if frame.join == "before" and _is_bare(anchor):
            frame, order = replace(frame, join=None, anchor=()), "previous"
        if frame.join == "while" and timing.window and not things(anchor):
            # "During the 2022 outage" has said when.
            frame = replace(frame, join=None, anchor=())
        timing = timing._replace(order=order or picked or _order_of_a_perfect(frame))
        yield Inquiry(frame, timing, question.asked_at, matcher)


def _wordings(question: Question, matcher: Matcher) -> Iterator[_Wording]:
    """Each way to read the names, in plain words and as asked. Then "we" as the asker's employer."""
    tried: list[_Wording] = []
    for items, phrases in linkings(question, matcher.graph, matcher.lexicon):
        plain = in_plain_words(items)
        # The "did" of "where did I say I work" is not the question's tense.
        retold = tense_of(tokens(plain)) != tense_of(tokens(items))
        for wording in (
            _Wording(plain, phrases, tense_of(tokens(plain)) if retold else question.tense),
            _Wording(items, phrases, question.tense),
        ):
            if wording not in tried:
                tried.append(wording)
                yield wording
    now = micros(question.asked_at)
    for wording in tried:
        # "What did the Kia replace" is cut at its verb only once "Kia" is known for a name.
        named = Describer(matcher, Timing(now), (), asks_when=False).read_names(wording.items)
        for items in (named, _for_the_firm(wording.items, matcher, now)):
            if items and items != wording.items:
                yield wording._replace(items=items)


def _for_the_firm(items: Sequence[Item], matcher: Matcher, now: int) -> list[Item]:
    """ "When did Ada join us" and "where is our head office" speak for an employer."""
    we = [thing for thing in things(items) if thing.word in ("we", "us", "our")]
    links = holding(matcher.graph.links(we[0].keys), now) if we else []
    jobs = [link for link in links if link.way == ("works_at", "subject")]
    if len(jobs) != 1:
        return []
    return [Thing((jobs[0].target,), (jobs[0].fact,)) if item in we else item for item in items]


def _window(phrases: Sequence[Phrase], now: int) -> Window | None:
    """The time that all of a question's periods cover. "Today" is now, and "since May" ends now."""
    windows = [_window_of(phrase) for phrase in phrases if phrase.text.lower() != "today"]
    if not windows:
        return None
    begin, end = min(begin for begin, _ in windows), max(end for _, end in windows)
    return begin, now + 1 if begin <= now and end == FOREVER else end


def _window_of(phrase: Phrase) -> Window:
    if phrase.last and phrase.text.lower().startswith(("until", "till", "up ")):
        # What held until a time is what held just before it.
        return micros(phrase.last.at) - 1, micros(phrase.last.at)
    period = phrase.period if phrase.shape == "point" else phrase.reach
    start, end = (period.start, period.end) if period else (None, None)
    return micros(start) if start else ALWAYS, micros(end) if end else FOREVER


def _goes_on(frame: Frame) -> bool:
    """ "Where has she been living since May" is about today."""
    words = [token.lower for token in tokens(frame.clause)]
    return "been" in words and any(each.endswith("ing") for each in words)


def _is_bare(anchor: Sequence[Item]) -> bool:
    words = {token.lower for token in tokens(anchor) if token.is_word}
    return not things(anchor) and words <= {"that", "this", "now", "then"}


def _order_of_a_perfect(frame: Frame) -> Order | None:
    """The present perfect, as in "where have I lived", asks for every value so far."""
    words = [token.lower for token in tokens(frame.clause)]
    verbs = words[1:] if words and words[0] in ("have", "has", "'ve") else []
    continuous = any(verb.endswith("ing") for verb in verbs)
    perfect = any(english.is_participle(verb) or verb == "had" for verb in verbs)
    return "ever" if perfect and not continuous and frame.form not in TIMED_FORMS else None
