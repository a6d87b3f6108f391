"""What a pronoun stands for, or a subject that was left out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from graphmem.extraction.text import english
from graphmem.extraction.text.cast import Cast
from graphmem.extraction.text.lexicon import PERSON, ROLE
from graphmem.extraction.text.thing import ADDRESSED, Thing
from graphmem.language.names import USER

# Each costs a round trip to the store.
_HOLDERS_TRIED = 4


class Place(NamedTuple):
    """Where in a fact a noun phrase stands, which narrows down what it can mean."""

    type: str | None = None
    relation: str | None = None
    subject: Thing | None = None
    """The fact's subject, if this is its object."""
    taken: Sequence[Thing] = ()
    """What the clause names elsewhere."""
    third_person: bool = False
    """The verb shows that a subject which was left out is not "I"."""


def resolve_pronoun(key: str, place: Place, cast: Cast) -> list[Thing]:
    """Who or what a pronoun means; nothing, where that is in doubt."""
    if key in english.I:
        return [cast.speaker]
    if key in english.HE_OR_SHE:
        return _he_or_she(english.GENDERS[key], place, cast)
    if key in english.WE:
        return _we(place, cast)
    if key in english.THEY:
        return _they(place, cast)
    if key in english.IT or key == "there":
        return _it(place, cast, locative=key == "there")
    if key == "here":
        return [thing for thing in cast.all_mentioned() if _is_typed(thing, place)][:1] or _own(place, cast)
    return [] if key else _left_out(place, cast)


def holder(relation: str | None, cast: Cast) -> list[Thing]:
    """The thing, among those just spoken of, that already has a value of the relation."""

    def holds(thing: Thing) -> bool:
        return relation is not None and not thing.is_animate and bool(cast.related(thing, relation))

    if relation is None or (here := [thing for thing in cast.all_mentioned() if holds(thing)]):
        return here[:1] if relation else []
    earlier = (cast.remembered(each) for each in cast.recent[:_HOLDERS_TRIED])
    return next(([thing] for thing in earlier if holds(thing)), [])


def _he_or_she(gender: str, place: Place, cast: Cast) -> list[Thing]:
    def may_be(thing: Thing) -> bool:
        animate = thing.is_animate or (thing.proper and not thing.types and _may_be_a_person(thing))
        return animate and thing.gender in (None, gender) and not thing.is_called(ADDRESSED)

    for things in cast.mentioned():
        for thing in things:
            likely = thing.is_animate or thing.hint == PERSON or thing is things[0] or thing in cast.topic
            if likely and may_be(thing) and thing not in place.taken:
                thing.call(gender)
                return [thing]
    earlier = _latest(cast, lambda thing: thing.is_animate and may_be(thing))
    return earlier[:1] if len(earlier) == 1 or (earlier and earlier[0].gender == gender) else []


def _may_be_a_person(thing: Thing) -> bool:
    """A name that is a dictionary word or an acronym is hardly one, unless the recogniser says so."""
    return thing.hint == PERSON or not (thing.ordinary or (thing.name or "").isupper())


def _we(place: Place, cast: Cast) -> list[Thing]:
    if place.type not in (None, PERSON):
        return _own(place, cast) or ([] if place.subject else holder(place.relation, cast))
    if place.subject:
        return []
    return cast.group if cast.speaker in cast.group else [cast.speaker]


def _own(place: Place, cast: Cast) -> list[Thing]:
    """ "We hired Ana" and "she works here" speak of where the speaker belongs."""
    if place.type in (None, PERSON) or place.relation is None:
        return []
    own = (
        edge.object for edge in cast.edges(cast.speaker) if edge.current and edge.object.type == place.type
    )
    return next(([cast.remembered(each)] for each in own), [])


def _they(place: Place, cast: Cast) -> list[Thing]:
    if cast.group and cast.speaker not in cast.group:
        return cast.group
    if place.subject is None and cast.topic and cast.topic[0].is_animate:
        partner = cast.partner(cast.topic[0])
        return [cast.topic[0], partner] if partner and partner is not cast.speaker else []
    return _it(place, cast)


