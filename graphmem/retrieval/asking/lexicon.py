"""The words that ask about each relation, and which way round they put its two ends."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from graphmem.extraction.vocabulary import Vocabulary
from graphmem.extraction.wording import ANYTHING, KNOWN, OWNS, RIDER, Slot, Wording, read_phrase
from graphmem.model.relation import Relation
from graphmem.retrieval.asking.english import ARTICLES, BE, DO, HAVE, PREPOSITIONS, QUESTION_WORDS, singular
from graphmem.retrieval.asking.timing import Phase
from graphmem.retrieval.question_tokens import Stem, stem_of

_PACK = Path(__file__).with_name("questions.toml")
_ANY = "any"
_WORD = re.compile(r"\w+(?:-\w+)*")
_SUPPORT_VERBS = frozenset(map(stem_of, ("make", "give", "pay", "take", "hold", "engage")))
_TRAILING_NOUNS = ("address", "number")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


# How surely a phrase means its relation. A borrowed one needs the right kind of thing: "own" a ticket.
_OWN, DECLARED, LOOSE, BORROWED = range(4)


class Cue(NamedTuple):
    """A phrase for a relation. A noun is read as "is the ... of"."""

    words: tuple[Stem, ...]
    """Without articles and "be". A noun's words are `noun_form`s."""
    inverse: bool | None
    """The phrase's subject is the fact's object. None if the phrase does not tell."""
    phase: Phase = "holds"
    is_noun: bool = False
    after_be: bool = False
    value: str | None = None
    """The object, where the phrase itself gives it."""
    rank: int = _OWN


def verb_form(word: str) -> Stem:
    """How a word of a verb phrase is compared."""
    for verb, forms in (("be", BE), ("do", DO | {"doing", "done"}), ("have", HAVE)):
        if word in forms:
            return verb
    return stem_of(word)


def noun_form(word: str) -> str:
    """How a noun is compared. Stems would make an employer of an employee."""
    return word if word in PREPOSITIONS else "#" + singular(word).replace("favorite", "favourite")


def _verb(words: Sequence[str], inverse: bool | None, phase: Phase = "holds") -> Cue:
    forms = [verb_form(word) for word in words if word not in ARTICLES]
    after_be = len(forms) > 1 and forms[0] == "be"
    return Cue(tuple(forms[after_be:]), inverse, phase, after_be=after_be)


def _worded(wordings: Iterable[Wording]) -> Iterator[Cue]:
    for wording in wordings:
        slots = [part for part in wording.parts if isinstance(part, Slot)]
        # Such a phrase leans on its story: "she died" ends a marriage, but a divorce is no death.
        leans = any(slot.role == "old" or slot.types == (KNOWN,) for slot in slots)
        if wording.kind != "cancels" and wording.words[0] not in (OWNS, RIDER) and not leans:
            cue = _verb([word for word in wording.words if word != ANYTHING], wording.inverse, wording.kind)
            guarded = not wording.value and any(slot.types for slot in slots)
            yield cue._replace(value=wording.value, rank=BORROWED if guarded else DECLARED)


def _noun(words: Iterable[str], names_object: bool) -> Cue:
    return Cue(tuple(noun_form(word) for word in words if word not in ARTICLES), names_object, is_noun=True)


