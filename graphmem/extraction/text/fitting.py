"""Put things into the slots of a match, and score the reading that results."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from graphmem.extraction.text import english
from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.items import Item, Nominal, Time, spell
from graphmem.extraction.text.lexicon import DATE, PERSON, ROLE, VERSION
from graphmem.extraction.text.matching import Match
from graphmem.extraction.text.nouns import is_short_for, plain_words, version_of, with_of
from graphmem.extraction.text.pronouns import Place, holder
from graphmem.extraction.text.reference import References
from graphmem.extraction.text.roles import read_role
from graphmem.extraction.text.suiting import Filler, suitability
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.wording import ANYTHING, KNOWN, NAME, Slot
from graphmem.language.names import name_key
from graphmem.model.relation import Relation

# A word or a slot of the wording earns 1, and an article less. So does a "be" that the sentence lacks.
_KNOWN_FACT, _ARTICLE, _SUPPLIED_VERB = 1.5, 0.3, -0.1
_FORM = 0.1
"""A wording that asks for "taking" goes before one with any form of "take"."""


@dataclass(slots=True)
class Reading:
    """A match whose slots hold things."""

    match: Match
    relation: Relation
    score: float
    things: dict[str, list[Thing]] = field(default_factory=dict)
    """By role: subject, object, old."""
    date: Time | None = None
    """The object, where it is a date."""
    sure: bool = False
    """The memory holds the fact, or the object is of a type that the wording asks for."""
    nothing: bool = False
    """The object is "nobody" or "anything"."""


class Fitter:
    """Fills the slots of one clause's matches."""

    def __init__(self, references: References, clause: Clause, named: Sequence[Thing]) -> None:
        self._references = references
        self._cast = references.cast
        self._lexicon = references.cast.lexicon
        self._clause = clause
        self._named = named

    def fit(self, match: Match, *, disputed: bool, subjects: list[Thing] | None = None) -> Reading | None:
        """The reading of a match. Where several relations are `disputed`, the memory is asked."""
        relation = self._lexicon.relations[match.wording.relation]
        if self._is_job_title(match, relation) or _is_no_couple(match, relation):
            return None
        reading = Reading(match, relation, self._length(match), {"subject": subjects} if subjects else {})
        for slot in sorted(match.fillers, key=lambda slot: slot.role != "subject"):
            item = match.fillers[slot]
            if isinstance(item, Time):
                reading.date = item
            elif not isinstance(item, Nominal):
                return None
            elif slot.role == "object" and _is_nothing(item, self._clause):
                reading.nothing = True
                untyped = item.det == "neither" and relation.object_type is None
                if item.words and not untyped and not self._is_of_type(item, relation):
                    return None
            elif slot.role == "subject" and self._ends_my_own(reading):
                reading.things["subject"] = [self._cast.speaker]
            elif not self._fill(reading, slot, item, disputed):
                return None
            elif slot.role == "subject" and (holders := self._true_holder(reading, item)):
                reading.things["subject"] = holders
        reading.things["subject"] = reading.things.get("subject") or self._unspoken_subject(reading)
        return reading if reading.things["subject"] and not _is_remark(reading) else None

    def _ends_my_own(self, reading: Reading) -> bool:
        """ "The doctor stopped my metformin" is about me."""
        role = "object" if reading.match.wording.kind == "ends" else "old"
        for slot, item in reading.match.fillers.items():
            if slot.role == role and isinstance(item, Nominal) and item.owner and item.owner.key == "my":
                held = self._cast.current(self._cast.speaker, reading.relation.name)
                key = name_key(spell(item.name)) or item.key
                return any(thing.key == key for thing in held)
        return False

    def _true_holder(self, reading: Reading, subject: Nominal) -> list[Thing]:
        """ "We dropped Redis" is about the one service that has it, unless the speaker has it too."""
        if reading.relation.subject_type or not subject.pronoun or subject.key not in ("we", ""):
            return []
        ending = reading.match.wording.kind == "ends" or "no_longer" in self._clause.adverbs
        for slot, item in reading.match.fillers.items():
            if slot.role == ("object" if ending else "old") and isinstance(item, Nominal) and item.name:
                holders = self._cast.current(self._cast.named(item.name), reading.relation.name, "subject")
                if len(holders) == 1 and not holders[0].is_animate:
                    return holders if reading.things["subject"] == [self._cast.speaker] else []
        return []

    def _length(self, match: Match) -> float:
        weights = {"a": _ARTICLE, "the": _ARTICLE, ANYTHING: 0}
        verb = self._clause.verb
        if match.view.passive and match.view.head == "be" and verb.bare and verb.tag == "VBD":
            weights["be"] = _SUPPLIED_VERB
        elif verb.progressive and match.view.head == verb.written:
            weights[verb.written] = 1 + _FORM
        return sum(weights.get(word, 1) for word in match.wording.words) + len(match.fillers)

    def _is_job_title(self, match: Match, relation: Relation) -> bool:
        """ "My manager" is who I report to, but "our payroll manager" is not."""
        noun = match.view.description
        if noun is None or relation.subject_type != PERSON or not self._lexicon.is_role(noun.key):
            return False
        # Before "of", an adjective makes a title too: "the general manager of Lipa".
        words = plain_words(noun) if noun.of else noun.words
        extra = [word for word in words[:-1] if word.key not in match.wording.words]
        return any(word.kind != "adj" or noun.of for word in extra)

    def _is_of_type(self, nominal: Nominal, relation: Relation) -> bool:
        types = self._lexicon.types_of_noun(nominal.key)
        # Who is "no engineer" may still have a job title.
        wanted = relation.object_type
        return wanted is not None and wanted != ROLE and self._lexicon.admits(wanted, types)

    def _fill(self, reading: Reading, slot: Slot, nominal: Nominal, disputed: bool) -> bool:
        relation, clause = reading.relation, self._clause
        subject = next(iter(reading.things.get("subject", ())), None)
        wanted = relation.subject_type if slot.role == "subject" else relation.object_type
        sought = wanted or next((each for each in slot.types if each not in (KNOWN, NAME)), None)
        place = Place(
            sought,
            relation.name,
            subject,
            self._named,
            clause.verb.tag == "VBZ" and nominal is clause.subject,
        )
        ending = reading.match.wording.kind == "ends" or slot.role == "old" or clause.verb.phase == "cease"
        asks_memory = disputed or ending or KNOWN in slot.types
        scores: dict[Thing, float] = {}
        for member in nominal.members:
            for found in self._things(member, place, wanted):
                held = self._held(found, place) if asks_memory else None
                filler = Filler(held or found, member, slot, wanted, held is not None, clause.sentence.casual)
                if self._is_transfer(filler, reading):
                    filler = filler._replace(slot=Slot(slot.role))
                if (score := self._score(filler, subject)) is not None and filler.thing is not subject:
                    scores[filler.thing] = score
                    reading.sure |= slot.role == "object" and (
                        filler.known or not found.types.isdisjoint(slot.types)
                    )
        if scores and nominal.others and wanted == PERSON:
            scores = self._with_fellows(nominal, scores, subject)
        if relation.symmetric and slot.role == "subject" and self._lists_a_thing(nominal):
            return False  # "Norvik and I have parted ways"
        if scores:
            things = reading.things[slot.role] = list(scores)
            # A subject that is left out is more often a person than a thing.
            unlikely = nominal.pronoun and not nominal.key and PERSON not in things[0].types
            reading.score += max(scores.values()) - unlikely
        return bool(scores)

    def _lists_a_thing(self, nominal: Nominal) -> bool:
        named = (
            self._cast.named(member.name) for member in nominal.members if member.name and nominal.others
        )
        return any(thing.types and not thing.is_animate for thing in named)

    def _is_transfer(self, filler: Filler, reading: Reading) -> bool:
        """A student who "transferred to Tarn" has a new school, whatever the name looks like."""
        thing, relation, subjects = filler.thing, reading.relation, reading.things.get("subject")
        unfamiliar = thing.proper and not (thing.types or thing.hint_is_firm)
        if self._clause.verb.key != "transfer" or not (subjects and unfamiliar and relation.single):
            return False
        # The recogniser knows its places.
        placed = relation.object_type == self._lexicon.by_label.get("GPE")
        return not placed and bool(self._cast.current(subjects[0], relation.name))

    def _with_fellows(
        self, nominal: Nominal, scores: dict[Thing, float], subject: Thing | None
    ) -> dict[Thing, float]:
        """An unfamiliar name in a list of people is a person's too."""
        named = (self._cast.named(member.name) for member in nominal.members if member.name)
        fellows = [each for each in named if not (each.types or each.hint_is_firm or each is subject)]
        return scores | {each: min(scores.values()) for each in fellows if each not in scores}

    def _score(self, filler: Filler, subject: Thing | None) -> float | None:
        if KNOWN in filler.slot.types and subject is None and (filler.thing.known_as or filler.thing.stated):
            return 0  # Its subject is still to be found.
        score = suitability(filler, self._lexicon)
        return None if score is None else score + _KNOWN_FACT * filler.known

    def _things(self, nominal: Nominal, place: Place, wanted: str | None) -> list[Thing]:
        """What a noun phrase may mean as a value of the wanted type."""
        if (
            place.subject
            and place.relation
            and nominal.det == "the"
            and nominal.words[:1]
            and nominal.words[0].key == "previous"
        ):
            related = self._cast.related(place.subject, place.relation)
            return [self._cast.remembered(each) for each, current in related if not current][:1]
        if wanted == VERSION:
            return [Thing(number, types={VERSION})] if (number := version_of(nominal)) else []
        if wanted == ROLE:
            return [role] if (role := read_role(nominal, self._clause, place, self._cast)) else []
        if wanted == DATE or nominal.shape in ("number", "version", "link") or nominal.det in ("no", "whose"):
            return []
        if nominal.gerund and _is_cut_short(nominal, self._clause):
            return []
        return (self._as_object(nominal, wanted) if place.subject else None) or self._references.resolve(
            nominal, place
        )

    def _as_object(self, nominal: Nominal, wanted: str | None) -> list[Thing] | None:
        """An object that is more or less than its noun phrase: "Python 3.11", "a VMware cluster"."""
        if nominal.version and nominal.name and wanted is None:
            return [self._cast.named([*nominal.name, *nominal.version.words])]
        if (inner := nominal.inner_name) and self._lexicon.types_of_noun(nominal.key):
            brand = self._cast.named(inner)
            if wanted in brand.types or (wanted is None and self._lexicon.is_listed(brand.key)):
                return [brand]
        if nominal.of and nominal.words and not nominal.name and wanted is None:
            return [Thing(with_of(nominal))]
        return None

    def _held(self, thing: Thing, place: Place) -> Thing | None:
        """The object as the subject is known to have it, perhaps under a longer name."""
        if not (place.subject and place.relation and thing.key):
            return None
        related = {
            name_key(each.name): each
            for each, _ in reversed(self._cast.related(place.subject, place.relation))
        }
        if thing.key in related:
            thing.sources += filter(None, [related[thing.key].episode_id])
            return thing
        longer = [each for key, each in related.items() if is_short_for(thing.key, key)]
        unclaimed = thing.known_as is None or bool(thing.types - {place.type})
        return self._cast.remembered(longer[0]) if len(longer) == 1 and unclaimed else None

    def _unspoken_subject(self, reading: Reading) -> list[Thing]:
        wording, relation = reading.match.wording, reading.relation
        if wording.kind == "ends" or "old" in reading.things:
            # "Miso died" and "the van was sold" end a fact whose subject only the memory has.
            objects = reading.things.get("old") or reading.things.get("object", [])
            return self._cast.current(objects[0], relation.name, "subject") if len(objects) == 1 else []
        if any(isinstance(part, Slot) and part.role == "subject" for part in wording.parts):
            return []
        # "Oslo is home" is about me, and "Ana took over as lead" about whatever has had a lead.
        return [self._cast.speaker] if relation.subject_type == PERSON else holder(relation.name, self._cast)


