"""Read the packs' relations out of a clause."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from graphmem.extraction.text import english, unsaid
from graphmem.extraction.text.choosing import choose, family
from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.fitting import Fitter, Reading
from graphmem.extraction.text.fleeting import is_fleeting
from graphmem.extraction.text.items import Nominal
from graphmem.extraction.text.lexicon import DATE
from graphmem.extraction.text.matching import Match, match, words_of
from graphmem.extraction.text.reference import References
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.text.timing import Timing, time_state
from graphmem.extraction.text.views import View, views_of
from graphmem.extraction.text.when import read_time
from graphmem.extraction.wording import ANYTHING, OWNS, RIDER

_NO_GUESS = english.DOUBT_VERBS | english.WANTING | english.TRYING | {"be"}
_OPENING = ("starts", "holds", "since", "during")


class StateReader:
    """Finds the wordings that fit a clause, and drafts their claims."""

    def __init__(self, references: References, drafts: list[Draft], at: datetime) -> None:
        self._references = references
        self._cast = references.cast
        self._lexicon = references.cast.lexicon
        self._drafts = drafts
        self._at = at
        self.refused: list[Draft] = []
        """What fits a wording, but claims nothing in its tense or mood."""

    def read(self, clause: Clause, named: Sequence[Thing]) -> bool:
        """Draft what the clause says in the packs' terms. False if none of their wordings explains it."""
        fitter = Fitter(self._references, clause, named)
        chosen = self._readings(list(views_of(clause)), clause, fitter)
        if not chosen and named:
            chosen = self._guesses(clause, fitter)
        for reading in chosen:
            self._settle(reading)
            timing = time_state(
                reading.match.wording, reading.match.view, clause, reading.relation, self._at, reading.date
            )
            timing = timing or unsaid.start_in_view(reading, clause, self._drafts)
            if timing and not is_fleeting(reading, timing, clause, self._cast, self._at):
                self._draft(reading, timing, clause)
                self._draft_riders(reading, chosen, timing, clause, fitter)
            else:
                self.refused += [
                    Draft(subject, reading.relation.name, thing, Timing("holds"), clause.sentence)
                    for subject in reading.things["subject"]
                    for thing in self._objects(reading, clause) or ()
                ]
        return any(
            thing.name for each in chosen for thing in each.things.get("object", each.things["subject"])
        )

    def _readings(self, views: Sequence[View], clause: Clause, fitter: Fitter) -> list[Reading]:
        matches = [found for view in views for found in self._matches(view, clause)]
        disputed = len({found.wording.relation for found in matches}) > 1
        return choose([each for found in matches if (each := fitter.fit(found, disputed=disputed))])

    def _guesses(self, clause: Clause, fitter: Fitter) -> list[Reading]:
        """The readings of wordings with any verb, which go by the types around it."""
        verb = clause.verb
        if not clause.negated and (verb.key in _NO_GUESS or verb.passive or verb.phase):
            return []
        readings = self._readings([View(clause.subject, ANYTHING, clause.tail)], clause, fitter)
        return [each for each in readings if not clause.negated or "not" in each.match.wording.words]

    def _matches(self, view: View, clause: Clause) -> Iterator[Match]:
        if view.head not in self._lexicon.wordings or (clause.only_holds and view.head != OWNS):
            return
        adverbs = _loose_words(clause)
        for wording in self._lexicon.wordings_of(view.head, words_of(view, adverbs)):
            dated = self._lexicon.relations[wording.relation].object_type == DATE
            if (wording.kind == "holds" or not clause.only_holds) and (
                found := match(wording, view, adverbs, dated)
            ):
                yield found

    def _settle(self, reading: Reading) -> None:
        """Keep what the reading shows about its things, for the clauses that follow."""
        relation, view = reading.relation, reading.match.view
        for slot, item in reading.match.fillers.items():
            things = reading.things.get(slot.role, [])
            wanted = relation.subject_type if slot.role == "subject" else relation.object_type
            for thing in things:
                thing.stated = True
                if wanted and not thing.types:
                    thing.types.add(wanted)
                if thing.written or thing.recalled:
                    self._cast.mention(thing)
                if (
                    view.description
                    and item is not view.subject
                    and view.description.key in self._lexicon.nouns
                ):
                    self._cast.describe(thing, view.description)
            if slot.role == "subject" and item is not view.subject and things and not things[0].is_animate:
                self._cast.topic = things  # After "moved billing-api to Render", "it" is billing-api.
            if isinstance(item, Nominal) and not item.others and item.key not in english.WE:
                self._references.settle(item, things)

    def _draft(self, reading: Reading, timing: Timing, clause: Clause) -> None:
        relation, cast = reading.relation, self._cast
        subjects, objects = unsaid.all_subjects(reading, cast), self._objects(reading, clause)
        if objects is None and relation.symmetric and len(subjects) == 2:
            subjects, objects = subjects[:1], subjects[1:]
        old = unsaid.replaced(reading, clause, self._references) if timing.kind in _OPENING else []
        in_pairs = "respectively" in clause.adverbs and len(objects or ()) == len(subjects)
        for index, subject in enumerate(subjects):
            end = Timing("ends", None, timing.valid_from)
            self._drafts += [Draft(subject, relation.name, thing, end, clause.sentence) for thing in old]
            if objects is None:
                self._drafts += unsaid.draft_without_object(
                    subject, reading, timing, clause, self._drafts, cast
                )
                continue
            for thing in objects[index : index + 1] if in_pairs else objects:
                self._drafts.append(
                    Draft(subject, relation.name, thing, timing, clause.sentence, granted=clause.aside)
                )
                if timing.kind in ("holds", "since"):
                    cast.state(subject, relation.name, thing)
                if relation.symmetric and relation.single:
                    cast.group = [subject, thing]

    def _objects(self, reading: Reading, clause: Clause) -> list[Thing] | None:
        wording = reading.match.wording
        if wording.value:
            return [Thing(wording.value)]
        if reading.date is None:
            return reading.things.get("object")
        overdue = clause.verb.tense == "past" and wording.kind == "holds"
        phrase = read_time(reading.date, clause.sentence, self._at, "past" if overdue else "future")
        date = phrase and phrase.shape != "duration" and (phrase.last or phrase.first)
        return [Thing(str(date)[: len("2024-05-17")])] if date else []

    def _draft_riders(
        self, host: Reading, chosen: list[Reading], timing: Timing, clause: Clause, fitter: Fitter
    ) -> None:
        """ "Joined Lipa as a nurse" states a role too, and "is a nurse at Lipa" a job."""
        taken = {item for each in chosen for item in each.match.fillers.values()}
        view = View(None, RIDER, [item for item in host.match.view.tail if item not in taken])
        if timing.kind in ("denies", "retracts", "cancels") or not view.tail:
            return
        done = {each.relation.name for each in chosen}
        if timing.kind == "ends" and host.match.wording.kind == "ends":
            done.add(family(host.relation))  # To step down as its chair is not to leave the firm.
        for found in self._matches(view, clause):
            relation = self._lexicon.relations[found.wording.relation]
            if relation.name in done or family(relation) != family(host.relation) or _is_work_of(found, host):
                continue
            rider = fitter.fit(found, disputed=False, subjects=host.things["subject"])
            if rider and "object" in rider.things:
                done.add(relation.name)
                self._settle(rider)
                self._draft(rider, timing, clause)


def _is_work_of(rider: Match, host: Reading) -> bool:
    """ "The author of Emma" is not employed there."""
    return "of" in rider.wording.words and any(item.key in english.CREATORS for item in host.match.used)


def _loose_words(clause: Clause) -> set[str]:
    """The words that a wording may ask for wherever they stand: adverbs, a modal verb, and "not"."""
    words = clause.adverbs - {"not"}
    if clause.negated and "no_longer" not in words:
        words.add("not")
    if clause.verb.modal or clause.verb.tense == "future":
        words.add(clause.verb.modal or "will")
    return words
