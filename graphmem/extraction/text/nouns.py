"""What the words of a noun phrase show, before anyone asks what it stands for."""

from graphmem.extraction.text import english
from graphmem.extraction.text.items import Nominal, spell
from graphmem.extraction.text.words import Word

_PASSING = english.PASSING | english.OPINIONS | english.FORMER
_ASIDES = ("-year-old", "-based")


def plain_words(nominal: Nominal) -> list[Word]:
    """Its common words, without those that are no part of the thing's name: "lovely old", "two"."""
    words = nominal.words
    for start, word in enumerate(words[:-1]):
        counts = word.kind == "number" and words[start + 1].kind != "name"
        passing = word.kind == "adv" or word.key in _PASSING or word.key.endswith(_ASIDES)
        if word.kind == "name" or not (counts or passing):
            return words[start:]
    return words[-1:]


def with_of(nominal: Nominal) -> str | None:
    """Its words with those after "of", as in "painting of a sunset". None if those need the conversation."""
    text, rest = spell(plain_words(nominal)), nominal.of
    if rest is None:
        return text
    if rest.pronoun or rest.owner or nominal.key in english.DULL_NOUNS:
        return None
    return " ".join(filter(None, (text, "of", rest.det, spell(rest.words + rest.name))))


def version_of(nominal: Nominal) -> str | None:
    """The number in "v2.3", "2.3" or "version 2"."""
    words = nominal.words or nominal.name
    numbered = len(words) == 2 and words[0].key == "version" and words[1].kind == "number"
    return words[-1].text.lstrip("vV") if numbered or nominal.shape == "version" else None


def is_plural(nominal: Nominal) -> bool:
    return bool(nominal.words) and nominal.words[-1].kind == "noun" and nominal.words[-1].key != nominal.key


def is_indefinite(nominal: Nominal) -> bool:
    """ "A story" and "stories" are no particular one."""
    return nominal.det not in ("", "the") or (is_plural(nominal) and not nominal.det and not nominal.owner)


def is_generic(nominal: Nominal) -> bool:
    """A lone noun that fits nearly anything, or no noun at all."""
    words = plain_words(nominal)
    lone = len(words) == 1 and not nominal.of and words[0].common
    return lone and (nominal.key in english.GENERIC_NOUNS or words[0].tag == "JJ")


def is_bare_noun(nominal: Nominal) -> bool:
    """One singular noun with nothing before it."""
    alone = len(nominal.words) == 1 and not (nominal.det or nominal.owner or nominal.name or nominal.gerund)
    return alone and not is_plural(nominal)


def is_other_sort(nominal: Nominal) -> bool:
    """ "My tennis partner" is not my partner, nor "my favourite place" my place."""
    return nominal.key in english.ELASTIC and any(
        word.kind == "noun" or word.key in english.PREFERRED for word in nominal.words[:-1]
    )


def is_coined(nominal: Nominal) -> bool:
    """A bare word that is in no dictionary, such as "feedmill"."""
    return is_bare_noun(nominal) and not nominal.words[0].common


def may_be_name(nominal: Nominal) -> bool:
    """A coined word, or one such as "Checkout" whose capital the start of a sentence hides."""
    return is_coined(nominal) or (is_bare_noun(nominal) and nominal.words[0].text[0].isupper())


def is_short_for(short: str, full: str) -> bool:
    """ "Ranger" for "Ford Ranger", "egg" for "eggs", "Mongo" for "MongoDB"."""
    clipped = len(short) > 3 and full.isalpha() and full.startswith(short)
    return clipped or f" {short} " in f" {full} " or short.rstrip("s") == full.rstrip("s")
