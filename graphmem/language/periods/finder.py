"""Finding the time phrases of a text."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime

from graphmem.language.periods import cues
from graphmem.language.periods.chart import Cell
from graphmem.language.periods.context import Site, is_change_of_date, is_time
from graphmem.language.periods.grammar import PARSER
from graphmem.language.periods.holidays import HOLIDAY_WORDS
from graphmem.language.periods.phrase import Phrase, Tense
from graphmem.language.periods.placing import Speech, place
from graphmem.language.periods.stretch import IMPOSSIBLE
from graphmem.language.periods.tokens import TAGGED_WORDS, Token, tokenize
from graphmem.language.periods.words import SYMBOLS, TIME_WORDS
from graphmem.model.arguments import read_moment, read_text
from graphmem.model.time import Period

_SIGNS = TIME_WORDS | HOLIDAY_WORDS | frozenset(SYMBOLS["ORDINAL"]) - {"second"}
_VOCABULARY = TAGGED_WORDS | PARSER.words
_WORD_OR_DIGIT = re.compile(r"[a-z]+|\d")
_SIGNS_OR_DIGITS = _SIGNS | frozenset("0123456789")


def find_phrases(text: str, at: datetime, tense: Tense | None = None) -> list[Phrase]:
    """The time phrases of a text, in order, read against the aware `at` and in its offset.

    Without a `tense`, that of each phrase is guessed from the words around it.
    """
    if _SIGNS_OR_DIGITS.isdisjoint(_WORD_OR_DIGIT.findall(text.lower())):
        return []
    tokens = tokenize(text)
    phrases: list[Phrase] = []
    done = 0
    for start, cell, origin in _cells(tokens):
        if start < done:
            continue
        listed = bool(phrases) and _only_links(tokens, done, start)
        speech = Speech(at, tense, phrases[-1] if phrases else None)
        for stop, symbol in _longest_first(cell):
            site, meaning = Site(text, tokens, start, origin + stop, listed), cell[symbol][stop]
            if not is_time(site, getattr(meaning, "doubt", None)):
                continue
            if symbol == "RANGE" and meaning.unit != "year" and is_change_of_date(site):
                continue
            try:
                phrase = place(site, meaning, speech)
            except IMPOSSIBLE:
                if symbol == "RANGE":
                    continue  # Its sides may still be times of their own.
            else:
                phrases.append(phrase)
            done = site.stop
            break
    return phrases


def find_periods(text: str, at: datetime | date | str) -> list[Period]:
    """The periods that a text speaks of, as said at `at`. An `at` without a zone is in UTC.

    >>> [period] = find_periods("I moved to Ghent last month.", "2024-06-12")
    >>> period.text, period.start.date().isoformat(), period.end.date().isoformat(), period.precision
    ('last month', '2024-05-01', '2024-06-01', 'month')
    """
    phrases = find_phrases(read_text(text, "text", empty=True), read_moment(at, UTC))
    return [period for phrase in phrases if (period := phrase.period)]


def _cells(tokens: Sequence[Token]) -> Iterator[tuple[int, Cell, int]]:
    """Each token's readings, and the index that their ends count from.

    Only runs of the grammar's own words with a sign of time in them are parsed.
    """
    origin, promising = 0, False
    for index in range(len(tokens) + 1):
        token = tokens[index] if index < len(tokens) else None
        if token and (token.word in _VOCABULARY or token.word in _SIGNS or token.kind.isupper()):
            promising = promising or token.word in _SIGNS or token.kind.isupper()
            continue
        if promising:
            for start, cell in enumerate(PARSER.parse(tokens[origin:index]), origin):
                if "WHEN" in cell or "RANGE" in cell or "DURATION" in cell:
                    yield start, cell, origin
        origin, promising = index + 1, False


def _longest_first(cell: Cell) -> list[tuple[int, str]]:
    found = [(stop, symbol) for symbol in ("WHEN", "RANGE", "DURATION") for stop in cell.get(symbol, ())]
    return sorted(found, key=lambda reading: -reading[0])


def _only_links(tokens: Sequence[Token], start: int, stop: int) -> bool:
    return 0 < stop - start <= 2 and all(token.word in cues.LINKS for token in tokens[start:stop])
