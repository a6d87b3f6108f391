"""Episodes as passages: all that search needs, worked out once, when they are written."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from graphmem.language.embedding import Embedder, Encoding
from graphmem.language.names import name_key
from graphmem.language.periods import find_phrases
from graphmem.language.sentences import Span, passages, title_of
from graphmem.language.terms import Word, label, words
from graphmem.language.wordvectors import encode, word_vectors
from graphmem.ledger.layouts import FEATURES, PERIOD, TERM, WORD, Detail, Mark, Records, Trait, quantize
from graphmem.model.rows import EpisodeRow, PassageRow, TokensRow
from graphmem.model.time import ALWAYS, FOREVER, micros, moment_at

UNSEARCHED_KINDS = frozenset({"mark", "outcome", "trial", "prompt"})
"""Episodes of these kinds have no passages."""
UNLISTED_KINDS = frozenset({"tool", "use", "skill"})
"""These have passages, which recall leaves out."""
_SPOKEN_KINDS = ("message", "turn")

_BATCH = 256
"""Passages embedded at once. Their token vectors take about 250 kB each."""

_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|me|my|mine|myself|we|our)\b", re.IGNORECASE)
_SECOND_PERSON = re.compile(r"\b(?:you|your|yours|u|ur)\b", re.IGNORECASE)
_PAST = re.compile(r"\b(?:[a-z]{2,20}[^e\W]ed|was|were|had|did|went|got|took|made|saw|met|bought|been)\b")
_DIGIT = re.compile(r"\d")
_NAME_GAP = re.compile(r"[ -]|\.? ?| (?:of|of the|the|de|la|du|von|van|der|del|da|di|for|on|in) ")
_SPOKEN_OF = re.compile(r"['’]s|.. [a-z]")
_CITATION = re.compile(r"^\[(?:fact|episode) [^\]\n]{1,200}\].*", re.MULTILINE)


class _Piece(NamedTuple):
    """A passage as it is read: a later one of a titled episode starts with the title again."""

    episode: EpisodeRow
    number: int
    span: Span
    text: str
    sentences: list[Span]
    title: str
    echo: bool


def cut(episodes: Sequence[EpisodeRow], embedder: Embedder) -> list[list[tuple[PassageRow, TokensRow]]]:
    """Each episode's passages, embedded and packed. The caller numbers and dates them."""
    pieces = [(number, piece) for number, episode in enumerate(episodes) for piece in _pieces(episode)]
    rows: list[list[tuple[PassageRow, TokensRow]]] = [[] for _ in episodes]
    for first in range(0, len(pieces), _BATCH):
        batch = pieces[first : first + _BATCH]
        encodings = encode(embedder, [piece.text for _, piece in batch])
        for (number, piece), encoding in zip(batch, encodings, strict=True):
            rows[number].append(_rows(piece, encoding))
    return rows


def with_names(passage: PassageRow, keys: Collection[str]) -> PassageRow:
    """The passage, findable by the keys of the names that its episode mentions."""
    labels = np.array([(label("name", key), 0) for key in sorted(set(keys))], TERM)
    return passage._replace(terms=passage.terms + labels.tobytes())


def where_label(key: str, value: Any) -> int:
    """The label of one metadata entry. Equal values, such as 1 and 1.0, share it."""
    return label("where", json.dumps([key, _canonical(value)], sort_keys=True, default=str))


def _canonical(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _canonical(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_canonical(each) for each in value]
    return (
        int(value) if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()) else value
    )


def _pieces(episode: EpisodeRow) -> Iterator[_Piece]:
    if episode.kind in UNSEARCHED_KINDS:
        return
    title = title_of(episode.text)
    cited = sum(map(len, _CITATION.findall(episode.text)))
    # A user who pastes a line in order to answer it is saying something new.
    echo = cited > (len(episode.text) / 2 if episode.role == "user" else 0)
    for number, passage in enumerate(passages(episode.text)):
        heading = f"{title}\n" if title and number else ""
        shift = len(heading) - passage.start
        sentences = [(0, len(title))] if heading else []
        sentences += [(start + shift, end + shift) for start, end in passage.sentences]
        text = heading + episode.text[passage.start : passage.end]
        yield _Piece(episode, number, (passage.start, passage.end), text, sentences, title, echo)


def _rows(piece: _Piece, encoding: Encoding) -> tuple[PassageRow, TokensRow]:
    episode = piece.episode
    found = words(piece.text)
    periods, time_traits = _periods(piece)
    detail = Detail(_marked(piece, found), periods, np.packbits(word_vectors(encoding, found) > 0, axis=1))
    counts = [(term, min(count, 255)) for term, count in Counter(word.term for word in found).items()]
    terms = np.array(counts + [(term, 0) for term in dict.fromkeys(_labels(piece, found))], TERM)
    passage = PassageRow(
        seq=0,
        episode=episode.id,
        episode_seq=episode.seq,
        said=episode.said,
        recorded=episode.recorded,
        vector=quantize(encoding.vector).tobytes(),
        terms=terms.tobytes(),
        features=_features(piece, detail, time_traits).tobytes(),
    )
    return passage, TokensRow(0, detail.pack())