class Lexicon:
    """A vocabulary as questions use it."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.relations = vocabulary.relations
        self.types = vocabulary.types
        cues: defaultdict[str, list[Cue]] = defaultdict(list)
        for name, wordings in vocabulary.wordings.items():
            cues[name] += _worded(wordings)
        for noun, (name, end) in vocabulary.nouns.items():
            cues[name].append(_noun(noun.split(), end == "object")._replace(rank=DECLARED))
        pack = tomllib.loads(_PACK.read_text(encoding="utf-8"))
        self.general = list(_question_cues(_ANY, pack.pop(_ANY)))
        """The phrases that start or end a fact of any relation."""
        self.endings = {cue.words for cue in self.general if cue.phase == "ends"}
        self.near: dict[str, list[str]] = {name: table.get("near", []) for name, table in pack.items()}
        """The relations whose words a relation also answers to, for an entity that has none of them."""
        for name, table in pack.items():
            cues[name] += [cue._replace(rank=LOOSE) for cue in _question_cues(name, table)]
        for name, relation in self.relations.items():
            cues[name] += _the_other_way(cues[name])
            cues[name] += _asked_with(vocabulary.asks.get(name, ()), relation, cues[name])
        self._declared = _with_borrowing_marked(cues)
        every = [cue for found in self._declared.values() for cue in found]
        self.kinds = {noun_form(noun) for kind in self.types.values() for noun in kind.nouns}
        """The last words of the nouns for types of entity."""
        self.nouns = {cue.words for cue in every if cue.is_noun}
        """The nouns that state a relation."""
        self._words = {word for cue in every if not cue.value for word in cue.words} | self.kinds
        self.cues = lru_cache(maxsize=1024)(self._cues)

    def knows(self, word: str) -> bool:
        return verb_form(word) in self._words or noun_form(word) in self._words

    def rules(self, relation: str) -> Relation:
        return self.relations.get(relation) or Relation(name=relation)

    def _cues(self, relation: str, written: str) -> tuple[Cue, ...]:
        """The cues of a relation, given its key and its name as it was written."""
        name = _CAMEL_HUMP.sub(" ", written or relation).lower().replace("_", " ")
        if relation in self.relations:
            return (*self._declared[relation], *_own_words(relation.split("_"), with_parts=False))
        # "Praise or endorse" answers to the whole, and to either half.
        names = dict.fromkeys([name, name.replace("-", " "), *re.split(r",|\bor\b", name)])
        own = [cue for each in names for cue in _own_words(_WORD.findall(each), with_parts=True)]
        return (*own, *self._borrowed([cue for cue in own if cue.rank == _OWN]))

    def _borrowed(self, own: Sequence[Cue]) -> Iterator[Cue]:
        """An open relation such as `worksAt` borrows the words of the declared one that it spells."""
        for cue in own:
            same = {
                (name, other.inverse != cue.inverse)
                for name, cues in self._declared.items()
                for other in cues
                if other.words == cue.words
                and other.phase == "holds"
                and other.inverse is not None
                and other.rank == DECLARED
            }
            if len(same) == 1:
                ((name, flipped),) = same
                for other in self._declared[name]:
                    either = other.inverse is None or self.rules(name).symmetric
                    inverse = None if either else other.inverse != flipped
                    yield other._replace(inverse=inverse, rank=max(other.rank, LOOSE))
                return


@lru_cache(maxsize=16)
def lexicon_of(vocabulary: Vocabulary) -> Lexicon:
    return Lexicon(vocabulary)


def _question_cues(name: str, table: Mapping[str, Sequence[str]]) -> Iterator[Cue]:
    # Not merged by `load_packs`: there a noun has one meaning, and here "manager" and "owner" have several.
    for phase in ("holds", "starts", "ends"):
        for phrase in table.get(phase, ()):
            yield from _worded(read_phrase(phrase, name, phase))
    for end in ("subject", "object"):
        yield from (_noun(noun.split(), end == "object") for noun in table.get(f"{end}_nouns", ()))


def _with_borrowing_marked(cues: Mapping[str, Sequence[Cue]]) -> dict[str, tuple[Cue, ...]]:
    """Mark the phrases that are another relation's name, and the loose verbs that another declares."""
    owners = {_verb(name.split("_"), False).words: name for name in cues}
    declared = {cue.words for found in cues.values() for cue in found if cue.rank == DECLARED}

    def marked(cue: Cue, name: str) -> Cue:
        is_loose_verb = cue.rank == LOOSE and any(isinstance(word, int) for word in cue.words)
        borrowed = owners.get(cue.words, name) != name or (is_loose_verb and cue.words in declared)
        return cue._replace(rank=BORROWED) if borrowed else cue

    return {name: tuple(dict.fromkeys(marked(cue, name) for cue in found)) for name, found in cues.items()}


def _the_other_way(cues: Sequence[Cue]) -> list[Cue]:
    """Where to "transfer to" starts a fact, to "transfer from" ends one."""
    return [
        cue._replace(words=(cue.words[0], "from"), phase="ends", rank=max(cue.rank, LOOSE))
        for cue in cues
        if cue.phase == "starts" and cue.words[1:] == ("to",) and not cue.value
    ]


def _asked_with(asks: Iterable[str], relation: Relation, known: Sequence[Cue]) -> list[Cue]:
    """The cues of a pack's `asks`, but for words whose direction a phrase or a noun already gives."""
    directed = {cue.words[:size] for cue in known for size in range(1, len(cue.words) + 1)}
    inverse = False if relation.subject_type == relation.object_type else None
    phrases = [phrase.lower().split() for phrase in asks if phrase not in QUESTION_WORDS]
    return [
        _verb(words, inverse)._replace(rank=LOOSE)
        for words in phrases
        if directed.isdisjoint((_verb(words, None).words, _noun(words, True).words))
    ]


def _own_words(words: Sequence[str], with_parts: bool) -> Iterator[Cue]:
    """What a relation's name says: `playsFor` is a verb, `captain_of` and `has_colour` are nouns."""
    helped = len(words) > 1 and words[0] in BE | HAVE
    core = [word for word in words[helped:] if word not in ARTICLES]
    if not core:
        return
    verb = _verb(["be", *core] if words[0] in BE else core, False)
    nouns = [word for word in core if word not in PREPOSITIONS]
    if core[-1] == "by":
        yield _verb(core[:-1], True)
    elif core[-1] == "of":
        yield _noun(core[:-1], False)
        if with_parts:
            yield from (_noun([word], False)._replace(rank=LOOSE) for word in nouns)
            yield _verb(nouns[-1:], False)._replace(rank=LOOSE)
        if len(nouns) > 1:
            # In "holds the post of", the noun names the object.
            yield from (_verb(core[:1], False)._replace(rank=LOOSE), _noun(nouns[-1:], True), verb)
    elif core[-1] in PREPOSITIONS:
        yield verb._replace(after_be=verb.after_be or core[0].endswith("ed"))
    else:
        yield verb
        if with_parts or helped:
            yield _noun(core, True)
        if with_parts:
            # An "email" is an "email address", and a "phone number" a "phone".
            bare = core[:-1] if len(core) > 1 and core[-1] in _TRAILING_NOUNS else core
            yield from (
                _noun([*bare, *last.split()], True)._replace(rank=LOOSE) for last in ("", *_TRAILING_NOUNS)
            )
        if with_parts and len(nouns) > 1:
            yield _verb(core[:1], False)._replace(rank=LOOSE)
            yield _noun(nouns[-1:], True)._replace(rank=LOOSE)
            # To make a visit to someone is to visit them.
            verbs = [core, nouns[-1:]] if stem_of(core[0]) in _SUPPORT_VERBS else [core]
            for phrase, last in product(verbs, ([], ["to"], ["with"])):
                yield _verb([*phrase, *last], False)._replace(rank=LOOSE)
