"""The small words that play several parts: "'s", "her", "that", "there"."""

from graphmem.extraction.text import english
from graphmem.extraction.text.words import NOUNISH, OPENERS, Word


def _settle_s(word: Word, before: Word, after: Word) -> None:
    verbal = (
        before.kind in ("pronoun", "wh", "there")
        or after.kind in ("det", "owner", "prep", "not", "adv")
        or after.key in ("been", "got")
        or (word.tag == "VBZ" and after.kind != "noun")
    )
    if verbal and word.text != "'":
        word.kind, word.tag, word.lemma = "verb", "VBZ", "be"
    else:
        word.kind = "'s"


def _settle_d(word: Word, before: Word, after: Word) -> None:
    if after.tag in ("VBN", "VBD"):
        word.kind, word.tag, word.lemma = "verb", "VBD", "have"
    else:
        word.kind, word.key = "modal", "would"


def _settle_her(word: Word, before: Word, after: Word) -> None:
    word.kind = "owner" if after.kind in NOUNISH or after.key in english.PASSING else "pronoun"


def _settle_that(word: Word, before: Word, after: Word) -> None:
    if before.kind in ("noun", "name") and word.tag != "DT":
        word.kind = "wh"
    elif word.tag == "IN" or after.kind in ("name", "pronoun", "owner", "det"):
        word.kind = "sub"
    else:
        word.kind = "det" if after.kind in ("noun", "adj") else "pronoun"


def _settle_there(word: Word, before: Word, after: Word) -> None:
    word.kind = (
        "pronoun" if word.tag == "EX" or (before.kind in OPENERS and after.key in ("is", "'s")) else "there"
    )


def _settle_so(word: Word, before: Word, after: Word) -> None:
    if before.kind not in OPENERS and (after.kind in ("adj", "adv", "det", "prep") or before.kind == "verb"):
        word.kind = "adv"


def _settle_yet(word: Word, before: Word, after: Word) -> None:
    if before.kind not in OPENERS:
        word.kind = "adv"


def _settle_since(word: Word, before: Word, after: Word) -> None:
    if after.kind in ("stop", "comma"):
        word.kind, word.key = "adv", "always"


def _settle_following(word: Word, before: Word, after: Word) -> None:
    verbal = before.lemma in ("be", *english.BEGINNING, *english.CEASING, *english.CONTINUING)
    if not verbal and before.kind not in ("det", "adv", "not", "prep") and after.kind in ("owner", "name"):
        word.kind, word.tag = "prep", "IN"


def _settle_once(word: Word, before: Word, after: Word) -> None:
    if after.key in english.SUBJECT_PRONOUNS:
        word.kind, word.key = "sub", "when"


SETTLERS = {
    "once": _settle_once,
    "following": _settle_following,
    "since": _settle_since,
    "'s": _settle_s,
    "'d": _settle_d,
    "her": _settle_her,
    "his": _settle_her,
    "that": _settle_that,
    "so": _settle_so,
    "yet": _settle_yet,
    **dict.fromkeys(("there", "here", "anywhere", "nowhere"), _settle_there),
}
"""Each gives a word its kind, from the words on either side."""
