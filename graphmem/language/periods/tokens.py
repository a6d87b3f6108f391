"""Text as tokens, and the symbols that each token stands for."""

import re
from typing import Any, NamedTuple

from graphmem.language.periods.words import ABBREVIATIONS, MONTHS, SYMBOLS

_TOKEN = re.compile(
    r"""
    (?P<word>[^\W\d_]+|['’](?:s|ll|m|re)\b)
    |(?P<FIGURES>\d{1,4}(?:-\d\d?-\d{1,4}(?!-\d\d?\b(?!-\d\d?-))|/\d\d?/\d{1,4}|\.\d\d?\.\d{1,4}
        |\\\d\d?\\\d{1,4})(?:(?=/\d{4}-)|(?![./]?\d))(?!-\d{3}\b))
    |(?P<CLOCK>\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?(?:\ ?[+-]\d\d:?\d\d)?|\+\d\d:?\d\d)?(?![:\d]\d?\d))
    |(?P<ORDINAL>\d\d?(?:st|nd|rd|th)(?![a-z]{4}))
    |(?P<PAIR>(?:\d\d?/(?:\d{4}|\d\d?)|\d{4}/(?:\d{4}|\d\d?))(?![./]?\d))
    |(?P<GROUPED>\d{1,3}(?:,\d{3}){1,4}(?![.,]?\d))
    |(?P<DECIMAL>\d{1,3}\.\d\d?(?![./]?\d))
    |(?P<code>\d+(?:(?:[./]\d+)+|(?:-\d+){2,}|\d{8}(?<=\d{9})))
    |(?P<DIGITS>\d+)
    |(?P<mark>\S|\n)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DAY_AND_MONTH = re.compile(r"^(\d\d?)([-/])(\d\d?)\b")
_SENTENCE_END = re.compile(r"(?:(?<=[^\W\d_]{2})|(?<=\d{4}))\. {1,2}[A-Z]")
_PLAIN = str.maketrans("’‘—−‒‑‐", "''––––-")

_TAGS: dict[str, dict[str, Any]] = {}
for _symbol, _table in SYMBOLS.items():
    for _word, _value in _table.items():
        _TAGS.setdefault(_word, {})[_symbol] = _value

TAGGED_WORDS = frozenset(_TAGS)


class Token(NamedTuple):
    """A word in lower case, a mark, or a group of digits, whose `kind` is then its symbol."""

    word: str
    kind: str
    begin: int
    end: int
    final: bool = False
    """It is the full stop before a new sentence, which no phrase runs across."""

    @property
    def is_number(self) -> bool:
        """Whether it is written in digits."""
        return self.word[:1].isdecimal()

    def symbols(self) -> dict[str, Any]:
        """All that the grammar may take it for, with the value of each."""
        if self.final:
            return {}
        if self.kind == "ORDINAL":
            return {"ORDINAL": int(self.word[:-2])}
        if self.is_number:
            return {self.kind: self.word}
        return {self.word: None, **_TAGS.get(self.word, {})}


def tokenize(text: str) -> list[Token]:
    """Split a text. Letters and digits part ("Dec31"), and an abbreviation's full stop is dropped."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        word = match[0].lower()
        if not word.isascii():
            word = word.translate(_PLAIN)
        if word == "." and tokens and tokens[-1].word in ABBREVIATIONS and _runs_on(text, match.end()):
            continue
        final = word == "." and bool(_SENTENCE_END.match(text, match.start()))
        tokens.append(Token(word, match.lastgroup or "", *match.span(), final))
    if any(_is_day_first(token) for token in tokens if token.kind == "FIGURES"):
        return [_month_first(token) for token in tokens]
    return tokens


def _is_day_first(token: Token) -> bool:
    match = _DAY_AND_MONTH.match(token.word)
    return match is not None and int(match[3]) <= 12 < int(match[1]) <= 31


def _month_first(token: Token) -> Token:
    """A date of a writer who puts the day first, in the order that the grammar expects."""
    if token.kind not in ("FIGURES", "PAIR"):
        return token
    return token._replace(word=_DAY_AND_MONTH.sub(r"\3\2\1", token.word))


def _runs_on(text: str, position: int) -> bool:
    ahead = text[position : position + 12].lstrip(" ")
    return not ahead[:1].isupper() or ahead[:3].lower() in MONTHS or text[position - 3 : position] == "St."
