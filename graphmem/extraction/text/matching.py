"""Lay a wording over a view of a clause. This is only about words; `fitting` checks what they stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from graphmem.extraction.text import english
from graphmem.extraction.text.chunks import ANY_PLACE
from graphmem.extraction.text.items import Item, Nominal, Time
from graphmem.extraction.text.views import View
from graphmem.extraction.wording import ANYTHING, OWNS, RIDER, Slot, Wording

LASTING = "since"
"""In a wording, any phrase for a stretch of time: "since May", "for years", "from 2015 to 2019"."""

_ARTICLES = {"a": ("a", "an", "another"), "the": ("the",), "no": ("no",)}
_OWNER = "my"
_PLACES = frozenset({"at", "in", "to", "on"})
_MOVABLE = english.PARTICLES | {"on", "in"}
_TRANSPARENT = frozenset({"adv", "time", "not"})


class Match(NamedTuple):
    """A wording that a clause's words follow."""

    wording: Wording
    view: View
    fillers: dict[Slot, Item]
    used: frozenset[Item]


def words_of(view: View, adverbs: set[str]) -> set[str]:
    """Every word of a wording that could match something in the view."""
    words = {ANYTHING, _OWNER, *_ARTICLES, *adverbs}
    for item in view.tail:
        words.add(item.key)
        if isinstance(item, Nominal):
            words.update(word.key for word in item.words)
            words.update(word.key for word in item.name)
        elif isinstance(item, Time):
            words.update((LASTING, *_prepositions(item)))
        elif item.key == ANY_PLACE:
            words |= _PLACES
    return words


def match(wording: Wording, view: View, adverbs: set[str], dated: bool) -> Match | None:
    """How the wording fits the view, if it does. With `dated`, its object is a time phrase."""
    lead = wording.parts[0]
    parts = wording.parts[2:] if isinstance(lead, Slot) else wording.parts[1:]
    search = _Search(view.tail, adverbs, dated)
    for fillers, used in search.walk(parts, 0, {}, frozenset()):
        if view.head == RIDER or _leaves_nothing_out(wording, view, used):
            if isinstance(lead, Slot) and view.subject:
                fillers = {lead: view.subject, **fillers}
            return Match(wording, view, fillers, frozenset(view.tail[index] for index in used))
    return None


_Found = Iterator[tuple[dict[Slot, Item], frozenset[int]]]


class _Search(NamedTuple):
    tail: Sequence[Item]
    adverbs: set[str]
    dated: bool

    def walk(
        self, parts: Sequence[str | Slot], at: int, fillers: dict[Slot, Item], used: frozenset[int]
    ) -> _Found:
        if not parts:
            yield fillers, used
            return
        part = parts[0]
        if (
            isinstance(part, Slot)
            and self.dated
            and part.role == "object"
            and any(isinstance(i, Time) for i in self.tail)
        ):
            for index, time in reversed(list(enumerate(self.tail))):
                if isinstance(time, Time):
                    yield from self.walk(parts[1:], at, {**fillers, part: time}, used | {index})
            return
        here = next(
            (i for i in range(at, len(self.tail)) if i not in used and self.tail[i].kind not in _TRANSPARENT),
            None,
        )
        item = None if here is None else self.tail[here]
        if here is not None and isinstance(item, Nominal):
            for count, filled in _take_nominal(parts, item):
                yield from self.walk(parts[count:], here + 1, {**fillers, **filled}, used | {here})
        if isinstance(part, Slot):
            return
        if here is not None and item is not None and item.key == part and item.kind in ("adj", "word"):
            yield from self.walk(parts[1:], here + 1, fillers, used | {here})
        elif part in self.adverbs or (part == LASTING and any(map(_is_lasting, self.tail))):
            yield from self.walk(parts[1:], at, fillers, used)
        else:
            yield from self._take_preposition(part, parts[1:], at, fillers, used)

    def _take_preposition(
        self, word: str, rest: Sequence[str | Slot], at: int, fillers: dict[Slot, Item], used: frozenset[int]
    ) -> _Found:
        """Prepositional phrases come in any order, and a particle may stand on either side of its object."""
        for index, item in enumerate(self.tail):
            if index in used:
                continue
            if item.kind == "prep" and (item.key == word or (item.key == ANY_PLACE and word in _PLACES)):
                yield from self.walk(rest, index + 1, fillers, used | {index})
                following = self.tail[index + 1] if index + 1 < len(self.tail) else None
                if word in _MOVABLE and index > at and not isinstance(following, Nominal):
                    yield from self.walk(rest, at, fillers, used | {index})
            elif (self.dated or word == "until") and isinstance(item, Time) and word in _prepositions(item):
                yield from self.walk(rest, at, fillers, used)


