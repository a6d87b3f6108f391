"""Read one episode's tagged sentences, clause by clause."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from graphmem.extraction.protocol import Context
from graphmem.extraction.text import attributes, corrections, dating, deadlines, english, events, unsaid
from graphmem.extraction.text.cast import Cast
from graphmem.extraction.text.chunks import ANY_PLACE, chunk
from graphmem.extraction.text.clause import Clause, copula, direct_object, pronoun
from graphmem.extraction.text.clauses import build_clauses
from graphmem.extraction.text.clefts import uncleave
from graphmem.extraction.text.descriptions import (
    as_identity,
    belonging,
    hidden_clauses,
    nominals_of,
    with_capacity,
)
from graphmem.extraction.text.drafts import Draft, finish
from graphmem.extraction.text.items import Item, Nominal, spell
from graphmem.extraction.text.learned.outline import Outline
from graphmem.extraction.text.learned.review import Review
from graphmem.extraction.text.lexicon import PERSON, Lexicon
from graphmem.extraction.text.lists import fold_lists
from graphmem.extraction.text.mentions import mentions_of
from graphmem.extraction.text.mood import mark_moods, takes_back
from graphmem.extraction.text.nouns import plain_words
from graphmem.extraction.text.pronouns import Place
from graphmem.extraction.text.reference import References
from graphmem.extraction.text.segments import split_segments
from graphmem.extraction.text.states import StateReader
from graphmem.extraction.text.thing import ADDRESSED, Thing
from graphmem.extraction.text.verbless import without_old_values
from graphmem.extraction.text.words import Sentence
from graphmem.model.claim import Claim, Mention
from graphmem.model.episode import Episode


def clauses_of(sentence: Sentence, items: Sequence[Item], lexicon: Lexicon) -> list[Clause]:
    """A sentence's clauses, each marked as stated or not."""
    segments = split_segments(uncleave(with_capacity(without_old_values(fold_lists(items), lexicon))))
    mark_moods(sentence, segments)
    return build_clauses(sentence, segments, lexicon)


def read_episode(
    episode: Episode, sentences: Sequence[Sentence], context: Context, lexicon: Lexicon, review: Review
) -> Iterator[Claim | Mention]:
    """The names and the claims of an episode."""
    pieces = [chunk(sentence.words, lexicon) for sentence in sentences]
    names = {name for items in pieces for item in items if isinstance(item, Nominal) for name in _names(item)}
    reader = _Reader(episode, Cast(episode, context, lexicon, sorted(names | review.names(sentences))))
    for sentence, items in zip(sentences, pieces, strict=True):
        reader.read(sentence, items)
    review.revise(sentences, reader.cast, reader.drafts, reader.outline)
    corrections.pair_retractions(reader.drafts)
    dating.drop_notices(reader.drafts, episode.at)
    dating.drop_outdated(reader.drafts, lexicon, episode.at)
    dating.share_starts(reader.drafts, lexicon, episode.at)
    used = {thing for draft in reader.drafts for thing in (draft.subject, draft.object) if thing}
    yield from mentions_of(reader.cast, used)
    yield from finish(reader.drafts)


def _names(nominal: Nominal) -> Iterator[str]:
    """The spellings under which the memory may know a noun phrase."""
    if nominal.owner:
        yield from _names(nominal.owner)
    spellings = [nominal.name or plain_words(nominal), nominal.inner_name]
    if nominal.shape == "version":
        spellings.append(nominal.words[-1:])
    if nominal.version:
        spellings.append(nominal.name + nominal.version.words)
    yield from (spell(words) for words in spellings if words)


