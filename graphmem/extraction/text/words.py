"""Text into sentences of words. A technical name or a time phrase is one word, and code is none."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from graphmem.extraction.text import english
from graphmem.extraction.text.markup import pasted_lines, without_markdown
from graphmem.language.periods import Phrase, find_phrases
from graphmem.language.sentences import Span, sentences

_LONGEST_SENTENCE = 1500
"""In characters. Anything longer is a dump of data, not a sentence."""

_CODE = re.compile(r"(```|~~~).*?(?:\1|\Z)|^(?:\t| {4})[^\n]*[=({;][^\n]*|^[ \t]*\$ [^\n]*", re.S | re.M)
_QUOTATION = re.compile(
    r"\"[^\"\n]{1,600}\"|“[^“”]{1,600}”|«[^«»]{1,600}»|^[ \t]*>[^\n]*"
    r"|(?<![\w'])['‘](?:[^'‘\n]|(?<=\w)'(?=\w)){1,300}'(?!\w)",
    re.M,
)
_APOSTROPHE = re.compile(r"’|(?<=\w)[`´](?=(?:s|t|m|d|re|ve|ll)\b)")
_SOFT_BREAK = re.compile(r"(?<=[^\n]{55}[a-z,])\n(?=[a-z])")
_BARE_TIME = re.compile(
    r"(?P<for>\b\w+ (?:year|month)s(?= (?:now|at|with|on|as|and)\b|[,.!]|$)"
    r"|\b\w+ (?:year|month|week)s?(?= in at\b))"
    r"|(?<=[ai]s )(?P<on>the \d\d?(?:st|nd|rd|th)(?! \w))"
)
_NO_INITIAL = re.compile(r"(?<=\b[A-Z])\.(?= (?:I|He|She|It|We|They|The|This|That|My|Is|Can|What|How|Any)\b)")
_HONORIFIC = re.compile(r"(?<=[a-z]{2})-(?:san|sama|sensei)$")
_BULLET = re.compile(r"(?:[-*•#>]+|\d{1,2}[.)]|\[[ xX]\])\s+")
_TOKEN = re.compile(
    r"""`(?P<code>[^`\n]{1,80})`
    |(?P<link>https?://\S*[\w/]|\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+)
    |(?P<version>(?:[vV]\d+(?:\.\d+)*|\d+(?:\.(?:\d+|x))+)(?:-[a-z]+[.\d]*)?(?![\w%])
        (?!\ (?:to\ [\d.]+\ )?(?:ms|sec|seconds|minutes|hours|times|million|percent|[kKMGT]i?B)\b))
    |(?P<number>[$€£]?\d+(?:[,.:]\d+)*%?(?![\w-]))
    |(?P<clitic>(?<=\w)(?i:n't|'(?:s|m|re|ve|ll|d))\b|(?<=s)'(?!\w))
    |(?P<word>(?:[A-Z]\.){2,}|[A-Z]+:[A-Z]+\b
        |(?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|[A-HJ-Z])\.(?=\ )|w/(?=\ )|\w+?(?=(?i:n't)\b)
        |(?:(?<!\S)[.@\#](?=\w))?\w+(?:(?:[-./&]|'(?!(?i:s|m|re|ve|ll|d)\b))\w+)*(?:\+\+|\#|(?<=[A-Z])\+(?!\w))?)
    |(?P<mark>->|=>|--+|\.\.\.|[,;:()\[\]|&+@=→—–…?!-])""",
    re.X,
)
_RESPELT: dict[str, list[tuple[str, ...]]] = {}
for _written in sorted(english.RESPELLINGS, key=len, reverse=True):
    _RESPELT.setdefault(_written[0], []).append(_written)


@dataclass(slots=True, eq=False)
class Word:
    """A token, with what is known about it so far."""

    text: str
    key: str
    """In lower case and in its plain spelling."""
    begin: int
    end: int
    kind: str = ""
    """Its part in the sentence: "name", "noun", "verb", "prep", "time" and so on."""
    tag: str = ""
    """The tagger's Penn Treebank tag."""
    lemma: str = ""
    label: str = ""
    """The entity recogniser's label."""
    common: bool = True
    """It is in the dictionary."""
    phrase: Phrase | None = None


EDGE = Word("", "", 0, 0, "stop")
"""Stands for what lies before and after a sentence."""
NOUNISH = frozenset({"noun", "name", "adj", "number", "version"})
OPENERS = frozenset({"stop", "comma", "conj", "filler"})
"""The kinds after which a clause may begin."""


@dataclass(slots=True, eq=False)
class Sentence:
    """A sentence of an episode."""

    text: str
    begin: int
    words: list[Word]
    quoted: bool = False
    """Somebody else's words, which name things but claim nothing."""
    casual: bool = False
    """Typed without capitals, so that a name does not show."""


def split_sentences(text: str, at: datetime) -> list[Sentence]:
    """The sentences of a text, but for its code. Offsets are those of `text`."""
    plain = _blank(_APOSTROPHE.sub("'", text), [found.span() for found in _CODE.finditer(text)])
    pasted, whole = pasted_lines(plain), plain
    plain = without_markdown(_blank(plain, [line for line, _ in pasted], keep_stop=True))
    if "\n" in plain:
        plain = _SOFT_BREAK.sub(" ", plain)
    quotations = [found.span() for found in _QUOTATION.finditer(plain) if _is_speech(found[0])]
    own = _NO_INITIAL.sub("!", _blank(plain, quotations, keep_stop=True))
    spans = [(span, own, False) for span in sentences(own)] + [(span, plain, True) for span in quotations]
    spans += [(span, whole, True) for _, span in pasted]
    casual = not any(word[0].isupper() and word != "I" and not word.isupper() for word in plain.split())
    found = []
    for (begin, end), source, quoted in sorted(spans, key=lambda span: span[0]):
        if end - begin <= _LONGEST_SENTENCE:
            bullet = _BULLET.match(source, begin, end)
            words = _with_times(list(_tokens(source, bullet.end() if bullet else begin, end)), source, at)
            if words := _with_belonging(_with_formerly(_respell(words))):
                found.append(Sentence(text[begin:end], begin, words, quoted, casual))
    return found


def _is_speech(quotation: str) -> bool:
    """A few quoted words, or words in capitals, are a name or a title."""
    words = quotation.strip("\"'“”‘«» ").split()
    small = any(word[0].islower() and len(word) > 3 for word in words) or words[:1] == ["I"]
    return quotation.lstrip().startswith(">") or ", " in quotation or (len(words) > 2 and small)


def _blank(text: str, spans: Sequence[Span], *, keep_stop: bool = False) -> str:
    if not spans:
        return text
    characters = list(text)
    for begin, end in spans:
        characters[begin:end] = " " * (end - begin)
        if keep_stop:
            characters[begin] = "…"
            characters[end - 1] = "." if text[end - 2] in ".!?" else " "
    return "".join(characters)


def _tokens(text: str, begin: int, end: int) -> Iterator[Word]:
    for found in _TOKEN.finditer(text, begin, end):
        group = found.lastgroup or "word"
        written = found[group]
        if group == "word" or group == "clitic":
            kind = ""
        elif group == "mark":
            kind = "comma" if written == "," else "" if (written,) in english.RESPELLINGS else "stop"
        else:
            kind = "name" if group == "code" and len(written.split()) in (1, 2) else group
        if "-" in written:
            written = _HONORIFIC.sub("", written)
        key = "'s" if written == "'" else written.lower()
        yield Word(written, key, found.start(), found.end(), "link" if kind == "code" else kind)


def _with_times(words: list[Word], text: str, at: datetime) -> list[Word]:
    if not words:
        return words
    offset = words[0].begin
    phrases = _phrases(text[offset : words[-1].end], at)
    begins = [word.begin for word in words] if phrases else []
    for phrase in reversed(phrases):
        begin, end = offset + phrase.begin, offset + phrase.end
        first, last = bisect_right(begins, begin) - 1, bisect_right(begins, end - 1) - 1
        # Part of a word, as in "release-2024", is no time.
        whole = last < len(words) and words[first].begin == begin and words[last].end <= end
        if whole and not _is_surname(phrase, words[first - 1] if first else EDGE):
            words[first : last + 1] = [
                Word(phrase.text, phrase.text.lower(), begin, end, "time", phrase=phrase)
            ]
    return words


def _is_surname(phrase: Phrase, before: Word) -> bool:
    """A season or a month straight after a given name: "Ana Winter", "Bo March"."""
    named = before.text.istitle() and before.key.isalpha() and before.key not in english.KINDS
    given = before.key in english.FIRST_NAMES or (named and before.begin > 0 and not before.kind)
    return given and phrase.text.istitle() and phrase.text.lower() in english.SEASONAL_SURNAMES


def _phrases(text: str, at: datetime) -> list[Phrase]:
    """The time phrases, and those that leave out their preposition: "three years at Lipa", "was the 3rd"."""
    # "I start in May" has a verb, and is not "the start of May".
    phrases = find_phrases(re.sub(r"[sS]tart(?= in )", "xxxxx", text), at)
    for bare in _BARE_TIME.finditer(text):
        if not any(phrase.begin < bare.end() and bare.start() < phrase.end for phrase in phrases):
            found = find_phrases(f"{bare.lastgroup} {bare[0]}", at)[:1]
            phrases += [each._replace(text=bare[0], begin=bare.start(), end=bare.end()) for each in found]
    return sorted(phrases, key=lambda phrase: phrase.begin)


def _with_formerly(words: list[Word]) -> list[Word]:
    """ "Ex-Norvik" is "formerly at Norvik", unless a title follows."""
    for index in reversed(range(len(words))):
        word = words[index]
        if not (word.key.startswith("ex-") and word.text[3:4].isupper()):
            continue
        after = next((each for each in words[index + 1 :] if each.kind or not each.text.istitle()), EDGE)
        if after.kind or after.key == "and":
            lead = [Word(key, key, word.begin, word.begin + 3) for key in ("formerly", "at")]
            words[index : index + 1] = [*lead, Word(word.text[3:], word.key[3:], word.begin + 3, word.end)]
    return words


def _with_belonging(words: list[Word]) -> list[Word]:
    """ "OPS-7 is Ana's now" is "OPS-7 belongs to Ana now"."""
    end = len(words) - (1 if words and words[-1].key == "now" else 0)
    if end < 4 or words[end - 1].text != "'s":
        return words
    start = end - 1
    while start and words[start - 1].text.istitle():
        start -= 1
    if not 1 < start < end - 1 or (verb := words[start - 1]).key != "is":
        return words
    belongs = [Word(key, key, verb.begin, verb.end) for key in ("belongs", "to")]
    return [*words[: start - 1], *belongs, *words[start : end - 1], *words[end:]]


def _respell(words: list[Word]) -> list[Word]:
    plain: list[Word] = []
    index = 0
    while index < len(words):
        word = words[index]
        written = _respelling(words, index) if word.key in _RESPELT and not word.kind else None
        if written is None:
            plain.append(word)
            index += 1
            continue
        index += len(written)
        for key in english.RESPELLINGS[written]:
            plain.append(Word(word.text if word.text == "&" else key, key, word.begin, words[index - 1].end))
    return plain


def _respelling(words: Sequence[Word], index: int) -> tuple[str, ...] | None:
    text = words[index].text
    if text.isupper() or (index and text[0].isupper() and words[index - 1].kind != "stop"):
        return None
    for written in _RESPELT[words[index].key]:
        if tuple(word.key for word in words[index : index + len(written)]) == written:
            # "Heads up" is dropped as an aside, but not in "Ana heads up the team".
            edges = (words[index - 1 : index] if index else [], words[index + len(written) :][:1])
            if english.RESPELLINGS[written] or not all(
                each and not each[0].kind.startswith(("stop", "comma")) for each in edges
            ):
                return written
    return None
