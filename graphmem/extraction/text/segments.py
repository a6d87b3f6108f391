"""Cut a sentence at its punctuation and connectives, so that each stretch has at most one verb."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from graphmem.extraction.text import english
from graphmem.extraction.text.items import Item, Nominal, Verb

ADJOINED = "~"
"""Opens a segment that follows the one before with no connective at all."""

_BOUNDARIES = frozenset({"comma", "conj", "sub", "wh", "stop"})


@dataclass(slots=True, eq=False)
class Segment:
    """A stretch of a sentence."""

    opener: list[str] = field(default_factory=list)
    """The punctuation and connectives before it."""
    before: list[Item] = field(default_factory=list)
    """What comes before the verb, or everything if it has none."""
    verb: Verb | None = None
    after: list[Item] = field(default_factory=list)
    spoken_for: bool = False
    """It is the object of the next verb, and so no fragment."""
    real: bool = True
    """It is stated, and not asked, wished or supposed."""
    granted: bool = True
    """What it takes for granted is real, as it is even in a question."""


def split_segments(items: Sequence[Item]) -> list[Segment]:
    """The segments of a sentence, in order."""
    segments = [Segment()]
    for item in items:
        segment = segments[-1]
        if item.kind in _BOUNDARIES:
            if segment.before or segment.verb:
                segments.append(Segment())
            segments[-1].opener.append(item.key)
        elif item.kind == "filler":
            continue
        elif not isinstance(item, Verb):
            (segment.after if segment.verb else segment.before).append(item)
        elif segment.verb is None and not (item.infinitive and segment.before):
            segment.verb = item
            match [each for each in segment.before if each.kind != "adv"]:
                case [Item(key="with") as link, Nominal(name=[_, *_])] if item.bare and item.progressive:
                    segment.before.remove(link)  # ", with Ana leading it"
        else:
            segments.append(Segment([ADJOINED], _take_subject(segment, item), item))
    return [segment for segment in segments if segment.before or segment.verb]


def _take_subject(segment: Segment, verb: Verb) -> list[Item]:
    """Take a second verb's subject off the end of the first one's tail: "she says | Ana has left"."""
    tail = segment.after
    start = len(tail)
    while start and tail[start - 1].kind in ("adv", "not"):
        start -= 1
    last = tail[start - 1] if start else None
    if isinstance(last, Nominal) and not verb.infinitive:
        governed = start > 1 and tail[start - 2].kind == "prep"
        reduced = verb.bare and (verb.progressive or verb.tag == "VBN")
        if last.key in english.SUBJECT_PRONOUNS or not (governed or reduced or _is_relative(segment)):
            start -= 1
    taken = tail[start:]
    del tail[start:]
    return taken


def _is_relative(segment: Segment) -> bool:
    return "who" in segment.opener or "which" in segment.opener
