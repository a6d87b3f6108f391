"""The things that an episode speaks of, and what the memory knows about them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from graphmem.extraction.protocol import Context, Edge, Referent
from graphmem.extraction.text import english
from graphmem.extraction.text.items import Nominal, spell
from graphmem.extraction.text.lexicon import PERSON, PET, ROLE, Lexicon
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.text.words import Word
from graphmem.language.names import USER, name_key
from graphmem.model.episode import Episode

# How far back a reference reaches: sentences of this episode, and names of earlier ones.
_SENTENCES, _NAMES = 6, 12


class Cast:
    """One Thing for each name, so that what one clause shows about it helps with the next."""

    def __init__(self, episode: Episode, context: Context, lexicon: Lexicon, names: Collection[str]) -> None:
        self.lexicon = lexicon
        self._context = context
        self._names = names
        self._edges: dict[str, Sequence[Edge]] = {}
        self.speaker = Thing(episode.speaker or USER, proper=True, types={PERSON}, written=True)
        self.things: dict[str, Thing] = {self.speaker.key: self.speaker}
        """By each spelling of their names."""
        self.topic: list[Thing] = []
        """The subject of the latest clause."""
        self.group: list[Thing] = []
        """The latest list or couple, which "they" and "we" may mean."""
        self._by_word: dict[str, list[Thing]] = {}
        self._file(self.speaker)
        self._stated: dict[tuple[Thing, str, str], list[Thing]] = {}
        self._trail: list[list[Thing]] = []

    @cached_property
    def known(self) -> Mapping[str, Referent]:
        """What the memory has under the episode's names, asked for all at once."""
        return self._context.known(self._names) if self._names else {}

    @cached_property
    def recent(self) -> Sequence[Referent]:
        """What the episodes before this one mentioned, latest first."""
        return [each for each in self._context.recent() if name_key(each.name) != self.speaker.key][:_NAMES]

    def edges(self, thing: Thing) -> Sequence[Edge]:
        """The memory's states about a thing."""
        name = thing.known_as or (thing.name if thing is self.speaker else None)
        return self.edges_of(name) if name else ()

    def edges_of(self, name: str) -> Sequence[Edge]:
        """The same, by the memory's name for it."""
        if name not in self._edges:
            self._edges[name] = self._context.edges(name)
        return self._edges[name]

    def state(self, subject: Thing, relation: str, object: Thing) -> None:
        """Note that the episode says that a state holds."""
        for near, end, far in ((subject, "object", object), (object, "subject", subject)):
            earlier = self._stated.get((near, relation, end), [])[:_NAMES]
            self._stated[near, relation, end] = [far, *(each for each in earlier if each is not far)]

    def stated(self, thing: Thing, relation: str, end: str = "object") -> list[Thing]:
        """What this episode has put at one `end` of a relation that has the thing at the other."""
        ends = ("object", "subject") if self._is_symmetric(relation) else (end,)
        return [far for each in ends for far in self._stated.get((thing, relation, each), ()) if far.name]

    def related(self, thing: Thing, relation: str, end: str = "object") -> list[tuple[Referent, bool]]:
        """The same from the episode and then the memory, each with whether it is current."""
        found = [
            (Referent(far.known_as or far.name or ""), True) for far in self.stated(thing, relation, end)
        ]
        forward = end == "object" or self._is_symmetric(relation)
        for edge in self.edges(thing):
            near, far = (edge.subject, edge.object) if forward else (edge.object, edge.subject)
            if edge.relation == relation and name_key(near.name) == thing.key:
                found.append((far, edge.current))
        return found

    def current(self, thing: Thing, relation: str, end: str = "object") -> list[Thing]:
        """Those of `related` that hold now."""
        return list(
            dict.fromkeys(self.remembered(each) for each, now in self.related(thing, relation, end) if now)
        )

    def partner(self, thing: Thing) -> Thing | None:
        """Whoever is bound to a person by a relation that has one value at both ends."""
        for edge in self.edges(thing):
            bond = self.lexicon.relations.get(edge.relation)
            if edge.current and bond and bond.symmetric and bond.single:
                return self.remembered(edge.object)
        return None

    def begin_sentence(self) -> None:
        self._trail.append([])

    def mention(self, thing: Thing) -> None:
        if thing not in self._trail[-1] and thing is not self.speaker:
            self._trail[-1].append(thing)

    def mentioned(self) -> Iterator[list[Thing]]:
        """What each sentence so far mentioned, latest sentence first."""
        return (things for things in reversed(self._trail[-_SENTENCES:]) if things)

    def all_mentioned(self) -> list[Thing]:
        return [thing for things in self.mentioned() for thing in things]

    def remembered(self, referent: Referent) -> Thing:
        """The thing that an earlier episode vouches for."""
        key = name_key(referent.name)
        if key not in self.things:
            proper = not (referent.name.replace(" ", "").isalpha() and referent.name.islower())
            self.things[key] = Thing(referent.name, proper, set(self.lexicon.types_of_name(referent.name)))
        thing = self.things[key]
        if referent.episode_id:
            self._learn(thing, referent)
            if thing is not self.speaker and referent.episode_id not in thing.sources:
                thing.sources.append(referent.episode_id)
        return thing

    def named(self, words: list[Word], *, proper: bool = True) -> Thing:
        """The thing with this name."""
        name = spell(words)
        key = name_key(name)
        referent = self.known.get(name)
        thing = self.things.get(key) or (self._in_full(key) if proper else None)
        if thing is None:
            thing = self.things[key] = self._introduce(words, proper)
        elif name_key(thing.name or "") == key:
            thing.written = True
        if referent and thing.known_as is None and name_key(thing.name or "") == key:
            self._learn(thing, referent)
            self.things.setdefault(thing.key, thing)
        return thing

    def describe(self, thing: Thing, description: Nominal) -> None:
        """Note what a description such as "my cat" or "a small fund" shows about a thing."""
        for word in description.words:
            if (title := word.key.rstrip(".")) in english.TITLES:
                thing.types.add(PERSON)
                thing.call(english.GENDERS.get(title, ""))
        lexicon = self.lexicon
        noun = next((each for each in description.endings() if lexicon.types_of_noun(each)), description.key)
        if (
            not description.words
            or description.words[-1].kind not in ("noun", "adj")
            or noun in english.DULL_NOUNS
        ):
            return
        types = lexicon.types_of_noun(noun) or frozenset({ROLE} if lexicon.is_role(noun) else ())
        thing.call(noun)
        if ROLE in types and thing.hint_is_firm and thing.hint != PERSON and description.det == "the":
            return  # "Tarn Ferries, the Oslo-based operator"
        if ROLE in types or PERSON in types:
            thing.types = thing.types or {PERSON}
        elif PET in types and thing.known_type != PERSON and thing is not self.speaker:
            thing.types = {PET}
        elif not thing.is_animate:
            thing.types |= types

    def _is_symmetric(self, relation: str) -> bool:
        return relation in self.lexicon.relations and self.lexicon.relations[relation].symmetric

    def _introduce(self, words: list[Word], proper: bool) -> Thing:
        name, last = spell(words), words[-1]
        adjective = len(words) == 1 and last.tag == "JJ" and last.common
        thing = Thing(name, proper and not adjective, written=True)
        thing.ordinary = all(word.common for word in words) and words[0].key not in english.FIRST_NAMES
        if proper or "-" not in name:
            thing.types |= self.lexicon.types_of_name(name)
        thing.hint = self.lexicon.by_label.get(last.label or words[0].label)
        thing.hint_is_firm = proper and last.label in ("GPE", "LOC")
        if words[0].key in english.FIRST_NAMES:
            thing.hint, thing.hint_is_firm = PERSON, True
        elif proper and len(words) > 1 and not thing.hint_is_firm and _is_trade(last):
            thing.hint, thing.hint_is_firm = self.lexicon.by_label.get("ORG"), True
        if thing.proper:
            self._file(thing)
        return thing

    def _learn(self, thing: Thing, referent: Referent) -> None:
        thing.known_as, thing.known_nouns = referent.name, referent.nouns
        if referent.type and referent.type not in thing.types:
            thing.types.add(referent.type)
            thing.known_type = referent.type

    def _file(self, thing: Thing) -> None:
        words = thing.key.split()
        if len(words) > 1 and not self.lexicon.is_listed(thing.key) and not words[-1][-1].isdigit():
            for word in {words[0], words[-1]}:
                self._by_word.setdefault(word, []).append(thing)

    def _in_full(self, key: str) -> Thing | None:
        """The one thing of this episode whose name begins or ends with these words."""
        if not key or self.lexicon.is_listed(key):
            return None
        words = key.split()
        near = dict.fromkeys((*self._by_word.get(words[0], ()), *self._by_word.get(words[-1], ())))
        names = ((thing, name_key(thing.name or "")) for thing in near)
        longer = [thing for thing, full in names if full.startswith(f"{key} ") or full.endswith(f" {key}")]
        return longer[0] if len(longer) == 1 else None


def _is_trade(word: Word) -> bool:
    """Whether a name's last word is that of a business, as in "Edel Instruments", and hardly a surname."""
    return word.common and (word.lemma != word.key or len(word.key) > 7)
