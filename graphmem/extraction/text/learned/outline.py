"""What the rules saw in an episode, besides what they drafted."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.items import Nominal, Time
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.text.words import Word


class Position(NamedTuple):
    """Where in its clause a word of a noun phrase or a time stands."""

    clause: Clause
    place: str
    """ "subject", or the kind or the preposition of what comes before it."""


@dataclass(slots=True)
class Outline:
    """The clauses of an episode, word by word."""

    settled: dict[Nominal, list[Thing]]
    refused: list[Draft]
    """Readings that fit a phrase of the packs, but whose tense or mood claims nothing."""
    positions: dict[Word, Position] = field(default_factory=dict)

    def add(self, clause: Clause) -> None:
        rest = (*clause.about, *clause.tail)
        places = [item.key if item.kind == "prep" else item.kind for item in rest]
        for item, place in zip((clause.subject, *rest), ("subject", "verb", *places), strict=False):
            words = (
                words_of(item) if isinstance(item, Nominal) else [item.word] if isinstance(item, Time) else []
            )
            for word in words:
                # An aside repeats a noun phrase of the clause that it is in.
                if word not in self.positions or self.positions[word].clause.aside:
                    self.positions[word] = Position(clause, place)


def words_of(nominal: Nominal) -> list[Word]:
    """Those of a noun phrase and the rest of its list."""
    members = (each for member in nominal.members for each in (member, member.same, member.version) if each)
    return [word for each in members for word in (each.word, *each.words, *each.name) if word]
