"""A new date that is told by the old one: "OPS-7 slips by two weeks", "sorry, I meant 30 July"."""

from collections.abc import Sequence
from datetime import date, datetime

from dateutil.relativedelta import relativedelta

from graphmem.extraction.protocol import Edge
from graphmem.extraction.text import english
from graphmem.extraction.text.cast import Cast
from graphmem.extraction.text.clause import Clause, direct_object
from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.items import Nominal, spell
from graphmem.extraction.text.lexicon import DATE
from graphmem.extraction.text.pronouns import Place
from graphmem.extraction.text.reference import References
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.text.timing import Timing
from graphmem.extraction.text.when import read_time
from graphmem.language.periods import find_phrases

# Each costs a round trip to the store.
_NAMES_TRIED = 4


def shifted(clause: Clause, references: References, at: datetime) -> Draft | None:
    """The known date of what the clause speaks of, moved by a length of time."""
    verb, cast = clause.verb, references.cast
    if verb.key not in english.POSTPONING or verb.modal or clause.negated or verb.tense == "future":
        return None
    if (length := _length(clause, at)) is None:
        return None
    nominals = filter(None, (direct_object(clause.tail), clause.subject))
    things = [thing for nominal in nominals for thing in _meant(nominal, clause, references)]
    if (edge := _deadline(things, cast)) is None:
        return None
    try:
        old = date.fromisoformat(edge.object.name)
    except ValueError:  # It is a month or a quarter.
        return None
    earlier = any(word.key in english.SOONER for word in clause.sentence.words)
    new = Thing(str(old - length if earlier else old + length))
    return Draft(cast.remembered(edge.subject), edge.relation, new, Timing("starts"), clause.sentence)


def restated(clause: Clause, cast: Cast, at: datetime) -> Draft | None:
    """The date that was meant, in place of the one that the previous episode gave."""
    if clause.verb.written != "meant" or not clause.times or direct_object(clause.tail) or not cast.recent:
        return None
    episode = cast.recent[0].episode_id
    things = [cast.remembered(each) for each in cast.recent[:_NAMES_TRIED] if each.episode_id == episode]
    edge, phrase = _deadline(things, cast), read_time(clause.times[0], clause.sentence, at, "future")
    if not (edge and edge.object.episode_id == episode and phrase and phrase.shape == "point"):
        return None
    right = Thing(str(phrase.first)[: len("2024-05-17")])
    return Draft(cast.remembered(edge.subject), edge.relation, right, Timing("corrects"), clause.sentence)


def _length(clause: Clause, at: datetime) -> relativedelta | None:
    if any(time.key in ("to", "until") for time in clause.times):
        return None
    texts = [spell(item.words) for item in clause.tail if isinstance(item, Nominal) and not item.name]
    for text in texts:
        counted = " ".join(text.split()[-2:]) if " " in text else f"a {text}"
        for phrase in find_phrases(f"for {counted}", at):
            if phrase.length and not (phrase.length.hours or phrase.length.minutes):
                return phrase.length
    return next((time.word.phrase.length for time in clause.times if time.word.phrase), None)


def _meant(nominal: Nominal, clause: Clause, references: References) -> list[Thing]:
    """What has the date: the task itself, or the one in "the deadline for the report"."""
    relations = references.cast.lexicon.relations
    relation = next((each for each in relations.values() if each.object_type == DATE), None)
    if relation is None or nominal.key in english.I | english.WE:
        return []
    if nominal.key == "date" or nominal.key in references.cast.lexicon.nouns:
        rest = clause.about if nominal is clause.subject else clause.after(nominal)
        inner = Nominal("nominal", "", name=nominal.inner_name) if nominal.inner_name else None
        after = rest[1] if len(rest) > 1 and rest[0].key in ("for", "of", "on") else None
        owner = nominal.owner or inner or after
        nominal = owner if isinstance(owner, Nominal) else Nominal("nominal", "it", pronoun=True)
    return references.resolve(nominal, Place(relation.subject_type, relation.name))


def _deadline(things: Sequence[Thing], cast: Cast) -> Edge | None:
    """The one current date that these things have."""
    relations = cast.lexicon.relations
    edges = {
        (edge.subject.name, edge.relation): edge
        for thing in things
        for edge in cast.edges(thing)
        if edge.current and edge.relation in relations and relations[edge.relation].object_type == DATE
    }
    return next(iter(edges.values())) if len(edges) == 1 else None