def _is_no_couple(match: Match, relation: Relation) -> bool:
    """ "Ana is done" and "we broke up with our bank" part nobody."""
    if not relation.symmetric or len(match.fillers) != 1:
        return False
    ((slot, subject),) = match.fillers.items()
    if slot.role != "subject" or not isinstance(subject, Nominal):
        return False
    spare = {item.key for item in match.view.tail if item.kind == "prep" and item not in match.used}
    if (
        match.wording.kind == "ends"
        and match.wording.words[-1] in english.MUTUAL
        and not match.view.description
    ):
        return bool(spare) or not (subject.others or subject.key in ("we", "they"))
    return "with" in spare and match.wording.kind != "starts"


def _is_remark(reading: Reading) -> bool:
    """ "The recipe uses eggs" is a remark; "the importer uses Redis" is a fact."""
    subject, relation = reading.things["subject"][0], reading.relation
    if subject.is_animate and relation.single and not relation.subject_type:
        return not subject.is_assumed  # A person has no leader and no status.
    if subject.proper or subject.known_as or subject.types or subject.name is None or reading.date:
        return False
    if relation.object_type == VERSION and reading.match.wording.words == ("be",):
        return True  # "The width is 0.2."
    return not any(thing.proper or thing.types for thing in reading.things.get("object", ()))


def _is_nothing(nominal: Nominal, clause: Clause) -> bool:
    if nominal.key in english.NOTHING or nominal.det in ("no", "neither"):
        return True
    denied = clause.negated or "no_longer" in clause.adverbs
    return denied and (nominal.key in english.ANYTHING or nominal.det == "any")


def _is_cut_short(gerund: Nominal, clause: Clause) -> bool:
    """Whether a gerund has more to it than its noun phrase holds: "making | a difference"."""
    if (
        len(gerund.words) == 1
        and gerund.words[0].lemma in (english.DULL_VERBS | english.LIGHT) - english.LASTING
    ):
        return True
    if len(gerund.words) > 1 and gerund.key in english.DULL_NOUNS and gerund.words[0].lemma in english.LIGHT:
        return True  # "spending time | with friends"
    lists = (item for item in clause.tail if isinstance(item, Nominal) and item.members[-1] is gerund)
    following: list[Item] = [item for head in lists for item in clause.after(head)[:1]]
    return any(item.kind in ("nominal", "adj") or item.key in _COMPLETING for item in following)


_COMPLETING = english.PARTICLES | {"into", "about", "to", "myself"}
