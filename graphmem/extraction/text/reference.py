"""What a noun phrase stands for: a name, "my sister", "the service", or just what its words say."""

from collections.abc import Iterator

from graphmem.extraction.text import english
from graphmem.extraction.text.cast import Cast
from graphmem.extraction.text.items import Nominal, spell
from graphmem.extraction.text.lexicon import PERSON, ROLE
from graphmem.extraction.text.nouns import is_other_sort, is_plural, plain_words
from graphmem.extraction.text.pronouns import Place, resolve_pronoun
from graphmem.extraction.text.thing import Thing

_EVIDENT_PRONOUNS = english.HE_OR_SHE | english.I


class References:
    """Resolves the noun phrases of one episode."""

    def __init__(self, cast: Cast) -> None:
        self.cast = cast
        self._lexicon = cast.lexicon
        self.settled: dict[Nominal, list[Thing]] = {}
        """The noun phrases whose meaning is fixed."""

    def note(self, nominal: Nominal) -> list[Thing]:
        """Resolve what needs no clause around it, in reading order, and return it."""
        found = [thing for member in nominal.members for thing in self._note(member)]
        if len(found) > 1:
            self.cast.group = found
        return found

    def settle(self, nominal: Nominal, things: list[Thing]) -> None:
        """Fix a noun phrase's meaning, once a clause has shown it."""
        self.settled.setdefault(nominal, things)

    def resolve(self, nominal: Nominal, place: Place) -> list[Thing]:
        """What one noun phrase, without the rest of its list, may stand for in this place."""
        if nominal in self.settled:
            return self.settled[nominal]
        if nominal.same or nominal.name:
            return self._note(nominal)
        return (
            resolve_pronoun(nominal.key, place, self.cast)
            if nominal.pronoun
            else self._common(nominal, place)
        )

    def _note(self, nominal: Nominal) -> list[Thing]:
        if nominal not in self.settled:
            if nominal.owner and not nominal.owner.pronoun:
                self._note(nominal.owner)
            if not (things := self._evident(nominal)):
                return []
            self.settled[nominal] = things
        for thing in self.settled[nominal]:
            self.cast.mention(thing)
        return self.settled[nominal]

    def _evident(self, nominal: Nominal) -> list[Thing]:
        cast = self.cast
        if nominal.same or nominal.name:
            things = self.note(nominal.same) if nominal.same else [cast.named(nominal.name)]
            for thing in things:
                cast.describe(thing, nominal)
            return things
        if nominal.pronoun and nominal.key in english.SOMEONE:
            return [Thing(None, types={PERSON})]
        if nominal.pronoun:
            return resolve_pronoun(nominal.key, Place(), cast) if nominal.key in _EVIDENT_PRONOUNS else []
        if nominal.inner_name and (compound := self._compound(nominal)):
            return [compound]
        words = plain_words(nominal)
        if nominal.det == "the" and (referent := cast.known.get(spell(words))) and referent.type:
            return [cast.named(words, proper=False)]
        noun = next((each for each in nominal.endings() if each in self._lexicon.nouns), None)
        if noun == nominal.key and is_other_sort(nominal):
            return [self._unnamed(nominal)]
        if noun and nominal.owner and self._lexicon.types_of_noun(noun):
            return self._owned(nominal, nominal.owner, noun)
        return [self._unnamed(nominal)] if noun and nominal.det in ("a", "an") else []

    def _compound(self, nominal: Nominal) -> Thing | None:
        """ "The billing-api service" is billing-api, and "the Payments team" a name of its own."""
        words, inner = plain_words(nominal), nominal.inner_name
        types = self._lexicon.types_of_noun(nominal.key)
        leads = words[: len(inner)] == inner
        if leads and types and types.isdisjoint((PERSON, ROLE)) and nominal.det not in ("a", "an"):
            technical = len(inner) == 1 and not inner[0].text.isalpha() and not inner[0].text[0].isupper()
            thing = self.cast.named(inner if technical else words)
            self.cast.describe(thing, nominal)
            return thing
        start = nominal.words.index(inner[0])
        if nominal.words[start : start + len(inner)] == inner and not self._lexicon.is_role(nominal.key):
            self.cast.named(inner)
        return None

    def _unnamed(self, nominal: Nominal) -> Thing:
        thing = Thing(None)
        self.cast.describe(thing, nominal)
        return thing

    def _owned(self, nominal: Nominal, owner: Nominal, noun: str) -> list[Thing]:
        """ "My sister", "her boss": the one that the episode or the memory has in that place."""
        cast = self.cast
        if not (owners := self.resolve(owner, Place())):
            return []
        here = [thing for thing in cast.all_mentioned() if noun in thing.nouns]
        if here and here[0] not in owners:
            return here[:1]
        another = any(word.key in ("new", "other") or word.key in english.FORMER for word in nominal.words)
        known = [] if another else cast.current(owners[0], *self._lexicon.nouns[noun])
        gender = english.GENDERS.get(noun)
        called = [each for each in known if each.is_called(noun)]
        called = called or [each for each in known if gender is None or each.gender in (None, gender)]
        if len(called) == 1 or (called and is_plural(nominal)):
            return called
        thing = self._unnamed(nominal)
        if gender and PERSON in thing.types and not called and owners[0].name:
            # Nobody has said her name, but "Mara's sister" is a name that finds her again.
            thing.name = thing.known_as = f"{owners[0].name}'s {nominal.words[-1].key}"
            thing.sources, thing.makeshift = list(owners[0].sources), True
        return [thing]

    def _common(self, nominal: Nominal, place: Place) -> list[Thing]:
        if not (words := plain_words(nominal)):
            return []
        if nominal.det in ("both", "either") and len(words) == 1 and place.subject and place.relation:
            held = self.cast.current(place.subject, place.relation)
            kinds = self._lexicon.types_of_noun(nominal.key)
            if len(held) == 2 and all(kinds & each.types or each.is_called(nominal.key) for each in held):
                return held
        refers_back = (nominal.det == "the" or nominal.owner) and len(words) < 3
        if (
            refers_back
            and spell(words) not in self.cast.known
            and (earlier := self._definite(nominal, place))
        ):
            return earlier
        thing = self.cast.named(words, proper=False)
        thing.proper = thing.proper or (words[0].kind == "name" and nominal.det == "the")
        if not thing.known_type:
            endings = (self._lexicon.types_of_noun(each) for each in nominal.endings())
            thing.types |= next(filter(None, endings), self._lexicon.types_of_name(nominal.key))
        if len(words) > 1 and words[-1].kind == "noun":
            thing.call(nominal.key)
        return [thing]

    def _definite(self, nominal: Nominal, place: Place) -> list[Thing]:
        """ "The service", "the hospital": something already known, by its noun or else by its type."""
        noun, types = nominal.key, self._lexicon.types_of_noun(nominal.key)
        self_contained = nominal.inner_name or (len(plain_words(nominal)) > 1 and place.subject is None)
        if self_contained or noun in english.DULL_NOUNS or not (place.type or place.relation):
            return []
        kinds = types if place.type and types.isdisjoint((PERSON, ROLE)) else ()
        for things in self._candidates(place):
            others = [
                each
                for each in dict.fromkeys(things)
                if each not in place.taken and each.key not in ("", noun)
            ]
            called = [
                each for each in others if each.is_called(noun) or each.key.endswith((f" {noun}", f"-{noun}"))
            ]
            found = called or [each for each in others if each.proper and not each.types.isdisjoint(kinds)]
            if len(found) == 1:
                return found
        return []

    def _candidates(self, place: Place) -> Iterator[list[Thing]]:
        yield from self.cast.mentioned()
        if place.subject and place.relation:
            yield self.cast.current(place.subject, place.relation)
        if place.type or place.subject is None:
            yield [self.cast.remembered(each) for each in self.cast.recent]
