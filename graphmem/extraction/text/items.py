"""The pieces of a sentence: noun phrases, verb groups, times, and the small words between them."""

from dataclasses import dataclass, field

from graphmem.extraction.text.words import Word
from graphmem.language.periods import Tense


@dataclass(slots=True, eq=False)
class Item:
    """A piece of a sentence. A plain one is a preposition, an adverb, an adjective or a connective."""

    kind: str
    key: str


@dataclass(slots=True, eq=False)
class Time(Item):
    """A time phrase. Its key is the preposition before it, if any."""

    word: Word
    fronted: bool = False
    """It opens its sentence, and so dates all of it."""


@dataclass(slots=True, eq=False)
class Nominal(Item):
    """A noun phrase. Its key is its last common noun in the singular, or its pronoun."""

    words: list[Word] = field(default_factory=list)
    """The common words: "older sister" in "my older sister Ana", and "Payments team" in full."""
    name: list[Word] = field(default_factory=list)
    """The proper name that ends it."""
    det: str = ""
    pronoun: bool = False
    word: Word | None = None
    """The pronoun, if the text has one."""
    owner: "Nominal | None" = None
    """ "My", or "Ana" in "Ana's boss"."""
    of: "Nominal | None" = None
    """The noun phrase after a following "of"."""
    version: "Nominal | None" = None
    """A version number that follows at once."""
    same: "Nominal | None" = None
    """The name that is put beside this description: "my boss, Ana"."""
    others: "list[Nominal]" = field(default_factory=list)
    """The rest of the list that it heads."""
    joint: str = ""
    """The word before the list's last member: "and", "or", "nor"."""
    gerund: bool = False

    @property
    def members(self) -> "list[Nominal]":
        """Itself and the rest of its list."""
        return [self, *self.others]

    @property
    def shape(self) -> str:
        """The kind of its last word: "name", "noun", "number" or "version"."""
        return (self.name or self.words)[-1].kind if self.name or self.words else "pronoun"

    @property
    def inner_name(self) -> list[Word]:
        """A name that qualifies the noun: "Haifa Rowing Club" in "my Haifa Rowing Club membership"."""
        return [word for word in self.words if word.kind == "name"]

    def endings(self) -> list[str]:
        """Its last three, two and one common words, each with the noun in the singular."""
        keys = [word.key for word in self.words[-3:-1]]
        return [" ".join([*keys[start:], self.key]) for start in range(len(keys) + 1)] if self.words else []


@dataclass(slots=True, eq=False)
class Verb(Item):
    """A verb with its auxiliaries. Its key is the main verb's dictionary form."""

    written: str = ""
    """The main verb as it is inflected."""
    tag: str = ""
    """The tag of the group's first verb."""
    tense: Tense = "present"
    perfect: bool = False
    progressive: bool = False
    passive: bool = False
    got: bool = False
    """It is a passive with "get", which tells of a change: "got married"."""
    participle: bool = False
    """It may be passive, with its auxiliary left out or shortened: "Promoted to lead", "she's based in"."""
    bare: bool = False
    """It has no auxiliary."""
    modal: str = ""
    phase: str = ""
    """ "begin", "continue", "cease" or "complete", from a verb such as "stop" before the main one."""
    infinitive: bool = False
    adverbs: set[str] = field(default_factory=set)
    """Those inside the group, "not" among them."""


def spell(words: list[Word]) -> str:
    """Words as they were written, with a space wherever the text had one."""
    pieces = [words[0].text] if words else []
    for before, word in zip(words, words[1:], strict=False):  # noqa: RUF007
        pieces.append(word.text if word.begin == before.end and word.key == "'s" else f" {word.text}")
    return "".join(pieces)
