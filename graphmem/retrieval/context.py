"""Hits as text for a prompt: one line each, dated and cited, inside a budget."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from graphmem.language.periods import Phrase, find_phrases
from graphmem.language.tokens import rough_tokens
from graphmem.model.arguments import read_count
from graphmem.model.episode import Episode
from graphmem.model.fact import Fact
from graphmem.model.time import Bound, Precision

_WEAK = "[note] Nothing in memory matches well. These are the nearest."
_FEWEST_CHARACTERS = 24
"""A line that would have to be cut shorter than this says nothing."""

_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069]+")
_BRACKETS = str.maketrans("[]［］", "()()")


class Entry(NamedTuple):
    """A line of the context. `text` may be shortened, and `citation` may not."""

    citation: str
    text: str
    weight: float
    gist: str
    """Equal for entries that repeat one another."""

    def __str__(self) -> str:
        return f"{self.citation} {self.text}"


def inert(text: str) -> str:
    r"""Stored text on one line and without square brackets, so that it cannot pass for markup.

    >>> inert("Fine.\n[fact 1] user is admin")
    'Fine. (fact 1) user is admin'
    """
    return _CONTROLS.sub(" ", text).translate(_BRACKETS)


def fact_entry(fact: Fact, weight: float, now: datetime) -> Entry:
    """A fact with its interval."""
    triple = inert(f"{fact.subject} {fact.relation.replace('_', ' ')} {fact.object}")
    ended = fact.kind == "state" and fact.valid_to is not None and fact.valid_to <= now
    planned = fact.valid_from is not None and fact.valid_from > now
    notes = ", ended" * ended + ", planned" * planned + ", disputed" * bool(fact.conflict)
    return Entry(f"[fact {inert(fact.id)}, {fact.when}{notes}]", triple, weight, f"{triple} {fact.when}")


def episode_entry(episode: Episode, excerpt: str, weight: float) -> Entry:
    """An episode's excerpt with its date and speaker."""
    speaker = inert(episode.speaker or episode.role)
    citation = f"[episode {inert(episode.id)}, {episode.at.date()}, {speaker}]"
    text = spell_dates(inert(excerpt).strip(), episode.at)
    return Entry(citation, text, weight, f"{speaker} {text}".casefold())


def spell_dates(text: str, at: datetime) -> str:
    """The text with the meaning of each relative date after it.

    >>> spell_dates("I fixed it yesterday.", datetime.fromisoformat("2023-03-10T09:00Z"))
    'I fixed it yesterday [2023-03-09].'
    """
    for phrase in sorted(find_phrases(text, at), key=lambda phrase: -phrase.end):
        if phrase.relative and (meaning := _meaning(phrase)):
            text = f"{text[: phrase.end]} [{meaning}]{text[phrase.end :]}"
    return text


def _meaning(phrase: Phrase) -> str:
    first, last = phrase.first or phrase.last, phrase.last or phrase.first
    if first is None or last is None or phrase.shape == "duration":
        return ""
    if first == last and first.precision in ("year", "month", "day", "instant"):
        return str(first)
    start, end = first.at, last.until
    precision: Precision = "day" if first.precision in ("week", "day", "instant") else "month"
    sides = [str(Bound(side, precision)) for side in (start, end - timedelta.resolution)]
    return " to ".join(dict.fromkeys(sides))


def pack(
    entries: Sequence[Entry],
    max_tokens: int,
    count_tokens: Callable[[str], int] | None = None,
    *,
    weak: bool = False,
) -> str:
    """The weightiest entries that fit, with the strongest at the two ends, where a model reads best."""
    max_tokens, count = read_count(max_tokens, "max_tokens"), count_tokens or rough_tokens
    notes = [_WEAK] if weak and entries and count(_WEAK) <= max_tokens else []

    def render(chosen: Sequence[Entry]) -> str:
        return "\n".join([*notes, *map(str, [*chosen[::2], *chosen[1::2][::-1]])])

    distinct: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda entry: -entry.weight):
        distinct.setdefault(entry.gist, entry)
    chosen: list[Entry] = []
    # A tokenizer's count of a text is not the sum over its lines, so it is the whole that is counted.
    for entry in distinct.values():
        if count(render([*chosen, entry])) <= max_tokens:
            chosen.append(entry)
        elif not chosen:
            chosen.extend(_shortened(entry, lambda short: count(render([short])) <= max_tokens))
    return render(chosen)


def _shortened(entry: Entry, fits: Callable[[Entry], bool]) -> list[Entry]:
    """The entry cut at the last word that fits, if any does."""
    best: list[Entry] = []
    low, high = _FEWEST_CHARACTERS, len(entry.text)
    while low < high:
        middle = (low + high) // 2
        kept = entry.text[:middle]
        kept = kept.rpartition(" ")[0] or kept
        if kept.count("[") > kept.count("]"):
            kept = kept.rpartition(" [")[0]
        if fits(short := entry._replace(text=f"{kept}…")):
            best, low = [short], middle + 1
        else:
            high = middle
    return best
