"""What a reading leaves unsaid, and the episode or the memory supplies."""

from collections.abc import Sequence
from itertools import pairwise

from graphmem.extraction.text import english
from graphmem.extraction.text.cast import Cast
from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.fitting import Reading
from graphmem.extraction.text.items import Nominal
from graphmem.extraction.text.lexicon import PERSON
from graphmem.extraction.text.pronouns import Place
from graphmem.extraction.text.reference import References
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.text.timing import Timing


def all_subjects(reading: Reading, cast: Cast) -> list[Thing]:
    """ "We moved" takes along a partner, unless the partner is known to be somewhere else."""
    subjects, relation, lead = reading.things["subject"], reading.relation, reading.match.view.subject
    if not (lead and lead.key == "we" and subjects == [cast.speaker]) or relation.subject_type != PERSON:
        return subjects
    if relation.symmetric or (partner := cast.partner(cast.speaker)) is None:
        return subjects
    theirs = set(cast.current(partner, relation.name))
    of_place = (
        relation.single and relation.object_type == cast.lexicon.by_label.get("GPE") and not relation.timeless
    )
    shared = theirs & set(cast.current(cast.speaker, relation.name)) if theirs else of_place
    return [*subjects, partner] if shared else subjects


def replaced(reading: Reading, clause: Clause, references: References) -> list[Thing]:
    """The old value: a slot of the wording, what follows "instead of", or what a switch leaves behind."""
    cast, relation, subject = references.cast, reading.relation, reading.things["subject"][0]
    if "old" in reading.things or relation.single:
        return reading.things.get("old", [])
    for before, item in pairwise(clause.tail):
        if before.key == "instead_of" and isinstance(item, Nominal):
            held = {thing.key for thing in cast.current(subject, relation.name)}
            return [thing for thing in references.resolve(item, Place()) if thing.key in held]
    new = reading.things.get("object", [])
    if (
        "instead" in clause.adverbs
        and new
        and not any(each.episode_id is None for each, _ in cast.related(subject, relation.name))
    ):
        only = cast.current(subject, relation.name)
        if len(only) == 1 and only[0] not in new and only[0].types & new[0].types:
            return only
    if clause.verb.key == "switch" and relation.object_type and reading.match.wording.kind == "starts":
        earlier = [thing for thing in cast.current(subject, relation.name) if thing not in new]
        if len(earlier) == 1:
            return earlier
    verbs = {clause.verb.key, clause.follows.verb.key if clause.follows and "now" in clause.adverbs else ""}
    if verbs.isdisjoint(english.TRANSFERRING) or len(new) != 1:
        return []
    nouns = {word for word in new[0].key.split() if cast.lexicon.types_of_noun(word)}
    others = cast.current(subject, relation.name) if nouns else []
    alike = [thing for thing in others if thing.key != new[0].key and nouns & set(thing.key.split())]
    return alike if len(alike) == 1 else []


def start_in_view(reading: Reading, clause: Clause, drafts: Sequence[Draft]) -> Timing | None:
    """In "Ana joins on Monday. She will report to Bo", the reporting starts with the joining."""
    if (
        clause.verb.tense != "future"
        or clause.verb.modal
        or clause.negated
        or reading.match.wording.kind != "holds"
    ):
        return None
    own = (draft.timing for draft in reversed(drafts) if draft.subject in reading.things["subject"])
    return next((timing for timing in own if timing.kind == "starts"), None)


def draft_without_object(
    subject: Thing, reading: Reading, timing: Timing, clause: Clause, drafts: Sequence[Draft], cast: Cast
) -> list[Draft]:
    """The claims of "I quit", "I have no car", "she is a member too" and "I start on Monday"."""
    name = reading.relation.name
    objects: Sequence[Thing | None] = ()
    if _ends_all(reading, timing, clause):
        timing = Timing("ends", None, timing.valid_to if timing.kind == "ends" else timing.valid_from)
        objects = cast.current(subject, name)
    elif reading.nothing:
        return []
    elif timing.kind == "ends" and (parts := _orphans(subject, name, cast)):
        return [Draft(subject, part, None, timing, clause.sentence) for part in (name, *parts)]
    elif timing.kind in ("ends", "cancels"):
        objects = [None]
    elif timing.kind == "starts" and clause.verb.key == "rejoin":
        objects = _left_last(subject, name, cast)
    elif timing.kind == "holds" and not clause.adverbs.isdisjoint(("too", "also")):
        objects = [each.object for each in drafts if each.relation == name and each.timing.kind != "ends"][
            -1:
        ]
    elif timing.kind in ("starts", "since") and (
        meant := _under_discussion(subject, reading, timing, drafts, cast)
    ):
        objects = [meant]
    return [
        Draft(subject, name, thing, timing, clause.sentence)
        for thing in objects
        if thing or timing.kind != "holds"
    ]


