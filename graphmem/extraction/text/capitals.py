"""Tell the capital of a name from that of a sentence's first word, or of emphasis."""

from collections.abc import Sequence

from graphmem.extraction.text import english
from graphmem.extraction.text.lexicon import Lexicon
from graphmem.extraction.text.words import Word


def is_name(word: Word, before: Word, after: Word, lexicon: Lexicon) -> bool:
    """Whether a word's capital marks a name."""
    key = word.key
    closed = key in english.KINDS or key in english.AUXILIARY_TAGS or key in ("that", "there", "here")
    if after.key == ":" and key in lexicon.nouns and key not in english.GENDERS and before.kind == "name":
        return not before.text[-1].isdigit()  # "OPS-7 Assignee: Ana"
    if key.endswith("days") and key in english.DULL_NOUNS:
        return False
    if word.text.isupper() and len(key) > 1:
        shouted = word.common and (before.key in english.SUBJECT_PRONOUNS or before.kind in ("adv", "not"))
        return not shouted and key not in lexicon.nouns and (not closed or key in ("it", "us", "who"))
    if before.kind not in ("stop", "filler") or before.key == "(":
        return not closed or before.kind == "name" or key in ("will", "may") or _is_capitalised(after)
    if closed:
        return word.tag == "NNP" and key in ("will", "may")
    return _opens_with_name(word, after, lexicon)


def _opens_with_name(word: Word, after: Word, lexicon: Lexicon) -> bool:
    key = word.key
    if key in english.APPROACHING or key in english.OPINIONS or (key.endswith("ed") and after.kind == "name"):
        return False
    if not word.common:
        return not (word.tag in ("VBD", "VBN", "VBG", "RB") and key.endswith(("ed", "ing", "ly")))
    if key in english.FIRST_NAMES and after.kind != "name" and after.key not in ("the", "it", "my"):
        return True
    inflected = word.lemma not in ("", key) and not key.endswith("s") and not lexicon.is_listed(key)
    if inflected or (after.kind == "name" and lexicon.types_of_noun(key)):
        return False  # "Met Ana", "Ticket OPS-7"
    return word.tag.startswith("NNP") or (
        word.tag in ("NN", "NNS") and _is_capitalised(after) and not after.kind
    )


def _is_capitalised(word: Word) -> bool:
    return word.text[:1].isupper() and word.key != "i"


def part_greeting(words: Sequence[Word]) -> None:
    """In "Awesome John!" and "Bye Caroline," the first word is no part of the name."""
    if (
        len(words) > 1
        and words[0].kind == words[1].kind == "name"
        and words[0].key not in english.FIRST_NAMES
    ):
        ends = len(words) == 2 or words[2].key in ("!", ",", "-")
        if words[0].key in english.OPINIONS or (ends and words[1].key in english.FIRST_NAMES):
            words[0].kind = "filler"
