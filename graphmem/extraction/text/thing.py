"""Someone or something that an episode speaks of."""

from dataclasses import dataclass, field

from graphmem.extraction.text import english
from graphmem.extraction.text.lexicon import PERSON, PET
from graphmem.language.names import name_key

ADDRESSED = "you"
"""Among a thing's nouns: it was spoken to, so it is not who "she" means."""
LONGEST_NAME = 120
"""In characters. Anything longer is a misreading."""


@dataclass(slots=True, eq=False)
class Thing:
    """What the episode and the memory show about one entity or value."""

    name: str | None
    """None until it is named, as "a kitten" is by "Her name is Miso"."""
    proper: bool = False
    types: set[str] = field(default_factory=set)
    """Those for which there is good evidence."""
    hint: str | None = None
    """The type that the entity recogniser, or the name's form, suggests."""
    hint_is_firm: bool = False
    """The recogniser knows its places, but calls most other names that it has not seen firms or people."""
    nouns: list[str] = field(default_factory=list)
    """What this episode calls it."""
    written: bool = False
    """This episode spells out its name."""
    ordinary: bool = False
    """Its name is made of dictionary words."""
    makeshift: bool = False
    """Its name is only a description: "Mara's sister"."""
    stated: bool = False
    """A claim of this episode is about it."""
    known_as: str | None = None
    """The memory's name for it."""
    known_type: str | None = None
    """The one of its types that only the memory vouches for."""
    known_nouns: tuple[str, ...] = ()
    sources: list[str] = field(default_factory=list)
    """The earlier episodes through which it was found."""

    @property
    def key(self) -> str:
        return name_key(self.known_as or self.name or "")

    @property
    def recalled(self) -> bool:
        """Its name comes from an earlier episode."""
        return self.known_as is not None and not self.written and not self.makeshift

    @property
    def gender(self) -> str | None:
        said = (english.GENDERS[noun] for noun in (*self.nouns, *self.known_nouns) if noun in english.GENDERS)
        return next(said, None) or english.FIRST_NAMES.get((self.name or "").lower().partition(" ")[0])

    @property
    def is_animate(self) -> bool:
        return PERSON in self.types or PET in self.types

    @property
    def is_assumed(self) -> bool:
        """Only an earlier fact makes it a person, and "Norvik moved to Oslo" may have been misread."""
        return self.types == {self.known_type} == {PERSON} and not (
            self.nouns or self.known_nouns or self.gender
        )

    def is_called(self, noun: str) -> bool:
        return noun in self.nouns or noun in self.known_nouns

    def take_name(self, named: "Thing") -> None:
        """Become the one that a later clause names."""
        named.types |= self.types
        named.nouns += self.nouns
        self.name, self.proper, self.known_as = named.name, named.proper, named.known_as

    def call(self, noun: str) -> None:
        """Note a word that the text uses for it."""
        if noun and noun not in self.nouns:
            self.nouns.append(noun)