def _left_out(place: Place, cast: Cast) -> list[Thing]:
    """In a message that is the writer, unless it has turned to someone else. In notes it is their topic."""
    if place.type not in (None, PERSON):
        return _it(place, cast)
    relation = cast.lexicon.relations.get(place.relation or "")
    if relation and relation.single and not relation.subject_type and place.subject is None:
        # "Status: open" is about the ticket, whoever was named since.
        stated = [thing for thing in (*cast.topic, *cast.all_mentioned()) if thing.stated and thing.types]
        if things := [thing for thing in stated if not thing.is_animate and thing not in place.taken]:
            return things[:1]
    signed = cast.speaker.name != USER
    free = [thing for thing in cast.topic if thing not in place.taken and thing.name]
    topic = [thing for thing in free if not place.type or not thing.types or PERSON in thing.types]
    if topic and (not signed or place.third_person or all(PERSON in thing.types for thing in topic)):
        return topic
    if signed and not place.third_person:
        return [cast.speaker]

    def may_be(thing: Thing) -> bool:
        return PERSON in thing.types and thing not in place.taken

    if people := list(filter(may_be, cast.all_mentioned())):
        return people[:1]
    if not place.third_person and (cast.edges(cast.speaker) or not cast.recent):
        return [cast.speaker]
    return _latest(cast, may_be)[:1] if place.type else []


def _it(place: Place, cast: Cast, *, locative: bool = False) -> list[Thing]:
    def may_be(thing: Thing) -> bool:
        if thing in place.taken or thing is place.subject or thing.is_called(ADDRESSED):
            return False
        if locative and thing in cast.topic and not thing.types:
            return False
        if place.type and thing.types:
            return cast.lexicon.admits(place.type, frozenset(thing.types))
        return thing.types.isdisjoint((PERSON, ROLE)) and (thing.hint != PERSON or place.type is not None)

    if place.type == PERSON:
        return []
    is_subject = place.subject is None
    if is_subject and len(cast.topic) == 1 and cast.topic[0].types and may_be(cast.topic[0]):
        return (_is_a_value(cast.topic[0], place, cast) and holder(place.relation, cast)) or cast.topic
    for things in cast.mentioned():
        # A subject takes up an earlier subject; anything else takes up what was named last.
        leading = [thing for thing in things if is_subject and (thing is things[0] or thing in cast.topic)]
        if fitting := list(filter(may_be, (*reversed(leading), *reversed(things)))):
            if locative and fitting[0].proper and not fitting[0].ordinary and fitting[0].hint is None:
                return fitting[:1]
            if (
                is_subject
                and place.type
                and not any(place.type in thing.types for thing in fitting)
                and _is_a_value(fitting[0], place, cast)
            ):
                fitting = holder(place.relation, cast) or fitting
            return ([thing for thing in fitting if _is_typed(thing, place)] or fitting)[:1]
    if is_subject and (found := holder(place.relation, cast)):
        return found
    if place.type is None:
        return []
    if locative and place.subject and place.relation and (own := cast.current(place.subject, place.relation)):
        return own[:1]
    earlier = _latest(cast, lambda thing: bool(thing.types) and may_be(thing))
    exact = [thing for thing in earlier if place.type in thing.types] or earlier
    return exact[:1] if len(exact) == 1 or (exact and is_subject and exact[0] is earlier[0]) else []


def _is_a_value(thing: Thing, place: Place, cast: Cast) -> bool:
    """Whether it has no type, or that of the relation's objects: Heroku is not what moves to Render."""
    relation = cast.lexicon.relations.get(place.relation or "")
    return not thing.types or (relation is not None and relation.object_type in thing.types)


def _is_typed(thing: Thing, place: Place) -> bool:
    return place.type is not None and (place.type in thing.types or place.type == thing.hint)


def _latest(cast: Cast, fits: Callable[[Thing], bool]) -> list[Thing]:
    """The things that fit, from the latest earlier episode that has any."""
    found: list[Thing] = []
    episode = None
    for referent in cast.recent:
        if found and referent.episode_id != episode:
            break
        if fits(thing := cast.remembered(referent)) and thing not in found:
            found.append(thing)
            episode = referent.episode_id
    return found
