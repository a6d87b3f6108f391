"""Settle each word's part in its sentence. The tagger proposes; spelling, the packs and grammar overrule."""

import re

from graphmem.extraction.text import english
from graphmem.extraction.text.capitals import is_name, part_greeting
from graphmem.extraction.text.dictionary import Dictionary
from graphmem.extraction.text.lexicon import PERSON, PET, Lexicon
from graphmem.extraction.text.repairs import repair
from graphmem.extraction.text.words import EDGE, Sentence, Word

_BY_TAG = {
    **dict.fromkeys(("NN", "NNS", "NNP", "NNPS", "FW", "XX", "ADD"), "noun"),
    **dict.fromkeys(("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"), "verb"),
    **dict.fromkeys(("JJ", "JJR", "JJS", "AFX"), "adj"),
    **dict.fromkeys(("RB", "RBR", "RBS"), "adv"),
    **dict.fromkeys(("IN", "RP", "TO"), "prep"),
    **dict.fromkeys(("DT", "PDT"), "det"),
    "CD": "number",
    "UH": "filler",
    "WDT": "wh",
}
_DOSE = re.compile(r"[\d.,]+(?:mg|mcg|µg|ml|iu)")
_ADJECTIVE_ENDINGS = ("ed", "ing", "ful", "ous", "ive", "able", "less", "ish", "al")


def is_english(sentence: Sentence, dictionary: Dictionary, lexicon: Lexicon) -> bool:
    """Whether most of the words that cannot be names are English."""
    small = [word.key for word in sentence.words if not word.kind and word.text.islower()]
    if not small:
        return any(word.kind == "name" or word.text.isascii() for word in sentence.words)
    foreign = sum(
        key not in english.KINDS and key[0] != "'" and not dictionary.look_up(key).common for key in small
    )
    function_words = sum(
        key in english.KINDS or key in english.AUXILIARY_TAGS for key in small if len(key) > 1
    )
    if foreign <= 2 and len(small) <= 3 and any(word.kind == "version" for word in sentence.words):
        return True  # A log line: "meterd 0.9 => 0.10, fleetwide".
    # One unfamiliar word after a verb of the packs is its object: "Ana loves kimchi".
    if foreign == 1 and any(
        len(word.key) > 3 and dictionary.look_up(word.key).verb in lexicon.verbs
        for word in sentence.words[:-1]
    ):
        return True
    return foreign * 3 <= len(small) or (function_words * 4 >= len(small) and foreign * 2 <= len(small))


def settle_kinds(sentence: Sentence, dictionary: Dictionary, lexicon: Lexicon) -> None:
    """Give each word its kind and its dictionary form."""
    words = sentence.words = _join_listed(_without_doses(sentence.words, lexicon), lexicon)
    padded = [EDGE, *words, EDGE, EDGE]
    for index, word in enumerate(words, 1):
        if not word.kind:
            entry = dictionary.look_up(word.key)
            word.common, word.lemma = entry.common, entry.verb or ""
            if (
                word.tag == "JJ"
                and not entry.adjective
                and word.key.isalpha()
                and not word.key.endswith(_ADJECTIVE_ENDINGS)
            ):
                word.tag = "NN"
            word.kind = _first_guess(word, padded[index - 1], padded[index + 1], sentence.casual, lexicon)
    part_greeting(words)
    for index in range(1, len(words) + 1):
        repair(padded, index, lexicon)
    for word in words:
        if word.kind == "verb":
            word.lemma = word.lemma or word.key
        else:
            word.lemma = dictionary.look_up(word.key).noun if word.kind in ("noun", "name") else word.key


def _without_doses(words: list[Word], lexicon: Lexicon) -> list[Word]:
    """A dose is no part of the name beside it: "sertraline 50 mg", "20mg omeprazole"."""
    doses: set[Word] = set()
    for index, word in enumerate(words):
        if word.key[0].isdigit():
            size = 1 if _DOSE.fullmatch(word.key) else 2
            dose, after = words[index : index + size], words[index + size : index + size + 2]
            link = [each for each in after[:1] if each.key == "of"]
            beside = [*words[max(index - 1, 0) : index], *after[len(link) :][:1]]
            if _DOSE.fullmatch("".join(each.key for each in dose)) and any(
                lexicon.types_of_name(each.key) for each in beside
            ):
                doses.update(dose + link)
    return [word for word in words if word not in doses]


def _join_listed(words: list[Word], lexicon: Lexicon) -> list[Word]:
    """Make one noun of a listed name that starts with a preposition, such as "in progress"."""
    joined: list[Word] = []
    for word in words:
        last = joined[-1] if joined else EDGE
        if last.key in ("in", "on", "at", "under") and lexicon.is_listed(key := f"{last.key} {word.key}"):
            joined[-1] = Word(key, key, last.begin, word.end, "noun", "NN")
        else:
            joined.append(word)
    return joined


def _by_neighbours(word: Word, before: Word, after: Word, lexicon: Lexicon) -> str | None:
    """The kind of a word whose capital makes no name: "Oslo-based", "3 PM", "Status changed"."""
    if word.key.endswith("-based"):
        return "adj"
    if word.key in ("am", "pm") and before.kind in ("number", "time"):
        return "adv"
    field = word.key in lexicon.nouns and lexicon.types_of_noun(word.key).isdisjoint((PERSON, PET))
    return "noun" if field and before is EDGE and after.tag in ("VBD", "VBN") else None


def _first_guess(word: Word, before: Word, after: Word, casual: bool, lexicon: Lexicon) -> str:
    key = word.key
    if evident := _by_neighbours(word, before, after, lexicon):
        return evident
    if word.text[0].isupper() and key != "i" and is_name(word, before, after, lexicon):
        return "name"
    if (
        before is EDGE
        and key in english.APPROACHING
        and word.lemma == key
        and after.text[:1].isupper()
        and after.key != "i"
    ):
        word.tag = "VB"
        return "verb"
    if key.endswith(("self", "selves")) and before.kind != "prep":
        return "adv"
    if key in english.KINDS:
        return english.KINDS[key]
    if key in english.AUXILIARY_TAGS:
        word.tag = english.AUXILIARY_TAGS[key]
        return "verb"
    kind = "noun" if word.text.isupper() and key in lexicon.nouns else _BY_TAG.get(word.tag, "noun")
    if not word.text.islower() and not word.text[0].isupper() and word.text[0].isalpha():
        return "name"
    if kind == "verb" and (
        ("-" in key and after.text[:1].isupper()) or not (word.lemma or key.endswith(("ed", "ing", "s")))
    ):
        kind = "adj" if "-" in key else "noun"
    if casual and key.isalpha() and (not word.common or key in english.FIRST_NAMES) and kind != "adv":
        return "verb" if kind == "verb" and key.endswith(("ed", "ing")) else "name"
    if not word.common and key.isalpha() and (after.kind == "version" or (kind == "noun" and before is EDGE)):
        return "name"
    if kind in ("filler", "adv", "prep") and not word.common and not key.endswith("ly"):
        return "noun"
    if kind != "noun" and lexicon.is_listed(key) and not word.common:
        return "noun"
    return kind