def _labels(piece: _Piece, found: Sequence[Word]) -> Iterator[int]:
    episode = piece.episode
    if title := _title(piece):
        yield title
    else:
        # "Mara moved" and "Mara's flat" are about Mara. "Thanks, Mara!" is not.
        for term, start, end in found:
            if piece.text[start].isupper() and _SPOKEN_OF.match(piece.text, end - 2):
                yield label("about", str(term))
    if episode.session:
        yield label("session", episode.session)
    if episode.source:
        yield label("source", episode.source)
    if episode.speaker:
        yield from (label("speaker", str(word.term)) for word in words(episode.speaker))
    for key, value in json.loads(episode.metadata or "{}").items():
        yield where_label(key, value)


def _sentence_at(starts: Sequence[int], place: int) -> int:
    return max(bisect_right(starts, place) - 1, 0)


def _marked(piece: _Piece, found: Sequence[Word]) -> Records:
    text, starts = piece.text, [start for start, _ in piece.sentences]
    moods = [Mark.ASKED.value * _asks(text[start:end]) for start, end in piece.sentences]
    title, capital, joined = Mark.TITLE.value, Mark.CAPITAL.value, Mark.JOINED.value
    records = []
    name_end = None
    for term, start, end in found:
        sentence = _sentence_at(starts, start)
        marks = moods[sentence] | title * (end <= len(piece.title))
        if text[start].isupper():
            marks |= capital | joined * bool(name_end and _NAME_GAP.fullmatch(text, name_end, start))
        name_end = end if marks & capital else None
        records.append((term, min(sentence, 255), marks))
    return np.array(records, WORD)


def _asks(sentence: str) -> bool:
    return sentence.rstrip("\"'”’)]!").endswith(("?", "？"))


def _periods(piece: _Piece) -> tuple[Records, Trait]:
    starts = [start for start, _ in piece.sentences]
    records, traits = [], Trait(0)
    for phrase in find_phrases(piece.text, moment_at(piece.episode.said, piece.episode.offset)):
        traits |= Trait.DATED
        if period := phrase.reach:
            start = micros(period.start) if period.start else ALWAYS
            end = micros(period.end) if period.end else FOREVER
            records.append((min(_sentence_at(starts, phrase.begin), 255), start, end))
    return np.array(records, PERIOD), traits


def _features(piece: _Piece, detail: Detail, traits: Trait) -> Records:
    episode, text = piece.episode, piece.text
    asks = [_asks(text[start:end]) for start, end in piece.sentences]
    first_person = len(_FIRST_PERSON.findall(text))
    # What an agent writes down on purpose, such as a decision, counts as much as what a user says.
    role = episode.role if episode.kind in (*_SPOKEN_KINDS, "record") else "user"
    has = {
        Trait.SESSION: episode.session,
        Trait.ASSISTANT: role == "assistant",
        Trait.MACHINE: role not in ("user", "assistant"),
        Trait.CALL: episode.kind not in _SPOKEN_KINDS,
        Trait.UNLISTED: episode.kind in UNLISTED_KINDS,
        Trait.TITLED: piece.title,
        Trait.ENDS_ASKING: asks[-1],
        Trait.NUMBER: _DIGIT.search(text),
        Trait.PERSONAL: first_person or _SECOND_PERSON.search(text),
        Trait.CONTINUES: piece.number,
        Trait.ECHO: piece.echo,
    }
    counts = len(asks), sum(asks), first_person, len(_PAST.findall(text))
    bounds = [bound for _, *both in detail.periods.tolist() for bound in both]
    record = (
        label("session", episode.session) if episode.session else label("source", episode.source),
        label("speaker", name_key(episode.speaker)) if episode.speaker else 0,
        label("text", f"{episode.speaker}\0{text}"),
        _title(piece),
        *piece.span,
        len(detail.words),
        traits | sum(trait for trait, holds in has.items() if holds),
        *(min(count, 255) for count in counts),
        min(bounds, default=FOREVER),
        max(bounds, default=ALWAYS),
    )
    return np.array(record, FEATURES)


def _title(piece: _Piece) -> int:
    # Others refer to "Ghent (city)" as "Ghent".
    return title_label([word.term for word in words(piece.title.partition(" (")[0])])


def title_label(terms: Sequence[int]) -> int:
    """The label of a title with these terms; 0 for none."""
    return label("title", " ".join(map(str, terms))) if terms else 0
