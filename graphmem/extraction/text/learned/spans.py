"""The runs of words that might name something. Most do not, which the network is there to tell."""

from collections.abc import Iterator, Sequence

from graphmem.extraction.text import english
from graphmem.extraction.text.words import NOUNISH, Word

_LONGEST = 5
_INNER = frozenset({"of", "and", "for", "the", "'s", "to", "in", "on", "upon"}) | english.NAME_PARTICLES


def spans_of(words: Sequence[Word]) -> Iterator[list[Word]]:
    """The possible names and values of a sentence, other than dates."""
    for first, word in enumerate(words):
        if not _is_content(word, first) or (first and _is_name(word) and _is_name(words[first - 1])):
            continue
        for last in range(first, min(first + _LONGEST, len(words))):
            if not _is_content(words[last], last):
                if not _links(words, first, last):
                    break
            elif _may_end(words, last):
                yield list(words[first : last + 1])


def _is_name(word: Word) -> bool:
    return word.kind == "name" and word.text.istitle() and not word.common


def _is_content(word: Word, index: int) -> bool:
    if word.kind in NOUNISH:
        return word.key not in _INNER or word.text[0].isupper()
    # The tagger takes many a name and hobby for a verb.
    odd = word.tag == "VBG" or not word.common or (index > 0 and word.text[0].isupper())
    return word.kind in ("verb", "adv") and odd and word.key not in english.KINDS


def _links(words: Sequence[Word], first: int, index: int) -> bool:
    """Whether a small word may lie inside a name or title: "head of design", "Newcastle upon Tyne"."""
    word, following = words[index], words[index + 1 : index + 3]
    if word.key == "of" or word.text == "&" or word.kind == "name":
        return True
    capitals = words[first].text[0].isupper() and any(each.text[0].isupper() for each in following)
    return word.key in _INNER and capitals and words[index - 1].kind in ("name", "prep")


def _may_end(words: Sequence[Word], index: int) -> bool:
    word = words[index]
    if word.kind in ("adj", "number"):
        named = word.text[0].isupper() or not word.common
        return named or (index > 0 and words[index - 1].kind in ("name", "noun"))
    return not (_is_name(word) and any(map(_is_name, words[index + 1 : index + 2])))