def _left_last(subject: Thing, relation: str, cast: Cast) -> list[Thing]:
    """What "she has rejoined" means: the last thing that she left, if it was of this relation."""
    joined = {wording.relation for wording in cast.lexicon.wordings.get("rejoin", ())}
    left = [edge for edge in cast.edges(subject) if edge.relation in joined and not edge.current]
    return [cast.remembered(edge.object) for edge in left[:1] if edge.relation == relation]


def _orphans(subject: Thing, job: str, cast: Cast) -> list[str]:
    """The title and the manager of someone whose employer was never named, so that no job can end them."""
    parts = [each.name for each in cast.lexicon.relations.values() if each.ends_with == job]
    return [part for part in parts if cast.current(subject, part) and not cast.related(subject, job)]


def kept(clause: Clause, drafts: Sequence[Draft], cast: Cast) -> list[Draft]:
    """In "she has joined Norvik, same title", the title comes along."""
    lexicon, found = cast.lexicon, []
    nominals = [each for item in clause.tail if isinstance(item, Nominal) for each in item.members]
    for nominal in nominals:
        if nominal.key not in lexicon.nouns or nominal.words[0].key != "same" or clause.negated:
            continue
        relation = lexicon.relations[lexicon.nouns[nominal.key][0]]
        jobs = [
            each for each in drafts if each.relation == relation.ends_with and each.timing.kind == "starts"
        ]
        if jobs and not any(item.key == "as" for item in clause.after(nominal)[:1]):
            job = jobs[-1]
            values = cast.current(job.subject, relation.name)[:1]
            found += [Draft(job.subject, relation.name, each, job.timing, clause.sentence) for each in values]
    return found


def unchanged(clause: Clause, references: References) -> list[Draft]:
    """ "Its due date has not changed" and "her manager is the same" say that the known value holds."""
    cast, noun, verb = references.cast, clause.subject, clause.verb
    known = next((each for each in noun.endings() if each in cast.lexicon.nouns), None)
    if not (known and noun.owner) or verb.modal or verb.tense != "present":
        return []
    stays = [item.key for item in clause.tail] in (["unchanged"], ["same"]) and not clause.negated
    if not (stays or (clause.negated and verb.key in english.CHANGING)):
        return []
    relation, end = cast.lexicon.nouns[known]
    return [
        Draft(owner, relation, value, Timing("holds"), clause.sentence)
        for owner in references.resolve(noun.owner, Place(relation=relation))
        for value in (cast.current(owner, relation) if end == "object" else ())
    ]


def _ends_all(reading: Reading, timing: Timing, clause: Clause) -> bool:
    if reading.nothing:
        return timing.kind in ("holds", "denies", "since", "ends")
    if timing.kind == "ends" and any(
        isinstance(item, Nominal) and item.det in ("all", "both") for item in reading.match.used
    ):
        return True
    # "I am not working" ends a job; "I am not working from home" does not.
    qualified = any(item.kind == "prep" for item in clause.tail)
    return reading.match.wording.kind == "holds" and (
        timing.kind == "ends" or (timing.kind == "denies" and not qualified)
    )


def _under_discussion(
    subject: Thing, reading: Reading, timing: Timing, drafts: Sequence[Draft], cast: Cast
) -> Thing | None:
    relation = reading.relation
    for draft in reversed(drafts):
        if draft.subject is subject and draft.relation == relation.name and draft.timing.kind != "ends":
            return draft.object
    if timing.valid_from is None and not relation.symmetric:
        return None
    spoken_for = {subject, *(draft.object for draft in drafts)}
    for things in cast.mentioned():
        for thing in reversed(things):
            fits = relation.object_type in thing.types or not (thing.types or relation.symmetric)
            # Whoever hears "got married last week" has been named, and is not the spouse.
            fits = fits and (thing.stated or not relation.symmetric)
            if (
                fits
                and thing.proper
                and thing not in spoken_for
                and thing.hint in (None, relation.object_type)
            ):
                return thing
    return cast.partner(subject) if relation.symmetric else None
