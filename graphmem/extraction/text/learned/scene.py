"""Who and what a passage might state a fact about, and what the rules and the memory say of each pair."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from graphmem.extraction.protocol import Referent
from graphmem.extraction.text import english
from graphmem.extraction.text.cast import Cast
from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.items import Time, spell
from graphmem.extraction.text.learned.outline import Outline
from graphmem.extraction.text.learned.spans import spans_of
from graphmem.extraction.text.nouns import is_short_for
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.text.when import read_time
from graphmem.extraction.text.words import EDGE, Sentence, Word
from graphmem.language.names import name_key

RELATIONS = (
    *("lives_in", "born_in", "married_to", "partner_of", "studies_at", "drives", "works_at", "has_role"),
    *("reports_to", "led_by", "based_in", "runs_on", "has_version", "has_status", "assigned_to", "due_on"),
    *("sibling_of", "parent_of", "friend_of", "has_pet", "owns", "likes", "dislikes", "allergic_to"),
    *("speaks", "takes", "member_of", "works_on", "uses", "depends_on"),
)
"""Those that the network has learned."""

_RECENT, _SUBJECTS, _EDGES, _VALUES = 6, 10, 10, 3
"""How much of the memory is brought in: latest names, subjects, a subject's states, a relation's values."""


@dataclass(slots=True, eq=False)
class Node:
    """Something that might be the subject or the object of a fact."""

    name: str
    signs: list[str] = field(default_factory=list)
    thing: Thing | None = None
    """What the rules made of it."""
    referent: Referent | None = None
    """What the memory has."""
    written: list[list[Word]] = field(default_factory=list)
    """The places where the passage spells it."""
    meant: list[Word] = field(default_factory=list)
    """The words that may stand for it: "she", "my sister"."""
    acts: bool = False
    """It may be a subject."""

    def overlaps(self, other: "Node") -> bool:
        """Whether they are one, or two readings of the same words."""
        words = {word for span in self.written for word in span}
        return self is other or any(word in words for span in other.written for word in span)


Pair = tuple[Node, Node]


class Scene:
    """The nodes of one passage, and their pairs."""

    def __init__(self, sentences: Sequence[Sentence], cast: Cast, outline: Outline, at: datetime) -> None:
        self.sentences, self.cast, self.outline, self.at = sentences, cast, outline, at
        self.words = [word for sentence in sentences for word in sentence.words]
        self._nodes: dict[str, Node] = {}
        self.known: dict[Pair, dict[str, bool]] = defaultdict(dict)
        """The memory's relations, each with whether it is current."""
        self.drafted: dict[Pair, list[Draft]] = defaultdict(list)
        self.refused: dict[Pair, str] = {}
        self.spoken_for: list[Node] = []
        """The objects of attributes, and of the packs' other relations."""
        self.speaker = self._of_thing(cast.speaker)
        self.speaker.signs.append("speaker")

    def set_up(self, drafts: Sequence[Draft]) -> None:
        """Gather the nodes, from the rules' reading of the passage, its words and the memory."""
        spans = [span for sentence in self.sentences for span in spans_of(sentence.words)]
        self._note_references()
        named = [self._of_span(span) for span in spans if spell(span) in self.cast.known]
        self._bring_in([self.speaker, *self._nodes.values(), *named])
        remembered = [node for node in self.nodes if node.referent]
        before = dict(zip(self.words[1:], self.words, strict=False))
        for span in spans:
            node = self._of_span(span, remembered)
            node.written.append(span)
            node.acts |= _may_act(span, before.get(span[0], EDGE))
        for sentence in self.sentences:
            self._note_dates(sentence)
        self._note_statuses()
        self._note_nouns(remembered)
        for draft in drafts:
            self._note_draft(draft)
        for draft in self.outline.refused:
            own = draft.sentence in self.sentences and draft.relation in RELATIONS
            if own and draft.object and draft.object.name and draft.subject.name:
                self.refused[self._of_thing(draft.subject), self._of_thing(draft.object)] = draft.relation

    @property
    def nodes(self) -> list[Node]:
        return list(dict.fromkeys(self._nodes.values()))

    def pairs(self) -> list[Pair]:
        """Each subject with each object that the passage gives, and all that is known or drafted."""
        nodes = self.nodes
        objects = [node for node in nodes if node.written or node.meant or "latest" in node.signs]
        found = [(s, o) for s in nodes if s.acts for o in objects if _are_apart(s, o)]
        return list(dict.fromkeys((*self.known, *self.drafted, *found)))

    def _node(self, name: str) -> Node:
        key = name_key(name)
        if key not in self._nodes:
            self._nodes[key] = Node(name, thing=self.cast.things.get(key))
        return self._nodes[key]

    def _of_thing(self, thing: Thing) -> Node:
        node = self._node(thing.known_as or thing.name or "")
        node.thing, node.acts = thing, node.acts or thing.proper or thing.makeshift
        if thing.known_as:
            node.referent = node.referent or Referent(thing.known_as, thing.known_type, thing.known_nouns)
        return node

    def _of_referent(self, referent: Referent) -> Node:
        node = self._node(referent.name)
        node.referent = node.referent if node.referent and node.referent.episode_id else referent
        return node

    def _of_span(self, span: list[Word], remembered: Sequence[Node] = ()) -> Node:
        name = spell(span).lstrip("vV") if span[0].kind == "version" else spell(span)
        key = name_key(name)
        if (thing := self.cast.things.get(key)) and thing.known_as:
            return self._of_thing(thing)
        if referent := self.cast.known.get(name):
            return self._of_referent(referent)
        if key not in self._nodes or not self._nodes[key].referent:
            longer = [node for node in remembered if is_short_for(key, name_key(node.name))]
            if len(longer) == 1 and (span[0].kind == "name" or key.rstrip("s") == longer[0].name.rstrip("s")):
                return longer[0]
            for node in longer:
                node.meant += span
        return self._node(name)

    def _note_references(self) -> None:
        own = set(self.words)
        self.speaker.meant += [word for word in self.words if word.key in english.I or word.key in english.WE]
        for nominal, things in self.outline.settled.items():
            words = [word for word in (nominal.word, *nominal.words, *nominal.name) if word and word in own]
            for thing in things if words else ():
                if thing.name and (thing.proper or thing.known_as):
                    self._of_thing(thing).meant += words

    def _bring_in(self, named: Iterable[Node]) -> None:
        """Add the states of those who are named, and of those who were named last."""
        recent = list(dict.fromkeys(map(self._of_referent, self.cast.recent[:_RECENT])))
        for place, node in enumerate(recent):
            latest = node.referent and node.referent.episode_id == self.cast.recent[0].episode_id
            node.signs += [f"recent={place}", *["latest"] * bool(latest)]
        known = (node for node in dict.fromkeys((*named, *recent)) if node.referent or node is self.speaker)
        for node in list(islice(known, _SUBJECTS)):
            self._add_states(node)
        for node in recent:
            node.acts |= not node.name.replace(" ", "").isalpha() or not node.name.islower()

    def _add_states(self, node: Node) -> None:
        edges = [edge for edge in self.cast.edges_of(node.name) if edge.relation in RELATIONS]
        by_relation = defaultdict(list)
        for edge in sorted(edges, key=lambda edge: not edge.current):
            by_relation[edge.relation, edge.subject.name].append(edge)
        chosen = [
            edge
            for place in range(_VALUES)
            for same in by_relation.values()
            for edge in same[place : place + 1]
            if len(same) <= _VALUES or not same[_VALUES].current
        ]
        named = [edge for edge in edges if self._is_in_text(edge.subject) and self._is_in_text(edge.object)]
        for edge in (*named[:_EDGES], *chosen[:_EDGES]):
            subject, object = self._of_referent(edge.subject), self._of_referent(edge.object)
            subject.acts = True
            object.acts |= edge.object.type == "person"
            states = self.known[subject, object]
            states[edge.relation] = states.get(edge.relation, False) or edge.current

    def _is_in_text(self, referent: Referent) -> bool:
        node = self._nodes.get(name_key(referent.name))
        return node is not None and (node is self.speaker or node.referent is not None)

    def _note_dates(self, sentence: Sentence) -> None:
        for word in sentence.words:
            phrase = word.phrase
            if phrase and phrase.shape in ("point", "until", "before"):
                if phrase.relative and phrase.first and phrase.first.until < self.at:
                    phrase = read_time(Time("time", "", word), sentence, self.at, "future") or phrase
                if (date := phrase.last or phrase.first) and date.until > self.at:
                    node = self._node(str(date)[: len("2024-05-17")])
                    node.written.append([word])
                    node.signs.append("date")

    def _note_statuses(self) -> None:
        statuses = self.cast.lexicon.types["status"].names
        for index in range(len(self.words)):
            for span in (self.words[index : index + 1], self.words[index : index + 2]):
                name = " ".join(word.key for word in span)
                if name in statuses and span not in (node := self._node(name)).written:
                    node.written.append(span)

    def _note_nouns(self, remembered: Sequence[Node]) -> None:
        by_noun = defaultdict(list)
        for word in self.words:
            by_noun[word.lemma].append(word)
        for node in remembered:
            nouns = node.referent.nouns if node.referent else ()
            node.meant += [word for noun in nouns for word in by_noun.get(noun, ())]

    def _note_draft(self, draft: Draft) -> None:
        if draft.timing.kind == "happened" or not draft.subject.name:
            return
        if draft.relation not in RELATIONS:
            node = draft.object and self._nodes.get(draft.object.key)
            if node and (draft.single or draft.relation in self.cast.lexicon.relations):
                self.spoken_for.append(node)
            return
        subject = self._of_thing(draft.subject)
        subject.acts = True
        if draft.object is None:
            for pair, states in self.known.items():
                if pair[0] is subject and draft.relation in states:
                    self.drafted[pair].append(draft)
        elif draft.object.name:
            self.drafted[subject, self._of_thing(draft.object)].append(draft)


def _may_act(span: Sequence[Word], before: Word) -> bool:
    """Whether the words look like a name, or stand where that of a service or a task might."""
    last = span[-1]
    if any(word.text[0].isupper() or word.kind == "name" or not word.common for word in span):
        return last.kind != "version"
    dull = last.key in english.DULL_NOUNS or last.key in english.GENERIC_NOUNS or last.lemma != last.key
    placed = before.kind not in ("det", "owner", "adj") if len(span) == 1 else before.key in ("the", "")
    return last.kind == "noun" and placed and not dull


def _are_apart(subject: Node, object: Node) -> bool:
    if subject is object:
        return False
    if len(subject.written) != 1 or len(object.written) != 1:
        return True
    [one], [other] = subject.written, object.written
    return one[-1].end <= other[0].begin or other[-1].end <= one[0].begin