def _prepositions(time: Time) -> tuple[str, ...]:
    """The one before a time phrase, and those inside it: "from 1 June to 30 June"."""
    first, *rest = time.word.key.split()
    return (time.key, first, "to") if "to" in rest else (time.key, first)


def _is_lasting(item: Item) -> bool:
    if not isinstance(item, Time) or item.word.phrase is None:
        return False
    return item.word.phrase.shape in ("since", "range", "duration") or item.key in ("since", "from", "as_of")


def _take_nominal(parts: Sequence[str | Slot], nominal: Nominal) -> Iterator[tuple[int, dict[Slot, Item]]]:
    """The ways in which the first few parts can be this noun phrase: how many, and what fills a slot."""
    skipped = 0
    if parts[0] == _OWNER or parts[0] in _ARTICLES:
        fits = nominal.owner if parts[0] == _OWNER else nominal.det in _ARTICLES[str(parts[0])]
        if not fits or len(parts) == 1:
            return
        parts, skipped = parts[1:], 1
    first = parts[0]
    if isinstance(first, Slot):
        # "Cancel {object} membership"
        if len(parts) > 1 and parts[1] == nominal.key and len(nominal.words) > 1 and not nominal.name:
            inner = nominal.inner_name
            rest = [] if inner else nominal.words[:-1]
            part = replace(
                nominal, key=rest[-1].lemma if rest else "", words=rest, name=inner, owner=None, det=""
            )
            yield skipped + 2, {first: part}
        elif first.role == "subject" and list(parts[1:2]) == [nominal.key] and nominal.owner:
            yield skipped + 2, {first: nominal.owner}  # "Drop {subject} dependency": billing-api's
        yield skipped + 1, {first: nominal}
    elif first == ANYTHING:
        yield skipped + 1, {}
    elif nominal.pronoun:
        if first == nominal.key:
            yield 1, {}
    elif nominal.det != "no" or skipped:
        keys = [word.key for word in nominal.words or nominal.name]
        for count in range(min(len(parts), len(keys), 4), 0, -1):
            if list(parts[: count - 1]) == keys[-count:-1] and parts[count - 1] in (keys[-1], nominal.key):
                yield skipped + count, {}


def _leaves_nothing_out(wording: Wording, view: View, used: frozenset[int]) -> bool:
    """Whether all that the wording passes over is beside the point: adverbs, times, other phrases."""
    tail = view.tail
    solid = [index for index, item in enumerate(tail) if item.kind not in _TRANSPARENT]
    last = max(used, default=-1)
    linking = view.head == "be"
    for rank, index in enumerate(solid):
        item = tail[index]
        before = tail[solid[rank - 1]] if rank else None
        if index in used:
            continue
        governed = before is not None and before.kind == "prep"
        if governed and solid[rank - 1] in used and isinstance(item, Nominal):
            return False
        opens = (
            before is None
            or (before.kind == "word" and solid[rank - 1] in used)
            or (view.passive and rank == 1)
        )
        if index > last and not opens:
            continue
        if item.kind == "prep":
            after = tail[index + 1] if index + 1 < len(tail) else None
            particle = not isinstance(after, Nominal) or item.key in ("up", "out", "off", "down")
            harmless = item.key in english.PARTICLES and wording.kind == "starts" and index < last
            if (
                (particle and not harmless)
                or (linking and before is None)
                or (view.head == OWNS and index < last and opens and item.key != "from")
            ):
                return False
        elif not governed and not (isinstance(item, Nominal) and item.shape == "version" and not opens):
            return False
    return not any(item.kind == "not" for item in tail[solid[0] : last]) if solid else True
