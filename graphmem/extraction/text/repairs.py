"""Put right what the tagger gets wrong most often, now that each word's neighbours have a kind."""

from collections.abc import Sequence

from graphmem.extraction.text import english
from graphmem.extraction.text.ambiguous import SETTLERS
from graphmem.extraction.text.lexicon import Lexicon
from graphmem.extraction.text.words import NOUNISH, OPENERS, Word

_OBJECTS = frozenset({"det", "owner", "name", "pronoun"})


def repair(words: Sequence[Word], index: int, lexicon: Lexicon) -> None:
    """Take a second look at one word. `words` has an edge before the sentence, and two after it."""
    before, word, after = words[index - 1 : index + 2]
    if word.kind in ("adj", "verb") and _is_listed_value(word, before, after, lexicon):
        word.kind = "noun"
    elif (
        before.kind == "name"
        and words[index - 2].key in ("mark", "marks", "marked")
        and lexicon.is_listed(word.key)
    ):
        word.kind = "noun"  # "marked OPS-7 resolved"
    elif word.kind == "noun" and before.lemma == "be" and word.key.endswith("less"):
        word.kind = "adj"
    elif word.tag == "VBG" and lexicon.is_role(after.key) and before.lemma != "be" and word.lemma != "become":
        word.kind = "adj"  # "managing director"
    elif word.text == "'s" and after.tag in ("VBN", "VBD") and words[index + 2].kind not in ("noun", "adj"):
        word.kind, word.tag, word.lemma = "verb", "VBZ", "be"  # "Ana's moved", but "Ana's signed copy"
    elif word.key == "her" and _is_given_a_title(words, index, lexicon):
        word.kind = "pronoun"
    elif word.key in SETTLERS and word.kind != "name":
        SETTLERS[word.key](word, before, after)
    elif word.kind == "det" and after.kind not in NOUNISH and not _is_modifier(after, words[index + 2]):
        _repair_lone_determiner(word, before, after)
    elif word.kind == "verb":
        _repair_verb(words, index, lexicon)
    elif (
        word.kind in ("noun", "adj", "prep", "filler")
        and word.lemma
        and _is_missed_verb(words, index, lexicon)
    ):
        word.kind, word.tag = "verb", _tag_by_ending(word)
    elif word.kind == "adj" and after.kind not in NOUNISH and _wants_noun(before, word):
        word.kind = "noun"
    elif (
        word.kind == "adj"
        and after.kind not in NOUNISH
        and after.kind not in ("comma", "conj")
        and before.kind in ("det", "owner")
        and lexicon.types_of_noun(word.key)
    ):
        word.kind, word.tag = "noun", "NN"  # "a flat in Leeds"


def _is_given_a_title(words: Sequence[Word], index: int, lexicon: Lexicon) -> bool:
    """ "Her" owns nothing in "we named her Miso" and "they made her head chef"."""
    verb, following = words[index - 1].lemma, words[index + 1 : index + 3]
    if verb in english.NAMING and following[0].kind == "name":
        return following[1].kind != "noun" and following[0].key not in lexicon.nouns
    keys = [each.key for each in following]
    titled = any(map(lexicon.is_role, (*keys, " ".join(keys)))) and following[0].key not in lexicon.nouns
    return titled and following[0].kind in NOUNISH and verb in ("make", "name", *english.APPOINTING)


def _repair_lone_determiner(word: Word, before: Word, after: Word) -> None:
    if after.kind == "owner" and before.kind in ("verb", "prep") and before.lemma != "be":
        return  # "sold both my cars"
    if word.key in ("both", "each") and before.kind not in OPENERS:
        word.kind = "adv"
    elif word.key not in ("a", "an", "the", "every") and after.kind not in ("det", "owner", "time"):
        word.kind = "filler" if word.key == "no" else "pronoun"


def _repair_verb(words: Sequence[Word], index: int, lexicon: Lexicon) -> None:
    before, word, after = words[index - 1 : index + 2]
    uninflected = word.tag in ("VB", "VBP")
    if uninflected and before.tag == "NN" and lexicon.is_role(word.key) and after.kind not in _OBJECTS:
        word.kind = "noun"  # "team lead"
    elif before.key == "to" and _is_new_title(words, index, lexicon):
        word.kind = "noun"
    elif before.key == "to" and any(each.key == "put" for each in words[max(index - 4, 0) : index]):
        word.kind = "noun"  # "put Rex to sleep"
    elif (
        word.tag == "VBG" and before.lemma in ("run", "lead", "head", "manage") and after.key in ("at", "for")
    ):
        word.kind = "noun"  # "runs purchasing for Lipa"
    elif word.tag == "VBG" and _ends_compound(words, index):
        word.kind = "noun"
    elif word.key not in english.AUXILIARY_TAGS and _is_inside_noun_phrase(word, before, after):
        word.kind = "adj" if word.tag in ("VBN", "VBD") and after.kind in NOUNISH else "noun"
    elif uninflected and word.lemma not in ("", "be", word.key):
        word.tag = _tag_by_ending(word)


def _is_new_title(words: Sequence[Word], index: int, lexicon: Lexicon) -> bool:
    """ "Promoted to head of design" and "to ward manager", but not "promoted to lead the team"."""
    word, after = words[index : index + 2]
    promoted = words[index - 2].key == "up" or any(
        each.key.startswith(("promot", "demot")) for each in words[max(index - 6, 0) : index]
    )
    return (
        promoted and after.kind not in _OBJECTS and (lexicon.is_role(word.key) or lexicon.is_role(after.key))
    )