class _Reader:
    def __init__(self, episode: Episode, cast: Cast) -> None:
        self.cast = cast
        self.drafts: list[Draft] = []
        self._at = episode.at
        self._references = References(cast)
        self._states = StateReader(self._references, self.drafts, episode.at)
        self.outline = Outline(self._references.settled, self._states.refused)
        self._correcting = False
        self._unpacked: set[Nominal] = set()

    def read(self, sentence: Sentence, items: Sequence[Item]) -> None:
        self.cast.begin_sentence()
        self._correcting = self._correcting or corrections.announces_correction(sentence)
        self._note_addressee(sentence)
        first = len(self.drafts)
        clauses = clauses_of(sentence, items, self.cast.lexicon)
        if len(clauses) == 1:
            self._name_by_fragment(clauses[0])
        for clause in clauses:
            self._note_workplace(clause)
        for before, clause in zip([None, *clauses], clauses, strict=False):
            self._read_clause(self._with_role_placed(as_identity(self._at_firm(clause, before))))
        for item in items:
            if isinstance(item, Nominal) and item.name:
                self._references.note(item)
        if takes_back(sentence):
            joke = self.drafts[first - 1].sentence if first and first == len(self.drafts) else sentence
            self.drafts[:] = [draft for draft in self.drafts if draft.sentence is not joke]

    def _note_addressee(self, sentence: Sentence) -> None:
        """ "Thanks, Mel!" names the listener."""
        words = sentence.words
        start = next((at for at, word in enumerate(words) if word.kind not in ("filler", "comma", "adj")), 0)
        ends = all(word.key in ("!", ",") for word in words[start + 1 : start + 2])
        if start and words[start].kind == "name" and ends:
            self.cast.named([words[start]]).call(ADDRESSED)

    def _note_workplace(self, clause: Clause) -> None:
        """In "moved to Halden, where she is a nurse", the second clause shows what Halden is."""
        lexicon = self.cast.lexicon
        match clause.tail:
            case [*_, link, Nominal(name=[_, *_] as name)] if clause.aside and link.key == ANY_PLACE:
                role, thing = direct_object(clause.tail), self.cast.named(name)
                if (
                    role
                    and lexicon.is_role(role.key)
                    and not thing.hint_is_firm
                    and "ORG" in lexicon.by_label
                ):
                    thing.types = thing.types or {lexicon.by_label["ORG"]}

    def _at_firm(self, clause: Clause, before: Clause | None) -> Clause:
        """ "I fly for Skerry Air, first officer" says that I am first officer at Skerry Air."""
        role, firm = direct_object(clause.tail), clause.subject
        if not (before and before.real and clause.aside and clause.verbless and firm.name and role):
            return clause
        links = [link.key for link, item in pairwise(before.tail) if item is firm]
        placed = any(item.key in ("at", "for") for item in clause.tail)
        if placed or role.det or role.owner or role.of or not self.cast.lexicon.is_role(role.key):
            return clause
        thing = self.cast.named(firm.name)
        if thing.is_animate or links not in (["at"], ["for"]) or thing.gender:
            return clause
        if thing.stated:
            return clause
        personal = thing.hint == PERSON and not (firm.name[-1].common and before.subject.key == "i")
        if (links == ["for"] and personal) or before.verb.tense != "present":
            return clause
        return replace(clause, subject=before.subject, tail=[role, Item("prep", "at"), firm])

    def _with_role_placed(self, clause: Clause) -> Clause:
        """In "I work at Lipa, senior nurse", the nurse is not Lipa."""
        role = direct_object(clause.tail) if clause.aside and clause.verbless and self.drafts else None
        if role is None or role.det or not self.cast.lexicon.is_role(role.key):
            return clause
        last = self.drafts[-1]
        if (
            not last.object
            or last.relation not in self.cast.lexicon.relations
            or last.object.is_animate
            or last.object not in self._references.note(clause.subject)
        ):
            return clause
        clause = replace(clause, subject=pronoun())
        self._references.settle(clause.subject, [last.subject])
        return clause

    def _read_clause(self, clause: Clause) -> None:
        self.outline.add(clause)
        references = self._references
        subjects = references.note(clause.subject)
        named: list[Thing] = []
        hidden: list[Clause] = []
        for nominal in nominals_of(clause):
            if not nominal.pronoun or nominal.key in english.SOMEONE:
                named += references.note(nominal)
            if clause.granted and nominal not in self._unpacked:
                self._unpacked.add(nominal)
                hidden += [*hidden_clauses(nominal, clause), *belonging(nominal, clause, self.cast.lexicon)]
        if clause.real:
            self._identify(clause, subjects)
        for aside in hidden:
            self._read_stated(aside, references.note(aside.subject))
        if clause.real:
            self._read_stated(clause, [*named, *subjects])
            self.drafts += unsaid.kept(clause, self.drafts, self.cast) + unsaid.unchanged(clause, references)
        self._follow_topic(clause, subjects)

    def _follow_topic(self, clause: Clause, subjects: list[Thing]) -> None:
        cast, subject = self.cast, clause.subject
        if not (subject.key or subject.name) or (clause.aside and (cast.topic or not clause.verbless)):
            return
        other = direct_object(clause.tail)
        if not subjects and clause.verb.key == "be" and other and other.name:
            subjects = self._references.note(other)  # "Our contact is Ana."
        if subjects or subject.key != "it":
            cast.topic = [thing for thing in subjects if not thing.is_called(ADDRESSED)]

    def _identify(self, clause: Clause, subjects: list[Thing]) -> None:
        """Learn from "Norvik is a shipyard" what Norvik is, and from "she is Miso" the kitten's name."""
        other = direct_object(clause.tail)
        if clause.verb.key != "be" or other is None or other.pronoun or clause.negated:
            return
        if not other.name:
            for thing in subjects:
                self.cast.describe(thing, other)
            return
        names = self._references.note(other)
        if not subjects and clause.subject.key == "it":
            subjects = self._references.resolve(clause.subject, Place(taken=names))
        match subjects, names:
            case [thing], [name] if (thing.name is None or thing.makeshift) and not other.words:
                thing.take_name(name)
                self._read_naming(thing, other, clause)

    def _read_naming(self, thing: Thing, name: Nominal, clause: Clause) -> None:
        """ "My kitten is asleep. Her name is Miso" says that Miso is my kitten."""
        settled = self._references.settled
        owned = next((each for each in settled if each.owner and settled[each] == [thing]), None)
        if owned and owned is not clause.subject:
            aside = Clause(clause.sentence, name, copula(), [owned], verbless=True, aside=True)
            self._read_stated(aside, [thing, *settled[name]])

    def _name_by_fragment(self, clause: Clause) -> None:
        """In "We got a puppy! A beagle called Rex", the second sentence only names it."""
        said = clause.subject if clause.subject.name else direct_object(clause.tail)
        if not (clause.verbless and clause.real and said and said.name):
            return
        alone = said is clause.subject and not clause.tail
        last = next((things[-1] for things in self.cast.mentioned()), None)
        if last and last.name is None and last.stated and (alone or said.det in ("a", "an")):
            name = self._references.note(said)[0]
            if name.types <= last.types and not name.known_as:
                last.take_name(name)

    def _read_stated(self, clause: Clause, named: Sequence[Thing]) -> None:
        first, references = len(self.drafts), self._references
        if not self._states.read(clause, named) and not clause.only_holds:
            if bare := (
                deadlines.shifted(clause, references, self._at)
                or deadlines.restated(clause, self.cast, self._at)
                or corrections.bare_correction(clause, references, self._correcting)
            ):
                self.drafts.append(bare)
                return
            dating.date_departure(clause, named or self.cast.topic, self.drafts, self._at)
            self.drafts += attributes.read_attribute(clause, references, self._at)
            self.drafts += events.read_open(clause, references, named, self._at)
        corrections.correct(clause, self.drafts[first:], references, self._correcting)
        self.drafts += corrections.wrong_subjects(clause, self.drafts[first:], references, self._correcting)