def _is_listed_value(word: Word, before: Word, after: Word, lexicon: Lexicon) -> bool:
    """ "Blocked" is a value in "status: blocked", and a verb in "it was blocked by Ana"."""
    if not lexicon.is_listed(word.key):
        return False
    if word.kind == "adj":
        return after.kind not in NOUNISH
    return (
        before.key in (":", "as", "to", "is", "now", "still")
        and after.kind in ("stop", "comma", "conj")
        and word.key != word.lemma
    )


def _wants_noun(before: Word, word: Word) -> bool:
    if before.kind == "verb":
        return before.lemma not in ("be", "get", "become", "go", "feel") and not word.common
    return before.kind == "prep" or (before.kind in ("comma", "conj") and not word.common)


def _is_modifier(word: Word, after: Word) -> bool:
    return word.tag in ("VBN", "VBG", "RB", "RBS") and after.kind in ("noun", "adj")


def _is_inside_noun_phrase(word: Word, before: Word, after: Word) -> bool:
    if before.kind in ("det", "owner", "'s") or (before.key in english.PASSING and before.kind == "adj"):
        return True
    if word.tag == "VBG":
        return before.kind == "adj" and before.tag == "JJ" and after.kind == "noun"
    return before.kind == "prep" and before.key != "to" and after.kind in NOUNISH


def _ends_compound(words: Sequence[Word], index: int) -> bool:
    """Whether an -ing word is a noun after another: "a poetry reading", "a local knitting group"."""
    start = index - 1
    while words[start].kind in ("noun", "name", "adj"):
        start -= 1
    return (
        start < index - 1
        and words[start].key in ("a", "an")
        and words[index + 1].kind in ("noun", "time", "stop", "comma")
    )


def _tag_by_ending(word: Word) -> str:
    if word.key == word.lemma:
        return "VBP"
    return "VBZ" if word.key.endswith("s") else "VBG" if word.key.endswith("ing") else "VBD"


def _is_missed_verb(words: Sequence[Word], index: int, lexicon: Lexicon) -> bool:
    """The tagger takes "works", "reports" and "like" for nouns, above all after an unfamiliar name."""
    word, after = words[index], words[index + 1]
    if after.key in english.AUXILIARY_TAGS or after.kind == "modal":
        return False
    if word.lemma not in lexicon.wordings:
        described = index > 2 and words[index - 1].kind == "name" and words[index - 2].kind == "noun"
        return described and word.tag == "NNS" and not _has_verb(words, index)
    position = index - 1
    while words[position].kind in ("adv", "not", "time"):
        position -= 1
    before = words[position]
    tag = _tag_by_ending(word)
    if before.key in english.SUBJECT_PRONOUNS or (before.lemma == "do" and before is not words[index - 1]):
        return True
    follows = after.kind in ("name", "prep", "det", "owner", "version", "adv", "time", "pronoun")
    if tag == "VBG":
        return follows and after.key != "of" and (before.kind == "stop" or before.lemma == "be")
    if before.key in ("and", "but", ",") and tag == "VBP":
        return _is_second_verb(words, index, lexicon)
    if before.kind in OPENERS:
        return tag != "VBP" and after.key != "of" and (follows or (tag == "VBD" and before.kind == "stop"))
    if before.kind not in ("name", "noun", "wh", "pronoun") or after.key == "of":
        return False
    if tag == "VBP":
        while words[position].kind in ("name", "noun", "owner"):
            position -= 1
        return follows and words[position].key == "and" and not _has_verb(words, index)
    if tag == "VBD":
        return after.kind not in ("noun", "adj")
    return (follows and before.kind == "name") or (after.kind != "stop" and not _has_verb(words, index))


def _is_second_verb(words: Sequence[Word], index: int, lexicon: Lexicon) -> bool:
    """ "Work" is a verb in "I live in Ghent and work at Lipa", and a noun in "I like school and work"."""
    word, after = words[index], words[index + 1]
    first = next((at for at in range(index - 1, 0, -1) if words[at].kind == "verb"), 0)
    if word.key not in english.PAIRED or not first or words[first].tag == "VBZ" or after.key == "of":
        return False
    if any(each.kind == "stop" for each in words[first:index]):
        return False
    ahead = next(each for each in words[index + 1 :] if each.kind in ("verb", "modal", "sub", "wh", *OPENERS))
    if ahead.kind == "modal" or ahead.key in english.AUXILIARY_TAGS:
        return False  # "and work at Lipa is busy"
    last = next(each for each in reversed(words[:index]) if each.kind not in ("conj", "comma", "adv"))
    if last.kind == "noun" and words[first].lemma != "be" and words[first + 1] is last:
        return after.kind in _OBJECTS  # "I enjoy research and work at Lipa" may be a list.
    return after.kind in (*_OBJECTS, "prep", "adv", "time") or lexicon.is_listed(after.key)


def _has_verb(words: Sequence[Word], index: int) -> bool:
    """Whether the stretch between punctuation marks around a word has a finite verb."""
    for step in (-1, 1):
        position = index + step
        while words[position].kind not in ("stop", "comma", "sub", "wh"):
            if words[position].kind == "verb" and words[position].tag in ("VBZ", "VBP", "VBD"):
                return True
            if step == 1 and words[position].kind == "conj":
                break
            position += step
    return False
